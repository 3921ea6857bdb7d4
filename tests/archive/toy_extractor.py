"""A real but tiny extractor, so that these tests do not move with the bundled models. Workers import it by name."""

import os
import re
import time
from pathlib import Path

from bioner.errors import InputError
from bioner.types import Biography, Mention, Person, Tie

NAMES = ("林文德", "林阿水", "陳氏", "黃月娥", "建國", "伊能嘉矩", "公正", "張添財")
TERMS = {"父": "father", "母": "mother", "娶": "wife", "子": "son"}


class ToyExtractor:
    """Finds listed names, and a tie to the first person from the word before a name.

    A text with DIE ends the process; with DIE-ONCE, only if `notes` has no record of that. With WAIT it blocks
    while `notes` has a file called hold. Each call leaves its process id in `notes`.
    """

    def __init__(self, names=NAMES, notes=None):
        self.names, self.notes = sorted(names, key=len, reverse=True), notes and Path(notes)
        self.fingerprint = repr((self.names, notes))

    def __call__(self, text, subject=None, id=None):
        self._misbehave(text)
        mentions = {}
        for match in re.finditer("|".join(map(re.escape, self.names)), text):
            mentions.setdefault(match[0], []).append(Mention(*match.span(), match[0]))
        people = tuple(Person(name, tuple(m), confidence=min(0.3 * len(name), 0.99)) for name, m in mentions.items())
        kinship = tuple(
            Tie(people[0], TERMS[term], person, None, term, m.start - 1, m.end, term + m.text, "toy", person.confidence)
            for person in people[1:]
            for m in person.mentions
            if (term := text[m.start - 1]) in TERMS
        )
        return Biography(text, people, kinship, people[0] if people else None, id)

    def _misbehave(self, text):
        if self.notes:
            (self.notes / f"{os.getpid()}.pid").touch()
        if "DIE-ONCE" in text:
            if not (self.notes / "died").exists():
                (self.notes / "died").touch()
                os._exit(9)
        elif "DIE" in text:
            os._exit(9)
        if "REFUSE" in text:
            raise InputError("The text is refused.")
        if "CRASH" in text:
            raise KeyError("a bug")
        if "SLOW" in text and self.notes:
            time.sleep(0.6)  # past the interval between commits
        while "WAIT" in text and self.notes and (self.notes / "hold").exists():
            (self.notes / "waiting").touch()
            time.sleep(0.02)
