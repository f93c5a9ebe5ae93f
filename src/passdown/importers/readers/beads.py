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


def _issue(row: rows.Row) -> Item:
    fields = {key: value for key, value in row.value.items() if key != "_type"}
    tracker = "Seeds" if _is_from_seeds(fields) else "Beads"
    if tracker == "Seeds":
        renamed = {old: new for old, new in _FROM_SEEDS.items() if new not in fields}
        fields = {renamed.get(key, key): value for key, value in fields.items()}
    id, title = take(fields, "id"), one_line(take(fields, "title"))
    is_decision = fields.get("issue_type") == "decision"
    description = take(fields, "description")
    parts = {} if is_decision else {"Outcome": f"{title}\n\n{description}"}
    parts |= {heading: take(fields, key) for key, heading in _SECTIONS.items()}
    parts["Comments"] = _comments(fields)
    sections = [f"## {name}\n\n{markdown.nested(text)}" for name, text in parts.items() if text]
    opening = [markdown.contain(description or title, 0)] if is_decision else []
    return Item(
        file=row.file,
        line=row.line,
        key=id,
        content=row.value,
        kind="fact" if is_decision else "plan",
        id=id,
        title=title,
        body="\n\n".join([*opening, *sections]),
        type="decision",
        date=instant(fields.get("updated_at"), fields.get("created_at")),
        author=text_of(fields.get("created_by")),
        tags=take_all(fields, "labels"),
        links=list(_links(fields)),
        plan={} if is_decision else _plan(id, fields, tracker),
        fields=fields,
    )


def _is_tombstone(record: dict[str, Any]) -> bool:
    return bare_key(text_of(record.get("status"))) in ("tombstone", "deleted")


def _changed_at(record: dict[str, Any]) -> str:
    return instant(*map(record.get, ("updated_at", "updatedAt", "created_at", "createdAt")))


def _deletions(source: Source, issues: list[rows.Row]) -> dict[str, str]:
    """Map each deleted issue's id to when it went. An undated deletion counts as the latest."""
    records = [row.value for row in issues if _is_tombstone(row.value)]
    if log := source.sibling(_DELETIONS):
        records += [row.value for row in rows.rows(log)]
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
        file, line, record = row
        type = record.get("_type", "issue")
        needed = ("key", "value") if type == "memory" else ("id", "title")
        deleted_at = deleted.get(text_of(record.get("id")))
        if type not in ("issue", "memory"):
            source.skip(file, line, "bad-record", "it is neither an issue nor a memory")
        elif type == "issue" and (
            _is_tombstone(record) or (deleted_at and deleted_at >= _changed_at(record))
        ):
            source.skip(file, line, "deleted", "the issue was deleted in its tracker")
        elif missing := [key for key in needed if not text_of(record.get(key))]:
            source.skip(file, line, "bad-record", f"it has no `{missing[0]}`")
        elif type == "issue":
            yield _issue(row)
        else:
            fields = {key: value for key, value in record.items() if key != "_type"}
            id, body = take(fields, "key"), take(fields, "value")
            key = f"memory {id}"
            yield Item(
                file=file, line=line, key=key, content=record, id=id, body=body, fields=fields
            )


def _is_record(row: dict[str, Any]) -> bool:
    is_issue = {"id", "title"} <= row.keys() and bool({"status", "issue_type"} & row.keys())
    return is_issue or row.get("_type") in ("issue", "memory")


def _is_from_seeds(row: dict[str, Any]) -> bool:
    return _is_record(row) and {"type", "createdAt"} <= row.keys()


SEEDS = rows.format_of("seeds", "the issues of Seeds", _is_from_seeds, _read, ".seeds/issues.jsonl")
FORMAT = rows.format_of(
    "beads", "a Beads export", _is_record, _read, ".beads/issues.jsonl", "issues.jsonl"
)
