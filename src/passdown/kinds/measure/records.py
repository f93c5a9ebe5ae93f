"""One Record for each row, for search, list, show and export."""

from collections.abc import Iterator
from copy import copy

from passdown.formats import json_text, names
from passdown.formats.document import Document
from passdown.formats.text import one_line
from passdown.kinds.measure import kind, observations, reading, rows, vitals
from passdown.kinds.measure.ledger import Parsed, refuse
from passdown.kinds.measure.observations import evidence, plain, shown
from passdown.kinds.measure.rows import ACTIONS, BASELINES, GOALS, NEVER, WINDOWS, Location, Row
from passdown.store.index.records import Record
from passdown.store.store import Store

_CLOSED_WEIGHT = 0.6
_DATES = ("observed_at", "at", "updated_at", "starts_at")


def records(document: Document, store: Store) -> list[Record]:
    """Give a record for each row of the ledger, except the damaged ones."""
    ledger = Parsed(document)
    found = []
    for at, noun, id, row in _rows(ledger):
        title, status = _describe(at, row)
        when = rows.time_of(row, *_DATES)
        live = noun == "window" and status != "closed"
        live = live or (noun == "priority" and rows.is_open(row))
        record = Record(
            id=id,
            kind=kind.KIND,
            path=document.path,
            title=one_line(title, 200),
            text=_text(row),
            line=ledger.line(at),
            date="" if when == NEVER else rows.stamp(when),
            status=status,
            author=str(row.get("specialist") or ""),
            weight=_CLOSED_WEIGHT if noun in ("window", "priority") and not live else 1.0,
            fields=plain(rows.without(row, "history")),  # that is in the text, which `show` pages
            keys={"row": [noun]},
        )
        if live or noun == "action":
            record.keys["ledger"] = [row["rank"] if noun == "priority" else noun]
            record.data["lines"] = [_primed(noun, record)]
        # The index has no exact numbers to judge a goal by, so it keeps the verdict.
        goals = reading.judged(ledger.sound, [row]) if noun == "goal" else ()
        if missed := [one_line(goal.summary, 300) for goal in goals if goal.status == "missed"]:
            record.status, record.keys["ledger"] = "missed", ["missed"]
            record.data["lines"] = missed
        found.append(record)
    if not found:
        refuse(ledger.faults)
    elif ledger.faults:
        found[0].keys.setdefault("ledger", []).append("damaged")
        found[0].data["trouble"] = f"The ledger is damaged: {min(ledger.faults)}"
    return found


def by_the_clock(window: Record, store: Store) -> Record:
    """Give a window's record the status that it has now, whatever the file says."""
    if window.keys["row"] != ["window"]:
        return window
    now = copy(window)
    now.status = rows.window_status(window.fields, store.now())
    now.fields = window.fields | {"status": now.status}
    now.text = window.text.replace(f"status: {window.status}", f"status: {now.status}", 1)
    return now


def _rows(ledger: Parsed) -> Iterator[tuple[Location, str, str, Row]]:
    for section, noun in rows.EVERY_NOUN.items():
        yield from ((at, noun, r["id"], r) for at, r in ledger.sound_rows[section])
    snapshot = {} if ("vitals",) in ledger.damaged else ledger.data.get("vitals", {})
    for section, name, listed in vitals.lists(snapshot):
        for position, (key, row) in enumerate(vitals.keyed(listed).items()):
            id = f"vitals:{name}:{names.slug(key)}"
            yield ("vitals", section, name, position), "vitals", id, vitals.dated(row, snapshot)
    if isinstance(gsc := snapshot.get("gsc"), dict) and vitals.figures(gsc):
        yield ("vitals", "gsc"), "vitals", "vitals:gsc", vitals.dated(gsc, snapshot)


def _describe(at: Location, row: Row) -> tuple[str, str]:
    """Give the title and the status."""
    if at[0] == BASELINES:
        return f"{rows.title(row)}: {shown(row.get('value'), rows.label_of(row))}", evidence(row)
    if at[0] == WINDOWS:
        return f"Recheck {rows.title(row)} from {rows.minute(row['ends_at'])[:10]}", row["status"]
    if at[0] == GOALS:
        return f"Goal for {rows.title(row)}: {observations.goal_wording(row)}", ""
    if at[0] == ACTIONS:
        return row["summary"], row["outcome"]
    if at[0] == "vitals":
        return "Search Console" if at[1] == "gsc" else vitals.key_of(row), ""
    return f"{row['rank']} {row['summary']}", row["status"]


def _primed(noun: str, record: Record) -> str:
    """Word what `prime` says of an action, a running window or an open priority."""
    row, id = record.fields, one_line(record.id, 100)
    if noun == "action":
        return f"{record.date[:10]} {row['mode']}, {record.status}: {record.title}"
    if noun == "window":
        return f"{one_line(rows.title(row), 200)}: due {rows.minute(row['ends_at'])} UTC ({id})"
    return f"{record.title} ({id})"


def _text(row: Row) -> str:
    """Give the row and its history on one line, so that a hit points at the row's own line."""
    history = row.get("history")
    earlier = history if vitals.are_rows(history) else []
    return " | also: ".join(map(_pairs, [row, *reversed(earlier or [])]))


def _pairs(row: Row) -> str:
    said = rows.without(row, "id", "history", "receipt", "updated_at")
    if isinstance(receipt := row.get("receipt"), dict):
        said |= {key: receipt[key] for key in ("command", "file", "excerpt") if key in receipt}
    pairs = (f"{k}: {v if isinstance(v, str) else json_text.serialize(v)}" for k, v in said.items())
    return one_line("; ".join(pairs))


RECORDS = {kind.KIND: records}
CURRENT = {kind.KIND: by_the_clock}
