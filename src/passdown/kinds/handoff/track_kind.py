"""The kind of a track's briefs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from passdown.formats.text import one_line
from passdown.index.records import Place, Record
from passdown.kinds.handoff import tracks
from passdown.kinds.handoff.artifact import TRACK, text_field, text_list
from passdown.kinds.handoff.kind import AnyBrief
from passdown.kinds.handoff.layout import day_of, stem, tracks_folder

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.problems import Problem
    from passdown.store.change import Change
    from passdown.store.findings import Finding
    from passdown.store.hooks import Topic
    from passdown.store.store import Store
    from passdown.worktree.journal import Edit
    from passdown.worktree.run_records import Touch


class TrackKind(AnyBrief):
    name, format = TRACK.name, TRACK
    settings = (tracks.SETTING, tracks.DEFAULT_SETTING)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(tracks_folder(store))]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        from passdown.formats.markdown import item_text
        from passdown.kinds.handoff import brief_body, hazards

        record = self.record(document, f"track_{stem(document.path)}")
        record.status = text_field(record.fields, "status")
        record.date = day_of(record.id) or day_of(document.path)
        name = one_line(text_field(record.fields, "track")) or stem(document.path)
        record.keys["track"] = [name]
        record.keys.setdefault("supersedes", []).extend(text_list(record.fields, "merges"))
        body = brief_body.of(document)
        state = [item for item in body.items("state") if not item.startswith("#")]
        record.data |= {
            "track": name,
            "state": one_line(item_text(state[0]), 200) if state else "",
            "hazards": hazards.by_key(body),
        }
        return [record]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded" if store.is_superseded(record) else record.status]

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        # Two clones may each supersede one brief, and a cherry-pick may leave its predecessor out.
        return [p for p in super().check_together(records, store) if p.severity == "error"]

    def findings(self, store: Store) -> Iterable[Finding]:
        from passdown.kinds.handoff.tidying import idle_tracks, old_track_hazards

        return [*old_track_hazards(store), *idle_tracks(store)]

    def status(self, store: Store) -> Iterable[Topic]:
        from passdown.kinds.handoff.standing import track_topics

        return track_topics(store)

    def advice(self, store: Store) -> Iterable[str]:
        return [tracks.SUGGESTION] if store.git.present and not tracks.enabled(store) else []

    def edits_to_undo(self, change: Change, edits: list[Edit]) -> list[Edit]:
        from passdown.kinds.handoff.undoing import track_edits_to_undo

        return track_edits_to_undo(change, edits)

    def touches_to_undo(self, change: Change, touches: list[Touch | Edit]) -> list[Touch | Edit]:
        from passdown.kinds.handoff.undoing import track_touches_to_undo

        return track_touches_to_undo(change, touches)
