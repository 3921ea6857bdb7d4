"""The Stanza adapter, on a real pipeline that is tiny and trained here. This says nothing of Stanza's accuracy."""

import json
import random

import pytest

from bioner import Extractor, InputError
from bioner.recognize import StanzaRecognizer

TAGS = dict.fromkeys(["邓启源", "萧凤仪", "龚世昌"], "S-PERSON") | dict.fromkeys(["台南", "厦门"], "S-GPE")
TEMPLATES = ["P 生于 G 。", "P 在 G 拜访 P 。", "后来 P 前往 G 。", "G 的 P 经商 。"]


def sentences(count):
    choose = random.Random(count).choice
    words = {"P": list(TAGS)[:3], "G": list(TAGS)[3:]}
    return [[choose(words.get(slot, [slot])) for slot in choose(TEMPLATES).split()] for _ in range(count)]


def write_data(folder, split, count):
    text, ends, conllu, entities = [], [], [], []
    for words in sentences(count):
        text.append("".join(words))
        ends.append("".join("0" * (len(word) - 1) + "1" for word in words)[:-1] + "2")
        conllu.append("\n".join(f"{n + 1}\t{word}\t_\t_\t_\t_\t{n}\t_\t_\t_" for n, word in enumerate(words)))
        entities.append([{"text": word, "ner": TAGS.get(word, "O")} for word in words])
    for ending, paragraphs in {"txt": text, "toklabels": ends, "conllu": conllu}.items():
        (folder / f"{split}.{ending}").write_text("\n\n".join(paragraphs) + "\n\n", "utf-8")
    (folder / f"{split}.json").write_text(json.dumps(entities), "utf-8")


@pytest.fixture(scope="module")
def recognizer(tmp_path_factory):
    from stanza.models import ner_tagger, tokenizer

    folder = tmp_path_factory.mktemp("stanza")
    write_data(folder, "train", 100)
    write_data(folder, "dev", 20)
    (folder / "mwt.json").write_text("[]", "utf-8")
    common = "--shorthand zh-hans_tiny --save_name tiny.pt --batch_size 16 --cpu --seed 1"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        tokenizer.main(
            f"""{common} --lang zh --save_dir zh-hans/tokenize --txt_file train.txt --label_file train.toklabels
            --dev_txt_file dev.txt --dev_label_file dev.toklabels --dev_conll_gold dev.conllu --conll_file out.conllu
            --mwt_json_file mwt.json --steps 100 --eval_steps 50 --lr0 0.02 --emb_dim 16 --hidden_dim 16
            --dropout 0.1 --unit_dropout 0.05""".split()
        )
        ner_tagger.main(
            f"""{common} --save_dir zh-hans/ner --train_file train.json --eval_file dev.json --no_pretrain
            --optim adam --lr 0.02 --max_steps 50 --eval_interval 50 --hidden_dim 16 --word_emb_dim 16
            --char_emb_dim 16 --char_hidden_dim 16""".split()
        )
    language = {"lang_name": "Simplified_Chinese", "tokenize": {"tiny": {}}, "ner": {"tiny": {}}}
    language["packages"] = {"default": {"tokenize": "tiny", "ner": "tiny"}}
    (folder / "resources.json").write_text(json.dumps({"zh": {"alias": "zh-hans"}, "zh-hans": language}), "utf-8")
    return StanzaRecognizer(dir=str(folder))


@pytest.mark.parametrize("before", ["", "𠀋😀。\r\n\r\n", "\ud800。\n\n"], ids=range(3))
def test_people_but_not_places_are_found_at_the_offsets_of_the_original(recognizer, before):
    text = before + "鄧啟源在廈門拜訪蕭鳳儀。"
    spans = [span for span in recognizer(text) if span.start >= len(before)]
    assert [text[span.start : span.end] for span in spans] == ["鄧啟源", "蕭鳳儀"]


def test_an_empty_text(recognizer):
    assert recognizer("") == []


def test_classic_adds_stanza_to_its_union(recognizer):
    sources = set()

    def note(text, spans):
        sources.update(span.source for span in spans)
        return spans

    biography = Extractor.classic(stanza=recognizer, filters=[note])("後來龔世昌前往臺南。")
    assert [person.name for person in biography] == ["龔世昌"]
    assert "stanza" in sources


def test_missing_models_say_how_to_fetch_them(tmp_path):
    with pytest.raises(InputError, match=r"stanza\.download"):
        StanzaRecognizer(dir=str(tmp_path))
