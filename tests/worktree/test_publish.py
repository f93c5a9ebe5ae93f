import json
import os
import shutil
from contextlib import ExitStack
from itertools import count
from types import SimpleNamespace

import pytest

from passdown import StorageError
from passdown.worktree import journal, lock
from tests.support import BRIEF, Repo, with_id

HANDOFF = f"memory.handoff(text={with_id('second', 'new')!r})"


@pytest.fixture
def started(repo):
    repo.memory.handoff(text=with_id("first", "old"), hazards=["keep me"])
    return repo


def copy_of(repo, name):
    return Repo(shutil.copytree(repo.root, repo.root.with_name(str(name))))


def half_done(repo):
    """A copy in which a handoff was killed after its first file and before its second."""
    for step in count(1):
        trial = copy_of(repo, step)
        assert trial.interrupted(HANDOFF, step)
        if (trial.root / "docs/operator/briefs/2026-05-17-first.md").exists():
            assert "old" in trial.read(BRIEF)
            return trial
    return None


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["kill", "full"])
def test_a_fault_at_each_step_leaves_the_old_state_or_the_new(started, fault):
    old, finished = started.files(), copy_of(started, "finished")
    finished.memory.handoff(text=with_id("second", "new"))
    new, outcomes = finished.files(), []
    for step in count(1):
        trial = copy_of(started, step)
        status = trial.interrupted(HANDOFF, step, fault)
        assert trial.problems() == []
        outcomes.append([old, new].index(trial.files()))
        if status in (0, 3):
            assert trial.files() == new
        trial.memory.note("the next write works")
        if status == 0:
            break
    assert len(outcomes) > 10
    assert outcomes == sorted(outcomes) and outcomes[0] == 0


@pytest.mark.slow
def test_a_hand_edit_after_a_crash_is_kept_beside_the_interrupted_write(started):
    trial = half_done(started)
    trial.replace(BRIEF, "old", "edited by hand")
    assert ".passdown/kept/" in trial.memory.prime().text
    assert "edited by hand" in trial.read(BRIEF)
    assert "new" in next(trial.root.glob(f".passdown/kept/*/{BRIEF}")).read_text()


@pytest.mark.slow
def test_a_read_only_reader_warns_of_an_unfinished_write(started):
    trial = half_done(started)
    before = trial.files()
    assert "A write is unfinished" in trial.open(read_only=True).prime().text
    assert trial.files() == before


@pytest.mark.parametrize("garbage", [b"", b"\xff" * 99, b'{"format": 1}\n'])
def test_a_damaged_journal_is_reported_and_stops_nothing(started, garbage):
    started.write(".passdown/journal/pending", garbage)
    assert "damaged" in started.memory.note("still works").notices[0]


def test_a_planted_journal_cannot_write_outside_the_memory(started):
    paths = [BRIEF, "../escaped", ".git/hooks/pre-commit"]
    edits = [journal.Edit(BRIEF, None, started.files()[BRIEF])]
    edits += [journal.Edit(path, None, b"x") for path in paths[1:]]
    log = journal.Journal(started.memory._store().tree)
    log.begin(journal.Entry("abc", "", "", "", "", paths), edits)
    started.memory.prime()
    assert not any((started.root / path).exists() for path in paths[1:])


@pytest.mark.slow
def test_eight_writers_lose_nothing(repo):
    repo.in_parallel("for n in range(25): memory.note(f'entry {worker}-{n}.', slug='shared')")
    text = "".join(data.decode() for data in repo.files().values())
    assert all(text.count(f"entry {w}-{n}.") == 1 for w in range(8) for n in range(25))
    assert text.count("\n### ") == 200
    assert repo.problems() == []


def test_a_lock_that_is_never_freed_gives_an_error(tmp_path):
    file = str(tmp_path / "lock")
    with (
        lock.locked(file),
        pytest.raises(StorageError, match="another writer"),
        lock.locked(file, 0.02),
    ):
        pass


def test_a_lock_that_keeps_changing_hands_is_waited_for(tmp_path, monkeypatch):
    file, turns = str(tmp_path / "lock"), []
    with ExitStack() as holder:

        def next_writer(_seconds):
            holder.close()
            turns.append(None)
            if len(turns) < 9:
                os.utime(file, (0, 0))
                holder.enter_context(lock.locked(file))
                assert os.stat(file).st_mtime > 0
                os.utime(file, (0, len(turns)))  # these turns are quicker than the disk's clock

        clock = SimpleNamespace(sleep=next_writer, monotonic=lambda: 20 * len(turns))
        monkeypatch.setattr(lock, "time", clock)
        holder.enter_context(lock.locked(file))
        with lock.locked(file, 30):
            assert len(turns) == 9


def test_the_journal_is_bounded(repo, monkeypatch):
    monkeypatch.setattr(journal, "MOST_ENTRIES", 5)
    for n in range(32):
        repo.memory.note(str(n))
    assert len(list((repo.root / ".passdown/journal").iterdir())) == 5


def test_files_with_the_longest_names_are_written_together(repo, memory):
    ids = ["部" * 82 + end for end in "ab"]
    for id in ids:
        repo.write(f"docs/operator/facts/{id}.md", f"---\ntype: fact\n---\nFact {id[-1]}.\n")
    memory.remember("Both are out.", supersedes=ids)
    for id in ids:
        assert memory.show(id).fields["status"] == "deprecated"
        assert f"Fact {id[-1]}." in memory.show(id).text


@pytest.mark.parametrize(("summary", "operation"), [("Connect git", "setup"), ("Tidy", "")])
def test_an_entry_of_an_earlier_release_shows_whether_set_up_wrote_it(tmp_path, summary, operation):
    header = {"format": 1, "id": "abc", "time": "", "author": "", "run": "", "summary": summary}
    file = tmp_path / "entry"
    file.write_text(json.dumps(header | {"paths": [], "undoes": [], "sizes": []}) + "\n")
    assert journal.load(str(file))[0].operation == operation
