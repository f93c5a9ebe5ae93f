"""From a proposal's adjustments and new rows to one net step for each item."""

from collections.abc import Iterator
from decimal import Decimal

from passdown.formats.names import did_you_mean
from passdown.formats.problems import NotFoundError, Problem
from passdown.formats.schema import Location
from passdown.formats.text import command_line, count
from passdown.kinds.learn import origins
from passdown.kinds.learn.layout import FACTS
from passdown.kinds.learn.proposal import Proposal
from passdown.kinds.learn.replay import delta_from_trials
from passdown.kinds.learn.runs import Entry, Item, item_of
from passdown.kinds.learn.state import LearningState
from passdown.kinds.learn.tables import decimals, is_number, range_fault, step_fault

Fault = tuple[str, str, str]  # a problem's code, message and hint
_TRIALS = ("successes", "failures")


class Steps:
    """A proposal sorted into `steps` for the tables, `noted` for the log, and `problems`."""

    def __init__(self, state: LearningState, proposal: Proposal) -> None:
        self._state = state
        self.steps: list[Entry] = []
        self.noted: list[Entry] = []
        self.problems: list[Problem] = []
        groups: dict[Item, list[tuple[Location, Entry]]] = {}
        for key in ("new_rows", "adjustments"):
            for n, given in enumerate(proposal.values.get(key, [])):
                entry = dict(given)
                if fault := next(self._entry_faults(entry), None):
                    self.problems.append(proposal.error((key, n), *fault))
                elif origins.is_only_noted(state.layout, entry):
                    entry.setdefault("origin", "not given")
                    self.noted.append(entry | {"evidence_count": _evidence(entry)})
                else:
                    groups.setdefault(item_of(entry), []).append(((key, n), entry))
        for group in groups.values():
            step, fault = self._net([entry for _, entry in group])
            self.steps.append(step)
            self.problems += [proposal.error(group[0][0], *fault)] if fault else []

    def _entry_faults(self, entry: Entry) -> Iterator[Fault]:
        tables, (name, id) = self._state.layout.tables, item_of(entry)
        if name not in tables:
            yield "no-table", f"there is no table {name!r}", f"The tables are: {', '.join(tables)}."
        table, origin = tables[name], entry.get("origin", "")
        noted = self._state.layout.noted_origins
        if table.needs_origin and not origins.words_of(origin):
            hint = f"Add `origin`. These are only noted: {', '.join(noted) or 'none'}."
            yield "no-origin", f"a change to {name} must state its `origin`", hint
        by_trials = "successes" in entry or "failures" in entry
        if "value" not in entry and by_trials == ("delta" in entry):
            yield "no-delta", f"{id} needs either `delta`, or `successes` and `failures`", ""
        if by_trials and not entry.get("successes", 0) + entry.get("failures", 0):
            yield "no-delta", f"{id} has neither a success nor a failure", ""
        if not is_number(entry.get("delta", entry.get("value", 0))):
            yield "bad-value", f"the number for {id} is too large or too small", ""
        if origins.is_only_noted(self._state.layout, entry):
            return
        # A slip in the spelling must not carry a recipe's own numbers into the global files.
        if known := origins.near_miss(self._state.layout, origin):
            hint = f"Write `{known}` if that is meant, or name the origin more distinctly."
            yield "unclear-origin", f"the origin {origin!r} is close to {known!r}", hint
        unbounded = not all(edge.is_finite() for edge in decimals(table.range))
        if by_trials and (table.relative or unbounded):
            yield "no-delta", f"{name} holds amounts, not rates", "Give a `delta`."
        if name == FACTS and "value" in entry:
            yield "bad-row", "every fact has a row already", "Put it under `adjustments`."
        if name == FACTS:
            try:
                entry["id"] = self._state.store.find(id, "fact").id
            except NotFoundError as missing:
                yield "no-row", missing.message, missing.hint

    def _net(self, entries: list[Entry]) -> tuple[Entry, Fault | None]:
        first, (name, id) = entries[0], item_of(entries[0])
        table = self._state.layout.tables[name]
        notes = [entry["note"] for entry in entries if entry.get("note")]
        step: Entry = {"table": name, "id": id}
        fault: Fault | None = None
        if "value" in first:
            step |= {key: first[key] for key in ("value", "fields") if key in first}
            if len(entries) > 1:
                fault = "bad-row", f"the new row {id} stands twice in this run", "Give it once."
            elif first.get("fields") and table.field in ("", "*"):
                fault = "bad-row", f"a row of {name} is one number, with no `fields`", ""
        else:
            step["delta"] = sum((entry.get("delta", 0) for entry in entries), Decimal(0))
            successes, failures = (sum(e.get(key, 0) for e in entries) for key in _TRIALS)
            if successes + failures and (old := self._state.written((name, id))) is not None:
                bounds = self._state.bounds(name)
                step["delta"] += delta_from_trials(table, old, successes, failures, bounds)
                step |= {"successes": successes, "failures": failures}
                passed = count(successes, "success", "successes")
                notes.append(f"{passed}, {count(failures, 'failure')}.")
        step["evidence_count"] = sum(map(_evidence, entries))
        if named := dict.fromkeys(entry["origin"] for entry in entries if entry.get("origin")):
            step["origin"] = ", ".join(named)
        if notes:
            step["note"] = " ".join(notes)
        return step, fault or next(step_faults(self._state, step), None)


def _evidence(entry: Entry) -> int:
    return int(entry.get("evidence_count") or sum(entry.get(key, 0) for key in _TRIALS) or 1)


def moves_nothing(step: Entry) -> bool:
    """Whether the step's trials match the score, so that it adds evidence and no delta."""
    return not step["delta"] and "successes" in step


def step_faults(state: LearningState, step: Entry) -> Iterator[Fault]:
    """Why the step cannot be taken now. This is asked when it is proposed, and again to apply."""
    name, id = item_of(step)
    old, table = state.written((name, id)), state.layout.tables[name]
    if "value" in step:
        if message := state.sheet(name).id_fault(id):
            yield "bad-row", message, "To move a row that exists, put it under `adjustments`."
        if message := range_fault(table, id, step["value"]):
            yield "out-of-range", message, ""
    elif old is None and id in state.sheet(name).cells:
        line = state.sheet(name).line(state.sheet(name).cells[id])
        hint = f"Write it as a number, with no quotes, on line {line} of {table.file}."
        yield "no-row", f"the score of {name} {id} is missing or not a number", hint
    elif old is None:
        hint = did_you_mean(id, state.sheet(name).cells, 3)
        hint += (
            f"See `{command_line('passdown learn scores', name)}`; new rows go under `new_rows`."
        )
        yield "no-row", f"{name} has no score for {id!r}", hint
    elif message := range_fault(table, id, old):
        yield "out-of-range", message, f"Correct it in {table.file}."
    elif not moves_nothing(step) and (
        message := step_fault(table, id, Decimal(step["delta"]), state.bounds(name))
    ):
        yield "out-of-bounds", message, "Propose a delta within the bounds; none is ever trimmed."
