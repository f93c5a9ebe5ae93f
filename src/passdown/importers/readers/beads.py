"""The Beads and Seeds trackers: an issue is a plan, and a decision or a memory is a fact."""

from collections.abc import Iterator
from typing import Any

from passdown.formats import markdown
from passdown.formats.text import bare_key, one_line
from passdown.importers.item import SUPERSEDED_BY, Item, Link, instant, take, take_all, text_of
from passdown.importers.readers import rows
from passdown.importers.source import Source
from passdown.kinds.facts.reading import listed, tables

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
        records += [row.fields for row in rows.rows(log)]
        source.skipped += [problem for problem in log.skipped if problem not in source.skipped]
    times = (
        (instant(*map(record.get, ("deleted_at", "ts", "updated_at"))) or "9999", record.get("id"))
        for record in records
    )
    return dict(sorted((text_of(id), time) for time, id in times))


def _read(source: Source) -> Iterator[Item]:
    issues = [row for row in rows.rows(source) if row.file != _DELETIONS]
    deleted = _deletions(source, issues)
    for row in issues:
        type = row.fields.pop("_type", "issue")
        deleted_at = deleted.get(text_of(row.fields.get("id")))
        if type == "memory":
            if rows.is_complete(source, row, ("key", "value")):
                row.id, row.body = take(row.fields, "key"), take(row.fields, "value")
                row.key = f"memory {row.id}"
                yield row
        elif type != "issue":
            source.skip(row.file, row.line, "bad-record", "it is neither an issue nor a memory")
        elif _is_tombstone(row.fields) or (deleted_at and deleted_at >= _changed_at(row.fields)):
            source.skip(row.file, row.line, "deleted", "the issue was deleted in its tracker")
        elif rows.is_complete(source, row, ("id", "title")):
            yield _issue(row)


def _is_record(row: dict[str, Any]) -> bool:
    is_issue = {"id", "title"} <= row.keys() and bool({"status", "issue_type"} & row.keys())
    return is_issue or row.get("_type") in ("issue", "memory")


def _is_from_seeds(row: dict[str, Any]) -> bool:
    return _is_record(row) and {"type", "createdAt"} <= row.keys()


SEEDS = rows.format_of("seeds", "the issues of Seeds", _is_from_seeds, _read, ".seeds/issues.jsonl")
FORMAT = rows.format_of(
    "beads", "a Beads export", _is_record, _read, ".beads/issues.jsonl", "issues.jsonl"
)
