"""One biography as HTML: its highlighted text, its trees, its ties and its people. It reads without a script."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise

from bioner.archive.corrections import USER
from bioner.display.tree import trees
from bioner.display.wording import Labels, asset, colour, escape, is_doubtful, kin_word, labels_in, lifespan
from bioner.link import Identity
from bioner.read import Document
from bioner.types import Biography, Person, Tie

_CONTEXT = 18  # characters on each side of a quotation
_LONGEST_QUOTATION = 120


def biography_html(biography: Biography, *, language: str = "en") -> str:
    """The view that Jupyter shows: a fragment of HTML with its own styles and no script."""
    return f"<style>{asset('biography.css')}</style>{Article(biography, labels_in(language)).html()}"


def title(biography: Biography) -> str:
    """The subject's name, or else the biography's id."""
    return biography.subject.name if biography.subject else biography.id or ""


def facts(person: Person | Identity, labels: Labels) -> list[str]:
    """Years, native place and other names, as far as they are known."""
    aliases = (f"{labels[alias.kind]} {alias.text}" for alias in person.aliases)
    return [fact for fact in (lifespan(person.born, person.died, labels), person.native_place, *aliases) if fact]


class Article:
    """A biography to show; given its `document`, it also says where the text and each quotation stand."""

    def __init__(self, biography: Biography, labels: Labels, document: Document | None = None) -> None:
        self._biography, self._labels, self._document = biography, labels, document
        # A browser chooses glyphs and places punctuation by this.
        simplified, traditional = (len(biography.text[:500].encode(codec, "ignore")) for codec in ("gb2312", "big5"))
        self._lang = f'lang="{"zh-Hans" if simplified > traditional else "zh-Hant"}"'

    def html(self) -> str:
        """The `<article>` element."""
        biography = self._biography
        ties = [self._tie(number, *numbered) for number, numbered in enumerate(biography.numbered_kinship())]
        people = [self._person(index, person) for index, person in enumerate(biography)]
        # The two "ignore" classes keep a notebook from typesetting what stands between dollar signs.
        return (
            f'<article class="bioner tex2jax_ignore mathjax_ignore" lang="{self._labels["lang"]}">{self._header()}'
            f'<div class="columns"><div class="reading">{self._text()}{self._trees()}</div>'
            f"<aside>{self._section('ties', ties)}{self._section('people', people)}</aside></div></article>"
        )

    def _header(self) -> str:
        subject = self._biography.subject
        source = [self._document.id, *self._place(0)] if self._document else []
        return (
            f"<header><h2 {self._lang}>{escape(title(self._biography))}</h2>"
            f"{_line('facts', facts(subject, self._labels) if subject else [])}{_line('source', source)}</header>"
        )

    def _text(self) -> str:
        """The text, cut wherever a name or a tie's evidence begins or ends; each piece carries its offset."""
        biography = self._biography
        mentions = [(mention, index) for index, person in enumerate(biography) for mention in person.mentions]
        owners = {offset: index for mention, index in mentions for offset in range(mention.start, mention.end)}
        cuts = {0, len(biography.text)}
        cuts.update(edge for mention, _ in mentions for edge in (mention.start, mention.end))
        cuts.update(edge for tie in biography.kinship for edge in (tie.start, tie.end))
        pieces = []
        for start, end in pairwise(sorted(cuts)):
            tag, attributes = "span", ""
            if start in owners:
                person = biography[owners[start]]
                tag, attributes = "mark", f' {colour(owners[start])} title="{escape(person.name)}"'
                attributes += ' class="doubtful"' * is_doubtful(person)
            pieces.append(f'<{tag} data-at="{start}"{attributes}>{escape(biography.text[start:end])}</{tag}>')
        return f'<p class="text" {self._lang}>{"".join(pieces)}</p>'

    def _trees(self) -> str:
        if not (pictures := "".join(trees(self._biography, self._labels))):
            return ""
        kinds = ("descent", "marriage", "distant", "doubtful")
        legend = "".join(f'<i class="{kind}">{self._labels[kind]}</i>' for kind in kinds)
        return (
            f'<h3>{self._labels["tree"]}<span class="legend">{legend}</span></h3>'
            f'<div class="trees" {self._lang}>{pictures}</div>'
        )

    def _section(self, key: str, items: list[str]) -> str:
        body = "".join(items) or _line("note", [self._labels[f"no_{key}"]])
        return f"<section><h3>{self._labels[key]}<small>{len(items)}</small></h3>{body}</section>"

    def _tie(self, number: int, person: int, relative: int, tie: Tie) -> str:
        kin = self._labels["whose"].format("", kin_word(tie, self._labels))
        summary = f'<span class="name">{escape(tie.person.name)}<span class="kin">{kin}</span></span>'
        notes = [tie.code, self._labels["by_user"] if tie.source == USER else None]
        attributes = f'data-tie="{number}" data-ends="{person} {relative}" data-span="{tie.start} {tie.end}"'
        return self._details(tie, attributes, summary + self._chip(relative), (tie.start, tie.end), notes)

    def _person(self, index: int, person: Person) -> str:
        span = (person.mentions[0].start, person.mentions[0].end) if person.mentions else (0, 0)
        roles = {"subject": person is self._biography.subject, "surname_inferred": person.surname_inferred}
        summary = "".join(f'<span class="note">{self._labels[role]}</span>' for role in roles if roles[role])
        notes = [person.sex and self._labels[person.sex], *facts(person, self._labels)]
        return self._details(person, colour(index), self._chip(index) + summary, span, notes)

    def _chip(self, index: int) -> str:
        return f'<mark class="name" {colour(index)}>{escape(self._biography[index].name)}</mark>'

    def _details(
        self, item: Person | Tie, attributes: str, summary: str, span: tuple[int, int], notes: list[str | None]
    ) -> str:
        """A line that opens to show its evidence."""
        badge = f'<b class="badge">{self._labels["doubtful"]}</b>' * is_doubtful(item)
        start, end = span
        quotation, place = (self._quotation(start, end), self._place(start)) if start < end else ("", [])
        note = _line("note", [*notes, *place, self._labels["confidence"].format(f"{item.confidence:.2f}")])
        return f"<details {attributes}><summary>{summary}{badge}</summary>{quotation}{note}</details>"

    def _quotation(self, start: int, end: int) -> str:
        text, half = self._biography.text, _LONGEST_QUOTATION // 2
        words = text[start:end] if end - start <= 2 * half else f"{text[start : start + half]}…{text[end - half : end]}"
        before = "…" * (start > _CONTEXT) + text[max(0, start - _CONTEXT) : start]
        after = text[end : end + _CONTEXT] + "…" * (end + _CONTEXT < len(text))
        return f"<blockquote {self._lang}>{escape(before)}<strong>{escape(words)}</strong>{escape(after)}</blockquote>"

    def _place(self, offset: int) -> list[str]:
        numbers = {"page": self._document.page_at(offset), "row": self._document.row} if self._document else {}
        return [self._labels[unit].format(number) for unit, number in numbers.items() if number is not None]


def _line(kind: str, texts: Iterable[str | None]) -> str:
    spans = " ".join(f"<span>{escape(text)}</span>" for text in texts if text)
    return spans and f'<p class="{kind}">{spans}</p>'
