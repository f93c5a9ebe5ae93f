"""The site as a table from paths to functions that draw them. Every link is relative."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, partial
from importlib import resources
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from passdown.formats import names, secrets, times
from passdown.formats.text import count, split_lines
from passdown.kinds.handoff import brief_body
from passdown.kinds.learn import reading
from passdown.kinds.learn.results import Adjustment, Score
from passdown.kinds.learn.runs import from_record
from passdown.services.history import Logged
from passdown.web import charts, display, lists, prose
from passdown.web.snapshot import Item, Snapshot

PAGE_SIZE = 50
CHARTS_A_PAGE = 12
LONGEST_TEXT = 200_000
MOST_HITS = 50
ASSETS = ("site.css", "site.js", "icon.svg")
_SEARCHED_TEXT = 20_000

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

    def url(self, number: int) -> str:
        return f"{self.stem}.html" if number == 1 else f"{self.stem}~{number}.html"


def _redacted(value: object) -> object:
    return secrets.redact(value) if type(value) is str else value


@cache
def environment(public: bool) -> Environment:
    found = Environment(
        loader=PackageLoader("passdown.web"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_redacted if public else None,
    )
    spellers = ("ago", "day", "figure", "moment", "signed", "spelled", "tone", "words")
    found.filters |= {name: getattr(display, name) for name in spellers}
    found.filters |= {"counted": count, "trust": lists.trust, "plain": prose.gist}
    found.tests |= {"outside": prose.is_outside, "time": times.is_time}
    # A browser may give each local file an origin of its own, which `'self'` would not match.
    found.globals["policy"] = policy("'self' file:" if public else "'self'")
    return found


def asset(name: str) -> str:
    return (resources.files("passdown.web") / "assets" / name).read_text("utf-8")


def _script(name: str, value: object) -> str:
    """Data as a script, which unlike a fetch also loads from file://."""
    return f"passdownData({json.dumps(name)}, {json.dumps(value, separators=(',', ':'))});\n"


class Site:
    def __init__(self, snapshot: Snapshot, version: str = "") -> None:
        self.snapshot, self.version = snapshot, version
        self.environment = environment(snapshot.public)
        store = snapshot.store
        self.name = "Personal" if store.context.personal else os.path.basename(store.tree.root)

    def draw(self, template: str, path: str, **values: Any) -> str:
        page = self.environment.get_template(f"{template}.html")
        base = "../" * path.count("/")
        shared = {"name": self.name, "version": self.version, "base": base, "path": path}
        return page.render(shared | values, site=self, memory=self.snapshot)

    @cached_property
    def routes(self) -> dict[str, Route]:
        return dict(self._routes())

    def _routes(self) -> Iterator[tuple[str, Route]]:
        memory = self.snapshot
        yield from ((name, partial(asset, name)) for name in ASSETS)
        yield "index.html", self._now
        yield "search.html", self.search
        yield "compare.html", partial(self.draw, "compare", "compare.html")
        yield from self._paged("history", "history", memory.briefs)
        writes = [write for group in _by_run(memory.writes) for write in group]
        yield from self._paged("writes", "writes", writes, by_run=_by_run)
        yield from self._paged("problems", "problems", memory.problems)
        series = list(memory.series.items())
        yield from self._paged("measurements", "measurements", series, CHARTS_A_PAGE)
        yield from self._paged("scores", "scores", memory.scores)
        for score in memory.scores:
            stem = self.score_url(score).removesuffix(".html")
            yield from self._paged("score", stem, score.history[::-1], score=score)
        for each in lists.LISTS:
            items = sorted(memory.of_kind(*each.kinds), key=each.order)
            yield from self._paged("list", each.name, items, list=each, choices=each.choices(items))
            yield f"data/{each.name}.js", partial(self._rows, each, items)
        if memory.public:
            yield "data/search.js", partial(self._rows, lists.SEARCH, memory.items)
        for item in memory.items:
            points = memory.series[item].observations[::-1] if item in memory.series else []
            yield from self._paged("record", item.url.removesuffix(".html"), points, item=item)
        for item in memory.own("operator_brief"):
            yield f"data/{self.brief_key(item)}.js", partial(self._brief_lines, item)
        for write in () if memory.public else memory.writes:
            yield f"writes/{write.id}.html", partial(self._write, write)

    def _paged(
        self, template: str, stem: str, rows: Sequence[Any], size: int = PAGE_SIZE, **values: Any
    ) -> Iterator[tuple[str, Route]]:
        for number in range(1, Paging(stem, 1, size, len(rows)).last + 1):
            paging = Paging(stem, number, size, len(rows))
            path, page = paging.url(number), rows[paging.start : paging.start + size]
            yield path, partial(self.draw, template, path, rows=page, paging=paging, **values)

    def _now(self) -> str:
        memory = self.snapshot
        due = [item for item in memory.rows("window") if "due" in item.labels]
        priorities = [item for item in memory.rows("priority") if "ledger" in item.record.keys]
        return self.draw(
            "now",
            "index.html",
            plans=[item for item in memory.own("work_plan") if "plan" in item.record.keys],
            notes=memory.own("progress_note"),
            due=sorted(due, key=lambda item: str(item.record.fields["ends_at"])),
            priorities=sorted(priorities, key=lambda item: str(item.record.fields["rank"])),
            queued=[item for item in memory.own("learning_run") if item.record.status == "queued"],
            stale=[item for item in memory.of_kind("fact") if "stale" in item.labels],
        )

    def search(self, query: str = "", kind: str = "", retired: bool = False) -> str:
        """Served, it is the search that agents use. A static site's runs in the browser."""
        memory, hits, more = self.snapshot, [], False
        if query.strip():
            found = memory.memory.search(
                query, MOST_HITS, kind=kind or None, all=retired, semantic=False
            )
            hits = [(item, hit) for hit in found if (item := memory.at(hit.path, hit.id))]
            more = found.more
        kinds = [(each.name, len(memory.of_kind(each.name))) for each in memory.store.kinds]
        return self.draw(
            "search",
            "search.html",
            query=query,
            kind=kind,
            retired=retired,
            hits=hits,
            more=more,
            kinds=[pair for pair in kinds if pair[1]],
            choices=lists.SEARCH.choices(memory.items if memory.public else ()),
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
        return self.draw("write", f"writes/{write.id}.html", write=write, files=files, cut=room < 0)

    def _rows(self, each: lists.List, items: Sequence[Item]) -> str:
        """Every row of a list as drawn, with what the browser needs to filter them."""
        row = getattr(self.environment.get_template("parts.html").module, "row")  # noqa: B009
        hide = secrets.redact if self.snapshot.public else str
        rows = [
            {
                "html": " ".join(row(item, show_kind=each is lists.SEARCH).split()),
                "head": hide(item.record.heading),
                "text": " ".join(item.body(_SEARCHED_TEXT).split()),
                "retired": item.retired,
                "facets": {name: list(map(hide, of)) for name, of in each.values(item).items()},
            }
            for item in items
        ]
        return _script(each.name, rows)

    def brief_key(self, item: Item) -> str:
        return "brief." + item.url.removeprefix("records/").removesuffix(".html")

    def _brief_lines(self, item: Item) -> str:
        text = item.body(LONGEST_TEXT).strip()
        lines = [line.rstrip() for line in split_lines(text)]
        links = item.record.fields.get("scope_links")
        if links and isinstance(links, list):
            lines += ["", "Linked:", *(f"- {link}" for link in links)]
        return _script(self.brief_key(item), lines)

    def finder(self, beside: Item) -> Callable[[str], Item | None]:
        return partial(self.snapshot.find, beside=beside)

    def prose(self, item: Item, text: str | None = None) -> Markup:
        """The item's own text, or a part of it that goes under a heading of the page."""

        def find(name: str) -> str | None:
            other = self.snapshot.find(name, item)
            return other.url if other else None

        if text is not None:
            return prose.render(text[:LONGEST_TEXT], item.record.path, find, top=4)
        return prose.render(item.body(LONGEST_TEXT), item.record.path, find, page=item.url)

    def brief_sections(self, item: Item) -> list[tuple[str, str, str]]:
        """The role, title and text of each section that says something."""
        body = brief_body.parse(item.record.text[:LONGEST_TEXT])
        titles = brief_body.HEADINGS | {"next": "Next", "hazards": "Hazards"}
        known = [(role, title, body.texts.get(role, "")) for role, title in titles.items()]
        others = [("other", title[:1].upper() + title[1:], text) for title, text in body.others]
        return [section for section in (*known, *others) if section[2]]

    def is_cut(self, item: Item) -> int:
        """Where the item's text stops on its page, or 0 if it is whole."""
        return LONGEST_TEXT if len(item.record.text) > LONGEST_TEXT else 0

    @cached_property
    def _shipped(self) -> list[charts.Shipped]:
        actions = (i for i in self.snapshot.rows("action") if i.record.status == "shipped")
        return [charts.Shipped(i.record.id, i.record.date, i.record.title, i.url) for i in actions]

    def series_chart(self, item: Item) -> charts.Chart | None:
        return charts.of_series(self.snapshot.series[item], self._shipped)

    @cached_property
    def _watched(self) -> dict[str, Item]:
        return {w.id: item for item, each in self.snapshot.series.items() for w in each.windows}

    def watched_by(self, window: Item) -> Item | None:
        return None if window.personal else self._watched.get(window.record.id)

    def score_chart(self, score: Score) -> charts.Chart | None:
        runs = (self.snapshot.find(step.run) for step in score.history[-charts.MOST_POINTS :])
        return charts.of_score(score, {run.record.id: run.url for run in runs if run})

    def score_url(self, score: Score) -> str:
        name = f"{score.table} {score.id}"
        return f"scores/{names.words(name) or 'score'}-{names.short_hash(name, 8)}.html"

    @cached_property
    def _scores(self) -> dict[tuple[str, str], Score]:
        return {(score.table, score.id): score for score in self.snapshot.scores}

    def score(self, table: str, id: str) -> Score | None:
        return self._scores.get((table, id))

    def score_name(self, table: str, id: str) -> str:
        fact = self.snapshot.find(id) if table == "facts" else None
        return fact.record.title if fact else id

    def adjustments(self, run: Item) -> list[Adjustment]:
        return reading.adjustments(from_record(run.record))


def _by_run(writes: Sequence[Logged]) -> list[list[Logged]]:
    """Each run's writes together; or where no run was named, one author's on one day."""
    groups: dict[object, list[Logged]] = {}
    for write in writes:
        groups.setdefault(write.run or (write.author, write.time[:10]), []).append(write)
    return list(groups.values())
