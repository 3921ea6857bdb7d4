import json
import os
import shutil
import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from bioner.archive import Archive, ArchiveError, extract_archive
from bioner.errors import InputError
from bioner.read import Document


def test_rows_lead_back_to_file_and_words(site):
    run = site.run()
    assert (run.files, run.extracted, run.reused, run.errors) == (2, 2, 0, 0)
    father = site.table("kinship")[0]
    assert (father["person"], father["relation"], father["relative"]) == ("林文德", "father", "林阿水")
    assert (father["document"], father["path"]) == ("lin.txt", str(site.lives / "lin.txt"))
    assert "【父林阿水】" in father["quotation"]
    assert dict(site.table("people", "id", "name"))[father["relative_id"]] == "林阿水"
    with Archive(site.out) as archive:
        texts = {entry.document.id: entry.document.text for entry in archive.entries()}
        for identity in archive.identities():
            assert all(archive.entry(document).ids[index] == identity.id for document, index in identity.appearances)
        assert archive.subjects() == ["林文德", "黃月娥"]
    for row in site.table("mentions"):
        assert texts[row["document"]][int(row["start"]) : int(row["end"])] == row["text"]


def test_pages_reach_the_tables(site):
    site.run([Document("book", "林文德，臺北人。父林阿水。", "book.pdf", pages=((0, 7), (8, 8)))])
    assert site.table("mentions", "text", "page") == [("林文德", "7"), ("林阿水", "8")]


def test_a_rerun_does_only_what_changed(site):
    site.run()
    assert site.run().reused == 2
    site.write("lin.txt", "林文德，臺北人。母陳氏。")
    site.write("new.txt", "張添財，淡水人。")
    run = site.run()
    assert (run.extracted, run.reused) == (2, 1)
    (site.lives / "more/huang.txt").unlink()
    run = site.run()
    assert (run.extracted, run.reused) == (0, 2)
    assert site.tables() == site.clean_tables()
    record = json.loads((site.out / "run.json").read_text("utf-8"))
    assert (record["extracted"], record["reused"]) == (0, 2)


def test_unchanged_files_are_not_opened(site, monkeypatch):
    site.run()
    monkeypatch.setattr("bioner.archive.job.read_file", None)
    assert site.run().errors == 0


def test_an_edit_that_keeps_size_and_time_is_noticed(site):
    site.run()
    path = site.lives / "lin.txt"
    before = path.stat()
    path.write_text(path.read_text("utf-8").replace("父林阿水", "父張添財"), "utf-8")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert site.run().extracted == 1


def test_other_settings_redo_everything(site):
    site.run()
    assert site.run(names=["林文德"]).extracted == 2
    assert site.table("people", "name") == [("林文德",)]


def test_other_steps_redo_everything(site):
    assert len(extract_archive(site.lives, site.out, fast=True)["kinship"])
    assert not len(extract_archive(site.lives, site.out, fast=True, relaters=[])["kinship"])


def test_ids_do_not_depend_on_where_the_folder_is(site):
    site.run()
    ids = site.table("people", "id", "name", "document")
    assert site.run([shutil.move(site.lives, site.root / "moved")]).reused == 2
    assert site.table("people", "id", "name", "document") == ids


def test_files_of_one_name_and_files_given_twice(site):
    site.write("more/lin.txt", "張添財，淡水人。")
    run = site.run([site.lives / "lin.txt", site.lives / "more", site.lives / "lin.txt"])
    assert (run.files, run.extracted) == (3, 3)


def test_bad_inputs_are_listed_and_tried_again(site):
    (site.lives / "broken.docx").write_bytes(b"not a zip")
    site.write("refused.txt", "林文德 REFUSE")
    site.write("crash.txt", "林文德 CRASH")
    for _ in range(2):
        assert site.run().errors == 3
        errors = {path.rsplit(os.sep)[-1]: error for path, error in site.table("errors", "path", "error")}
        assert "damaged" in errors["broken.docx"]
        assert "refused" in errors["refused.txt"]
        assert "KeyError" in errors["crash.txt"]
    assert len(site.table("kinship")) == 5


@pytest.mark.parametrize("where", ["lives", "lives/out"])
def test_an_archive_among_its_inputs_is_not_read(site, where):
    site.run(out=site.root / where)
    run = site.run(out=site.root / where)
    assert (run.files, run.errors) == (2, 0)


def test_a_mistake_loses_nothing(site):
    site.run()
    before = site.tables()
    for wrong in (site.root / "misspelt", site.notes):
        with pytest.raises(InputError):
            site.run([wrong])
    assert site.tables() == before
    (site.notes / "people.csv").write_text("mine")
    with pytest.raises(InputError, match="would be overwritten"):
        site.run(out=site.notes)


def test_a_mistyped_option_costs_no_results(site):
    from toy_extractor import ToyExtractor

    site.run()
    with pytest.raises(InputError, match="no encoding"):
        extract_archive(site.lives, site.out, make_extractor=ToyExtractor, encoding="utf-9")
    with pytest.warns(UserWarning, match="2 inputs"):
        extract_archive(site.lives, site.out, make_extractor=ToyExtractor, encoding="utf-32")
    assert site.run().reused == 2


def test_parts_of_names_are_not_listed_as_subjects(site):
    site.write("lady.txt", "陳氏，淡水人。")
    site.write("short.txt", "興，淡水人。")
    site.run(names=["林文德", "陳氏", "興"])
    with Archive(site.out) as archive:
        assert archive.subjects() == ["林文德"]


def test_what_is_not_an_archive_is_named(site):
    with pytest.raises(InputError, match="not an archive"):
        Archive(site.lives)
    site.run()
    with closing(sqlite3.connect(site.out / "archive.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(ArchiveError, match="format 99"):
        site.run()
    (site.out / "archive.sqlite").write_bytes(b"something else" * 100)
    with pytest.raises(ArchiveError, match="damaged"):
        Archive(site.out)


def test_any_character_survives(site):
    text = "\ud800\x00𠀀林文德\udfff父林阿水"
    site.run([Document("\udcff", text)])
    with Archive(site.out) as archive:
        assert archive.entry("\udcff").biography.text == text
        assert list(archive.tables()["kinship"]["relative"]) == ["林阿水"]


def test_one_call_from_a_dataframe_to_dataframes():
    from toy_extractor import ToyExtractor

    frame = pd.DataFrame({"傳": ["林文德，臺北人。父林阿水。", None, "張添財 REFUSE"]})
    with pytest.warns(UserWarning, match="errors"):
        tables = extract_archive(frame, text_column="傳", make_extractor=ToyExtractor, names=iter(["林文德", "林阿水"]))
    assert list(tables["people"]["name"]) == ["林文德", "林阿水"]
    assert tables["people"]["born"].dtype == "Int64"
    assert len(tables["errors"]) == len(tables["kinship"]) == 1


def test_texts_come_as_a_column_and_never_as_paths():
    from toy_extractor import ToyExtractor

    texts = ["林文德，臺北人。父林阿水。" * 50]
    assert len(extract_archive(pd.Series(texts), make_extractor=ToyExtractor)["people"]) == 2
    with pytest.raises(InputError, match="a text, not a path"):
        extract_archive(texts, make_extractor=ToyExtractor)
