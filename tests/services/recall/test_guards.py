"""A guard denies a call before it is made: once, or with `block` every time."""

import subprocess
import sys
import time

import pytest

from passdown import Memory
from passdown.services.recall.guards import denial
from passdown.store.index import reach
from passdown.store.index.actions import Action, Edit
from passdown.store.operations.declare import context_of
from passdown.store.store import Store
from passdown.worktree.seen import Seen
from passdown.worktree.tree import Tree

PUSH = Action("git -C app push origin --force")
RULE = "Others build on main.\n\nUse `--force-with-lease` on your own branch."


def hooks_store(repo):
    return Store(context_of(repo.memory)._replace(hasty=True, waits=False))


def denied(repo, action, run="one", subagent=""):
    """Ask as a hook does. The light question may never rule out a denial."""
    may_stop = reach.may_stop(str(repo.root), action)
    reason = denial(hooks_store(repo), action, run, subagent)
    assert may_stop or not reason
    return reason


def settle(repo):
    for _ in range(60):
        time.sleep(0.06)
        denied(repo, Action("true"))
        if not reach.may_stop(str(repo.root), Action("true")):
            return
    pytest.fail("the index never settled")


def edit(path, before="", after="x"):
    return Action(edits=[Edit(str(path), before, after)])


def test_a_guard_pauses_once_in_a_run_and_counts(repo, memory):
    done = memory.remember(RULE, guard=["git push --force", "git reset --hard"])
    assert done.guarding == [
        "pauses running `git push --force`",
        "pauses running `git reset --hard`",
    ]
    assert not denied(repo, Action("git push --force-with-lease"))
    reason = denied(repo, PUSH)
    assert done.id in reason and "same call again" in reason
    assert all(line in reason for line in RULE.splitlines())
    assert not denied(repo, PUSH)
    assert denied(repo, Action("git reset --hard HEAD~"))
    assert denied(repo, PUSH, "two") and denied(repo, PUSH, subagent="helper")
    uses = Seen(Tree(str(repo.root))).uses(done.id)
    assert (uses["stopped"], uses["repeated"]) == (4, 1)


def test_a_call_that_began_before_the_pause_is_no_repeat(repo, memory):
    memory.remember(RULE, guard="git push --force")
    parallel = PUSH._replace(began=time.time_ns())
    assert denied(repo, PUSH) and denied(repo, parallel)
    assert not denied(repo, PUSH)


def test_a_pause_that_cannot_be_noted_does_not_become_a_block(repo, memory):
    memory.remember(RULE, guard="git push --force")
    (repo.root / ".git/passdown-seen.sqlite").mkdir()
    assert not denied(repo, PUSH)


def test_a_block_denies_every_time(repo, memory):
    memory.remember("Ask first.", guard="git push")
    memory.remember(RULE, guard="git push --force", block=True)
    first, second = denied(repo, PUSH), denied(repo, PUSH)
    assert "Ask first." in first and "Ask first." not in second
    assert all(
        "only a person" in each and "same call again" not in each for each in (first, second)
    )


def test_a_file_guard(repo, memory, tmp_path):
    memory.remember("Generated.", guard_file=["gen/**", "!gen/README.md", "*.lock"], block=True)
    settle(repo)
    for path in (repo.root / "gen/a/b.py", "gen/c.py", "web/yarn.lock"):
        assert denied(repo, edit(path))
    for path in ("gen/README.md", "src/gen.py", tmp_path / "gen/other.lock"):
        assert not denied(repo, edit(path))
    assert not denied(repo, Action("cat gen/c.py"))


def test_a_text_guard_stops_only_what_adds_the_text_in_scope(repo, memory):
    memory.remember("Use fakes.", guard_text="unittest.mock", scope="tests/**", block=True)
    everywhere = memory.remember("No debugger.", guard_text="breakpoint()", block=True)
    settle(repo)
    line = "import unittest.mock\n"
    assert denied(repo, edit("tests/a.py", "", line))
    assert denied(repo, edit("tests/a.py", line, line * 2))
    assert not denied(repo, edit("tests/a.py", line, "import os\n" + line))
    assert not denied(repo, edit("tests/a.py", line, ""))
    assert not denied(repo, edit("src/a.py", "", line))
    assert denied(repo, edit("src/a.py", "", "breakpoint()"))
    assert not denied(repo, edit(repo.root / everywhere.path, "", "breakpoint()"))


def test_only_a_live_fact_guards(repo, memory):
    old = memory.remember(RULE, guard="git push --force", block=True)
    memory.forget(old.id, reason="We rebase now.")
    assert not denied(repo, PUSH)
    memory.restore(old.id)
    assert denied(repo, PUSH)
    repo.write(
        old.path.replace(old.id, "new"), f"---\ntype: fact\nsupersedes: {old.id}\n---\nGo.\n"
    )
    assert not denied(repo, PUSH)


def test_a_guard_is_what_its_file_says_now(repo, memory):
    guard, plain = memory.remember(RULE, guard="git push --force"), memory.remember("It is slow.")
    settle(repo)
    repo.replace(guard.path, "git push --force", "git clean -fd")
    assert denied(repo, Action("git clean -d -f")) and not denied(repo, PUSH)
    settle(repo)
    repo.replace(plain.path, "generated:", "guard: make all\nblock: yes\ngenerated:")
    assert "blocked" in denied(repo, Action("make all"))


def test_a_personal_fact_guards_too(repo, memory):
    memory.remember("The project has memory.")
    Memory.open(personal=True).remember("Keep my secrets.", guard="printenv", guard_file=".env")
    settle(repo)
    assert denied(repo, Action("printenv | sort")) and denied(repo, edit(repo.root / ".env"))


def test_the_light_question_rules_out_a_call_without_a_kind_or_a_parser(repo, memory):
    for n in range(5):
        guards = [f"{program} task{n}-{m} --now" for program in ("git", "npm") for m in range(10)]
        memory.remember(f"Rule {n}.", guard=guards, guard_file=f"gen{n}/**")
    settle(repo)
    program = """import sys
from passdown.store.index import reach
from passdown.store.index.actions import Action
print([reach.may_stop(sys.argv[1], Action(c)) for c in ("git status", "npm task3-4 --now")])
print({"passdown.kinds", "passdown.store.store", "tree_sitter", "pathspec"} & set(sys.modules))"""
    output = subprocess.check_output([sys.executable, "-c", program, repo.root], text=True)
    assert output.splitlines() == ["[False, True]", "set()"]


def test_a_hazard_pauses_what_it_forbids_until_it_is_dropped(repo, memory):
    hazard = "Never run `make seed`; use `make demo`."
    reply = repo.run("handoff", "--state", "Begun.", "--hazard", hazard).out
    assert "pauses running `make seed`" in reply and "make demo" not in reply
    settle(repo)
    assert not reach.may_stop(str(repo.root), Action("make demo"))
    assert hazard in denied(repo, Action("time make seed"))
    assert not denied(repo, Action("make seed"))
    repo.replace("docs/operator/BRIEF.md", "`make seed`", "`make wipe`")
    time.sleep(0.06)
    assert denied(repo, Action("make wipe")) and not denied(repo, Action("make seed"), "two")
    memory.handoff(drop_hazards=["make wipe"])
    assert not denied(repo, Action("make wipe"), "three")


def test_an_aged_hazard_and_another_worktrees_guard_too(repo, memory, tmp_path):
    memory.init()
    memory.handoff(track="old", state="Done.", hazards=["Do not run ops/mail.sh again."])
    memory.track.close("old")
    repo.commit()
    repo.wait(days=60)
    repo.git("worktree", "add", "-q", str(tmp_path / "other"), "-b", "other")
    settle(repo)
    assert denied(repo, Action("cd ops && bash mail.sh")) and not denied(
        repo, Action("cat ops/mail.sh")
    )
    Memory.open(tmp_path / "other").handoff(state="Soaking.", hazards=["Never run `rig reset`."])
    assert denied(repo, Action("rig reset"))


def test_recall_says_what_would_be_stopped_and_uses_up_no_pause(repo, memory):
    id = memory.remember(RULE, guard="git push --force").id
    memory.handoff(state="Begun.", hazards=["Never run `git push` today."])
    said = repo.run("recall", "--command", PUSH.command).out
    assert all(each in said for each in (id, "pauses running `git push --force`", "today"))
    assert repo.run("recall", "--command", "git status").out == ""
    assert not any(Seen(Tree(str(repo.root))).uses(id).values())
    assert id in denied(repo, PUSH)
