"""What the index keeps of learning's files, for `list`, `show`, `search` and `prime`."""

from collections.abc import Iterator

from passdown.formats import json_text, names, times
from passdown.formats.document import Document
from passdown.formats.text import count, one_line
from passdown.kinds.learn import logs
from passdown.kinds.learn.kind import (
    FACT_STEPS,
    FACTS,
    LOG,
    LOG_NAME,
    RULES,
    RUN,
    STATE,
    TABLE,
    TABLE_KEY,
    layout_of,
)
from passdown.kinds.learn.runs import Run, RunPart
from passdown.kinds.learn.tables import Sheet
from passdown.store.index.records import Record
from passdown.store.store import Store

# What a run says of a fact should not outrank the fact.
_WEIGHT = 0.6


def _action_line(action: RunPart, origin: str) -> str:
    what, owner, due = one_line(action["action"], 200), action["owner"], action["due"]
    return f"- {what} ({one_line(owner, 60)}, due {one_line(due, 60)}; {origin})"


def run_records(document: Document, store: Store) -> Iterator[Record]:
    run = Run.read(document)
    tables = sorted({step["table"] for step in run.steps})
    actions = [_action_line(action, f"{run.id} #{n}") for n, action in run.open_actions()]
    keys = {STATE: [run.status, *(["pending"] if actions else [])], TABLE_KEY: tables}
    if FACTS in tables and "applied" in run.data:
        keys[FACT_STEPS] = [document.revision]
    lines = [
        f"{step['table']} {step['id']}: {logs.delta_text(step)}. {step.get('note', '')}"
        for step in run.steps
    ]
    lines += [rule["text"] for rule in run.many("rules")]
    lines += [*run.many("knowledge_graph_updates"), *run.many("elevation_insights")]
    lines += [*logs.feedback(run), *(a["action"] for a in run.many("pending_actions"))]
    overview = run.data.get("overview", "")
    gist = one_line(f"{run.subject}, {count(len(run.steps), 'change')}. {overview}", 160)
    yield Record(
        id=run.id,
        kind=RUN.name,
        path=run.path,
        title=one_line(f"Learning run: {run.subject}", 200),
        text="\n".join([overview, *(f"- {one_line(line)}" for line in lines)]).strip(),
        date=run.time("proposed"),
        status=run.status,
        author=run.data["proposed"]["author"],
        retired=run.status in ("discarded", "rolled_back"),
        weight=_WEIGHT,
        fields={
            "subject": run.subject,
            "revision_id": run.revision,
            "timestamp": run.second(),
            "source_files": run.many("source_files"),
            "log": run.log(layout_of(store)),
        },
        keys=keys,
        data={
            "run": json_text.serialize(run.data),
            "line": f"- {run.id}: {gist}",
            "lines": actions,
        },
    )


def table_records(document: Document, store: Store) -> Iterator[Record]:
    for table in layout_of(store).tables_in(document.path):
        sheet = Sheet(table, document)
        text = "\n".join(f"{id}: {json_text.serialize(sheet.row(id))}" for id in sheet.cells)
        title, date = f"Scores: {table.name}", _date(sheet.timestamp)
        yield Record(f"scores_{table.name}", "score_table", document.path, title, text, date=date)


def _date(stamp: object) -> str:
    return str(stamp) if times.parse_time(stamp) else ""


def rule_records(document: Document, store: Store) -> Iterator[Record]:
    sections, lines, seen = document.sections, document.body_lines, set()
    for n, section in enumerate(sections):
        stop = sections[n + 1].start if n + 1 < len(sections) else len(lines)
        text, id = "".join(lines[section.content : stop]), f"rules_{names.slug(section.title)}"
        if text.strip() and (section.level > 1 or len(sections) == 1):
            id = f"{id}_{n}" if id in seen else id
            seen.add(id)
            line = document.body_line + section.content
            yield Record(id, "cultural_rule", document.path, section.title, text, line)


def log_records(document: Document, store: Store) -> list[Record]:
    """Give the record of a hand-written log. A generated log has none, since its run has one."""
    if logs.is_generated(document):
        return []
    path, fields = document.path, document.readable_fields
    name = path[len(layout_of(store).logs) :]
    name = name.removesuffix(LOG_NAME).strip("/.").replace("/history/", "_")
    record = Record(f"log_{name}", "memory_log", path, document.title or name, document.body)
    record.line, record.date = document.body_line, _date(fields.get("timestamp"))
    record.weight = _WEIGHT
    if logs.is_current(path) and "run" not in fields and (actions := logs.logged_actions(document)):
        record.keys[STATE] = ["pending"]
        record.data = {"logged": actions, "lines": [_action_line(a, path) for a in actions]}
    return [record]


RECORDS = {
    RUN.name: run_records,
    TABLE.name: table_records,
    RULES.name: rule_records,
    LOG.name: log_records,
}
