"""What the biographies that were reviewed in full give: labels, and the models' accuracy on this archive."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import sqrt
from os import PathLike

from bioner.archive import Archive
from bioner.archive.database import digest, pack
from bioner.archive.sheets import write_lines
from bioner.errors import InputError
from bioner.labelled import Record
from bioner.review.workbook import done_texts, labels, subject_label
from bioner.types import Biography

_MEASURES = ("people", "full names", "kin")
_Z = 1.96  # for 95% intervals


@dataclass(frozen=True, slots=True)
class Estimate:
    """A share of `total` items, with its 95% interval."""

    value: float
    low: float
    high: float
    total: int

    def __str__(self) -> str:
        return (
            f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f}, n={self.total})" if self.total else "none to count"
        )


def estimate(counts: Sequence[tuple[int, int]]) -> Estimate:
    """Wilson's interval from the right and total items of each biography, widened as far as errors cluster."""
    total = sum(items for _, items in counts)
    if not total:
        return Estimate(0.0, 0.0, 1.0, 0)
    share = sum(right for right, _ in counts) / total
    scatter = sum((right - share * items) ** 2 for right, items in counts) * len(counts) / max(len(counts) - 1, 1)
    # The number of independent items that would vary as much as these do (Kish's effective sample size).
    size = min(total, share * (1 - share) * total**2 / scatter) if scatter else total
    centre = share + _Z**2 / (2 * size)
    margin = _Z * sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2))
    low, high = ((centre + sign * margin) / (1 + _Z**2 / size) for sign in (-1, 1))
    return Estimate(share, max(0.0, min(low, share)), min(1.0, max(high, share)), total)


@dataclass(frozen=True, slots=True)
class Accuracy:
    """How well the models, before corrections, read a random sample of `biographies`."""

    biographies: int
    precision: dict[str, Estimate]
    recall: dict[str, Estimate]

    def __str__(self) -> str:
        lines = (f"{name:11}precision {self.precision[name]}  recall {self.recall[name]}" for name in self.precision)
        return "\n".join([f"The models on {self.biographies} random biographies, with 95% intervals:", *lines])


def to_labels(biography: Biography) -> Record:
    """A biography in the format that `bioner evaluate` and `bioner train` read."""
    names, people = labels(biography), []
    for name, person in zip(names, biography, strict=True):
        aliases = [[alias.text, alias.kind] for alias in person.aliases]
        known = {person.name, *(alias.text for alias in person.aliases)}
        forms = list(dict.fromkeys(mention.text for mention in person.mentions if mention.text not in known))
        years = {"born": person.born, "died": person.died} if person is biography.subject else {}
        people.append({key: v for key, v in {"name": name, "forms": forms, "aliases": aliases, **years}.items() if v})
    kin = [[names[person], tie.relation, names[relative]] for person, relative, tie in biography.numbered_kinship()]
    subject = subject_label(biography) or None
    return {"id": biography.id, "text": biography.text, "subject": subject, "people": people, "kin": kin}


def _reviewed(archive: Archive, *, sampled_only: bool) -> Iterator[Biography]:
    """The biographies that were marked done; of copies of one text, the first."""
    texts = {text for text, sampled in done_texts(archive).items() if sampled or not sampled_only}
    for entry in archive.entries() if texts else ():
        if (text := digest(entry.document.text)) in texts:
            texts.remove(text)
            yield entry.biography


def write_labels(archive: Archive, path: str | PathLike[str]) -> None:
    """Write the biographies that were marked done as JSON Lines of labels."""
    archive.check_target(path)
    lines = [pack(to_labels(biography)) for biography in _reviewed(archive, sampled_only=False)]
    if not lines:
        raise InputError(f"No biography is marked done. Review some first: bioner review {archive.folder} --sample 30")
    write_lines(path, lines)


def accuracy(archive: Archive) -> Accuracy | None:
    """Score what the models now find against the sampled biographies that were marked done, if there are any."""
    from bioner.evaluation import score

    labelled = list(_reviewed(archive, sampled_only=True))
    if not labelled:
        return None
    scores = [score([to_labels(biography)], [archive.uncorrected(str(biography.id))]) for biography in labelled]
    counts = {measure: [each[measure] for each in scores] for measure in _MEASURES}
    return Accuracy(
        len(labelled),
        precision={name: estimate([(s.right, s.right + s.wrong) for s in counts[name]]) for name in counts},
        recall={name: estimate([(s.right, s.labelled) for s in counts[name]]) for name in counts},
    )
