"""What the JSONL formats share: one object a line, where a bad line costs only itself."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from passdown.formats import json_text
from passdown.formats.problems import InvalidError, invalid
from passdown.formats.text import decode, split_lines
from passdown.formats.yaml_values import plain_value
from passdown.importers.item import Format, Item, Reader, text_of
from passdown.importers.source import Source

ENDINGS = (".jsonl", ".ndjson", ".json")
_SAMPLE = 20

Test = Callable[[dict[str, Any]], bool]


def _plain(value: Any) -> Any:
    """Return a fraction in the form that front matter holds, and any other value as it is."""
    return plain_value(str(value)) if isinstance(value, Decimal) else value


def _lines(data: bytes, name: str) -> Sequence[str | bytes]:
    try:
        return split_lines(decode(data, name)[0])
    except InvalidError:
        return data.splitlines(keepends=True)


def _row(name: str, line: int, value: Any) -> Item:
    if not isinstance(value, dict):
        raise invalid(name, line, "json", "it is not a JSON object")
    record = json_text.mapped(value, _plain)
    return Item(file=name, line=line, content=record, fields=dict(record))


def _rows_in(source: Source, name: str, most: int | None) -> Iterator[Item]:
    data = source.read(name)
    with suppress(InvalidError):
        if (text := decode(data, name)[0]).lstrip().startswith("["):  # as `bd list --json` prints
            values, line_of = json_text.load(text, name), json_text.Lines(text)
            for position, value in enumerate(values[:most]):
                with source.skipping(name):
                    yield _row(name, line_of([position]), value)
            return
    for number, line in enumerate(_lines(data, name)[:most], 1):
        with source.skipping(name, number):
            text = line if isinstance(line, str) else decode(line, name)[0]
            if text := text.lstrip("\ufeff").strip():
                yield _row(name, number, json_text.load(text, name))


def rows(source: Source, most: int | None = None) -> Iterator[Item]:
    """Yield each row as an item whose `fields` are still all of it, for a reader to fill in.

    `most` limits the lines that are read of each file.
    """
    for name in source.files(ENDINGS):
        with source.skipping(name):
            yield from _rows_in(source, name, most)


def is_complete(source: Source, row: Item, needed: Sequence[str]) -> bool:
    """Tell whether the row has text in each of these fields, and skip it if not."""
    if missing := [key for key in needed if not text_of(row.fields.get(key))]:
        source.skip(row.file, row.line, "bad-record", f"it has no `{missing[0]}`")
    return not missing


def _has_row(source: Source, test: Test) -> bool:
    """Tell whether one of the first rows passes. A data file beside markdown says nothing of it."""
    names = source.files(ENDINGS)
    if source.is_folder and len(source.files((".md",))) > len(names):
        return False
    return any(test(row.fields) for row in rows(source.only(names[:_SAMPLE]), _SAMPLE))


def format_of(name: str, label: str, test: Test, read: Reader, *places: str) -> Format:
    """Declare a format of rows, which is recognised where one passes the test."""
    return Format(name, label, ENDINGS, places, lambda source: _has_row(source, test), read)
