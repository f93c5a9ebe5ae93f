import json

import pytest

from passdown.clients.protocols import PROTOCOLS
from passdown.services.api import Services
from passdown.services.recall.hook_context import Teller
from passdown.store.operations.opening import open_context
from passdown.store.store import Store

RULE = "Kiln thermocouple readings drift, so see [the notes](notes.md) before calibration."
SIGN = "thermocouple"
GEMINI = {".gemini/settings.json": '{"context": {"fileName": ["AGENTS.md"]}}'}


def context(repo, client):
    return open_context(repo.root)._replace(client=client)


def untold(repo, ask):
    return {client for client in PROTOCOLS if SIGN not in ask(context(repo, client))}


def at_start(context):
    return Services(context).prime().text


def at_prompt(context):
    return Teller(Store(context), context.client).for_prompt("kiln thermocouple readings drift")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "others", "clients"),
    [
        ("CLAUDE.md", {}, {"claude", "opencode", "copilot"}),
        ("CLAUDE.md", {"AGENTS.md": "Hello."}, {"claude", "copilot"}),
        ("AGENTS.md", {}, {*PROTOCOLS} - {"gemini"}),
        ("AGENTS.md", {"CLAUDE.md": "Hello."}, {*PROTOCOLS} - {"gemini", "claude"}),
        ("AGENTS.md", {"CLAUDE.md": "@AGENTS.md", **GEMINI}, {*PROTOCOLS}),
        (".cursorrules", {}, {"cursor"}),
        (".github/copilot-instructions.md", {}, {"vscode", "copilot"}),
        (".kiro/steering/kiln.md", {}, set()),
    ],
)
def test_a_rule_is_not_told_to_a_client_that_loads_its_file(repo, file, others, clients):
    for name, text in {file: f"- {RULE}\n", "notes.md": "", **others}.items():
        repo.write(name, text)
    repo.memory.import_(file, format="rules")
    assert untold(repo, at_start) == untold(repo, at_prompt) == clients
    assert Services(context(repo, "claude")).recall("kiln thermocouple readings drift")
    repo.write(file, "# Studio\n\n<!-- The rule was cut. -->\n@notes.md\n")
    assert untold(repo, at_start) == set()


GLOVES = "- Wear gloves at the wheel.\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "now",
    [
        RULE.replace("drift", "never drift"),
        f"It is a myth that: {RULE}",
        f"{RULE} That is only so in winter.",
        f"{RULE}\n  but only in winter.",
        f"~~{RULE}~~",
        f"Sweep up.\n\n<!--\n- {RULE}\n-->",
        "Sweep up.",
    ],
)
def test_a_rule_that_left_its_file_is_told_to_nobody(repo, memory, now):
    repo.write("GEMINI.md", f"{GLOVES}- {RULE}\n")
    memory.import_("GEMINI.md")
    repo.write("GEMINI.md", f"{GLOVES}- {now}\n")
    assert untold(repo, at_start) == untold(repo, at_prompt) == {*PROTOCOLS}
    assert not memory.recall("kiln thermocouple readings drift")
    assert "stale" in memory.search(SIGN)[0].labels
    told = memory.prime().text
    assert "gloves" in told and "`passdown import GEMINI.md --from rules`" in told


def test_a_rule_that_was_only_reformatted_or_edited_here_is_told(repo, memory):
    repo.write("GEMINI.md", f"{GLOVES}- {RULE}\n")
    gloves, _ = memory.import_("GEMINI.md").added
    memory.edit(gloves.id, text="Wear mittens.")
    repo.write("GEMINI.md", "* " + RULE.replace(" so ", "\r\n  so  ") + f"\r\n{GLOVES}")
    told = memory.prime().text
    assert SIGN in told and "mittens" in told and "has changed" not in told


def test_a_client_is_not_told_what_its_own_file_has_reworded(repo, memory):
    repo.write("CLAUDE.md", RULE)
    repo.write(".cursorrules", RULE)
    memory.import_(".")
    repo.write("CLAUDE.md", "Kiln readings are exact.")
    assert untold(repo, at_start) == {"claude", "opencode", "cursor", "copilot"}


def test_a_scoped_rule_is_told_to_the_other_clients(repo):
    repo.write(".claude/rules/kiln.md", f"---\npaths: src/**\n---\n{RULE}")
    repo.memory.import_(".", format="rules")
    assert untold(repo, lambda c: Teller(Store(c), c.client).for_files(["src/a.py"])) == {
        "claude",
        "copilot",
    }


def test_codex_is_told_what_lies_past_its_limit(repo):
    repo.write("AGENTS.md", f"<!-- {'x' * 33_000} -->\n\n{RULE}")
    repo.memory.import_(".", format="rules")
    assert untold(repo, at_start) == {*PROTOCOLS} - {"gemini", "codex"}


@pytest.mark.slow
def test_hooks_and_shells_know_their_client(repo, memory):
    memory.init()
    repo.write("CLAUDE.md", RULE)
    memory.import_(".", format="rules")
    event = json.dumps({"session_id": "one"}).encode()
    assert SIGN in repo.spawn("prime", "--hook", "codex", stdin=event).out
    told = repo.spawn("prime", "--hook", "claude", stdin=event).out
    assert "Project memory" in told and SIGN not in told
    assert SIGN not in repo.spawn("prime", env={"CLAUDE_CODE_SESSION_ID": "one"}).out


@pytest.mark.parametrize(
    ("client", "agent_type", "told"),
    [
        ("claude", "Plan", True),
        ("claude", "reviewer", False),
        ("copilot", "task", True),
        ("copilot", "general-purpose", False),
    ],
)
def test_a_subagent_that_loads_no_file_is_told_its_rules(repo, client, agent_type, told):
    repo.write("CLAUDE.md", RULE)
    repo.memory.import_(".", format="rules")
    assert (SIGN in at_start(context(repo, client)._replace(agent_type=agent_type))) == told


def test_a_shell_command_loads_no_scoped_rule(repo):
    repo.write(".claude/rules/kiln.md", f"---\npaths: src/**\n---\n{RULE}")
    repo.write("src/a.py", "")
    repo.memory.import_(".", format="rules")
    event = {"tool_name": "Bash", "tool_input": {"command": "cat src/a.py"}}
    hook = "prime", "--hook", "claude", "--at", "tool"
    assert SIGN in repo.spawn(*hook, stdin=json.dumps(event).encode()).out
