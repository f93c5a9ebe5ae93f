"""Read a value, keep it among the observations of its baseline, and judge it by a goal."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from passdown.formats import json_text, names
from passdown.formats.problems import InvalidError
from passdown.formats.text import one_line
from passdown.kinds.measure import rows
from passdown.kinds.measure.rows import (
    NO_FIELD,
    UNAVAILABLE,
    Row,
    label_of,
    time_of,
    topic,
    without,
)

Value = str | int | float | bool | Decimal

_NUMBER = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")
_GROUPED = re.compile(r"[-+]?[0-9.]*[0-9](?:[,_' ][0-9.]+)+")
_NOT_VALUES = {"", "nan", "inf", "infinity", "null", "none", "undefined", "n/a", "unavailable"}
_LONGEST = 500
_AMOUNT = (
    r"[-+#$€£]?(?:\.?\d|(?:an? )?(?:half|third|quarter|dozen|one|two|three|four|five|six|seven"
    r"|eight|nine|ten|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million)\b)"
)
_GUESS = (
    r"(?:roughly|approx\w*|estimate[ds]?|guess\w*|assum\w+|typical(?:ly)?|probably|presumably"
    r"|likely|maybe|perhaps|ballpark)"
)
# These are ordinary words too, so they count only just before an amount.
_NEAR = r"(?:about|around|circa|ca?|est|nearly|almost|close to|usually|say|between)"
_ESTIMATE = (  # left as text, since every `check` loads this module
    rf"(?i)\W*(?:[a-z']+\W+){{0,2}}(?:{_GUESS}\b|(?:{_NEAR}\b[.:]? ?|[~≈≃∼～] ?){_AMOUNT})"
    rf"|{_AMOUNT}(?:.*(?:\b(?:{_GUESS}|est|or so|give or take|more or less)|[\d%-]ish)\W*$"
    r"|[\d.]* ?(?:%|m?s)? ?\?$|[\d.]*%? ?(?:-|–|to) ?[\d.]+ ?(?:%|m?s)$)"
)
# Text that is copied from a page or written for a reader may say anything.
_WORDING = re.compile(
    r"(?i)title|description|heading|h1|text|snippet|excerpt|answer|query|prompt|summary|note"
)
IF_MISSING = "If it could not be measured, use `passdown measure record` with --unavailable."
KEYS = ("value", "observed_at", "source", "tool", "receipt")
BOUNDS = {"max": "at most", "min": "at least"}


def is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def is_gap(value: Any) -> bool:
    """Tell whether this stands for data that was missing."""
    if isinstance(value, str):
        return value in (UNAVAILABLE, NO_FIELD) or value.strip().lower() in _NOT_VALUES
    return value in (None, [])


def ambiguity(value: Any) -> str:
    grouped = isinstance(value, str) and _GROUPED.fullmatch(value.strip()[:_LONGEST])
    return "can be read as more than one number" if grouped else ""


def is_estimate(value: Any, name: str) -> bool:
    """Tell whether the text given for this metric or key is a guess, as `roughly 3%` is."""
    is_figure = isinstance(value, str) and not _WORDING.search(name)
    return is_figure and bool(re.match(_ESTIMATE, one_line(value, _LONGEST)))


def parse_value(value: Value) -> Value:
    """Give a number or a truth value where the text spells one, or else the text."""
    if not isinstance(value, Value):
        raise InvalidError(f"{one_line(repr(value), 80)} is not a number or a text", IF_MISSING)
    text = one_line(str(value)).replace("−", "-")
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if text.lower().lstrip("+-") in _NOT_VALUES:
        raise InvalidError(f"{text!r} is not a measured value", IF_MISSING)
    if len(text) > _LONGEST:
        raise InvalidError(f"a value may have {_LONGEST} characters", "Record one figure.")
    if fault := ambiguity(text):
        message = f"{text!r} {fault}"
        raise InvalidError(message, "Write it with a decimal point and no separators, as 1234.5.")
    if not _NUMBER.fullmatch(text):
        return text
    if math.isinf(float(text)):
        raise InvalidError(f"{one_line(text, 40)} is too large a number", IF_MISSING)
    return int(text) if text.lstrip("+-").isdigit() else Decimal(text)


def difference(start: Any, latest: Any) -> Any:
    """`latest` less `start` in decimal arithmetic, or None unless both are numbers."""
    if is_number(plain(start)) and is_number(plain(latest)):
        return plain(latest - start)
    return None


def plain(value: Any) -> Any:
    """Give the value with floats for its decimals. One that no float holds becomes text."""
    return json_text.mapped(value, _as_float)


def _as_float(value: Any) -> Any:
    if isinstance(value, Decimal):
        return float(value) if math.isfinite(float(value)) else str(value)
    return value


def shown(value: Any, label: str = "") -> str:
    if is_gap(value):
        return NO_FIELD if label == "Field" else "unavailable"
    return one_line(value if isinstance(value, str) else json_text.serialize(value), 120)


def observed_at(observation: Row) -> datetime:
    return time_of(observation, "observed_at")


def has_value(observation: Row) -> bool:
    return not is_gap(observation.get("value"))


def is_invented(observation: Row) -> bool:
    """Tell whether it is a value that lacks a source or a time."""
    backed = (observation.get("source") or "").strip() and observation.get("observed_at")
    return not backed and has_value(observation)


def is_sound(observation: Row) -> bool:
    """Tell whether it is a value with a source and a time."""
    return has_value(observation) and not is_invented(observation)


def has_receipt(observation: Row) -> bool:
    """Tell whether it has a receipt for this very value, and not one left by a hand edit."""
    receipt = observation.get("receipt")
    return bool(receipt and receipt.get("value") == observation.get("value"))


def evidence(observation: Row) -> str:
    """Say what backs a value: `receipt`, `reported`, `unsourced` or `unavailable`."""
    if not is_sound(observation):
        return "unsourced" if has_value(observation) else "unavailable"
    return "receipt" if has_receipt(observation) else "reported"


def identity(observation: Row) -> tuple[datetime, Any, Any]:
    """Make a key that copies of an observation share, however its time and number are written."""
    value = observation.get("value")
    same = value if is_number(value) else repr(plain(value))
    return observed_at(observation), same, observation.get("source")


def current(baseline: Row) -> Row:
    return {key: baseline[key] for key in KEYS if key in baseline}


def of(baseline: Row) -> list[Row]:
    """Give every observation, oldest first."""
    newest = [current(baseline)] if "value" in baseline or "observed_at" in baseline else []
    return sorted([*(baseline.get("history") or []), *newest], key=observed_at)


def with_observations(baseline: Row, observations: Iterable[Row]) -> Row:
    """Give the row with these observations. A gap leads it only while there is no value at all."""
    ordered = sorted(observations, key=observed_at)
    if not ordered:
        return without(baseline, *KEYS, "history")
    newest = max(reversed(ordered), key=lambda one: (has_value(one), not is_invented(one)))
    history = [one for one in ordered if one is not newest]
    stale = [key for key in (*KEYS, "history") if key not in newest]
    return without(baseline, *stale) | newest | ({"history": history} if history else {})


def lacks_label(row: Row) -> bool:
    """Tell whether a Fig ledger must refuse this row for not saying Lab or Field."""
    return rows.is_speed(row["metric"]) and not label_of(row)


def new_id(row: Row, taken: Collection[str]) -> str:
    """Give an id for a new baseline. Every branch makes the same, so their rows merge."""
    metric, subject, label = rows.series_key(row)
    id = ":".join(names.slug(part) for part in (metric, subject, label) if part)
    return f"{id}-{names.short_hash(repr(rows.series_key(row)))}" if id in taken else id


def has_field_value(baselines: Iterable[Row]) -> bool:
    return any(label_of(row) == "Field" and has_value(row) for row in baselines)


def mark_missing_field(baselines: Sequence[Row]) -> list[Row]:
    """Say on each Lab row of one topic whether Field data is missing. Returns those changed."""
    measured = has_field_value(baselines)
    changed = []
    for row in baselines:
        if label_of(row) == "Lab" and row.get("field") == (NO_FIELD if measured else None):
            changed.append(row)
            if measured:
                del row["field"]
            else:
                row["field"] = NO_FIELD
    return changed


def renew_field_marks(baselines: Iterable[Row]) -> None:
    """After a merge or an undo, correct the marks in each topic that has any."""
    for related in by_topic(baselines).values():
        if any("field" in row for row in related):
            mark_missing_field(related)


def by_topic(listed: Iterable[Row]) -> dict[tuple[str, str], list[Row]]:
    grouped: dict[tuple[str, str], list[Row]] = {}
    for row in listed:
        grouped.setdefault(topic(row), []).append(row)
    return grouped


def watches(window: Row, baseline: Row) -> bool:
    return topic(window) == topic(baseline) and label_of(window) in ("", label_of(baseline))


def rechecks(window: Row, observations: Iterable[Row], early: bool = False) -> list[Row]:
    """List the values that may close the window: from its end on, or `early`, from its start."""
    since = time_of(window, "starts_at" if early else "ends_at")
    return [one for one in observations if is_sound(one) and observed_at(one) >= since]


def first_recheck(window: Row, baseline: Row, new: Iterable[Row]) -> Row | None:
    """Find a value from the window's end on, or else a new one from within it."""
    return next(iter(rechecks(window, of(baseline)) or rechecks(window, new, early=True)), None)


def start_and_latest(baseline: Row, window: Row | None = None) -> tuple[Row | None, Row | None]:
    """Give the value when the window opened, or else the first one; and the newest value."""
    values = list(filter(is_sound, of(baseline)))
    if not values:
        return None, None
    opened = time_of(window or {}, "starts_at")
    earlier = [one for one in values if observed_at(one) <= opened]
    return earlier[-1] if earlier else values[0], values[-1]


def goal_id(about: Row) -> str:
    """Give a goal's id. Every branch makes the same one, and no other subject shares it."""
    return f"goal:{new_id(about, ())}-{names.short_hash(repr(rows.series_key(about)))}"


def bound_of(goal: Row) -> str:
    return "max" if "max" in goal else "min"


def goal_wording(goal: Row) -> str:
    return f"{BOUNDS[bound_of(goal)]} {shown(goal[bound_of(goal)])}"


def allows(goal: Row, value: Any) -> bool:
    """Tell whether the value is a number within the limit. The limit itself is within."""
    if not is_number(value):
        return False
    return bool(value <= goal["max"] if "max" in goal else value >= goal["min"])


def is_loosened(before: Row, after: Row) -> bool:
    """Tell whether the goal now allows a value that it did not."""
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
        return start_and_latest(self.baseline)[1]

    @property
    def status(self) -> str:
        if (latest := self.latest) is None:
            return "unmeasured"
        if not allows(self.goal, latest["value"]):
            return "missed"
        return "unmeasured" if self._is_outdated else "met"

    @property
    def _is_outdated(self) -> bool:
        """Tell whether a gap, or a value with no source, came after the latest value."""
        newest = (self.baseline, of(self.baseline)[-1])
        return not all(map(is_sound, newest))

    def __str__(self) -> str:
        name, goal = rows.title(self.about), f"its goal of {goal_wording(self.goal)}"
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
    set_for = by_topic(goals)
    measured = by_topic(baselines) if set_for else {}
    for about, related in set_for.items():
        ordered = sorted(measured.get(about, ()), key=observed_at)
        ordered.sort(key=is_sound)
        newest = {rows.label_of(row): row for row in ordered}  # where two ids share one series
        claimed = {rows.label_of(goal) for goal in related}
        for goal in related:
            label = rows.label_of(goal)
            labels = {label} if label else {""} | (newest.keys() - claimed)
            for baseline in [newest[one] for one in sorted(labels & newest.keys())] or [{}]:
                yield Verdict(goal, baseline)
