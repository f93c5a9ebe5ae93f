"""Three-way merges of whole markdown and JSON files, and then of the text within them.

A clean merge gives the same result whichever side is ours. A true conflict keeps both sides
between markers, unless `prefer` names the side to keep.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from passdown.formats import git_text, json_text, markdown
from passdown.formats.document import Document
from passdown.formats.git_text import Clash, marker_line, markers
from passdown.formats.merge_values import Side as Side
from passdown.formats.merge_values import lone_change, merge_fields, merge_keys
from passdown.formats.problems import InvalidError
from passdown.formats.text import newline_of, split_lines, with_newline

Item = TypeVar("Item")
_Pieces = list[str | Clash]
_Path = tuple[tuple[int, str], ...]  # the level and title of each heading above a line
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) |\|")  # of a list, or the row of a table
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
        text, front = document.text, document.front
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


def common_start(first: Sequence[Item], second: Sequence[Item]) -> list[Item]:
    pairs = zip(first, second, strict=False)
    return [item for item, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]


def by_git(base: str, ours: str, theirs: str) -> str | None:
    """Return what `git merge-file` gives, where it merges cleanly."""
    pieces = git_text.merge(*map(split_lines, (base, ours, theirs)))
    return None if any(isinstance(piece, Clash) for piece in pieces) else _joined(pieces, {})


def mark_differences(ours: str, theirs: str, newline: str) -> str:
    """Put markers around the lines that differ. Taking one side throughout gives its text."""
    if not (ours and theirs):
        return markers(ours, theirs, newline)
    pieces = git_text.merge([], split_lines(ours), split_lines(theirs))
    return "".join(p if isinstance(p, str) else markers(p.ours, p.theirs, newline) for p in pieces)


def with_one_newline(*sides: str) -> list[str]:
    """Give base, ours and theirs the same line ends, where one side changed them."""
    ends = [newline_of(side) for side in sides]
    if len({end for end, side in zip(ends, sides, strict=True) if end in side}) < 2:
        return list(sides)
    return [with_newline(side, lone_change(*ends) or "\n") for side in sides]


def merge_text(base: str, ours: str, theirs: str, prefer: Side | None = None) -> tuple[str, bool]:
    """Merge three texts, and say whether the result holds a conflict between markers.

    Git stops wherever two changes touch. Such a clash is settled only if the result holds exactly
    the paragraphs, list items and table rows that the sides wrote, under their authors' headings.
    """
    if (changed := lone_change(base, ours, theirs)) is not None:
        return changed, False
    texts = with_one_newline(base, ours, theirs)
    newline = newline_of(texts[1] + texts[2])
    unended = [text[-1:] not in "\r\n" for text in texts]
    texts = [text + newline * lacks for text, lacks in zip(texts, unended, strict=True)]
    pieces = git_text.merge(*map(split_lines, texts))
    settled = _settle(pieces, texts, newline)
    unsettled = {n: p for n, p in enumerate(pieces) if isinstance(p, Clash) and n not in settled}
    for n, clash in unsettled.items():
        settled[n] = getattr(clash, prefer) if prefer else _marked(clash, newline)
    text, conflicted = _joined(pieces, settled), bool(unsettled) and not prefer
    if lone_change(*unended) and not conflicted:
        text = text.removesuffix(newline)
    return text, conflicted


def _joined(pieces: _Pieces, settled: dict[int, str]) -> str:
    """Return the whole text, with the base's lines wherever a clash is not settled."""
    return "".join(
        p if isinstance(p, str) else settled.get(n, p.base) for n, p in enumerate(pieces)
    )


def _marked(clash: Clash, newline: str) -> str:
    ours, theirs = split_lines(clash.ours), split_lines(clash.theirs)
    start, stop, added = _change(ours, theirs)
    block = markers("".join(ours[start:stop]), "".join(added), newline)
    return "".join([*ours[:start], block, *ours[stop:]])


def _settle(pieces: _Pieces, texts: list[str], newline: str) -> dict[int, str]:
    """Give the text for each clash, by its position, that is proved to keep both sides' blocks."""
    clashes = {n: piece for n, piece in enumerate(pieces) if isinstance(piece, Clash)}
    proposals = ((n, _both_changes(clash, newline)) for n, clash in clashes.items())
    settled = {n: text for n, text in proposals if text is not None}
    for _ in range(2):  # once more without the clashes to blame; more rounds would not be linear
        if not settled:
            break
        merged = _joined(pieces, settled)
        apart = [_joined(pieces, {n: clashes[n][side] for n in settled}) for side in range(3)]
        misplaced = list(_misplaced([*apart, merged], by_line=False))
        if len(settled) == len(clashes) and apart != texts:  # we now vouch for git's part too
            misplaced += _misplaced([*texts, merged], by_line=True)
        if not misplaced:
            return settled
        wrong = _filled(split_lines("\n".join(misplaced)))
        blamed = {n for n in settled if wrong & _filled(split_lines("".join(clashes[n])))}
        settled = {n: text for n, text in settled.items() if blamed and n not in blamed}
    return {}


def _filled(lines: list[str]) -> set[str]:
    return {line.strip() for line in lines} - {""}


def _misplaced(versions: list[str], by_line: bool) -> Iterator[str]:
    """Compare base, ours, theirs and a merge, and yield the blocks it lost, made up or moved."""
    counts = [Counter(_placed_blocks(text, by_line)) for text in versions]
    repeated = {path for count in counts for (path, b), n in count.items() if not b and n > 1}
    for path, block in set().union(*counts):
        base, *sides = (count[path, block] for count in counts)
        ours, theirs, merged = (side - base for side in sides)
        # What both sides did may be one change, as after a cherry-pick.
        once = max(ours, theirs, key=abs) if ours * theirs > 0 else ours + theirs
        ambiguous = path in repeated and (ours or theirs)
        if block and (ambiguous or merged not in (once, ours + theirs)):
            yield block


def _placed_blocks(text: str, by_line: bool) -> Iterator[tuple[_Path, str]]:
    """Yield each block with the headings above it. An empty block marks the start of a section."""
    headings = {section.start: section for section in markdown.sections(text)}
    path: _Path = ()
    line = 0
    for block in markdown.blocks(text):
        lines = split_lines(block)
        if heading := headings.get(line):
            path = (*(h for h in path if h[0] < heading.level), (heading.level, heading.title))
            yield path, ""
        units = lines if by_line or block.startswith("|") else [block]
        yield from ((path, unit.strip()) for unit in units if unit.strip())
        line += len(lines)


def _change(old: list[str], new: list[str], early: bool = False) -> tuple[int, int, list[str]]:
    """Return the one range of `old` that differs, and its new lines. `early` slides it upwards."""
    start, end = len(common_start(old, new)), len(common_start(old[::-1], new[::-1]))
    room = min(len(old), len(new))
    start, end = (min(start, room - end), end) if early else (start, min(end, room - start))
    return start, len(old) - end, new[start : len(new) - end]


def _both_changes(clash: Clash, newline: str) -> str | None:
    """Apply both sides' changes, where they only touch and do not overlap."""
    base, *sides = map(split_lines, clash)
    for early in (False, True):
        first, second = sorted(_change(base, side, early) for side in sides)
        (start, stop, added), (next_start, next_stop, next_added) = first, second
        if start == next_stop == stop:
            middle = _both_insertions("".join(added), "".join(next_added), newline)
        elif stop <= next_start and not _filled(added) & _filled(next_added):
            middle = "".join([*added, *base[stop:next_start], *next_added])
        else:
            continue
        return "".join([*base[:start], middle, *base[next_stop:]])
    return None


def _both_insertions(first: str, second: str, newline: str) -> str:
    """Join two insertions: their common start, their text for the open section, their sections."""
    sides = [[b for b in markdown.blocks(text) if b.strip()] for text in (first, second)]
    shared = len(common_start(*([block.strip() for block in side] for side in sides)))
    leads, sections = [], []
    for side in sides:
        lead = list(takewhile(lambda block: not block.startswith("#"), side[shared:]))
        leads.append(lead)
        sections.append(side[shared + len(lead) :])
    if all(_ITEM.match(block) for lead in leads for block in lead):
        known = {block.strip() for block in leads[0]}
        leads[1] = [block for block in leads[1] if block.strip() not in known]
    # Deeper headings first, or they would fall under the other side's section.
    sections.sort(key=lambda blocks: -len(blocks[0].split()[0]) if blocks else 0)
    runs = [run for run in (sides[0][:shared], *leads, *sections) if run]
    above, below = (
        max("".join(_blank_start(split_lines(text)[::way])) for text in (first, second))
        for way in (1, -1)
    )
    joined = ""
    for previous, run in zip([[], *runs], runs, strict=False):
        if previous and not (_ITEM.match(previous[-1]) and _ITEM.match(run[0])):
            joined += newline
        lines = split_lines("".join(run))
        joined += "".join(lines[: len(lines) - len(_blank_start(lines[::-1]))])
    return above + joined + below if runs else above


def _blank_start(lines: list[str]) -> list[str]:
    return list(takewhile(str.isspace, lines))
