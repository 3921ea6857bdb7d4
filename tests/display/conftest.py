from collections.abc import Callable

import pytest

from bioner.relations import RELATIONS
from bioner.types import Biography, Mention, Person, Tie


def build(text: str, names: str, *ties: str) -> Biography:
    """A biography from its names, the subject's first, and ties such as "林文德 son 林建國 S1"; ? marks a doubt."""
    rows = [tie.removesuffix("?").split() for tie in ties]
    sexes = {row[2]: RELATIONS[row[1]].sex for row in rows}
    people = {}
    for written in names.split():
        name = written.removesuffix("?")
        mentions = tuple(Mention(at, at + len(name), name) for at in range(len(text)) if text.startswith(name, at))
        people[name] = Person(name, mentions, sex=sexes.get(name), confidence=1.0 if name == written else 0.4)
    kinship = []
    for tie, (person, relation, relative, *code) in zip(ties, rows, strict=True):
        start, end = (max(0, text.find(relative) - 1), text.find(relative) + len(relative)) if text else (0, 0)
        details = (code[0] if code else RELATIONS[relation].code, None, start, end, text[start:end], "grammar")
        kinship.append(Tie(people[person], relation, people[relative], *details, 0.4 if tie.endswith("?") else 1.0))
    return Biography(text, tuple(people.values()), tuple(kinship), next(iter(people.values()), None))


@pytest.fixture(scope="session")
def life() -> Callable[..., Biography]:
    return build
