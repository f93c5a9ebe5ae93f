"""A write beside a git command that is changing the tree."""

import os
import subprocess
import time

import pytest

from passdown import ConflictError, StorageError
from passdown.worktree import durable, lock
from tests.support import BRIEF


@pytest.fixture
def forked(repo):
    """`main` and `other` differ in the brief and in `a.txt`."""
    repo.write("a.txt", "base\n")
    repo.memory.handoff(state="On main.")
    repo.commit()
    repo.git("checkout", "-qb", "other")
    repo.write("a.txt", "other\n")
    repo.memory.handoff(state="On the other branch.")
    repo.commit()
    repo.git("checkout", "-q", "main")
    return repo


def held(repo, step, *command):
    """Start git, and return once a filter holds it in `a.txt`. It goes on a moment later."""
    began = repo.root / ".git/began"
    repo.write(".git/info/attributes", "a.txt filter=slow\n")
    repo.git("config", "filter.slow.smudge", "cat")
    repo.git("config", f"filter.slow.{step[0]}", f"{step[1]} touch '{began}' && sleep 0.7; cat")
    process = subprocess.Popen(["git", *command], cwd=repo.root)
    while not began.exists():
        assert process.poll() is None
        time.sleep(0.01)
    return process


CHECKING_OUT = ("smudge", "")
STASHING = ("clean", 'echo "$GIT_INDEX_FILE" | grep -q stash &&')


@pytest.mark.slow
@pytest.mark.parametrize("command", ["switch", "merge"])
def test_a_write_waits_for_git_and_builds_on_what_it_leaves(forked, command):
    git = held(forked, CHECKING_OUT, command, "-q", "other")
    forked.memory.handoff(hazards=["Mind the gap."])
    assert git.wait() == 0
    assert "Mind the gap." in forked.read(BRIEF) and "other branch" in forked.read(BRIEF)


@pytest.mark.slow
def test_a_write_during_a_stash_outlives_its_reset(forked):
    forked.write("a.txt", "edited\n")
    git = held(forked, STASHING, "stash", "-q")
    forked.memory.handoff(hazards=["Mind the gap."])
    assert git.wait() == 0
    assert "Mind the gap." in forked.read(BRIEF)


def test_a_checkout_that_begins_under_a_write_stops_it(forked, monkeypatch):
    rename, started = durable.publish, []

    def late_rename(file):
        if file.endswith("BRIEF.md") and not started:
            started.append(None)
            rename(file)
            (forked.root / ".git/index.lock").touch()
            # What git does next, if it found the file unchanged just before the rename.
            overwrite = f"git show other:{BRIEF} >x && mv x {BRIEF} && rm .git/index.lock"
            started[0] = subprocess.Popen(f"sleep 0.2; {overwrite}", shell=True, cwd=forked.root)
        else:
            rename(file)

    monkeypatch.setattr(durable, "publish", late_rename)
    with pytest.raises(ConflictError, match="changed by someone else"):
        forked.memory.handoff(hazards=["Mind the gap."])
    assert started[0].wait() == 0 and "other branch" in forked.read(BRIEF)
    kept = forked.root.glob(f".passdown/kept/*/{BRIEF}")
    assert any("Mind the gap." in file.read_text() for file in kept)


@pytest.mark.parametrize("age", [0, 3600])
def test_a_lock_that_git_left_is_named_and_stops_only_writes(forked, monkeypatch, age):
    monkeypatch.setattr(lock, "GIT_WAIT_SECONDS", 3600 if age else 0.05)
    forked.write(".git/index.lock", "")
    os.utime(forked.root / ".git/index.lock", (time.time() - age,) * 2)
    before = forked.files()
    with pytest.raises(StorageError, match=r"index\.lock; nothing was written"):
        forked.memory.note("Refused.")
    assert "On main." in forked.memory.prime().text and forked.files() == before


def test_a_commit_hook_can_write_while_git_holds_its_lock(forked):
    hook = "#!/bin/sh\ntest -e .git/index.lock && env -u GIT_PREFIX passdown note 'From a hook.'\n"
    forked.write(".git/hooks/pre-commit", hook)
    (forked.root / ".git/hooks/pre-commit").chmod(0o755)
    forked.write("a.txt", "edited\n")
    forked.git("commit", "-qam", "Edit")
    assert forked.memory.search("hook")


@pytest.mark.slow
def test_a_merge_driver_can_write_while_git_holds_its_lock(forked):
    forked.write("a.txt", "main\n")
    forked.commit()
    forked.write(".git/info/attributes", "a.txt merge=noting\n")
    forked.git("config", "merge.noting.driver", "passdown remember 'From a driver.'")
    forked.git("merge", "-q", "other", "-m", "Merge")
    assert forked.memory.search("driver")


def test_a_write_in_a_paused_rebase_says_how_to_find_it_after_an_abort(forked):
    forked.write("a.txt", "main\n")
    forked.commit()
    forked.git("rebase", "other", check=False)
    written = forked.memory.handoff(hazards=["Mind the gap."])
    assert f"passdown log {written.change}" in " ".join(written.notices)
    forked.git("rebase", "--abort")
    assert "Mind the gap." in forked.run("log", written.change).out
