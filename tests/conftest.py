import re
from pathlib import Path

import pytest
from hypothesis import settings

from bioner import Extractor, Span
from bioner.labelled import read_records
from bioner.relate.grammar import Grammar

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def unmark(marked, confidence=1.0):
    """The text and spans of 父[林阿水]."""
    found = enumerate(re.finditer(r"\[.+?\]", marked))
    spans = [Span(name.start() - 2 * n, name.end() - 2 * n - 2, confidence=confidence) for n, name in found]
    return re.sub(r"[][]", "", marked), spans


@pytest.fixture(scope="session")
def marked():
    return unmark


@pytest.fixture(scope="session")
def read():
    """The pipeline without a model: the names are those in square brackets, and the ties are the grammar's."""

    def read(marked, *, subject=None, confidence=1.0, **options):
        text, spans = unmark(marked, confidence)
        extractor = Extractor(**{"recognizers": [lambda _: spans], "relaters": [Grammar()]} | options)
        return extractor(text, subject=subject)

    return read


@pytest.fixture(scope="session")
def sample_path():
    return Path(__file__).parents[1] / "examples" / "labelled.jsonl"


@pytest.fixture(scope="session")
def sample_texts(sample_path):
    return [record["text"] for record in read_records(sample_path)]


@pytest.fixture(scope="session")
def default_extractor():
    return Extractor()


@pytest.fixture(scope="session")
def classic_extractor():
    return Extractor.classic()
