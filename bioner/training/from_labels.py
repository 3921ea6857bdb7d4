"""Train a tagger on labelled text, and compare the encoders that it can have."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

import torch

from bioner.errors import InputError
from bioner.evaluation import Score
from bioner.features import Features
from bioner.labelled import Record
from bioner.model import ModelFolder
from bioner.recognize import Tagger
from bioner.recognize.ensemble import PERSON_LABELS
from bioner.recognize.windows import read_all
from bioner.training.fit import Schedule, as_network
from bioner.training.networks import DEFAULT_ENCODER, ENCODERS, Encoder, RecurrentTagger
from bioner.training.samples import Paths, StrPath, as_stream, labels_of, read_samples, split, values_of
from bioner.training.start import grown_tagger, new_tagger, open_tagger
from bioner.training.tagger import (
    dev_scorer,
    fit_stream,
    focal_loss,
    right_and_guessed,
    save_tagger,
    tag_loss,
    weighted_loss,
)
from bioner.training.vectors import read_vectors

if TYPE_CHECKING:
    import pandas as pd

logger = logging.getLogger(__name__)

Balance = Literal["weights", "focal"]

FROM_LABELS = Schedule(batch_size=16)
# A tagger that already has the tags learns slowly, so that it forgets little.
_RATE_FOR_KNOWN_TAGS, _RATE_FOR_NEW_TAGS = 1.5e-3, 1e-2
_ENOUGH_TO_HOLD_OUT = 200  # a tenth of fewer samples would pick the best epoch by chance


def train_tagger(
    data: Paths,
    out: StrPath,
    *,
    dev: Paths = (),
    base: StrPath | None = None,
    from_scratch: bool = False,
    encoder: str | None = None,
    embeddings: StrPath | None = None,
    feature_column: int | None = None,
    person_label: str | None = None,
    balance: Balance | None = None,
    schedule: Schedule | None = None,
) -> Tagger:
    """Fine-tune the bundled tagger, or train a new one; write it to the folder `out`, and load it from there.

    Args:
        data: column files, or JSON Lines of biographies or of spans.
        dev: files that pick the best epoch. By default a tenth of `data` does, if it has 200 samples or more.
        base: a tagger of your own to fine-tune instead.
        from_scratch: start from no tagger. Only then can `encoder` and `embeddings` be chosen.
        encoder: [bi]lstm or [bi]gru, then perhaps -attention and -crf. The default is bilstm-crf.
        embeddings: a word2vec or GloVe text file.
        feature_column: a further column of the column files to read, counted from 1.
        person_label: the type that marks people in `data`, to be renamed PER.
        balance: favour rare tags, by class "weights" or "focal" loss.
    """
    if from_scratch and base:
        raise InputError("Start from a base model or from scratch, not both.")
    if not from_scratch and (encoder or embeddings):
        raise InputError("A trained tagger keeps its encoder and embeddings. To choose them, train from scratch.")
    schedule = schedule or FROM_LABELS
    samples, held_out = (read_samples(paths, feature_column, person_label) for paths in (data, dev))
    labels = labels_of(samples, person_label)
    if not held_out and len(samples) >= _ENOUGH_TO_HOLD_OUT:
        samples, held_out = split(samples, 10, 0, schedule.seed)
    torch.manual_seed(schedule.seed)
    if from_scratch:
        choices = Encoder.named(encoder) if encoder else DEFAULT_ENCODER
        network, features = new_tagger(samples, labels, choices, read_vectors(embeddings) if embeddings else None)
    else:
        texts = (sample["text"] for sample in samples)
        model = open_tagger(base)
        network, features = grown_tagger(model, texts, labels, values_of(samples))
        if set(labels) <= {*model.manifest["labels"], *PERSON_LABELS}:
            schedule = schedule.or_rate(_RATE_FOR_KNOWN_TAGS)
    folder = ModelFolder.reserve(out, "tagger")
    _fit(network, features, labels, samples, held_out, balance, schedule)
    return save_tagger(network, features, labels, folder)


def _fit(
    network: RecurrentTagger,
    features: Features,
    labels: Sequence[str],
    samples: Sequence[Record],
    held_out: Sequence[Record],
    balance: Balance | None,
    schedule: Schedule,
) -> None:
    stream = as_stream(samples, labels, features)
    losses = {None: tag_loss, "weights": weighted_loss(stream), "focal": focal_loss}
    if balance not in losses:
        raise InputError(f"balance must be weights or focal, not {balance!r}.")
    score = dev_scorer(network, features, as_stream(held_out, labels, features), labels) if held_out else None
    fit_stream(network, features, stream, schedule.or_rate(_RATE_FOR_NEW_TAGS), score, losses[balance])


def compare_encoders(
    data: Paths,
    encoders: Iterable[str] = ENCODERS,
    *,
    folds: int = 5,
    embeddings: StrPath | None = None,
    feature_column: int | None = None,
    balance: Balance | None = None,
    schedule: Schedule | None = None,
) -> pd.DataFrame:
    """Cross-validate taggers trained from scratch: a row of scores for each encoder and type, and one for all types.

    Every sample is tested once, by a tagger that trained for all its epochs on the other folds; counts are pooled.
    """
    import pandas as pd

    choices = [Encoder.named(name) for name in ([encoders] if isinstance(encoders, str) else encoders)]
    schedule = replace(schedule or FROM_LABELS, checkpoint=None)
    samples = read_samples(data, feature_column)
    labels = labels_of(samples)
    if not 2 <= folds <= len(samples):
        raise InputError(f"The folds must be from 2 to the number of samples ({len(samples)}), not {folds}.")
    vectors = read_vectors(embeddings) if embeddings else None
    rows = []
    for encoder in choices:
        true: set[tuple[int, int, int, str]] = set()
        guessed: set[tuple[int, int, int, str]] = set()
        for fold in range(folds):
            logger.info("%s, fold %d of %d", encoder, fold + 1, folds)
            train, test = split(samples, folds, fold, schedule.seed)
            torch.manual_seed(schedule.seed)
            network, features = new_tagger(train, labels, encoder, vectors)
            _fit(network, features, labels, train, (), balance, schedule)
            truth = as_stream(test, labels, features)
            scores = read_all(as_network(network), truth.ids(features))
            wanted, found = right_and_guessed(scores, truth, labels, network.crf.transitions.numpy(force=True))
            true |= {(fold, *span) for span in wanted}
            guessed |= {(fold, *span) for span in found}
        for name, counted in (*((label, [label]) for label in labels), ("all", labels)):
            verdicts = (true & guessed, guessed - true, true - guessed)
            score = Score(*(sum(span[-1] in counted for span in spans) for spans in verdicts))
            rows.append((str(encoder), name, score.precision, score.recall, score.f1, score.labelled))
    return pd.DataFrame(rows, columns=["encoder", "type", "precision", "recall", "f1", "labelled"])
