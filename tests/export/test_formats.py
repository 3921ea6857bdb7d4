"""Each format, opened by a reader that shares no code with its writer."""

import csv
from xml.dom import minidom
from xml.etree import ElementTree

import duckdb
import openpyxl
import pytest
import rustworkx
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from bioner.archive import ArchiveError
from bioner.errors import InputError
from bioner.export import FORMATS, export, to_graph
from bioner.types import Biography, Mention, Person

TEI = {"": "http://www.tei-c.org/ns/1.0"}
ID = "{http://www.w3.org/XML/1998/namespace}id"
TIES = [
    ("林文德", "father", "林阿水", "F"),
    ("林文德", "wife", "黃月娥", "W"),
    ("林文德", "son", "林建國", "S1"),
    ("林文德", "son_in_law", "張添財", "DH"),
    ("林建國", "father", "林文德", "F"),
]


def read_graphml(path):
    (graph,) = rustworkx.read_graphml(str(path))
    return graph.nodes(), [(graph[a], graph[b], facts) for a, b, facts in graph.weighted_edge_list()]


def read_gexf(path):
    """By the GEXF 1.2 primer, on the DOM."""
    find = minidom.parse(str(path)).getElementsByTagName
    types = {"string": str, "long": int, "double": float}
    declared = {
        one.getAttribute("id"): (one.getAttribute("title"), one.getAttribute("type")) for one in find("attribute")
    }

    def facts(element):
        values = element.getElementsByTagName("attvalue")
        typed = ((*declared[value.getAttribute("for")], value.getAttribute("value")) for value in values)
        return dict(element.attributes.items()) | {title: types[kind](value) for title, kind, value in typed}

    nodes = {node["id"]: node for node in map(facts, find("node"))}
    return [*nodes.values()], [
        (nodes[edge["source"]], nodes[edge["target"]], edge) for edge in map(facts, find("edge"))
    ]


GRAPHS = {".graphml": read_graphml, ".gexf": read_gexf}


def test_xlsx(archive, tmp_path):
    book = openpyxl.load_workbook(*export(archive, tmp_path / "lives.xlsx"))
    assert book.sheetnames == list(archive.tables())
    assert [(row[1], row[2], row[4], row[5]) for row in book["kinship"].values][1:] == TIES
    assert ("林文德", 1901, 1975, 2) in [row[1:5] for row in book["people"].values]


def test_parquet(archive, tmp_path):
    paths = export(archive, tmp_path / "lives.v2.parquet")
    assert [path.name for path in paths[:2]] == ["lives.v2.parquet", "lives.v2.kinship.parquet"]
    assert sorted(paths) == sorted(tmp_path.iterdir())
    people, kinship, *_ = tables = [duckdb.read_parquet(str(path)) for path in paths]
    assert kinship.select("person, relation, relative, code").fetchall() == TIES
    assert people.filter("born > 0").select("born, died").order("born").fetchall() == [(1901, 1975), (1930, None)]
    assert people.select("born, name").types + kinship.select("term").types == ["BIGINT", "VARCHAR", "VARCHAR"]
    assert [(len(a), *a.columns) for a in tables] == [(len(b), *b) for b in archive.tables().values()]


@pytest.mark.parametrize("ending", GRAPHS)
def test_graphs(archive, tmp_path, ending):
    nodes, edges = GRAPHS[ending](*export(archive.folder, tmp_path / f"LIVES{ending.upper()}"))
    assert {node["id"] for node in nodes} == {identity.id for identity in archive.identities()}
    assert [(a["label"], edge["relation"], b["label"], edge["code"]) for a, b, edge in edges] == TIES[:4]
    father, _, edge = edges[2]
    assert (father["born"], father["aliases"], father["documents"]) == (1901, "子明", 2)
    assert (edge["evidence"], edge["document"], edge["page"], edge["documents"]) == ("子林建國", "a.pdf", 8, 2)


@pytest.mark.parametrize("ending", GRAPHS)
def test_cooccurrence_falls_with_distance_and_adds_up_across_texts(archive, tmp_path, ending):
    (path,) = export(archive, tmp_path / f"lives{ending}", cooccurrence=True, window=20)
    _, edges = GRAPHS[ending](path)
    weights = {frozenset((a["name"], b["name"])): float(e["weight"]) for a, b, e in edges if e["kind"] != "kin"}
    assert weights[frozenset(("伊能嘉矩", "黃月娥"))] == 0.9  # 。娶
    assert weights[frozenset(("伊能嘉矩", "林阿水"))] == 0.75
    assert frozenset(("林文德", "張添財")) not in weights
    ids = [edge.get("id") for edge in ElementTree.parse(path).iterfind(".//{*}edge")]
    assert len(set(ids)) == len(ids) == len(weights) + 4
    wide = to_graph(archive, cooccurrence=True, window=100).edges(data=True)
    shared = [edge["weight"] for *_, edge in wide if edge["kind"] != "kin" and edge["documents"] == 2]
    assert shared == [pytest.approx((1 - 36 / 100) + (1 - 13 / 100))]


def test_tei(archive, tmp_path):
    root = ElementTree.parse(*export(archive, tmp_path / "lives.xml")).getroot()
    people = {f"#{person.get(ID)}": person for person in root.iterfind("standOff/listPerson/person", TEI)}
    names = {pointer: person.findtext("persName", namespaces=TEI) for pointer, person in people.items()}
    texts = {block.get(ID): "".join(block.itertext()) for block in root.iterfind("text/body/div/ab", TEI)}
    relations = root.findall("standOff/listRelation/relation", TEI)
    assert [
        (names[r.get("passive")], r.get("name"), names[r.get("active")], r.get("subtype")) for r in relations
    ] == TIES
    for relation in relations:
        text, start, length = relation.get("source").removeprefix("#string-range(").removesuffix(")").split(",")
        assert texts[text][int(start) :][: int(length)] == relation.findtext("desc/quote", namespaces=TEI)
    mentions = root.findall(".//ab/persName", TEI)
    assert len(mentions) == 8
    assert all(names[mention.get("ref")] == mention.text for mention in mentions)
    assert [page.get("n") for page in root.iterfind(".//div[@n='a.pdf']//pb", TEI)] == ["7", "8"]
    subject = people[root.find(".//div", TEI).get("corresp")]
    assert (subject.get("sex"), subject.find("birth", TEI).get("when")) == ("M", "1901")
    assert subject.findtext("persName[@type='courtesy']", namespaces=TEI) == "子明"


@seed(5)
@settings(max_examples=25, deadline=None)
@given(st.text("林<&]>\r\n \x00\ud800𠀀", min_size=6), st.lists(st.integers(0, 4), unique=True))
def test_tei_keeps_every_offset_whatever_the_names_and_pages(archive_of, text, starts):
    people = tuple(Person(f"林{start}", (Mention(start, start + 2, text[start : start + 2]),)) for start in starts)
    folder = archive_of(Biography(text, people, id="a"), pages=((0, 1), (3, 2)))
    block = ElementTree.parse(*export(folder, folder / "lives.xml")).find(".//ab", TEI)
    assert "".join(block.itertext()) == text.replace("\x00", "\ufffd").replace("\ud800", "\ufffd")
    assert len(block.findall("pb", TEI)) == 2


@pytest.mark.parametrize("name", ["=1+1", '<b>&amp"]]><!--', "{=A1}", "<r>x</r>", "@SUM(1)"])
def test_text_stays_text_everywhere(life, archive_of, tmp_path, name):
    folder = archive_of(life(f"{name} son 林建國 S"))
    cell = openpyxl.load_workbook(*export(folder, tmp_path / "a.xlsx"))["kinship"]["B2"]
    assert (cell.value, cell.data_type) == (name, "s")
    assert duckdb.read_parquet(str(export(folder, tmp_path / "a.parquet")[1])).fetchall()[0][1] == name
    for ending, read in GRAPHS.items():
        assert read(*export(folder, tmp_path / f"a{ending}"))[1][0][0]["label"] == name
    assert ElementTree.parse(*export(folder, tmp_path / "a.xml")).findtext(".//ab/persName", namespaces=TEI) == name
    with (folder / "kinship.csv").open(encoding="utf-8-sig", newline="") as file:
        assert next(csv.DictReader(file))["person"] == "'" * (name[0] in "=@") + name


@pytest.mark.parametrize("ending", FORMATS)
def test_archives_without_people_or_with_broken_characters(life, archive_of, tmp_path, ending):
    for biography in (life("", text="無人。"), life("林\x00\ud800 son 林\ufffe\x01 S", id="\x02.txt")):
        assert all(path.stat().st_size for path in export(archive_of(biography), tmp_path / f"a{ending}"))
        if ending in (*GRAPHS, ".xml"):
            ElementTree.parse(tmp_path / f"a{ending}")


def test_the_report_takes_a_language(archive, tmp_path):
    pages = [export(archive, tmp_path / "a.html", language=language)[0].read_text("utf-8") for language in ("zh", "en")]
    assert pages[0] != pages[1]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.docx", {}, r"one of: \.xlsx"),
        ("a.ged", {"cooccurrence": True}, "Only a graph"),
        ("a.gexf", {"cooccurrence": True, "window": 0}, "at least 1"),
        ("absent/a.xml", {}, "there is no folder"),
    ],
)
def test_bad_requests_write_nothing(archive, tmp_path, name, options, message):
    with pytest.raises(InputError, match=message):
        export(archive, tmp_path / name, **options)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("ending", FORMATS)
def test_a_failed_write_is_explained_and_leaves_no_scraps(archive, tmp_path, ending):
    (tmp_path / f"a{ending}").mkdir()
    with pytest.raises(ArchiveError, match="Cannot write"):
        export(archive, tmp_path / f"a{ending}")
    assert [path.name for path in tmp_path.iterdir()] == [f"a{ending}"]
