"""What a person is shown about facts in `review`."""

from collections.abc import Iterator

from passdown.formats.text import command_line
from passdown.kinds.facts.reading import (
    APPROVAL,
    CONFIRMATION,
    KIND,
    facts_named,
    is_human,
    listed,
    request_of,
    tables,
    team_names,
)
from passdown.kinds.facts.records import signed
from passdown.store.index.records import Record
from passdown.store.store import Store

_TOLD_APART = ("generated", "status", "supersedes", "deprecated", "verified", "sources")
_SWITCHES = {"pinned": "pinned", "block": "blocks"}


def replaced_by(fact: Record, store: Store) -> list[Record]:
    """The facts that this one supersedes, or that this request would change or retire."""
    request = request_of(fact.fields)
    names = listed(fact.fields, "supersedes")
    if "of" in request:
        names = [request["of"], *(names if "supersedes" in listed(request, "fields") else ())]
    return facts_named(store, names)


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
            yield f"replaces {older.id}{_standing(store.current(older))}", older.with_title
        for name in team_names(store, new.fields):
            yield f"sets aside {name}", command_line("passdown show", name)
    if old and new.retired and not old.retired:
        yield from (
            ("replaced by", f"{r.id}{_standing(store.current(r))}") for r in store.successors(new)
        )
    for key, label in (("deprecated", "retired by"), ("verified", "verified by")):
        added = (e for e in tables(new.fields, key) if e not in tables(was, key))
        for entry in {str(entry.get("by")): entry for entry in added}.values():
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
    notes = [word for key, word in _SWITCHES.items() if fact.fields.get(key) is True]
    notes += [f"verified by {by}" for by in people][-1:]
    return f" ({', '.join(notes)})" if notes else ""


def _decided(old: Record | None, new: Record, store: Store) -> Iterator[tuple[str, str]]:
    yield "about", ", ".join(new.keys["decided"])


def fold(
    old: dict[tuple[str, str], Record], new: dict[tuple[str, str], Record], store: Store
) -> None:
    """Turn the confirmations that came or went into changes of the facts that they are about."""
    sides: list[dict[str, list[Record]]] = [{}, {}]
    for side, found in zip((old, new), sides, strict=True):
        for key in [key for key in side if key[0] == CONFIRMATION]:
            found.setdefault(side[key].keys["confirms"][0], []).append(side.pop(key))
    for claim in sides[0] | sides[1]:
        for fact in store.index.with_key("claim", claim):
            if (key := (KIND, fact.id)) not in new:
                old[key] = new[key] = fact
            for side, found in zip((old, new), sides, strict=True):
                if key in side and claim in found:
                    side[key] = signed(side[key], found[claim])


QUOTES = {KIND: quotes, APPROVAL: _decided}
