"""The three-way merge of a ledger, for git and for `undo`."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT, merge_members, merge_set, merge_value
from passdown.formats.merging import Merged, Side, merge_json, one_sided
from passdown.formats.problems import InvalidError
from passdown.kinds.measure import layout, observations, rows, vitals
from passdown.kinds.measure.ledger import sound_data
from passdown.kinds.measure.rows import (
    ACTIONS,
    BASELINES,
    EVERY_NOUN,
    GOALS,
    NOUNS,
    WINDOWS,
    Row,
    time_of,
    without,
)
from passdown.store.store import Store

# Merges one value that both sides changed, given its name and (base, ours, theirs).
Rule = Callable[[str, Any, Any, Any], Any]
_TIMES = ("updated_at", "observed_at", "rechecked_at", vitals.UNDATED_AT)
_BOOKKEEPING = (*observations.KEYS, "history", "updated_at", "field")


def merge(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    """Merge two versions of a ledger. An empty document counts as a ledger without rows."""
    if (lone := one_sided(base, ours, theirs)) and (lone.data or ours.data == theirs.data):
        return lone
    old: Row = {}
    if base and base.data:
        with suppress(InvalidError):  # with no common origin, nothing counts as removed
            old = sound_data(base)
    left, right = (sound_data(s) if s.data else _emptied(old) for s in (ours, theirs))

    def settled(side: Side) -> tuple[Row, list[str]]:
        merger = _Merger(side)
        return merger.ledger(old, left, right), merger.conflicts

    return merge_json(base if old else None, ours, theirs, prefer, settled)


def _emptied(ledger: Row) -> Row:
    snapshot = vitals.empty() if "site" in ledger else {}
    return without(ledger, GOALS) | {"vitals": snapshot} | {section: [] for section in NOUNS}


def _object(value: Any) -> Row:
    return value if isinstance(value, dict) else {}


def _canonical(value: Any) -> str:
    """Make a comparison key that ignores the order of an object's keys."""
    if isinstance(value, dict):
        return repr(sorted((key, _canonical(item)) for key, item in value.items()))
    return repr([_canonical(item) for item in value] if isinstance(value, list) else value)


def _later(ours: Any, theirs: Any) -> Any:
    return max(ours, theirs, key=lambda at: (time_of({"at": at}, "at"), at is not ABSENT, str(at)))


class _Merger:
    """One pass, in which every true conflict is noted and goes to one side."""

    def __init__(self, side: Side) -> None:
        self.side = side
        self.conflicts: list[str] = []

    def conflict(self, name: str, ours: Any, theirs: Any) -> Any:
        self.conflicts.append(name)
        return ours if self.side == "ours" else theirs

    def members(self, name: str, sides: Sequence[Any], rule_for: Callable[[str], Rule]) -> Row:
        """Merge an object key by key, asking a rule only where the sides' changes differ."""

        def member(key: str, was: Any, mine: Any, other: Any) -> Any:
            if _same(was, mine):
                return other
            if _same(was, other):
                return mine
            if _same(mine, other):
                return min(mine, other, key=repr)
            return rule_for(key)(f"{name} {key}".strip(), was, mine, other)

        old, left, right = map(_object, sides)
        return merge_members(old, left, right, member)

    def plain(self, name: str, was: Any, mine: Any, other: Any) -> Any:
        value, conflicted = merge_value(was, mine, other, self.side)
        self.conflicts += [name] if conflicted else []
        return value

    def field_rule(self, key: str) -> Rule:
        return (lambda _, __, mine, other: _later(mine, other)) if key in _TIMES else self.plain

    def ledger(self, *sides: Row) -> Row:
        def rule_for(key: str) -> Rule:
            if key in EVERY_NOUN:
                return self.section
            return self.vitals if key == "vitals" else self.field_rule(key)

        return self.members("", sides, rule_for)

    def section(self, name: str, *sides: Any) -> list[Row]:
        by_id = [{} if side is ABSENT else {row["id"]: row for row in side} for side in sides]
        rules = {BASELINES: self.baseline, WINDOWS: self.window, GOALS: self.goal}
        rule = rules.get(name, self.row)
        merged = list(self.members(f"the {EVERY_NOUN[name]}", by_id, lambda _: rule).values())
        if name == BASELINES:
            merged = [dict(row) for row in merged]
            observations.renew_field_marks(merged)
        return rows.newest_actions(merged) if name == ACTIONS else merged

    def baseline(self, name: str, *sides: Any) -> Any:
        """Merge a baseline's observations as a set, so one that a side removed stays out."""
        old, left, right = map(_object, sides)
        if left and right and rows.topic(left) != rows.topic(right) and not old:
            return self.conflict(name, left, right)
        keyed = [{_canonical(o): o for o in observations.of(row)} for row in (old, left, right)]
        found = {
            k: min((side[k] for side in keyed if k in side), key=repr)
            for k in merge_set(*map(list, keyed))
        }
        kept = list(found.values())
        if left and right:
            bare = [without(row, *observations.KEYS, "history") for row in (old, left, right)]
            row = self.members(name, bare, self.field_rule)
        elif kept:
            row = left or right
        elif without(left or right, *_BOOKKEEPING) == without(old, *_BOOKKEEPING):
            return ABSENT
        else:
            return self.conflict(name, *sides[1:])
        if any(map(observations.is_sound, kept)):
            kept = [one for one in kept if not observations.is_invented(one)]
        return observations.with_observations(row, kept)

    def window(self, name: str, was: Any, mine: Any, other: Any) -> Any:
        if ABSENT not in (mine, other):
            statuses = {mine["status"], other["status"]} - {_object(was).get("status")}
            if len(statuses) == 2:
                status = {"status": "closed" if "closed" in statuses else "due"}
                mine, other = mine | status, other | status
        return self.row(name, was, mine, other)

    def goal(self, name: str, was: Any, mine: Any, other: Any) -> Any:
        """Merge a goal whole, so that no limit arises that neither side set. The newer wins."""
        if ABSENT in (mine, other):
            return self.conflict(name, mine, other)
        if _same(without(mine, "updated_at"), without(other, "updated_at")):
            return max(mine, other, key=lambda row: (time_of(row, "updated_at"), repr(row)))
        newer, older = _by_age(was, mine, other, "updated_at")
        if not newer:
            return self.conflict(name, mine, other)
        history = merge_set(*(_object(row).get("history") or [] for row in (was, mine, other)))
        lost = without(older, "id", "metric", "query_or_url", "label", "history")
        return newer | {"history": [*history, lost]}

    def row(self, name: str, was: Any, mine: Any, other: Any) -> Any:
        """Merge a row by field. Where both set one, the newer wins and the other is history."""
        if ABSENT in (mine, other):
            return self.conflict(name, mine, other)
        newer, older = _by_age(was, mine, other, "updated_at", "observed_at")
        lost = {}

        def disputed(key: str) -> Rule:
            def rule(name: str, *values: Any) -> Any:
                value, conflicted = merge_value(*values)
                if not conflicted:
                    return value
                if not newer:
                    return self.plain(name, *values)
                lost[key] = older.get(key)
                return newer.get(key, ABSENT)

            return self.field_rule(key) if key in _TIMES else rule

        merged = self.members(name, (was, mine, other), disputed)
        if lost:
            lost |= rows.present(updated_at=older.get("updated_at"))
            merged["history"] = [*(merged.get("history") or []), lost]
        return merged

    def vitals(self, name: str, *sides: Any) -> Row:
        def dated(key: str) -> Rule:
            def observation(name: str, *versions: Any) -> Any:
                return self.observation(name, versions, sides)

            def listed(name: str, *lists: Any) -> Any:
                if not all(one in (ABSENT, None) or vitals.are_rows(one) for one in lists):
                    return self.field_rule(name.rpartition(" ")[2])(name, *lists)
                keyed = [vitals.keyed(one if isinstance(one, list) else []) for one in lists]
                return list(self.members(name, keyed, lambda _: observation).values())

            def section(name: str, *versions: Any) -> Any:
                if not any(isinstance(version, dict) for version in versions[1:]):
                    return listed(name, *versions)
                if not all(one in (ABSENT, None) or isinstance(one, dict) for one in versions[1:]):
                    return self.plain(name, *versions)
                return self.members(name, versions, lambda _: listed)

            return observation if key == "gsc" else section

        return self.members(name, sides, dated)

    def observation(self, name: str, versions: Sequence[Any], snapshots: Sequence[Any]) -> Any:
        """Merge a vitals row: the newer stays whole, with the other in its history."""
        if not all(isinstance(version, dict) for version in versions[1:]):
            return self.conflict(name, *versions[1:])
        was, mine, other = (
            vitals.dated(row, _object(snapshot)) if row else {}
            for row, snapshot in zip(map(_object, versions), snapshots, strict=True)
        )
        newer, older = _by_age(was, mine, other, "observed_at")
        if not newer:
            return self.members(name, versions, self.field_rule)
        history = merge_set(*(row.get("history") or [] for row in (was, mine, other)))
        return newer | {"history": [*history, without(older, "history")]}


def _same(one: Any, other: Any) -> bool:
    """Tell whether two values are equal as JSON, in which 1 is not true."""
    return bool(one == other) and (repr(one) == repr(other) or _canonical(one) == _canonical(other))


def _by_age(was: Any, mine: Row, other: Row, *keys: str) -> tuple[Row, Row]:
    """Give the newer and the older row, if both came after the base, or else two empty rows."""
    older, newer = sorted((mine, other), key=lambda row: time_of(row, *keys))
    if time_of(_object(was), *keys) < time_of(older, *keys) < time_of(newer, *keys):
        return newer, older
    return {}, {}


MERGE = {layout.KIND: merge}
