"""GEDCOM as ged4py reads it."""

from graphlib import TopologicalSorter

import pytest
from ged4py import GedcomReader
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from bioner.export import export
from bioner.export.gedcom import write_gedcom
from bioner.family import Family
from bioner.types import Alias, Biography, Person, Tie


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    def write(biography):
        path = tmp_path_factory.mktemp("gedcom") / "tree.ged"
        write_gedcom(Family(biography), path)
        return path

    return write


def name(individual):
    return "?" if individual.name.given == "佚名" else individual.name.surname + individual.name.given


def families(path):
    """Each family as "husband+wife>children", with ? for a placeholder."""
    with GedcomReader(str(path)) as reader:
        parts = ([map(name, f.sub_tags(tag)) for tag in ("HUSB", "WIFE", "CHIL")] for f in reader.records0("FAM"))
        return sorted("{}+{}>{}".format(*map("".join, family)) for family in parts)


@pytest.mark.parametrize(
    ("ties", "expected"),
    [
        ("a father f;a mother m;a brother b;c sister b", "f+m>abc"),
        ("a mother m", "+m>a"),
        ("a brother b", "?+>ab"),
        ("a husband h", "h+a>"),
        ("a parent p;a father f", "f+p>a"),
        # Unnamed links get placeholders, and named ones do not.
        ("a grandfather g FF;a grandmother h FM", "?+>a g+h>?"),
        ("a grandfather g FF;a father f F", "f+>a g+>f"),
        ("a ancestor h FFF;a grandfather g FF", "?+>a g+>? h+>g"),
        ("a grandfather g MF;a father f F", "f+?>a g+>?"),
        ("a grandson g SS", "?+>g a+>?"),
        ("a grandson g G+2", "?+>g a+>?"),
        ("a father f;a uncle u FB+;a grandfather g FF", "f+>a g+>fu"),
        ("a cousin c FBS", "?+>?? ?+>a ?+>c"),
        ("a son_in_law h DH", "a+>? h+?>"),
        ("a father_in_law f WF;a mother_in_law m WM;a sibling_in_law b WB", "a+?> f+m>b?"),
        ("a daughter_in_law w SW", "?+w> a+>?"),
        ("a aunt w FBW;a father f", "?+>f? ?+w> f+>a"),
        # Children join their parent's only marriage, unless anything hints at another.
        ("a wife w W;a son s S1;a daughter d D", "a+w>sd"),
        ("a father_in_law f WF;a son s S", "a+>s a+?> f+>?"),
        ("a wife w W2;a son s S", "a+>s a+w>"),
        ("a wife w W;a wife v C;a son s S;a son t S;v son t S", "a+>s a+v>t a+w>"),
        ("a wife w W;a son s S;s mother w M^", "a+>s a+w>"),
        ("a wife w W;a son s S;a son t S;t mother v M", "a+>s a+v>t a+w>"),
        ("a father f F;a father g F°", "f+>a g+>a"),
        ("a father g F°;a father g F;a brother b B", "g+>a"),
        # What cannot be placed without a guess or a contradiction is not drawn.
        ("a father f;a father g", "f+>a"),
        ("a father b;b father c;c father a", "b+>a c+>b"),
        ("a father b;a brother b", "b+>a"),
        ("a father f;a grandfather g G-2", "f+>a"),
        ("a wife w;a father_in_law f WF", "a+w>"),
        ("a father f;c father f;a cousin c FBS", "f+>ac"),
        ("a uncle u K;a brother b B½;a ancestor g G-n;a ancestor h G-15;a relative r", ""),
    ],
)
def test_families(life, written, ties, expected):
    assert families(written(life(ties))) == expected.split()


def test_an_archive(archive, tmp_path):
    (path,) = export(archive, tmp_path / "tree.ged")
    assert families(path) == ["張添財+?>", "林文德+黃月娥>林建國?", "林阿水+>林文德"]
    with GedcomReader(str(path)) as reader:
        assert reader.header.sub_tag_value("GEDC/VERS") == "5.5.1"
        people = {name(individual): individual for individual in reader.records0("INDI")}
        father, son = people["林文德"], people["林建國"]
        assert (father.name.surname, father.sex, str(father.sub_tag_value("BIRT/DATE"))) == ("林", "M", "1901")
        assert [(alias.value[0], alias.type) for alias in father.sub_tags("NAME")[1:]] == [("子明", "courtesy")]
        assert archive.identity(father.sub_tag_value("REFN")).name == "林文德"
        assert [source.sub_tag_value("TITL") for source in father.sub_tags("SOUR")] == ["a.pdf", "b.pdf"]
        assert people["伊能嘉矩"].name.surname == "伊能"
        assert son.sub_tag_value("FACT") == "臺北士林"
        assert [note.value for note in son.sub_tags("NOTE")] == ["That 黃月娥 is a parent is inferred, not stated."]
    assert "2 RELA son (S1)\n2 SOUR @S1@\n3 PAGE 8\n3 DATA\n4 TEXT 子林建國\n" in path.read_text("utf-8")


def test_adoption_years_bc_and_foreign_names(life, written):
    people = Person("孔丘", born=-551, died=-79), Person("白瑞·陶德")
    text = written(life("孔丘 son 孔忠 S*", *people)).read_text("utf-8")
    for lines in ("2 DATE 551 B.C.", "2 DATE 079 B.C.", "1 FAMC @F1@\n2 PEDI adopted", "1 NAME 白瑞·陶德"):
        assert f"\n{lines}\n" in text


@seed(3)
@settings(max_examples=40, deadline=None)
@given(st.lists(st.sampled_from(["@I1@", "\n0 TRLR\n", "/", " ", "\x00\u2028\ud800", "𠀀" * 70, "甲"])).map("".join))
def test_any_text_stays_inside_its_lines(written, text):
    first, second = Person(text, aliases=(Alias(text, "other"),), native_place=text), Person("b")
    path = written(Biography("", (first, second), (Tie(first, "son", second, evidence=text),), id=text))
    assert all(len(line) <= 255 for line in path.read_bytes().splitlines(keepends=True))
    with GedcomReader(str(path)) as reader:
        assert [record.tag for record in reader.records0()] == ["HEAD", "SUBM", "INDI", "INDI", "FAM", "SOUR", "TRLR"]
        place = next(reader.records0("INDI")).sub_tag_value("FACT", follow=False) or ""
    clean = " ".join(text.split()).replace("\x00", "\ufffd").replace("\ud800", "\ufffd")
    assert place.replace("@@", "@") == (clean or "?" * bool(text))


TIES = "father F,mother M,parent G-1,father F°,son S,son S*,wife W,spouse A,brother B,sibling K,grandfather FF"
TIES += ",grandson G+2,uncle MB,cousin FBS,son_in_law DH,sibling_in_law WZH,aunt FBW,ancestor FFF"


@seed(4)
@settings(max_examples=120, deadline=None)
@given(st.lists(st.tuples(*[st.sampled_from("abcdef")] * 2, st.sampled_from(TIES.split(","))), min_size=3, max_size=14))
def test_any_ties_make_a_sound_tree(life, written, rows):
    path = written(life(";".join(f"{a} {tie.replace(' ', f' {b} ')}" for a, b, tie in rows)))
    with GedcomReader(str(path)) as reader:

        def pointers(kind, *tags):
            return {(r.xref_id, sub.value) for r in reader.records0(kind) for sub in r.sub_tags(*tags, follow=False)}

        children, spouses = pointers("FAM", "CHIL"), pointers("FAM", "HUSB", "WIFE")
        assert {pair[::-1] for pair in pointers("INDI", "FAMC")} == children
        assert {pair[::-1] for pair in pointers("INDI", "FAMS")} == spouses
        for person in reader.records0("INDI"):
            assert sum(not home.sub_tag("PEDI") for home in person.sub_tags("FAMC", follow=False)) <= 1
            assert name(person) != "?" or person.sub_tag("FAMS")
        assert len(pointers("INDI", "ASSO")) == len({(a, b) for a, b, _ in rows if a != b})
    ancestry = TopologicalSorter()
    for after, before in (*spouses, *(pair[::-1] for pair in children)):
        ancestry.add(after, before)
    ancestry.prepare()  # raises if anyone is their own ancestor
