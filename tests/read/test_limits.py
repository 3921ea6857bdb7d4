"""Input past a stated limit is refused before it fills the memory."""

import subprocess
import sys
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from bioner.read import streams

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
from bioner.errors import InputError
from bioner.read import read_file
for path in sys.argv[1:]:
    try:
        list(read_file(path))
    except InputError as error:
        print(error)
"""


def write_package(path, part, head, unit, size):
    chunk = unit * (streams.MB // len(unit))
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as package, package.open(part, "w") as stream:
        stream.writelines([head, *[chunk] * (size // len(chunk) + 1)])


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_files_past_a_limit_are_refused_within_400_mb(tmp_path):
    sizes = {"a.pdf": streams.MAX_FILE_BYTES, "a.txt": streams.MAX_PROSE_BYTES, "a.md": streams.MAX_MARKDOWN_BYTES}
    for name, size in sizes.items():
        with (tmp_path / name).open("wb") as stream:
            stream.truncate(size + 1)
    write_package(tmp_path / "a.xlsx", "xl/workbook.xml", b"", b" ", streams.MAX_UNPACKED_BYTES)
    write_package(tmp_path / "a.docx", "word/document.xml", b"", b" ", streams.MAX_UNPACKED_BYTES)
    paragraph = f"<p><t>{'林' * 2000}</t></p>".encode()
    write_package(tmp_path / "b.docx", "word/document.xml", b"<body>", paragraph, 2 * streams.MAX_PROSE_BYTES)
    (tmp_path / "b.txt").write_bytes(b"a\n" * (streams.MAX_LINES + 1))
    (tmp_path / "a.csv").write_bytes(b"a" * (streams.MAX_LINE_CHARACTERS + 1))
    (tmp_path / "b.csv").write_bytes(b"a," * streams.MAX_COLUMNS + b"a\n")
    limits = {
        "a.pdf": "1,000 MB",
        "a.txt": "50 MB",
        "a.md": "10 MB",
        "a.xlsx": "300 MB",
        "a.docx": "300 MB",
        "b.docx": "50 MB",
        "b.txt": "1,000,000 lines",
        "a.csv": "30,000,000 characters",
        "b.csv": "16,384 cells",
    }
    errors = subprocess.check_output([sys.executable, "-c", CAPPED, *limits], cwd=tmp_path, text=True).splitlines()
    for error, (name, limit) in zip(errors, limits.items(), strict=True):
        assert error.startswith(f"{name}: ")
        assert f"over the limit of {limit}" in error
