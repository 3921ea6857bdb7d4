"""A file of many lives is cut; a single life is not."""

from itertools import accumulate, pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioner.labelled import read_records
from bioner.read import read_bytes
from bioner.read.volumes import cut_volume

CORPUS = [
    r["text"].strip() for path in sorted(Path(__file__).parents[2].glob("corpus/*.jsonl")) for r in read_records(path)
]
LIN = "林文德（1901-1975），字子明，臺北士林人。父林阿水，母陳氏。\n戰後，文德經營茶行。"
CHIANG = "江 鵬 堅\n大稻埕人，1940年生。父江火土。"


def pieces(text):
    return [(life.subject, text[life.start : life.end]) for life in cut_volume(text)]


@pytest.mark.parametrize(
    ("subject", "life"),
    [
        ("江鵬堅", "江鵬堅\n大稻埕人，1940年生。父江火土。"),
        ("江鵬堅", "第二章　政治\n12. 江鵬堅先生（1940-2000），大稻埕人。"),
        ("江鵬堅", "律師的一生\n江鵬堅（1940-2000），大稻埕人。"),
        ("約翰·陶德", "約翰·陶德（John Dodd，1838-1907），英國商人。"),
        ("長孫承業", "長孫承業，字幼卿，河南洛陽人。承業少孤。"),
        (None, "故處士裴府君墓誌銘\n君諱時望，字子瞻，河東人。"),
    ],
)
def test_a_life_starts_at_its_headings(subject, life):
    last = "黃月娥（1905-1990），臺北艋舺人。"
    assert pieces(f"{LIN}\n{life}\n\n{last}") == [("林文德", LIN), (subject, life), ("黃月娥", last)]


@pytest.mark.parametrize(
    "life",
    [
        f"{LIN}\n長子建國，字伯修，1925年生於士林。\n弟文雄，字子英。",
        f"{LIN}\n林文德（1901-1975）出生於士林，字子明。",
        f"{LIN}\n林氏本名阿德，祖籍福建同安，父親務農。",
        f"{LIN}\n門生如下：\n江鵬堅（1940-2000）\n黃月娥（1905-1990）",
        "顧氏世為吳郡人，累世不仕，以耕讀傳家，鄉里稱之。\n"
        + "其後遷居常熟，子孫繁衍，多有隱德。\n" * 5
        + "府君諱載，字則之，常熟人。",
    ],
)
def test_one_life_is_not_cut(life):
    assert pieces(life) == [(None, life)]


def test_the_corpus_is_cut_only_when_joined():
    assert not [text for text in CORPUS if len(cut_volume(text)) > 1]
    true = set(accumulate(len(text) + 1 for text in CORPUS[:-1]))
    found = {life.start for life in cut_volume("\n".join(CORPUS))[1:]}
    assert 2 * len(true & found) / (len(true) + len(found)) >= 0.9


def test_namesakes_in_a_volume_get_ids_of_their_own():
    volume = f"{LIN}\n\n{CHIANG}\n\n黃月娥（1905-1990），艋舺人。\n\n林文德（1801-1860），字伯修，鹿港人。"
    assert [d.id for d in read_bytes(volume.encode(), "a")] == ["a#林文德", "a#江鵬堅", "a#黃月娥", "a#林文德~2"]


@given(st.lists(st.sampled_from([*"\n".join(CORPUS[::40]).split("\n"), "", " ", "江鵬堅"]) | st.text(), max_size=20))
def test_the_pieces_hold_the_whole_text_in_order(lines):
    text = "\n".join(lines)
    lives = cut_volume(text)
    assert all(first.end <= second.start for first, second in pairwise(lives))
    assert "".join("".join(text[life.start : life.end] for life in lives).split()) == "".join(text.split())
    assert all(life.subject in text[life.start : life.end] for life in lives if life.subject)
