"""Parse the ledger, find the faults in its shape, and change it for one command."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from typing import Any
from weakref import WeakKeyDictionary

from passdown.formats import json_text, names, schema
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, NotFoundError, Problem, error, invalid, warning
from passdown.formats.text import at_most
from passdown.kinds.measure import layout, observations, rows
from passdown.kinds.measure.observations import is_number
from passdown.kinds.measure.rows import (
    BASELINES,
    EVERY_NOUN,
    GOALS,
    WINDOWS,
    Location,
    Row,
    label_of,
    series_key,
    topic,
)
from passdown.store.change import Change, WriteOptions
from passdown.store.store import Store

VERSION = 1


def ledger_schema() -> schema.Schema:
    return schema.packaged("passdown.kinds.measure", "ledger")


@cache
def _patch_schema() -> schema.Schema:
    """Give the ledger's schema with nothing required."""

    def relaxed(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: relaxed(item) for key, item in value.items() if key != "required"}

    return schema.Schema(relaxed(ledger_schema().definition), "patch")


class Parsed:
    """A ledger or a patch with its lines. A newer version, or no object, raises InvalidError."""

    def __init__(self, document: Document, *, is_patch: bool = False) -> None:
        self.path = document.path
        self.data: Row = json_text.load(document.text, self.path)
        self.line = json_text.Lines(document.text)
        self.schema = _patch_schema() if is_patch else ledger_schema()
        if not isinstance(self.data, dict):
            raise invalid(self.path, self.line(()), "bad-type", "the file must hold a JSON object")
        version = self.data.get("version", VERSION)
        if is_number(version) and version > VERSION:
            message = f"version {version} is newer than {VERSION}, the one that Passdown knows"
            hint = "Upgrade Passdown. It never rewrites a newer file."
            raise invalid(self.path, self.line(["version"]), "newer-version", message, hint)

    def error(self, at: Location, code: str, message: str, hint: str = "") -> Problem:
        return error(self.path, self.line(at), code, message, hint)

    def warning(self, at: Location, code: str, message: str, hint: str = "") -> Problem:
        return warning(self.path, self.line(at), code, message, hint)

    def rows(self, section: str) -> list[tuple[Location, Row]]:
        listed = self.data.get(section)
        numbered = enumerate(listed if isinstance(listed, list) else ())
        return [((section, n), row) for n, row in numbered if isinstance(row, dict)]

    def sound_rows(self, section: str) -> list[tuple[Location, Row]]:
        return [(at, row) for at, row in self.rows(section) if at not in self.damaged]

    @cached_property
    def faults(self) -> list[Problem]:
        return [problem for _, problem in self._located_faults]

    @cached_property
    def damaged(self) -> set[Location]:
        return {at[:2] for at, _ in self._located_faults}

    @cached_property
    def _located_faults(self) -> list[tuple[Location, Problem]]:
        locations: list[Location] = []

        def line_of(location: Sequence[str | int]) -> int:
            locations.append(tuple(location))
            return self.line(location)

        problems = self.schema.problems(self.data, self.path, line_of)
        return [*zip(locations, problems, strict=True), *self._beyond_the_schema()]

    def _beyond_the_schema(self) -> Iterator[tuple[Location, Problem]]:
        for section, noun in EVERY_NOUN.items():
            first: dict[str, Location] = {}
            for at, row in self.rows(section):
                if isinstance(id := row.get("id"), str) and first.setdefault(id, at) != at:
                    line = self.line((*first[id], "id"))
                    message = f"the id {id} is also that of the {noun} on line {line}"
                    hint = "Join the two rows, or give one another id."
                    yield at, self.error((*at, "id"), "duplicate-id", message, hint)
                if section == GOALS and ("max" in row) == ("min" in row):
                    message, hint = "a goal needs either `max` or `min`", "Give it one of the two."
                    yield at, self.error(at, "goal-limit", message, hint)


_PARSED: WeakKeyDictionary[Document, Parsed] = WeakKeyDictionary()


def parsed(document: Document) -> Parsed:
    """Share one parse among a write and its checks, which halves its time at 10,000 rows."""
    if document not in _PARSED:
        _PARSED[document] = Parsed(document)
    return _PARSED[document]


def sound_data(document: Document) -> Row:
    """Copy a ledger's data, so that the caller may change it. A fault in its shape raises."""
    refuse(parsed(document).faults)
    return dict(json_text.mapped(parsed(document).data, lambda value: value))


def refuse(problems: Sequence[Problem]) -> None:
    if problems:
        first = min(problems)
        hint = first.hint or f"Correct line {first.line} of {first.path}."
        raise InvalidError(f"{first.path}:{first.line}: {first.message}", hint, sorted(problems))


class Ledger:
    """A ledger whose shape has been checked. Whoever changes `data` calls `touch`."""

    def __init__(self, store: Store, change: Change | None = None) -> None:
        self.path = layout.ledger_path(store)
        self.document = (change or store.tree).read(self.path)
        self.notices = change.notices if change else []
        self.now = store.now()
        self.sources = layout.allowed_sources(store)
        self.changed = False
        self.data = sound_data(self.document) if self.document else self._blank()

    def _blank(self) -> Row:
        head = {"version": VERSION, "updated_at": rows.stamp(self.now), "vitals": {}}
        return head | {section: [] for section in rows.NOUNS}

    @property
    def is_fig(self) -> bool:
        return "site" in self.data

    @cached_property
    def by_id(self) -> dict[str, dict[str, Row]]:
        return {name: {row["id"]: row for row in self.data[name]} for name in rows.NOUNS}

    def find(self, section: str, id: str, hint: str) -> Row:
        if row := self.by_id[section].get(id):
            return row
        hint = names.did_you_mean(id, self.by_id[section], 3).strip() or hint
        raise NotFoundError(f"there is no {rows.NOUNS[section]} {id!r}", hint)

    @cached_property
    def _by_topic(self) -> dict[str, dict[tuple[str, str], list[Row]]]:
        return {name: observations.by_topic(self.data[name]) for name in (BASELINES, WINDOWS)}

    def about(self, section: str, row: Row) -> list[Row]:
        """Find the baselines or the windows with this row's metric and subject."""
        return self._by_topic[section].get(topic(row), [])

    def baseline_like(self, row: Row) -> Row | None:
        key = series_key(row)
        return next((one for one in self.about(BASELINES, row) if series_key(one) == key), None)

    def baselines_of(self, window: Row) -> list[Row]:
        return [row for row in self.about(BASELINES, window) if observations.watches(window, row)]

    def windows_on(self, baseline: Row) -> list[Row]:
        return [row for row in self.about(WINDOWS, baseline) if observations.watches(row, baseline)]

    def verdicts(self, row: Row | None = None) -> list[observations.Verdict]:
        """Judge every goal, or those for this row's metric, subject and label."""
        every = self.data.get(GOALS, [])
        if row is None:
            return list(observations.verdicts(every, self.data[BASELINES]))
        related = (goal for goal in every if topic(goal) == topic(row))
        found = observations.verdicts(related, self.about(BASELINES, row))
        return [verdict for verdict in found if label_of(verdict.about) == label_of(row)]

    def warn_of_misses(self, judged: Iterable[observations.Verdict]) -> None:
        self.notices += at_most(
            [f"Warning: {one}." for one in judged if one.status == "missed"], 10
        )

    def add(self, section: str, row: Row) -> Row:
        if section in self._by_topic:
            self._by_topic[section].setdefault(topic(row), []).append(row)
        self.by_id[section][row["id"]] = row
        self.data[section].append(row)
        self.changed = True
        return row

    def touch(self, row: Row | None = None, at: str | None = None) -> None:
        self.changed = True
        if row is not None:
            row["updated_at"] = at or rows.stamp(self.now)

    def observe(self, baseline: Row, every: Sequence[Row]) -> None:
        """Give a baseline these observations and no others."""
        updated = observations.with_observations(baseline, every)
        if (label := label_of(baseline)) != label_of(updated):  # the old value's text held it
            updated |= rows.present(label=label)
        baseline.clear()
        baseline.update(updated)
        self.touch(baseline)
        if self.is_fig:
            for row in observations.mark_missing_field(self.about(BASELINES, baseline)):
                self.touch(row)

    def close(self, window: Row, **why: Any) -> None:
        window.update(status="closed", **why)
        self.touch(window)

    def close_rechecked(self, baseline: Row, new: Sequence[Row], early: bool = False) -> list[str]:
        """Close the windows that these new observations recheck, and give their ids."""
        closed = []
        for window in self.windows_on(baseline):
            if window["status"] != "closed" and (by := observations.rechecks(window, new, early)):
                self.close(window, rechecked_at=by[0]["observed_at"])
                closed.append(window["id"])
        return closed

    def save(self, change: Change) -> None:
        if not self.changed:
            return
        self.data["updated_at"] = rows.stamp(self.now)
        for window in self.data[WINDOWS]:  # other programs read the file, and not the clock
            window["status"] = rows.window_status(window, self.now)
        if self.document:
            text = json_text.rewrite(self.document.text, self.data)
            change.put(self.document.with_text(text).at(self.path))
        else:
            change.put_text(self.path, json_text.dump(self.data))


@contextmanager
def editing(store: Store, summary: str, options: WriteOptions) -> Iterator[tuple[Ledger, Change]]:
    """Open the ledger for one write. It is found under the lock, since a write may move it."""
    with store.change(summary, options) as change:
        ledger = Ledger(store, change)
        if ledger.document is None and ledger.path in layout.FIG_PATHS:
            message = f"{ledger.path} needs a site before its first row"
            raise NotFoundError(message, layout.NEEDS_SITE)
        yield ledger, change
        ledger.save(change)
