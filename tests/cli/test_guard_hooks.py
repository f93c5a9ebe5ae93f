"""The hook before a tool, as set-up writes it and each client runs it."""

import json
import os
import subprocess

import pytest

from passdown.clients.protocols import GUARD, PROTOCOLS
from tests import plugins
from tests.cli.test_recall_hooks import fire
from tests.support import Repo

RULE = "Firing wipes the kiln's log."
FIRING = {"command": "cd shed && kiln fire --hot"}
NESTED = "hookSpecificOutput"
SHELLS = {
    "claude": ("PreToolUse", "Bash"),
    "codex": ("PreToolUse", "Bash"),
    "gemini": ("BeforeTool", "run_shell_command"),
    "cursor": ("preToolUse", "Shell"),
    "vscode": ("PreToolUse", "run_in_terminal"),
    "copilot": ("PreToolUse", "Bash"),
}


@pytest.fixture
def guarded(repo):
    assert repo.run("remember", RULE, "--guard", "kiln fire").code == 0
    repo.run("setup", *PROTOCOLS)


def attempt(repo, client, given=FIRING, **more):
    """The replies to a shell call, without those that say nothing."""
    name, tool = SHELLS[client]
    return [*filter(None, fire(repo, client, name, tool_name=tool, tool_input=given, **more))]


def hook(repo, tool, given, *flags, client="claude", run="one"):
    event = {"session_id": run, "cwd": str(repo.root), "tool_name": tool, "tool_input": given}
    words = ["prime", "--hook", client, "--at", GUARD, *flags]
    reply = repo.spawn(*words, stdin=json.dumps(event).encode())
    assert (reply.code, reply.err) == (0, "")
    return reply.out


@pytest.mark.slow
@pytest.mark.parametrize("client", SHELLS)
def test_one_reply_pauses_a_call_in_the_clients_shape_and_the_repeat_passes(repo, guarded, client):
    assert attempt(repo, client, {"command": "echo 'kiln fire'"}) == []
    [reply] = attempt(repo, client)
    if client == "cursor":
        assert reply["permission"] == "deny" and RULE in reply["agent_message"]
    elif client == "gemini":
        assert reply["decision"] == "deny" and RULE in reply["reason"]
    else:
        assert list(reply) == [NESTED] and reply[NESTED]["permissionDecision"] == "deny"
        assert RULE in reply[NESTED]["permissionDecisionReason"]
    assert attempt(repo, client) == []


@pytest.mark.slow
def test_a_subagent_is_paused_apart_from_its_parent(repo, guarded):
    assert attempt(repo, "claude") and attempt(repo, "claude", agent_id="a")
    assert attempt(repo, "gemini", session_id="two")
    task = {"tool_name": "invoke_agent", "tool_input": {"prompt": "Fire it."}}
    fire(repo, "gemini", "BeforeTool", session_id="two", **task)
    assert [bool(attempt(repo, "gemini", session_id="two")) for _ in "ab"] == [True, False]


@pytest.mark.slow
def test_another_hook_guards_only_where_the_clients_own_settings_do_not(repo, guarded):
    assert not hook(repo, "Bash", FIRING, "--plugin")
    repo.run("setup", "copilot", "vscode", "--no-guards")  # as an earlier release left them
    assert [len(attempt(repo, "copilot")) for _ in "ab"] == [1, 0]
    repo.run("setup", "claude", "--no-guards")
    assert RULE in hook(repo, "Bash", FIRING, "--plugin", run="two")


@pytest.mark.slow
def test_two_hooks_that_answer_one_call_pause_it_once(repo, guarded):
    said = [[hook(repo, "Bash", FIRING) for _ in "ab"] for _ in ("call", "repeat")]
    assert [any(replies) for replies in said] == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize("client", SHELLS)
def test_a_missing_or_failing_program_denies_nothing(repo, guarded, client, tmp_path):
    Repo(tmp_path).write("older/passdown", "#!/bin/sh\necho 'no such moment' >&2\nexit 2\n")
    (tmp_path / "older/passdown").chmod(0o755)
    for folder in ("nowhere", "older"):  # `fire` also fails unless each hook exits 0
        assert attempt(repo, client, env={"PATH": str(tmp_path / folder)}) == []


@pytest.mark.slow
def test_a_broken_memory_or_event_denies_nothing(repo, guarded):
    for given in (None, [], {"command": 7}, {"edits": [3], "file_path": "a\0b"}, "*** Add File: "):
        assert not hook(repo, "Bash", given) + hook(repo, "Edit", given)
    repo.write("passdown.toml", "= broken")
    assert not hook(repo, "Bash", FIRING)


@pytest.mark.slow
def test_a_script_is_known_from_the_folder_that_the_agent_is_in(repo):
    repo.run("remember", RULE, "--guard", "shed/fire.sh", "--block")
    repo.write("shed/fire.sh", "")
    assert RULE in hook(repo, "Bash", {"command": "./fire.sh", "workdir": "shed"})
    assert not hook(repo, "Bash", {"command": "./fire.sh"})


def test_cursor_is_given_json_where_nothing_is_denied(repo):
    assert hook(repo, "Shell", {"command": "ls"}, client="cursor") == "{}\n"


@pytest.mark.parametrize("flags", [[], ["--plugin"]])
def test_no_file_is_made_where_there_is_no_memory(repo, flags):
    assert not hook(repo, "Bash", FIRING, *flags) and os.listdir(repo.root) == [".git"]


@pytest.mark.parametrize("client", ["claude", "gemini"])
def test_the_plugins_guard_exits_0_without_the_program(client):
    [*_, group] = plugins.hooks(client)["hooks"][SHELLS[client][0]]
    command = group["hooks"][0]["command"]
    assert f"--at {GUARD}" in command
    assert subprocess.run(command, shell=True, env={"PATH": "/nowhere"}, stderr=-1).returncode == 0


@pytest.mark.slow
def test_edits_are_stopped_by_their_file_or_by_what_they_add(repo):
    repo.run("remember", "The glazes are generated.", "--guard-file", "gen/**", "--block")
    repo.run("remember", "Lead is not food safe.", "--guard-text", "lead_oxide", "--block")
    repo.write("old.py", "lead_oxide = 1\n")
    patch = "apply_patch <<'END'\n*** Begin Patch\n*** Add File: a.py\n+x\n*** End Patch\nEND"
    (repo.root / "gen").mkdir()
    assert "generated" in hook(repo, "Write", {"file_path": "gen/a.py", "content": ""})
    assert "generated" in hook(repo, "Bash", {"command": f"cd gen && {patch}"})
    assert "food safe" in hook(repo, "Write", {"file_path": "new.py", "content": "lead_oxide"})
    assert not hook(repo, "Write", {"file_path": "old.py", "content": "lead_oxide = 2\n"})
    assert not hook(repo, "read_file", {"filePath": "gen/a.py"}, client="vscode")


@pytest.mark.slow
def test_setup_adds_guards_to_an_earlier_set_up_and_takes_them_out(repo):
    def guards():
        return sum(b"--at guard" in data for data in repo.files().values())

    repo.run("setup", *PROTOCOLS, "--no-guards")
    earlier = repo.files()
    assert guards() == 0 and "--at subagent" in repo.read(PROTOCOLS["gemini"].file)
    repo.run("setup", *PROTOCOLS)
    assert guards() == len(PROTOCOLS)
    repo.run("setup", *PROTOCOLS, "--no-guards")
    assert repo.files() == earlier
    repo.run("setup", *PROTOCOLS, "--no-recall")
    assert guards() == len(PROTOCOLS)
    repo.run("setup", "--remove")
    assert repo.files() == {}


@pytest.mark.parametrize("client", ["gemini", "opencode"])
def test_check_warns_of_a_missing_guard_hook_once_something_is_guarded(repo, client):
    def warned():
        return "guard" in repo.run("setup", "--check", client).out

    repo.run("setup", client, "--no-guards")
    assert not warned()
    repo.run("remember", RULE, "--guard", "kiln fire")
    assert warned()
    repo.run("setup", client)
    assert not warned()


@pytest.mark.slow
def test_the_sample_calls_are_judged_rightly(samples, tmp_path):
    """The commands are only ever text in an event. Each pattern has a memory of its own."""
    rows = [*map(json.loads, (samples / "calls/guards.jsonl").read_text("utf-8").splitlines())]
    repos, wrong = {}, []
    for number, row in enumerate(rows):
        if not (repo := repos.get(row["pattern"])):
            repo = repos[row["pattern"]] = Repo.create(tmp_path / str(number))
            assert repo.run("remember", RULE, f"--guard={row['pattern']}").code == 0
        if bool(hook(repo, "Bash", {"command": row["command"]}, run=str(number))) != row["deny"]:
            wrong.append(row)
    denied = [row for row in wrong if not row["deny"]]
    print(f"{len(rows) - len(wrong)} of {len(rows)} right; {len(denied)} wrong denials", *wrong)
    assert len(wrong) <= 0.02 * len(rows) and len(denied) <= 2
