"""The site as a table from paths to functions that draw them. Every link is relative."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

from markupsafe import Markup

from passdown.clients.protocols import PROTOCOLS
from passdown.formats import secrets
from passdown.formats.problems import PassdownError, Problem, warning
from passdown.memory import Memory
from passdown.services.api import Services
from passdown.services.history.history import logged
from passdown.services.history.timeline import Timeline
from passdown.services.pages.declare import List, Page, Pages, Section
from passdown.services.pages.item import Item
from passdown.services.pages.snapshot import Snapshot
from passdown.store.index.records import Record
from passdown.store.operations.declare import context_of
from passdown.store.operations.features import Installed
from passdown.store.store import Store
from passdown.web import history, hook_preview, lists, usage
from passdown.web.attention import Attention
from passdown.web.drawing import ASSETS, asset, environment
from passdown.web.features import declared, item_class
from passdown.web.lists import SEARCH, Asked

_RUNS_A_PAGE = 20

Route = Callable[[], str]
Query = Sequence[tuple[str, str]]


class Paging(NamedTuple):
    stem: str
    number: int
    size: int
    total: int

    @property
    def last(self) -> int:
        return max(-(-self.total // self.size), 1)

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def end(self) -> int:
        return min(self.start + self.size, self.total)

    def url(self, number: int) -> str:
        return f"{self.stem}.html" if number == 1 else f"{self.stem}~{number}.html"


def _script(name: str, value: Callable[[], object]) -> tuple[str, Route]:
    """Make a route that serves a value as a script, which unlike a fetch loads from file://."""
    compact = partial(json.dumps, separators=(",", ":"))
    return f"data/{name}.js", lambda: f"passdownData({compact(name)}, {compact(value())});\n"


class Site:
    """Draws the pages of one snapshot. `person` is who may act on them."""

    def __init__(
        self,
        memory: Memory,
        public: bool,
        version: str = "",
        person: str = "",
        store: Store | None = None,
    ) -> None:
        features, broken = declared()
        self.warnings: list[Problem] = []
        for feature, fault in broken:
            self._warn(feature, fault)
        self._owners = {kind.name: each for each in features for kind in each.manifest.kinds}
        store = store or Store(context_of(memory))
        self.snapshot = Snapshot(store, public, self._item)
        self.version = version
        self.features = {feature: Pages(self.snapshot) for feature in features}
        for feature, pages in features.items():
            with self._guarded(feature):
                self.features[feature] = pages(self.snapshot)
        self.environment = environment(public, bool(person))
        self.attention = Attention(self.snapshot, [*self.features.values()])
        self._lists = [SEARCH, *(each for own in self.features.values() for each in own.lists)]
        name = store.name.capitalize() or os.path.basename(store.tree.root)
        self._shared = {"name": name, "version": version, "site": self, "memory": self.snapshot}
        self._shared |= {"person": person}
        self._tables: dict[str, lists.Table] = {}

    def _warn(self, feature: Installed, fault: Exception) -> None:
        hint = f"Report it to the makers of {feature.package}."
        found = warning(f"{feature.package}.pages", 1, "broken-kind", feature.broken(fault), hint)
        self.warnings += [found] * (found not in self.warnings)

    @contextmanager
    def _guarded(self, feature: Installed) -> Iterator[None]:
        """Turn a bug in another package's pages into a warning."""
        try:
            yield
        except Exception as fault:
            if feature.is_bundled:
                raise
            self._warn(feature, fault)

    def _item(self, record: Record, store: Store) -> Item:
        record = store.current(record)
        own, feature = item_class(record.kind), self._owners.get(record.kind)
        if feature and own is not Item:
            with self._guarded(feature):
                item = own(record, store)
                if not feature.is_bundled:  # try it now, since every list would fail with it
                    _ = item.noun, item.gist, item.labels, item.caption(True), item.caption(False)
                return item
        return Item(record, store)

    def _or_plain(self, feature: Installed, path: str, route: Route) -> str:
        """Draw a feature's page. Where that fails, draw the plain record or say what broke."""
        with self._guarded(feature):
            return route()
        if item := self.snapshot.item(path):
            return self.draw("record.html", path, item=item, own=Pages(self.snapshot))
        fault = PassdownError(f"The kind {feature.name} is broken.", "Now says how.")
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
        filled = (e.name for e in self._lists if self.snapshot.kinds & {*e.kinds})
        return next((name for name in filled if name in section.tabs), "")

    def blocks(self, place: str, *arguments: object) -> Markup:
        """Draw what every feature puts in this place of a page."""
        drawn = []
        for feature, own in self.features.items():
            for block in (block for block in own.blocks if block.place == place):
                with self._guarded(feature):
                    template = self.environment.get_template(f"{feature.name}/blocks.html")
                    macros = template.make_module({"own": own, "memory": self.snapshot})
                    drawn.append((block.order, getattr(macros, block.macro)(*arguments)))
        return Markup().join(html for _, html in sorted(drawn))

    @cached_property
    def routes(self) -> dict[str, Route]:
        """Map every file of the site to its route. Now is last, to have all the warnings."""
        records = (pair for item in self.snapshot.items for pair in self._record_routes(item))
        counts = () if self.snapshot.public else self._paged(usage.page(self.snapshot))
        features = self._list_routes(SEARCH), self._feature_routes(with_lists=True), counts
        others = self._history_routes(), self._broken_routes(), records, self._common_routes()
        return dict(chain(*features, *others))

    def route(self, path: str, query: Query = ()) -> Route | None:
        """Find the route of one served file, without listing them all."""
        first = re.sub(r"~\d+\.html$", ".html", path)
        if item := self.snapshot.item(first):
            return dict(self._record_routes(item)).get(path)
        if path.startswith("records/"):
            return partial(self._broken, path) if self.attention.broken_at(path) else None
        if path == "recall.html":
            return partial(self._recall, dict(query))
        if first == "usage.html":
            return dict(self._paged(usage.page(self.snapshot))).get(path)
        if written := re.fullmatch(r"writes/(\w+)\.html", path):
            return partial(self._write, written[1])
        for each in (each for each in self._lists if first == f"{each.name}.html"):
            return dict(self._list_routes(each, Asked.of(each, query))).get(path)
        every = chain(self._common_routes(), self._history_routes(), self._feature_routes())
        return next((route for at, route in every if at == path), None)

    def _feature_routes(self, with_lists: bool = False) -> Iterator[tuple[str, Route]]:
        for feature, own in self.features.items():
            with self._guarded(feature):
                for path, route in self._of(own, with_lists):
                    yield path, partial(self._or_plain, feature, path, route)

    def _of(self, own: Pages, with_lists: bool) -> Iterator[tuple[str, Route]]:
        for each in own.lists if with_lists else ():  # a list reads all its records
            yield from self._list_routes(each)
        for page in own.routes():
            yield from self._paged(page, own=own)
        yield from (_script(name, value) for name, value in own.data().items())

    def _list_routes(self, each: List, asked: Asked | None = None) -> Iterator[tuple[str, Route]]:
        if each.name not in self._tables:
            self._tables[each.name] = lists.table(each, self.snapshot)
        table, asked = self._tables[each.name], asked or Asked()
        is_asked = asked.query or asked.filters
        found = lists.find(each, table, asked, self.snapshot) if is_asked else None
        urls = [] if each is SEARCH else table.urls
        page = Page(each.name, "search.html" if each is SEARCH else "list.html", urls)
        yield from self._paged(page, list=each, filters=table.filters, asked=asked, found=found)
        if self.snapshot.public:
            yield _script(each.name, partial(self._rows, each))

    def _history_routes(self) -> Iterator[tuple[str, Route]]:
        memory = self.snapshot
        runs = history.by_run(memory.writes)
        yield from self._paged(Page("writes", "writes.html", runs, _RUNS_A_PAGE))
        yield _script("writes", partial(self._run_rows, runs))
        for run in runs:
            yield from self._paged(Page(run.page, "run.html", run.writes), run=run)
        for write in () if memory.public else memory.writes:
            yield f"writes/{write.id}.html", partial(self._write, write.id)

    def _broken_routes(self) -> Iterator[tuple[str, Route]]:
        return ((path, partial(self._broken, path)) for path in self.attention.broken)

    def _common_routes(self) -> Iterator[tuple[str, Route]]:
        yield from ((name, partial(asset, name)) for name in ASSETS)
        if not self.snapshot.public:
            yield "recall.html", partial(self._recall, {})
        yield "review.html", partial(self.draw, "review.html", "review.html")
        yield "tidy.html", partial(self.draw, "review.html", "tidy.html", here="review")
        yield from self._paged(Page("problems", "problems.html", self.snapshot.problems))
        yield "index.html", partial(self.draw, "now.html", "index.html")

    def _record_routes(self, item: Item) -> Iterator[tuple[str, Route]]:
        if feature := self._owners.get(item.record.kind):
            own = self.features[feature]
            with self._guarded(feature):
                page = Page(item.url.removesuffix(".html"), item.template, own.rows(item))
                for path, route in self._paged(page, item=item, own=own):
                    yield path, partial(self._or_plain, feature, path, route)
                return
        plain = Pages(self.snapshot)
        yield item.url, partial(self.draw, "record.html", item.url, item=item, own=plain)

    def _paged(self, page: Page, **values: Any) -> Iterator[tuple[str, Route]]:
        first = Paging(page.name, 1, page.size, len(page.rows))
        for paging in (first._replace(number=number) for number in range(1, first.last + 1)):
            path, rows = paging.url(paging.number), page.rows[paging.start : paging.end]
            shown = {**page.values, **values, "rows": rows, "paging": paging}
            yield path, partial(self.draw, page.template, path, **shown)

    def _recall(self, asked: Mapping[str, str]) -> str:
        """Draw what the hooks would tell an agent, and why `recall` chooses as it does."""
        text, path, command = (asked.get(name, "").strip() for name in ("q", "path", "command"))
        if "path" not in asked and re.fullmatch(r"\S*[/\\.]\S+|\S+/", text):  # Now has one box
            text, path = "", text
        client = asked["client"] if asked.get("client") in PROTOCOLS else "claude"
        told = hook_preview.told(self.snapshot.store.context, client, text, path, command)
        library, files = self.snapshot.api(Services), [path] if path else []
        reasons = [
            (item, reason, any(f"[{reason.id}" in said for said in told.values()))
            for reason in library.explain_recall(text, files)
            for item in self.snapshot.with_id(reason.id)[:1]
        ]
        values = {"text": text, "file": path, "command": command, "told": told, "reasons": reasons}
        values |= {"client": client, "clients": PROTOCOLS}
        values |= {"notices": library.recall("", files).notices}
        return self.draw("recall.html", "recall.html", **values)

    def _broken(self, path: str) -> str:
        problem = self.attention.broken_at(path)
        lines = self.attention.lines_around(problem) if problem else []
        return self.draw("broken.html", path, problem=problem, lines=lines)

    def _write(self, id: str) -> str:
        timeline = Timeline(self.snapshot.store)
        write = logged(timeline, id)
        files, cut = history.diffs(timeline, write)
        run = history.Run(write.run, [write])
        return self.draw(
            "write.html", f"writes/{id}.html", write=write, run=run, files=files, cut=cut
        )

    def _run_rows(self, runs: Sequence[history.Run]) -> list[dict[str, object]]:
        """List every run as drawn, for the browser to find by its name or its authors."""
        macros = self.environment.get_template("runs.html").make_module({"memory": self.snapshot})
        return [
            {
                "html": " ".join(getattr(macros, "run")(run).split()),  # noqa: B009
                "head": secrets.redact(" ".join([run.name, *run.authors])),
            }
            for run in runs
        ]

    def _rows(self, each: List) -> list[dict[str, object]]:
        """List every row of a list as drawn, with what the browser needs to filter them."""
        row = getattr(self.environment.get_template("parts.html").module, "row")  # noqa: B009
        return [
            {"html": " ".join(row(item, show_kind=each is SEARCH).split())}
            | lists.searchable(each, item)
            for item in lists.items_of(each, self.snapshot)
        ]
