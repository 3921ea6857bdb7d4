"""The pipeline: recognise, filter, group, relate, complete."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import cache, cached_property
from importlib.metadata import version
from os import PathLike
from typing import Any

from bioner.complete import complete
from bioner.complete.confidence import believed
from bioner.context import ContextFilter
from bioner.errors import InputError
from bioner.filters import Filter, NotNames, five_stages
from bioner.group import group
from bioner.lexicon import Lexicons, as_lexicon
from bioner.model import BUNDLED, ModelFolder
from bioner.recognize import (
    HeadingRecognizer,
    JiebaRecognizer,
    NameList,
    Recognizer,
    SlotRecognizer,
    StanzaRecognizer,
    Tagger,
    Union,
)
from bioner.recognize.ensemble import PERSON_LABELS
from bioner.recognize.listed import LISTED
from bioner.relate import Grammar, KinshipReader, Relater, RelationClassifier
from bioner.types import Biography, Dropped, Span

MAX_CHARACTERS = 5_000_000
MIN_CONFIDENCE = 0.5

Folder = str | PathLike[str]


class Extractor:
    """Reads a text and says who is in it and how they are related.

    Args:
        recognizers, filters, relaters: replace the default steps.
        fast: skip the tagger's second reading, and the kinship reader's check of the grammar.
        model: one or more folders written by `bioner train`; each replaces the bundled model of its kind, and
            a context classifier is added after the filters.
        names: known names, which are found wherever they stand, unless a context classifier rules one out.
        not_names: strings that are never names.
        min_confidence: leave out the people and ties that score lower.
        lexicons: the word lists.
        person_label: the recognisers' label for people, if it is neither PER nor PERSON.
    """

    def __init__(
        self,
        *,
        recognizers: Iterable[Recognizer] | None = None,
        filters: Iterable[Filter] | None = None,
        relaters: Iterable[Relater] | None = None,
        fast: bool = False,
        model: Folder | Iterable[Folder] | None = None,
        names: Iterable[str] = (),
        not_names: Iterable[str] = (),
        min_confidence: float | None = None,
        lexicons: Lexicons | None = None,
        person_label: str | None = None,
    ) -> None:
        self.min_confidence = MIN_CONFIDENCE if min_confidence is None else min_confidence
        if not 0 <= self.min_confidence <= 1:
            raise InputError(f"min_confidence must be between 0 and 1, not {min_confidence}.")
        self.lexicons = lexicons or Lexicons()
        self._fast, self._names, self._not_names = fast, as_lexicon(names), as_lexicon(not_names)
        self._models = _open_models(model)
        self._person_labels = (person_label,) if person_label else PERSON_LABELS
        if recognizers is None:
            recognizers = [
                _person_tagger(self._models["tagger"], fast, self._person_labels),
                HeadingRecognizer(self.lexicons),
            ]
        self.recognizers = (*recognizers, *([NameList(self._names)] if self._names else []))
        self.filters = tuple(five_stages(self.lexicons) if filters is None else filters)
        if "context" in self._models:
            self.filters += (ContextFilter(self._models["context"]),)
        self.relaters = tuple([self._default_relater()] if relaters is None else relaters)

    def _default_relater(self) -> Relater:
        relations, kinship = self._models["relations"], self._models["kinship"]
        if relations.path.parent != BUNDLED:
            return RelationClassifier(relations, grammar=True, lexicons=self.lexicons)
        if self._fast and kinship.path.parent == BUNDLED:
            return Grammar(self.lexicons)
        return KinshipReader(kinship, lexicons=self.lexicons)

    @classmethod
    def classic(
        cls,
        *,
        stanza: bool | StanzaRecognizer = False,
        names: Iterable[str] = (),
        filters: Iterable[Filter] = (),
        lexicons: Lexicons | None = None,
        min_confidence: float = 0.0,
        **options: Any,
    ) -> Extractor:
        """No neural model of ours: Jieba, the grammar and on request Stanza, then five strict stages and `filters`."""
        known = as_lexicon(names)
        recognizers: list[Recognizer] = [JiebaRecognizer(row[0] for row in known.rows), SlotRecognizer(lexicons)]
        if stanza:
            recognizers.append(StanzaRecognizer() if stanza is True else stanza)
        return cls(
            recognizers=recognizers,
            filters=[*five_stages(lexicons, strict=True), *filters],
            relaters=[Grammar(lexicons)],
            names=known,
            lexicons=lexicons,
            min_confidence=min_confidence,
            **options,
        )

    def __call__(
        self, text: str, *, subject: str | None = None, names: Iterable[str] = (), id: str | None = None
    ) -> Biography:
        """Read one biography. `subject` and `names` are what you already know about it."""
        _check(text, subject)
        subject = (subject or "").strip()
        known = as_lexicon(names) | [subject] if subject else as_lexicon(names)
        proposed = Union([*self.recognizers, *([NameList(known)] if known else [])])(text)
        spans, dropped = self._filter(text, [span for span in proposed if self._is_person(span, text)])
        draft = group(text, _without_overlaps(spans), self.lexicons, subject)
        ties = [tie for relater in self.relaters for tie in relater(draft)]
        draft, ties, doubted = believed(draft, ties, self.min_confidence)
        dropped += [Dropped(m.start, m.end, m.text, "confidence") for person in doubted for m in person.mentions]
        biography = complete(draft, ties, self.lexicons, id, dropped)
        kinship = tuple(tie for tie in biography.kinship if tie.confidence >= self.min_confidence)
        return biography if len(kinship) == len(biography.kinship) else replace(biography, kinship=kinship)

    def pipe(self, texts: Iterable[str]) -> Iterator[Biography]:
        """Read texts lazily and in order. Each text is a batch of its own, so its result depends on no other."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts. For one, call the extractor itself.")
        return map(self, texts)

    def _is_person(self, span: Span, text: str) -> bool:
        if not 0 <= span.start < span.end <= len(text):
            raise InputError(f"A recogniser proposed {span}, which is outside the text of {len(text)} characters.")
        return span.label in self._person_labels or span.source == LISTED

    def _filter(self, text: str, spans: list[Span]) -> tuple[list[Span], list[Dropped]]:
        dropped = []
        for stage in (*([NotNames(self._not_names)] if self._not_names else []), *self.filters):
            kept = list(stage(text, spans))
            if len(kept) < len(spans):
                name = getattr(stage, "name", None) or getattr(stage, "__name__", type(stage).__name__)
                places = {(span.start, span.end) for span in kept}
                gone = (span for span in spans if (span.start, span.end) not in places)
                dropped += [Dropped(span.start, span.end, text[span.start : span.end], name) for span in gone]
            spans = kept
        return spans, dropped

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the release, the weights, the word lists and the settings; not with steps of your own."""
        lists = [self._names, self._not_names, *(getattr(self.lexicons, each.name) for each in fields(Lexicons))]
        weights = [model.digest() for _, model in sorted(self._models.items())]
        settings = (version("bioner"), self._fast, self.min_confidence, self._person_labels, weights)
        return hashlib.sha256(ascii((settings, [lexicon.rows for lexicon in lists])).encode()).hexdigest()[:16]


def _open_models(folders: Folder | Iterable[Folder] | None) -> dict[str, ModelFolder]:
    chosen = [folders] if isinstance(folders, str | PathLike) else list(folders or ())
    models = map(ModelFolder.open, [*sorted(BUNDLED.iterdir()), *chosen])
    return {model.manifest["kind"]: model for model in models}


def _person_tagger(model: ModelFolder, fast: bool, person_labels: Sequence[str]) -> Tagger:
    tagger = Tagger(model, fast=fast)
    if set(tagger.labels).isdisjoint(person_labels):
        raise InputError(
            f"The tagger in {model.path} has no label {' or '.join(person_labels)}. "
            f"Say which of {', '.join(tagger.labels)} marks people, with person_label or --person-label."
        )
    return tagger


def _check(text: object, subject: object) -> None:
    if not isinstance(text, str):
        advice = "Decode it first" if isinstance(text, bytes) else "For many texts use Extractor().pipe"
        raise TypeError(f"The text must be a str, not {type(text).__name__}. {advice}; for files, extract_archive.")
    if not isinstance(subject, str | None):
        raise TypeError(f"The subject must be a name or None, not {type(subject).__name__}.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}. Cut it into biographies first."
        )


def _without_overlaps(spans: Sequence[Span]) -> list[Span]:
    """Of overlapping spans, keep the listed name, then the more confident, then the longer, then the earlier."""
    kept: list[Span] = []
    taken: set[int] = set()
    for span in sorted(spans, key=lambda s: (s.source != LISTED, -s.confidence, s.start - s.end, s.start)):
        if taken.isdisjoint(places := range(span.start, span.end)):
            taken.update(places)
            kept.append(span)
    return sorted(kept, key=lambda span: span.start)


@cache
def _default() -> Extractor:
    return Extractor()


def extract_people(text: str, *, subject: str | None = None, names: Iterable[str] = ()) -> Biography:
    """The people in a Chinese biography and the ties between them, by the default pipeline."""
    return _default()(text, subject=subject, names=names)
