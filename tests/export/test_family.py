import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from bioner.errors import InputError
from bioner.family import Family
from bioner.relations import RELATIONS
from bioner.types import Alias, Biography, Person, Tie

MAN, WOMAN = Person("a", sex="male"), Person("a", sex="female")


@pytest.mark.parametrize(
    ("ties", "relation", "code"),
    [
        ("a father b F;b father z F", "grandfather", "FF"),
        ("a mother b;b father z", "grandfather", "MF"),
        ("a grandfather b FF;b mother z M", "ancestor", "FFM"),
        ("a father b F;b son z S2", "brother", "B"),
        ("a brother b B+;b father z F", "father", "F"),
        ("a son b S1;b sister z Z-", "daughter", "D"),
        ("a son b S;b mother z M", "wife", "W"),
        ("a father b F;b brother z B+", "uncle", "FB+"),
        ("a father b F;b father c F;c daughter z D", "aunt", "FZ"),
        ("a uncle b FB+;b son z S", "cousin", "FB+S"),
        ("a sister b Z;b daughter z D", "niece", "ZD"),
        ("a daughter b D2;b husband z H", "son_in_law", "D2H"),
        ("a wife b W2;b father z F", "father_in_law", "W2F"),
        ("a wife b W;b brother z B", "sibling_in_law", "WB"),
        ("a father b F°;b father z F", "grandfather", "F°F"),
        ("a father b F;b grandfather z G-2", "ancestor", "G-3"),
        ("a father b F;b ancestor z G-n", "ancestor", "FG-n"),
        ("a child b;b child z", "grandchild", "G+2"),
        ("a sibling b;b father z", "father", "F"),
        # What does not follow is not claimed.
        ("a father b F;b wife z W", "relative", "FW"),  # perhaps a stepmother
        ("a grandfather b FF;b son z S", "relative", "FFS"),  # perhaps the father
        ("a brother b B½;b mother z M", "relative", "B½M"),
        ("a son b S;b father z F", "relative", "SF"),
        ("a father b F;b cousin z P", "relative", "FP"),
        ("a father b F;b relative z", "relative", None),
    ],
)
def test_derived_relations(life, ties, relation, code):
    kin = Family(life(ties, MAN)).relation("a", "z")
    assert (kin.relation, kin.code, kin.derived) == (relation, code, True)


@pytest.mark.parametrize(
    ("person", "tie", "relation", "code"),
    [
        (MAN, "father z F", "son", "S"),
        (WOMAN, "son z S1", "mother", "M"),
        (Person("a"), "father z F", "child", "G+1"),
        (Person("a"), "wife z W2", "husband", "H"),
        (MAN, "wife z C", "husband", "H"),
        (WOMAN, "brother z B+", "sister", "Z-"),
        (MAN, "grandfather z MF", "grandson", "DS"),
        (MAN, "uncle z FB+", "nephew", "B-S"),
        (MAN, "son_in_law z DH", "father_in_law", "WF"),
        (MAN, "father_in_law z A", "son_in_law", "DH"),
        (MAN, "son z S*", "father", "F*"),
        (WOMAN, "mother z M^", "daughter", "D^"),
        (MAN, "grandson z G+2", "grandfather", "G-2"),
        (MAN, "ancestor z G-n", "descendant", "G+n"),
        (MAN, "cousin z K+", "cousin", "K-"),
        (MAN, "relative z", "relative", None),
    ],
)
def test_a_tie_is_stated_from_either_side(life, person, tie, relation, code):
    kin = Family(life(f"a {tie}", person)).relation("z", "a")
    assert (kin.relation, kin.code, kin.derived) == (relation, code, False)


def test_a_stated_tie_wins_and_an_exact_path_beats_a_vague_one(life):
    family = Family(life("a relative v;v relative z;a father b F;b father z F;b father y F;a grandfather y G-2"))
    assert family.relation("a", "z").code == "FF"
    assert (family.relation("a", "y").code, family.relation("a", "y").derived) == ("G-2", False)


def test_relatives(life):
    family = Family(life("a father b;b father c;c father d;a son e;a daughter f;b sister g", MAN, Person("z")))

    def names(*relations, **options):
        return "".join(kin.relative.name for kin in family.relatives("a", *relations, **options))

    assert (names(within=1), names(), names(within=9)) == ("bef", "befcg", "befcgd")
    assert (names("child"), names("daughter", "aunt"), names("uncle")) == ("ef", "fg", "")
    assert family.relatives("z") == []
    assert family.relation("a", "z") is family.relation("a", "a") is None
    with pytest.raises(InputError, match="Choose from: parent"):
        family.relatives("a", "dad")


def test_ways_to_name_a_person():
    man, mother, wife = (
        Person("張國華", aliases=(Alias("子實", "courtesy"),)),
        Person("陳氏", born=1880),
        Person("陳氏"),
    )
    family = Family(Biography("", (man, mother, wife), (Tie(man, "mother", mother), Tie(man, "wife", wife))))
    assert family.person("张国华") is family.person("子实") is family.person(man) is family.person("0")
    assert family.relation(wife, mother).code == "HM"
    with pytest.raises(InputError, match=r"2 people are called 陳氏.*'1'.*'2'"):
        family.relatives("陳氏")
    with pytest.raises(InputError, match="Nobody here is called 王五"):
        family.relatives("王五")
    with pytest.raises(TypeError, match="Archive"):
        Family("a/folder")


def test_a_path_crosses_biographies_and_keeps_its_evidence(archive):
    family = Family(archive)
    kin = family.relation("治平", "林阿水")
    assert repr(kin) == "Kin('林建國', 'grandfather', '林阿水', code='FF', derived=True)"
    assert [(step.tie.evidence, step.document, step.page) for step in kin.path][-1] == ("父林阿水", "a.pdf", 7)
    retired = dict(archive.retired())
    assert retired
    assert all(family.person(old).id == new for old, new in retired.items())


def _walk(code, start, fathers, mothers):
    """Everyone whom a code can mean in a true tree, where the even numbers are men."""
    everyone = fathers.keys() | fathers.values() | set(mothers.values())
    reached = {start}
    for letter in code:
        moves = {
            "FM": lambda a, b: b in (fathers.get(a), mothers.get(a)),
            "SD": lambda a, b: a in (fathers.get(b), mothers.get(b)),
            "BZ": lambda a, b: a != b and a in fathers and fathers[a] == fathers.get(b),
            "HW": lambda a, b: any({a, b} == {fathers[child], mothers[child]} for child in fathers),
        }
        pair = next(pair for pair in moves if letter in pair)
        reached = {b for a in reached for b in everyone if moves[pair](a, b) and b % 2 == pair.index(letter)}
    return reached


@seed(1)
@settings(max_examples=40, deadline=None)
@given(st.lists(st.integers(0, 99), min_size=3, max_size=10))
def test_every_code_leads_to_its_person_in_a_true_tree(life, choices):
    # Couple n is the people 2n and 2n + 1; one of the two is a child of an earlier couple.
    fathers = {2 * n + choice % 2: 2 * (choice // 2 % n) for n, choice in enumerate(choices, 1)}
    mothers = {child: father + 1 for child, father in fathers.items()}
    ties = ";".join(f"p{child} father p{fathers[child]};p{child} mother p{mothers[child]}" for child in fathers)
    people = (Person(f"p{n}", sex="female" if n % 2 else "male") for n in range(2 * len(choices) + 2))
    for kin in Family(life(ties, *people)).relatives(f"p{max(fathers)}", within=6):
        assert int(kin.relative.name[1:]) in _walk(kin.code, max(fathers), fathers, mothers)


@seed(2)
@settings(max_examples=150, deadline=None)
@given(
    st.lists(
        st.tuples(*[st.integers(0, 4)] * 2, st.sampled_from(list(RELATIONS)), st.text("FSBWGKn+-12°x", max_size=4))
    )
)
def test_any_ties_give_answers_of_equal_length_both_ways(rows):
    people = tuple(map(Person, "abcde"))
    ties = tuple(Tie(people[a], relation, people[b], code or None) for a, b, relation, code in rows)
    family = Family(Biography("", people, ties))
    for kin in family.relatives("a", within=4):
        assert kin.relation in RELATIONS
        assert len(family.relation(kin.relative, "a").path) == len(kin.path)
