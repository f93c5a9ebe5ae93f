import json
import subprocess
import sys

import pytest

from passdown.store.operations import agents

ONE, TWO = "0b03ec99-3b87-4db5-a74e-043ec451bf04", "01a2b1e0-1ca1-7d22-bcfd-9a2047587986"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


def writer(repo, **env):
    assert repo.spawn("note", "A step.", env=env).code == 0
    change = repo.memory.log().changes[0]
    return change.author, change.run


def start(repo, client, session, source="startup"):
    """As a client does it: this process starts a shell, which starts the hook."""
    sent = json.dumps({"session_id": session, "source": source})
    command = f"passdown prime --hook {client}; exit 0"
    subprocess.run(command, shell=True, cwd=repo.root, input=sent, text=True, capture_output=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("env", "expected"),
    [
        ({}, ("operator", "")),
        ({"CLAUDE_CODE_SESSION_ID": ONE}, ("claude-code", "claude-043ec451bf04")),
        ({"CODEX_SESSION_ID": TWO, "PASSDOWN_RUN": "night"}, ("codex-mcp-client", "night")),
        ({"CODEX_SESSION_ID": TWO, "PASSDOWN_AUTHOR": "ana"}, ("ana", "codex-9a2047587986")),
        ({"CLAUDE_CODE_SESSION_ID": ONE, "CODEX_SESSION_ID": TWO}, ("operator", "")),
        ({"CLAUDE_CODE_SESSION_ID": ONE, "GEMINI_CLI": "1"}, ("operator", "")),
    ],
)
def test_a_command_writes_as_the_one_agent_whose_shell_it_is_in(repo, env, expected):
    assert writer(repo, **env) == expected


@pytest.mark.slow
@on_linux
def test_a_process_gives_its_session_to_its_children_while_it_has_only_one(repo, memory):
    memory.handoff(state="Start.")
    start(repo, "gemini", ONE)
    assert writer(repo, GEMINI_CLI="1")[1] == "gemini-043ec451bf04"
    assert writer(repo) == ("operator", "")
    another = "import subprocess; subprocess.run(['passdown', 'note', 'Nested.'], check=True)"
    subprocess.run(["env", "GEMINI_CLI=1", sys.executable, "-c", another], cwd=repo.root)
    assert [(c.summary, c.run) for c in memory.log().changes[:1]] == [("Note: Nested.", "")]
    start(repo, "gemini", TWO, "clear")
    assert writer(repo, GEMINI_CLI="1")[1] == "gemini-9a2047587986"
    start(repo, "gemini", ONE)
    assert writer(repo, GEMINI_CLI="1") == ("operator", "")


def test_a_server_takes_no_id_that_it_only_inherited(repo, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", ONE)

    def caller(name, meta, is_child=True):
        return agents.of_call(name, meta, str(repo.root), is_child=is_child)

    assert caller("claude-code", {}) == ("claude", ONE)
    assert caller("codex-mcp-client", {"sessionId": TWO}, is_child=False) == ("codex", TWO)
    assert caller("claude-code", {}, is_child=False) is None
    assert caller("gemini-cli-mcp-client", {}) is caller("other", {}) is None
    assert caller("codex-mcp-client", {"sessionId": 7}) is None


@pytest.mark.slow
def test_the_agents_own_prime_counts_as_told_to_its_run_alone(repo, memory):
    repo.write("scales.py", "pass\n")
    memory.remember("Weights are kept in whole grams.", sources=["scales.py"])
    assert "whole grams" in repo.spawn("prime", env={"CLAUDE_CODE_SESSION_ID": ONE}).out

    def told(session):
        read = {"tool_name": "Read", "tool_input": {"file_path": str(repo.root / "scales.py")}}
        sent = json.dumps({"session_id": session} | read).encode()
        return (
            "whole grams" in repo.spawn("prime", "--hook", "claude", "--at", "tool", stdin=sent).out
        )

    assert (told(ONE), told(TWO)) == (False, True)
