"""One biography as HTML: its highlighted text, its trees, its ties and its people. It reads without a script."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from bioner.display.tree import trees
from bioner.display.wording import Labels, asset, colour, escape, is_doubtful, kin_word, labels_in, lifespan
from bioner.types import Biography, Person, Tie

if TYPE_CHECKING:
    from bioner.link import Identity
    from bioner.read import Document

_CONTEXT = 18  # characters on each side of a quotation
_LONGEST_QUOTATION = 120


def biography_html(biography: Biography, *, language: str = "en") -> str:
    """The view that Jupyter shows: a fragment of HTML with its own styles and no script."""
    return f"<style>{asset('biography.css')}</style>{article(biography, labels_in(language))}"


def article(biography: Biography, labels: Labels, document: Document | None = None) -> str:
    """The biography's `<article>`; with its `document`, it also says where the text and each quotation stand."""
    subject, script = biography.subject, script_of(biography.text)
    heading = f'<h2 lang="{script}">{escape(title(biography))}</h2>'
    if subject:
        heading += f'<p class="facts">{_spans(facts(subject, labels))}</p>'
    if document:
        heading += f'<p class="source">{_spans([document.path or document.id, *_place(document, 0, labels)])}</p>'
    ties = "".join(
        _tie(number, *numbered, biography, labels, document)
        for number, numbered in enumerate(biography.numbered_kinship())
    )
    people = "".join(_person(index, biography, labels, document) for index in range(len(biography)))
    # The two "ignore" classes keep a notebook from typesetting what stands between dollar signs.
    return (
        f'<article class="bioner tex2jax_ignore mathjax_ignore" lang="{labels["lang"]}"><header>{heading}</header>'
        f'<div class="columns"><div class="reading"><p class="text" lang="{script}">{_highlighted(biography)}</p>'
        f"{_figure(biography, labels)}</div><aside>"
        f"{_section(labels['ties'], len(biography.kinship), ties, labels['no_ties'])}"
        f"{_section(labels['people'], len(biography), people, labels['no_people'])}</aside></div></article>"
    )


def title(biography: Biography) -> str:
    """The subject's name, or else the biography's id."""
    return biography.subject.name if biography.subject else biography.id or ""


def facts(person: Person | Identity, labels: Labels) -> list[str]:
    """Years, native place and other names, as far as they are known."""
    aliases = (f"{labels[alias.kind]} {alias.text}" for alias in person.aliases)
    return [fact for fact in (lifespan(person.born, person.died, labels), person.native_place, *aliases) if fact]


def script_of(text: str) -> str:
    """The language tag by which a browser chooses glyphs and places punctuation."""
    simplified, traditional = (len(text[:500].encode(codec, "ignore")) for codec in ("gb2312", "big5"))
    return "zh-Hans" if simplified > traditional else "zh-Hant"


def _highlighted(biography: Biography) -> str:
    """The text, cut wherever a name or a tie's evidence begins or ends; each piece carries its offset."""
    mentions = [(mention, index) for index, person in enumerate(biography) for mention in person.mentions]
    owners = {offset: index for mention, index in mentions for offset in range(mention.start, mention.end)}
    cuts = {0, len(biography.text)}
    cuts.update(edge for mention, _ in mentions for edge in (mention.start, mention.end))
    cuts.update(edge for tie in biography.kinship for edge in (tie.start, tie.end))
    pieces = []
    for start, end in pairwise(sorted(cuts)):
        piece = escape(biography.text[start:end])
        if (index := owners.get(start)) is None:
            pieces.append(f'<span data-at="{start}">{piece}</span>')
        else:
            person = biography[index]
            doubt = ' class="doubtful"' * is_doubtful(person)
            pieces.append(
                f'<mark data-at="{start}" {colour(index)}{doubt} title="{escape(person.name)}">{piece}</mark>'
            )
    return "".join(pieces)


def _figure(biography: Biography, labels: Labels) -> str:
    if not (pictures := "".join(trees(biography, labels))):
        return ""
    legend = "".join(f'<i class="{kind}">{labels[kind]}</i>' for kind in ("descent", "marriage", "distant", "doubtful"))
    return f'<h3>{labels["tree"]}<span class="legend">{legend}</span></h3><div class="trees">{pictures}</div>'


def _section(heading: str, count: int, items: str, if_empty: str) -> str:
    note = f'<p class="note">{if_empty}</p>'
    return f"<section><h3>{heading}<small>{count}</small></h3>{items or note}</section>"


def _tie(
    number: int, person: int, relative: int, tie: Tie, biography: Biography, labels: Labels, document: Document | None
) -> str:
    summary = (
        f'<span class="name">{escape(tie.person.name)}</span><span class="kin">{labels["possessive"]}'
        f"{' ' * (labels['lang'] == 'en')}{kin_word(tie, labels)}</span>{_chip(relative, biography)}"
    )
    notes = [tie.code, labels["by_user"] if tie.source == "user" else None]
    body = _evidence(tie, tie.start, tie.end, notes, biography, labels, document)
    attributes = f'data-tie="{number}" data-ends="{person} {relative}" data-span="{tie.start} {tie.end}"'
    return f"<details {attributes}><summary>{summary}{_badge(tie, labels)}</summary>{body}</details>"


def _person(index: int, biography: Biography, labels: Labels, document: Document | None) -> str:
    person = biography[index]
    start, end = (person.mentions[0].start, person.mentions[0].end) if person.mentions else (0, 0)
    role = "subject" if person is biography.subject else "surname_inferred" if person.surname_inferred else None
    summary = _chip(index, biography) + (f'<span class="note">{labels[role]}</span>' if role else "")
    notes = [labels[person.sex] if person.sex else None, *facts(person, labels)]
    body = _evidence(person, start, end, notes, biography, labels, document)
    return f"<details {colour(index)}><summary>{summary}{_badge(person, labels)}</summary>{body}</details>"


def _chip(index: int, biography: Biography) -> str:
    return f'<mark class="name" {colour(index)}>{escape(biography[index].name)}</mark>'


def _badge(item: Person | Tie, labels: Labels) -> str:
    return f'<b class="badge">{labels["doubtful"]}</b>' * is_doubtful(item)


def _evidence(
    item: Person | Tie,
    start: int,
    end: int,
    notes: Sequence[str | None],
    biography: Biography,
    labels: Labels,
    document: Document | None,
) -> str:
    place = _place(document, start, labels) if document and end else []
    confidence = labels["confidence"].format(f"{item.confidence:.2f}")
    return f'{_quotation(biography.text, start, end)}<p class="note">{_spans([*notes, *place, confidence])}</p>'


def _quotation(text: str, start: int, end: int) -> str:
    if start == end:
        return ""
    half = _LONGEST_QUOTATION // 2
    words = text[start:end] if end - start <= 2 * half else f"{text[start : start + half]}……{text[end - half : end]}"
    before = "…" * (start > _CONTEXT) + text[max(0, start - _CONTEXT) : start]
    after = text[end : end + _CONTEXT] + "…" * (end + _CONTEXT < len(text))
    return f"<blockquote>{escape(before)}<strong>{escape(words)}</strong>{escape(after)}</blockquote>"


def _place(document: Document, offset: int, labels: Labels) -> list[str]:
    numbers = {"page": document.page_at(offset), "row": document.row}
    return [labels[unit].format(number) for unit, number in numbers.items() if number is not None]


def _spans(texts: Sequence[str | None]) -> str:
    return " ".join(f"<span>{escape(text)}</span>" for text in texts if text)
