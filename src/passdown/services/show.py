"""`show`: one record, in a bounded reply."""

from dataclasses import dataclass
from typing import Any

from passdown.formats.text import with_newline
from passdown.problems import UsageError
from passdown.store.kind import Record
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


def successors(store: Store, record: Record) -> list[Record]:
    """The ends of every chain of supersession that starts at the record."""
    seen, waiting, ends = {record.path + record.id}, [record], []
    while waiting:
        current = waiting.pop()
        newer = [
            r
            for name in (current.id, current.path)
            for r in store.index.with_key("supersedes", name)
        ]
        newer = [r for r in newer if r.kind == current.kind]
        if not newer and not current.retired and current is not record:
            ends.append(current)
        waiting += [r for r in newer if r.path + r.id not in seen]
        seen.update(r.path + r.id for r in newer)
    return sorted(ends, key=lambda end: (end.date, end.id), reverse=True)


def show(store: Store, id: str, offset: int, limit: int) -> Shown:
    if limit < 1 or offset < 0:
        raise UsageError("the limit must be at least 1, and the offset at least 0")
    record = store.find(id)
    document, text = store.tree.read(record.path), with_newline(record.text)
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
        successors=[newer.id for newer in successors(store, record)],
        fields=record.fields,
        text=text[offset : offset + limit],
        next_offset=offset + limit if offset + limit < len(text) else None,
    )
