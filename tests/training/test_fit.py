from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import torch
from torch import nn

from bioner import InputError
from bioner.recognize.tags import constraints
from bioner.training.crf import CRF
from bioner.training.fit import Schedule, fit, shuffled
from bioner.training.stream import Stream
from bioner.training.tagger import focal_loss, tag_loss, weighted_loss

SCHEDULE = Schedule(epochs=4, batch_size=4, learning_rate=0.1, device="cpu")


def train(schedule=SCHEDULE, dev_score=None, slope=2):
    """Fit a line, and give its weight after each scored epoch and at the end."""
    torch.manual_seed(0)
    network = nn.Sequential(nn.Dropout(0.2), nn.Linear(1, 1))
    xs = np.linspace(0, 1, 16, dtype=np.float32)[:, None]
    weights = []

    def score():
        weights.append(network[1].weight.item())
        return dev_score()

    def loss(x, y):
        return (network(x) - y).square().mean()

    fit(network, lambda rng: shuffled([xs, slope * xs], schedule, rng), loss, schedule, dev_score and score)
    return weights, network[1].weight.item()


def test_the_seed_decides_the_result():
    assert train() == train() != train(replace(SCHEDULE, seed=1))


def test_training_stops_early_and_keeps_the_best_epoch():
    weights, final = train(replace(SCHEDULE, epochs=9, patience=2), iter([0.1, 0.5, 0.4, 0.3, 0.9]).__next__)
    assert len(weights) == 4
    assert final == weights[1]


def test_a_network_that_finds_nothing_yet_goes_on():
    weights, _ = train(replace(SCHEDULE, patience=1), iter([0, 0, 0, 0.5]).__next__)
    assert len(weights) == 4


def test_an_interrupted_training_resumes_to_the_same_weights(tmp_path):
    schedule = replace(SCHEDULE, checkpoint=tmp_path / "new" / "run.pt")
    with pytest.raises(StopIteration):
        train(schedule, iter([1, 2]).__next__)
    weights, final = train(schedule, iter([3, 4]).__next__)
    assert len(weights) == 2
    assert final == train(SCHEDULE, iter([1, 2, 3, 4]).__next__)[1]


def test_a_checkpoint_of_another_run_is_refused_and_kept(tmp_path):
    schedule = replace(SCHEDULE, checkpoint=tmp_path / "run.pt")
    train(schedule)
    with pytest.raises(InputError, match="other data or settings"):
        train(schedule, slope=3)
    schedule.checkpoint.write_text("my notes", "utf-8")
    with pytest.raises(InputError, match="not a checkpoint"):
        train(schedule)
    assert schedule.checkpoint.read_text("utf-8") == "my notes"


@pytest.mark.parametrize("setting", [{"epochs": 0}, {"learning_rate": -1}, {"seed": -1}, {"device": "abacus"}])
def test_a_bad_schedule_is_refused(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        Schedule(**setting)


@pytest.mark.parametrize("length", [1, 2, 3, 4])
def test_both_forward_algorithms_sum_over_every_path(length):
    torch.manual_seed(length)
    crf, scores = CRF(["PER"]), torch.randn(1, length, 5).log_softmax(dim=-1)
    nn.init.normal_(crf.learned)
    steps = crf.learned.detach() + torch.from_numpy(constraints(["PER"]))
    paths = [
        sum(steps[path[at], path[at + 1]] + scores[0, at, path[at + 1]] for at in range(length))
        for path in product(range(5), repeat=length + 1)
    ]
    expected = pytest.approx(torch.stack(paths).logsumexp(dim=0).item(), abs=1e-4)
    assert crf._log_sum(scores).item() == expected
    assert crf._log_sum_by_halves(scores).item() == expected


def test_both_balanced_losses_favour_the_rare_and_hard_tag():
    stream = Stream.of("林" + "之" * 97, [(0, 1, "PER")])
    common, rare = torch.eye(5)[[0]], torch.eye(5)[[4]]
    scores = torch.tensor([[0.9, 0.01, 0.01, 0.01, 0.07]]).log()
    plain = tag_loss(scores, rare) / tag_loss(scores, common)
    for loss in (weighted_loss(stream), focal_loss):
        assert loss(scores, rare) / loss(scores, common) > 5 * plain
