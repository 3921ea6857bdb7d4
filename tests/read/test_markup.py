"""Web pages, Markdown and Word documents."""

import io
from zipfile import ZipFile

import docx
import pytest

NAMESPACE = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("<title>人物</title><style>p{}</style><script>林()</script><h1>江鵬堅</h1>大稻埕人", "江鵬堅\n大稻埕人"),
        ("<p>父<b>林</b>阿\n  水，<!-- 註 -->母陳氏<br>子游錫&#22531;&nbsp;", "父林阿水，母陳氏\n子游錫堃"),
        ("<p>江鵬堅\n大稻埕人", "江鵬堅\n大稻埕人"),
        ("<p>John\nDodd", "John Dodd"),
        ('<meta name=Generator content="Microsoft Word 15"><p>子 建國\n建民', "子 建國 建民"),
        ("<nav>首頁</nav><div>廣告</div><main><p>林文德</p></main><footer>版權</footer>", "林文德"),
        ('林文德<sup>12</sup>1901年生<span class="mw-editsection">[編輯]</span><i hidden>x</i>', "林文德1901年生"),
        ("<ruby>林<rt>ㄌㄧㄣˊ</rt></ruby>文德", "林文德"),
        ("<table><tr><th>父親<td>林阿水<tr><th>母親<td>陳氏</table>", "父親\t林阿水\n母親\t陳氏"),
        ('<?xml version="1.0" encoding="utf-8"?><html><body><pre>父 林阿水\n母 陳氏</pre>', "父 林阿水\n母 陳氏"),
    ],
)
def test_a_page_reads_as_it_shows(texts, page, text):
    assert texts(page, "a.html") == [text]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("---\ntitle: 人物\n---\n## 江 鵬 堅\n大稻埕人", "江鵬堅\n大稻埕人"),
        ("**林文德（1901）**字*子明*，[士林](a.html)人[^1]。![像](a.png)", "林文德（1901）字子明，士林人。"),
        ("1901. 生於士林。\n\n    娶黃月娥。", "1901. 生於士林。\n娶黃月娥。"),
        ("| 父 | 林阿水 |\n|---|---|\n| 母 | 陳氏 |", "父\t林阿水\n母\t陳氏"),
    ],
)
def test_markdown_reads_as_it_shows(texts, source, text):
    assert texts(source, "a.md") == [text]


def test_word_paragraphs_and_tables_keep_their_order(texts):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "士林人物志"
    document.add_heading("江鵬堅")
    row = document.add_table(1, 2).rows[0]
    row.cells[0].text, row.cells[1].text = "父親", "江火土"
    document.add_paragraph("大稻埕人。\n妻彭").add_run("豐美。").bold = True
    document.save(saved := io.BytesIO())
    assert texts(saved.getvalue(), "a.docx") == ["江鵬堅\n父親\t江火土\n大稻埕人。\n妻彭豐美。"]


def test_word_changes_are_accepted_and_notes_follow_their_paragraph(texts):
    body = (
        '<w:p><w:pPr><w:pStyle w:val="TOC1"/></w:pPr><w:r><w:t>林文德 3</w:t></w:r></w:p>'
        "<w:p><w:r><w:t>父林</w:t></w:r><w:del><w:r><w:delText>金</w:delText></w:r></w:del>"
        '<w:ins><w:r><w:t>阿</w:t></w:r></w:ins><w:r><w:footnoteReference w:id="2"/></w:r>'
        "<w:r><w:t>水。</w:t></w:r></w:p>"
        "<w:p><w:r><w:instrText>PAGE</w:instrText></w:r><w:r><w:t>母陳氏。</w:t></w:r></w:p>"
    )
    note = '<w:footnote w:id="2"><w:p><w:r><w:t>一作林水。</w:t></w:r></w:p></w:footnote>'
    with ZipFile(saved := io.BytesIO(), "w") as package:
        package.writestr("word/document.xml", f"<w:document {NAMESPACE}><w:body>{body}</w:body></w:document>")
        package.writestr("word/footnotes.xml", f"<w:footnotes {NAMESPACE}>{note}</w:footnotes>")
    assert texts(saved.getvalue(), "a.docx") == ["父林阿水。\n一作林水。\n母陳氏。"]
