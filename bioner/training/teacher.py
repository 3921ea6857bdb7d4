"""BERT as a teacher: it reads one token a character, and lends its weights to the networks that ship."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from bioner.errors import require
from bioner.features import Vocabulary, code_points
from bioner.recognize.huggingface import CharacterTokens
from bioner.training.networks import TransformerLayer, TransformerTagger

BASE = "google-bert/bert-base-chinese"


class Teacher(nn.Module):
    """A Hugging Face token classifier over folded code points."""

    def __init__(self, name: str | Path, labels: list[str]) -> None:
        super().__init__()
        require("transformers", extra="transformers")
        from transformers import AutoModelForTokenClassification, AutoTokenizer

        self.tokenizer: Any = AutoTokenizer.from_pretrained(name)
        self.model: Any = AutoModelForTokenClassification.from_pretrained(name, id2label=dict(enumerate(labels)))
        self.encode = CharacterTokens(self.tokenizer)

    def forward(self, tokens: Tensor) -> Tensor:
        """Log-probabilities of the labels, for each token."""
        opened = functional.pad(tokens, (1, 0), value=self.tokenizer.cls_token_id)
        outputs = self.model(functional.pad(opened, (0, 1), value=self.tokenizer.sep_token_id).long())
        return functional.log_softmax(outputs.logits[:, 1:-1].float(), dim=-1)

    def shorten(self, *, layers: int, frozen: int) -> None:
        """Make it affordable on a CPU: only the first `layers`, the `frozen` lowest untrained, and no dropout."""
        bert = self.model.bert
        bert.encoder.layer, self.model.config.num_hidden_layers = bert.encoder.layer[:layers], layers
        nn.ModuleList([bert.embeddings, *bert.encoder.layer[:frozen]]).requires_grad_(False)
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = 0

    def save(self, folder: Path) -> None:
        """Write an ordinary Hugging Face model."""
        self.model.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def character_vectors(self, vocabulary: Vocabulary, width: int | None = None) -> Tensor:
        """BERT's embedding for each id of `vocabulary`, reduced to its `width` principal components if asked."""
        tokens = np.append(self.tokenizer.unk_token_id, self.encode(code_points(vocabulary.characters)))
        vectors: Tensor = self.model.get_input_embeddings().weight.detach().cpu()[torch.from_numpy(tokens)]
        if width is None:
            return vectors
        reduced: Tensor = torch.linalg.svd(vectors - vectors.mean(dim=0), full_matrices=False)[0][:, :width]
        return reduced / reduced.std()

    @torch.no_grad()
    def lend(self, student: TransformerTagger, vocabulary: Vocabulary, sample: Tensor) -> None:
        """Start `student` from our first layers, keeping the heads and neurons that do most on a `sample` of tokens."""
        embeddings, layers = self.model.bert.embeddings, self.model.bert.encoder.layer
        student.characters.weight.copy_(self.character_vectors(vocabulary))
        positions = embeddings.position_embeddings.weight[1 : student.WINDOW + 1]
        student.positions.copy_(positions + embeddings.token_type_embeddings.weight[0])
        student.norm.load_state_dict(embeddings.LayerNorm.state_dict())

        inputs: dict[nn.Module, Tensor] = {}
        exits = [linear for layer in layers for linear in (layer.attention.output.dense, layer.output.dense)]
        hooks = [linear.register_forward_pre_hook(lambda m, x: inputs.update({m: x[0]})) for linear in exits]
        self(sample)
        for hook in hooks:
            hook.remove()

        def keep(source: nn.Linear, target: nn.Linear, group: int) -> Tensor:
            """Keep the groups of inputs that vary the output most, refitted by least squares to stand for all."""
            seen = inputs[source].flatten(0, 1)
            effect = (seen.var(dim=0) * source.weight.square().sum(dim=0)).view(-1, group).sum(dim=1)
            groups = effect.topk(target.in_features // group).indices
            kept = (groups[:, None] * group + torch.arange(group, device=groups.device)).flatten()
            known = functional.pad(seen[:, kept], (0, 1), value=1).double()
            ridge = torch.eye(known.shape[1], device=known.device)
            fitted = torch.linalg.solve(known.T @ known + ridge, known.T @ source(seen).double())
            target.weight.copy_(fitted[:-1].T)
            target.bias.copy_(fitted[-1])
            return kept

        for ours, theirs in zip(layers, student.layers, strict=False):
            assert isinstance(theirs, TransformerLayer)
            heads = keep(ours.attention.output.dense, theirs.attended, theirs.HEAD)
            neurons = keep(ours.output.dense, theirs.contract, 1)
            attention = ours.attention.self
            for part in ("weight", "bias"):
                rows = [getattr(linear, part)[heads] for linear in (attention.query, attention.key, attention.value)]
                getattr(theirs.query_key_value, part).copy_(torch.cat(rows))
                getattr(theirs.expand, part).copy_(getattr(ours.intermediate.dense, part)[neurons])
            theirs.first_norm.load_state_dict(ours.attention.output.LayerNorm.state_dict())
            theirs.second_norm.load_state_dict(ours.output.LayerNorm.state_dict())
