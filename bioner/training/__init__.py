"""Train models of your own. Training needs the extra `train`; what it writes runs without torch."""

from bioner.errors import require

require("torch", extra="train")
require("onnx", extra="train")

from bioner.training.context import train_context  # noqa: E402
from bioner.training.fit import Schedule  # noqa: E402
from bioner.training.from_labels import compare_encoders, train_tagger  # noqa: E402
from bioner.training.from_names import adapt_tagger  # noqa: E402
from bioner.training.relations import train_relations  # noqa: E402

__all__ = ["Schedule", "adapt_tagger", "compare_encoders", "train_context", "train_relations", "train_tagger"]
