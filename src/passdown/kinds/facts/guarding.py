"""Read what a fact guards against from its fields."""

from collections.abc import Iterator, Mapping
from typing import Any

from passdown.formats.calls import Pattern
from passdown.kinds.facts import scopes
from passdown.kinds.facts.reading import listed
from passdown.store.index import globs
from passdown.store.index.actions import COMMAND, FIELDS, FILE, Guard


def read(fields: Mapping[str, Any]) -> tuple[list[Guard], list[tuple[str, str]]]:
    """List the guards, and for each value that cannot be one, its field and what is wrong."""
    guards, faults = list[Guard](), []
    for field in FIELDS:
        for text in values_of(fields, field):
            try:
                guards += _guards(field, text, fields)
            except ValueError as fault:
                faults.append((field, f"{text!r} cannot be a `{field}`: {str(fault).lower()}"))
    return guards, faults


def values_of(fields: Mapping[str, Any], field: str) -> list[str]:
    texts = [text for text in listed(fields, field) if isinstance(text, str)]
    return [p for text in texts for p in globs.split(text) or [""]] if field == FILE else texts


def _guards(field: str, text: str, fields: Mapping[str, Any]) -> Iterator[Guard]:
    if not text.strip():
        raise ValueError("it is empty")
    if field == COMMAND:
        yield Guard(field, text, Pattern.read(text))
    elif field != FILE:
        yield Guard(field, text, scopes.rules(fields))
    elif (rules := list(globs.translate(text))) and not text.startswith("!"):
        spared = [each for each in values_of(fields, FILE) if each.startswith("!")]
        yield Guard(field, text, rules + scopes.rules({"scope": spared}))
