"""Hooks keep failures as runs happen, and ask one agent to remember the lesson."""

import itertools
import json
import shlex

import pytest

from passdown.clients import events

ASKED = "This is asked once."
NO_FLAG = "cargo build --fast", "error: unexpected argument '--fast' found"


@pytest.fixture
def hook(repo, monkeypatch):
    repo.run("init")
    ids = itertools.count()

    def send(run, command, error="", at="tool", tool="Bash"):
        event = {"session_id": run, "cwd": str(repo.root), "tool_use_id": f"call{next(ids)}"}
        event |= {"tool_name": tool, "tool_input": {"command": command}}
        event |= (
            {"error": f"Exit code 2\n{error}"} if error else {"tool_response": {"stdout": "ok"}}
        )
        monkeypatch.setattr(events, "receive", json.dumps(event).encode)
        reply = repo.run("prime", "--hook", "claude", "--at", at).out
        return json.loads(reply)["hookSpecificOutput"] if reply else {}

    return send


def waiting(repo):
    return [topic.total for topic in repo.memory.status().waiting if topic.name == "lessons"]


def test_the_second_run_is_asked_once_and_its_fact_stops_a_later_one(repo, hook):
    assert [hook("a", *NO_FLAG), hook("a", *NO_FLAG), hook("a", "cargo build")] == [{}] * 3
    *_, fix, last = hook("b", *NO_FLAG)["additionalContext"].split("\n")
    assert ASKED in last and hook("c", *NO_FLAG) == {} and waiting(repo) == [1]
    assert repo.memory.suggest().suggestions[0].calls == ["call0", "call1", "call3", "call4"]
    assert repo.run("remember", "Plain builds only.", *shlex.split(fix)[3:]).code == 0
    assert waiting(repo) == []
    assert "Plain builds only." in hook("d", NO_FLAG[0], at="guard")["permissionDecisionReason"]


@pytest.mark.parametrize("edits", [False, True])
def test_a_correction_may_make_the_lesson_unless_an_edit_came_first(hook, edits):
    for run in "ab":
        assert hook(run, "go test ./db", "FAIL db [setup failed]") == {}
        if edits:
            hook(run, "", tool="Edit")
        reply = hook(run, "go test -tags=sql ./db")
    assert (ASKED in reply.get("additionalContext", "")) is not edits


def test_a_setting_stops_the_keeping_and_erases_what_was_kept(repo, hook):
    hook("a", *NO_FLAG)
    repo.write("passdown.toml", "keep_commands = false\n")
    assert [hook(run, *NO_FLAG) for run in "bc"] == [{}, {}] and repo.problems() == []
    assert b"--fast" not in (repo.root / ".git/passdown-seen.sqlite").read_bytes()
