"""Read declared operations back: their names, help and parameters, for a host to present."""

import inspect
import types
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin, get_type_hints

from passdown.store.operations.declare import Api, Arg, Command, File, Prompt, Tool
from passdown.store.operations.features import Installed

Shape = Literal["text", "integer", "number", "flag", "list", "pairs", "choice", "file", "files"]
WRITE_OPTIONS = {
    "dry_run": "Print the diff and write nothing.",
    "commit": "Commit the files of this write, and no others.",
    "allow_secret": "Write even what looks like a secret.",
}
_USUAL_HELP = WRITE_OPTIONS | {"limit": "How much to show.", "offset": "Where to go on from."}
_SHAPES: dict[Any, Shape] = {bool: "flag", int: "integer", float: "number", File: "file"}


class Parameter(NamedTuple):
    name: str
    shape: Shape
    types: tuple[Any, ...]  # the members of its union, less None
    required: bool
    default: Any
    by_position: bool
    arg: Arg

    @property
    def help(self) -> str:
        return self.arg.help or _USUAL_HELP.get(self.name, "")


class Operation(NamedTuple):
    """A declared method, and the class to call it on."""

    api: type[Api]
    method: Callable[..., Any]
    feature: Installed | None
    command: Command | None
    tool: Tool | None
    prompt: Prompt | None

    @property
    def words(self) -> list[str]:
        """List what is typed after `passdown` to run it."""
        name = self.command and (self.command.name or self.method.__name__.strip("_"))
        return [*self.api.prefix.split(), name.replace("_", "-")] if name else []

    @property
    def help(self) -> str:
        return inspect.getdoc(self.method) or ""

    @property
    def writes(self) -> bool:
        return "dry_run" in parameters(self.method)


def declared_in(api: type[Api], feature: Installed | None = None) -> Iterator[Operation]:
    """Yield the operations that a class itself defines, in order."""
    for member in vars(api).values():
        declared = [getattr(member, name, None) for name in ("command", "tool", "prompt")]
        if inspect.isfunction(member) and any(declared):
            yield Operation(api, member, feature, *declared)


def operations(
    library: type[Api], features: Iterable[Installed], warn: Callable[[str], None]
) -> Iterator[Operation]:
    """Yield the library's own operations, and then each feature's, which load only when reached."""
    ours = [api for api in reversed(library.__mro__) if issubclass(api, Api)]
    for api in ours:
        yield from declared_in(api)
    for feature in features:
        try:
            module = feature.module("api")
            apis = [api for api in vars(module).values() if _is_own(api, feature)] if module else []
            found = [o for api in apis if api not in ours for o in declared_in(api, feature)]
            for operation in () if feature.is_bundled else found:
                _check(operation)
        except Exception as fault:
            warn(feature.broken(fault))
        else:
            yield from found


def _check(operation: Operation) -> None:
    """Raise for a faulty declaration, which would otherwise stop a whole host."""
    own = parameters(operation.method)
    if operation.command and operation.command.text:
        parameters(operation.command.text)
    for name in operation.tool.arguments.values() if operation.tool else ():
        if name not in own:
            raise TypeError(f"the tool offers `{name}`, which {operation.method.__name__} lacks")


def _is_own(member: object, feature: Installed) -> bool:
    is_api = isinstance(member, type) and issubclass(member, Api)
    return is_api and member.__module__.startswith(feature.package)


@cache
def parameters(function: Callable[..., Any]) -> dict[str, Parameter]:
    """Return each parameter after the first. `**options` stands for the options of every write."""
    found = {}
    rest = list(inspect.signature(function).parameters.values())[1:]
    # Not the result's type nor that of `self`, whose modules may be slow to import.
    hinted = types.SimpleNamespace(__annotations__={p.name: p.annotation for p in rest})
    hints = get_type_hints(hinted, inspect.unwrap(function).__globals__, include_extras=True)
    for each in rest:
        if each.kind is each.VAR_KEYWORD:
            for name in WRITE_OPTIONS:
                found[name] = Parameter(name, "flag", (bool,), False, False, False, Arg())
            continue
        hint, note = hints[each.name], Arg()
        if get_origin(hint) is Annotated:
            hint, note = get_args(hint)[:2]
        members = get_args(hint) if get_origin(hint) in (Union, types.UnionType) else (hint,)
        members = tuple(member for member in members if member is not types.NoneType)
        required = each.default is each.empty
        found[each.name] = Parameter(
            name=each.name,
            shape=_shape(each.name, members),
            types=members,
            required=required,
            default=None if required else each.default,
            by_position=each.kind is not each.KEYWORD_ONLY and each.name not in _USUAL_HELP,
            arg=Arg(note) if isinstance(note, str) else note,
        )
    return found


def _shape(name: str, members: tuple[Any, ...]) -> Shape:
    if str in members:
        return "text"
    origin = get_origin(members[0])
    if origin is Sequence:
        return "files" if get_args(members[0]) == (File,) else "list"
    by_origin: dict[Any, Shape] = {Mapping: "pairs", Literal: "choice"}
    if shape := by_origin.get(origin) or _SHAPES.get(members[0]):
        return shape
    raise TypeError(f"`{name}` needs a type: str, int, float, bool or Sequence[str]")
