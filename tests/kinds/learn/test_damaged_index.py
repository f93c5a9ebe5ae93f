import sqlite3
import time
from contextlib import closing

from passdown.kinds.learn.kind import RUN
from tests.mixed_writes import SETTINGS, TABLE, score

KIND = RUN.name


def test_a_run_that_a_damaged_index_hides_still_counts(repo):
    repo.write("passdown.toml", SETTINGS)
    repo.write("trust.json", TABLE)
    for mark in ("one", "two", "three"):
        score(repo.memory, mark)
    time.sleep(0.1)  # a file this new would be indexed again
    repo.memory.search("run")
    index = repo.root / ".passdown/index.db"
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
