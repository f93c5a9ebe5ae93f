"""Read a proposed run, weigh where its numbers come from, and net them to one step an item."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from typing import Any

from passdown.formats import json_text, limits, yaml_values
from passdown.formats.names import did_you_mean
from passdown.formats.problems import InvalidError, NotFoundError, Problem, error, invalid
from passdown.formats.schema import Location, packaged
from passdown.formats.text import bare_key, command_line, count, without_fence
from passdown.kinds.learn.kind import FACTS, MACRO_BIAS, RECIPE_MACROS, Layout
from passdown.kinds.learn.replay import LearningState, delta_from_trials
from passdown.kinds.learn.runs import Item, RunPart, filled, item_of, moves_nothing
from passdown.kinds.learn.tables import is_number, range_fault, step_fault

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
_NUTRITION = re.compile(r"(macro|nutri)\w*|calories?|kcal")
_RECIPE = re.compile(r"(recipe|variant|block|placeholder)s?|dish|local|baseline|own|frontmatter")
_AUTHORITY = re.compile(r"usda|fdc|fooddata|cofid|ciqual|nccdb|lab|laboratory|manufacturer")
# A recipe may have these too, so they count only where none is named.
_REFERENCE = re.compile(r"measured|published|(label|reference|database|package)s?|https?")
_DENIAL = re.compile(r"(?i)\b(no(?!\.? ?\d)|not|never|without|unverified|pending|\w+n['’]t)\b")
Fault = tuple[str, str, str]  # a problem's code, message and hint
_OF_A_ROW = ["table", "id", "value", "fields"]
_TRIALS = ("successes", "failures")


def refuse(problems: list[Problem], outcome: str) -> None:
    if problems:
        hint = next((p.hint for p in problems if p.hint), "Correct the run and propose it again.")
        raise InvalidError(f"{problems[0].message}; {outcome}", hint, problems)


class Proposal:
    """A run as it was given, in `values`. One of the wrong shape raises InvalidError."""

    def __init__(self, run: Mapping[str, Any] | str, name: str) -> None:
        self._line: Callable[[Location], int]
        given, self._line = _parsed(run, name) if isinstance(run, str) else (run, lambda _: 1)
        self._name, self.problems, schema = name, list[Problem](), packaged(__package__, "run")
        self.values: dict[str, Any] = schema.typed(self._tidy(given, schema.definition, ()))
        refuse(self.problems + schema.problems(self.values, name, self._line), "nothing was queued")

    def report(self, at: Location, code: str, message: str, hint: str = "") -> None:
        self.problems.append(error(self._name, self._line(at), code, message, hint))

    def _tidy(self, value: Any, schema: Mapping[str, Any], at: Location) -> Any:
        """Drop null fields, report unknown ones, and put one item in a list where one is due."""
        if len(at) > limits.DEPTH:
            raise limits.too_deep(self._name, 1)
        if schema.get("type") == "array" and isinstance(value, str | Mapping):
            value = [value] if value else []
        if isinstance(value, list | tuple):
            return [self._tidy(v, schema.get("items", {}), (*at, n)) for n, v in enumerate(value)]
        if isinstance(value, str) and "\0" in value:
            self.report(at, "bad-value", f"{value[:40]!r} holds a NUL character", "Take it out.")
        if not isinstance(value, Mapping):
            return _exact(value, schema.get("type"))
        known = schema.get("properties", {})
        for key in (str(key) for key in value if known and key not in known):
            hint = f"{did_you_mean(key, known)}The fields here are: {', '.join(known)}."
            self.report((*at, key), "unknown-field", f"`{key}` is not a field", hint)
        return {
            str(key): self._tidy(item, known.get(key, {}), (*at, key))
            for key, item in value.items()
            if item is not None or key not in known
        }


def _parsed(text: str, name: str) -> tuple[Any, Callable[[Location], int]]:
    text = without_fence(text)
    if not text.strip():
        raise invalid(name, 1, "empty", "the run is empty", "Give a `subject` and `adjustments`.")
    ending = name.lower().rpartition(".")[2]
    looks_like_json = re.match(r"\s*[{\[](?!\s*[A-Za-z_]+: )", text)  # a bare key is YAML's
    if ending == "json" or (ending not in ("yaml", "yml") and looks_like_json):
        return json_text.load(text, name), json_text.Lines(text)
    return yaml_values.load(text, name)[0], lambda at: _yaml_line(text, at)


def _yaml_line(text: str, at: Location) -> int:
    import yaml

    try:
        node = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError:
        return 1
    for step in at:
        if isinstance(node, yaml.MappingNode):
            node = next((value for key, value in node.value if key.value == step), node)
        elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step] if step < len(node.value) else node
    return int(node.start_mark.line) + 1 if node else 1


def _exact(value: Any, wanted: object) -> Any:
    """Give a plain value as JSON has it, with exact fractions and no spaces around a field."""
    if isinstance(value, float | Decimal):
        number = Decimal(str(value))
        if wanted == "string" or not number.is_finite():
            return str(value)
        whole = wanted == "integer" and number.adjusted() < 20 and number == int(number)
        return int(number) if whole else number
    if isinstance(value, str) and wanted:
        spelling = value.strip().replace("−", "-")
        is_number = wanted == "number" and _NUMBER.fullmatch(spelling)
        return Decimal(spelling) if is_number else value.strip()
    if isinstance(value, date):
        return value.isoformat()
    return value if value is None or isinstance(value, int | str) else str(value)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).casefold())


def _has(pattern: re.Pattern[str], text: str) -> bool:
    return any(map(pattern.fullmatch, words_of(text)))


def _names_outside_source(origin: str) -> bool:
    both = f"{origin} {origin.casefold()}"  # `FoodData` is one word, and `UsdaTable` two
    named = _has(_AUTHORITY, both) or (_has(_REFERENCE, both) and not _has(_RECIPE, origin))
    return named and not _DENIAL.search(origin.replace("_", " "))


def _names_recipe_macros(text: str) -> bool:
    return _has(_RECIPE, text) and _has(_NUTRITION, text)


def is_listed(layout: Layout, origin: str) -> bool:
    return bare_key(origin) in map(bare_key, layout.noted_origins)


def never_counts(layout: Layout, origin: str) -> bool:
    is_macros = is_listed(layout, RECIPE_MACROS) and _names_recipe_macros(origin)
    return is_macros or is_listed(layout, origin)


def is_only_noted(layout: Layout, entry: RunPart) -> bool:
    """Tell whether the entry's origin is a noted one, or its numbers may be a recipe's macros."""
    origin = entry.get("origin", "")
    if never_counts(layout, origin):
        return True
    if not is_listed(layout, RECIPE_MACROS):
        return False
    of_macros = entry["table"] == MACRO_BIAS or bool({"macro", "macros"} & set(words_of(origin)))
    in_doubt = of_macros or _names_recipe_macros(entry.get("note", ""))
    return in_doubt and not _names_outside_source(origin)


def steps_of(state: LearningState, proposal: Proposal) -> tuple[list[RunPart], list[RunPart]]:
    """Give one step for each item, and the entries that are only noted. Faults are reported."""
    noted, groups, places = [], dict[Item, list[RunPart]](), dict[Item, Location]()
    for key in ("new_rows", "adjustments"):
        for n, entry in enumerate(proposal.values.get(key, [])):
            if fault := next(_entry_faults(state, entry), None):
                proposal.report((key, n), *fault)
            elif is_only_noted(state.layout, entry):
                entry.setdefault("origin", "not given")
                noted.append(entry | {"evidence_count": _evidence(entry)})
            else:
                groups.setdefault(item_of(entry), []).append(entry)
                places.setdefault(item_of(entry), (key, n))
    steps = [_net(state, entries) for entries in groups.values()]
    for step, (item, entries) in zip(steps, groups.items(), strict=True):
        if "value" in step and len(entries) > 1:
            message = f"the new row {item[1]} stands twice in this run"
            proposal.report(places[item], "bad-row", message, "Give it once.")
        elif fault := next(step_faults(state, step), None):
            proposal.report(places[item], *fault)
    return steps, noted


def _entry_faults(state: LearningState, entry: RunPart) -> Iterator[Fault]:
    layout, (name, id), origin = state.layout, item_of(entry), entry.get("origin", "")
    if name not in layout.tables:
        hint = f"The tables are: {', '.join(layout.tables)}."
        yield "no-table", f"there is no table {name!r}", hint
    table, by_trials = layout.tables[name], "successes" in entry or "failures" in entry
    if table.needs_origin and not words_of(origin):
        hint = f"Add `origin`. These are only noted: {', '.join(layout.noted_origins) or 'none'}."
        yield "no-origin", f"a change to {name} must state its `origin`", hint
    if "value" not in entry and by_trials == ("delta" in entry):
        yield "no-delta", f"{id} needs either `delta`, or `successes` and `failures`", ""
    if by_trials and not entry.get("successes", 0) + entry.get("failures", 0):
        yield "no-delta", f"{id} has neither a success nor a failure", ""
    if not is_number(entry.get("delta", entry.get("value", 0))):
        yield "bad-value", f"the number for {id} is too large or too small", ""
    if is_only_noted(layout, entry):
        return
    # A slip in the spelling must not carry a recipe's own numbers into the global files.
    for known in layout.noted_origins:
        spelling, typed = "_".join(words_of(known)), "_".join(words_of(origin))
        if spelling in typed or get_close_matches(typed, [spelling], 1, 0.8):
            hint = f"Write `{known}` if that is meant, or name the origin more distinctly."
            yield "unclear-origin", f"the origin {origin!r} is close to {known!r}", hint
    if by_trials and (table.relative or any(map(math.isinf, table.range))):
        yield "no-delta", f"{name} holds amounts, not rates", "Give a `delta`."
    if name == FACTS and "value" in entry:
        yield "bad-row", "every fact has a row already", "Put it under `adjustments`."
    if entry.get("fields") and table.field in ("", "*"):
        yield "bad-row", f"a row of {name} is one number, with no `fields`", ""
    if name == FACTS:
        try:
            entry["id"] = state.store.find(id, "fact").id
        except NotFoundError as missing:
            yield "no-row", missing.message, missing.hint


def _net(state: LearningState, entries: list[RunPart]) -> RunPart:
    """Add up one item's entries. Trials become a delta now, from the item's present value."""
    step = {key: entries[0][key] for key in _OF_A_ROW if key in entries[0]}
    notes = [entry["note"] for entry in entries if entry.get("note")]
    if "value" not in step:
        step["delta"] = sum((entry.get("delta", 0) for entry in entries), Decimal(0))
        successes, failures = (sum(entry.get(key, 0) for entry in entries) for key in _TRIALS)
        if successes + failures and (old := state.written(item_of(step))) is not None:
            table, bounds = state.layout.tables[step["table"]], state.bounds(step["table"])
            step["delta"] += delta_from_trials(table, old, successes, failures, bounds)
            step |= {"successes": successes, "failures": failures}
            passed = count(successes, "success", "successes")
            notes.append(f"{passed}, {count(failures, 'failure')}.")
    origins = dict.fromkeys(entry["origin"] for entry in entries if entry.get("origin"))
    step["evidence_count"] = sum(map(_evidence, entries))
    return step | filled(origin=", ".join(origins), note=" ".join(notes))


def _evidence(entry: RunPart) -> int:
    return int(entry.get("evidence_count") or sum(entry.get(key, 0) for key in _TRIALS) or 1)


def step_faults(state: LearningState, step: RunPart) -> Iterator[Fault]:
    """Say why the step cannot be taken now. Both `propose` and `apply` ask this."""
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
        alike = did_you_mean(id, state.sheet(name).cells, 3)
        listing = command_line("passdown learn scores", name)
        hint = f"{alike}See `{listing}`; new rows go under `new_rows`."
        yield "no-row", f"{name} has no score for {id!r}", hint
    elif message := range_fault(table, id, old):
        yield "out-of-range", message, f"Correct it in {table.file}."
    elif not moves_nothing(step) and (
        message := step_fault(table, id, Decimal(step["delta"]), state.bounds(name))
    ):
        yield "out-of-bounds", message, "Propose a delta within the bounds; none is ever trimmed."
