"""What every view says in the same way: labels, years, and which items are doubtful."""

from __future__ import annotations

import html
import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from bioner.errors import InputError
from bioner.types import Person, Tie

Labels = Mapping[str, str]

LANGUAGES = {"en": "en", "zh": "zh-Hant", "zh-Hans": "zh-Hans"}  # our name for each, and the browser's
DOUBT = 0.7

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


@cache
def asset(name: str) -> str:
    """A text file of this package."""
    return files("bioner.display").joinpath(name).read_text("utf-8")


@cache
def labels_in(language: str) -> Labels:
    """The words of the interface, by key; the key "lang" gives the language's tag."""
    if language not in LANGUAGES:
        raise InputError(f"There are no labels in {language!r}. Choose from {', '.join(LANGUAGES)}.")
    table = asset("labels.tsv")
    if language == "zh-Hans":
        from opencc import OpenCC

        table = OpenCC("tw2s").convert(table)
    rows = (line.split("\t") for line in table.splitlines() if not line.startswith("#"))
    return {key: english if language == "en" else chinese for key, english, chinese in rows} | {
        "lang": LANGUAGES[language]
    }


def is_doubtful(item: Person | Tie) -> bool:
    """Whether the views mark a person or tie for a second look."""
    return item.confidence < DOUBT


def kin_word(tie: Tie, labels: Labels) -> str:
    """The closest word for a tie: 長子 for the code S1, 子 for S9."""
    return labels.get(tie.code or "") or labels[tie.relation]


def lifespan(born: int | None, died: int | None, labels: Labels) -> str:
    """1901-1975, or 1901-? if the text gives one year, or nothing if it gives neither."""

    def written(year: int | None) -> str:
        return "?" if year is None else labels["before_christ"].format(-year) if year < 0 else str(year)

    return "" if born is None and died is None else f"{written(born)}-{written(died)}"


def printable(text: str) -> str:
    """The text, at the same length, with U+FFFD for what XML forbids or a terminal would obey."""
    return _UNPRINTABLE.sub("\ufffd", text)


def escape(text: str) -> str:
    """The text as the content of an HTML element or quoted attribute."""
    return html.escape(printable(text))


def colour(person: int) -> str:
    """The attributes that tie an element to a person; the golden angle keeps neighbours' hues far apart."""
    return f'data-person="{person}" style="--hue:{round(250 + person * 137.508) % 360}"'
