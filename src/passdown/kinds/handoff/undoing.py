"""Take a handoff out of the chain of briefs, with all that later briefs carried on from it."""

from contextlib import suppress
from typing import Any

from passdown.formats import markdown
from passdown.formats.document import Document, conflict_markers
from passdown.formats.text import trim
from passdown.kinds.handoff import brief_body, hazards
from passdown.kinds.handoff.archive import (
    archives_of,
    descent,
    id_of,
    merged_briefs,
    predecessors,
    twin_of,
)
from passdown.kinds.handoff.artifact import BRIEF, TRACK, comparison_key, text_field, text_list
from passdown.kinds.handoff.layout import archive_folder, current_path, index_path
from passdown.problems import ConflictError, InvalidError
from passdown.store import retractions
from passdown.store.change import Change
from passdown.store.recording import content_of
from passdown.worktree.journal import Edit
from passdown.worktree.run_records import Touch
from passdown.worktree.tree import is_within

_NOT_CARRIED = {"author", "brief_id", "context_budget_lines", "merges", "status", "supersedes"}
_NOT_CARRIED |= {"track", "branch"}


class _Difference:
    """What one brief changed in the one before it, for as long as later briefs carry it on."""

    def __init__(self, change: Change, old: Document | None, new: Document) -> None:
        old_hazards, new_hazards = _hazards(change, old), _hazards(change, new)
        self.added = hazards.keys_of(new) - old_hazards.keys()
        self.dropped = {key: h for key, h in old_hazards.items() if key not in new_hazards}
        was, now = brief_body.of(old).texts if old else {}, brief_body.of(new).texts
        self.sections = {
            role: (was.get(role, ""), now.get(role, ""))
            for role in brief_body.HEADINGS
            if role != "hazards" and was.get(role, "") != now.get(role, "")
        }
        before = BRIEF.fields(old) if old else {"scope_links": [], "retrieval_priority": "high"}
        self.fields: dict[str, tuple[Any, Any]] = {
            key: (before.get(key), value)
            for key, value in BRIEF.fields(new).items()
            if key not in {*_NOT_CARRIED, *BRIEF.header()} and before.get(key) != value
        }

    def pass_merge(self, winner: Document | None) -> None:
        """Go past a brief that won a merge. It holds its own text, and hands on only hazards."""
        self.added -= hazards.keys_of(winner)
        self.sections, self.fields = {}, {}

    def take_from(self, brief: Document) -> Document:
        """The next brief in the chain, without the part of the difference that it carried on."""
        texts, fields = brief_body.of(brief).texts, BRIEF.fields(brief)
        held = hazards.keys_of(brief)
        self.added &= held
        self.dropped = {key: h for key, h in self.dropped.items() if key not in held}
        self.sections = {r: p for r, p in self.sections.items() if texts.get(r, "") == p[1]}
        self.fields = {key: pair for key, pair in self.fields.items() if fields.get(key) == pair[1]}
        for role, (text, _) in self.sections.items():
            brief = _with_section(brief, role, text)
        if self.added or self.dropped:
            brief = _with_hazards(brief, self.added, list(self.dropped.values()))
        restored = {key: old for key, (old, _) in self.fields.items() if old is not None}
        budget = fields.get("context_budget_lines")
        if type(budget) is int and len(brief.body_lines) > budget:
            restored["context_budget_lines"] = len(brief.body_lines)
        return brief.with_fields(restored, self.fields.keys() - restored.keys())


def _hazards(change: Change, brief: Document | None) -> dict[str, str]:
    """All that the next handoff carries on: the brief's hazards, and those of what it merges."""
    briefs = [brief, *merged_briefs(change, text_list(brief.fields, "merges"))] if brief else []
    if brief and TRACK.claims(brief):  # it has taken in those of what it merges already
        briefs = [brief]
    return {hazards.hazard_key(h): h for b in briefs for h in brief_body.of(b).items("hazards")}


def _with_section(brief: Document, role: str, text: str) -> Document:
    if sections := brief_body.parse(brief.body).sections.get(role):
        text = text or brief_body.EMPTY
        return brief.with_body(markdown.replace_section(brief.body, sections[0], text))
    return brief.appended(brief_body.render_section(role, text)) if text else brief


def _with_hazards(brief: Document, removed: set[str], restored: list[str]) -> Document:
    sections = brief_body.parse(brief.body).sections.get("hazards")
    if not sections:
        return _with_section(brief, "hazards", brief_body.join_items(restored))
    for section in sorted(sections, key=lambda section: -section.start):
        items = [trim(b) for b in markdown.blocks(markdown.content_of(brief.body_lines, section))]
        kept = [item for item in items if hazards.hazard_key(item) not in removed]
        if kept != items or restored:
            wanted = [item for item in (*kept, *restored) if not brief_body.is_nothing(item)]
            text, restored = brief_body.join_items(wanted) or brief_body.EMPTY, []
            brief = brief.with_body(markdown.replace_section(brief.body, section, text))
    return brief


def _previous(change: Change, brief: Document) -> Document | None:
    id = text_field(brief.fields, "supersedes")
    return next(iter(archives_of(change, id)), None) if id else None


def edits_to_undo(change: Change, edits: list[Edit]) -> list[Edit]:
    """The write's own edits, unless it is a handoff and the chain has changed around it since."""
    store = change.store
    edit = next((edit for edit in edits if edit.path == current_path(store)), None)
    if not edit or edit.after is None or not (current := change.read(edit.path)):
        return edits
    written = Document(edit.path, edit.after)
    replaced = None if edit.before is None else Document(edit.path, edit.before)
    others = [e for e in edits if e is not edit and not is_within(e.path, archive_folder(store))]
    with suppress(InvalidError):
        archived = any(e.before is None and e not in others for e in edits if e is not edit)
        is_handoff = replaced is None or (archived and id_of(replaced) != id_of(written))
        if not is_handoff or any(conflict_markers(b) for b in (replaced, current) if b):
            return edits
        if id_of(current) == id_of(written):
            return _after_earlier_undo(change, replaced, written, current, others) or edits
        own = twin_of(change, written) or next(iter(archives_of(change, id_of(written))), None)
        if own and (line := descent(change, current, id_of(own))):
            others = [e for e in others if e.path != index_path(store)]
            return [*_without(change, own, line), *others]
    return edits


def track_edits_to_undo(change: Change, edits: list[Edit]) -> list[Edit]:
    """The write's edits, with each brief that it added to a track taken out of that chain."""
    if not any(TRACK.holds(edit.path, change.store) for edit in edits):
        return edits
    found: dict[str, Edit] = {}
    for edit in edits:
        is_added = edit.before is None and TRACK.holds(edit.path, change.store)
        found[edit.path] = edit
        if is_added and (own := change.read(edit.path)):
            with suppress(InvalidError):
                later = change.store.index.replacements(TRACK.name, id_of(own), own.path)
                briefs = [brief for record in later if (brief := change.read(record.path))]
                superseded = {id for brief in briefs for id in predecessors(brief)}
                heads = [brief for brief in briefs if id_of(brief) not in superseded]
                for line in [descent(change, head, id_of(own)) for head in heads] or [[]]:
                    found |= {e.path: e for e in _without(change, own, line)}
    return list(found.values())


def touches_to_undo(change: Change, touches: list[Touch | Edit]) -> list[Touch | Edit]:
    """A recorded handoff as edits. The archives hold every version that those need."""
    store = change.store
    kind = store.kind_named(BRIEF.name)
    briefs = [t for t in touches if isinstance(t, Touch) and store.kind_of(t.path) is kind]
    for touch in (t for t in briefs if not is_within(t.path, archive_folder(store))):
        id = next((id for id, how in touch.ids.items() if how == "added"), None)
        if id and (current := change.read(touch.path)):
            with suppress(InvalidError):
                others = [t for t in touches if t not in briefs]
                if id_of(current) != id:
                    others = [t for t in others if t.path != index_path(store)]
                    return [*_without_archived(change, current, id), *others]
                edits = _without_current(change, current, touch)
                return [*edits, *_index_following(change, edits[0], others)]
    return touches


def track_touches_to_undo(change: Change, touches: list[Touch | Edit]) -> list[Touch | Edit]:
    """A recorded write, with edits in place of each brief that it added to a track."""
    added, others = [], []
    for touch in touches:
        is_brief = TRACK.holds(touch.path, change.store) and not touch.before
        if isinstance(touch, Touch) and is_brief and (own := change.read(touch.path)):
            _refuse_if_edited(change, own, touch)
            added.append(Edit(own.path, None, own.data))
        else:
            others.append(touch)
    return [*track_edits_to_undo(change, added), *others]


def _refuse_if_edited(change: Change, brief: Document, touch: Touch) -> None:
    """Refuse to delete a brief that anything but an undo has changed since it was written."""
    content = content_of(change.store, brief)
    is_expected = content == touch.content or brief.path in change.paths
    if not is_expected and content not in retractions.contents_left(change.store):
        raise ConflictError(f"{brief.path} has changed since")


def _without_archived(change: Change, current: Document, id: str) -> list[Edit]:
    own = next(iter(archives_of(change, id)), None)
    if own and not (line := descent(change, current, id)):
        raise ConflictError(f"{current.path} does not descend from {id}")
    return _without(change, own, line) if own else []


def _without_current(change: Change, current: Document, touch: Touch) -> list[Edit]:
    path = current.path
    if current.fields.get("merges"):
        raise ConflictError(f"{path} won a merge, and no handoff has followed it")
    _refuse_if_edited(change, current, touch)
    if previous := _previous(change, current):
        return _reinstating(previous, current)
    if current.fields.get("supersedes"):
        raise ConflictError(f"the brief before {id_of(current)} has no archive")
    return [Edit(path, None, current.data)]


def _reinstating(previous: Document, current: Document) -> list[Edit]:
    """Edits whose reversal takes a brief out of the archive, and makes it the current one."""
    restored = previous.with_fields({"status": "current"}).data
    return [Edit(current.path, restored, current.data), Edit(previous.path, None, previous.data)]


def _index_following(change: Change, edit: Edit, others: list[Touch | Edit]) -> list[Touch | Edit]:
    """The other files of a handoff, with the index page naming the brief that comes back."""
    path = index_path(change.store)
    if not (edit.before and edit.after and (page := change.read(path))):
        return others
    old, new = (id_of(Document(edit.path, data)).encode() for data in (edit.before, edit.after))
    return [
        Edit(path, page.data.replace(new, old), page.data) if other.path == path else other
        for other in others
    ]


def _without(change: Change, withdrawn: Document, line: list[Document]) -> list[Edit]:
    """Edits whose reversal deletes an archive, and mends each brief in the line after it."""
    previous, id = _previous(change, withdrawn), id_of(withdrawn)
    previous_id = withdrawn.fields.get("supersedes")
    difference = _Difference(change, previous, withdrawn)
    edits, parent = [Edit(withdrawn.path, None, withdrawn.data)], id
    for brief in line:
        if brief.fields.get("supersedes") == parent:
            mended = difference.take_from(brief)
            if parent == id:
                mended = mended.with_fields({"supersedes": previous_id})
        else:
            difference.pass_merge(_previous(change, brief) if TRACK.claims(brief) else brief)
            mended = difference.take_from(brief) if TRACK.claims(brief) else brief
            mended = _unmerged(change, mended, withdrawn) if parent == id else mended
        edits.append(Edit(brief.path, mended.data, brief.data))
        parent = id_of(brief)
    return edits


def _unmerged(change: Change, winner: Document, withdrawn: Document) -> Document:
    """The winner of a merge, merging what came before the withdrawn brief in its place."""
    earlier = [id for id in predecessors(withdrawn) if id != id_of(winner)]
    kept = [id for id in text_list(winner.fields, "merges") if id != id_of(withdrawn)]
    alone = winner.with_fields({}, ["merges"])
    merges = sorted({*kept, *(id for id in earlier if not descent(change, alone, id))})
    return winner.with_fields({"merges": merges}) if merges else alone


def _after_earlier_undo(
    change: Change,
    replaced: Document | None,
    written: Document,
    current: Document,
    others: list[Edit],
) -> list[Edit]:
    """Edits that make the previous brief current as it now stands, if an undo has changed it."""
    previous = _previous(change, current)
    same_parent = current.fields.get("supersedes") == written.fields.get("supersedes")
    if replaced is None or (
        same_parent and (not previous or comparison_key(previous) == comparison_key(replaced))
    ):
        return []
    expected = _Difference(change, previous, replaced).take_from(written)
    expected = expected.with_fields({"supersedes": current.fields.get("supersedes")})
    if comparison_key(expected) != comparison_key(current) or current.fields.get("merges"):
        return []  # it was edited or merged too, which this would lose
    if previous is None:
        return [Edit(current.path, None, current.data)]
    ids = id_of(replaced).encode(), id_of(previous).encode()
    return [
        *_reinstating(previous, current),
        *(e._replace(before=e.before and e.before.replace(*ids)) for e in others),
    ]
