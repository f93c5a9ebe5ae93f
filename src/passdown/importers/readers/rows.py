"""Read JSONL: Mulch, the MCP memory server's graph, and the Beads and Seeds trackers.

Each line is one object, and a bad line costs only itself.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial
from typing import Any

from passdown.formats import json_text, markdown
from passdown.formats.problems import InvalidError, invalid
from passdown.formats.text import bare_key, decode, one_line, split_lines
from passdown.formats.yaml_values import plain_value
from passdown.importers.readers import statuses
from passdown.importers.source import (
    SUPERSEDED_BY,
    SUPERSEDES,
    Format,
    Item,
    Link,
    Source,
    base_name,
    instant,
    take,
    take_all,
    text_of,
)
from passdown.kinds.facts.reading import listed, tables

ENDINGS = (".jsonl", ".ndjson", ".json")
_SAMPLE = 20
_MULCH_TEXTS = {"content": "", "description": "", "rationale": "", "resolution": "Resolution: "}
_COMMON = ("classification", "recorded_at", "status")  # Mulch gives these to every type
_GRAPH_ROWS = {"entity": ("name",), "relation": ("from", "to", "relationType")}
_SECTIONS = {"design": "Design", "acceptance_criteria": "Acceptance criteria", "notes": "Notes"}
_STATES = dict.fromkeys(("closed", "done", "completed", "resolved"), "closed")
_STATES |= dict.fromkeys(("inprogress", "hooked"), "in_progress")
_PRIORITIES = {"0": "high", "1": "high", "3": "low", "4": "low"}
# A dependency is stored on the issue that waits, is the child, or was replaced.
_RELATIONS = {"blocks": "blocked_by", "parent-child": "child_of", "supersedes": SUPERSEDED_BY}
_COMMENT_KEYS = {"id", "issue_id", "author", "text", "created_at"}
_DELETIONS = "deletions.jsonl"
# Seeds has the fields of Beads under other names.
_FROM_SEEDS = {
    "createdAt": "created_at",
    "updatedAt": "updated_at",
    "closedAt": "closed_at",
    "closeReason": "close_reason",
    "type": "issue_type",
}

Test = Callable[[dict[str, Any]], bool]


def _plain(value: Any) -> Any:
    """Return a fraction in the form that front matter holds, and any other value as it is."""
    return plain_value(str(value)) if isinstance(value, Decimal) else value


def _lines(data: bytes, name: str) -> Sequence[str | bytes]:
    try:
        return split_lines(decode(data, name))
    except InvalidError:
        return data.splitlines(keepends=True)


def _row(name: str, line: int, value: Any) -> Item:
    if not isinstance(value, dict):
        raise invalid(name, line, "json", "it is not a JSON object")
    record = json_text.mapped(value, _plain)
    return Item(file=name, line=line, content=record, fields=dict(record))


def _rows_in(source: Source, name: str, most: int | None) -> Iterator[Item]:
    data = source.read(name)
    with suppress(InvalidError):
        if (text := decode(data, name)).lstrip().startswith("["):  # as `bd list --json` prints
            values, line_of = json_text.load(text, name), json_text.Lines(text)
            for position, value in enumerate(values[:most]):
                with source.skipping(name):
                    yield _row(name, line_of([position]), value)
            return
    for number, line in enumerate(_lines(data, name)[:most], 1):
        with source.skipping(name, number):
            text = line if isinstance(line, str) else decode(line, name)
            if text := text.lstrip("\ufeff").strip():
                yield _row(name, number, json_text.load(text, name))


def _rows(source: Source, most: int | None = None) -> Iterator[Item]:
    """Yield each row as an item whose `fields` are still all of it, for a reader to fill in.

    `most` limits the lines that are read of each file.
    """
    for name in source.files(ENDINGS):
        with source.skipping(name):
            yield from _rows_in(source, name, most)


def _is_complete(source: Source, row: Item, needed: Sequence[str]) -> bool:
    """Tell whether the row has text in each of these fields, and skip it if not."""
    if missing := [key for key in needed if not text_of(row.fields.get(key))]:
        source.skip(row.file, row.line, "bad-record", f"it has no `{missing[0]}`")
    return not missing


def _format_of(name: str, label: str, test: Test, *places: str) -> partial[Format]:
    """Declare the reader of a format that is recognised where one of the first rows passes."""

    def recognises(source: Source) -> bool:
        names = source.files(ENDINGS)
        if source.is_folder and len(source.files((".md",))) > len(names):
            return False  # a data file beside markdown says nothing of it
        return any(test(row.fields) for row in _rows(source.only(names[:_SAMPLE]), _SAMPLE))

    return partial(Format, name, label, ENDINGS, places, recognises)


def _is_from_mulch(row: dict[str, Any]) -> bool:
    return {"type", "classification", "recorded_at"} <= row.keys()


@_format_of("mulch", "Mulch's records", _is_from_mulch, ".mulch/expertise", "expertise")
def mulch(source: Source) -> Iterator[Item]:
    """Make a fact of each record, tagged with the domain that its file is named for."""
    for item in _rows(source):
        fields = item.fields
        item.id, item.type = take(fields, "id"), take(fields, "type")
        item.title = take(fields, "title") or take(fields, "name")
        texts = [label + text for key, label in _MULCH_TEXTS.items() if (text := take(fields, key))]
        item.tags = list(dict.fromkeys([base_name(item.file), *take_all(fields, "tags")]))
        item.files = [*take_all(fields, "files"), *take_all(fields, "dir_anchors")]
        for relation in ("relates_to", SUPERSEDES):
            item.links += [Link(relation, target) for target in take_all(fields, relation)]
        # A custom type may keep its text under any name.
        own = (f"{k}: {text_of(v)}" for k, v in fields.items() if text_of(v) and k not in _COMMON)
        item.body = "\n\n".join(texts or own) or item.title
        # Mulch derives an id from the name, so unnamed records share one.
        item.key = f"{item.id or item.title or item.body} {text_of(fields.get('recorded_at'))}"
        item.status = statuses.read(text_of(fields.get("status"))).status
        item.date = instant(fields.get("recorded_at"))
        if item.type and item.body:
            yield item
        else:
            lacking = "text" if item.type else "`type`"
            source.skip(item.file, item.line, "bad-record", f"it has no {lacking}")


def _entity(source: Source, item: Item) -> Iterator[Item]:
    name, type = take(item.fields, "name"), take(item.fields, "entityType")
    observations = listed(item.fields, "observations")
    item.fields.pop("observations", None)
    item.key, item.content = f"entity {name}", [name, type, item.fields]
    item.body, item.tags = (f"{name} ({type})", [type]) if type else (name, [])
    yield replace(item, names=[name])
    about = replace(item, type="observation", links=[Link("about", name)], fields={})
    for number, text in enumerate(map(text_of, observations), 1):
        if text:
            key = f"observation {name}\n{text}"
            yield replace(about, key=key, content=[name, text], body=f"{name}: {text}")
        else:
            source.skip(item.file, item.line, "bad-record", f"observation {number} has no text")


def _relation(item: Item) -> Item:
    start, end, type = (take(item.fields, key) for key in _GRAPH_ROWS["relation"])
    item.key, item.body = f"relation {start}\n{type}\n{end}", f"{start} {type} {end}"
    item.links = [Link("from", start), Link("to", end)]
    return item


def _is_graph(row: dict[str, Any]) -> bool:
    return text_of(row.get("type")) in _GRAPH_ROWS and bool(
        {"entityType", "relationType"} & row.keys()
    )


@_format_of("server-memory", "an MCP memory graph", _is_graph, "memory.jsonl", "memory.json")
def graph(source: Source) -> Iterator[Item]:
    """Make a fact of each entity, observation and relation of the MCP reference memory server."""
    graph = list(_rows(source))
    # The server's own prompt calls the user `default_user`.
    typed = (row.fields for row in graph if text_of(row.fields.get("entityType")).lower() == "user")
    users = {"default_user", *(text_of(entity.get("name")) for entity in typed)}
    for row in graph:
        row.personal = any(text_of(row.fields.get(key)) in users for key in ("name", "from", "to"))
        row.type = take(row.fields, "type")
        if row.type not in _GRAPH_ROWS:
            source.skip(row.file, row.line, "bad-record", "it is neither an entity nor a relation")
        elif _is_complete(source, row, _GRAPH_ROWS[row.type]):
            yield from _entity(source, row) if row.type == "entity" else [_relation(row)]


def _comments(fields: dict[str, Any]) -> str:
    comments = [comment for comment in tables(fields, "comments") if text_of(comment.get("text"))]
    if comments == listed(fields, "comments") and all(c.keys() <= _COMMENT_KEYS for c in comments):
        fields.pop("comments", None)
    items = []
    for comment in comments:
        signed = ", ".join(filter(None, map(text_of, map(comment.get, ("author", "created_at")))))
        said = f"{signed}{': ' if signed else ''}{comment['text']}"
        items.append(markdown.list_item(markdown.contain(said, 6)))
    return "\n".join(items)


def _links(fields: dict[str, Any]) -> Iterator[Link]:
    for dependency in tables(fields, "dependencies"):
        type = text_of(dependency.get("type")) or "related"
        if target := text_of(dependency.get("depends_on_id")):
            yield Link(_RELATIONS.get(type, type), target)
    for key, relation in (("blockedBy", "blocked_by"), ("blocks", "blocks")):
        yield from (Link(relation, target) for target in take_all(fields, key))


def _plan(id: str, fields: dict[str, Any], tracker: str) -> dict[str, Any]:
    opened = instant(*map(fields.get, ("created_at", "updated_at", "closed_at")))
    priority = text_of(fields.get("priority")).lstrip("Pp")[:1]
    plan = {
        "scope_kind": "bugfix" if fields.get("issue_type") == "bug" else "initiative",
        "scope_ref": id,
        "state": _STATES.get(bare_key(text_of(fields.get("status"))), "open"),
        "retrieval_priority": _PRIORITIES.get(priority, "normal"),
    } | ({"opened_at": opened[:10]} if opened else {})
    if plan["state"] == "closed":
        plan["closed_at"] = instant(fields.get("closed_at"), fields.get("updated_at"), opened)[:10]
        no_reason = f"Closed in {tracker}, with no reason given."
        plan["closure_summary"] = take(fields, "close_reason") or no_reason
    return plan


def _issue(item: Item) -> Item:
    tracker = "Seeds" if _is_from_seeds(item.fields) else "Beads"
    if tracker == "Seeds":
        renamed = {old: new for old, new in _FROM_SEEDS.items() if new not in item.fields}
        item.fields = {renamed.get(key, key): value for key, value in item.fields.items()}
    fields = item.fields
    item.key = item.id = take(fields, "id")
    item.title, description = one_line(take(fields, "title")), take(fields, "description")
    if fields.get("issue_type") == "decision":
        item.type, opening = "decision", markdown.contain(description or item.title, 0)
    else:
        item.kind, item.plan = "plan", _plan(item.id, fields, tracker)
        opening = _section("Outcome", f"{item.title}\n\n{description}")
    parts = {heading: take(fields, key) for key, heading in _SECTIONS.items()}
    parts["Comments"] = _comments(fields)
    item.body = "\n\n".join([opening, *(_section(*part) for part in parts.items() if part[1])])
    item.date = instant(fields.get("updated_at"), fields.get("created_at"))
    item.author = text_of(fields.get("created_by"))
    item.tags, item.links = take_all(fields, "labels"), list(_links(fields))
    return item


def _section(heading: str, text: str) -> str:
    return f"## {heading}\n\n{markdown.nested(text)}"


def _is_tombstone(record: dict[str, Any]) -> bool:
    return bare_key(text_of(record.get("status"))) in ("tombstone", "deleted")


def _changed_at(record: dict[str, Any]) -> str:
    return instant(*map(record.get, ("updated_at", "updatedAt", "created_at", "createdAt")))


def _deletions(source: Source, issues: list[Item]) -> dict[str, str]:
    """Map each deleted issue's id to when it went. An undated deletion counts as the latest."""
    records = [row.fields for row in issues if _is_tombstone(row.fields)]
    if log := source.sibling(_DELETIONS):
        records += [row.fields for row in _rows(log)]
        source.skipped += [problem for problem in log.skipped if problem not in source.skipped]
    times = (
        (instant(*map(record.get, ("deleted_at", "ts", "updated_at"))) or "9999", record.get("id"))
        for record in records
    )
    return dict(sorted((text_of(id), time) for time, id in times))


def _is_tracked(row: dict[str, Any]) -> bool:
    is_issue = {"id", "title"} <= row.keys() and bool({"status", "issue_type"} & row.keys())
    return is_issue or row.get("_type") in ("issue", "memory")


def _is_from_seeds(row: dict[str, Any]) -> bool:
    return _is_tracked(row) and {"type", "createdAt"} <= row.keys()


@_format_of("beads", "a Beads export", _is_tracked, ".beads/issues.jsonl", "issues.jsonl")
def beads(source: Source) -> Iterator[Item]:
    """Make a plan of each issue in Beads or Seeds, and a fact of each decision and memory."""
    issues = [row for row in _rows(source) if row.file != _DELETIONS]
    deleted = _deletions(source, issues)
    for row in issues:
        type = row.fields.pop("_type", "issue")
        deleted_at = deleted.get(text_of(row.fields.get("id")))
        if type == "memory":
            if _is_complete(source, row, ("key", "value")):
                row.id, row.body = take(row.fields, "key"), take(row.fields, "value")
                row.key = f"memory {row.id}"
                yield row
        elif type != "issue":
            source.skip(row.file, row.line, "bad-record", "it is neither an issue nor a memory")
        elif _is_tombstone(row.fields) or (deleted_at and deleted_at >= _changed_at(row.fields)):
            source.skip(row.file, row.line, "deleted", "the issue was deleted in its tracker")
        elif _is_complete(source, row, ("id", "title")):
            yield _issue(row)


seeds = _format_of("seeds", "a Seeds tracker", _is_from_seeds, ".seeds/issues.jsonl")(beads.read)
