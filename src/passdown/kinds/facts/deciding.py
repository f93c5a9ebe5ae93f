"""Verify, approve and reject facts. Each such word is a new file, which no other branch has."""

import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from passdown.formats.document import Document
from passdown.formats.names import random_suffix
from passdown.formats.problems import ConflictError, UsageError
from passdown.formats.text import command_line, one_line, trim
from passdown.kinds.facts import approval, reading, sources
from passdown.kinds.facts.reading import (
    GUARDS,
    KIND,
    confirmations_place,
    fingerprint,
    is_approved,
    is_human,
    is_strict,
    latest,
    listed,
    overdue_since,
    renewals,
    request_of,
    signature,
)
from passdown.kinds.facts.reviewing import quotes, replaced_by
from passdown.kinds.facts.stamping import Aim, Stamper
from passdown.kinds.facts.writing import instant, read_fact, refuse_fields, retire
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.index.records import Record
from passdown.store.store import Store, Terminal
from passdown.worktree.tree import join

_ONLY_A_PERSON = "only a person can decide on a pending fact"


@dataclass(frozen=True, kw_only=True)
class Settled(Written):
    """One write to several facts. `id` and `path` are those of the first of `ids`."""

    ids: list[str]


def _find_all(store: Store, ids: Sequence[str]) -> list[Record]:
    """The facts with these ids, each once. One wrong id fails them all."""
    if not ids:
        raise UsageError("no fact was named", "Give an id from `passdown list --kind fact`.")
    return list({record.path: record for record in (store.find(id, KIND) for id in ids)}.values())


def _settled(change: Change, records: Sequence[Record]) -> Settled:
    return Settled(**change.outcome(records[0].id, records[0].path), ids=[r.id for r in records])


def verify(
    store: Store,
    ids: Sequence[str],
    by: str | None,
    stale_after: str | datetime | None,
    aim: Aim,
    options: WriteOptions,
) -> Settled:
    if store.context.agent or (by or "").startswith("human:"):
        refuse_fields(store, {}, {"verified": by})
    due = instant(store, stale_after) if stale_after else None
    with store.change(f"Verify {' '.join(ids)}", options) as change:
        records = _find_all(store, ids)
        waiting = [record.path for record in records if not _verify(change, record, by, due, aim)]
        if waiting:
            approval.hold(change, waiting)
    return _settled(change, records)


def _verify(change: Change, record: Record, by: str | None, due: str | None, aim: Aim) -> bool:
    """Confirm one fact. Returns False where it only made an edit that must wait for a person."""
    store, claim = change.store, record.data["claim"]
    if store.is_retired(record):
        way = command_line("passdown restore", record.id)
        raise ConflictError(f"{record.id} is retired", f"If it holds after all, run `{way}`.")
    fact = read_fact(change, record)
    now = approval.written_in(store, fact, claim)
    stamper, passed = Stamper(store, fact, change.notices), overdue_since(record, store)
    date = due or (None if passed else now.fields.get("stale_after"))
    # To renew a fact is upkeep. To change what makes it stale is an edit.
    is_edit = any(aim) or (due and not passed)
    waits = is_edit and approval.is_guarded(store) and approval.has_persons_word(fact, store)
    stamps: list[dict[str, Any]] = []
    if any(aim) or (waits and sources.watched(fact.fields)):
        fact = fact.with_fields({"sources": stamper.renewed(listed(now.fields, "sources"), aim)})
    elif sources.watched(fact.fields):
        fact, stamps = _restamped(fact, stamper, latest(store, claim))
    if stamper.lost:
        gone = shlex.quote(stamper.lost[0])
        raise ConflictError(
            f"{record.id} cannot be verified, because {stamper.lost[0]} is gone",
            f"Verify it with --source FILE to watch another file, or with --unwatch {gone}; "
            "or supersede it.",
        )
    if due and (waits or "stale_after" not in fact.fields):
        fact = fact.with_fields({"stale_after": due})
    elif waits and passed:
        fact = fact.with_fields({}, ["stale_after"])
    change.put(fact)
    if not waits:
        said: dict[str, Any] = {**signature(store, by), "agent": store.context.is_agent}
        # Whatever a person confirmed, here or on another branch, was other sources or another date.
        is_renewal = any(aim) or due or store.standing(record).doubt
        said["renewed"] = bool(is_renewal) and not is_human(said)
        if date != (was_due := fact.fields.get("stale_after")):
            said |= {"was_due": str(was_due), "stale_after": date}
        change.put(_confirmation(store, claim, said | {"stamps": stamps}))
        change.repeated.append(record.path)
    return not waits


def _restamped(
    fact: Document, stamper: Stamper, heads: Sequence[Record]
) -> tuple[Document, list[dict[str, Any]]]:
    """Give the fact with the present paths of its sources, and the stamps that it lacks."""
    kept, stamps = [], []
    for stored in listed(fact.fields, "sources"):
        if not sources.is_watched(stored):
            kept.append(stored)
            continue
        new = stamper.renewed(sources.as_confirmed(stamper.store, stored, heads))
        is_in_place = [each["path"] for each in new] == [stored["path"]]
        kept += [stored] if is_in_place else [_moved(stored, each, len(new) > 1) for each in new]
        stamp = {"of": sources.stamp_name(stored), "sources": new}
        stamps += [stamp] if new != [stored] and stamp not in stamps else []
    is_same = kept == listed(fact.fields, "sources")
    return fact if is_same else fact.with_fields({"sources": kept}), stamps


def _moved(stored: Mapping[str, Any], new: Mapping[str, Any], is_split: bool) -> dict[str, Any]:
    """Give a source its new path and its old hashes, so that every branch makes the same edit."""
    moved = {**stored, **{key: new[key] for key in ("resource", "path") if key in new}}
    if str(stored.get("title")).startswith(stored["path"]):
        moved["title"] = new["path"] + stored["title"].removeprefix(stored["path"])
    if is_split:
        names = {piece.name for piece in sources.watches(new)}
        moved["watch"] = [str(piece) for piece in sources.watches(stored) if piece.name in names]
    return moved


def _confirmation(store: Store, claim: str, said: Mapping[str, Any]) -> Document:
    earlier = [head.id.partition("_")[2] for head in latest(store, claim)]
    number = store.index.count_with_key("confirms", claim) + 1  # orders those of one second
    saw = renewals(claim, store) if is_human(said) else ""
    fields = {"claim": claim, **said, "saw": saw, "number": f"{number:04}", "follows": earlier}
    name = f"{store.now():%Y-%m-%d}-{random_suffix(10)}.md"
    path = join(confirmations_place(store).folder, name)
    return Document.new(path, {key: value for key, value in fields.items() if value}, "")


def _person(store: Store, by: str | None) -> str:
    """Name who decides, as `human:NAME`: as given, or the author, or else git's user."""
    if store.context.is_agent:
        raise UsageError(_ONLY_A_PERSON, approval.way_for_a_person(store))
    named, is_person = by or store.author, store.context.terminal or not is_strict(store)
    if not by and not named.startswith("human:") and is_person:
        named = f"human:{store.git.attempt('config', 'user.name').stdout.decode().strip()}"
    if not (named.startswith("human:") and named[6:].strip()):
        raise UsageError(_ONLY_A_PERSON, "A person runs it, with --by human:NAME.")
    return named


def approve(store: Store, ids: Sequence[str], by: str | None, options: WriteOptions) -> Settled:
    store.author = _person(store, by)
    if store.context.terminal and not ids:
        return _walk(store, store.context.terminal, options)
    with store.change(f"Approve {' '.join(ids)}", options) as change:
        records, touched = _find_all(store, ids), list[str]()
        for number, record in enumerate(ordered := sorted(records, key=lambda r: r.date)):
            _refuse_if_overtaken(store, record, ordered[:number])
            touched.append(_approve(change, record))
        states = (approval.reviewed_state(read_fact(change, r), store) for r in records)
        if change.paths or not all(is_approved(state, store) for state in states):
            approval.decide(change, "approved", [*touched, *change.paths])
    return _settled(change, records)


def _approve(change: Change, record: Record) -> str:
    """Make one request count, and give the path of the fact that it is about."""
    store, fact, request = change.store, read_fact(change, record), request_of(record.fields)
    if not request:  # a hand edit, which the decision alone covers
        return record.path
    if record.retired:
        raise ConflictError(f"{record.id} was rejected or withdrawn", "Remember it again.")
    own = {key: request[key] for key in approval.STOOD_IN_FOR if key in request}
    wanted = fact.with_fields(own, set(approval.STOOD_IN_FOR) - own.keys())
    before = None
    if "of" in request:
        before = read_fact(change, store.find(str(request["of"]), KIND))
        if fingerprint(before.body) != request.get("text"):
            message = f"{request['of']} was reworded after {record.id} asked to change it"
            way = command_line("passdown reject", record.id, options="--reason TEXT")
            raise ConflictError(message, f"Reject it: `{way}`.")
        keys = [str(key) for key in listed(request, "fields")]
        changes = {key: wanted.fields[key] for key in keys if key in wanted.fields}
        wanted = before.with_fields(changes, set(keys) - changes.keys()).with_body(wanted.body)
        change.delete(record.path)
    for name, (key, value) in approval.reach(change, before, wanted).items():
        # The first releases wrote no `had`, and their requests to change a fact drop what they say.
        if name not in listed(request, "had") and ("had" in request or not before):
            wanted = _also(wanted, key, value)  # it was added while the request waited
    change.put(wanted)
    for older in approval.newly_superseded(before, wanted, store):
        retire(change, older, wanted.path)
    return wanted.path


def _also(fact: Document, key: str, value: object) -> Document:
    """Add a value to one of the fact's lists, or set a switch. A block needs a guard to enforce."""
    if key == "block" and not any(fact.fields.get(each) for each in GUARDS):
        return fact
    has = listed(fact.fields, key)
    return fact if value in has else fact.with_fields({key: value is True or [*has, value]})


def _refuse_if_overtaken(store: Store, asked: Record, earlier: Sequence[Record]) -> None:
    """Refuse a request about a fact that has a successor, or gets one from an `earlier` request."""
    request = request_of(asked.fields)
    for older in replaced_by(asked, store) if request.get("action") in ("add", "edit") else ():
        rivals = (r for r in earlier if older.id in listed(r.fields, "supersedes"))
        for newer in (r for r in (*store.successors(older), *rivals) if r.id != request.get("of")):
            way = command_line("passdown reject", asked.id, options="--reason TEXT")
            raise ConflictError(
                f"{asked.id} would change {older.id}, which {newer.id} supersedes",
                f'That says: "{one_line(newer.with_title, 300)}" To keep it, run `{way}`.',
            )


def reject(
    store: Store, ids: Sequence[str], reason: str, by: str | None, options: WriteOptions
) -> Settled:
    if not reason.strip():
        raise UsageError("rejecting a fact needs a reason", "Say why with --reason.")
    as_person = store.context.terminal or (by or "").startswith("human:")
    store.author = _person(store, by) if as_person else by or store.author
    with store.change(f"Reject {' '.join(ids)}: {reason}", options) as change:
        records = _find_all(store, ids)
        for record in records:
            if not request_of(record.fields):
                hint = f"To retire it, run `{reading.way_to_forget(record.id)}`."
                raise ConflictError(f"{record.id} is not pending", hint)
            change.put(read_fact(change, record).with_fields({"status": "deprecated"}))
        if change.paths:
            approval.decide(change, "rejected", change.paths, reason=reason)
    return _settled(change, records)


def _walk(store: Store, terminal: Terminal, options: WriteOptions) -> Settled:
    """Ask about each pending fact, oldest first. Each answer is written at once."""
    context, by, done = store.context, store.author, list[Settled]()
    for record in reversed(store.index.with_key("request", "pending")):
        now = Store(context)
        changed = replaced_by(record, now) if "of" in request_of(record.fields) else []
        terminal.say(f"\n{record.id}, from {record.author or 'someone'}")
        for label, text in quotes(next(iter(changed), None), record, now):
            terminal.say(f"  {label}: {trim(text)}".replace("\n", "\n    "))
        answer = terminal.choose("approve", "reject", "skip", "quit")
        if answer == "quit":
            break
        if answer == "skip":
            continue
        reason = terminal.ask("Why?") if answer == "reject" else ""
        if Store(context).index.get(record.id) != [record]:
            terminal.say("It has changed since it was shown, and stays as it is.")
        elif answer == "approve":
            done.append(approve(Store(context), [record.id], by, options))
        else:
            reject(Store(context), [record.id], reason, by, options)
            terminal.say(f"Rejected {record.id}")
    if not done:
        return Settled(id="no fact was approved", path="", change=None, ids=[])
    return replace(done[0], ids=[id for each in done for id in each.ids])
