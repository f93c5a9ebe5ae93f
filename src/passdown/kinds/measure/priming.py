"""The ledger's part of `prime` and `status`, answered from the index."""

from collections.abc import Iterator
from functools import partial

from passdown.formats.text import one_line
from passdown.kinds.measure import kind, rows
from passdown.store.findings import Topic
from passdown.store.index.records import Record
from passdown.store.kind import WARNING, Part
from passdown.store.store import Store

Lines = list[tuple[str, str]]  # each row's id, and what to say of it
_OFFERED = 15
_SHOW, _DUE, _CHECK = "passdown measure show", "passdown measure due", "passdown measure check"


def _marked(store: Store, path: str, mark: str) -> list[Record]:
    return [record for record in store.index.with_key("ledger", mark) if record.path == path]


def _priorities(store: Store, path: str, *ranks: str) -> Lines:
    found = (record.fields for rank in ranks for record in _marked(store, path, rank))
    return [_line(row, f"{row['rank']} {one_line(row['summary'], 200)}") for row in found]


def _windows(store: Store, path: str, status: str) -> Lines:
    """List the windows that are due, or those that are open, earliest end first."""
    now, running = store.now(), (record.fields for record in _marked(store, path, "window"))
    return [
        _line(row, f"{one_line(rows.title(row), 200)}: due {rows.minute(row['ends_at'])} UTC")
        for row in sorted(running, key=lambda window: rows.time_of(window, "ends_at"))
        if rows.window_status(row, now) == status
    ]


def _line(row: rows.Row, text: str) -> tuple[str, str]:
    return row["id"], f"{text} ({one_line(row['id'], 100)})"


def _misses(store: Store, path: str) -> Lines:
    missed = _marked(store, path, "missed")
    return [(goal.id, said) for goal in missed for said in goal.data["missed"]]


def topics(store: Store) -> Iterator[Topic]:
    if not store.tree.exists(path := kind.ledger_path(store)):
        return
    for name, title, found, more in (
        ("goals", "Missed goals", _misses(store, path), _CHECK),
        ("priorities", "Open P0 priorities", _priorities(store, path, "P0"), _SHOW),
        ("due", "Due for a recheck", _windows(store, path, "due"), _DUE),
    ):
        yield Topic.of(name, title, [line for _, line in found], more, [id for id, _ in found])


def parts(store: Store, path: str) -> Iterator[Part]:
    marked = partial(_marked, store, path)
    if not store.tree.exists(path):
        yield Part("warnings", "", [kind.LACKS_SITE], WARNING)
        return
    troubles = [f"The ledger is damaged: {record.data['trouble']}" for record in marked("damaged")]
    yield Part("warnings", "", troubles, WARNING, "passdown check")
    for name, title, found, priority, more in (
        ("goals", "Missed goals", _misses(store, path), 14, _CHECK),
        ("priorities", "Open priorities", _priorities(store, path, "P0", "P1"), 14, _SHOW),
        ("due", "Due for a recheck", _windows(store, path, "due"), 15, _DUE),
        ("waiting", "Do not re-fetch yet", _windows(store, path, "open"), 35, _DUE),
    ):
        items = [f"- {line}" for _, line in found[:_OFFERED]]
        yield Part(name, title, items, priority, more, 450, len(found) - len(items))
    actions = sorted(marked("action"), key=lambda record: (record.date, -record.line))
    last = [
        f"- {r.date[:10]} {r.fields['mode']}, {r.status}: {one_line(r.title, 200)}"
        for r in actions[-1:]
    ]
    yield Part("last_action", "Last measured run", last, 36, _SHOW, 300)
