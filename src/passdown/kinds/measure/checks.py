"""The rules that one ledger must keep."""

from collections.abc import Collection, Iterator
from functools import partial

from passdown.formats.document import Document
from passdown.formats.problems import Problem
from passdown.kinds.measure import layout, observations, rows, vitals
from passdown.kinds.measure.doubts import NEEDS_LABEL, in_ledger
from passdown.kinds.measure.rows import ACTIONS, BASELINES, KEPT_ACTIONS, NEVER, WINDOWS, time_of
from passdown.kinds.measure.shape import Parsed, ledger_schema, parsed
from passdown.kinds.measure.values import shown
from passdown.store.store import Store

Located = list[tuple[rows.Location, rows.Row]]

NEEDS_SOURCE = "Measure it with `passdown measure record`, or add where and when it was observed."
NEEDS_LISTING = f"Use a listed source, or add this one to `{layout.SOURCES_KEY}`."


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
