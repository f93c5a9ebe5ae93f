"""Write a run's log from its record. `memory_log.md` copies the latest, and edits are kept."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from passdown.formats import markdown, names
from passdown.formats.comparison import document_key
from passdown.formats.document import Document
from passdown.formats.git_text import marker_line
from passdown.formats.problems import ConflictError
from passdown.formats.text import count, one_line, with_newline
from passdown.kinds.learn.kind import LOG_NAME, Layout
from passdown.kinds.learn.replay import LearningState
from passdown.kinds.learn.rules import rule_of
from passdown.kinds.learn.runs import Run, RunPart, item_of

_CHECKSUM = re.compile(r'^checksum: "([0-9a-f]{12})"\n', re.MULTILINE)
SECTIONS = (
    "Overview",
    "Confidence Adjustments",
    "Knowledge Graph Updates",
    "Elevation Insights",
    "Human Feedback",
    "Pending Actions",
    "Global Memory Delta Instructions",
    "Rollback Reference",
)
_COLUMNS = ["ID", "Old value", "Delta", "New value", "Evidence count", "Table", "Notes"]
_STATES = {
    "queued": "Queued. No global file changes until a gate passes; the values are a preview.",
    "discarded": "Discarded. No global file changed.",
    "applied": "Applied.",
    "rolled_back": "Applied, and then rolled back.",
}


def _checksum(text: str) -> str:
    return names.short_hash(with_newline(text).strip(), 12)


def _checksum_of_words(log: Document) -> str:
    return _checksum(document_key(log, ["checksum"]))


def is_generated(document: Document) -> bool:
    """Tell whether the log is as Passdown wrote it, and so holds nothing that its record lacks."""
    stated = document.readable_fields.get("checksum")
    if not stated:
        return False
    # Logs from the first release have a checksum of their exact text.
    exact = _checksum(_CHECKSUM.sub("", with_newline(document.text), count=1))
    return stated in (exact, _checksum_of_words(document))


def is_current(path: str) -> bool:
    return path.rpartition("/")[2] == LOG_NAME


def logged_actions(document: Document) -> list[RunPart]:
    """Give the rows of a hand-written log's table of pending actions."""
    sections = (s for s in document.sections if s.title.casefold() == "pending actions")
    text = "\n".join(markdown.content_of(document.body_lines, section) for section in sections)
    rows = [markdown.cells(line) for line in text.split("\n") if "|" in line]
    header = [cell.strip("* ").casefold().partition(" ")[0] for cell in rows[0]] if rows else []
    found = (dict(zip(header, row, strict=False)) for row in rows[2:])
    return [action for action in found if action.keys() >= {"owner", "action", "due"}]


def archive_path(folder: str, document: Document) -> str:
    """Say where a hand-written log is kept. Its content names it, so that branches agree."""
    return f"{folder}/history/kept_{_checksum(document.text)}.{LOG_NAME}"


def write_logs(state: LearningState, changed: list[Run], of_subject: list[Run]) -> None:
    """Bring some runs' logs, and their subject's `memory_log.md`, in step with the records."""
    for run in changed:
        _write(state, run.log(state.layout), run)
    latest = max(of_subject, key=lambda run: (run.status != "discarded", run.time(), run.id))
    _write(state, latest.latest_log(state.layout), latest)


def _write(state: LearningState, path: str, run: Run) -> None:
    old, fields = state.change.read(path), front_matter(run)
    if old and marker_line(old.text):
        raise ConflictError(f"a merge left conflict markers in {path}", "Run `passdown resolve`.")
    had = old.readable_fields if old else {}
    if all(had.get(key) == fields[key] for key in ("run", "status", "revision_id")):
        return
    if old and old.data and not is_generated(old):
        kept = archive_path(run.folder(state.layout), old)
        state.put(old.at(kept))
        state.notify(f"Kept the hand-written {path} as {kept}")
        if is_current(path) and "run" not in had and (actions := logged_actions(old)):
            left = count(len(actions), "pending action")
            hint = "Give any that are still open as a run's `pending_actions`."
            state.notify(f"`prime` no longer lists its {left}. {hint}")
    state.put(generated(state, path, run))


def generated(state: LearningState, path: str, run: Run) -> Document:
    """Give the run's log, in the encoding and line ends of the file that it replaces."""
    old = state.change.read(path)
    log = Document.new(path, front_matter(run), body(run, state.layout))
    log = log.with_fields({"checksum": _checksum_of_words(log)})
    return old.with_text(with_newline(log.text, old.newline)) if old else log


def front_matter(run: Run) -> dict[str, Any]:
    return {
        "name": "memory_log",
        "version": run.data["version"],
        "timestamp": run.data.get("timestamp") or run.second(),
        "source_files": run.many("source_files"),
        "run": run.id,
        "status": run.status,
        "revision_id": run.revision,
    }


def body(run: Run, layout: Layout) -> str:
    actions = [[a["owner"], a["action"], a["due"]] for a in run.many("pending_actions")]
    contents = (
        _join([_STATES[run.status], markdown.contain(run.data.get("overview", ""), 2)]),
        _adjustments(run, layout),
        _list(run.many("knowledge_graph_updates")),
        _list(run.many("elevation_insights")),
        _list(feedback(run)),
        markdown.table(["Owner", "Action", "Due"], actions) if actions else "",
        _instructions(run, layout),
        _rollback(run),
    )
    sections = (f"## {t}\n\n{text or 'None.'}" for t, text in zip(SECTIONS, contents, strict=True))
    return _join([f"# Memory Update v{run.data['version']}: {one_line(run.subject)}", *sections])


def feedback(run: Run) -> list[str]:
    given = run.many("human_feedback")
    given += [{"source": r["source"], "text": r.get("feedback")} for r in run.many("rules")]
    return [
        f"{said['source']}: {said['text']}" if said.get("source") else said["text"]
        for said in given
        if said["text"]
    ]


def _join(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def _list(items: Iterable[str]) -> str:
    return "\n".join(map(markdown.list_item, items))


def _number(value: Any) -> str:
    return "none" if value is None else str(value)


def delta_text(step: RunPart) -> str:
    if "value" in step:
        return "new row"
    return f"{Decimal(step['delta']):+}" if "delta" in step else "none"


def _adjustments(run: Run, layout: Layout) -> str:
    values, rows = run.values("applied" if "applied" in run.data else "proposed"), []
    for step in run.steps:
        value, table = values[item_of(step)], layout.tables.get(step["table"])
        share = table and table.relative and "delta" in step
        notes = [
            step.get("note", ""),
            f"Origin: {step['origin']}." if "origin" in step else "",
            "The delta is a fraction of the old value." if share else "",
            "Stopped at the edge of its range." if value.get("stopped") else "",
        ]
        numbers = [_number(value["old"]), delta_text(step), _number(value["new"])]
        evidence = str(step["evidence_count"])
        rows.append([step["id"], *numbers, evidence, step["table"], " ".join(notes)])
    noted = _list(
        one_line(
            f"{step['table']} {step['id']}: {step.get('value', delta_text(step))}, origin "
            f"{step['origin']}, evidence count {step['evidence_count']}. {step.get('note', '')}"
        )
        for step in run.many("noted")
    )
    heading = "Noted only. Their origin keeps these out of the global files:" if noted else ""
    return _join([markdown.table(_COLUMNS, rows) if rows else "", heading, noted])


def _instructions(run: Run, layout: Layout) -> str:
    lines = []
    for step in run.steps:
        table = layout.tables.get(step["table"])
        where = f"`{table.file}`" if table and table.file else f"Table {step['table']}"
        what = f"add at {step['value']}" if "value" in step else f"move by {delta_text(step)}"
        lines.append(f"{where}, {step['id']}: {what}.")
    for rule in (rule_of(run, given) for given in run.many("rules")):
        lines.append(f"`{layout.rules}`, {rule.section}: add the rule: {rule.text}")
    if run.status == "queued":
        lines.append(f"To apply: {run.command('apply')}")
    elif applied := run.data.get("applied"):
        lines.append(f"Applied at {run.second('applied')} by {applied['author']}.")
        lines.append(f"Gate: {applied['gate']}.")
    return _list(map(one_line, lines))


def _rollback(run: Run) -> str:
    event = run.data.get("applied", run.data["proposed"])
    paths = ", ".join(f"`{path}`" for path in [*event.get("paths", []), run.path])
    lines = [
        f"Revision ID: {event.get('revision', 'none, as the run is not applied')}",
        f"Previous revision ID: {event.get('previous_revision') or 'none'}",
        f"Data paths: {paths}",
    ]
    if "manifest" in run.data:
        lines.append(f"Version manifest: {run.data['manifest']}")
    if run.status == "applied":
        lines.append(f"To reverse: {run.command('rollback')}")
    last = run.data[run.event]
    if run.status == "rolled_back":
        lines.append(f"Rolled back by {last['author']} as revision {run.revision}")
        lines += [
            f"{table} {id} went from {_number(value['old'])} to {_number(value['new'])}"
            for (table, id), value in run.values("rolled_back").items()
        ]
    if last.get("reason"):
        lines.append(f"Reason: {last['reason']}")
    return _list(map(one_line, lines))
