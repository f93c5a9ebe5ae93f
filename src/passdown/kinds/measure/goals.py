"""A goal is a limit for one metric and subject. The newest value meets it or misses it."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from passdown.formats import names
from passdown.kinds.measure import observations, rows
from passdown.kinds.measure.rows import Row
from passdown.kinds.measure.values import is_number, shown

BOUNDS = {"max": "at most", "min": "at least"}


def new_id(about: Row) -> str:
    """A goal's id. Every branch makes the same one, and no other subject shares it."""
    return f"goal:{observations.new_id(about, ())}-{names.short_hash(repr(rows.series_key(about)))}"


def bound_of(goal: Row) -> str:
    return "max" if "max" in goal else "min"


def wording(goal: Row) -> str:
    return f"{BOUNDS[bound_of(goal)]} {shown(goal[bound_of(goal)])}"


def allows(goal: Row, value: Any) -> bool:
    """Whether the value is a number within the limit. The limit itself is within."""
    if not is_number(value):
        return False
    return bool(value <= goal["max"] if "max" in goal else value >= goal["min"])


def is_loosened(before: Row, after: Row) -> bool:
    """Whether the goal now allows a value that it did not."""
    bound = bound_of(after)
    return bound != bound_of(before) or not allows(before, after[bound])


class Verdict(NamedTuple):
    """A goal beside one baseline that it holds for. The baseline is empty if there is none."""

    goal: Row
    baseline: Row

    @property
    def about(self) -> Row:
        return self.baseline or self.goal

    @property
    def latest(self) -> Row | None:
        return observations.start_and_latest(self.baseline)[1]

    @property
    def status(self) -> str:
        if (latest := self.latest) is None:
            return "unmeasured"
        if not allows(self.goal, latest["value"]):
            return "missed"
        return "unmeasured" if self._is_outdated else "met"

    @property
    def _is_outdated(self) -> bool:
        """Whether a gap, or a value with no source, came after the latest value."""
        newest = (self.baseline, observations.of(self.baseline)[-1])
        return not all(map(observations.is_sound, newest))

    def __str__(self) -> str:
        name, goal = rows.title(self.about), f"its goal of {wording(self.goal)}"
        if (latest := self.latest) is None:
            return f"{name} has no value yet for {goal}"
        value, day = shown(latest["value"]), rows.minute(latest["observed_at"])[:10]
        value = value if is_number(latest["value"]) else f"`{value}`, not a number"
        if self.status == "unmeasured":
            return f"{name} has no current value for {goal}: it was {value} ({day})"
        verb = "meets" if self.status == "met" else "misses"
        since = "; a later reading was unavailable" if self._is_outdated else ""
        return f"{name} {verb} {goal}: it is {value} ({day}{since})"


def verdicts(goals: Iterable[Row], baselines: Iterable[Row]) -> Iterator[Verdict]:
    """Judge each goal. One without a label holds for each label that has no goal of its own."""
    by_topic = observations.by_topic(goals)
    measured = observations.by_topic(baselines) if by_topic else {}
    for topic, related in by_topic.items():
        ordered = sorted(measured.get(topic, ()), key=observations.observed_at)
        ordered.sort(key=observations.is_sound)
        newest = {rows.label_of(row): row for row in ordered}  # where two ids share one series
        claimed = {rows.label_of(goal) for goal in related}
        for goal in related:
            label = rows.label_of(goal)
            labels = {label} if label else {""} | (newest.keys() - claimed)
            for baseline in [newest[one] for one in sorted(labels & newest.keys())] or [{}]:
                yield Verdict(goal, baseline)
