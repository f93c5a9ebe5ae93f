"""A file as named parts, so that one write's share of it can be found and taken out again."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from passdown.formats import json_text, names
from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT

# A part's name is a tuple of texts. In a change to parts, ABSENT removes one.
Name = tuple[str, ...]
Parts = Mapping[Name, Any]

FIELD, SECTION = "field", "section"
_LAYOUT = re.compile(r"(?m)^[ \t>]*(?:[-+]|\d+[.)])[ \t]|-{3,}|[\s*_\\]+")


def fingerprint(value: Any) -> str:
    """Hash a value so that a formatter's changes of layout do not count."""
    if value is ABSENT:
        return "-"
    text = _LAYOUT.sub("", value) if isinstance(value, str) else value
    return names.short_hash(json.dumps(text, sort_keys=True, default=_number), 10)


def _number(value: Any) -> str:
    return str(value.normalize() if hasattr(value, "normalize") else value)


def numbered(group: str, items: Iterable[tuple[str, Any]]) -> dict[Name, Any]:
    """Make parts of labelled items. Those that share a label are told apart by their order."""
    seen, found = Counter[str](), dict[Name, Any]()
    for label, item in items:
        seen[label] += 1
        found[group, label, str(seen[label])] = item
    return found


def updated(parts: Parts, changes: Parts) -> dict[Name, Any]:
    return {name: value for name, value in {**parts, **changes}.items() if value is not ABSENT}


def of(document: Document) -> dict[Name, Any]:
    """Split a markdown file into fields and sections, or a JSON file into members and theirs."""
    if _is_json(document):
        return of_object(json_text.load(document.text, document.path))
    lines, sections = document.body_lines, document.sections
    starts = [0, *(section.start for section in sections)]
    texts = ["".join(lines[a:b]) for a, b in zip(starts, [*starts[1:], None], strict=True)]
    titles = ["", *(section.title for section in sections)]
    return fields_of(document) | numbered(SECTION, zip(titles, texts, strict=True))


def with_changes(document: Document, changes: Parts) -> Document:
    """Set other values for some of the parts that `of` names."""
    if _is_json(document):
        value = to_object(updated(of(document), changes))
        return document.with_text(json_text.rewrite(document.text, value))
    return with_markdown(document, of(document), changes)


def _is_json(document: Document) -> bool:
    return document.path.lower().endswith(".json")


def fields_of(document: Document) -> dict[Name, Any]:
    return {(FIELD, key): value for key, value in document.fields.items()}


def with_markdown(document: Document, parts: Parts, changes: Parts) -> Document:
    """Change parts of a markdown file. Those that are not fields make up its body in order."""
    fields = {name[1]: value for name, value in changes.items() if name[0] == FIELD}
    if len(fields) < len(changes):
        texts = [text for name, text in updated(parts, changes).items() if name[0] != FIELD]
        end = document.newline
        body = "".join(t.rstrip() + end * 2 if t.strip() else t for t in texts)
        document = document.with_body(body.rstrip() + end)
    removed = [key for key, value in fields.items() if value is ABSENT]
    kept = {key: value for key, value in fields.items() if value is not ABSENT}
    return document.with_fields(kept, removed) if fields else document


def of_object(value: Any) -> dict[Name, Any]:
    """Split a JSON object into members. A collection is an empty one, followed by its items."""
    if not isinstance(value, dict):
        return {(): value}
    found: dict[Name, Any] = {}
    for key, member in value.items():
        found[key,] = type(member)() if isinstance(member, dict | list) else member
        if isinstance(member, dict):
            found |= {(key, name): item for name, item in member.items()}
        elif isinstance(member, list):
            found |= numbered(key, ((_label(item), item) for item in member))
    return found


def _label(item: Any) -> str:
    return str(item["id"]) if isinstance(item, dict) and "id" in item else fingerprint(item)


def to_object(parts: Parts) -> Any:
    """Reverse `of_object`. A collection stays for as long as it has an item."""
    if () in parts:
        return parts[()]
    value: dict[str, Any] = {}
    for (key, *place), item in parts.items():
        if not place:
            value.setdefault(key, type(item)() if isinstance(item, dict | list) else item)
        elif len(place) == 1:
            value.setdefault(key, {})[place[0]] = item
        else:
            value.setdefault(key, []).append(item)
    return value
