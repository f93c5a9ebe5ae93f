"""What a reader is told about facts: their labels, rival successors, and their part of `prime`."""

from collections.abc import Iterator
from datetime import datetime

from passdown.formats.text import one_line
from passdown.formats.times import parse_as_utc
from passdown.index.records import Record, Scope
from passdown.kinds.facts.kind import FACT, tables
from passdown.problems import NotFoundError
from passdown.search.ranking import rank
from passdown.store.kind import WARNING, Part, PrimeRequest
from passdown.store.store import Store

_MOST_PINNED = 40
_MOST_RELEVANT = 8
_RELEVANT_SHARE = 0.35  # of the best score; below it a match is mostly chance
_WIDTH = 400


def labels(record: Record, store: Store) -> list[str]:
    if store.is_superseded(record):
        return ["superseded"]
    if record.retired:
        return ["deprecated"]
    found = ["pinned"] if record.keys["fact"] else []
    found += ["draft"] if record.status == "draft" else []
    if actors := [str(entry.get("by")) for entry in tables(record.fields, "verified")]:
        human = any(actor.startswith("human:") for actor in actors)
        found.append("human-reviewed" if human else "machine-confirmed")
    if doubts := dict.fromkeys(_doubts(record, store)):
        found += ["stale", f"needs a look: {'; '.join(doubts)}"]
    return found


def overdue_since(record: Record, store: Store) -> datetime | None:
    written = record.fields.get("stale_after")
    due = parse_as_utc(written) if written else None
    return due if due and due <= store.now() else None


def _doubts(record: Record, store: Store) -> Iterator[str]:
    if due := overdue_since(record, store):
        yield f"due since {due:%Y-%m-%d}"
    for source in tables(record.fields, "sources"):
        if "sha256" in source and "path" in source:
            from passdown.kinds.facts.sources import doubt

            if found := doubt(store, source):
                yield found


def forks(store: Store) -> dict[str, list[str]]:
    """Each fact whose line of successors splits and ends in several live facts, oldest first."""
    found: dict[str, list[str]] = {}
    for id in store.index.superseded_twice(FACT.name):
        rivals = [record.id for record in reversed(store.index.successors(FACT.name, id, id))]
        if len(rivals) > 1 and rivals not in found.values():
            found[id] = rivals
    return found


def describe_fork(id: str, rivals: list[str]) -> tuple[str, str]:
    message = f"{id} has {len(rivals)} live successors: {' and '.join(rivals)}"
    return message, f"Keep one: `passdown forget {rivals[0]} --reason TEXT`."


def _item(record: Record, store: Store) -> str:
    text = record.fields.get("description") or record.text
    if not one_line(str(text)[:400]).lstrip("# ").startswith(record.title.removesuffix("…")):
        text = f"{record.title}: {text}"
    notes = [label for label in store.labels(record) if label not in ("pinned", "stale")]
    return f"- {one_line(str(text)[: 4 * _WIDTH], _WIDTH)} [{', '.join([record.id, *notes])}]"


def _relevant(store: Store, request: PrimeRequest) -> Iterator[tuple[Record, Store]]:
    paths = []
    for typed in request.files:
        try:
            paths.append(store.typed_path(typed))
        except NotFoundError as refusal:
            store.notices.append(refusal.message)
    for path in paths:
        yield from ((r, store) for r in store.index.with_key_under("source", path, _MOST_RELEVANT))
    query = " ".join([request.topic, *paths]).strip()
    matches = rank(store.with_personal, query, Scope(FACT.name), _MOST_RELEVANT) if query else []
    yield from (
        (m.record, m.store) for m in matches if m.score >= _RELEVANT_SHARE * matches[0].score
    )
    for each in () if query else store.with_personal:  # with nothing to go by, the newest
        yield from ((record, each) for record in each.index.of_kind(FACT.name, _MOST_RELEVANT))


def parts(store: Store, request: PrimeRequest) -> Iterator[Part]:
    rivalries = [". ".join(describe_fork(*fork)) for fork in forks(store).items()]
    yield Part("warnings", "", rivalries[:3], WARNING, "passdown check", beyond=len(rivalries[3:]))
    pinned, beyond = [], 0
    for each in store.with_personal:
        records = each.index.with_key("fact", "pinned", _MOST_PINNED)
        pinned += [_item(record, each) for record in records if not each.is_retired(record)]
        beyond += each.index.count_with_key("fact", "pinned") - len(records)
    more = "passdown list --kind fact --where pinned=true"
    yield Part("pinned_facts", "Pinned facts", pinned, 12, more, reserve=1500, beyond=beyond)
    relevant: dict[tuple[str, str], str] = {}
    for record, each in _relevant(store, request):
        if (
            len(relevant) < _MOST_RELEVANT
            and not record.keys["fact"]
            and not each.is_retired(record)
        ):
            relevant[each.tree.root, record.id] = _item(record, each)
    reserve = 2000 if request.asked else 600
    more = "passdown search QUERY"
    yield Part("facts", "Relevant facts", list(relevant.values()), 30, more, reserve=reserve)
