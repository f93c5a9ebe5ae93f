"""Record a value, set a goal and open a window, by the rules that every write shares."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from passdown.formats import json_text, names, times
from passdown.formats.problems import ConflictError, InvalidError, UsageError
from passdown.formats.text import at_most, one_line
from passdown.kinds.measure import checks, kind, observations, reading, rows
from passdown.kinds.measure.ledger import Ledger, editing
from passdown.kinds.measure.observations import identity
from passdown.kinds.measure.results import Goal, Recorded
from passdown.kinds.measure.rows import ACTIONS, BASELINES, GOALS, WINDOWS, Row, present
from passdown.store.change import WriteOptions
from passdown.store.store import Store

_SAY_WHICH = "Add --label lab for a test run, or --label field for real users' data."


def one_of(name: str, typed: str, allowed: Sequence[str]) -> str:
    for choice in allowed:
        if choice.lower() == typed.strip().lower():
            return choice
    raise InvalidError(f"{typed!r} is not a {name}", f"Use one of: {', '.join(allowed)}.")


def required(what: str, text: str | None) -> str:
    if not text or not text.strip():
        raise UsageError(f"{what} is missing or empty", f"Give {what}.")
    return text.strip()


def observed(value: Any, at: str | datetime | None, **origin: Any) -> Row:
    """Make an observation, with as much of its source, tool and receipt as is given."""
    if not at:
        return {"value": value} | present(**origin)
    if (when := times.parse_instant(at)) is None:
        hint = "Write it as 2026-05-17T09:30:00Z, or as a date."
        raise UsageError(f"--at {at} is not a date or a time", hint)
    return {"value": value, "observed_at": rows.stamp(when)} | present(**origin)


def subject_row(metric: str, subject: str, label: str | None) -> Row:
    """Give the fields that say what is measured."""
    metric, subject = required("the metric", metric), required("--subject", subject)
    typed = {"metric": metric, "query_or_url": subject}
    row = dict(zip(typed, rows.topic(typed), strict=True))
    return row | present(label=label and one_of("label", label, ("Lab", "Field")))


def baseline_for(ledger: Ledger, about: Row, id: str | None) -> Row | None:
    """Give the row that a new observation belongs in, if it exists."""
    named = ledger.by_id[BASELINES].get(id or "")
    if named and rows.series_key(named) != rows.series_key(about):
        raise ConflictError(f"{id} is {rows.title(named)}", "Leave out --id, or choose another.")
    found = named or ledger.like(BASELINES, about)
    if found and id not in (None, found["id"]):
        message = f"{rows.title(about)} already has the id {found['id']}"
        raise ConflictError(message, "Leave out --id: a recheck reuses the id.")
    if not found and ledger.lacks_label(about):
        raise InvalidError(f"the speed metric {about['metric']} needs a label", _SAY_WHICH)
    return found


def check_source(ledger: Ledger, source: str | None) -> None:
    if source not in ledger.sources:
        message = f"{source!r} is not an allowed source" if source else "a value needs a source"
        plain = ledger.sources == kind.SOURCES and not ledger.is_fig
        listed = ", ".join(kind.PLAIN_SOURCES if plain else ledger.sources)
        hint = f"Use --source with one of: {listed}. `{kind.SOURCES_KEY}` sets that list."
        raise InvalidError(f"{message}; nothing was written", hint)


def record(
    store: Store, about: Row, new: Row, id: str | None, close: bool, options: WriteOptions
) -> Recorded:
    """Add an observation to its baseline, and close the windows that it rechecks."""
    if close and not observations.has_value(new):
        hint = "To give up on it, run `passdown measure window drop ID --reason TEXT`."
        raise InvalidError("an unavailable recheck cannot close a window", hint)
    about, metric = about | present(label=rows.label_of(about | new)), about["metric"]
    with editing(store, f"Record {rows.title(about)}", options) as (ledger, change):
        # Dated under the lock, or two writers could share an instant and pass for one observation.
        new = {"value": None, "observed_at": rows.stamp(ledger.now)} | new
        if observations.has_value(new) or "source" in new:
            check_source(ledger, new.get("source"))
        if doubt := checks.doubt_about_value(ledger, ledger.sources, metric, new, ledger.now):
            raise InvalidError(doubt.message, doubt.hint)
        baseline = baseline_for(ledger, about, id or None)
        earlier = observations.of(baseline or {})
        if baseline is None:
            id = id or observations.new_id(about, ledger.by_id[BASELINES])
            baseline = ledger.add(BASELINES, {"id": id, "metric": metric} | new | about)
        new = next((one for one in earlier if identity(one) == identity(new)), {}) | new
        if new not in earlier:
            others = [one for one in earlier if identity(one) != identity(new)]
            for lost in ledger.observe(baseline, [*others, new]):
                ledger.notify(f"Discarded {lost}, which had no source or time.")
        running = [row for row in ledger.windows_on(baseline) if row["status"] != "closed"]
        if not ledger.close_rechecked(baseline, [new], early=close) and close:
            ledger.notify(f"No window on {rows.title(about)} was running, so none was closed.")
        if observations.has_value(new) and isinstance(new["value"], str):
            ledger.notify("The value is text, not a number, so no change can be computed from it.")
        warn_of_misses(ledger, [goal := reading.goal_of(ledger, baseline)])
    return Recorded(
        **change.outcome(baseline["id"], ledger.path),
        **reading.comparison(baseline, running[0] if running else None),
        goal=goal,
        observation=reading.observation(new),
        label=rows.label_of(baseline),
        windows=[reading.window(ledger, row) for row in running],
    )


def goal_limit(bound: str, typed: observations.Value) -> observations.Value:
    with suppress(InvalidError):
        if json_text.is_number(limit := observations.parse_value(typed)):
            return limit
    hint = "Write it with no unit and no separators, as 1234.5."
    raise InvalidError(f"--{bound} needs a number, not {one_line(str(typed), 40)!r}", hint)


def warn_of_misses(ledger: Ledger, goals: Iterable[Goal | None]) -> None:
    missed = [f"Warning: {goal.summary}." for goal in goals if goal and goal.status == "missed"]
    for line in at_most(missed, 10):
        ledger.notify(line)


def set_goal(ledger: Ledger, about: Row, limit: Row) -> Row:
    """Give a metric and subject this limit, in place of any that it had."""
    baseline_for(ledger, about, None)  # a goal needs a label wherever a value does
    if (goal := ledger.like(GOALS, about)) is None:
        # Every branch makes the same id, and no other subject shares it.
        mark = names.short_hash(repr(rows.series_key(about)))
        id = f"goal:{observations.new_id(about, ())}-{mark}"
        ledger.touch(goal := ledger.add(GOALS, {"id": id} | about), **limit)
    elif goal | limit != goal:
        ledger.notify(f"The goal was {observations.goal_wording(goal)}.")
        del goal[observations.bound_of(goal)]
        ledger.touch(goal, **limit)
    verdicts = list(reading.judged(ledger, [goal]))
    if all(verdict.status == "unmeasured" for verdict in verdicts):
        ledger.notify(f"{rows.title(about)} has no current value. Run `passdown measure record`.")
    warn_of_misses(ledger, verdicts)
    return goal


def unused(ledger: Ledger, section: str, id: str) -> str:
    if id in ledger.by_id[section]:
        message = f"the {rows.NOUNS[section]} {id} already exists"
        raise ConflictError(message, "Leave out --id, or choose another.")
    return required("--id", id)


def new_window(ledger: Ledger, about: Row, action: str | None, id: str | None) -> Row:
    """Name a window and what it watches, unless another watches that already."""
    watched = ledger.baselines_of(about)
    labels = {rows.label_of(row) for row in watched}
    if len(labels) > 1:
        raise UsageError(f"{rows.title(about)} has both Lab and Field figures", _SAY_WHICH)
    about = about | present(label=next(iter(labels), ""))
    for other in ledger.about(WINDOWS, about):
        same = rows.label_of(other) == rows.label_of(about) and other.get("action_id") == action
        if same and other["status"] != "closed":
            message = f"the window {other['id']} already watches {rows.title(about)}"
            raise ConflictError(message, "Recheck it or drop it, or name another --action.")
    if not any(map(observations.has_value, watched)):
        ledger.notify("There is no value to compare with yet. Run `passdown measure record`.")
    if action and action not in ledger.by_id[ACTIONS]:
        ledger.notify(f"The action {action} is not in the ledger.")
    id = id or f"win:{names.words(' '.join(rows.topic(about)), 40) or 'x'}-{names.random_suffix(4)}"
    return present(id=unused(ledger, WINDOWS, id), action_id=action) | about


def priority_id(summary: str) -> str:
    """Give an id made from the summary's words, so that a repeated finding is one item."""
    said = " ".join(summary.lower().split())
    return f"pri:{names.words(said, 32) or 'x'}-{names.short_hash(said, 4)}"


def action_fault(ledger: Ledger, action: Row) -> tuple[str, str] | None:
    """Say why the ledger refuses this action, and what to do about it."""
    if fault := rows.mode_fault(action):
        return fault, "Strategic mode plans, and automatic mode does the rest."
    if rows.is_future(rows.time_of(action, "at"), ledger.now):
        return "it is dated in the future", "Give the time when the run ended."
    if action["outcome"] != "quiet":
        return None
    reasons = [why for _, why in rows.quiet_blockers(ledger.data, rows.time_of(action, "at"))]
    if not reasons:
        return None
    hint = "See `passdown measure show`. Deal with that, or record --outcome deferred."
    return f"the run is not quiet: {', '.join(at_most(reasons, 5))}", hint
