"""Verify, approve and reject facts. Each such word is a new file, which no other branch has."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from passdown.formats.problems import ConflictError, UsageError
from passdown.formats.text import command_line, one_line, trim
from passdown.kinds.facts import approval, reading, sources
from passdown.kinds.facts.reading import KIND, is_human, latest, listed, overdue_since, request_of
from passdown.kinds.facts.reviewing import quotes, replaced_by
from passdown.kinds.facts.stamping import Aim, Stamper
from passdown.kinds.facts.writing import instant, read_fact, refuse_fields, retire
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.context import Terminal
from passdown.store.index.records import Record
from passdown.store.store import Store


@dataclass(frozen=True, kw_only=True)
class Settled(Written):
    """One write to several facts. `id` and `path` are those of the first of `ids`."""

    ids: list[str]


def _settled(change: Change, records: Sequence[Record]) -> Settled:
    return Settled(**change.outcome(records[0].id, records[0].path), ids=[r.id for r in records])


class Batch:
    """The facts that one write verifies, approves or rejects."""

    def __init__(self, store: Store, ids: Sequence[str], options: WriteOptions) -> None:
        self.store, self.ids, self.options = store, ids, options

    def verify(self, by: str | None, stale_after: str | datetime | None, aim: Aim) -> Settled:
        if self.store.context.agent or (by or "").startswith("human:"):
            refuse_fields(self.store, {}, {"verified": by})
        due = instant(self.store, stale_after) if stale_after else None
        with self.store.change(f"Verify {' '.join(self.ids)}", self.options) as change:
            records = self._find_all()
            waiting = [fact.path for fact in records if not _verify(change, fact, by, due, aim)]
            if waiting:
                approval.hold(change, waiting)
        after = Store(self.store.context)
        for record in () if change.dry_run else (r for r in records if r.path not in waiting):
            if (left := after.standing(after.find(record.path, KIND)).gravest).doubt:
                change.notices.append(f"{record.id} stays stale: {left.reason}.")
        return _settled(change, records)

    def approve(self, by: str | None) -> Settled:
        self.store.author = approval.person(self.store, by)
        if self.store.context.terminal and not self.ids:
            return self._walk(self.store.context.terminal)
        with self.store.change(f"Approve {' '.join(self.ids)}", self.options) as change:
            records, touched = self._find_all(), list[str]()
            for number, record in enumerate(ordered := sorted(records, key=lambda r: r.date)):
                _refuse_if_overtaken(self.store, record, ordered[:number])
                touched.append(_approve(change, record))
            states = (approval.reviewed_state(read_fact(change, r), self.store) for r in records)
            if change.paths or not all(reading.is_approved(state, self.store) for state in states):
                approval.decide(change, "approved", [*touched, *change.paths])
        return _settled(change, records)

    def reject(self, reason: str, by: str | None) -> Settled:
        if not reason.strip():
            raise UsageError("rejecting a fact needs a reason", "Say why with --reason.")
        if self.store.context.terminal or (by or "").startswith("human:"):
            by = approval.person(self.store, by)
        self.store.author = by or self.store.author
        with self.store.change(f"Reject {' '.join(self.ids)}: {reason}", self.options) as change:
            records = self._find_all()
            for record in records:
                if not request_of(record.fields):
                    hint = f"To retire it, run `{reading.way_to_forget(record.id)}`."
                    raise ConflictError(f"{record.id} is not pending", hint)
                change.put(read_fact(change, record).with_fields({"status": "deprecated"}))
            if change.paths:
                approval.decide(change, "rejected", change.paths, reason=reason)
        return _settled(change, records)

    def _find_all(self) -> list[Record]:
        """The facts with these ids, each once. One wrong id fails them all."""
        if not self.ids:
            raise UsageError("no fact was named", "Give an id from `passdown list --kind fact`.")
        found = (self.store.find(id, KIND) for id in self.ids)
        return list({record.path: record for record in found}.values())

    def _walk(self, terminal: Terminal) -> Settled:
        """Ask about each pending fact, oldest first. Each answer is written at once."""
        context, by, done = self.store.context, self.store.author, list[Settled]()
        for record in reversed(self.store.index.with_key("request", "pending")):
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
                done.append(Batch(Store(context), [record.id], self.options).approve(by))
            else:
                Batch(Store(context), [record.id], self.options).reject(reason, by)
                terminal.say(f"Rejected {record.id}")
        if not done:
            return Settled(id="no fact was approved", path="", change=None, ids=[])
        return replace(done[0], ids=[id for each in done for id in each.ids])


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
    stored, stamps = listed(fact.fields, "sources"), list[Any]()
    if any(aim) or (waits and sources.watched(fact.fields)):
        fact = fact.with_fields({"sources": stamper.renewed(listed(now.fields, "sources"), aim)})
    elif sources.watched(fact.fields):
        kept, stamps = stamper.confirmed(stored, latest(store, claim))
        fact = fact if kept == stored else fact.with_fields({"sources": kept})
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
        said: dict[str, Any] = {**reading.signature(store, by), "agent": store.context.is_agent}
        # Whatever a person confirmed, here or on another branch, was other sources or another date.
        is_renewal = any(aim) or due or store.standing(record).doubt
        said["renewed"] = bool(is_renewal) and not is_human(said)
        if date != (was_due := fact.fields.get("stale_after")):
            said |= {"was_due": str(was_due), "stale_after": date}
        approval.confirm(change, claim, said | {"stamps": stamps})
        change.repeated.append(record.path)
    return not waits


def _approve(change: Change, record: Record) -> str:
    """Make one request count, and give the path of the fact that it is about."""
    store, fact, request = change.store, read_fact(change, record), request_of(record.fields)
    if not request:  # a hand edit, which the decision alone covers
        return record.path
    if record.retired:
        raise ConflictError(f"{record.id} was rejected or withdrawn", "Remember it again.")
    before = None
    if "of" in request:
        before = read_fact(change, store.find(str(request["of"]), KIND))
        if reading.fingerprint(before.body) != request.get("text"):
            message = f"{request['of']} was reworded after {record.id} asked to change it"
            way = command_line("passdown reject", record.id, options="--reason TEXT")
            raise ConflictError(message, f"Reject it: `{way}`.")
        change.delete(record.path)
    change.put(wanted := approval.granted(change, before, fact))
    for older in approval.newly_superseded(before, wanted, store):
        retire(change, older, wanted.path)
    return wanted.path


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
