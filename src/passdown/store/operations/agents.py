"""Which agent is calling, so that its hooks, server and shell commands share a run and an author.

Each answer is None where it is not sure, since two agents must never be given one id.
"""

import contextlib
import os
import re
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from passdown.store.context import Context
from passdown.worktree.seen import Seen
from passdown.worktree.tree import Tree


class Signs(NamedTuple):
    """What a client shows of its session."""

    author: str  # the name that it gives an MCP server
    variable: str = ""  # holds the session's id in the agent's shell
    mark: str = ""  # where there is no such variable, one that is merely set in that shell
    meta: str = ""  # holds the id in a tool call's `_meta`
    one_session: bool = False  # a process of its never has two at once


SIGNS = {
    "claude": Signs("claude-code", "CLAUDE_CODE_SESSION_ID", one_session=True),
    "codex": Signs("codex-mcp-client", "CODEX_SESSION_ID", meta="sessionId"),
    "gemini": Signs("gemini-cli-mcp-client", mark="GEMINI_CLI"),
    "copilot": Signs("copilot-cli", "COPILOT_AGENT_SESSION_ID"),
    "opencode": Signs("opencode", "OPENCODE_PASSDOWN_SESSION"),  # set by our plugin
}
# Any of these shows an agent's shell, even where its session cannot be told.
VARIABLES = (
    *(signs.variable or signs.mark for signs in SIGNS.values()),
    "CLAUDECODE",
    "CODEX_THREAD_ID",
    "COPILOT_CLI",
    "CURSOR_AGENT",
    "CURSOR_PROJECT_DIR",
    "OPENCODE",
)
_SHELLS = {"sh", "bash", "dash", "zsh", "ash", "ksh", "fish"}
_SEVERAL = "several"


class Agent(NamedTuple):
    client: str
    session: str

    @property
    def run(self) -> str:
        """The id's end is used, because some clients start it with the time."""
        return f"{self.client}-{re.sub('[^0-9A-Za-z]', '', self.session)[-12:]}"


def acting_as(context: Context, agent: Agent | None) -> Context:
    """The context with the agent's run and author, unless the user's variables name others."""
    if agent is None:
        return context
    context = context._replace(session=agent.session, client=agent.client)
    if not (agent.session and agent.client in SIGNS):
        return context
    if not os.environ.get("PASSDOWN_AUTHOR", "").strip():
        context = context._replace(author=SIGNS[agent.client].author)
    return context._replace(run=os.environ.get("PASSDOWN_RUN") or agent.run)


def client_variable() -> str:
    """Name a variable that shows this process to be in an agent client's shell, if one is set."""
    return next((name for name in VARIABLES if os.environ.get(name)), "")


def of_shell(root: str) -> Agent | None:
    """The agent whose shell runs this command. One client inside another shows signs of both."""
    seen = [name for name, signs in SIGNS.items() if os.environ.get(signs.variable or signs.mark)]
    if len(seen) != 1:
        return None
    client = seen[0]
    return _agent(client, os.environ.get(SIGNS[client].variable) or _noted(client, root))


def of_call(author: str, meta: Mapping[str, Any], root: str, *, is_child: bool) -> Agent | None:
    """The agent behind an MCP request. `is_child` says that the client started this server."""
    client = next((name for name, signs in SIGNS.items() if signs.author == author), None)
    if client is None:
        return None
    if SIGNS[client].meta or not is_child:
        return _agent(client, meta.get(SIGNS[client].meta))
    # The variable is as old as the server, which may outlast a session.
    return _agent(client, _noted(client, root) or os.environ.get(SIGNS[client].variable))


def note(agent: Agent, seen: Seen, *, replaces: bool) -> None:
    """Say from a hook which session its client's process has, for that process's other children.

    Unless this session `replaces` an earlier one, both may be alive, and neither is given out.
    """
    if agent.client not in SIGNS or not (process := _client_process(agent.client)):
        return
    is_alone = replaces or SIGNS[agent.client].one_session
    known = seen.session_of(process)
    is_sure = known in ("", agent.session) or (is_alone and known != _SEVERAL)
    seen.note_session(process, agent.session if is_sure else _SEVERAL)


def _agent(client: str, session: object) -> Agent | None:
    is_id = isinstance(session, str) and session not in ("", _SEVERAL)
    return Agent(client, str(session)) if is_id else None


def _noted(client: str, root: str) -> str:
    process = _client_process(client)
    return process and Seen(Tree(root)).session_of(process)


def _client_process(client: str) -> str:
    """Name the nearest ancestor that is no shell by its id and start. Only Linux gives them."""
    if sys.platform != "linux":
        return ""
    process = str(os.getppid())
    with contextlib.suppress(OSError, IndexError):
        while True:
            with open(f"/proc/{process}/stat", encoding="utf-8", errors="replace") as stream:
                head, _, tail = stream.read().rpartition(")")
            fields = tail.split()
            if head.partition("(")[2] not in _SHELLS:
                return f"{client}-{process}-{fields[19]}"
            process = fields[1]
    return ""
