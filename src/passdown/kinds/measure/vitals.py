"""Read the latest snapshot of vitals, and find the rows in it that recheck a window."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any

from passdown.formats.text import one_line
from passdown.kinds.measure import rows
from passdown.kinds.measure.observations import is_gap, is_number
from passdown.kinds.measure.rows import UNAVAILABLE, Location, Row, present, time_of, without

SECTIONS = ("fig", "gsc", "inspection")
STAMPS = ("observed_at", "updated_at")
UNDATED_AT = "undated_rows_at"
SEARCH_CONSOLE_KEYS = ("impressions", "ctr", "striking_distance")
_SECTION_OF_SOURCE = {"fig_mcp": "fig", "fig_serp": "fig", "fig_ai_visibility": "fig", "gsc": "gsc"}
_NAMING_KEYS = ("query", "prompt", "url", "page")
_NOT_MEASURED = (*_NAMING_KEYS, *STAMPS, "id", "tool", "source", "label", "history")
_FILLERS = {"ms", "s", "p", "kb", "pct", "score", "count", "rate", "get", "page", "lab", "field"}


def empty() -> Row:
    return {
        "fig": {"queries": [], "ai_visibility": []},
        "gsc": {"status": UNAVAILABLE},
        "inspection": {"pages": []},
    }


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


def has_figures(value: Any) -> bool:
    if isinstance(value, dict):
        return any(map(has_figures, without(value, "history").values()))
    return any(map(has_figures, value)) if isinstance(value, list) else is_number(value)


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
    for key in figures(vitals):
        if key in (*SEARCH_CONSOLE_KEYS, "clicks"):
            message = f"`vitals.{key}` is data of `vitals.gsc`"
            yield ("vitals", key), "mixed-vitals", message, "Move it to `vitals.gsc`."
    for section in SECTIONS:
        for location, home in _section_clues(vitals.get(section), ("vitals", section)):
            if home != section:
                message = f"`{location[-1]}` in `vitals.{section}` is data of `vitals.{home}`"
                yield location, "mixed-vitals", message, f"Move it to `vitals.{home}`."


def _section_clues(value: Any, location: Location) -> Iterator[tuple[Location, str]]:
    """Yield each value that shows which section it belongs in."""
    if isinstance(value, list):
        for position, item in enumerate(value):
            yield from _section_clues(item, (*location, position))
    for key, item in value.items() if isinstance(value, dict) else ():
        if key in SECTIONS and len(location) == 2:
            yield (*location, key), key
        elif key in SEARCH_CONSOLE_KEYS and has_figures(item):
            yield (*location, key), "gsc"
        elif key == "source" and str(item) in _SECTION_OF_SOURCE:
            yield (*location, key), _SECTION_OF_SOURCE[item]
        elif isinstance(item, dict | list):
            yield from _section_clues(item, (*location, key))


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
            measured = " ".join(_measured(rows.without(row, *_NOT_MEASURED), ""))
            said = f"{measured} {name} {row.get('tool', '')} {row.get('label', '')}"
            labelled = not label or label in rows.labels_in(said)
            if measured and labelled and wanted.intersection(rows.words_of(said)):
                yield time_of(dated(holder | row, snapshot), "observed_at")


def _measured(value: Any, keys: str) -> Iterator[str]:
    """Yield the keys that lead to each value that is not missing."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _measured(item, f"{keys} {key}")
    elif not is_gap(value):
        yield keys
