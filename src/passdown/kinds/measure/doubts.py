"""Figures that no write may bring in. Where a ledger holds one already, `check` warns of it."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from passdown.formats.text import bare_key
from passdown.kinds.measure import observations, rows, values, vitals
from passdown.kinds.measure.rows import BASELINES, UNAVAILABLE, Location, Row, time_of

NEEDS_LABEL = 'Add "label": "Lab" or "label": "Field" to the row.'
_MEASURE = f"Give the figure as it was observed. {values.IF_MISSING}"
_CONNECT = (
    'If it was really retrieved, give `measure apply` {"vitals": {"gsc": {"status": "connected"}}}.'
)
_SEARCH_CONSOLE = re.compile(r"(?i)(?<![a-z])gsc|search.?console")


class Doubt(NamedTuple):
    code: str
    message: str
    hint: str


def of_observation(data: Row, metric: str, observation: Row) -> Doubt | None:
    """Say why this value of a metric cannot have been observed, if it cannot."""
    value = observation.get("value")
    if values.is_estimate(value, metric):
        return Doubt("estimate", "is an estimate, not an observed value", _MEASURE)
    is_off = "site" in data and (data["vitals"].get("gsc") or {}).get("status") == UNAVAILABLE
    if is_off and observations.has_value(observation) and _is_of_gsc(metric, observation):
        return Doubt("gsc-unavailable", f"is from Search Console, which is {UNAVAILABLE}", _CONNECT)
    return None


def _is_of_gsc(metric: str, observation: Row) -> bool:
    source = observation.get("source")
    if source == "agent_recorded" and bare_key(metric) in map(bare_key, vitals.SEARCH_CONSOLE_KEYS):
        return True  # no page shows these
    return bool(_SEARCH_CONSOLE.search(f"{metric} {source} {observation.get('tool')}"))


def of_vitals(data: Row, path: Sequence[str], value: Any) -> Doubt | None:
    """Say what is wrong with the figures that stand at this place in the vitals, if anything."""
    for keys, figure, labelled in _figures(value, tuple(path), labelled=False):
        if values.is_estimate(figure, keys[-1]):
            return Doubt("estimate", f"`{keys[-1]}` is an estimate", _MEASURE)
        speed = next(filter(rows.is_speed, keys), "") if "site" in data else ""
        is_figure = str(figure)[:1].isdigit() and not keys[-1].endswith("_at")
        if speed and is_figure and not (labelled or rows.labels_in([*keys, figure])):
            return Doubt("unlabelled-speed", f"`{speed}` is not labelled Lab or Field", NEEDS_LABEL)
    return None


def _figures(
    value: Any, keys: tuple[str, ...], labelled: bool
) -> Iterator[tuple[tuple[str, ...], Any, bool]]:
    """Yield each plain value, with the keys above it and whether a label stands beside it."""
    if isinstance(value, dict):
        labelled = labelled or bool(labels_of(value))
        keys += (value["metric"],) if isinstance(value.get("metric"), str) else ()
        for key, item in rows.without(value, "history").items():
            yield from _figures(item, (*keys, key), labelled)
    elif isinstance(value, list):
        for item in value:
            yield from _figures(item, keys, labelled)
    else:
        yield keys, value, labelled


def labels_of(row: Row) -> Row:
    """Pick out the fields that call a row's figures Lab or Field."""
    return {
        key: text
        for key, text in row.items()
        if isinstance(text, str) and (rows.labels_in if key == "label" else rows.is_label)(text)
    }


def in_ledger(data: Row) -> Iterator[tuple[Location, str, str, str]]:
    """Yield each stored doubt as its location, code, message and hint."""
    since = time_of(data["vitals"].get("gsc") or {}, "observed_at")
    for position, row in enumerate(data[BASELINES]):
        doubt = of_observation(data, row["metric"], row)
        # Search Console may have been connected when an earlier value was stored.
        if doubt and (doubt.code == "estimate" or observations.observed_at(row) >= since):
            message = f"the value of {row['id']} {doubt.message}"
            yield (BASELINES, position, "value"), doubt.code, message, doubt.hint
    yield from in_vitals(data)


def in_vitals(data: Row) -> Iterator[tuple[Location, str, str, str]]:
    for section, name, listed in vitals.lists(data["vitals"]):
        for position, row in enumerate(listed):
            if doubt := of_vitals(data, (section, name), row):
                message = f"{vitals.key_of(row)[:80]}: {doubt.message}"
                yield ("vitals", section, name, position), doubt.code, message, doubt.hint
