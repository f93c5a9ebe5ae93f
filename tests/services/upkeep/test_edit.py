import pytest

from passdown import ConflictError, InvalidError, NotFoundError
from tests.support import BRIEF

PATH = "docs/operator/plans/p.md"
TEXT = """\
---
schema_version: striatum.work_plan.v1   # by hand
artifact_kind: work_plan
plan_id: plan_p
scope_kind: phase
scope_ref: 1.10
state: open
opened_at: 2026-05-01
closed_at:
closure_summary: ~
supersedes: null
retrieval_priority: normal
country: NO
---
# P

## Setup

```
# install
```

## Open #urgent

- one
"""


@pytest.fixture(autouse=True)
def plan(repo):
    repo.write(PATH, TEXT)


def test_one_field_is_one_line(repo):
    assert repo.run("edit", "plan_p", "--set", "retrieval_priority=high").code == 0
    assert repo.read(PATH) == TEXT.replace("normal", '"high"')
    repo.run("edit", PATH, "--set", "version=1.10", "--set", 'tags=["a"]', "--set", "scope_ref=12")
    fields = repo.memory.show("plan_p").fields
    assert (fields["version"], fields["tags"], fields["scope_ref"]) == ("1.10", ["a"], "12")
    assert 'scope_ref: "12"' in repo.read(PATH)


def test_a_section_is_replaced_or_extended(repo, memory):
    memory.edit("plan_p", section="setup", text="## Setup\n\nNothing.")
    memory.edit("plan_p", section="## Open #urgent", text="- two", append=True)
    assert repo.read(PATH) == TEXT.replace("```\n# install\n```", "Nothing.") + "- two\n"


@pytest.mark.parametrize("heading", ["Open", "install"])
def test_a_near_miss_lists_the_headings(repo, memory, heading):
    with pytest.raises(NotFoundError) as raised:
        memory.edit("plan_p", section=heading, text="x")
    assert "## Setup; ## Open #urgent" in raised.value.hint and repo.read(PATH) == TEXT


def test_a_body_with_its_own_front_matter_leaves_one_header(repo, memory):
    memory.edit("plan_p", text="---\nteam: core\n---\n# New\n")
    assert repo.read(PATH).endswith('country: NO\nteam: "core"\n---\n# New\n')


def test_a_stale_revision_is_refused(memory):
    revision = memory.show("plan_p").revision
    memory.edit("plan_p", set={"a": 1}, expect=revision)
    with pytest.raises(ConflictError):
        memory.edit("plan_p", set={"a": 2}, expect=revision)


def test_rules_hold_for_edits(repo, memory):
    archive = [memory.handoff(state="x").archive for _ in range(2)][1]
    note = memory.note("Said.").id
    before = repo.files()
    for id, change in (
        (BRIEF, {"section": "State", "text": "y"}),
        (BRIEF, {"set": {"retrieval_priority": "low"}}),
        (archive, {"set": {"a": 1}}),
        (note, {"section": "09:30", "text": "Unsaid."}),
        ("plan_p", {"set": {"state": "closed"}}),
        ("plan_p", {"set": {"plan_id": "plan_q"}}),
        ("plan_p", {"unset": ["state"]}),
    ):
        with pytest.raises(InvalidError):
            memory.edit(id, **change)
    assert repo.files() == before
    assert memory.edit(note, text="And more.", append=True).change


def test_front_matter_in_the_text_cannot_close_a_circle(repo, memory):
    old = memory.remember("Use npm.")
    new = memory.remember("Use pnpm.", supersedes=old.id)
    with pytest.raises(InvalidError, match="circle"):
        memory.edit(old.id, text=f"---\nsupersedes: {new.id}\n---\nUse yarn.")
    assert repo.problems() == []


@pytest.mark.parametrize("append", [False, True])
def test_quoted_conflict_markers_are_indented(repo, memory, append):
    fact = memory.remember("Merges.")
    memory.edit(fact.id, text="Like:\n<<<<<<< a\n=======\n>>>>>>> b", append=append)
    assert "\n <<<<<<< a\n" in repo.read(fact.path) and repo.problems() == []
