"""`usage`: how often each fact reached a run, and what became of each lesson."""

import os
from dataclasses import dataclass
from statistics import median_low

from passdown.formats.limits import page
from passdown.formats.times import parse_instant
from passdown.services.lessons.mistakes import Ledger
from passdown.services.lessons.suggest import FIELD, live_facts
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree.seen import NAMED, OPENED, REPEATED, STOPPED, TOLD


@dataclass
class FactUsage:
    """Only a lesson has `before` and `after`: its failures on each side of its being kept."""

    id: str
    told: int
    named: int
    opened: int
    stopped: int
    repeated: int  # of the calls that it stopped
    before: int | None = None
    after: int | None = None


@dataclass
class Usage:
    """One page of the facts and of those never told, and the bytes told to the median run."""

    facts: list[FactUsage]
    total: int
    next_offset: int | None
    never_told: list[str]
    never_told_total: int
    runs: int
    bytes_per_run: int


def usage(store: Store, limit: int, offset: int) -> Usage:
    ledger, ways = Ledger(store.tree), (TOLD, NAMED, OPENED, STOPPED, REPEATED)
    facts = {}
    for record in live_facts(store):
        uses = ledger.uses(record.id)
        facts[record.id] = FactUsage(record.id, *(uses.get(way, 0) for way in ways))
    for id, (kept, failed) in failures(store).items():
        if fact := facts.get(id):
            fact.before = sum(time < kept for time in failed)
            fact.after = len(failed) - fact.before
    ranked = sorted(facts.values(), key=lambda f: (f.after is None, -f.stopped, -f.told, f.id))
    untold = [fact.id for fact in ranked if not (fact.told or fact.named or fact.stopped)]
    (never_told, untold_total, _), sizes = page(untold, limit, offset), ledger.bytes_by_run()
    shown = page(ranked, limit, offset)
    return Usage(*shown, never_told, untold_total, len(sizes), median_low(sizes or [0]))


def failures(store: Store) -> dict[str, tuple[float, list[float]]]:
    """Give for each lesson's facts when it was first kept, and when its command failed."""
    ledger, found = Ledger(store.tree), dict[str, tuple[float, list[float]]]()
    for key in store.index.key_values(FIELD):
        kept = store.index.with_key(FIELD, key, text=False)
        times = min(_written_at(fact, store) for fact in kept), ledger.times(key)
        found |= {heir.id: times for fact in kept for heir in (fact, *store.successors(fact))}
    return found


def _written_at(fact: Record, store: Store) -> float:
    """Refine a fact's date, which has whole seconds, by the time of its file."""
    date = parse_instant(fact.date) or store.now()
    return min(date.timestamp() + 1, os.path.getmtime(store.tree.file(fact.path)))
