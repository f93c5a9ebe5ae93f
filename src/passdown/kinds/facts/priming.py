"""The pinned and the relevant facts in `prime`."""

from collections.abc import Iterator

from passdown.formats.text import one_line
from passdown.index.records import Record, Scope
from passdown.kinds.facts.reading import KIND, describe_fork, forks
from passdown.problems import NotFoundError
from passdown.search.ranking import rank
from passdown.store.kind import WARNING, Part, PrimeRequest
from passdown.store.store import Store

_MOST_PINNED = 40
_MOST_RELEVANT = 8
_RELEVANT_SHARE = 0.35  # of the best score; below it a match is mostly chance
_WIDTH = 400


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
    matches = rank(store.with_personal, query, Scope(KIND), _MOST_RELEVANT) if query else []
    yield from (
        (m.record, m.store) for m in matches if m.score >= _RELEVANT_SHARE * matches[0].score
    )
    for each in () if query else store.with_personal:  # with nothing to go by, the newest
        yield from ((record, each) for record in each.index.of_kind(KIND, _MOST_RELEVANT))


def parts(store: Store, request: PrimeRequest) -> Iterator[Part]:
    warnings = [". ".join(describe_fork(*fork)) for fork in forks(store).items()]
    yield Part("warnings", "", warnings[:3], WARNING, "passdown check", beyond=len(warnings[3:]))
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
