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


def everything(repo):
    return b"".join(repo.files().values()).decode()


@pytest.mark.parametrize("committed", [True, False])
def test_what_later_briefs_carried_on_goes_and_their_own_text_stays(repo, memory, bad, committed):
    memory.handoff(hazards=["Second hazard."])
    last = memory.handoff(next=["Third step."], drop_hazards=["Old."])
    start, before = repo.commit() if committed else None, repo.files()
    memory.undo(run="bad")
    brief = repo.read(BRIEF)
    assert "Wrong" not in everything(repo) and "Old." not in brief and "Sound step" not in brief
    for words in ("Sound state.", "Third step.", "Second hazard.", "Keep the index."):
        assert words in brief
    assert (memory.brief().brief_id, memory.brief().scope_links) == (last.id, [])
    assert [past.status for past in memory.brief_history()] == ["current", *["superseded"] * 2]
    assert repo.problems(since=start) == []
    memory.undo()
    assert {path: repo.files()[path] for path in before} == before


def test_a_hazard_that_a_later_run_dropped_and_added_again_is_its_own(repo, memory, bad):
    memory.handoff(drop_hazards=["Wrong hazard."])
    memory.handoff(hazards=["Wrong hazard."])
    memory.undo(bad.change)
    assert "Wrong hazard." in repo.read(BRIEF)


@pytest.mark.parametrize("later", [1, 2])
def test_undoing_the_later_run_too_brings_nothing_back(repo, memory, bad, later):
    for n in range(later):
        repo.open(run="next").handoff(state=f"Later {n}.", hazards=[f"Later hazard {n}."])
    memory.undo(run="bad")
    memory.undo(run="next")
    assert "Wrong" not in everything(repo) and "Later" not in everything(repo)
    assert memory.brief().brief_id == "brief_2026-05-17_sound" and repo.problems() == []
    assert "brief_2026-05-17_sound" in repo.read("docs/operator/INDEX.md")


def test_two_runs_that_took_turns_are_told_apart(repo, memory, bad):
    memory.handoff(hazards=["Second hazard."])
    repo.open(run="bad").handoff(hazards=["Wrong again."])
    memory.handoff(hazards=["Fourth hazard."])
    memory.undo(run="bad")
    assert "Wrong" not in everything(repo) and repo.problems() == []
    assert all(f"{nth} hazard." in repo.read(BRIEF) for nth in ("Second", "Fourth"))


def test_the_first_handoff_can_go_too(repo, memory):
    repo.open(run="bad").handoff(state="Wrong state.", hazards=["Wrong hazard."])
    memory.handoff(next=["Go on."])
    memory.undo(run="bad")
    assert "Wrong" not in everything(repo) and "Go on." in repo.read(BRIEF)
    assert memory.brief().supersedes is None and repo.problems() == []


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
    assert "Wrong" not in everything(repo) and repo.problems(since="HEAD") == []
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
    memory.undo(run="bad")
    repo.replace(BRIEF, "Later.", "Later, by hand.")
    with pytest.raises(ConflictError):
        memory.undo(later.change)
    assert "by hand" in repo.read(BRIEF)
