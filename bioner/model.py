"""A trained model is a folder: a JSON manifest and ONNX networks. Loading one never runs code from it."""

from __future__ import annotations

import hashlib
import json
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from bioner.errors import InputError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
BUNDLED = Path(__file__).parent / "models"

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
# Arrays of feature ids, mostly just one, of shape (rows, characters, columns), to log-probabilities.
Network = Callable[..., Floats]


def _damaged(file: Path) -> InputError:
    return InputError(f"{file} is missing or damaged. Copy or train the model again.")


def read_arrays(file: Path) -> dict[str, NDArray[Any]]:
    """The arrays of a model's .npz file."""
    try:
        with file.open("rb") as stream:
            return dict(np.load(stream, allow_pickle=False))
    except (OSError, ValueError, EOFError, BadZipFile, zlib.error) as error:
        raise _damaged(file) from error


@dataclass(frozen=True)
class ModelFolder:
    """An opened model folder."""

    path: Path
    manifest: dict[str, Any]

    @classmethod
    def open(cls, folder: str | PathLike[str], kind: str | None = None) -> ModelFolder:
        """Read the manifest, and check that this release can run it and that the model is of the `kind` wanted."""
        path = Path(folder)
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            found, version = manifest["kind"], int(manifest["format_version"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{path} is not a model: it has no readable {MANIFEST}. Name a folder that `bioner train` wrote."
            ) from error
        if version > FORMAT_VERSION:
            raise InputError(f"{path} has model format {version}; this release reads {FORMAT_VERSION}. Upgrade bioner.")
        if kind not in (None, found):
            raise InputError(f"{path} holds a {found} model, but a {kind} model is needed here.")
        return cls(path, manifest)

    @classmethod
    def reserve(cls, folder: str | PathLike[str], kind: str) -> Path:
        """Make sure, before a long training, that a model can be written to `folder` and replaces none but its kind."""
        path = Path(folder)
        if (path / MANIFEST).exists():
            cls.open(path, kind)
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"A model cannot be written to {path}: {error.strerror}. Name another folder.") from error
        return path

    @classmethod
    def create(cls, folder: str | PathLike[str], kind: str, **details: Any) -> ModelFolder:
        """Write a manifest, making the folder if need be."""
        path = Path(folder)
        path.mkdir(parents=True, exist_ok=True)
        manifest = {"kind": kind, "format_version": FORMAT_VERSION, **details}
        (path / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8")
        return cls(path, manifest)

    def network(self, name: str) -> Network:
        """Load `name`.onnx, to run on one thread."""
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        file = self.path / f"{name}.onnx"
        try:
            session = onnxruntime.InferenceSession(file.read_bytes(), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors have no common base
            raise _damaged(file) from error
        inputs = [each.name for each in session.get_inputs()]

        def run(*ids: Ints) -> Floats:
            arrays = (each.astype(np.int64, copy=False) for each in ids)
            scores: Floats = session.run(None, dict(zip(inputs, arrays, strict=True)))[0]
            return scores

        return run

    def digest(self) -> str:
        """A hash of the files in the folder."""
        digest = hashlib.sha256()
        for file in sorted(file for file in self.path.iterdir() if file.is_file()):
            digest.update(file.read_bytes())
        return digest.hexdigest()
