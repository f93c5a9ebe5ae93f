"""When both sides of a merge replaced the brief: the later stays current, the other is archived.

Two branches can give different briefs one id, so briefs are told apart by their text.
"""

import re
from datetime import UTC, datetime

from passdown.formats.document import Document
from passdown.formats.merging import Merged, Side, markers, merge_documents
from passdown.kinds.handoff.archive import archive, archives_of, id_of, twin_of
from passdown.kinds.handoff.artifact import text_list
from passdown.kinds.handoff.brief import current_path, day_of, essence
from passdown.store.change import Change
from passdown.store.store import Store


def are_versions(base: Document | None, ours: Document, theirs: Document) -> bool:
    """Whether the sides are one brief, and so can be merged as a file."""
    if base and base.data in (ours.data, theirs.data):
        return True
    edited_in_place = base is not None and id_of(base) == id_of(ours) == id_of(theirs)
    return edited_in_place or essence(ours) == essence(theirs)


def merge(base: Document | None, ours: Document, theirs: Document, prefer: Side | None) -> Merged:
    """A merge driver may write only one file, so rivals stay a conflict until `resolve`."""
    if are_versions(base, ours, theirs):
        return merge_documents(base, ours, theirs, prefer)
    both = markers(ours.text, theirs.text, ours.newline)
    return Merged(ours.with_text(both).data, ["which brief is current"])


def _written_at(brief: Document, store: Store) -> tuple[str, str, str, bytes]:
    """From the id where it has the time, else from the first commit with this text or this id."""
    id, git = id_of(brief), store.git
    if timed := re.search(r"_(\d{6})-[0-9a-f]{6}$", id):
        return day_of(id), timed[1], id, brief.data
    blob = (
        git.run("hash-object", "--stdin", stdin=brief.data).decode().strip() if git.present else ""
    )
    log, path = ("log", "--all", "--reflog", "--format=%at"), f":(literal){brief.path}"
    times = git.ask(*log, f"--find-object={blob}", "--", path) or git.ask(
        *log, f"-S{id}", "--", path
    )
    moment = datetime.fromtimestamp(min(map(int, times.split()), default=0), UTC)
    return day_of(id) or f"{moment:%Y-%m-%d}", f"{moment:%H%M%S}", id, brief.data


def _with_own_id(change: Change, brief: Document, taken: list[str]) -> Document:
    id = id_of(brief)
    if id in taken or any(essence(other) != essence(brief) for other in archives_of(change, id)):
        return brief.with_fields({"brief_id": f"{id}-{brief.revision[:6]}"})
    return brief


def _is_base(base: Document | None, side: Document) -> bool:
    """Even where an earlier step of a rebase had to give it another id."""
    if base is None or not re.fullmatch(rf"{re.escape(id_of(base))}(-[0-9a-f]{{6}})*", id_of(side)):
        return False
    return len({essence(brief.with_fields({}, ["brief_id"])) for brief in (base, side)}) == 1


def _handed_off(base: Document, side: Document, names: set[str]) -> bool:
    """Whether the side carried the base's hazards over, and did not merely merge or keep it."""
    return not _is_base(base, side) and names.isdisjoint(text_list(side.fields, "merges"))


def resolve(change: Change, base: Document | None, ours: Document, theirs: Document) -> Document:
    """The brief that keeps the place. The other goes into the archive, in the same change."""
    store, base_id = change.store, id_of(base) if base else ""
    if ours.path != current_path(store):  # two archives of one name, and both must stay
        kept, other = sorted((ours, theirs), key=lambda brief: brief.data)
        change.put(kept)
        archive(change, other)
        return kept

    def standing(brief: Document) -> tuple[object, ...]:
        is_new = id_of(brief) != base_id and not _is_base(base, brief)
        return not twin_of(change, brief), is_new, _written_at(brief, store)

    earlier, later = sorted((ours, theirs), key=standing)
    inherited = text_list(base.fields, "merges") if base else []
    merges = text_list(later.fields, "merges")
    merges += [id for id in text_list(earlier.fields, "merges") if id not in inherited]
    if base:
        of_base = {id for id in merges if any(a.body == base.body for a in archives_of(change, id))}
        if any(_handed_off(base, side, of_base) for side in (ours, theirs)):
            merges = [id for id in merges if id not in of_base]
    later = _with_own_id(change, later, [])
    if not twin_of(change, earlier) and not _is_base(base, earlier):
        id, path = archive(change, _with_own_id(change, earlier, [base_id, id_of(later)]))
        merges.append(id)
        change.notices.append(
            f"The sides' briefs differ. {id_of(later)} is current; see also {path}"
        )
    merges = sorted(set(merges) - {id_of(later)})
    return later.with_fields({"merges": merges}) if merges else later.with_fields({}, ["merges"])
