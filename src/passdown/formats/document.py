"""One file's bytes, parsed on demand. An edit gives a new Document in the same encoding."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from passdown.formats import limits
from passdown.formats.problems import InvalidError, conflict_error, error, warning
from passdown.formats.text import (
    CONFLICT_START,
    decode,
    encode,
    line_at,
    newline_of,
    salvage,
    split_lines,
)

# Every command holds Documents, and a warm read parses none, so the parsers load on first use.
if TYPE_CHECKING:
    from passdown.formats.frontmatter import FrontMatter
    from passdown.formats.markdown import Section
    from passdown.formats.problems import Problem


def digest(data: bytes) -> str:
    import hashlib

    return hashlib.sha256(data).hexdigest()


class Document:
    """Holds one file's bytes. Reading a part that cannot be parsed raises InvalidError."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data

    @classmethod
    def from_text(cls, path: str, text: str) -> Document:
        return cls(path, encode(text, path))

    @classmethod
    def new(cls, path: str, fields: Mapping[str, Any], body: str) -> Document:
        from passdown.formats import frontmatter

        text = f"\n{body.rstrip()}\n" if body.strip() else ""
        return cls.from_text(path, frontmatter.render(fields) + text)

    @cached_property
    def text(self) -> str:
        limits.check_size(self.path, len(self.data))
        return decode(self.data, self.path)

    @property
    def newline(self) -> str:
        return newline_of(self.text)

    @cached_property
    def sha256(self) -> str:
        return digest(self.data)

    @property
    def revision(self) -> str:
        return self.sha256[:12]

    @cached_property
    def front(self) -> FrontMatter:
        from passdown.formats.frontmatter import FrontMatter

        return FrontMatter(self.text, self.path)

    @property
    def has_front_matter(self) -> bool:
        return bool(self.fields or self.front.body_start)

    @property
    def fields(self) -> dict[str, Any]:
        return self.front.fields

    @property
    def readable_fields(self) -> dict[str, Any]:
        """Return the fields, or none where they cannot be parsed."""
        try:
            return self.fields
        except InvalidError:
            return {}

    @property
    def body(self) -> str:
        return self.text[self.front.body_start :]

    @property
    def body_line(self) -> int:
        return line_at(self.text, self.front.body_start)

    @cached_property
    def body_lines(self) -> list[str]:
        return split_lines(self.body)

    @cached_property
    def sections(self) -> list[Section]:
        from passdown.formats import markdown

        return markdown.sections(self.body)

    @property
    def title(self) -> str:
        """Return the first heading, if it is a level-one heading."""
        return next((s.title for s in self.sections[:1] if s.level == 1), "")

    @cached_property
    def _field_lines(self) -> dict[str, int]:
        lines, line, offset = {}, 1, 0
        for key, span in self.front.spans.items():
            start = self.front.start + span.key_start
            lines[key] = line = line + line_at(self.text[offset:start], start) - 1
            offset = start
        return lines

    def line_of(self, key: str) -> int:
        return self._field_lines.get(key, 1)

    def error(self, key: str, code: str, message: str, hint: str = "") -> Problem:
        return error(self.path, self.line_of(key), code, message, hint)

    def warning(self, key: str, code: str, message: str, hint: str = "") -> Problem:
        return warning(self.path, self.line_of(key), code, message, hint)

    def salvaged(self) -> Document:
        """Return the document, or a copy with its bad bytes replaced if it cannot be decoded."""
        try:
            return self.with_text(self.text)
        except InvalidError:
            return Document.from_text(self.path, salvage(self.data).replace("\0", ""))

    def with_text(self, text: str) -> Document:
        _ = self.text  # which raises where the encoding cannot be told
        return Document(self.path, encode(text, self.path, like=self.data))

    def with_fields(self, changes: Mapping[str, Any], remove: Iterable[str] = ()) -> Document:
        return self.with_text(self.front.updated(changes, remove))

    def with_body(self, body: str) -> Document:
        head = self.text[: self.front.body_start]
        if head and body and not head.endswith(("\n", "\r")):
            head += self.newline
        return self.with_text(head + body)

    def appended(self, text: str) -> Document:
        from passdown.formats import markdown

        return self.with_body(markdown.append(self.body, text, self.newline))

    def at(self, path: str) -> Document:
        return Document(path, self.data)


def conflict_markers(document: Document) -> list[Problem]:
    """Report an error at the file's first merge conflict, if it has one."""
    if CONFLICT_START.encode() not in document.data.replace(b"\0", b""):
        return []
    from passdown.formats.git_text import marker_line

    line = marker_line(document.text)
    return conflict_error(document.path, line).problems if line else []
