"""The rules between two versions of a ledger. They guard each write, and judge hand edits."""

from collections.abc import Collection, Iterator
from datetime import datetime

from passdown.formats.problems import Problem, error
from passdown.formats.text import command_line
from passdown.kinds.measure import (
    checks,
    doubts,
    goals,
    layout,
    observations,
    rows,
    sightings,
    vitals,
)
from passdown.kinds.measure.rows import ACTIONS, BASELINES, GOALS, PRIORITIES, WINDOWS, Row, time_of
from passdown.kinds.measure.shape import Parsed, parsed
from passdown.kinds.measure.values import shown
from passdown.store.kind import Versions
from passdown.store.store import Store

_RESTORE = "Put it back; `git diff` shows what went."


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
            for where, one in checks.located(at, row):
                if observations.identity(one) not in known:
                    added.add(observations.observed_at(one))
                    if fault := observations.fault(one, sources):
                        yield checks.value_problem(self.new, where, row["id"], one, fault, new=True)
                    elif doubt := self.whole and doubts.of_observation(data, row["metric"], one):
                        message = f"the value {shown(one['value'])} of {row['id']} {doubt.message}"
                        yield self.new.error(where, doubt.code, message, doubt.hint)
            if not was and "site" in data and observations.lacks_label(row):
                yield checks.label_problem(self.new, at, row, new=True)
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
            seen = self.whole and sightings.recheck(span, *snapshots)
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
