"""Where facts are kept, and how their fields, labels and competing successors are read."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from passdown.formats.times import parse_instant
from passdown.index.records import Record
from passdown.store.store import Store
from passdown.worktree.tree import join

KIND = "fact"


def folder(store: Store) -> str:
    return store.settings.path("facts.folder", join(store.settings.root, "facts"))


def id_of(path: str, store: Store) -> str:
    return path[len(folder(store)) :].lstrip("/")[:-3]


def listed(fields: Mapping[str, Any], key: str) -> list[Any]:
    """The values of a field that may hold one value or a list of them."""
    value = fields.get(key)
    return list(value) if isinstance(value, list) else [] if value is None else [value]


def tables(fields: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    return [item for item in listed(fields, key) if isinstance(item, dict)]


def tags_of(fields: Mapping[str, Any]) -> list[str]:
    tags = fields.get("tags")
    names = tags.split(",") if isinstance(tags, str) else listed(fields, "tags")
    return [name for tag in names if (name := str(tag).strip())]


def fingerprint(text: str) -> str:
    """A hash of the text that ignores its spacing."""
    from passdown.formats.names import short_hash
    from passdown.index.indexing import normal

    return short_hash(normal(" ".join(text.split())), 20)


def labels(record: Record, store: Store) -> list[str]:
    if store.is_superseded(record):
        return ["superseded"]
    if record.retired:
        return ["deprecated"]
    found = ["pinned"] if record.keys["fact"] else []
    found += ["draft"] if record.status == "draft" else []
    if actors := [str(entry.get("by")) for entry in tables(record.fields, "verified")]:
        human = any(actor.startswith("human:") for actor in actors)
        found.append("human-reviewed" if human else "machine-confirmed")
    if reasons := dict.fromkeys(_stale_reasons(record, store)):
        found += ["stale", f"needs a look: {'; '.join(reasons)}"]
    return found


def overdue_since(record: Record, store: Store) -> datetime | None:
    written = record.fields.get("stale_after")
    due = parse_instant(written) if written else None
    return due if due and due <= store.now() else None


def _stale_reasons(record: Record, store: Store) -> Iterator[str]:
    if due := overdue_since(record, store):
        yield f"due since {due:%Y-%m-%d}"
    for source in tables(record.fields, "sources"):
        if "sha256" in source and "path" in source:
            from passdown.kinds.facts.sources import staleness

            if found := staleness(store, source):
                yield found


def forks(store: Store) -> dict[str, list[str]]:
    """Each fact whose line of successors splits and ends in several live facts, oldest first."""
    found: dict[str, list[str]] = {}
    for id in store.index.superseded_twice(KIND):
        successors = [record.id for record in reversed(store.index.successors(KIND, id, id))]
        if len(successors) > 1 and successors not in found.values():
            found[id] = successors
    return found


def describe_fork(id: str, successors: list[str]) -> tuple[str, str]:
    message = f"{id} has {len(successors)} live successors: {' and '.join(successors)}"
    return message, f"Keep one: `passdown forget {successors[0]} --reason TEXT`."
