"""The ledger as a Kind, with its place and its sources. This loads in every command."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from passdown.formats.problems import warning
from passdown.formats.text import command_line
from passdown.store import roles
from passdown.store.answers import Part, PrimeRequest
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind
from passdown.store.store import Store
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.formats.problems import Problem

KIND = "ledger"
NAME = "operator-memory.json"
FIG_PATHS = (f"fig/{NAME}", f".fig/{NAME}")
PATH_KEY = "measure.path"
SOURCES_KEY = "measure.sources"
NEEDS_SITE = "Run `passdown measure init --site HOST`."
LACKS_SITE = f"The Fig ledger needs its site. {NEEDS_SITE}"
PLAIN_SOURCES = ["analytics", "agent_recorded", "command", "file"]
SOURCES = ["fig_mcp", "fig_serp", "fig_ai_visibility", "gsc", *PLAIN_SOURCES]


def configured(store: Store) -> str:
    path = store.settings.path(PATH_KEY, "")
    if path and not path.lower().endswith(".json"):
        raise store.settings.invalid(PATH_KEY, f"must name a JSON file, such as seo/{NAME}")
    return path


def candidates(store: Store) -> list[str]:
    if path := configured(store):
        return [path]
    usual = [*FIG_PATHS, join(store.settings.root, NAME)]
    return list(dict.fromkeys(map(store.settings.follow, usual)))


def ledger_path(store: Store) -> str:
    """Give the first candidate that exists, or else where a ledger without a site would go."""
    paths = candidates(store)
    return next(filter(store.tree.exists, paths), paths[-1])


def allowed_sources(store: Store) -> list[str]:
    return store.settings.get(SOURCES_KEY, SOURCES)


class LedgerKind(Kind):
    name = export_name = KIND
    settings = (PATH_KEY, SOURCES_KEY)
    editable = False
    shared = True

    def places(self, store: Store) -> Iterable[Place]:
        for path in candidates(store):
            folder, _, name = path.rpartition("/")
            # Many projects keep figures in a linked `fig` folder, which is none of our business.
            if store.tree.exists(path) or not os.path.islink(os.path.join(store.tree.root, folder)):
                yield Place(folder, name, rare=path in FIG_PATHS)

    def in_use(self, store: Store) -> bool:
        """Tell whether there is a ledger, or the settings say where one is to be."""
        return bool(configured(store)) or super().in_use(store)

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        """Load priming.py only where there is a ledger, or Fig's awaits its site."""
        is_wanted = (path := ledger_path(store)) in FIG_PATHS or store.tree.exists(path)
        return offer(store, request) if is_wanted and (offer := roles.PRIME.of(self)) else ()

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        """Warn of a second ledger. Every `check` asks this, so it is not in checks.py."""
        present = list(filter(store.tree.exists, candidates(store)))
        for path in present[1:]:
            message = f"this ledger is not in use, because {present[0]} comes first"
            hint = f"Run `{command_line('passdown measure apply', path)}`, or set `{PATH_KEY}`."
            yield warning(path, 1, "second-ledger", message, hint)

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        row, status = record.keys["row"][0], record.status
        if row == "window":
            from passdown.kinds.measure.rows import window_status

            status = window_status(record.fields, store.now())
        return [row, status] if status else [row]


LEDGER = LedgerKind()
