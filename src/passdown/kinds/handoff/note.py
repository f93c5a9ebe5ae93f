"""A progress note: one day's entries, to which text is only ever added."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from passdown.formats.text import one_line
from passdown.index.records import Place, Record
from passdown.kinds.handoff.artifact import BYLINE, Artifact, stem, text_field
from passdown.kinds.handoff.brief import day_of
from passdown.problems import Problem
from passdown.store.kind import Part, PrimeRequest, Versions

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.merging import Merged, Side
    from passdown.store.store import Store

_OFFERED = 12  # entries that prime may show
_ENTRY_WIDTH = 500


def folder(store: Store) -> str:
    return store.settings.folder("progress")


def id_of(path: str) -> str:
    return "note_" + re.sub(r"^(\d{4}-\d\d-\d\d)-", r"\1_", stem(path))


class NoteKind(Artifact):
    name = "progress_note"
    hands_off = True

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(folder(store), deep=True)]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.kinds.handoff.entries import split

        record = self.record(document, id_of(document.path))
        day = day_of(text_field(record.fields, "note_date")) or day_of(stem(document.path))
        preamble, *entries = split(document)
        texts = [(entry.time[:5], entry.text.partition("\n")[2]) for entry in entries]
        if free := re.sub(BYLINE, "", re.sub(r"\A\s*# .*", "", preamble.text)).strip():
            texts.insert(0, ("", re.sub(r"(?m)^#+ +(.*)", r"\1:", free)))
        newest = texts[-_OFFERED:]
        record.data["entries"] = [(time, one_line(text, _ENTRY_WIDTH)) for time, text in newest]
        record.data["earlier"] = len(texts) - len(newest)
        record.date = f"{day}T{entries[-1].time[:5]}" if entries else day
        return [record]

    def check_change(self, path: str, versions: Versions, store: Store) -> Iterator[Problem]:
        from passdown.kinds.handoff.entries import check_append_only

        if before := versions.before(path):
            yield from check_append_only(before, versions.after(path))

    def merge(
        self,
        base: Document | None,
        ours: Document,
        theirs: Document,
        prefer: Side | None,
        store: Store,
    ) -> Merged:
        from passdown.kinds.handoff.entries import merge_notes

        return merge_notes(base, ours, theirs, prefer)

    def revert(
        self, before: Document | None, after: Document, current: Document, store: Store
    ) -> Merged:
        from passdown.kinds.handoff.entries import split

        # Others' entries still need the header that the undone write made.
        return super().revert(
            before or after.with_body(split(after)[0].text), after, current, store
        )

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        notes = store.index.of_kind(self.name, _OFFERED, text=False)
        entries = [
            (f"{note.date[:10]} {time}".strip(), text, note.id)
            for note in notes
            for time, text in reversed(note.data["entries"])
        ]
        entries.sort(key=lambda entry: entry[0], reverse=True)
        items = [
            f"- {when}: {text}" + (f" (all of it: {id})" if text.endswith("…") else "")
            for when, text, id in entries[:_OFFERED]
        ]
        # Each older file holds at least one entry; counting them all would mean reading them.
        older = store.index.count(self.name) - len(notes)
        beyond = len(entries) - len(items) + older + sum(note.data["earlier"] for note in notes)
        more = "passdown list --kind note"
        return [Part("notes", "Newest notes", items, 40, more, beyond=beyond)]


NOTE = NoteKind()
