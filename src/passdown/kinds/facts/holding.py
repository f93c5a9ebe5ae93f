"""Hold back what an agent may not do to facts alone, as pending facts for a person to decide on.

Every write passes here, so a new way to change a fact cannot go round the rule.
"""

import re
from typing import Any

from passdown.formats.document import Document
from passdown.formats.names import random_suffix
from passdown.kinds.facts import approval
from passdown.kinds.facts.reading import KIND, fingerprint, id_of, setting, signature
from passdown.problems import InvalidError
from passdown.store.change import Change
from passdown.store.findings import Finding
from passdown.store.store import Store


def screen(change: Change, paths: list[str]) -> None:
    """Let a person's changes to these facts stand, and turn an agent's into requests."""
    store = change.store
    readable = [path for path in paths if _is_readable(change, path)]
    by_person = _is_person(store)
    if not setting(store):
        change.notices += [] if by_person else _warnings(change, readable)
        return
    if any(approval.place(store).holds(path) and not change.before(path) for path in change.paths):
        return  # this is a decision
    needed = [path for path in readable if approval.needs_person(path, change, store)]
    if needed and by_person:
        facts = {path: change.after(path) for path in needed}
        change.put(approval.decision(store, "approved", facts, signature(store)))
    elif needed:
        _hold(change, needed)


def screen_undo(change: Change) -> None:
    """Refuse an agent's undo of what a person decided. An undo cannot wait as a request."""
    store = change.store
    if setting(store) and not _is_person(store):
        own = (p for p in change.paths if (kind := store.owner_of(p)) and kind.name == KIND)
        paths = (path for path in own if _is_readable(change, path))
        if needed := [id_of(p, store) for p in paths if approval.needs_person(p, change, store)]:
            raise approval.refuse("undoing a write to", needed[:5])


def screen_dismissal(finding: Finding, store: Store) -> None:
    """Refuse to let an agent hide a finding about facts that it may not change."""
    if (mode := setting(store)) and not _is_person(store):
        facts = (store.tree.read(r.path) for id in finding.ids for r in store.index.get(id))
        if mode is True or any(approval.is_protected(fact, store) for fact in facts):
            raise approval.refuse("dismissing a finding about", finding.ids)


def _is_person(store: Store) -> bool:
    return store.author.startswith("human:") and not store.context.agent


def _is_readable(change: Change, path: str) -> bool:
    try:
        return all(d.fields is not None for d in (change.before(path), change.after(path)) if d)
    except InvalidError:
        return False


def _warnings(change: Change, paths: list[str]) -> list[str]:
    found = []
    for path in paths:
        before, after = change.before(path), change.after(path)
        retired = after is not None and after.fields.get("status") == "deprecated"
        reworded = before and after and fingerprint(before.body) != fingerprint(after.body)
        if (retired or reworded) and approval.is_protected(before, change.store):
            id = id_of(path, change.store)
            what, back = ("retired", f"restore {id}") if retired else ("reworded", "undo")
            context = change.store.context
            tell = "Tell the user. " * bool(context.agent or context.client)
            found.append(
                f"Warning: this {what} {id}, which was pinned or confirmed by a person. "
                f"{tell}To take it back: passdown {back}"
            )
    return found


def _hold(change: Change, paths: list[str]) -> None:
    store = change.store
    changed = {path: (change.before(path), change.after(path)) for path in paths}
    replaced = {id for pair in changed.values() for id in approval.newly_superseded(*pair)}
    for path in change.paths:  # what a pending fact supersedes stays as it is
        kind, before = store.kind_of(path), change.before(path)
        if before and kind and kind.name == KIND and id_of(path, store) in replaced:
            if not approval.is_pending(before):
                change.put(before)
            changed.pop(path, None)
    for path, (before, after) in changed.items():
        if after is None or approval.is_pending(before) or approval.is_pending(after):
            what = "erasing" if after is None else "deciding on"
            raise approval.refuse(what, [id_of(path, store)])
        if before:
            change.put(before)
        request = _request(change, before, after) if before else _pending(after, {"action": "add"})
        same = store.index.with_key("request", approval.state("", request))
        change.waiting.append(same[0].id if same else id_of(request.path, store))
        if not same:
            change.put(request)
    named = [] if change.waiting[5:] else change.waiting  # with none, it goes through them all
    change.notices.append(
        "Until a person approves, nothing that agents are told has changed. "
        f"They run: passdown {' '.join(['approve', *named])}"
    )


def _pending(fact: Document, request: dict[str, Any]) -> Document:
    """The fact as a draft, so that any reader of the format knows that it does not count yet."""
    status = {"status": fact.fields["status"]} if "status" in fact.fields else {}
    return fact.with_fields({"status": "draft", "pending": request | status})


def _request(change: Change, before: Document, after: Document) -> Document:
    """A pending copy of the fact as the agent wants it, which names the fields that differ."""
    store, old, new = change.store, before.fields, after.fields
    id = id_of(before.path, store)
    was, now = (fields.get("status") == "deprecated" for fields in (old, new))
    action = "edit" if was == now else "retire" if now else "restore"
    fields = sorted(key for key in old | new if old.get(key) != new.get(key))
    request = {"action": action, "of": id, "fields": fields, "text": fingerprint(before.body)}
    # Beside the fact, so that its links lead to the same files.
    path = f"{before.path.removesuffix('.md')}-{action}-{random_suffix()}.md"
    return _pending(after.at(path), request).with_fields({"generated": signature(store)})


def is_request_path(path: str, fact_path: str) -> bool:
    """Whether the path is one that a request to change this fact is given."""
    stem = re.escape(fact_path.removesuffix(".md"))
    return bool(re.fullmatch(stem + r"-(edit|retire|restore)-[0-9a-f]{6}\.md", path))
