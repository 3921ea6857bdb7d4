"""The tagger that a training starts from: a new one, or a trained one grown to fit the user's characters and tags."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import numpy as np
import torch

from bioner.errors import InputError
from bioner.features import SPACED_WORD, Features, Vocabulary
from bioner.fold import fold
from bioner.labelled import Record
from bioner.model import BUNDLED, Floats, ModelFolder, read_arrays
from bioner.recognize.ensemble import PERSON_LABELS
from bioner.recognize.tags import tag_names
from bioner.training.networks import DEFAULT_ENCODER, WIDTHS, Encoder, RecurrentTagger
from bioner.training.samples import StrPath, values_of
from bioner.training.tagger import WEIGHTS
from bioner.training.vectors import fill_table

_PRETRAINED_WORDS = 50_000  # the first of a vector file, which are its commonest


def open_tagger(folder: StrPath | None) -> ModelFolder:
    """`folder`, or the bundled tagger."""
    return ModelFolder.open(folder or BUNDLED / "tagger", "tagger")


def new_tagger(
    samples: Sequence[Record], labels: Sequence[str], encoder: Encoder, vectors: Mapping[str, Floats] | None = None
) -> tuple[RecurrentTagger, Features]:
    """An untrained tagger, but for the characters and words that have pretrained `vectors`."""
    keys = [fold(sample["text"]) for sample in samples]
    character_vectors, word_vectors = _by_unit(vectors or {})
    characters = sorted({*_repeated(c for key in keys for c in key), *character_vectors})
    spaced = [word.lower() for key in keys for word in SPACED_WORD.findall(key)]
    if 2 * sum(map(len, spaced)) < sum(map(len, keys)):  # Chinese, say, with a few Latin words in it
        spaced, word_vectors = [], {}
    pretrained = [*(word for word in spaced if word in word_vectors), *islice(word_vectors, _PRETRAINED_WORDS)]
    words = list(dict.fromkeys([*_repeated(spaced), *pretrained]))
    if vectors and character_vectors.keys().isdisjoint("".join(keys)) and word_vectors.keys().isdisjoint(spaced):
        raise InputError("The embeddings have nothing in common with the training text. Are they in its language?")
    dictionary = Features.load(open_tagger(None).path).dictionary
    features = Features(Vocabulary("".join(characters)), dictionary, words, values_of(samples))
    network = RecurrentTagger(features.sizes, labels, encoder=encoder, dropout=0.2)
    fill_table(_table(network, 0)[1:], characters, character_vectors)
    if words:
        fill_table(_table(network, len(WIDTHS))[1:], words, word_vectors)
    return network, features


def grown_tagger(
    model: ModelFolder, texts: Iterable[str], labels: Sequence[str], values: Sequence[str] = ()
) -> tuple[RecurrentTagger, Features]:
    """The first reader of `model`, with rows for new characters, tags and values; until trained, it reads as before."""
    known = Features.load(model.path)
    seen = _repeated(character for text in texts for character in fold(text))
    characters = "".join(dict.fromkeys([*known.vocabulary.characters, *seen]))
    values = list(dict.fromkeys([*known.values, *values]))
    features = Features(Vocabulary(characters), known.dictionary, list(known.words), values)

    old = {name: torch.from_numpy(array).float() for name, array in read_arrays(model.path / WEIGHTS).items()}
    encoder = Encoder.named(model.manifest.get("encoder", str(DEFAULT_ENCODER)))
    hidden = old["encoder.weight_hh_l0"].shape[1]
    network = RecurrentTagger(features.sizes, labels, hidden=hidden, encoder=encoder)
    new = network.state_dict()
    ours, theirs = _shared_tags(labels, model.manifest["labels"])
    new["output.bias"].fill_(-2)  # a new tag starts out unlikely
    new["embeddings.0.weight"][:] = old["embeddings.0.weight"][0]  # and a new character as an unknown one
    for name, tensor in old.items():
        if name.startswith("output"):
            new[name][ours] = tensor[theirs]
        elif name == "crf.learned":
            new[name][ours[:, None], ours] = tensor[theirs[:, None], theirs]
        elif name != "crf.forbidden":
            if "weight_ih_l0" in name:
                new[name].zero_()  # a new column starts without a say
            new[name][tuple(map(slice, tensor.shape))] = tensor
    return network, features


def _shared_tags(labels: Sequence[str], old_labels: Sequence[str]) -> tuple[torch.Tensor, torch.Tensor]:
    """The numbers of the tags that the old model has too, among the new tags and among the old."""

    def names(labels: Sequence[str]) -> list[str]:
        return tag_names(["PER" if label in PERSON_LABELS else label for label in labels])

    old = names(old_labels)
    pairs = torch.tensor([(number, old.index(tag)) for number, tag in enumerate(names(labels)) if tag in old])
    return pairs[:, 0], pairs[:, 1]


def _repeated(items: Iterable[str]) -> list[str]:
    """What occurs once is left unknown, so that the network learns to read the unknown too."""
    return [item for item, count in Counter(items).items() if count > 1]


def _table(network: RecurrentTagger, column: int) -> Floats:
    """A column's embeddings, to be written in place."""
    table: Floats = network.get_parameter(f"embeddings.{column}.weight").detach().numpy()
    return table


def _by_unit(vectors: Mapping[str, Floats]) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """Vectors for folded characters and words. A character without its own has the mean of the words it is in."""
    words: dict[str, Floats] = {}
    singles: dict[str, Floats] = {}
    holders = defaultdict(list)
    for word, vector in vectors.items():
        key = fold(word)
        if len(key) == 1:
            singles.setdefault(key, vector)
        if SPACED_WORD.fullmatch(key):
            words.setdefault(key.lower(), vector)
        elif not key.isascii():
            for character in key:
                holders[character].append(vector)
    return {character: np.mean(held, axis=0) for character, held in holders.items()} | singles, words


def tagger_vectors() -> dict[str, Floats]:
    """The bundled tagger's character embeddings."""
    folder = open_tagger(None).path
    table = read_arrays(folder / WEIGHTS)["embeddings.0.weight"].astype(np.float32)
    return dict(zip(Features.load(folder).vocabulary.characters, table[1:], strict=True))
