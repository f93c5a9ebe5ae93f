"""Search by meaning, on a tiny real ONNX model that is built here, so no test needs a hub."""

import json
import select
import socket
import sqlite3
from contextlib import closing

import pytest

pytest.importorskip("onnxruntime", reason="the ONNX runtime is not installed")

import numpy
import onnx
from onnx import TensorProto, helper, numpy_helper
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

MEANINGS = {"[UNK]": 0, "car": 1, "automobile": 1, "soup": 2, "broth": 2}


@pytest.fixture
def model(tmp_path):
    folder = tmp_path / "model"
    folder.mkdir()
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(MEANINGS)}, "[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = (
        normalizers.Lowercase(),
        pre_tokenizers.Whitespace(),
    )
    tokenizer.save(str(folder / "tokenizer.json"))
    table = numpy.diag([0.01, 1, 1]).astype("float32")[list(MEANINGS.values())]
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "lookup",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, None])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, [1, None, 3])],
        [numpy_helper.from_array(table, "table")],
    )
    built = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    onnx.save(built, folder / "model.onnx")
    return str(folder)


def test_meaning_finds_what_keywords_miss(memory, model):
    car = memory.remember("The car is red.")
    memory.remember("The soup is hot.")
    assert memory.search("automobile") == []
    assert [hit.id for hit in memory.search("automobile", model=model)] == [car.id]


def test_only_what_changed_is_embedded_again(repo, model):
    embedded = []

    def progress(items, label):
        embedded.extend(items if label == "Embedding" else [])
        return items

    memory = repo.open(progress=progress)
    for count, text in enumerate(["A car.", "A soup.", "A broth."], 1):
        memory.remember(text)
        memory.search("car", model=model)
        assert len(embedded) == count
    repo.write(".passdown/vectors.db", "garbage" * 99)
    assert memory.search("automobile", model=model)
    with closing(sqlite3.connect(repo.root / ".passdown/vectors.db")) as db:
        assert db.execute("SELECT count(*) FROM vectors").fetchone() == (3,)


def test_a_missing_model_falls_back_to_keywords(repo, memory, tmp_path, monkeypatch):
    memory.remember("The car is red.")
    monkeypatch.setenv("PASSDOWN_SEMANTIC", "1")
    monkeypatch.setenv("PASSDOWN_MODEL", str(tmp_path / "absent"))
    reply = repo.run("search", "car")
    assert reply.code == 0 and "The car is red." in reply.out and "keywords only" in reply.err
    assert repo.run("search", "car", "--keywords").err == ""


def test_meaning_serves_recall_but_not_prime(memory, model, monkeypatch):
    car = memory.remember("Check the tyres.", when=["the car pulls left"])
    memory.remember("The soup is hot.")
    assert memory.recall("automobile") == []
    monkeypatch.setenv("PASSDOWN_SEMANTIC", "1")
    monkeypatch.setenv("PASSDOWN_MODEL", model)
    assert [hit.id for hit in memory.recall("automobile")] == [car.id]
    assert memory.recall("thanks") == [] == memory.prime(topic="automobile").facts


@pytest.mark.slow
def test_a_hook_uses_a_model_and_never_fetches_one(repo, memory, model, monkeypatch):
    def told(run, prompt):
        event = {"hook_event_name": "UserPromptSubmit", "session_id": run, "prompt": prompt}
        event["cwd"] = str(repo.root)
        arguments = ("prime", "--hook", "claude", "--at", "prompt")
        return repo.spawn(*arguments, stdin=json.dumps(event).encode()).out

    memory.remember("The car is red.")
    memory.remember("The soup is hot.")
    monkeypatch.setenv("PASSDOWN_SEMANTIC", "1")
    with socket.create_server(("127.0.0.1", 0)) as hub:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.getsockname()[1]}")
        monkeypatch.setenv("PASSDOWN_MODEL", "example/not-fetched")
        assert "is hot" in told("a", "the soup")
        assert not select.select([hub], [], [], 0)[0]
    monkeypatch.setenv("PASSDOWN_MODEL", model)
    assert "is red" in told("b", "automobile")
