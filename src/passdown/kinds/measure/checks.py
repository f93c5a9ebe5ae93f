"""The rules that one ledger must keep, and then those between two versions of it."""

from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import partial

from passdown.formats.document import Document
from passdown.formats.problems import Problem, error, warning
from passdown.formats.text import command_line
from passdown.kinds.measure import doubts, goals, layout, observations, rows, vitals
from passdown.kinds.measure.doubts import NEEDS_LABEL, in_ledger
from passdown.kinds.measure.rows import (
    ACTIONS,
    BASELINES,
    GOALS,
    KEPT_ACTIONS,
    NEVER,
    PRIORITIES,
    WINDOWS,
    Row,
    time_of,
)
from passdown.kinds.measure.shape import Parsed, ledger_schema, parsed
from passdown.kinds.measure.values import shown
from passdown.store.index.records import Record
from passdown.store.kind import Versions
from passdown.store.store import Store

Located = list[tuple[rows.Location, rows.Row]]

NEEDS_SOURCE = "Measure it with `passdown measure record`, or add where and when it was observed."
NEEDS_LISTING = f"Use a listed source, or add this one to `{layout.SOURCES_KEY}`."
_RESTORE = "Put it back; `git diff` shows what went."


def check(document: Document, store: Store) -> Iterator[Problem]:
    sources, ledger = layout.allowed_sources(store), parsed(document)
    faults = ledger.faults()
    yield from (problem for _, problem in faults)
    for at, message, hint in ledger_schema().misspellings(ledger.touched):
        yield ledger.warning(at, "misspelled-field", message, hint)
    if ledger.lacks_site:
        message = "the required field `site` is missing"
        yield ledger.error((), "missing-field", message, layout.NEEDS_SITE)
    sound = partial(ledger.sound_rows, touched=True)
    yield from _baselines(ledger, sound(BASELINES), sources)
    yield from _goals(ledger, sound(rows.GOALS))
    yield from _actions(ledger, sound(ACTIONS))
    yield from _windows(ledger, sound(WINDOWS), [row for _, row in sound(ACTIONS)])
    if not any(at[:1] == ("vitals",) for at in ledger.damaged):
        yield from (ledger.error(*fault) for fault in vitals.faults(ledger.data.get("vitals", {})))
    if not faults:
        yield from (ledger.warning(*doubt) for doubt in in_ledger(ledger.data))


def located(at: rows.Location, baseline: rows.Row) -> Iterator[tuple[rows.Location, rows.Row]]:
    """Each observation of a baseline, with where its value stands."""
    yield (*at, "value"), baseline
    for position, earlier in enumerate(baseline.get("history") or ()):
        yield (*at, "history", position, "value"), earlier


def value_problem(
    ledger: Parsed, at: rows.Location, id: str, observation: rows.Row, fault: str, new: bool
) -> Problem:
    message = f"the value {shown(observation['value'])} of {id} {fault}"
    if observations.is_invented(observation):
        return ledger.error(at, "unsourced", message, NEEDS_SOURCE)
    return (ledger.error if new else ledger.warning)(at, "unlisted-source", message, NEEDS_LISTING)


def label_problem(ledger: Parsed, at: rows.Location, row: rows.Row, new: bool) -> Problem:
    message = f"the speed metric {row['id']} is not labelled Lab or Field"
    return (ledger.error if new else ledger.warning)(at, "unlabelled-speed", message, NEEDS_LABEL)


def _baselines(ledger: Parsed, baselines: Located, sources: Collection[str]) -> Iterator[Problem]:
    first: dict[tuple[str, str, str], str] = {}
    for at, row in baselines:
        for where, observation in located(at, row):
            if fault := observations.fault(observation, sources):
                yield value_problem(ledger, where, row["id"], observation, fault, new=False)
            if "receipt" in observation and not observations.has_receipt(observation):
                message = f"a receipt of {row['id']} is for another value, and is ignored"
                yield ledger.warning(where, "wrong-receipt", message, "Take the receipt out.")
        if "site" in ledger.data and observations.lacks_label(row):
            yield label_problem(ledger, at, row, new=False)
        if (other := first.setdefault(rows.series_key(row), row["id"])) != row["id"]:
            message = f"{row['id']} measures the same metric and subject as {other}"
            yield ledger.warning(at, "split-baseline", message, f"Rechecks go to {other}.")


def _goals(ledger: Parsed, goals: Located) -> Iterator[Problem]:
    first: dict[tuple[str, str, str], str] = {}
    for at, row in goals:
        if (other := first.setdefault(rows.series_key(row), row["id"])) != row["id"]:
            message = f"{rows.title(row)} has two goals, {other} and {row['id']}"
            yield ledger.error(at, "second-goal", message, "Keep one of the two.")


def _actions(ledger: Parsed, actions: Located) -> Iterator[Problem]:
    hint = "The next `passdown measure action` puts that right."
    for position, (at, row) in enumerate(actions):
        if fault := rows.mode_fault(row):
            yield ledger.error((*at, "outcome"), "wrong-mode", f"{row['id']}: {fault}")
        if position and time_of(row, "at") > time_of(actions[position - 1][1], "at"):
            yield ledger.warning(at, "action-order", "actions are not newest first", hint)
        if position == KEPT_ACTIONS:
            message = f"there are more than {KEPT_ACTIONS} actions"
            yield ledger.warning(at, "too-many-actions", message, hint)


def _windows(ledger: Parsed, windows: Located, actions: list[rows.Row]) -> Iterator[Problem]:
    whole = len(actions) == len(list(ledger.rows(ACTIONS)))
    known = {None, *(action["id"] for action in actions)}
    oldest = min((time_of(action, "at") for action in actions), default=NEVER)
    for at, row in windows:
        starts = time_of(row, "starts_at")
        if time_of(row, "ends_at") < starts:
            message = f"the window {row['id']} ends before it starts"
            yield ledger.error((*at, "ends_at"), "backward-window", message)
        may_be_trimmed = len(actions) >= KEPT_ACTIONS or starts < oldest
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
    new = parsed(after)
    comparison = _Comparison(parsed(before) if before else None, new)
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

    def changed(self, section: str) -> Iterator[tuple[rows.Location, Row, Row]]:
        for at, row in self.new.sound_rows(section, touched=True):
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
            for where, one in located(at, row):
                if observations.identity(one) not in known:
                    added.add(observations.observed_at(one))
                    if fault := observations.fault(one, sources):
                        yield value_problem(self.new, where, row["id"], one, fault, new=True)
                    elif doubt := self.whole and doubts.of_observation(data, row["metric"], one):
                        message = f"the value {shown(one['value'])} of {row['id']} {doubt.message}"
                        yield self.new.error(where, doubt.code, message, doubt.hint)
            if not was and "site" in data and observations.lacks_label(row):
                yield label_problem(self.new, at, row, new=True)
            if was and rows.topic(was) != rows.topic(row):
                message = f"{row['id']} was {rows.title(was)}, and now names something else"
                yield self.new.error(at, "baseline-renamed", message, "Record a new baseline.")
            kept = {observations.identity(one)[:2] for one in observations.of(row)}
            for identity, one in known.items():
                if observations.is_sound(one) and identity[:2] not in kept:
                    yield self._lost(at, row, one, rewritten=identity[0] in added)

    def _lost(self, at: rows.Location, row: Row, lost: Row, rewritten: bool) -> Problem:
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
            if not seen and not any(self._rechecked(span, baseline) for baseline in watched):
                message = f"the window {row['id']} was closed without a recheck"
                drop = command_line("passdown measure window drop", row["id"])
                hint = f"Reopen it, then recheck or run `{drop}`."
                yield self.new.error((*at, "status"), "no-recheck", message, hint)

    def _rechecked(self, window: Row, baseline: Row) -> bool:
        """Whether there is a value from the window's end on, or a new one from within it."""
        every, was = observations.of(baseline), self.old[BASELINES].get(baseline["id"], {})
        known = set(map(observations.identity, observations.of(was)))
        early = observations.rechecks(window, every, early=True)
        return bool(observations.rechecks(window, every)) or any(
            observations.identity(one) not in known for one in early
        )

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
        doubted = {message for _, _, message, _ in doubts.in_vitals(earlier)}
        for where, code, message, hint in doubts.in_vitals(self.new.data):
            if message not in doubted:
                yield self.new.error(where, code, message, hint)

    def goals(self) -> Iterator[Problem]:
        """Warn of a goal that was dropped or loosened, so that a reviewer sees it."""
        kept = {rows.series_key(row): (at, row) for at, row in self.new.rows(GOALS)}
        for was in self.old[GOALS].values():
            what = f"the goal of {goals.wording(was)} for {rows.title(was)}"
            at, row = kept.get(rows.series_key(was), ((GOALS,), {}))
            if not row:
                yield self.new.warning(at, "goal-dropped", f"{what} was dropped")
            elif goals.is_loosened(was, row):
                yield self.new.warning(at, "goal-loosened", f"{what} became {goals.wording(row)}")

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
