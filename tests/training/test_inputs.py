import gzip
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bioner import InputError
from bioner.recognize.tags import tagged_runs
from bioner.training.samples import labels_of, read_samples, split
from bioner.training.vectors import fill_table, read_vectors

CLEAN = "林\tB-PER\n文\tI-PER\n德\tI-PER\n居\tO\n臺\tB-LOC\n北\tI-LOC\n\n他\tO\n經\tO\n商\tO\n"


def entities(path, **options):
    samples = read_samples(path, **options)
    return [(s["text"], [(s["text"][e["start"] : e["end"]], e["type"]) for e in s["entities"]]) for s in samples]


@pytest.fixture
def write(tmp_path):
    def write(content, name="data.txt"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\t", "  "),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n\n", "\n\t\n\t\n").encode("utf-16"),
        CLEAN.encode("cp950"),
        CLEAN.rstrip(),
        "-DOCSTART- -X- O\n\n# sent_id = 1\n" + CLEAN,
        CLEAN.replace("B-", "I-"),
        CLEAN.replace("文\tI", "文\tM").replace("德\tI", "德\tE").replace("北\tI", "北\tL"),
        "林文德 nr S-PER\n居 v O\n臺北 ns U-LOC\n\n他 r O\n經商 v O\n",
    ],
)
def test_every_way_to_save_a_column_file_reads_alike(write, content):
    assert entities(write(content)) == [("林文德居臺北", [("林文德", "PER"), ("臺北", "LOC")]), ("他經商", [])]


def test_words_are_joined_as_they_are_written(write):
    path = write("John B-PER\nDodd I-PER\n's O\ntea O\n( O\nTamsui B-LOC\n) O\n, O\n# O\n1 O\n. O\n")
    assert entities(path) == [("John Dodd's tea (Tamsui), # 1.", [("John Dodd", "PER"), ("Tamsui", "LOC")])]


def test_characters_get_no_spaces_but_their_own(write):
    assert entities(write("J B-PER\no I-PER\n  I-PER\nD I-PER\n\u3000 O\n來 O\n")) == [
        ("Jo D\u3000來", [("Jo D", "PER")])
    ]


def test_a_feature_has_a_value_for_each_character(write):
    (sample,) = read_samples(write("Li NNP B-PER\nran VBD O\n"), feature_column=2)
    assert sample["column"] == ["NNP", "NNP", "", "VBD", "VBD", "VBD"]


@pytest.mark.parametrize(
    ("content", "name", "options", "message"),
    [
        ("林 B-PER\n文\n", "a.iob", {}, "line 2 does not end with a tag"),
        ("林 B-PER\n\n文 PER\n", "a.iob", {}, "line 3 does not end with a tag"),
        ("林 B-PER\n文 n I-PER\n", "a.iob", {}, "line 2 has 3 columns, not 2"),
        ("林 B-PER\n", "a.iob", {"feature_column": 2}, "column 2 cannot be a feature"),
        ("\n\n", "a.iob", {}, "is empty"),
        ('{"text": "林", "entities": []}\n{"text"\n', "a.jsonl", {}, "line 2"),
        ('{"text": "林"}\n', "a.jsonl", {}, "record 1 has no labels"),
        ('{"text": "林", "entities": []}\n', "a.jsonl", {"feature_column": 2}, "only a column file"),
    ],
)
def test_a_malformed_file_is_named_with_its_line(write, content, name, options, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_samples(write(content, name), **options)


def test_of_nested_entities_the_outer_is_kept_and_the_person_label_is_renamed(write):
    spans = [{"start": 0, "end": 1, "type": "SURNAME"}, {"start": 0, "end": 3, "type": "NAME"}]
    path = write(json.dumps({"text": "林文德", "entities": spans}), "a.jsonl")
    assert entities(path, person_label="NAME") == [("林文德", [("林文德", "PER")])]
    with pytest.raises(InputError, match=r"no type 'name'.*NAME"):
        labels_of(read_samples(path, person_label="name"), "name")


@given(st.lists(st.tuples(st.integers(1, 4), st.sampled_from(["O", "PER", "A-B"]))), st.booleans())
def test_runs_survive_either_scheme(parts, bioes):
    tags, runs = [], []
    for length, label in parts:
        places = ("S" if length == 1 else "B" + "I" * (length - 2) + "E") if bioes else "B" + "I" * (length - 1)
        runs += [(len(tags), len(tags) + length, label)] if label != "O" else []
        tags += [label if label == "O" else f"{place}-{label}" for place in places]
    assert tagged_runs(tags) == runs


@given(st.integers(2, 40), st.integers(2, 6), st.integers(0, 99))
def test_each_sample_is_in_one_fold(count, folds, seed):
    parts = [split(range(count), folds, fold, seed) for fold in range(folds)]
    assert sorted(sample for _, inside in parts for sample in inside) == list(range(count))
    assert all(sorted(outside + inside) == list(range(count)) for outside, inside in parts)


GLOVE = "林 1 2.5\n. . 0 -1e-1\n"


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (GLOVE, "glove.txt"),
        ("2 2\n" + GLOVE.replace("\n", " \r\n"), "word2vec.vec"),
        (gzip.compress(GLOVE.encode()), "glove.txt.gz"),
    ],
)
def test_vectors_are_read_with_or_without_a_header(write, content, name):
    vectors = read_vectors(write(content, name))
    assert {word: vector.tolist() for word, vector in vectors.items()} == {"林": [1, 2.5], ". .": [0, np.float32(-0.1)]}


@pytest.mark.parametrize("content", ["a 1 2\nb 1\n", "a 1 2\nb 1 x\n", "a 1 2\nb 1 nan\n", b"1 2\na \x00\x00\x80?\n"])
def test_a_malformed_vector_is_named_by_its_line(write, content):
    with pytest.raises(InputError, match=r"data\.txt: line 2"):
        read_vectors(write(content))


def test_a_filled_table_keeps_likeness_and_leaves_other_rows():
    vectors = {"a": np.array([1.0, 0, 0]), "b": np.array([0.9, 0.1, 0]), "c": np.array([0, 0, 1.0])}
    table = np.full((4, 2), 7.0)
    fill_table(table, "abcd", vectors)
    assert np.linalg.norm(table[0] - table[1]) < np.linalg.norm(table[0] - table[2]) / 5
    assert table[3].tolist() == [7, 7]
