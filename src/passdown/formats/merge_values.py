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


def merge_members(
    base: Mapping[Key, Any],
    ours: Mapping[Key, Any],
    theirs: Mapping[Key, Any],
    merge: Callable[[Key, Any, Any, Any], Any],
) -> dict[Key, Any]:
    """Merge each key with `merge(key, base, ours, theirs)`. ABSENT is a missing member."""
    merged = (
        (key, merge(key, *(side.get(key, ABSENT) for side in (base, ours, theirs))))
        for key in merge_keys(list(base), list(ours), list(theirs))
    )
    return {key: value for key, value in merged if value is not ABSENT}


def merge_set(base: Sequence[Any], ours: Sequence[Any], theirs: Sequence[Any]) -> list[Any]:
    """Merge lists as sets: what either side added is in, and what either removed is out."""
    old, left, right = ({repr(item): item for item in side} for side in (base, ours, theirs))
    return list(merge_members(old, left, right, lambda _, *sides: merge_value(*sides)[0]).values())


def merge_value(base: Any, ours: Any, theirs: Any, prefer: Side | None = None) -> tuple[Any, bool]:
    """Merge one value, and say whether it conflicts. A conflict takes the side of `prefer`."""
    if repr(theirs) in (repr(base), repr(ours)):
        return ours, False
    if repr(ours) == repr(base):
        return theirs, False
    if isinstance(ours, list) and isinstance(theirs, list):
        return merge_set(base if isinstance(base, list) else [], ours, theirs), False
    if isinstance(ours, dict) and isinstance(theirs, dict):
        value, disputed = merge_fields(base if isinstance(base, dict) else {}, ours, theirs, prefer)
        return value, bool(disputed)
    return (theirs if prefer == "theirs" else ours), True


def merge_fields(
    base: Mapping[str, Any], ours: Mapping[str, Any], theirs: Mapping[str, Any], prefer: Side | None
) -> tuple[dict[str, Any], list[str]]:
    """Merge three mappings, and list the keys whose values conflict."""
    disputed = []

    def field(key: str, was: Any, mine: Any, other: Any) -> Any:
        value, conflicted = merge_value(was, mine, other, prefer)
        if conflicted:
            disputed.append(key)
        return value

    return merge_members(base, ours, theirs, field), disputed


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
            if is_same(mine, other):
                return min(mine, other, key=repr)
            if is_same(was, mine) or is_same(was, other):
                return other if is_same(was, mine) else mine
            return (rule or self.both_changed)((*at, key), was, mine, other)

        old, left, right = (side if isinstance(side, dict) else {} for side in sides)
        return merge_members(old, left, right, member)

    def both_changed(self, at: Path, was: Any, mine: Any, other: Any) -> Any:
        if isinstance(mine, dict) and isinstance(other, dict):
            return self.members(at, (was, mine, other))
        value, conflicted = merge_value(was, mine, other)
        return self.conflict(at, mine, other) if conflicted else value

    def conflict(self, at: Path, mine: Any, other: Any) -> Any:
        self.conflicts.append(at)
        return mine if self.winner == "ours" else other
