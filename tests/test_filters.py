"""The five stages, alone and in the pipeline."""

import pytest

from bioner import Dropped, Extractor, Lexicon, Lexicons
from bioner.filters import LengthFilter, PlaceFilter, StopWordFilter, SubstringFilter, SurnameFilter, five_stages

CASES = [
    (PlaceFilter, "[士林]、[福建人]、[台北]、[林士賢]", ["林士賢"]),
    (SurnameFilter, "[這件事]、[陳阿水]、[欧阳振声]、[佐藤一郎]", ["陳阿水", "欧阳振声", "佐藤一郎"]),
    (LengthFilter, "[陳]、[陳水]、[陳阿水]、[歐陽振聲]、[陳阿水前往]", ["陳水", "陳阿水", "歐陽振聲"]),
    (SubstringFilter, "[王喬峰]來訪，[喬峰]不在，[李高峰]代之", ["王喬峰", "李高峰"]),
    (StopWordFilter, "[伯父]、[伯母]、[於民國]、[于民国]、[光緒]、[陳伯安]", ["陳伯安"]),
]


@pytest.mark.parametrize(("stage", "candidates", "kept"), CASES)
def test_a_strict_stage_alone(marked, stage, candidates, kept):
    text, spans = marked(candidates)
    assert [text[span.start : span.end] for span in stage(strict=True)(text, spans)] == kept


@pytest.mark.parametrize(("stage", "candidates", "kept"), [case for case in CASES if case[0] is not SubstringFilter])
def test_a_weighing_stage_doubts_what_a_strict_one_drops(marked, stage, candidates, kept):
    text, spans = marked(candidates, confidence=0.99)
    weighed = list(stage()(text, spans))
    assert len(weighed) == len(spans)
    assert [text[span.start : span.end] for span in weighed if span.confidence >= 0.99] == kept


@pytest.mark.parametrize("strict", [True, False])
def test_no_candidates(strict):
    assert [list(stage("", [])) for stage in five_stages(strict=strict)] == [[]] * 5


def test_each_dropped_candidate_names_its_stage(read):
    candidates = "[王喬峰]：[士林]、[這件事]、[陳阿水前往]、[喬峰]、[伯父]、[於民國]"
    biography = read(candidates, filters=five_stages(Lexicons().extend(surnames=["伯", "於"]), strict=True))
    assert [person.name for person in biography] == ["王喬峰"]
    assert {each.text: each.stage for each in biography.dropped} == {
        "士林": "place",
        "這件事": "surname",
        "陳阿水前往": "length",
        "喬峰": "substring",
        "伯父": "stop word",
        "於民國": "stop word",
    }
    assert all(biography.text[each.start : each.end] == each.text for each in biography.dropped)


def test_a_given_name_in_a_slot_needs_no_surname(read):
    biography = read("[莊鶴鳴]，新竹人。父諱[榮貴]。", filters=five_stages(strict=True))
    assert [person.name for person in biography] == ["莊鶴鳴", "莊榮貴"]


@pytest.mark.parametrize("name", ["兒玉源太郎", "約翰·陶德", "慶桂", "士林"])
def test_weighing_keeps_an_unusual_name_that_the_recogniser_is_sure_of(read, name):
    assert [person.name for person in read(f"是年[{name}]奉命渡海。", confidence=0.98)] == [name]


def test_weighing_drops_what_the_recogniser_doubts_too(read):
    biography = read("[王喬峰]生於[士林]，由[伯父]撫養。", confidence=0.55)
    assert [person.name for person in biography] == ["王喬峰"]
    assert [(each.text, each.stage) for each in biography.dropped] == [("士林", "place"), ("伯父", "stop word")]


def test_a_listed_name_passes_every_strict_stage():
    extractor = Extractor(recognizers=[], names=["士林", "巴萬·諾幹"], filters=five_stages(strict=True))
    assert [person.name for person in extractor("士林與巴萬·諾幹同行。")] == ["士林", "巴萬·諾幹"]


def test_a_replaced_lexicon_is_the_only_one_consulted(marked):
    text, spans = marked("[士林]、[雲水坑]")
    assert list(PlaceFilter(lexicons=Lexicons(places=Lexicon(["云水坑"])), strict=True)(text, spans)) == spans[:1]


def test_a_function_is_a_filter(read):
    def no_chens(text, spans):
        return (span for span in spans if text[span.start] != "陳")

    biography = read("[陳阿水]與[林阿土]", filters=[no_chens])
    assert [person.name for person in biography] == ["林阿土"]
    assert biography.dropped == (Dropped(0, 3, "陳阿水", "no_chens"),)


def test_not_names_are_dropped_in_either_script(read):
    biography = read("[陳阿水]與[林阿土]", not_names=["陈阿水"])
    assert [person.name for person in biography] == ["林阿土"]
    assert biography.dropped == (Dropped(0, 3, "陳阿水", "not names"),)


def test_people_under_the_least_confidence_are_listed_as_dropped(read):
    biography = read("[陳阿水]來訪。", confidence=0.6, min_confidence=0.95)
    assert not biography.people
    assert biography.dropped == (Dropped(0, 3, "陳阿水", "confidence"),)
