"""A note as its header and its entries, so that an undo can take out one run's entries."""

from typing import Any

from passdown.formats import parts
from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT
from passdown.formats.parts import Name, Parts
from passdown.kinds.handoff.entries import split

_ENTRY = "entry"
_OPENING = ("opening",)


def note_parts(note: Document) -> dict[Name, Any]:
    opening, *entries = split(note)
    # What was current at the first entry belongs to no run.
    fields = {n: v for n, v in parts.fields_of(note).items() if not n[1].startswith("related_")}
    labelled = ((parts.fingerprint(entry.text), entry.text) for entry in entries)
    return {**fields, _OPENING: opening.text, **parts.numbered(_ENTRY, labelled)}


def with_note_parts(note: Document, changes: Parts) -> Document | None:
    found = note_parts(note)
    if changes.get(_OPENING) is ABSENT:  # others' entries still need the header
        changes = {name: value for name, value in changes.items() if name[0] == _ENTRY}
        if not any(name[0] == _ENTRY for name in parts.updated(found, changes)):
            return None
    return parts.with_markdown(note, found, changes)
