"""List records in bounded pages, and show some in a bounded reply."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from passdown.formats.limits import check_page, page
from passdown.formats.problems import NotFoundError, Problem, UsageError
from passdown.formats.text import with_newline
from passdown.store.findings import Drift
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree.seen import OPENED

_LABELS = ("stale", "pending", "superseded", "draft", "human-reviewed", "machine-confirmed")


@dataclass(frozen=True)
class Summary:
    id: str
    kind: str
    path: str
    line: int
    title: str
    status: str
    date: str
    labels: list[str]


def _summary(record: Record, store: Store) -> Summary:
    place = record.id, record.kind, record.path, record.line
    return Summary(*place, record.title, record.status, record.date, store.labels(record))


@dataclass(frozen=True)
class Listing:
    """One page. Pass `next_offset` as `offset` for the next; `problems` names unreadable files."""

    records: list[Summary]
    total: int
    next_offset: int | None
    problems: list[Problem]


def _has_label(record: Record, label: str, store: Store) -> bool:
    standing = store.standing(record)
    return label in standing.words or (label == "stale" and bool(standing.doubt))


def _matches(record: Record, key: str, wanted: str, store: Store) -> bool:
    if key in _LABELS and (truth := wanted.lower()) in ("true", "false"):
        has = _has_label(record, key, store) or record.fields.get(key) is True
        return has == (truth == "true")
    value: Any = record.fields
    for step in key.split("."):
        value = value.get(step) if isinstance(value, dict) else None
    values = list(value) if isinstance(value, list) else [value]
    if key in ("id", "status", "author", "title", "date"):
        values.append(getattr(record, key))
    values += record.keys.get(key, [])
    spellings = (item if isinstance(item, str) else json.dumps(item) for item in values)
    return wanted.casefold() in map(str.casefold, spellings)


def listing(
    store: Store,
    kind: str | None,
    where: Mapping[str, str],
    limit: int,
    offset: int,
    labels: Sequence[str],
) -> Listing:
    check_page(limit, offset)
    name = store.kind_name(kind) if kind else None
    hidden = [] if name else [each.name for each in store.kinds if each.bookkeeping]
    if where or labels:
        every = map(store.current, store.index.each(name, but=hidden))
        found = [r for r in every if all(_matches(r, *pair, store) for pair in where.items())]
        found = [r for r in found if all(_has_label(r, label, store) for label in labels)]
        if "stale" in (*where, *labels):
            found.sort(key=lambda record: -store.standing(record).doubt)
        shown, total = found[offset : offset + limit], len(found)
    else:
        total = store.index.count(name) - sum(map(store.index.count, hidden))
        listed = store.index.each(name, offset, but=hidden)
        shown = list(map(store.current, islice(listed, min(limit, 10**9))))
    summaries = [_summary(record, store) for record in shown]
    problems = [
        problem
        for problem in store.index.problems()
        if name is None or getattr(store.kind_of(problem.path), "name", name) == name
    ]
    return Listing(summaries, total, page(range(total), limit, offset)[2], problems)


@dataclass(frozen=True)
class Shown(Summary):
    """`revision` is for `edit(expect=...)`. A long `text` goes on at `next_offset`."""

    author: str
    revision: str
    successors: list[str]  # the live records that replaced it
    fields: dict[str, Any]
    text: str
    next_offset: int | None
    drift: list[Drift] = field(default_factory=list)  # why it is stale, on the first page
    root: str = ""  # the folder that `path` starts from, unless that is the project's


def _find(store: Store, id: str) -> tuple[Record, Store]:
    """Find the record and its store. The user's private records count too, as in search."""
    try:
        return store.locate(id)
    except NotFoundError:
        for record in (r for kind in store.kinds for r in kind.private_records(store)):
            if record.id == id:
                return record, store
        raise


def show(store: Store, ids: Sequence[str], offset: int, limit: int) -> list[Shown]:
    """Show each record. They share `limit`, and what a short one leaves goes to the longer."""
    check_page(limit, offset)
    if not ids:
        raise UsageError("show needs `id` or `ids`", "Run `passdown list` to see the ids.")
    if offset and len(ids) > 1:
        raise UsageError("an offset goes with one id", "Show the long record by itself.")
    found = [_find(store, id) for id in ids]
    shown: dict[int, Shown] = {}
    for n, (record, owner) in sorted(enumerate(found), key=lambda each: len(each[1][0].text)):
        shown[n] = _shown(record, owner, offset, max(limit // (len(found) - len(shown)), 1))
        limit -= len(shown[n].text)
        if record.recallable and not offset and store.may_write:
            store.seen.count(record.id, OPENED)
    return [shown[n] for n in sorted(shown)]


def _shown(record: Record, store: Store, offset: int, limit: int) -> Shown:
    record = store.current(record)
    document = store.tree.read(record.path) if store.index.get(record.id) else None
    text, _, next_offset = page(with_newline(record.text), limit, offset)
    newer = store.overridden.get(record.id) or store.successors(record)
    return Shown(
        **vars(_summary(record, store)),
        author=record.author,
        revision=document.revision if document else "",
        successors=[each.id for each in newer],
        fields=record.fields,
        text=text,
        next_offset=next_offset,
        drift=[] if offset else store.drift(record),
        root=store.tree.root if store.name else "",
    )
