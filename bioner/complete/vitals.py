"""Years of birth and death, and native place."""

from __future__ import annotations

from bisect import bisect, bisect_left
from functools import cached_property

from bioner.cues.dates import Year, find_years
from bioner.cues.patterns import pattern
from bioner.lexicon import Lexicons
from bioner.types import Biography, Person

_TITLE = "(?:先生|女士|氏|[公君])?"
_BRACKET = pattern(r"{title}\ ?(?:（[^（）0-9]{0,60}）)?[（，]?(?<=[（，])(?<inside>[^（）。]{0,90}(?:（[^（）]{0,12}）[^（）。]{0,30}){0,2})", title=_TITLE)
_DASH = pattern(r"-(?=\ ?(?:[?？）]|$|[^0-9]{0,5}[0-9〇一二三四五六七八九十元]{1,4}[年）./，]|[0-9]{3,4}))")
_EVENT = pattern(
    r"""(?<born> 出生|誕生|降生|出世 | 生(?=[於在]|\ ?[0-9]{4}|{han}{2,3}[元一二三四五六七八九十甲乙丙丁戊己庚辛壬癸]{han}{0,2}年)
               | (?<=[年月日時）])生(?={end}) | 生年(?=[：\ ]) )
      | (?<died> 逝世|去世|過世|辭世|離世|謝世|病逝|病故|病歿|病卒|身故|亡故|仙逝|長逝|壽終|圓寂|示寂|往生|安息|蒙主|殉[職國難道]|遇[害難]|罹難
               | 陣亡|戰死|就義|犧牲|身亡|槍決|處決|與世長辭|棄世|捐館|[卒歿薨逝](?![業伍])|[死終故](?=於) | (?<=[年月日疾病）])[終故](?={end}) )
      | (?<span> 生卒年?[：\ ] )"""
)
_RELATIVE = pattern("(?:{edge}|[其因喪])[祖養生繼長次]?(?:[父母妻夫兄弟姊妹]|[子女](?![士性中校]))|[父母]親|丈夫|妻子|夫人|喪[父母偶]")
_NATIVE = pattern(
    r"""{edge} (?: (?:[本原祖]籍|籍貫)[為是：\ ]?(?<place>{han}{2,14}){end}
                | (?:[為是]|世為)?(?<place>{han}{2,14}?)(?:（[^（）]{0,24}）{han}{0,6})?人(?:也|氏)?{end} )"""
)
_NOT_A_PLACE = pattern(".*(?:[詩商名文軍藝工夫漢舉孺家族詞友門僧道情愛報證線聞伶匠學成主黨]|[創發][辦始起明言]|[負領主持][責導持]|製作|候選|繼承|代理|合夥|經紀|媒體|音樂|電影|第一|[的之].*)")
_REACH = 80  # how far from a person's first mention their native place may stand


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

    def years(self, person: Person) -> tuple[int | None, int | None]:
        """Of birth and of death."""
        born = died = None
        for mention in person.mentions[:3]:
            if self._key[mention.end : mention.end + 1] in "（ 先女氏公君" and "（" in self._key[mention.end :][:4]:
                if (bracket := _BRACKET.match(self._key, mention.end)) and not (born or died):
                    born, died = self._range(*bracket.span("inside"))
        if person is self._draft.subject and not (born and died):
            stated = self._stated()
            born, died = born or stated[0], died or stated[1]
        return born, died if not (born and died) or 0 <= died - born < 125 else None

    def _range(self, start: int, end: int) -> tuple[int | None, int | None]:
        """1901-1975, ？-1975, 1901年生."""
        if dash := _DASH.search(self._key, start, end):
            before, after = self._years_in(start, dash.start()), self._years_in(dash.start(), end)
            return before[0].value if before else None, after[0].value if after else None
        years = self._years_in(start, end)
        return (years[0].value if years and self._key[years[0].end : end].rstrip("0123456789月日") [-1:] == "生" else None), None

    def _stated(self) -> tuple[int | None, int | None]:
        """生於光緒七年; 1975年病逝."""
        key, found = self._key, {"born": [], "died": []}  # type: tuple[str, dict[str, list[int]]]
        for event in _EVENT.finditer(key):
            start = max(key.rfind(stop, max(0, event.start() - 120), event.start()) for stop in "。\n") + 1
            start = start or max(0, event.start() - 120)
            if event["span"]:
                return self._range(event.end(), event.end() + len(key[event.end() :][:50].partition("\n")[0]))
            if self._is_about_another(start, event.start()):
                continue
            after = [
                year
                for year in self._years_in(event.end(), event.end() + 12)
                if _FOLLOWS.fullmatch(key, event.end(), year.start)
            ]
            if years := after[:1] or self._years_in(start, event.start())[-1:]:
                found["born" if event["born"] else "died"].append(years[0].value)
        return next(iter(found["born"]), None), next(reversed(found["died"]), None)

    def _is_about_another(self, start: int, end: int) -> bool:
        """Whether a relative or another name leads the sentence, or stands in the clause, with the subject not after."""
        key = self._key
        clause = max(start, key.rfind("，", start, end) + 1)
        names = self._others[bisect_left(self._others, start) : bisect(self._others, end)]
        claims = [at for at in names if at >= clause or key[at - 1 : at] in "，；。\n"]
        claims += [found.start() for found in _RELATIVE.finditer(key, start, end) if found.start() >= clause or found.start() == start]
        subject = self._draft.subject
        assert subject is not None
        own = bisect_left(subject.mentions, end, key=lambda mention: mention.start)
        return bool(claims) and not (own and subject.mentions[own - 1].start > max(claims))

    def native_place(self, person: Person) -> str | None:
        """臺北士林 in 林文德，字子明，臺北士林人."""
        if not person.mentions:
            return None
        key, start = self._key, person.mentions[0].end
        is_subject = person is self._draft.subject
        if not is_subject and key[start : start + 1] not in "，（字":
            return None
        following = bisect_left(self._others, start)
        others = [at for at in self._others[following : following + 8] if all(at != m.start for m in person.mentions[:8])]
        end = min(start + (_REACH if is_subject else _REACH // 3), *others[:1], len(key))
        if not is_subject and "。" in key[start:end]:
            end = key.index("。", start, end)
        for found in _NATIVE.finditer(key, start, end + 1):
            place = found["place"].removeprefix("其先")
            if place and not _NOT_A_PLACE.fullmatch(place) or place in self._lexicons.places:
                if not found["place"].startswith("其先"):
                    return self._draft.text[slice(*found.span("place"))]
        return None


_FOLLOWS = pattern(r"[於在：\ ]{0,2}(?:[清明宋元唐]朝?|日[治據本](?:時[期代])?|中華|農曆)?")
