"""Hold back what an agent may not do to facts alone, as pending facts for a person to decide on.

Every write passes here, so a new way to change a fact cannot go round the rule.
"""

from typing import Any

from passdown.formats.document import Document
from passdown.formats.names import random_suffix
from passdown.formats.problems import InvalidError, NotFoundError
from passdown.formats.text import command_line
from passdown.kinds.facts import approval
from passdown.kinds.facts.reading import (
    AGENTS_PIN,
    JOINED,
    KIND,
    fingerprint,
    hashed,
    id_of,
    is_confirmed,
    is_human,
    is_strict,
    listed,
    setting,
    signature,
    team_names,
)
from passdown.store.change import Change
from passdown.store.findings import Finding
from passdown.store.store import YIELDS, Store, binds

STOOD_IN_FOR = ("status", "pending")  # a request needs these fields, and keeps the fact's inside


def screen(change: Change, paths: list[str]) -> None:
    """Let a person's changes to these facts stand, and turn an agent's into requests."""
    store = change.store
    if any(approval.place(store).holds(path) and not change.before(path) for path in change.paths):
        return  # this is a decision
    readable = [path for path in paths if _is_readable(change, path)]
    unread = [id_of(p, store) for p in paths if p not in readable and change.after(p) is None]
    if unread and is_guarded(store):  # a person may stand behind it
        raise approval.refuse("erasing the unreadable", unread, store)
    for path in readable if store.context.is_agent else ():
        _mark_as_agents(change, path)
        if not (setting(store) or store.is_team):
            _let_override(change, path)
    needed = [path for path in readable if _needs_person(change, path)]
    if needed and _is_named_person(store):
        facts = {path: change.after(path) for path in needed}
        change.put(approval.decision(store, "approved", facts, signature(store)))
    elif needed:
        hold(change, needed)


def is_guarded(store: Store) -> bool:
    """Whether this writer is an agent, and so may not override a person."""
    return store.context.is_agent and bool(setting(store))


def screen_undo(change: Change) -> None:
    """Refuse an agent's undo of what a person decided. An undo cannot wait as a request."""
    store = change.store
    own = (p for p in change.paths if (kind := store.owner_of(p)) and kind.name == KIND)
    paths = (path for path in own if not _is_named_person(store) and _is_readable(change, path))
    needed = [id_of(path, store) for path in paths if _undo_needs_person(change, path)]
    for fields in (each.readable_fields for each in approval.confirmations_in(change, store)):
        is_strictly = is_strict(store) and is_human(fields) and not _is_named_person(store)
        if is_strictly or (is_guarded(store) and approval.is_by_a_person(fields)):
            needed += [fact.id for fact in store.index.with_key("claim", str(fields.get("claim")))]
    if needed := list(dict.fromkeys(needed)):
        raise approval.refuse("undoing a write to", needed[:5], store)


def screen_dismissal(finding: Finding, store: Store) -> None:
    """Refuse to let an agent hide a finding about facts that it may not change."""
    facts = [store.tree.read(r.path) for id in finding.ids for r in store.index.get(id)]
    refused = is_guarded(store) and any(approval.has_persons_word(f, store) for f in facts)
    if is_strict(store) and not _is_named_person(store):
        refused |= setting(store) is True or any(approval.is_protected(f, store) for f in facts)
    if refused:
        raise approval.refuse("dismissing a finding about", finding.ids, store)


def _is_named_person(store: Store) -> bool:
    return store.author.startswith("human:") and not store.context.is_agent


def _overrides_person(path: str, change: Change, store: Store) -> bool:
    """Whether a change overrides a person's word, sets a block, or settles a request."""
    before, after = change.before(path), change.after(path)
    if approval.is_pending(before):
        return after is not None and not approval.is_pending(after)
    if approval.has_persons_word(before, store):
        if not approval.is_verification(path, change, store):
            return True
    elif after and approval.is_set(after, "block") and not approval.is_pending(after):
        return True
    older = [] if approval.is_pending(after) else approval.newly_superseded(before, after, store)
    return any(approval.has_persons_word(store.tree.read(record.path), store) for record in older)


def _reaches_a_team(change: Change, path: str) -> bool:
    """Whether an agent changes what a team is told, or sets a team's pin or block aside here."""
    store, before, after = change.store, change.before(path), change.after(path)
    if not store.context.is_agent or before == after:
        return False
    if store.is_team:
        return any(fact and not approval.is_pending(fact) for fact in (before, after))
    return any(_binds(name, store) for name in _newly_set_aside(before, after, store))


def _newly_set_aside(before: Document | None, after: Document | None, store: Store) -> list[str]:
    """List the teams' facts that a change would set aside even if they are pinned or block."""

    def names(fact: Document | None) -> list[str]:
        if not fact or str(fact.fields.get("status")).lower() in ("draft", "deprecated"):
            return []
        return [n for n in team_names(store, fact.fields) if n not in listed(fact.fields, YIELDS)]

    return [name for name in names(after) if name not in names(before)]


def _binds(name: str, store: Store) -> bool:
    try:
        return binds(store.locate(name, KIND)[0])
    except NotFoundError:  # it may, once it is fetched
        return True


def _needs_person(change: Change, path: str) -> bool:
    store = change.store
    overrides = is_guarded(store) and _overrides_person(path, change, store)
    return overrides or _reaches_a_team(change, path) or approval.needs_person(path, change, store)


def _undo_needs_person(change: Change, path: str) -> bool:
    store, now, earlier = change.store, change.before(path), change.after(path)
    if _reaches_a_team(change, path):
        return True
    if is_guarded(store) and any(approval.has_persons_word(d, store) for d in (now, earlier)):
        return not approval.is_verification(path, change, store)
    return approval.needs_person(path, change, store)


def _is_readable(change: Change, path: str) -> bool:
    try:
        return all(d.fields is not None for d in (change.before(path), change.after(path)) if d)
    except InvalidError:
        return False


def _mark_as_agents(change: Change, path: str) -> None:
    """Mark an agent's pin, confirmations and overrides, so that none passes for a person's."""
    before, after = change.before(path), change.after(path)
    if after is None or (approval.is_pending(after) and not before):
        return
    old = before.fields if before else {}
    marks: dict[str, Any] = {}
    known, entries = listed(old, "verified"), listed(after.fields, "verified")
    if any(entry not in known for entry in entries):
        marks["verified"] = [
            entry | {"agent": True} if isinstance(entry, dict) and entry not in known else entry
            for entry in entries
        ]
    overridden = _newly_set_aside(before, after, change.store)
    if loose := [name for name in overridden if not _binds(name, change.store)]:
        marks[YIELDS] = listed(after.fields, YIELDS) + loose
    is_pinned = approval.is_set(after, "pinned")
    if is_pinned and not (before and approval.has_persons_pin(before)):
        marks[AGENTS_PIN] = old.get(AGENTS_PIN) or signature(change.store)["by"]
    change.put(after.with_fields(marks, [] if is_pinned else [AGENTS_PIN]))


def _let_override(change: Change, path: str) -> None:
    """Where approval is off, say that a person's fact changed, and take their name off it."""
    store, before, after = change.store, change.before(path), change.after(path)
    if not (before and after and approval.has_persons_word(before, store)):
        return
    if approval.is_verification(path, change, store):
        return
    id, is_retired = id_of(path, store), after.fields.get("status") == "deprecated"
    claim = approval.claim(after)
    is_signed = is_confirmed(after.fields) or store.index.count_with_key("reviews", claim)
    if is_signed and not is_retired:
        change.put(approval.written_in(store, after, claim).with_fields({}, ["verified"]))
        for confirmation in store.index.with_key("confirms", claim):
            change.delete(confirmation.path)
    what, back = ("retired", command_line("restore", id)) if is_retired else ("changed", "undo")
    change.notices.append(
        f"Warning: this {what} {id}, which was pinned or confirmed by a person. "
        f"Tell the user. To take it back: passdown {back}"
    )


def hold(change: Change, paths: list[str]) -> None:
    """Leave these facts as they were, and write a request for each change instead."""
    store = change.store
    if change.erased:  # half of a purge cannot wait
        raise approval.refuse("erasing or changing", [id_of(path, store) for path in paths], store)
    changed = {path: (change.before(path), change.after(path)) for path in paths}
    for before, after in list(changed.values()):
        for freed in approval.newly_superseded(after, before, store):  # it is restored with these
            if freed.path in change.paths:
                changed[freed.path] = change.before(freed.path), change.after(freed.path)
    replaced = {
        r.path for pair in changed.values() for r in approval.newly_superseded(*pair, store)
    }
    for path in replaced.intersection(change.paths):  # what a pending fact supersedes stays
        if before := change.before(path):
            if not approval.is_pending(before):
                change.put(before)
            changed.pop(path, None)
    for path, (before, after) in changed.items():
        if after is None or approval.is_pending(before) or approval.is_pending(after):
            what = "erasing" if after is None else "deciding on"
            raise approval.refuse(what, [id_of(path, store)], store)
        if before:
            change.put(before)
        request = _request(change, before, after)
        same = store.index.with_key("request", approval.request_key(request))
        change.waiting.append(same[0].id if same else id_of(request.path, store))
        if not same:
            change.put(request)
        elif not before:  # or it would stay as it was written, and count
            change.delete(path)
    named = [] if change.waiting[5:] else change.waiting  # with none, it goes through them all
    command = command_line("passdown approve", *named, options=store.context.option)
    change.notices.append(
        f"Until a person approves, nothing that agents are told has changed. They run: {command}"
    )


def reach(change: Change, before: Document | None, after: Document) -> dict[str, tuple[str, Any]]:
    """Hash each pin, cue, scope, guard and block of the facts that a change edits or supersedes."""
    older = (change.read(r.path) for r in approval.newly_superseded(before, after, change.store))
    found: list[tuple[str, Any]] = []
    for fact in filter(None, (before, *older)):
        found += [(key, value) for key in (*JOINED, "scope") for value in listed(fact.fields, key)]
        found += [(key, True) for key in ("pinned", "block") if approval.is_set(fact, key)]
    return {hashed(f"{key} {value}", 8): (key, value) for key, value in found}


def _request(change: Change, before: Document | None, after: Document) -> Document:
    """Make a draft of the fact as it is wanted, so that no reader of the format lets it count."""
    store, new, had = change.store, after.fields, list(reach(change, before, after))
    own = {key: new[key] for key in STOOD_IN_FOR if key in new}
    if not before:
        request: dict[str, Any] = {"action": "add"} | ({"had": had} if had else {})
        return after.with_fields({"status": "draft", "pending": request | own})
    was, now = (fields.get("status") == "deprecated" for fields in (before.fields, new))
    request = {
        "action": "edit" if was == now else "retire" if now else "restore",
        "of": id_of(before.path, store),
        "fields": sorted(k for k in before.fields | new if before.fields.get(k) != new.get(k)),
        "text": fingerprint(before.body),
        "had": had,
    }
    # Beside the fact, so that its links lead to the same files.
    path = f"{before.path.removesuffix('.md')}-{request['action']}-{random_suffix()}.md"
    fields = {"status": "draft", "pending": request | own, "generated": signature(store)}
    return after.at(path).with_fields(fields)
