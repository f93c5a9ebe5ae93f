"""What the index keeps of a fact."""

import re

from passdown.formats.document import Document
from passdown.formats.text import one_line
from passdown.kinds.facts import approval, confirmations, reading
from passdown.kinds.facts.checks import schema
from passdown.kinds.facts.reading import KIND, fingerprint, listed, tables
from passdown.store.index import globs
from passdown.store.index.records import PRIORITY_WEIGHTS, Record
from passdown.store.store import Store


def records(document: Document, store: Store) -> list[Record]:
    fields, body = schema().typed(document.fields), document.body
    id = reading.id_of(document.path, store)
    first_line = body.strip().partition("\n")[0].lstrip("# ")
    title = one_line(str(fields.get("title") or first_line[:400] or id), 120)
    record = Record(id, KIND, document.path, title, body, document.body_line)
    generated = next(iter(tables(fields, "generated")), {})
    record.fields, record.status = fields, str(fields.get("status") or "stable").lower()
    record.retired = record.status == "deprecated"
    record.date = str(generated.get("at") or "")
    record.author = str(generated.get("by") or "").removeprefix("process:")
    record.weight = PRIORITY_WEIGHTS.get(str(fields.get("retrieval_priority")), 1.0)
    record.keys = {
        "tag": reading.tags_of(fields),
        "supersedes": [str(name).removesuffix(".md") for name in listed(fields, "supersedes")],
        "source": [str(s["path"]) for s in tables(fields, "sources") if s.get("path")],
        "names": globs.names_in(record.with_title),
        "text": [fingerprint(body)],
        "lesson": [str(key) for key in listed(fields, "lesson")],
        "hash": re.findall(r"-([0-9a-f]{6,12})$", id),
        "fact": ["pinned"] if fields.get("pinned") is True and not record.retired else [],
    }
    if record.keys["fact"]:
        record.keys["pin"] = ["agent" if reading.AGENTS_PIN in fields else "person"]
    record.recallable = not record.retired and record.status != "draft"
    signed = (entry for key in ("verified", "deprecated") for entry in tables(fields, key))
    record.data["actors"] = [str(entry.get("by")).removeprefix("process:") for entry in signed]
    if record.keys["source"] or fields.get("stale_after"):
        record.keys["upkeep"] = ["watched"] * (not record.retired)
    record.data["state"] = approval.state(document.path, document)
    record.data["reviewed"] = approval.as_renewed(record.data["state"], document)
    marks = [e for e in tables(fields, "verified") if reading.is_human(e) or e.get("renewed")]
    record.data["signed"] = any(map(reading.is_human, marks[-1:]))
    record.data["claim"] = approval.claim(document)
    record.keys["claim"] = [record.data["claim"]]
    if approval.is_pending(document):  # it counts for nothing yet
        waits = [] if record.retired else ["pending", approval.request_key(document)]
        record.keys |= {"request": waits, "supersedes": [], "fact": [], "pin": []}
        record.keys["text"] *= "of" not in reading.request_of(fields)
        record.recallable = False
    if "scope" in fields or "sources" in fields:
        from passdown.kinds.facts import scopes, trails

        record.keys["watch"] = list(trails.keys(fields))
        record.data["scope"] = scopes.rules(fields)
        record.keys["scope"] = globs.keys(record.data["scope"])
    if fields.keys() & reading.GUARDS:
        from passdown.kinds.facts import guarding

        record.keys["guard"] = [guard.key for guard in guarding.read(fields)[0]]
    if record.keys["supersedes"]:
        record.data["lines"] = {"supersedes": document.line_of("supersedes")}
    return [record]


RECORDS = {KIND: records, reading.CONFIRMATION: confirmations.records}
CURRENT = {KIND: confirmations.current}
