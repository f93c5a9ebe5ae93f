"""Verify facts. A confirmation is a new file, and the fact's own is edited only where it must."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from passdown.formats.document import Document
from passdown.formats.names import random_suffix
from passdown.formats.problems import ConflictError, UsageError
from passdown.formats.text import command_line
from passdown.kinds.facts import approval, approval_queue, confirmations, reading, sources, writing
from passdown.kinds.facts.reading import is_human, listed, overdue_since, signature
from passdown.kinds.facts.stamping import Aim, Stamper
from passdown.store.change import Change, WriteOptions
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree.tree import join


def verify(
    store: Store,
    ids: Sequence[str],
    by: str | None,
    stale_after: str | datetime | None,
    aim: Aim,
    options: WriteOptions,
) -> writing.Settled:
    if any(aim) and len(ids) > 1:
        raise UsageError("--source and --unwatch take one fact", "Verify that one by itself.")
    if store.context.agent or (by or "").startswith("human:"):
        writing.refuse_signatures(store, {}, {"verified": by})
    due = writing.instant(store, stale_after) if stale_after else None
    with store.change(f"Verify {' '.join(ids)}", options) as change:
        records = writing.find_all(store, ids)
        waiting = [record.path for record in records if not _verify(change, record, by, due, aim)]
        if waiting:
            approval_queue.hold(change, waiting)
    return writing.settled(change, records)


def _verify(change: Change, record: Record, by: str | None, due: str | None, aim: Aim) -> bool:
    """Confirm one fact. Returns False where it only made an edit that must wait for a person."""
    store, claim = change.store, record.data["claim"]
    if store.is_retired(record):
        way = command_line("passdown restore", record.id)
        raise ConflictError(f"{record.id} is retired", f"If it holds after all, run `{way}`.")
    fact = writing.read_fact(change, record)
    now = confirmations.written_in(store, fact, claim)
    stamper, passed = Stamper(store, fact, change.notices), overdue_since(record, store)
    date = due or (None if passed else now.fields.get("stale_after"))
    # To renew a fact is upkeep. To change what makes it stale is an edit.
    is_edit = any(aim) or (due and not passed)
    waits = is_edit and approval_queue.is_guarded(store) and approval.has_persons_word(fact, store)
    stamps: list[dict[str, Any]] = []
    if any(aim) or (waits and sources.watched(fact.fields)):
        fact = fact.with_fields({"sources": stamper.renewed(listed(now.fields, "sources"), aim)})
    elif sources.watched(fact.fields):
        fact, stamps = _restamped(fact, stamper, reading.latest(store, claim))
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
        new = stamper.renewed(sources.as_confirmed(stamper.store, stored, heads), Aim((), ()))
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
    earlier = [head.id.partition("_")[2] for head in reading.latest(store, claim)]
    number = store.index.count_with_key("confirms", claim) + 1  # orders those of one second
    saw = reading.renewals(claim, store) if is_human(said) else ""
    fields = {"claim": claim, **said, "saw": saw, "number": f"{number:04}", "follows": earlier}
    name = f"{store.now():%Y-%m-%d}-{random_suffix(10)}.md"
    path = join(reading.confirmations_place(store).folder, name)
    return Document.new(path, {key: value for key, value in fields.items() if value}, "")
