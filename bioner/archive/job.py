"""The two stages of a job, files to documents and documents to biographies, in a form that workers can take."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from os import stat_result
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from bioner.archive.database import digest
from bioner.archive.workers import Failure, Workers
from bioner.errors import BionerError, InputError
from bioner.read import Document, read_file
from bioner.types import Biography

if TYPE_CHECKING:
    from bioner.extractor import Extractor

Result = TypeVar("Result")

_built: dict[str, Extractor] = {}  # this process's latest extractor, by fingerprint; extractors do not pickle


class File(NamedTuple):
    """A file to read, and the name that the ids of its documents start with."""

    path: Path
    name: str

    def status(self) -> stat_result | None:
        """None for a file that is out of reach; reading it will say why."""
        try:
            return self.path.stat()
        except OSError:
            return None


class _Recipe(NamedTuple):
    """How a worker comes by the job's extractor."""

    make: Callable[[], Extractor]
    fingerprint: str

    def extractor(self) -> Extractor:
        if extractor := _built.get(self.fingerprint):
            return extractor
        try:
            extractor = self.make()
        except (BionerError, OSError) as error:
            raise BionerError(f"A worker could not load the extractor: {error}") from error
        if _fingerprint(extractor) != self.fingerprint:
            raise BionerError("A worker has another version of bioner or of the model. Install the same one on each.")
        return _keep(extractor)

    def extract(self, convert: Callable[[Biography], Result], document: Document) -> Result:
        return convert(self.extractor()(document.text, subject=document.subject, id=document.id))


class Job:
    """How to read and extract. `make_extractor` is called once here, to check the settings, and once in each worker."""

    def __init__(
        self,
        make_extractor: Callable[[], Extractor],
        *,
        encoding: str | None = None,
        text_column: str | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        if workers is not None and workers < 1:
            raise InputError(f"The number of workers must be 1 or more, not {workers}.")
        try:
            "".encode(encoding or "utf-8")
        except LookupError:
            raise InputError(f"There is no encoding {encoding!r}. Try utf-8, utf-16, cp950 or gb18030.") from None
        extractor = make_extractor()
        self.fingerprint = _fingerprint(extractor)
        self._recipe, self._workers = _Recipe(make_extractor, self.fingerprint), Workers(workers)
        self.encoding, self.text_column, self.workers, self.scheduler = encoding, text_column, workers, scheduler
        _keep(extractor)

    def read(self, files: Iterable[File]) -> Iterator[tuple[File, list[Document] | Failure]]:
        """Each file with its documents. Files are read on this machine, also when a cluster extracts."""
        read = partial(_read, encoding=self.encoding, text_column=self.text_column)
        return self._workers.map(read, files, weigh=_file_weight)

    def extract(
        self, documents: Iterable[Document], convert: Callable[[Biography], Result]
    ) -> Iterator[tuple[Document, Result | Failure]]:
        """Each document with its biography, which the worker `convert`s to spare the parent the time."""
        extract = partial(self._recipe.extract, convert)
        return self._workers.map(extract, documents, weigh=_text_weight, scheduler=self.scheduler)

    def close(self) -> None:
        """End the workers, which the two stages share."""
        self._workers.close()


def _fingerprint(extractor: Extractor) -> str:
    """The extractor's own, with the names of its steps, so that `classic()` never reuses the default's results."""
    steps = (step for kind in ("recognizers", "filters", "relaters") for step in getattr(extractor, kind, ()))
    return digest(extractor.fingerprint, [getattr(step, "__qualname__", type(step).__qualname__) for step in steps])


def _keep(extractor: Extractor) -> Extractor:
    _built.clear()
    _built[_fingerprint(extractor)] = extractor
    return extractor


def _read(file: File, *, encoding: str | None, text_column: str | None) -> list[Document]:
    return list(read_file(file.path, encoding=encoding, text_column=text_column, name=file.name))


def _file_weight(file: File) -> int:
    return 50 + (status.st_size // 20 if (status := file.status()) else 0)


def _text_weight(document: Document) -> int:
    return 50 + len(document.text)
