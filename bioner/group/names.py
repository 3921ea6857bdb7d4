"""The forms of a name: the full one that a mention spells out, and the short ones that may stand for it."""

from __future__ import annotations

from bioner.cues.kin import kin_terms
from bioner.cues.patterns import pattern
from bioner.lexicon import Lexicons
from bioner.types import Span

_TITLES = "(?:府君|先生|[公君侯翁])"
_TITLE_INSIDE = pattern("(?<surname>.{1,2}?){title}諱?(?<given>.{1,2})", title=_TITLES)  # 鄭君銖
_TITLE_BETWEEN = pattern("(?r){title}(?<declares>，?[諱名])?", title=_TITLES)  # 游公諱|萬枝
_LADY = pattern("氏|太?(?:夫人|孺人|安人|宜人|恭人|淑人|碩人)|太君|媼|氏女|皇?太?后")
A_LADY_IS = pattern("(?r)(?:[夫孺安宜恭淑碩]人|太君|[妣母婦女])，?姓?")  # 夫人姓章氏
_BANNER = pattern("滿洲|蒙古|[鑲正][黃白紅藍]旗")
# Where a text gives the surname of someone whom it names by the given name alone, the surest first: the pattern, how
# far past the name it may stand, and how common (per million) the surname must be.
_SURNAME_APART = [
    (pattern(source, title=f"府君|先生|{_LADY.pattern}"), reach, per_million)
    for source, reach, per_million in [
        ("(?<![本原百改賜同異夫母其俗])姓(?<surname>{han}{1,4}?)(?:氏|{end})", 300, None),  # 君姓汪氏
        ("(?<surname>{han}{1,2})氏{han}{0,3}?(?:[族宗支家世]譜|譜|家乘|世系)", 0, 1),  # 廖氏族譜
        ("(?<surname>{han}{1,2})(?:[公君侯]|{title})之?(?:墓|壙|神道|行[狀述]|家?傳)", 0, 1),  # 顧公墓誌銘
        ("(?<surname>{han}{1,2}?)(?:{title}|(?<![國郡縣])[次長]?[公君](?![子主司園]))", 0, 30),  # 武進張君之歿
        ("(?<surname>{han}{1,2})氏(?:[長次二三四]房|[世之家宗族祖為自居本]|第?{count}世|..公)", 300, 30),  # 溫氏長房
        ("^(?![唐宋元明清隋金遼周齊梁漢魏晉])(?<surname>{han})故", 0, 30),  # 溫故校長, but 唐故 names a dynasty
    ]
]


def full_name(text: str, key: str, span: Span, lexicons: Lexicons) -> str:
    """The name that a mention spells out, perhaps with the words beside it: 鄭君|銖, 妻|陳, 王|夫人."""
    name, folded, surnames = text[span.start : span.end], key[span.start : span.end], lexicons.surnames
    if folded.removesuffix("氏") in surnames:
        kin = kin_terms(lexicons.kin_terms).before(key, span.start)
        in_a_womans_slot = (
            kin and kin.sex == "female" and kin.neutral not in ("child", "grandchild", "sibling", "nephew")
        )
        if (
            folded.endswith("氏")
            or in_a_womans_slot
            or (key[span.start - 1] == "姓" and A_LADY_IS.match(key, 0, span.start))
            or _LADY.match(key, span.end)
        ):
            return name.removesuffix("氏") + "氏"
    if len(folded) > 1:
        surname = surnames.prefix(folded[:-1])
        if surname and _LADY.fullmatch(folded, len(surname)):
            return name[: len(surname)] + "氏"
        if surname and (
            folded[len(surname) :] in lexicons.honorifics or folded[len(surname) :] in "姓家府"
        ):  # 李君, 韓姓
            return name[: len(surname)]
        if len(folded) == 3 and folded.endswith("公") and lexicons.frequency(folded[0]) < 30:  # a genealogy's 鶴汀公
            return name[:-1]
        if len(folded) > 3 and (inside := _TITLE_INSIDE.fullmatch(folded)) and inside["surname"] in surnames:
            return name[: inside.end("surname")] + name[inside.start("given") :]
    if len(folded) <= 2 and (title := _TITLE_BETWEEN.match(key, max(0, span.start - 4), span.start)):
        # In 西平侯沐英 and 英國公李勣 the title is a fief's, and the name is whole.
        is_whole = len(folded) == 2 and lexicons.frequency(folded[0]) > (2000 if title[0] not in "公侯" else 20)
        if title["declares"] or not is_whole:
            return (
                text[_surname_start(key, title.start(), lexicons, 3 if title["declares"] else 60) : title.start()]
                + name
            )
    return name


def _surname_start(key: str, end: int, lexicons: Lexicons, per_million: int) -> int:
    """Where the compound surname, or the single one so common, that ends at `end` starts; else `end`."""
    if end > 1 and key[end - 2 : end] in lexicons.surnames:
        return end - 2
    return end - 1 if end and lexicons.frequency(key[end - 1]) >= per_million else end


def surname_apart(text: str, key: str, at: int, lexicons: Lexicons) -> str:
    """The surname that the text gives for the person whose given name first stands at `at`, or ""."""
    if _BANNER.search(key, at, at + 40):  # a Manchu goes by the given name alone
        return ""
    for rule, reach, per_million in _SURNAME_APART:
        for found in rule.finditer(key, 0, at + reach):
            start, end = found.span("surname")
            if per_million:
                start = _surname_start(key, end, lexicons, per_million)
            if key[start:end] in lexicons.surnames and not kin_terms(lexicons.kin_terms).before(key, start):
                return text[start:end]
    return ""


def short_forms(key: str, lexicons: Lexicons) -> list[str]:
    """喬峰 for 王喬峰, 兒玉 for 兒玉源太郎, 陶德 for 約翰·陶德, 秀鑾 for 林陳秀鑾, 簡綢 for 簡氏綢."""
    if "·" in key:
        parts = key.split("·")
        runs = ("·".join(parts[a:b]) for b in range(len(parts), 0, -1) for a in range(b) if b - a < len(parts))
        return list(dict.fromkeys([*runs, f"{parts[0]}·{parts[-1]}"] if len(parts) < 9 else parts))
    if key.endswith("氏"):
        return []
    surname = lexicons.surname(key)
    forms = [key[n:] for n in range(max(1, len(key) - 4), len(key) - 1)]
    forms += [key[-1:]] * (len(key) - max(1, len(surname)) == 1) + [surname] * (len(surname) > 1)
    return forms + [key.replace("氏", "")] * ("氏" in key)
