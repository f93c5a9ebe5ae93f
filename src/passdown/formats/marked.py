"""Marked blocks in files that are otherwise the user's."""

from passdown.formats.document import Document
from passdown.formats.text import line_at, with_newline
from passdown.problems import invalid


def _markers(document: Document, name: str) -> tuple[str, str]:
    comment = "# {}" if document.path.endswith(".gitattributes") else "<!-- {} -->"
    return comment.format(f"passdown:{name}:start"), comment.format(f"passdown:{name}:end")


def has_block(document: Document, name: str) -> bool:
    return _markers(document, name)[0] in document.text


def block_of(document: Document, name: str) -> str:
    opening, closing = _markers(document, name)
    return with_newline(document.text.partition(opening)[2].rpartition(closing)[0]).strip("\n")


def with_block(document: Document, name: str, content: str) -> Document:
    """The file with new content between its markers, or with the block added at its end."""
    opening, closing = _markers(document, name)
    block = "\n".join([opening, content.replace("<!-- passdown:", "<!-- passdown "), closing])
    text = document.text
    start = text.find(opening)
    if start < 0:
        return document.appended(block)
    end = text.rfind(closing)
    if end < start:
        message = f"the marker {opening} has no end"
        raise invalid(document.path, line_at(text, start), "marker", message, f"Add {closing}.")
    block = with_newline(block, document.newline)
    return document.with_text(text[:start] + block + text[end + len(closing) :])
