"""Web pages, Markdown and Word documents as plain text, a paragraph a line.

The parser calls a `_Flow` as it goes, so no tree is built.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from itertools import pairwise
from typing import IO

from bioner.errors import InputError
from bioner.read.lines import glue
from bioner.read.openings import is_name
from bioner.read.streams import MAX_PROSE_BYTES, check_lines, check_size, open_package

_CHUNK = 1 << 16
_SHORT = 30
_WORD_PROCESSOR = re.compile("Microsoft Word|LibreOffice|OpenOffice")  # as the generator of a web page
_NOTE_NUMBER = re.compile(r"[\[(]?\d{0,3}[\])]?")  # when raised; it would run into a year after it


class _Flow(ABC):
    """Gathers the text of the elements that are neither skipped nor inside a skipped one."""

    blocks: re.Pattern[str]  # the tags that break a line
    unseen: re.Pattern[str]

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.pieces: list[str] = []
        self.rows: list[int] = []  # where in `lines` each open table row began
        self.skipping = self.size = 0

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        tag = _local(tag)
        if self.skipping or self.unseen.fullmatch(tag) or self.hides(tag, attributes):
            self.skipping += 1
            return
        if self.blocks.fullmatch(tag):
            self.break_line()
        if tag == "tr":
            self.rows.append(len(self.lines))
        self.enter(tag, attributes)

    def end(self, tag: str) -> None:
        tag = _local(tag)
        if self.skipping:
            self.skipping -= 1
            return
        if self.blocks.fullmatch(tag):
            self.break_line()
        if tag == "tr":
            first = self.rows.pop()
            if 0 < len(self.lines) - first < _SHORT and all(len(cell) < _SHORT for cell in self.lines[first:]):
                self.lines[first:] = ["\t".join(self.lines[first:])]  # 父親 | 林阿水 stays on one line
        self.leave(tag)

    def break_line(self) -> None:
        if (line := self.line()).strip():
            self.lines.append(line)
            self.size += len(line.encode())
            check_lines(len(self.lines))
            check_size(self.size, MAX_PROSE_BYTES, "Its text so far")
        self.pieces.clear()

    def close(self) -> str:
        self.break_line()
        return "\n".join(self.lines)

    def line(self) -> str:
        return "".join(self.pieces)

    def hides(self, tag: str, attributes: Mapping[str, str]) -> bool:
        return False

    @abstractmethod
    def enter(self, tag: str, attributes: Mapping[str, str]) -> None: ...

    @abstractmethod
    def leave(self, tag: str) -> None: ...


def _local(name: str) -> str:
    return name.rpartition("}")[2]


class _Page(_Flow):
    """What a browser shows, less menus and notes' marks; only `<main>`, if there is one."""

    blocks = re.compile(
        "address|article|aside|blockquote|br|caption|center|d[dt]|div|figcaption|h[1-6r]|header|li|main|p|pre|section"
        "|table|t[dhr]"
    )
    unseen = re.compile("button|footer|nav|noscript|r[pt]|script|select|style|svg|template|title")
    # MediaWiki's [編輯] links, [1] marks, contents and navigation boxes.
    unseen_classes = frozenset(("catlinks", "mw-editsection", "navbox", "noprint", "reference", "toc"))

    def __init__(self) -> None:
        super().__init__()
        self.preformatted = self.raised = self.breaks_at_spaces = False
        self.main: list[int] = []

    def hides(self, tag: str, attributes: Mapping[str, str]) -> bool:
        return tag not in ("html", "body") and (
            "hidden" in attributes
            or attributes.get("role") == "navigation"
            or attributes.get("title") in ("header", "footer")  # LibreOffice's running heads
            or "display:none" in attributes.get("style", "").replace(" ", "")
            or not self.unseen_classes.isdisjoint(attributes.get("class", "").split())
        )

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "pre":
            self.preformatted = not self.preformatted
        elif tag == "sup":
            self.raised = not self.raised
        elif tag == "main":
            self.main.append(len(self.lines))
        elif tag == "meta" and _WORD_PROCESSOR.match(attributes.get("content", "")):
            self.breaks_at_spaces = True

    def leave(self, tag: str) -> None:
        self.enter(tag, {})

    def data(self, text: str) -> None:
        if not self.skipping and not (self.raised and _NOTE_NUMBER.fullmatch(text)):
            self.pieces.append(text)

    def line(self) -> str:
        if self.preformatted:
            return super().line().strip("\n")
        # A line break in the source shows as nothing between Chinese characters, but still ends a heading.
        parts = [part for source in super().line().split("\n") if (part := re.sub("[ \t]+", " ", source).strip(" "))]
        joints = [" " if self.breaks_at_spaces else glue(left, right) for left, right in pairwise(parts)]
        if joints and not joints[0] and is_name(parts[0]) and parts[1][0].isalnum():
            joints[0] = "\n"
        return "".join(part + joint for part, joint in zip(parts, [*joints, ""], strict=False))

    def close(self) -> str:
        whole = super().close()
        return "\n".join(self.lines[self.main[0] : self.main[-1]]) or whole if self.main else whole


class _Word(_Flow):
    """The text of a Word part with tracked changes accepted, and without its table of contents."""

    blocks = re.compile("p|br|cr")
    # Old text, phonetic guides, and the copy of each text box that is kept for old versions of Word.
    unseen = re.compile("del|moveFrom|[pr]PrChange|tabs|rt|Fallback")
    marks: Mapping[str, str] = {"tab": "\t", "noBreakHyphen": "-"}

    def __init__(self, notes: Mapping[str, str]) -> None:
        super().__init__()
        self.notes = dict(notes)
        self.cited: list[str] = []
        self.in_text = self.in_contents = self.raised = False
        self.note = ""

    def enter(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.in_text = tag == "t"
        if tag in self.marks:
            self.pieces.append(self.marks[tag])
        elif tag in ("r", "vertAlign"):
            self.raised = "superscript" in attributes.values()
        elif tag in ("pStyle", "footnote", "endnote", "footnoteReference", "endnoteReference"):
            value = next((value for name, value in attributes.items() if _local(name) in ("id", "val")), "")
            if tag == "pStyle":
                self.in_contents = bool(re.fullmatch(r"(?i)(toc|contents)\d", value))
            elif tag.endswith("Reference"):
                self.cited.append(self.notes.pop(tag.removesuffix("Reference") + value, ""))
            else:
                self.note = tag + value

    def leave(self, tag: str) -> None:
        self.in_text = False
        if tag == "p":
            self.lines += filter(None, self.cited)  # a note follows the paragraph that cites it
            self.cited, self.in_contents = [], False
        elif tag in ("footnote", "endnote"):
            self.notes[self.note], self.lines = "\n".join(self.lines).strip(), []

    def data(self, text: str) -> None:
        if self.in_text and not (self.in_contents or (self.raised and _NOTE_NUMBER.fullmatch(text))):
            self.pieces.append(text)


def html_text(source: str) -> str:
    """The text of a web page."""
    from lxml import etree

    parser = etree.HTMLParser(target=_Page(), huge_tree=True)
    parser.feed(source or " ")
    return str(parser.close())


def markdown_text(source: str) -> str:
    """The text of a Markdown file, without its front matter; a line break stays one."""
    from markdown_it import MarkdownIt

    source = re.sub(r"\A---\n\w+:.*?\n---\n", "", source, flags=re.DOTALL)
    source = re.sub(r"\[\^\w{1,20}\]:?|\*\*", "", source)  # CommonMark has no notes, and misses **林文德（）**字
    # An indented line is a paragraph, not code, and a list keeps its numbers: 1901. 生於士林
    markdown = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable(["code", "list"])
    return html_text(markdown.render(source))


def word_text(stream: IO[bytes]) -> str:
    """The text of a .docx file: paragraphs, tables, text boxes and notes, but no running heads."""
    from lxml import etree

    package = open_package(stream)
    notes = [name for name in ("word/footnotes.xml", "word/endnotes.xml") if name in package.namelist()]
    body = [name for name in package.namelist() if re.fullmatch(r"word/document\d*\.xml", name)]
    if not body:
        raise InputError("The file is not a Word document. Open it and save it as .docx.")
    flow, text = _Word({}), ""
    for name in (*notes, body[0]):
        flow = _Word(flow.notes)
        parser = etree.XMLParser(target=flow, resolve_entities=False)
        with package.open(name) as part:
            while chunk := part.read(_CHUNK):
                parser.feed(chunk)
        text = parser.close()
    return text
