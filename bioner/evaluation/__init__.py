"""Score predictions against labels, in the biography format (`people`, `kin`) or the span format (`entities`)."""

from bioner.evaluation.run import evaluate, score
from bioner.evaluation.scores import Evaluation, Judgement, Score

__all__ = ["Evaluation", "Judgement", "Score", "evaluate", "score"]
