"""What a Fig ledger accepts with a warning, on the write that brings it and in `check`."""

from collections.abc import Iterator
from typing import Any

from passdown.kinds.measure import observations, rows, vitals
from passdown.kinds.measure.rows import BASELINES, UNAVAILABLE, Location, Row, time_of

Doubt = tuple[Location, str, str, str]  # where, and a problem's code, message and hint
NEEDS_LABEL = 'Add "label": "Lab" or "label": "Field" to the row.'
_CONNECT = (
    'If it was really retrieved, give `measure apply` {"vitals": {"gsc": {"status": "connected"}}}.'
)


def doubts(data: Row) -> Iterator[Doubt]:
    if "site" not in data:
        return
    yield from _while_unavailable(data)
    for section, name, listed in vitals.lists(data["vitals"]):
        for position, row in enumerate(listed):
            if keys := ", ".join(dict.fromkeys(_unlabelled_speeds(row, name))):
                message = f"{keys} of {vitals.key_of(row)[:80]} is not labelled Lab or Field"
                yield ("vitals", section, name, position), "unlabelled-speed", message, NEEDS_LABEL


def _while_unavailable(data: Row) -> Iterator[Doubt]:
    """Find Search Console values that are no older than the word that it is not connected."""
    gsc = data["vitals"].get("gsc") or {}
    if gsc.get("status") != UNAVAILABLE:
        return
    since = time_of(gsc, "observed_at")
    for position, row in enumerate(data[BASELINES]):
        from_gsc = row.get("source") == "gsc" and observations.has_value(row)
        if from_gsc and observations.observed_at(row) >= since:
            message = f"{row['id']} has a value from Search Console, which is {UNAVAILABLE}"
            yield (BASELINES, position, "source"), "gsc-unavailable", message, _CONNECT


def _unlabelled_speeds(value: Any, name: str, speed: str = "") -> Iterator[str]:
    """The speed keys with a figure that no key, text or `label` around it calls Lab or Field."""
    speed = speed or (name if rows.is_speed(name) else "")
    if rows.labels_in(name):
        return
    if isinstance(value, dict):
        texts = (item for item in value.values() if isinstance(item, str))
        if not rows.labels_in(value.get("label")) and not any(map(rows.is_label, texts)):
            for key, item in rows.without(value, "history").items():
                yield from _unlabelled_speeds(item, key, speed)
    elif isinstance(value, list):
        for item in value:
            yield from _unlabelled_speeds(item, name, speed)
    elif speed and str(value)[:1].isdigit() and not (name.endswith("_at") or rows.labels_in(value)):
        yield speed
