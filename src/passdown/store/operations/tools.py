"""Make tools for a model from declared operations: flat schemas, and lenient arguments."""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from passdown.formats.names import did_you_mean
from passdown.formats.problems import UsageError
from passdown.formats.text import one_line
from passdown.store.operations import declare, tool_replies
from passdown.store.operations.catalogue import Operation, Parameter, parameters
from passdown.store.operations.declare import Api

_ACTION = "action"
_MOST_TRIES = 40
# Each shape's type in JSON Schema, and in words. Any other shape is text.
_TYPES = {
    "integer": ("integer", "a whole number"),
    "number": ("number", "a number"),
    "flag": ("boolean", "true or false"),
    "list": ("array", "a list of texts"),
}
_TEXT = ("string", "text")


class Action(NamedTuple):
    operation: Operation
    declared: declare.Tool

    @property
    def arguments(self) -> dict[str, Parameter]:
        own = parameters(self.operation.method)
        return {offered: own[name] for offered, name in self.declared.arguments.items()}

    @property
    def about(self) -> str:
        return one_line(self.declared.about or self.operation.help.partition("\n\n")[0])


class Tool(NamedTuple):
    """One operation, under the empty action, or one for each value of an `action` argument."""

    name: str
    actions: dict[str, Action]

    @property
    def remote(self) -> bool:
        return any(action.declared.remote for action in self.actions.values())

    @property
    def writes(self) -> bool:
        return any(action.operation.writes for action in self.actions.values())

    @property
    def listing(self) -> dict[str, Any]:
        """The tool as the protocol spells it."""
        taken = [action.arguments for action in self.actions.values()]
        properties = {name: self._schema(name) for each in taken for name in each}
        required = [n for n in properties if all(n in each and each[n].required for each in taken)]
        description = " ".join(
            f"{name}: {action.about.removesuffix('.')}." if name else action.about
            for name, action in self.actions.items()
        )
        if "" not in self.actions:
            properties = {_ACTION: {"type": "string", "enum": list(self.actions)}} | properties
            required.insert(0, _ACTION)
        schema = {"type": "object", "properties": properties, "additionalProperties": False}
        annotations = {"readOnlyHint": not self.writes, "openWorldHint": self.remote}
        if self.writes:  # `undo` reverses every write that stays on this machine
            annotations["destructiveHint"] = self.remote
        return {
            "name": self.name,
            "description": description,
            "inputSchema": schema | ({"required": required} if required else {}),
            "annotations": annotations,
        }

    def _schema(self, name: str) -> dict[str, Any]:
        uses = {key: a.arguments[name] for key, a in self.actions.items() if name in a.arguments}
        type = _TYPES.get(next(iter(uses.values())).shape, _TEXT)[0]
        # The help of an argument that is offered under another name would only mislead.
        helps = {p.arg.help.removesuffix("."): key for key, p in uses.items() if p.name == name}
        helps.pop("", None)
        about = ". ".join(f"{key}: " * (len(helps) > 1) + help for help, key in helps.items())
        items = {"items": {"type": "string"}} if type == "array" else {}
        return {"type": type, **items} | ({"description": about} if about else {})

    def call(
        self, api: Api, given: Mapping[str, Any], cap: tool_replies.Cap = tool_replies.USUAL_CAP
    ) -> str:
        """Run it, and give the reply. No argument that was given is ever ignored."""
        given = dict(given)
        label, action = self._chosen(given)
        taken, values = action.arguments, dict(action.declared.fixed)
        for name, value in given.items():
            # Models that must fill in every argument send these for the ones they do not mean.
            blank = value is None or value == "" or (name not in taken and not value)
            if blank and any(name in other.arguments for other in self.actions.values()):
                continue
            if name not in taken:
                hint = f"{did_you_mean(name, taken)}It takes: {', '.join(taken) or 'no more'}."
                raise UsageError(f"{label} has no argument `{one_line(name, 60)}`", hint)
            values[taken[name].name] = _read(name, taken[name], value)
        if missing := [f"`{n}`" for n, p in taken.items() if p.required and p.name not in values]:
            hint = f"It takes: {', '.join(taken)}."
            raise UsageError(f"{label} needs {' and '.join(missing)}", hint)
        return _fitted(action.operation, api, values, cap)

    def _chosen(self, given: dict[str, Any]) -> tuple[str, Action]:
        if "" in self.actions:
            return self.name, self.actions[""]
        action = given.pop(_ACTION, None)
        if not isinstance(action, str) or action not in self.actions:
            wrong = f"has no action {one_line(repr(action), 60)}" if action else "needs `action`"
            raise UsageError(f"{self.name} {wrong}", f"Give one of: {', '.join(self.actions)}.")
        return f"{self.name} {action}", self.actions[action]


def _fitted(operation: Operation, api: Api, values: dict[str, Any], cap: tool_replies.Cap) -> str:
    """Run the operation. A read that is too long for the client is repeated with a smaller page."""
    own = inspect.signature(operation.method).parameters
    knob = next((name for name in ("limit", "budget") if name in own), "")
    for _ in range(_MOST_TRIES):
        text = tool_replies.result(operation, operation.method(operation.api(api), **values))
        size = cap.size(text)
        if size <= cap.most or operation.writes or not knob:
            break
        asked = min(
            values.get(knob) or own[knob].default or size, len(text.encode(errors="replace"))
        )
        if asked == 1:
            break
        values[knob] = max(1, int(asked * 0.95 * cap.most / size))
    return text


def tools_of(operations: Iterable[Operation], warn: Callable[[str], object]) -> dict[str, Tool]:
    """Group operations into tools. Where two claim one name and action, the first keeps it."""
    tools: dict[str, Tool] = {}
    for operation in operations:
        if declared := operation.tool:
            tool = tools.setdefault(declared.name, Tool(declared.name, {}))
            rivals = {"", declared.action} if declared.action else tool.actions.keys()
            if tool.actions.keys().isdisjoint(rivals):
                tool.actions[declared.action] = Action(operation, declared)
            else:
                name = f"{declared.name} {declared.action}".strip()
                whose = f"The tool `{name}` of {operation.feature and operation.feature.package}"
                warn(f"{whose} is left out, because that name is taken.")
    return tools


def _read(name: str, parameter: Parameter, value: Any) -> Any:
    """Clients often send JSON inside a string. Text is never decoded, however it looks."""
    shape = parameter.shape
    if shape not in _TYPES:
        # A number or an object where text is wanted is text that the client parsed.
        parsed = type(value) in {int, float, dict} | ({bool} & set(parameter.types))
        value = json.dumps(value, ensure_ascii=False) if parsed else value
    elif isinstance(text := value, str):
        try:
            value = json.loads(text.lower() if shape == "flag" else text)
        except (ValueError, RecursionError):
            value = text
        value = [text] if shape == "list" and not _fits(shape, value) else value
    if shape == "integer" and isinstance(value, float) and value.is_integer():
        value = int(value)
    if not _fits(shape, value):
        wanted, given = _TYPES.get(shape, _TEXT)[1], json.dumps(value, ensure_ascii=False)
        raise UsageError(f"`{name}` must be {wanted}, not {one_line(given, 60)}", "Call again.")
    return value


def _fits(shape: str, value: Any) -> bool:
    if shape == "list":
        return isinstance(value, list) and all(isinstance(item, str) for item in value)
    if shape in ("integer", "number"):
        return type(value) in (int, float if shape == "number" else int) and abs(value) < 2**31
    return isinstance(value, bool if shape == "flag" else str)
