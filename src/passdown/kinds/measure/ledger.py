"""Read and change the ledger for one command."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any

from passdown.formats import json_text, names
from passdown.formats.document import Document
from passdown.formats.problems import NotFoundError
from passdown.kinds.measure import goals, layout, observations, rows
from passdown.kinds.measure.rows import BASELINES, GOALS, WINDOWS, Row, label_of, series_key, topic
from passdown.kinds.measure.shape import VERSION, parsed
from passdown.store.change import Change, WriteOptions
from passdown.store.store import Store


class Ledger:
    """A ledger whose shape has been checked. Whoever changes `data` calls `touch`."""

    def __init__(
        self, store: Store, path: str, document: Document | None, *, writes: bool = True
    ) -> None:
        self.path = path
        self.document = document
        self.now = store.now()
        self.sources = layout.allowed_sources(store)
        self.changed = False
        self.data: Row = self._blank()
        if document:
            shared = parsed(document).sound().data
            self.data = json_text.copy(shared) if writes else shared
        self._by_id: dict[str, dict[str, Row]] = {}

    @classmethod
    def read(cls, store: Store) -> "Ledger":
        """Open the ledger for a caller that changes nothing."""
        path = layout.ledger_path(store)
        return cls(store, path, store.tree.read(path), writes=False)

    def _blank(self) -> Row:
        head = {"version": VERSION, "updated_at": rows.stamp(self.now), "vitals": {}}
        return head | {section: [] for section in rows.NOUNS}

    @property
    def is_fig(self) -> bool:
        return "site" in self.data

    def by_id(self, section: str) -> dict[str, Row]:
        if section not in self._by_id:
            self._by_id[section] = {row["id"]: row for row in self.data[section]}
        return self._by_id[section]

    def find(self, section: str, id: str, hint: str) -> Row:
        if row := self.by_id(section).get(id):
            return row
        hint = names.did_you_mean(id, self.by_id(section), 3).strip() or hint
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

    def verdicts(self, row: Row | None = None) -> list[goals.Verdict]:
        """Judge every goal, or those for this row's metric, subject and label."""
        every = self.data.get(GOALS, [])
        if row is None:
            return list(goals.verdicts(every, self.data[BASELINES]))
        related = (goal for goal in every if topic(goal) == topic(row))
        found = goals.verdicts(related, self.about(BASELINES, row))
        return [verdict for verdict in found if label_of(verdict.about) == label_of(row)]

    def add(self, section: str, row: Row) -> Row:
        if section in self._by_topic:
            self._by_topic[section].setdefault(topic(row), []).append(row)
        self.by_id(section)[row["id"]] = row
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
            before = parsed(self.document)
            text = json_text.rewrite(self.document.text, self.data, old=before.data)
            change.put(after := self.document.with_text(text).at(self.path))
            if self.path == self.document.path:  # a move is judged as a new file
                parsed(after).follow(before)
        else:
            change.put_text(self.path, json_text.dump(self.data))


@contextmanager
def editing(store: Store, summary: str, options: WriteOptions) -> Iterator[tuple[Ledger, Change]]:
    """Open the ledger for one write. It is found under the lock, since a write may move it."""
    with store.change(summary, options) as change:
        path = layout.ledger_path(store)
        ledger = Ledger(store, path, change.read(path))
        if ledger.document is None and path in layout.FIG_PATHS:
            raise NotFoundError(f"{path} needs a site before its first row", layout.NEEDS_SITE)
        yield ledger, change
        ledger.save(change)
