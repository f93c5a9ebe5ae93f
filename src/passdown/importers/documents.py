"""An entry as a fact or a plan. The bytes follow from the source, so two clones write the same."""

import posixpath
import re
from typing import Any

from passdown.formats.document import Document
from passdown.formats.text import one_line, trim
from passdown.importers.entries import Entry
from passdown.importers.item import Item
from passdown.importers.linking import Links
from passdown.importers.source import Source
from passdown.kinds.facts import checks
from passdown.kinds.facts.reading import listed
from passdown.kinds.facts.sources import relative
from passdown.kinds.handoff.artifact import opening
from passdown.kinds.handoff.layout import stem
from passdown.kinds.handoff.writing import new_plan
from passdown.services.recall import rule_wording

_RESERVED = ("origin", "links", "supersedes")
_REACH = ("pinned", "scope", "sources", "tags")  # a new version keeps those that were added here


def build(source: Source, format: str, entry: Entry, links: Links | None = None) -> Document:
    """The entry's file. Without `links`, every link stays as the source wrote it."""
    item = entry.item
    body = trim(links.in_text(entry, entry.path) if links else item.body)
    if item.kind == "plan":
        own = new_plan(source.store, stem(entry.path), "").fields | {"plan_id": entry.id}
        own |= item.plan | {"supersedes": next((old.id for old in entry.supersedes), None)}
        if own["state"] == "closed":
            own["closed_at"] = own["closed_at"] or own["opened_at"]
        body = f"{opening(item.title, item.author or format)}\n\n{body}"
    else:
        own = _fact_fields(format, entry)
    if item.tags:
        own["tags"] = item.tags
    if item.links:
        own["links"] = [
            link._asdict() | ({"id": found.id} if found else {})
            for link in dict.fromkeys(item.links)
            for found in [links.find(entry, link.target) if links else None]
        ]
    origin: dict[str, Any] = {"format": format, "file": source.label(item.file), "line": item.line}
    origin |= ({"id": item.id} if item.id else {}) | {"key": entry.key} | item.origin
    for key, value in (links.in_fields(entry, item.fields) if links else item.fields).items():
        if key in _RESERVED or own.get(key, value) != value or not _fits(item, key, value):
            origin.setdefault("fields", {})[key] = value
        else:
            own[key] = value
    if item.kind == "fact":
        origin["words"] = rule_wording.digest(body)
        if "rule" not in origin and (gave := [key for key in _REACH if key in own]):
            origin["gave"] = gave
    if old := entry.replaces:
        origin |= {"version": entry.version, "digest": entry.digest}
        gave = listed(rule_wording.origin(old), "gave")
        own |= {k: old.fields[k] for k in _REACH if k in old.fields and k not in [*gave, *own]}
    return Document.new(entry.path, own | {"origin": origin}, body)


def _fits(item: Item, key: str, value: Any) -> bool:
    """Whether a field of the source can stand beside ours, where its name may have a meaning."""
    schema = checks.schema()
    if item.kind == "plan":
        return True
    if key not in schema.definition["properties"]:
        return not any(schema.misspellings({key: value}))
    return not schema.problems(schema.typed({"type": "fact", key: value}), "", lambda _: 1)


def _fact_fields(format: str, entry: Entry) -> dict[str, Any]:
    item, older = entry.item, [old.id for old in entry.supersedes]
    older += [entry.replaces.id] if entry.replaces else []
    fields: dict[str, Any] = {
        "type": item.type,
        "title": one_line(item.title),
        "status": "deprecated" if entry.superseded else item.status,
        "sources": [_source(file, entry.path) for file in item.files],
        "supersedes": older[0] if len(older) == 1 else older,
    }
    if item.date and "generated" not in item.fields:
        fields["generated"] = {"by": f"process:{format}", "at": item.date}
    return {key: value for key, value in fields.items() if value}


def _source(file: str, fact_path: str) -> dict[str, str]:
    """A fact's source for a file, with no hash: what the file held back then is unknown."""
    path = posixpath.normpath(file.replace("\\", "/"))
    if re.match(r"[/~]|\.\.(/|$)|.*[:\0]", path):
        return {"resource": file}
    return {"resource": relative(path, fact_path), "path": path}
