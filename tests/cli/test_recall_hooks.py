"""The hooks that set-up writes, run as each client runs them."""

import json
import os
import re
import subprocess
import sys

import pytest

from passdown import Memory
from passdown.clients.protocols import PROTOCOLS
from tests.support import Repo

TASK = "Why do the kiln thermocouple readings drift after calibration?"
FACT = "Kiln thermocouple readings drift after calibration unless the probe is cold."
HOSTS = {
    "vscode": {"timestamp": "t"},
    "copilot": {"timestamp": "t"},
    "cursor": {"cursor_version": "2"},
}


@pytest.fixture
def wired(repo, memory):
    repo.write("src/kiln.py", "pass\n")
    memory.remember(FACT, sources=["src/kiln.py"])
    repo.run("setup", *PROTOCOLS)


def fire(repo, client, name, env=(), **event):
    """The replies of every hook that the client loads for an event."""
    base = {"session_id": "one", "hook_event_name": name, "cwd": str(repo.root)}
    sent = json.dumps(base | HOSTS.get(client, {}) | event).encode()
    env = os.environ | {"COPILOT_CLI": "1" * (client == "copilot")} | dict(env)
    replies = []
    for loaded in (client, *PROTOCOLS[client].also_runs):
        if not (repo.root / (path := PROTOCOLS[loaded].file)).exists():
            continue
        for group in json.loads(repo.read(path))["hooks"].get(name, []):
            if client == "vscode" or re.fullmatch(
                group.get("matcher", ".*"), event.get("tool_name", "")
            ):
                command = group.get("hooks", [group])[0]["command"]
                options = {"cwd": repo.root, "input": sent, "env": env, "check": True}
                replies.append(subprocess.run(command, shell=True, stdout=-1, **options).stdout)
    return [json.loads(reply) for reply in replies if reply]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("client", "name", "keys"),
    [
        ("claude", "UserPromptSubmit", ["hookSpecificOutput"]),
        ("gemini", "BeforeAgent", ["hookSpecificOutput"]),
        ("cursor", "beforeSubmitPrompt", ["continue", "additional_context"]),
        ("vscode", "UserPromptSubmit", ["hookSpecificOutput"]),
        ("copilot", "UserPromptSubmit", ["additionalContext"]),
    ],
)
def test_a_prompt_gets_one_reply_in_the_clients_shape(repo, wired, client, name, keys):
    [reply] = fire(repo, client, name, prompt=TASK)
    assert list(reply) == keys and FACT in str(reply)


@pytest.mark.slow
def test_a_fact_is_told_once_until_compaction_and_again_to_a_subagent(repo, memory, wired):
    read = {"tool_name": "Read", "tool_input": {"file_path": "src/kiln.py"}}
    assert fire(repo, "claude", "PostToolUse", **read)
    assert not fire(repo, "claude", "UserPromptSubmit", prompt=TASK)
    assert fire(repo, "claude", "PostToolUse", agent_id="a", **read)
    memory.handoff(hazards=["Mind the heat."], state="Long. " * 3000)
    told = [fire(repo, "claude", "SessionStart", source="compact")]
    told += [fire(repo, "claude", "PostToolUse", **read)]
    assert FACT in str(told) and not fire(repo, "claude", "PostToolUse", **read)
    assert "Mind the heat." in str(fire(repo, "claude", "SubagentStart", agent_id="b"))


def test_hooks_saved_as_utf_16_still_silence_the_others(repo, wired):
    path = PROTOCOLS["cursor"].file
    repo.write(path, repo.read(path).encode("utf-16"))
    sent = json.dumps({"cursor_version": "2"}).encode()
    assert repo.spawn("prime", "--hook", "claude", stdin=sent).out == ""


@pytest.mark.slow
def test_claudes_hooks_answer_a_copilot_that_has_none_in_its_shape(repo, wired):
    repo.run("setup", "--remove", "vscode", "copilot")
    [started] = fire(repo, "copilot", "SessionStart")
    repo.write("new.py", "pass\n")
    [stopped] = fire(repo, "vscode", "Stop")
    assert "additionalContext" in started and stopped["hookSpecificOutput"]["decision"] == "block"


def test_nothing_fails_without_passdown_or_with_broken_memory(repo, wired):
    used = {"tool_name": "Read", "tool_input": {"path": "src/kiln.py"}}
    assert fire(repo, "copilot", "PostToolUse", env={"PATH": "/nowhere"}, **used) == []
    repo.write("passdown.toml", "= broken")
    assert fire(repo, "claude", "PostToolUse", **used) == []


@pytest.mark.slow
def test_the_memory_is_that_of_the_worktree_around_a_nested_repository(repo, wired, tmp_path):
    repo.commit()
    repo.git("worktree", "add", "-qb", "side", str(side := tmp_path / "side"))
    Memory.open(side).handoff(hazards=["Only on the side."])
    nested = str(Repo.create(side / "third-party").root)
    for client, env in (("claude", {"CLAUDE_PROJECT_DIR": str(repo.root)}), ("codex", {})):
        assert "Only on the side." in str(fire(repo, client, "SessionStart", env, cwd=nested))
    roots = {"cwd": None, "workspace_roots": [str(side), str(repo.root)]}
    [reply] = fire(repo, "cursor", "sessionStart", **roots)
    assert "[side] Only on the side." in str(reply)  # as another worktree's


def test_an_event_with_nothing_to_ask_opens_no_memory(repo, wired):
    line = [sys.executable, "-X", "importtime", "-m", "passdown", "prime", "--hook", "vscode"]
    sent = json.dumps({"tool_name": "list_dir", "tool_input": {"path": "src/kiln.py"}})
    done = subprocess.run(
        [*line, "--at", "tool"], cwd=repo.root, input=sent, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "")
    assert "passdown.clients.events" in done.stderr and not re.search("sqlite3|click", done.stderr)


CRASH = "ProbeError: kiln thermocouple readings drift after calibration"


@pytest.mark.slow
def test_a_failure_is_heard_behind_a_pipe_and_after_a_wait(repo, wired):
    noise = "".join(f"Shelf{n} holds crate{n}\n" for n in range(300))
    printed = {"stdout": f"{noise}{CRASH}\n{noise}"}
    piped = {"tool_input": {"command": "fire | cat"}, "tool_response": printed}
    assert FACT in str(fire(repo, "claude", "PostToolUse", tool_name="Bash", **piped))
    slow = {"session_id": "two", "tool_name": "read_powershell", "tool_result": CRASH}
    assert FACT in str(fire(repo, "copilot", "PostToolUse", **slow))
    failed = {"session_id": "three", "tool_name": "Shell", "error_message": CRASH}
    assert FACT in str(fire(repo, "cursor", "postToolUseFailure", **failed))


@pytest.mark.slow
def test_geminis_subagents_use_up_none_of_the_parents_facts(repo, wired):
    def delegate(name, task):
        assert not fire(repo, "gemini", name, tool_name="invoke_agent", tool_input={"prompt": task})

    def read():
        given = {"file_path": "src/kiln.py"}
        return FACT in str(
            fire(repo, "gemini", "AfterTool", tool_name="read_file", tool_input=given)
        )

    delegate("BeforeTool", "One")
    delegate("BeforeTool", "Two")
    delegate("AfterTool", "One")
    assert read()
    delegate("AfterTool", "Two")
    assert [read(), read()] == [True, False]


@pytest.mark.slow
def test_a_copilot_subagent_is_not_told_its_briefing_again(repo, memory, wired):
    memory.remember("Glaze buckets are stirred clockwise.", pin=True)
    [reply] = fire(repo, "copilot", "SubagentStart", agent_id="a")
    ids = {"session_id": "a", "agent_id": "a", "parent_agent_id": "one"}
    prompt = f"{reply['additionalContext']}\n\n{TASK} Are glaze buckets stirred clockwise?"
    told = str(fire(repo, "copilot", "UserPromptSubmit", prompt=prompt, **ids))
    assert "clockwise" in str(reply) and "clockwise" not in told and FACT in told


@pytest.mark.parametrize("client", ["claude", "gemini", "copilot"])
def test_setup_renews_a_released_matcher_and_no_other(repo, client):
    repo.run("setup", client)
    path = PROTOCOLS[client].file
    [moment] = [moment for moment in PROTOCOLS[client].moments if moment.earlier]
    fresh = repo.read(path)
    for written, renewed in ((moment.earlier, moment.matcher), ("Mine", "Mine")):
        repo.write(path, fresh.replace(moment.matcher, written))
        repo.run("setup", client)
        assert repo.read(path) == fresh.replace(moment.matcher, renewed)


def test_a_users_hook_beside_ours_keeps_its_matcher(repo):
    mine, ours = {"command": "lint"}, {"command": "uvx passdown prime --hook claude --at tool"}
    group = {"matcher": "Read|Edit|Write|NotebookEdit", "hooks": [mine, ours]}
    repo.write(path := PROTOCOLS["claude"].file, json.dumps({"hooks": {"PostToolUse": [group]}}))
    repo.run("setup", "claude")
    kept, moved = json.loads(repo.read(path))["hooks"]["PostToolUse"]
    assert kept == group | {"hooks": [mine]}
    assert moved["hooks"] == [ours] and "Bash" in moved["matcher"]
