"""Merge a specialist's partial object into the ledger, and say what was left out."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from passdown.formats import names, times
from passdown.formats.document import Document
from passdown.formats.merge_values import Path
from passdown.formats.problems import ConflictError, InvalidError
from passdown.formats.schema import Schema
from passdown.formats.text import without_fence
from passdown.kinds.measure import checks, observations, reading, rows, vitals, writing
from passdown.kinds.measure.checks import Doubt
from passdown.kinds.measure.ledger import SCHEMA, Ledger, Source, refuse
from passdown.kinds.measure.observations import identity, shown
from passdown.kinds.measure.results import Discarded
from passdown.kinds.measure.rows import (
    ACTIONS,
    BASELINES,
    NEVER,
    PRIORITIES,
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
# The ledger's schema, with nothing required.
_PARTIAL = json.loads(json.dumps(SCHEMA.definition), object_hook=lambda o: without(o, "required"))


def _tidy(value: Any) -> None:
    """Give each local time its zone, which the format requires, and trim each id."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if isinstance(item, dict | list):
            _tidy(item)
        elif key == "id" and isinstance(item, str):
            value[key] = item.strip()
        elif key in _TIMES and ":" in str(item) and not times.is_time(item):
            value[key] = rows.stamp(moment) if (moment := times.parse_instant(item)) else item


class Patch(Source):
    """A partial ledger that has been tidied and checked. A malformed one raises InvalidError."""

    def __init__(self, patch: Mapping[str, Any] | str, name: str) -> None:
        try:
            if not isinstance(patch, str):
                patch = json.dumps(dict(patch), indent=2, default=float)
        except (TypeError, ValueError, RecursionError) as cause:
            raise InvalidError(f"the patch is not JSON: {cause}", "Give a JSON object.") from None
        super().__init__(Document.from_text(name, without_fence(patch)))
        self.data = {key: value for key, value in self.data.items() if value is not None}
        self.blanks: dict[Location, list[str]] = {}  # fields, which never replace anything
        for at, row in (*self.rows(PRIORITIES), *self.rows(WINDOWS)):
            self.blanks[at] = [key for key, value in row.items() if value in _BLANK]
            for key in self.blanks[at]:
                del row[key]
        _tidy(self.data)
        typos = SCHEMA.misspellings(self.data)  # which would make the patch miss unseen
        refuse([self.error(at, "misspelled-field", *said) for at, *said in typos if len(at) > 1])
        refuse(list(self.find_faults(Schema(_PARTIAL, name))))


class _Offer(NamedTuple):
    """One row of a patch. `stored` is the ledger's row with its id, or else empty."""

    section: str
    id: str
    given: Row
    stored: Row
    at: Location


class Merge:
    """Applies a patch. `report` gathers the fields of an Applied."""

    def __init__(self, ledger: Ledger, patch: Patch) -> None:
        self.ledger, self.patch = ledger, patch
        self.report: Row = {"added": [], "updated": [], "closed": [], "discarded": []}
        self.observed = defaultdict[str, list[Row]](list)  # the new observations, by baseline
        self.renamed: dict[str, str] = {}

    def note(self, id: str, is_new: bool) -> None:
        self.report["added" if is_new else "updated"].append(id)

    def discard(self, section: str, id: str, reason: str) -> None:
        self.report["discarded"].append(Discarded(section, id, reason))

    def _leave_out(self, offer: _Offer, reason: str) -> None:
        self.discard(offer.section, offer.id, reason)

    def run(self) -> Row:
        ledger = self.ledger
        self._check_site()
        for key in without(self.patch.data, *_ENVELOPE, *rows.NOUNS):
            alike = names.did_you_mean(key, rows.NOUNS).strip().replace("Did", "; did")
            reason = f"it is not a part of the ledger{alike}"
            self.discard(key, "", _NO_GOALS if key == rows.GOALS else reason)
        _Vitals(self).run()
        self._each(BASELINES, self._baseline)
        self._each(WINDOWS, self._window)
        observed = [ledger.by_id[BASELINES][id] for id in self.observed]
        for row in observed:
            self.report["closed"] += ledger.close_rechecked(row, self.observed[row["id"]])
        self._each(PRIORITIES, lambda offer: self._upsert(offer, offer.given))
        self._each(ACTIONS, self._action)
        writing.warn_of_misses(ledger, (reading.goal_of(ledger, row) for row in observed))
        return self.report

    def _check_site(self) -> None:
        stored, given = self.ledger.data.get("site", {}), self.patch.data.get("site", {})
        market = given.get("market") or self.patch.data.get("market")
        if stored and (
            given.get("host", stored["host"]).lower() != stored["host"].lower()
            or (isinstance(market, dict) and stored["market"] | market != stored["market"])
        ):
            message = f"{self.patch.path} is for another site or market than {self.ledger.path}"
            raise ConflictError(message, "Compare its `site` with `passdown measure show`.")
        unread = without(given, "host", "market") if stored else given
        if stored | unread != stored:
            self.discard("site", "", "only `passdown measure init` sets the site")

    def _each(self, section: str, merge: Callable[[_Offer], object]) -> None:
        """Match each row of a section with the ledger's, and hand the two to `merge`."""
        known, seen, offered = self.ledger.by_id[section], set(), self.patch.rows(section)
        if section == ACTIONS:  # newest first, so that none is added and then trimmed
            offered.sort(key=lambda found: time_of(found[1], "at"), reverse=True)
        for at, given in offered:
            id = self._id_of(section, given)
            offer = _Offer(section, id, given, stored := known.get(id, {}), at)
            measures = stored and section in (BASELINES, WINDOWS)
            if measures and rows.series_key(stored | given) != rows.series_key(stored):
                self._leave_out(offer, f"that id is {rows.title(stored)}")
            elif id in seen and section != BASELINES:
                self._leave_out(offer, "the patch has this row twice")
            else:
                self._require_fields(offer)
                merge(offer)
            seen.add(id)

    def _id_of(self, section: str, given: Row) -> str:
        """Give the row's id, or else one that the same row gets in every patch."""
        id: str = given.get("id", "")
        if section == BASELINES and id not in self.ledger.by_id[section] and "metric" in given:
            id = (self.ledger.like(section, given) or given).get("id", "")
            return id or observations.new_id(given, self.ledger.by_id[section])
        if section == PRIORITIES:
            return id or writing.priority_id(given.get("summary", ""))
        content = repr(sorted(without(given, *_CLOSING).items()))
        return id or f"{rows.NOUNS[section][:3]}:{names.short_hash(content, 8)}"

    def _require_fields(self, offer: _Offer) -> None:
        """Refuse a new row that lacks a field which the format requires."""
        needed = SCHEMA.definition["properties"][offer.section]["items"]["required"]
        if missing := [k for k in needed if k not in ("id", "status", *offer.given, *offer.stored)]:
            message = f"this {rows.NOUNS[offer.section]} is new, and lacks `{'`, `'.join(missing)}`"
            hint = "Add that, or correct the row's id."
            refuse([self.patch.error(offer.at, "missing-field", message, hint)])

    def _baseline(self, offer: _Offer) -> None:
        ledger, (_, id, given, stored, _) = self.ledger, offer
        if not stored and ledger.lacks_label(given):
            return self._leave_out(offer, "a speed metric needs a `label`, Lab or Field")
        self.renamed[given.get("id", id)] = id
        if not (new := self._new_observations(offer)):
            return None
        kept = observations.of(stored)
        self.note(id, is_new=not stored)
        row = stored or ledger.add(BASELINES, {"id": id} | without(given, "receipt", "history"))
        for lost in ledger.observe(row, [*new, *kept]):  # at one instant, the stored value leads
            self._leave_out(offer, f"the stored value {lost} had no source or time")
        if identity(given) == identity(row):
            own = ("id", "metric", "query_or_url", "updated_at", "history", "field")
            extras = without(given, *observations.KEYS, *own)
            row.update({key: value for key, value in extras.items() if value not in _BLANK})
        elif observations.has_value(given) and identity(given) in map(identity, new):
            reason = "is no newer than the stored value; it went to `history`"
            self._leave_out(offer, f"{shown(given['value'])} {reason}")
        return self.observed[id].extend(new)

    def _new_observations(self, offer: _Offer) -> list[Row]:
        ledger, metric = self.ledger, (offer.stored or offer.given)["metric"]
        known, new = set(map(identity, observations.of(offer.stored))), []
        if not (offered := observations.of(offer.given)):
            self._leave_out(offer, "it holds no observation")
        for one in offered:
            if identity(one) in known:
                continue
            known.add(identity(one))
            if doubt := checks.doubt_about_value(ledger, ledger.sources, metric, one, ledger.now):
                self._leave_out(offer, doubt.message)
            elif fault := observations.ambiguity(one.get("value")):
                self._leave_out(offer, f"the value {shown(one['value'])} {fault}")
            else:
                new.append(without(one, "receipt"))
                if "receipt" in one:
                    self._leave_out(offer, "a receipt comes only from `run` or `--from`")
        return new

    def _upsert(self, offer: _Offer, fields: Row) -> Row:
        """Add a priority or a window, or set its fields unless the stored row is newer."""
        section, id, given, stored, at = offer
        for key in self.patch.blanks[at]:
            if stored.get(key) not in _BLANK:
                self._leave_out(offer, f"a patch does not blank `{key}`")
        fields = without(fields, "id", "updated_at", "history")
        when = time_of(given, "updated_at", "observed_at")
        when = time_of(self.patch.data, "updated_at") if when == NEVER else when
        when = NEVER if rows.is_future(when, self.ledger.now) else when
        if stored | fields == stored:
            return stored
        if NEVER < when < time_of(stored, "updated_at", "observed_at"):
            self._leave_out(offer, "the stored row is newer")
            return stored
        self.note(id, is_new=not stored)
        row = stored or self.ledger.add(section, {"id": id} | fields | {"status": "open"})
        row.update(fields)
        is_newer = when > time_of(row, "updated_at")
        self.ledger.touch(row, updated_at=rows.stamp(when if is_newer else self.ledger.now))
        return row

    def _window(self, offer: _Offer) -> None:
        _, id, given, stored, at = offer
        if stored.get("status") == "closed":
            if stored | without(given, "updated_at", "rechecked_at") != stored:
                self._leave_out(offer, "it is closed, and stays as it is")
            return
        # The clock decides between open and due, so only `closed` asks for anything.
        fields, closing = without(given, *_CLOSING), given.get("status") == "closed"
        if stored and rows.is_postponed(stored, stored | fields, self.ledger.now):
            self._leave_out(offer, "it is due, and a later `ends_at` is no recheck")
            del fields["ends_at"]
        window = self._upsert(offer, {} if stored and closing else fields)
        if time_of(window, "ends_at") < time_of(window, "starts_at"):
            refuse([self.patch.error(at, "backward-window", f"{id} would end before it starts")])
        if closing and (seen := self.ledger.recheck(window, self.ledger.saved.sound)):
            self.ledger.touch(window, status="closed", rechecked_at=times.stamp(seen, "auto"))
            self.report["closed"].append(id)
        elif closing:
            self._leave_out(offer, "only a recheck or `passdown measure window drop` closes it")

    def _action(self, offer: _Offer) -> None:
        ledger, row = self.ledger, {"id": offer.id} | offer.given
        if references := row.get("evidence_refs"):
            row["evidence_refs"] = [self.renamed.get(name, name) for name in references]
        newest = rows.newest_actions([*ledger.data[ACTIONS], row])
        if offer.stored:
            if offer.stored | row != offer.stored:
                self._leave_out(offer, "a logged action is never rewritten")
        elif fault := writing.action_fault(ledger, row):
            self._leave_out(offer, fault[0])
        elif row not in newest:
            self._leave_out(offer, f"it is older than the newest {len(newest)}")
        else:
            ledger.data[ACTIONS] = newest
            self.note(offer.id, is_new=True)


class _Vitals:
    """Adds or updates vitals. A row without an `observed_at` is as old as its snapshot."""

    def __init__(self, merge: Merge) -> None:
        self.merge, self.ledger = merge, merge.ledger
        self.given, self.snapshot = merge.patch.data.get("vitals", {}), merge.ledger.data["vitals"]
        self.offered_at = _seen_at(self.given, time_of(merge.patch.data, "updated_at"))
        self.stored_at = time_of(self.snapshot, "observed_at")
        self.undated_at = time_of(self.snapshot, vitals.UNDATED_AT, "observed_at")
        self.newest = NEVER

    def run(self) -> None:
        given, snapshot = self.given, self.snapshot
        # Search Console has its stored status unless one is given.
        gsc = {"status": (snapshot.get("gsc") or {}).get("status")} | (given.get("gsc") or {})
        refuse([self.merge.patch.error(*fault) for fault in vitals.faults(given | {"gsc": gsc})])
        for name, value in without(given, "observed_at", vitals.UNDATED_AT).items():
            self._value(snapshot, (name,), value, given)
        if self.newest != NEVER and not vitals.has_undated_rows(snapshot):
            snapshot.pop(vitals.UNDATED_AT, None)
        if self.newest > self.stored_at:
            # The snapshot's time moves on, and must not take along rows that nobody looked at.
            if vitals.has_undated_rows(snapshot) and snapshot.get("observed_at"):
                snapshot.setdefault(vitals.UNDATED_AT, snapshot["observed_at"])
            snapshot["observed_at"] = rows.stamp(self.newest)

    def _value(self, holder: Row, path: Path, given: Any, beside: Row) -> None:
        """Merge one key into its holder. `beside` is the part of the patch that has the key."""
        key, stored = path[-1], holder.get(path[-1])
        if given in (None, [], {}):
            holder.setdefault(key, given)
        elif path == ("gsc",):
            self._search_console(stored or {}, given)
        elif isinstance(given, dict) and len(path) == 1 and isinstance(stored, dict | None):
            section = stored or {}
            for inner, item in given.items():
                self._value(section, (*path, inner), item, section | given)
            if section:
                holder[key] = section
        elif vitals.are_rows(given) and vitals.are_rows(stored or []):
            if listed := self._rows(stored or [], given, path):
                holder[key] = listed
        elif stored and vitals.are_rows(stored):
            self._discard(path, "", "a patch does not replace a list of rows")
        elif stored != given:  # a bare value cannot carry a time, so it has the snapshot's
            offered = checks.labels_of(beside) | {key: given}
            doubt = checks.doubt_about_vitals(self.ledger, path[:-1], offered)
            if self._accept(path, "", {}, doubt, None if stored is None else self.stored_at):
                holder[key] = given

    def _discard(self, path: Path, key: str, reason: str) -> None:
        self.merge.discard(".".join(["vitals", *path]), key, reason)

    def _accept(
        self, path: Path, key: str, given: Row, doubt: Doubt | None, stored_at: datetime | None
    ) -> datetime | None:
        """Report a sighting as taken and give its time, unless it is in doubt or out of date."""
        when = _seen_at(given, self.offered_at)
        if doubt:
            self._discard(path, key, doubt.message)
        elif rows.is_future(when, self.ledger.now):
            self._discard(path, key, "it is dated in the future")
        elif stored_at and NEVER < when < stored_at:
            self._discard(path, key, "the stored observation is newer")
        else:
            when = self.ledger.now if when == NEVER else when
            self.newest = max(self.newest, when)
            self.merge.note(".".join(["vitals", *path]) + (key and f": {key}"), not stored_at)
            return when
        return None

    def _rows(self, listed: list[Row], given: list[Row], path: Path) -> list[Row]:
        known, latest = vitals.keyed(listed), vitals.keyed(given)
        for row in given:
            key, source = vitals.key_of(row), row.get("source")
            stored = known.get(key, {})
            again = _seen_at(row, self.offered_at) > _seen_at(stored, self.stored_at)
            if stored and not again and stored | _content(row) == stored:
                continue
            doubt = checks.doubt_about_sighting(self.ledger, path, checks.labels_of(stored) | row)
            since = _seen_at(stored, self.undated_at) if stored else None
            if latest[key] is not row:
                self._discard(path, key, "a later row of the patch has the same key")
            elif source is not None and source not in self.ledger.sources:
                self._discard(path, key, f"it has the unlisted source {source!r}")
            elif when := self._accept(path, key, row, doubt, since):
                listed += [] if key in known else [stored]
                self._update(stored, row, when)
        return listed

    def _search_console(self, stored: Row, given: Row) -> None:
        if stored | _content(given) == stored:
            return
        doubt = checks.doubt_about_vitals(self.ledger, ("gsc",), given)
        since = _seen_at(stored, self.undated_at) if vitals.figures(stored) else NEVER
        if when := self._accept(("gsc",), "", given, doubt, since if stored else None):
            self.snapshot["gsc"] = stored
            self._update(stored, given, when)

    def _update(self, stored: Row, given: Row, when: datetime) -> None:
        """Set a row's content. Figures that were not seen again keep their date, in `history`."""
        unseen = [key for key in vitals.figures(stored) if given.get(key) in (None, [], {})]
        is_later = when != _seen_at(stored, self.undated_at)
        if unseen and (
            is_later or given.keys() & unseen or given.get("status") == rows.UNAVAILABLE
        ):
            earlier = vitals.dated(without(stored, "history"), self.snapshot)
            stored["history"] = [*(stored.get("history") or []), earlier]
            for key in unseen:
                del stored[key]
        stored.update(_content(given))
        self.ledger.touch(stored, observed_at=rows.stamp(when))


def _seen_at(row: Row, fallback: datetime) -> datetime:
    """Say when the row was observed, cut to the stored milliseconds so a repeat is not newer."""
    when = fallback if (own := time_of(row, "observed_at")) == NEVER else own
    return when.replace(microsecond=when.microsecond // 1000 * 1000)


def _content(row: Row) -> Row:
    return without(row, *vitals.STAMPS, "history")
