import sqlite3
import time

import pytest

from passdown.services.recall.hook_context import Teller
from passdown.store.index import scan
from passdown.store.operations.opening import open_context
from passdown.store.store import Store

QUEUE = "The export queue drops jobs that are older than an hour."


@pytest.fixture
def teller(repo):
    def teller(run="one", subagent=""):
        context = open_context(repo.root, clock=lambda: repo.now, hasty=True)
        return Teller(Store(context), run, subagent)

    return teller


def settled(memory):
    """Let the files' stamps grow old enough to be trusted, and index them."""
    time.sleep(0.1)
    memory.list()


def test_a_fact_is_told_once_in_a_run_and_again_after_compaction(repo, memory, teller):
    id = memory.remember(QUEUE, scope=["jobs/"]).id
    repo.wait(days=3)
    told = teller().for_prompt("mend the export queue")
    assert "not orders" in told and f"- {QUEUE} [{id}, 3 days old]" in told
    assert teller().for_prompt("the export queue again") == teller().for_files(["jobs/a.py"]) == ""
    assert (
        teller("two").for_files(["jobs/a.py"]) == teller("one", "helper").for_error(QUEUE) == told
    )
    teller().forget()
    assert teller().for_prompt("mend the export queue") == told
    assert memory.explain_recall(id=id)[0].told == 4
    kept = (repo.root / ".git/passdown-seen.sqlite").read_bytes()
    assert b"export" not in kept and b"queue" not in kept


def test_prime_counts_as_telling(memory, teller):
    memory.remember(QUEUE, pin=True)
    teller().primed(memory.prime())
    assert teller().for_prompt("mend the export queue") == ""


def test_sizes_and_the_budget(repo, memory, teller):
    for n in range(12):
        memory.remember(f"Rule {n}: " + "é" * 100, scope=["a.py"])
    long = memory.remember("Mind the ledger. " * 200, scope=["b.py"]).id
    first = teller().for_files(["a.py"])
    assert len(first.encode()) <= 1000 and first.count("é" * 100) == first.count("\n- ") == 3
    cut = teller().for_files(["b.py"])
    assert 900 < len(cut.encode()) <= 1000 and cut.endswith(f"passdown show {long}]")
    repo.write("passdown.toml", "[recall]\nbudget = 1500\n")
    replies = [teller("two").for_files(["a.py"]) for _ in range(4)]
    assert 1000 < len("".join(replies).encode()) <= 1500 and replies[-1] == ""
    assert memory.check().passed and not memory.check().problems


def test_a_subagent_gets_hazards_and_pinned_facts(memory, teller):
    memory.handoff(state="Half done.")
    assert teller(subagent="a").for_subagent() == ""
    memory.handoff(hazards=["Never log tokens."])
    memory.remember(QUEUE, pin=True)
    memory.remember("Unpinned.")
    told = teller(subagent="a").for_subagent()
    assert "Never log tokens." in told and QUEUE in told
    assert "Half done" not in told and "Unpinned" not in told
    assert teller(subagent="a").for_prompt(QUEUE) == ""


def test_a_hook_lists_no_folder_until_one_changes(memory, teller, monkeypatch):
    memory.remember(QUEUE)
    settled(memory)
    with monkeypatch.context() as patch:
        patch.setattr(scan, "lister", lambda *_: 1 / 0)
        assert QUEUE in teller().for_prompt("the export queue")
    memory.remember("Thumbnails are cached in Redis.")
    assert "Redis" in teller().for_prompt("thumbnails cached")


def test_a_fact_that_was_edited_in_place_is_told_as_it_is_now(repo, memory, teller):
    path = memory.remember(QUEUE).path
    settled(memory)
    repo.replace(path, "an hour", "a minute")
    assert "a minute" in teller().for_prompt("the export queue")
    settled(memory)
    repo.replace(path, 'type: "fact"', 'type: "fact"\nstatus: deprecated')
    assert teller("two").for_prompt("the export queue") == ""


def test_a_busy_index_is_used_as_it_stands(repo, memory, teller):
    memory.remember(QUEUE)
    settled(memory)
    memory.remember("Thumbnails are cached in Redis.")
    other = sqlite3.connect(repo.root / ".passdown/index.db")
    other.execute("BEGIN IMMEDIATE")
    assert QUEUE in teller().for_prompt("the export queue")
    other.close()


def test_hooks_build_a_large_index_in_steps(repo, teller):
    for n in range(700):
        repo.write(f"docs/operator/facts/f{n:03}.md", f"---\ntype: fact\n---\nKey zx{n}q is odd.\n")
    time.sleep(0.1)  # a file written within a clock tick of one scan is read again by the next
    assert teller().for_prompt("zx0q") == ""
    assert "zx0q" in teller().for_prompt("zx0q")
