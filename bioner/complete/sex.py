"""A person's sex, where the text shows it."""

from __future__ import annotations

from typing import cast

from bioner.complete.consistency import Numbered
from bioner.cues.kin import Kin
from bioner.cues.patterns import pattern
from bioner.lexicon import Lexicons
from bioner.relations import Sex
from bioner.types import Biography, Person

_OPPOSITE: dict[Sex | None, Sex] = {"male": "female", "female": "male"}
_STATED = pattern("(?:（[^（）]{0,40}）)?，(?<sex>[男女])性?[，。]")  # 王秀英，女，漢族
_LADY_BEFORE = pattern("(?r)(?:[夫孺安宜恭淑碩]人|太君|妣|氏，?)[諱名]|閨名")  # 太淑人諱妙善
_PRONOUN = pattern(  # an epitaph's 孺人 is its 她
    r"""(?<![其吉利維])(?:他|(?<she>她))(?![們人國處鄉日])
      | {edge}(?:[公君]|先生|(?<she>太?[夫孺安宜恭淑]人|先[妣慈]|氏))(?=[諱姓生幼少年性以卒之既自事])"""
)
_HONORIFIC_ENDS = pattern("{end}|[之的與及曾於在是為生字諱]")


def sexes(key: str, draft: Biography, kinship: list[Numbered], lexicons: Lexicons) -> dict[int, Sex]:
    """By index: from kin terms, titles (女士, 某氏), a spouse's sex, and for the subject, pronouns."""
    sex: dict[int, Sex] = {}
    by_confidence = sorted(kinship, key=lambda each: (each[2].source != "grammar", -each[2].confidence))
    sex |= {number: "female" for number, each in enumerate(draft) if each.name.endswith("氏") and len(each.name) < 4}
    for person, relative, tie in by_confidence:
        if told := Kin(tie.relation, tie.code).sex:
            sex.setdefault(relative, told)
            if tie.relation in ("husband", "wife"):
                sex.setdefault(person, _OPPOSITE[told])
    for number, person_ in enumerate(draft):
        if number not in sex and (
            shown := _shown(key, person_, lexicons) or (person_ is draft.subject and _spoken(key))
        ):
            sex[number] = shown
    for person, relative, tie in by_confidence:
        if tie.relation == "spouse":
            for known, other in ((person, relative), (relative, person)):
                if known in sex:
                    sex.setdefault(other, _OPPOSITE[sex[known]])
    return sex


def _shown(key: str, person: Person, lexicons: Lexicons) -> Sex | None:
    for mention in person.mentions[:3]:
        if _LADY_BEFORE.match(key, 0, mention.start):
            return "female"
        after = key[mention.end : mention.end + 3]
        if after[:1] in "（，":
            if stated := _STATED.match(key, mention.end):
                return "male" if stated["sex"] == "男" else "female"
        elif title := lexicons.honorifics.prefix(after):
            told = (*lexicons.honorifics[title], "-")[0]
            is_kin = title != "先生" and lexicons.kin_terms.get(title, ("none",))[0] != "none"  # 孫中山夫人 is his wife
            if told != "-" and not is_kin and (len(title) > 1 or _HONORIFIC_ENDS.match(key, mention.end + 1)):
                return cast(Sex, told)
    return None


def _spoken(key: str) -> Sex | None:
    pronouns = [found["she"] is not None for found in _PRONOUN.finditer(key, 0, 2000)]
    he, she = pronouns.count(False), pronouns.count(True)
    return "female" if she > 2 * he else "male" if he > max(1, 3 * she) else None
