"""Make tools for a model from declared operations: flat schemas, lenient arguments, text replies.

A reply has no structured copy, since some clients then send the model that copy alone.
"""

import inspect
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from passdown.formats.invisible import visible
from passdown.formats.names import did_you_mean
from passdown.formats.problems import PassdownError, UsageError
from passdown.formats.text import at_most, one_line
from passdown.store.context import Context
from passdown.store.operations import declare, replies
from passdown.store.operations.catalogue import Operation, Parameter, operations, parameters
from passdown.store.operations.declare import Api, Aside, Command, context_of
from passdown.store.operations.features import installed
from passdown.store.store import Store

_ACTION = "action"
_MOST_PROBLEMS = 10
_MOST_TRIES = 40
# Each shape's type in JSON Schema, and in words. Any other shape is text.
_TYPES = {
    "integer": ("integer", "a whole number"),
    "number": ("number", "a number"),
    "flag": ("boolean", "true or false"),
    "list": ("array", "a list of texts"),
}
_TEXT = ("string", "text")
_HINTS = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list[str]}


class Cap(NamedTuple):
    """The longest reply that a client gives its model whole."""

    most: int
    in_bytes: bool = False

    def size(self, text: str) -> int:
        return len(text.encode(errors="replace") if self.in_bytes else text)

    def cut(self, text: str) -> str:
        """Make the text fit for a model: nothing invisible, and no longer than the cap."""
        data = visible(text).encode(errors="replace")  # a file's name may be no Unicode
        if self.size(text := data.decode()) <= self.most:
            return text
        room = self.most - 200
        kept = data[:room].decode(errors="ignore") if self.in_bytes else text[:room]
        return f"{kept}\n[{len(text) - len(kept):,} characters are left out. Ask for less.]"


USUAL_CAP = Cap(20_000)
# By how the client's name starts. Codex cuts out the middle, and VS Code gives a file's path.
_CAPS = {"codex": Cap(11_000, in_bytes=True), "visual studio code": Cap(8_000, in_bytes=True)}


def cap_of(client: str) -> Cap:
    return next((cap for name, cap in _CAPS.items() if client.lower().startswith(name)), USUAL_CAP)


def failure(fault: PassdownError) -> str:
    problems = [one_line(line, 400) for line in at_most(fault.problems, _MOST_PROBLEMS)]
    hint = [f"Hint: {one_line(fault.hint, 2000)}"] if fault.hint else []
    return visible("\n".join([f"Error: {one_line(fault.message, 2000)}", *problems, *hint]))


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

    def run(self, api: Api, values: dict[str, Any], cap: Cap) -> str:
        """Give the reply. A read too long for the client is repeated with a smaller page."""
        operation, own = self.operation, parameters(self.operation.method)
        knob = next((name for name in ("limit", "budget") if name in own), "")
        for _ in range(_MOST_TRIES):
            text = self._reply(operation.method(operation.api(api), **values))
            size = cap.size(text)
            if size <= cap.most or operation.writes or not knob:
                break
            asked = values.get(knob) or own[knob].default or size
            if (asked := min(asked, len(text.encode(errors="replace")))) == 1:
                break
            values[knob] = max(1, int(asked * 0.95 * cap.most / size))
        return text

    def _reply(self, value: Any) -> str:
        """Word the reply as the tool declares it, or else as the command does."""
        command = self.operation.command or Command()
        render, says = self.declared.text or command.text, self.declared.says or command.says
        if render is replies.compact_json:  # a program may parse it, so no line is added
            return str(render(value))
        lines = replies.lines(value, says, render(value) if render else (), for_model=True)
        return "\n".join(f"Notice: {line}" if isinstance(line, Aside) else line for line in lines)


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
        """Describe the tool as the protocol spells it."""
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
        helped = {key: p.arg for key, p in uses.items() if p.name == name and not p.arg.obvious}
        helps = {arg.help.removesuffix("."): key for key, arg in helped.items()}
        helps.pop("", None)
        about = ". ".join(f"{key}: " * (len(helps) > 1) + help for help, key in helps.items())
        items = {"items": {"type": "string"}} if type == "array" else {}
        return {"type": type, **items} | ({"description": about} if about else {})

    def call(self, api: Api, given: Mapping[str, Any], cap: Cap = USUAL_CAP) -> str:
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
        return action.run(api, values, cap)

    def _chosen(self, given: dict[str, Any]) -> tuple[str, Action]:
        if "" in self.actions:
            return self.name, self.actions[""]
        action = given.pop(_ACTION, None)
        if not isinstance(action, str) or action not in self.actions:
            wrong = f"has no action {one_line(repr(action), 60)}" if action else "needs `action`"
            raise UsageError(f"{self.name} {wrong}", f"Give one of: {', '.join(self.actions)}.")
        return f"{self.name} {action}", self.actions[action]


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
    """Convert an argument to its type. Clients often send JSON in a string, but text stays text."""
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


def model_context(library: Api, personal: bool) -> Context:
    """Make the context for a program's own model, which may be talking to anyone."""
    context = context_of(library)
    return context._replace(agent=True, shows_personal=personal or context.personal)


def functions(library: Api, personal: bool) -> Iterator[Callable[..., str]]:
    """Make a function for each tool that the MCP server would list here."""
    context = model_context(library, personal)
    store = Store(context)
    features = [
        feature
        for feature in installed()[0]
        if not feature.manifest.optional or any(k.in_use(store) for k in feature.manifest.kinds)
    ]
    warn = logging.getLogger(__name__).warning
    for tool in tools_of(operations(type(library), features, warn), warn).values():
        if not (store.read_only and (tool.writes or tool.remote)):
            yield _function(tool, Api(context))


def _function(tool: Tool, api: Api) -> Callable[..., str]:
    listing = tool.listing
    schemas = listing["inputSchema"]["properties"]
    required = listing["inputSchema"].get("required", ())
    taken = []
    for name in sorted(schemas, key=lambda name: name not in required):
        schema = schemas[name]
        hint: Any = Literal[*schema["enum"]] if "enum" in schema else _HINTS[schema["type"]]
        optional = {} if name in required else {"default": None, "annotation": hint | None}
        given = {"annotation": hint} | optional
        taken.append(inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, **given))
    signature = inspect.Signature(taken, return_annotation=str)

    def call(*ordered: Any, **named: Any) -> str:
        try:
            reply = tool.call(api, signature.bind(*ordered, **named).arguments)
        except PassdownError as fault:  # the model can mend its call, and the run goes on
            reply = failure(fault)
        return USUAL_CAP.cut(reply)

    described = [f"    {n}: {s['description']}" for n, s in schemas.items() if "description" in s]
    call.__name__ = call.__qualname__ = tool.name
    call.__doc__ = "\n".join([listing["description"], *["\nArgs:"] * bool(described), *described])
    call.__annotations__ = {p.name: p.annotation for p in taken} | {"return": str}
    vars(call)["__signature__"] = signature
    return call
