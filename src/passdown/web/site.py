"""The site as a table from paths to functions that draw them. Every link is relative."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import starmap
from typing import Any

from jinja2 import Template
from markupsafe import Markup

from passdown.formats import secrets
from passdown.formats.problems import PassdownError, Problem, warning
from passdown.memory import Memory
from passdown.services.history.history import Timeline, logged
from passdown.services.pages.declare import List, Page, Pages, Section
from passdown.services.pages.snapshot import Item, Snapshot
from passdown.store.index.records import Record
from passdown.store.operations.declare import context_of
from passdown.store.operations.features import Installed
from passdown.store.store import Store
from passdown.web import lists, own_pages
from passdown.web.drawing import ASSETS, asset, declared, environment, item_class
from passdown.web.lists import SEARCH, Asked
from passdown.web.own_pages import Attention

_RUNS_A_PAGE = 20
_BLANK = Template("")

Route = Callable[[], str]
Query = Sequence[tuple[str, str]]


def _script(name: str, value: Callable[[], object]) -> tuple[str, Route]:
    """Make a route that serves a value as a script, which unlike a fetch loads from file://."""
    compact = partial(json.dumps, separators=(",", ":"))
    return f"data/{name}.js", lambda: f"passdownData({compact(name)}, {compact(value())});\n"


class Site:
    """Draws the pages of one snapshot. `person` is who may act on them."""

    def __init__(self, memory: Memory, public: bool, version: str = "", person: str = "") -> None:
        features, broken = declared()
        self.warnings: list[Problem] = []
        for feature, fault in broken:
            self._warn(feature, fault)
        self._owners = {kind.name: each for each in features for kind in each.manifest.kinds}
        store = Store(context_of(memory))
        self.snapshot = Snapshot(store, public, self._item)
        self.version = version
        self.features = {feature: Pages(self.snapshot) for feature in features}
        for feature, pages in features.items():
            with self._guarded(feature):
                self.features[feature] = pages(self.snapshot)
        self.environment = environment(public, bool(person))
        self.attention = Attention(self.snapshot, [*self.features.values()])
        name = store.name.capitalize() or os.path.basename(store.tree.root)
        self._shared = {"name": name, "version": version, "site": self, "memory": self.snapshot}
        self._shared |= {"person": person}
        self._tables: dict[str, lists.Table] = {}

    def _warn(self, feature: Installed, fault: Exception) -> None:
        hint = f"Report it to the makers of {feature.package}."
        found = warning(f"{feature.package}.pages", 1, "broken-kind", feature.broken(fault), hint)
        self.warnings += [found] * (found not in self.warnings)

    @contextmanager
    def _guarded(self, feature: Installed | None) -> Iterator[None]:
        """Turn a bug in another package's pages into a warning."""
        try:
            yield
        except Exception as fault:
            if not feature or feature.is_bundled:
                raise
            self._warn(feature, fault)

    def _item(self, record: Record, store: Store) -> Item:
        record = store.current(record)
        own, feature = item_class(record.kind), self._owners.get(record.kind)
        if feature and own is not Item:
            with self._guarded(feature):
                item = own(record, store)
                if not feature.is_bundled:  # try it now, since every list would fail with it
                    _ = item.noun, item.gist, item.labels
                return item
        return Item(record, store)

    def _or_plain(self, feature: Installed | None, path: str, route: Route) -> str:
        """Draw a feature's page. Where that fails, draw the plain record or say what broke."""
        with self._guarded(feature):
            return route()
        if item := self.snapshot.at_url(path):
            return self.draw("record.html", path, item=item, own=Pages(self.snapshot))
        fault = PassdownError("Its kind is broken.", "Now says how.")
        page = self.draw("notice.html", path, title="This page cannot be drawn", fault=fault)
        return page if path.endswith(".html") else ""

    def draw(self, template: str, path: str, **values: Any) -> str:
        here = re.split("[/~]", path)[0].removesuffix(".html")  # the tab that it is under
        place = {"path": path, "base": "../" * path.count("/"), "here": here}
        return self.environment.get_template(template).render(self._shared | place | values)

    def entrance(self, section: Section) -> str:
        """Name the page that a section opens in the navigation, or nothing if it is unlisted."""
        if section.always:
            return next(iter(section.tabs))
        every = (each for own in self.features.values() for each in own.lists)
        filled = (each.name for each in every if any(map(self.snapshot.has_any, each.kinds)))
        return next((name for name in filled if name in section.tabs), "")

    def blocks(self, place: str, *arguments: object) -> Markup:
        """Draw what every feature puts in this place of a page."""
        drawn = Markup()
        for feature, own in self.features.items():
            with self._guarded(feature):
                template = self.environment.select_template([f"{feature.name}/blocks.html", _BLANK])
                macros = template.make_module({"own": own, "memory": self.snapshot})
                drawn += vars(macros)[place](*arguments) if place in vars(macros) else ""
        return drawn

    @cached_property
    def routes(self) -> dict[str, Route]:
        """Map every file of the site to its route."""
        return dict(self._routes("", ()))

    def route(self, path: str, query: Query = ()) -> Route | None:
        """Find the route of one served file."""
        return next((route for at, route in self._routes(path, query) if at == path), None)

    def _routes(self, wanted: str, query: Query) -> Iterator[tuple[str, Route]]:
        """Yield the site's routes. Where one file is `wanted`, do no work for the others."""
        snapshot, first = self.snapshot, re.sub(r"~\d+\.html$", ".html", wanted)

        def is_wanted(*starts: str) -> bool:
            return not wanted or first.startswith(starts)

        for item in filter(None, [snapshot.at_url(first)]) if wanted else snapshot.items:
            yield from self._record_routes(item)
        for path in [wanted] if wanted else self.attention.broken:
            if is_wanted("records/") and (problem := self.attention.broken_at(path)):
                yield path, partial(self.draw, "broken.html", path, problem=problem)
        if is_wanted("search."):
            yield from self._list_routes(SEARCH, Asked.of(SEARCH, query))
        if written := re.fullmatch(r"writes/(\w+)\.html", wanted):
            yield wanted, partial(self._write, written[1])
        if is_wanted("writes", "history/", "data/writes"):
            yield from self._history_routes()
        if is_wanted("recall.") and not snapshot.public:
            yield from self._paged(own_pages.recall_page(snapshot, dict(query)))
        if is_wanted("usage.") and not snapshot.public:
            yield from self._paged(self._usage)
        if is_wanted("problems."):
            yield from self._paged(Page("problems", "problems.html", snapshot.problems))
        yield from ((name, partial(asset, name)) for name in ASSETS)
        for name in ("review.html", "tidy.html"):
            yield name, partial(self.draw, "review.html", name, here="review")
        for feature, own in self.features.items():
            with self._guarded(feature):
                for each in (each for each in own.lists if is_wanted(f"{each.name}.html")):
                    yield from self._list_routes(each, Asked.of(each, query))
        for feature, own in self.features.items() if wanted != "index.html" else ():
            with self._guarded(feature):
                for page in own.routes():
                    yield from self._paged(page, feature, own=own)
                for path, route in starmap(_script, own.data().items()):
                    yield path, partial(self._or_plain, feature, path, route)
        yield "index.html", partial(self.draw, "now.html", "index.html")  # last, for all warnings

    @cached_property
    def _usage(self) -> Page:
        return own_pages.usage_page(self.snapshot)

    def _list_routes(self, each: List, asked: Asked) -> Iterator[tuple[str, Route]]:
        if each.name not in self._tables:
            self._tables[each.name] = lists.Table(each, self.snapshot)
        table = self._tables[each.name]
        found = table.find(asked) if asked.query or asked.filters else None
        items = [] if each is SEARCH else [*table.rows]
        page = Page(each.name, "list.html", items)
        yield from self._paged(page, list=each, filters=table.filters, asked=asked, found=found)
        if self.snapshot.public:
            yield _script(each.name, partial(self._rows, each, table))

    def _history_routes(self) -> Iterator[tuple[str, Route]]:
        memory = self.snapshot
        runs = own_pages.by_run(memory.writes)
        yield from self._paged(Page("writes", "writes.html", runs, _RUNS_A_PAGE))
        yield _script("writes", partial(self._run_rows, runs))
        for run in runs:
            yield from self._paged(Page(run.page, "run.html", run.writes), run=run)
        for write in () if memory.public else memory.writes:
            yield f"writes/{write.id}.html", partial(self._write, write.id)

    def _record_routes(self, item: Item) -> Iterator[tuple[str, Route]]:
        feature, name = self._owners.get(item.record.kind), item.url.removesuffix(".html")
        page = Page(name, "record.html")
        own = self.features[feature] if feature else Pages(self.snapshot)
        with self._guarded(feature):
            page = Page(name, item.template, own.rows(item))
        return self._paged(page, feature, item=item, own=own)

    def _paged(
        self, page: Page, feature: Installed | None = None, **values: Any
    ) -> Iterator[tuple[str, Route]]:
        starts = range(0, len(page.rows) or 1, page.size)
        urls = [f"{page.name}{f'~{n + 1}' if n else ''}.html" for n in range(len(starts))]
        for number, (path, start) in enumerate(zip(urls, starts, strict=True)):
            rows = page.rows[start : start + page.size]
            paging = urls[:number], urls[number + 1 :], start + 1, start + len(rows), len(page.rows)
            shown = {**page.values, **values, "rows": rows, "paging": paging}
            route = partial(self.draw, page.template, path, **shown)
            yield path, partial(self._or_plain, feature, path, route)

    def _write(self, id: str) -> str:
        timeline = Timeline(self.snapshot.store)
        write = logged(timeline, id)
        files, cut = own_pages.diffs(timeline, write)
        run = own_pages.Run(write.run, [write])
        return self.draw(
            "write.html", f"writes/{id}.html", write=write, run=run, files=files, cut=cut
        )

    def _run_rows(self, runs: Sequence[own_pages.Run]) -> list[dict[str, object]]:
        """List every run as drawn, for the browser to find by its name or its authors."""
        macros = self.environment.get_template("runs.html").make_module({"memory": self.snapshot})
        return [
            {
                "html": " ".join(getattr(macros, "run")(run).split()),  # noqa: B009
                "head": secrets.redact(" ".join([run.name, *run.authors])),
            }
            for run in runs
        ]

    def _rows(self, each: List, table: lists.Table) -> list[dict[str, object]]:
        """List every row of a list as drawn, with what the browser needs to filter them."""
        row = getattr(self.environment.get_template("parts.html").module, "row")  # noqa: B009
        return [
            {"html": " ".join(row(item, show_kind="kind" in each.facets).split())}
            | lists.searchable(item, pairs)
            for item, pairs in table.rows.items()
        ]
