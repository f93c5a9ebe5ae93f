"""The three-way merge of front matter: values by key, with each side's spelling and comments."""

import re
from collections.abc import Sequence

from passdown.formats import frontmatter
from passdown.formats.document import Document
from passdown.formats.markers import markers
from passdown.formats.merge_lines import merge_text
from passdown.formats.merge_values import Side, lone_change, merge_fields, merge_keys
from passdown.formats.text import newline_of, split_lines

_QUOTED_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|(?<!\S)(#[^\r\n]*)""")


class _Header:
    """Front matter cut into each field's own lines, and the lines around them."""

    def __init__(self, document: Document) -> None:
        text = document.text
        front = frontmatter.read(text, document.path)
        self.opening, self.closing = text[: front.start], text[front.end : front.body_start]
        self.fields: dict[str, str] = {}
        self.above: dict[str, str] = {}
        header, done = text[front.start : front.end], 0
        for key, span in front.spans.items():
            before = split_lines(header[done : span.key_start] + ".")
            self.above[key] = "".join(before[:-1])
            start = done + len(self.above[key])
            end = re.compile(r"\r\n?|\n|\Z").search(header, max(span.end, span.key_end))
            done = end.end() if end else len(header)
            self.fields[key] = header[start:done]
        self.below = header[done:]


def merge_header(sides: Sequence[Document], prefer: Side | None) -> tuple[str, list[str]]:
    """The merged front matter of base, ours and theirs, and its conflicts."""
    base, ours, theirs = sides
    values, disputed = merge_fields(base.fields, ours.fields, theirs.fields, prefer)
    headers = [_Header(side) for side in sides]
    keys = merge_keys(*(list(header.fields) for header in headers))
    spellings = {key: [header.fields.get(key, "") for header in headers] for key in keys}
    # With the merged value put into all three, only spelling and comments are left to merge.
    contested = {k: values[k] for k in values if lone_change(*spellings[k]) is None}
    aligned = [_Header(side.with_fields(contested)).fields for side in sides]
    newline = newline_of(ours.text + theirs.text)
    conflicts: list[str] = []

    def comments(was: str, mine: str, other: str) -> str:
        text, conflicted = merge_text(was, mine, other, prefer)
        conflicts.extend(["a comment in the front matter"] * conflicted)
        return text

    def field(key: str) -> str:
        was, mine, other = spellings[key]
        if (changed := lone_change(was, mine, other)) is not None:
            return str(changed)
        versions = [side[key] if key in values else "" for side in aligned]
        text = _respelled(versions)
        new_comments = (_comments(mine) | _comments(other)) - _comments(was)
        if key not in disputed and new_comments <= _comments(text):
            return text
        if prefer:
            own, own_lines = (ours, mine) if prefer == "ours" else (theirs, other)
            return versions[sides.index(own)] if key in values else own_lines
        conflicts.append(f"the field `{key}`")
        return markers(mine, other, newline)

    lines = [comments(*(h.above.get(key, "") for h in headers)) + field(key) for key in keys]
    inner = "".join(lines) + comments(*(header.below for header in headers))
    opening, closing = (
        lone_change(*fences) or (max(fences[1:]) if inner else "")
        for fences in ([h.opening for h in headers], [h.closing for h in headers])
    )
    merged = opening + inner + closing
    if not conflicts and not prefer:  # an alias, or fields on one line, tie fields together
        header = Document.from_text(ours.path, merged)
        merged = header.with_fields(values, header.fields.keys() - values.keys()).text
    return merged, conflicts


def _comments(lines: str) -> set[str]:
    return {comment.strip() for comment in _QUOTED_OR_COMMENT.findall(lines)} - {""}


def _respelled(versions: list[str]) -> str:
    """One spelling from three of the same value: line by line, the one that a side changed."""
    lines = [split_lines(version) for version in versions]
    rows = zip(*lines, strict=True) if len(set(map(len, lines))) == 1 else [tuple(versions)]
    return "".join(lone_change(*row) or max(row[1:], key=lambda s: (len(s), s)) for row in rows)
