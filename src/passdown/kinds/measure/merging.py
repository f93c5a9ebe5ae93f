"""The three-way merge of a ledger."""

from contextlib import suppress
from functools import partial
from typing import Any

from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT, Merger, Path, canonical, is_same, merge_set
from passdown.formats.merging import Merged, Side, merge_json
from passdown.formats.problems import InvalidError
from passdown.kinds.measure import kind, observations, rows, vitals
from passdown.kinds.measure.ledger import sound_data
from passdown.kinds.measure.rows import ACTIONS, BASELINES, GOALS, WINDOWS, Row, time_of, without
from passdown.store.store import Store

_TIMES = ("updated_at", "observed_at", "rechecked_at", vitals.UNDATED_AT)


def merge(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    old: Row = {}
    with suppress(InvalidError):  # with no common origin, nothing counts as removed
        old = sound_data(base) if base else {}
    sides = (old, sound_data(ours), sound_data(theirs))
    merger = _Ledgers([side.get("vitals", {}) for side in sides])
    return merge_json(base if old else None, ours, theirs, prefer, partial(merger.outcome, sides))


class _Ledgers(Merger):
    def __init__(self, snapshots: list[Row]) -> None:
        super().__init__()
        self.snapshots = snapshots  # each side's vitals, which date the rows that have no time

    def both_changed(self, at: Path, was: Any, mine: Any, other: Any) -> Any:
        sides = (was, mine, other)
        given = [side for side in sides if side not in (ABSENT, None)]
        if not at or at[-1] == "history":
            return super().both_changed(at, *sides)
        if at[-1] in _TIMES:
            return max(mine, other, key=lambda time: (time_of({"at": time}, "at"), str(time)))
        if len(at) == 1 and at[0] in rows.EVERY_NOUN:
            return self.section(at, sides)
        if at == ("vitals", "gsc"):
            return self.sighting(at, *sides)
        if at[0] == "vitals" and len(at) < 4 and all(map(vitals.are_rows, given)):
            keyed = [vitals.keyed(side if side in given else []) for side in sides]
            return list(self.members(at, keyed, self.sighting).values())
        if at[0] == "vitals" and len(at) < 3 and all(isinstance(side, dict) for side in given):
            return self.members(at, sides)
        return super().both_changed(at, *sides)

    def section(self, at: Path, sides: tuple[Any, ...]) -> list[Row]:
        by_id = [{} if side is ABSENT else {row["id"]: row for row in side} for side in sides]
        merged = [dict(row) for row in self.members(at, by_id, self.row).values()]
        if at == (BASELINES,):
            observations.renew_field_marks(merged)
        return rows.newest_actions(merged) if at == (ACTIONS,) else merged

    def row(self, at: Path, was: Any, mine: Any, other: Any) -> Any:
        if ABSENT in (mine, other):
            return self.conflict(at, mine, other)
        rules = {BASELINES: self.baseline, WINDOWS: self.window, GOALS: self.goal}
        return rules.get(at[0], self.by_field)(at, {} if was is ABSENT else was, mine, other)

    def baseline(self, at: Path, was: Row, mine: Row, other: Row) -> Any:
        """Merge a baseline's observations as a set, so one that a side removed stays out."""
        if not was and rows.topic(mine) != rows.topic(other):
            return self.conflict(at, mine, other)
        sides = (was, mine, other)
        observed = [{canonical(one): one for one in observations.of(row)} for row in sides]
        bare = [without(row, *observations.KEYS, "history") for row in sides]
        kept = self.members(at, observed).values()
        return observations.with_observations(self.members(at, bare), kept)

    def window(self, at: Path, was: Row, mine: Row, other: Row) -> Any:
        statuses = {mine["status"], other["status"]} - {was.get("status")}
        status = (
            {"status": "closed" if "closed" in statuses else "due"} if len(statuses) > 1 else {}
        )
        return self.by_field(at, was, mine | status, other | status)

    def by_field(self, at: Path, was: Row, mine: Row, other: Row) -> Any:
        """Merge a row by field. Where both set one, the newer wins and the other is history."""
        if not (dated := _by_age(was, mine, other, "updated_at", "observed_at")):
            return self.members(at, (was, mine, other))
        (newer, older), fields = dated, _Ledgers(self.snapshots)
        merged = fields.members(at, (was, newer, older))
        if lost := {path[len(at)]: older.get(path[len(at)]) for path in fields.conflicts}:
            lost |= rows.present(updated_at=older.get("updated_at"))
            merged["history"] = [*(merged.get("history") or []), lost]
        return merged

    def goal(self, at: Path, was: Row, mine: Row, other: Row) -> Any:
        """Merge a goal whole, so that no limit arises that neither side set."""
        if is_same(without(mine, "updated_at"), without(other, "updated_at")):
            return self.members(at, (was, mine, other))
        return _newer_whole(was, mine, other, "updated_at") or self.conflict(at, mine, other)

    def sighting(self, at: Path, *sides: Any) -> Any:
        """Merge a row of the vitals whole, if the times tell which is newer."""
        if not all(isinstance(side, dict) for side in sides[1:]):
            return self.conflict(at, *sides[1:])
        was, mine, other = (
            vitals.dated(row, snapshot) if isinstance(row, dict) else {}
            for row, snapshot in zip(sides, self.snapshots, strict=True)
        )
        return _newer_whole(was, mine, other, "observed_at") or self.members(at, sides)


def _by_age(was: Row, mine: Row, other: Row, *keys: str) -> tuple[Row, Row] | None:
    """Give the newer and the older row, if both came after the base."""
    older, newer = sorted((mine, other), key=lambda row: time_of(row, *keys))
    is_told = time_of(was, *keys) < time_of(older, *keys) < time_of(newer, *keys)
    return (newer, older) if is_told else None


def _newer_whole(was: Row, mine: Row, other: Row, key: str) -> Row | None:
    """Give the newer row, with the other in its history."""
    if not (dated := _by_age(was, mine, other, key)):
        return None
    history = merge_set(*(row.get("history") or [] for row in (was, mine, other)))
    return dated[0] | {"history": [*history, without(dated[1], "history")]}


MERGE = {kind.KIND: merge}
