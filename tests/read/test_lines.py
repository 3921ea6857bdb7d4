"""Hard-wrapped and letter-spaced text reads like clean text."""

import textwrap
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioner.read.lines import split_lines, unwrap

PARAGRAPHS = (Path(__file__).parent / "saved" / "lives.txt").read_text("utf-8").replace(" ", "").splitlines()


def read(text):
    return unwrap(split_lines(text))[0]


@pytest.mark.parametrize("line_end", ["\n", "\n\n"])
@pytest.mark.parametrize("width", [16, 20, 27, 35, 40])
def test_wrapped_lines_are_rejoined(width, line_end):
    lines = [
        line for p in PARAGRAPHS for line in textwrap.wrap(p, width, initial_indent="　　", break_on_hyphens=False)
    ]
    found = read(line_end.join(lines)).replace(" ", "")
    assert [line.strip() for line in found.splitlines() if line] == PARAGRAPHS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "林文德，臺北士林人，早年在大稻埕經營茶行。父林阿\n水，母陳氏。",
            "林文德，臺北士林人，早年在大稻埕經營茶行。父林阿水，母陳氏。",
        ),
        (
            "陶德是英國商人，在大稻埕經營茶行。原名John\nDodd，蘇格蘭人。",
            "陶德是英國商人，在大稻埕經營茶行。原名John Dodd，蘇格蘭人。",
        ),
        ("林 獻 堂\n霧峰人。", "林獻堂\n霧峰人。"),
        ("三、林　森（1868-1943）", "三、林森（1868-1943）"),
        ("林 文 德 ， 字 子 明 。", "林文德，字子明。"),
        ("林⽂\u200b德︐⻑子", "林文德，長子"),
    ],
)
def test_layout_is_undone(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "江鵬堅\n大稻埕人，父江火土。",
        "江鵬堅（1940-2000）\n大稻埕人，父江火土。",
        "父親：林阿水\n母親：陳氏\n長子：林建國\n次子：林建民",
        "子 建國 建民 建華",
        "- 長子林建國，臺灣大學畢業，曾任茶行經理\n- 次子林建民，日本留學，返臺後任教於士林",
        "\n".join(PARAGRAPHS),
    ],
)
def test_clean_text_is_left_alone(text):
    assert read(text) == text


@given(st.lists(st.text("林文德父子，。（） 　a1", max_size=30)))
def test_only_white_space_changes(lines):
    text = "\n".join(lines)
    assert "".join(read(text).split()) == "".join(text.split())
