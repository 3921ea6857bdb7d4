"""Families and archives built from given ties, so that nothing here depends on a model."""

import re
from dataclasses import replace

import pytest

from bioner.archive import Archive
from bioner.archive.job import Job
from bioner.archive.run import update_archive
from bioner.read import Document
from bioner.types import Alias, Biography, Mention, Person, Tie


def _life(ties, *people, text=None, id="life.txt"):
    """A biography of ties such as "A father B F; A uncle C", whose text they are unless another is given."""
    text = ties if text is None else text
    rows = [tie.split() for tie in ties.split(";") if tie]
    known = {person.name: person for person in people}
    for name in dict.fromkeys([*known, *(name for row in rows for name in (row[0], row[2]))]):
        mentions = tuple(Mention(*match.span(), name) for match in re.finditer(re.escape(name), text))
        known[name] = replace(known.get(name, Person(name)), mentions=mentions)
    kinship = []
    for person, relation, relative, *code in rows:
        end = max(text.find(relative) + len(relative), 0)
        start = max(text.find(relative) - 1, 0)
        where = {"start": start, "end": end, "evidence": text[start:end]}
        kinship.append(Tie(known[person], relation, known[relative], *code, **where))
    return Biography(text, tuple(known.values()), tuple(kinship), next(iter(known.values()), None), id)


class _Replay:
    fingerprint = "replay"

    def __init__(self, biographies):
        self.biographies = {biography.id: biography for biography in biographies}

    def __call__(self, text, subject=None, id=None):
        return self.biographies[id]


@pytest.fixture(scope="session")
def life():
    return _life


@pytest.fixture(scope="session")
def archive_of(tmp_path_factory):
    def build(*biographies, pages=()):
        folder = tmp_path_factory.mktemp("archive")
        documents = [Document(one.id, one.text, path=one.id, pages=pages) for one in biographies]
        update_archive(documents, folder, Job(lambda: _Replay(biographies), workers=1), settings={})
        return folder

    return build


@pytest.fixture(scope="session")
def archive(archive_of):
    """Two lives of one family, which state the tie between father and son from either side."""
    father = Person("林文德", aliases=(Alias("子明", "courtesy"),), sex="male", born=1901, died=1975)
    son = Person("林建國", aliases=(Alias("治平", "courtesy"),), sex="male", born=1930, native_place="臺北士林")
    first = _life(
        "林文德 father 林阿水 F;林文德 wife 黃月娥 W;林文德 son 林建國 S1;林文德 son_in_law 張添財 DH",
        father,
        son,
        Person("伊能嘉矩"),
        text="林文德（1901-1975），字子明。父林阿水。\n曾師事伊能嘉矩。娶黃月娥，子林建國，婿張添財。",
        id="a.pdf",
    )
    second = _life("林建國 father 林文德 F", son, father, text="林建國，字治平，1930年生。父林文德。", id="b.pdf")
    with Archive(archive_of(first, second, pages=((0, 7), (22, 8)))) as opened:
        yield opened
