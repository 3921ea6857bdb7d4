from bioner import Extractor, KinshipReader, evaluate
from bioner.group import subject, surname
from bioner.labelled import read_records
from bioner.training.fit import Schedule
from bioner.training.kinship import fit_kinship
from bioner.training.signs import fit_signs
from bioner.training.stream import project


def test_a_reader_learns_its_texts_and_replaces_the_bundled_one(sample_path, tmp_path):
    records = read_records(sample_path)[:8]
    fit_kinship(records, records, tmp_path, Schedule(epochs=25, patience=25, batch_size=2))
    extractor = Extractor(model=tmp_path, fast=True)
    assert isinstance(extractor.relaters[0], KinshipReader)
    assert evaluate(records, extractor)["kin"].f1 > 0.6


def test_signs_are_fitted_to_the_labels():
    def life(family, given, friend):
        people = [{"name": family + given, "forms": [given]}, {"name": f"{friend}氏"}]
        text = f"君諱{given}，姓{family}氏。娶{friend}氏。"
        return {"text": text, "subject": family + given, "people": people, "kin": []}

    subjects, surnames = fit_signs([life("莊", "鶴鳴", "鄭"), life("蘇", "清溪", "范"), life("紀", "士弘", "吳")])
    assert (subjects.keys(), surnames.keys()) == ({*subject.WEIGHTS, "enough"}, {*surname.WEIGHTS, "enough"})
    assert subjects["spoken of"] > 0
    assert surnames["declared"] > 0 > surnames["a wife or mother"]


def test_a_repeated_character_is_a_name_only_if_it_is_rare_as_a_word():
    people = [{"name": "郗楨", "forms": ["楨"]}, {"name": "靳方", "forms": ["方"]}]
    record = {"text": "郗楨與靳方友。楨少孤，方貧，楨方壯。", "people": people}
    spans, unknown = project(record, {"楨": 1e-5, "方": 0.05})
    assert [record["text"][start:end] for start, end, _ in spans] == ["郗楨", "靳方", "楨", "楨"]
    assert [record["text"][start:end] for start, end in unknown] == ["方", "方"]
