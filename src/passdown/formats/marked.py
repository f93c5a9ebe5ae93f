"""Marked blocks in files that are otherwise the user's."""

import re

from passdown.formats.document import Document
from passdown.formats.problems import invalid
from passdown.formats.text import line_at, with_newline

_MOST_BLOCKS = 16  # in one file; Passdown has fewer names than this


def _markers(document: Document, name: str) -> tuple[str, str]:
    comment = "# {}" if document.path.endswith(".gitattributes") else "<!-- {} -->"
    return comment.format(f"passdown:{name}:start"), comment.format(f"passdown:{name}:end")


def _lines_that_are(marker: str, text: str) -> list[re.Match[str]]:
    """List the lines that hold the marker alone. Prose may mention one."""
    return list(re.finditer(rf"(?<![^\r\n])[ \t]*({re.escape(marker)}[ \t]*)(?![^\r\n])", text))


def _pair(document: Document, name: str) -> tuple[re.Match[str], re.Match[str]] | None:
    """Return the first pair with no other marker between them. All else is the user's."""
    opening, closing = _markers(document, name)
    starts = _lines_that_are(opening, document.text)
    for end in _lines_that_are(closing, document.text):
        if before := [start for start in starts if start.end() <= end.start()]:
            return before[-1], end
    return None


def has_block(document: Document, name: str) -> bool:
    return bool(_lines_that_are(_markers(document, name)[0], document.text))


def block_of(document: Document, name: str) -> str:
    pair = _pair(document, name)
    return with_newline(document.text[pair[0].end() : pair[1].start()]).strip("\n") if pair else ""


def emptied(document: Document) -> Document:
    """Turn each marked block into one blank comment. Lines keep their numbers."""
    names = dict.fromkeys(re.findall(r"<!-- passdown:([\w-]+):start -->", document.text))
    for name in list(names)[:_MOST_BLOCKS]:
        if pair := _pair(document, name):
            text, start, end = document.text, pair[0].start(), pair[1].end()
            ends = re.sub(r"[^\r\n]+", "", text[start:end])
            document = document.with_text(f"{text[:start]}<!--{ends}-->{text[end:]}")
    return document


def with_block(document: Document, name: str, content: str) -> Document:
    """Put new content between the block's markers, or add the block at the file's end."""
    from passdown.formats.comparison import comparison_key  # hooks need only `has_block`

    opening, closing = _markers(document, name)
    gap = "\n\n" if opening.startswith("<!--") else "\n"  # formatters set comments apart
    block = gap.join([opening, content.replace("<!-- passdown:", "<!-- passdown "), closing])
    text = document.text
    if not (starts := _lines_that_are(opening, text)):
        return document.appended(block)
    if not (pair := _pair(document, name)):
        line, hint = line_at(text, starts[0].start()), f"Add {closing} on a line of its own."
        raise invalid(document.path, line, "marker", f"the marker {opening} has no end", hint)
    old = block_of(document, name)  # which a formatter may have laid out its own way
    if content and opening.startswith("<!--") and comparison_key(old) == comparison_key(content):
        return document
    block = with_newline(block, document.newline)
    return document.with_text(text[: pair[0].start(1)] + block + text[pair[1].end() :])
