import json
import sys

import pytest

from tests.kinds.learn.kitchen import PASS, Kitchen, move


@pytest.fixture
def kitchen(repo):
    return Kitchen(repo.root).stock()


@pytest.mark.slow
def test_an_orchestrator_gets_ids_and_exit_codes(kitchen):
    run = json.dumps({"subject": "stew", "adjustments": [move(delta=0.05)]})
    id = kitchen.spawn("learn", "propose", "--file", "-", "--json", stdin=run.encode()).data["id"]
    kitchen.write("no.json", '{"compliance_pass": false}')
    kitchen.write("yes.yaml", PASS)
    for gate in (
        ["--gate", "no.json"],
        ["--gate", "gone.md"],
        [],
        ["--", sys.executable, "--json"],
    ):
        failed = kitchen.run("learn", "apply", id, *gate)
        assert failed.code == 6 and "the run stays queued" in failed.err
    applied = kitchen.run("learn", "apply", id, "--gate", "yes.yaml", "--json").data
    assert applied["adjustments"][0]["new"] == 0.75
    assert applied["revision"] in kitchen.run("learn", "apply", id, "--gate", "yes.yaml").out
    assert kitchen.run("learn", "discard", id).code == 4
    assert "0.75 -> 0.70" in kitchen.run("learn", "rollback", applied["revision"]).out
    assert "0.70 -> 0.75 -> 0.70" in kitchen.run("learn", "scores", "ingredients").out
    assert "rolled back" in kitchen.run("learn", "scores", "ingredients", "leek").out


def test_flags_make_one_adjustment(kitchen):
    flags = ["learn", "propose", "--subject", "stew", "--table", "ingredients", "--id", "leek"]
    assert kitchen.run(*flags, "--delta", "-0.06").code == 6
    assert kitchen.run("learn", "propose", "--subject", "stew").code == 2
    assert "0.70 -> 0.68" in kitchen.run(*flags, "--delta", "-0.02").out
    assert "queued" in kitchen.run("learn", "runs").out


def test_reads_are_paged_and_near_misses_get_suggestions(kitchen):
    assert "2 of 10. Next: --offset 2" in kitchen.run("learn", "scores", "--limit", "2").out
    missed = kitchen.run("learn", "scores", "ingredients", "leak")
    assert missed.code == 8 and "Did you mean `leek`?" in missed.err
    assert kitchen.run("learn", "apply", "run_nothing").code == 8


def test_actions_are_listed_until_they_are_done(kitchen):
    run = kitchen.propose(pending_actions={"owner": "Lab", "action": "Weigh", "due": "May"})
    assert kitchen.run("learn", "actions").out == f"{run.id} #1: Weigh (Lab, due May)\n"
    assert kitchen.run("learn", "done", run.id, "2").code == 8
    kitchen.run("learn", "done", run.id)
    assert kitchen.run("learn", "actions").out == "No pending actions.\n"


def test_a_note_goes_with_a_fact_that_helped(repo, memory):
    fact = memory.remember("Use pnpm.").id
    done = repo.run("learn", "propose", "--subject", "x", "--helped", fact, "--note", "So it was")
    assert done.code == 0 and any(b"So it was" in data for data in repo.files().values())
