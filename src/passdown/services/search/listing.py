"""List records in bounded pages."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from passdown.formats.limits import check_page, page
from passdown.formats.problems import Problem
from passdown.store.index.records import Record
from passdown.store.store import Store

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


@dataclass(frozen=True)
class Listing:
    """One page. Pass `next_offset` as `offset` for the next; `problems` names unreadable files."""

    records: list[Summary]
    total: int
    next_offset: int | None
    problems: list[Problem]


def _matches(record: Record, key: str, wanted: str, store: Store) -> bool:
    if key in _LABELS and (truth := wanted.lower()) in ("true", "false"):
        has = key in store.labels(record) or record.fields.get(key) is True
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
    store: Store, kind: str | None, where: Mapping[str, str], limit: int, offset: int
) -> Listing:
    check_page(limit, offset)
    name = store.kind_name(kind) if kind else None
    shown: list[Record] = []
    if where:
        total = 0
        for record in map(store.current, store.index.each(name)):
            if all(_matches(record, key, value, store) for key, value in where.items()):
                shown += [record] if offset <= total < offset + limit else []
                total += 1
    else:
        total = store.index.count(name)
        shown = list(map(store.current, islice(store.index.each(name, offset), min(limit, 10**9))))
    summaries = [
        Summary(r.id, r.kind, r.path, r.line, r.title, r.status, r.date, store.labels(r))
        for r in shown
    ]
    problems = [
        problem
        for problem in store.index.problems()
        if name is None or getattr(store.kind_of(problem.path), "name", name) == name
    ]
    return Listing(summaries, total, page(range(total), limit, offset)[2], problems)
