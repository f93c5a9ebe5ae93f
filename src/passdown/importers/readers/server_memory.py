"""The MCP reference memory server's graph. Each entity, observation and relation is a fact."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from passdown.importers.item import Item, Link, take, text_of
from passdown.importers.readers import rows
from passdown.importers.source import Source
from passdown.kinds.facts.reading import listed

_NEEDED = {"entity": ("name",), "relation": ("from", "to", "relationType")}


def _entity(source: Source, row: rows.Row, fields: dict[str, Any]) -> Iterator[Item]:
    file, line, _ = row
    name, type = take(fields, "name"), take(fields, "entityType")
    observations, tags = listed(fields, "observations"), [type] if type else []
    fields.pop("observations", None)
    yield Item(
        file=file,
        line=line,
        key=f"entity {name}",
        content=[name, type, fields],
        names=[name],
        body=f"{name} ({type})" if type else name,
        type="entity",
        tags=tags,
        fields=fields,
    )
    for number, text in enumerate(map(text_of, observations), 1):
        if not text:
            source.skip(file, line, "bad-record", f"observation {number} has no text")
            continue
        yield Item(
            file=file,
            line=line,
            key=f"observation {name}\n{text}",
            content=[name, text],
            body=f"{name}: {text}",
            type="observation",
            tags=tags,
            links=[Link("about", name)],
        )


def _relation(row: rows.Row, fields: dict[str, Any]) -> Item:
    start, end, type = (take(fields, key) for key in _NEEDED["relation"])
    return Item(
        file=row.file,
        line=row.line,
        key=f"relation {start}\n{type}\n{end}",
        content=row.value,
        body=f"{start} {type} {end}",
        type="relation",
        links=[Link("from", start), Link("to", end)],
        fields=fields,
    )


def _read(source: Source) -> Iterator[Item]:
    graph = list(rows.rows(source))
    # The server's own prompt calls the user `default_user`.
    typed = (row.value for row in graph if text_of(row.value.get("entityType")).lower() == "user")
    users = {"default_user", *(text_of(entity.get("name")) for entity in typed)}
    for row in graph:
        fields = dict(row.value)
        personal = any(text_of(fields.get(key)) in users for key in ("name", "from", "to"))
        type = take(fields, "type")
        if type not in _NEEDED:
            source.skip(row.file, row.line, "bad-record", "it is neither an entity nor a relation")
        elif missing := [key for key in _NEEDED[type] if not text_of(fields.get(key))]:
            source.skip(row.file, row.line, "bad-record", f"it has no `{missing[0]}`")
        else:
            items = _entity(source, row, fields) if type == "entity" else [_relation(row, fields)]
            yield from (replace(item, personal=personal) for item in items)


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
