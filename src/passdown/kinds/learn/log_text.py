"""The text of a run's log. It depends on the run's record alone."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from passdown.formats import markdown
from passdown.formats.text import command_line, one_line
from passdown.kinds.learn.layout import Layout
from passdown.kinds.learn.rules import rule_of
from passdown.kinds.learn.runs import Entry, Run, item_of, to_the_second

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


def front_matter(run: Run) -> dict[str, Any]:
    return {
        "name": "memory_log",
        "version": run.data["version"],
        "timestamp": run.data.get("timestamp") or to_the_second(run.time()),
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


def delta_text(step: Entry) -> str:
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
        lines.append(
            f"To apply: `{command_line('passdown learn apply', run.id, options='--gate REPORT')}`"
        )
    elif applied := run.data.get("applied"):
        lines.append(f"Applied at {to_the_second(run.time('applied'))} by {applied['author']}.")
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
        lines.append(f"To reverse: `{command_line('passdown learn rollback', run.id)}`")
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
