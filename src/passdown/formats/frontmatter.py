"""Read front matter in any YAML, and write it as `key: <JSON value>` lines."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from passdown.formats import limits, problems, yaml_values
from passdown.formats.problems import InvalidError, invalid
from passdown.formats.text import (
    display_width,
    line_at,
    newline_of,
    one_line,
    split_lines,
    without_fence,
)
from passdown.formats.yaml_values import Span

_OPENING = re.compile(r"\s*?(?<![^\r\n])---[ \t]*(?:\r\n|\r|\n)")
_CLOSING = re.compile(r"(?<![^\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n|\r|\n|\Z)")
_FENCED = re.compile(
    r"\s*+(`{3,}+|~{3,}+) ?(?:ya?ml)?\s++"
    r"(---[ \t\r]*\n(?:(?!---|\1).*\n)++---[ \t\r]*\n)\s*+\1[ \t\r]*(?:\n|\Z)"
)
_KEY = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)
_KEEP = "# prettier-ignore"
_PRETTIER_WIDTH = 80
_DECODER = json.JSONDecoder(
    parse_float=yaml_values.plain_value, parse_int=yaml_values.plain_value, parse_constant=str
)

# Without its plug-in, mdformat flattens front matter into a rule and a heading.
_END = r"[ \t]*+(?>\r\n|\r|\n)"
_RULE, _FLAT_KEY = rf"_{{70}}{_END}{_END}", r"[\w.\\-]+:"
_FLATTENED = re.compile(rf"{_RULE}(?:## )?{_FLAT_KEY} ")
# A comment among the fields has become a heading, and the fields above it a paragraph.
_ABOVE = rf'(?:(?:{_FLAT_KEY}|[\\\[\]{{}}"])[^\r\n]*|{_KEEP}|){_END}'
_FLAT_FIELDS = rf"{_RULE}((?:{_ABOVE})*+)## ({_FLAT_KEY} [^\r\n]*){_END}"
_FLAT_HINT = (
    "Restore the file from git, and install mdformat-frontmatter beside mdformat, "
    "which then leaves front matter alone."
)


class FrontMatter:
    """Finds a text's front matter, and parses it on demand. Offsets are 0 where there is none."""

    def __init__(self, text: str, path: str) -> None:
        self._text, self._path = text, path
        self.start = self.end = self.body_start = 0
        self._is_flattened = bool(_FLATTENED.match(text))
        self._flat = re.match(_FLAT_FIELDS, text) if self._is_flattened else None
        if self._flat:
            self.body_start = self._flat.end()
        elif opening := _OPENING.match(text):
            self.start = opening.end()
            if closing := _CLOSING.search(text, self.start):
                self.end, self.body_start = closing.span()

    @property
    def fields(self) -> dict[str, Any]:
        return self._parsed[0]

    @property
    def spans(self) -> dict[str, Span]:
        """Say where each field stands, counted from `start`."""
        return self._parsed[1]

    @cached_property
    def _parsed(self) -> tuple[dict[str, Any], dict[str, Span]]:
        text, path = self._text, self._path
        if self._is_flattened:
            return self._flat_fields(), {}
        if self.start and not self.end:
            hint = "Add a line with `---` after the last field."
            raise invalid(path, 1, "front-matter", "the front matter is never closed", hint)
        header, first_line = text[self.start : self.end], line_at(text, self.start)
        fields, spans = _read_json_lines(header) or yaml_values.load(header, path, first_line)
        if fields is not None and not isinstance(fields, dict):
            message = "the front matter must be `key: value` lines"
            raise invalid(path, first_line, "front-matter", message)
        return fields or {}, spans

    def _flat_fields(self) -> dict[str, Any]:
        if self._flat:
            restored = _unflattened(self._flat[1].replace(_KEEP, "") + self._flat[2])
            with suppress(InvalidError):
                return FrontMatter(restored, self._path).fields
        message = "mdformat has turned the front matter into text that cannot be read back"
        raise invalid(self._path, 1, "front-matter", message, _FLAT_HINT)

    def warnings(self) -> "list[problems.Problem]":
        if not self._is_flattened:
            return []
        fault = "mdformat has turned the front matter into a heading, which other tools cannot read"
        return [problems.warning(self._path, 1, "flattened", fault, _FLAT_HINT)]

    def updated(self, changes: Mapping[str, Any], remove: Iterable[str] = ()) -> str:
        """Give the whole text with these fields set and those removed. No other byte changes."""
        text, old, newline = self._text, self.fields, newline_of(self._text)
        if self._is_flattened:
            restored = render(old, newline) + text[self.body_start :]
            return FrontMatter(restored, self._path).updated(changes, remove)
        if not self.body_start:
            return render(changes, newline) + text if changes else text
        changed = {
            k: v for k, v in changes.items() if k not in old or serialize(v) != serialize(old[k])
        }
        removed = set(remove) & old.keys()
        header = text[self.start : self.end]
        for key, span in reversed(self.spans.items()):
            if key not in removed and key not in changed:
                continue
            start = _line_start(header, span.key_start)
            guarded = header.endswith(_KEEP + newline, 0, start)
            if key in removed:
                start -= len(_KEEP + newline) if guarded else 0
                header = header[:start] + "".join(split_lines(header[span.end :])[1:])
            else:
                header = _set(header, span, old[key], changed[key], newline)
                if not guarded and not span.item_ends:
                    header = header[:start] + _guard(key, changed[key], newline) + header[start:]
        first = next(iter(self.spans.values()), Span(0, 0, 0, 0)).key_start
        indent = header[_line_start(header, first) : first] if not removed else ""
        added = [_line(k, v, newline, indent) for k, v in changed.items() if k not in old]
        result = text[: self.start] + header + "".join(added) + text[self.end :]
        wanted = {k: v for k, v in {**old, **changed}.items() if k not in removed}
        if not _reads_as(result, self._path, wanted):
            message = "this front matter cannot be edited in place without changing other fields"
            hint = "Write it as one `key: value` a line, with no anchors, and try again."
            raise invalid(self._path, line_at(text, self.start), "front-matter", message, hint)
        return result


def unwrapped(text: str) -> str:
    """Remove the fence that a model put around a markdown file, or around its front matter."""
    opening = re.match(r"(?i)\s*+(?:`{3,}|~{3,}) ?(markdown|md|text|)[ \t]*[\r\n]", text)
    # A bare fence may be real code. It wraps a file if a title or front matter comes first.
    if opening and (
        opening[1].lower() in ("markdown", "md")
        or re.match(r"\s*(---\s|#+ .*\s(?s:.*?)^#+ )", text[opening.end() :], re.MULTILINE)
    ):
        text = without_fence(text) if not _FENCED.match(text) else text
    if fenced := _FENCED.match(text):
        return fenced[2] + text[fenced.end() :]
    return text


def _unflattened(heading: str) -> str:
    """Put flattened fields on lines of their own again, as far as that can be told."""
    fields = re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", one_line(heading))
    depth, pieces = 0, []
    for piece in re.findall(r'"(?:[^"\\]++|\\.)*+"|[][{}]|[^][{}"\s]+|\s+|"', fields):
        depth += (piece in "[{") - (piece in "]}")
        pieces.append("\n" + piece if not depth and piece.endswith(":") else piece)
    return f"---{''.join(pieces)}\n---\n"


def _read_json_lines(header: str) -> tuple[dict[str, Any], dict[str, Span]] | None:
    """Read a header as this module writes it, without the cost of importing YAML."""
    fields: dict[str, Any] = {}
    spans: dict[str, Span] = {}
    offset = 0
    for line in split_lines(header):
        key_start, offset = offset, offset + len(line)
        if line.rstrip("\r\n") == _KEEP:
            continue
        key, _, spelling = line.rstrip("\r\n ").partition(": ")
        nesting = spelling.count("[") + spelling.count("{")
        if key in fields or not _KEY.fullmatch(key) or nesting >= limits.DEPTH:
            return None
        try:
            fields[key], length = _DECODER.raw_decode(spelling)
            if "\\u" in spelling:
                json.dumps(fields[key], ensure_ascii=False).encode()  # no half surrogate pairs
        except ValueError:
            return None
        if length != len(spelling):
            return None
        start = key_start + len(key) + 2
        spans[key] = Span(key_start, start - 2, start, start + length)
    return fields, spans


def typed_value(text: str) -> Any:
    """Read a value as a user types it: JSON where it is JSON, and else the text itself."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        return text


def serialize(value: Any) -> str:
    """Write the value as JSON that YAML reads the same way."""
    spelling = json.dumps(value, ensure_ascii=False, default=str)
    if spelling.isascii() and "\x7f" not in spelling:
        return spelling
    unsafe_in_yaml = "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
    return re.sub(unsafe_in_yaml, lambda found: f"\\u{ord(found[0]):04x}", spelling)


def _laid_out(value: Any) -> str:
    """Write the value as Prettier spaces it: inside braces too."""
    spelling = serialize(value)
    if "{" not in spelling:
        return spelling
    spaced = {"{": "{ ", "}": " }"}
    return re.sub(r'"(?:[^"\\]++|\\.)*+"|\{\}|[{}]', lambda m: spaced.get(m[0], m[0]), spelling)


def _guard(key: str, value: Any, newline: str) -> str:
    """Give a comment for a line that Prettier would wrap or requote, and so make no longer JSON."""
    line = f"{key}: {_laid_out(value)}"
    wraps = isinstance(value, list | tuple | dict) and display_width(line) > _PRETTIER_WIDTH
    return _KEEP + newline if wraps or '\\"' in line else ""


def _line(key: str, value: Any, newline: str, indent: str = "") -> str:
    name = key if _KEY.fullmatch(key) else serialize(key)
    return f"{_guard(name, value, newline)}{indent}{name}: {_laid_out(value)}{newline}"


def render(fields: Mapping[str, Any], newline: str = "\n") -> str:
    lines = "".join(_line(key, value, newline) for key, value in fields.items())
    return f"---{newline}{lines}---{newline}"


def _reads_as(text: str, path: str, wanted: dict[str, Any]) -> bool:
    try:
        return serialize(FrontMatter(text, path).fields) == serialize(wanted)
    except InvalidError as fault:
        if fault.problems[0].code in ("too-deep", "too-large"):
            raise
        return False


def _set(header: str, span: Span, old: Any, new: Any, newline: str) -> str:
    if span.item_ends and isinstance(new, list) and new:
        return _set_block_list(header, span, old, new, newline)
    if span.start < span.end and span.start < _line_end(header, span.key_end):
        return header[: span.start] + _laid_out(new) + header[span.end :]
    colon = header.find(":", span.key_end) + 1
    # The value was empty or on later lines: a comment beside the key stays.
    comment = header[colon : _line_end(header, colon)] if span.start < span.end else ""
    return f"{header[:colon]} {_laid_out(new)}{comment}{header[max(span.end, colon) :]}"


def _set_block_list(header: str, span: Span, old: list[Any], new: list[Any], newline: str) -> str:
    """Rewrite a list of one item a line. Items that stay keep their lines and comments."""
    cuts = [_line_end(header, end) for end in (span.key_end, *span.item_ends)]
    kept = {serialize(item): header[cuts[n] : cuts[n + 1]] for n, item in enumerate(old)}
    indent = header[_line_start(header, span.start) : span.start]
    items = [kept.get(serialize(item), f"{newline}{indent}- {serialize(item)}") for item in new]
    return header[: cuts[0]] + "".join(items) + header[cuts[-1] :]


def _line_start(text: str, offset: int) -> int:
    return max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset)) + 1


def _line_end(text: str, offset: int) -> int:
    ends = [end for end in (text.find("\r", offset), text.find("\n", offset)) if end >= 0]
    return min(ends, default=len(text))
