"""The ledger's part of `prime`, answered from the index."""

from collections.abc import Iterator

from passdown.formats.text import one_line
from passdown.index.records import Record
from passdown.kinds.measure import layout, rows
from passdown.store.kind import WARNING, Part
from passdown.store.store import Store

_OFFERED = 15
_SHOW, _DUE = "passdown measure show", "passdown measure due"


def parts(store: Store, path: str) -> Iterator[Part]:
    def marked(mark: str) -> list[Record]:
        return [record for record in store.index.with_key("ledger", mark) if record.path == path]

    if not store.tree.exists(path):
        yield Part("warnings", "", [layout.LACKS_SITE], WARNING)
        return
    troubles = [f"The ledger is damaged: {record.data['trouble']}" for record in marked("damaged")]
    yield Part("warnings", "", troubles, WARNING, "passdown check")
    now = store.now()
    windows = sorted((r.fields for r in marked("window")), key=lambda w: rows.time_of(w, "ends_at"))
    due = [window for window in windows if rows.window_status(window, now) == "due"]
    waiting = windows[len(due) :]
    priorities = [record.fields for rank in ("P0", "P1") for record in marked(rank)]
    for name, title, found, line, priority, more in (
        ("priorities", "Open priorities", priorities, _priority, 14, _SHOW),
        ("due", "Due for a recheck", due, _window, 15, _DUE),
        ("waiting", "Do not re-fetch yet", waiting, _window, 35, _DUE),
    ):
        items = [line(row) for row in found[:_OFFERED]]
        yield Part(name, title, items, priority, more, 450, len(found) - len(items))
    actions = sorted(marked("action"), key=lambda record: (record.date, -record.line))
    last = [
        f"- {r.date[:10]} {r.fields['mode']}, {r.status}: {one_line(r.title, 200)}"
        for r in actions[-1:]
    ]
    yield Part("last_action", "Last measured run", last, 36, _SHOW, 300)


def _priority(row: rows.Row) -> str:
    return f"- {row['rank']} {one_line(row['summary'], 200)} ({one_line(row['id'], 100)})"


def _window(row: rows.Row) -> str:
    ends = rows.minute(row["ends_at"])
    return f"- {one_line(rows.title(row), 200)}: due {ends} UTC ({one_line(row['id'], 100)})"
