"""From mentions to people: the subject, short names, aliases, inherited surnames, sex and native place."""

import pytest


def names(biography):
    return [person.name for person in biography]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("[莊鶴鳴]，新竹人。師事[童懷璧]，[童懷璧]甚器之。", "莊鶴鳴"),
        ("第三節 實業\n[莊鶴鳴]（1887-1961）與[蘇清溪]合組會社。", "莊鶴鳴"),
        ("君諱[景濂]，字希周，姓蒲氏。父[應祥]。", "蒲景濂"),
        ("[蒲應祥]妻[何氏]，閬中人。夫亡守節。", "何氏"),
        ("這座廟在戰後重修，當時出錢最多的是地方上的[蘇清溪]與[溫兆麟]。", None),
        ("本章記述本縣的氣候。", None),
    ],
)
def test_the_subject(read, text, subject):
    found = read(text).subject
    assert (found and found.name) == subject


def test_a_given_subject_overrules_the_opening(read):
    biography = read("[蘇清溪]常說，[莊鶴鳴]最重然諾。父[莊榮貴]亦然。", subject="莊鶴鳴")
    assert biography.subject.name == "莊鶴鳴"


def test_a_given_subject_need_not_be_in_the_text(read):
    biography = read("父諱[榮貴]，業商。", subject="莊鶴鳴")
    assert (biography.subject.name, biography.subject.mentions) == ("莊鶴鳴", ())
    assert [(tie.person.name, tie.relative.name) for tie in biography.kinship] == [("莊鶴鳴", "莊榮貴")]


@pytest.mark.parametrize(
    ("text", "mentions"),
    [
        ("[王喬峰]，鹿港人。[喬峰]少孤。", {"王喬峰": ["王喬峰", "喬峰"]}),
        ("[喬峰]少孤，鄉人後來才知他就是[王喬峰]。", {"王喬峰": ["喬峰", "王喬峰"]}),
        ("[陳國棟]，鹿港人。[陈国栋]少孤。", {"陳國棟": ["陳國棟", "陈国栋"]}),
        ("[郗楨]，歷城人。[楨]少孤，從[靳鉞]學，[鉞]器之。", {"郗楨": ["郗楨", "楨"], "靳鉞": ["靳鉞", "鉞"]}),
        ("[長谷川謹介]來臺，[長谷川]主持鐵道。", {"長谷川謹介": ["長谷川謹介", "長谷川"]}),
        ("[亨利·麥克雷]來臺，[麥克雷]行醫。", {"亨利·麥克雷": ["亨利·麥克雷", "麥克雷"]}),
        ("[莊鶴鳴]，字子皋，新竹人。[子皋]善詩。", {"莊鶴鳴": ["莊鶴鳴", "子皋", "子皋"]}),
        ("[莊鶴鳴]，新竹人。[莊氏]善詩。", {"莊鶴鳴": ["莊鶴鳴", "莊氏"]}),
        ("[陳建國]與[林建國]同年。", {"陳建國": ["陳建國"], "林建國": ["林建國"]}),
        ("[陳文]與[陳文德]同年。", {"陳文": ["陳文"], "陳文德": ["陳文德"]}),
    ],
)
def test_mentions_become_people(read, text, mentions):
    assert {person.name: [mention.text for mention in person.mentions] for person in read(text)} == mentions


@pytest.mark.parametrize(
    ("words", "aliases"),
    [
        ("，字子皋", "子皋 courtesy"),
        ("，字子皋，號竹溪漁隱", "子皋 courtesy, 竹溪漁隱 art"),
        ("，字子皋，一字九皋", "子皋 courtesy, 九皋 courtesy"),
        ("，字聞遠", "聞遠 courtesy"),
        ("，晚號竹叟", "竹叟 art"),
        ("，自号「半農居士」", "半農居士 art"),
        ("，本名莊阿丁", "莊阿丁 original"),
        ("，原名阿丁", "阿丁 original"),
        ("，譜名傳芳", "傳芳 original"),
        ("，筆名江蘺、白汀", "江蘺 pen, 白汀 pen"),
        ("，卒，諡忠介", "忠介 posthumous"),
        ("（Chuang Ho-ming，1887-1961）", "Chuang Ho-ming foreign"),
        ("，字畫俱佳", ""),
        ("，號召鄉民築堤", ""),
        ("，名聞遐邇", ""),
    ],
)
def test_typed_aliases(read, words, aliases):
    (person,) = read(f"[莊鶴鳴]{words}，新竹人。")
    assert ", ".join(f"{alias.text} {alias.kind}" for alias in person.aliases) == aliases


def test_an_alias_is_never_a_person_of_its_own(read):
    assert names(read("[莊鶴鳴]，字[子皋]，本名[莊阿丁]。[莊阿丁]幼時家貧。")) == ["莊鶴鳴"]


def test_an_alias_goes_to_whoever_it_follows(read):
    biography = read("[莊鶴鳴]，字子皋。父[榮貴]，字華軒。")
    assert [[alias.text for alias in person.aliases] for person in biography] == [["子皋"], ["華軒"]]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[莊鶴鳴]，新竹人。父諱[文炳]。", "莊文炳"),
        ("[莊鶴鳴]，新竹人。祖[文炳]。", "莊文炳"),
        ("[莊鶴鳴]，新竹人。長子[建國]。", "莊建國"),
        ("[莊鶴鳴]，新竹人。女[淑芬]。", "莊淑芬"),
        ("[莊鶴鳴]，新竹人。弟[鶴年]。", "莊鶴年"),
        ("[庄鹤鸣]，新竹人。子[桢]。", "庄桢"),
        ("[歐陽振聲]，新竹人。長子[士弘]。", "歐陽士弘"),
        ("[長谷川謹介]，山口人。長男[正一]。", "長谷川正一"),
        ("[紀碧霞]，鹽水人。嫁[歐陽振聲]，長子[士弘]。", "歐陽士弘"),
        ("[紀碧霞]，鹽水人。嫁[歐陽振聲]。父[水源]。", "紀水源"),
    ],
)
def test_an_inherited_surname_is_added_and_marked(read, text, name):
    *others, person = read(text)
    assert (person.name, person.surname_inferred) == (name, True)
    assert person.mentions[0].text in name[1:]
    assert not any(other.surname_inferred for other in others)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[莊鶴鳴]，新竹人。父[莊文炳]。", "莊文炳"),
        ("[元謙]，字子皋。子[士弘]。", "士弘"),
        ("[莊鶴鳴]，新竹人。妻[淑芬]。", "淑芬"),
        ("[莊鶴鳴]，新竹人。舅[守謙]。", "守謙"),
        ("[莊鶴鳴]，新竹人。外孫[志偉]。", "志偉"),
        ("[莊鶴鳴]，新竹人。養子[陳志偉]。", "陳志偉"),
        ("[紀碧霞]，女，鹽水人。長子[士弘]。", "士弘"),
        ("[常保]，滿洲鑲黃旗人。子[福寧]。", "福寧"),
        ("[亨利·麥克雷]，蘇格蘭人。其子[威廉]。", "威廉"),
    ],
)
def test_no_surname_is_guessed(read, text, name):
    person = read(text)[-1]
    assert (person.name, person.surname_inferred) == (name, False)


def test_two_women_of_one_surname_stay_apart(read):
    biography = read("[莊鶴鳴]，新竹人。母[陳氏]，早卒。娶[陳氏]。")
    assert names(biography) == ["莊鶴鳴", "陳氏", "陳氏"]
    assert [(tie["relation"], tie["relative"]) for tie in biography.to_dict()["kinship"]] == [
        ("mother", 1),
        ("wife", 2),
    ]


def test_one_woman_named_twice_is_one(read):
    assert names(read("[莊鶴鳴]，新竹人。母[陳氏]，[陳氏]善織。")) == ["莊鶴鳴", "陳氏"]


def test_a_wifes_bare_surname_is_a_person(read):
    assert names(read("[莊鶴鳴]，新竹人。妻[陳]，有賢名。")) == ["莊鶴鳴", "陳氏"]


@pytest.mark.parametrize(
    ("text", "sexes"),
    [
        ("[莊鶴鳴]，新竹人。", [None]),
        ("[紀碧霞]，女，鹽水人。", ["female"]),
        ("[紀碧霞]女士，鹽水人。", ["female"]),
        ("[紀碧霞]，鹽水人。她自幼好學。", ["female"]),
        ("[莊鶴鳴]，新竹人。娶[范阿柑]。", ["male", "female"]),
        ("[紀碧霞]，鹽水人。嫁[歐陽振聲]。", ["female", "male"]),
        ("[莊鶴鳴]，新竹人。父[莊榮貴]，母[鄭氏]，友[蘇清溪]。", [None, "male", "female", None]),
    ],
)
def test_sex_is_given_only_where_the_text_shows_it(read, text, sexes):
    assert [person.sex for person in read(text)] == sexes


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("，字子皋，新竹北門人。", "新竹北門"),
        ("，福建廈門人。", "福建廈門"),
        ("，济南历城人也。", "济南历城"),
        ("，祖籍福建同安，經商。", "福建同安"),
        ("，詩人。", None),
        ("，公司創辦人。", None),
        ("，經商。妻[范阿柑]，湖口人。", None),
    ],
)
def test_native_place(read, words, place):
    assert read(f"[莊鶴鳴]{words}")[0].native_place == place


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("君諱[鶴鳴]，字子皋，姓莊氏。娶[鄭氏]。", "莊鶴鳴"),
        ("乾隆三年，新竹莊君卒於家。君諱[鶴鳴]，字子皋。", "莊鶴鳴"),
        ("君諱[鶴鳴]，字子皋，新竹莊氏。", "莊鶴鳴"),
        ("新竹之莊，自漳州來。君諱[鶴鳴]，字子皋。", "莊鶴鳴"),
        ("[莊伯謙]以狀來請銘。按狀，君諱[鶴鳴]，字子皋，姓莊氏。", "莊鶴鳴"),
        ("十五世[鶴鳴]，字子皋，莊氏長房之裔。", "莊鶴鳴"),
        ("君諱[鶴鳴]，字子皋。娶晉江鄭氏，世為望族。", "鶴鳴"),
        ("夫人姓[鄭氏]，諱[某]，新竹人。", "鄭氏"),
    ],
)
def test_the_subject_of_an_epitaph(read, text, name):
    assert read(text).subject.name == name


def test_a_title_inside_a_name_is_not_a_fiefs(read):
    assert names(read("[莊鶴鳴]，新竹人。侍讀李公[時謙]器之。"))[1] == "李時謙"


def test_a_doubtful_character_stays_only_with_a_tie(read):
    biography = read("[莊鶴鳴]，新竹人。[禧]拜將軍。子[楨]。", confidence=0.7)
    assert names(biography) == ["莊鶴鳴", "莊楨"]
    assert [(each.text, each.stage) for each in biography.dropped] == [("禧", "confidence")]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[孫楨]，官知縣。", "莊楨"),
        ("[孫楨]，字廷幹，鹿港人。", "孫楨"),
        ("與[宗室永桂]友善。", "永桂"),
        ("與[CTO蘇清溪]友善。", "蘇清溪"),
    ],
)
def test_a_word_before_a_name_is_no_part_of_it(read, text, name):
    assert names(read(f"[莊鶴鳴]，新竹人。{text}"))[1] == name
