"""Three-way merges of values, text and whole markdown files.

A clean merge gives the same result whichever side is ours. A true conflict keeps both sides
between markers, unless `prefer` names the side to keep.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple, TypeVar

from passdown.formats import frontmatter
from passdown.formats.document import Document
from passdown.formats.text import line_at, newline_of, split_lines, with_newline
from passdown.problems import InvalidError

Side = Literal["ours", "theirs"]
Key = TypeVar("Key", bound=Hashable)
BodyMerge = Callable[[Document, Document, Document, Side | None], tuple[str, list[str]]]

# Stands for a field or row that one version does not have.
ABSENT: Any = type("Absent", (), {"__repr__": lambda _: "absent"})()
_LIST_ITEM = r"(?m)^(?:[-*+]|\d+[.)]) .*\n(?:[ \t]+\S.*\n)*"


class Merged(NamedTuple):
    """The merged file, and a short description of each conflict that it still holds."""

    data: bytes
    conflicts: Sequence[str] = ()


def markers(ours: str, theirs: str, newline: str = "\n") -> str:
    ours, theirs = (s + newline if s and s[-1] not in "\r\n" else s for s in (ours, theirs))
    return f"<<<<<<< ours{newline}{ours}======={newline}{theirs}>>>>>>> theirs{newline}"


def mark_differences(ours: str, theirs: str, newline: str) -> str:
    """Markers around the lines that differ. Taking one side throughout gives its text."""
    left, right = split_lines(ours), split_lines(theirs)
    pairs = enumerate(zip(left, right, strict=False))
    same = next((n for n, (mine, other) in pairs if mine != other), 0)
    pieces, left, right = left[:same], left[same:], right[same:]
    for tag, i, j, k, m in SequenceMatcher(None, left, right).get_opcodes():
        mine, other = "".join(left[i:j]), "".join(right[k:m])
        pieces.append(mine if tag == "equal" or mine == other else markers(mine, other, newline))
    return "".join(pieces)


def marker_line(text: str) -> int:
    """The line of the first conflict that git or a merge left in the text, or 0."""
    if "<<<<<<<" not in text:
        return 0
    opening = re.search(r"^<{7,}(?: |\r?$)", text, re.MULTILINE)
    closed = opening and re.search(r"^>{7,}(?: |\r?$)", text[opening.end() :], re.MULTILINE)
    return line_at(text, opening.start()) if opening and closed else 0


def sides_of(text: str) -> tuple[str | None, str, str]:
    """The base, ours and theirs behind conflict markers. Only the diff3 style has the base."""
    sides, inside, has_base = ["", "", ""], None, False
    for line in split_lines(text):
        marker = line[0] if re.match(r"(<{7,}|\|{7,}|>{7,})(\s|$)|={7}\s*$", line) else ""
        if marker == "<" or (marker and inside is not None):
            inside = {"|": 0, "<": 1, "=": 2, ">": None}[marker]
            has_base = has_base or marker == "|"
        else:
            for side in range(3) if inside is None else [inside]:
                sides[side] += line
    return sides[0] if has_base else None, sides[1], sides[2]


def without_markers(text: str) -> str:
    """Both sides of every conflict, one after the other."""
    if not marker_line(text):
        return text
    return re.sub(r"^(?:[<>|]{7,}(?: .*)?|={7}\r?)(?:\n|\Z)", "", text, flags=re.MULTILINE)


def merge_keys(base: Sequence[Key], ours: Sequence[Key], theirs: Sequence[Key]) -> list[Key]:
    """Every key of either side once, each addition after the key that it followed."""
    for changed, other in ((ours, theirs), (theirs, ours)):
        if other in (base, changed):
            return list(dict.fromkeys([*changed, *other]))
    first, second = sorted((ours, theirs), key=repr)
    known = set(first)
    following: dict[Any, list[Key]] = {}
    anchor = ABSENT
    for key in dict.fromkeys(second):
        if key in known:
            anchor = key
        else:
            following.setdefault(anchor, []).append(key)
    merged = following.get(ABSENT, [])
    for key in dict.fromkeys(first):
        merged += [key, *following.get(key, [])]
    return merged


def merge_set(base: Sequence[Any], ours: Sequence[Any], theirs: Sequence[Any]) -> list[Any]:
    """Lists as sets: what either side added is in, and what either side removed is out."""
    old, left, right = ({repr(item): item for item in side} for side in (base, ours, theirs))
    keys = merge_keys(list(old), list(left), list(right))
    items = left | right
    return [items[key] for key in keys if key not in old or (key in left and key in right)]


def merge_value(base: Any, ours: Any, theirs: Any, prefer: Side | None = None) -> tuple[Any, bool]:
    """The merged value and whether it conflicts. A conflict gives the value `prefer` names."""
    if repr(theirs) in (repr(base), repr(ours)):
        return ours, False
    if repr(ours) == repr(base):
        return theirs, False
    if isinstance(ours, list) and isinstance(theirs, list):
        return merge_set(base if isinstance(base, list) else [], ours, theirs), False
    if isinstance(ours, dict) and isinstance(theirs, dict):
        old = base if isinstance(base, dict) else {}
        merged = {
            key: merge_value(
                old.get(key, ABSENT), ours.get(key, ABSENT), theirs.get(key, ABSENT), prefer
            )
            for key in merge_keys(list(old), list(ours), list(theirs))
        }
        value = {key: item for key, (item, _) in merged.items() if item is not ABSENT}
        return value, any(conflict for _, conflict in merged.values())
    return (theirs if prefer == "theirs" else ours), True


def _hunks(base: list[str], side: list[str]) -> list[tuple[int, int, int]]:
    """Each changed range of the base, with the number of lines that the change adds."""
    steps = SequenceMatcher(None, base, side, autojunk=len(base) > 2000).get_opcodes()
    return [(i, j, (m - k) - (j - i)) for tag, i, j, k, m in steps if tag != "equal"]


def merge_text(base: str, ours: str, theirs: str, prefer: Side | None = None) -> tuple[str, bool]:
    """Line by line. Changes conflict where they overlap; two insertions at one spot both stay."""
    if theirs in (base, ours) or ours == base:
        return (theirs if ours == base else ours), False
    newline = newline_of(ours + theirs)
    old, *sides = (
        split_lines(text + newline if text and text[-1] not in "\r\n" else text)
        for text in (base, ours, theirs)
    )
    hunks = sorted((*hunk, n) for n, side in enumerate(sides) for hunk in _hunks(old, side))
    merged: list[str] = []
    done, shifts, conflicted = 0, [0, 0], False
    while hunks:
        group = [hunks.pop(0)]
        start, stop = group[0][:2]
        while hunks and (hunks[0][0] < stop or hunks[0][:2] == (start, stop)):
            group.append(hunks.pop(0))
            stop = max(stop, group[-1][1])
        starts = [start + shift for shift in shifts]
        for _, _, growth, n in group:
            shifts[n] += growth
        was = "".join(old[start:stop])
        left, right = ("".join(sides[n][starts[n] : stop + shifts[n]]) for n in (0, 1))
        merged += old[done:start]
        done = stop
        if right in (was, left) or left == was:
            merged.append(right if left == was else left)
        elif not was:
            merged += _both_insertions(left, right)
        elif prefer:
            merged.append(left if prefer == "ours" else right)
        else:
            merged.append(markers(left, right, newline))
            conflicted = True
    return "".join(merged + old[done:]), conflicted


def _both_insertions(left: str, right: str) -> list[str]:
    """Each insertion whole, never interleaved. One that holds the other stands for both."""
    short, long = sorted((left, right), key=len)
    if long.startswith(short) or long.endswith("\n" + short):
        return [long]
    first, second = sorted((left, right))
    if re.sub(_LIST_ITEM, "", first + second).strip():
        return [first, second]
    known = set(re.findall(_LIST_ITEM, first))  # two lists share the items of a cherry-pick
    return [first, re.sub(_LIST_ITEM, lambda item: "" if item[0] in known else item[0], second)]


def _by_heading(document: Document) -> dict[tuple[str, int], str]:
    """The body cut at every heading, keyed by the heading and which of that name it is."""
    lines, seen = document.body_lines, Counter[str]()
    cuts = [0, *(section.start for section in document.sections), len(lines)]
    names = ["", *(f"{'#' * s.level} {s.title}" for s in document.sections)]
    pieces = {}
    for n, name in enumerate(names):
        seen[name] += 1
        pieces[name, seen[name]] = with_newline("".join(lines[cuts[n] : cuts[n + 1]])).rstrip()
    return pieces


def merge_sections(
    base: Document, ours: Document, theirs: Document, prefer: Side | None = None
) -> tuple[str, list[str]]:
    """Bodies by section, then by text."""
    old, left, right = (_by_heading(document) for document in (base, ours, theirs))
    pieces, conflicts = [], []
    for key in merge_keys(list(old), list(left), list(right)):
        was, mine, other = (side.get(key, "") for side in (old, left, right))
        text, conflicted = merge_text(was, mine, other, prefer)
        # Lines added under a heading that the other side removed must not land elsewhere, and
        # two different texts with no common origin are rivals, not two insertions.
        if len({was, mine, other}) == 3 and not (was and mine and other):
            kept = {"ours": mine, "theirs": other, None: markers(mine, other)}[prefer]
            text, conflicted = kept, prefer is None
        if conflicted:
            conflicts.append(f"the text under `{key[0]}`" if key[0] else "the opening text")
        if text or not key[0]:
            pieces.append(text.rstrip())
    opening, *rest = pieces
    body = "\n\n".join([opening, *rest]) if opening else "\n" + "\n\n".join(rest)
    if not opening and not ours.has_front_matter:
        body = body.lstrip("\n")
    return with_newline(body + "\n", ours.newline), conflicts


def merge_documents(
    base: Document | None,
    ours: Document,
    theirs: Document,
    prefer: Side | None = None,
    merge_body: BodyMerge = merge_sections,
) -> Merged:
    """Front matter by field, lists as sets, and the body by `merge_body`."""
    base = base or Document(ours.path, b"")
    if theirs.data in (base.data, ours.data) or ours.data == base.data:
        return Merged(theirs.data if ours.data == base.data else ours.data)
    # A line merge keeps both sides' comments and spelling; the fields are then put right in it.
    sides = (base, ours, theirs)
    old, left, right = (side.text[: len(side.text) - len(side.body)] for side in sides)
    result = ours.with_text(_merged_header(ours.path, old, left, right))
    changes, disputed = {}, []
    for key in merge_keys(list(base.fields), list(ours.fields), list(theirs.fields)):
        was, mine, other = (side.fields.get(key, ABSENT) for side in sides)
        changes[key], conflicted = merge_value(was, mine, other, prefer)
        if conflicted and not prefer:
            disputed.append(key)
    kept = {k: v for k, v in changes.items() if v is not ABSENT and k not in disputed}
    result = result.with_fields(kept, result.fields.keys() - kept.keys())
    conflicts = [f"the field `{key}`" for key in disputed]
    if disputed:
        head = split_lines(result.text or frontmatter.render({}, ours.newline))
        block = markers(_lines_of(ours, disputed), _lines_of(theirs, disputed), ours.newline)
        result = result.with_text("".join([*head[:-1], block, head[-1]]))
    if theirs.body in (base.body, ours.body) or ours.body == base.body:
        body = theirs.body if ours.body == base.body else ours.body
    else:
        body, body_conflicts = merge_body(base, ours, theirs, prefer)
        conflicts += body_conflicts
    return Merged(result.with_body(body).data, conflicts)


def _merged_header(path: str, base: str, ours: str, theirs: str) -> str:
    text = merge_text(base, min(ours, theirs), max(ours, theirs), "ours")[0]
    try:
        if frontmatter.read(text, path).body_start == len(text):
            return text
    except InvalidError:
        pass
    return max(ours, theirs)


def _lines_of(document: Document, keys: list[str]) -> str:
    fields = {key: document.fields[key] for key in keys if key in document.fields}
    return "".join(split_lines(frontmatter.render(fields, document.newline))[1:-1])
