"""Against real, tiny BERT models, trained here so that nothing is downloaded."""

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import BertConfig, BertForTokenClassification, BertModel, BertTokenizer

from bioner import InputError
from bioner.features import code_points
from bioner.fold import fold
from bioner.recognize import HuggingFaceRecognizer
from bioner.recognize.tags import tag_names
from bioner.training.teacher import Teacher

TOKENS = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[MASK]",
    "[unused1]",
    "[unused2]",
    *"溫温秉和德昌父，。",
    "Do",
    "##dd",
    "met",
]
IOB = {"溫": "B-PER", **dict.fromkeys("秉和德昌", "I-PER"), "Do": "B-PER"}
BIOES = {"温": "B-PER", "秉": "I-PER", "和": "E-PER"}


def save_model(folder, tags, tag_of):
    """A model of 32 positions that has learnt to tag each token by itself."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 32}
    config = BertConfig(vocab_size=len(TOKENS), max_position_embeddings=32, id2label=dict(enumerate(tags)), **sizes)
    model, answers = BertForTokenClassification(config), torch.tensor([tags.index(tag_of.get(t, "O")) for t in TOKENS])
    optimizer = torch.optim.Adam(model.parameters(), 0.01)
    for tokens in torch.randint(len(TOKENS), (40, 4, 32)):
        optimizer.zero_grad()
        model(tokens, labels=answers[tokens]).loss.backward()
        optimizer.step()
    model.save_pretrained(folder)
    BertTokenizer({token: number for number, token in enumerate(TOKENS)}, do_lower_case=False).save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_model(tmp_path_factory.mktemp("bert"), ["O", "B-PER", "I-PER"], IOB)


@pytest.fixture(scope="module")
def recognizer(folder):
    return HuggingFaceRecognizer(folder)


FILLERS = ["，", "。\r\n", " met ", "𠀋", "😀", "\ud800，", "\x00，", "\u200b，", "，[SEP]，", "，e\u0301，"]


@given(st.lists(st.tuples(st.sampled_from(FILLERS), st.sampled_from(["溫秉和", "溫德昌", " Dodd"])), max_size=60))
def test_offsets_are_right_in_text_of_many_windows(recognizer, parts):
    text, expected = "", []
    for filler, name in parts:
        text += filler + name
        expected.append((len(text) - len(name.strip()), len(text), "PER"))
        text += " "
    assert [(span.start, span.end, span.label) for span in recognizer(text)] == expected


def test_the_teacher_reads_as_it_was_trained(tmp_path):
    tags = tag_names(["PER"])
    teacher = Teacher(save_model(tmp_path / "base", tags, BIOES), tags).eval()
    teacher.save(tmp_path / "teacher")
    text = "父\n 溫秉和。"
    chances = teacher(torch.tensor(teacher.encode(code_points(fold(text))))[None]).exp()[0]
    recognizer = HuggingFaceRecognizer(tmp_path / "teacher")
    (span,) = recognizer(text)
    assert (span.start, span.end, span.confidence) == (3, 6, pytest.approx(chances[3:6].amax(dim=1).min().item()))
    assert [span.start for span in recognizer(text * 50)] == list(range(3, 350, 7))


def test_what_is_no_token_classifier_is_refused(folder, tmp_path):
    with pytest.raises(InputError, match="cannot be loaded"):
        HuggingFaceRecognizer(tmp_path)
    BertModel.from_pretrained(folder).save_pretrained(tmp_path)
    BertTokenizer.from_pretrained(folder).save_pretrained(tmp_path)
    with pytest.raises(InputError, match="not been trained to classify"):
        HuggingFaceRecognizer(tmp_path)


def test_the_example_runs(run_example, folder, capsys):
    run_example("use_hugging_face.py", folder)
    assert "Tie('溫秉和', 'father', '溫德昌'" in capsys.readouterr().out
