"""What the index keeps of briefs, plans, notes and reports."""

import re
from contextlib import suppress
from typing import NamedTuple

from passdown.formats.document import Document
from passdown.formats.markdown import content_of, item_text
from passdown.formats.problems import InvalidError
from passdown.formats.text import one_line, with_newline
from passdown.kinds.handoff.kind import (
    BRIEF,
    BYLINE,
    NOTE,
    PLAN,
    REPORT,
    TRACK,
    Artifact,
    byline,
    day_of,
    id_of,
    stem,
    text_field,
    text_list,
)
from passdown.store.index.records import PRIORITY_WEIGHTS, Record
from passdown.store.store import Store

_CLOSED_WEIGHT = 0.6
_ENTRY_WIDTH = 500
_TIME = re.compile(r"(\d?\d):(\d\d(?::\d\d)?)Z?(?: .*)?")


def _record(kind: Artifact, document: Document, fallback_id: str) -> Record:
    fields = kind.fields(document)
    id = text_field(fields, kind.id_field) or fallback_id
    record = Record(id, kind.name, document.path, document.title or id, document.body)
    record.fields, record.line = fields, document.body_line
    record.author = text_field(fields, "author") or byline(document)
    record.weight *= PRIORITY_WEIGHTS.get(text_field(fields, "retrieval_priority"), 1.0)
    record.keys["tag"] = text_list(fields, "tags")
    record.data["lines"] = {key: document.line_of(key) for key in fields}
    if predecessor := text_field(fields, "supersedes"):
        record.keys["supersedes"] = [predecessor]
    return record


def of_brief(document: Document, store: Store) -> list[Record]:
    kind = TRACK if TRACK.holds(document.path, store) else BRIEF
    name = stem(document.path)
    fallback = f"track_{name}" if kind is TRACK else f"brief_{name.lower()}"
    return [_as_brief(_record(kind, document, fallback), document, store)]


def salvaged(document: Document, store: Store) -> Record:
    """Make a brief's record, however damaged its file, so that no hazard goes unread."""
    with suppress(InvalidError):
        return of_brief(document, store)[0]
    kind, path = TRACK if TRACK.holds(document.path, store) else BRIEF, document.path
    fields = BRIEF.readable_fields(document.salvaged())
    record = Record(id_of(document) or path, kind.name, path, "", "", fields=fields)
    return _as_brief(record, document, store)


def _as_brief(record: Record, document: Document, store: Store) -> Record:
    """Add what a chain needs of the brief: its items, and a hash of each section."""
    from passdown.kinds.handoff import brief_body

    body, fields = brief_body.of(document), record.fields
    record.status = text_field(fields, "status")
    record.date = day_of(record.id) or day_of(record.path)
    earlier = [text_field(fields, "supersedes"), *text_list(fields, "merges")]
    record.keys["supersedes"] = list(filter(None, earlier))
    record.keys["undoes"] = text_list(record.fields, "undoes")
    state = [item for item in body.items("state") if not item.startswith("#")]
    texts = {role: body.texts.get(role, "") for role in brief_body.HEADINGS if role != "hazards"}
    texts["links"] = " ".join(text_list(fields, "scope_links"))
    record.data |= {
        "state": one_line(item_text(state[0]), 200) if state else "",
        "items": brief_body.marked(body),
        "sections": {role: brief_body.mark("section", f"{role} {t}") for role, t in texts.items()},
    }
    if record.kind == TRACK.name:
        name = record.data["track"] = one_line(text_field(fields, "track")) or stem(record.path)
        record.keys["track"], record.status = [name], record.status or "open"
        record.title = f"Track {name}" if record.title == record.id else record.title
        record.weight *= 1 if "retrieval_priority" in fields else PRIORITY_WEIGHTS["high"]
    else:
        record.retired = record.path != BRIEF.current(store)
        record.weight *= 0.6 if record.retired else 1.2
        if BRIEF.original_id(record.id) != record.id:
            record.keys["former_id"] = [BRIEF.original_id(record.id)]
    return record


def of_plan(document: Document, store: Store) -> list[Record]:
    record = _record(PLAN, document, f"plan_{stem(document.path)}")
    record.status = text_field(record.fields, "state") or "unknown"
    record.date = text_field(record.fields, "opened_at")
    if record.status == "closed":
        record.weight *= _CLOSED_WEIGHT
    elif document.has_front_matter:
        record.keys["plan"] = ["active"]
    parts = [section for section in document.sections if section.level > 1]
    outcome = [section for section in parts if section.title.lower() == "outcome"] or parts
    text = content_of(document.body_lines, outcome[0]) if outcome else ""
    record.data["outcome"] = one_line(text.partition("\n\n")[0], 600)
    return [record]


class Entry(NamedTuple):
    time: str  # empty for the text before the first entry
    text: str
    line: int


def entries_of(note: Document) -> list[Entry]:
    """Split a note into the text before its first entry, and each entry with its heading."""
    starts = [("", 0)] + [
        (f"{found[1]:0>2}:{found[2]}", section.start)
        for section in note.sections
        if section.level == 3 and (found := _TIME.fullmatch(section.title))
    ]
    stops = [*(start for _, start in starts[1:]), len(note.body_lines)]
    return [
        Entry(time, with_newline("".join(note.body_lines[start:stop])).rstrip(), start)
        for (time, start), stop in zip(starts, stops, strict=True)
    ]


def of_note(document: Document, store: Store) -> list[Record]:
    record = _record(NOTE, document, NOTE.id_at(document.path))
    day = day_of(text_field(record.fields, "note_date")) or day_of(stem(document.path))
    preamble, *entries = entries_of(document)
    texts = [(entry.time[:5], entry.text.partition("\n")[2]) for entry in entries]
    if free := re.sub(BYLINE, "", re.sub(r"\A\s*# .*", "", preamble.text)).strip():
        texts.insert(0, ("", re.sub(r"(?m)^#+ +(.*)", r"\1:", free)))
    newest = texts[-NOTE.offered :]
    record.data["entries"] = [(time, one_line(text, _ENTRY_WIDTH)) for time, text in newest]
    record.data["earlier"] = len(texts) - len(newest)
    record.date = f"{day}T{entries[-1].time[:5]}" if entries else day
    return [record]


def of_report(document: Document, store: Store) -> list[Record]:
    return [_record(REPORT, document, REPORT.id_at(document.path))]


RECORDS = {
    BRIEF.name: of_brief,
    TRACK.name: of_brief,
    PLAN.name: of_plan,
    NOTE.name: of_note,
    REPORT.name: of_report,
}
