"""Years of birth and death, and native place."""

from __future__ import annotations

from bisect import bisect, bisect_left
from collections.abc import Iterator
from functools import cached_property

from bioner.cues.dates import Year, find_years
from bioner.cues.kin import kin_terms
from bioner.cues.numerals import parse_number
from bioner.cues.patterns import pattern
from bioner.lexicon import Lexicons
from bioner.types import Biography, Person

_OPENS_DATES = pattern(r"(?:先生|女士|氏|[公君])?\ ?(?:（[^（）0-9年]{0,60}）)?（")  # after a name: 林文德（
_DASH_FOLLOWS = pattern(r"(?:[0-9〇一二三四五六七八九十廿卅月日./\ ?？]|（[^（）]{0,12}）){0,20}-(?![0-9]{1,2}[-）])")
_DASH_PRECEDES = pattern(r"(?r)(?:[（，；?？]|不詳)\ ?-\ ?")  # ？-1975
_BORN_FOLLOWS = pattern("[0-9〇一二三四五六七八九十廿卅月日]{0,9}出?生")
_EVENT = pattern(
    r"""(?<born> 出生|誕生|降生|出世
               | 生(?=[於在：]|\ ?[0-9]{4}|{han}{2,3}[元一二三四五六七八九十廿卅甲乙丙丁戊己庚辛壬癸]{han}{0,2}年)
               | (?<=[年月日時）丑寅卯辰巳午未申酉戌亥]|[甲丙戊庚壬]子)生(?={end}) | 生年(?=[：\ ]) )
      | (?<span> 生卒年?[：\ ] )
      | [逝去過辭離謝棄下即]世|病[逝故歿卒]|身[故亡]|亡故|[仙長溘]逝|壽終|[圓示]寂|往生|安息|蒙主|被主接
      | 殉[職國難道]|遇[害難]|罹難|陣亡|戰死|就義|犧牲|槍決|處決|與世長辭|捐館|棄養|自[盡殺縊]
      | [卒歿薨逝](?![業伍])|[死終故](?=於)
      | (?<=[年月日疾病）時丑寅卯辰巳午未申酉戌亥])[終故](?={end}) | [痛慟](?=於)"""
)
_AGE = pattern(
    "[^。\n]{0,30}?(?:[享得終行]年|享[嵩耆上]?壽|春秋|[，。][年壽][一二三四五六七八九十0-9])"
)  # 病逝，享年七十
_YEAR_FOLLOWS = pattern(r"[於在：\ ]{0,2}(?:[清明宋元唐]朝?(?:{han}宗)?|日[治據本](?:時[期代])?|中華|農曆)?")
_LATER = pattern("(?<next>[翌次明隔]年)|[同是]年|[越又](?<count>{count})年|(?<count>{count})年[後后]")  # 翌年病逝
_RELATIVE = pattern(
    "(?:{edge}|[其因喪])[祖養生繼長次]?(?:[父母妻夫兄弟姊妹妣]|[子女](?![士性中校，]))|[父母]親|丈夫|妻子|喪[父母偶]"
)
_NATIVE = pattern(
    r"""{edge} (?: (?:[本原祖]籍|籍貫)[為是：\ ]?(?<place>{han}{2,14}){end}
                | (?!其先)(?:[為是]|世為)?(?<place>{han}{2,14}?)(?:（[^（）]{0,24}）{han}{0,6})?人(?:也|氏)?{end} )"""
)
_NOT_A_PLACE = pattern(  # 著名詩人, 公司創辦人
    """.*(?:[詩商名文軍藝工夫漢舉孺家族詞友門僧道情愛報證線聞伶匠學成主黨]|[創發][辦始起明言]|[負領主持][責導持]
          |製作|候選|繼承|代理|合夥|經紀|媒體|音樂|電影|第一|[的之未不此].*)"""
)
_REACH = 90  # how far from the subject's first mention their dates and native place may stand
_NEAR = 40  # how far after a year an event may stand
_SENTENCE = 120  # how far back a sentence is read

Dates = tuple[int | None, int | None]


class Vitals:
    """Reads the brackets after any name, and the sentences about the subject."""

    def __init__(self, key: str, draft: Biography, lexicons: Lexicons) -> None:
        self._key, self._draft, self._lexicons = key, draft, lexicons
        self._others = sorted(m.start for person in draft if person is not draft.subject for m in person.mentions)

    @cached_property
    def _years(self) -> list[Year]:
        return find_years(self._key, self._lexicons.eras)

    def _years_in(self, start: int, end: int) -> list[Year]:
        first, last = (bisect_left(self._years, at, key=lambda year: year.start) for at in (start, end))
        return self._years[first:last]

    def _own_stretch(self, person: Person, start: int, reach: int) -> int:
        """Where the text from `start` reaches another person's name."""
        own = {mention.start for mention in person.mentions[:8]}
        following = bisect_left(self._others, start)
        return min([start + reach, *(at for at in self._others[following : following + 8] if at not in own)])

    def years(self, person: Person) -> Dates:
        """Of birth and of death."""
        born = died = None
        for mention in person.mentions[:3]:
            if not (born or died) and (bracket := _OPENS_DATES.match(self._key, mention.end)):
                end = self._key.find("）", bracket.end(), bracket.end() + _REACH)
                born, died = self._range(bracket.end(), max(end, bracket.end()), any_year=True)
        if person is self._draft.subject and person.mentions and not (born and died):
            start = person.mentions[0].end
            end = min(
                self._own_stretch(person, start, _REACH), (self._key.find("。", start, start + _REACH) + 1) or 10**9
            )
            for found in (self._range(start, end), self._stated()):
                born, died = born or found[0], died or found[1]
        return born, died if not (born and died) or 0 <= died - born < 125 else None

    def _range(self, start: int, end: int, *, any_year: bool = False) -> Dates:
        """1901-1975, 1901-, ？-1975 and, if `any_year` counts, 1901年生. A short range is a term of office."""
        key = self._key
        for year in self._years_in(start, end):
            if dash := _DASH_FOLLOWS.match(key, year.end):
                last = next((later.value for later in self._years_in(dash.end(), dash.end() + 6)), None)
                return (year.value, last) if any_year or not last or last - year.value > 19 else (None, None)
            if _DASH_PRECEDES.match(key, max(0, year.start - 5), year.start):
                return None, year.value
            if any_year and _BORN_FOLLOWS.match(key, year.end):
                return year.value, None
        return None, None

    def _stated(self) -> Dates:
        """生於光緒七年; 1975年病逝. Of several deaths, the first that gives an age, or else the first."""
        born = None
        deaths: list[tuple[bool, int, int]] = []
        for event in _EVENT.finditer(self._key):
            if event["span"]:
                return self._range(event.end(), event.end() + 30, any_year=True)
            if event["born"] and born:
                continue
            floor = max(0, event.start() - _SENTENCE)
            start = max(floor, *(self._key.rfind(stop, floor, event.start()) + 1 for stop in "。\n"))
            if (year := next(self._years_of(start, *event.span()), None)) and self._is_subjects(start, event.start()):
                if event["born"]:
                    born = year
                elif year >= (born or year):
                    deaths.append((_AGE.match(self._key, event.end()) is None, len(deaths), year))
        return born, min(deaths)[2] if deaths else None

    def _years_of(self, sentence: int, start: int, end: int) -> Iterator[int]:
        """The years that may date the event at `start:end`, the likeliest first."""
        key = self._key
        yield from (
            year.value for year in self._years_in(end, end + 12) if _YEAR_FOLLOWS.fullmatch(key, end, year.start)
        )
        for year in self._years_in(start - _SENTENCE, start)[-1:]:
            if later := _LATER.search(key, max(year.end, sentence), start):
                yield year.value + (1 if later["next"] else parse_number(later["count"] or "") or 0)
            elif year.start >= sentence and start - year.end < _NEAR:
                yield year.value

    def _is_subjects(self, start: int, end: int) -> bool:
        """Whether no relative or other name leads the sentence or stands in the clause, or the subject follows it."""
        key, terms = self._key, kin_terms(self._lexicons.kin_terms)
        clause = max(start, key.rfind("，", start, end) + 1)
        names = self._others[bisect_left(self._others, start) : bisect(self._others, end)]
        claims = [at for at in names if at >= clause or key[at - 1] in "，；。\n" or terms.before(key, at)]
        claims += [
            at for found in _RELATIVE.finditer(key, start, end) if (at := found.start()) >= clause or at == start
        ]
        mentions = self._draft.subject.mentions if self._draft.subject else ()
        own = bisect_left(mentions, end, key=lambda mention: mention.start)
        return not claims or (own > 0 and mentions[own - 1].start > max(claims))

    def native_place(self, person: Person) -> str | None:
        """臺北士林 in 林文德，字子明，臺北士林人."""
        key, is_subject = self._key, person is self._draft.subject
        if not person.mentions or not (is_subject or key[(end := person.mentions[0].end) : end + 1] in "，（字"):
            return None
        start = person.mentions[0].end
        end = self._own_stretch(person, start, _REACH if is_subject else _REACH // 3)
        if not is_subject and "。" in key[start:end]:
            end = key.index("。", start, end)
        for found in _NATIVE.finditer(key, start, end + 1):
            place, places = found["place"], self._lexicons.places
            is_known = place in places or (place[-1] in "门家道" and places.prefix(place))  # 新竹北門人, not 朱熹門人
            if is_known or not _NOT_A_PLACE.fullmatch(place):
                return self._draft.text[slice(*found.span("place"))]
        return None
