"""Read a value, keep it among the observations of its baseline, and compare it with a limit."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

from passdown.formats import json_text, names
from passdown.formats.problems import InvalidError
from passdown.formats.text import one_line
from passdown.kinds.measure import rows
from passdown.kinds.measure.rows import UNAVAILABLE, Row, label_of, time_of, topic, without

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
_ESTIMATE = (  # left as text, since few values need it compiled
    rf"(?i)\W*(?:[a-z']+\W+){{0,2}}(?:{_GUESS}\b|(?:{_NEAR}\b[.:]? ?|[~≈≃∼～] ?){_AMOUNT})"
    rf"|{_AMOUNT}(?:.*(?:\b(?:{_GUESS}|est|or so|give or take|more or less)|[\d%-]ish)\W*$"
    r"|[\d.]* ?(?:%|m?s)? ?\?$|[\d.]*%? ?(?:-|–|to) ?[\d.]+ ?(?:%|m?s)$)"
)
# Text that is copied from a page or written for a reader may say anything.
_WORDING = re.compile(
    r"(?i)title|description|heading|h1|text|snippet|excerpt|answer|query|prompt|summary|note"
)
IF_MISSING = "If it could not be measured, use `passdown measure record` with --unavailable."
NO_FIELD = "Field: unavailable"
KEYS = ("value", "observed_at", "source", "tool", "receipt")
BOUNDS = {"max": "at most", "min": "at least"}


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


def is_sound(observation: Row) -> bool:
    """Tell whether it is a value with a source and a time."""
    backed = (observation.get("source") or "").strip() and observation.get("observed_at")
    return bool(backed) and has_value(observation)


def is_invented(observation: Row) -> bool:
    """Tell whether it is a value that lacks a source or a time."""
    return has_value(observation) and not is_sound(observation)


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
    same = value if json_text.is_number(value) else repr(plain(value))
    return observed_at(observation), same, observation.get("source")


def current(baseline: Row) -> Row:
    return {key: baseline[key] for key in KEYS if key in baseline}


def of(baseline: Row) -> list[Row]:
    """Give every observation, oldest first."""
    newest = [current(baseline)] if "value" in baseline or "observed_at" in baseline else []
    return sorted([*(baseline.get("history") or []), *newest], key=observed_at)


def with_observations(baseline: Row, observations: Iterable[Row]) -> Row:
    """Give the row with these observations.

    A sourced value removes those that have no source. A gap leads only while there is no value.
    """
    ordered = sorted(observations, key=observed_at)
    if any(map(is_sound, ordered)):
        ordered = [one for one in ordered if not is_invented(one)]
    newest = max(reversed(ordered), key=has_value, default={})
    history = [one for one in ordered if one is not newest]
    stale = [key for key in (*KEYS, "history") if key not in newest]
    return without(baseline, *stale) | newest | rows.present(history=history)


def new_id(row: Row, taken: Collection[str]) -> str:
    """Give an id for a new baseline. Every branch makes the same, so their rows merge."""
    metric, subject, label = rows.series_key(row)
    id = ":".join(names.slug(part) for part in (metric, subject, label) if part)
    return f"{id}-{names.short_hash(repr(rows.series_key(row)))}" if id in taken else id


def has_field_value(baselines: Iterable[Row]) -> bool:
    return any(label_of(row) == "Field" and has_value(row) for row in baselines)


def mark_missing_field(baselines: Sequence[Row]) -> None:
    """Say on each Lab row of one topic whether Field data is missing."""
    for row in (row for row in baselines if label_of(row) == "Lab"):
        if not has_field_value(baselines):
            row.setdefault("field", NO_FIELD)
        elif row.get("field") == NO_FIELD:
            del row["field"]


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


def bound_of(goal: Row) -> str:
    return "max" if "max" in goal else "min"


def goal_wording(goal: Row) -> str:
    return f"{BOUNDS[bound_of(goal)]} {shown(goal[bound_of(goal)])}"


def allows(goal: Row, value: Any) -> bool:
    """Tell whether the value is a number within the limit. The limit itself is within."""
    if not json_text.is_number(value):
        return False
    return bool(value <= goal["max"] if "max" in goal else value >= goal["min"])
