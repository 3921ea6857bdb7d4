"""Jieba and Stanza as recognisers. Both know Simplified Chinese only, so they read a conversion."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from functools import cache
from typing import Any

from bioner.errors import InputError, require
from bioner.types import Span


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplified(text: str) -> str:
    """`text` in Simplified characters, with the same offsets."""
    converted: str = _converter().convert(text.encode(errors="replace").decode())
    assert len(converted) == len(text), "OpenCC's t2s dictionaries keep the length"
    return converted


class JiebaRecognizer:
    """Jieba's `nr` words, from an instance of its own that has `names` in its dictionary."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Jieba's source is older than Python's warnings about it
            import jieba.posseg

        # Filled here, because Jieba would otherwise log, and unmarshal a cache from the shared temporary folder.
        tokenizer = jieba.Tokenizer()
        tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
        tokenizer.initialized = True
        self._tagger = jieba.posseg.POSTokenizer(tokenizer)
        for name in names:
            tokenizer.add_word(simplified(name), freq=100_000, tag="nr")

    def __call__(self, text: str) -> list[Span]:
        """The spans in order."""
        spans, start = [], 0
        for word, tag in self._tagger.cut(simplified(text)):
            if tag.startswith("nr"):
                spans.append(Span(start, start + len(word), confidence=0.6, source="jieba"))
            start += len(word)
        return spans


class StanzaRecognizer:
    """Stanza's `PERSON` entities. `options` go to `stanza.Pipeline`, which is never let to download."""

    def __init__(self, **options: Any) -> None:
        require("stanza", extra="stanza")
        import stanza

        try:
            defaults = {"processors": "tokenize,ner", "download_method": None, "verbose": False}
            self._pipeline = stanza.Pipeline("zh-hans", **defaults | options)
        except FileNotFoundError as error:
            raise InputError(
                "Stanza's Chinese models are not here. Fetch them once: "
                """python -c "import stanza; stanza.download('zh-hans')" """
            ) from error

    def __call__(self, text: str) -> list[Span]:
        """The spans in order."""
        return [
            Span(entity.start_char, entity.end_char, confidence=0.8, source="stanza")
            for entity in self._pipeline(simplified(text)).ents
            if entity.type == "PERSON"
        ]
