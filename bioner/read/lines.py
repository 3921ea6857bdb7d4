"""Lines as they were laid out, back into the paragraphs that were written."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from bioner.fold import HAN
from bioner.read.openings import NUMBERING, opens_life
from bioner.read.streams import MAX_LINES, check_lines

# Widths are in columns, two to a Chinese character.
_SLACK = 3  # a full line may stop this far from the margin, since a comma never starts a line
_NARROWEST, _WIDEST = 20, 260
_UNPUNCTUATED = 36  # a line this wide is prose even without a comma

# Shapes that PDFs leave in place of the real characters: radicals (⽂ for 文) and upright punctuation.
_CHARACTERS = (
    {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)}
    | dict(zip("⺠⻁⻄⻅⻆⻉⻋⻑⻓⻔⻘⻙⻚⻛⻜⻝", "民虎西见角贝车長长门青韦页风飞食", strict=True))
    | dict(zip("⻢⻣⻤⻥⻦⻨⻩⻫⻬⻭⻮⻯⻰⻲⻳", "马骨鬼鱼鸟麦黄斉齐歯齿竜龙亀龟", strict=True))
    | dict(zip("︐︑︒︓︔︕︖︵︶︹︺︻︼", "，、。：；！？（）〔〕【】", strict=True))
    | dict(zip("︽︾︿﹀﹁﹂﹃﹄︱", "《》〈〉「」『』—", strict=True))
    | dict.fromkeys("\0\x1a\xad\u200b\u200e\u200f\u202a\u202c\u2060\ufeff", "")
    | {"\xa0": " "}
)
_BREAK = re.compile("\r\n|[\n\v\f\r\x85\u2028\u2029]")
_ODD = re.compile(f"[{''.join(_CHARACTERS)}]")
_SPACED_TEXT = re.compile(rf"(?<!\S)(?:[{HAN}，、。；：（）「」] ){{7,}}\S")  # 林 文 德 ， 字 子 明 。
_SPACED_HEADING = re.compile(  # 林 獻 堂, 林　森（1868-1943）
    rf"\s*{NUMBERING}(?P<name>[{HAN}](?:\s{{1,3}}[{HAN}]){{1,9}})(?=\s*(?:$|[（(，,】\d])|\s+[字號号])"
)
_FINISHED = re.compile(rf"(?:[。！？!?：:…｡]|[{HAN}]\.)[」』”’）)\"]{{0,2}}$")
_PROSE = re.compile(rf"[，。；]|[{HAN}][,;]")
_OPEN = re.compile("（[^（）]*$")
_LIST = re.compile(r"[\s：:]")
_BULLET = re.compile(r"\s*(?:[-*•·]\s|[●■◆▲◎※【])")
_WORD = re.compile(r"[（(「《]?(?:[!-~]+|.)[，。、；：」）》]*")  # what a line break does not split
_CONTINUATION = tuple("，、。；：）」』》,;)")


@dataclass(slots=True)
class Line:
    """One printed line; a PDF knows the column at which it ends."""

    text: str
    page: int | None = None
    end: float | None = None
    indented: bool = False


def clean(text: str) -> str:
    """A line without invisible characters, stand-in shapes or letter spacing."""
    text = _ODD.sub(lambda match: _CHARACTERS[match[0]], text).rstrip()
    text = _SPACED_TEXT.sub(lambda match: match[0].replace(" ", ""), text)
    if heading := _SPACED_HEADING.match(text):
        return text[: heading.start("name")] + "".join(heading["name"].split()) + text[heading.end() :]
    return text


def split_lines(text: str) -> list[Line]:
    """The lines of a plain text."""
    lines = _BREAK.split(text, maxsplit=MAX_LINES)
    check_lines(len(lines))
    return [Line(line, indented=line[:1].isspace()) for line in map(clean, lines)]


def unwrap(lines: Sequence[Line]) -> tuple[str, tuple[tuple[int, int], ...]]:
    """The text with its wrapped lines rejoined, and the offset at which it reaches each page."""
    filled = [index for index, line in enumerate(lines) if line.text]
    joined = _wrapped(lines, filled)
    pieces: list[str] = []
    pages: list[tuple[int, int]] = []
    offset, previous = 0, -1
    for index in filled:
        line = lines[index]
        if previous < 0 or previous in joined:
            text = line.text.lstrip()
            separator = glue(lines[previous].text, text) if pieces else ""
        else:
            text, separator = line.text, "\n" * (index - previous)
        if line.page is not None and (not pages or pages[-1][1] != line.page):
            pages.append((offset + len(separator), line.page))
        pieces += separator, text
        offset, previous = offset + len(separator) + len(text), index
    return "".join(pieces), tuple(pages)


def glue(left: str, right: str) -> str:
    """What a line break stood for: a space between Latin words, else nothing."""
    return " " if re.fullmatch(r"[A-Za-zÀ-ɏ.,;][A-Za-zÀ-ɏ]|[A-Za-z,]\d", left[-1:] + right[:1]) else ""


def _columns(text: str) -> int:
    return 2 * len(text) - len(text.encode("ascii", "ignore"))


def _first_word(text: str) -> int:
    """The columns of what a line starts with."""
    word = _WORD.match(text.lstrip())
    return _columns(word[0]) if word else 0


def _wrapped(lines: Sequence[Line], filled: list[int]) -> set[int]:
    """The indexes of the lines that run on into the next."""
    following = dict(pairwise(filled))
    broken = {index for index, after in following.items() if _is_broken(lines[index].text, lines[after].text)}
    if not broken:
        return set()
    # Plain text is wrapped by width or by a count of characters: whichever the broken lines agree on.
    by_width = {index: round(lines[index].end or _columns(lines[index].text)) for index in filled}
    by_count = {index: round(lines[index].end or 2 * len(lines[index].text)) for index in filled}
    agreeing = [Counter(ends[index] // 2 for index in broken).most_common(1)[0][1] for ends in (by_width, by_count)]
    counted = agreeing[1] > agreeing[0]
    ends = by_count if counted else by_width
    margins = _margins(
        [(ends[index], lines[index].text + lines[following[index]].text) for index in broken],
        Counter(ends[index] for index in filled if index not in broken and _PROSE.search(lines[index].text)),
        max(ends.values()),
    )
    double_spaced = 2 * sum(following[index] > index + 1 for index in broken) > len(broken)
    joined = set()
    for index, after in following.items():
        line, next_line = lines[index], lines[after]
        nearest = bisect_left(margins, ends[index] - _SLACK)
        if nearest == len(margins) or _BULLET.match(next_line.text) or after > index + 1 + double_spaced:
            continue
        room = margins[nearest] - ends[index] - (2 if counted else _first_word(next_line.text))
        if _runs_on(line, next_line, room, margins[nearest], starts=index - 1 - double_spaced not in joined):
            joined.add(index)
    return joined


def _is_broken(text: str, after: str) -> bool:
    """Whether a line of prose stops in the middle of a sentence."""
    if _FINISHED.search(text[-4:]) or _BULLET.match(after):
        return False
    return bool(_PROSE.search(text) or (_columns(text) >= _UNPUNCTUATED and not _LIST.search(text.lstrip())))


def _margins(broken: list[tuple[int, str]], whole: Counter[int], widest: int) -> list[int]:
    """The columns at which several lines, or the widest, are `broken` and fewer are `whole`. Clean text has none."""
    broken_at = defaultdict(list)
    for end, context in broken:
        broken_at[end].append(context)
    margins: list[int] = []
    for end in sorted(broken_at, key=lambda end: (-len(broken_at[end]), -end)):
        if not _NARROWEST <= end <= _WIDEST or any(abs(end - margin) <= 2 * _SLACK for margin in margins):
            continue
        near = range(end - _SLACK, end + _SLACK + 1)
        contexts = [context for column in near for context in broken_at.get(column, ())]
        usual = len(contexts) >= sum(whole[column] for column in near)
        sentences = any("。" in context for context in contexts) or not any(map(_PROSE.search, contexts[:9]))
        if usual and sentences and (len(contexts) >= 3 or (widest in near and len(broken) - len(contexts) < 3)):
            margins.append(end)
    return sorted(margins)


def _runs_on(line: Line, after: Line, room: int, margin: int, *, starts: bool) -> bool:
    """Whether a line of a wrapped text continues in the next, whose first word would have left `room` columns."""
    if after.text.startswith(_CONTINUATION) or line.text.endswith(("，", "、")) or _OPEN.search(line.text):
        return True
    if _FINISHED.search(line.text[-4:]):
        return room < 0 and not after.indented and not opens_life(after.text)
    if _PROSE.search(line.text):
        return room < margin / 4 and not (after.indented and room >= _SLACK)
    heading = starts and line.text.endswith((")", "）"))  # 江鵬堅（1940-2000）⏎大稻埕人
    return room < _SLACK and not heading
