"""Read the latest snapshot of vitals, and find the rows in it that recheck a window."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from passdown.formats import json_text
from passdown.formats.text import one_line
from passdown.kinds.measure import rows
from passdown.kinds.measure.observations import is_gap
from passdown.kinds.measure.rows import UNAVAILABLE, Location, Row, present, time_of, without

SECTIONS = ("fig", "gsc", "inspection")
STAMPS = ("observed_at", "updated_at")
UNDATED_AT = "undated_rows_at"
SEARCH_CONSOLE_KEYS = ("impressions", "ctr", "striking_distance")
_SECTION_OF_SOURCE = {"fig_mcp": "fig", "fig_serp": "fig", "fig_ai_visibility": "fig", "gsc": "gsc"}
_NAMING_KEYS = ("query", "prompt", "url", "page")
_NOT_MEASURED = (*_NAMING_KEYS, *STAMPS, "id", "tool", "source", "label", "history")
_FILLERS = {"ms", "s", "p", "kb", "pct", "score", "count", "rate", "get", "page", "lab", "field"}


def are_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def key_of(row: Row) -> str:
    """Give a row's key: its query and tool, or its URL, or else all of its content."""
    if query := row.get("query") or row.get("prompt"):
        tool = f" ({one_line(str(row['tool']))})" if row.get("tool") else ""
        return one_line(str(query)) + tool
    if name := row.get("url") or row.get("id"):
        return one_line(str(name))
    return str(sorted(without(row, *STAMPS).items()))


def keyed(rows: Sequence[Row]) -> dict[str, Row]:
    """Give the rows by key. Where a key repeats, all but the last row's get a number."""
    left = Counter(map(key_of, rows))
    seen, found = Counter[str](), {}
    for row in rows:
        key = key_of(row)
        seen[key] += 1
        found[key if seen[key] == left[key] else f"{key} #{seen[key]}"] = row
    return found


def lists(vitals: Row) -> Iterator[tuple[str, str, list[Row]]]:
    """Yield each list of rows outside Search Console, with its section and name."""
    for section, content in vitals.items():
        if section != "gsc" and isinstance(content, dict):
            yield from ((section, name, rows) for name, rows in content.items() if are_rows(rows))


def located(vitals: Row) -> Iterator[tuple[tuple[Any, ...], Row]]:
    for section, name, listed in lists(vitals):
        yield from ((("vitals", section, name, n), row) for n, row in enumerate(listed))


def dated(row: Row, vitals: Row) -> Row:
    """Give the row with its own time, or else with that of the snapshot that brought it."""
    return present(observed_at=vitals.get(UNDATED_AT) or vitals.get("observed_at")) | row


def has_undated_rows(vitals: Row) -> bool:
    gsc = vitals.get("gsc") or {}
    found = [row for _, row in located(vitals)]
    found += [gsc] if figures(gsc) else []
    return any("observed_at" not in row for row in found)


def _within(value: Any, at: Location = ()) -> Iterator[tuple[Location, Any]]:
    """Yield the value and all that it holds, with their places. A `history` is left out."""
    yield at, value
    if isinstance(value, dict | list):
        held = without(value, "history").items() if isinstance(value, dict) else enumerate(value)
        for key, item in held:
            yield from _within(item, (*at, key))


def has_figures(value: Any) -> bool:
    return any(json_text.is_number(item) for _, item in _within(value))


def figures(row: Row) -> list[str]:
    """Give the keys that hold something measured."""
    return [
        key
        for key, value in without(row, "history").items()
        if has_figures(value)
        or (isinstance(value, list) and value)
        or (key in (*SEARCH_CONSOLE_KEYS, "clicks", "position") and value and value != UNAVAILABLE)
    ]


def faults(vitals: Row) -> Iterator[tuple[Location, str, str, str]]:
    """Yield each broken rule as its location, code, message and hint."""
    gsc = vitals.get("gsc") or {}
    for key in figures(gsc) if gsc.get("status") == UNAVAILABLE else ():
        message = f"Search Console is {UNAVAILABLE}, yet `gsc.{key}` holds figures"
        hint = "Take them out, or if they were really retrieved, set `gsc.status` to `connected`."
        yield ("vitals", "gsc", key), "gsc-unavailable", message, hint
    for at, value in _within(vitals, ("vitals",)):
        if (home := _home_of(at, value)) and home != at[1]:
            holder = ".".join(map(str, at[:-1][:2]))
            message = f"`{at[-1]}` in `{holder}` is data of `vitals.{home}`"
            yield at, "mixed-vitals", message, f"Move it to `vitals.{home}`."


def _home_of(at: Location, value: Any) -> str | None:
    """Give the section that this value shows itself to belong in, if it does."""
    if len(at) == 2:
        is_stray = at[1] in (*SEARCH_CONSOLE_KEYS, "clicks") and figures({str(at[1]): value})
        return "gsc" if is_stray else None
    if len(at) < 2 or at[1] not in SECTIONS:
        return None
    if len(at) == 3 and at[2] in SECTIONS:
        return str(at[2])
    if at[-1] in SEARCH_CONSOLE_KEYS and has_figures(value):
        return "gsc"
    return _SECTION_OF_SOURCE.get(str(value)) if at[-1] == "source" else None


def sightings(window: Row, snapshot: Row) -> Iterator[datetime]:
    """Yield the times of the rows that have the window's subject and a word of its metric."""
    metric, subject, label = rows.series_key(window)
    wanted, gsc = set(rows.words_of(metric)) - _FILLERS, snapshot.get("gsc") or {}
    listed: list[tuple[str, list[Row], Row]]
    listed = [(name, found, {}) for _, name, found in lists(snapshot)]
    listed += [("", found, gsc) for found in gsc.values() if are_rows(found)]
    for name, found, holder in listed:
        for row in found:
            if subject not in (rows.topic({"query_or_url": row.get(k)})[1] for k in _NAMING_KEYS):
                continue
            held = _within(without(row, *_NOT_MEASURED))
            measured = [at for at, value in held if not (isinstance(value, dict) or is_gap(value))]
            said = f"{measured} {name} {row.get('tool', '')} {row.get('label', '')}"
            labelled = not label or label in rows.labels_in(said)
            if measured and labelled and wanted.intersection(rows.words_of(said)):
                yield time_of(dated(holder | row, snapshot), "observed_at")
