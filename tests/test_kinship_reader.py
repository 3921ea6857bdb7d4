"""The bundled reader, between names that are given."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bioner import KinshipReader


@pytest.fixture(scope="module")
def reader():
    return KinshipReader.load()


def ties(biography):
    return {f"{tie.person.name} {tie.relation} {tie.relative.name}" for tie in biography.kinship}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("父[莊榮貴]，母[鄭氏]。", {"莊鶴鳴 father 莊榮貴", "莊鶴鳴 mother 鄭氏"}),
        ("與[蘇清溪]合組會社，事母至孝。", set()),
        ("子三人。[伯謙]。[仲和]。[叔平]。", {"莊鶴鳴 son 莊伯謙", "莊鶴鳴 son 莊仲和", "莊鶴鳴 son 莊叔平"}),
        ("卒，子[伯謙]襲。卒，子[紹先]襲。", {"莊鶴鳴 son 莊伯謙", "莊伯謙 son 莊紹先"}),
    ],
)
def test_each_relative_goes_to_the_right_person(read, reader, text, expected):
    assert ties(read(f"[莊鶴鳴]，新竹人。{text}", relaters=[reader])) == expected


def test_it_reads_a_line_of_descent_past_long_titles(read, reader):
    text = (
        "君諱[鶴鳴]，姓莊氏。六世祖[啟運]，[啟運]生贈朝請大夫、知漳州軍州事[思義]，[思義]生承事郎、監泉州市舶務[紹先]。"
    )
    found = {(tie.person.name[-2:], tie.relative.name[-2:]) for tie in read(text, relaters=[reader]).kinship}
    assert found >= {("啟運", "思義"), ("思義", "紹先")}


def test_a_tie_that_the_grammar_read_keeps_its_code_and_evidence(read, reader):
    (tie,) = read("[莊鶴鳴]，新竹人。次子[莊伯謙]業醫。", relaters=[reader]).kinship
    assert (tie.source, tie.code, tie.evidence) == ("grammar", "S2", "次子莊伯謙")


def test_a_subject_who_is_never_named_keeps_the_grammars_ties(read, reader):
    assert ties(read("父諱[榮貴]，業商。", subject="莊鶴鳴", relaters=[reader])) == {"莊鶴鳴 father 莊榮貴"}


def test_a_text_of_several_passages_is_read_to_its_end(read, reader):
    names = [a + b + c for a in "莊蘇鄭范" for b in "鶴清榮振士守志國" for c in "鳴溪貴聲弘謙偉棟年德"]
    lives = [f"[{son}]，字子皋，新竹人。父[{son[0]}阿{son[1]}{son[2]}]，業商。" for son in names]
    found = ties(read("\n".join(lives), relaters=[reader]))
    assert found >= {f"{son} father {son[0]}阿{son[1:]}" for son in names}


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*"父子娶生之女，。\n曰", "[莊鶴鳴]", "[伯謙]", "[鄭氏]", "[楨]"]), max_size=40))
def test_evidence_is_a_slice_of_the_text(read, reader, pieces):
    biography = read("".join(pieces), relaters=[reader], min_confidence=0)
    for tie in biography.kinship:
        assert tie.evidence == biography.text[tie.start : tie.end] != ""
        assert tie.person is not tie.relative
        assert 0 <= tie.confidence <= 1
