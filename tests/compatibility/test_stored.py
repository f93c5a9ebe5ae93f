"""`store-1` is what the first release wrote on the tour. It must open whole. Never edit it."""

import shutil
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest

STORE = Path(__file__).with_name("store-1")


@pytest.fixture
def stored(repo, scratch_home):
    repo.copy(STORE / "project")
    repo.copy(STORE / "journal", ".passdown/journal")
    shutil.copytree(STORE / "home", scratch_home / "passdown")
    repo.now = datetime(2030, 1, 1, tzinfo=UTC)
    return repo


@pytest.mark.slow
def test_every_record_opens_and_nothing_is_rewritten(stored):
    before, memory = stored.files(), stored.memory
    assert stored.problems() == []
    records = memory.list(limit=100).records
    assert Counter(record.kind for record in records) == {
        "learning_run": 4,
        "fact": 4,
        "retraction": 1,
        "ledger": 7,
        "progress_note": 1,
        "work_plan": 2,
        "operator_brief": 2,
        "score_table": 1,
        "operator_report": 1,
    }
    assert all(memory.show(record.id).text.strip() for record in records)
    assert memory.resolve().paths == [] and stored.files() == before


@pytest.mark.slow
def test_the_values_are_those_that_were_written(stored):
    memory, primed = stored.memory, stored.memory.prime().text
    for words in (
        "Never log tokens.",
        "Add logout.",
        "Use pnpm.",
        "Coverage is low.",
        "The form works.",
    ):
        assert words in primed
    assert memory.search("npm")[0].labels == ["pinned", "human-reviewed"]
    assert memory.search("tabs")[0].labels == ["personal"]
    assert [past.status for past in memory.brief_history()] == ["current", "superseded"]
    assert "87.5" in stored.spawn("measure", "history", "coverage").out
    assert str(memory.learn.scores("tests").scores[0].value) == "0.73"
    assert memory.corpus.show("Skills", offline=True).text.strip() == "- Rye bread"
    assert memory.import_(stored.root / "input/adr").added == []


def test_the_journal_can_still_be_undone(stored):
    assert stored.memory.undo().summaries == ["Note: The last write."]
    assert "The last write." not in stored.memory.prime().text
