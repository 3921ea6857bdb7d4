"""Rebuild the bundled tagger: tune BERT, have it label what a draft doubts, and teach the two readers from that."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, takewhile
from pathlib import Path

import numpy as np
import regex
import torch

from bioner.features import Features, Vocabulary, from_code_points
from bioner.labelled import Record
from bioner.model import Floats, Ints, ModelFolder
from bioner.recognize.tags import tag_names
from bioner.recognize.windows import read_all
from bioner.training.bundled_data import Sources
from bioner.training.dictionary import word_classes
from bioner.training.fit import Batch, Schedule, as_network, export, fit, shuffled
from bioner.training.networks import RecurrentTagger, TransformerTagger
from bioner.training.start import grown_tagger
from bioner.training.stream import Stream, from_record
from bioner.training.swap import NameSwapper
from bioner.training.tagger import crops, dev_scorer, fit_recurrent, save_recurrent, tag_loss
from bioner.training.teacher import BASE, Teacher

_LABELS = ["PER"]
_CLEAN = ("names/uner_gsd.train.*", "names/chisiec_ner.train.*")
_NEWS = "names/msra.train.*"
_PLENTIFUL = ("names/pd1998.train.*", "names/anchinese_ner.train.*")  # only their sentences with a name are read
# How many characters of each raw file the teacher labels.
_RAW = {
    "text/literary_biographies.*": 500_000,
    "text/modern_biographies.*": 150_000,
    "text/wikipedia_general.*": 300_000,
    "relations/ipre_distant.train.*": 100_000,
}
_DEV = ("biographies/modern.dev.*", "biographies/literary.dev.*", "names/uner_gsd.dev.*", "names/chisiec_ner.dev.*")
_PASSAGE = regex.compile(r"[^。\n]{0,24}[。\n]?[^。\n]{0,90}[。\n]*")


@dataclass(frozen=True)
class TaggerBuild:
    """The steps of the build. What a step makes is kept in `work`, and made only if it is not there."""

    sources: Sources
    work: Path
    out: Path
    base: str = BASE

    def _schedule(self, step: str, epochs: int, batch_size: int, rate: float, *, bfloat16: bool = False) -> Schedule:
        torch.manual_seed(0)
        self.work.mkdir(parents=True, exist_ok=True)
        checkpoint = self.work / f"{step}.checkpoint"
        return Schedule(
            epochs=epochs, batch_size=batch_size, learning_rate=rate, bfloat16=bfloat16, checkpoint=checkpoint
        )

    def _read(self, *patterns: str) -> list[Record]:
        return [record for pattern in patterns for record in self.sources.read(pattern)]

    def _stream(self, records: Iterable[Record]) -> Stream:
        return Stream.join(from_record(record, rates=self.sources.rates) for record in records)

    @cached_property
    def labelled(self) -> Stream:
        """All the labelled training text; what is closest to our job comes twice."""
        named = (r for r in self._read(*_PLENTIFUL) if any(entity["type"] == "PER" for entity in r["entities"]))
        closest = self._stream(self._read("biographies/*.train.*", *_CLEAN))
        others = self._stream([*self.sources.excerpts(), *self.sources.written(), *self._read(_NEWS), *named])
        return Stream.join([closest, others, closest])

    @cached_property
    def dev(self) -> Stream:
        """The text that picks the best epoch."""
        return self._stream(self._read(*_DEV))

    @cached_property
    def teacher(self) -> Teacher:
        """The first nine layers of BERT, tuned for one pass over the closest text and some news."""
        folder, schedule = self.work / "teacher", self._schedule("teacher", 1, 16, 7e-5, bfloat16=True)
        if folder.exists():
            return Teacher(folder, tag_names(_LABELS)).to(schedule.device).eval()
        news = self._read(_NEWS)
        random.Random(0).shuffle(news)
        some_news = news[: _fitting([len(record["text"]) for record in news], 150_000)]
        text = self._stream([*self._read("biographies/*.train.*", *_CLEAN), *self.sources.written(), *some_news])
        teacher = Teacher(self.base, tag_names(_LABELS))
        teacher.shorten(layers=9, frozen=2)
        batches = crops(NameSwapper(text, 0.1), teacher.encode, 94, schedule)
        fit(teacher, batches, lambda tokens, targets: tag_loss(teacher(tokens), targets), schedule)
        teacher.save(folder)
        return teacher

    @cached_property
    def draft(self) -> ModelFolder:
        """A first reader trained on the labelled text alone, from BERT's embeddings."""
        folder = self.work / "draft"
        if not folder.exists():
            text = Stream.join([self.labelled, *map(self._raw, _RAW)])
            vocabulary = Vocabulary("".join(map(chr, np.flatnonzero(np.bincount(text.codes) >= 4))))
            features, schedule = Features(vocabulary, word_classes()), self._schedule("draft", 2, 96, 6e-3)
            network = RecurrentTagger(features.sizes, _LABELS)
            characters = network.get_parameter("embeddings.0.weight")
            vectors = Teacher(self.base, tag_names(_LABELS)).character_vectors(vocabulary, characters.shape[1])
            characters.data.copy_(vectors)
            self._fit_first(network, features, self.labelled, schedule, folder)
        return ModelFolder.open(folder)

    def _raw(self, pattern: str) -> Stream:
        texts = dict.fromkeys(record["text"] for record in self._read(pattern))
        return Stream.join(Stream.of(text, [], unknown=[(0, len(text))]) for text in texts)

    @cached_property
    def taught(self) -> Stream:
        """The passages of raw text that the draft doubts most, with the teacher's chances of each tag."""
        return Stream.join(self._taught(pattern, characters) for pattern, characters in _RAW.items())

    def _taught(self, pattern: str, characters: int) -> Stream:
        cache = self.work / f"{Path(pattern).stem}.npz"
        if not cache.exists():
            codes = np.concatenate(list(self._doubted(self._raw(pattern), characters)))
            teacher = as_network(self.teacher, bfloat16=True)
            scores = read_all(teacher, self.teacher.encode(codes), width=126, margin=6)
            np.savez(cache, codes=codes, targets=np.exp(scores).astype(np.float16))
        return Stream(**np.load(cache))

    def _doubts(self, ids: Ints) -> Floats:
        """How unsure the draft is of each character."""
        doubts: Floats = 1 - np.exp(read_all(self.draft.network("first"), ids).max(axis=1))
        return doubts

    def _doubted(self, raw: Stream, characters: int) -> Iterator[Ints]:
        ids = Features.load(self.draft.path)(raw.codes)
        doubts = np.append(0, np.cumsum(self._doubts(ids), dtype=np.float64))
        starts, ends = np.array([found.span() for found in _PASSAGE.finditer(from_code_points(raw.codes))]).T
        # The root keeps lists of names and garbled lines from taking every place.
        order = np.argsort(-np.sqrt(doubts[ends] - doubts[starts]) / (ends - starts + 60), kind="stable")
        for row in np.sort(order[: _fitting((ends - starts)[order].tolist(), characters)]):
            yield raw.codes[starts[row] : ends[row]]

    @cached_property
    def mixed(self) -> Stream:
        """What both readers learn from. Modern encyclopedia text comes again, or the literary text would drown it."""
        taught = (
            self._taught(pattern, characters) for pattern, characters in _RAW.items() if "literary" not in pattern
        )
        modern = Stream.join(
            [self._stream(self._read("biographies/modern.train.*", "names/uner_gsd.train.*")), *taught]
        )
        return Stream.join([self.labelled, self.taught, modern])

    def first_reader(self) -> None:
        """Train the draft further, on the teacher's labels too, and save it."""
        network, features = grown_tagger(self.draft, [], _LABELS)
        self._fit_first(network, features, self.mixed, self._schedule("first", 6, 128, 5e-3), self.out)

    def _fit_first(self, network: RecurrentTagger, features: Features, text: Stream, plan: Schedule, out: Path) -> None:
        fit_recurrent(network, features, NameSwapper(text, 0.2), plan, dev_scorer(network, features, self.dev))
        save_recurrent(network, features, _LABELS, out)

    def second_reader(self) -> None:
        """Cut the teacher down to a small transformer, train that, and save it."""
        schedule, features = self._schedule("second", 6, 48, 2e-4, bfloat16=True), Features.load(self.draft.path)
        network = TransformerTagger(features.sizes, width=self.teacher.model.config.hidden_size).to(schedule.device)
        source = NameSwapper(self.mixed, 0.12)

        def windows(rng: np.random.Generator) -> tuple[Ints, Ints, Floats]:
            """Those that the draft doubts, and a few of the others: it is only ever asked about doubts."""
            text = source(rng)
            places = np.arange(rng.integers(network.WINDOW), len(text) - network.WINDOW, network.WINDOW)
            rows = places[:, None] + np.arange(network.WINDOW)
            ids = features(text.codes)
            rows = rows[rng.random(len(rows)) < 0.04 + 1.2 * self._doubts(ids)[rows].max(axis=1)]
            return text.codes[rows], ids[rows], text.targets[rows]

        rng = np.random.default_rng(0)
        sample = torch.tensor(self.teacher.encode(rng.permutation(windows(rng)[0])[:512]), device=schedule.device)
        self.teacher.lend(network, features.vocabulary, sample)
        network.characters.requires_grad_(False)

        def batches(rng: np.random.Generator) -> list[Batch]:
            return shuffled(windows(rng)[1:], schedule, rng)

        score = dev_scorer(network, features, self.dev, width=network.WINDOW)
        fit(network, batches, lambda ids, targets: tag_loss(network(ids), targets), schedule, score)
        self.out.mkdir(parents=True, exist_ok=True)
        export(network, len(features.sizes), self.out / "second.onnx")


def _fitting(lengths: list[int], characters: int) -> int:
    """How many of the first `lengths` it takes to pass `characters`."""
    return 1 + sum(1 for _ in takewhile(lambda total: total <= characters, accumulate(lengths)))
