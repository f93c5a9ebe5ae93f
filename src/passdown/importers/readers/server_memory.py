"""The MCP reference memory server's graph. Each entity, observation and relation is a fact."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from passdown.importers.item import Item, Link, take, text_of
from passdown.importers.readers import rows
from passdown.importers.source import Source
from passdown.kinds.facts.reading import listed

_NEEDED = {"entity": ("name",), "relation": ("from", "to", "relationType")}


def _entity(source: Source, item: Item) -> Iterator[Item]:
    name, type = take(item.fields, "name"), take(item.fields, "entityType")
    observations = listed(item.fields, "observations")
    item.fields.pop("observations", None)
    item.key, item.content = f"entity {name}", [name, type, item.fields]
    item.body, item.tags = (f"{name} ({type})", [type]) if type else (name, [])
    yield replace(item, names=[name])
    about = replace(item, type="observation", links=[Link("about", name)], fields={})
    for number, text in enumerate(map(text_of, observations), 1):
        if text:
            key = f"observation {name}\n{text}"
            yield replace(about, key=key, content=[name, text], body=f"{name}: {text}")
        else:
            source.skip(item.file, item.line, "bad-record", f"observation {number} has no text")


def _relation(item: Item) -> Item:
    start, end, type = (take(item.fields, key) for key in _NEEDED["relation"])
    item.key, item.body = f"relation {start}\n{type}\n{end}", f"{start} {type} {end}"
    item.links = [Link("from", start), Link("to", end)]
    return item


def _read(source: Source) -> Iterator[Item]:
    graph = list(rows.rows(source))
    # The server's own prompt calls the user `default_user`.
    typed = (row.fields for row in graph if text_of(row.fields.get("entityType")).lower() == "user")
    users = {"default_user", *(text_of(entity.get("name")) for entity in typed)}
    for row in graph:
        row.personal = any(text_of(row.fields.get(key)) in users for key in ("name", "from", "to"))
        row.type = take(row.fields, "type")
        if row.type not in _NEEDED:
            source.skip(row.file, row.line, "bad-record", "it is neither an entity nor a relation")
        elif rows.is_complete(source, row, _NEEDED[row.type]):
            yield from _entity(source, row) if row.type == "entity" else [_relation(row)]


def _is_record(row: dict[str, Any]) -> bool:
    return text_of(row.get("type")) in _NEEDED and bool({"entityType", "relationType"} & row.keys())


FORMAT = rows.format_of(
    "server-memory",
    "the MCP memory server's graph",
    _is_record,
    _read,
    "memory.jsonl",
    "memory.json",
)
