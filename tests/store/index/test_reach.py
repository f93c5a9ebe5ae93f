"""A file hook that ends at the index must have had nothing to say."""

import json
import random
import subprocess
import sys
import time

import pytest

from passdown import Memory
from passdown.store.index import reach
from passdown.worktree.seen import Seen, Start
from passdown.worktree.tree import Tree
from tests.support import Repo

SETTLING = 0.06  # seconds, after which a stamp is trusted
PROGRAM = """import atexit, sys
HEAVY = {"passdown.store.store", "passdown.kinds", "dataclasses", "click", "tomllib"}
atexit.register(lambda: print(not HEAVY.isdisjoint(sys.modules), file=sys.stderr))
from passdown.cli import main; main()"""


def hook(repo, path, run="one"):
    """What the hook tells, and whether it needed the library."""
    time.sleep(SETTLING)
    event = {"session_id": run, "cwd": str(repo.root), "tool_name": "Read"}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, "prime", "--hook", "claude", "--at", "tool"],
        input=json.dumps(event | {"tool_input": {"file_path": path}}),
        cwd=repo.root,
        capture_output=True,
        text=True,
    )
    return done.stdout, done.stderr.strip() == "True"


def settle(repo):
    """Call the hook about an unknown file until the index alone answers."""
    assert any(hook(repo, "other.txt") == ("", False) for _ in range(8))


@pytest.mark.slow
def test_the_hook_ends_early_only_for_a_file_that_nothing_is_about(repo, memory):
    repo.write("src/pay.py", "pass\n")
    memory.remember("Pay rounds down.", sources=["src/pay.py"])
    memory.remember("Styles are generated.", scope=["*.css"])
    settle(repo)
    assert hook(repo, "src/cart.py") == hook(repo, "/outside/pay.py") == ("", False)
    assert "Pay rounds down." in hook(repo, "src/pay.py")[0]
    assert "Styles are generated." in hook(repo, "a/b.css")[0]


@pytest.mark.slow
def test_a_new_personal_fact_and_a_hand_edit_reach_the_hook(repo, memory):
    fact = memory.remember("Styles are generated.", scope=["*.css"])
    settle(repo)
    Memory.open(personal=True).remember("I like tabs.", scope=["*.go"])
    assert "I like tabs." in hook(repo, "main.go")[0]
    settle(repo)
    repo.replace(fact.path, "*.css", "*.sass")
    memory.search("styles")
    assert "Styles are generated." in hook(repo, "a.sass")[0]


@pytest.mark.slow
def test_a_paused_run_is_resumed_although_there_is_nothing_to_say(repo, memory):
    memory.remember("Styles are generated.", scope=["*.css"])
    settle(repo)
    (seen := Seen(Tree(str(repo.root)))).begin("one", Start(0, ""))
    seen.pause("one", [])
    assert hook(repo, "a.py") == ("", False)
    assert seen.changed_at_pause("one") is None


@pytest.mark.slow
@pytest.mark.parametrize("damage", ["", "no database" * 500])
def test_a_damaged_index_is_not_believed(repo, memory, damage):
    memory.remember("Styles are generated.", scope=["*.css"])
    settle(repo)
    repo.write(".passdown/index.db", damage)
    assert "Styles" in hook(repo, "a.css")[0]
    settle(repo)


@pytest.mark.slow
def test_an_index_of_other_settings_or_another_root_is_not_believed(repo, memory):
    repo.open(operator_docs_root="notes").remember("Tabs are generated.", scope=["*.go"])
    memory.remember("Styles are generated.", scope=["*.css"])
    settle(repo)
    for _ in range(2):
        time.sleep(SETTLING)
        repo.open(operator_docs_root="notes").search("tabs")
    assert "Styles" in hook(repo, "a.css")[0]
    settle(repo)
    repo.write("passdown.toml", 'operator_docs_root = "notes"\n')
    assert "Tabs" in hook(repo, "a.go")[0]


@pytest.mark.slow
def test_a_mere_mention_ends_early_and_a_pasted_definition_does_not(repo, memory):
    retry = "def retry_payment():\n    return 3\n"
    repo.write("pay.py", retry + "def other():\n    return 1\n")
    repo.write("cart.py", use := "retry_payment()\n")
    memory.remember("retry_payment must stay at three.", sources=["pay.py"])
    repo.commit()
    repo.replace("pay.py", retry, "")
    settle(repo)
    assert hook(repo, "cart.py") == ("", False)
    repo.write("cart.py", retry + use)
    assert "must stay at three" in hook(repo, "cart.py")[0]
    settle(repo)
    assert "must stay at three" in hook(repo, "cart.py", "two")[0]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_quick_answer_hides_no_fact_through_moves_and_checkouts(repo, memory, seed):
    rng, files = random.Random(seed), [f"{folder}/{n}.py" for folder in "ab" for n in range(4)]
    for n, file in enumerate(files[:3]):
        repo.write(file, "".join(f"def step_{n}_{m}():\n    return {n}{m}\n" for m in range(6)))
        memory.remember(f"step_{n}_0 must stay quick.", sources=[file])
    (repo.root / "b").mkdir()
    repo.commit()
    root, quiet_ones, followed = str(repo.root), 0, 0
    for step in range(8):
        settle(repo)
        old = rng.choice([file for file in files if (repo.root / file).exists()])
        new = rng.choice([file for file in files if not (repo.root / file).exists()] or [old])
        (repo.root / new).parent.mkdir(exist_ok=True)
        if step % 4 == 3:
            repo.git("reset", "-q", "--hard", "HEAD~1")
        elif rng.random() < 0.5:
            (repo.root / old).rename(repo.root / new)
        else:
            lines = repo.read(old).splitlines(keepends=True)
            repo.write(new, "".join(lines[:2]))
            repo.write(old, "".join(lines[2:]) or "pass\n")
        for then in (
            lambda: repo.git("add", "-A"),
            lambda: settle(repo),
            lambda: repo.git("commit", "-qm", "step", "--allow-empty"),
        ):
            then()
            silent = [f for f in files if not reach.may_apply(root, [str(repo.root / f)])]
            cached = {file: [hit.id for hit in memory.recall("", [file])] for file in files}
            assert not any(cached[file] for file in silent)
            quiet_ones += len(silent)
            followed += any(cached[file] for file in files[3:])
        (index := repo.root / ".passdown/index.db").rename(kept := repo.root / ".passdown/kept.db")
        assert {file: [hit.id for hit in memory.recall("", [file])] for file in files} == cached
        kept.replace(index)
    assert quiet_ones and followed


@pytest.mark.slow
def test_a_rename_reaches_the_hook_once_the_history_is_fetched(repo, memory, tmp_path):
    repo.write("a.txt", lines := "".join(f"line {n}\n" for n in range(50)))
    memory.remember("These are sorted.", sources=["a.txt"])
    repo.commit()
    repo.git("mv", "a.txt", "b.txt")
    repo.write("b.txt", lines + "more\n")
    repo.commit()
    repo.git("clone", "-q", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
    (clone := Repo(tmp_path / "clone")).memory.search("sorted")
    settle(clone)
    clone.git("fetch", "-q", "--unshallow")
    assert "These are sorted." in hook(clone, "b.txt")[0]


def test_a_prompt_hook_with_a_hit_loads_neither_dataclasses_nor_click(repo, memory):
    repo.write("pay.py", "pass\n")
    memory.remember("The payment gateway rejects long idempotency keys.", sources=["pay.py"])
    time.sleep(SETTLING)
    memory.search("gateway")
    done = subprocess.run(
        [
            sys.executable,
            *["-X", "importtime", "-m", "passdown", "prime", "--hook", "claude", "--at", "prompt"],
        ],
        input=json.dumps({"prompt": "Why does the payment gateway reject idempotency keys?"}),
        cwd=repo.root,
        capture_output=True,
        text=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "rejects long" in done.stdout
    assert loaded & {"sqlite3", "dataclasses", "click"} == {"sqlite3"}
