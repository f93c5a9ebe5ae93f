"""Front matter that mdformat, without its plug-in, has turned into a rule and a heading."""

import re

from passdown.formats.text import newline_of, one_line

HINT = (
    "Restore the file from git, and install mdformat-frontmatter beside mdformat, "
    "which then leaves front matter alone."
)
# A comment among the fields has become a heading, and the fields above it a paragraph.
_HEADER = re.compile(
    r"_{70}\r?\n\r?\n((?:(?:[\w.\\-]+:.*|[\\\[\]{}\"].*|# prettier-ignore\r?|\r?)\n)*+)"
    r"## ([\w.\\-]+: .*)\n"
)
_START = re.compile(r"_{70}\r?\n\r?\n(?:## )?[\w.\\-]+: ")
_PIECE = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}]|[^][{}"\s]+|\s+|"')


def is_flattened(text: str) -> bool:
    return bool(_START.match(text))


def end(text: str) -> int:
    """Where the flattened front matter ends, or 0."""
    found = _HEADER.match(text)
    return found.end() if found else 0


def restored(text: str) -> str:
    """The text with its fields on lines of their own again, as far as they can be told apart."""
    found = _HEADER.match(text)
    if not found:
        return text
    fields = one_line(re.sub(r"(?m)^#.*", "", found[1]) + found[2])
    newline, depth, pieces = newline_of(text), 0, []
    for piece in _PIECE.findall(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", fields)):
        depth += (piece in "[{") - (piece in "]}")
        pieces.append(newline + piece if not depth and piece.endswith(":") else piece)
    header = "".join(pieces).replace(" " + newline, newline)
    return f"---{header}{newline}---{newline}{text[found.end() :]}"
