"""Three-way merges of plain values: mappings by key, and lists as sets."""

import json
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Literal, TypeVar

Side = Literal["ours", "theirs"]
Key = TypeVar("Key", bound=Hashable)
Path = tuple[str, ...]  # the keys that lead to a value

# Stands for a field or row that one version does not have.
ABSENT: Any = type("Absent", (), {"__repr__": lambda _: "absent"})()


def lone_change(base: Any, ours: Any, theirs: Any, otherwise: Any = None) -> Any:
    """Give the changed version where only one side changed or both agree, and else `otherwise`."""
    if theirs in (base, ours):
        return ours
    return theirs if ours == base else otherwise


def merge_keys(base: Sequence[Key], ours: Sequence[Key], theirs: Sequence[Key]) -> list[Key]:
    """List every key of either side once, each addition after the key that it followed."""
    for changed, other in ((ours, theirs), (theirs, ours)):
        if other in (base, changed):
            return list(dict.fromkeys([*changed, *other]))
    first, second = sorted((ours, theirs), key=lambda side: (_in_order(base, side), repr(side)))
    known = set(first)
    following: dict[Any, list[Key]] = {}
    anchor = ABSENT
    for key in dict.fromkeys(second):
        if key in known:
            anchor = key
        else:
            following.setdefault(anchor, []).append(key)
    merged = following.get(ABSENT, [])
    for key in dict.fromkeys(first):
        merged += [key, *following.get(key, [])]
    return merged


def _in_order(base: Sequence[Key], side: Sequence[Key]) -> bool:
    shared = set(base) & set(side)
    return [key for key in base if key in shared] == [key for key in side if key in shared]


def merge_set(base: Sequence[Any], ours: Sequence[Any], theirs: Sequence[Any]) -> list[Any]:
    """Merge lists as sets: what either side added is in, and what either removed is out."""
    old, left, right = ({repr(item): item for item in side} for side in (base, ours, theirs))
    items, removed = right | left, old.keys() - (left.keys() & right.keys())
    keys = merge_keys(list(old), list(left), list(right))
    return [items[key] for key in keys if key not in removed]


def merge_fields(
    base: Mapping[str, Any], ours: Mapping[str, Any], theirs: Mapping[str, Any], prefer: Side | None
) -> tuple[dict[str, Any], list[str]]:
    """Merge three mappings, and list the keys whose values conflict."""
    merger = Merger()
    merged, _ = merger.outcome((base, ours, theirs), prefer or "ours")
    return merged, list(dict.fromkeys(at[0] for at in merger.conflicts))


def canonical(value: Any) -> str:
    """Make a comparison key in which the order of an object's keys does not count."""
    return json.dumps(value, sort_keys=True, default=repr)


def is_same(one: Any, other: Any) -> bool:
    """Tell whether two values are equal as JSON, in which 1 is not true."""
    return bool(one == other) and canonical(one) == canonical(other)


class Merger:
    """Merges a JSON value. A format states its own rules by overriding `both_changed`."""

    def __init__(self) -> None:
        self.winner: Side = "ours"
        self.conflicts: list[Path] = []

    def outcome(self, sides: Sequence[Any], winner: Side) -> tuple[Any, list[str]]:
        """Merge (base, ours, theirs), and name the true conflicts, which all go to one side."""
        self.winner, self.conflicts = winner, []
        merged = self.both_changed((), *sides)
        return merged, [f"the value of `{'.'.join(at)}`" for at in self.conflicts]

    def members(
        self, at: Path, sides: Sequence[Any], rule: Callable[..., Any] | None = None
    ) -> dict[str, Any]:
        """Merge objects key by key, asking the rule only where the sides' changes differ."""

        def member(key: str, was: Any, mine: Any, other: Any) -> Any:
            if is_same(mine, other):  # a side may have put its keys in another order
                return min(mine, other, key=lambda side: (repr(side) == repr(was), repr(side)))
            if is_same(was, mine) or is_same(was, other):
                return other if is_same(was, mine) else mine
            return (rule or self.both_changed)((*at, key), was, mine, other)

        objects = [side if isinstance(side, dict) else {} for side in sides]
        keys = merge_keys(*map(list, objects))
        merged = {key: member(key, *(each.get(key, ABSENT) for each in objects)) for key in keys}
        return {key: value for key, value in merged.items() if value is not ABSENT}

    def both_changed(self, at: Path, was: Any, mine: Any, other: Any) -> Any:
        if isinstance(mine, dict) and isinstance(other, dict):
            return self.members(at, (was, mine, other))
        if isinstance(mine, list) and isinstance(other, list):
            return merge_set(was if isinstance(was, list) else [], mine, other)
        return self.conflict(at, mine, other)

    def conflict(self, at: Path, mine: Any, other: Any) -> Any:
        self.conflicts.append(at)
        return mine if self.winner == "ours" else other
