import os
import subprocess
import sys

import pytest

from passdown import ConflictError, Memory, RemoteError
from tests.support import Repo


@pytest.fixture
def remote(repo, tmp_path):
    repo.git("init", "-q", "--bare", str(tmp_path / "remote.git"))
    return str(tmp_path / "remote.git")


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def switch_to(name):
        monkeypatch.setenv("PASSDOWN_HOME", str(tmp_path / name))
        return Memory.open(personal=True)

    return switch_to


def test_personal_facts_join_every_project_and_enter_none(repo, memory, scratch_home, tmp_path):
    (scratch_home / ".gitconfig").unlink()
    written = repo.run("remember", "I prefer tabs.", "--pin", "--global", "--json").data
    assert Repo(scratch_home / "passdown/memory").git("rev-parse", "HEAD") == written["commit"]
    assert (
        memory.search("tabs")[0].labels
        == memory.show(written["id"]).labels
        == ["personal", "pinned"]
    )
    assert f"I prefer tabs. [{written['id']}, personal]" in memory.prime().text
    assert memory.export(tmp_path / "out").rows == 0
    assert [path.name for path in repo.root.iterdir()] == [".git"]


@pytest.mark.slow
def test_a_record_survives_another_machines_pull_write_and_push(machine, remote):
    machine("a").remember("From A.")
    assert machine("a").sync(remote=remote).pushed == 1
    assert machine("b").sync(remote=remote).pulled == 1
    machine("b").remember("From B.")
    machine("b").sync()
    machine("a").sync()
    assert machine("a").list().total == machine("b").list().total == 2


@pytest.mark.slow
def test_three_machines_sync_at_once_and_end_identical(machine, remote, tmp_path):
    program = f"""
import sys, passdown
memory = passdown.Memory.open(personal=True)
for n in range(3):
    memory.remember(f"fact {{sys.argv[1]}}{{n}}")
    memory.note(f"entry {{sys.argv[1]}}{{n}}", slug="shared")
    memory.handoff(hazards=[f"hazard {{sys.argv[1]}}{{n}}"])
    memory.sync(remote={remote!r})
"""
    running = [
        subprocess.Popen(
            [sys.executable, "-c", program, name],
            env=os.environ | {"PASSDOWN_HOME": str(tmp_path / name)},
        )
        for name in "abc"
    ]
    assert [process.wait(300) for process in running] == [0, 0, 0]
    for name in "abc":
        machine(name).sync()
    a, b, c = (Repo(tmp_path / name / "memory") for name in "abc")
    assert a.files() == b.files() == c.files() and machine("a").check().problems == []
    text, primed = b"".join(a.files().values()).decode(), machine("a").prime().text
    for mark in (f"{name}{n}" for name in "abc" for n in range(3)):
        assert (
            f"fact {mark}" in text
            and text.count(f"entry {mark}") == 1
            and f"hazard {mark}" in primed
        )


def test_offline_loses_nothing(machine, remote, tmp_path):
    fact = machine("a").remember("Written offline.")
    with pytest.raises(RemoteError):
        machine("a").sync(remote=str(tmp_path / "unplugged.git"))
    assert machine("a").show(fact.id) and machine("a").sync(remote=remote).pushed == 1


@pytest.mark.slow
def test_a_true_conflict_leaves_the_store_usable_until_a_side_is_chosen(machine, remote):
    id = machine("a").remember("Shared.").id
    for name in "ab":
        machine(name).sync(remote=remote)
    for name in "ab":
        machine(name).edit(id, set={"owner": name})
    machine("a").sync()
    with pytest.raises(ConflictError):
        machine("b").sync()
    assert machine("b").remember("Still works.").commit
    machine("b").sync(prefer="theirs")
    assert machine("b").show(id).fields["owner"] == "a"


def test_a_mistyped_remote_does_not_replace_the_working_one(machine, remote):
    machine("a").sync(remote=remote)
    with pytest.raises(RemoteError):
        machine("a").sync(remote=remote + "x")
    assert machine("a").sync().remote == remote


def test_a_personal_fact_is_shown_with_a_path_that_leads_to_it(repo, scratch_home):
    said = repo.run("remember", "--global", "I prefer tabs.").out
    (file,) = scratch_home.resolve().glob("passdown/memory/docs/operator/facts/i-*.md")
    for reply in (said, repo.run("search", "tabs").out, repo.run("show", file.stem).out):
        assert str(file) in reply


def test_prime_says_when_personal_memory_was_not_read(memory, scratch_home):
    Memory.open(personal=True).remember("I prefer tabs.", pin=True)
    (scratch_home / "passdown/memory/passdown.toml").write_text("read-only = true\n")
    assert "Personal memory was not read" in memory.prime().text
