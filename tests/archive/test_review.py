import json
import shutil
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from bioner.archive import Archive
from bioner.errors import InputError
from bioner.labelled import read_records
from bioner.review import accuracy, read_review, write_labels, write_review
from bioner.review.sample import estimate

LIN, HUANG = "lin.txt", "more/huang.txt"
OTHER_MODEL = ["林文", "林阿水", "臺北", "公正", "生子建國", "伊能"]


class Sheet:
    """A review workbook in a user's hands."""

    def __init__(self, site, **options):
        self.site, self.path = site, write_review(site.out, **options)
        self.book = load_workbook(self.path)

    def rows(self, sheet):
        header, *rows = self.book[sheet].iter_rows()
        return [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]

    def mark(self, sheet, where, **cells):
        [row] = [row for row in self.rows(sheet) if all(row[name].value == value for name, value in where.items())]
        for name, value in cells.items():
            row[name].value = value

    def add(self, sheet, **cells):
        self.book[sheet].append([cells.get(cell.value) for cell in self.book[sheet][1]])

    def hand_back(self):
        self.book.save(self.path)
        return read_review(self.site.out, self.path)


@pytest.fixture
def sheet(site):
    site.run()
    return Sheet(site)


def read(site, document=LIN):
    with Archive(site.out) as archive:
        return archive.entry(document)


def names(site, document=LIN):
    return [person.name for person in read(site, document).biography]


def ties(site, document=LIN):
    return {(tie.person.name, tie.relation, tie.relative.name) for tie in read(site, document).biography.kinship}


def correct_lin(sheet):
    sheet.mark("people", {"name": "公正"}, verdict="錯")
    sheet.mark("people", {"name": "建國"}, name="林建國", born=1925)
    sheet.add("add people", document=LIN, name="林淑芬", sex="女")
    sheet.add(
        "add ties", document=LIN, person="林淑芬", relation="Husband", relative="張添財", quotation="淑芬适张添财"
    )


def test_the_most_doubtful_come_first_with_their_words(sheet):
    rows = sheet.rows("people")
    scores = [row["confidence"].value for row in rows]
    assert scores == sorted(scores)
    assert all(f"【{row['name'].value}】" in row["quotation"].value for row in rows)
    assert sheet.hand_back() == 0


def test_corrections_reach_the_tables(site, sheet):
    correct_lin(sheet)
    sheet.mark("ties", {"relative": "林阿水"}, relation="grandfather")
    sheet.mark("ties", {"document": LIN, "relative": "陳氏"}, verdict="wrong")
    sheet.mark("ties", {"relative": "黃月娥"}, person="張添財")
    sheet.hand_back()
    assert names(site) == ["林文德", "林阿水", "陳氏", "伊能嘉矩", "黃月娥", "林建國", "林淑芬", "張添財"]
    assert ties(site) == {
        ("林文德", "grandfather", "林阿水"),
        ("張添財", "wife", "黃月娥"),
        ("林文德", "son", "林建國"),
        ("林淑芬", "husband", "張添財"),
    }
    assert ("林建國", "1925") in site.table("people", "name", "born")
    assert ("淑芬適張添財", "user") in site.table("kinship", "evidence", "source")
    assert ("淑芬", "1") in site.table("mentions", "text", "surname_inferred")


def test_relations_and_names_may_be_typed_in_chinese_of_either_script(site, sheet):
    sheet.mark("ties", {"relative": "林阿水"}, relation="伯父")
    sheet.add("add ties", document=LIN, person="林文德", relation="女婿", relative="张添财")
    sheet.hand_back()
    kinship = site.table("kinship", "relation", "relative", "code")
    assert {("uncle", "林阿水", "FB+"), ("son_in_law", "張添財", "DH")} <= set(kinship)


def test_handing_back_twice_changes_nothing_and_a_change_of_mind_wins(site, sheet):
    correct_lin(sheet)
    sheet.mark("ties", {"relative": "林阿水"}, relation="uncle")
    sheet.hand_back()
    once = site.tables()
    sheet.hand_back()
    assert site.tables() == once
    sheet.mark("people", {"name": "公正"}, verdict="right")
    sheet.mark("ties", {"relative": "林阿水"}, relation="grandfather")
    sheet.mark("add ties", {"person": "林淑芬"}, relation="brother")
    sheet.hand_back()
    assert "公正" in names(site)
    assert {tie[1] for tie in ties(site)} == {"grandfather", "mother", "wife", "son", "brother"}


def test_corrections_win_over_a_new_model(site, sheet):
    correct_lin(sheet)
    sheet.mark("people", {"name": "林文德"}, verdict="right")
    sheet.mark("ties", {"relative": "黃月娥"}, verdict="right")
    sheet.mark("ties", {"relative": "林阿水"}, verdict="wrong")
    site.run(names=OTHER_MODEL)  # while the sheet is still out
    sheet.hand_back()
    assert site.run(names=OTHER_MODEL).corrections_not_applied == 0
    assert names(site) == ["林文德", "臺北", "林阿水", "伊能", "黃月娥", "林建國", "林淑芬", "張添財"]
    assert ties(site) == {("林文德", "wife", "黃月娥"), ("林淑芬", "husband", "張添財")}


def test_a_changed_text_is_reported_and_a_renamed_file_followed(site, sheet):
    sheet.mark("people", {"name": "公正"}, verdict="wrong")
    sheet.hand_back()
    text = (site.lives / LIN).read_text("utf-8")
    site.write(LIN, f"{text}卒於家。")
    assert site.run().corrections_not_applied == 1
    assert site.table("corrections", "decision", "status") == [("公正 is wrong", "the text has changed")]
    (site.lives / LIN).unlink()
    site.run()
    assert site.table("corrections", "status") == [("the document is gone",)]
    site.write("renamed.txt", text)
    assert site.run().corrections_not_applied == 0
    assert "公正" not in names(site, "renamed.txt")


def test_merging_splitting_and_mending_within_a_biography(site):
    site.run(names=["林文", "林阿水", "建國", "黃月娥", "陳氏", "張添財"])
    sheet = Sheet(site)
    sheet.mark("people", {"name": "林文"}, name="林文德", aliases="子明 (courtesy)")
    sheet.mark("people", {"name": "建國"}, name="張添財")
    sheet.add("people", document=HUANG, name="陳氏#2", quotation="亦陳氏")
    sheet.add("ties", document=HUANG, person="黃月娥", relation="mother", relative="陳氏#2")
    sheet.hand_back()
    subject, *_, merged = read(site).biography
    assert (subject.mentions[0].text, subject.aliases[0].kind) == ("林文德", "courtesy")
    assert [mention.text for mention in merged.mentions] == ["建國", "張添財"]
    assert ("林文德", "son", "張添財") in ties(site)
    huang = read(site, HUANG).biography
    assert [(person.name, len(person.mentions)) for person in huang[1:]] == [("陳氏", 1), ("陳氏", 1)]
    assert [relative for _, relative, _ in huang.numbered_kinship()] == [1, 2]


def test_joining_and_splitting_identities(site, sheet):
    def ids():
        return read(site).ids[names(site).index("陳氏")], read(site, HUANG).ids[names(site, HUANG).index("陳氏")]

    apart = ids()
    sheet.add("join or split", first_document=LIN, first="陳氏", second_document=HUANG, second="陳氏", verdict="same")
    sheet.hand_back()
    site.run(names=OTHER_MODEL)
    assert len(set(ids())) == 1
    site.run()
    with Archive(site.out) as archive:
        assert {archive.identity(id).id for id in apart} == set(ids())
    second = Sheet(site)
    second.mark("pairs", {"first": "陳氏", "now": "joined"}, verdict="不同")
    second.hand_back()
    assert ids() == apart


def test_every_bad_row_is_named_and_nothing_is_stored(site, sheet):
    before = site.tables()
    sheet.mark("people", {"name": "公正"}, verdict="maybe")
    sheet.mark("people", {"name": "建國"}, born="民國十年")
    sheet.mark("people", {"name": "林阿水"}, verdict="wrong")
    sheet.mark("people", {"name": "張添財"}, key="lost")
    sheet.mark("ties", {"relative": "林阿水"}, verdict="right")
    sheet.mark("ties", {"relative": "黃月娥"}, relation="friend")
    sheet.add("add people", document="nowhere.txt", name="王五")
    sheet.add("add people", document=LIN, name="王五")
    sheet.add("add people", document=LIN, name="陳氏")
    with pytest.raises(InputError) as error:
        sheet.hand_back()
    causes = (
        "'maybe'",
        "Western year",
        "key was changed",
        "marked wrong",
        "'friend'",
        "nowhere",
        "王五 is not",
        "陳氏#2",
    )
    assert all(cause in str(error.value) for cause in causes)
    assert str(error.value).count(", row ") == len(causes)
    assert site.tables() == before


def test_a_sheet_is_never_overwritten_and_a_stray_file_is_refused(site, sheet):
    assert write_review(site.out).name == "review-2.xlsx"
    with pytest.raises(InputError, match="new file"):
        write_review(site.out, sheet.path)
    with pytest.raises(InputError, match="damaged"):
        read_review(site.out, site.out / "people.csv")
    del sheet.book["ties"]
    with pytest.raises(InputError, match="no sheet 'ties'"):
        sheet.hand_back()


def test_a_sample_gives_accuracy_and_labels(site):
    site.run()
    sheet = Sheet(site, sample=5)
    correct_lin(sheet)
    sheet.mark("biographies", {"document": LIN}, done="yes")
    sheet.hand_back()
    gold = names(site), ties(site)
    with Archive(site.out) as archive:
        scores = accuracy(archive)
        write_labels(archive, site.root / "gold.jsonl")
    assert scores.biographies == 1
    assert scores.precision["people"].value == scores.recall["people"].value == 7 / 8
    assert (scores.precision["kin"].value, scores.recall["kin"].value) == (1, 4 / 5)
    [record] = read_records(site.root / "gold.jsonl")
    assert record["subject"] == "林文德"
    assert {"name": "林建國", "forms": ["建國"]} in record["people"]
    assert ["林淑芬", "husband", "張添財"] in record["kin"]

    assert [row["document"].value for row in Sheet(site, sample=5).rows("biographies")] == [HUANG]
    site.run(names=OTHER_MODEL)
    assert (names(site), ties(site)) == gold
    with Archive(site.out) as archive:
        assert accuracy(archive).recall["people"].value < 0.5


def test_chosen_biographies_are_no_sample(site, sheet):
    sheet.mark("biographies", {"document": LIN}, done="是", subject="林阿水")
    sheet.hand_back()
    with Archive(site.out) as archive:
        assert accuracy(archive) is None
        write_labels(archive, site.root / "gold.jsonl")
    assert json.loads((site.root / "gold.jsonl").read_text("utf-8"))["subject"] == "林阿水"


def test_intervals():
    independent = estimate([(1, 1)] * 90 + [(0, 1)] * 10)
    assert (independent.low, independent.high) == pytest.approx((0.826, 0.945), abs=0.002)  # Wilson's, for 90 of 100
    assert estimate([(10, 10)] * 9 + [(0, 10)]).low < 0.65
    assert estimate([(10, 10)] * 3).low < 0.9


@settings(derandomize=True, max_examples=12, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_a_done_biography_is_the_same_under_any_model(site, data):
    shutil.rmtree(site.out, ignore_errors=True)
    text = (site.lives / LIN).read_text("utf-8")
    spans = st.tuples(st.integers(0, len(text) - 4), st.integers(2, 4)).map(lambda s: text[s[0] : s[0] + s[1]])
    site.run()
    sheet = Sheet(site)
    correct_lin(sheet)
    for name in data.draw(st.sets(st.sampled_from(["黃月娥", "林阿水", "陳氏", "伊能嘉矩"]))):
        sheet.mark("people", {"document": LIN, "name": name}, verdict="wrong")
    sheet.mark("biographies", {"document": LIN}, done="yes")
    sheet.hand_back()
    gold = names(site), ties(site)
    site.run(names=data.draw(st.lists(spans, min_size=1, max_size=12)))
    assert (names(site), ties(site)) == gold
    mentions = sorted(mention for person in read(site).biography for mention in person.mentions)
    assert all(text[mention.start : mention.end] == mention.text for mention in mentions)
    assert all(a.end <= b.start for a, b in pairwise(mentions))
