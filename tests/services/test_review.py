from tests.support import BRIEF, Repo


def test_a_new_clone_can_review_a_branch(repo, memory, tmp_path):
    memory.handoff(slug="old")
    memory.plan.open("p", outcome="x")
    note = memory.note("Said.", slug="day")
    old = memory.remember("Use npm.")
    start = repo.commit()
    codex = repo.open(author="codex")
    new = codex.remember("Use <b>pnpm</b>, @ana.", supersedes=old.id)
    codex.handoff(slug="new")
    codex.plan.close("p", summary="Done.")
    repo.replace(note.path, "Said.", "Unsaid.")
    repo.commit()
    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    review = clone.memory.review(start)
    assert [(d.id, d.by) for d in review.added] == [
        (new.id, ["codex", "Test"]),
        ("brief_2026-05-17_new", ["codex", "Test"]),
    ]
    assert [(d.id, d.detail) for d in review.changed] == [
        (note.id, "text changed from “Said.”"),
        ("plan_p", "open to closed"),
    ]
    assert [d.id for d in review.retired] == [old.id, "brief_2026-05-17_old"]
    assert [problem.code for problem in review.problems] == ["note-altered"]
    markdown = clone.run("review", "--since", start, "--markdown").out
    assert "### Added (2)" in markdown and "<b>" not in markdown and "@ana" not in markdown
    assert "Nothing changed." in clone.run("review").out


def test_a_new_brief_shows_the_hazards_that_it_adds_and_drops(repo, memory):
    memory.handoff(hazards=["Frozen database.", "Old port."], commit=True)
    memory.handoff(state="Thawed.", hazards=["Slow tests."], drop_hazards=["frozen"])
    assert [d.detail for d in memory.review("HEAD").added] == [
        "drops the hazard “Frozen database.”; adds the hazard “Slow tests.”"
    ]


def test_check_writes_annotations(repo, memory):
    memory.handoff()
    repo.replace(BRIEF, '"high"', '"100%"')
    reply = repo.run("check", "--format", "github")
    assert reply.code == 6
    assert reply.out.startswith(
        f'::error file={BRIEF},line=8,title=bad-value::`retrieval_priority` is "100%25"'
    )


def test_a_broken_file_is_not_called_removed(repo, memory):
    fact = memory.remember("Use npm.", commit=True)
    repo.replace(fact.path, "type:", "type: [")
    review = memory.review()
    assert review.removed == []
    assert [(d.id, d.detail) for d in review.changed] == [(fact.id, "it cannot be read now")]
