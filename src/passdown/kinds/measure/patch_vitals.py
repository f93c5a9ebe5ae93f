"""Merge a patch's vitals: rows are upserted, and nothing is emptied."""

from datetime import datetime
from typing import Any

from passdown.kinds.measure import doubts, rows, vitals
from passdown.kinds.measure.ledger import Ledger
from passdown.kinds.measure.results import Report
from passdown.kinds.measure.rows import NEVER, UNAVAILABLE, Row, time_of, without


def apply_vitals(ledger: Ledger, patch: Row, report: Report) -> None:
    given, stored = patch.get("vitals", {}), ledger.data["vitals"]
    offered_at = _time(given, time_of(patch, "updated_at"))
    upsert = _Upsert(ledger, report, offered_at)
    for name, value in without(given, "observed_at", vitals.UNDATED_AT).items():
        upsert.value(stored, name, value, ("vitals", name), given)
    if upsert.newest != NEVER and not vitals.has_undated_rows(stored):
        stored.pop(vitals.UNDATED_AT, None)
    if upsert.newest > upsert.stored_at:
        # The snapshot's time moves on, and must not take along rows that nobody looked at.
        if vitals.has_undated_rows(stored) and stored.get("observed_at"):
            stored.setdefault(vitals.UNDATED_AT, stored["observed_at"])
        stored["observed_at"] = rows.stamp(upsert.newest)
        ledger.touch()


class _Upsert:
    """Adds or updates vitals. A row without an `observed_at` is as old as its snapshot."""

    def __init__(self, ledger: Ledger, report: Report, offered_at: datetime) -> None:
        self.ledger, self.report, self.offered_at = ledger, report, offered_at
        self.stored_at = time_of(ledger.data["vitals"], "observed_at")
        self.undated_at = time_of(ledger.data["vitals"], vitals.UNDATED_AT, "observed_at")
        self.newest = NEVER

    def value(self, holder: Row, key: str, given: Any, path: tuple[str, ...], beside: Row) -> None:
        """Merge one key into its holder. `beside` is the part of the patch that has the key."""
        stored, name = holder.get(key), ".".join(path)
        if given in (None, [], {}):
            if key not in holder:
                holder[key] = given
                self.ledger.touch()
        elif path == ("vitals", "gsc"):
            self._search_console(holder, given)
        elif isinstance(given, dict) and len(path) == 2 and isinstance(stored, dict | None):
            section = stored or {}
            for inner, item in given.items():
                self.value(section, inner, item, (*path, inner), section | given)
            if section:
                holder[key] = section
        elif vitals.are_rows(given) and vitals.are_rows(stored or []):
            if listed := self._rows(stored or [], given, path):
                holder[key] = listed
        elif stored and vitals.are_rows(stored):
            self.report.discard(name, "", "a patch does not replace a list of rows")
        elif stored != given:  # a bare value cannot carry a time, so it has the snapshot's
            seen = None if stored is None else {"observed_at": rows.stamp(self.stored_at)}
            offered = doubts.labels_of(beside) | {key: given}
            if self._is_observed(offered, path[:-1], name) and self._is_timely(seen, {}, name):
                holder[key] = given
                self._changed(None, {}, name, is_new=stored is None)

    def _is_observed(self, given: Row, path: tuple[str, ...], name: str, key: str = "") -> bool:
        if doubt := doubts.of_vitals(self.ledger.data, path, given):
            self.report.discard(name, key, doubt.message)
        return not doubt

    def _is_timely(self, stored: Row | None, given: Row, name: str, key: str = "") -> bool:
        when = _time(given, self.offered_at)
        if rows.is_future(when, self.ledger.now):
            self.report.discard(name, key, "it is dated in the future")
        elif stored is not None and NEVER < when < _time(stored, self.undated_at):
            self.report.discard(name, key, "the stored observation is newer")
        else:
            return True
        return False

    def _changed(self, row: Row | None, given: Row, name: str, is_new: bool) -> None:
        when = _time(given, self.offered_at)
        when = self.ledger.now if when == NEVER else when
        self.newest = max(self.newest, when)
        if row is not None:
            row["observed_at"] = rows.stamp(when)
        self.ledger.touch(row)
        self.report.note(name, is_new)

    def _differs(self, stored: Row, given: Row) -> bool:
        """Whether the given row has other content, or the same at a later time."""
        again = _time(given, self.offered_at) > _time(stored, self.stored_at)
        return again or stored | _content(given) != stored

    def _rows(self, stored: list[Row], given: list[Row], path: tuple[str, ...]) -> list[Row]:
        name, known = ".".join(path), vitals.keyed(stored)
        latest = {vitals.key_of(row): row for row in given}
        for row in given:
            key, source = vitals.key_of(row), row.get("source")
            old = known.get(key)
            if old is not None and not self._differs(old, row):
                continue
            if latest[key] is not row:
                self.report.discard(name, key, "a later row of the patch has the same key")
            elif vitals.lacks_source(path[1], row):
                self.report.discard(name, key, "its figures name no `tool`")
            elif source is not None and source not in self.ledger.sources:
                self.report.discard(name, key, f"it has the unlisted source {source!r}")
            elif not self._is_observed(doubts.labels_of(old or {}) | row, path, name, key):
                continue
            elif self._is_timely(old, row, name, key):
                if old is None:
                    stored.append({})
                target = stored[-1] if old is None else old
                self._archive_figures_not_in(row, target)
                target.update(_content(row))
                self._changed(target, row, f"{name}: {key}", is_new=old is None)
        return stored

    def _history_with(self, stored: Row) -> list[Row]:
        seen = vitals.dated(without(stored, "history"), self.ledger.data["vitals"])
        return [*(stored.get("history") or []), seen]

    def _archive_figures_not_in(self, given: Row, stored: Row) -> None:
        """Move figures that the given row lacks to `history`, so that they keep their date."""
        unseen = [key for key in vitals.figures(stored) if given.get(key) in (None, [], {})]
        is_later = _time(given, self.offered_at) != _time(stored, self.undated_at)
        if unseen and (is_later or given.keys() & unseen):
            stored["history"] = self._history_with(stored)
            for key in unseen:
                del stored[key]

    def _search_console(self, holder: Row, given: Row) -> None:
        stored, name = holder.get("gsc") or {}, "vitals.gsc"
        if stored | _content(given) == stored or not self._is_observed(given, ("gsc",), name):
            return
        had_figures = vitals.figures(stored)
        if not self._is_timely(stored if had_figures else None, given, name):
            return
        if given.get("status") == UNAVAILABLE and had_figures:
            stored = {"status": UNAVAILABLE, "history": self._history_with(stored)}
        else:
            self._archive_figures_not_in(given, stored)
        holder["gsc"] = stored | _content(given)
        self._changed(holder["gsc"], given, name, is_new=not stored)


def _time(row: Row, fallback: datetime) -> datetime:
    """When the row was observed, cut to the stored milliseconds so a repeat is not newer."""
    when = fallback if (own := time_of(row, "observed_at")) == NEVER else own
    return when.replace(microsecond=when.microsecond // 1000 * 1000)


def _content(row: Row) -> Row:
    return without(row, *vitals.STAMPS, "history")
