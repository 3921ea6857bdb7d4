"""How quickly the report of an archive is written, opens and answers: ``python benchmarks/report.py ARCHIVE``.

``benchmarks/exports.py DATA --keep DIR`` leaves a large archive in DIR/5000. This needs `chromium` on PATH.
"""

from __future__ import annotations

import argparse
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from bioner.archive import Archive
from bioner.display import write_report


@contextmanager
def timed(step: str) -> Iterator[None]:
    """Print a row of the table."""
    start = time.perf_counter()
    yield
    print(f"| {step} | {time.perf_counter() - start:.2f} s |")


def use(page: Page, report: Path) -> None:
    """Do what a reader does first."""
    with timed("open"):
        page.goto(report.as_uri())
        page.wait_for_selector("article")
    page.locator("#tabs label").last.click()
    with timed("search the people"):
        page.fill("#search", "王")
    with timed("show a person's biographies"):
        page.press("#search", "Enter")
        page.wait_for_selector(".card")


def photograph(page: Page, report: Path, picture: Path) -> None:
    """Take a picture of the biography with the largest tree, with one tie chosen."""
    page.goto(report.as_uri())
    page.wait_for_selector("article")
    sizes = {}
    for row in page.locator("#list a").all():
        row.click()
        row.and_(page.locator("[aria-current=true]")).wait_for()
        sizes[page.url] = page.locator(".box").count()
    page.goto("about:blank")
    page.goto(max(sizes, key=sizes.__getitem__))
    page.wait_for_selector(".trees")
    height = page.evaluate("document.querySelector('.trees').getBoundingClientRect().bottom")
    page.set_viewport_size({"width": 1360, "height": round(height) + 32})
    page.locator(".box[data-tie]").last.click()
    page.screenshot(path=picture)


def main() -> None:
    """Print a Markdown table, or take the picture for the docs."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--screenshot", type=Path, help="save a picture of a small archive's report instead")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, Archive(options.archive) as archive, sync_playwright() as playwright:
        report = Path(scratch, "report.html")
        print(f"| {len(archive):,} biographies | |\n|---|--:|")
        with timed("write"):
            write_report(archive, report, language="en")
        print(f"| size | {report.stat().st_size / 1e6:.1f} MB |")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1360, "height": 900}, device_scale_factor=2, offline=True)
        if options.screenshot:
            photograph(page, report, options.screenshot)
        else:
            use(page, report)


if __name__ == "__main__":
    main()
