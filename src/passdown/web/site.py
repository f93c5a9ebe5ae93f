"""The site as a table from paths to functions that draw them. Every link is relative."""

import json
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property, partial
from importlib import resources
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from passdown.formats import secrets, times
from passdown.formats.text import count
from passdown.index.records import Record
from passdown.memory import Memory
from passdown.operations.features import Installed
from passdown.pages import display, prose
from passdown.pages.declare import List, Page, Pages, Section, by_noun
from passdown.pages.item import LONGEST_TEXT, Item
from passdown.pages.snapshot import Snapshot
from passdown.problems import PassdownError, Problem, warning
from passdown.services.history import Logged
from passdown.store.store import Store
from passdown.web.features import declared

MOST_HITS = 50
ASSETS = ("site.css", "site.js", "icon.svg")
_SEARCHED_TEXT = 20_000
_SEARCH = List("search", "Search", (), {"kind": by_noun}, "")
_WRITES = Section(0, "Writes", "What each run wrote.", {"writes": ""})  # unless a section has it

Route = Callable[[], str]


def policy(sources: str = "'self'") -> str:
    """The content security policy: the site's own files, and nothing inline."""
    allowed = ("script-src", "style-src", "img-src", "connect-src", "base-uri", "form-action")
    return "; ".join(["default-src 'none'", *(f"{name} {sources}" for name in allowed)])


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


def _redacted(value: object) -> object:
    return secrets.redact(value) if type(value) is str else value


@cache
def environment(public: bool) -> jinja2.Environment:
    features = declared()[0]
    folders = {each.name: jinja2.FileSystemLoader(f"{each.folder}/templates") for each in features}
    loaders = [jinja2.PackageLoader("passdown.web"), jinja2.PrefixLoader(folders)]
    found = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_redacted if public else None,
    )
    spellers = ("ago", "day", "figure", "moment", "signed", "spelled", "tone", "words")
    found.filters |= {name: getattr(display, name) for name in spellers}
    found.filters |= {"counted": count, "plain": prose.gist}
    found.tests |= {"outside": prose.is_outside, "time": times.is_time}
    # A browser may give each local file an origin of its own, which `'self'` would not match.
    found.globals["policy"] = policy("'self' file:" if public else "'self'")
    every = features.values()
    sections = sorted((s for each in every for s in each.sections), key=lambda s: s.order)
    found.globals |= {
        "sections": [section for section in sections if section.listed],
        "section_of": {name: section for section in (_WRITES, *sections) for name in section.tabs},
        "nouns": [noun for _, noun in sorted(pair for each in every for pair in each.nouns)],
        "hidden_fields": [field for each in every for field in each.hidden_fields],
    }
    return found


def asset(name: str) -> str:
    return (resources.files("passdown.web") / "assets" / name).read_text("utf-8")


def _script(name: str, value: Callable[[], object]) -> tuple[str, Route]:
    """The route that gives a value as a script, which unlike a fetch also loads from file://."""
    compact = partial(json.dumps, separators=(",", ":"))
    return f"data/{name}.js", lambda: f"passdownData({compact(name)}, {compact(value())});\n"


class Site:
    def __init__(self, memory: Memory, public: bool, version: str = "") -> None:
        features, broken = declared()
        self.warnings: list[Problem] = []
        for feature, fault in broken:
            self._warn(feature, fault)
        self._owners = {kind.name: each for each in features for kind in each.manifest.kinds}
        self._classes = {kind: of for each in features.values() for kind, of in each.items.items()}
        self.snapshot = Snapshot(memory, public, self._item)
        self.version = version
        self.features = {feature: Pages(self.snapshot) for feature in features}
        for feature, pages in features.items():
            with self._guarded(feature):
                self.features[feature] = pages(self.snapshot)
        self.environment = environment(public)
        store = self.snapshot.store
        name = "Personal" if store.context.personal else os.path.basename(store.tree.root)
        self._shared = {"name": name, "version": version, "site": self, "memory": self.snapshot}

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
        """The record as its feature's Item, or as a plain one where that fails."""
        if (own := self._classes.get(record.kind)) and (feature := self._owners.get(record.kind)):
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
        if item := next((item for item in self.snapshot.items if item.url == path), None):
            return self.draw("record.html", path, item=item, own=Pages(self.snapshot))
        fault = PassdownError(f"The kind {feature.name} is broken.", "Now says how.")
        page = self.draw("notice.html", path, title="This page cannot be drawn", fault=fault)
        return page if path.endswith(".html") else ""

    def draw(self, template: str, path: str, **values: Any) -> str:
        here = re.split("[/~]", path)[0].removesuffix(".html")  # the tab that it is under
        place = {"path": path, "base": "../" * path.count("/"), "here": here}
        return self.environment.get_template(template).render(self._shared | place | values)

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
        found: dict[str, Route] = {}
        for feature, own in self.features.items():
            with self._guarded(feature):
                for path, route in self._routes_of(own):
                    found[path] = partial(self._or_plain, feature, path, route)
        return found | dict(self._common_routes())

    def _routes_of(self, own: Pages) -> Iterator[tuple[str, Route]]:
        for each in own.lists:
            items = sorted(self.snapshot.of_kind(*each.kinds), key=each.order)
            page = Page(each.name, "list.html", items)
            yield from self._paged(page, list=each, choices=each.choices(items))
            yield _script(each.name, partial(self._rows, each, items))
        for page in own.routes():
            yield from self._paged(page, own=own)
        yield from (_script(name, value) for name, value in own.data().items())

    def _common_routes(self) -> Iterator[tuple[str, Route]]:
        memory = self.snapshot
        yield from ((name, partial(asset, name)) for name in ASSETS)
        yield "search.html", self.search
        writes = [write for group in _by_run(memory.writes) for write in group]
        yield from self._paged(Page("writes", "writes.html", writes), by_run=_by_run)
        yield from self._paged(Page("problems", "problems.html", memory.problems))
        if memory.public:
            yield _script("search", partial(self._rows, _SEARCH, memory.items))
        for item in memory.items:
            yield from self._record_routes(item)
        for write in () if memory.public else memory.writes:
            yield f"writes/{write.id}.html", partial(self._write, write)
        # Last, so that in a static site it has the warnings of every other page.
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

    def search(self, query: str = "", kind: str = "", retired: bool = False) -> str:
        """Draw the search page, with the hits that an agent gets. A static site has no query."""
        memory = self.snapshot
        asked = {"query": query, "kind": kind, "retired": retired}
        hits, more = [], False
        if query.strip():
            found = memory.memory.search(
                query, MOST_HITS, kind=kind or None, all=retired, semantic=False
            )
            hits = [(item, hit) for hit in found if (item := memory.at(hit.path, hit.id))]
            more = found.more
        choices = _SEARCH.choices(memory.items if memory.public else ())
        return self.draw(
            "search.html", "search.html", **asked, hits=hits, more=more, choices=choices
        )

    def _write(self, write: Logged) -> str:
        files: list[tuple[str, list[str] | None]] = []
        room = LONGEST_TEXT
        for path, text in self.snapshot.diffs(write).items():
            if text is None:
                files.append((path, None))
                continue
            hunks = text.split("\n", 2)[-1].rstrip("\n")  # less the two lines that name the file
            files.append((path, hunks[:room].split("\n")))
            room -= len(hunks)
            if room < 0:
                break
        return self.draw(
            "write.html", f"writes/{write.id}.html", write=write, files=files, cut=room < 0
        )

    def _rows(self, each: List, items: Sequence[Item]) -> list[dict[str, object]]:
        """Every row of a list as drawn, with what the browser needs to filter them."""
        row = getattr(self.environment.get_template("parts.html").module, "row")  # noqa: B009
        hide = secrets.redact if self.snapshot.public else str
        return [
            {
                "html": " ".join(row(item, show_kind=each is _SEARCH).split()),
                "head": hide(item.record.heading),
                "text": " ".join(item.body(_SEARCHED_TEXT).split()),
                "retired": item.retired,
                "facets": {name: list(map(hide, of)) for name, of in each.values(item).items()},
            }
            for item in items
        ]


def _by_run(writes: Sequence[Logged]) -> list[list[Logged]]:
    """Each run's writes together; or where no run was named, one author's on one day."""
    groups: dict[object, list[Logged]] = {}
    for write in writes:
        groups.setdefault(write.run or (write.author, write.time[:10]), []).append(write)
    return list(groups.values())
