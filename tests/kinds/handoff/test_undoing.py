import pytest

from passdown import ConflictError
from tests.support import BRIEF


@pytest.fixture
def bad(repo, memory):
    """A sound brief, then a run that changes every part of it."""
    memory.plan.open("p", outcome="x")
    memory.handoff(
        slug="sound",
        state="Sound state.",
        next=["Sound step."],
        hazards=["Keep the index.", "Old."],
    )
    return repo.open(run="bad").handoff(
        state="Wrong state.",
        next=["Wrong step."],
        blockers=["Wrong blocker."],
        hazards=["Wrong hazard."],
        drop_hazards=["Keep the index."],
        links=["p"],
    )


def told(repo):
    return repo.memory.prime().text + repo.read(BRIEF)


def earlier_briefs(repo):
    return {path: data for path, data in repo.files().items() if "/briefs/" in path}


@pytest.mark.slow
@pytest.mark.parametrize("committed", [True, False])
def test_what_later_briefs_carried_on_goes_and_their_own_text_stays(repo, memory, bad, committed):
    memory.handoff(hazards=["Second hazard."])
    last = memory.handoff(next=["Third step."], drop_hazards=["Old."])
    start, before = repo.commit() if committed else None, earlier_briefs(repo)
    carried = repo.read(BRIEF).partition("## State")[2]
    memory.undo(run="bad")
    brief = repo.read(BRIEF)
    assert "Wrong" not in told(repo) and "Old." not in brief and "Sound step" not in brief
    for words in ("Sound state.", "Third step.", "Second hazard.", "Keep the index."):
        assert words in brief
    assert (memory.brief().supersedes, memory.brief().scope_links) == (last.id, [])
    assert [past.status for past in memory.brief_history()] == ["current", *["superseded"] * 4]
    assert before.items() < earlier_briefs(repo).items()
    assert repo.problems(since=start) == [] and memory.undo(run="bad").undone == []
    memory.undo()
    assert repo.read(BRIEF).partition("## State")[2] == carried
    assert memory.undo(run="bad").undone == [bad.change] and "Wrong" not in told(repo)


def test_a_hazard_that_a_later_run_dropped_and_added_again_is_its_own(repo, memory, bad):
    memory.handoff(drop_hazards=["Wrong hazard."])
    memory.handoff(hazards=["Wrong hazard."])
    memory.undo(bad.change)
    assert "Wrong hazard." in repo.read(BRIEF)


@pytest.mark.slow
@pytest.mark.parametrize("later", [1, 2])
def test_undoing_the_later_run_too_brings_nothing_back(repo, memory, bad, later):
    for n in range(later):
        repo.open(run="next").handoff(state=f"Later {n}.", hazards=[f"Later hazard {n}."])
    memory.undo(run="bad")
    memory.undo(run="next")
    assert "Wrong" not in told(repo) and "Later" not in told(repo)
    assert "Sound state." in told(repo) and repo.problems() == []
    assert memory.brief().brief_id in repo.read("docs/operator/INDEX.md")


@pytest.mark.slow
def test_two_runs_that_took_turns_are_told_apart(repo, memory, bad):
    memory.handoff(hazards=["Second hazard."])
    repo.open(run="bad").handoff(hazards=["Wrong again."])
    memory.handoff(hazards=["Fourth hazard."])
    memory.undo(run="bad")
    assert "Wrong" not in told(repo) and repo.problems() == []
    assert all(f"{nth} hazard." in repo.read(BRIEF) for nth in ("Second", "Fourth"))


@pytest.mark.slow
def test_undos_in_any_order_spare_only_what_a_standing_handoff_said(repo, memory):
    first = memory.handoff(state="Begun.").change
    wrong = memory.handoff(next=["Ship."], hazards=["Wrong hazard."]).change
    memory.handoff(next=["Ship.", "Rest."])
    cleared = memory.handoff(next=[]).change
    for change in (first, wrong, cleared):
        memory.undo(change)
    assert "1. Ship.\n2. Rest." in memory.prime().text and "Wrong" not in told(repo)


def test_the_first_handoff_can_go_too(repo, memory):
    repo.open(run="bad").handoff(state="Wrong state.", hazards=["Wrong hazard."])
    memory.handoff(next=["Go on."])
    memory.undo(run="bad")
    assert "Wrong" not in told(repo) and "Go on." in repo.read(BRIEF)
    assert repo.problems() == []


@pytest.mark.slow
@pytest.mark.parametrize("carried", [True, False])
def test_a_handoff_that_lost_a_merge_goes_too(repo, memory, carried):
    memory.handoff(commit=True)
    repo.git("checkout", "-qb", "side")
    memory.handoff(hazards=["Side hazard."])
    repo.open(run="bad").handoff(hazards=["Wrong hazard."])
    repo.commit()
    repo.git("checkout", "-q", "main")
    repo.wait(hours=1)
    memory.handoff(hazards=["Main hazard."], commit=True)
    repo.git("merge", "side", check=False)
    repo.finish_merge()
    if carried:
        memory.handoff()
    memory.undo(run="bad")
    assert "Wrong" not in told(repo) and repo.problems(since="HEAD") == []
    assert all(f"{name} hazard." in memory.prime().text for name in ("Side", "Main"))


def test_hazards_that_come_back_may_outgrow_the_budget(repo, memory):
    names = [f"Hazard {letter}." for letter in "abcdefgh"]
    memory.handoff(hazards=names)
    repo.open(run="bad").handoff(drop_hazards=names)
    memory.handoff(budget_lines=24)
    memory.undo(run="bad")
    assert all(name in repo.read(BRIEF) for name in names) and repo.problems() == []


def test_a_hand_edit_of_the_later_brief_is_never_lost(repo, memory, bad):
    later = memory.handoff(state="Later.")
    repo.replace(BRIEF, "Later.", "Later, by hand.")
    with pytest.raises(ConflictError, match="changed since"):
        memory.undo(later.change)
    memory.undo(run="bad")
    assert "by hand" in repo.read(BRIEF) and "Wrong" not in told(repo)


def test_a_hazard_added_by_hand_outlives_the_brief_and_later_undos(repo, memory, bad):
    repo.replace(BRIEF, "- Wrong hazard.", "- Wrong hazard.\n- By hand.")
    later = memory.handoff(state="Later.")
    memory.undo(run="bad")
    repo.replace(BRIEF, "- By hand.", "- By hand.\n- By hand again.")
    memory.undo(later.change)
    assert all(words in told(repo) for words in ("By hand.", "By hand again.", "Sound state."))
    assert "Wrong" not in told(repo)


@pytest.mark.slow
@pytest.mark.parametrize("tracks", [True, False])
@pytest.mark.parametrize("as_file", [True, False])
def test_what_a_later_run_said_again_stays_until_it_is_undone_too(repo, memory, tracks, as_file):
    repo.write("passdown.toml", "tracks = false\n")
    memory.init(tracks=tracks)
    repo.commit()
    repo.git("checkout", "-qb", "work")
    first, second = repo.open(run="first"), repo.open(run="second")
    memory.handoff(state="Begun.")
    first.handoff(state="Shared.", hazards=["Both say this.", "Only one says this."])
    if as_file:
        second.handoff(text="## State\n\nShared.\n\n## Hazards\n\n- Both say this\n")
    else:
        second.handoff(state="Shared.", hazards=["Both say this"])
    assert "restated" not in repo.read(memory.handoff().path)
    assert "Both say this" in memory.undo(run="first").notices[0]
    text = first.prime().text
    assert ("Both say" in text, "Shared." in text, "Only one" in text) == (True, True, False)
    memory.undo(run="second")
    text = first.prime().text
    assert ("Both say" in text, "Shared." in text, "Begun." in text) == (False, False, True)


def test_a_runs_handoffs_leave_one_corrected_brief(repo, memory, bad):
    run = repo.open(run="bad")
    run.handoff(text="## State\n\nWrong again.\n\n## Musings\n\nWrong musing.\n")
    memory.undo(run="bad")
    assert "Wrong" not in told(repo) and "Sound state." in told(repo)
    assert len(memory.brief_history()) == 4 and repo.problems() == []


def test_a_hazard_comes_back_under_its_own_heading(repo, memory):
    hazards = "### Production\n\n- No deploys.\n- No seeds.\n\n### Staging\n\n- No mail."
    memory.handoff(text=f"## State\n\nSound.\n\n## Hazards\n\n{hazards}\n")
    repo.open(run="bad").handoff(drop_hazards=["No seeds."])
    memory.handoff(state="Later.")
    memory.undo(run="bad")
    assert hazards in repo.read(BRIEF)


def test_a_file_that_was_no_brief_comes_back_as_it_was(repo, memory):
    repo.write(BRIEF, "# Our design brief\n")
    before = repo.files()
    memory.undo(memory.handoff(state="Mine.").change)
    assert repo.files() == before


@pytest.mark.slow
@pytest.mark.parametrize("tracks", [True, False])
def test_an_undone_run_stays_undone_when_its_branch_is_merged_again(repo, memory, tracks):
    repo.write("passdown.toml", "tracks = false\n")
    memory.init(tracks=tracks)
    repo.commit()
    repo.git("checkout", "-qb", "work")
    memory.handoff(state="Sound.", hazards=["Keep the salt."], commit=True)
    repo.open(run="bad").handoff(state="Wrong.", hazards=["Wrong."], drop_hazards=["salt"])
    repo.commit()
    repo.git("branch", "-f", "main")
    repo.git("checkout", "-q", "main")
    memory.undo(run="bad", commit=True)
    repo.git("checkout", "-q", "work")
    repo.wait(hours=1)
    memory.handoff(next=["Go on."], commit=True)
    if "CONFLICT" in repo.git("merge", "--no-edit", "main", check=False):
        repo.finish_merge()
    for _ in range(2):
        text = memory.prime().text
        assert "Wrong" not in text and all(w in text for w in ("Sound.", "salt", "Go on."))
        memory.handoff()
