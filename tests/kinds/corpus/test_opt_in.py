import subprocess
import sys

import pytest

from passdown import NotFoundError


def records(memory):
    store = memory._store()
    found = store.kind_named("corpus").private_records(store)
    return {record.id: (record.text.strip(), store.labels(record)) for record in found}


def test_nothing_shows_unless_the_user_asks(repo, memory, stored):
    repo.write("passdown.toml", "corpus = true\nPASSDOWN_CORPUS = true\n")
    assert "baker" not in memory.prime().text and not list(memory.search("baker"))


def test_opted_in_with_no_network_and_no_trace(github, repo, memory, stored, mirror, monkeypatch):
    monkeypatch.setenv("PASSDOWN_CORPUS", "1")
    memory.note("A note.")
    assert "- Profile: A baker.\n- Skills: Rye; Spelt; Wheat\n" in memory.prime().text
    labels = ["personal", "mirror as of 2026-05-17T09:30:00Z"]
    assert records(memory)["corpus_profile"] == ("A baker.", labels)
    assert [hit.id for hit in memory.search("spelt")] == ["corpus_skills"]
    assert repo.run("export", "--out", repo.root / "out").code == 0
    mirror.write_text(stored.replace("baker", "miller"))
    assert "unsent edits)\n- Profile: A miller." in memory.prime().text
    assert not github.calls
    assert not any(b"baker" in f.read_bytes() for f in repo.root.rglob("*") if f.is_file())


def test_an_empty_or_broken_mirror_stops_nothing(memory, corpus, mirror, monkeypatch):
    monkeypatch.setenv("PASSDOWN_CORPUS", "1")
    assert "corpus" not in memory.prime().text and not records(memory)
    corpus.onboard()
    assert "corpus" not in memory.prime().text and not records(memory)
    mirror.write_bytes(b"caf\xe9")
    assert "cannot be read" in memory.prime().text and not records(memory)


@pytest.mark.slow
def test_priming_loads_no_parser_or_client(repo, stored, monkeypatch):
    monkeypatch.setenv("PASSDOWN_CORPUS", "1")
    command = [sys.executable, "-X", "importtime", "-m", "passdown", "prime"]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, check=True)
    assert "A baker." in done.stdout
    assert "markdown_it" not in done.stderr and "httpx2" not in done.stderr


def test_a_mirror_in_a_project_stays_out_of_it(repo, corpus, stored):
    corpus.at(mirror_dir=".").pull()
    assert repo.read("CareerCorpus/corpus.md") == stored and not repo.git("status", "--short")
    with pytest.raises(NotFoundError, match="this project's memory"):
        corpus.at(mirror_dir="docs/operator/progress").pull()


def test_a_programs_model_gets_the_corpus_only_if_the_program_asks(memory, stored, monkeypatch):
    monkeypatch.setenv("PASSDOWN_CORPUS", "1")
    for personal in (True, False):
        tools = {tool.__name__: tool for tool in memory.tools(personal=personal)}
        replies = [tools["prime"](), tools["search"]("baker"), tools["show"]("corpus_profile")]
        assert ["A baker." in reply for reply in replies] == [personal] * 3
        assert ("corpus" in tools, "lookup" in tools) == (personal, personal)
