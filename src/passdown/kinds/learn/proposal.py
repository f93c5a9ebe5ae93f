"""Read a proposed run, weigh where its numbers come from, and net them to one step an item."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from typing import Any, NamedTuple

from passdown.formats import json_text, limits, yaml_values
from passdown.formats.names import did_you_mean
from passdown.formats.problems import InvalidError, NotFoundError, Problem, error, invalid
from passdown.formats.schema import Location, packaged
from passdown.formats.text import command_line, count, without_fence
from passdown.kinds.learn.layout import FACTS, MACRO_BIAS, RECIPE_MACROS, Layout
from passdown.kinds.learn.replay import LearningState, delta_from_trials
from passdown.kinds.learn.runs import Item, RunPart, item_of, moves_nothing
from passdown.kinds.learn.tables import decimals, is_number, range_fault, step_fault

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)
_NUTRITION = re.compile(r"(macro|nutri)\w*|calories?|kcal")
_RECIPE = re.compile(r"(recipe|variant|block|placeholder)s?|dish|local|baseline|own|frontmatter")
_AUTHORITY = re.compile(r"usda|fdc|fooddata|cofid|ciqual|nccdb|lab|laboratory|manufacturer")
# A recipe may have these too, so they count only where none is named.
_REFERENCE = re.compile(r"measured|published|(label|reference|database|package)s?|https?")
_DENIAL = re.compile(r"(?i)\b(no(?!\.? ?\d)|not|never|without|unverified|pending|\w+n['’]t)\b")
Fault = tuple[str, str, str]  # a problem's code, message and hint
_TRIALS = ("successes", "failures")


class Proposal(NamedTuple):
    values: dict[str, Any]
    name: str
    line: Callable[[Location], int]

    def error(self, at: Location, code: str, message: str, hint: str = "") -> Problem:
        return error(self.name, self.line(at), code, message, hint)


def refusal(problems: list[Problem], outcome: str) -> InvalidError:
    hint = next((p.hint for p in problems if p.hint), "Correct the run and propose it again.")
    return InvalidError(f"{problems[0].message}; {outcome}", hint, problems)


def read_proposal(run: Mapping[str, Any] | str, name: str) -> Proposal:
    given, line = _parsed(run, name) if isinstance(run, str) else (run, lambda _: 1)
    schema = packaged(__package__, "run")
    values = schema.typed(_tidy(given, schema.definition, name))
    proposal = Proposal(values, name, line)
    problems = [*_unknown_fields(proposal, values, schema.definition, ())]
    if problems := problems + schema.problems(values, name, line):
        raise refusal(problems, "nothing was queued")
    return proposal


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


def _tidy(value: Any, schema: Mapping[str, Any], name: str, depth: int = 0) -> Any:
    """Make fractions exact, drop null fields, and put a single item in a list where one is due."""
    if depth > limits.DEPTH:
        raise limits.too_deep(name, 1)
    wanted = schema.get("type")
    if wanted == "array" and isinstance(value, str | Mapping):
        value = [value] if value else []
    if isinstance(value, Mapping):
        known = schema.get("properties", {})
        return {
            str(key): _tidy(item, known.get(key, {}), name, depth + 1)
            for key, item in value.items()
            if item is not None or key not in known
        }
    if isinstance(value, list | tuple):
        return [_tidy(item, schema.get("items", {}), name, depth + 1) for item in value]
    if isinstance(value, float | Decimal):
        number = Decimal(str(value))
        if wanted == "string" or not number.is_finite():
            return str(value)
        whole = wanted == "integer" and number.adjusted() < 20 and number == int(number)
        return int(number) if whole else number
    if isinstance(value, str) and "\0" in value:
        message = f"the text {value[:40]!r} holds a NUL character"
        raise invalid(name, 1, "bad-value", message, "Take it out.")
    if isinstance(value, str) and wanted:
        spelling = value.strip().replace("−", "-")
        is_number = wanted == "number" and _NUMBER.fullmatch(spelling)
        return Decimal(spelling) if is_number else value.strip()
    if isinstance(value, date):
        return value.isoformat()
    return value if value is None or isinstance(value, int | str) else str(value)


def _unknown_fields(
    proposal: Proposal, value: Any, schema: Mapping[str, Any], at: Location
) -> Iterator[Problem]:
    """Report each field that the schema lacks, since a misspelt one would be dropped unseen."""
    if isinstance(value, list):
        for n, item in enumerate(value):
            yield from _unknown_fields(proposal, item, schema.get("items", {}), (*at, n))
    elif isinstance(value, dict) and (known := schema.get("properties")):
        for key, item in value.items():
            if key in known:
                yield from _unknown_fields(proposal, item, known[key], (*at, key))
                continue
            hint = f"{did_you_mean(key, known)}The fields here are: {', '.join(known)}."
            yield proposal.error((*at, key), "unknown-field", f"`{key}` is not a field", hint)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).casefold())


def _plain(origin: str) -> str:
    return "".join(words_of(origin))


def _has(pattern: re.Pattern[str], text: str) -> bool:
    return any(map(pattern.fullmatch, words_of(text)))


def _names_outside_source(origin: str) -> bool:
    both = f"{origin} {origin.casefold()}"  # `FoodData` is one word, and `UsdaTable` two
    named = _has(_AUTHORITY, both) or (_has(_REFERENCE, both) and not _has(_RECIPE, origin))
    return named and not _DENIAL.search(origin.replace("_", " "))


def _names_recipe_macros(text: str) -> bool:
    return _has(_RECIPE, text) and _has(_NUTRITION, text)


def is_listed(layout: Layout, origin: str) -> bool:
    return _plain(origin) in map(_plain, layout.noted_origins)


def is_only_noted(layout: Layout, entry: RunPart) -> bool:
    """Tell whether the entry's origin is a noted one, or its numbers may be a recipe's macros."""
    origin = entry.get("origin", "")
    if is_listed(layout, origin):
        return True
    if not is_listed(layout, RECIPE_MACROS):
        return False
    if _names_recipe_macros(origin):
        return True
    of_macros = entry["table"] == MACRO_BIAS or bool({"macro", "macros"} & set(words_of(origin)))
    in_doubt = of_macros or _names_recipe_macros(entry.get("note", ""))
    return in_doubt and not _names_outside_source(origin)


def near_miss(layout: Layout, origin: str) -> str | None:
    """Give the noted origin that this one is probably meant to be."""
    for known in layout.noted_origins:
        spelling, typed = "_".join(words_of(known)), "_".join(words_of(origin))
        if spelling in typed or get_close_matches(typed, [spelling], 1, 0.8):
            return known
    return None


class Steps:
    """A proposal sorted into `steps` for the tables, `noted` for the log, and `problems`."""

    def __init__(self, state: LearningState, proposal: Proposal) -> None:
        self._state = state
        self.steps: list[RunPart] = []
        self.noted: list[RunPart] = []
        self.problems: list[Problem] = []
        groups: dict[Item, list[tuple[Location, RunPart]]] = {}
        for key in ("new_rows", "adjustments"):
            for n, given in enumerate(proposal.values.get(key, [])):
                entry = dict(given)
                if fault := next(self._entry_faults(entry), None):
                    self.problems.append(proposal.error((key, n), *fault))
                elif is_only_noted(state.layout, entry):
                    entry.setdefault("origin", "not given")
                    self.noted.append(entry | {"evidence_count": _evidence(entry)})
                else:
                    groups.setdefault(item_of(entry), []).append(((key, n), entry))
        for group in groups.values():
            step, fault = self._net([entry for _, entry in group])
            self.steps.append(step)
            self.problems += [proposal.error(group[0][0], *fault)] if fault else []

    def _entry_faults(self, entry: RunPart) -> Iterator[Fault]:
        tables, (name, id) = self._state.layout.tables, item_of(entry)
        if name not in tables:
            yield "no-table", f"there is no table {name!r}", f"The tables are: {', '.join(tables)}."
        table, origin = tables[name], entry.get("origin", "")
        noted = self._state.layout.noted_origins
        if table.needs_origin and not words_of(origin):
            hint = f"Add `origin`. These are only noted: {', '.join(noted) or 'none'}."
            yield "no-origin", f"a change to {name} must state its `origin`", hint
        by_trials = "successes" in entry or "failures" in entry
        if "value" not in entry and by_trials == ("delta" in entry):
            yield "no-delta", f"{id} needs either `delta`, or `successes` and `failures`", ""
        if by_trials and not entry.get("successes", 0) + entry.get("failures", 0):
            yield "no-delta", f"{id} has neither a success nor a failure", ""
        if not is_number(entry.get("delta", entry.get("value", 0))):
            yield "bad-value", f"the number for {id} is too large or too small", ""
        if is_only_noted(self._state.layout, entry):
            return
        # A slip in the spelling must not carry a recipe's own numbers into the global files.
        if known := near_miss(self._state.layout, origin):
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

    def _net(self, entries: list[RunPart]) -> tuple[RunPart, Fault | None]:
        first, (name, id) = entries[0], item_of(entries[0])
        table = self._state.layout.tables[name]
        notes = [entry["note"] for entry in entries if entry.get("note")]
        step: RunPart = {"table": name, "id": id}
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
