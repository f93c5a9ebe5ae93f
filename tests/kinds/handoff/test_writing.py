import os

import pytest

from passdown import ConflictError, InvalidError
from tests.support import with_id

NOTE = "docs/operator/progress/2026-05-17-day.md"


def test_a_day_of_notes(repo, memory):
    memory.handoff(text=with_id("b"))
    memory.plan.open("p", outcome="x")
    memory.note("First.", slug="day")
    repo.wait(minutes=5)
    repo.open(author="codex").note("See\n### 09:00\nthere.", slug="day", plan="p")
    assert repo.read(NOTE) == (
        '---\nschema_version: "striatum.progress_note.v1"\nartifact_kind: "progress_note"\n'
        'note_date: "2026-05-17"\nsession_slug: "day"\nrelated_plan: "plan_p"\n'
        'related_brief: "brief_2026-05-17_b"\nretrieval_priority: "low"\n---\n\n'
        "# Progress 2026-05-17\n\nauthor: operator\n\n### 09:30\n\nFirst.\n\n"
        "### 09:35\n\nauthor: codex\n\nSee\n\\### 09:00\nthere.\n"
    )
    repo.wait(days=1)
    assert memory.note("Next day.", slug="day").id == "note_2026-05-18_day"


def test_each_branch_has_its_own_file(repo, memory):
    first = memory.note("a").path
    assert memory.note("b").path == first
    repo.git("checkout", "-qb", "feature/x")
    assert memory.note("c").path != first


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_appending_keeps_every_byte(repo, memory, encoding):
    memory.note("First.", slug="day")
    saved = (repo.read(NOTE) + "\n```\nopen fence").replace("\n", "\r\n").encode(encoding)
    repo.write(NOTE, saved)
    memory.note("Second.", slug="day")
    assert repo.files()[NOTE].startswith(saved)
    assert (
        repo.files()[NOTE].decode(encoding).endswith("\r\n```\r\n\r\n### 09:30\r\n\r\nSecond.\r\n")
    )


def test_a_broken_note_is_left_alone(repo, memory):
    repo.write(NOTE, "---\na: [@\n---\n")
    with pytest.raises(InvalidError) as raised:
        memory.note("x", slug="day")
    assert "--slug" in raised.value.hint and repo.read(NOTE) == "---\na: [@\n---\n"


@pytest.mark.parametrize(
    ("old", "new", "allowed"),
    [
        ("First.", "Changed.", False),
        ("Second.", "Second. Not really.", False),
        ("### 09:30\n\nFirst.\n\n", "", False),
        ("Free text.", "Other text.", False),
        ("Second.\n", "Second.\n\nMore.\n", True),
        ("First.\n", "First.\n\n### 09:31\n\nMerged in.\n", True),
        ("\n", "\r\n", True),
    ],
)
def test_existing_text_is_append_only(repo, memory, old, new, allowed):
    memory.note("First.", slug="day")
    memory.note("Second.", slug="day")
    repo.replace(NOTE, "operator\n", "operator\n\n## Any heading\n\nFree text.\n")
    repo.commit()
    repo.replace(NOTE, old, new)
    assert repo.problems(since="HEAD") == ([] if allowed else [("error", "note-altered")])


def test_a_report_has_one_header_and_is_not_overwritten(repo, memory):
    text = "---\nteam: core\n---\n# Run 60\n\na\n\n---\n\nb\n\n---\n"
    written = memory.report("060", text)
    assert (written.id, written.path) == ("report_060", "docs/dogfood/060/OPERATOR_REPORT.md")
    assert repo.read(written.path) == (
        '---\nschema_version: "striatum.operator_report.v1"\nartifact_kind: "operator_report"\n'
        'team: "core"\n---\n\n# Run 60\n\nauthor: operator\n\na\n\n---\n\nb\n\n---\n'
    )
    assert memory.report("060", text).change is None
    with pytest.raises(ConflictError):
        memory.report("060", "Other.")


def test_each_stay_on_a_detached_head_has_one_note_of_its_own(repo, memory):
    start, paths = repo.commit(), []
    for _ in range(2):
        repo.git("checkout", "-q", "--detach", start)
        paths.append({memory.note(f"Step {n}.", commit=True).path for n in range(2)})
    assert len(paths[0]) == len(paths[1]) == 1 and paths[0] != paths[1]


def test_a_timed_id_that_is_taken_is_drawn_again(memory, monkeypatch):
    draws = iter(["abc", "abc", "def"])
    monkeypatch.setattr(
        "passdown.formats.names.random_suffix",
        lambda n=6: next(draws) if n == 3 else os.urandom(n).hex()[:n],
    )
    memory.handoff(state="One.")
    assert memory.handoff(state="Two.").id == "brief_2026-05-17_093000-000def"
