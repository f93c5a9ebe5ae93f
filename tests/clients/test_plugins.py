import json
import os
import subprocess

import pytest
from mcp import StdioServerParameters

from passdown import Memory
from tests import plugins
from tests.mcp.conftest import connect  # noqa: F401

FOLDERS = {"claude": plugins.ROOT / plugins.CLAUDE, "gemini": plugins.ROOT}


@pytest.mark.parametrize(("path", "text"), plugins.render().items(), ids=list(plugins.render()))
def test_the_generated_files_are_current(path, text):
    assert (plugins.ROOT / path).read_text("utf-8") == text, "python -m tests.plugins"


def said(repo, client, *names):
    """What the plugin's hooks print for these events, or for all."""
    events = json.loads((FOLDERS[client] / "hooks/hooks.json").read_text())["hooks"]
    asked = {"session_id": "one", "trigger": "manual", "prompt": "Which editor opens the ledger?"}
    replies = [
        subprocess.run(
            hook["command"],
            shell=True,
            cwd=repo.root,
            input=json.dumps(asked | {"hook_event_name": name}),
            capture_output=True,
            text=True,
        )
        for name in names or events
        for group in events[name]
        for hook in group["hooks"]
    ]
    return "".join(reply.stdout + reply.stderr for reply in replies)


@pytest.mark.slow
@pytest.mark.parametrize("client", FOLDERS)
def test_hooks_speak_only_with_a_memory_and_without_the_projects_own(repo, memory, client):
    Memory.open(personal=True).remember("The ledger opens in the Helix editor.")
    repo.write("docs/guide.md", "# Guide\n")
    assert said(repo, client) == ""
    assert sorted(os.listdir(repo.root)) == [".git", "docs"]
    memory.handoff(hazards=["Mind the gap."])
    repo.commit()
    repo.git("clean", "-fdx")  # as in a new clone
    assert said(repo, client, "SessionStart").count("Mind the gap.") == 1
    repo.run("setup", client)
    assert said(repo, client, "SessionStart") == ""


@pytest.mark.slow
def test_the_server_offers_tools_only_then_too(repo, memory, connect):  # noqa: F811
    def offered():
        entry = plugins.servers("claude")["mcpServers"]["passdown"]
        agent = connect(StdioServerParameters(**entry, cwd=repo.root, env=dict(os.environ)))
        return bool(agent.tools), bool(agent.client.instructions)

    assert offered() == (False, False) and os.listdir(repo.root) == [".git"]
    memory.remember("Use pnpm.")
    assert offered() == (True, True)
    repo.run("setup", "claude")
    assert offered() == (False, False)
