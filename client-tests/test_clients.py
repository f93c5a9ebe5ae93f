"""After `setup`, each real client connects, and its model is sent the memory."""

import functools
import itertools
import json
import re
import subprocess
from datetime import timedelta

import pytest
import tomlkit

from passdown.worktree.seen import Seen
from passdown.worktree.tree import Tree
from tests import plugins

HAZARDS = [f"Hazard {n}: never touch ★ number {n}. " + "Ça casse." * 40 for n in range(14)]
REMINDER = "left no note or handoff"
AGENTS_BLOCK = "This repository keeps its memory with Passdown"


RECALLED = "s memory, by Passdown."
TASK = "Why does the invoice exporter round the VAT totals wrongly?"
FAILING = "echo 'ZoneinfoLookupError: tzdata bundle missing in sandbox image' >&2; exit 3"
TYPED = {"command": "passdown note Typed.", "description": "Note it"}
WITH_PROMPT, WITH_FILE, WITH_ERROR = "by the auditors", "in whole grams", "Rebuild it weekly"


@pytest.fixture(autouse=True)
def full_brief(project):
    """More than any hook can carry, and newer facts that `prime` prefers."""
    project.write("scales.py", "pass\n")
    remember, more = project.memory.remember, " That holds for every customer and each region." * 9
    remember(f"The invoice exporter must round VAT totals half up, as asked {WITH_PROMPT}.{more}")
    remember(f"Weights are kept {WITH_FILE}.{more}", sources=["scales.py"])
    remember(f"ZoneinfoLookupError: the sandbox image lacks the tzdata bundle. {WITH_ERROR}.{more}")
    project.now += timedelta(days=1)
    for n in range(12):
        remember(f"Shelf {n} holds crate {n * 7}. " + f"Aisle{n} " * 20)
    project.memory.handoff(hazards=HAZARDS, state="\n\n".join(["Détail. " * 100] * 40))


def set_up(project, client):
    assert project.run("setup", client).code == 0
    project.commit()


def is_primed_once(request):
    return [request.count(hazard) for hazard in HAZARDS] == [1] * len(HAZARDS)


def is_primed_and_reminded_once(project, model, turn):
    model.meanwhile = lambda: project.write("app.py", "print()\n")
    turn()
    first, second = model.requests
    assert is_primed_once(first) and AGENTS_BLOCK in first and REMINDER not in first
    assert REMINDER in second


def recalls_once(model, turn, read, shell):
    """A turn that reads one file twice and then runs a command that fails."""
    model.tools = [read, read, shell]
    turn()
    seen = [
        [r.count(fact) for fact in (WITH_PROMPT, WITH_FILE, WITH_ERROR)] for r in model.requests
    ]
    assert seen == [[1, 0, 0], [1, 1, 0], [1, 1, 0], [1, 1, 1]]
    assert [request.count(RECALLED) for request in model.requests] == [
        1,
        2,
        2,
        3,
    ]  # none by `prime`
    assert is_primed_once(model.requests[-1])


@pytest.fixture
def claude(project, model):
    project.write("CLAUDE.md", "# Rules\n")
    set_up(project, "claude")
    trusted = {"projects": {str(project.root): {"hasTrustDialogAccepted": True}}}
    project.home.write(".claude.json", json.dumps(trusted))
    project.write(".claude/settings.local.json", '{"enabledMcpjsonServers": ["passdown"]}')
    env = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "dummy"}
    return lambda *arguments: project.client("claude", *arguments, **env)


def test_claude_connects(claude):
    assert re.search(r"passdown: .*Connected", claude("mcp", "list"))


def test_claude_is_primed_and_reminded(project, model, claude):
    is_primed_and_reminded_once(project, model, lambda: claude("-p", "Go."))
    assert "Read and write this project's memory" in model.requests[0]  # the skill


def test_claude_writes_through_the_server(project, model, claude):
    model.meanwhile = lambda: model.tools and project.write("app.py", "print()\n")  # until it notes
    model.tools = [("mcp__passdown__note", {"text": "From the model."})]
    claude("-p", "Go.", "--allowedTools", "mcp__passdown__note")
    assert "Added to" in model.requests[-1] and REMINDER not in model.requests[-1]
    assert project.memory.log().changes[0].author == "claude-code"


def test_claude_is_primed_again_after_compaction(model, claude):
    claude("-p", "Go.")
    claude("-p", "--continue", "/compact")
    claude("-p", "--continue", "Go on.")
    assert "Go." not in model.requests[-1] and is_primed_once(model.requests[-1])


def codex_hooks(project):
    """The hooks as Codex sees them, with the hashes that trusting them under /hooks records."""
    messages = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "t", "version": "1"}}},
        {"method": "initialized"},
        {"id": 2, "method": "hooks/list", "params": {"cwds": [str(project.root)]}},
    ]
    options = {"cwd": project.root, "env": project.env, "text": True}
    with subprocess.Popen(["codex", "app-server"], stdin=-1, stdout=-1, **options) as server:
        print(*map(json.dumps, messages), sep="\n", file=server.stdin, flush=True)
        reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
    return reply["result"]["data"][0]["hooks"]


@pytest.fixture
def codex(project, model):
    set_up(project, "codex")
    provider = {"name": "fake", "base_url": f"{model.url}/v1", "env_key": "FAKE_KEY"}
    config = {
        "model": "fake",
        "model_provider": "fake",
        "model_providers": {"fake": provider},
        "projects": {str(project.root): {"trust_level": "trusted"}},
    }
    project.home.write(".codex/config.toml", tomlkit.dumps(config))
    trusted = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in codex_hooks(project)}
    project.home.write(".codex/config.toml", tomlkit.dumps(config | {"hooks": {"state": trusted}}))
    return lambda *arguments: project.client("codex", *arguments, FAKE_KEY="dummy")


def test_codex_is_primed_and_reminded(project, model, codex):
    is_primed_and_reminded_once(project, model, lambda: codex("exec", "Go."))
    assert "mcp__passdown" in model.requests[0]


@pytest.fixture
def gemini(project, model):
    set_up(project, "gemini")
    project.home.write(
        ".gemini/trustedFolders.json", json.dumps({str(project.root): "TRUST_FOLDER"})
    )
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
    project.home.write(".gemini/settings.json", json.dumps(settings))
    env = {"GOOGLE_GEMINI_BASE_URL": model.url, "GEMINI_API_KEY": "dummy"}
    return lambda *arguments: project.client("gemini", *arguments, **env)


def test_gemini_connects(gemini):
    assert re.search(r"passdown: .*Connected", gemini("mcp", "list"))


def test_gemini_is_primed_and_reminded(project, model, gemini):
    flags = ["-m", "gemini-2.5-flash", "--allowed-mcp-server-names", "passdown"]
    is_primed_and_reminded_once(project, model, lambda: gemini("-p", "Go.", *flags))
    assert "mcp_passdown_search" in model.requests[0]


def test_gemini_ends_its_turn_where_passdown_is_missing(project, model, gemini):
    project.home.write("bin/passdown", "#!/bin/sh\necho not found >&2\nexit 127\n")
    gemini("-p", "Go.", "-m", "gemini-2.5-flash")
    assert len(model.requests) == 1


def test_claude_recalls(project, model, claude):
    read = "Read", {"file_path": str(project.root / "scales.py")}
    turn = functools.partial(claude, "-p", TASK, "--allowedTools", "Bash")
    recalls_once(model, turn, read, ("Bash", {"command": FAILING}))


def test_codex_recalls(model, codex):
    read, shell = (("exec_command", {"cmd": command}) for command in ("cat scales.py", FAILING))
    turn = functools.partial(codex, "exec", "--sandbox", "danger-full-access", TASK)
    recalls_once(model, turn, read, shell)


def test_gemini_recalls(model, gemini):
    read, shell = ("read_file", {"file_path": "scales.py"}), {"command": FAILING}
    turn = functools.partial(gemini, "-p", TASK, "-m", "gemini-2.5-flash", "--yolo")
    recalls_once(model, turn, read, ("run_shell_command", shell))


@pytest.fixture
def copilot(project, model):
    """With the other hooks that it runs, which must stay silent."""
    for client in ("claude", "vscode", "copilot"):
        set_up(project, client)
    env = {
        "COPILOT_OFFLINE": "true",
        "COPILOT_ALLOW_ALL": "true",
        "COPILOT_MODEL": "claude-sonnet-4.5",
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_PROVIDER_BASE_URL": model.url,
    }
    return lambda *arguments: project.client("copilot", *arguments, **env)


def test_copilot_recalls(project, model, copilot):
    read = "view", {"path": str(project.root / "scales.py")}
    shell = "bash", {"command": f"({FAILING})", "description": "Try it"}
    recalls_once(model, lambda: copilot("-p", TASK), read, shell)


def test_copilot_runs_tools_where_passdown_is_missing(project, model, copilot):
    project.home.write("bin/passdown", "#!/bin/sh\necho not found >&2\nexit 127\n")
    model.tools = [("bash", {"command": "touch made", "description": "Make it"})]
    copilot("-p", "Go.")
    assert (project.root / "made").exists()


@pytest.fixture
def opencode(project, model):
    set_up(project, "opencode")
    provider = {"anthropic": {"options": {"baseURL": f"{model.url}/v1", "apiKey": "dummy"}}}
    project.home.write(".config/opencode/opencode.json", json.dumps({"provider": provider}))
    # With no network, it would wait to install its package for plugins, which ours does not use.
    lock = json.dumps({"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}})
    for folder in (project.root / ".opencode", project.home.root / ".config/opencode"):
        (folder / "node_modules").mkdir()
        (folder / "package-lock.json").write_text(lock)
    return functools.partial(project.client, "opencode")


def test_opencode_connects(opencode):
    assert re.search(r"passdown \S*connected", opencode("mcp", "list"))


def test_opencode_tells_a_subagent(model, opencode):
    task = {"description": "Look", "prompt": "Look around.", "subagent_type": "general"}
    turn = functools.partial(opencode, "run", "-m", "anthropic/claude-sonnet-4-5", "Delegate it.")
    a_subagent_gets_the_hazards(model, turn, ("task", task))


def test_opencode_recalls(project, model, opencode):
    read = "read", {"filePath": str(project.root / "scales.py")}
    shell = "bash", {"command": FAILING, "description": "Try it"}
    turn = functools.partial(opencode, "run", "-m", "anthropic/claude-sonnet-4-5", TASK)
    recalls_once(model, turn, read, shell)


def a_subagent_gets_the_hazards(model, turn, tool):
    model.tools = [tool]
    turn()
    own = [request for request in model.requests if "Delegate it." not in request]
    assert own and own[0].count(HAZARDS[0]) + own[0].count(HAZARDS[-1]) == 1


def test_claude_tells_a_subagent(model, claude):
    task = {"description": "Look", "prompt": "Look around.", "subagent_type": "general-purpose"}
    a_subagent_gets_the_hazards(model, lambda: claude("-p", "Delegate it."), ("Agent", task))


def test_copilot_tells_a_subagent(model, copilot):
    task = {
        "description": "Look",
        "prompt": "Look around.",
        "agent_type": "general-purpose",
        "name": "look",
    }
    a_subagent_gets_the_hazards(model, lambda: copilot("-p", "Delegate it."), ("task", task))


def test_copilot_is_offered_the_tools(model, copilot):
    copilot("-p", "Go.")
    assert "passdown-search" in model.requests[0]


def test_claude_writes_in_the_worktree_that_it_entered(project, model, claude):
    model.tools = [("EnterWorktree", {"name": "side"}), ("mcp__passdown__note", {"text": "Moved."})]
    claude("-p", "Go.", "--allowedTools", "mcp__passdown__note,EnterWorktree")
    notes = [path for path in project.root.rglob("*.md") if "Moved." in path.read_text()]
    assert ["worktrees" in path.parts for path in notes] == [True]


def shares_one_run(project, model, client, turn, shell, *server):
    """The agent writes from its shell and through the server. The hooks know that session too."""
    model.tools = [shell, (server[0], {"text": "Through the server."}, *server[1:])]
    turn()
    second, first = project.memory.log().changes[:2]
    assert (first.summary, second.summary) == ("Note: Typed.", "Note: Through the server.")
    assert (first.author, first.run) == (second.author, second.run)
    name, _, ending = first.run.partition("-")
    watched = Seen(Tree(str(project.root))).runs_before("", 10)
    assert name == client and [each.endswith(ending) for each in watched] == [True]


def test_claude_shares_one_run(project, model, claude):
    turn = functools.partial(claude, "-p", "Go.", "--allowedTools", "Bash,mcp__passdown__note")
    shares_one_run(project, model, "claude", turn, ("Bash", TYPED), "mcp__passdown__note")


def test_codex_shares_one_run(project, model, codex):
    turn = functools.partial(codex, "exec", "--sandbox", "danger-full-access", "Go.")
    shell = "exec_command", {"cmd": f"{project.home.root}/bin/{TYPED['command']}"}
    shares_one_run(project, model, "codex", turn, shell, "note", "mcp__passdown")


def test_gemini_shares_one_run(project, model, gemini):
    flags = ["-m", "gemini-2.5-flash", "--yolo", "--allowed-mcp-server-names", "passdown"]
    turn = functools.partial(gemini, "-p", "Go.", *flags)
    shell = "run_shell_command", TYPED
    shares_one_run(project, model, "gemini", turn, shell, "mcp_passdown_note")


def test_copilot_shares_one_run(project, model, copilot):
    turn = functools.partial(copilot, "-p", "Go.")
    shares_one_run(project, model, "copilot", turn, ("bash", TYPED), "passdown-note")


def test_opencode_shares_one_run(project, model, opencode):
    turn = functools.partial(opencode, "run", "-m", "anthropic/claude-sonnet-4-5", "Go.")
    shares_one_run(project, model, "opencode", turn, ("bash", TYPED), "passdown_note")


@pytest.fixture
def clone(tmp_path):
    """The files of this repository that make the plugin and the extension."""
    for path in plugins.render():
        (tmp_path / "clone" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "clone" / path).write_bytes((plugins.ROOT / path).read_bytes())
    return tmp_path / "clone"


def test_the_plugin_speaks_once_with_or_without_set_up(project, model, claude, clone):
    for path in (".claude-plugin/marketplace.json", plugins.CLAUDE):
        claude("plugin", "validate", "--strict", plugins.ROOT / path)
    claude("plugin", "marketplace", "add", clone)
    claude("plugin", "install", "passdown@passdown")
    for server in ("passdown", "plugin_passdown_passdown"):
        model.tools = [(tool := f"mcp__{server}__note", {"text": "From the model."})]
        claude("-p", "Go.", "--allowedTools", tool)
        assert "Added to" in model.requests[-1] and is_primed_once(model.requests[-1])
        assert set(re.findall(r"mcp__(\w+)__search", model.requests[-1])) == {server}
        assert project.run("setup", "claude", "--remove").code == 0


def test_the_extension_speaks_once_with_or_without_set_up(project, model, gemini, clone):
    gemini("extensions", "validate", plugins.ROOT)
    gemini("extensions", "link", clone, "--consent")
    flags = ["-m", "gemini-2.5-flash", "--allowed-mcp-server-names", "passdown"]
    gemini("-p", "Go.", *flags)
    assert project.run("setup", "gemini", "--remove").code == 0
    gemini("-p", "Go.", *flags)
    assert [request.count('"name": "mcp_passdown_search"') for request in model.requests] == [1, 1]
    assert all(map(is_primed_once, model.requests))


PIPED = "sh fails.sh 2>&1 | tail -5"
DESCRIBED = {"command": PIPED, "description": "Try it"}
# For each client: the arguments of a turn that may run commands, and the call of its shell.
SHELLS = {
    "claude": (["-p", "Go.", "--allowedTools", "Bash"], ("Bash", DESCRIBED)),
    "codex": (["exec", "--sandbox", "danger-full-access", "Go."], ("exec_command", {"cmd": PIPED})),
    "gemini": (["-p", "Go.", "-m", "gemini-2.5-flash", "--yolo"], ("run_shell_command", DESCRIBED)),
    "copilot": (["-p", "Go."], ("bash", DESCRIBED)),
    "opencode": (["run", "-m", "anthropic/claude-sonnet-4-5", "Go."], ("bash", DESCRIBED)),
}


@pytest.mark.parametrize("client", SHELLS)
def test_a_piped_failure_and_a_file_read_by_the_shell_recall(request, project, model, client):
    project.write("fails.sh", FAILING)
    arguments, (tool, given) = SHELLS[client]
    key = "cmd" if client == "codex" else "command"
    shown = "cat scales.py; cut -d \\' -f 2 fails.sh"  # it prints the error, and is no failure
    model.tools = [(tool, given | {key: shown}), (tool, given)]
    request.getfixturevalue(client)(*arguments)
    seen = [[r.count(fact) for fact in (WITH_FILE, WITH_ERROR)] for r in model.requests]
    assert seen == [[0, 0], [1, 0], [1, 1]]


PAUSING, BLOCKING = "The tally is kept by hand", "The seal is set by the owner"


@pytest.mark.parametrize("client", SHELLS)
def test_a_guard_pauses_once_and_a_block_holds(request, project, model, client):
    for rule, *flags in (
        (PAUSING, "--guard", "mkdir tally"),
        (BLOCKING, "--guard", "mkdir seal", "--block"),
    ):
        assert project.run("remember", f"{rule}.", *flags).code == 0
    arguments, (tool, given) = SHELLS[client]
    key = "cmd" if client == "codex" else "command"
    names, made = ["tally", "tally", "seal", "seal"], []
    model.tools = [(tool, given | {key: f"mkdir {name}"}) for name in names]
    model.meanwhile = lambda: made.append({n for n in names if (project.root / n).exists()})
    request.getfixturevalue(client)(*arguments)
    assert made[:5] == [set(), set(), {"tally"}, {"tally"}, {"tally"}]
    assert told_anew(model, PAUSING, BLOCKING) == [[PAUSING], [], [BLOCKING], [BLOCKING]]


def told_anew(model, *rules):
    """For each tool's result, the rules that came with it."""
    pairs = itertools.pairwise(model.requests[: 1 + 2 * len(rules)])
    return [[rule for rule in rules if new.count(rule) > old.count(rule)] for old, new in pairs]


PATCH = "apply_patch <<'E'\n*** Begin Patch\n*** Add File: glaze.py\n+lead_oxide\n*** End Patch\nE"


@pytest.mark.parametrize("client", SHELLS)
def test_a_guard_pauses_a_write_once(request, project, model, client):
    assert project.run("remember", "Lead is unsafe.", "--guard-text", "lead_oxide").code == 0
    file, text, made = str(project.root / "glaze.py"), "lead_oxide\n", []
    model.tools = 2 * [
        {
            "claude": ("Write", {"file_path": file, "content": text}),
            "codex": ("exec_command", {"cmd": PATCH}),
            "gemini": ("write_file", {"file_path": file, "content": text}),
            "copilot": ("create", {"path": file, "file_text": text}),
            "opencode": ("write", {"filePath": file, "content": text}),
        }[client]
    ]
    model.meanwhile = lambda: made.append((project.root / "glaze.py").exists())
    request.getfixturevalue(client)(*SHELLS[client][0], *["Write"] * (client == "claude"))
    assert made[:3] == [False, False, True]


def test_claude_makes_a_mistake_only_twice(project, model, claude):
    def run():
        model.requests, model.tools = [], [("Bash", {"command": "git log --one-line"})]
        claude("-p", "Go.", "--allowedTools", "Bash")
        return model.requests[1]

    assert ["This is asked once." in run() for _ in range(2)] == [False, True]
    [lesson] = [each for each in project.memory.suggest().suggestions if each.runs]
    subprocess.run(lesson.fix, shell=True, cwd=project.root, env=project.env, check=True)
    third = run()
    assert "Passdown paused this call" in third and "Exit code 128" not in third
    assert not any(each.runs for each in project.memory.suggest().suggestions)
