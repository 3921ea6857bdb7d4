"""People and family ties from Chinese biographies."""

from bioner.errors import BionerError, InputError, MissingExtraError
from bioner.extractor import Extractor, extract_people
from bioner.lexicon import Lexicon, Lexicons
from bioner.recognize import Tagger
from bioner.types import Alias, Biography, Dropped, Mention, Person, Span, Tie

__all__ = [
    "Alias",
    "Biography",
    "BionerError",
    "Dropped",
    "Extractor",
    "InputError",
    "Lexicon",
    "Lexicons",
    "Mention",
    "MissingExtraError",
    "Person",
    "Span",
    "Tagger",
    "Tie",
    "extract_people",
]
