"""Any Hugging Face token classifier as a recogniser."""

from __future__ import annotations

from os import PathLike, fspath
from typing import Any

import numpy as np

from bioner.errors import InputError, require
from bioner.features import SPACED_WORD, Vocabulary, code_points
from bioner.fold import fold
from bioner.model import Floats, Ints
from bioner.recognize.tags import tag_names, tagged_runs
from bioner.recognize.windows import read_all
from bioner.types import Span

_WINDOW = 256  # tokens; a longer one is slower a token, and longer than most models were tuned on


class CharacterTokens:
    """A BERT vocabulary read one token a folded character; line breaks and spaces get unused tokens."""

    def __init__(self, tokenizer: Any) -> None:
        vocabulary = tokenizer.get_vocab()
        singles = {token: number for token, number in vocabulary.items() if len(token) == 1}
        tokens = {fold(token): number for token, number in sorted(singles.items())} | singles
        tokens |= {token.upper(): number for token, number in singles.items() if token.isascii()}
        tokens |= {character: vocabulary[f"[unused{n}]"] for n, character in enumerate("\n ", 1)}
        self._characters = Vocabulary("".join(tokens))
        self._tokens = np.array([tokenizer.unk_token_id, *tokens.values()], np.int32)

    def __call__(self, codes: Ints) -> Ints:
        """Token ids for code points."""
        return self._tokens[self._characters(codes)]


class HuggingFaceRecognizer:
    """The entities of a token classifier, in text of any length. Code that comes with a model is never run.

    Args:
        model: a folder, or the name of a model on the Hugging Face hub.
        device: where torch runs it.
        by_character: read folded text one token a character, as bioner's teacher was trained to. By default this is
            done for a BERT model that has just the teacher's labels, in their order.
    """

    def __init__(self, model: str | PathLike[str], *, device: str = "cpu", by_character: bool | None = None) -> None:
        require("transformers", extra="transformers")
        require("torch", extra="transformers")
        from transformers import AutoModelForTokenClassification, AutoTokenizer

        try:
            self._model, loading = AutoModelForTokenClassification.from_pretrained(
                fspath(model), trust_remote_code=False, output_loading_info=True
            )
            self._tokenizer: Any = AutoTokenizer.from_pretrained(fspath(model), trust_remote_code=False)
        except (OSError, ValueError) as error:
            raise InputError(f"{model} cannot be loaded as a Hugging Face token classifier: {error}") from error
        if loading["missing_keys"]:
            raise InputError(f"{model} has not been trained to classify tokens. Choose a model tuned for NER.")
        if not self._tokenizer.is_fast:
            raise InputError(f"The tokenizer of {model} gives no offsets. Choose a model with a fast tokenizer.")
        config = self._model.to(device).eval().config
        self.tags: list[str] = [config.id2label[number] for number in range(config.num_labels)]
        if by_character is None:
            by_character = self.tags == tag_names(["PER"]) and "[unused2]" in self._tokenizer.get_vocab()
        self._characters = CharacterTokens(self._tokenizer) if by_character else None
        sample = self._tokenizer("a", return_special_tokens_mask=True)
        special = sample["special_tokens_mask"]
        self._opening = sample["input_ids"][: special.index(0)]
        self._closing = sample["input_ids"][len(special) - special[::-1].index(0) :]
        positions = getattr(config, "max_position_embeddings", _WINDOW) - 2  # RoBERTa cannot use two of them
        self._width = min(_WINDOW, positions, self._tokenizer.model_max_length) - sum(special)

    def __call__(self, text: str) -> list[Span]:
        """The spans in order, each as confident as its least likely tag."""
        tokens, pieces = self._tokenize(text)
        if not pieces:
            return []
        chances = read_all(self._chances, tokens, width=self._width, margin=self._width // 8)[[p[0] for p in pieces]]
        likeliest = chances.max(axis=1)
        return [
            Span(pieces[first][1], pieces[end - 1][2], label, float(likeliest[first:end].min()), "huggingface")
            for first, end, label in tagged_runs(self.tags[tag] for tag in chances.argmax(axis=1))
        ]

    def _tokenize(self, text: str) -> tuple[Ints, list[tuple[int, int, int]]]:
        """The token ids, and the (first token, start, end) of each piece of text that takes one tag."""
        if self._characters:
            return self._characters(code_points(fold(text))), [(at, at, at + 1) for at in range(len(text))]
        encodable = text.encode(errors="replace").decode()  # a lone surrogate becomes one question mark
        encoded = self._tokenizer(
            encodable, add_special_tokens=False, split_special_tokens=True, return_offsets_mapping=True, verbose=False
        )
        pieces: list[tuple[int, int, int]] = []
        for number, (start, end) in enumerate(encoded["offset_mapping"]):
            start = end - len(text[start:end].lstrip())
            if start == end:
                continue
            # A word is tagged on its first token, and a rare character may be several tokens of bytes.
            if pieces and (start < pieces[-1][2] or SPACED_WORD.fullmatch(text[start - 1 : start + 1])):
                pieces[-1] = (*pieces[-1][:2], end)
            else:
                pieces.append((number, start, end))
        return np.array(encoded["input_ids"], np.int64), pieces

    def _chances(self, windows: Ints) -> Floats:
        import torch

        rows = torch.tensor([[*self._opening, *row, *self._closing] for row in windows.tolist()])
        with torch.inference_mode():
            logits = torch.cat([self._model(part.to(self._model.device)).logits for part in torch.split(rows, 8)])
        chances: Floats = logits[:, len(self._opening) :][:, : windows.shape[1]].float().softmax(dim=-1).cpu().numpy()
        return chances
