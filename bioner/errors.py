"""The errors that bioner raises on purpose. Each message says what happened and what to do next."""

from __future__ import annotations

from importlib.util import find_spec


class BionerError(Exception):
    """A fault that the user can mend; the command line prints its message without a traceback."""


class InputError(BionerError, ValueError):
    """A text, file or setting that cannot be used."""


class MissingExtraError(BionerError, ImportError):
    """An optional dependency is not installed."""


def require(module: str, *, extra: str) -> None:
    """Raise `MissingExtraError` unless `module` can be imported."""
    if find_spec(module) is None:
        raise MissingExtraError(
            f"This needs {module}, which is not installed. In bioner's folder, run: pip install '.[{extra}]'",
            name=module,
        )
