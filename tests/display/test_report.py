"""The report in a real browser. These tests need `chromium` on PATH."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from bioner.archive import Archive
from bioner.archive.job import Job
from bioner.archive.run import update_archive
from bioner.display import write_report
from bioner.errors import InputError
from bioner.read import Document
from bioner.types import Alias

MARKUP = "</script><img/src=x/onerror=alert(1)>$title"
FILLERS = 230  # more than a bundle holds, and more than a list shows at first


class Known:
    """An extractor that knows the answers."""

    fingerprint = "known"

    def __init__(self, biographies):
        self.answers = {biography.text: biography for biography in biographies}

    def __call__(self, text, subject=None, id=None):
        return replace(self.answers[text], id=id)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, life):
    lin = life(
        "𠮷\r\n林文德，父林阿水。娶黃月娥，師事伊能嘉矩，友高峰、王明。",
        "林文德 林阿水 黃月娥 伊能嘉矩 高峰? 王明",
        "林文德 father 林阿水",
        "林文德 wife 黃月娥",
    )
    ino = life("伊能嘉矩，號梅陰，門人林文德、王明。", "伊能嘉矩 林文德 王明")
    subject = replace(ino[0], aliases=(Alias("梅陰", "art"),))
    lives = {
        "林/文 德#1.txt": lin,
        **{f"{number}.txt": life(f"某{number}傳。", f"某{number}") for number in range(FILLERS)},
        "ino.txt": replace(ino, people=(subject, *ino[1:]), subject=subject),
        MARKUP: life(f"{MARKUP}\ud800", MARKUP),
    }
    folder = tmp_path_factory.mktemp("report")
    (folder / "broken.pdf").write_bytes(b"not a PDF")
    sources = [folder / "broken.pdf", *(Document(id, biography.text) for id, biography in lives.items())]
    update_archive(sources, folder / "archive", Job(lambda: Known(lives.values()), workers=1), settings={})
    with Archive(folder / "archive") as archive:
        for language in ("en", "zh"):
            write_report(archive, folder / f"{language}.html", language=language)
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, folder):
    """The English report, offline; the test fails if it logs an error or asks for any other file."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or faults.append(request.url))
    page.goto((folder / "en.html").as_uri())
    page.wait_for_selector("article")
    yield page
    page.close()
    assert not faults


def test_the_same_archive_gives_the_same_file(folder, tmp_path):
    with Archive(folder / "archive") as archive:
        write_report(archive, tmp_path / "again.html")
        with pytest.raises(InputError):
            write_report(archive, tmp_path / "again.html", language="fr")
    assert (tmp_path / "again.html").read_bytes() == (folder / "zh.html").read_bytes()


def test_choosing_a_tie_shows_its_evidence(page):
    page.locator(".box", has_text="黃月娥").click()
    expect(page.locator("details[open] strong")).to_have_text("娶黃月娥")
    expect(page.locator(".text .evidence")).to_have_text(["娶", "黃月娥"])
    expect(page.locator(".line.chosen")).to_have_class("line marriage chosen")
    page.locator("summary", has_text="father").press("Enter")
    expect(page.locator("details[open] strong")).to_have_text("父林阿水")
    expect(page.locator(".text .evidence")).to_have_text(["父", "林阿水"])
    expect(page.locator(".line.chosen")).to_have_class("line descent chosen")


def test_a_name_leads_to_every_biography_of_that_person_and_back(page):
    page.locator(".text mark", has_text="伊能嘉矩").click()
    page.locator("details[open] a").click()
    appearances = page.locator("section", has_text="Appears in").locator(".card")
    expect(appearances.locator("strong")).to_have_text(["伊能嘉矩", "伊能嘉矩"])
    appearances.last.click()
    expect(page.locator(".text")).to_contain_text("號梅陰")
    expect(page.locator(".text .chosen")).to_have_text("伊能嘉矩")
    page.go_back()
    appearances.first.click()
    page.reload()  # the address alone is enough
    expect(page.locator("h2")).to_have_text("林文德")


@pytest.mark.parametrize(("query", "name"), [("黄月", "黃月娥"), ("梅阴", "伊能嘉矩"), (" 林 阿水", "林阿水")])
def test_search_finds_names_and_aliases_in_either_script(page, query, name):
    page.fill("#search", query)
    expect(page.locator("#list .name")).to_have_text([name])
    page.press("#search", "Enter")
    expect(page.locator("h2")).to_have_text(name)


def test_a_long_list_grows_as_it_is_scrolled(page):
    rows = page.locator("#list a")
    for count in (100, 200, FILLERS + 3):
        expect(rows).to_have_count(count)
        rows.last.scroll_into_view_if_needed()


def test_doubtful_items_can_be_listed_alone(page):
    page.check("#doubtful")
    expect(page.locator("#list .name")).to_have_text(["林文德"])
    page.locator("#tabs label", has_text="People").click()
    expect(page.locator("#list .name", has_text="高峰")).to_be_visible()
    page.locator("#list a", has_text="王明").last.click()
    expect(page.locator("section", has_text="May be the same").locator(".card")).to_contain_text("王明")


def test_markup_stays_text(page):
    page.fill("#search", "<img")
    page.click("#list a")
    expect(page.locator(".text")).to_have_text(f"{MARKUP}\ufffd")
    page.click(".text mark")
    page.click("details[open] a")
    expect(page.locator(".card")).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_unread_files_and_unknown_addresses_are_named(page, folder):
    page.click("#unread")
    expect(page.locator(".card")).to_contain_text("broken.pdf")
    page.goto((folder / "zh.html").as_uri() + "#person/%E0")
    expect(page.locator("main")).to_have_text("沒有符合的結果。")


def test_a_phone_needs_no_sideways_scrolling(page):
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("[document.documentElement, document.querySelector('main')].every(e => e.scrollWidth <= 375)")
