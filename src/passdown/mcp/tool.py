"""A tool as a declaration: a flat schema, and a function for each thing that it does."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from inspect import Parameter, signature
from typing import Any, Literal, NamedTuple

from passdown.formats.names import nearest
from passdown.formats.text import one_line
from passdown.problems import UsageError

ACTION = "action"
_WANTED = {
    "string": "text",
    "integer": "a whole number",
    "boolean": "true or false",
    "array": "a list of texts",
}

# Takes the Memory, then the arguments by name. Those without a default are required.
Function = Callable[..., str]


class Argument(NamedTuple):
    about: str = ""
    type: Literal["string", "integer", "boolean", "array"] = "string"
    takes_truth: bool = False  # in other text, `false` more likely means "none"

    @property
    def schema(self) -> dict[str, Any]:
        items = {"items": {"type": "string"}} if self.type == "array" else {}
        return {"type": self.type, **items} | ({"description": self.about} if self.about else {})

    def read(self, name: str, value: Any) -> Any:
        """Clients often send JSON inside a string. Text is never decoded, however it looks."""
        if self.type == "string":
            parsed = _is_data(value) or (self.takes_truth and isinstance(value, bool))
            value = json.dumps(value, ensure_ascii=False) if parsed else value
        elif isinstance(value, str):
            value = self._decoded(value)
        if self.type == "integer" and isinstance(value, float) and value.is_integer():
            value = int(value)
        if not self._fits(value):
            given = one_line(json.dumps(value, ensure_ascii=False), 60)
            raise UsageError(f"`{name}` must be {_WANTED[self.type]}, not {given}", "Call again.")
        return value

    def _decoded(self, text: str) -> Any:
        try:
            value = json.loads(text.lower() if self.type == "boolean" else text)
        except (ValueError, RecursionError):
            value = text
        return [text] if self.type == "array" and not self._fits(value) else value

    def _fits(self, value: Any) -> bool:
        if self.type == "array":
            return isinstance(value, list) and all(isinstance(item, str) for item in value)
        if self.type == "integer":
            return type(value) is int and abs(value) < 2**31
        return isinstance(value, str if self.type == "string" else bool)


def _is_data(value: Any) -> bool:
    """A number or an object where text is wanted is text that the client parsed."""
    return type(value) in (int, float, dict)


def did_you_mean(typed: str, names: Iterable[str]) -> str:
    return "".join(f"Did you mean `{near}`? " for near in nearest(typed, names, 1))


@cache
def _parameters(function: Function) -> dict[str, bool]:
    """Each argument's name, and whether it is required."""
    own = list(signature(function).parameters.values())[1:]
    return {parameter.name: parameter.default is Parameter.empty for parameter in own}


@dataclass(frozen=True)
class Tool:
    """`does` is one function, or one for each value of an `action` argument."""

    name: str
    description: str
    effect: Literal["reads", "adds", "changes"]
    does: Function | Mapping[str, Function]
    arguments: Mapping[str, Argument]
    remote: bool = False

    @property
    def listing(self) -> dict[str, Any]:
        """The tool as the protocol spells it."""
        properties = {name: argument.schema for name, argument in self.arguments.items()}
        functions = list(self.does.values()) if isinstance(self.does, Mapping) else [self.does]
        required = [n for n in properties if all(_parameters(f).get(n) for f in functions)]
        if isinstance(self.does, Mapping):
            properties = {ACTION: {"type": "string", "enum": list(self.does)}} | properties
            required.insert(0, ACTION)
        schema = {"type": "object", "properties": properties, "additionalProperties": False}
        annotations = {"readOnlyHint": self.effect == "reads", "openWorldHint": self.remote}
        if self.effect != "reads":
            annotations["destructiveHint"] = self.effect == "changes"
        return {
            "name": self.name,
            "description": self.description,
            "inputSchema": schema | ({"required": required} if required else {}),
            "annotations": annotations,
        }

    def bind(self, given: Mapping[str, Any]) -> tuple[Function, dict[str, Any]]:
        """The function to call and its arguments. None that was given is ever ignored."""
        given = dict(given)
        label, function = self._chosen(given)
        taken = _parameters(function)
        values = {}
        for name, value in given.items():
            # Models that must fill in every argument send these for the ones they do not mean.
            blank = value is None or value == "" or (name not in taken and not value)
            if name in self.arguments and blank:
                continue
            if name not in taken:
                alike = did_you_mean(name, taken)
                hint = f"{alike}It takes: {', '.join(taken) or 'no more arguments'}."
                raise UsageError(f"{label} has no argument `{one_line(name, 60)}`", hint)
            values[name] = self.arguments[name].read(name, value)
        if missing := [name for name, required in taken.items() if required and name not in values]:
            needs = " and ".join(f"`{name}`" for name in missing)
            raise UsageError(f"{label} needs {needs}", f"It takes: {', '.join(taken)}.")
        return function, values

    def _chosen(self, given: dict[str, Any]) -> tuple[str, Function]:
        if not isinstance(self.does, Mapping):
            return self.name, self.does
        action = given.pop(ACTION, None)
        if not isinstance(action, str) or action not in self.does:
            wrong = f"has no action {one_line(repr(action), 60)}" if action else "needs `action`"
            raise UsageError(f"{self.name} {wrong}", f"Give one of: {', '.join(self.does)}.")
        return f"{self.name} {action}", self.does[action]
