"""Read a fact as its confirmations leave it.

Each `verify` is a file of its own, as each decision is, so two branches never share one. It names
the confirmations that it follows, and a read opens only those that none follows: one, or after a
merge one from each side.
"""

from collections.abc import Sequence
from copy import copy

from passdown.formats.document import Document
from passdown.kinds.facts import approval
from passdown.kinds.facts.reading import CONFIRMATION, KIND, is_human, listed, tables, with_upkeep
from passdown.store.index.records import Record
from passdown.store.store import Store

_MOST_LISTED = 50
_SIGNATURE = ("by", "at", "agent", "renewed")


def records(document: Document, store: Store) -> list[Record]:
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
        "vouches": [claim] * approval.is_by_a_person(fields),
        "reviews": [claim, f"{claim}{fields.get('saw', '')} seen"] * is_human(fields),
    }
    watched = [key for each in stamps.values() for key in trails.keys({"sources": each})]
    record.data = {"stamps": stamps, "watch": watched}
    return [record]


def written_in(store: Store, fact: Document, claim: str) -> Document:
    """Put those stamps and that date in the fact's own file, for a write that edits it anyway."""
    now = with_upkeep(store, fact.fields, claim)
    changes = {key: value for key, value in now.items() if value != fact.fields[key]}
    return fact.with_fields(changes, fact.fields.keys() - now.keys())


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
    fact.fields, fact.data["is_current"] = with_upkeep(store, fact.fields, claim), True
    return fact


def fold(
    old: dict[tuple[str, str], Record], new: dict[tuple[str, str], Record], store: Store
) -> None:
    """Turn the confirmations that came or went into changes of the facts that they are about."""
    sides: list[dict[str, list[Record]]] = [{}, {}]
    for side, found in zip((old, new), sides, strict=True):
        for key in [key for key in side if key[0] == CONFIRMATION]:
            found.setdefault(side[key].keys["confirms"][0], []).append(side.pop(key))
    for claim in sides[0] | sides[1]:
        for fact in store.index.with_key("claim", claim):
            if (key := (KIND, fact.id)) not in new:
                old[key] = new[key] = fact
            for side, found in zip((old, new), sides, strict=True):
                if key in side and claim in found:
                    side[key] = signed(side[key], found[claim])
