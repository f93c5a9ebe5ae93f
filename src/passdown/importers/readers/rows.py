"""What the JSONL formats share: one object a line, where a bad line costs only itself."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from passdown.formats import json_text
from passdown.formats.problems import InvalidError, invalid
from passdown.formats.text import decode, split_lines
from passdown.formats.yaml_values import plain_value
from passdown.importers.item import Format, Reader
from passdown.importers.source import Source

ENDINGS = (".jsonl", ".ndjson", ".json")
_SAMPLE = 20

Test = Callable[[dict[str, Any]], bool]


class Row(NamedTuple):
    file: str
    line: int
    value: dict[str, Any]


def _plain(value: Any) -> Any:
    """Return a fraction in the form that front matter holds, and any other value as it is."""
    return plain_value(str(value)) if isinstance(value, Decimal) else value


def _lines(data: bytes, name: str) -> Sequence[str | bytes]:
    try:
        return split_lines(decode(data, name)[0])
    except InvalidError:
        return data.splitlines(keepends=True)


def _values(data: bytes, name: str) -> Iterator[tuple[int, Any]]:
    """Yield each value and its line, with an InvalidError in place of one that cannot be read."""
    with suppress(InvalidError):
        if (text := decode(data, name)[0]).lstrip().startswith("["):  # as `bd list --json` prints
            values, line_of = json_text.load(text, name), json_text.Lines(text)
            yield from ((line_of([n]), value) for n, value in enumerate(values))
            return
    for number, line in enumerate(_lines(data, name), 1):
        try:
            text = line if isinstance(line, str) else decode(line, name)[0]
            if text := text.lstrip("\ufeff").strip():
                yield number, json_text.load(text, name)
        except InvalidError as fault:
            yield number, fault


def rows(source: Source) -> Iterator[Row]:
    for name in source.files(ENDINGS):
        try:
            data = source.read(name)
        except InvalidError as fault:
            source.skip_for(name, fault)
            continue
        for line, value in _values(data, name):
            if isinstance(value, dict):
                yield Row(name, line, json_text.mapped(value, _plain))
            elif isinstance(value, InvalidError):
                source.skip_for(name, value, line)
            else:
                source.skip_for(name, invalid(name, line, "json", "it is not a JSON object"))


def _has_row(source: Source, test: Test) -> bool:
    """Tell whether one of the first rows passes. A data file beside markdown says nothing of it."""
    names = source.files(ENDINGS)
    if source.is_folder and len(source.files((".md",))) > len(names):
        return False
    for name in names[:_SAMPLE]:
        try:
            values = islice(_values(source.read(name), name), _SAMPLE)
        except InvalidError:
            if source.is_folder:
                continue
            raise
        if any(isinstance(value, dict) and test(value) for _, value in values):
            return True
    return False


def format_of(name: str, label: str, test: Test, read: Reader, *places: str) -> Format:
    """Declare a format of rows, which is recognised where one passes the test."""
    return Format(name, label, ENDINGS, places, lambda source: _has_row(source, test), read)
