"""The kinship grammar and the consistency pass. Each text follows the opening of 莊鶴鳴's life."""

import pytest

from bioner import Extractor, Lexicons, Tie
from bioner.relate.grammar import Grammar

OPENING = "[莊鶴鳴]，新竹人。"


def ties(biography):
    """Each as "relation relative code", after its person unless that is the subject."""
    words = (f"{tie.person.name} {tie.relation} {tie.relative.name} {tie.code}" for tie in biography.kinship)
    return ", ".join(each.removeprefix("莊鶴鳴 ") for each in words)


CONSTRUCTIONS = {
    "elders": [
        ("父[莊榮貴]，母[鄭氏]。", "father 莊榮貴 F, mother 鄭氏 M"),
        ("父親是染坊主人[莊榮貴]。", "father 莊榮貴 F"),
        ("先考諱[榮貴]，先妣[鄭氏]。", "father 莊榮貴 F, mother 鄭氏 M"),
        ("祖父[莊有義]，祖母[吳氏]。", "grandfather 莊有義 FF, grandmother 吳氏 FM"),
        ("外祖父[鄭用謙]。", "grandfather 鄭用謙 MF"),
        ("曾祖[思義]，祖[紹先]，父[應祥]。", "ancestor 莊思義 FFF, grandfather 莊紹先 FF, father 莊應祥 F"),
        ("高祖[莊啟運]渡臺。", "ancestor 莊啟運 FFFF"),
        ("六世祖[莊啟運]渡臺。", "ancestor 莊啟運 G-n"),
    ],
    "spouses": [
        ("娶[范阿柑]。", "wife 范阿柑 W"),
        ("妻子[范阿柑]是教師。", "wife 范阿柑 W"),
        ("元配[范氏]，繼室[黃氏]，側室[何氏]。", "wife 范氏 W1, wife 黃氏 W2, wife 何氏 C"),
        ("1912年與[范阿柑]結婚。", "spouse 范阿柑 A"),
        ("女[素卿]適[連啟東]。", "daughter 莊素卿 D, 莊素卿 husband 連啟東 H"),
        ("妹[莊秋月]嫁給醫師[連啟東]。", "sister 莊秋月 Z-, 莊秋月 husband 連啟東 H"),
    ],
    "children": [
        ("長子[維楨]、次子[維棟]、三女[素卿]。", "son 莊維楨 S1, son 莊維棟 S2, daughter 莊素卿 D3"),
        ("育有三子：[維楨]、[維棟]、[維樑]。", "son 莊維楨 S, son 莊維棟 S, son 莊維樑 S"),
        ("育有2子1女，依序為[維楨]、[素卿]、[維棟]。", "child 莊維楨 G+1, child 莊素卿 G+1, child 莊維棟 G+1"),
        ("子二人：長[維楨]，次[維棟]。", "son 莊維楨 S1, son 莊維棟 S2"),
        ("子男二人，曰[維楨]，曰[維棟]。", "son 莊維楨 S, son 莊維棟 S"),
        ("孫[志偉]，外孫[連宗翰]。", "grandson 莊志偉 SS, grandson 連宗翰 DS"),
    ],
    "siblings, uncles and cousins": [
        ("兄[鶴齡]，弟[鶴年]。", "brother 莊鶴齡 B+, brother 莊鶴年 B-"),
        ("姊姊[莊春月]與妹妹[莊秋月]都是教師。", "sister 莊春月 Z+, sister 莊秋月 Z-"),
        ("同父異母弟[莊鶴年]。", "brother 莊鶴年 B-½"),
        ("伯父[莊榮華]，叔父[莊榮富]。", "uncle 莊榮華 FB+, uncle 莊榮富 FB-"),
        ("舅[鄭守謙]，姑母[莊阿滿]。", "uncle 鄭守謙 MB, aunt 莊阿滿 FZ"),
        ("姪[維新]。", "nephew 莊維新 BS"),
        ("兄子[維新]。", "nephew 莊維新 B+S"),
        ("堂兄[莊鶴壽]。", "cousin 莊鶴壽 FBS+"),
    ],
    "in-laws": [
        ("岳父[范進財]。", "father_in_law 范進財 WF"),
        ("女婿[連啟東]，媳婦[邱美惠]。", "son_in_law 連啟東 DH, daughter_in_law 邱美惠 SW"),
        ("妻弟[范光明]。", "sibling_in_law 范光明 WB-"),
        ("娶[范進財]之女。", "father_in_law 范進財 WF"),
        ("女適[連啟東]。", "son_in_law 連啟東 DH"),
    ],
    "adoption": [
        ("養父[陳金水]，繼母[黃氏]。", "father 陳金水 F°, mother 黃氏 M^"),
        ("養女[陳阿免]。", "daughter 陳阿免 D°"),
        ("嗣子[維新]。", "son 莊維新 S*"),
        ("收[陳阿免]為養女。", "daughter 陳阿免 D°"),
        ("幼時過繼給[陳金水]。", "parent 陳金水 G-1*"),
    ],
    "from the other side": [
        ("[莊榮貴]之子。", "莊榮貴 son 莊鶴鳴 S"),
        ("為[莊榮貴]長女。", "莊榮貴 daughter 莊鶴鳴 D1"),
        ("他是[莊榮貴]與[鄭阿緞]的次子。", "莊榮貴 son 莊鶴鳴 S2, 鄭阿緞 son 莊鶴鳴 S2"),
        ("[莊有義]之孫也。", "莊有義 grandson 莊鶴鳴 SS"),
    ],
    "whose relative": [
        ("早年經商。晚年退隱。其子[維楨]繼其業。", "son 莊維楨 S"),
        ("師事[童懷璧]。父[莊榮貴]。", "father 莊榮貴 F"),
        ("妻[范阿柑]，為茶商[范進財]之女。", "wife 范阿柑 W, 范進財 daughter 范阿柑 D"),
        ("與[蘇清溪]之子[蘇文彬]合夥。", "蘇清溪 son 蘇文彬 S"),
        ("[蘇清溪]與其弟[蘇清河]來訪。", "蘇清溪 brother 蘇清河 B-"),
        ("長子[維楨]，娶[邱美惠]。", "son 莊維楨 S1, 莊維楨 wife 邱美惠 W"),
        ("娶[范進財]之女[范阿柑]。", "wife 范阿柑 W, 范進財 daughter 范阿柑 D"),
    ],
}


@pytest.mark.parametrize(("text", "expected"), [case for cases in CONSTRUCTIONS.values() for case in cases])
def test_constructions(marked, text, expected):
    text, spans = marked(OPENING + text)
    extractor = Extractor(recognizers=[], names=[text[span.start : span.end] for span in spans], relaters=[Grammar()])
    assert sorted(ties(extractor(text)).split(", ")) == sorted(expected.split(", "))


@pytest.mark.parametrize(
    "text",
    [
        "師父[童懷璧]授以拳術。",
        "回母校[童懷璧]處任教。",
        "曾晉見國父[孫文]。",
        "弟子[蘇清溪]傳其學。",
        "與[孫立德]合夥。",
        "義父[陳金水]，乾女兒[陳阿免]。",
        "受洗於神父[高恆德]。",
        "與才子[蘇清溪]唱和。",
        "適逢[蘇清溪]來訪。",
        "父早卒，[蘇清溪]助其就學。",
        "父執[蘇清溪]助其就學。",
    ],
)
def test_what_only_looks_like_kinship(read, text):
    assert ties(read(OPENING + text)) == ""


def test_a_tie_has_its_evidence():
    extractor = Extractor(recognizers=[], names=["莊鶴鳴", "庄维桢"], relaters=[Grammar()])
    biography = extractor("𠀋\n莊鶴鳴，新竹人。长子庄维桢，業醫。")
    (tie,) = biography.kinship
    assert (tie.term, tie.evidence, tie.source) == ("长子", "长子庄维桢", "grammar")
    assert biography.text[tie.start : tie.end] == tie.evidence


def test_evidence_stays_short_in_a_long_list(read):
    names = (
        f"[莊{first}{second}]"
        for first in "文國建志德明永家世宗維景承紹廷鴻"
        for second in "雄華輝榮賢祥福英芳玉蘭忠義仁傑"
    )
    biography = read(f"{OPENING}孫：{'、'.join(names)}。")
    assert len(biography.kinship) == 240
    assert max(len(tie.evidence) for tie in biography.kinship) < 400


def test_a_kin_term_of_the_users(read):
    lexicons = Lexicons().extend(kin_terms=[("多桑仔", "father", "F", "noun")])
    biography = read(OPENING + "多桑仔[莊榮貴]。", lexicons=lexicons, relaters=[Grammar(lexicons)])
    assert ties(biography) == "father 莊榮貴 F"


def test_a_tie_stated_twice_is_given_once(read):
    assert len(read(OPENING + "父[莊榮貴]。[莊鶴鳴]為[莊榮貴]之子。").kinship) == 1


def proposing(*proposals):
    """A relater of the user's own, whose confidence falls from one proposal to the next."""

    def relater(biography):
        for rank, (person, relation, relative) in enumerate(proposals):
            end = biography[relative].mentions[0].end
            yield Tie(biography[person], relation, biography[relative], end=end, confidence=0.9 - rank / 100)

    return relater


@pytest.mark.parametrize(
    "proposals",
    [
        pytest.param([(0, "father", 0)], id="one's own father"),
        pytest.param([(0, "father", 1), (1, "father", 0)], id="each other's father"),
        pytest.param([(0, "father", 1), (1, "father", 2), (2, "grandfather", 0)], id="one's own ancestor"),
        pytest.param([(0, "father", 1), (0, "brother", 1)], id="two relations"),
        pytest.param([(0, "father", 1), (2, "mother", 1)], id="two sexes"),
        pytest.param([(0, "father", 1), (1, "son", 0)], id="from both sides"),
    ],
)
def test_of_contradicting_ties_the_least_confident_goes(read, proposals):
    biography = read("[莊鶴鳴]、[莊榮貴]、[莊有義]同行。", relaters=[proposing(*proposals)])
    kept = {(tie["person"], tie["relation"], tie["relative"]) for tie in biography.to_dict()["kinship"]}
    assert kept == set(proposals[:-1])


def test_a_count_bounds_its_list(read):
    relater = proposing((0, "child", 1), (0, "child", 2), (0, "child", 3))
    biography = read(OPENING + "育有1子1女，[莊維楨]、[莊素卿]與[蘇清溪]同校。", relaters=[relater])
    assert [tie.relative.name for tie in biography.kinship] == ["莊維楨", "莊素卿"]


def test_a_relation_takes_the_relatives_known_sex(read):
    biography = read(OPENING + "[紀碧霞]女士同行。", relaters=[proposing((0, "sibling", 1))])
    assert [tie.relation for tie in biography.kinship] == ["sister"]


def test_ties_under_the_least_confidence_are_left_out(read):
    relaters = [proposing((0, "father", 1), (0, "brother", 2))]
    biography = read("[莊鶴鳴]、[莊榮貴]、[莊鶴年]同行。", relaters=relaters, min_confidence=0.895)
    assert (len(biography), [tie.relation for tie in biography.kinship]) == (3, ["father"])
