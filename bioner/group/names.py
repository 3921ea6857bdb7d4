"""The forms of a name: the full one that a mention spells out, and the short ones that may stand for it."""

from __future__ import annotations

from bioner.cues.kin import kin_terms
from bioner.cues.patterns import pattern
from bioner.lexicon import Lexicons
from bioner.types import Span

_TITLES = "(?:府君|先生|[公君侯翁])"
_TITLE_INSIDE = pattern("(?<surname>.{1,2}?){title}諱?(?<given>.{1,2})", title=_TITLES)  # 鄭君銖
_TITLE_BETWEEN = pattern("(?r){title}(?<declares>，?[諱名])?", title=_TITLES)  # 游公諱|萬枝
_LADY = pattern("氏|太?(?:夫人|孺人|安人|宜人|恭人|淑人|碩人)|太君|媼|氏女|皇太?后")
LADY_TITLE = "太?[夫孺安宜恭淑碩令]人|[縣郡太]君"
A_LADY_IS = pattern("(?r)(?:[夫孺安宜恭淑碩]人|太君|[妣母婦女])，?姓?")  # 夫人姓章氏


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
        set_off = title["declares"] or not key[title.start() - 2 : title.start() - 1].isalpha()
        start = surname_start(key, title.start(), lexicons, 3 if set_off else 60)
        # In 西平侯沐英 and 英國公李勣 the title is a fief's, and the name is whole; in 李公時謙 it is not.
        rival = 0 if title[0] == "侯" else lexicons.frequency(key[start : title.start()]) // 3
        is_whole = len(folded) == 2 and lexicons.frequency(folded[0]) > max(rival, 20 if title[0] in "公侯" else 2000)
        if title["declares"] or not is_whole:
            return text[start : title.start()] + name
    return name


def surname_start(key: str, end: int, lexicons: Lexicons, per_million: int) -> int:
    """Where the compound surname, or the single one so common, that ends at `end` starts; else `end`."""
    if end > 1 and key[end - 2 : end] in lexicons.surnames:
        return end - 2
    return end - 1 if end and lexicons.frequency(key[end - 1]) >= per_million else end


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
