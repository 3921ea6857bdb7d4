"""The taggers' networks. Each takes feature ids of shape (rows, characters, columns) and gives log-probabilities."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import torch
from torch import Tensor, nn
from torch.nn import functional

from bioner.errors import InputError
from bioner.recognize.tags import tag_names
from bioner.training.crf import CRF

WIDTHS = (80, 32, 6, 6, 6, 6, 6, 6)  # of the embeddings of the columns that all `Features` have
_EXTRA_WIDTH = 50  # of those of the others


@dataclass(frozen=True)
class Encoder:
    """The choices in a recurrent tagger; as a string, a name such as bilstm-crf or gru-attention."""

    cell: str = "lstm"
    bidirectional: bool = True
    attention: bool = False
    crf: bool = True

    def __str__(self) -> str:
        return "bi" * self.bidirectional + self.cell + "-attention" * self.attention + "-crf" * self.crf

    @staticmethod
    def named(name: str) -> Encoder:
        """The reverse of `str`."""
        if name.lower() not in ENCODERS:
            raise InputError(f"There is no encoder {name!r}. Choose from: {', '.join(ENCODERS)}.")
        return ENCODERS[name.lower()]


_CHOICES = product(("lstm", "gru"), (True, False), (False, True), (True, False))
ENCODERS = {str(encoder): encoder for encoder in (Encoder(*choices) for choices in _CHOICES)}
DEFAULT_ENCODER = Encoder()


class Attention(nn.Module):
    """Self-attention that fades with distance, so that it reads a window of any width alike."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value = nn.Linear(width, 32), nn.Linear(width, 32), nn.Linear(width, width)

    def forward(self, states: Tensor) -> Tensor:
        """Each state plus what it attends to."""
        places = torch.arange(states.shape[1], device=states.device)
        fading = (places[:, None] - places).abs() / -8
        attended = functional.scaled_dot_product_attention(
            self.query(states)[:, None], self.key(states)[:, None], self.value(states)[:, None], fading
        )
        return states + attended[:, 0]


class RecurrentTagger(nn.Module):
    """The first reader: by default a BiLSTM-CRF."""

    def __init__(
        self,
        sizes: Sequence[int],
        labels: Sequence[str],
        *,
        hidden: int = 96,
        dropout: float = 0.1,
        encoder: Encoder = DEFAULT_ENCODER,
    ) -> None:
        super().__init__()
        self.choices = encoder
        widths = [*WIDTHS, *[_EXTRA_WIDTH] * (len(sizes) - len(WIDTHS))]
        self.embeddings = nn.ModuleList(nn.Embedding(*shape) for shape in zip(sizes, widths, strict=True))
        nn.init.normal_(self.get_parameter("embeddings.1.weight"), std=0.02)  # a pair never seen should say nothing
        self.dropout = nn.Dropout(dropout)
        cell = nn.LSTM if encoder.cell == "lstm" else nn.GRU
        self.encoder = cell(sum(widths), hidden, num_layers=2, bidirectional=encoder.bidirectional, batch_first=True)
        width = hidden * (1 + encoder.bidirectional)
        self.attention = Attention(width) if encoder.attention else nn.Identity()
        self.output = nn.Linear(width, len(tag_names(labels)))
        self.crf = CRF(labels)  # left untrained, it only forbids ill-formed sequences

    def forward(self, ids: Tensor) -> Tensor:
        """Log-probabilities of the tags."""
        if self.training and (extra := len(self.embeddings) - len(WIDTHS)):
            # A word may be new and the user's column may be missing, so a row sometimes has to do without.
            kept = torch.rand(len(ids), 1, extra, device=ids.device) > 0.25
            ids = torch.cat([ids[..., :-extra], ids[..., -extra:] * kept], dim=-1)
        columns = [embedding(ids[:, :, column]) for column, embedding in enumerate(self.embeddings)]
        if self.training:  # pairs would otherwise memorise the training text
            columns[1] = columns[1] * (torch.rand_like(columns[1][..., :1]) > 0.3)
        states, _ = self.encoder(self.dropout(torch.cat(columns, dim=-1)))
        return functional.log_softmax(self.output(self.dropout(self.attention(states))).float(), dim=-1)


class Norm(nn.LayerNorm):
    """Layer normalisation in plain steps, which onnxruntime runs several times as fast as its own operator."""

    def forward(self, states: Tensor) -> Tensor:
        """The normalised states."""
        if not torch.jit.is_tracing():  # type: ignore[attr-defined,no-untyped-call]
            return super().forward(states)
        centred = states - states.mean(dim=-1, keepdim=True)
        return centred * ((centred * centred).mean(dim=-1, keepdim=True) + self.eps).rsqrt() * self.weight + self.bias


class TransformerLayer(nn.Module):
    """A BERT layer with fewer heads and a narrower feed-forward part than its width would suggest."""

    HEAD = 64

    def __init__(self, width: int, heads: int, inner: int) -> None:
        super().__init__()
        self.heads = heads
        self.query_key_value = nn.Linear(width, 3 * heads * self.HEAD)
        self.attended = nn.Linear(heads * self.HEAD, width)
        self.expand, self.contract = nn.Linear(width, inner), nn.Linear(inner, width)
        self.first_norm, self.second_norm = Norm(width), Norm(width)

    def forward(self, states: Tensor) -> Tensor:
        """The next states."""
        rows, length, _ = states.shape
        parts = self.query_key_value(states).view(rows, length, 3, self.heads, self.HEAD).permute(2, 0, 3, 1, 4)
        attention = functional.scaled_dot_product_attention(parts[0], parts[1], parts[2])
        states = self.first_norm(states + self.attended(attention.transpose(1, 2).reshape(rows, length, -1)))
        following: Tensor = self.second_norm(states + self.contract(functional.gelu(self.expand(states))))
        return following


class TransformerTagger(nn.Module):
    """The second reader: a small transformer over a short window."""

    WINDOW = 32

    def __init__(
        self, sizes: Sequence[int], *, width: int = 768, layers: int = 4, heads: int = 6, inner: int = 1024
    ) -> None:
        super().__init__()
        self.characters = nn.Embedding(sizes[0], width)
        self.positions = nn.Parameter(torch.zeros(self.WINDOW, width))
        self.words = nn.ModuleList(nn.Embedding(size, 8) for size in sizes[2:])
        self.widen_words = nn.Linear(8 * len(self.words), width, bias=False)
        nn.init.zeros_(self.widen_words.weight)
        self.norm = Norm(width)
        self.layers = nn.Sequential(*(TransformerLayer(width, heads, inner) for _ in range(layers)))
        self.output = nn.Linear(width, len(tag_names(["PER"])))

    def forward(self, ids: Tensor) -> Tensor:
        """Log-probabilities of the tags."""
        words = torch.cat([embedding(ids[:, :, column]) for column, embedding in enumerate(self.words, 2)], dim=-1)
        inputs = self.norm(self.characters(ids[:, :, 0]) + self.positions[: ids.shape[1]]) + self.widen_words(words)
        return functional.log_softmax(self.output(self.layers(inputs)).float(), dim=-1)
