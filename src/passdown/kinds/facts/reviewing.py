"""What a person is shown about facts in `status` and `review`."""

from collections.abc import Collection, Iterator

from passdown.formats.text import one_line
from passdown.kinds.facts import sources
from passdown.kinds.facts.reading import (
    KIND,
    describe_fork,
    forks,
    is_human,
    listed,
    request_of,
    tables,
)
from passdown.services.recall import scopes
from passdown.store.index.records import Record
from passdown.store.kind import Topic
from passdown.store.store import Store

_TOLD_APART = ("generated", "status", "supersedes", "deprecated", "verified", "sources")


def _topic(name: str, title: str, found: list[tuple[Record, str]], command: str) -> Topic:
    items = [
        f"{one_line(r.title, 60)} [{', '.join(filter(None, [r.id, note]))}]" for r, note in found
    ]
    return Topic.of(name, title, items, command, [record.id for record, _ in found])


def topics(store: Store) -> Iterator[Topic]:
    pending = [(r, store.labels(r)[1:]) for r in store.index.with_key("request", "pending")]
    found = [(record, ", ".join(notes)) for record, notes in pending]
    yield _topic("pending", "Facts that wait for approval", found, "passdown approve")
    if split := [describe_fork(*fork) for fork in forks(store).items()]:
        items = [message for message, _ in split]
        yield Topic.of("forks", "Facts with two successors", items, "passdown check")
    watched = ((r, store.labels(r)) for r in store.index.with_key("upkeep", "watched", text=False))
    stale = [(r, one_line(labels[-1], 80)) for r, labels in watched if "stale" in labels]
    yield _topic("stale", "Stale facts", stale, "passdown list --stale")


def made_stale(store: Store, paths: Collection[str], since: str) -> Iterator[Record]:
    """The live facts that are stale because of one of these files, and were not at the commit."""
    for found in scopes.placed(store, list(paths), 10**6):
        is_own = found.store is store and found.record.kind == KIND
        if is_own and not store.is_retired(found.record):
            cited = found.record.keys["source"]
            stale = sources.stale_paths(store, found.record)
            is_cause = any(path in paths for path in stale) or (stale and set(cited) <= set(paths))
            if is_cause and not (since and sources.was_stale(store, found.record, since)):
                yield found.record


def replaced_by(fact: Record, store: Store) -> list[Record]:
    """The facts that this one supersedes, or that this request would change or retire."""
    request = request_of(fact.fields)
    names = listed(fact.fields, "supersedes")
    if "of" in request:
        names = [request["of"], *(names if "supersedes" in listed(request, "fields") else ())]
    return [older for name in names for older in store.index.get(str(name).removesuffix(".md"))]


def quotes(old: Record | None, new: Record, store: Store) -> Iterator[tuple[str, str]]:
    """All that a reviewer must read of a new or changed fact, each part under a label."""
    was = old.fields if old else {}
    if request := request_of(new.fields):
        what = f"{request.get('action')} {request.get('of', 'it')}"
        yield ("rejected" if new.retired else "pending"), f"it asks to {what}"
    if old and old.text.split() != new.text.split():
        yield "was", old.with_title
    yield "says", new.with_title
    if not old or request_of(was) or was.get("supersedes") != listed(new.fields, "supersedes"):
        for older in replaced_by(new, store):
            yield f"replaces {older.id}{_standing(older)}", older.with_title
    if old and new.retired and not old.retired:
        yield from (("replaced by", f"{r.id}{_standing(r)}") for r in store.successors(new))
    for key, label in (("deprecated", "retired by"), ("verified", "verified by")):
        for entry in (e for e in tables(new.fields, key) if e not in tables(was, key)):
            reason = f": {entry['reason']}" if entry.get("reason") else ""
            yield label, str(entry.get("by")).removeprefix("process:") + reason
    if (cited := new.keys["source"]) != (old.keys["source"] if old else []):
        yield "watches", ", ".join(cited) or "nothing"
    for key in (key for key in was | new.fields if key not in _TOLD_APART):
        if key == "pending" and (request or request_of(was)):
            continue
        value = new.fields.get(key)
        if value != was.get(key) and (old or key not in ("type", "title")):
            spelled = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            yield key, {"True": "yes", "None": "no longer"}.get(spelled, spelled)


def _standing(fact: Record) -> str:
    people = [entry["by"] for entry in tables(fact.fields, "verified") if is_human(entry)]
    notes = ["pinned"] * (fact.fields.get("pinned") is True)
    notes += [f"verified by {by}" for by in people][-1:]
    return f" ({', '.join(notes)})" if notes else ""
