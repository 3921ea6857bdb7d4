"""PDFs made for one point each; test_files.py has those that real programs wrote."""

import pytest

from bioner.errors import InputError
from bioner.read import read_bytes

LIFE = (
    "林文德字子明，臺北士林人，早年經商。父林"
    "阿水，母陳氏。少時在大稻埕學製茶，娶妻黃"
    "月娥，育有二子。晚年隱居士林，田產交長子"
    "建國經營。"
)
LINES = [LIFE[start : start + 20] for start in range(0, len(LIFE), 20)]
PICTURE = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q "
FONT = (
    "<</Type/Font/Subtype/Type0/BaseFont/MSung-Light/Encoding/UniCNS-UCS2-H/DescendantFonts[<</Type/Font"
    "/Subtype/CIDFontType0/BaseFont/MSung-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(CNS1)/Supplement 0>>"
    "/FontDescriptor<</Type/FontDescriptor/FontName/MSung-Light/Flags 6/Ascent 880/Descent -120>>>>]>>"
)


def line(text, y, x=100, size=12, spacing=0):
    return f"BT /F {size} Tf {spacing} Tc {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET "


def block(lines, y=700, x=100):
    return "".join(line(text, y - 18 * index, x) for index, text in enumerate(lines))


def pdf(*pages, trailer=""):
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>", FONT]
    for content in pages:
        page = "/Type/Page/Parent 2 0 R/MediaBox[0 0 700 842]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(f"<<{page}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def test_a_name_is_rejoined_across_pages_without_their_heads_and_numbers():
    pages = [line("士林人物志", 790) + block(LINES[2 * n : 2 * n + 2]) + line(f"- {n + 7} -", 40) for n in range(2)]
    (document,) = read_bytes(pdf(*pages), "a.pdf")
    assert document.text == LIFE
    assert [document.page_at(LIFE.index("黃月娥") + offset) for offset in range(3)] == [1, 2, 2]


def test_a_spaced_heading_is_closed_up_and_keeps_its_line(texts):
    assert texts(pdf(line("林文德", 724, size=16, spacing=16) + block(LINES)), "a.pdf") == [f"林文德\n{LIFE}"]


def test_columns_are_read_one_after_the_other(texts):
    assert texts(pdf(block(LINES[:2]) + block(LINES[2:], x=400)), "a.pdf") == [LIFE]


def test_a_footnote_does_not_interrupt_a_name(texts):
    pages = block(LINES[:2]) + line("①一作林水。", 80, size=9), block(LINES[2:])
    assert texts(pdf(*pages), "a.pdf") == [f"{LIFE}\n①一作林水。"]


def test_a_picture_among_pages_of_text_is_no_scan(texts):
    assert texts(pdf(block(LINES), PICTURE), "a.pdf") == [LIFE]
    assert texts(pdf(PICTURE + block(LINES)), "a.pdf") == [LIFE]


@pytest.mark.parametrize("pages", [[PICTURE], [block(LINES), PICTURE, PICTURE], [PICTURE + line("圖書館藏", 400)]])
def test_a_scan_is_named(texts, pages):
    with pytest.raises(InputError, match=r"is a scan.*OCR"):
        texts(pdf(*pages), "a.pdf")


def test_a_password_is_named(texts):
    locked = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>"
    with pytest.raises(InputError, match="has a password"):
        texts(pdf(block(LINES), trailer=locked), "a.pdf")
