import pytest

from passdown import ConflictError
from tests.importers.sources import CONTEXT, SOURCES, documents, reasons
from tests.support import BRIEF, FAKE_TOKEN


def test_the_empty_brief_is_replaced(repo, memory, outside):
    memory.init()
    repo.commit()
    done = memory.import_(outside(SOURCES["cline"]))
    assert [added.kind for added in done.added] == ["operator_brief", "fact"]
    primed = memory.prime().text
    for said in ("Moving invoices", "Half of the senders", "Move the reminder", "Never replay"):
        assert said in primed
    assert "Imported from `source/activeContext.md`" in repo.read(BRIEF)
    assert repo.problems(since="HEAD") == []


def test_any_other_brief_stays_unless_asked(repo, memory, outside):
    mine = memory.handoff(state="Mine.", hazards=["Mind the gap."])
    source, before = outside(SOURCES["cline"]), repo.read(BRIEF)
    with pytest.raises(ConflictError) as refused:
        memory.import_(source / "activeContext.md")
    assert "--replace-brief" in refused.value.hint
    done = memory.import_(source)
    assert reasons(done) == [("activeContext.md", 1, "brief-kept")] and len(done.added) == 1
    assert repo.read(BRIEF) == before
    (brief,) = documents(repo, memory.import_(source, replace_brief=True))
    assert brief.fields["supersedes"] == mine.id and "Mine." not in brief.body
    assert "Mind the gap." in brief.body and "Never replay" in brief.body


def test_a_context_becomes_the_brief_once(repo, memory, outside):
    memory.import_(outside(SOURCES["cline"]))
    memory.handoff(state="Later.")
    assert memory.import_(outside({}), replace_brief=True).change is None
    rewritten = outside({"activeContext.md": CONTEXT.replace("Half", "All")})
    assert memory.import_(rewritten, replace_brief=True).change
    assert "All of the senders" in repo.read(BRIEF)


@pytest.mark.parametrize(
    "filler", ["".join(f"- Step {n}\n" for n in range(400)), "word " * 20_000], ids=["tall", "wide"]
)
def test_an_oversized_context_is_kept_whole(repo, memory, outside, filler):
    context = CONTEXT.replace("### Details", f"{filler}\n### Details")
    done = memory.import_(outside({"activeContext.md": context}))
    brief, fact = documents(repo, done)
    assert fact.body.strip() == context.strip()
    assert f"`passdown show {done.added[1].id}`" in brief.body.partition("## Pointers")[2]
    assert "Never replay" in brief.body and "Move the reminder" in brief.body
    assert len(brief.body_lines) <= 300 and len(brief.data) < 15_000
    assert repo.problems() == []
    assert memory.import_(outside({})).change is None


def test_a_context_that_cannot_be_the_brief_sinks_nothing_else(repo, memory, outside):
    memory.handoff(hazards=[f"Hazard {n}" for n in range(30)], budget_lines=53)
    before = repo.read(BRIEF)
    done = memory.import_(outside(SOURCES["cline"]), replace_brief=True)
    assert reasons(done) == [("activeContext.md", 1, "over-budget")]
    assert repo.read(BRIEF) == before and not any("briefs/" in path for path in done.paths)
    leaky = memory.import_(outside({"activeContext.md": FAKE_TOKEN}), replace_brief=True)
    assert reasons(leaky) == [("activeContext.md", 1, "secret")]


def test_the_briefs_links_lead_where_they_did(repo, memory):
    repo.write("app.py", "")
    repo.write("memory-bank/progress.md", "# Progress\n")
    repo.write("memory-bank/activeContext.md", "See [a](progress.md) and [b](../app.py).\n")
    _, progress = memory.import_("memory-bank").added
    expected = f"[a]({progress.path.removeprefix('docs/operator/')}) and [b](../../app.py)"
    assert expected in repo.read(BRIEF)
