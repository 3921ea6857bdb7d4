"""Check a plain install against the checkout named as the argument: it is whole, has no torch, and reads a life."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import bioner

checkout, installed = Path(sys.argv[1]), Path(bioner.__file__).parent
assert not installed.is_relative_to(checkout), "bioner was imported from the checkout"
assert find_spec("torch") is None, "a plain install brought torch"

tracked = subprocess.check_output(["git", "ls-files", "bioner", "lexicons"], cwd=checkout, text=True).splitlines()
missing = [path for path in tracked if not (installed / path.removeprefix("bioner/")).is_file()]
assert not missing, f"the install lacks {missing}"

biography = bioner.extract_people("莊鶴鳴，字聞皋，新竹人。父莊榮貴，母鄭氏。")
ties = [(tie.relation, tie.relative.name) for tie in biography.kinship]
assert ties == [("father", "莊榮貴"), ("mother", "鄭氏")], ties
