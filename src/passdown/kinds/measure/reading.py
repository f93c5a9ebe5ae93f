"""Bounded reads of the ledger."""

from collections.abc import Iterable, Iterator
from typing import Any

from passdown.formats import json_text, names
from passdown.formats.limits import page
from passdown.formats.problems import NotFoundError
from passdown.kinds.measure import observations, rows
from passdown.kinds.measure.ledger import Ledger, Rows
from passdown.kinds.measure.observations import is_sound, observed_at, plain
from passdown.kinds.measure.results import Goal, Observation, Series, Slice, Window
from passdown.kinds.measure.rows import ACTIONS, BASELINES, GOALS, PRIORITIES, WINDOWS, Row, time_of
from passdown.kinds.measure.vitals import UNDATED_AT

OWNER = "fig-seo-aeo"
# The vitals that matter to each of Fig's specialists. Any other name gets them all.
_RELEVANT_VITALS = {
    "fig-site-audit": ("inspection",),
    "fig-search-research": ("fig", "gsc"),
    "fig-answer-research": ("fig",),
}


class Pager:
    """Cuts several lists at the same offset, and counts each."""

    def __init__(self, limit: int, offset: int) -> None:
        self._limit, self._offset = limit, offset
        self.totals: dict[str, int] = {}
        self.next_offset: int | None = None

    def __call__(self, name: str, items: Iterable[Any]) -> list[Any]:
        shown, self.totals[name], following = page(list(items), self._limit, self._offset)
        self.next_offset = following or self.next_offset
        return shown


def observation(row: Row) -> Observation:
    return Observation(
        value=plain(row["value"]) if observations.has_value(row) else None,
        observed_at=rows.stamp(time_of(row, "observed_at")) if row.get("observed_at") else None,
        source=row.get("source"),
        tool=row.get("tool"),
        evidence=observations.evidence(row),
        receipt=plain(row["receipt"]) if observations.has_receipt(row) else None,
    )


def comparison(baseline: Row, window: Row | None = None) -> Row:
    """Give a result's `start`, `latest` and `delta`. A closed window sees no later value."""
    every, opened = observations.of(baseline), time_of(window or {}, "starts_at")
    if window and window["status"] == "closed":
        ended = time_of(window, "rechecked_at", "updated_at")
        every = [one for one in every if observed_at(one) <= ended] or every
    if not (values := list(filter(is_sound, every))):
        return {"start": None, "latest": None, "delta": None}
    start = next((one for one in reversed(values) if observed_at(one) <= opened), values[0])
    first, last = start["value"], values[-1]["value"]
    has_delta = start is not values[-1] and all(map(json_text.is_number, plain([first, last])))
    delta = plain(last - first) if has_delta else None
    return {"start": observation(start), "latest": observation(values[-1]), "delta": delta}


def window(ledger: Ledger, row: Row) -> Window:
    baseline = max(ledger.baselines_of(row), key=observations.has_value, default={})
    return Window(
        row["id"],
        *rows.series_key(row),
        status=rows.window_status(row, ledger.now),
        starts_at=rows.stamp(time_of(row, "starts_at")),
        ends_at=rows.stamp(time_of(row, "ends_at")),
        action_id=row.get("action_id"),
        drop_reason=row.get("drop_reason"),
        baseline=baseline.get("id"),
        **comparison(baseline, row),
    )


def judged(ledger: Rows, goals: Iterable[Row]) -> Iterator[Goal]:
    """Judge each goal. One without a label holds for each label that has no goal of its own."""
    for goal in goals:
        ordered = sorted(ledger.about(BASELINES, goal), key=observed_at)
        ordered.sort(key=is_sound)
        newest = {rows.label_of(row): row for row in ordered}  # where two ids share one series
        claimed = set(map(rows.label_of, ledger.about(GOALS, goal)))
        label = rows.label_of(goal)
        labels = {label} if label else {""} | (newest.keys() - claimed)
        for baseline in [newest[one] for one in sorted(labels & newest.keys())] or [{}]:
            yield _verdict(goal, baseline)


def _verdict(goal: Row, baseline: Row) -> Goal:
    about, every = baseline or goal, observations.of(baseline)
    latest = next(filter(is_sound, reversed(every)), None)
    wanted, bound = f"its goal of {observations.goal_wording(goal)}", observations.bound_of(goal)
    status, said = "unmeasured", f"has no value yet for {wanted}"
    if latest:
        value, day = observations.shown(latest["value"]), rows.minute(latest["observed_at"])[:10]
        value = value if json_text.is_number(latest["value"]) else f"`{value}`, not a number"
        # A gap, or a value with no source, may have come after the latest value.
        is_current = all(map(is_sound, (baseline, every[-1])))
        if not observations.allows(goal, latest["value"]):
            since = "" if is_current else "; a later reading was unavailable"
            status, said = "missed", f"misses {wanted}: it is {value} ({day}{since})"
        elif is_current:
            status, said = "met", f"meets {wanted}: it is {value} ({day})"
        else:
            said = f"has no current value for {wanted}: it was {value} ({day})"
    return Goal(
        goal["id"],
        *rows.series_key(about),
        bound=bound,
        limit=plain(goal[bound]),
        status=status,
        latest=observation(latest) if latest else None,
        summary=f"{rows.title(about)} {said}",
    )


def goal_of(ledger: Ledger, baseline: Row) -> Goal | None:
    found = judged(ledger, ledger.about(GOALS, baseline))
    return next((goal for goal in found if goal.label == rows.label_of(baseline)), None)


def baselines_named(ledger: Ledger, name: str | None, subject: str | None) -> list[Row]:
    """Find the baselines with this id or metric, and this subject. None stands for any."""
    metric, wanted = rows.topic({"metric": name, "query_or_url": subject})
    baselines = ledger.data[BASELINES]
    named = [row for row in baselines if name in (None, row["id"]) or metric == rows.topic(row)[0]]
    if name is not None and not named:
        known = (row[key] for row in baselines for key in ("id", "metric"))
        hint = names.did_you_mean(name, known, 3).strip() or "Run `passdown measure show`."
        raise NotFoundError(f"there is no baseline or metric {name!r}", hint)
    return [row for row in named if subject is None or rows.topic(row)[1] == wanted]


def series(ledger: Ledger, row: Row, last: int | None) -> Series:
    every, windows = observations.of(row), ledger.windows_on(row)
    kept = every[-last:] if last else every
    causes = {one.get("action_id") for one in windows}
    beside = ledger.about(BASELINES, row)
    return Series(
        row["id"],
        *rows.series_key(row),
        field_unavailable=rows.label_of(row) == "Lab" and not observations.has_field_value(beside),
        observations=[observation(one) for one in kept],
        earlier=len(every) - len(kept),
        windows=[window(ledger, one) for one in (windows[-last:] if last else windows)],
        actions=[
            plain(action)
            for action in ledger.data[ACTIONS]
            if action["id"] in causes or row["id"] in (action.get("evidence_refs") or ())
        ],
        goal=goal_of(ledger, row),
        **comparison(row),
    )


def _paged(value: Any, name: str, pager: Pager) -> Any:
    """Cut each list in the value to its page, and leave out the histories."""
    if isinstance(value, list):
        shown = pager(name, value)
        return plain([rows.without(r, "history") if isinstance(r, dict) else r for r in shown])
    if isinstance(value, dict):
        return {k: _paged(v, f"{name}.{k}", pager) for k, v in value.items() if k != "history"}
    return plain(value)


def show(ledger: Ledger, specialist: str | None, limit: int, offset: int) -> Slice:
    """Give a page of the ledger, with what needs attention first in each list."""
    pager, data = Pager(limit, offset), ledger.data
    sections = _RELEVANT_VITALS.get(f"fig-{(specialist or '').removeprefix('fig-')}")
    wanted = (*sections, "observed_at", UNDATED_AT) if sections else data["vitals"]
    vitals = {key: value for key, value in data["vitals"].items() if key in wanted}
    windows = [row | {"status": rows.window_status(row, ledger.now)} for row in data[WINDOWS]]
    lists = {
        BASELINES: data[BASELINES],
        PRIORITIES: sorted(data[PRIORITIES], key=lambda r: (not rows.is_open(r), r["rank"])),
        WINDOWS: sorted(windows, key=lambda r: (r["status"] == "closed", time_of(r, "ends_at"))),
        ACTIONS: data[ACTIONS] if specialist in (None, OWNER) else [],
    }
    site = plain(data.get("site"))
    return Slice(
        path=ledger.path,
        site=site,
        market=site and site["market"],
        vitals=_paged(vitals, "vitals", pager),
        **{name: _paged(found, name, pager) for name, found in lists.items()},
        totals=pager.totals,
        next_offset=pager.next_offset,
    )
