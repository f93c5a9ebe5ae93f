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
from passdown.kinds.measure import doubts, observations, rows, vitals, writing
from passdown.kinds.measure.ledger import Ledger
from passdown.kinds.measure.patch_vitals import apply_vitals
from passdown.kinds.measure.results import Report
from passdown.kinds.measure.rows import (
    ACTIONS,
    BASELINES,
    PRIORITIES,
    WINDOWS,
    Row,
    time_of,
    without,
)
from passdown.kinds.measure.shape import Parsed, ledger_schema, patch_schema, refuse
from passdown.kinds.measure.values import ambiguity, shown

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


class Patch:
    def __init__(self, patch: Mapping[str, Any] | str, name: str) -> None:
        try:
            if not isinstance(patch, str):
                patch = json.dumps(dict(patch), indent=2, default=float)
        except (TypeError, ValueError, RecursionError) as cause:
            raise InvalidError(f"the patch is not JSON: {cause}", "Give a JSON object.") from None
        self.parsed = Parsed(Document.from_text(name, without_fence(patch)))
        self.data = self.parsed.data
        self.report = Report()
        self.blanks = self._take_out_blanks()
        self._strip_ids_and_refuse_typos()
        _add_zones(self.data)
        self.parsed.sound(patch_schema())
        self.observed: dict[str, list[Row]] = {}  # the new observations, by baseline
        self.renamed: dict[str, str] = {}

    def _take_out_blanks(self) -> dict[rows.Location, list[str]]:
        """Remove blank fields, which never replace anything, and return each row's."""
        for key in [key for key, value in self.data.items() if value is None]:
            del self.data[key]
        blanks: dict[rows.Location, list[str]] = {}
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
        typos = patch_schema().misspellings(self.data)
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
        apply_vitals(ledger, self.data, self.report)
        for at, row in self.parsed.rows(BASELINES):
            self._baseline(at, row)
        for at, row in self.parsed.rows(WINDOWS):
            self._window(at, row)
        for id, new in self.observed.items():
            self.report.closed += ledger.close_rechecked(ledger.by_id(BASELINES)[id], new)
        self._priorities()
        self._actions()
        return vars(self.report)

    def missed_goals(self) -> list[str]:
        """A warning for each baseline that the patch observed and that misses its goal."""
        verdicts = self.ledger.verdicts()
        return writing.missed_goals(v for v in verdicts if v.baseline.get("id") in self.observed)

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

    def _require_fields(self, at: rows.Location, row: Row) -> None:
        """Refuse a new row that lacks a field which the format requires."""
        needed = ledger_schema().definition["properties"][at[0]]["items"]["required"]
        if missing := [key for key in needed if key not in row and key != "id"]:
            message = f"this {rows.NOUNS[str(at[0])]} is new, and lacks `{'`, `'.join(missing)}`"
            hint = "Add that, or correct the row's id."
            refuse([self.parsed.error(at, "missing-field", message, hint)])

    def _baseline(self, at: rows.Location, given: Row) -> None:
        ledger = self.ledger
        stored = ledger.by_id(BASELINES).get(given.get("id", ""))
        if stored is None:
            self._require_fields(at, given)
            stored = ledger.baseline_like(given)
        id: str = (stored or given).get("id") or observations.new_id(given, ledger.by_id(BASELINES))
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
        offered = observations.of(given)
        if not offered:
            self.report.discard(BASELINES, id, "it holds no observation")
        for one in offered:
            if (identity := observations.identity(one)) in known:
                continue
            known.add(identity)
            fault = observations.fault(one, self.ledger.sources, self.ledger.now)
            doubt = doubts.of_observation(self.ledger.data, metric, one)
            if fault := fault or (doubt.message if doubt else ambiguity(one.get("value"))):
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

    def _update(self, at: rows.Location, stored: Row, given: Row) -> None:
        section, fields = str(at[0]), without(given, "id", "updated_at", "history")
        for key in self.blanks[at]:
            if stored.get(key) not in _BLANK:
                self.report.discard(section, stored["id"], f"a patch does not blank `{key}`")
        if stored | fields != stored and not self._is_stale(section, stored, given):
            newer = self._time(given) > time_of(stored, "updated_at")
            stored.update(fields)
            self.ledger.touch(stored, rows.stamp(self._time(given)) if newer else None)
            self.report.note(stored["id"], is_new=False)

    def _add(self, at: rows.Location, row: Row) -> Row:
        self._require_fields(at, row)
        self.ledger.add(str(at[0]), row)
        when = self._time(row)
        self.ledger.touch(row, None if when == rows.NEVER else rows.stamp(when))
        self.report.note(row["id"], is_new=True)
        return row

    def _priorities(self) -> None:
        offered: dict[str, tuple[rows.Location, Row]] = {}
        for at, given in self.parsed.rows(PRIORITIES):
            id = given.get("id") or writing.priority_id(given.get("summary", ""))
            if offered.setdefault(id, (at, given))[0] != at:
                self.report.discard(PRIORITIES, id, "the patch has this summary twice")
        for id, (at, given) in offered.items():
            if stored := self.ledger.by_id(PRIORITIES).get(id):
                self._update(at, stored, given)
            else:
                self._add(at, {"id": id} | given | {"status": given.get("status", "open")})

    def _window(self, at: rows.Location, given: Row) -> None:
        fields = without(given, *_CLOSING)
        id = given.get("id") or f"win:{names.short_hash(repr(sorted(fields.items())), 8)}"
        stored = self.ledger.by_id(WINDOWS).get(id)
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
        """When a baseline, or else a row of the vitals, rechecked the window."""
        for baseline in self.ledger.baselines_of(window):
            found = observations.rechecks(window, observations.of(baseline))
            new = self.observed.get(baseline["id"], [])
            if found := found or observations.rechecks(window, new, early=True):
                return str(found[0]["observed_at"])
        seen = vitals.recheck(window, self.earlier_vitals, self.ledger.data["vitals"])
        return rows.stamp(seen) if seen else None

    def _actions(self) -> None:
        known, offered = self.ledger.by_id(ACTIONS), {}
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
