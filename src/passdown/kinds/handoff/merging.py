"""Three-way merges of briefs, plans and derived pages.

When both sides replaced the brief, the later stays current and the other is archived.
A brief is later than those that it supersedes, and only unrelated ones are ordered by the clock.
Two branches can give different briefs one id, so briefs are told apart by their text.
"""

import re
from contextlib import suppress
from datetime import UTC, datetime

from passdown.formats.document import Document
from passdown.formats.marked import block_of, has_block, with_block
from passdown.formats.merge_values import lone_change
from passdown.formats.merging import Merged, Side, merge_documents, one_sided, whole_file_conflict
from passdown.formats.problems import InvalidError
from passdown.kinds.handoff import derived, tracks
from passdown.kinds.handoff.archive import (
    archive,
    archives_of,
    committed_changes,
    descent,
    id_of,
    is_shared,
    merged_briefs,
    settle,
    twin_of,
    with_own_id,
)
from passdown.kinds.handoff.artifact import (
    BRIEF,
    NOTE,
    PLAN,
    comparison_key,
    text_field,
    text_list,
)
from passdown.kinds.handoff.entries import merge_notes
from passdown.kinds.handoff.hazards import keys_of
from passdown.kinds.handoff.layout import BLOCK, PAGE, current_path, day_of, original_id
from passdown.store.change import Change
from passdown.store.store import Store

_TIMED = r"_(\d{6})-[0-9a-f]{6}$"  # such an id is random, so no other brief has it


def _are_one_brief(base: Document | None, ours: Document, theirs: Document, store: Store) -> bool:
    """Whether the sides are one brief, and so can be merged as a file."""
    if base and base.data in (ours.data, theirs.data):
        return True
    if ours.path != current_path(store) or id_of(ours) != id_of(theirs):
        return ours.with_fields({}, ["merges"]).data == theirs.with_fields({}, ["merges"]).data
    is_edited_base = base is not None and id_of(base) == id_of(ours)
    return is_edited_base or comparison_key(ours) == comparison_key(theirs)


def merge_briefs(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    """Merge edits of one brief. Two briefs stay a conflict, since a driver writes one file."""
    if _are_one_brief(base, ours, theirs, store):
        return merge_documents(base, ours, theirs, prefer)
    return whole_file_conflict(ours, theirs, None, "which brief is current")


def _written_at(brief: Document, store: Store) -> tuple[str, str, str, bytes]:
    """A sort key for when the brief was written: from its id, else from its first commit."""
    id, git = original_id(id_of(brief)), store.git
    if timed := re.search(_TIMED, id):
        return day_of(id), timed[1], id, brief.data
    blob = git.run("hash-object", "--stdin", stdin=brief.data) if git.present else b""
    log, path = ("log", "--all", "--reflog", "--format=%at"), f":(literal){brief.path}"
    times = git.ask(*log, f"--find-object={blob.decode().strip()}", "--", path)
    times = times or git.ask(*log, f"-S{id}", "--", path)
    moment = datetime.fromtimestamp(min(map(int, times.split()), default=0), UTC)
    return day_of(id) or f"{moment:%Y-%m-%d}", f"{moment:%H%M%S}", id, brief.data


def _is_base(base: Document | None, side: Document) -> bool:
    """Whether this side is still the base's brief, even under the id that a rebase gave it."""
    return base is not None and comparison_key(base) == comparison_key(side)


def _descends(change: Change, brief: Document, other: Document) -> bool:
    """Whether the brief's chain holds the other, edited or not, and no mere namesake of it."""
    id = id_of(other)
    if not descent(change, brief, id):
        return False
    archived = {comparison_key(each) for each in archives_of(change, id)}
    if not archived or re.search(_TIMED, id) or comparison_key(other) in archived:
        return True
    return not archived.isdisjoint(_versions(change.store, other))


def _versions(store: Store, brief: Document) -> set[str]:
    """Each text that commits on any branch edited into this brief, or out of it."""
    edits = []
    for pair in committed_changes(store):
        with suppress(InvalidError):
            if all(id_of(side) == id_of(brief) for side in pair):
                edits.append(set(map(comparison_key, pair)))
    versions = {comparison_key(brief)}
    while more := [edit for edit in edits if edit & versions and edit - versions]:
        versions.update(*more)
    return versions


def _handed_on(change: Change, brief: Document, inherited: list[str]) -> set[str]:
    """The ids of the briefs whose hazards handoffs carried into this one, or dropped on request.

    The chain ends at an id that two briefs have had, since it may mean either.
    """
    ids: list[str] = []
    merged: set[str] = set()
    with suppress(InvalidError):
        while (id := text_field(brief.fields, "supersedes")) and id not in ids:
            if is_shared(change, id) or not (found := archives_of(change, id)):
                break
            ids.append(id)
            brief = found[0]
            merged.update(text_list(brief.fields, "merges"))
    return {*ids, *(id for id in merged.intersection(inherited) if not is_shared(change, id))}


def _is_archive_of(base: Document, id: str, change: Change) -> bool:
    return any(archived.body == base.body for archived in archives_of(change, id))


def _replaced(base: Document, side: Document, change: Change) -> bool:
    """Whether the side put another brief in the base's place, and did not merely merge it."""
    merges = text_list(side.fields, "merges")
    return not _is_base(base, side) and not any(_is_archive_of(base, id, change) for id in merges)


def resolve_briefs(
    change: Change, base: Document | None, ours: Document, theirs: Document, prefer: Side | None
) -> Merged:
    if _are_one_brief(base, ours, theirs, change.store):
        return merge_documents(base, ours, theirs, prefer)
    return Merged(_keep_later(change, base, ours, theirs).data)


def _keep_later(
    change: Change, base: Document | None, ours: Document, theirs: Document
) -> Document:
    """Return the brief that stays current, and archive the other in the same change."""
    store, base_id = change.store, id_of(base) if base else ""
    if ours.path != current_path(store):  # two archives of one name, and both must stay
        kept, other = sorted((ours, theirs), key=lambda brief: brief.data)
        change.put(kept)
        archive(change, other)
        return kept

    def precedence(brief: Document) -> tuple[object, ...]:
        other = theirs if brief is ours else ours
        supersedes_other = not _is_base(base, brief) and _descends(change, brief, other)
        is_new = id_of(brief) != base_id and not _is_base(base, brief)
        return not twin_of(change, brief), supersedes_other, is_new, _written_at(brief, store)

    earlier, later = sorted((ours, theirs), key=precedence)
    inherited = text_list(base.fields, "merges") if base else []
    merges = {*text_list(later.fields, "merges"), *text_list(earlier.fields, "merges")}
    # These are likely to have been carried on already, and stay only if a hazard depends on them.
    optional = set(inherited) - set(text_list(later.fields, "merges"))
    if base and any(_replaced(base, side, change) for side in (ours, theirs)):
        optional |= {id for id in merges if _is_archive_of(base, id, change)}
    later = with_own_id(change, later)
    if twin := twin_of(change, earlier):
        # Its successor may be on neither side, as when only a part of a branch was picked.
        if id_of(twin) not in merges and not _is_base(base, earlier):
            optional.add(id_of(twin))
            merges.add(id_of(twin))
    elif not _is_base(base, earlier) and comparison_key(earlier) != comparison_key(later):
        id, path = archive(change, with_own_id(change, earlier, [base_id, id_of(later)]))
        merges.add(id)
        change.notices.append(
            f"The sides' briefs differ. {id_of(later)} is current; see also {path}"
        )
        if not tracks.enabled(store):
            change.notices.append(tracks.SUGGESTION)
    shown = keys_of(later, *merged_briefs(change, sorted(merges - optional)))
    handed_on = _handed_on(change, later, inherited) | _handed_on(change, earlier, inherited)
    for id in optional:
        if id in handed_on or keys_of(*merged_briefs(change, [id])) <= shown:
            merges.discard(id)
    listed = sorted(merges - {id_of(later)})
    return later.with_fields({"merges": listed}) if listed else later.with_fields({}, ["merges"])


def merge_plans(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    """Merge a plan. One that a side started and the other closed is closed."""
    if lone := one_sided(base, ours, theirs):
        return lone
    # Git takes a removed plan and a similar new one for a rename.
    ids = {text_field(plan.fields, "plan_id") for plan in (ours, theirs)}
    if len(ids) == 2 and all(ids):
        return whole_file_conflict(ours, theirs, prefer, "which plan this is")
    states = {text_field(plan.fields, "state") for plan in (ours, theirs)}
    if base and base.fields.get("state") == "open" and states == {"in_progress", "closed"}:
        ours, theirs = (plan.with_fields({"state": "closed"}) for plan in (ours, theirs))
    return merge_documents(base, ours, theirs, prefer)


def merge_pages(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    """Merge the text around a derived page's block. `settle` rebuilds the block."""
    if has_block(ours, BLOCK) and has_block(theirs, BLOCK):
        mine, other = block_of(ours, BLOCK), block_of(theirs, BLOCK)
        was = block_of(base, BLOCK) if base and has_block(base, BLOCK) else None
        block = lone_change(was, mine, other, max(mine, other))
        ours, theirs = with_block(ours, BLOCK, block), with_block(theirs, BLOCK, block)
        base = with_block(base, BLOCK, block) if base and was is not None else base
    return merge_documents(base, ours, theirs, prefer)


def _settle_pages(change: Change) -> None:
    if change.undoes:  # an undo puts the pages back as they were by itself
        derived.drop_deleted(change)
    else:
        derived.rebuild(change, create=False)


MERGE = {
    BRIEF.name: merge_briefs,
    PLAN.name: merge_plans,
    NOTE.name: merge_notes,
    PAGE: merge_pages,
}
RESOLVE = {BRIEF.name: resolve_briefs}
SETTLE = {BRIEF.name: settle, PAGE: _settle_pages}
