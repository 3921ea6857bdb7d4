"""The bundled CNN on plain sentences, without the grammar."""

import pytest

from bioner import InputError, RelationClassifier


@pytest.fixture(scope="module")
def classifier():
    return RelationClassifier.load()


@pytest.mark.parametrize(
    ("sentence", "forward", "backward"),
    [
        ("[莊鶴鳴]的父親[莊榮貴]經營染坊。", "parent", "child"),
        ("[莊鶴鳴]是[莊榮貴]的兒子。", "parent", "child"),
        ("[庄鹤鸣]娶[范阿柑]为妻。", "spouse", "spouse"),
        ("[莊鶴鳴]與[蘇清溪]合組會社。", "none", "none"),
        ("[莊鶴鳴]的師父[蘇清溪]教他拳術。", "none", "none"),
    ],
)
def test_two_marked_people_in_either_order(classifier, marked, sentence, forward, backward):
    text, spans = marked(sentence)
    first, second = ((span.start, span.end) for span in spans)
    assert classifier.classify(text, first, second).label == forward
    assert classifier.classify(text, second, first).label == backward


def test_as_the_only_relater_it_supplies_an_omitted_subject(classifier, read):
    (tie,) = read("[莊鶴鳴]，新竹人。早年經商。父親[莊榮貴]經營染坊。", relaters=[classifier]).kinship
    assert (tie.person.name, tie.relation, tie.relative.name, tie.source) == ("莊鶴鳴", "father", "莊榮貴", "cnn")


@pytest.mark.parametrize("second", [(1, 4), (6, 99)])
def test_spans_must_be_apart_and_inside_the_text(classifier, second):
    with pytest.raises(InputError, match="separate spans"):
        classifier.classify("莊鶴鳴的父親莊榮貴", (0, 3), second)
