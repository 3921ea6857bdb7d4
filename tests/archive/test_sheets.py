import csv

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from bioner.archive import ArchiveError, sheets
from bioner.archive.sheets import Table, write_csv, write_xlsx

RISKY = ["=1+1", "+1", "-1", "@SUM(A1)", "{=1}", "<r><t>x</t></r>", "<b>&amp;", "http://example.invalid", "007"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("=+-@\t\r\n\"', 林a", max_size=5), min_size=2, max_size=4))
def test_no_csv_cell_starts_a_formula(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "table.csv"
    write_csv(path, Table(["名"], [[*cells, -551]]))
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    with path.open(encoding="utf-8-sig", newline="") as file:
        _, (*written, year) = csv.reader(file)
    assert year == "-551"
    for cell, text in zip(cells, written, strict=True):
        assert text in (cell, f"'{cell}")
        assert not text.lstrip().startswith(("=", "+", "-", "@"))


def test_xlsx_text_stays_text(tmp_path):
    frame = pd.DataFrame({"text": RISKY, "born": pd.array([-551] + [None] * (len(RISKY) - 1), "Int64")})
    write_xlsx(tmp_path / "a.xlsx", {"people": frame})
    texts, years = load_workbook(tmp_path / "a.xlsx")["people"].iter_cols(min_row=2)
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in texts] == [(text, "s", None) for text in RISKY]
    assert [cell.value for cell in years[:2]] == [-551, None]


def test_a_row_is_as_high_as_its_wrapped_text(tmp_path):
    write_xlsx(tmp_path / "a.xlsx", {"a": Table(["text"], [["短"], ["長" * 100]], {"text": 40})})
    rows = load_workbook(tmp_path / "a.xlsx")["a"].row_dimensions
    assert rows[3].height >= 5 * rows[2].height


def test_a_long_table_goes_on_in_another_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "SHEET_ROWS", 2)
    write_xlsx(tmp_path / "a.xlsx", {"n": Table(["n"], [[1], [2], [3]])})
    book = load_workbook(tmp_path / "a.xlsx")
    assert {sheet.title: list(sheet.values) for sheet in book} == {"n": [("n",), (1,), (2,)], "n 2": [("n",), (3,)]}


def test_a_failed_write_leaves_the_old_file(tmp_path):
    def rows():
        yield [1]
        raise OSError(28, "No space left on device")

    (tmp_path / "a.csv").write_text("old")
    with pytest.raises(ArchiveError, match="No space left"):
        write_csv(tmp_path / "a.csv", Table(["n"], rows()))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
