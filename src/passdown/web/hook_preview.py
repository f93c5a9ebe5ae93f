"""Ask the real hooks what a new run would be told, and keep nothing of it."""

import os
from collections.abc import Iterator

from passdown.clients import events, hooks
from passdown.clients.protocols import GUARD, PROMPT, TOOL, Event
from passdown.store.store import Context

_TEXTS = ("additionalContext", "additional_context")
_DENIALS = ("permissionDecisionReason", "agent_message", "reason")


def told(context: Context, client: str, prompt: str, path: str, command: str) -> dict[str, str]:
    """Map each moment to the text that the client's hook gives then, which may be none."""
    context = context._replace(start=context.root, rehearses=True)
    found = {}
    for title, moment, event in _moments(context.root, prompt, path, command):
        event |= {"session_id": "preview", "cwd": context.root}
        asked = events.question(client, moment, event)
        reply = hooks.recall(client, moment, event, asked, context._replace) or {}
        found[title] = events.text(reply.get("hookSpecificOutput", reply), *_TEXTS, *_DENIALS)
    return found


def _moments(root: str, prompt: str, path: str, command: str) -> Iterator[tuple[str, str, Event]]:
    if prompt:
        yield "With the prompt", PROMPT, {"prompt": prompt}
    if path:
        file = {"file_path": os.path.join(root, path)}
        yield "After it reads the file", TOOL, {"tool_name": "Read", "tool_input": file}
        yield "Before it edits the file", GUARD, {"tool_name": "Write", "tool_input": file}
    if command:
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        yield "Before it runs the command", GUARD, call
        yield "After the command succeeds", TOOL, call
