"""Facts in the view: their list and pages, those that wait for a person, and what one may do."""

from collections import ChainMap
from functools import cached_property
from typing import Any, ClassVar

from passdown.formats.text import trim
from passdown.kinds.facts.actions import ACTIONS
from passdown.kinds.facts.approval import later_reach, reach_of
from passdown.kinds.facts.reading import JOINED, REACH, listed, request_of, stale_paths, tags_of
from passdown.kinds.facts.reviewing import replaced_by
from passdown.kinds.facts.sources import content_hash
from passdown.kinds.facts.stamping import as_typed
from passdown.services.pages.declare import List, Pages, Section, Values, by_field, by_tag
from passdown.services.pages.snapshot import Item
from passdown.store.index.records import Record

_TO_JUDGE = ("type", "tags", "when", "sources", "stale_after", *REACH)  # of a new fact
_TRUST = ("human-reviewed", "machine-confirmed")
_GUARDING = ("pauses", "blocks")


def _trust(item: Item) -> list[str]:
    checks = [label for label in item.labels if label in _TRUST]
    return checks if checks or item.retired else ["unverified"]


def _plainly(fields: Values, key: str) -> Any:
    """Give a field's value as a person would type it."""
    if key == "sources":
        return [as_typed(each) for each in listed(fields, key) if isinstance(each, dict)]
    if key == "tags":
        return tags_of(fields)
    return listed(fields, key) if key in ("scope", *JOINED) else fields.get(key)


def _fact_state(item: Item) -> list[str]:
    is_live = not (item.retired or request_of(item.record.fields))
    others = (*_TRUST, *_GUARDING, item.store.is_team and item.store_name)
    return ["live"] * is_live + [label for label in item.labels if label not in others]


class FactItem(Item):
    template = "facts/fact.html"
    trust = property(_trust)

    @cached_property
    def labels(self) -> list[str]:
        guards = self.record.keys.get("guard") and self.record.recallable and not self.retired
        how = "blocks" if self.record.fields.get("block") is True else "pauses"
        return [*super().labels, *[how] * bool(guards)]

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
        older, own = [fact.fields for fact in self.replaces], self.record.fields
        now = {**ChainMap(*older), **later_reach({}, {}, reach := reach_of(older))}  # of them all
        then = own | later_reach(self.request, own, reach)
        keys = map(str, listed(self.request, "fields") if "of" in self.request else _TO_JUDGE)
        found = ((key, _plainly(now, key), _plainly(then, key)) for key in keys)
        return [each for each in found if each[0] != "status" and any(each[1:])]

    @property
    def rejections(self) -> list[Record]:
        decisions = self.store.index.with_key("decided", self.record.id) if self.retired else []
        return [each for each in decisions if each.status == "rejected"]

    @property
    def offers(self) -> tuple[str, ...]:
        if self.request or self.record.id in self.store.overridden:
            return () if self.retired else ("approve", "reject")
        likely = ("replace", "verify") if self.standing.is_likely_wrong else ("verify", "replace")
        return ("restore",) if self.retired else (*likely, "edit", "sources", "retire")

    @property
    def values(self) -> dict[str, object]:
        own = {key: _plainly(self.record.fields, key) for key in ("title", *_TO_JUDGE)}
        return own | {"text": trim(self.record.text)}

    @property
    def basis(self) -> list[object]:
        """A person also saw what it would replace, and how its sources had changed."""
        is_stale = self.standing.doubt and not self.store_name
        changed = stale_paths(self.store, self.record) if is_stale else []
        return [
            *super().basis,
            [(older.text, older.fields) for older in self.replaces],
            [content_hash(self.store, path) for path in changed],
        ]

    def with_tables(self, *keys: str) -> list[str]:
        """Those of these fields that hold only tables, as the format has it."""
        return [key for key in keys if self.tables(key) == listed(self.record.fields, key)]


class FactPages(Pages):
    sections = (
        Section(
            20, "Facts", "What the agents hold to be true, and on whose word.", {"facts": ""},
            adds="add",
        ),
    )  # fmt: skip
    lists = (
        List(
            "facts", "Facts", ["fact"],
            {
                "state": _fact_state, "trust": _trust,
                "guard": lambda item: [label for label in item.labels if label in _GUARDING],
                "store": lambda item: [item.store_name or "project"],
                "type": by_field("type"), "tag": by_tag,
            },
            "Facts are what every later run should know: decisions, conventions and lessons.",
            'passdown remember "Use pnpm, never npm." --source package.json',
            lambda item: (
                item.retired, not item.standing.is_likely_wrong, "pinned" not in item.labels
            ),
        ),
    )  # fmt: skip
    actions = ACTIONS
    topics = ("pending", "likely-wrong", "stale")
    items: ClassVar = {"fact": FactItem}

    @cached_property
    def stale(self) -> list[Item]:
        """List the stale facts, first those that are likely wrong."""
        watched = self.snapshot.select(lambda index: index.with_key("upkeep", "watched"))
        rules = self.snapshot.select(lambda index: index.with_key("origin", "rule"))
        found = (item for item in dict.fromkeys([*watched, *rules]) if item.standing.doubt)
        return sorted(found, key=lambda item: -item.standing.doubt)

    @cached_property
    def pending(self) -> list[Item]:
        """The facts that wait for approval, oldest first."""
        return self.snapshot.select(lambda index: index.with_key("request", "pending"))[::-1]


PAGES = FactPages
