"""Windows refuses to replace or delete a file that is open."""

import sqlite3
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pytest

from passdown import ConflictError, Memory, StorageError
from passdown.worktree import durable
from passdown.worktree.tree import Tree
from tests.support import BRIEF

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="only Windows guards open files")


@contextmanager
def repeating(*actions):
    """Run each action over and over in a thread of its own, and raise what any of them raised."""
    stop = threading.Event()

    def repeat(action):
        while not stop.is_set():
            action()

    with ThreadPoolExecutor(len(actions)) as pool:
        running = [pool.submit(repeat, action) for action in actions]
        try:
            yield
        finally:
            stop.set()
        for each in running:
            each.result()


@contextmanager
def soon(action, seconds=0.5):
    timer = threading.Timer(seconds, action)
    timer.start()
    try:
        yield
    finally:
        timer.join()


@pytest.mark.slow
def test_eight_writers_beside_busy_readers_lose_nothing(repo):
    memory = Memory.open(repo.root)  # with the writers' clock, which names the file
    log = repo.root / memory.note("The first.", slug="shared").path

    def read_the_file():
        with suppress(PermissionError):  # as Windows answers in the middle of a rename
            log.read_bytes()

    def search():
        assert memory.search("first")

    with repeating(read_the_file, search):
        repo.in_parallel("for n in range(25): memory.note(f'entry {worker}-{n}.', slug='shared')")
    text = "".join(data.decode() for data in repo.files().values())
    assert all(text.count(f"entry {w}-{n}.") == 1 for w in range(8) for n in range(25))
    assert text.count("\n### ") == 201
    assert repo.problems() == []


def test_a_write_waits_for_a_reader(repo, memory):
    memory.handoff(state="old")
    with open(repo.root / BRIEF, "rb") as reader, soon(reader.close):
        memory.handoff(state="new")
    assert "new" in repo.read(BRIEF)


def test_undo_waits_to_delete_a_file_that_is_being_read(repo, memory):
    fact = memory.remember("Tabs are wide.")
    with open(repo.root / fact.path, "rb") as reader, soon(reader.close):
        memory.undo(fact.change)
    assert repo.files() == {}


@on_windows
def test_a_save_that_a_write_waited_for_is_kept(repo, memory, monkeypatch):
    memory.handoff(state="old")
    with open(repo.root / BRIEF, "ab") as editor:

        def save(_seconds):
            editor.write(b"Typed by hand.\n")
            editor.close()

        monkeypatch.setattr(durable.time, "sleep", save)
        with pytest.raises(ConflictError, match="changed by someone else"):
            memory.handoff(state="new")
    assert repo.read(BRIEF).endswith("Typed by hand.\n")
    assert b"new" in next(repo.root.glob(f".passdown/kept/*/{BRIEF}")).read_bytes()


@on_windows
@pytest.mark.parametrize("path", [BRIEF, ".passdown/lock"])
def test_a_write_waits_for_a_scanner_that_shares_nothing(repo, memory, path):
    import _winapi as system

    memory.handoff(state="old")
    file = str(repo.root / path)
    handle = system.CreateFile(file, system.GENERIC_READ, 0, 0, system.OPEN_EXISTING, 0, 0)
    with soon(lambda: system.CloseHandle(handle)):
        memory.handoff(state="new")
    assert "new" in repo.read(BRIEF)


@on_windows
def test_a_file_that_stays_open_is_named_and_the_write_is_taken_back(repo, memory):
    memory.handoff(state="old")
    before = repo.files()
    with (
        open(repo.root / BRIEF, "rb"),
        pytest.raises(StorageError, match=r"open in another program.*BRIEF\.md\)"),
    ):
        memory.handoff(state="new")
    assert repo.files() == before and not (repo.root / ".passdown/journal/pending").exists()


def open_index(repo):
    db = sqlite3.connect(repo.root / ".passdown/index.db", check_same_thread=False)
    assert db.execute("SELECT count(*) FROM records").fetchone() == (1,)
    return db


def holders_of(repo, word):
    files = filter(Path.is_file, repo.root.rglob("*"))
    return [file for file in files if word in file.read_bytes().lower()]


@pytest.mark.slow
def test_a_purge_waits_for_readers_of_the_index_and_the_journal(repo, memory):
    fact = memory.remember("Quokka Street is home.")
    memory.search("quokka")
    (entry,) = repo.root.glob(".passdown/journal/0*")
    with open(entry, "rb") as reader, soon(open_index(repo).close), soon(reader.close, 1):
        memory.forget(fact.id, purge=True)
    assert holders_of(repo, b"quokka") == []


@on_windows
def test_a_purge_that_the_index_held_up_can_be_run_again(repo, memory):
    fact = memory.remember("Quokka Street is home.")
    memory.search("quokka")
    with closing(open_index(repo)), pytest.raises(StorageError, match=r"index\.db"):
        memory.forget(fact.id, purge=True)
    memory.forget(fact.id, purge=True)
    assert holders_of(repo, b"quokka") == []


@pytest.mark.parametrize("path", ["docs/note.md", ".passdown/index.db-wal"])
def test_a_file_that_comes_and_goes_is_not_taken_for_a_link(repo, path):
    tree, file = Tree(str(repo.root)), repo.root / path
    file.parent.mkdir()

    def come_and_go():
        with suppress(PermissionError):
            file.touch()
            file.unlink(missing_ok=True)

    with repeating(come_and_go):
        for _ in range(300):
            found = tree.file(path) if path.endswith(".md") else tree.state_file(file.name)
            assert found == str(file)
