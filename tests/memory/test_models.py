import json

import numpy as np
import pytest

from mindscape.application.memory.ports import ModelMissing
from mindscape.bootstrap import make_embedder, make_lane, make_recall
from mindscape.infrastructure.models import loading
from mindscape.settings import Settings
from tests.support.fixtures import serving
from tests.support.memory import Memory, drained, said
from tests.support.models import model_hub, write_model
from tests.support.processes import eventually
from tests.support.tenant import Tenant

RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"


def recalled(memory, query, fields="key", **settings):
    memory.installation.project(memory.workspace)
    query = f'{{ mind {{ recall(query: "{query}", first: 500) {{ {fields} }} }} }}'
    return memory.installation.ask(memory.workspace, query, **settings)["mind"]["recall"]


def test_without_a_model_all_else_goes_on_and_fetching_it_unblocks_the_server(postgres_url, tmp_path):
    nowhere = {"MINDSCAPE_EMBEDDER": "own/model", "HF_HUB_CACHE": tmp_path / "cache", "HF_HUB_OFFLINE": 1}
    with serving(postgres_url, **nowhere) as server:
        tenant = Tenant(server, "default")

        def keys(query):
            return [each["key"] for each in tenant.mind(f'recall(query: "{query}") {{ key }}')["recall"]]

        def embedder():
            return tenant.mind('organism(id: "mindscape.embedder") { state reasoning waitingFor }')[
                "organism"
            ]

        message = {"key": "a", "speaker": "Maren", "text": "I moved to Ghent with my puppy."}
        tenant.command("remember", messages=[message])
        drained(tenant)
        assert (keys("puppy"), keys("hound")) == (["a"], [])
        assert {"name": "Ghent"} in tenant.mind("entities { nodes { name } }")["entities"]["nodes"]
        assert embedder()["state"] == "BLOCKED"
        assert "own/model" in embedder()["reasoning"]
        assert "mindscape models fetch" in embedder()["waitingFor"]
        refused = server.cli("models", "fetch")
        assert (refused.returncode, "missing" in refused.stdout) == (1, True)
        assert refused.stderr == "Cannot fetch own/model from the model hub: HF_HUB_OFFLINE is set.\n"

        with model_hub(write_model(tmp_path / "hub", "puppy hound")) as endpoint:
            online = server.environment | {"HF_HUB_OFFLINE": "0", "HF_ENDPOINT": endpoint}
            fetched = server.cli("models", "fetch", "--json", env=online)
        assert [each["state"] for each in json.loads(fetched.stdout)][:2] == ["present", "off"], (
            fetched.stderr
        )
        eventually(lambda: keys("hound") == ["a"])
        eventually(lambda: embedder()["state"] != "BLOCKED")
        assert "Traceback" not in server.stderr


def test_after_a_change_of_model_nothing_is_lost_or_mixed_and_embedding_resumes(installation, tmp_path):
    # Alike in size and crossed in meaning: mixed, the new "cat" would find the old "puppy".
    old = str(write_model(tmp_path / "old", "puppy hound", "cat"))
    new = str(write_model(tmp_path / "new", "cat", "puppy hound"))

    def restart(model):
        memory.lane = make_lane(installation.storage, Settings(embedder=model))

    memory = Memory(installation)
    restart(old)
    memory.remember(*(said(f"A puppy, {n}.", str(n)) for n in range(70)))
    memory.work()
    assert len(recalled(memory, "hound", embedder=old)) == 70
    assert recalled(memory, "cat", embedder=new) == []
    assert len(recalled(memory, "puppy", embedder=new)) == 70

    restart(new)
    assert memory.lane.turn(memory.workspace, calm=True)
    assert 0 < len(recalled(memory, "hound", embedder=new)) < 70
    assert recalled(memory, "cat", embedder=new) == []

    memory.remember(said("One more puppy.", "meanwhile"))
    restart(new)
    memory.work()
    assert len(recalled(memory, "hound", embedder=new)) == 71
    assert recalled(memory, "hound", embedder=old) == []
    restart(new)
    assert not memory.lane.turn(memory.workspace, calm=True)


def test_a_folder_without_a_sound_model_says_so_until_it_has_one(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "_LOOK_AGAIN", 0)
    source = make_embedder(Settings(embedder=str(tmp_path)))

    def complaint():
        try:
            return source.get(60) and ""
        except ModelMissing as error:
            return f"{error} {error.remedy}"

    assert "holds no onnx/model.onnx or model.onnx. Put the model in that folder" in complaint()
    (tmp_path / "model.onnx").write_text("Not a model")
    eventually(lambda: "no tokenizer.json" in complaint())
    write_model(tmp_path, "puppy")
    eventually(lambda: not complaint())
    assert source.get().name == source.identity()


def test_a_text_has_the_same_vector_alone_and_among_texts_of_other_lengths():
    embedder = make_embedder(Settings()).get(240)
    texts = ["Yes.", "word " * 2000, "The kettle is on.", ""]
    together = embedder.embed(texts)
    assert together == pytest.approx(np.array([embedder.embed([text])[0] for text in texts]), abs=1e-4)
    assert np.linalg.norm(together, axis=1) == pytest.approx(1, abs=1e-4)


def test_the_reranker_favours_an_answer_and_recall_goes_on_without_it(memory):
    make_recall(Settings(reranker=RERANKER)).reranker.get(240)
    memory.remember(
        said("How many people live in Ghent is a thing that nobody told me.", "echo"),
        said("Ghent has a population of 265,000 inhabitants.", "answer"),
    )
    question = "How many people live in Ghent?"
    plain = recalled(memory, question)
    reranked = recalled(memory, question, "key signals { kind points }", reranker=RERANKER)
    points = {r["key"]: s["points"] for r in reranked for s in r["signals"] if s["kind"] == "RERANKER"}
    assert points["answer"] > points["echo"]
    assert recalled(memory, question, reranker="/no/such/folder") == plain
