"""Folding, and word lists that match across scripts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioner import InputError, Lexicon, Lexicons
from bioner.fold import fold


@pytest.mark.parametrize(
    "spellings",
    [
        "臺灣 台灣 台湾",
        "兒玉 児玉 儿玉",
        "髙橋 高橋 高桥",
        "山﨑 山崎",
        "渡邊 渡辺 渡邉 渡边",
        "峯 峰",
        "德 徳",
        "１９０１ 1901",
    ],
)
def test_spellings_meet_in_one_key(spellings):
    assert len({fold(spelling) for spelling in spellings.split()}) == 1


def test_name_dots_meet():
    assert len({fold(f"約翰{dot}陶德") for dot in "·‧•・．"}) == 1


@pytest.mark.parametrize("pair", ["林森", "王玉", "己已", "士土"])
def test_different_characters_stay_apart(pair):
    assert fold(pair[0]) != fold(pair[1])


def test_folding_keeps_the_length_and_settles_at_once_for_every_code_point():
    key = fold(everything := "".join(map(chr, range(0x110000))))
    assert len(key) == len(everything)
    assert [character for character, again in zip(key, fold(key), strict=True) if character != again] == []
    assert key.encode().decode() == key  # no lone surrogate is left


def test_matches_have_the_offsets_of_the_original():
    text = "𠀋\x00生于台湾，後遷臺灣"
    assert [text[start:end] for start, end in Lexicon(["臺灣"]).find(text)] == ["台湾", "臺灣"]


def test_a_word_inside_an_unfinished_longer_word_is_found():
    assert Lexicon(["省立新竹中學", "新竹"]).find("省立新竹") == [(2, 4)]


@given(st.lists(st.text("甲乙丙", min_size=1, max_size=4), max_size=6), st.text("甲乙丙", max_size=20))
def test_find_is_leftmost_longest(words, text):
    expected, at = [], 0
    while at < len(text):
        length = max((len(word) for word in words if text.startswith(word, at)), default=0)
        expected += [(at, at + length)] * bool(length)
        at += length or 1
    assert Lexicon(words).find(text) == expected


def test_a_list_as_windows_saves_it(tmp_path):
    path = tmp_path / "places.txt"
    path.write_bytes("# 舊地名\r\n葫蘆墩\t豐原\r\n\r\n 阿罩霧 \r\n".encode("utf-8-sig"))
    assert Lexicon.load(path).rows == (("葫蘆墩", "豐原"), ("阿罩霧",))


def test_a_list_in_another_encoding_is_refused_by_name(tmp_path):
    (tmp_path / "places.txt").write_bytes("葫蘆墩".encode("cp950"))
    with pytest.raises(InputError, match=r"places\.txt.*UTF-8"):
        Lexicon.load(tmp_path / "places.txt")


@pytest.mark.parametrize(
    ("lexicon", "words"),
    [
        ("surnames", "陳 陈 歐陽 司馬 張簡 范姜 涂 粘"),
        ("japanese_surnames", "佐藤 兒玉 佐々木 長谷川"),
        ("places", "士林 福建 臺北 台北市 艋舺 打狗 大稻埕"),
        ("eras", "光緒 万历 昭和 民國 貞觀"),
        ("kin_terms", "父親 先考 元配 繼室 岳父"),
        ("offices", "知縣 巡撫 侍郎"),
        ("honorifics", "先生 女士"),
        ("stop_words", "於民國"),
    ],
)
def test_the_bundled_lists_cover_their_ground(lexicon, words):
    assert [word for word in words.split() if fold(word) not in getattr(Lexicons(), lexicon)] == []


def test_there_are_thousands_of_japanese_surnames():
    assert len(Lexicons().japanese_surnames) >= 7000


@pytest.mark.parametrize(
    ("name", "surname"),
    [("陳阿水", "陳"), ("歐陽振聲", "歐陽"), ("長谷川清", "長谷川"), ("林田生", "林"), ("陳", ""), ("這件事", "")],
)
def test_the_surname_of_a_name(name, surname):
    assert Lexicons().surname(fold(name)) == fold(surname)


def test_extending_keeps_the_bundled_words_and_leaves_the_default_alone():
    extended = Lexicons().extend(places=["雲水坑"])
    assert fold("雲水坑") in extended.places
    assert "士林" in extended.places
    assert fold("雲水坑") not in Lexicons().places


def test_an_unknown_lexicon_lists_the_choices():
    with pytest.raises(InputError, match=r"'towns'.*places"):
        Lexicons().extend(towns=["雲水坑"])


def test_a_single_string_is_not_taken_for_a_list_of_characters():
    with pytest.raises(TypeError, match="list"):
        Lexicon("雲水坑")
