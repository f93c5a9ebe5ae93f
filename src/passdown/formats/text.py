"""Bytes to text and back, keeping the encoding, byte order mark and line ends."""

import codecs
import io
import json
import re
from collections.abc import Sequence

from passdown.formats.problems import UsageError, invalid

CONFLICT_START = "<" * 7

# What follows each mark. Python's own "utf-16" and "utf-32" would write this machine's byte order.
_AFTER_MARK = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
}
_SAVE_AS_UTF8 = "Save the file as UTF-8."


def encode(text: str, path: str, like: bytes = b"") -> bytes:
    """Write the text as UTF-8, or with the encoding and the byte order mark of other bytes."""
    name = json.detect_encoding(like)
    mark = like[: len("".encode(name))]
    try:
        return mark + text.encode(_AFTER_MARK.get(mark, name))
    except UnicodeEncodeError as cause:
        message = "the text holds bytes that are not valid Unicode"
        line = line_at(text, cause.start)
        raise invalid(path, line, "encoding", message, "Pass the text as UTF-8.") from None


def decode(data: bytes, path: str) -> str:
    """Return the text with its line ends as they are."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as cause:
        line = cause.object.count(b"\n", 0, cause.start) + 1
        message = (
            f"the encoding cannot be told: byte 0x{cause.object[cause.start]:02x} "
            f"is not valid {cause.encoding.upper()}"
        )
        raise invalid(path, line, "encoding", message, _SAVE_AS_UTF8) from None
    if "\0" in text:
        message = "the encoding cannot be told: the text holds NUL bytes"
        raise invalid(path, line_at(text, text.index("\0")), "encoding", message, _SAVE_AS_UTF8)
    return text


def salvage(data: bytes) -> str:
    """Decode bytes that need not be valid, for a reader that never writes them back."""
    return data.decode(json.detect_encoding(data), "replace")


def split_lines(text: str) -> list[str]:
    """Split into lines with their ends. Unlike `str.splitlines`, only CR and LF end a line."""
    return io.StringIO(text, newline="").readlines()


def line_at(text: str, offset: int) -> int:
    ends = text.count("\n", 0, offset) + text.count("\r", 0, offset)
    return ends - text.count("\r\n", 0, offset) + 1


def newline_of(text: str) -> str:
    found = re.search(r"\r\n|\r|\n", text)
    return found[0] if found else "\n"


def with_newline(text: str, newline: str = "\n") -> str:
    plain = text.replace("\r\n", "\n").replace("\r", "\n")
    return plain if newline == "\n" else plain.replace("\n", newline)


def trim(text: str) -> str:
    """Convert line ends to LF, and strip the blank lines around the text. Indentation stays."""
    plain = with_newline(text).rstrip()
    first = len(plain) - len(plain.lstrip())
    return plain[plain.rfind("\n", 0, first) + 1 :]


def quote_markers(text: str) -> str:
    """Indent merge conflict markers, so that text about a conflict is not taken for one."""
    return re.sub(r"(?m)^(?=[<>=|]{7})", " ", text) if CONFLICT_START in text else text


def one_line(text: str, width: int = 0) -> str:
    """Put the text on one line, and cut it at a word to `width` characters if that is given."""
    line = " ".join(text.split(maxsplit=width + 1)[: width + 1] if width else text.split())
    if not width or len(line) <= width:
        return line
    cut = line[: width - 1]
    return (cut.rpartition(" ")[0] if " " in cut[width // 2 :] else cut) + "…"


def display_width(text: str) -> int:
    """Count the columns that the text fills in a terminal."""
    if text.isascii():
        return len(text)
    from unicodedata import combining, east_asian_width

    return sum(1 + (east_asian_width(c) in "WF") for c in text if not combining(c))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def at_most(items: Sequence[object], most: int, how: str = "", total: int = 0) -> list[str]:
    """List the first items as text, and then "and N more" with `how` to get them.

    `total` is how many there are, where `items` has only some of them.
    """
    shown = [str(item) for item in items[:most]]
    beyond = (total or len(items)) - len(shown)
    return [*shown, f"and {beyond:,} more{how and '; '}{how}"] if beyond else shown


def command_line(start: str, *values: str, options: str = "") -> str:
    """Write a command to suggest, in which a shell takes each value as one plain argument.

    `start` and `options` are written as they are, so any stored text in them must be quoted.
    """
    import shlex

    quoted = shlex.join(values)
    has_dash = any(value.startswith("-") for value in values)
    words = [start, options, "--", quoted] if has_dash else [start, quoted, options]
    return " ".join(filter(None, words))


def columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [min(max(map(len, column)), 48) for column in zip(*rows, strict=True)]
    lines = ("  ".join(c.ljust(w) for c, w in zip(row, widths, strict=True) if w) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def pairs(typed: Sequence[str], option: str) -> dict[str, str]:
    """Read each `KEY=VALUE` that was given for an option."""
    for pair in typed:
        if not pair.partition("=")[0].strip() or "=" not in pair:
            raise UsageError(f"{option} takes KEY=VALUE, not {pair!r}", "Write it as state=open.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in typed)}


def bare_key(key: str) -> str:
    """Strip a key of letter case, spaces, hyphens and underscores, for comparing keys."""
    return "".join(filter(str.isalnum, key)).lower()


def without_fence(text: str) -> str:
    """Remove a code fence that a model wrapped the text in. Lines keep their numbers."""
    fenced = re.fullmatch(r"(?s)(\s*+)(`{3,}+|~{3,}+) ?\w*+[ \t]*+([\r\n].*[\r\n])\2\s*", text)
    return fenced[1] + fenced[3] if fenced else text
