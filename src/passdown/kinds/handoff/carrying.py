"""Work out what a handoff takes over from its chain, and what it ends in any chain."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from passdown.formats.document import Document
from passdown.kinds.handoff import brief_body, chains, hazards
from passdown.kinds.handoff.artifact import BRIEF
from passdown.kinds.handoff.tracks import PROJECT, Chain, Item
from passdown.store.change import Change

_WORK = ("blockers", "next")


class Request(NamedTuple):
    """The arguments of a handoff. None carries a section over; an empty value clears it."""

    state: str | None = None
    next: Sequence[str] | None = None
    blockers: Sequence[str] | None = None
    hazards: Sequence[str] = ()
    drop_hazards: Sequence[str] = ()
    keep_hazards: Sequence[str] = ()
    done: Sequence[str] = ()
    pointers: Sequence[str] | None = None
    links: Sequence[str] | None = None
    text: str | None = None
    slug: str | None = None
    expect: str | None = None
    budget_lines: int | None = None


class Carried(NamedTuple):
    """What the next brief starts from. Items are named by their marks."""

    file: Document | None = None
    fields: Mapping[str, Any] = {}
    body: brief_body.Body = brief_body.Body({}, {}, [])
    hazards: Sequence[str] = ()  # with those of other chains that it keeps, or is about to drop
    written: frozenset[str] = frozenset()  # what the heads' files have
    gone: frozenset[str] = frozenset()  # of that, what no longer stands
    ends: Sequence[str] = ()
    keeps: Sequence[str] = ()
    behind: Mapping[str, list[Item]] = {}  # by path, the open work of merged heads


def carry(change: Change, request: Request, name: str, closing: bool = False) -> Carried:
    """Gather it for the chain of this name. A closed track hands on only what still stands."""
    every = chains.in_change(change)
    chain = chains.named(every, name) or Chain(PROJECT)
    if request.drop_hazards or request.keep_hazards:
        every += chains.in_other_worktrees(change.store)
    standing = [item for each in every for item in each.items]
    own, warned = chain.held("hazards"), [item for item in standing if item.role == "hazards"]
    given = brief_body.parse(request.text or "").items("hazards") if request.drop_hazards else []
    dropped = _named(request.drop_hazards, warned, own, "hazard", given)
    kept = _named(request.keep_hazards, warned, own, "hazard")
    work = [item for item in standing if item.role in _WORK]
    done = _named(request.done, work, [i for i in chain.items if i.role in _WORK], "action")

    files = {path: brief.salvaged() for path in chain.heads if (brief := change.read(path))}
    bodies = {path: brief_body.of(brief) for path, brief in files.items()}
    lead = chain.path if chain.is_open and files else ""
    body, fields = bodies.get(lead, Carried().body), BRIEF.readable_fields(files.get(lead))
    texts, behind = dict(body.texts), dict[str, list[Item]]()
    for role, path in chain.sources.items() if lead else ():
        texts[role] = bodies[path].texts.get(role, "")
        if role == "links":
            fields["scope_links"] = BRIEF.readable_fields(files[path]).get("scope_links", [])
    for role in _WORK:
        source, items = chain.heads.get(chain.sources.get(role, lead)), []
        for item in (item for item in chain.held(role) if item not in done):
            if closing or not source or source in item.holders:
                items.append(item.markdown)
            else:
                path = next(path for path, id in chain.heads.items() if id in item.holders)
                behind.setdefault(path, []).append(item)
        if items != body.items(role):
            texts[role] = brief_body.join_items(_renumbered(items))
    written = frozenset(mark for each in bodies.values() for mark in hazards.marked(each))
    return Carried(
        change.read(lead) if lead else None,
        fields,
        body._replace(texts=texts),
        [item.markdown for item in (*own, *(i for i in (*dropped, *kept) if i not in own))],
        written,
        written - {item.mark for item in chain.items},
        sorted({f"{item.mark} {id}" for item in (*dropped, *done) for id in item.holders}),
        sorted({item.mark for item in kept}),
        behind,
    )


def _named(
    texts: Sequence[str], items: list[Item], own: list[Item], noun: str, given: Collection[str] = ()
) -> list[Item]:
    """Find every copy of the item that each text names. In doubt, it means the chain's own."""
    anywhere, here = ([*given, *(item.markdown for item in each)] for each in (items, own))
    keys = set()
    for text in texts:
        is_clear = len(set(map(hazards.hazard_key, hazards.candidates(anywhere, text)))) == 1
        among = here if not is_clear and hazards.candidates(here, text) else anywhere
        keys.add(hazards.hazard_key(hazards.matching(among, text, noun)[0]))
    return [item for item in items if keys and hazards.hazard_key(item.markdown) in keys]


def _renumbered(items: list[str]) -> list[str]:
    return [re.sub(r"^\d+(?=[.)] )", str(n), item) for n, item in enumerate(items, 1)]
