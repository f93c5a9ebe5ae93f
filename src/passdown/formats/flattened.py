"""Front matter that mdformat, without its plug-in, has turned into a rule and a heading."""

import re

from passdown.formats.text import one_line

FAULT = "mdformat has turned the front matter into a heading, which other tools cannot read"
HINT = (
    "Restore the file from git, and install mdformat-frontmatter beside mdformat, "
    "which then leaves front matter alone."
)
_END = r"[ \t]*+(?>\r\n|\r|\n)"
_RULE, _KEY = rf"_{{70}}{_END}{_END}", r"[\w.\\-]+:"
# A comment among the fields has become a heading, and the fields above it a paragraph.
_ABOVE = rf'(?:(?:{_KEY}|[\\\[\]{{}}"])[^\r\n]*|# prettier-ignore|){_END}'
_HEADER = re.compile(rf"{_RULE}((?:{_ABOVE})*+)## ({_KEY} [^\r\n]*){_END}")
_START = re.compile(rf"{_RULE}(?:## )?{_KEY} ")
_PIECE = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}]|[^][{}"\s]+|\s+|"')


def is_flattened(text: str) -> bool:
    return bool(_START.match(text))


def end(text: str) -> int:
    """Return where the flattened front matter ends, or 0."""
    found = _HEADER.match(text)
    return found.end() if found else 0


def restored(text: str) -> str:
    """Put the front matter's fields on lines of their own again, as far as that can be told."""
    found = _HEADER.match(text)
    if not found:
        return ""
    fields = one_line(found[1].replace("# prettier-ignore", "") + found[2])
    depth, pieces = 0, []
    for piece in _PIECE.findall(re.sub(r"\\([!-/:-@\[-`{-~])", r"\1", fields)):
        depth += (piece in "[{") - (piece in "]}")
        pieces.append("\n" + piece if not depth and piece.endswith(":") else piece)
    return f"---{''.join(pieces)}\n---\n"
