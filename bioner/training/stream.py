"""Training text as one long run of characters, each with the chances of its tags."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from bioner.features import code_points
from bioner.fold import fold
from bioner.labelled import Record, names_of, plain_name
from bioner.lexicon import Lexicon
from bioner.model import Floats, Ints
from bioner.recognize.tags import span_tags, tag_names
from bioner.recognize.windows import BREAK

# A one-character name is certainly a name after these: 父諱球, 長曰璋, 弟緯.
_BEFORE_GIVEN_NAME = regex.compile("(?r)(?:[讳曰名]|(?:^|[\n。，；])[曾高长次]?[祖父子弟兄孙])")
_BEYOND_CHANCE = 12


@dataclass(frozen=True)
class Stream:
    """Code points and their tag distributions. A row of zeros is a character whose tag is unknown."""

    codes: Ints
    targets: Floats
    column: Ints | None = None  # the ids of the user's own feature column

    def __len__(self) -> int:
        return len(self.codes)

    def ids(self, encode: Callable[[Ints], Ints]) -> Ints:
        """What a network reads."""
        ids = encode(self.codes)
        if self.column is not None:
            ids[:, -1] = self.column
        return ids

    @classmethod
    def join(cls, streams: Iterable[Stream]) -> Stream:
        """One stream after another."""
        streams = list(streams)
        columns = [s.column for s in streams if s.column is not None]
        return cls(
            np.concatenate([s.codes for s in streams]),
            np.concatenate([s.targets for s in streams]),
            np.concatenate(columns) if columns else None,
        )

    @classmethod
    def of(
        cls,
        text: str,
        spans: Iterable[tuple[int, int, str]],
        labels: Sequence[str] = ("PER",),
        unknown: Iterable[tuple[int, int]] = (),
    ) -> Stream:
        """A text with its (start, end, label) spans; the rest is O, but for the stretches that are `unknown`."""
        codes = code_points(fold(text) + BREAK)
        targets = np.zeros((len(codes), len(tag_names(labels))), np.float16)
        targets[:, 0] = 1
        for start, end in unknown:
            targets[start:end] = 0
        for start, end, label in spans:
            targets[start:end] = 0
            targets[range(start, end), span_tags(end - start, labels.index(label))] = 1
        return cls(codes, targets)


def from_record(record: Record, labels: Sequence[str] = ("PER",), rates: Mapping[str, float] | None = None) -> Stream:
    """A record in either labelled format. `rates` has each folded character's share of ordinary text."""
    if "people" in record:
        spans, unknown = project(record, rates)
        return Stream.of(record["text"], spans, labels, unknown)
    spans = [(e["start"], e["end"], e["type"]) for e in record["entities"] if e["type"] in labels]
    return Stream.of(record["text"], spans, labels)


def project(
    record: Record, rates: Mapping[str, float] | None = None
) -> tuple[list[tuple[int, int, str]], list[tuple[int, int]]]:
    """Where a biography's labelled names stand in its text, and the stretches that the labels do not settle."""
    key = fold(record["text"])
    names: set[str] = set()
    unsettled: set[str] = set()
    for entry in record["people"]:
        (unsettled if entry.get("optional") else names).update(map(fold, names_of(entry)))
        unsettled.update(fold(alias) for alias, kind in entry.get("aliases", ()) if kind in ("posthumous", "foreign"))
        surname = fold(plain_name(entry)[:1])
        unsettled.update({surname, surname + "氏"} - names)  # the labels leave out 林先生 and 林氏
    found = Lexicon(names | unsettled).find(key)
    counts = Counter(key[start:end] for start, end in found)
    spans, unknown = [], []
    for start, end in found:
        name = key[start:end]
        if len(name) > 1:
            certain = name not in unsettled
        else:  # it may be a word as well, unless it stands once, far more often than by chance, or in a name's slot
            by_chance = rates.get(name, 0) * len(key) if rates else counts[name]
            certain = (
                counts[name] == 1
                or counts[name] > _BEYOND_CHANCE * by_chance
                or _BEFORE_GIVEN_NAME.match(key, max(0, start - 3), start) is not None
            )
        if name in names and certain:
            spans.append((start, end, "PER"))
        else:
            unknown.append((start, end))
    return spans, unknown
