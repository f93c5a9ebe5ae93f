"""Sparse checkouts, `git clean`, and what comes with a clone."""

import errno
import os
import subprocess
import sys

import pytest

from passdown import StorageError
from passdown.store import writing
from passdown.worktree import durable, lock
from tests.support import BRIEF, Repo, need

# A handoff that has replaced the brief, and dies before its last file.
DYING = """
import os, sys, passdown
sys.addaudithook(lambda e, a: e == "os.rename" and str(a[1]).endswith("/INDEX.md") and os._exit(9))
passdown.Memory.open().handoff(state="Second.", slug="second")
"""


@pytest.fixture(params=["plain", "linked", "submodule"])
def worktree(request, repo, tmp_path):
    repo.write("passdown.toml", "tracks = false\n")
    repo.memory.init()
    repo.memory.handoff(state="First.", slug="first")
    repo.commit()
    if request.param == "linked":
        repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
        return Repo(tmp_path / "linked")
    if request.param == "submodule":
        outer = Repo.create(tmp_path / "outer")
        outer.git("-c", "protocol.file.allow=always", "submodule", "add", str(repo.root), "inner")
        return Repo(outer.root / "inner")
    return repo


only_plain = pytest.mark.parametrize("worktree", ["plain"], indirect=True)


def interrupt(repo):
    assert subprocess.run([sys.executable, "-c", DYING], cwd=repo.root).returncode == 9
    assert "Second." in repo.read(BRIEF)


def is_whole(repo):
    archived = any("First." in f.read_text() for f in repo.root.glob("docs/operator/briefs/*.md"))
    return archived and "second" in repo.read("docs/operator/INDEX.md")


def test_the_lock_outlives_git_clean(worktree, monkeypatch):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0.05)
    with writing.locked(worktree.memory._store()):
        worktree.git("clean", "-qfdx")
        with pytest.raises(StorageError, match="another writer"):
            worktree.memory.note("Too early.")
    worktree.memory.note("In turn.")


def test_outside_git_a_file_is_the_lock(tmp_path):
    repo = Repo(tmp_path)
    file = str(repo.root / ".passdown/lock")
    with (
        writing.locked(repo.memory._store()),
        pytest.raises(StorageError, match="another writer"),
        lock.locked(file, 0.02),
    ):
        pass


@pytest.mark.slow
def test_an_unfinished_write_outlives_git_clean(worktree):
    interrupt(worktree)
    worktree.git("clean", "-qfdx")
    assert "Finished an interrupted write" in worktree.memory.prime().text
    assert is_whole(worktree)
    worktree.memory.undo()
    assert "interrupted" not in worktree.memory.prime().text and "First." in worktree.read(BRIEF)


@pytest.mark.slow
@only_plain
def test_an_unfinished_write_of_an_older_version_is_finished(worktree):
    interrupt(worktree)
    (worktree.root / ".git/passdown-pending").unlink()
    worktree.memory.prime()
    assert is_whole(worktree)


@pytest.mark.slow
@only_plain
def test_a_read_only_git_folder_stops_no_write_and_repeats_no_recovery(worktree, monkeypatch):
    interrupt(worktree)
    remove = durable.remove  # which every write of a file begins with

    def sandboxed(file, **options):
        if f"{os.sep}.git{os.sep}" in file:
            raise OSError(errno.EROFS, "Read-only file system")
        remove(file, **options)

    monkeypatch.setattr(durable, "remove", sandboxed)
    worktree.memory.prime()
    assert is_whole(worktree)
    assert worktree.memory.handoff(state="Third.").notices == []
    assert "Third." in worktree.read(BRIEF)
    assert "unfinished" not in worktree.open(read_only=True).prime().text


@pytest.mark.slow
@only_plain
def test_a_committed_journal_is_finished_at_home_and_not_in_a_clone(worktree, tmp_path):
    interrupt(worktree)
    worktree.git("add", "-f", ".passdown/journal/pending", BRIEF)
    worktree.git("commit", "-qm", "By force")
    worktree.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    before = clone.files()
    clone.memory.prime()
    assert clone.files() == before
    worktree.memory.prime()
    assert is_whole(worktree)


@pytest.mark.slow
@pytest.mark.parametrize("worktree", ["plain", "linked"], indirect=True)
@pytest.mark.parametrize("options", [["--sparse-index", "src"], ["--no-cone", "/*", "!plans"]])
def test_a_file_outside_a_sparse_checkout_is_not_replaced(worktree, options):
    path = worktree.memory.plan.open("login", outcome="The first outcome.").path
    worktree.commit()
    worktree.git("sparse-checkout", "set", *options)
    with pytest.raises(StorageError, match="sparse checkout leaves out") as refusal:
        worktree.memory.plan.open("login", outcome="Another.")
    assert not (worktree.root / path).exists()
    worktree.git(*refusal.value.hint.split("`")[1].split()[1:])
    assert "The first outcome." in worktree.read(path)
    worktree.memory.remember("A new file replaces nothing.")


@pytest.mark.parametrize("stray", ["lib/.git", "lib/.git/hooks/notes"])
def test_a_dot_git_that_is_no_repository_starts_no_second_memory(repo, stray):
    need("git")
    repo.write(stray, "")
    path = Repo(repo.root / "lib").memory.remember("One memory.").path
    assert list(repo.files()).count(path) == 1


def test_an_empty_dot_git_outside_git_counts_as_no_git(tmp_path):
    (tmp_path / "plain/.git").mkdir(parents=True)
    folder = Repo(tmp_path / "plain")
    folder.memory.init()
    assert folder.problems() == [] and os.listdir(folder.root / ".git") == []
