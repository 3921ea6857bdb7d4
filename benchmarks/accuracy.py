"""Measure accuracy, and print Markdown tables.

usage: python benchmarks/accuracy.py [DATA] [--only SECTION ...]

DATA holds biographies/*.dev.jsonl, text/ and names/*.test.jsonl.gz, and has cases/name-faults.jsonl beside it. Without
DATA, the sections that need only biographies run on examples/labelled.jsonl, which is too small to rank tools by.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

from opencc import OpenCC
from peers import lac_recognizer, names_only
from sections import SAMPLE, Table, show

from bioner import Biography, Extractor, RelationClassifier, Span, Tagger, evaluate
from bioner.evaluation import Evaluation, Score
from bioner.labelled import Record, read_records
from bioner.recognize import JiebaRecognizer, Recognizer, Union
from bioner.recognize.peers import simplified
from bioner.relate import Grammar, Relater
from bioner.training.bundled_data import Sources

SPAN_SETS = ("uner_gsd", "msra", "chisiec_ner")
HELD_OUT = Path(__file__).parents[1] / "corpus" / "dev"
SURE = 0.9

Sets = dict[str, list[Record]]


def cells(score: Score) -> str:
    """Precision, recall and F1."""
    return f"{score.precision:.3f} / {score.recall:.3f} / {score.f1:.3f}"


def share(part: int, whole: int) -> str:
    """A ratio, with its counts."""
    return f"{part / whole:.3f} ({part} of {whole})" if whole else "none"


def remembering(extractor: Extractor) -> Recognizer:
    """The extractor's recognisers, reading each text once however many pipelines ask."""
    union = Union(extractor.recognizers)

    @cache
    def recognize(text: str) -> list[Span]:
        return union(text)

    return recognize


def systems(sets: Sets) -> Table:
    """People and kin (precision / recall / F1) and the other measures (F1). Jieba and LAC give only names."""
    others = ("full names", "aliases", "subject", "years")
    ours = {"default": Extractor(), "fast": Extractor(fast=True), "classic": Extractor.classic()}
    peers = {"Jieba": names_only(JiebaRecognizer()), "LAC": names_only(lac_recognizer())}
    yield "set", "system", "people", "kin", *others
    for name, records in sets.items():
        for system, extractor in ours.items():
            scores = evaluate(records, extractor)
            rest = (f"{scores[measure].f1:.3f}" for measure in others)
            yield name, system, cells(scores["people"]), cells(scores["kin"]), *rest
        for system, read in peers.items():
            scores = evaluate(records, read)
            yield name, system, cells(scores["people"]), "", f"{scores['full names'].f1:.3f}", "", "", ""


def stages(sets: Sets) -> Table:
    """People (precision / recall / F1) as the filter stages are added one by one."""
    yield "pipeline", "stages", *sets
    for pipeline, whole in (("classic", Extractor.classic()), ("default", Extractor())):
        recognizer = remembering(whole)
        for count, label in enumerate(["none", *(f"+ {getattr(stage, 'name', stage)}" for stage in whole.filters)]):
            extractor = Extractor(
                recognizers=[recognizer],
                filters=whole.filters[:count],
                relaters=whole.relaters,
                min_confidence=whole.min_confidence,
            )
            yield pipeline, label, *(cells(evaluate(records, extractor)["people"]) for records in sets.values())


def relaters(sets: Sets) -> Table:
    """Kin (precision / recall / F1) by each relater, between the people that were found."""
    default = Extractor()
    recognizer = remembering(default)
    choices: dict[str, Sequence[Relater]] = {
        "grammar": [Grammar()],
        "CNN": [RelationClassifier.load()],
        "grammar and CNN": [RelationClassifier.load(grammar=True)],
        "grammar and reader": default.relaters,
        "all three": [*default.relaters, RelationClassifier.load(grammar=True)],
    }
    yield "relaters", *sets
    for name, chosen in choices.items():
        extractor = Extractor(recognizers=[recognizer], relaters=chosen)
        yield name, *(cells(evaluate(records, extractor)["kin"]) for records in sets.values())


def calibration(sets: Sets) -> Table:
    """Of what is scored 0.9 or more, the share that is right; of what is right, the share that is scored so."""
    extractor = Extractor()
    results = {name: evaluate(records, extractor) for name, records in sets.items()}
    results["all"] = Evaluation(judgement for result in results.values() for judgement in result.judgements)
    yield "set", "measure", "sure and right, of sure", "sure and right, of right"
    for name, result in results.items():
        for measure in ("people", "kin"):
            sure = [j.verdict for j in result.judgements if j.measure == measure and (j.confidence or 0) >= SURE]
            right = sure.count("right")
            yield name, measure, share(right, len(sure)), share(right, result.get(measure, Score()).right)


def scripts(sets: Sets) -> Table:
    """The texts that give the same people and ties after OpenCC has converted them to the other script."""

    def outline(biography: Biography) -> tuple[object, object]:
        places = [tuple((mention.start, mention.end) for mention in person.mentions) for person in biography]
        return set(places), {(places[a], tie.relation, places[b]) for a, b, tie in biography.numbered_kinship()}

    def converted(text: str) -> str:
        """Into whichever script changes more of the text."""
        candidates: tuple[str, str] = (simplified(text), traditional(text))
        return max(candidates, key=lambda other: sum(a != b for a, b in zip(text, other, strict=True)))

    extractor, traditional = Extractor(), OpenCC("s2tw").convert
    yield "set", "same people", "same ties"
    for name, records in sets.items():
        pairs = [[outline(each) for each in extractor.pipe([r["text"], converted(r["text"])])] for r in records]
        yield name, *(share(sum(one[part] == other[part] for one, other in pairs), len(pairs)) for part in (0, 1))


def tagger(data: Path) -> Table:
    """The tagger alone (precision / recall / F1), on the exact person spans of test sets that people labelled."""
    yield "tagger", *SPAN_SETS
    for name, fast in (("two readings", False), ("fast", True)):
        model = Tagger.load(fast=fast)
        yield name, *(cells(evaluate(data / "names" / f"{each}.test.jsonl.gz", model)["PER"]) for each in SPAN_SETS)


def faults(data: Path) -> Table:
    """The faults that users report of other tools. A case passes if its people are found, and none of its traps."""
    lines = (data.resolve().parent / "cases" / "name-faults.jsonl").read_bytes().splitlines()
    cases = [json.loads(line) for line in lines]
    yield "system", "passed", "failed"
    for system, extractor in (("default", Extractor()), ("fast", Extractor(fast=True))):
        failed = []
        for case in cases:
            listed = case["people"] if "list these names" in case["kind"] else ()
            found = {person.name for person in extractor(case["text"], names=listed)}
            if not found >= set(case["people"]) or found & set(case["not_people"]):
                failed.append(case["kind"])
        yield system, f"{len(cases) - len(failed)} of {len(cases)}", "; ".join(failed)


ON_BIOGRAPHIES: dict[str, Callable[[Sets], Table]] = {
    section.__name__: section for section in (systems, stages, relaters, calibration, scripts)
}
ON_FOLDER: dict[str, Callable[[Path], Table]] = {section.__name__: section for section in (tagger, faults)}


def main() -> None:
    """Print the chosen sections."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--only", nargs="+", choices=[*ON_BIOGRAPHIES, *ON_FOLDER])
    parser.add_argument("--split", default="dev", help="of the biographies")
    arguments = parser.parse_args()
    chosen = arguments.only or [*ON_BIOGRAPHIES, *(ON_FOLDER if arguments.data else ())]
    paths = sorted(arguments.data.glob(f"biographies/*.{arguments.split}.jsonl")) if arguments.data else [SAMPLE]
    if not paths:
        parser.error(f"{arguments.data} has no biographies/*.{arguments.split}.jsonl")
    if not arguments.data and ON_FOLDER.keys() & chosen:
        parser.error(f"{' and '.join(ON_FOLDER)} need DATA")
    sets = {path.stem: read_records(path) for path in paths}
    if arguments.data and arguments.split == "dev":
        sets["excerpts.dev"] = Sources(arguments.data, HELD_OUT).excerpts()
    for name in chosen:
        if name in ON_FOLDER:
            show(ON_FOLDER[name], arguments.data)
        else:
            show(ON_BIOGRAPHIES[name], sets)


if __name__ == "__main__":
    main()
