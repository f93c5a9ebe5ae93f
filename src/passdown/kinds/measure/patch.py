"""Merge a specialist's partial object into the ledger, and say what was left out."""

import json
from collections.abc import Mapping
from copy import deepcopy
from datetime import datetime
from typing import Any

from passdown.formats import names, times
from passdown.formats.document import Document
from passdown.formats.problems import ConflictError, InvalidError
from passdown.formats.text import without_fence
from passdown.kinds.measure import checks, observations, rows, vitals, writing
from passdown.kinds.measure.ledger import Ledger, Parsed, ledger_schema, refuse
from passdown.kinds.measure.observations import ambiguity, shown
from passdown.kinds.measure.results import Discarded
from passdown.kinds.measure.rows import (
    ACTIONS,
    BASELINES,
    NEVER,
    PRIORITIES,
    UNAVAILABLE,
    WINDOWS,
    Location,
    Row,
    time_of,
    without,
)

# Keys that carry no rows. The last three come back when a specialist returns its whole slice.
_ENVELOPE = ("version", "updated_at", "site", "market", "vitals", "path", "totals", "next_offset")
_BLANK: tuple[Any, ...] = (None, "", [], {})
_TIMES = ("at", "observed_at", "updated_at", "starts_at", "ends_at", "rechecked_at")
_NO_GOALS = "only `passdown measure goal` sets a goal"
_CLOSING = ("status", "rechecked_at", "drop_reason")


def _add_zones(value: Any) -> None:
    """Give each local time its zone, which the ledger's format requires."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list):
            _add_zones(item)
        elif key in _TIMES and ":" in str(item) and not times.is_time(item):
            value[key] = rows.stamp(moment) if (moment := times.parse_instant(item)) else item


class Report:
    """What a patch did, gathered for an Applied."""

    def __init__(self) -> None:
        self.added: list[str] = []
        self.updated: list[str] = []
        self.closed: list[str] = []
        self.discarded: list[Discarded] = []

    def note(self, id: str, is_new: bool) -> None:
        (self.added if is_new else self.updated).append(id)

    def discard(self, section: str, id: str, reason: str) -> None:
        self.discarded.append(Discarded(section, id, reason))


class Patch:
    def __init__(self, patch: Mapping[str, Any] | str, name: str) -> None:
        try:
            if not isinstance(patch, str):
                patch = json.dumps(dict(patch), indent=2, default=float)
        except (TypeError, ValueError, RecursionError) as cause:
            raise InvalidError(f"the patch is not JSON: {cause}", "Give a JSON object.") from None
        self.parsed = Parsed(Document.from_text(name, without_fence(patch)), is_patch=True)
        self.data = self.parsed.data
        self.report = Report()
        self.blanks = self._take_out_blanks()
        self._strip_ids_and_refuse_typos()
        _add_zones(self.data)
        refuse(self.parsed.faults)
        self.observed: dict[str, list[Row]] = {}  # the new observations, by baseline
        self.renamed: dict[str, str] = {}

    def _take_out_blanks(self) -> dict[Location, list[str]]:
        """Remove blank fields, which never replace anything, and return each row's."""
        for key in [key for key, value in self.data.items() if value is None]:
            del self.data[key]
        blanks: dict[Location, list[str]] = {}
        for section in (PRIORITIES, WINDOWS):
            for at, row in self.parsed.rows(section):
                blanks[at] = [key for key, value in row.items() if value in _BLANK]
                for key in blanks[at]:
                    del row[key]
        return blanks

    def _strip_ids_and_refuse_typos(self) -> None:
        """Trim ids and refuse misspelt fields, which would make the patch miss unseen."""
        for section in rows.NOUNS:
            for _, row in self.parsed.rows(section):
                if isinstance(row.get("id"), str):
                    row["id"] = row["id"].strip()
        typos = self.parsed.schema.misspellings(self.data)
        refuse([self.parsed.error(at, "misspelled-field", *s) for at, *s in typos if len(at) > 1])

    def apply(self, ledger: Ledger) -> Row:
        """Merge the patch into the ledger, and return the fields of an Applied."""
        self.ledger, self.earlier_vitals = ledger, deepcopy(ledger.data["vitals"])
        self._check_site()
        self._check_vitals()
        for key in without(self.data, *_ENVELOPE, *rows.NOUNS):
            alike = names.did_you_mean(key, rows.NOUNS).strip().replace("Did", "; did")
            reason = f"it is not a part of the ledger{alike}"
            self.report.discard(key, "", _NO_GOALS if key == rows.GOALS else reason)
        _apply_vitals(ledger, self.data, self.report)
        for at, row in self.parsed.rows(BASELINES):
            self._baseline(at, row)
        for at, row in self.parsed.rows(WINDOWS):
            self._window(at, row)
        for id, new in self.observed.items():
            self.report.closed += ledger.close_rechecked(ledger.by_id[BASELINES][id], new)
        self._priorities()
        self._actions()
        ledger.warn_of_misses(v for v in ledger.verdicts() if v.baseline.get("id") in self.observed)
        return vars(self.report)

    def _check_vitals(self) -> None:
        """Refuse invalid vitals. Search Console has its stored status unless one is given."""
        given, stored = self.data.get("vitals", {}), self.ledger.data["vitals"].get("gsc") or {}
        gsc = {"status": stored.get("status")} | (given.get("gsc") or {})
        refuse([self.parsed.error(*fault) for fault in vitals.faults(given | {"gsc": gsc})])

    def _check_site(self) -> None:
        stored, given = self.ledger.data.get("site"), self.data.get("site", {})
        market = given.get("market") or self.data.get("market") or {}
        if stored is None:
            if given:
                self.report.discard("site", "", "only `passdown measure init` sets the site")
            return
        other_host = given.get("host", stored["host"]).lower() != stored["host"].lower()
        other_market = isinstance(market, dict) and stored["market"] | market != stored["market"]
        if other_host or other_market:
            message = f"{self.parsed.path} is for another site or market than {self.ledger.path}"
            raise ConflictError(message, "Compare its `site` with `passdown measure show`.")
        for key, value in without(given, "host", "market").items():
            if stored.get(key) != value:
                self.report.discard("site", key, "a patch does not change the site")

    def _require_fields(self, at: Location, row: Row) -> None:
        """Refuse a new row that lacks a field which the format requires."""
        needed = ledger_schema().definition["properties"][at[0]]["items"]["required"]
        if missing := [key for key in needed if key not in row and key != "id"]:
            message = f"this {rows.NOUNS[str(at[0])]} is new, and lacks `{'`, `'.join(missing)}`"
            hint = "Add that, or correct the row's id."
            refuse([self.parsed.error(at, "missing-field", message, hint)])

    def _baseline(self, at: Location, given: Row) -> None:
        ledger = self.ledger
        stored = ledger.by_id[BASELINES].get(given.get("id", ""))
        if stored is None:
            self._require_fields(at, given)
            stored = ledger.baseline_like(given)
        id: str = (stored or given).get("id") or observations.new_id(given, ledger.by_id[BASELINES])
        if stored and rows.series_key(stored | given) != rows.series_key(stored):
            return self.report.discard(BASELINES, id, f"that id is {rows.title(stored)}")
        if not stored and ledger.is_fig and observations.lacks_label(given):
            reason = "a speed metric needs a `label`, Lab or Field"
            return self.report.discard(BASELINES, id, reason)
        self.renamed[given.get("id", id)] = id
        kept = observations.of(stored or {})
        new = self._new_observations(id, (stored or given)["metric"], given, kept)
        if not new:
            return None
        if any(map(observations.has_value, new)):
            for one in filter(observations.is_invented, kept):
                reason = f"the stored value {shown(one['value'])} had no source or time"
                self.report.discard(BASELINES, id, reason)
            kept = [one for one in kept if not observations.is_invented(one)]
        self.report.note(id, is_new=stored is None)
        row = stored or ledger.add(BASELINES, {"id": id} | without(given, "receipt", "history"))
        ledger.observe(row, [*new, *kept])  # at the same instant, the stored value stays in front
        offered = observations.identity(given)
        if offered == observations.identity(row):
            own = ("id", "metric", "query_or_url", "updated_at", "history", "field")
            extras = without(given, *observations.KEYS, *own)
            row.update({key: value for key, value in extras.items() if value not in _BLANK})
        elif observations.has_value(given) and offered in map(observations.identity, new):
            value = shown(given["value"])
            reason = f"{value} is no newer than the stored value; it went to `history`"
            self.report.discard(BASELINES, id, reason)
        self.observed.setdefault(id, []).extend(new)
        return None

    def _new_observations(self, id: str, metric: str, given: Row, kept: list[Row]) -> list[Row]:
        known, new = set(map(observations.identity, kept)), []
        ledger, offered = self.ledger, observations.of(given)
        if not offered:
            self.report.discard(BASELINES, id, "it holds no observation")
        for one in offered:
            if (identity := observations.identity(one)) in known:
                continue
            known.add(identity)
            doubt = checks.doubt_about_value(ledger.data, ledger.sources, metric, one, ledger.now)
            if fault := doubt.message if doubt else ambiguity(one.get("value")):
                self.report.discard(BASELINES, id, f"the value {shown(one.get('value'))} {fault}")
                continue
            if "receipt" in one:
                self.report.discard(BASELINES, id, "a receipt comes only from `run` or `--from`")
            new.append(without(one, "receipt"))
        return new

    def _time(self, row: Row) -> datetime:
        own = time_of(row, "updated_at", "observed_at")
        when = time_of(self.data, "updated_at") if own == rows.NEVER else own
        return rows.NEVER if rows.is_future(when, self.ledger.now) else when

    def _is_stale(self, section: str, stored: Row, given: Row) -> bool:
        stale = rows.NEVER < self._time(given) < time_of(stored, "updated_at", "observed_at")
        if stale:
            self.report.discard(section, stored["id"], "the stored row is newer")
        return stale

    def _update(self, at: Location, stored: Row, given: Row) -> None:
        section, fields = str(at[0]), without(given, "id", "updated_at", "history")
        for key in self.blanks[at]:
            if stored.get(key) not in _BLANK:
                self.report.discard(section, stored["id"], f"a patch does not blank `{key}`")
        if stored | fields != stored and not self._is_stale(section, stored, given):
            newer = self._time(given) > time_of(stored, "updated_at")
            stored.update(fields)
            self.ledger.touch(stored, rows.stamp(self._time(given)) if newer else None)
            self.report.note(stored["id"], is_new=False)

    def _add(self, at: Location, row: Row) -> Row:
        self._require_fields(at, row)
        self.ledger.add(str(at[0]), row)
        when = self._time(row)
        self.ledger.touch(row, None if when == rows.NEVER else rows.stamp(when))
        self.report.note(row["id"], is_new=True)
        return row

    def _priorities(self) -> None:
        offered: dict[str, tuple[Location, Row]] = {}
        for at, given in self.parsed.rows(PRIORITIES):
            id = given.get("id") or writing.priority_id(given.get("summary", ""))
            if offered.setdefault(id, (at, given))[0] != at:
                self.report.discard(PRIORITIES, id, "the patch has this summary twice")
        for id, (at, given) in offered.items():
            if stored := self.ledger.by_id[PRIORITIES].get(id):
                self._update(at, stored, given)
            else:
                self._add(at, {"id": id} | given | {"status": given.get("status", "open")})

    def _window(self, at: Location, given: Row) -> None:
        fields = without(given, *_CLOSING)
        id = given.get("id") or f"win:{names.short_hash(repr(sorted(fields.items())), 8)}"
        stored = self.ledger.by_id[WINDOWS].get(id)
        if stored and stored["status"] == "closed":
            if stored | without(given, "updated_at", "rechecked_at") != stored:
                self.report.discard(WINDOWS, id, "it is closed, and stays as it is")
            return
        if stored and rows.series_key(stored | fields) != rows.series_key(stored):
            self.report.discard(WINDOWS, id, f"that id watches {rows.title(stored)}")
            return
        if stored and rows.is_postponed(stored, stored | fields, self.ledger.now):
            self.report.discard(WINDOWS, id, "it is due, and a later `ends_at` is no recheck")
            del fields["ends_at"]
        # The clock decides between open and due, so only `closed` asks for anything.
        closing = given.get("status") == "closed"
        if stored:
            self._update(at, stored, {} if closing else fields)
        window = stored or self._add(at, {"id": id} | fields | {"status": "open"})
        if time_of(window, "ends_at") < time_of(window, "starts_at"):
            refuse([self.parsed.error(at, "backward-window", f"{id} would end before it starts")])
        if closing:
            self._close(window)

    def _close(self, window: Row) -> None:
        if at := self._recheck(window):
            self.ledger.close(window, rechecked_at=at)
            self.report.closed.append(window["id"])
        else:
            reason = "it closes only through a recheck or `passdown measure window drop`"
            self.report.discard(WINDOWS, window["id"], reason)

    def _recheck(self, window: Row) -> str | None:
        """Say when a baseline, or else a row of the vitals, rechecked the window."""
        for baseline in self.ledger.baselines_of(window):
            new = self.observed.get(baseline["id"], [])
            if found := observations.first_recheck(window, baseline, new):
                return str(found["observed_at"])
        seen = vitals.recheck(window, self.earlier_vitals, self.ledger.data["vitals"])
        return rows.stamp(seen) if seen else None

    def _actions(self) -> None:
        known, offered = self.ledger.by_id[ACTIONS], {}
        for at, given in self.parsed.rows(ACTIONS):
            id = given.get("id") or f"act:{names.short_hash(repr(sorted(given.items())), 8)}"
            row = {"id": id} | given
            if references := row.get("evidence_refs"):
                row["evidence_refs"] = [self.renamed.get(name, name) for name in references]
            if id in known:
                offered[id] = known[id]
                if known[id] | row != known[id]:
                    self.report.discard(ACTIONS, id, "a logged action is never rewritten")
                continue
            self._require_fields(at, row)
            if fault := writing.action_fault(self.ledger, row):
                self.report.discard(ACTIONS, id, fault[0])
            else:
                offered[id] = row
        # The patch's rows lead among equal times, so that a second run finds the same order.
        newest = rows.newest_actions((offered | known).values())
        kept = {row["id"] for row in newest}
        for id in (id for id in offered if id not in known):
            if id in kept:
                self.ledger.data[ACTIONS] = newest
                self.ledger.touch()
                self.report.note(id, is_new=True)
            else:
                self.report.discard(ACTIONS, id, f"it is older than the newest {len(kept)}")


def _apply_vitals(ledger: Ledger, patch: Row, report: Report) -> None:
    given, stored = patch.get("vitals", {}), ledger.data["vitals"]
    offered_at = _seen_at(given, time_of(patch, "updated_at"))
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
            offered = checks.labels_of(beside) | {key: given}
            if self._is_observed(offered, path[:-1], name) and self._is_timely(seen, {}, name):
                holder[key] = given
                self._changed(None, {}, name, is_new=stored is None)

    def _is_observed(self, given: Row, path: tuple[str, ...], name: str, key: str = "") -> bool:
        if doubt := checks.doubt_about_vitals(self.ledger.data, path, given):
            self.report.discard(name, key, doubt.message)
        return not doubt

    def _is_timely(self, stored: Row | None, given: Row, name: str, key: str = "") -> bool:
        when = _seen_at(given, self.offered_at)
        if rows.is_future(when, self.ledger.now):
            self.report.discard(name, key, "it is dated in the future")
        elif stored is not None and NEVER < when < _seen_at(stored, self.undated_at):
            self.report.discard(name, key, "the stored observation is newer")
        else:
            return True
        return False

    def _changed(self, row: Row | None, given: Row, name: str, is_new: bool) -> None:
        when = _seen_at(given, self.offered_at)
        when = self.ledger.now if when == NEVER else when
        self.newest = max(self.newest, when)
        if row is not None:
            row["observed_at"] = rows.stamp(when)
        self.ledger.touch(row)
        self.report.note(name, is_new)

    def _differs(self, stored: Row, given: Row) -> bool:
        """Tell whether the given row has other content, or the same at a later time."""
        again = _seen_at(given, self.offered_at) > _seen_at(stored, self.stored_at)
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
            elif not self._is_observed(checks.labels_of(old or {}) | row, path, name, key):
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
        is_later = _seen_at(given, self.offered_at) != _seen_at(stored, self.undated_at)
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


def _seen_at(row: Row, fallback: datetime) -> datetime:
    """Say when the row was observed, cut to the stored milliseconds so a repeat is not newer."""
    when = fallback if (own := time_of(row, "observed_at")) == NEVER else own
    return when.replace(microsecond=when.microsecond // 1000 * 1000)


def _content(row: Row) -> Row:
    return without(row, *vitals.STAMPS, "history")
