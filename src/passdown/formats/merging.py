"""Three-way merges of whole markdown and JSON files.

A clean merge gives the same result whichever side is ours. A true conflict keeps both sides
between markers, unless `prefer` names the side to keep.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from passdown.formats import frontmatter, json_text, markdown
from passdown.formats.document import Document
from passdown.formats.markers import marker_line, markers
from passdown.formats.merge_lines import by_git, mark_differences, merge_text, with_one_newline
from passdown.formats.merge_values import Side as Side
from passdown.formats.merge_values import lone_change, merge_fields, merge_keys
from passdown.formats.problems import InvalidError
from passdown.formats.text import newline_of, split_lines

_QUOTED_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|(?<!\S)(#[^\r\n]*)""")
BodyMerge = Callable[[Document, Document, Document, Side | None], tuple[str, list[str]]]


class Merged(NamedTuple):
    """The merged file, and a short description of each conflict that it still holds."""

    data: bytes
    conflicts: Sequence[str] = ()


def one_sided(base: Document | None, ours: Document, theirs: Document) -> Merged | None:
    """Return the result where at most one side changed."""
    data = lone_change(base.data if base else b"", ours.data, theirs.data)
    return None if data is None else Merged(data)


def whole_file_conflict(ours: Document, theirs: Document, prefer: Side | None, what: str) -> Merged:
    """Put two whole versions between markers, or give the preferred one."""
    if prefer:
        return Merged((ours if prefer == "ours" else theirs).data)
    return Merged(ours.with_text(markers(ours.text, theirs.text, ours.newline)).data, [what])


def merge_documents(
    base: Document | None,
    ours: Document,
    theirs: Document,
    prefer: Side | None = None,
    merge_body: BodyMerge | None = None,
) -> Merged:
    """Merge as git does where that is clean; else front matter by field, and the body as text.

    A kind whose body has rules of its own gives `merge_body`, which is then always used.
    """
    if lone := one_sided(base, ours, theirs):
        return lone
    base = base or Document(ours.path, b"")
    encoded_as = theirs if ours.with_text(" ").data == base.with_text(" ").data else ours
    texts = [side.text for side in (base, ours, theirs)]
    if not merge_body and (text := by_git(*texts)) is not None:
        result = encoded_as.with_text(text)
        if _has_merged_fields(result, base, ours, theirs):
            return Merged(result.data)
    old, left, right = (Document.from_text(ours.path, text) for text in with_one_newline(*texts))
    header, conflicts = _merge_header((old, left, right), prefer)
    if (body := lone_change(old.body, left.body, right.body)) is None:
        body, body_conflicts = (merge_body or _merge_body)(old, left, right, prefer)
        conflicts += body_conflicts
    if header and body and not header.endswith(("\n", "\r")):
        header += left.newline
    return Merged(encoded_as.with_text(header + body).data, conflicts)


def _has_merged_fields(result: Document, base: Document, ours: Document, theirs: Document) -> bool:
    """Tell whether a merge by lines repeated no key or list item, and moved none to another key."""
    wanted, disputed = merge_fields(base.fields, ours.fields, theirs.fields, None)

    def unordered(fields: dict[str, Any]) -> dict[str, Any]:
        agreed = ((key, value) for key, value in fields.items() if key not in disputed)
        return {k: sorted(map(repr, v)) if isinstance(v, list) else v for k, v in agreed}

    try:
        return unordered(result.fields) == unordered(wanted)
    except InvalidError:
        return False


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


def _merge_header(sides: Sequence[Document], prefer: Side | None) -> tuple[str, list[str]]:
    """Merge front matter by key, keeping spelling and comments. Return it with its conflicts."""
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
    """Merge three spellings of one value: line by line, take the one that a side changed."""
    lines = [split_lines(version) for version in versions]
    rows = zip(*lines, strict=True) if len(set(map(len, lines))) == 1 else [tuple(versions)]
    return "".join(lone_change(*row) or max(row[1:], key=lambda s: (len(s), s)) for row in rows)


def _merge_body(
    base: Document, ours: Document, theirs: Document, prefer: Side | None
) -> tuple[str, list[str]]:
    if base.data and ours.data and theirs.data:
        text, conflicted = merge_text(base.body, ours.body, theirs.body, prefer)
        return text, [_place_of_conflict(text)] if conflicted else []
    # Both sides made the file, or one removed it. Only a text that extends the other is safe.
    short, long = sorted((ours.body_lines, theirs.body_lines), key=len)
    if not base.data and long[: len(short)] == short:
        return "".join(long), []
    if prefer:
        return (ours if prefer == "ours" else theirs).body, []
    text = mark_differences(ours.body, theirs.body, ours.newline)
    return text, [_place_of_conflict(text)]


def _place_of_conflict(text: str) -> str:
    above = markdown.sections("".join(split_lines(text)[: marker_line(text) - 1]))
    if not above:
        return "the opening text"
    return f"the text under `{'#' * above[-1].level} {above[-1].title}`"


def merge_json(
    base: Document | None,
    ours: Document,
    theirs: Document,
    prefer: Side | None,
    merge: Callable[[Side], tuple[Any, list[str]]],
) -> Merged:
    """Write a merged value in the sides' layout. `merge` settles its conflicts for one side."""
    value, conflicts = merge(prefer or "ours")
    old = base.text if base and base.data else ""
    sides = [side for side in (ours, theirs) if side.data]
    layout = max(sides, key=lambda side: (_relaid(old, side), len(side.data), side.data))
    if conflicts and not prefer:
        mine, other = (json_text.rewrite(layout.text, v) for v in (value, merge("theirs")[0]))
        text = mark_differences(mine, other, layout.newline)
        return Merged(layout.with_text(text).data, conflicts)
    start = layout.text
    if clean := by_git(old, ours.text, theirs.text):
        with suppress(InvalidError):
            json_text.load(clean, ours.path)
            start = clean
    return Merged(layout.with_text(json_text.rewrite(start, value)).data)


def _relaid(base: str, side: Document) -> tuple[bool, bool]:
    """Return whether the side changed the indentation, and whether it changed any of the layout."""
    try:
        respelled = json_text.rewrite(base, json_text.load(side.text, side.path)) != side.text
    except (ValueError, InvalidError):  # the base is not JSON
        return False, False
    return json_text.indent_of(base) != json_text.indent_of(side.text), respelled
