"""Fuzz the date and kinship parsers: `pip install atheris`, then `python tests/fuzz.py -max_total_time=120`.

Each two bytes choose a word or a character, so that mutations give text that the grammar reacts to. No model runs.
"""

import sys

import atheris

with atheris.instrument_imports(include=["bioner"]):
    from bioner import Extractor, Lexicons, Span
    from bioner.cues.dates import find_years
    from bioner.fold import fold
    from bioner.relate.grammar import Grammar

from test_properties import NAMES, PIECES, check

LEXICONS = Lexicons()
GRAMMAR = Grammar()
NUMERALS = [
    *"0129〇零一二三十廿百千兩元年月載歲前生死世代第有？.",
    "1975",
    "昭和",
    "上元",
    "建元",
    "甲子",
    "丙丑",
    "西元",
    "民前",
]
KIN = [row[0] for lexicon in (LEXICONS.kin_terms, LEXICONS.alias_terms, LEXICONS.honorifics) for row in lexicon.rows]
WORDS = [
    NAMES.split(),
    PIECES,
    PIECES,
    NUMERALS,
    KIN,
    [*"，。、；：（）"],
    [chr(code) for code in range(0, 0x30000, 23)],
]


def read(data):
    text, spans = "", []
    for kind, number in zip(data[::2], data[1::2], strict=False):
        words = WORDS[kind % 8 % len(WORDS)]
        word = words[(kind // 8 * 256 + number) % len(words)]
        if words is WORDS[0] or kind >= 248:  # the recogniser also errs
            spans.append(Span(len(text), len(text) + len(word)))
        text += word
    try:
        assert all(0 <= year.start < year.end <= len(text) and year.value for year in find_years(fold(text)))
        check(Extractor(recognizers=[lambda _: spans], relaters=[GRAMMAR], lexicons=LEXICONS)(text), text)
    except Exception as error:
        raise AssertionError(f"{text!r}, with names at {[(span.start, span.end) for span in spans]}") from error


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-max_len=120", "-timeout=5", *sys.argv[1:]], read)
    atheris.Fuzz()
