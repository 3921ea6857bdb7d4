"""People and family ties from Chinese biographies."""

from importlib import import_module
from typing import TYPE_CHECKING

from bioner.errors import BionerError, InputError, MissingExtraError
from bioner.types import Alias, Biography, Dropped, Mention, Person, Span, Tie

# These names are imported when first used, so that `import bioner` is quick.
_HOMES = {
    "Archive": "archive",
    "Extractor": "extractor",
    "Family": "family",
    "KinshipReader": "relate",
    "Lexicon": "lexicon",
    "Lexicons": "lexicon",
    "RelationClassifier": "relate",
    "Tagger": "recognize",
    "evaluate": "evaluation",
    "extract_archive": "archive",
    "extract_people": "extractor",
}

if TYPE_CHECKING:
    from bioner.archive import Archive, extract_archive
    from bioner.evaluation import evaluate
    from bioner.extractor import Extractor, extract_people
    from bioner.family import Family
    from bioner.lexicon import Lexicon, Lexicons
    from bioner.recognize import Tagger
    from bioner.relate import KinshipReader, RelationClassifier
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'bioner' has no attribute {name!r}")
        return getattr(import_module(f"bioner.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})


__all__ = [
    "Alias",
    "Archive",
    "Biography",
    "BionerError",
    "Dropped",
    "Extractor",
    "Family",
    "InputError",
    "KinshipReader",
    "Lexicon",
    "Lexicons",
    "Mention",
    "MissingExtraError",
    "Person",
    "RelationClassifier",
    "Span",
    "Tagger",
    "Tie",
    "evaluate",
    "extract_archive",
    "extract_people",
]
