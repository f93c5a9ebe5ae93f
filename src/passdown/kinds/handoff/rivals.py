"""When both sides of a merge replaced the brief: the later stays current, the other is archived."""

import re
from datetime import UTC, datetime

from passdown.formats.document import Document
from passdown.formats.merging import Merged, Side, markers, merge_documents
from passdown.kinds.handoff.archive import archive, id_of
from passdown.kinds.handoff.artifact import text_list
from passdown.kinds.handoff.brief import current_path, day_of
from passdown.store.change import Change
from passdown.store.store import Store


def _essence(brief: Document | None) -> str:
    """The brief, less what an earlier merge added to it."""
    return brief.with_fields({}, ["merges"]).text.replace("\r\n", "\n") if brief else ""


def are_versions(base: Document | None, ours: Document, theirs: Document) -> bool:
    """Whether the sides are one brief, and so can be merged as a file."""
    if base and base.data in (ours.data, theirs.data):
        return True
    edited_in_place = base is not None and id_of(base) == id_of(ours) == id_of(theirs)
    return edited_in_place or _essence(ours) == _essence(theirs)


def merge(base: Document | None, ours: Document, theirs: Document, prefer: Side | None) -> Merged:
    """A merge driver may write only one file, so rivals stay a conflict until `resolve`."""
    if are_versions(base, ours, theirs):
        return merge_documents(base, ours, theirs, prefer)
    both = markers(ours.text, theirs.text, ours.newline)
    return Merged(ours.with_text(both).data, ["which brief is current"])


def _written_at(brief: Document, store: Store) -> tuple[str, str, str, bytes]:
    """From the id where it has the time, else from the first commit that had the id."""
    id = id_of(brief)
    if timed := re.search(r"_(\d{6})-[0-9a-f]{6}$", id):
        return day_of(id), timed[1], id, brief.data
    history = (
        "log",
        "--all",
        "--reflog",
        "--format=%at",
        f"-S{id}",
        "--",
        f":(literal){brief.path}",
    )
    moment = datetime.fromtimestamp(min(map(int, store.git.ask(*history).split()), default=0), UTC)
    return day_of(id) or f"{moment:%Y-%m-%d}", f"{moment:%H%M%S}", id, brief.data


def resolve(change: Change, base: Document | None, ours: Document, theirs: Document) -> Document:
    """The brief that keeps the place. The other goes into the archive, in the same change."""
    store, base_id = change.store, id_of(base) if base else None
    if ours.path != current_path(
        store
    ):  # two archives of one name, which must both stay as they are
        kept, other = sorted((ours, theirs), key=lambda brief: brief.data)
        change.put(kept)
        archive(change, other)
        return kept

    def order(brief: Document, other: Document) -> tuple[object, ...]:
        follows = brief.fields.get("supersedes") == id_of(other)
        return follows, id_of(brief) != base_id, _written_at(brief, store)

    later, earlier = (ours, theirs) if order(ours, theirs) > order(theirs, ours) else (theirs, ours)
    inherited = text_list(base.fields, "merges") if base else []
    merged = text_list(later.fields, "merges")
    merged += [id for id in text_list(earlier.fields, "merges") if id not in inherited]
    if _essence(earlier) != _essence(base):
        if id_of(earlier) in (base_id, id_of(later)):  # its id belongs to another text too
            earlier = earlier.with_fields({"brief_id": f"{id_of(earlier)}-{earlier.revision[:6]}"})
        id, path = archive(change, earlier)
        merged.append(id)
        change.notices.append(
            f"Both sides handed off. {id_of(later)} is current; the other is {path}"
        )
    # A brief that either side has replaced already passed its hazards on.
    passed_on = [id_of(later), *(brief.fields.get("supersedes") for brief in (later, earlier))]
    merges = sorted({id for id in merged if id not in passed_on})
    return later.with_fields({"merges": merges}) if merges else later
