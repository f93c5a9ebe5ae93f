"""Offer the hazards in force to recall, as records that no index holds."""

import time
from collections.abc import Sequence
from itertools import product

from passdown.services.recall.scopes import means
from passdown.store import roles
from passdown.store.index import globs, reach
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree import stamps

KIND = "hazard"


def in_force(store: Store, news: bool = True) -> list[Record]:
    """List them, mostly from the index. With `news`, another worktree's are due at any moment."""
    rows = reach.noted(store.index.query, store.tree.root, reach.HAZARDS)
    if rows is None:
        began, version = time.time_ns(), reach.version(store.index.query)
        answers = [ask(store) for ask in roles.hazards.each(store)]
        rows = [(*h, globs.names_in(h[1]), _guards(h[1])) for found, _ in answers for h in found]
        rests_on = (path for _, paths in answers for path in paths)
        if (settled := stamps.settled(store.tree.root, rests_on, began)) is not None:
            store.index.keep(reach.HAZARDS, reach.note(version, settled, rows), None)
    records = []
    for id, text, path, origin, is_news, names, guards in rows:
        records.append(record := Record(id, KIND, path, "Hazard", text, status=origin))
        record.recallable, record.keys = True, {"names": names, "guard": guards}
        record.data["is_news"] = news and is_news
    return records


def _guards(text: str) -> list[str]:
    from passdown.formats.prohibitions import forbidden
    from passdown.store.index.actions import COMMAND, Guard

    return [Guard(COMMAND, *pair).key for pair in forbidden(text).items()]


def due(store: Store, hazards: Sequence[Record], paths: Sequence[str]) -> list[Record]:
    """Keep the hazards that are news, or that name one of these paths."""
    return [
        each
        for each in hazards
        if each.data["is_news"]
        or any(means(store, *pair) for pair in product(each.keys["names"], paths))
    ]
