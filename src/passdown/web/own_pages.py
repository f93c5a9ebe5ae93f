"""What the pages that span kinds show: the runs, what reaches agents, and what needs a person."""

import os
import re
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import zip_longest
from typing import NamedTuple

from passdown.clients import events, hooks
from passdown.clients.protocols import GUARD, PROMPT, PROTOCOLS, TOOL, Event
from passdown.formats import names, secrets
from passdown.formats.problems import Problem, errors_in
from passdown.formats.text import split_lines
from passdown.memory import Memory
from passdown.services.api import Services
from passdown.services.history.history import Logged, Timeline
from passdown.services.lessons.suggest import Suggestion
from passdown.services.lessons.usage import failures
from passdown.services.pages.charts import Chart, Reading, plot
from passdown.services.pages.declare import Page, Pages
from passdown.services.pages.display import moment
from passdown.services.pages.snapshot import ALL, LONGEST_TEXT, Item, Snapshot, url_of
from passdown.store.change import diff
from passdown.store.findings import Finding, Topic
from passdown.worktree.seen import KEPT_DAYS

_AMONG_PROBLEMS = ("conflicts", "unreadable")
_LINES_AROUND = 6
_MOST_FINDINGS, _SHOWN_FINDINGS = 100, 15
_MOST_TIDIED_UNASKED = 300  # records; `tidy` takes about a millisecond for each
_TEXTS = ("additionalContext", "additional_context")
_DENIALS = ("permissionDecisionReason", "agent_message", "reason")
_LEGEND = {"before": "A failure before", "kept": "The lesson is kept", "after": "A failure since"}
_MOST_LINKED = 20  # of a write's files; a page shows a few, and counts the rest


class Run(NamedTuple):
    """All of one run's writes, newest first; or where none was named, one author's on one day."""

    name: str
    writes: list[Logged]

    @property
    def authors(self) -> list[str]:
        return list(dict.fromkeys(write.author for write in reversed(self.writes) if write.author))

    @property
    def title(self) -> str:
        return f"Run {self.name}" if self.name else self.writes[0].author

    @property
    def first(self) -> str:
        return min(write.time for write in self.writes)

    @property
    def last(self) -> str:
        return max(write.time for write in self.writes)

    @property
    def page(self) -> str:
        key = self.name or f"{self.first[:10]} {self.title}"
        return f"history/{names.words(secrets.redact(key)) or 'run'}-{names.short_hash(key, 8)}"


def by_run(writes: Sequence[Logged]) -> list[Run]:
    groups: dict[object, Run] = {}
    for write in writes:
        key = write.run or (write.author, write.time[:10])
        groups.setdefault(key, Run(write.run, [])).writes.append(write)
    return list(groups.values())


def written(write: Logged, snapshot: Snapshot) -> list[tuple[str, Item | None]]:
    """Name what a write wrote, with its item. One that moves between files goes by its id."""
    files = {path: snapshot.find(path) for path in write.paths[:_MOST_LINKED]}
    kept = {name: item for name, item in files.items() if not item or item.keeps_its_file}
    ids = re.split("[ ,]+", write.summary.partition(": ")[0]) if kept != files else ()
    moving = {id: item for id in ids if (item := snapshot.find(id)) and not item.keeps_its_file}
    rest = dict.fromkeys(write.paths[_MOST_LINKED:])
    return [*((moving if moving else dict.fromkeys(files)) | kept | rest).items()]


def diffs(timeline: Timeline, write: Logged) -> tuple[list[tuple[str, str | None]], bool]:
    """Return each file's hunks (None if it is not memory), and whether they were cut short."""
    files: list[tuple[str, str | None]] = []
    room, paths = LONGEST_TEXT, set(write.paths)
    for edit in (edit for edit in timeline.edits(write.id) if edit.path in paths):
        is_memory = timeline.store.owner_of(edit.path) is not None
        # Less the two lines that name the file.
        text = diff([edit]).split("\n", 2)[-1].rstrip("\n") if is_memory else None
        files.append((edit.path, text and text[:room]))
        if (room := room - len(text or "")) < 0:
            break
    return files, room < 0


def recall_page(snapshot: Snapshot, asked: Mapping[str, str]) -> Page:
    """Ask the real hooks what a new run would be told, and `recall` why. Nothing is counted."""
    text, path, command = (asked.get(name, "").strip() for name in ("q", "path", "command"))
    if "path" not in asked and re.fullmatch(r"\S*[/\\.]\S+|\S+/", text):  # Now has one box
        text, path = "", text
    client = asked["client"] if asked.get("client") in PROTOCOLS else "claude"
    root, told = snapshot.store.tree.root, {}
    context = snapshot.store.context._replace(start=root, rehearses=True)
    for title, at, event in _moments(root, text, path, command):
        event |= {"session_id": "preview", "cwd": root}
        question = events.question(client, at, event)
        reply = hooks.recall(client, at, event, question, context._replace) or {}
        told[title] = events.text(reply.get("hookSpecificOutput", reply), *_TEXTS, *_DENIALS)
    files = [path] if path else []
    reasons = [
        (item, reason, any(f"[{reason.id}" in said for said in told.values()))
        for reason in (snapshot.memory.explain_recall(text, files) if text or files else ())
        for item in snapshot.with_id(reason.id)[:1]
    ]
    values = {"text": text, "file": path, "command": command, "told": told, "reasons": reasons}
    values |= {"client": client, "clients": PROTOCOLS}
    values |= {"notices": snapshot.memory.recall("", files).notices}
    return Page("recall", "recall.html", values=values)


def _moments(root: str, prompt: str, path: str, command: str) -> Iterator[tuple[str, str, Event]]:
    if prompt:
        yield "With the prompt", PROMPT, {"prompt": prompt}
    if path:
        file = {"file_path": os.path.join(root, path)}
        yield "After it reads the file", TOOL, {"tool_name": "Read", "tool_input": file}
        yield "Before it edits the file", GUARD, {"tool_name": "Write", "tool_input": file}
    if command:
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        yield "Before it runs the command", GUARD, call
        yield "After the command succeeds", TOOL, call


def usage_page(snapshot: Snapshot) -> Page:
    usage, now = snapshot.memory.usage(limit=ALL), snapshot.now.timestamp()
    lessons = {id: _chart(*times, now) for id, times in failures(snapshot.store).items()}
    values = {"usage": usage, "lessons": lessons, "days": KEPT_DAYS}
    return Page("usage", "usage.html", usage.facts, values=values)


def _chart(kept: float, failed: Sequence[float], now: float) -> Chart:
    """Chart the failures so far, so that the line goes level where a lesson works."""
    steps = [(time, n, "before" if time < kept else "after") for n, time in enumerate(failed, 1)]
    steps += [(kept, bisect(failed, kept), "kept"), (max(now, kept, *failed), len(failed), "today")]
    readings = [
        Reading(time, total, moment(datetime.fromtimestamp(time, UTC).isoformat()), style)
        for time, total, style in sorted(steps)
    ]
    chart = plot("Failures so far", readings, _LEGEND, stepped=True)[0]
    chart.levels = [level for level in chart.levels if "." not in level.title]
    return chart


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
        return self._snapshot.public or self._snapshot.store.index.count() <= _MOST_TIDIED_UNASKED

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
                if not (self._snapshot.at_url(url) or store.index.at(problem.path)):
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
