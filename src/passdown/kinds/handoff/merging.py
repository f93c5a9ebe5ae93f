"""Three-way merges of briefs, plans, notes and derived pages.

When both sides replaced the brief, the later stays current and the other is archived.
A brief is later than those that it supersedes, and only unrelated ones are ordered by the clock.
Briefs that were edited, or whose ids were given in a file, may share an id: their text tells.
"""

from collections import Counter
from contextlib import suppress

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.marked import block_of, has_block, with_block
from passdown.formats.merge_values import lone_change, merge_set
from passdown.formats.merging import (
    Merged,
    Side,
    by_git,
    common_start,
    merge_documents,
    merge_text,
    whole_file_conflict,
)
from passdown.formats.problems import PassdownError
from passdown.formats.text import split_lines, with_newline
from passdown.kinds.handoff import derived, rotation, tracks
from passdown.kinds.handoff.kind import BRIEF, NOTE, PAGE, PLAN, id_of, text_field, text_list
from passdown.kinds.handoff.records import Entry, entries_of
from passdown.store.change import Change
from passdown.store.store import Store


def _are_one_brief(base: Document | None, ours: Document, theirs: Document, store: Store) -> bool:
    """Whether the sides are one brief, and so can be merged as a file."""
    if base and base.data in (ours.data, theirs.data):
        return True
    if ours.path != BRIEF.current(store) or id_of(ours) != id_of(theirs):
        return ours.with_fields({}, ["merges"]).data == theirs.with_fields({}, ["merges"]).data
    is_edited_base = base is not None and id_of(base) == id_of(ours)
    return is_edited_base or BRIEF.content(ours) == BRIEF.content(theirs)


def merge_briefs(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    """Merge edits of one brief. Two briefs stay a conflict, since a driver writes one file."""
    if _are_one_brief(base, ours, theirs, store):
        return merge_documents(base, ours, theirs, prefer)
    return whole_file_conflict(ours, theirs, None, "which brief is current")


def _is_base(base: Document | None, side: Document) -> bool:
    """Whether this side is still the base's brief, even under the id that a rebase gave it."""
    return base is not None and BRIEF.content(base) == BRIEF.content(side)


def resolve_briefs(
    change: Change, base: Document | None, ours: Document, theirs: Document, prefer: Side | None
) -> Merged:
    if _are_one_brief(base, ours, theirs, change.store):
        return merge_documents(base, ours, theirs, prefer)
    return Merged(_keep_later(change, base, ours, theirs).data)


def _descends(change: Change, brief: Document, ancestor: str) -> bool:
    """Tell whether the brief superseded or merged that one, directly or through others."""
    waiting, seen = [brief], {""}
    while waiting and ancestor not in seen - {""}:
        fields = BRIEF.readable_fields(waiting.pop())
        ids = {text_field(fields, "supersedes"), *text_list(fields, "merges")} - seen
        waiting += [earlier for id in ids for earlier in rotation.archives_of(change, id)]
        seen |= ids
    return ancestor in seen - {""}


def _keep_later(
    change: Change, base: Document | None, ours: Document, theirs: Document
) -> Document:
    """Return the brief that stays current, and archive the other in the same change."""
    store, base_id = change.store, id_of(base) if base else ""
    if ours.path != BRIEF.current(store):  # two archives of one name, and both must stay
        kept, other = sorted((ours, theirs), key=lambda brief: brief.data)
        change.put(kept)
        rotation.archive(change, other)
        return kept

    def precedence(brief: Document) -> tuple[object, ...]:
        other, is_base = theirs if brief is ours else ours, _is_base(base, brief)
        supersedes_other = not is_base and _descends(change, brief, id_of(other))
        is_new = id_of(brief) != base_id and not is_base
        is_archived = rotation.twin_of(change, brief) is not None
        return not is_archived, supersedes_other, is_new, id_of(brief), brief.data

    earlier, later = sorted((ours, theirs), key=precedence)
    # One that was carried on already does no harm here: what a handoff ended stays ended.
    merges = {*text_list(later.fields, "merges"), *text_list(earlier.fields, "merges")}
    later = rotation.with_own_id(change, later)
    if not _is_base(base, earlier) and BRIEF.content(earlier) != BRIEF.content(later):
        if twin := rotation.twin_of(change, earlier):
            id = id_of(twin)
        else:
            earlier = rotation.with_own_id(change, earlier, [base_id, id_of(later)])
            id, path = rotation.archive(change, earlier)
            change.notices.append(
                f"The sides' briefs differ. {id_of(later)} is current; see also {path}"
            )
            change.notices += [] if tracks.enabled(store) else [tracks.SUGGESTION]
        merges.add(id)
    listed = sorted(merges - {id_of(later)})
    return later.with_fields({"merges": listed}) if listed else later.with_fields({}, ["merges"])


def _settle_briefs(change: Change) -> None:
    """Restore the merged briefs, and rename the current one if an archive now has its id.

    Where that archive is this very brief, the current one becomes its successor.
    """
    if change.undoes:
        return
    rotation.restore_merged(change)
    with suppress(PassdownError):
        current = change.read(BRIEF.current(change.store))
        while current and id_of(current) and rotation.archives_of(change, id_of(current)):
            if twin := rotation.twin_of(change, current):
                current = current.with_fields({"supersedes": id_of(twin)})
            if rotation.renamed_id(current) == id_of(current):
                return
            current = current.with_fields({"brief_id": rotation.renamed_id(current)})
            change.put(current)


def merge_plans(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    """Merge a plan. One that a side started and the other closed is closed."""
    # Git takes a removed plan and a similar new one for a rename.
    ids = {text_field(plan.fields, "plan_id") for plan in (ours, theirs)}
    if len(ids) == 2 and all(ids):
        return whole_file_conflict(ours, theirs, prefer, "which plan this is")
    states = {text_field(plan.fields, "state") for plan in (ours, theirs)}
    if base and base.fields.get("state") == "open" and states == {"in_progress", "closed"}:
        ours, theirs = (plan.with_fields({"state": "closed"}) for plan in (ours, theirs))
    return merge_documents(base, ours, theirs, prefer)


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
    sides = [entries_of(note) for note in (base, ours, theirs)]
    was, mine, other = (side[0].text for side in sides)
    if not base.data:  # both sides began the file, each with its own byline
        was = "".join(common_start(split_lines(mine), split_lines(other)))
    opening, conflicted = merge_text(was, mine, other, prefer)
    kept = sorted(merge_set(*(_numbered(side[1:]) for side in sides)), key=lambda e: e[0][:5])
    body = by_git(base.body, ours.body, theirs.body)
    if body is not None and _numbered(entries_of(ours.with_body(body))[1:]) == kept:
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


def merge_pages(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    """Merge the text around a derived page's block. `_settle_pages` rebuilds the block."""
    if has_block(ours, PAGE.block) and has_block(theirs, PAGE.block):
        mine, other = block_of(ours, PAGE.block), block_of(theirs, PAGE.block)
        was = block_of(base, PAGE.block) if base and has_block(base, PAGE.block) else None
        block = lone_change(was, mine, other, max(mine, other))
        ours, theirs = with_block(ours, PAGE.block, block), with_block(theirs, PAGE.block, block)
        base = with_block(base, PAGE.block, block) if base and was is not None else base
    return merge_documents(base, ours, theirs, prefer)


def _settle_pages(change: Change) -> None:
    if change.undoes:  # an undo puts the pages back as they were by itself
        derived.drop_deleted(change)
    else:
        derived.rebuild(change)


MERGE = {
    BRIEF.name: merge_briefs,
    PLAN.name: merge_plans,
    NOTE.name: merge_notes,
    PAGE.name: merge_pages,
}
RESOLVE = {BRIEF.name: resolve_briefs}
SETTLE = {BRIEF.name: _settle_briefs, PAGE.name: _settle_pages}
