"""Years of birth and death, in any calendar and any numerals."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioner import Lexicons

DIGITS = "〇一二三四五六七八九"


def in_words(number):
    tens, ones = divmod(number, 10)
    return (DIGITS[tens] if tens > 1 else "") + ("十" if tens else "") + (DIGITS[ones] if ones else "")


@pytest.mark.parametrize(
    ("date", "year"),
    [
        ("1905年", 1905),
        ("１９０５年３月", 1905),
        ("一九〇五年", 1905),
        ("一九○五年", 1905),
        ("西元1905年", 1905),
        ("公元前145年", -145),
        ("民國38年", 1949),
        ("民国三十八年", 1949),
        ("民國卅八年", 1949),
        ("民國元年", 1912),
        ("民國一百零二年", 2013),
        ("民國一〇二年", 2013),
        ("民國前三年", 1909),
        ("民前7年", 1905),
        ("明治廿八年", 1895),
        ("大正元年", 1912),
        ("昭和3年", 1928),
        ("日治時期昭和三年（1928）", 1928),
        ("光緒七年", 1881),
        ("清光绪二十一年", 1895),
        ("康熙六十一年", 1722),
        ("萬曆十有二年", 1584),
        ("道光丙戌", 1826),
        ("乾隆甲子年", 1744),
        ("天寶三載", 744),
        ("太平興國二年", 977),
        ("光緒五十年", None),
        ("光緒年間", None),
    ],
)
def test_a_year_of_birth(read, date, year):
    assert read(f"[莊鶴鳴]，新竹人，生於{date}。").subject.born == year


@given(st.sampled_from([("康熙", 1662, 61), ("明治", 1868, 45), ("昭和", 1926, 64), ("民國", 1912, 99)]), st.data())
def test_every_year_of_a_reign_in_both_numerals(read, reign, data):
    name, first, length = reign
    number = data.draw(st.integers(1, length))
    for numeral in (number, in_words(number)):
        assert read(f"[莊鶴鳴]，新竹人，卒於{name}{numeral}年。").subject.died == first + number - 1


@pytest.mark.parametrize(
    ("life", "born", "died"),
    [
        ("（1887-1961），新竹人。", 1887, 1961),
        ("(1887～1961)，新竹人。", 1887, 1961),
        ("（1887年3月2日－1961年12月30日），新竹人。", 1887, 1961),
        ("（1887.3.2—1961.12.30），新竹人。", 1887, 1961),
        ("（？－1961），新竹人。", None, 1961),
        ("（1887－？），新竹人。", 1887, None),
        ("（1947年－），新竹人。", 1947, None),
        ("（前145年－前86年），夏陽人。", -145, -86),
        ("（光緒十三年－民國五十年），新竹人。", 1887, 1961),
        ("，新竹人，1887年出生，1961年病逝。", 1887, 1961),
        ("，新竹人。光緒十三年生。民國五十年卒。", 1887, 1961),
        ("，新竹人。乾隆三年舉於鄉。十七年，卒。", None, 1752),
        ("，新竹人。1910年畢業，1921年創業。", None, None),
        ("，新竹人，生於1887年。1895年，父親去世。", 1887, None),
        ("，新竹人。妻[范阿柑]卒於1930年。", None, None),
        ("，新竹人。長子[維楨]生於1912年。", None, None),
    ],
)
def test_the_subjects_years(read, life, born, died):
    subject = read(f"[莊鶴鳴]{life}").subject
    assert (subject.born, subject.died) == (born, died)


def test_a_relatives_years_are_the_relatives(read):
    biography = read("[莊鶴鳴]，新竹人。父[莊榮貴]（1850-1921），業商。")
    assert [(person.born, person.died) for person in biography] == [(None, None), (1850, 1921)]


@pytest.mark.parametrize(("other_year", "died"), [("顯慶二年", 675), ("天寶二年", 761)])
def test_the_texts_other_years_choose_between_reigns_of_one_name(read, other_year, died):
    assert read(f"[郗元恪]，歷城人。{other_year}入仕，卒於上元二年。").subject.died == died


def test_an_era_of_the_users(read):
    lexicons = Lexicons().extend(eras=[("嘉隆", "1802", "1819")])
    assert read("[阮文瑞]，廣南人，生於嘉隆三年。", lexicons=lexicons).subject.born == 1804
