"""YAML to values without loss, with the place of each top-level field.

A plain scalar becomes a number, boolean or null only where writing it back gives the same
spelling. So `NO`, `1.10`, `0123`, `12:30` and dates stay text, and a schema decides the rest.
"""

import math
import re
from typing import Any, NamedTuple

from passdown.formats import limits
from passdown.formats.problems import InvalidError, invalid
from passdown.formats.text import line_at

_WORDS = {"true": True, "false": False} | dict.fromkeys(("", "~", "null", "Null", "NULL"))
_NUMBER = re.compile(r"-?[0-9]{1,30}(\.[0-9]+)?(e[-+][0-9]+)?")
_WRONG_SPACE = re.compile(r"(?m)^ *(\t)|^ *(?:-|[\w-]+:)?\u00a0")
# What one value costs against the expansion limit beyond its text, so that tiny values count.
_VALUE_COST = 16


class Span(NamedTuple):
    """Where one top-level field stands, as offsets into the text."""

    key_start: int
    key_end: int
    start: int
    end: int
    item_ends: tuple[int, ...] = ()  # set for a block list


def plain_value(spelling: str) -> Any:
    if spelling in _WORDS:
        return _WORDS[spelling]
    if found := _NUMBER.fullmatch(spelling):
        number = float(spelling) if found[1] or found[2] else int(spelling)
        if repr(number) == spelling and math.isfinite(number):
            return number
    return spelling


def load(text: str, path: str, first_line: int = 1) -> tuple[Any, dict[str, Span]]:
    """Parse one YAML document, whose text starts at `first_line` of the file."""
    import yaml

    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    reader = _Reader(text, path, first_line, yaml.parse(text, loader))
    try:
        return reader.document(), reader.spans
    except yaml.MarkedYAMLError as cause:
        marks = [mark for mark in (cause.problem_mark, cause.context_mark) if mark]
        # A fault noticed only at the end, such as an open quote, began at the context's mark.
        offset = next((m.index for m in marks if m.index < len(text.rstrip())), len(text.rstrip()))
        problem = cause.problem or "it cannot be parsed"
        if "depth" in problem:  # the parser's own limit, met while it looks ahead
            raise limits.too_deep(path, reader.line(offset)) from None
    except yaml.reader.ReaderError as cause:
        offset = len(text.encode()[: cause.position].decode(errors="ignore"))
        problem = cause.reason
    hint = 'Put text with special characters in double quotes, as in key: "a: b".'
    # The parser may take either for text, and fail only on the next line.
    nearby = text.rfind("\n", 0, max(text.rfind("\n", 0, offset), 0)) + 1
    if slip := _WRONG_SPACE.search(text, nearby, offset + 1):
        offset, hint = slip.start(), "Use plain spaces there."
        problem = "a tab cannot indent" if slip[1] else "there is a no-break space"
    raise reader.fault(offset, "yaml", f"invalid YAML: {problem}", hint)


class _Reader:
    """Builds values from parser events, so that limits apply before memory is spent."""

    def __init__(self, text: str, path: str, first_line: int, events: Any) -> None:
        self.text, self.path, self.first_line, self.events = text, path, first_line, events
        self.spans: dict[str, Span] = {}
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.size = 0
        self.deepest = 0
        self.end = 0
        self.item_ends: list[int] = []

    def line(self, offset: int) -> int:
        return self.first_line + line_at(self.text, offset) - 1

    def fault(self, offset: int, code: str, message: str, hint: str = "") -> InvalidError:
        return invalid(self.path, self.line(offset), code, message, hint)

    def document(self) -> Any:
        next(self.events)
        if _name(next(self.events)) == "StreamEnd":
            return None
        value = self.value(next(self.events), 0)
        next(self.events)
        if _name(extra := next(self.events)) != "StreamEnd":
            raise self.fault(extra.start_mark.index, "yaml", "there is a second YAML document")
        return value

    def value(self, event: Any, depth: int) -> Any:
        name, start = _name(event), event.start_mark.index
        if name == "Alias":
            if event.anchor not in self.anchors:
                raise self.fault(start, "yaml", f"invalid YAML: *{event.anchor} names no anchor")
            value, size, height = self.anchors[event.anchor]
            self.spend(size, depth + height, start)
            self.end = event.end_mark.index
            return value
        size_before, deepest_before, self.deepest = self.size, self.deepest, 0
        self.spend(_VALUE_COST + len(getattr(event, "value", "")), depth, start)
        if name == "Scalar":
            self.end = event.end_mark.index
            value = plain_value(event.value) if event.implicit[0] else event.value
        elif name == "SequenceStart":
            value = self.sequence(event, depth)
        else:
            value = self.mapping(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = (value, self.size - size_before, self.deepest - depth)
        self.deepest = max(self.deepest, deepest_before)
        return value

    def spend(self, size: int, depth: int, offset: int) -> None:
        self.size += size
        self.deepest = max(self.deepest, depth)
        if depth > limits.DEPTH:
            raise limits.too_deep(self.path, self.line(offset))
        if self.size > limits.MARKDOWN_BYTES:
            message = f"YAML expands past the limit of {limits.MARKDOWN_BYTES // limits.MIB} MiB"
            raise self.fault(offset, "too-large", message, "Use fewer values and aliases.")

    def sequence(self, opening: Any, depth: int) -> list[Any]:
        items = []
        while _name(event := next(self.events)) != "SequenceEnd":
            items.append(self.value(event, depth + 1))
            if depth == 1 and not opening.flow_style:
                self.item_ends.append(self.trimmed_end(0))
        if opening.flow_style:
            self.end = event.end_mark.index
        return items

    def mapping(self, opening: Any, depth: int) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        starts: dict[str, int] = {}
        while _name(event := next(self.events)) != "MappingEnd":
            at = event.start_mark.index
            if _name(event) != "Scalar":
                raise self.fault(at, "yaml", "invalid YAML: a key must be plain text")
            key = event.value
            if key in starts:
                lines = f"lines {self.line(starts[key])} and {self.line(at)}"
                message = f"`{key}` stands twice, on {lines}"
                raise self.fault(at, "duplicate-key", message, "Keep one of the two lines.")
            starts[key] = at
            first = next(self.events)
            fields[key] = self.value(first, depth + 1)
            if depth == 0:
                start, ends = first.start_mark.index, tuple(self.item_ends)
                self.spans[key] = Span(
                    at, event.end_mark.index, start, self.trimmed_end(start), ends
                )
                self.item_ends.clear()
        if opening.flow_style:
            self.end = event.end_mark.index
        return fields

    def trimmed_end(self, start: int) -> int:
        """Return the last value's end, less the line ends that a block scalar takes with it."""
        end = self.end
        while end > start and self.text[end - 1] in " \t\r\n":
            end -= 1
        return end


def _name(event: object) -> str:
    return type(event).__name__.removesuffix("Event")
