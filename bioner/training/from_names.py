"""Adapt the tagger to an archive, from its raw texts and a list of some of its names."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import torch

from bioner.model import ModelFolder
from bioner.recognize import Tagger
from bioner.training.fit import Schedule
from bioner.training.matching import Matches, match_names
from bioner.training.samples import StrPath
from bioner.training.start import grown_tagger, open_tagger
from bioner.training.stream import Stream
from bioner.training.tagger import fit_stream, save_tagger

ADAPTING = Schedule(epochs=2)
_OPINION_WEIGHT = 0.1  # of the tagger's own opinion, against a matched name's 1


def adapt_tagger(
    texts: Iterable[str], names: Iterable[str], out: StrPath, *, schedule: Schedule | None = None
) -> Tagger:
    """Fine-tune the bundled tagger on the matches of `names`; write it to the folder `out`, and load it from there."""
    schedule = schedule or ADAPTING
    model = open_tagger(None)
    matches = match_names(texts, names, model)
    folder = ModelFolder.reserve(out, "tagger")
    torch.manual_seed(schedule.seed)
    network, features = grown_tagger(model, [matches.key], ["PER"])
    fit_stream(network, features, partly_known(matches), schedule)
    return save_tagger(network, features, ["PER"], folder)


def partly_known(matches: Matches) -> Stream:
    """The names as certain. What is not listed is never tagged O for that: it keeps the tagger's opinion, weakly."""
    stream = Stream.of(matches.key, [(start, end, "PER") for start, end in matches.names])
    rest = np.flatnonzero(stream.targets[: len(matches.key), 0])
    stream.targets[rest] = _OPINION_WEIGHT * matches.chances[rest]
    return stream
