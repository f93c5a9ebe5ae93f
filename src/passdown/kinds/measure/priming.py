"""The ledger's part of `prime` and `status`, answered from the index."""

from collections.abc import Iterator

from passdown.kinds.measure import kind, rows
from passdown.store.answers import WARNING, Part, PrimeRequest
from passdown.store.findings import Topic
from passdown.store.index.records import Record
from passdown.store.store import Store

_OFFERED = 15
_SHOW, _DUE, _CHECK = "passdown measure show", "passdown measure due", "passdown measure check"


def _marked(store: Store, path: str, *marks: str) -> list[Record]:
    found = (record for mark in marks for record in store.index.with_key("ledger", mark))
    return [record for record in found if record.path == path]


def _windows(store: Store, path: str, status: str) -> list[Record]:
    """List the windows that are due, or those that are open, earliest end first."""
    now, running = store.now(), _marked(store, path, "window")
    running.sort(key=lambda window: rows.time_of(window.fields, "ends_at"))
    return [window for window in running if rows.window_status(window.fields, now) == status]


def topics(store: Store) -> Iterator[Topic]:
    if not store.tree.exists(path := kind.ledger_path(store)):
        return
    for name, title, found, more in (
        ("goals", "Missed goals", _marked(store, path, "missed"), _CHECK),
        ("priorities", "Open P0 priorities", _marked(store, path, "P0"), _SHOW),
        ("due", "Due for a recheck", _windows(store, path, "due"), _DUE),
    ):
        said = [(record.id, line) for record in found for line in record.data["lines"]]
        yield Topic.of(name, title, [line for _, line in said], more, [id for id, _ in said])


def parts(store: Store, request: PrimeRequest) -> Iterator[Part]:
    if not store.tree.exists(path := kind.ledger_path(store)):
        yield Part("warnings", "", [kind.LACKS_SITE], WARNING)
        return
    troubles = [record.data["trouble"] for record in _marked(store, path, "damaged")]
    yield Part("warnings", "", troubles, WARNING, "passdown check")
    actions = sorted(_marked(store, path, "action"), key=lambda action: (action.date, -action.line))
    for name, title, found, priority, more, reserve in (
        ("goals", "Missed goals", _marked(store, path, "missed"), 14, _CHECK, 450),
        ("priorities", "Open priorities", _marked(store, path, "P0", "P1"), 14, _SHOW, 450),
        ("due", "Due for a recheck", _windows(store, path, "due"), 15, _DUE, 450),
        ("waiting", "Do not re-fetch yet", _windows(store, path, "open"), 35, _DUE, 450),
        ("last_action", "Last measured run", actions[-1:], 36, _SHOW, 300),
    ):
        lines = [f"- {line}" for record in found for line in record.data["lines"]]
        yield Part(name, title, lines[:_OFFERED], priority, more, reserve, len(lines[_OFFERED:]))


PRIME = {kind.KIND: parts}
