"""Mulch: one file for each domain, and one record a line."""

from collections.abc import Iterator
from typing import Any

from passdown.importers.item import SUPERSEDES, Item, Link, instant, take, take_all, text_of
from passdown.importers.readers import rows, statuses
from passdown.importers.readers.pages import base_name
from passdown.importers.source import Source

_TEXTS = {"content": "", "description": "", "rationale": "", "resolution": "Resolution: "}
_COMMON = ("classification", "recorded_at", "status")


def _read(source: Source) -> Iterator[Item]:
    for file, line, record in rows.rows(source):
        fields = dict(record)
        id, type = take(fields, "id"), take(fields, "type")
        title = take(fields, "title") or take(fields, "name")
        texts = [label + text for key, label in _TEXTS.items() if (text := take(fields, key))]
        tags = [base_name(file), *take_all(fields, "tags")]
        files = [*take_all(fields, "files"), *take_all(fields, "dir_anchors")]
        links = [Link(key, n) for key in ("relates_to", SUPERSEDES) for n in take_all(fields, key)]
        # A custom type may keep its text under any name.
        own = (f"{k}: {text_of(v)}" for k, v in fields.items() if text_of(v) and k not in _COMMON)
        body = "\n\n".join(texts or own) or title
        if not type or not body:
            source.skip(file, line, "bad-record", f"it has no {'text' if type else '`type`'}")
            continue
        yield Item(
            file=file,
            line=line,
            # Mulch derives an id from the name, so unnamed records share one.
            key=f"{id or title or body} {text_of(fields.get('recorded_at'))}",
            content=record,
            id=id,
            title=title,
            body=body,
            type=type,
            status=statuses.read(text_of(fields.get("status"))).status,
            date=instant(fields.get("recorded_at")),
            tags=list(dict.fromkeys(tags)),
            files=files,
            links=links,
            fields=fields,
        )


def _is_record(row: dict[str, Any]) -> bool:
    return {"type", "classification", "recorded_at"} <= row.keys()


FORMAT = rows.format_of(
    "mulch", "Mulch's records", _is_record, _read, ".mulch/expertise", "expertise"
)
