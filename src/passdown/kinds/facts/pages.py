"""Facts in the view: their list and pages, those that wait for a person, and what one may do."""

from functools import cached_property
from typing import Any, ClassVar

from passdown.kinds.facts.api import Facts
from passdown.kinds.facts.reading import KIND, REACH, listed, request_of, stale_paths
from passdown.kinds.facts.reviewing import replaced_by
from passdown.kinds.facts.sources import content_hash
from passdown.services.pages.declare import Action, Block, List, Pages, Section, by_field, by_tag
from passdown.services.pages.item import Item
from passdown.store.findings import Drift
from passdown.store.index.records import Record

_TRUST = ("human-reviewed", "machine-confirmed")
_STATES = (
    "pinned",
    "likely wrong",
    "stale",
    "pending",
    "draft",
    "superseded",
    "deprecated",
    "rejected",
    "personal",
)


def _trust(item: Item) -> list[str]:
    checks = [label for label in item.labels if label in _TRUST]
    return checks if checks or item.retired else ["unverified"]


def _fact_state(item: Item) -> list[str]:
    is_live = not (item.retired or request_of(item.record.fields))
    return ["live"] * is_live + [label for label in item.labels if label in _STATES]


class FactItem(Item):
    template = "facts/fact.html"
    trust = property(_trust)

    @property
    def request(self) -> dict[str, Any]:
        return request_of(self.record.fields)

    @cached_property
    def replaces(self) -> list[Record]:
        """The facts that it would change or retire, if it is pending."""
        return replaced_by(self.record, self.store) if self.request else []

    @property
    def changes(self) -> list[tuple[str, Any, Any]]:
        """Each field that approving it would set, with its value now and then."""
        was = self.replaces[0].fields if self.replaces and "of" in self.request else {}
        fields = self.record.fields
        keys = map(str, listed(self.request, "fields") if was else REACH)
        found = ((key, was.get(key), fields.get(key)) for key in keys if key != "status")
        return [(key, old, new) for key, old, new in found if old != new]

    @cached_property
    def drift(self) -> list[Drift]:
        return self.store.drift(self.record)

    @property
    def is_pending(self) -> bool:
        return bool(self.request) and not self.retired

    @property
    def waits(self) -> bool:
        return self.is_pending or bool(self.standing.doubt)

    @property
    def offers(self) -> tuple[str, ...]:
        if self.request:
            return () if self.retired else ("approve", "reject")
        return ("restore",) if self.retired else ("verify", "retire")

    @property
    def basis(self) -> list[object]:
        """A person also saw what it would replace, and how its sources had changed."""
        changed = stale_paths(self.store, self.record) if self.standing.doubt else []
        return [
            *super().basis,
            [(older.text, older.fields) for older in self.replaces],
            [content_hash(self.store, path) for path in changed],
        ]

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
            lambda item: (
                item.retired, not item.standing.is_likely_wrong, "pinned" not in item.labels
            ),
        ),
    )  # fmt: skip
    blocks = (
        Block("pulse", 30, "pulse"),
        Block("side", 5, "pending"),
        Block("side", 30, "stale"),
        Block("review", 10, "review"),
        Block("banners", 10, "doubts"),
    )
    actions = (
        Action("approve", "Approved", lambda api, ids, _: Facts(api).approve(ids)),
        Action(
            "reject", "Rejected", lambda api, ids, why: Facts(api).reject(ids, reason=why),
            "Why is this turned down?",
        ),
        Action("verify", "Verified", lambda api, ids, _: Facts(api).verify(ids)),
        Action(
            "retire", "Retired", lambda api, ids, why: Facts(api).forget(ids[0], reason=why),
            "Why does this no longer hold?", together=False,
        ),
        Action(
            "restore", "Restored", lambda api, ids, _: Facts(api).restore(ids[0]), together=False
        ),
    )  # fmt: skip
    topics = ("pending", "likely-wrong", "stale")
    items: ClassVar = {"fact": FactItem}
    nouns = ((20, "facts"),)

    @cached_property
    def stale(self) -> list[Item]:
        """List the stale facts, first those that are likely wrong."""
        found = (item for item in self.snapshot.of_kind(KIND) if item.standing.doubt)
        return sorted(found, key=lambda item: -item.standing.doubt)

    @cached_property
    def pending(self) -> list[Item]:
        """The facts that wait for approval, oldest first."""
        store = self.snapshot.store
        return self.snapshot.shown(reversed(store.index.with_key("request", "pending")), store)

    @cached_property
    def contested(self) -> dict[str, Item]:
        """By a fact's path, the newest pending one that would change or retire it."""
        asking = (item for item in self.pending if isinstance(item, FactItem))
        return {older.path: item for item in asking for older in item.replaces}


PAGES = FactPages
