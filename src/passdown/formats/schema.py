"""JSON Schema: it decides the type of a loosely written value, then judges the value."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from importlib import import_module
from typing import Any

from passdown.formats import times
from passdown.formats.document import Document
from passdown.formats.problems import Problem, error, invalid
from passdown.formats.text import bare_key

Location = Sequence[str | int]
_Steps = tuple[str | int, ...]

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_FORMATS = {
    "date": (lambda text: times.parse_date(text) is not None, "a date such as 2026-05-17"),
    "date-time": (times.is_time, "a time with a zone, such as 2026-05-17T09:30:00Z"),
}
_TYPES = {str: "string", bool: "boolean", list: "array", dict: "object", type(None): "null"}
_REMARKS = ("$schema", "title", "description", "x-misspelled")


@cache
def packaged(package: str, name: str) -> "Schema":
    """Load the schema `schemas/NAME.json` in a package."""
    folder = os.path.dirname(import_module(package).__file__ or "")
    with open(os.path.join(folder, "schemas", f"{name}.json"), "rb") as stream:
        return Schema(json.load(stream), name, is_sound=True)


class Schema:
    def __init__(self, definition: dict[str, Any], source: str, is_sound: bool = False) -> None:
        self.definition = definition
        self.source = source
        self._is_sound = is_sound  # else only compiling it shows whether it can be used

    def typed(self, value: Any) -> Any:
        """Read the numbers, booleans and text in a value as the schema asks."""
        return _typed(value, self.definition)

    def retyped(self, edited: Document, before: Document | None) -> Document:
        """Spell each changed field of the document in its proper type."""
        old, typed = before.fields if before else {}, self.typed(edited.fields)
        return edited.with_fields(
            {k: typed[k] for k, v in edited.fields.items() if v != old.get(k)}
        )

    def problems(self, value: Any, path: str, line_of: Callable[[Location], int]) -> list[Problem]:
        """Find everything wrong with the value, each at the line that `line_of` gives."""
        if self._is_sound and _plainly_fits(value, self.definition):
            return []
        found = []
        for fault in self._validator.iter_errors(value):
            code, message, hint = _explain(fault)
            found.append(error(path, line_of(fault.instance_path), code, message, hint))
        return found

    def problems_in(self, page: Document, fields: dict[str, Any]) -> list[Problem]:
        """Do the same for a markdown file's fields."""
        return self.problems(fields, page.path, lambda at: page.line_of(str(at[0])) if at else 1)

    def misspellings(self, value: Any) -> Iterator[tuple[_Steps, str, str]]:
        """Yield each unknown key that was meant as a known one: its place, a message and a hint."""
        for at, meant in _misspelled(value, self.definition, ()):
            message = f"`{at[-1]}` has no effect; the field is `{meant}`"
            yield at, message, f"Spell `{at[-1]}` as `{meant}`."

    @cached_property
    def _validator(self) -> Any:
        import jsonschema_rs

        formats = {name: test for name, (test, _) in _FORMATS.items()}
        try:
            return jsonschema_rs.validator_for(
                self.definition, formats=formats, validate_formats=True, offline=True
            )
        except (ValueError, jsonschema_rs.ReferencingError) as cause:
            message = f"this JSON Schema cannot be used: {str(cause).splitlines()[0]}"
            raise invalid(self.source, 1, "schema", message, "Correct the schema.") from None


def _plainly_fits(value: Any, schema: dict[str, Any]) -> bool:
    """Pass a value by the simplest rules alone, or leave it to the validator.

    Loading that would cost each `remember` 22 ms, or 1.1 bare starts.
    """

    def holds(keyword: str, rule: Any) -> bool:
        match keyword, value:
            case "type", _:
                return _TYPES.get(type(value)) in ([rule] if isinstance(rule, str) else rule)
            case "enum", str() | None:
                return value in rule
            case "pattern", str():
                return value.isascii() and bool(re.search(rule, value))
            case "required", dict():
                return value.keys() >= set(rule)
            case "properties", dict():
                return all(_plainly_fits(value[key], rule[key]) for key in rule if key in value)
            case "items", list():
                return all(_plainly_fits(item, rule) for item in value)
        return keyword in _REMARKS

    return all(holds(*pair) for pair in schema.items())


def _typed(value: Any, schema: Any) -> Any:
    if not isinstance(schema, dict):
        return value
    if isinstance(value, dict):
        known = schema.get("properties", {})
        return {key: _typed(item, known.get(key)) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item, schema.get("items")) for item in value]
    declared = schema.get("type", [])
    types = [declared] if isinstance(declared, str) else declared
    if not isinstance(value, str):
        as_text = isinstance(value, int | float) and set(types) - {"null"} == {"string"}
        return json.dumps(value) if as_text else value
    if "string" in types:
        return value
    spelling = value.strip().lower()
    if "boolean" in types and spelling in _BOOLEANS:
        return _BOOLEANS[spelling]
    if {"integer", "number"} & set(types) and re.fullmatch(r"[-+]?[0-9]{1,18}", spelling):
        return int(spelling)
    if "number" in types and re.fullmatch(r"[-+]?[0-9]{0,18}\.[0-9]+", spelling):
        return float(spelling)
    return value


def _misspelled(value: Any, schema: Any, at: _Steps) -> Iterator[tuple[_Steps, str]]:
    if isinstance(value, list) and "items" in schema:
        for position, item in enumerate(value):
            yield from _misspelled(item, schema["items"], (*at, position))
    known = schema.get("properties", {}) if isinstance(value, dict) else {}
    for key in value if known else ():
        if key in known:
            if isinstance(value[key], dict | list):
                yield from _misspelled(value[key], known[key], (*at, key))
        elif not key.startswith("_"):  # that marks a tool's private field
            bare = bare_key(key)
            for name, rule in known.items():
                is_anagram = sorted(bare) == sorted(name.replace("_", ""))  # as from swapped keys
                if is_anagram or bare in rule.get("x-misspelled", ()):
                    yield (*at, key), name


def _explain(fault: Any) -> tuple[str, str, str]:
    name = "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in fault.instance_path)
    name, rule = name.lstrip("."), fault.kind.name
    subject = f"`{name}`" if name else "the value"
    shown = json.dumps(fault.instance, ensure_ascii=False, default=str)[:80]
    if rule == "required":
        field = f"{name}.{fault.kind.property}".lstrip(".")
        alike = [k for k in fault.instance if bare_key(k) == bare_key(fault.kind.property)]
        hint = f"Spell `{alike[0]}` as `{fault.kind.property}`." if alike else f"Add `{field}`."
        return "missing-field", f"the required field `{field}` is missing", hint
    if rule == "enum":
        allowed = ", ".join(str(option) for option in fault.kind.options if option is not None)
        return "bad-value", f"{subject} is {shown}, not one of: {allowed}", "Use a listed value."
    if rule == "type":
        wanted = " or ".join(sorted(fault.kind.types, key="null".__eq__))
        return "bad-type", f"{subject} is {shown}, but must be of type {wanted}", ""
    if rule == "format" and fault.kind.format in _FORMATS:
        return "bad-value", f"{subject} is {shown}, not {_FORMATS[fault.kind.format][1]}", ""
    return "bad-value", f"{subject}: {fault.message[:200]}", ""
