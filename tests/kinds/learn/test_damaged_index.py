import sqlite3
import time
from contextlib import closing

import pytest

from passdown.kinds.learn.kind import RUN
from tests.mixed_writes import SETTINGS, TABLE, score

KIND = RUN.name


@pytest.fixture
def index(repo):
    """The file of an index that has three applied runs."""
    repo.write("passdown.toml", SETTINGS)
    repo.write("trust.json", TABLE)
    for mark in ("one", "two", "three"):
        score(repo.memory, mark)
    time.sleep(0.1)  # a file this new would be indexed again
    repo.memory.search("run")
    return repo.root / ".passdown/index.db"


def test_a_run_that_a_damaged_index_hides_still_counts(repo, index):
    with closing(sqlite3.connect(index)) as db:
        entry = db.execute("SELECT min(kind || date || id) FROM records WHERE kind = ?", [KIND])
        entry = entry.fetchone()[0].encode()
    # This is how the b-tree by kind stores the run. SQLite passes over the altered entry silently.
    assert entry in index.read_bytes()
    index.write_bytes(
        index.read_bytes().replace(entry, KIND[:-1].encode() + b"!" + entry[len(KIND) :])
    )
    score(repo.memory, "four")
    index.unlink()
    assert repo.memory.check().problems == []


@pytest.mark.parametrize(
    "ask", [lambda m: m.check(), lambda m: m.learn.scores("trust")], ids=["check", "scores"]
)
def test_a_run_that_a_damaged_index_hides_puts_no_score_out_of_step(repo, index, ask):
    with closing(sqlite3.connect(index, isolation_level=None)) as db:
        # A row that is out of order is passed over, as this one is, and only a full check tells.
        first = "SELECT min(number) FROM records WHERE kind = ?"
        db.execute(f"DELETE FROM contents WHERE number = ({first})", [KIND])
        db.execute("CREATE INDEX odd ON problems (problem)")
        db.execute("PRAGMA writable_schema = ON")
        db.execute("DELETE FROM sqlite_master WHERE name = 'odd'")
    assert ask(repo.memory).problems == []
