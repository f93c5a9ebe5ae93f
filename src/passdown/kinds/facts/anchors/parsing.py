"""Outline a file by its name: as code, as keys and values, as sections, or as plain lines."""

import json
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from passdown.formats import json_text, yaml_values
from passdown.formats.comparison import block_keys, comparison_key, document_key, values_key
from passdown.formats.document import Document, digest
from passdown.formats.problems import PassdownError
from passdown.formats.text import with_newline
from passdown.kinds.facts.anchors.languages import (
    FORMATTED,
    MARKDOWN,
    NOTEBOOK,
    language_of,
    largest,
)
from passdown.kinds.facts.anchors.outline import Outline, Part, hash_of

_DATA = (".json", ".jsonc", ".yaml", ".yml", ".toml")
_UNREADABLE = (PassdownError, tomllib.TOMLDecodeError, RecursionError)


@lru_cache(maxsize=8)
def outline_of(path: str, data: bytes) -> Outline:
    """A file that is too large, or is not text, has an empty outline."""
    document, name, text = Document(path, data), path.lower(), ""
    if len(data) > largest(path):
        return Outline(text, broken=True)
    try:
        text = with_newline(document.text)
        if text and name.endswith(NOTEBOOK):
            return _notebook(_load(name, text))
        if text and (language := language_of(path)):
            from passdown.kinds.facts.anchors import code

            return code.outline(text, language)
        if text and name.endswith(_DATA):
            value = _load(name, text)
            parts, plain = dict(_keys(value, "")), _written(value)
            return Outline(text, parts, [values_key(value)], "data", prose=plain)
        if text and name.endswith((".jsonl", ".ndjson")):  # rows have no key to watch
            rows = [values_key(_load(name, row)) for row in text.split("\n") if row.strip()]
            return Outline(text, {}, rows, "data")
        if name.endswith(MARKDOWN):
            return _markdown(document, text)
    except _UNREADABLE:
        return Outline(text, broken=True)
    return Outline(text)


def whole_hash(path: str, data: bytes) -> str:
    """A hash of the whole file that a formatter does not change, if its format is known."""
    if len(data) <= largest(path) and path.lower().endswith(FORMATTED):
        try:
            return digest(document_key(Document(path, data)).encode())
        except PassdownError:
            return ""
    outline = outline_of(path, data)
    is_known = outline.tokens or outline.format != "text"
    return digest("\0".join(outline.tokens).encode()) if is_known else ""


def _markdown(document: Document, text: str) -> Outline:
    def blocks_with(name: str) -> list[str]:
        return Outline("\n".join(blocks())).lines_with(name)

    blocks = cache(lambda: block_keys(document.body))
    front = text.split("\n")[: document.body_line - 1]
    prose = "\n".join([*front, comparison_key(document.body)])
    return Outline(text, _sections(document), (), "markdown", False, prose, blocks_with)


def _notebook(book: Any) -> Outline:
    """Outline the code of a notebook's cells, without their outputs."""
    try:
        code = "\n".join("".join(c["source"]) for c in book["cells"] if c["cell_type"] == "code")
        suffix = book.get("metadata", {}).get("language_info", {}).get("file_extension", ".py")
    except (LookupError, TypeError, AttributeError):
        return Outline("", broken=True)
    if not language_of(cells := f"cells{suffix}"):
        return Outline(code, tokens=[code])
    return outline_of(cells, f"{code}\n".encode(errors="replace"))


def _load(name: str, text: str) -> Any:
    if name.endswith(".toml"):
        return json.loads(json.dumps(tomllib.loads(text), default=str))
    if name.endswith((".yaml", ".yml")):
        return yaml_values.load(text, name)[0]
    return json_text.load(text, name, comments=True)


def _written(value: Any) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False, default=float)


def _keys(value: Any, scope: str) -> Iterator[tuple[str, Part]]:
    """Every value by its dotted name. The tables in a list are numbered from 0."""
    if isinstance(value, list):
        value = {n: item for n, item in enumerate(value) if isinstance(item, dict)}
    for key, item in value.items() if isinstance(value, dict) else ():
        hash = hash_of([values_key(item)])
        yield f"{scope}{key}", Part(hash, _written(item), isinstance(key, str))
        yield from _keys(item, f"{scope}{key}.")


def _sections(document: Document) -> dict[str, Part]:
    """Every section by its title. A repeated title is numbered, as its link is."""
    parts: dict[str, Part] = {}
    seen: dict[str, int] = {}
    for section in document.sections:
        lines = document.body_lines[section.start : section.stop]
        words = comparison_key("".join(lines[section.content - section.start :])).split()
        title = comparison_key("# " + section.title).partition("\n")[2]
        count = seen[title] = seen.get(title, -1) + 1
        text = with_newline("".join(lines)).rstrip()
        span = document.body_line + section.start, document.body_line + section.stop - 1
        parts[f"{title}-{count}" if count else title] = Part(hash_of(words), text, False, [span])
    return parts
