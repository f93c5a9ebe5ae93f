import contextlib
import os
import subprocess
import sys

import pytest

from passdown.store.index import indexing, rows, workers
from passdown.store.index.database import discard

FILES = 30


@pytest.fixture
def read_here(repo, monkeypatch):
    """The paths that this process reads, in a store that counts as large."""
    for n in range(FILES):
        repo.write(f"docs/operator/facts/f{n}.md", f"---\ntype: fact\n---\nRègle {n}.\n")
    repo.write("docs/operator/facts/broken.md", "---\ntype: [\n---\n")
    monkeypatch.setattr(indexing, "_NEW_FOR_WORKERS", 10)
    monkeypatch.setattr(indexing, "_BATCH_FILES", 4)
    monkeypatch.setattr(workers, "_worker_count", lambda: 2)
    paths, read = [], rows.read
    monkeypatch.setattr(
        rows, "read", lambda s, jobs: paths.extend(job.path for job in jobs) or read(s, jobs)
    )
    return paths


def contents(store):
    with contextlib.closing(store.index) as index:
        return list(index.each()), index.problems(), index.holders("regle", 100)


def test_workers_give_what_one_process_does(memory, read_here, monkeypatch):
    shared = contents(memory._store())
    assert read_here == [] and shared[2] == FILES
    discard(memory._store().tree)
    monkeypatch.setattr(workers, "_worker_count", lambda: 0)
    assert contents(memory._store()) == shared and len(read_here) == FILES + 1


@pytest.mark.parametrize("fault", ["cannot start", "dies", "babbles", "new settings", "local kind"])
def test_what_workers_do_not_deliver_is_read_here(repo, memory, read_here, monkeypatch, fault):
    store = memory._store()
    if fault == "cannot start":
        monkeypatch.setattr(sys, "executable", str(repo.root / "python"))
    elif fault == "new settings":
        repo.write("passdown.toml", "[facts]\napproval = true\n")
    elif fault == "local kind":
        monkeypatch.setattr(store.kinds[0], "helper", lambda: None, raising=False)
    else:
        monkeypatch.setattr(workers, "_PROGRAM", "print('Hello')" * (fault == "babbles"))
    assert contents(store)[2] == FILES and len(read_here) == FILES + 1


def test_an_interruption_ends_the_workers_and_leaves_a_sound_index(repo, read_here, monkeypatch):
    def interrupt(items, _):
        yield from items[:10]
        raise KeyboardInterrupt

    started, start = [], workers._start
    monkeypatch.setattr(workers, "_start", lambda s: started.append(start(s)) or started[-1])
    with pytest.raises(KeyboardInterrupt):
        repo.open(progress=interrupt).search("regle")
    assert [worker.returncode is not None for worker in started] == [True, True]
    assert contents(repo.memory._store())[2] == FILES


def test_a_program_without_a_main_guard_runs_once_and_no_file_of_the_repository_runs(
    repo, read_here, tmp_path
):
    repo.write("pickle.py", "open('ran', 'w')")
    (script := tmp_path / "program.py").write_text(
        "import passdown, threading; from passdown.store.index import indexing, rows, workers\n"
        "indexing._NEW_FOR_WORKERS = 10; workers._worker_count = lambda: 2; rows.read = None\n"
        "count = lambda: print(passdown.Memory.open()._store().index.count())\n"
        "threading.Thread(target=count).start()\n"
    )
    said = subprocess.check_output([sys.executable, script], cwd=repo.root, text=True)
    assert said.split() == [str(FILES)] and not os.path.exists(repo.root / "ran")
