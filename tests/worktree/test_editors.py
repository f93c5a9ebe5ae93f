import os
import sys
import threading
import time
from pathlib import Path

import pytest

from passdown import ConflictError, StorageError
from passdown.worktree import durable, publish
from tests.support import BRIEF

linux = pytest.mark.skipif(sys.platform != "linux", reason="leases are Linux's")


@pytest.fixture
def started(repo):
    repo.memory.handoff(state="old", hazards=["keep me"], slug="first")
    return repo


def save(file):
    with open(file, "ab") as stream:
        stream.write(b"by hand\n")


def just_before(step, repo, monkeypatch, *actions):
    """Take the next action each time that a write comes to this step for the brief."""
    real, waiting = getattr(durable, step), list(actions)

    def interrupted(file, *data):
        if file == str(repo.root / BRIEF) and waiting:
            waiting.pop(0)()
        real(file, *data)

    monkeypatch.setattr(durable, step, interrupted)


def refused_handoff(repo):
    with pytest.raises(ConflictError, match="changed by someone else"):
        repo.memory.handoff(state="new")


def assert_both_versions_are_kept(repo, before):
    assert repo.files() == before | {BRIEF: before[BRIEF] + b"by hand\n"}
    assert "new" in next(repo.root.glob(f".passdown/kept/*/{BRIEF}")).read_text()
    assert not list(repo.root.rglob("*.passdown-*"))


def test_a_save_before_the_last_look_stops_the_write(started, monkeypatch):
    before = started.files()
    just_before("stage", started, monkeypatch, lambda: save(started.root / BRIEF))
    refused_handoff(started)
    assert_both_versions_are_kept(started, before)


@linux
@pytest.mark.parametrize("leftover", [False, True])
def test_an_editor_that_opens_the_file_just_then_keeps_its_save(started, monkeypatch, leftover):
    before, file = started.files(), started.root / BRIEF
    if leftover:
        Path(publish._spare_name(str(file))).touch()
    editor = threading.Thread(target=save, args=[file])

    def open_and_wait_on_the_lease():
        editor.start()
        while editor.is_alive() and "BREAKING" not in Path("/proc/locks").read_text():
            time.sleep(0.001)
        assert editor.is_alive()

    just_before("publish", started, monkeypatch, open_and_wait_on_the_lease)
    refused_handoff(started)
    editor.join()
    assert_both_versions_are_kept(started, before)


@linux
def test_a_write_waits_for_a_save_that_has_begun(started, monkeypatch):
    before = started.files()
    with open(started.root / BRIEF, "ab") as stream:

        def finish_the_save(_seconds):
            stream.write(b"by hand\n")
            stream.close()

        monkeypatch.setattr(time, "sleep", finish_the_save)
        refused_handoff(started)
    assert_both_versions_are_kept(started, before)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot replace an open file")
def test_without_a_lease_a_save_just_before_the_rename_is_kept(started, monkeypatch):
    before, file = started.files(), started.root / BRIEF
    monkeypatch.setattr(publish, "_take_lease", lambda _stream: False)  # as on a network share
    just_before("publish", started, monkeypatch, lambda: save(file))
    refused_handoff(started)
    assert_both_versions_are_kept(started, before)


@linux
@pytest.mark.parametrize(
    "write", [lambda memory: memory.handoff(state="new"), lambda memory: memory.undo()]
)
def test_a_file_held_open_for_writing_is_not_replaced(started, monkeypatch, write):
    monkeypatch.setattr(durable, "WRITE_SECONDS", 0.05)
    before = started.files()
    with open(started.root / BRIEF, "ab") as stream:
        with pytest.raises(StorageError, match=r"open in another program.*BRIEF\.md"):
            write(started.memory)
        stream.write(b"by hand\n")
    assert started.files() == before | {BRIEF: before[BRIEF] + b"by hand\n"}


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot replace an open file")
def test_a_reader_does_not_stop_a_write(started):
    with open(started.root / BRIEF, "rb"):
        started.memory.handoff(state="new")
    assert "new" in started.read(BRIEF)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot replace an open file")
def test_without_hard_links_each_of_two_saves_is_kept(started, monkeypatch):
    def unsupported(*_files):
        raise PermissionError

    file = started.root / BRIEF
    monkeypatch.setattr(os, "link", unsupported)
    saves = lambda: save(file), lambda: file.write_text("second save")
    just_before("publish", started, monkeypatch, *saves)
    refused_handoff(started)
    assert started.read(BRIEF).endswith("by hand\n")
    assert next(started.root.glob(f".passdown/kept/*-other/{BRIEF}")).read_text() == "second save"
