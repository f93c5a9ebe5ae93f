"""Doubt a figure, check one ledger, and compare two versions of it."""

import re
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from passdown.formats import json_text
from passdown.formats.document import Document
from passdown.formats.problems import Problem, error
from passdown.formats.text import bare_key, command_line
from passdown.kinds.measure import kind, observations, rows, vitals
from passdown.kinds.measure.ledger import SCHEMA, Parsed, Rows, blank, parsed
from passdown.kinds.measure.observations import identity, observed_at, shown
from passdown.kinds.measure.rows import ACTIONS, BASELINES, GOALS, WINDOWS, Location, Row, time_of
from passdown.store.kind import Versions
from passdown.store.store import Store

_NEEDS_LABEL = 'Add "label": "Lab" or "label": "Field" to the row.'
_MEASURE = f"Give the figure as it was observed. {observations.IF_MISSING}"
_CONNECT = (
    'If it was really retrieved, give `measure apply` {"vitals": {"gsc": {"status": "connected"}}}.'
)
_SEARCH_CONSOLE = re.compile(r"(?i)(?<![a-z])gsc|search.?console")
_NEEDS_SOURCE = "Measure it with `passdown measure record`, or add where and when it was observed."
_NEEDS_LISTING = f"Use a listed source, or add this one to `{kind.SOURCES_KEY}`."
_RESTORE = "Put it back; `git diff` shows what went."


class Doubt(NamedTuple):
    code: str
    message: str
    hint: str


_UNLABELLED = Doubt(
    "unlabelled-speed", "a speed metric needs a `label`, Lab or Field", _NEEDS_LABEL
)


def doubt_about_value(
    ledger: Rows, sources: Collection[str], metric: str, one: Row, now: datetime | None = None
) -> Doubt | None:
    """Say why no write may bring this observation into the ledger, if there is a reason."""

    def doubt(code: str, fault: str, hint: str) -> Doubt:
        return Doubt(code, f"the value {shown(one.get('value'))} {fault}", hint)

    source = (one.get("source") or "").strip()
    if now and rows.is_future(observed_at(one), now):
        return doubt("future", "is dated in the future", "Give --at the time when it was observed.")
    if not observations.has_value(one):
        return None
    if not (source and one.get("observed_at")):
        lack = "has no `observed_at` time" if source else "has no source"
        return doubt("unsourced", lack, _NEEDS_SOURCE)
    if source not in sources:
        return doubt("unlisted-source", f"has the unlisted source {source!r}", _NEEDS_LISTING)
    if observations.is_estimate(one["value"], metric):
        return doubt("estimate", "is an estimate, not an observed value", _MEASURE)
    status = json_text.at(ledger.data, "vitals", "gsc", "status") if ledger.is_fig else None
    if status == rows.UNAVAILABLE and _is_of_gsc(metric, one):
        return doubt("gsc-unavailable", f"is from Search Console, which is {status}", _CONNECT)
    return None


def _is_of_gsc(metric: str, observation: Row) -> bool:
    source = observation.get("source")
    if source == "agent_recorded" and bare_key(metric) in map(bare_key, vitals.SEARCH_CONSOLE_KEYS):
        return True  # no page shows these
    return bool(_SEARCH_CONSOLE.search(f"{metric} {source} {observation.get('tool')}"))


def doubt_about_vitals(ledger: Rows, path: Sequence[str], value: Any) -> Doubt | None:
    """Say what is wrong with the figures that stand at this place in the vitals, if anything."""
    for keys, figure, labelled in _figures(value, tuple(path), labelled=False):
        if observations.is_estimate(figure, keys[-1]):
            return Doubt("estimate", f"`{keys[-1]}` is an estimate", _MEASURE)
        speed = next(filter(rows.is_speed, keys), "") if ledger.is_fig else ""
        is_figure = str(figure)[:1].isdigit() and not keys[-1].endswith("_at")
        if speed and is_figure and not (labelled or rows.labels_in([*keys, figure])):
            return _UNLABELLED._replace(message=f"`{speed}` is not labelled Lab or Field")
    return None


def doubt_about_sighting(ledger: Rows, path: Sequence[str], row: Row) -> Doubt | None:
    """Say why no write may bring this row into a list of the vitals, if there is a reason."""
    if path[0] == "fig" and vitals.has_figures(row) and not (row.get("tool") or row.get("source")):
        return Doubt("unsourced", "its figures name no `tool`", "Name the tool that gave them.")
    return doubt_about_vitals(ledger, path, row)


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


def _named(name: str, doubt: Doubt) -> Doubt:
    return doubt._replace(message=f"{name[:80]}: {doubt.message}")


def check(document: Document, store: Store) -> Iterator[Problem]:
    ledger = parsed(document)
    yield from ledger.faults
    for at, message, hint in SCHEMA.misspellings(ledger.data):
        yield ledger.warning(at, "misspelled-field", message, hint)
    if ledger.path in kind.FIG_PATHS and "site" not in ledger.data:
        message = "the required field `site` is missing"
        yield ledger.error((), "missing-field", message, kind.NEEDS_SITE)
    yield from _baselines(ledger, kind.allowed_sources(store))
    for at, row in ledger.sound_rows[GOALS]:
        if (other := ledger.sound.like(GOALS, row)) and other is not row:
            message = f"{rows.title(row)} has two goals, {other['id']} and {row['id']}"
            yield ledger.error(at, "second-goal", message, "Keep one of the two.")
    yield from _actions(ledger)
    yield from _windows(ledger)
    yield from (ledger.error(*fault) for fault in vitals.faults(ledger.sound.data["vitals"]))
    for place, row in vitals.located(ledger.sound.data["vitals"]):
        if doubt := doubt_about_vitals(ledger.sound, place[1:3], row):
            yield ledger.warning(place, *_named(vitals.key_of(row), doubt))


def _located(at: Location, baseline: Row) -> Iterator[tuple[Location, Row]]:
    """Yield each observation of a baseline, with where its value stands."""
    yield (*at, "value"), baseline
    for position, earlier in enumerate(baseline.get("history") or ()):
        yield (*at, "history", position, "value"), earlier


def _is_past(doubt: Doubt, data: Row, row: Row, one: Row) -> bool:
    """Tell whether a newer value replaced the doubted one, or Search Console was connected then."""
    if doubt.code == "gsc-unavailable" and one is row:
        return observed_at(one) < observed_at(data["vitals"]["gsc"])
    return doubt.code in ("estimate", "gsc-unavailable") and one is not row


def _baselines(ledger: Parsed, sources: Collection[str]) -> Iterator[Problem]:
    first: dict[tuple[str, str, str], str] = {}
    for at, row in ledger.sound_rows[BASELINES]:
        for where, one in _located(at, row):
            doubt = doubt_about_value(ledger.sound, sources, row["metric"], one)
            if doubt and not _is_past(doubt, ledger.data, row, one):
                report = ledger.error if doubt.code == "unsourced" else ledger.warning
                yield report(where, *_named(row["id"], doubt))
            if "receipt" in one and not observations.has_receipt(one):
                message = f"a receipt of {row['id']} is for another value, and is ignored"
                yield ledger.warning(where, "wrong-receipt", message, "Take the receipt out.")
        if ledger.sound.lacks_label(row):
            yield ledger.warning(at, *_named(row["id"], _UNLABELLED))
        if (other := first.setdefault(rows.series_key(row), row["id"])) != row["id"]:
            message = f"{row['id']} measures the same metric and subject as {other}"
            yield ledger.warning(at, "split-baseline", message, f"Rechecks go to {other}.")


def _actions(ledger: Parsed) -> Iterator[Problem]:
    actions = ledger.sound_rows[ACTIONS]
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
    actions = [row for _, row in ledger.sound_rows[ACTIONS]]
    whole = len(actions) == len(ledger.rows(ACTIONS))
    known = {None, *(action["id"] for action in actions)}
    oldest = min((time_of(action, "at") for action in actions), default=rows.NEVER)
    for at, row in ledger.sound_rows[WINDOWS]:
        starts = time_of(row, "starts_at")
        if time_of(row, "ends_at") < starts:
            message = f"the window {row['id']} ends before it starts"
            yield ledger.error((*at, "ends_at"), "backward-window", message)
        may_be_trimmed = len(actions) >= rows.KEPT_ACTIONS or starts < oldest
        if row.get("action_id") not in known and whole and not may_be_trimmed:
            message = f"the window {row['id']} names the action {row['action_id']}, not found here"
            yield ledger.warning((*at, "action_id"), "unknown-action", message)


def check_change(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    before, after = versions.before(path), versions.after(path)
    others = [other for other in kind.candidates(store) if other != path]
    if after is None:
        moved = any(versions.after(other) and not versions.before(other) for other in others)
        if before and not moved:
            yield error(path, 1, "ledger-deleted", "the ledger was deleted", _RESTORE)
        return
    if before is None:  # a ledger that moved here is compared with what it was
        gone = (versions.before(other) for other in others if not versions.after(other))
        before = next(filter(None, gone), blank(path))
    earlier, new = parsed(before), parsed(after)
    old, sources = earlier.sound, kind.allowed_sources(store)
    yield from _removals(old, new)
    for at, was, row in _changed(old, new, BASELINES):
        yield from _baseline_change(new, sources, at, was, row)
    for at, was, row in _changed(old, new, WINDOWS):
        yield from _window_change(old, new, store.now(), at, was, row)
    if not (earlier.damaged or new.damaged):  # or a damaged row would pass for a missing one
        yield from _new_vitals(old, new)
        yield from _weaker_goals(old, new)
        yield from _wrongly_quiet(old, new)


def _changed(old: Rows, new: Parsed, section: str) -> Iterator[tuple[Location, Row, Row]]:
    for at, row in new.sound_rows[section]:
        if (was := old.by_id[section].get(row["id"], {})) != row:
            yield at, was, row


def _removals(old: Rows, new: Parsed) -> Iterator[Problem]:
    """Report removed rows. An action is only a warning, since a merge of branches may trim it."""
    for section, noun in rows.NOUNS.items():
        kept = {str(row.get("id")) for _, row in new.rows(section)}
        if section == ACTIONS and len(kept) >= rows.KEPT_ACTIONS:
            continue
        report = new.warning if section == ACTIONS else new.error
        for id, row in old.by_id[section].items():
            if id not in kept and (section != rows.PRIORITIES or rows.is_open(row)):
                message = f"the {noun} {id} was removed"
                yield report((section,), f"{noun}-removed", message, _RESTORE)


def _baseline_change(
    new: Parsed, sources: Collection[str], at: Location, was: Row, row: Row
) -> Iterator[Problem]:
    known = {identity(one): one for one in observations.of(was)}
    added = [(where, one) for where, one in _located(at, row) if identity(one) not in known]
    for where, one in added:
        if doubt := doubt_about_value(new.sound, sources, row["metric"], one):
            yield new.error(where, *_named(row["id"], doubt))
    if not was and new.sound.lacks_label(row):
        yield new.error(at, *_named(row["id"], _UNLABELLED))
    if was and rows.topic(was) != rows.topic(row):
        message = f"{row['id']} was {rows.title(was)}, and now names something else"
        yield new.error(at, "baseline-renamed", message, "Record a new baseline.")
    kept = {identity(one)[:2] for one in observations.of(row)}
    for (when, value, _), lost in known.items():
        if (when, value) in kept or not observations.is_sound(lost):
            continue
        what = f"the value {shown(lost['value'])} of {row['id']} at {lost['observed_at']}"
        if any(observed_at(one) == when for _, one in added):
            hint = "Put it back, and add the new value with `passdown measure record`."
            yield new.error((*at, "value"), "value-rewritten", f"{what} was rewritten", hint)
        else:  # the format lets a newer observation replace the row's, as other writers do
            replaced = observed_at(row) > when and observations.has_value(row)
            report = new.warning if replaced else new.error
            yield report(at, "observation-lost", f"{what} is gone", "Keep it in its `history`.")


def _window_change(
    old: Rows, new: Parsed, now: datetime, at: Location, was: Row, row: Row
) -> Iterator[Problem]:
    closed_before, closed = was.get("status") == "closed", row["status"] == "closed"
    if closed_before and not closed:
        message, hint = f"the window {row['id']} was reopened", "Open a new window."
        yield new.warning((*at, "status"), "window-reopened", message, hint)
    if was and not closed and rows.is_postponed(was, row, now):
        message = f"the end of the window {row['id']} has passed, and was moved later"
        hint = "Put it back. Recheck or drop the window, then open a new one."
        yield new.warning((*at, "ends_at"), "window-put-off", message, hint)
    # It is judged as it was: moving the end to before an old observation makes that no recheck.
    needs_recheck = closed and not closed_before and not row.get("drop_reason")
    if needs_recheck and not new.sound.recheck(was or row, old):
        message = f"the window {row['id']} was closed without a recheck"
        drop = command_line("passdown measure window drop", row["id"])
        hint = f"Reopen it, then recheck or run `{drop}`."
        yield new.error((*at, "status"), "no-recheck", message, hint)


def _new_vitals(old: Rows, new: Parsed) -> Iterator[Problem]:
    """Report what is in doubt in a changed row, unless the row had that doubt already."""
    earlier = list(vitals.located(old.data["vitals"]))
    unchanged = {repr(row) for _, row in earlier}
    known = {(vitals.key_of(r), doubt_about_vitals(new.sound, at[1:3], r)) for at, r in earlier}
    for at, row in vitals.located(new.data["vitals"]):
        doubt = doubt_about_sighting(new.sound, at[1:3], row)
        if doubt and repr(row) not in unchanged and (vitals.key_of(row), doubt) not in known:
            yield new.error(at, *_named(vitals.key_of(row), doubt))


def _weaker_goals(old: Rows, new: Parsed) -> Iterator[Problem]:
    """Warn of a goal that was dropped or loosened, so that a reviewer sees it."""
    kept = {rows.series_key(row): (at, row) for at, row in new.rows(GOALS)}
    for was in old.data[GOALS]:
        what = f"the goal of {observations.goal_wording(was)} for {rows.title(was)}"
        at, row = kept.get(rows.series_key(was), ((GOALS,), {}))
        if not row:
            yield new.warning(at, "goal-dropped", f"{what} was dropped")
        elif not observations.allows(was, row.get(observations.bound_of(was))):
            message = f"{what} became {observations.goal_wording(row)}"
            yield new.warning(at, "goal-loosened", message)


def _wrongly_quiet(old: Rows, new: Parsed) -> Iterator[Problem]:
    for at, was, row in _changed(old, new, ACTIONS):
        ended = time_of(row, "at")
        blockers = rows.quiet_blockers(new.data, ended) if row["outcome"] == "quiet" else ()
        reasons = [why for blocker, why in blockers if time_of(blocker, "updated_at") < ended]
        if reasons and not was:
            yield new.warning(at, "not-quiet", f"{row['id']} is quiet, but {reasons[0]}")


CHECK = {kind.KIND: check}
CHECK_CHANGE = {kind.KIND: check_change}
