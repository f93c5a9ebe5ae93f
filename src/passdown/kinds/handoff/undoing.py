"""Undo a handoff with one more brief, which says what the others would have said without it.

The corrected brief names the undone one in `undoes`. No earlier brief changes, so any clone can
work out from the briefs alone which of them count. A note is undone by its entries.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from passdown.formats import markdown, parts
from passdown.formats.document import Document, conflict_markers
from passdown.formats.merge_values import ABSENT
from passdown.formats.merging import Merged
from passdown.formats.parts import FIELD, SECTION, Name, Parts, fingerprint, updated
from passdown.formats.problems import ConflictError
from passdown.kinds.handoff import brief_body, chains, composing, derived, records, replay, rotation
from passdown.kinds.handoff.checks import check_budget
from passdown.kinds.handoff.composing import listed
from passdown.kinds.handoff.kind import BRIEF, NOTE, PAGE, PLAN, TRACK, id_of, opening, text_list
from passdown.kinds.handoff.merging import merge_notes, merge_pages
from passdown.kinds.handoff.replay import Replay, is_brief
from passdown.store import waivers
from passdown.store.change import Change
from passdown.store.index.records import Record
from passdown.store.run_records import Touch, content_of
from passdown.store.store import Store

HAZARD = "hazards"
_OWN_FIELDS = {*BRIEF.header(), *composing.NOT_CARRIED, "brief_id", "supersedes", "status"}
_OWN_FIELDS |= {"context_budget_lines", "track", "branch"}
_BLANK: dict[Name, Any] = {(FIELD, "scope_links"): [], (FIELD, "retrieval_priority"): "high"}
_ENTRY = "entry"
_OPENING = ("opening",)


def touches_to_undo(
    change: Change, touches: Sequence[Touch], blobs: Mapping[str, bytes]
) -> Sequence[Touch]:
    """Take back the write's handoffs, and return what else it did."""
    store = change.store
    briefs = [t for t in touches if is_brief(t.path, store)]
    handoffs = [touch for touch in briefs if _is_handoff(change, touch, briefs, blobs)]
    for touch in handoffs:
        _take_back(change, touch, blobs.get(touch.after))
    settled = {PAGE.index(store), *(touch.path for touch in briefs)} if handoffs else set()
    return [touch for touch in touches if touch.path not in settled]


def _added_id(touch: Touch) -> str:
    return next((id for id, how in touch.ids.items() if how == "added"), "")


def _is_handoff(
    change: Change, touch: Touch, briefs: list[Touch], blobs: Mapping[str, bytes]
) -> bool:
    """Tell a handoff from an edit, a settled merge, and a first brief that nothing has followed."""
    if touch.path != BRIEF.current(change.store):
        return TRACK.holds(touch.path, change.store) and not touch.before
    replaced, current = Document(touch.path, blobs.get(touch.before, b"")), change.read(touch.path)
    merges = not touch.parts.get(fingerprint((FIELD, "merges")), "-").endswith("-")
    if merges or conflict_markers(replaced) or any(t.before for t in briefs if t is not touch):
        return False
    is_first = not touch.before or (touch.before in blobs and not BRIEF.claims(replaced))
    return bool(id := _added_id(touch)) and not (is_first and current and id_of(current) == id)


def _parts(brief: Document) -> dict[Name, Any]:
    """Split a brief into what a handoff carries on: fields, sections and single hazards."""
    body, fields = brief_body.of(brief), BRIEF.readable_fields(brief)
    found = _BLANK | {(FIELD, k): v for k, v in fields.items() if k not in _OWN_FIELDS}
    found |= {(SECTION, role): t for role, t in body.texts.items() if t and role != HAZARD}
    items = brief_body.marked(body).items()
    return found | {(HAZARD, mark): text for mark, (role, text) in items if role == HAZARD}


def _difference(old: Parts, new: Parts) -> dict[Name, Any]:
    pairs = ((name, old.get(name, ABSENT), new.get(name, ABSENT)) for name in {**new, **old})
    return {n: now for n, was, now in pairs if was != now and fingerprint(was) != fingerprint(now)}


def _take_back(change: Change, touch: Touch, written: bytes | None) -> None:
    if not (brief := change.read(touch.path)):
        return
    if conflict_markers(brief):
        raise ConflictError(f"{brief.path} has a merge conflict", "Run `passdown resolve` first.")
    if brief.path == BRIEF.current(change.store):
        rotation.restore_merged(change)
    correction = _Correction(change, records.salvaged(brief, change.store).data.get("track", ""))
    if target := correction.find(touch):
        correction.write(target, touch, written)


class _Correction:
    """The next brief of one chain, made from the files behind its heads."""

    def __init__(self, change: Change, track: str) -> None:
        self.change, self.track, self.before = change, track, replay.in_change(change)
        chain = chains.named(self.before.chains(), track)
        self.heads = [self.before.briefs[path] for path in (chain.heads if chain else ())]
        self.behind = self.before.behind(self.heads)
        self.files = {b.path: change.read(b.path) or Document(b.path, b"") for b in self.behind}
        self.held = {path: _parts(file) for path, file in self.files.items()}
        self.said: dict[str, Parts] = {}
        for brief in self.behind:
            self.said[brief.path] = self._own_words(brief)

    def _own_words(self, brief: Record) -> Parts:
        """Work out what a brief said itself, and did not merely carry on."""
        held = self.held[brief.path]
        if undone := [each.path for each in self.before.undone_by(brief)]:
            # A correction repeats the words of others. Only an edit by hand is its own.
            others = [_BLANK, *(said for path, said in self.said.items() if path not in undone)]
            known = {fingerprint(value) for said in others for value in said.values()}
            return {name: value for name, value in held.items() if fingerprint(value) not in known}
        inherited = next((self.held[each.path] for each in self.before.parents(brief)), _BLANK)
        restated = text_list(brief.fields, "restated")
        again = {n: value for n, value in held.items() if n[1] in restated or n[1][:6] in restated}
        return _difference(inherited, held) | again

    def find(self, touch: Touch) -> Record | None:
        """Find the handoff's brief, which a merge may have renamed."""
        id = _added_id(touch)
        original = BRIEF.original_id(id)
        alike = [each for each in self.behind if BRIEF.original_id(each.id) == original]
        same = [each for each in alike if self._is_as_written(each, touch)]
        same += [each for each in alike if each.id == id]
        if self.heads and not same and rotation.archives_of(self.change, id):
            raise ConflictError(f"{self.heads[0].id} does not descend from {id}")
        return same[0] if same else None

    def _is_as_written(self, brief: Record, touch: Touch) -> bool:
        store, file = self.change.store, self.files[brief.path]
        stored = content_of(store, file)
        if not self.track:
            fields = {"status": "current", "brief_id": _added_id(touch)}
            file = file.at(touch.path).with_fields(fields, ["merges"])
        content = content_of(store, file)
        left = waivers.contents_left(store)
        return content == touch.content or content in left or stored in left

    def write(self, target: Record, touch: Touch, written: bytes | None) -> None:
        change, after = self.change, replay.in_change(self.change, undoing=target.path)
        if self.track:  # where two clones wrote to it, the other's brief leads
            self.heads.sort(key=lambda head: head is target)
        lead, wanted = self.heads[0], self._what_holds(after)
        now = self.held[lead.path]
        if target.path not in self.before.undone:
            edits = self._edits_since(target, touch, written).items()
            wanted = updated(
                wanted, {n: value for n, value in edits if now.get(n, ABSENT) == value}
            )
        elif all(group == HAZARD for group, _ in _difference(now, wanted)):
            return  # it is undone already, and its hazards are out of force
        self._take_in_ended(target, wanted)
        self._name_spared(target, wanted)
        # Its title and its other sections are those of the last handoff that counts.
        last = self._last_handoff(after)
        is_unchanged = last == self._last_handoff(self.before)
        model = self.files[lead.path] if is_unchanged else last
        path, header = self._header(target, last)
        brief = _with_parts((model or self._emptied()).at(path), wanted)
        change.put(brief.with_fields(header, {*composing.NOT_CARRIED} - {"author", *header}))
        if not self.track:
            derived.refresh_index(change, header["brief_id"])

    def _what_holds(self, after: Replay) -> dict[Name, Any]:
        """Gather the last word that counts on each section and field, and the hazards that do."""
        found = dict(_BLANK)
        for brief in self.before.line(self.heads[0]):
            if brief.path not in after.undone:
                said = self.said[brief.path]
                found = updated(found, {name: said[name] for name in said if name[0] != HAZARD})
        standing, counted = after.hazards(self.heads), self.before.hazards(self.behind)
        for mark, text in after.hazards(self.behind).items():
            if mark in standing or mark not in counted:  # else it comes back
                found[HAZARD, mark] = text
        return found

    def _edits_since(self, target: Record, touch: Touch, written: bytes | None) -> Parts:
        """Find what was edited into the brief after its handoff. Refuse if that cannot be told."""
        is_lead = target is self.heads[0]
        if is_lead and not self.track and self.heads[1:]:
            raise ConflictError(f"{target.path} won a merge, and no handoff has followed it")
        if target.fields.get("supersedes") and not self.before.parents(target):
            raise ConflictError(f"the brief before {target.id} has no archive")
        if self._is_as_written(target, touch):
            return {}
        if is_lead or written is None:
            raise ConflictError(f"{target.path} has changed since")
        return _difference(_parts(Document(touch.path, written)), self.held[target.path])

    def _take_in_ended(self, target: Record, wanted: dict[Name, Any]) -> None:
        """Add what the handoff ended in another chain, where that chain has since left it out."""
        heads = (self.before.briefs[path] for chain in self.before.chains() for path in chain.heads)
        held = {mark for head in heads for mark in head.data["items"]}
        own = {brief.id for brief in self.behind}
        for mark, (role, item) in brief_body.ended(target.fields, self.change.store, own).items():
            if mark not in held and role == HAZARD:
                wanted[HAZARD, mark] = item
            elif mark not in held:
                wanted[SECTION, role] = f"{wanted.get((SECTION, role), '')}\n{item}".strip()

    def _name_spared(self, target: Record, wanted: Parts) -> None:
        spared = [
            brief_body.hazard_key(value) if group == HAZARD else name
            for (group, name), value in updated({}, self.said[target.path]).items()
            if (group, name) in wanted and (group == HAZARD or wanted[group, name] == value)
        ]
        if spared:
            notice = f"Another writer also said this, so it stays in the brief: {listed(spared)}"
            self.change.notices.append(notice)

    def _last_handoff(self, replayed: Replay) -> Document | None:
        """Find the latest brief that counts and is no correction."""
        for brief in reversed(self.before.line(self.heads[0])):
            if brief.path not in replayed.undone and "undoes" not in brief.fields:
                return self.files[brief.path]
        return None

    def _header(self, target: Record, last: Document | None) -> tuple[str, dict[str, Any]]:
        """Give the corrected brief's path and own fields. One undo writes one for each chain."""
        change, (lead, *merged) = self.change, self.heads
        status = last.fields.get("status", "open") if last else "closed"
        header = {"status": status if self.track else "current", "undoes": [target.id]}
        if not (stored := change.before(lead.path)) or id_of(stored) != lead.id:
            own = {
                k: v for k, v in lead.fields.items() if k in ("brief_id", "supersedes", "merges")
            }
            undoes = [*text_list(lead.fields, "undoes"), target.id]
            return lead.path, header | own | {"undoes": undoes}
        if self.track:
            id, path = rotation.new_id_and_path(change.store, self.track, None)
            header |= {"merges": [each.id for each in merged]} if merged else {}
            return path, header | {"brief_id": id, "supersedes": lead.id}
        for id in (each.id for each in merged):
            change.notices.append(f"Only the hazards of {id}, which lost a merge, are carried on.")
        supersedes, _ = rotation.archive(change, self.files[lead.path])
        id = rotation.new_id(change.store, None)
        return lead.path, header | {"brief_id": id, "supersedes": supersedes}

    def _emptied(self) -> Document:
        title = f"Track {self.track}" if self.track else composing.TITLE
        sections = (brief_body.render_section(role, "") for role in brief_body.HEADINGS)
        body = "\n\n".join([opening(title, self.change.store.author), *sections])
        return Document.new("", self.files[self.heads[0].path].fields, body)


def _with_parts(brief: Document, wanted: Parts) -> Document:
    own = _parts(brief)
    changes, held = _difference(own, wanted), [name for name in own if name[0] == HAZARD]
    for (group, role), text in changes.items():
        if group == SECTION:
            brief = _with_section(brief, role, "" if text is ABSENT else text)
    order, place = [name for name in held if name in wanted], 0
    for name in (name for name in wanted if name[0] == HAZARD):
        if name not in order:  # after the one that it followed, and so under the same heading
            order.insert(place, name)
        place = order.index(name) + 1
    if order != held:
        brief = _with_section(brief, HAZARD, brief_body.join_items([wanted[n] for n in order]))
    fields = {name: value for name, value in changes.items() if name[0] == FIELD}
    if any(check_budget(brief, count_blank=True)):
        fields[FIELD, "context_budget_lines"] = len(brief.body_lines)
    return parts.with_markdown(brief, own, fields)


def _with_section(brief: Document, role: str, text: str) -> Document:
    """Put the text under the first heading of this role, and empty any others."""
    count = len(brief_body.parse(brief.body).sections.get(role, ()))
    for number in reversed(range(count)):
        section = brief_body.parse(brief.body).sections[role][number]
        own = text if text and not number else brief_body.EMPTY
        brief = brief.with_body(markdown.replace_section(brief.body, section, own))
    return brief.appended(brief_body.render_section(role, text)) if text and not count else brief


def note_parts(document: Document) -> dict[Name, Any]:
    opening, *entries = records.entries_of(document)
    # What was current at the first entry belongs to no run.
    fields = {n: v for n, v in parts.fields_of(document).items() if not n[1].startswith("related_")}
    labelled = ((parts.fingerprint(entry.text), entry.text) for entry in entries)
    return {**fields, _OPENING: opening.text, **parts.numbered(_ENTRY, labelled)}


def with_note_parts(document: Document, changes: Parts) -> Document | None:
    found = note_parts(document)
    if changes.get(_OPENING) is ABSENT:  # others' entries still need the header
        changes = {name: value for name, value in changes.items() if name[0] == _ENTRY}
        if not any(name[0] == _ENTRY for name in parts.updated(found, changes)):
            return None
    return parts.with_markdown(document, found, changes)


def _revert_note(
    before: Document | None, after: Document, current: Document, store: Store
) -> Merged:
    # Others' entries still need the header that the undone write made.
    before = before or after.with_body(records.entries_of(after)[0].text)
    return merge_notes(after, current, before, None, store)


def _revert_page(
    before: Document | None, after: Document, current: Document, store: Store
) -> Merged:
    return merge_pages(after, current, before or after, None, store)


REVERT = {NOTE.name: _revert_note, PAGE.name: _revert_page}
PARTS = {NOTE.name: note_parts}
WITH_PARTS = {NOTE.name: with_note_parts}
USUAL_VALUES = {PLAN.name: ("open", "in_progress", "closed")}
