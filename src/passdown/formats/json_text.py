"""JSON read exactly, and rewritten with the fewest changed bytes.

Load a value, change it, and call `rewrite`: spacing, key order and number spelling survive
everywhere else. Fractions load as Decimal. With `comments`, the text may also hold comments and
trailing commas, as editors' settings do.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, NamedTuple

from passdown.formats import limits
from passdown.formats.problems import conflict_error, invalid
from passdown.formats.text import CONFLICT_START, display_width, line_at, newline_of

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_SPACE = re.compile(r"[ \t\r\n]*")
_SEPARATOR = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_SURROGATE = re.compile(r"\\u[dD]")
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")
_SLIPS = (
    (("//", "/*", "#"), "JSON has no comments"),
    (("```",), "a code fence is not JSON"),
    (("'", "“", "”"), 'text needs straight double quotes (")'),
    (("\u00a0",), "there is a no-break space"),
    (("True", "False", "None"), "write true, false or null"),
)
# It only finds where a value ends, so it builds no numbers or objects.
_SKIPPER = json.JSONDecoder(parse_float=len, parse_int=len, object_pairs_hook=len)


class _Member(NamedTuple):
    key: str | int
    start: int  # of the key, or of the value in a list
    value: int
    end: int


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise ValueError  # the C parser knows no position, so `load` looks for it
    return value


def _refuse(_: str) -> None:
    raise ValueError


def is_number(value: object) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def load(text: str, path: str, *, comments: bool = False) -> Any:
    """Parse JSON. NaN, a repeated key and bad syntax raise InvalidError with the line."""
    text = _blank_comments(text) if comments else text
    try:
        value = json.loads(
            text, parse_float=Decimal, parse_constant=_refuse, object_pairs_hook=_unique
        )
    except json.JSONDecodeError as cause:
        if text.startswith(CONFLICT_START, cause.pos):
            raise conflict_error(path, line_at(text, cause.pos)) from None
        message = f"invalid JSON at column {cause.colno}: {_slip(text, cause.pos) or cause.msg}"
        raise invalid(path, line_at(text, cause.pos), "json", message) from None
    except (RecursionError, ValueError, ArithmeticError):
        with suppress(IndexError, ValueError):  # it ran on past the number, into bad syntax
            _raise_first_fault(text, path)
        raise invalid(path, 1, "json", "invalid JSON: a number is out of range") from None
    if _too_deep(value) or _SURROGATE.search(text):
        _raise_first_fault(text, path)
    return value


def at(value: Any, *location: str | int) -> Any:
    """Return what stands at these keys and positions, or None."""
    for step in location:
        if isinstance(value, dict):
            value = value.get(step)
        else:
            value = value[step] if isinstance(value, list) and isinstance(step, int) else None
    return value


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """Copy the value, and apply `change` to all in it that is neither an object nor a list."""
    if isinstance(value, dict):
        return {key: mapped(item, change) for key, item in value.items()}
    return [mapped(item, change) for item in value] if isinstance(value, list) else change(value)


def _slip(text: str, offset: int) -> str:
    """Give the usual cause of a fault at this offset, which the parser's own words do not name."""
    if not text.strip():
        return "it is empty"
    if text[offset : offset + 1] in ("]", "}") and text[:offset].rstrip().endswith(","):
        return "there is a comma after the last item"
    return next((cause for starts, cause in _SLIPS if text.startswith(starts, offset)), "")


def _too_deep(value: Any) -> bool:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.DEPTH):
        level = [
            item
            for parent in level
            for item in (parent.values() if type(parent) is dict else parent)
            if type(item) is dict or type(item) is list
        ]
    return bool(level)


def _raise_first_fault(text: str, path: str) -> None:
    """Read the text token by token, which is slow, and raise for a fault if it has one."""
    keys: list[dict[str, int]] = []
    for token in re.finditer(rf"({_STRING})(\s*:)?|[][{{}}]|NaN|-?Infinity", text):
        at = token.start()
        if token[0] in "[{":
            keys.append({})
            if len(keys) > limits.DEPTH:
                raise limits.too_deep(path, line_at(text, at))
        elif token[0] in "]}":
            keys.pop()
        elif not token[1]:
            message = f"{token[0]} is not a JSON number"
            raise invalid(path, line_at(text, at), "json", message, "Use null, or leave it out.")
        elif _HALF_A_CHARACTER.search(string := json.loads(token[1])):
            raise invalid(path, line_at(text, at), "json", "a \\u escape is half a character")
        elif token[2] and keys[-1].setdefault(string, at) != at:
            lines = f"lines {line_at(text, keys[-1][string])} and {line_at(text, at)}"
            message = f"`{string}` stands twice, on {lines}"
            raise invalid(path, line_at(text, at), "duplicate-key", message, "Keep one of the two.")


def _blank_comments(text: str) -> str:
    """Turn comments and trailing commas into spaces, so that every offset stays the same."""

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == '"' else re.sub(r"[^\r\n]", " ", found[0])

    text = re.sub(rf"{_STRING}|//[^\r\n]*|/\*.*?\*/", blank, text, flags=re.DOTALL)
    return re.sub(rf"{_STRING}|,(?=\s*[]}}])", blank, text)


def _skip(text: str, offset: int, what: re.Pattern[str] = _SPACE) -> int:
    found = what.match(text, offset)
    return found.end() if found else offset


def _members(text: str, start: int) -> Iterator[_Member]:
    """Yield the members of the object or list that starts here."""
    keyed, offset, position = text[start] == "{", _skip(text, start + 1), 0
    while text[offset] not in "]}":
        key: str | int = position
        value = offset
        if keyed:
            key, key_end = _SKIPPER.raw_decode(text, offset)
            value = _skip(text, key_end, _SEPARATOR)
        end = _SKIPPER.raw_decode(text, value)[1]
        yield _Member(key, offset, value, end)
        offset, position = _skip(text, end, _SEPARATOR), position + 1


class Lines:
    """Finds the line of any value in valid JSON. Asking for every row costs one pass."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._children: dict[int, dict[str | int, tuple[int, int]]] = {}

    def __call__(self, location: Sequence[str | int]) -> int:
        """Return the line of the value at these keys and positions, or of its nearest parent."""
        offset = _skip(self._text, 0)
        line = line_at(self._text, offset)
        for step in location:
            if offset not in self._children:
                self._children[offset] = self._scan(offset, line)
            if step not in self._children[offset]:
                break
            offset, line = self._children[offset][step]
        return line

    def _scan(self, offset: int, line: int) -> dict[str | int, tuple[int, int]]:
        found = {}
        for member in _members(self._text, offset) if self._text[offset] in "[{" else ():
            line += self._text.count("\n", offset, member.value)
            offset = member.value
            found[member.key] = (offset, line)
        return found


def serialize(
    value: Any, indent: str | None = None, unit: str = "  ", newline: str = "\n", beside: int = 0
) -> str:
    """Write the value as JSON: on one line, or, given the current `indent`, over several.

    As in Prettier, a flat list stays on its line if it fits with the `beside` other characters.
    """
    if isinstance(value, Decimal):
        return str(value)
    if not isinstance(value, dict | list) or not value:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    inner = None if indent is None else indent + unit
    if isinstance(value, dict):
        items = []
        for number, (key, item) in enumerate(value.items(), 1):
            label, comma = f"{serialize(key)}: ", number < len(value)
            items.append(label + serialize(item, inner, unit, newline, len(label) + comma))
        opening, closing = "{}"
    else:
        items = [serialize(item, inner, unit, newline) for item in value]
        opening, closing = "[]"
    flat_list = opening == "[" and not any(isinstance(item, dict | list) for item in value)
    width = sum(display_width(item) + 2 for item in items) if flat_list else 0
    if inner is None or (flat_list and len(inner) - len(unit) + beside + width <= 80):
        return opening + ", ".join(items) + closing
    lines = f",{newline}{inner}".join(items)
    return f"{opening}{newline}{inner}{lines}{newline}{indent}{closing}"


def dump(value: Any) -> str:
    """Write the value as the text of a new file."""
    return serialize(value, "") + "\n"


def rewrite(text: str, new: Any, *, comments: bool = False) -> str:
    """Change valid JSON text only where its value differs from `new`."""
    plain = _blank_comments(text) if comments else text
    start, end = _skip(plain, 0), len(plain.rstrip())
    old = json.loads(plain, parse_float=Decimal)
    return text[:start] + _Rewriter(text, plain).value(start, end, old, new, "") + text[end:]


def indent_of(text: str) -> str:
    """Return one step of the text's indentation."""
    indented = re.search(r'[\r\n]([ \t]+)["{[]', text)
    return indented[1] if indented else "  "


class _Rewriter:
    def __init__(self, text: str, plain: str) -> None:
        self.text, self.plain, self.newline = text, plain, newline_of(text)
        self.unit = indent_of(plain)

    def value(self, start: int, end: int, old: Any, new: Any, indent: str | None) -> str:
        nested = isinstance(old, dict | list)
        alike = isinstance(old, bool) == isinstance(new, bool)  # since `True == 1`
        if old == new and (repr(old) == repr(new) if nested else alike):
            return self.text[start:end]
        if nested and type(old) is type(new):
            return self.container(start, end, old, new, indent)
        return serialize(new, indent, self.unit, self.newline)

    def container(self, start: int, end: int, old: Any, new: Any, indent: str | None) -> str:
        text, members = self.text, list(_members(self.plain, start))
        if not members or not new:
            return self.fill_or_empty(start, end, members, new, indent)
        broken = re.search(r"[\r\n]([ \t]*)\Z", text[start : members[0].start])
        inner = broken[1] if broken else None
        gap = ", " if inner is None else f",{self.newline}{inner}"
        pieces = []
        positions, unchanged = _old_positions(old, new)
        for key, position in positions.items():
            if position is None:
                label = f"{serialize(key)}: " if isinstance(new, dict) else ""
                pieces += [gap, label + serialize(new[key], inner, self.unit, self.newline)]
                continue
            member = members[position]
            before = text[members[position - 1].end : member.start] if position else gap
            value = text[member.value : member.end]
            if position not in unchanged:
                value = self.value(member.value, member.end, old[member.key], new[key], inner)
            pieces += [before, text[member.start : member.value] + value]
        return text[start : members[0].start] + "".join(pieces[1:]) + text[members[-1].end : end]

    def fill_or_empty(
        self, start: int, end: int, members: list[_Member], new: Any, indent: str | None
    ) -> str:
        """Add a container's first members or remove its last, and keep its comments."""
        first, last = (members[0].start, members[-1].end) if members else (end - 1, end - 1)
        comments = self.text[start + 1 : first] + self.text[last : end - 1].removeprefix(",")
        fresh = serialize(new, indent, self.unit, self.newline)
        if not comments.strip():
            return fresh
        return (
            fresh[0] + comments.rstrip() + ("" if fresh[1] in "\r\n" else self.newline) + fresh[1:]
        )


def _old_positions(old: Any, new: Any) -> tuple[dict[Any, int | None], set[int | None]]:
    """Map each new key or index, in order, to its old position. Add those known to be unchanged."""
    if isinstance(old, dict):
        kept = {key: position for position, key in enumerate(old) if key in new}
        return kept | {key: None for key in new if key not in old}, set()
    unused: dict[str, list[int]] = {}
    for position in reversed(range(len(old))):
        unused.setdefault(repr(old[position]), []).append(position)
    positions = [same.pop() if (same := unused.get(repr(item))) else None for item in new]
    unchanged = set(positions)
    # A changed item takes the place of an old one that went from the same spot.
    free = {position for same in unused.values() for position in same}
    previous = -1
    for n, found in enumerate(positions):
        if found is None and previous + 1 in free:
            found = positions[n] = previous + 1
            free.remove(found)
        previous = previous if found is None else found
    return dict(enumerate(positions)), unchanged
