"""Find the rows of the vitals that recheck a window."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from passdown.kinds.measure import rows, vitals
from passdown.kinds.measure.rows import Row, time_of
from passdown.kinds.measure.values import is_gap

_NAMING_KEYS = ("query", "prompt", "url", "page")
_NOT_MEASURED = (*_NAMING_KEYS, *vitals.STAMPS, "id", "tool", "source", "label", "history")
_FILLERS = {"ms", "s", "p", "kb", "pct", "score", "count", "rate", "get", "page", "lab", "field"}


def recheck(window: Row, before: Row, after: Row) -> datetime | None:
    """When the vitals saw the window's metric again: from its end on, or anew from its start."""
    known = set(_sightings(window, before))
    since = {True: time_of(window, "ends_at"), False: time_of(window, "starts_at")}
    return min((at for at in _sightings(window, after) if at >= since[at in known]), default=None)


def _sightings(window: Row, snapshot: Row) -> Iterator[datetime]:
    """The times of the rows that have the window's subject and a word of its metric."""
    metric, subject, label = rows.series_key(window)
    wanted, gsc = set(rows.words_of(metric)) - _FILLERS, snapshot.get("gsc") or {}
    listed: list[tuple[str, list[Row], Row]]
    listed = [(name, found, {}) for _, name, found in vitals.lists(snapshot)]
    listed += [("", found, gsc) for found in gsc.values() if vitals.are_rows(found)]
    for name, found, holder in listed:
        for row in found:
            if subject not in (rows.topic({"query_or_url": row.get(k)})[1] for k in _NAMING_KEYS):
                continue
            measured = " ".join(_measured(rows.without(row, *_NOT_MEASURED), ""))
            said = f"{measured} {name} {row.get('tool', '')} {row.get('label', '')}"
            labelled = not label or label in rows.labels_in(said)
            if measured and labelled and wanted.intersection(rows.words_of(said)):
                yield time_of(vitals.dated(holder | row, snapshot), "observed_at")


def _measured(value: Any, keys: str) -> Iterator[str]:
    """The keys that lead to each value that is not missing."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _measured(item, f"{keys} {key}")
    elif not is_gap(value):
        yield keys
