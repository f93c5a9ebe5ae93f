"""Decide which changes to facts need a person, and hold those back as pending facts.

Every write passes `screen`, so a new way to change a fact cannot go round the rule. A decision is
a file of its own, and a pending fact is settled by the same edit whoever decides. So two branches
never conflict over them, even where both decide about one fact.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from passdown.formats.document import Document
from passdown.formats.names import random_suffix
from passdown.formats.problems import InvalidError, NotFoundError, UsageError
from passdown.formats.text import command_line
from passdown.kinds.facts import reading
from passdown.kinds.facts.reading import (
    AGENTS_PIN,
    JOINED,
    KIND,
    claim,
    id_of,
    is_confirmed,
    is_pending,
    is_strict,
    listed,
    setting,
    signature,
    state,
)
from passdown.store.index.records import Record
from passdown.store.kind import Versions
from passdown.store.store import YIELDS, Store, binds
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.store.change import Change
    from passdown.store.findings import Finding

_ONLY_A_PERSON = "only a person can decide on a pending fact"
STOOD_IN_FOR = ("status", "pending")  # a request needs these fields, and keeps the fact's inside


def screen(change: Change, paths: list[str]) -> None:
    """Let a person's changes to these facts stand, and turn an agent's into requests."""
    store = change.store
    if not all(map(change.before, filter(reading.approvals_place(store).holds, change.paths))):
        return  # it adds a decision
    readable = [path for path in paths if _is_readable(change, path)]
    unread = [id_of(p, store) for p in paths if p not in readable and change.after(p) is None]
    if unread and is_guarded(store):  # a person may stand behind it
        raise refuse("erasing the unreadable", unread, store)
    for path in readable if store.context.is_agent else ():
        _mark_as_agents(change, path)
        if not (setting(store) or store.is_team):
            _let_override(change, path)
    needed = [path for path in readable if _needs_person(change, path)]
    if needed and _is_named_person(store):
        decide(change, "approved", needed)
    elif needed:
        hold(change, needed)


def screen_undo(change: Change) -> None:
    """Refuse an agent's undo of what a person decided. An undo cannot wait as a request."""
    store, needed = change.store, []
    if _is_named_person(store):
        return
    for path in change.paths:
        if (kind := store.owner_of(path)) and kind.name == KIND and _is_readable(change, path):
            brings_back = is_guarded(store) and _overrides(change, change.after(path))
            needed += [id_of(path, store)] if brings_back or _needs_person(change, path) else []
    for fields in _confirmations_in(change):
        is_strictly = is_strict(store) and reading.is_human(fields)
        if is_strictly or (is_guarded(store) and reading.is_by_a_person(fields)):
            needed += [fact.id for fact in store.index.with_key("claim", str(fields.get("claim")))]
    if needed:
        raise refuse("undoing a write to", list(dict.fromkeys(needed))[:5], store)


def screen_dismissal(finding: Finding, store: Store) -> None:
    """Refuse to let an agent hide a finding about facts that it may not change."""
    facts = [store.tree.read(r.path) for id in finding.ids for r in store.index.get(id)]
    refused = is_guarded(store) and any(has_persons_word(f, store) for f in facts)
    if is_strict(store) and not _is_named_person(store):
        refused |= setting(store) is True or any(_is_protected(f, store) for f in facts)
    if refused:
        raise refuse("dismissing a finding about", finding.ids, store)


def is_guarded(store: Store) -> bool:
    """Whether this writer is an agent, and so may not override a person."""
    return store.context.is_agent and bool(setting(store))


def _is_named_person(store: Store) -> bool:
    return store.author.startswith("human:") and not store.context.is_agent


def _is_readable(change: Change, path: str) -> bool:
    try:
        return all(d.fields is not None for d in (change.before(path), change.after(path)) if d)
    except InvalidError:
        return False


def _needs_person(change: Change, path: str) -> bool:
    store = change.store
    overrides = is_guarded(store) and _takes_persons_place(change, path)
    return overrides or _reaches_a_team(change, path) or is_restricted(path, change, store)


def _takes_persons_place(change: Change, path: str) -> bool:
    """Whether a change overrides a person's word, sets a block, or settles a request."""
    store, before, after = change.store, change.before(path), change.after(path)
    if after is None or is_pending(after):
        return _overrides(change, before)
    is_new_block = is_set(after, "block") and not (before and is_set(before, "block"))
    if is_pending(before) or is_new_block or _overrides(change, before):
        return True
    older = newly_superseded(before, after, store)
    return any(has_persons_word(store.tree.read(record.path), store) for record in older)


def _overrides(change: Change, fact: Document | None) -> bool:
    """Whether a change does more to a person's fact than the upkeep of a confirmation."""
    if not (fact and has_persons_word(fact, change.store)):
        return False
    before, after = change.before(fact.path), change.after(fact.path)
    if before is None or _says_otherwise(before, after):
        return True
    return claim(before) not in (each.get("claim") for each in _confirmations_in(change))


def _confirmations_in(change: Change) -> list[dict[str, Any]]:
    """Give the fields of the confirmations that a change adds or removes."""
    paths = filter(reading.confirmations_place(change.store).holds, change.paths)
    return [d.readable_fields for path in paths if (d := change.after(path) or change.before(path))]


def _reaches_a_team(change: Change, path: str) -> bool:
    """Whether an agent changes what a team is told, or sets a team's pin or block aside here."""
    store, before, after = change.store, change.before(path), change.after(path)
    if not store.context.is_agent or before == after:
        return False
    if store.is_team:
        return any(fact and not is_pending(fact) for fact in (before, after))
    return any(_binds(name, store) for name in _newly_set_aside(before, after, store))


def _newly_set_aside(before: Document | None, after: Document | None, store: Store) -> list[str]:
    """List the teams' facts that a change would set aside even if they are pinned or block."""

    def names(fact: Document | None) -> list[str]:
        if not fact or str(fact.fields.get("status")).lower() in ("draft", "deprecated"):
            return []
        named = reading.team_names(store, fact.fields)
        return [name for name in named if name not in listed(fact.fields, YIELDS)]

    return [name for name in names(after) if name not in names(before)]


def _binds(name: str, store: Store) -> bool:
    try:
        return binds(store.locate(name, KIND)[0])
    except NotFoundError:  # it may, once it is fetched
        return True


def is_restricted(path: str, versions: Versions, store: Store) -> bool:
    """Whether a strict setting lets only a person make this change to a fact's file."""
    mode, before, after = setting(store), versions.before(path), versions.after(path)
    if not is_strict(store) or not _says_otherwise(before, after):
        return False
    if is_pending(before):  # only taking it out of the queue is a decision
        return after is not None and not is_pending(after)
    if before is None and is_pending(after):
        return False
    if mode is True:
        return True
    replaced = (record.path for record in newly_superseded(before, after, store))
    return any(_is_protected(d, store) for d in (before, after, *map(versions.before, replaced)))


def _says_otherwise(before: Document | None, after: Document | None) -> bool:
    """Whether the text or a field changed, or a person's confirmation was taken away."""
    from passdown.formats.comparison import comparison_key

    if before is None or after is None:
        return before is not after
    return (
        reading.meaning(before) != reading.meaning(after)
        or is_confirmed(before.fields) > is_confirmed(after.fields)
        or (before.body != after.body and comparison_key(before.body) != comparison_key(after.body))
    )


def newly_superseded(before: Document | None, after: Document | None, store: Store) -> list[Record]:
    """Find the facts that a change adds to `supersedes`, by id or by path."""
    old, new = (listed(d.fields, "supersedes") if d else [] for d in (before, after))
    return reading.facts_named(store, (name for name in new if name not in old))


def has_persons_word(document: Document | None, store: Store) -> bool:
    """Whether a person pinned, verified or approved this fact or made it block, live or retired."""
    if document is None or is_pending(document):
        return False
    decisions = store.index.with_key("decided", id_of(document.path, store))
    return (
        _has_persons_pin(document)
        or is_set(document, "block")
        or any(map(reading.is_by_a_person, reading.tables(document.fields, "verified")))
        or bool(store.index.count_with_key("vouches", claim(document)))
        or any(decision.status == "approved" for decision in decisions)
    )


def _is_protected(fact: Document | None, store: Store) -> bool:
    """Whether a live fact is pinned or blocks, or a person has confirmed or approved it."""
    if fact is None or is_pending(fact) or fact.fields.get("status") == "deprecated":
        return False
    is_approved = reading.is_approved(state(fact.path, fact), store)
    return is_set(fact, "pinned") or is_set(fact, "block") or _is_signed(fact, store) or is_approved


def _is_signed(fact: Document, store: Store) -> bool:
    """Whether a person has confirmed this wording as `human:NAME`."""
    return is_confirmed(fact.fields) or bool(store.index.count_with_key("reviews", claim(fact)))


def _has_persons_pin(document: Document) -> bool:
    return is_set(document, "pinned") and AGENTS_PIN not in document.fields


def is_set(document: Document, key: str) -> bool:
    """Whether a field is true, in any spelling that the index takes, such as `yes`."""
    return reading.schema().typed({key: document.fields.get(key)})[key] is True


def _mark_as_agents(change: Change, path: str) -> None:
    """Mark an agent's pin, confirmations and overrides, so that none passes for a person's."""
    before, after = change.before(path), change.after(path)
    if after is None or (is_pending(after) and not before):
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
    is_pinned = is_set(after, "pinned")
    if is_pinned and not (before and _has_persons_pin(before)):
        marks[AGENTS_PIN] = old.get(AGENTS_PIN) or signature(change.store)["by"]
    change.put(after.with_fields(marks, [] if is_pinned else [AGENTS_PIN]))


def _let_override(change: Change, path: str) -> None:
    """Where approval is off, say that a person's fact changed, and take their name off it."""
    store, before, after = change.store, change.before(path), change.after(path)
    if not (after and _overrides(change, before)):
        return
    id, is_retired = id_of(path, store), after.fields.get("status") == "deprecated"
    if _is_signed(after, store) and not is_retired:
        change.put(written_in(store, after, claim(after)).with_fields({}, ["verified"]))
        for confirmation in store.index.with_key("confirms", claim(after)):
            change.delete(confirmation.path)
    what, back = ("retired", command_line("restore", id)) if is_retired else ("changed", "undo")
    change.notices.append(
        f"Warning: this {what} {id}, which was pinned or confirmed by a person. "
        f"Tell the user. To take it back: passdown {back}"
    )


def written_in(store: Store, fact: Document, claim: str) -> Document:
    """Put the confirmed stamps and date in the fact's file, for a write that edits it anyway."""
    now = reading.with_upkeep(store, fact.fields, claim)
    changes = {key: value for key, value in now.items() if value != fact.fields[key]}
    return fact.with_fields(changes, fact.fields.keys() - now.keys())


def hold(change: Change, paths: list[str]) -> None:
    """Leave these facts as they were, and write a request for each change instead."""
    store = change.store
    if change.erased:  # half of a purge cannot wait
        raise refuse("erasing or changing", [id_of(path, store) for path in paths], store)
    changed = {path: (change.before(path), change.after(path)) for path in paths}
    for before, after in list(changed.values()):
        for freed in newly_superseded(after, before, store):  # it is restored with these
            if freed.path in change.paths:
                changed[freed.path] = change.before(freed.path), change.after(freed.path)
    replaced = {r.path for pair in changed.values() for r in newly_superseded(*pair, store)}
    for path in replaced.intersection(change.paths):  # what a pending fact supersedes stays
        if before := change.before(path):
            if not is_pending(before):
                change.put(before)
            changed.pop(path, None)
    for path, (before, after) in changed.items():
        if after is None or is_pending(before) or is_pending(after):
            what = "erasing" if after is None else "deciding on"
            raise refuse(what, [id_of(path, store)], store)
        if before:
            change.put(before)
        request = _request(change, before, after)
        same = store.index.with_key("request", reading.request_key(request))
        change.waiting.append(same[0].id if same else id_of(request.path, store))
        if not same:
            change.put(request)
        elif not before:  # or it would stay as it was written, and count
            change.delete(path)
    if all(is_pending(change.after(edit.path)) for edit in change.edits):
        change.summary = f"Ask to {change.summary[:1].lower()}{change.summary[1:]}"
    named = [] if change.waiting[5:] else change.waiting  # with none, it goes through them all
    command = command_line("passdown approve", *named, options=store.context.option)
    change.notices.append(
        f"Until a person approves, nothing that agents are told has changed. They run: {command}"
    )


def _request(change: Change, before: Document | None, after: Document) -> Document:
    """Make a draft of the fact as it is wanted, so that no reader of the format lets it count."""
    store, new, had = change.store, after.fields, list(_reach(change, before, after))
    own = {key: new[key] for key in STOOD_IN_FOR if key in new}
    if not before:
        request: dict[str, Any] = {"action": "add"} | ({"had": had} if had else {})
        return after.with_fields({"status": "draft", "pending": request | own})
    was, now = (fields.get("status") == "deprecated" for fields in (before.fields, new))
    request = {
        "action": "edit" if was == now else "retire" if now else "restore",
        "of": id_of(before.path, store),
        "fields": sorted(k for k in before.fields | new if before.fields.get(k) != new.get(k)),
        "text": reading.fingerprint(before.body),
        "had": had,
    }
    # Beside the fact, so that its links lead to the same files.
    path = f"{before.path.removesuffix('.md')}-{request['action']}-{random_suffix()}.md"
    fields = {"status": "draft", "pending": request | own, "generated": signature(store)}
    return after.at(path).with_fields(fields)


def granted(change: Change, before: Document | None, asked: Document) -> Document:
    """Give the fact as a request wants it, with what that fact gained while the request waited."""
    request = reading.request_of(asked.fields)
    own = {key: request[key] for key in STOOD_IN_FOR if key in request}
    wanted = asked.with_fields(own, set(STOOD_IN_FOR) - own.keys())
    if before:
        keys = [str(key) for key in listed(request, "fields")]
        changes = {key: wanted.fields[key] for key in keys if key in wanted.fields}
        wanted = before.with_fields(changes, set(keys) - changes.keys()).with_body(wanted.body)
    kept = later_reach(request, wanted.fields, _reach(change, before, wanted))
    return wanted.with_fields(kept) if kept else wanted


def _reach(change: Change, before: Document | None, after: Document) -> dict[str, tuple[str, Any]]:
    """Hash each pin, cue, scope, guard and block of the facts that a change edits or supersedes."""
    older = (change.read(r.path) for r in newly_superseded(before, after, change.store))
    return reach_of(fact.fields for fact in (before, *older) if fact)


def reach_of(facts: Iterable[Mapping[str, Any]]) -> dict[str, tuple[str, Any]]:
    found: list[tuple[str, Any]] = []
    for fields in facts:
        switches = reading.schema().typed({key: fields.get(key) for key in ("pinned", "block")})
        found += [(key, value) for key in (*JOINED, "scope") for value in listed(fields, key)]
        found += [(key, True) for key, value in switches.items() if value is True]
    return {reading.hashed(f"{key} {value}", 8): (key, value) for key, value in found}


def later_reach(
    request: Mapping[str, Any], fields: Mapping[str, Any], now: Mapping[str, tuple[str, Any]]
) -> dict[str, Any]:
    """Give the fields that keep what was added to the `reach` while a request waited."""
    if "of" in request and "had" not in request:  # the first releases' requests drop what they say
        return {}
    kept: dict[str, Any] = {}
    for key, value in (now[name] for name in now if name not in listed(request, "had")):
        whole = {**fields, **kept}
        has, is_guarded = listed(whole, key), any(map(whole.get, reading.GUARDS))
        if value not in has and (key != "block" or is_guarded):
            kept[key] = value is True or [*has, value]
    return kept


def decide(change: Change, verdict: str, paths: Sequence[str], **said: str) -> None:
    """Add the record of a decision that leaves these facts' files as the change has them."""
    store, facts = change.store, {path: change.after(path) for path in paths}
    states = [state(path, fact) for path, fact in facts.items()]
    states += [reviewed_state(fact, store) for fact in facts.values() if fact]
    fields = {"verdict": verdict, **signature(store), **said, "states": list(dict.fromkeys(states))}
    ids = "\n".join(f"- `{id_of(path, store)}`" for path, fact in facts.items() if fact)
    name = f"{store.now():%Y-%m-%d}-{random_suffix()}.md"
    change.put(Document.new(join(reading.approvals_place(store).folder, name), fields, ids))


def confirm(change: Change, claim: str, said: dict[str, Any]) -> None:
    """Add the record of one `verify`, which follows the latest ones of that claim."""
    store = change.store
    earlier = [head.id.partition("_")[2] for head in reading.latest(store, claim)]
    number = store.index.count_with_key("confirms", claim) + 1  # orders those of one second
    saw = reading.renewals(claim, store) if reading.is_human(said) else ""
    fields = {"claim": claim, **said, "saw": saw, "number": f"{number:04}", "follows": earlier}
    name = f"{store.now():%Y-%m-%d}-{random_suffix(10)}.md"
    path = join(reading.confirmations_place(store).folder, name)
    change.put(Document.new(path, {key: value for key, value in fields.items() if value}, ""))


def reviewed_state(fact: Document, store: Store) -> str:
    """Give the state that an approval must name for the fact to be `human-reviewed` now."""
    return state(fact.path, fact) + reading.renewals(claim(fact), store)


def refuse(what: str, ids: Sequence[str], store: Store) -> InvalidError:
    message = f"{what} {', '.join(ids)} needs a person; nothing was written"
    return InvalidError(message, _way_for_a_person(store))


def person(store: Store, by: str | None) -> str:
    """Name who decides, as `human:NAME`: as given, or the author, or else git's user."""
    if store.context.is_agent:
        raise UsageError(_ONLY_A_PERSON, _way_for_a_person(store))
    named, is_person = by or store.author, store.context.terminal or not is_strict(store)
    if not by and not named.startswith("human:") and is_person:
        named = f"human:{store.git.attempt('config', 'user.name').stdout.decode().strip()}"
    if not (named.startswith("human:") and named[6:].strip()):
        raise UsageError(_ONLY_A_PERSON, "A person runs it, with --by human:NAME.")
    return named


def _way_for_a_person(store: Store) -> str:
    """Say what a person who was taken for an agent can do."""
    if store.context.agent:
        return "Ask a person."
    if variable := store.context.client_variable:
        return f"Ask a person. {variable} is set, so this is an agent's shell and not theirs."
    return "Ask a person. If you are one, run it again with PASSDOWN_AUTHOR=human:NAME."
