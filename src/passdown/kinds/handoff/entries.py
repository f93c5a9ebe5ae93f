"""A note's body as whole entries: the unit that is appended, guarded and merged."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from passdown.formats import markdown
from passdown.formats.comparison import comparison_keys
from passdown.formats.document import Document
from passdown.formats.merge_values import merge_set
from passdown.formats.merging import Merged, Side, by_git, common_start, merge_documents, merge_text
from passdown.formats.problems import Problem, error
from passdown.formats.text import split_lines, trim, with_newline
from passdown.store.kind import Versions
from passdown.store.store import Store

_TIME = re.compile(r"(\d?\d):(\d\d(?::\d\d)?)Z?(?: .*)?")
_HINT = "Restore the text, and add a correction with `passdown note`."


class Entry(NamedTuple):
    time: str  # empty for the text before the first entry
    text: str
    line: int


def split(note: Document) -> list[Entry]:
    """The text before the first entry, then each entry with its heading."""
    starts = [("", 0)] + [
        (f"{found[1]:0>2}:{found[2]}", section.start)
        for section in note.sections
        if section.level == 3 and (found := _TIME.fullmatch(section.title))
    ]
    stops = [*(start for _, start in starts[1:]), len(note.body_lines)]
    return [
        Entry(time, with_newline("".join(note.body_lines[start:stop])).rstrip(), start)
        for (time, start), stop in zip(starts, stops, strict=True)
    ]


def _grew(old: str, new: str) -> bool:
    return not old or new == old or new.startswith(old + "\n")


def _common_lines(first: str, second: str) -> list[str]:
    return common_start(split_lines(first), split_lines(second))


def check_append_only(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    """Report each old entry that is no longer whole. A merge may put others between them."""
    before, after = versions.before(path), versions.after(path)
    if before is None:
        return
    if after is None:
        yield error(before.path, 1, "note-deleted", "a note was deleted", _HINT)
        return
    if _grew(trim(before.body), trim(after.body)):
        return
    (old_opening, *old), (opening, *new) = split(before), split(after)
    old_start, *old_keys = comparison_keys([entry.text for entry in (old_opening, *old)])
    start, *keys = comparison_keys([entry.text for entry in (opening, *new)])
    if not _grew(old_start, start):
        message = "existing text of the note was altered or removed"
        line = after.body_line + len(_common_lines(old_opening.text, opening.text))
        yield error(after.path, line, "note-altered", message, _HINT)
    remaining = Counter(keys)
    for entry, text in zip(old, old_keys, strict=True):
        if remaining[text]:
            remaining[text] -= 1
        elif entry is not old[-1] or not any(_grew(text, other) for other in +remaining):
            line = min(before.body_line + entry.line, after.body_line + len(after.body_lines) - 1)
            message = f"the entry of {entry.time} was altered or removed"
            yield error(after.path, line, "note-altered", message, _HINT)


def _numbered(entries: list[Entry]) -> list[tuple[str, str, int]]:
    seen, numbered = Counter[str](), []
    for entry in entries:
        seen[entry.text] += 1
        numbered.append((entry.time, entry.text, seen[entry.text]))
    return numbered


def _as_written(note: Document, entries: list[Entry]) -> dict[tuple[str, str | None], str]:
    """The exact text of each entry with the space after it, by its text and the next one's."""
    following = [*entries[1:], None]
    return {
        (entry.text, after.text if after else None): "".join(
            note.body_lines[entry.line : after.line if after else None]
        )
        for entry, after in zip(entries, following, strict=True)
    }


def _merge_entries(
    base: Document, ours: Document, theirs: Document, prefer: Side | None
) -> tuple[str, list[str]]:
    sides = [split(note) for note in (base, ours, theirs)]
    was, mine, other = (side[0].text for side in sides)
    if not base.data:  # both sides began the file, each with its own byline
        was = "".join(_common_lines(mine, other))
    opening, conflicted = merge_text(was, mine, other, prefer)
    kept = sorted(merge_set(*(_numbered(side[1:]) for side in sides)), key=lambda e: e[0][:5])
    body = by_git(base.body, ours.body, theirs.body)
    if body is not None and _numbered(split(ours.with_body(body))[1:]) == kept:
        return body, []
    texts = [opening.rstrip(), *(text for _, text, _ in kept)]
    old, left, right = map(_as_written, (base, ours, theirs), sides)
    body = ""
    for pair in zip(texts, [*texts[1:], None], strict=True):
        written = [side[pair] for side in (left, right) if pair in side]
        changed = [text for text in written if text != old.get(pair)]
        fresh = f"{pair[0]}\n{markdown.closer(pair[0])}".rstrip() + ("\n\n" if pair[1] else "\n")
        body += max(changed or written or [with_newline(fresh, ours.newline)])
    return body, ["the text before the first entry"] if conflicted else []


def merge_notes(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    # These only say what was current when a side first wrote, so they are not worth a conflict.
    for key in ("related_brief", "related_plan"):
        was, mine, other = (note.fields.get(key) if note else None for note in (base, ours, theirs))
        if mine != other and (base is None or was not in (mine, other)):
            chosen = {key: max(mine, other, key=lambda value: str(value or ""))}
            ours, theirs = ours.with_fields(chosen), theirs.with_fields(chosen)
    return merge_documents(base, ours, theirs, prefer, _merge_entries)


def revert_note(
    before: Document | None, after: Document, current: Document, store: Store
) -> Merged:
    # Others' entries still need the header that the undone write made.
    return merge_notes(after, current, before or after.with_body(split(after)[0].text), None, store)
