"""Doubt a figure, check one ledger, and compare two versions of it."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from passdown.formats import json_text
from passdown.formats.document import Document
from passdown.formats.problems import Problem, error, warning
from passdown.formats.text import bare_key, command_line
from passdown.kinds.measure import layout, observations, rows, vitals
from passdown.kinds.measure.ledger import Parsed, parsed
from passdown.kinds.measure.observations import shown
from passdown.kinds.measure.rows import (
    ACTIONS,
    BASELINES,
    GOALS,
    PRIORITIES,
    UNAVAILABLE,
    WINDOWS,
    Location,
    Row,
    time_of,
)
from passdown.store.index.records import Record
from passdown.store.kind import Versions
from passdown.store.store import Store

_NEEDS_LABEL = 'Add "label": "Lab" or "label": "Field" to the row.'
_MEASURE = f"Give the figure as it was observed. {observations.IF_MISSING}"
_CONNECT = (
    'If it was really retrieved, give `measure apply` {"vitals": {"gsc": {"status": "connected"}}}.'
)
_SEARCH_CONSOLE = re.compile(r"(?i)(?<![a-z])gsc|search.?console")
_NEEDS_SOURCE = "Measure it with `passdown measure record`, or add where and when it was observed."
_NEEDS_LISTING = f"Use a listed source, or add this one to `{layout.SOURCES_KEY}`."
_RESTORE = "Put it back; `git diff` shows what went."


class Doubt(NamedTuple):
    code: str
    message: str
    hint: str


def doubt_about_value(
    data: Row, sources: Collection[str], metric: str, one: Row, now: datetime | None = None
) -> Doubt | None:
    """Say why no write may bring this observation into the ledger, if there is a reason."""
    source, has_value = (one.get("source") or "").strip(), observations.has_value(one)
    if observations.is_invented(one):
        lack = "has no `observed_at` time" if source else "has no source"
        return Doubt("unsourced", lack, _NEEDS_SOURCE)
    if has_value and source not in sources:
        return Doubt("unlisted-source", f"has the unlisted source {source!r}", _NEEDS_LISTING)
    if now and rows.is_future(observations.observed_at(one), now):
        return Doubt("future", "is dated in the future", "Give --at the time when it was observed.")
    if observations.is_estimate(one.get("value"), metric):
        return Doubt("estimate", "is an estimate, not an observed value", _MEASURE)
    is_off = "site" in data and json_text.at(data, "vitals", "gsc", "status") == UNAVAILABLE
    if is_off and has_value and _is_of_gsc(metric, one):
        return Doubt("gsc-unavailable", f"is from Search Console, which is {UNAVAILABLE}", _CONNECT)
    return None


def _is_of_gsc(metric: str, observation: Row) -> bool:
    source = observation.get("source")
    if source == "agent_recorded" and bare_key(metric) in map(bare_key, vitals.SEARCH_CONSOLE_KEYS):
        return True  # no page shows these
    return bool(_SEARCH_CONSOLE.search(f"{metric} {source} {observation.get('tool')}"))


def doubt_about_vitals(data: Row, path: Sequence[str], value: Any) -> Doubt | None:
    """Say what is wrong with the figures that stand at this place in the vitals, if anything."""
    for keys, figure, labelled in _figures(value, tuple(path), labelled=False):
        if observations.is_estimate(figure, keys[-1]):
            return Doubt("estimate", f"`{keys[-1]}` is an estimate", _MEASURE)
        speed = next(filter(rows.is_speed, keys), "") if "site" in data else ""
        is_figure = str(figure)[:1].isdigit() and not keys[-1].endswith("_at")
        if speed and is_figure and not (labelled or rows.labels_in([*keys, figure])):
            return Doubt(
                "unlabelled-speed", f"`{speed}` is not labelled Lab or Field", _NEEDS_LABEL
            )
    return None


def _figures(
    value: Any, keys: tuple[str, ...], labelled: bool
) -> Iterator[tuple[tuple[str, ...], Any, bool]]:
    """Yield each plain value, with the keys above it and whether a label stands beside it."""
    if isinstance(value, dict):
        labelled = labelled or bool(labels_of(value))
        keys += (value["metric"],) if isinstance(value.get("metric"), str) else ()
        for key, item in rows.without(value, "history").items():
            yield from _figures(item, (*keys, key), labelled)
    elif isinstance(value, list):
        for item in value:
            yield from _figures(item, keys, labelled)
    else:
        yield keys, value, labelled


def labels_of(row: Row) -> Row:
    """Pick out the fields that call a row's figures Lab or Field."""
    return {
        key: text
        for key, text in row.items()
        if isinstance(text, str)
        and (rows.labels_in(text) if key == "label" else text.strip().lower() in ("lab", "field"))
    }


def _doubts_in_vitals(data: Row) -> Iterator[tuple[Location, str, str, str]]:
    for section, name, listed in vitals.lists(data.get("vitals", {})):
        for position, row in enumerate(listed):
            if doubt := doubt_about_vitals(data, (section, name), row):
                message = f"{vitals.key_of(row)[:80]}: {doubt.message}"
                yield ("vitals", section, name, position), doubt.code, message, doubt.hint


def check(document: Document, store: Store) -> Iterator[Problem]:
    ledger = parsed(document)
    yield from ledger.faults
    for at, message, hint in ledger.schema.misspellings(ledger.data):
        yield ledger.warning(at, "misspelled-field", message, hint)
    if ledger.path in layout.FIG_PATHS and "site" not in ledger.data:
        message = "the required field `site` is missing"
        yield ledger.error((), "missing-field", message, layout.NEEDS_SITE)
    yield from _baselines(ledger, layout.allowed_sources(store))
    yield from _goals(ledger)
    yield from _actions(ledger)
    yield from _windows(ledger)
    if not any(at[:1] == ("vitals",) for at in ledger.damaged):
        yield from (ledger.error(*fault) for fault in vitals.faults(ledger.data.get("vitals", {})))
        yield from (ledger.warning(*doubt) for doubt in _doubts_in_vitals(ledger.data))


def _located(at: Location, baseline: Row) -> Iterator[tuple[Location, Row]]:
    """Yield each observation of a baseline, with where its value stands."""
    yield (*at, "value"), baseline
    for position, earlier in enumerate(baseline.get("history") or ()):
        yield (*at, "history", position, "value"), earlier


def _of_value(row: Row, one: Row, doubt: Doubt) -> tuple[str, str, str]:
    return doubt.code, f"the value {shown(one['value'])} of {row['id']} {doubt.message}", doubt.hint


def _unlabelled(row: Row) -> tuple[str, str, str]:
    message = f"the speed metric {row['id']} is not labelled Lab or Field"
    return "unlabelled-speed", message, _NEEDS_LABEL


def _is_past(doubt: Doubt, data: Row, row: Row, one: Row) -> bool:
    """Tell whether a newer value replaced the doubted one, or Search Console was connected then."""
    if doubt.code == "gsc-unavailable" and one is row:
        return observations.observed_at(one) < time_of(data["vitals"]["gsc"], "observed_at")
    return doubt.code in ("estimate", "gsc-unavailable") and one is not row


def _baselines(ledger: Parsed, sources: Collection[str]) -> Iterator[Problem]:
    first: dict[tuple[str, str, str], str] = {}
    for at, row in ledger.sound_rows(BASELINES):
        for where, one in _located(at, row):
            doubt = doubt_about_value(ledger.data, sources, row["metric"], one)
            if doubt and not _is_past(doubt, ledger.data, row, one):
                report = ledger.error if doubt.code == "unsourced" else ledger.warning
                yield report(where, *_of_value(row, one, doubt))
            if "receipt" in one and not observations.has_receipt(one):
                message = f"a receipt of {row['id']} is for another value, and is ignored"
                yield ledger.warning(where, "wrong-receipt", message, "Take the receipt out.")
        if "site" in ledger.data and observations.lacks_label(row):
            yield ledger.warning(at, *_unlabelled(row))
        if (other := first.setdefault(rows.series_key(row), row["id"])) != row["id"]:
            message = f"{row['id']} measures the same metric and subject as {other}"
            yield ledger.warning(at, "split-baseline", message, f"Rechecks go to {other}.")


def _goals(ledger: Parsed) -> Iterator[Problem]:
    first: dict[tuple[str, str, str], str] = {}
    for at, row in ledger.sound_rows(GOALS):
        if (other := first.setdefault(rows.series_key(row), row["id"])) != row["id"]:
            message = f"{rows.title(row)} has two goals, {other} and {row['id']}"
            yield ledger.error(at, "second-goal", message, "Keep one of the two.")


def _actions(ledger: Parsed) -> Iterator[Problem]:
    actions = ledger.sound_rows(ACTIONS)
    hint = "The next `passdown measure action` puts that right."
    for position, (at, row) in enumerate(actions):
        if fault := rows.mode_fault(row):
            yield ledger.error((*at, "outcome"), "wrong-mode", f"{row['id']}: {fault}")
        if position and time_of(row, "at") > time_of(actions[position - 1][1], "at"):
            yield ledger.warning(at, "action-order", "actions are not newest first", hint)
        if position == rows.KEPT_ACTIONS:
            message = f"there are more than {rows.KEPT_ACTIONS} actions"
            yield ledger.warning(at, "too-many-actions", message, hint)


def _windows(ledger: Parsed) -> Iterator[Problem]:
    actions = [row for _, row in ledger.sound_rows(ACTIONS)]
    whole = len(actions) == len(ledger.rows(ACTIONS))
    known = {None, *(action["id"] for action in actions)}
    oldest = min((time_of(action, "at") for action in actions), default=rows.NEVER)
    for at, row in ledger.sound_rows(WINDOWS):
        starts = time_of(row, "starts_at")
        if time_of(row, "ends_at") < starts:
            message = f"the window {row['id']} ends before it starts"
            yield ledger.error((*at, "ends_at"), "backward-window", message)
        may_be_trimmed = len(actions) >= rows.KEPT_ACTIONS or starts < oldest
        if row.get("action_id") not in known and whole and not may_be_trimmed:
            message = f"the window {row['id']} names the action {row['action_id']}, not found here"
            yield ledger.warning((*at, "action_id"), "unknown-action", message)


def check_together(records: Sequence[Record], store: Store) -> Iterator[Problem]:
    present = list(filter(store.tree.exists, layout.candidates(store)))
    for path in present[1:]:
        message = f"this ledger is not in use, because {present[0]} comes first"
        hint = f"Run `{command_line('passdown measure apply', path)}`, or set `{layout.PATH_KEY}`."
        yield warning(path, 1, "second-ledger", message, hint)


def check_change(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    before, after = versions.before(path), versions.after(path)
    others = [other for other in layout.candidates(store) if other != path]
    if after is None:
        moved = any(versions.after(other) and not versions.before(other) for other in others)
        if before and not moved:
            yield error(path, 1, "ledger-deleted", "the ledger was deleted", _RESTORE)
        return
    if before is None:  # a ledger that moved here is compared with what it was
        gone = (versions.before(other) for other in others if not versions.after(other))
        before = next(filter(None, gone), None)
    comparison = _Comparison(parsed(before) if before else None, parsed(after))
    yield from comparison.removals()
    yield from comparison.baselines(layout.allowed_sources(store))
    yield from comparison.windows(store.now())
    if comparison.whole:
        yield from comparison.vitals()
        yield from comparison.actions()
        yield from comparison.goals()


class _Comparison:
    """Compares two versions of a ledger. Rows with a damaged shape are left to `check`."""

    def __init__(self, old: Parsed | None, new: Parsed) -> None:
        self.new = new
        self.old_data = old.data if old else {}
        self.whole = not (new.damaged or (old and old.damaged))
        self.old = {
            section: {row["id"]: row for _, row in old.sound_rows(section)} if old else {}
            for section in rows.EVERY_NOUN
        }

    def changed(self, section: str) -> Iterator[tuple[Location, Row, Row]]:
        for at, row in self.new.sound_rows(section):
            if (was := self.old[section].get(row["id"], {})) != row:
                yield at, was, row

    def removals(self) -> Iterator[Problem]:
        for section in (BASELINES, WINDOWS, PRIORITIES):
            kept = {str(row.get("id")) for _, row in self.new.rows(section)}
            noun = rows.NOUNS[section]
            for id, row in self.old[section].items():
                if id not in kept and (section != PRIORITIES or rows.is_open(row)):
                    message = f"the {noun} {id} was removed"
                    yield self.new.error((section,), f"{noun}-removed", message, _RESTORE)

    def baselines(self, sources: Collection[str]) -> Iterator[Problem]:
        data = self.new.data
        for at, was, row in self.changed(BASELINES):
            known = {observations.identity(one): one for one in observations.of(was)}
            added = set()
            for where, one in _located(at, row):
                if observations.identity(one) not in known:
                    added.add(observations.observed_at(one))
                    if doubt := doubt_about_value(data, sources, row["metric"], one):
                        yield self.new.error(where, *_of_value(row, one, doubt))
            if not was and "site" in data and observations.lacks_label(row):
                yield self.new.error(at, *_unlabelled(row))
            if was and rows.topic(was) != rows.topic(row):
                message = f"{row['id']} was {rows.title(was)}, and now names something else"
                yield self.new.error(at, "baseline-renamed", message, "Record a new baseline.")
            kept = {observations.identity(one)[:2] for one in observations.of(row)}
            for identity, one in known.items():
                if observations.is_sound(one) and identity[:2] not in kept:
                    yield self._lost(at, row, one, rewritten=identity[0] in added)

    def _lost(self, at: Location, row: Row, lost: Row, rewritten: bool) -> Problem:
        what = f"the value {shown(lost['value'])} of {row['id']} at {lost['observed_at']}"
        if rewritten:
            hint = "Put it back, and add the new value with `passdown measure record`."
            return self.new.error((*at, "value"), "value-rewritten", f"{what} was rewritten", hint)
        # The format lets a newer observation replace the row's, so other writers do just that.
        replaced = observations.observed_at(row) > observations.observed_at(lost)
        report = self.new.warning if replaced and observations.has_value(row) else self.new.error
        return report(at, "observation-lost", f"{what} is gone", "Keep it in the row's `history`.")

    def windows(self, now: datetime) -> Iterator[Problem]:
        changed = list(self.changed(WINDOWS))
        sound = self.new.sound_rows(BASELINES) if changed else []
        baselines = observations.by_topic(row for _, row in sound)
        for at, was, row in changed:
            closed_before, closed = was.get("status") == "closed", row["status"] == "closed"
            if closed_before and not closed:
                message, hint = f"the window {row['id']} was reopened", "Open a new window."
                yield self.new.warning((*at, "status"), "window-reopened", message, hint)
            if was and not closed and rows.is_postponed(was, row, now):
                message = f"the end of the window {row['id']} has passed, and was moved later"
                hint = "Put it back. Recheck or drop the window, then open a new one."
                yield self.new.warning((*at, "ends_at"), "window-put-off", message, hint)
            if closed_before or not closed or row.get("drop_reason"):
                continue
            # Moving the end to before an old observation does not make that a recheck.
            span = row | {key: was[key] for key in ("starts_at", "ends_at") if key in was}
            related = baselines.get(rows.topic(row), ())
            watched = (baseline for baseline in related if observations.watches(row, baseline))
            snapshots = self.old_data.get("vitals", {}), self.new.data.get("vitals", {})
            seen = self.whole and vitals.recheck(span, *snapshots)
            if not seen and not any(
                observations.first_recheck(span, b, self._added(b)) for b in watched
            ):
                message = f"the window {row['id']} was closed without a recheck"
                drop = command_line("passdown measure window drop", row["id"])
                hint = f"Reopen it, then recheck or run `{drop}`."
                yield self.new.error((*at, "status"), "no-recheck", message, hint)

    def _added(self, baseline: Row) -> list[Row]:
        was = self.old[BASELINES].get(baseline["id"], {})
        known = set(map(observations.identity, observations.of(was)))
        return [one for one in observations.of(baseline) if observations.identity(one) not in known]

    def vitals(self) -> Iterator[Problem]:
        before = vitals.lists(self.old_data.get("vitals", {}))
        known = {repr(row) for *_, listed in before for row in listed}
        for section, name, listed in vitals.lists(self.new.data["vitals"]):
            for position, row in enumerate(listed):
                if vitals.lacks_source(section, row) and repr(row) not in known:
                    message = f"the Fig figures for {vitals.key_of(row)[:80]} name no `tool`"
                    at = ("vitals", section, name, position)
                    yield self.new.error(at, "unsourced", message, "Name the tool that gave them.")
        # A ledger that gains a site keeps its rows, so they are judged as that site's.
        earlier = self.new.data | {"vitals": self.old_data.get("vitals", {})}
        doubted = {message for _, _, message, _ in _doubts_in_vitals(earlier)}
        for where, code, message, hint in _doubts_in_vitals(self.new.data):
            if message not in doubted:
                yield self.new.error(where, code, message, hint)

    def goals(self) -> Iterator[Problem]:
        """Warn of a goal that was dropped or loosened, so that a reviewer sees it."""
        kept = {rows.series_key(row): (at, row) for at, row in self.new.rows(GOALS)}
        for was in self.old[GOALS].values():
            what = f"the goal of {observations.goal_wording(was)} for {rows.title(was)}"
            at, row = kept.get(rows.series_key(was), ((GOALS,), {}))
            if not row:
                yield self.new.warning(at, "goal-dropped", f"{what} was dropped")
            elif observations.is_loosened(was, row):
                yield self.new.warning(
                    at, "goal-loosened", f"{what} became {observations.goal_wording(row)}"
                )

    def actions(self) -> Iterator[Problem]:
        """Warn of removed or wrongly quiet actions, which a merge of branches may cause."""
        kept = {row["id"] for row in self.new.data[ACTIONS]}
        if len(kept) < rows.KEPT_ACTIONS:
            for id in self.old[ACTIONS].keys() - kept:
                message = f"the action {id} was removed"
                yield self.new.warning((ACTIONS,), "action-removed", message, _RESTORE)
        for at, was, row in self.changed(ACTIONS):
            if not was and row["outcome"] == "quiet":
                ended = time_of(row, "at")
                for blocker, reason in rows.quiet_blockers(self.new.data, ended):
                    if time_of(blocker, "updated_at") < ended:
                        message = f"{row['id']} is quiet, but {reason}"
                        yield self.new.warning(at, "not-quiet", message)
                        break


CHECK = {layout.KIND: check}
CHECK_TOGETHER = {layout.KIND: check_together}
CHECK_CHANGE = {layout.KIND: check_change}
