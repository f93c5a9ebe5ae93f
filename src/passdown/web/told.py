"""The pages on what reaches agents: what the hooks would say now, and what `usage` has counted."""

import os
import re
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime

from passdown.clients import events, hooks
from passdown.clients.protocols import GUARD, PROMPT, PROTOCOLS, TOOL, Event
from passdown.services.lessons.usage import failures
from passdown.services.pages.charts import Chart, Reading, plot
from passdown.services.pages.declare import Page
from passdown.services.pages.display import moment
from passdown.services.pages.snapshot import ALL, Snapshot

_TEXTS = ("additionalContext", "additional_context")
_DENIALS = ("permissionDecisionReason", "agent_message", "reason")
_LEGEND = {"before": "A failure before", "kept": "The lesson is kept", "after": "A failure since"}


def recall_page(snapshot: Snapshot, asked: Mapping[str, str]) -> Page:
    """Ask the real hooks what a new run would be told, and `recall` why. Nothing is counted."""
    text, path, command = (asked.get(name, "").strip() for name in ("q", "path", "command"))
    if "path" not in asked and re.fullmatch(r"\S*[/\\.]\S+|\S+/", text):  # Now has one box
        text, path = "", text
    client = asked["client"] if asked.get("client") in PROTOCOLS else "claude"
    root, told = snapshot.store.tree.root, {}
    context = snapshot.store.context._replace(start=root, rehearses=True)
    for title, at, event in _moments(root, text, path, command):
        event |= {"session_id": "preview", "cwd": root}
        question = events.question(client, at, event)
        reply = hooks.recall(client, at, event, question, context._replace) or {}
        told[title] = events.text(reply.get("hookSpecificOutput", reply), *_TEXTS, *_DENIALS)
    files = [path] if path else []
    reasons = [
        (item, reason, any(f"[{reason.id}" in said for said in told.values()))
        for reason in (snapshot.memory.explain_recall(text, files) if text or files else ())
        for item in snapshot.with_id(reason.id)[:1]
    ]
    values = {"text": text, "file": path, "command": command, "told": told, "reasons": reasons}
    values |= {"client": client, "clients": PROTOCOLS}
    values |= {"notices": snapshot.memory.recall("", files).notices}
    return Page("recall", "recall.html", values=values)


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


def usage_page(snapshot: Snapshot) -> Page:
    usage, now = snapshot.memory.usage(limit=ALL), snapshot.now.timestamp()
    rows = [(fact, item) for fact in usage.facts for item in snapshot.with_id(fact.id)[:1]]
    lessons = {id: _chart(*times, now) for id, times in failures(snapshot.store).items()}
    return Page("usage", "usage.html", rows, values={"usage": usage, "lessons": lessons})


def _chart(kept: float, failed: Sequence[float], now: float) -> Chart:
    """Chart the failures so far, so that the line goes level where a lesson works."""
    steps = [(time, n, "before" if time < kept else "after") for n, time in enumerate(failed, 1)]
    steps += [(kept, bisect(failed, kept), "kept"), (max(now, kept, *failed), len(failed), "today")]
    readings = [
        Reading(time, total, moment(datetime.fromtimestamp(time, UTC).isoformat()), style)
        for time, total, style in sorted(steps)
    ]
    chart = plot("Failures so far", readings, _LEGEND, stepped=True)[0]
    chart.levels = [level for level in chart.levels if "." not in level.title]
    return chart
