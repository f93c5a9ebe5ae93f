"""The lists of records: what each holds, how it can be filtered, and what it says when empty."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from passdown.web.snapshot import Item

Facet = Callable[[Item], Iterable[str]]
_MOST_CHOICES = 100  # every page of a list repeats them
_TRUST = ("human-reviewed", "machine-confirmed")
_STATES = ("pinned", "stale", "draft", "superseded", "deprecated", "personal")


class List(NamedTuple):
    name: str
    section: str
    title: str
    kinds: Sequence[str]
    facets: Mapping[str, Facet]
    empty: str
    command: str
    order: Callable[[Item], tuple[bool, ...]] = lambda _: ()  # within it, newest first

    def values(self, item: Item) -> dict[str, list[str]]:
        return {name: [v for v in facet(item) if v] for name, facet in self.facets.items()}

    def choices(self, items: Sequence[Item]) -> dict[str, list[tuple[str, int]]]:
        """Each filter's commonest values, and how many records have each."""
        counted: dict[str, Counter[str]] = {name: Counter() for name in self.facets}
        for item in items:
            for name, values in self.values(item).items():
                counted[name].update(sorted(set(values)))
        return {name: sorted(of.most_common(_MOST_CHOICES)) for name, of in counted.items() if of}


def trust(item: Item) -> list[str]:
    checks = [label for label in item.labels if label in _TRUST]
    return checks if checks or item.retired else ["unverified"]


def _fact_state(item: Item) -> list[str]:
    return ["live"] * (not item.retired) + [label for label in item.labels if label in _STATES]


def _field(key: str) -> Facet:
    return lambda item: [str(item.record.fields.get(key) or "")]


def _tags(item: Item) -> list[str]:
    return item.record.keys.get("tag", [])


def _kind(item: Item) -> list[str]:
    return [item.noun]


def _plan_state(item: Item) -> list[str]:
    return [*item.labels, *["active"] * ("plan" in item.record.keys)]


LISTS = (
    List(
        "facts", "facts", "Facts", ["fact"],
        {"state": _fact_state, "trust": trust, "type": _field("type"), "tag": _tags},
        "Facts are what every later run should know: decisions, conventions and lessons.",
        'passdown remember "Use pnpm, never npm." --source package.json',
        lambda item: (item.retired, "pinned" not in item.labels),
    ),
    List(
        "plans", "plans", "Plans", ["work_plan"],
        {"state": _plan_state, "scope": _field("scope_kind"), "tag": _tags},
        "A plan holds work that outlasts one run, from its outcome to how it ended.",
        'passdown plan open checkout --outcome "Customers can pay by card."',
        lambda item: ("plan" not in item.record.keys,),
    ),
    List(
        "notes", "history", "Notes and reports", ["progress_note", "operator_report"],
        {"kind": _kind, "author": lambda item: [item.record.author]},
        "Notes are each day's running log, and a report is the record of one run.",
        'passdown note "The sandbox rejects amounts over 999.99."',
    ),
    List(
        "ledger", "measurements", "Ledger rows", ["ledger"],
        {"kind": _kind, "state": lambda item: [*item.labels[1:]], "rank": _field("rank")},
        "The ledger holds baselines, recheck windows, priorities and each run's action.",
        'passdown measure priority --rank P1 --summary "Search is slow."',
    ),
    List(
        "runs", "scores", "Learning runs", ["learning_run", "memory_log", "cultural_rule"],
        {"state": lambda item: [item.record.status], "kind": _kind, "subject": _field("subject")},
        "A learning run says what helped and what misled. It waits here until a gate passes.",
        "passdown learn propose --subject login --helped FACT_ID",
    ),
)  # fmt: skip
SEARCH = List("search", "", "Search", (), {"kind": _kind}, "", "")
