"""The recognisers that come with bioner, each through the one protocol."""

import pytest

from bioner import Extractor, InputError, Span, Tagger
from bioner.recognize import JiebaRecognizer, NameList, SlotRecognizer


def found(recognizer, text):
    return [text[span.start : span.end] for span in recognizer(text)]


@pytest.fixture(scope="module")
def recognizers():
    return {
        "tagger": Tagger.load(),
        "fast tagger": Tagger.load(fast=True),
        "jieba": JiebaRecognizer(["哈勇瓦旦"]),
        "list": NameList(["張志明"]),
        "slots": SlotRecognizer(),
    }


@pytest.fixture(params=["tagger", "fast tagger", "jieba", "list", "slots"])
def recognizer(request, recognizers):
    return recognizers[request.param]


@pytest.mark.parametrize("name", ["張志明", "张志明"])
@pytest.mark.parametrize("before", ["", "𠀋😀\r\n\u3000", "\ud800\x00\n", "春夏秋冬。" * 300], ids=range(4))
def test_offsets_count_the_code_points_of_the_original(recognizer, before, name):
    text = f"{before}他的父親{name}，早年經商。"
    assert (len(before) + 4, len(before) + 7) in [(span.start, span.end) for span in recognizer(text)]


@pytest.mark.parametrize("text", ["", " \n", "Nothing to see, 1901."])
def test_nothing_is_found_in_nothing(recognizer, text):
    assert found(recognizer, text) == []


def test_the_taggers_spans_are_people_in_order(recognizers, sample_texts):
    spans = recognizers["tagger"]("\n".join(sample_texts))
    assert {span.label for span in spans} == {"PER"}
    assert all(0 < span.confidence <= 1 for span in spans)
    assert all(spans[n].end <= spans[n + 1].start for n in range(len(spans) - 1))


def test_a_folder_that_is_no_model_is_named(tmp_path):
    with pytest.raises(InputError, match=f"{tmp_path.name}.*not a model"):
        Tagger.load(tmp_path)


def test_jiebas_dictionary_of_names_is_its_own(recognizers):
    import jieba

    text = "頭目哈勇瓦旦率眾下山。"
    assert "哈勇瓦旦" in found(recognizers["jieba"], text)
    assert "哈勇瓦旦" not in found(JiebaRecognizer(), text)
    assert "哈勇瓦旦" not in jieba.dt.FREQ


def test_a_name_list_takes_the_longest_match_in_any_script():
    assert found(NameList(["陳三", "陳三泰", "児玉源太郎"]), "陈三泰謁兒玉源太郎，陳三隨行") == [
        "陈三泰",
        "兒玉源太郎",
        "陳三",
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("父諱榮貴，母鄭氏。", ["榮貴", "鄭氏"]),
        ("娶范阿柑，長子維楨、次子維棟。", ["范阿柑", "維楨", "維棟"]),
        ("莊鶴鳴（1887-1961），新竹人。", ["莊鶴鳴"]),
        ("父早卒，母不識字。", []),
        ("師父嚴厲，母校遷址。", []),
    ],
)
def test_the_slots_of_formulas(text, names):
    assert found(SlotRecognizer(), text) == names


def test_a_function_is_a_recogniser_and_only_its_people_count():
    def own(text):
        yield from (Span(0, 3, "PERSON"), Span(4, 7, "ORG"))

    assert [person.name for person in Extractor(recognizers=[own])("陳阿水創陳源興")] == ["陳阿水"]
    assert [person.name for person in Extractor(recognizers=[own], person_label="ORG")("陳阿水創陳源興")] == ["陳源興"]


def test_a_span_outside_the_text_is_the_recognisers_fault():
    with pytest.raises(InputError, match="recogniser"):
        Extractor(recognizers=[lambda text: [Span(1, 9)]])("陳阿水")


def test_classic_reads_a_plain_life(classic_extractor):
    biography = classic_extractor("張志明（1920-1999），福建人。父張國華，娶李秀英，由伯父撫養。")
    assert [person.name for person in biography] == ["張志明", "張國華", "李秀英"]
    assert [(tie.relation, tie.relative.name) for tie in biography.kinship] == [
        ("father", "張國華"),
        ("wife", "李秀英"),
    ]
    assert "伯父" in [each.text for each in biography.dropped]
