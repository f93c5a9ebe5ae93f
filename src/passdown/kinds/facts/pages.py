"""Facts in the view: their list, their own pages, and the stale ones on Now."""

from functools import cached_property
from typing import ClassVar

from passdown.kinds.facts.reading import listed
from passdown.pages.declare import Block, List, Pages, Section, by_field, by_tag
from passdown.pages.item import Item
from passdown.store.drift import Drift

_TRUST = ("human-reviewed", "machine-confirmed")
_STATES = ("pinned", "stale", "draft", "superseded", "deprecated", "personal")


def _trust(item: Item) -> list[str]:
    checks = [label for label in item.labels if label in _TRUST]
    return checks if checks or item.retired else ["unverified"]


def _fact_state(item: Item) -> list[str]:
    return ["live"] * (not item.retired) + [label for label in item.labels if label in _STATES]


class FactItem(Item):
    template = "facts/fact.html"
    trust = property(_trust)

    @cached_property
    def drift(self) -> list[Drift]:
        return list(self.store.kind_named(self.record.kind).drift(self.record, self.store))

    def caption(self, mixed: bool) -> object:
        return self.noun if mixed else self.record.fields.get("type")

    def with_tables(self, *keys: str) -> list[str]:
        """Those of these fields that hold only tables, as the format has it."""
        return [key for key in keys if self.tables(key) == listed(self.record.fields, key)]


class FactPages(Pages):
    sections = (
        Section(20, "Facts", "What the agents hold to be true, and on whose word.", {"facts": ""}),
    )
    lists = (
        List(
            "facts", "Facts", ["fact"],
            {"state": _fact_state, "trust": _trust, "type": by_field("type"), "tag": by_tag},
            "Facts are what every later run should know: decisions, conventions and lessons.",
            'passdown remember "Use pnpm, never npm." --source package.json',
            lambda item: (item.retired, "pinned" not in item.labels),
        ),
    )  # fmt: skip
    blocks = (
        Block("pulse", 30, "pulse"),
        Block("side", 30, "side"),
        Block("banners", 10, "doubts"),
    )
    items: ClassVar = {"fact": FactItem}
    nouns = ((20, "facts"),)

    @cached_property
    def stale(self) -> list[Item]:
        return [item for item in self.snapshot.of_kind("fact") if "stale" in item.labels]


PAGES = FactPages
