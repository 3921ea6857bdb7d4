"""Find the names that a text declares: 字子明, 以筆名魯迅發表, 有「膠王」之稱, （Thomas Barclay）."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, cast

from bioner.cues.patterns import pattern
from bioner.lexicon import Lexicon
from bioner.types import AliasKind, Span

_LATIN = r"[A-Za-zÀ-ɏḀ-ỿ](?:[A-Za-zÀ-ɏḀ-ỿⁿ\u0300-\u036f.'·\ 」-]{0,60}[A-Za-zÀ-ɏḀ-ỿⁿ.])"
_OPENS = pattern("(?r)(?:{edge}(?<!」)|[公君人又而遂故因卒晚後以曰]|先生|晚年)")  # 君諱X, 因號X
_LINK = pattern(
    r"(?=[有為作].[，。])|(?:[之他她其]?[為曰作]|叫做?|則?是|有|包括|[之他她](?=「)|[：\ ]){0,2}"
)  # not 字有開
_QUOTED = pattern(r"[「\"](?<name>[^「」\"，。\n]{1,24})[」\"]")
_BARE = pattern(
    r"""(?<name>{latin}|(?:{han}|[·ぁ-ヿ]){1,9}?)
    (?=$|{stop}|等|[一又別自晚]?[字號](?!{end})|或|(?<![字號].)[襲嗣者]{end})""",
    latin=_LATIN,
)
_NEXT = pattern(
    r"""(?:（[^（）]{0,40}）)?
    (?: (?<comma>、|或)(?![一又別自晚]?[字號]) | [和與及] | (?=「)
      | (?<comma>，(?:或曰)?) (?!.?[號稱署]) (?={han}{2,5}(?:居士|[山老道主散]人){end}) )   # 號梅坡，竹溪居士"""
)
_NAMED_BEFORE = pattern(
    r"""(?r)(?:「(?<name>[^「」，。\n]{1,12})」[、和與及或]?){1,6}[為作的等之]{0,2}   # 有「膠王」|之稱
          | 以(?<name>{han}{2,4})作?為(?=[筆藝化])                                  # 以愁人為|筆名"""
)
_IN_BRACKETS = pattern(
    r"""(?:牧師|教授|醫師|博士|神父|姑娘|小姐|先生|女士|夫人)? \ ?（
    (?: 日[語文]：\ ?(?<name>[^，；（）/]{2,16}?) | (?<name>[ぁ-ヿ][ぁ-ヿ\ ·]{2,20})
      | (?:[^（）A-Za-z]{0,24}[，；：、])? \ ? (?:(?:Sir|Rev|Fr|Dr|Miss|Mrs?)\.?\ )? (?<name>{latin}) \ ?
    ) (?=[，、；）/（])""",
    latin=_LATIN,
)
# What follows a term that is not declaring a name: 號稱十萬, 字畫遒勁, 名聞天下, 字邑人某.
_NOT_A_NAME = {
    "courtesy": pattern("[畫跡裡體數的不]|.*[的了某]|[也者]$|[行顯]$"),
    "": pattern("[稱令召泣哭慟呼聞列揚震噪的不隨如]|立[廟祠]|[所其]|.*[的了]|[也者焉]$"),
}
_NOBODY = pattern(
    ".*(?:之[父母戰]|的.*|.[大中小]學|.[廠團村社會校院部國]|公司|[兩二三四五七八九](?:君子|[家傑絕賢]))"
)  # 改名南京大學
_LONGEST = {"courtesy": 3, "posthumous": 4, "original": 4, "other": 4, "pen": 5, "art": 6}  # unless quoted or tagged


class Declared(NamedTuple):
    """A name at `start:end`, declared by the term at `cue`. It is `given` if it is the real given name: 諱文炳."""

    cue: int
    start: int
    end: int
    kind: AliasKind
    given: bool = False


def declared_names(key: str, terms: Lexicon, names: Mapping[int, int]) -> Iterator[Declared]:
    """The declarations in a folded text; `names` maps the start of each recognised name to its end."""
    ends = set(names.values())
    done = 0
    for cue, after in terms.find(key):
        kind, reach = cast(tuple[AliasKind, str], terms[key[cue:after]])
        if cue < done or reach == "none":
            continue
        if reach in ("any", "after") and (quoted := _NAMED_BEFORE.match(key, max(done, cue - 90), cue)):
            spans = (span for span in sorted(quoted.spans("name")) if not _NOBODY.fullmatch(key, *span))
            yield from (Declared(quoted.start(), *span, kind) for span in spans)
            done = after
            continue
        opens = reach in ("any", "name") or cue in ends or _OPENS.match(key, max(0, cue - 2), cue)
        if reach == "after" or not (opens or (reach == "clause" and kind != "art" and after in names)):
            continue
        at = _LINK.match(key, after).end()  # type: ignore[union-attr]
        needs_proof = (
            reach == "name"
            or (reach == "given" and after - cue == 1)
            or (reach == "clause" and at > after and key[after] in "为是有作")
        )
        while key[at : at + 1] != "某" and (span := _name_at(key, at, kind, names, needs_proof)):  # 諱某 withholds it
            if kind not in ("courtesy", "art", "pen") and _NOBODY.fullmatch(key, *span[:2]):
                break
            yield Declared(cue, span[0], span[1], kind, reach == "given")
            done = span[2]
            if reach == "given" or not (more := _NEXT.match(key, done)):
                break
            at, needs_proof = more.end(), needs_proof or not more["comma"]


def _name_at(key: str, at: int, kind: str, names: Mapping[int, int], needs_proof: bool) -> tuple[int, int, int] | None:
    """The start and end of the name at `at`, and where the text goes on."""
    if quoted := _QUOTED.match(key, at):
        return *quoted.span("name"), quoted.end()
    bare = _BARE.match(key, at)
    if bare and not needs_proof and not _NOT_A_NAME.get(kind, _NOT_A_NAME[""]).match(bare["name"]):
        too_long = len(bare["name"]) > _LONGEST.get(kind, 7) and not bare["name"].isascii() and "·" not in bare["name"]
        if not too_long and (bare.end() - names.get(at, bare.end()) < 2 or kind in ("art", "posthumous")):
            return at, bare.end(), bare.end()
    return (at, names[at], names[at]) if at in names else None


def bracketed_names(key: str, spans: Sequence[Span]) -> Iterator[Declared]:
    """The names in brackets after a name: 巴克禮（Thomas Barclay，1849-1935）, 林先生（林文德）."""
    for span, following in zip(spans, [*spans[1:], None], strict=False):
        if "（" not in key[span.end : span.end + 3]:
            continue
        if found := _IN_BRACKETS.match(key, span.end):
            yield Declared(span.end, *found.span("name"), "foreign")
        elif following and key[span.end : following.start] == "（" and key.startswith("）", following.end):
            yield Declared(span.end, following.start, following.end, "other")
