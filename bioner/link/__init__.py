"""Decide who is the same person across biographies."""

from bioner.link.linker import link
from bioner.link.types import Appearance, Identity, Linking, Pair

__all__ = ["Appearance", "Identity", "Linking", "Pair", "link"]
