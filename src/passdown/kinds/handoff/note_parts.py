"""A note as its header and its entries, so that an undo can take out one run's entries."""

from typing import Any

from passdown.formats import parts
from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT
from passdown.formats.parts import Name, Parts
from passdown.kinds.handoff.entries import split
from passdown.store.store import Store

_ENTRY = "entry"
_OPENING = ("opening",)


def note_parts(document: Document, store: Store) -> dict[Name, Any]:
    opening, *entries = split(document)
    # What was current at the first entry belongs to no run.
    fields = {n: v for n, v in parts.fields_of(document).items() if not n[1].startswith("related_")}
    labelled = ((parts.fingerprint(entry.text), entry.text) for entry in entries)
    return {**fields, _OPENING: opening.text, **parts.numbered(_ENTRY, labelled)}


def with_note_parts(document: Document, changes: Parts, store: Store) -> Document | None:
    found = note_parts(document, store)
    if changes.get(_OPENING) is ABSENT:  # others' entries still need the header
        changes = {name: value for name, value in changes.items() if name[0] == _ENTRY}
        if not any(name[0] == _ENTRY for name in parts.updated(found, changes)):
            return None
    return parts.with_markdown(document, found, changes)
