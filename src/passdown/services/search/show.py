"""Show one record, in a bounded reply."""

from dataclasses import dataclass, field
from typing import Any

from passdown.formats.limits import check_page, page
from passdown.formats.problems import NotFoundError
from passdown.formats.text import with_newline
from passdown.store.findings import Drift
from passdown.store.index.records import Record
from passdown.store.store import Store


@dataclass(frozen=True)
class Shown:
    """`revision` is for `edit(expect=...)`. A long `text` goes on at `next_offset`."""

    id: str
    kind: str
    path: str
    line: int
    title: str
    status: str
    author: str
    labels: list[str]
    revision: str
    successors: list[str]  # the live records that replaced it
    fields: dict[str, Any]
    text: str
    next_offset: int | None
    drift: list[Drift] = field(default_factory=list)  # why it is stale, on the first page


def _find(store: Store, id: str) -> tuple[Record, Store]:
    """Find the record and its store. The user's private records count too, as in search."""
    try:
        return store.find(id), store
    except NotFoundError:
        for personal in store.with_personal[1:]:
            if personal.index.get(id):
                return personal.find(id), personal
        for record in (r for kind in store.kinds for r in kind.private_records(store)):
            if record.id == id:
                return record, store
        raise


def show(store: Store, id: str, offset: int, limit: int) -> Shown:
    check_page(limit, offset)
    record, store = _find(store, id)
    record = store.current(record)
    document = store.tree.read(record.path) if store.index.get(record.id) else None
    text, _, next_offset = page(with_newline(record.text), limit, offset)
    return Shown(
        id=record.id,
        kind=record.kind,
        path=record.path,
        line=record.line,
        title=record.title,
        status=record.status,
        author=record.author,
        labels=store.labels(record),
        revision=document.revision if document else "",
        successors=[newer.id for newer in store.successors(record)],
        fields=record.fields,
        text=text,
        next_offset=next_offset,
        drift=[] if offset else store.drift(record),
    )
