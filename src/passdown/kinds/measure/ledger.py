"""Parse the ledger, find the faults in its shape, and change it for one command."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

from passdown.formats import json_text, names, schema
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, NotFoundError, Problem, error, invalid, warning
from passdown.kinds.measure import kind, observations, rows, vitals
from passdown.kinds.measure.observations import is_sound
from passdown.kinds.measure.rows import BASELINES, GOALS, WINDOWS, Location, Row, label_of, time_of
from passdown.store.change import Change, WriteOptions
from passdown.store.store import Store

VERSION = 1
SCHEMA = schema.packaged("passdown.kinds.measure", "ledger")


class Rows:
    """A ledger's well-formed rows, found by their id or by what they measure."""

    def __init__(self, data: Row) -> None:
        self.data = data
        self.is_fig = "site" in data

    @cached_property
    def by_id(self) -> dict[str, dict[str, Row]]:
        return {name: {r["id"]: r for r in self.data.get(name, ())} for name in rows.EVERY_NOUN}

    @cached_property
    def _by_topic(self) -> dict[str, dict[tuple[str, str], list[Row]]]:
        sections = (BASELINES, WINDOWS, GOALS)
        return {name: observations.by_topic(self.data.get(name, ())) for name in sections}

    def about(self, section: str, row: Row) -> list[Row]:
        """Find the baselines, windows or goals with this row's metric and subject."""
        return self._by_topic[section].get(rows.topic(row), [])

    def like(self, section: str, row: Row) -> Row | None:
        """Find the one that has this row's label too."""
        return next((r for r in self.about(section, row) if label_of(r) == label_of(row)), None)

    def baselines_of(self, window: Row) -> list[Row]:
        return [r for r in self.about(BASELINES, window) if label_of(window) in ("", label_of(r))]

    def windows_on(self, baseline: Row) -> list[Row]:
        return [r for r in self.about(WINDOWS, baseline) if label_of(r) in ("", label_of(baseline))]

    def lacks_label(self, row: Row) -> bool:
        """Tell whether it is a site's speed figure that says neither Lab nor Field."""
        return self.is_fig and rows.is_speed(row["metric"]) and not label_of(row)

    def recheck(self, window: Row, before: "Rows") -> datetime | None:
        """Find when the window's metric was last seen: from its end on, or anew from its start."""
        known = set(before._sightings(window))
        since = {True: time_of(window, "ends_at"), False: time_of(window, "starts_at")}
        found = (seen[0] for seen in self._sightings(window) if seen[0] >= since[seen in known])
        return max(found, default=None)

    def _sightings(self, window: Row) -> Iterator[tuple[datetime, Any, Any]]:
        for baseline in self.baselines_of(window):
            yield from map(observations.identity, filter(is_sound, observations.of(baseline)))
        yield from ((at, None, None) for at in vitals.sightings(window, self.data["vitals"]))


class Source:
    """A ledger or a patch with its lines. A newer version, or no object, raises InvalidError."""

    def __init__(self, document: Document) -> None:
        self.path = document.path
        self.data: Row = json_text.load(document.text, self.path)
        self.line = json_text.Lines(document.text)
        if not isinstance(self.data, dict):
            raise invalid(self.path, self.line(()), "bad-type", "the file must hold a JSON object")
        version = self.data.get("version", VERSION)
        if json_text.is_number(version) and version > VERSION:
            message = f"version {version} is newer than {VERSION}, the one that Passdown knows"
            hint = "Upgrade Passdown. It never rewrites a newer file."
            raise invalid(self.path, self.line(["version"]), "newer-version", message, hint)
        self.damaged: set[Location] = set()  # the rows, and the parts of the vitals, with a fault

    def error(self, at: Location, code: str, message: str, hint: str = "") -> Problem:
        return error(self.path, self.line(at), code, message, hint)

    def warning(self, at: Location, code: str, message: str, hint: str = "") -> Problem:
        return warning(self.path, self.line(at), code, message, hint)

    def rows(self, section: str) -> list[tuple[Location, Row]]:
        listed = self.data.get(section)
        numbered = enumerate(listed if isinstance(listed, list) else ())
        return [((section, n), row) for n, row in numbered if isinstance(row, dict)]

    def _damage(self, at: Sequence[str | int]) -> int:
        """Note that this place has a fault, and give its line."""
        self.damaged.add(tuple(at[:2]))
        return self.line(at)

    def find_faults(self, shape: schema.Schema) -> Iterator[Problem]:
        yield from shape.problems(self.data, self.path, self._damage)
        for section, noun in rows.EVERY_NOUN.items():
            first: dict[str, Location] = {}
            for at, row in self.rows(section):
                if isinstance(id := row.get("id"), str) and first.setdefault(id, at) != at:
                    line = self.line((*first[id], "id"))
                    message = f"the id {id} is also that of the {noun} on line {line}"
                    hint = "Join the two rows, or give one another id."
                    yield error(self.path, self._damage((*at, "id")), "duplicate-id", message, hint)
                if section == GOALS and ("max" in row) == ("min" in row):
                    message, hint = "a goal needs either `max` or `min`", "Give it one of the two."
                    yield error(self.path, self._damage(at), "goal-limit", message, hint)


class Parsed(Source):
    """A ledger with its faults, and the rows that have none."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.faults = list(self.find_faults(SCHEMA))
        self.sound_rows = {
            section: [(at, row) for at, row in self.rows(section) if at not in self.damaged]
            for section in rows.EVERY_NOUN
        }
        listed = {name: [row for _, row in found] for name, found in self.sound_rows.items()}
        is_whole = not any(at[:1] == ("vitals",) for at in self.damaged)
        snapshot = self.data.get("vitals", {}) if is_whole else {}
        self.sound = Rows(self.data | listed | {"vitals": snapshot})


# A write and its checks share one parse of each version, which halves its time at 10,000 rows.
parsed = lru_cache(maxsize=2)(Parsed)


def blank(path: str) -> Document:
    """Give the ledger that a missing file stands for."""
    head = {"version": VERSION, "updated_at": rows.stamp(rows.NEVER), "vitals": {}}
    return Document.from_text(path, json_text.dump(head | {name: [] for name in rows.NOUNS}))


def sound_data(document: Document) -> Row:
    """Copy a ledger's data, so that the caller may change it. A fault in its shape raises."""
    refuse(parsed(document).faults)
    return dict(json.loads(document.text, parse_float=Decimal))


def refuse(problems: Sequence[Problem]) -> None:
    if problems:
        first = min(problems)
        hint = first.hint or f"Correct line {first.line} of {first.path}."
        raise InvalidError(f"{first.path}:{first.line}: {first.message}", hint, sorted(problems))


class Ledger(Rows):
    """The ledger in use, whose shape has been checked. `save` writes what changed in `data`."""

    def __init__(self, store: Store, change: Change | None = None) -> None:
        self.path = kind.ledger_path(store)
        self.document = (change or store.tree).read(self.path) or blank(self.path)
        self.saved = parsed(self.document)
        self.notify = (change.notices if change else []).append
        self.now = store.now()
        self.sources = kind.allowed_sources(store)
        super().__init__(sound_data(self.document))

    def find(self, section: str, id: str, hint: str) -> Row:
        if row := self.by_id[section].get(id):
            return row
        hint = names.did_you_mean(id, self.by_id[section], 3).strip() or hint
        raise NotFoundError(f"there is no {rows.NOUNS[section]} {id!r}", hint)

    def add(self, section: str, row: Row) -> Row:
        if section in self._by_topic:
            self._by_topic[section].setdefault(rows.topic(row), []).append(row)
        self.by_id[section][row["id"]] = row
        self.data.setdefault(section, []).append(row)
        return row

    def touch(self, row: Row, **fields: Any) -> None:
        """Set these fields on a row, and date it."""
        row.update(fields, updated_at=fields.get("updated_at", rows.stamp(self.now)))

    def observe(self, baseline: Row, every: Sequence[Row]) -> list[str]:
        """Give a baseline these observations, and list the unsourced values that had to go."""
        updated = observations.with_observations(baseline, every)
        if (label := label_of(baseline)) != label_of(updated):  # the old value's text held it
            updated |= rows.present(label=label)
        baseline.clear()
        baseline.update(updated)
        self.touch(baseline)
        if self.is_fig:
            observations.mark_missing_field(self.about(BASELINES, baseline))
        invented = filter(observations.is_invented, every) if is_sound(baseline) else ()
        return [observations.shown(one["value"]) for one in invented]

    def close_rechecked(self, baseline: Row, new: Sequence[Row], early: bool = False) -> list[str]:
        """Close the windows that ended, or with `early` began, before a new value. List them."""
        closed = []
        for window in self.windows_on(baseline):
            since = time_of(window, "starts_at" if early else "ends_at")
            later = [one for one in new if is_sound(one) and observations.observed_at(one) >= since]
            if later and window["status"] != "closed":
                self.touch(window, status="closed", rechecked_at=later[0]["observed_at"])
                closed.append(window["id"])
        return closed

    def save(self, change: Change) -> None:
        if self.data == self.saved.data:
            return
        self.data["updated_at"] = rows.stamp(self.now)
        for window in self.data[WINDOWS]:  # other programs read the file, and not the clock
            window["status"] = rows.window_status(window, self.now)
        if change.read(self.document.path):
            text = json_text.rewrite(self.document.text, self.data)
            change.put(self.document.with_text(text).at(self.path))
        else:
            change.put_text(self.path, json_text.dump(self.data))


@contextmanager
def editing(store: Store, summary: str, options: WriteOptions) -> Iterator[tuple[Ledger, Change]]:
    """Open the ledger for one write. It is found under the lock, since a write may move it."""
    with store.change(summary, options) as change:
        ledger = Ledger(store, change)
        if ledger.path in kind.FIG_PATHS and not change.read(ledger.path):
            message = f"{ledger.path} needs a site before its first row"
            raise NotFoundError(message, kind.NEEDS_SITE)
        yield ledger, change
        ledger.save(change)
