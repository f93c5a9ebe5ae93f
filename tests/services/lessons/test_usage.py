"""`usage` counts what real hooks told and stopped, and `tidy` finds a guard that nobody heeds."""

import itertools
import json
import shlex
import time

import pytest

from passdown import FactUsage, Memory, UsageError
from passdown.clients import events

NO_FLAG = "cargo build --fast", "error: unexpected argument '--fast' found"


@pytest.fixture
def hook(repo, monkeypatch):
    """Send an event to Claude Code's hook, and give the text that the run is told."""
    repo.run("init")
    ids = itertools.count()

    def send(run, at="", command="", error="", **event):
        event = {"session_id": run, "cwd": str(repo.root), "tool_use_id": f"c{next(ids)}"} | event
        event |= {"tool_name": "Bash", "tool_input": {"command": command}} if command else {}
        event |= {"error": f"Exit code 2\n{error}"} if error else {}
        monkeypatch.setattr(events, "receive", json.dumps(event).encode)
        out = repo.run("prime", "--hook", "claude", *["--at", at] * bool(at)).out
        reply = json.loads(out)["hookSpecificOutput"] if out else {}
        return reply.get("additionalContext") or reply.get("permissionDecisionReason", "")

    return send


def overridden(memory):
    return [finding for finding in memory.tidy().findings if finding.code == "overridden"]


def test_it_counts_each_way_that_a_fact_reaches_a_run(repo, memory, hook):
    texts = "Amounts are in cents.", "Retries need a key.", "Webhooks come twice."
    ids = [memory.remember(text, scope="pay.py").id for text in texts]
    unused = memory.remember("Never drop a table.", guard="dropdb").id
    file = {"file_path": str(repo.root / "pay.py")}
    repo.write("pay.py", "x = 1\n")
    for run in "ab":
        told = hook(run, "tool", tool_name="Read", tool_input=file)
    memory.show(ids[0])
    facts = {fact.pop("id"): fact for fact in repo.run("usage", "--json").data["facts"]}
    for id, text in zip(ids, texts, strict=True):
        is_whole = text in told.partition("These may apply")[0]
        counts = {"told": 2 * is_whole, "named": 2 * (not is_whole), "opened": id == ids[0]}
        assert facts[id] == counts | {"stopped": 0, "repeated": 0, "before": None, "after": None}
    assert sum(fact["named"] for fact in facts.values()) > 0
    assert memory.usage().never_told == [unused]


def test_a_pause_is_repeated_at_most_once_and_worktrees_share_counts(repo, memory, hook, tmp_path):
    id = memory.remember("Others build on main.", guard="git push --force").id
    repo.commit()
    repo.git("worktree", "add", "-q", other := str(tmp_path.parent / f"{tmp_path.name}-other"))
    assert [bool(hook("a", "guard", "git push --force")) for _ in range(4)] == [1, 0, 0, 0]
    assert hook("b", "guard", "git push --force", cwd=other)
    for used in memory.usage(), Memory.open(other).usage():
        assert used.facts == [FactUsage(id, 0, 0, 0, stopped=2, repeated=1)]
        assert used.never_told == []


def test_a_runs_bytes_are_all_that_its_hooks_said(memory, hook):
    memory.remember("Café prices are in €.", pin=True, guard="make prices")
    long = [hook("b"), hook("b", "guard", "make prices"), hook("b", source="compact")]
    long.append(hook("b", "subagent", agent_id="helper"))
    assert all(long) and memory.usage().bytes_per_run == len("".join(long).encode())
    short, _ = hook("a"), hook("c")
    assert (memory.usage().runs, memory.usage().bytes_per_run) == (3, len(short.encode()))


@pytest.mark.slow
def test_a_lesson_has_its_failures_before_and_after_even_once_reworded(repo, memory, hook):
    for run in "aab":
        hook(run, "tool", *NO_FLAG)
    (found,) = memory.suggest().suggestions
    id = json.loads(repo.spawn("--json", *shlex.split(found.fix)[1:]).out)["data"]["id"]
    hook("c", "tool", *NO_FLAG)
    assert [(f.id, f.before, f.after) for f in memory.usage().facts] == [(id, 3, 1)]
    assert repo.run("usage").out.splitlines()[3].split()[-2:] == ["3", "1"]
    time.sleep(1.1)  # past the second in which the fact was written
    hook("d", "tool", *NO_FLAG)
    newer = Memory.open(repo.root).remember("Plain builds only.", supersedes=id).id
    (fact,) = memory.usage().facts
    assert (fact.id, fact.before + fact.after) == (newer, 5) and fact.after >= 1
    memory.forget(newer, reason="Cargo has it now.")
    assert memory.usage().facts == []


def test_the_screen_is_bounded_and_paged(repo, memory):
    assert "No run was told anything" in repo.run("usage").out
    ids = sorted(memory.remember(f"Service {n} has port {n}.").id for n in range(13))
    out = repo.run("usage").out
    assert len(out.splitlines()) < 20 and "(13 in all)" in out and "Next: --offset 10" in out
    last = memory.usage(limit=4, offset=10)
    assert [fact.id for fact in last.facts] == last.never_told == ids[10:]
    assert (last.total, last.next_offset) == (13, None)
    with pytest.raises(UsageError):
        memory.usage(limit=0)


@pytest.mark.parametrize("others", [[], ["dropdb"]])
def test_tidy_drops_only_the_guard_that_is_always_overridden(repo, memory, hook, others):
    id = memory.remember("Data is precious.", guard=["make reset", *others]).id
    hook("careful", "guard", "dropdb")
    for run in "abc":
        assert overridden(memory) == []
        assert hook(run, "guard", "make reset") and not hook(run, "guard", "make reset")
    (finding,) = overridden(memory)
    assert finding.ids == [id] and "`make reset` 3 times" in finding.message and not finding.safe
    assert repo.run(*shlex.split(finding.fix)[1:]).code == 0
    assert overridden(memory) == [] and [fact.id for fact in memory.usage().facts] == [id]
    assert not hook("d", "guard", "make reset")
    assert bool(hook("d", "guard", "dropdb")) == bool(others)


def test_tidy_spares_a_guard_that_one_run_heeded_or_none_met(memory, hook):
    memory.remember("Data is precious.", guard="make reset")
    memory.remember("Never force a push.", guard="git push --force")
    for run in "aaaabbccd":
        hook(run, "guard", "make reset")
    assert memory.tidy().findings == []
