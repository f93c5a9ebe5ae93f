import pytest

from passdown import Memory
from tests.store.index.test_reach import hook, settle

SOAK = "Never run tools/soak.sh against the bench database."


def test_a_hazard_comes_once_at_a_prompt_or_a_file_unless_prime_gave_it(repo, memory, teller):
    memory.handoff(state="Begun.", hazards=[SOAK, "The kiln is hot."])
    assert teller().for_prompt("rename the cart's button") == teller().for_files(["a.py"]) == ""
    told = teller().for_prompt("start a soak on the bench database")
    assert told.endswith(f"\n- Hazard: {SOAK} [project]") and "kiln" not in told
    assert teller().for_files(["tools/soak.sh"]) == ""
    assert teller("two").for_files(["tools/soak.sh"]) == told
    teller("primed").primed(memory.prime())
    assert teller("primed").for_files(["tools/soak.sh"]) == ""
    (hit,) = memory.recall(files=["tools/soak.sh"])
    assert (hit.kind, hit.snippet, hit.whole) == ("hazard", SOAK, True)
    memory.handoff(drop_hazards=["soak"])
    assert teller("three").for_files(["tools/soak.sh"]) == ""


def test_a_hazard_too_old_for_prime_still_comes_when_it_matters(repo, memory, teller):
    memory.init()
    memory.handoff(track="soak", state="Done.", hazards=[SOAK])
    memory.track.close("soak")
    repo.wait(days=60)
    teller().primed(primed := memory.prime())
    assert SOAK not in primed.text and SOAK in teller().for_prompt("soak the bench database")


@pytest.mark.slow
def test_another_worktrees_hazard_reaches_each_run_at_work_once(repo, memory, tmp_path):
    memory.init()
    memory.handoff(state="Begun.", hazards=["Keep gen/api.ts as it is generated."])
    repo.commit()
    settle(repo)
    assert "as it is generated" in hook(repo, "gen/api.ts")[0]
    repo.git("worktree", "add", "-q", str(tmp_path / "other"), "-b", "other")
    settle(repo)
    Memory.open(tmp_path / "other").handoff(state="Soaking.", hazards=[SOAK])
    assert all(SOAK in hook(repo, "a.py", run)[0] for run in ("one", "two"))
    assert hook(repo, "a.py") == ("", False)
