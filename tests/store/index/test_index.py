import json
import sqlite3
from contextlib import closing

import pytest

from tests.support import BRIEF


@pytest.fixture
def indexed(repo):
    repo.memory.handoff(state="Calm.", hazards=["The kiln cracks above 900 degrees."])
    repo.memory.remember("Glaze dries in 900 seconds.", title="Glaze takes 900", pin=True)
    repo.memory.prime()
    return repo


@pytest.mark.parametrize(
    ("table", "column"), [("contents", "text"), ("contents", "sealed"), ("cache", "value")]
)
def test_what_is_told_is_what_the_files_say_whatever_the_index_holds(indexed, table, column):
    before = indexed.memory.prime().text, indexed.memory.search("glaze")
    with closing(sqlite3.connect(indexed.root / ".passdown/index.db")) as db, db:
        damage = f"UPDATE {table} SET {column} = replace({column}, ' 900', ' 400')"
        assert db.execute(f"{damage} WHERE instr({column}, ' 900')").rowcount
    assert (indexed.memory.prime().text, indexed.memory.search("glaze")) == before


@pytest.mark.slow
def test_a_subagent_is_told_a_hazard_as_it_was_edited_in_place(indexed):
    def told(agent):
        event = json.dumps({"session_id": "one", "agent_id": agent}).encode()
        return indexed.spawn("prime", "--hook", "claude", "--at", "subagent", stdin=event).out

    assert "above 900" in told("first")
    indexed.replace(BRIEF, "above 900", "above 700")
    assert "above 700" in told("second")
