"""CSV, Excel and JSON Lines files, and DataFrames."""

import csv
import io
import json

import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from bioner.errors import InputError
from bioner.read import read_bytes, read_frame

LIN, CHIANG = '林文德，臺北士林人。父林阿水, 人稱"水伯"。\n娶黃月娥。', "江鵬堅，大稻埕人。父江火土；妻彭豐美。"
TABLE = [["編號", "姓 名", "傳略", "備註"], [7, "林文德", LIN, "初稿"], [8, "江鵬堅", CHIANG, ""]]


def as_csv(rows, encoding="utf-8", **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def as_xlsx(hidden=(), **sheets):
    with xlsxwriter.Workbook(saved := io.BytesIO()) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, cells in enumerate(rows):
                sheet.write_row(number, 0, cells)
            if title in hidden:
                sheet.hide()
    return saved.getvalue()


def rows_of(data, name, **options):
    return [(d.id, d.row, d.subject, d.text) for d in read_bytes(data, name, **options)]


@pytest.mark.parametrize("above", [[], [["士林人物志，初稿。"], []], [["人物志", "", "", ""], ["", "", "", ""]]])
@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.csv", as_csv),
        ("a.csv", lambda rows: as_csv(rows, "cp950")),
        ("a.csv", lambda rows: as_csv(rows, "utf-8-sig", delimiter=";")),
        ("a.csv", lambda rows: b"sep=|\r\n" + as_csv(rows, delimiter="|", quoting=csv.QUOTE_ALL)),
        ("a.tsv", lambda rows: as_csv(rows, "utf-16", delimiter="\t")),
        ("a.xlsx", lambda rows: as_xlsx(only=rows)),
    ],
)
def test_a_table_as_spreadsheets_save_it(name, save, above):
    data = save([*above, *TABLE[:2], [""] * 4, TABLE[0], TABLE[2], [""] * 4])
    first = len(above) + 2
    assert rows_of(data, name) == [(f"{name}#7", first, "林文德", LIN), (f"{name}#8", first + 3, "江鵬堅", CHIANG)]


@pytest.mark.parametrize("rows", [[[LIN], [CHIANG]], [["甲"], [LIN], [CHIANG]], [[1901, LIN], [1940, CHIANG]]])
def test_the_text_is_found_without_a_telling_header(texts, rows):
    assert texts(as_csv(rows), "a.csv") == [LIN, CHIANG]


def test_two_columns_of_prose_need_a_choice(texts):
    data = as_csv([["甲", "Second Draft"], [LIN, CHIANG]])
    with pytest.raises(InputError, match=r"Both '甲' and 'Second Draft' hold prose.*--text-column"):
        texts(data, "a.csv")
    assert texts(data, "a.csv", text_column="second draft") == [CHIANG]
    with pytest.raises(InputError, match=r"no column '乙'\. The columns are: 甲, Second Draft"):
        texts(data, "a.csv", text_column="乙")


@pytest.mark.parametrize(
    ("cell", "subject"),
    [
        ("林 文 德", "林文德"),
        ("林文德先生（1901-1975）", "林文德"),
        ("約翰·陶德", "約翰·陶德"),
        ("阿水", "阿水"),
        ("教育", None),
        ("不詳", None),
        ("a.txt", None),
        ("", None),
    ],
)
def test_a_subject_is_a_name(cell, subject):
    assert rows_of(as_csv([["姓名", "text"], [cell, LIN + "生年不詳。"]]), "a.csv")[0][2] == subject


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "姓名,生年\n林文德,1901\n", "No column holds Chinese prose.*姓名, 生年"),
        ("a.csv", "姓名,傳記\n林文德,\n", "column of text is empty"),
        ("a.csv", f'姓名,傳記\n江鵬堅,{CHIANG}\n林文德,"士林人。\n', "quotation mark .* row 3"),
        ("a.csv", f"姓名,傳記\n江鵬堅,{CHIANG}\n林文德,士林人,父林阿水。\n", "Row 3 has more cells"),
        ("a.jsonl", f'{{"text": "{CHIANG}"}}\n{{"text": "林\n', "Line 2 is not one whole JSON object"),
        ("a.jsonl", f'{{"text": "{CHIANG}"}}\n{{"id": 2}}\n', "Line 2 lacks the key"),
    ],
)
def test_a_faulty_table_is_not_guessed_at(texts, name, content, cause):
    with pytest.raises(InputError, match=cause):
        texts(content, name)


def test_every_visible_sheet_with_prose_is_read():
    data = as_xlsx(說明=[["版本", 2]], 甲=TABLE[:2], 乙=[["text"], [CHIANG]], 舊=TABLE, hidden=["舊"])
    assert rows_of(data, "a.xlsx") == [("a.xlsx#甲!7", 2, "林文德", LIN), ("a.xlsx#乙!2", 2, None, CHIANG)]


def test_json_lines():
    lines = [{"id": "x", "subject": "林文德", "text": LIN.split("\n"), "tags": {}}, {"id": "x", "text": CHIANG}, CHIANG]
    assert rows_of("\n\n".join(map(json.dumps, lines)).encode(), "a.jsonl") == [
        ("a.jsonl#x", 1, "林文德", LIN),
        ("a.jsonl#x~2", 3, None, CHIANG),
        ("a.jsonl#5", 5, None, CHIANG),
    ]


def test_data_frames():
    frame = pd.DataFrame({"生年": [1901, None, 1940], "事略": [LIN, None, CHIANG]}, index=["a", "b", "c"])
    for source in frame, frame["事略"]:
        assert [(d.id, d.row, d.text) for d in read_frame(source)] == [("a", 1, LIN), ("c", 3, CHIANG)]
    assert [d.id for d in read_frame(frame.assign(id=[1, None, 3]))] == ["1", "3"]


@given(st.lists(st.text('林,;|"\t', max_size=12), min_size=1, max_size=5), st.sampled_from(",;|\t"))
def test_any_cell_survives_any_separator(texts, middles, separator):
    lives = [f"林文德，{middle}士林人。" for middle in middles]
    data = as_csv([["id", "text"], *([1, life] for life in lives)], delimiter=separator)
    assert texts(data, "a.csv") == lives
