"""Approve and reject pending facts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from passdown.formats.problems import ConflictError, UsageError
from passdown.formats.text import command_line, one_line, trim
from passdown.kinds.facts import approval
from passdown.kinds.facts.approval_queue import STOOD_IN_FOR
from passdown.kinds.facts.reading import (
    KIND,
    fingerprint,
    is_approved,
    is_strict,
    listed,
    request_of,
    signature,
    tables,
)
from passdown.kinds.facts.reviewing import replaced_by
from passdown.kinds.facts.writing import Settled, find_all, read_fact, retire, settled
from passdown.store.change import Change, WriteOptions
from passdown.store.index.records import Record
from passdown.store.store import Store, Terminal

_ONLY_A_PERSON = "only a person can decide on a pending fact"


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
        records, touched = find_all(store, ids), list[str]()
        for record in sorted(records, key=lambda record: record.date):
            touched.append(_approve(change, record))
        facts = {path: change.after(path) for path in [*touched, *change.paths]}
        states = (approval.reviewed_state(fact, store) for fact in facts.values() if fact)
        if change.paths or not all(is_approved(state, store) for state in states):
            change.put(approval.decision(store, "approved", facts, signature(store)))
    return settled(change, records)


def _approve(change: Change, record: Record) -> str:
    """Make one request count, and give the path of the fact that it is about."""
    store, fact, request = change.store, read_fact(change, record), request_of(record.fields)
    if not request:  # a hand edit, which the decision alone covers
        return record.path
    if record.retired:
        raise ConflictError(f"{record.id} was rejected or withdrawn", "Remember it again.")
    own = {key: request[key] for key in STOOD_IN_FOR if key in request}
    wanted = fact.with_fields(own, [key for key in STOOD_IN_FOR if key not in own])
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
    change.put(wanted)
    for older in approval.newly_superseded(before, wanted, store):
        retire(change, older, wanted.path)
    return wanted.path


def reject(
    store: Store, ids: Sequence[str], reason: str, by: str | None, options: WriteOptions
) -> Settled:
    if not reason.strip():
        raise UsageError("rejecting a fact needs a reason", "Say why with --reason.")
    as_person = store.context.terminal or (by or "").startswith("human:")
    store.author = _person(store, by) if as_person else by or store.author
    with store.change(f"Reject {' '.join(ids)}: {reason}", options) as change:
        records = find_all(store, ids)
        for record in records:
            if not request_of(record.fields):
                way = command_line("passdown forget", record.id, options="--reason TEXT")
                hint = f"To retire it, run `{way}`."
                raise ConflictError(f"{record.id} is not pending", hint)
            change.put(read_fact(change, record).with_fields({"status": "deprecated"}))
        if facts := {path: change.after(path) for path in change.paths}:
            fields = signature(store) | {"reason": reason}
            change.put(approval.decision(store, "rejected", facts, fields))
    return settled(change, records)


def describe(store: Store, record: Record) -> Iterator[str]:
    """A request as a person must see it to decide: what it says, and what it would replace."""
    request = request_of(record.fields)
    yield f"{record.id}: {record.author or 'someone'} asks to {request.get('action', 'add')} a fact"
    for older in replaced_by(record, store):
        yield f"  now ({', '.join([older.id, *store.labels(older)])}): {_indented(older)}"
    if request.get("action") != "retire":
        yield f"  new: {_indented(record)}"
    for key in listed(request, "fields") or ("pinned", "scope"):
        why = next(iter(tables(record.fields, key)), {}).get("reason")
        if key != "status" and (key in record.fields or "of" in request):
            yield f"  {key}: {one_line(str(why or record.fields.get(key, 'removed')), 400)}"


def _indented(record: Record) -> str:
    return trim(record.with_title).replace("\n", "\n    ")


def _walk(store: Store, terminal: Terminal, options: WriteOptions) -> Settled:
    """Ask about each pending fact, oldest first. Each answer is written at once."""
    context, by, done = store.context, store.author, list[Settled]()
    for record in reversed(store.index.with_key("request", "pending")):
        terminal.say("\n" + "\n".join(describe(Store(context), record)))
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
