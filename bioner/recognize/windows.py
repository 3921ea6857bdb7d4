"""Networks read windows of equal width, so that a batch needs no masks and holds one text only."""

from __future__ import annotations

import numpy as np

from bioner.model import Floats, Ints, Network

# What stands before and after a text, in training as in use.
BREAK = "\n\n"
_ROWS = 64


def read_windows(network: Network, ids: Ints, starts: Ints, width: int) -> Floats:
    """The network's scores for the window at each start."""
    rows = (starts[first : first + _ROWS, None] + np.arange(width) for first in range(0, len(starts), _ROWS))
    return np.concatenate([network(ids[positions]) for positions in rows])


def read_all(network: Network, ids: Ints, *, width: int = 200, margin: int = 10) -> Floats:
    """Scores for every character, each from a window in which it has `margin` characters on either side."""
    if len(ids) <= width:
        scores: Floats = network(ids[None])[0]
        return scores
    count = -(-(len(ids) - 2 * margin) // (width - 2 * margin))
    step = -(-(len(ids) - 2 * margin) // count)
    width = step + 2 * margin
    starts = np.minimum(np.arange(count) * step, len(ids) - width)
    windows = read_windows(network, ids, starts, width)
    cores = windows[:-1, margin : margin + step].reshape(-1, windows.shape[-1])
    return np.concatenate([windows[0, :margin], cores, windows[-1, margin + len(cores) - starts[-1] :]])
