from dataclasses import replace
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import html
from rich.cells import cell_len
from rich.console import Console

from bioner.display import biography_html, biography_table
from bioner.display.article import Article
from bioner.display.wording import labels_in, lifespan, printable
from bioner.errors import InputError
from bioner.read import Document
from bioner.relations import RELATIONS
from bioner.types import Alias, Biography, Mention, Person, Tie

TEXT = "林文德，臺北人。父林阿水。林文德娶𠮷田花子，友高峰。"


@pytest.fixture
def biography(life):
    return life(TEXT, "林文德 林阿水 𠮷田花子 高峰?", "林文德 father 林阿水", "林文德 wife 𠮷田花子?")


def parsed(markup):
    return html.fromstring(f"<div>{markup}</div>")


def printed(biography, width=100):
    console = Console(file=StringIO(), width=width)
    console.print(biography_table(biography))
    return console.file.getvalue()


def test_jupyter_shows_text_tree_and_evidence_without_a_script(biography):
    view = parsed(biography._repr_html_())
    assert view.find_class("text")[0].text_content() == TEXT
    assert {box.findtext("text") for box in view.find_class("box")} == {"林文德", "林阿水", "𠮷田花子"}
    assert view.xpath("//details[@data-tie]//strong/text()") == ["父林阿水", "娶𠮷田花子"]
    assert not view.xpath("//script | //*[@id]")  # two outputs of one notebook must not share an id


def test_each_person_has_one_colour_everywhere(biography):
    view = parsed(biography_html(biography))
    colours = {(node.get("data-person"), node.get("style")) for node in view.xpath("//*[@data-person]")}
    assert len(colours) == len({colour for _, colour in colours}) == len(biography)
    assert view.xpath("//p/mark[@data-person=0]/text()") == ["林文德", "林文德"]


def test_doubtful_items_are_marked(biography):
    view = parsed(biography_html(biography))
    assert view.xpath("//mark[@class='doubtful']/text()") == ["高峰"]
    assert view.xpath("//summary[b]/mark/text()") == ["𠮷田花子", "高峰"]
    assert [line.count("?") for line in printed(biography).splitlines() if "0.40" in line] == [1, 1]


def test_a_quotation_gives_its_own_page(biography):
    document = Document("a.pdf", TEXT, pages=((0, 7), (TEXT.index("娶"), 8)))
    view = parsed(Article(biography, labels_in("en"), document).html())
    assert view.xpath("//details[@data-tie]//span[starts-with(., 'page')]/text()") == ["page 7", "page 8"]


@pytest.mark.parametrize(("language", "word"), [("en", "Kinship"), ("zh", "親屬關係"), ("zh-Hans", "亲属关系")])
def test_labels(biography, language, word):
    assert word in biography_html(biography, language=language)
    assert labels_in(language).keys() >= RELATIONS.keys()


def test_an_unknown_language_is_refused(biography):
    with pytest.raises(InputError, match="en, zh"):
        biography_html(biography, language="fr")


@pytest.mark.parametrize(("text", "tag"), [("陳國華，臺灣人。", "zh-Hant"), ("陈国华，台湾人。", "zh-Hans")])
def test_the_text_is_set_in_its_own_script(text, tag):
    assert parsed(biography_html(Biography(text))).find_class("text")[0].get("lang") == tag


@pytest.mark.parametrize(
    ("born", "died", "expected"),
    [(1901, 1975, "1901-1975"), (None, 1975, "?-1975"), (-551, -479, "551 BC-479 BC"), (None, None, "")],
)
def test_lifespan(born, died, expected):
    assert lifespan(born, died, labels_in("en")) == expected


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["<i>", "</p>", '"', "&lt;", "{}", "[red]", "\x1b[2J", "\0", "\ud800", "𠮷"]), min_size=1)
)
def test_users_text_stays_text(parts):
    def saying(words):
        one = Person(words, (Mention(0, len(words), words),), (Alias(words, "art"),), native_place=words)
        two, three = replace(one, mentions=()), replace(one, mentions=())
        ties = Tie(one, "son", two, words, words, 0, len(words), words), Tie(two, "wife", three)
        return Biography(words, (one, two, three), ties, one, words)

    def shape(view):
        return [(node.tag, node.keys()) for node in view.iter()]

    words = "".join(parts)
    view = parsed(biography_html(saying(words)))
    assert shape(view) == shape(parsed(biography_html(saying("甲"))))
    assert view.find_class("text")[0].text_content() == printable(words)
    table = printed(saying(words), width=2000)
    assert printable(words) in table and "\x1b" not in table


def test_terminal_columns_align_with_wide_characters(biography):
    (heading, *people), ties = (part.splitlines() for part in printed(biography).split("\n\n"))
    assert heading == "the life of 林文德"
    assert ties[1].split() == ["林文德", "father", "林阿水", "F", "父林阿水", "1.00"]
    for header, *lines in (people, ties):
        assert {cell_len(line[: line.index(".") - 1]) for line in lines} == {header.index("Score")}


def test_an_inferred_surname_is_marked():
    table = printed(Biography("子建國", (Person("林建國", surname_inferred=True),)))
    assert "林建國*" in table and "* surname inferred" in table


def test_a_narrow_terminal_cuts_nothing_off(biography):
    table = printed(biography, width=36)
    assert "…" not in table and set("𠮷田花子") <= set(table)


def test_a_text_without_people_says_so():
    assert "No people found." in printed(Biography(""))
    assert "No people found." in biography_html(Biography(""))
