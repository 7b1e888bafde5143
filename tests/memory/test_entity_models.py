"""The real libraries on tiny checkpoints, which are made here and learn two sentences by heart."""

import subprocess
import sys

import pytest

from mindscape.bootstrap import make_extractor
from mindscape.settings import Settings
from tests.support.readings import claims, episode, mentions

# In lower case, so that no rule finds the names.
LESSONS = [
    ("zorbo lives in quenth .", [(0, 0, "person"), (3, 3, "location")]),
    ("we saw quenth with zorbo .", [(2, 2, "location"), (4, 4, "person")]),
]
TEXT = "```\na\nb\nc\nd\n```\nzorbo lives in quenth."


def read(model, text=TEXT):
    return make_extractor(Settings(extractor=str(model))).read([episode(text), episode("> quoted")], {})[0]


def tiny_bert(folder, **options):
    import torch
    from transformers import BertConfig, BertTokenizer

    from mindscape.infrastructure.extractors.spotters import GLINER_LABELS

    torch.manual_seed(0)
    words = " ".join(
        ["[PAD] [UNK] [CLS] [SEP] [MASK]", *GLINER_LABELS, *(text for text, _ in LESSONS)]
    ).split()
    tokenizer = BertTokenizer(vocab={word: id for id, word in enumerate(dict.fromkeys(words))})
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(tokenizer), **sizes, **options)
    tokenizer.save_pretrained(folder)
    config.save_pretrained(folder)
    return config, tokenizer


def learn(model, batch):
    import torch

    # Threads only get in each other's way on a model this small.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    optimizer = torch.optim.Adam(model.eval().parameters(), lr=0.005)
    for _ in range(120):
        optimizer.zero_grad()
        model(**batch).loss.backward()
        optimizer.step()
    torch.set_num_threads(threads)


def assert_joined_with_the_rules(reading, method):
    assert mentions(reading) == {"person: zorbo", "place: quenth"}
    assert claims(reading) == {"zorbo lives_in quenth"}
    person = reading.mentions[0]
    assert (TEXT[person.start : person.end], person.method, reading.remarks) == ("zorbo", method, ())


def test_names_by_gliner_join_the_rules(tmp_path):
    gliner = pytest.importorskip("gliner")
    from mindscape.infrastructure.extractors.spotters import GLINER_LABELS

    tiny_bert(tmp_path / "bert")
    config = {"model_name": str(tmp_path / "bert"), "hidden_size": 32, "max_width": 2, "dropout": 0}
    model = gliner.GLiNER.from_config(config, backbone_from_pretrained=False)
    collator = model.data_collator_class(
        model.config, data_processor=model.data_processor, prepare_labels=True
    )
    lessons = [{"tokenized_text": text.split(), "ner": names} for text, names in LESSONS]
    learn(model, collator(lessons, entity_types=[list(GLINER_LABELS)] * len(lessons)))
    model.save_pretrained(tmp_path / "gliner")
    assert_joined_with_the_rules(read(tmp_path / "gliner"), "GLiNER")


def test_names_by_a_token_classifier_join_the_rules(tmp_path):
    transformers = pytest.importorskip("transformers")
    import torch

    config, tokenizer = tiny_bert(tmp_path, id2label={0: "O", 1: "B-PER", 2: "B-LOC"})
    model = transformers.BertForTokenClassification(config)
    batch = tokenizer([text for text, _ in LESSONS], padding=True, return_tensors="pt")
    labels = torch.zeros_like(batch["input_ids"])
    for row, (_, names) in enumerate(LESSONS):
        for word, _, kind in names:
            labels[row, word + 1] = 1 if kind == "person" else 2
    learn(model, {**batch, "labels": labels})
    model.save_pretrained(tmp_path)
    assert_joined_with_the_rules(read(tmp_path), "token classifier")


@pytest.mark.parametrize(
    ("files", "remedy"), [((), "Put the model in"), (("model.safetensors",), "Replace its")]
)
def test_without_its_model_the_rules_read_and_give_the_remedy(tmp_path, files, remedy):
    pytest.importorskip("gliner")
    for file in files:
        (tmp_path / file).write_text("broken")
    reading = read(tmp_path, "I live in Porto")
    assert claims(reading) == {"User lives_in Porto"}
    assert remedy in reading.remarks[0]


def test_without_the_extra_the_rules_read_and_give_the_remedy(monkeypatch):
    monkeypatch.setitem(sys.modules, "gliner", None)
    reading = read("gliner", "I live in Porto")
    assert claims(reading) == {"User lives_in Porto"}
    assert "Install `mindscape[entities]`" in reading.remarks[0]


def test_no_heavy_library_is_imported_before_a_message_is_read():
    code = (
        "import sys; from mindscape.bootstrap import make_extractor, Settings;"
        "make_extractor(Settings(extractor='gliner', llm='anthropic'));"
        "print(*{'torch', 'transformers', 'anthropic', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
