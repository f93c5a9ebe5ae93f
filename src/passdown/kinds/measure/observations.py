"""A baseline is its newest observation, with all the others in `history`."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

from passdown.formats import names
from passdown.kinds.measure import rows
from passdown.kinds.measure.rows import NO_FIELD, Row, label_of, time_of, topic, without
from passdown.kinds.measure.values import is_gap, is_number, plain

KEYS = ("value", "observed_at", "source", "tool", "receipt")


def observed_at(observation: Row) -> datetime:
    return time_of(observation, "observed_at")


def has_value(observation: Row) -> bool:
    return not is_gap(observation.get("value"))


def is_invented(observation: Row) -> bool:
    """Whether it is a value that lacks a source or a time."""
    backed = (observation.get("source") or "").strip() and observation.get("observed_at")
    return not backed and has_value(observation)


def is_sound(observation: Row) -> bool:
    """Whether it is a value with a source and a time."""
    return has_value(observation) and not is_invented(observation)


def has_receipt(observation: Row) -> bool:
    """Whether it has a receipt for this very value, and not one left by a hand edit."""
    receipt = observation.get("receipt")
    return bool(receipt and receipt.get("value") == observation.get("value"))


def evidence(observation: Row) -> str:
    """What backs a value: `receipt`, `reported`, `unsourced` or `unavailable`."""
    if not is_sound(observation):
        return "unsourced" if has_value(observation) else "unavailable"
    return "receipt" if has_receipt(observation) else "reported"


def fault(observation: Row, sources: Collection[str], now: datetime | None = None) -> str:
    """Why the ledger would not take this observation, or nothing."""
    source = (observation.get("source") or "").strip()
    if is_invented(observation):
        return "has no `observed_at` time" if source else "has no source"
    if source not in sources and has_value(observation):
        return f"has the unlisted source {source!r}"
    if now and rows.is_future(observed_at(observation), now):
        return "is dated in the future"
    return ""


def identity(observation: Row) -> tuple[datetime, Any, Any]:
    """A key that two copies of an observation share, however its time and number are written."""
    value = observation.get("value")
    same = value if is_number(value) else repr(plain(value))
    return observed_at(observation), same, observation.get("source")


def current(baseline: Row) -> Row:
    return {key: baseline[key] for key in KEYS if key in baseline}


def of(baseline: Row) -> list[Row]:
    """Every observation, oldest first."""
    newest = [current(baseline)] if "value" in baseline or "observed_at" in baseline else []
    return sorted([*(baseline.get("history") or []), *newest], key=observed_at)


def with_observations(baseline: Row, observations: Iterable[Row]) -> Row:
    """The row with these observations. A gap leads it only while there is no value at all."""
    ordered = sorted(observations, key=observed_at)
    if not ordered:
        return without(baseline, *KEYS, "history")
    newest = max(reversed(ordered), key=lambda one: (has_value(one), not is_invented(one)))
    history = [one for one in ordered if one is not newest]
    stale = [key for key in (*KEYS, "history") if key not in newest]
    return without(baseline, *stale) | newest | ({"history": history} if history else {})


def lacks_label(row: Row) -> bool:
    """Whether a Fig ledger must refuse this row for not saying Lab or Field."""
    return rows.is_speed(row["metric"]) and not label_of(row)


def new_id(row: Row, taken: Collection[str]) -> str:
    """An id for a new baseline. Every branch makes the same, so their rows merge."""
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
    """The values that may close the window: those from its end on, or `early`, from its start."""
    since = time_of(window, "starts_at" if early else "ends_at")
    return [one for one in observations if is_sound(one) and observed_at(one) >= since]


def start_and_latest(baseline: Row, window: Row | None = None) -> tuple[Row | None, Row | None]:
    """The value when the window opened, or else the first one; and the newest value."""
    values = list(filter(is_sound, of(baseline)))
    if not values:
        return None, None
    opened = time_of(window or {}, "starts_at")
    earlier = [one for one in values if observed_at(one) <= opened]
    return earlier[-1] if earlier else values[0], values[-1]
