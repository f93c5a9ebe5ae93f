"""What needs a person, across kinds: the queue from `status`, findings, and broken files."""

from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest

from passdown.formats import names
from passdown.formats.problems import Problem, errors_in
from passdown.formats.text import split_lines
from passdown.memory import Memory
from passdown.services.api import Services
from passdown.services.lessons.suggest import Suggestion
from passdown.services.pages.declare import Pages
from passdown.services.pages.item import Item, url_of
from passdown.services.pages.snapshot import Snapshot
from passdown.store.findings import Finding, Topic

_AMONG_PROBLEMS = ("conflicts", "unreadable")
_LINES_AROUND = 6
_MOST_FINDINGS, _SHOWN_FINDINGS = 100, 15
_MOST_TIDIED_UNASKED = 300  # records; `tidy` takes about a millisecond for each


class Attention:
    def __init__(self, snapshot: Snapshot, features: Sequence[Pages]) -> None:
        self._snapshot = snapshot
        self._drawn = {*_AMONG_PROBLEMS, *(name for own in features for name in own.topics)}

    @cached_property
    def primed(self) -> str:
        """Give the text of `prime`. Outside a run, it counts nothing as told."""
        return Services(self._snapshot.store.context._replace(run="", session="")).prime().text

    @cached_property
    def queue(self) -> list[tuple[Topic, list[tuple[str, Item | None]]]]:
        """List the waiting topics that have no panel of their own, with each line's item."""
        snapshot, found = self._snapshot, []
        for topic in snapshot.memory.status().waiting:
            pairs = zip_longest(topic.items, topic.ids[: len(topic.items)])
            lines = [(text, snapshot.find(id) if id else None) for text, id in pairs]
            lines = [(text, item) for text, item in lines if item or not snapshot.withheld]
            found += [(topic, lines)] if lines and topic.name not in self._drawn else []
        return found

    @property
    def tidies_unasked(self) -> bool:
        return self._snapshot.public or len(self._snapshot.items) <= _MOST_TIDIED_UNASKED

    @cached_property
    def findings(self) -> tuple[list[tuple[Finding, list[Item]]], int]:
        """Give the first findings of `tidy`, each with its items, and how many there are in all."""
        tidied, found = self._snapshot.memory.tidy(limit=_MOST_FINDINGS), []
        for finding in tidied.findings:
            items = [item for id in finding.ids if (item := self._snapshot.find(id))]
            found += [(finding, items)] if len(items) == len(finding.ids) else []
        return found[:_SHOWN_FINDINGS], tidied.total - len(tidied.findings) + len(found)

    @cached_property
    def suggestions(self) -> tuple[int, list[Suggestion]]:
        """Count the suggestions, and give the first. They quote this machine's commands."""
        if self._snapshot.public:
            return 0, []
        found = Memory(self._snapshot.memory).suggest()
        return found.total, found.suggestions

    @cached_property
    def broken(self) -> dict[str, Problem]:
        """Give the page of each file that gives no record, under the id that its name suggests."""
        store, found = self._snapshot.store, {}
        for problem in errors_in(self._snapshot.unreadable()):
            for place in (place for _, place in store.places if place.holds(problem.path)):
                name = problem.path.removeprefix(place.folder).lstrip("/").removesuffix(".md")
                url = url_of(name, store.name)
                if url not in self._snapshot.by_url and not store.index.at(problem.path):
                    found[url] = problem
                break
        return found

    def broken_at(self, url: str) -> Problem | None:
        """Find the problem of the file behind this page. An id may add a word to a name."""
        stem = url.removesuffix(".html").partition("_")[2].replace("_", "-")
        alike = (p for at, p in self.broken.items() if at == f"records/{names.slug(stem)}.html")
        return self.broken.get(url) or next(alike, None)

    def page_of(self, problem: Problem) -> str:
        """Return the page of the file that a problem is in, if it has one."""
        item = self._snapshot.find(problem.path)
        own = (url for url, each in self.broken.items() if each.path == problem.path)
        return item.url if item else next(own, "")

    def lines_around(self, problem: Problem) -> list[tuple[int, str]]:
        text = "" if self._snapshot.public else self._snapshot.store.tree.text(problem.path)
        lines = enumerate(split_lines(text), 1)
        return [
            (n, line.rstrip()[:400]) for n, line in lines if abs(n - problem.line) <= _LINES_AROUND
        ]
