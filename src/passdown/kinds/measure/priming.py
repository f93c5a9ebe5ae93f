"""The ledger's part of `prime` and `status`, answered from the index."""

from collections.abc import Iterator
from functools import partial

from passdown.formats.text import one_line
from passdown.kinds.measure import layout, rows
from passdown.store.findings import Topic
from passdown.store.index.records import Record
from passdown.store.kind import WARNING, Part
from passdown.store.store import Store

_OFFERED = 15
_SHOW, _DUE, _CHECK = "passdown measure show", "passdown measure due", "passdown measure check"


def _marked(store: Store, path: str, mark: str) -> list[Record]:
    return [record for record in store.index.with_key("ledger", mark) if record.path == path]


def _windows(store: Store, path: str) -> tuple[list[rows.Row], list[rows.Row]]:
    """The due windows and the waiting ones, earliest end first."""
    now, running = store.now(), (record.fields for record in _marked(store, path, "window"))
    windows = sorted(running, key=lambda window: rows.time_of(window, "ends_at"))
    due = [window for window in windows if rows.window_status(window, now) == "due"]
    return due, windows[len(due) :]


def _misses(store: Store, path: str) -> list[rows.Row]:
    missed = _marked(store, path, "missed")
    return [{"id": goal.id, "said": said} for goal in missed for said in goal.data["missed"]]


def topics(store: Store) -> Iterator[Topic]:
    if not store.tree.exists(path := layout.ledger_path(store)):
        return
    urgent = [record.fields for record in _marked(store, path, "P0")]
    for name, title, found, line, more in (
        ("goals", "Missed goals", _misses(store, path), _miss, _CHECK),
        ("priorities", "Open P0 priorities", urgent, _priority, _SHOW),
        ("due", "Due for a recheck", _windows(store, path)[0], _window, _DUE),
    ):
        yield Topic.of(name, title, list(map(line, found)), more, [row["id"] for row in found])


def parts(store: Store, path: str) -> Iterator[Part]:
    marked = partial(_marked, store, path)
    if not store.tree.exists(path):
        yield Part("warnings", "", [layout.LACKS_SITE], WARNING)
        return
    troubles = [f"The ledger is damaged: {record.data['trouble']}" for record in marked("damaged")]
    yield Part("warnings", "", troubles, WARNING, "passdown check")
    due, waiting = _windows(store, path)
    priorities = [record.fields for rank in ("P0", "P1") for record in marked(rank)]
    for name, title, found, line, priority, more in (
        ("goals", "Missed goals", _misses(store, path), _miss, 14, _CHECK),
        ("priorities", "Open priorities", priorities, _priority, 14, _SHOW),
        ("due", "Due for a recheck", due, _window, 15, _DUE),
        ("waiting", "Do not re-fetch yet", waiting, _window, 35, _DUE),
    ):
        items = [f"- {line(row)}" for row in found[:_OFFERED]]
        yield Part(name, title, items, priority, more, 450, len(found) - len(items))
    actions = sorted(marked("action"), key=lambda record: (record.date, -record.line))
    last = [
        f"- {r.date[:10]} {r.fields['mode']}, {r.status}: {one_line(r.title, 200)}"
        for r in actions[-1:]
    ]
    yield Part("last_action", "Last measured run", last, 36, _SHOW, 300)


def _miss(row: rows.Row) -> str:
    return str(row["said"])


def _priority(row: rows.Row) -> str:
    return f"{row['rank']} {one_line(row['summary'], 200)} ({one_line(row['id'], 100)})"


def _window(row: rows.Row) -> str:
    ends = rows.minute(row["ends_at"])
    return f"{one_line(rows.title(row), 200)}: due {ends} UTC ({one_line(row['id'], 100)})"
