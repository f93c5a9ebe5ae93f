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
    for item in rows.rows(source):
        fields = item.fields
        item.id, item.type = take(fields, "id"), take(fields, "type")
        item.title = take(fields, "title") or take(fields, "name")
        texts = [label + text for key, label in _TEXTS.items() if (text := take(fields, key))]
        item.tags = list(dict.fromkeys([base_name(item.file), *take_all(fields, "tags")]))
        item.files = [*take_all(fields, "files"), *take_all(fields, "dir_anchors")]
        for relation in ("relates_to", SUPERSEDES):
            item.links += [Link(relation, target) for target in take_all(fields, relation)]
        # A custom type may keep its text under any name.
        own = (f"{k}: {text_of(v)}" for k, v in fields.items() if text_of(v) and k not in _COMMON)
        item.body = "\n\n".join(texts or own) or item.title
        # Mulch derives an id from the name, so unnamed records share one.
        item.key = f"{item.id or item.title or item.body} {text_of(fields.get('recorded_at'))}"
        item.status = statuses.read(text_of(fields.get("status"))).status
        item.date = instant(fields.get("recorded_at"))
        if item.type and item.body:
            yield item
        else:
            lacking = "text" if item.type else "`type`"
            source.skip(item.file, item.line, "bad-record", f"it has no {lacking}")


def _is_record(row: dict[str, Any]) -> bool:
    return {"type", "classification", "recorded_at"} <= row.keys()


FORMAT = rows.format_of(
    "mulch", "Mulch's records", _is_record, _read, ".mulch/expertise", "expertise"
)
