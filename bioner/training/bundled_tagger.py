"""Rebuild the bundled tagger: tune BERT, have it label raw text, and teach the two readers from that."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bioner.features import Features, Vocabulary
from bioner.labelled import read_records
from bioner.model import Ints
from bioner.recognize.tags import tag_names
from bioner.recognize.windows import read_all
from bioner.training.dictionary import word_classes
from bioner.training.fit import Schedule, as_network, export, fit
from bioner.training.networks import RecurrentTagger, TransformerTagger
from bioner.training.stream import Stream, from_record
from bioner.training.swap import NameSwapper
from bioner.training.tagger import crops, dev_scorer, fit_recurrent, save_recurrent, tag_loss
from bioner.training.teacher import BASE, Teacher

logger = logging.getLogger(__name__)

_LABELS = ["PER"]
# How many times each file is read in an epoch.
_LABELLED = {
    "biographies/modern.train.jsonl": 2,
    "biographies/literary.train.jsonl": 2,
    "biographies/sentences.train.jsonl": 1,
    "names/uner_gsd.train.jsonl.gz": 2,
    "names/chisiec_ner.train.jsonl.gz": 3,
    "names/msra.train.jsonl.gz": 2,
    "names/pd1998.train.jsonl.gz": 1,
    "names/anchinese_ner.train.jsonl.gz": 1,
    "names/resume.train.jsonl.gz": 1,
}
_RAW = {
    "text/literary_biographies.jsonl.gz": 1,
    "text/modern_biographies.jsonl.gz": 2,
    "text/wikipedia_general.jsonl.gz": 1,
    "names/cluener.train.jsonl.gz": 1,  # its own labels are too noisy
    "relations/ipre_distant.train.jsonl.gz": 1,
}
_DEV = (
    "biographies/modern.dev.jsonl",
    "biographies/literary.dev.jsonl",
    "names/uner_gsd.dev.jsonl.gz",
    "names/chisiec_ner.dev.jsonl.gz",
)


def _labelled(path: Path) -> Stream:
    return Stream.join(map(from_record, read_records(path)))


@dataclass(frozen=True)
class TaggerBuild:
    """The steps of the build. The teacher and its labels are kept in `work`, and made only if they are not there."""

    data: Path
    corpus: Path
    work: Path
    out: Path
    base: str = BASE
    effort: float = 1.0  # scales the epochs

    def _schedule(self, epochs: int, batch_size: int, learning_rate: float, *, bfloat16: bool = True) -> Schedule:
        epochs = max(1, round(epochs * self.effort))
        return Schedule(
            epochs=epochs, patience=epochs, batch_size=batch_size, learning_rate=learning_rate, bfloat16=bfloat16
        )

    @cached_property
    def labelled(self) -> Stream:
        """All the labelled training text."""
        repeats = {self.data / name: times for name, times in _LABELLED.items()}
        repeats |= dict.fromkeys(sorted(self.corpus.glob("*.jsonl")), 3)
        return Stream.join(stream for path, times in repeats.items() for stream in [_labelled(path)] * times)

    @cached_property
    def dev(self) -> Stream:
        """The text that picks the best epoch."""
        return Stream.join(_labelled(self.data / name) for name in _DEV)

    @cached_property
    def teacher(self) -> Teacher:
        """BERT, tuned on the labelled text."""
        folder, schedule = self.work / "teacher", self._schedule(3, 64, 6e-5)
        if folder.exists():
            return Teacher(folder, tag_names(_LABELS)).to(schedule.device).eval()
        torch.manual_seed(schedule.seed)
        teacher = Teacher(self.base, tag_names(_LABELS))
        batches = crops(NameSwapper(self.labelled, 0.15), teacher.encode, 126, schedule)
        score = dev_scorer(teacher, teacher.encode, self.dev)
        fit(teacher, batches, lambda tokens, targets: tag_loss(teacher(tokens), targets), schedule, score)
        teacher.save(folder)
        return teacher

    @cached_property
    def taught(self) -> Stream:
        """The labelled and the raw text, with the teacher's chances wherever a tag is unknown."""
        cache = self.work / "taught.npz"
        if not cache.exists():
            streams = [self._taught(self.labelled)]
            for name, times in _RAW.items():
                texts = dict.fromkeys(record["text"] for record in read_records(self.data / name))
                raw = Stream.join(Stream.of(text, [], unknown=[(0, len(text))]) for text in texts)
                streams += [self._taught(raw)] * times
                logger.info("Labelled %s", name)
            stream = Stream.join(streams)
            np.savez(cache, codes=stream.codes, targets=stream.targets)
        return Stream(**np.load(cache))

    def _taught(self, stream: Stream) -> Stream:
        scores = read_all(as_network(self.teacher, bfloat16=True), self.teacher.encode(stream.codes), width=190, margin=24)
        known = stream.targets.any(axis=1, keepdims=True)
        return Stream(stream.codes, np.where(known, stream.targets, np.exp(scores)).astype(np.float16))

    @cached_property
    def features(self) -> Features:
        """The characters seen five times or more, and the dictionary."""
        frequent = np.flatnonzero(np.bincount(self.taught.codes) >= 5)
        return Features(Vocabulary("".join(map(chr, frequent))), word_classes())

    def first_reader(self) -> None:
        """Train and save the BiLSTM-CRF."""
        schedule = self._schedule(20, 768, 5e-3, bfloat16=False)
        torch.manual_seed(schedule.seed)
        network = RecurrentTagger(self.features.sizes, _LABELS)
        characters = network.get_parameter("embeddings.0.weight")
        characters.data.copy_(self.teacher.character_vectors(self.features.vocabulary, characters.shape[1]))
        score = dev_scorer(network, self.features, self.dev)
        fit_recurrent(network, self.features, NameSwapper(self.taught, 0.2), schedule, score)
        save_recurrent(network, self.features, _LABELS, self.out)

    def second_reader(self) -> None:
        """Train and save the transformer. It learns the teacher's tags and, to keep its Chinese, its inner states."""
        schedule = self._schedule(8, 768, 6e-4)
        torch.manual_seed(schedule.seed)
        teacher, width = self.teacher, self.teacher.model.config.hidden_size
        network = TransformerTagger(self.features.sizes, width=width).to(schedule.device)
        sample = teacher.encode(self.labelled.codes[: 256 * network.WINDOW]).reshape(-1, network.WINDOW)
        teacher.lend(network, self.features.vocabulary, torch.tensor(sample, device=schedule.device))
        bridge = nn.Linear(width, width)

        def encode(codes: Ints) -> Ints:
            return np.column_stack([self.features(codes), teacher.encode(codes)])

        def loss(ids: Tensor, targets: Tensor) -> Tensor:
            states = network.states(ids)
            half = len(ids) // 2  # the teacher is the dearest part of a step
            with torch.no_grad():
                wanted = teacher.states(ids[:half, :, -1], layer=-5)
            imitation = functional.mse_loss(bridge(states[:half]).float(), wanted.float())
            return tag_loss(network.scores(states), targets) + 0.3 * imitation

        batches = crops(NameSwapper(self.taught, 0.15), encode, network.WINDOW, schedule)
        score = dev_scorer(network, self.features, self.dev, width=network.WINDOW)
        fit(nn.ModuleList([network, bridge]), batches, loss, schedule, score)
        self.out.mkdir(parents=True, exist_ok=True)
        export(network, len(self.features.sizes), self.out / "second.onnx")
