import random
import runpy
import sys
from pathlib import Path

import pytest

from bioner.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture
def run_example(tmp_path, monkeypatch):
    """Run a script of examples/ in a scratch folder, and give its globals."""

    def run(name, *arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        return runpy.run_path(str(EXAMPLES / name), run_name="__main__")

    return run


@pytest.fixture
def command(capsys):
    """Run the command line, and give its exit status, output and errors."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return (stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def english(tmp_path_factory):
    """Words with parts of speech. After "saw", only the part of speech tells a person from a thing."""
    rng = random.Random(0)

    def word():
        return "".join(rng.choices("bdgklmnprst", k=1) + rng.choices("aeiou") + rng.choices("lmnrs", k=2))

    lines = []
    for _ in range(150):
        seen = rng.choice([f"{word()} NNP B-WHO", f"{word()} NN O"])
        lines += [f"{word().title()} NNP B-WHO", "saw VBD O", seen, "in IN O", f"{word().title()} NNP B-WHERE"]
        lines += [". . O", ""]
    path = tmp_path_factory.mktemp("english") / "english.conll"
    path.write_text("\n".join(lines), "utf-8")
    return path
