"""What the index keeps of a fact, a decision and a confirmation, and a fact as those leave it."""

import re
from collections.abc import Sequence
from copy import copy

from passdown.formats.document import Document
from passdown.formats.text import one_line
from passdown.kinds.facts import reading
from passdown.kinds.facts.reading import APPROVAL, CONFIRMATION, KIND, fingerprint, listed, tables
from passdown.store.index import globs
from passdown.store.index.records import PRIORITY_WEIGHTS, Record
from passdown.store.store import YIELDS, Store

_MOST_LISTED = 50
_SIGNATURE = ("by", "at", "agent", "renewed")


def _fact(document: Document, store: Store) -> list[Record]:
    fields, body = reading.schema().typed(document.fields), document.body
    id = reading.id_of(document.path, store)
    first_line = re.sub(r"\A#+ +(?=.*\n)", "", body.strip()).partition("\n")[0]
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
    }
    if fields.get("pinned") is True and not record.retired:
        record.keys["pin"] = ["agent" if reading.AGENTS_PIN in fields else "person"]
    record.recallable = not record.retired and record.status != "draft"
    signers = (entry for key in ("verified", "deprecated") for entry in tables(fields, key))
    record.data["actors"] = [str(entry.get("by")).removeprefix("process:") for entry in signers]
    if record.keys["source"] or fields.get("stale_after"):
        record.keys["upkeep"] = ["watched"] * (not record.retired)
    if any("rule" in origin for origin in tables(fields, "origin")):
        record.keys["origin"] = ["rule"]
    record.data["state"] = reading.state(document.path, document)
    marks = [e for e in tables(fields, "verified") if reading.is_human(e) or e.get("renewed")]
    record.data["signed"] = any(map(reading.is_human, marks[-1:]))
    record.data["claim"] = reading.claim(document)
    record.keys["claim"] = [record.data["claim"]]
    if reading.is_pending(document):  # it counts for nothing yet
        waits = [] if record.retired else ["pending", reading.request_key(document)]
        record.keys |= {"request": waits, "supersedes": [], "pin": []}
        record.keys["text"] *= "of" not in reading.request_of(fields)
        record.recallable = False
    if "scope" in fields or "sources" in fields:
        from passdown.kinds.facts import scopes, trails

        record.keys["watch"] = list(trails.keys(fields))
        record.data["scope"] = scopes.rules(fields)
        record.keys["scope"] = globs.keys(record.data["scope"])
    if fields.keys() & reading.GUARDS:
        from passdown.kinds.facts import scopes

        record.keys["guard"] = [guard.key for guard in scopes.guards(fields)[0]]
    if record.keys["supersedes"]:
        record.keys[YIELDS] = [str(name) for name in listed(fields, YIELDS)]
        record.data["lines"] = {"supersedes": document.line_of("supersedes")}
    return [record]


def _decision(document: Document, store: Store) -> list[Record]:
    fields, name = document.fields, document.path.rpartition("/")[2].removesuffix(".md")
    verdict, by = str(fields.get("verdict", "")), str(fields.get("by", ""))
    title = f"{verdict.capitalize()} by {by}" + (f": {r}" if (r := fields.get("reason")) else "")
    record = Record(f"approval_{name}", APPROVAL, document.path, title, document.body)
    record.line, record.fields, record.date = document.body_line, fields, str(fields.get("at", ""))
    record.status, record.author, record.weight = verdict, by, 0.3
    record.keys["approved"] = [str(s) for s in listed(fields, "states") if verdict == "approved"]
    record.keys["decided"] = re.findall(r"(?m)^\W+`(.+)`$", document.body)
    return [record]


def _confirmation(document: Document, store: Store) -> list[Record]:
    """Read one `verify`. It names those that it follows, so a read opens only the latest."""
    from passdown.kinds.facts import sources, trails

    fields, name = document.fields, document.path.rpartition("/")[2].removesuffix(".md")
    by, claim = str(fields.get("by")), str(fields.get("claim"))
    id = f"{CONFIRMATION}_{name}"
    # It counts as retired, so that lists and searches give the fact and not its paperwork.
    record = Record(id, CONFIRMATION, document.path, f"Verified by {by}", "", retired=True)
    record.fields, record.date = fields, str(fields.get("at", ""))
    record.author = by.removeprefix("process:")
    stamps = {str(each.get("of")): sources.watched(each) for each in tables(fields, "stamps")}
    record.keys = {
        "supersedes": [f"{CONFIRMATION}_{earlier}" for earlier in listed(fields, "follows")],
        "confirms": [claim, claim.partition("-")[0]],
        "renews": [f"{claim} {name}"] * bool(fields.get("renewed")),
        "vouches": [claim] * reading.is_by_a_person(fields),
        "reviews": [claim, f"{claim}{fields.get('saw', '')} seen"] * reading.is_human(fields),
    }
    watched = [key for each in stamps.values() for key in trails.keys({"sources": each})]
    record.data = {"stamps": stamps, "watch": watched}
    return [record]


def signed(fact: Record, confirmations: Sequence[Record]) -> Record:
    """Copy a fact, and add these confirmations to its `verified`."""
    ordered = sorted(confirmations, key=lambda each: (each.date, str(each.fields.get("number"))))
    entries = [{k: each.fields[k] for k in _SIGNATURE if k in each.fields} for each in ordered]
    fact = copy(fact)
    fact.fields = fact.fields | {"verified": [*listed(fact.fields, "verified"), *entries]}
    fact.data = fact.data | {"actors": [*fact.data["actors"], *(each.author for each in ordered)]}
    return fact


def current(fact: Record, store: Store) -> Record:
    """Give a fact as it is shown: with its latest confirmations, and what they changed."""
    claim = fact.data["claim"]
    found = store.index.with_key("confirms", claim, _MOST_LISTED, text=False)
    if not found or fact.data.get("is_current"):
        return fact
    fact = signed(fact, found)
    fact.fields, fact.data["is_current"] = reading.with_upkeep(store, fact.fields, claim), True
    return fact


RECORDS = {KIND: _fact, APPROVAL: _decision, CONFIRMATION: _confirmation}
CURRENT = {KIND: current}
