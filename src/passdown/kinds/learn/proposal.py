"""A run as it is handed in: JSON, YAML or values, read loosely and then checked strictly."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from passdown.formats import json_text, limits, yaml_values
from passdown.formats.names import did_you_mean
from passdown.formats.problems import InvalidError, Problem, error, invalid
from passdown.formats.schema import Location, packaged
from passdown.formats.text import without_fence

_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3})?", re.ASCII)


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
