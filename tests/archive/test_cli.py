"""The command line, with the bundled models."""

import io
import json
import os
import subprocess
import sys

import pytest
from openpyxl import load_workbook

from bioner.cli import main


@pytest.fixture
def bioner(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main([str(argument) for argument in arguments])
        return exit.value.code, *capsys.readouterr()

    return run


def people(output):
    return [[person["name"] for person in json.loads(line)["people"]] for line in output.splitlines()]


def test_a_table_and_json_lines(site, bioner):
    status, output, _ = bioner("extract", site.lives, "--fast")
    assert status == 0
    assert all(word in output for word in ("lin.txt", "林阿水", "father"))
    status, output, _ = bioner("extract", site.lives, "--fast", "--json")
    lin, huang = map(json.loads, output.splitlines())
    assert (lin["id"], huang["id"], lin["path"]) == ("lin.txt", "more/huang.txt", str(site.lives / "lin.txt"))
    assert lin["people"][0]["mentions"][0] == {"start": 0, "end": 3, "text": "林文德"}


def test_standard_input_and_output_ignore_the_locale():
    command = [sys.executable, "-m", "bioner", "extract", "-", "--json", "--fast"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252", "LC_ALL": "C"}
    text = "林文德，臺北士林人。父林阿水，母陳氏。"
    result = subprocess.run(command, input=text.encode("cp950"), capture_output=True, env=environment, check=True)
    assert json.loads(result.stdout)["text"] == text


def test_known_names_reach_the_workers(site, bioner):
    site.fill(10, marks=dict.fromkeys(range(10), "其友椅子來訪。"))
    (site.root / "names.txt").write_text("椅子\t12, 45\n", "utf-8")
    (site.root / "not.txt").write_text("林阿水\n", "utf-8")
    lists = "--names", site.root / "names.txt", "--not-names", site.root / "not.txt"
    _, output, _ = bioner("extract", site.lives / "many.jsonl", "--fast", "--json", "--workers", 2, *lists)
    assert [("椅子" in names, "林阿水" in names) for names in people(output)] == [(True, False)] * 10


@pytest.mark.parametrize("mode", ["--json", "--out"])
def test_a_bad_file_shows_in_the_status_and_the_rest_go_on(site, bioner, mode):
    (site.lives / "broken.docx").write_bytes(b"not a zip")
    status, output, errors = bioner("extract", site.lives, "--fast", mode, *[site.out] * (mode == "--out"))
    assert status == 1
    if mode == "--json":
        assert len(people(output)) == 2
        assert "broken.docx" in errors
    else:
        assert "2 extracted" in output
        assert "errors.csv" in errors


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("extract missing.txt", "missing.txt"),
        ("extract lives --json --out out", "not both"),
        ("extract lives --names missing.txt", "missing.txt"),
        ("extract lives --model missing", "missing"),
        ("extract lives --out lives/lin.txt", "Cannot make the folder"),
        ("export lives a.xlsx", "not an archive"),
        ("review out misspelt.xlsx", "must exist"),
    ],
)
def test_a_mistake_gets_one_message(site, bioner, monkeypatch, arguments, cause):
    monkeypatch.chdir(site.root)
    status, output, errors = bioner(*arguments.split())
    assert (status, output) == (2, "")
    assert cause in errors
    assert len(errors.splitlines()) == 1


@pytest.mark.parametrize("target", ["lives/lin.txt", "lives/page.html", "out/review.xlsx"])
def test_an_export_overwrites_no_source_and_no_review_sheet(site, bioner, monkeypatch, target):
    site.write("page.html", "<p>張添財，淡水人。</p>")
    monkeypatch.chdir(site.lives)
    site.run(["."])
    bioner("review", site.out)
    monkeypatch.chdir(site.root)
    before = (site.root / target).read_bytes()
    status, _, errors = bioner("export", "out", target)
    assert (status, "would be lost" in errors) == (2, True)
    assert (site.root / target).read_bytes() == before


def test_the_summary_counts_forgotten_files(site, bioner):
    assert "forgotten" not in bioner("extract", site.lives, "--fast", "--out", site.out)[1]
    assert "given this time: 1." in bioner("extract", site.lives / "more", "--fast", "--out", site.out)[1]


def test_a_progress_bar_only_on_a_terminal(site, bioner, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    assert bioner("extract", site.lives, "--fast", "--out", site.out)[2] == ""
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", Terminal())
    bioner("extract", site.lives, "--fast", "--out", site.root / "other")
    assert "Finding people" in sys.stderr.getvalue()


def test_from_an_archive_to_review_and_exports(site, bioner):
    bioner("extract", site.lives, "--fast", "--out", site.out)
    assert bioner("review", site.out, "--sample", 1)[0] == 0
    book = load_workbook(sheet := site.out / "review.xlsx")
    book["biographies"]["A2"] = "yes"
    book.save(sheet)
    status, output, _ = bioner("review", site.out, sheet)
    assert status == 0
    assert "precision 1.000" in output
    for name in ("subjects.txt", "gold.jsonl", "kin.graphml"):
        assert bioner("export", site.out, site.root / name)[0] == 0
    assert "林文德" in (site.root / "subjects.txt").read_text("utf-8").split()
    assert len((site.root / "gold.jsonl").read_text("utf-8").splitlines()) == 1
