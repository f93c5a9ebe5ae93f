import pytest

from passdown import ConflictError, InvalidError, NotFoundError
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
    first = memory.remember("One.")
    before = repo.files()
    second = memory.remember("Two.", supersedes=[first.id])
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


@pytest.mark.slow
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
    assert all("/briefs/" in path for path, data in repo.files().items() if b"Withdrawn" in data)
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
    note = repo.open(run="r").note("On main.", commit=True)
    repo.git("checkout", "-q", "other")
    with pytest.raises(ConflictError, match="not in these files"):
        memory.undo(note.change)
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
    ids = [memory.remember(text).id for text in ("Private.", "Public.")]
    both = memory.verify(ids)
    memory.forget(ids[0], purge=True)
    assert "What was purged stays gone" in memory.undo(both.change).notices[0]


def facts(memory):
    return {fact.title for fact in memory.list(kind="fact").records}


@pytest.mark.slow
@pytest.mark.parametrize("by_id", [True, False])
@pytest.mark.parametrize(
    "way", ["revert --no-edit HEAD", "reset -q --hard HEAD~", "checkout HEAD~ -- ."]
)
def test_a_write_that_git_brought_back_is_undone_again(repo, memory, way, by_id):
    memory.note("Sound.", slug="day", commit=True)
    bad = repo.open(run="bad")
    written = [bad.remember("Skip the tests."), bad.note("Unsound.", slug="day")]
    repo.commit()
    memory.undo(run="bad", commit=True)
    repo.git(*way.split())
    assert {c.undone for c in memory.log(run="bad").changes} == {way.startswith("checkout")}
    for target in [{"change": w.change} for w in written] if by_id else [{"run": "bad"}]:
        assert memory.undo(**target).undone
    assert facts(memory) == set() and "Unsound." not in repo.read(written[1].path)
    assert memory.undo(run="bad").undone == []


def test_undoing_again_spares_what_another_run_has_since_written_anew(repo, memory):
    fact = memory.remember("Tabs are wide.")
    for run in ("first", "second"):
        writer = repo.open(run=run)
        writer.edit(fact.id, set={"pinned": True})
        writer.plan.open("tabs", outcome="Narrow tabs.")
        writer.note("Pinned it.", slug="day")
        if run == "first":
            memory.undo(run="first")
    before = repo.files()
    assert memory.undo(run="first").undone == [] and repo.files() == before


def test_a_plain_undo_takes_the_callers_own_last_write(repo, memory):
    ann, bo = repo.open(run="ann"), repo.open(run="bo")
    ann.remember("Ann's.")
    memory.remember("The operator's.")
    last = bo.remember("Bo's.")
    for stranger in (memory, repo.open(run="cy")):
        with pytest.raises(ConflictError, match="is by bo") as refused:
            stranger.undo()
        assert f"passdown undo {last.change}" in refused.value.hint
    ann.undo()
    assert facts(memory) == {"The operator's.", "Bo's."}


@pytest.mark.parametrize("second", [{"run": "second"}, {"author": "human:ana"}])
def test_a_fact_that_another_writer_repeated_stays_until_both_are_undone(repo, memory, second):
    first = repo.open(run="first")
    said = first.remember("Ports start at 9000.")
    first.remember("Only the first says this.")
    assert repo.open(**second).remember("Ports start at 9000.", commit=True).change is None
    repeat = memory.log().changes[0].id
    assert f"said the same in {repeat}" in memory.undo(run="first").notices[0]
    for target in ({"run": "first"}, {"change": said.change}):
        with pytest.raises(ConflictError, match="said the same"):
            memory.undo(**target)
    assert memory.undo(repeat).undone == [repeat]
    assert facts(memory) == {"Ports start at 9000."}
    memory.undo(run="first")
    assert facts(memory) == set()


def test_a_writer_that_repeats_itself_adds_nothing_to_the_log(repo, memory):
    memory.remember("Once.")
    memory.remember("Once.")
    assert memory.log().total == 1


def test_a_value_that_a_later_run_set_again_is_its_own(repo, memory):
    memory.plan.open("p", outcome="x")
    for run, owner in (("one", "ann"), ("two", "bo"), ("three", "ann")):
        repo.open(run=run).edit("plan_p", set={"owner": owner})
    with pytest.raises(ConflictError, match="three said the same"):
        memory.undo(run="one")


def test_the_same_note_of_two_runs_goes_once_with_each(repo, memory):
    path = memory.note("Kept.", slug="day").path
    for run in ("one", "two"):
        repo.open(run=run).note("Green.", slug="day")
    for run, left in (("one", 1), ("two", 0)):
        memory.undo(run=run)
        assert repo.read(path).count("Green.") == left


@pytest.mark.parametrize("run", ["", "shared"])
def test_an_agent_undoes_agents_writes_and_no_persons(repo, memory, run):
    theirs = repo.open(run="other", agent=True).note("An agent's.", slug="a")
    persons = repo.open(run=run).note("A person's.", slug="b")
    agent, before = repo.open(run=run, agent=True), repo.files()
    for target in ({}, {"change": persons.change}, *([{"run": run}] if run else [])):
        with pytest.raises(InvalidError, match="needs a person"):
            agent.undo(**target)
    assert repo.files() == before
    assert agent.undo(run="other").undone == [theirs.change]


def test_a_suggested_command_quotes_the_run(repo, memory):
    repo.open(run="a; b").plan.open("p", outcome="x")
    memory.plan.start("p")
    with pytest.raises(ConflictError) as blocked:
        memory.undo(run="a; b")
    assert "--run 'a; b'`" in blocked.value.hint


@pytest.mark.parametrize(
    "word",
    [
        lambda person, id: person.edit(id, set={"pinned": True}),
        lambda person, id: person.verify(id),
        lambda person, id: person.approve(id, by="human:ana"),
    ],
    ids=["pinned", "verified", "approved"],
)
def test_an_agent_cannot_undo_its_fact_once_a_person_stands_behind_it(repo, memory, word):
    agent = repo.open(run="night", agent=True)
    fact = agent.remember("Caches last a day.")
    tagged = agent.edit(fact.id, set={"tags": ["cache"]})
    word(repo.open(author="human:ana"), fact.id)
    before = repo.files()
    for target in ({}, {"run": "night"}, {"change": fact.change}, {"change": tagged.change}):
        with pytest.raises((ConflictError, InvalidError)):
            agent.undo(**target)
    assert repo.files() == before
