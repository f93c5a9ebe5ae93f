"""Undo a handoff with one more brief, which says what the others would have said without it.

The corrected brief names the undone one in `undoes`. No earlier brief changes, so any clone can
work out from the briefs alone which of them count. A note is undone by its entries.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from passdown.formats import markdown, parts
from passdown.formats.document import Document, conflict_markers
from passdown.formats.merge_values import ABSENT
from passdown.formats.merging import Merged
from passdown.formats.parts import FIELD, SECTION, Name, Parts, fingerprint, updated
from passdown.formats.problems import ConflictError
from passdown.formats.text import one_line
from passdown.kinds.handoff import archive, brief_body, chains, composing, derived, hazards
from passdown.kinds.handoff.archive import archives_of, id_of, merged_briefs
from passdown.kinds.handoff.artifact import BRIEF, NOTE, PLAN, TRACK, opening, text_field, text_list
from passdown.kinds.handoff.entries import revert_note, split
from passdown.kinds.handoff.layout import (
    DEFAULT_BUDGET,
    PAGE,
    current_path,
    index_path,
    original_id,
)
from passdown.kinds.handoff.merging import merge_pages
from passdown.kinds.handoff.replay import is_brief
from passdown.kinds.handoff.rotation import new_id_and_path
from passdown.store import retractions
from passdown.store.change import Change
from passdown.store.recording import content_of
from passdown.store.store import Store
from passdown.worktree.run_records import Touch

HAZARD = "hazards"
_OWN_FIELDS = {*BRIEF.header(), *composing.NOT_CARRIED, "brief_id", "supersedes", "status"}
_OWN_FIELDS |= {"context_budget_lines", "track", "branch"}
_BLANK: Parts = {(FIELD, "scope_links"): [], (FIELD, "retrieval_priority"): "high"}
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
    settled = {index_path(store), *(touch.path for touch in briefs)} if handoffs else set()
    return [touch for touch in touches if touch.path not in settled]


def _added_id(touch: Touch) -> str:
    return next((id for id, how in touch.ids.items() if how == "added"), "")


def _is_handoff(
    change: Change, touch: Touch, briefs: list[Touch], blobs: Mapping[str, bytes]
) -> bool:
    """Tell a handoff from an edit, a settled merge, and a first brief that nothing has followed."""
    if touch.path != current_path(change.store):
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
    found: dict[Name, Any] = {(FIELD, k): v for k, v in fields.items() if k not in _OWN_FIELDS}
    found = {**_BLANK, **found}
    found |= {(SECTION, role): t for role, t in body.texts.items() if t and role != "hazards"}
    return found | {(HAZARD, k): item for k, item in hazards.distinct(body.items(HAZARD)).items()}


def _mark(group: str, name: str) -> str:
    """Name a hazard or a section as `restated` does."""
    return hazards.mark(group, name)[:6] if group == HAZARD else name


def _difference(old: Parts, new: Parts) -> dict[Name, Any]:
    pairs = ((name, old.get(name, ABSENT), new.get(name, ABSENT)) for name in {**new, **old})
    return {n: now for n, was, now in pairs if was != now and fingerprint(was) != fingerprint(now)}


class _History:
    """The briefs behind some heads, oldest first, and what each of them said itself."""

    def __init__(self, change: Change, heads: list[Document]) -> None:
        self._change, self.is_track = change, TRACK.holds(heads[0].path, change.store)
        self.briefs: dict[str, Document] = {}
        self.parents: dict[str, list[str]] = {}  # the first hands on all, and the others hazards
        self._load(heads)
        self.heads = [*map(id_of, heads)]
        self.written = {id: _parts(brief) for id, brief in self.briefs.items()}
        self.said: dict[str, Parts] = {}
        self._corrections: dict[str, set[str]] = {}  # among each brief and those behind it
        for id, brief in self.briefs.items():
            self._corrections[id] = {c for p in self.parents[id] for c in self._corrections[p]}
            earlier: Mapping[str, Parts] = self.written
            if self._undoes(id):  # what it corrected is not its own word
                self._corrections[id].add(id)
                earlier = self.replayed(self.undone([id]))
            restated = text_list(brief.readable_fields, "restated")
            again = {n: v for n, v in self.written[id].items() if _mark(*n) in restated}
            inherited = self.inherited(self.parents[id], earlier)
            self.said[id] = _difference(inherited, self.written[id]) | again

    def _load(self, heads: list[Document]) -> None:
        waiting, sources = heads[:], dict[str, list[Document]]()
        while waiting:
            if (id := id_of(brief := waiting[-1])) not in sources:
                sources[id] = self._sources(brief)
                waiting += [source for source in sources[id] if id_of(source) not in sources]
            elif waiting.pop() and id not in self.briefs:
                self.parents[id] = [p for p in map(id_of, sources[id]) if p in self.briefs]
                self.briefs[id] = brief

    def _sources(self, brief: Document) -> list[Document]:
        """Find what a handoff carried on. A track names what it joined, and so does a winner."""
        id = text_field(brief.readable_fields, "supersedes")
        previous = archives_of(self._change, id)[:1] if id else []
        return previous + merged_briefs(self._change, [brief] if self.is_track else previous)

    def _undoes(self, id: str) -> list[str]:
        return text_list(self.briefs[id].readable_fields, "undoes")

    def undone(self, heads: list[str], *also: str) -> set[str]:
        """Collect the briefs that do not count. An undone correction undoes nothing."""
        undone, corrections = {*also}, {c for head in heads for c in self._corrections[head]}
        for id in reversed(self.briefs):
            if id in corrections and id not in undone:
                undone.update(self._undoes(id))
        return undone

    def line(self, id: str) -> list[str]:
        """List a brief and those that it superseded, newest first."""
        ids = [id]
        while parents := self.parents[ids[-1]]:
            ids.append(parents[0])
        return ids

    def inherited(self, parents: list[str], values: Mapping[str, Parts]) -> Parts:
        """Work out what a handoff with no word of its own would hold."""
        found = dict(values[parents[0]] if parents else _BLANK)
        for other in parents[1:]:
            found |= {n: v for n, v in values[other].items() if n[0] == HAZARD and n not in found}
        if self.is_track and parents[1:]:  # a hazard that one side has dropped stays dropped
            first, *others = map(self.line, parents)
            fork = next((id for id in first if all(id in line for line in others)), "")
            for name in values.get(fork, ()):
                if name[0] == HAZARD and not all(name in values[id] for id in parents):
                    found.pop(name, None)
        return found

    def replayed(self, undone: Collection[str]) -> dict[str, Parts]:
        """Work out what each brief would hold, had these said nothing."""
        values: dict[str, Parts] = {}
        for id, said in self.said.items():
            inherited = self.inherited(self.parents[id], values)
            values[id] = inherited if id in undone else updated(inherited, said)
        return values

    def last_word(self, head: str, undone: Collection[str]) -> Document | None:
        """Find the latest brief that counts and is no correction."""
        ids = (id for id in self.line(head) if id not in undone and not self._undoes(id))
        return self.briefs.get(next(ids, ""))


def _heads(change: Change, path: str) -> list[Document]:
    """Find the briefs that the next handoff to this file's chain would carry on."""
    store = change.store
    if not (brief := change.read(path)):
        return []
    if conflict_markers(brief):
        raise ConflictError(f"{path} has a merge conflict", "Run `passdown resolve` first.")
    if path == current_path(store):
        archive.restore_merged(change)
        return [brief, *merged_briefs(change, [brief])]
    chain = chains.named(chains.in_change(change), text_field(brief.readable_fields, "track"))
    return list(filter(None, map(change.read, chain.heads if chain else ())))


def _take_back(change: Change, touch: Touch, written: bytes | None) -> None:
    if not (heads := _heads(change, touch.path)):
        return
    history = _History(change, heads)
    if not (id := _find(change, history, touch)):
        return
    if history.is_track:  # where two clones wrote to it, the other's brief leads
        history.heads.sort(key=lambda head: head == id)
    lead, was_undone = history.heads[0], history.undone(history.heads)
    undone = history.undone(history.heads, id)
    now = history.inherited(history.heads, history.written)
    edited = {} if id in was_undone else _edits_since(change, history, id, touch, written)
    kept = {name: value for name, value in edited.items() if now.get(name, ABSENT) == value}
    wanted = updated(history.inherited(history.heads, history.replayed(undone)), kept)
    if id in was_undone and not _difference(now, wanted):
        return
    wanted = _with_ended(change, history, id, wanted)
    said = history.said[id]
    spared = (n for n in said if n in wanted and (n[0] == HAZARD or wanted[n] == said[n]))
    if named := "; ".join(one_line(name[1], 60) for name in spared):
        change.notices.append(f"Another writer also said this, so it stays in the brief: {named}")
    # Its title and its other sections are those of the last handoff that counts.
    last = history.last_word(lead, undone)
    model = history.briefs[lead] if last == history.last_word(lead, was_undone) else last
    header = _header(change, history, id, last)
    path = header.pop("path")
    brief = _with_parts((model or _emptied(change, heads[0])).at(path), wanted)
    change.put(brief.with_fields(header, {*composing.NOT_CARRIED} - {"author", *header}))
    if not history.is_track:
        derived.refresh_index(change, header["brief_id"])


def _with_ended(change: Change, history: _History, id: str, wanted: Parts) -> dict[Name, Any]:
    """Take in what the handoff ended in another chain, where that chain has since left it out."""
    heads = (change.read(path) for chain in chains.in_change(change) for path in chain.heads)
    ended = hazards.ended(history.briefs[id].readable_fields, change.store, history.briefs)
    held = {m for head in heads if ended and head for m in hazards.marked(brief_body.of(head))}
    found = dict(wanted)
    for role, item in (ended[mark] for mark in ended if mark not in held):
        if role == HAZARD:
            found[role, hazards.hazard_key(item)] = item
        else:
            found[SECTION, role] = f"{found.get((SECTION, role), '')}\n{item}".strip()
    return found


def _find(change: Change, history: _History, touch: Touch) -> str:
    """Find the id that the handoff's brief has now, since a merge may have renamed it."""
    id = _added_id(touch)
    alike = [each for each in history.briefs if original_id(each) == original_id(id)]
    same = [each for each in alike if _is_as_written(change, history.briefs[each], touch)]
    if not same and id not in alike and archives_of(change, id):
        raise ConflictError(f"{history.heads[0]} does not descend from {id}")
    return same[0] if same else id if id in alike else ""


def _is_as_written(change: Change, brief: Document, touch: Touch) -> bool:
    store, stored = change.store, content_of(change.store, brief)
    if touch.path == current_path(store):
        fields = {"status": "current", "brief_id": _added_id(touch)}
        brief = brief.at(touch.path).with_fields(fields, ["merges"])
    content = content_of(store, brief)
    return content == touch.content or bool({stored, content} & retractions.contents_left(store))


def _edits_since(
    change: Change, history: _History, id: str, touch: Touch, written: bytes | None
) -> Parts:
    """Find what was edited into the brief after its handoff. Refuse if that cannot be told."""
    brief, is_lead = history.briefs[id], id == history.heads[0]
    if is_lead and not history.is_track and history.heads[1:]:
        raise ConflictError(f"{brief.path} won a merge, and no handoff has followed it")
    if brief.readable_fields.get("supersedes") and not history.parents[id]:
        raise ConflictError(f"the brief before {id} has no archive")
    if _is_as_written(change, brief, touch):
        return {}
    if is_lead or written is None:
        raise ConflictError(f"{brief.path} has changed since")
    return _difference(_parts(Document(touch.path, written)), history.written[id])


def _header(change: Change, history: _History, id: str, last: Document | None) -> dict[str, Any]:
    """Make the corrected brief's own fields and `path`. One undo writes one for each chain."""
    store, lead = change.store, history.briefs[history.heads[0]]
    fields, stored = lead.readable_fields, change.before(lead.path)
    status = (
        (last.fields.get("status", "open") if last else "closed") if history.is_track else "current"
    )
    header = {"path": lead.path, "status": status, "undoes": [id]}
    if not stored or id_of(stored) != id_of(lead):
        header |= {k: fields[k] for k in ("brief_id", "supersedes", "merges") if k in fields}
        return header | {"undoes": [*text_list(fields, "undoes"), id]}
    if history.is_track:
        new_id, path = new_id_and_path(store, fields["track"], None)
        header |= {"merges": history.heads[1:]} if history.heads[1:] else {}
        return header | {"path": path, "brief_id": new_id, "supersedes": id_of(lead)}
    for merged in history.heads[1:]:
        change.notices.append(f"Only the hazards of {merged}, which lost a merge, are carried on.")
    supersedes = archive.archive(change, lead)[0]
    return header | {"brief_id": composing.new_id(store, None), "supersedes": supersedes}


def _emptied(change: Change, brief: Document) -> Document:
    sections = (brief_body.render_section(role, "") for role in brief_body.HEADINGS)
    title = f"Track {name}" if (name := brief.fields.get("track")) else composing.TITLE
    body = "\n\n".join([opening(title, change.store.author), *sections])
    return Document.new(brief.path, brief.fields, body)


def _with_parts(brief: Document, wanted: Parts) -> Document:
    changes = _difference(_parts(brief), wanted)
    for (group, role), text in changes.items():
        if group == SECTION:
            brief = _with_section(brief, role, "" if text is ABSENT else text)
    held = [name for name in _parts(brief) if name[0] == HAZARD]
    order, place = [name for name in held if name in wanted], 0
    for name in (name for name in wanted if name[0] == HAZARD):
        if name not in order:  # after the one that it followed, and so under the same heading
            order.insert(place, name)
        place = order.index(name) + 1
    if order != held:
        brief = _with_section(brief, "hazards", brief_body.join_items([wanted[n] for n in order]))
    fields = {name[1]: value for name, value in changes.items() if name[0] == FIELD}
    budget = BRIEF.fields(brief).get("context_budget_lines", DEFAULT_BUDGET)
    if type(budget) is int and len(brief.body_lines) > budget:
        fields["context_budget_lines"] = len(brief.body_lines)
    kept = {key: value for key, value in fields.items() if value is not ABSENT}
    return brief.with_fields(kept, fields.keys() - kept.keys())


def _with_section(brief: Document, role: str, text: str) -> Document:
    """Put the text under the first heading of this role, and empty any others."""
    count = len(brief_body.parse(brief.body).sections.get(role, ()))
    for number in reversed(range(count)):
        section = brief_body.parse(brief.body).sections[role][number]
        own = text if text and not number else brief_body.EMPTY
        brief = brief.with_body(markdown.replace_section(brief.body, section, own))
    return brief.appended(brief_body.render_section(role, text)) if text and not count else brief


def note_parts(document: Document) -> dict[Name, Any]:
    opening, *entries = split(document)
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


def _revert_page(
    before: Document | None, after: Document, current: Document, store: Store
) -> Merged:
    return merge_pages(after, current, before or after, None, store)


REVERT = {NOTE.name: revert_note, PAGE: _revert_page}
PARTS = {NOTE.name: note_parts}
WITH_PARTS = {NOTE.name: with_note_parts}
USUAL_VALUES = {PLAN.name: ("open", "in_progress", "closed")}
