"""Fit the weights of the signs that choose a text's subject, and the subject's surname."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from bioner.group import enrol, subject, surname
from bioner.group.signs import Rival, Signs
from bioner.labelled import Record, names_of, plain_name
from bioner.lexicon import Lexicons
from bioner.training.stream import project
from bioner.types import Span

Choice = tuple[list[Signs], int]  # the rivals' signs, and the right one's number from 1; 0 is none of them


def fit_signs(records: Iterable[Record]) -> tuple[dict[str, float], dict[str, float]]:
    """The weights for subjects and for surnames, each with its "enough"."""
    lexicons, subjects, surnames = Lexicons(), [], []
    for record in records:
        spans = [Span(start, end) for start, end, _ in project(record)[0]]
        roster, _ = enrol(record["text"], spans, lexicons)
        entries, own = roster.entries, next((e for e in record["people"] if e["name"] == record["subject"]), None)
        claims = subject.subject_claims(roster.key, entries, lexicons)
        right = next((entry for entry in entries if own and entry.name in names_of(own)), None)
        # Loose sentences have no subject in the labels, even where they open a life.
        opens = any(signs["opens the text"] or signs["introduced"] for signs in claims.values())
        if right in claims or not (own or opens):
            subjects.append(_choice(claims, right))
        if own and right and roster.is_given_only(right):
            rivals = surname.surname_claims(roster.text, entries, right, lexicons)
            surnames.append(_choice(rivals, plain_name(own).removesuffix(right.name)))
    return _fit(subjects, list(subject.WEIGHTS)), _fit(surnames, list(surname.WEIGHTS))


def _choice(rivals: Mapping[Rival, Signs], right: Rival | None) -> Choice:
    return list(rivals.values()), next((number for number, rival in enumerate(rivals, 1) if rival == right), 0)


def _fit(choices: Sequence[Choice], names: Sequence[str]) -> dict[str, float]:
    """Logistic regression over each choice's rivals, in which "enough" is the claim of choosing nobody."""
    names = [*names, "enough"]
    tables = [
        torch.tensor([[float(signs.get(name, 0)) for name in names] for signs in [{"enough": 1.0}, *rivals]])
        for rivals, _ in choices
    ]
    signs, right = pad_sequence(tables, batch_first=True), torch.tensor([number for _, number in choices])
    weights = torch.zeros(len(names), requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=500, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        claims = (signs @ weights).masked_fill(~signs.any(dim=-1), -1e4)
        value = torch.nn.functional.cross_entropy(claims, right, reduction="sum") + weights[:-1].square().sum() / 4
        value.backward()  # type: ignore[no-untyped-call]
        return value

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return {name: round(weight, 1) for name, weight in zip(names, weights.tolist(), strict=True)}
