"""What holds for every format: finding files, decoding, ids and errors."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bioner.errors import InputError
from bioner.read import Document, find_files, read_bytes, read_file, read_names

SAVED = Path(__file__).parent / "saved"  # lives.txt, as those programs save it
LIFE = "林文德（1901-1975），字子明，臺北士林人。父林阿水，母陳氏。\n娶黃月娥，育有二子，長子建國，次子建民。"
SUFFIXES = (".txt", ".md", ".html", ".csv", ".tsv", ".jsonl", ".docx", ".xlsx", ".pdf")


@pytest.mark.parametrize("path", find_files(SAVED), ids=lambda path: path.name)
def test_every_program_gives_the_same_lives(path):
    documents = list(read_file(path, name="a"))
    text = "\n".join(document.text for document in documents).replace(" John Dodd ", "John Dodd")
    assert text == (SAVED / "lives.txt").read_text("utf-8").strip().replace(" John Dodd ", "John Dodd")
    assert [(d.id, d.subject, d.path) for d in documents] == [
        (f"a#{name}", name, str(path)) for name in ("林文德", "江鵬堅", "黃月娥")
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp950", "big5hkscs", "gb18030"])
def test_encodings_and_line_ends(texts, encoding, newline):
    assert texts(LIFE.replace("\n", newline).encode(encoding)) == [LIFE]


@pytest.mark.parametrize(
    ("extra", "encoding"), [("約翰‧陶德家裏", "cp950"), ("游錫堃", "big5hkscs"), ("𠮷田", "gb18030")]
)
def test_characters_that_the_older_codecs_lack(texts, extra, encoding):
    assert texts((LIFE + extra).encode(encoding)) == [LIFE + extra]


def test_user_defined_big5_characters_are_kept_as_windows_keeps_them(texts):
    data = "林文".encode("cp950") + b"\xfa\x40\x8e\x40" + "，士林人。".encode("cp950")
    assert texts(data, encoding="big5") == ["林文\ue000\ue311，士林人。"]


def test_a_character_may_straddle_the_detector_s_sample(texts):
    for padding in "", "a", "ab":
        assert texts(padding + "林文德，士林人。" * 9000) == [padding + "林文德，士林人。" * 9000]


@pytest.mark.parametrize(
    ("name", "data", "options", "cause"),
    [
        ("a.txt", b"", {}, "empty"),
        ("a.txt", " \n　\n".encode(), {}, "no text"),
        ("a.txt", b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, {}, "not text"),
        ("a.txt", LIFE.encode()[:-1], {}, "Line 2 is not valid utf-8"),
        ("a.txt", LIFE.encode(), {"encoding": "cp950"}, "Line 1 is not valid cp950"),
        ("a.txt", LIFE.encode("utf-16-le"), {"encoding": "utf-16"}, "encoding does not fit"),
        ("a.txt", LIFE.encode(), {"encoding": "unicode"}, "no encoding 'unicode'"),
        ("a.doc", b"x", {}, r"Save it as \.docx"),
        ("a.docx", LIFE.encode(), {}, "damaged, has a password"),
        ("a.xlsx", (SAVED / "libreoffice.docx").read_bytes(), {}, "not an Excel workbook"),
        ("a.pdf", LIFE.encode(), {}, "not a PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_the_file_and_the_cause(texts, name, data, options, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        texts(data, name, **options)


def test_folders_are_read_in_order_without_what_programs_leave_there(tmp_path):
    wanted = ["a/乙.TXT", "b.doc", "page.html", "z/deep/c.csv"]
    clutter = [
        "._b.txt",
        "~$b.docx",
        "x.jpg",
        ".git/a.txt",
        "page_files/ad.html",
        "out/archive.sqlite",
        "out/people.csv",
    ]
    for name in wanted + clutter:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    assert find_files([tmp_path, tmp_path / "page.html"]) == [tmp_path / name for name in wanted]
    with pytest.raises(InputError, match="no file or folder"):
        find_files(tmp_path / "missing")
    with pytest.raises(InputError, match="cannot be read"):
        list(read_file(tmp_path / "missing.txt"))


def test_an_index_is_a_list_of_names(tmp_path):
    index = "# 索引\n林 獻 堂 12, 45\n\n林文德、江鵬堅……3\n4. 黃月娥（1905）\n【王一田】\r\nJohn Dodd\t7\n林文德"
    (tmp_path / "index.txt").write_bytes(index.encode("utf-16"))
    assert read_names(tmp_path / "index.txt") == ["林獻堂", "林文德", "江鵬堅", "黃月娥", "王一田", "John Dodd"]


def test_an_excerpt_stays_on_its_pages():
    excerpt = Document("a", "甲乙丙丁戊己", pages=((0, 4), (2, 5), (5, 7))).excerpt(1, 5, id="b", subject=None)
    assert [excerpt.page_at(offset) for offset in range(4)] == [4, 5, 5, 5]
    assert Document.from_dict(json.loads(json.dumps(excerpt.to_dict()))) == excerpt
    assert Document("a", "甲").page_at(0) is None


def outcome(data, name):
    try:
        return all(isinstance(document.text, str) for document in read_bytes(data, name))
    except InputError as error:
        return str(error).startswith(f"{name}: ")


@settings(max_examples=200)
@given(st.binary() | st.text('林文德，。\n\r\t,"<p>{}[]:\0 1').map(str.encode), st.sampled_from(SUFFIXES))
def test_any_bytes_give_documents_or_a_clear_error(data, suffix):
    assert outcome(data, f"a{suffix}")


@settings(max_examples=60)
@given(st.sampled_from(["libreoffice.docx", "libreoffice.pdf"]), st.data())
def test_a_damaged_file_gives_documents_or_a_clear_error(name, data):
    content = (SAVED / name).read_bytes()
    start = data.draw(st.integers(0, len(content)))
    patch = data.draw(st.binary(min_size=1, max_size=20))
    assert outcome(content[:start] + patch + content[start + len(patch) :], name)
