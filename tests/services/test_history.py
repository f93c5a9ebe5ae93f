import pytest

from passdown import ConflictError, NotFoundError
from tests.support import BRIEF


def test_the_log_names_each_write_and_shows_its_diff(repo, memory):
    first = repo.open(author="codex", run="r1").note("Hello.")
    memory.remember("A fact.")
    (logged,) = memory.log(run="r1").changes
    assert (logged.id, logged.time, logged.author) == (
        first.change,
        "2026-05-17T09:30:00Z",
        "codex",
    )
    assert [change.summary for change in memory.log().changes] == [
        "Remember: A fact.",
        "Note: Hello.",
    ]
    assert "+Hello.\n" in repo.run("log", first.change).out


def test_undo_restores_every_byte_and_can_be_undone(repo, memory):
    memory.handoff(state="One.")
    before = repo.files()
    second = memory.handoff(state="Two.")
    after = repo.files()
    assert memory.undo().undone == [second.change] and repo.files() == before
    with pytest.raises(ConflictError, match="already undone"):
        memory.undo(second.change)
    memory.undo()
    assert repo.files() == after


def test_undoing_a_run_keeps_what_others_wrote_in_the_same_files(repo, memory):
    bad = repo.open(run="bad")
    memory.plan.open("p", outcome="x")
    old = memory.remember("Use npm.")
    for n in range(2):
        bad.note(f"Bad {n}.", slug="day")
        memory.note(f"Good {n}.", slug="day")
    bad.edit("plan_p", set={"owner": "bad"}, section="Outcome", text="Bad outcome.")
    memory.plan.start("p")
    memory.edit("plan_p", section="Workstreams", text="Good work.")
    bad.remember("Bad fact.", supersedes=old.id)
    bad.remember("Bad and already undone.")
    bad.undo()
    assert len(memory.undo(run="bad").undone) == 4
    text = b"".join(repo.files().values()).decode()
    assert "bad" not in text.lower()
    assert all(words in text for words in ("Good 0.", "Good 1.", "Good work.", "in_progress"))
    assert memory.search("npm")[0].id == old.id and repo.problems() == []
    assert memory.undo(run="bad").change is None


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (lambda m: m.plan.open("q", outcome="x"), lambda m: m.edit("plan_q", set={"a": 1})),
        (lambda m: m.edit("plan_p", set={"a": 1}), lambda m: m.edit("plan_p", set={"a": 2})),
    ],
)
def test_an_undo_that_would_lose_later_work_changes_nothing(repo, memory, first, later):
    memory.handoff()
    memory.plan.open("p", outcome="x")
    first(repo.open(run="r"))
    repo.open(run="r").note("This alone could be undone.")
    later(memory)
    before = repo.files()
    with pytest.raises(ConflictError):
        memory.undo(run="r")
    assert repo.files() == before


def test_undoing_committed_work_leaves_a_retraction_that_check_accepts(repo, memory):
    memory.handoff(state="Good.")
    note = memory.note("Kept.", slug="day")
    bad = repo.open(run="bad")
    bad.note("Withdrawn.", slug="day")
    bad.plan.open("p", outcome="x")
    bad.handoff(state="Withdrawn.")
    start = repo.commit()
    memory.undo(run="bad", commit=True)
    assert repo.problems(since=start) == [] and "Good." in repo.read(BRIEF)
    assert len(list(repo.root.glob("docs/operator/retractions/*"))) == 1
    assert not any(b"Withdrawn" in data for data in repo.files().values())
    repo.replace(note.path, "Kept.", "Altered.")
    assert repo.problems(since=start) == [("error", "note-altered")]


def test_uncommitted_work_leaves_no_retraction(repo, memory):
    memory.note("Committed.", commit=True)
    memory.note("Not committed.")
    memory.undo()
    assert repo.git("status", "--porcelain") == ""
    for commit in (True, False):
        repo.wait(minutes=1)
        memory.measure.action(mode="automatic", outcome="quiet", summary=str(commit), commit=commit)
    memory.undo()
    assert repo.git("status", "--porcelain") == ""


def test_a_remote_write_in_a_run_is_named_and_left(repo, tmp_path):
    repo.git("init", "-q", "--bare", str(tmp_path / "career-corpus-memory.git"))
    run = repo.open(run="r")
    run.note("Local.")
    run.corpus.at(remote=tmp_path / "career-corpus-memory.git").onboard()
    assert "remote write" in run.undo(run="r").notices[0] and repo.files() == {}


def test_what_cannot_be_undone_is_named(memory):
    with pytest.raises(NotFoundError, match="empty"):
        memory.undo()
    memory.forget(memory.remember("Private.").id, purge=True)
    with pytest.raises(ConflictError, match="purged"):
        memory.undo()


def test_a_write_on_another_branch_stays_undoable(repo, memory):
    repo.commit()
    repo.git("branch", "other")
    repo.open(run="r").note("On main.", commit=True)
    repo.git("checkout", "-q", "other")
    with pytest.raises(ConflictError, match="not in these files"):
        memory.undo()
    assert "another branch" in memory.undo(run="r").notices[0]
    repo.git("checkout", "-q", "main")
    assert memory.undo(run="r").summaries == ["Note: On main."]


def test_an_undo_that_is_blocked_names_the_write_in_its_way(repo, memory):
    repo.open(run="r").plan.open("p", outcome="x")
    memory.remember("Unrelated.")
    later = memory.plan.start("p")
    with pytest.raises(ConflictError) as blocked:
        memory.undo(run="r")
    assert blocked.value.hint.startswith(f"Undo {later.change} first, or correct")
    assert "passdown log --run r" in blocked.value.hint


def test_undoing_a_run_says_that_other_worktrees_keep_their_own_journals(repo, tmp_path):
    repo.commit()
    repo.open(run="a").note("One.")
    assert repo.memory.undo(run="a").notices == []
    repo.git("worktree", "add", "-q", str(tmp_path / "other"))
    repo.open(run="b").note("Two.")
    assert "other worktrees" in repo.memory.undo(run="b").notices[0]


def test_undoing_a_purge_says_that_the_text_stays_gone(memory):
    new = memory.remember("Private.", supersedes=memory.remember("Public.").id)
    memory.forget(new.id, purge=True)
    assert "What was purged stays gone" in memory.undo(new.change).notices[0]
