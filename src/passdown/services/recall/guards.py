"""Find the guards that an action meets, and word the reason for denying it."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from passdown.formats.invisible import visible
from passdown.formats.text import trim
from passdown.services.recall import hazards
from passdown.store.index import reach
from passdown.store.index.actions import KEY, TEXT, Action, Guard
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree.seen import REPEATED, STOPPED, by_guard

_PAUSED = (
    "Passdown paused this call, and nothing was done. Follow the stored note below. "
    "If it does not apply here, make the same call again, and it will go through."
)
_BLOCKED = (
    "Passdown blocked this call, and will each time. Follow the stored note below, and do not "
    "work around it. If the call is needed, ask the user: only a person can lift a block."
)


class Met(NamedTuple):
    record: Record
    store: Store
    guard: Guard

    @property
    def blocks(self) -> bool:
        return self.record.fields.get("block") is True

    @property
    def name(self) -> str:
        return ", ".join(filter(None, [self.record.id, self.store.name]))

    def __str__(self) -> str:
        return f"{'blocks' if self.blocks else 'pauses'} {self.guard}"


def of_facts(store: Store) -> Iterator[Met]:
    """Yield every guard of a live fact, in any of the project's stores, as its file is now."""
    for each in store.stores:
        may_be_behind = each.context.hasty and not each.is_trusted
        if may_be_behind and reach.sees_an_edit(each.index.query, each.tree.root):
            each.index.look_again()
        for key in each.index.key_values(KEY, recallable=True):
            live = (r for r in each.index.recallable(KEY, key, -1) if not each.is_retired(r))
            yield from (Met(record, each, Guard.of_key(key)) for record in live)


def of_hazards(store: Store) -> Iterator[Met]:
    for record in hazards.in_force(store):
        yield from (Met(record, store, Guard.of_key(key)) for key in record.keys[KEY])


def met_by(store: Store, action: Action) -> list[Met]:
    """List the guards that stop an action, blocks first. The memory itself may quote any text."""
    action = action.within(store.tree)
    work = action._replace(edits=[e for e in action.edits if not store.is_own(e.path)])
    every = [*of_facts(store), *(of_hazards(store) if action.command else ())]
    met = (m for m in every if m.guard.stops(work if m.guard.field == TEXT else action))
    return sorted(met, key=lambda each: not each.blocks)


def denial(store: Store, action: Action, run: str, subagent: str = "") -> str:
    """Give the reason to deny an action, or nothing, and count it. A subagent pauses anew."""
    seen, began = store.seen, action.began or time.time_ns()
    reader, met = seen.reader(run, subagent), met_by(store, action)
    due = [m for m in met if m.blocks or seen.is_pause(reader, m.record.id, str(m.guard), began)]
    counted = due or [m for m in met if seen.is_first_repeat(reader, m.record.id, str(m.guard))]
    by_id, how = {each.record.id: each for each in counted}, STOPPED if due else REPEATED
    for id in by_id:
        seen.count(id, how)
    for each in counted:
        seen.count(each.record.id, by_guard(how, str(each.guard)))
    if not due:
        return ""
    by_name = {each.name: each for each in due}  # two stores may use one id
    notes = (f"- {trim(m.record.with_title)} [{m.name}, which {m}]" for m in by_name.values())
    indented = (visible(note).replace("\n", "\n  ") for note in notes)
    return "\n".join([_BLOCKED if due[0].blocks else _PAUSED, *indented])
