"""The names that the manual promises. `python -m tests.compatibility.interface FILE` saves them."""

import inspect
import json
import os
import re
import sys
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import anyio

import passdown
from passdown.kit import Api
from tests.compatibility import tour
from tests.compatibility.user import User, preload

# Their keys are the user's data, not ours.
_OPEN_ENDED = ("fields", "files", "vitals", "gsc", "site")
_MODULES = ("", ".kit", ".integrations.anthropic", ".integrations.langgraph")
_WRITE_OPTIONS = ("dry_run", "commit", "allow_secret")


def _public(names):
    return [name for name in names if not name.startswith("_")]


def exports():
    """Yield each module's names, and the attributes of each type of result."""
    for suffix in _MODULES:
        module = import_module(f"passdown{suffix}")
        yield f"module passdown{suffix}", [name for name in module.__all__ if hasattr(module, name)]
    for name in passdown.__all__:
        kind = getattr(passdown, name)
        is_result = inspect.isclass(kind) and not issubclass(kind, Api)
        for base in kind.__mro__ if is_result else ():
            properties = [key for key, value in vars(base).items() if isinstance(value, property)]
            yield f"type {name}", _public([*inspect.get_annotations(base), *properties])


def _parameters(method):
    """Yield `name` for each, `name=` if it is optional, and `name@N` if it may go by position."""
    for position, given in enumerate(inspect.signature(method).parameters.values()):
        names = _WRITE_OPTIONS if given.kind is given.VAR_KEYWORD else [given.name]
        yield from names
        if given.default is not given.empty or given.kind is given.VAR_KEYWORD:
            yield from (f"{name}=" for name in names)
        if given.kind is given.POSITIONAL_OR_KEYWORD:
            yield f"{given.name}@{position}"


def methods(holder, prefix="Memory"):
    """Yield each method's parameters, through `plan` and the like."""
    for name in _public(dir(holder)):
        member = getattr(holder, name)
        if callable(member):
            yield f"method {prefix}.{name}", _parameters(member)
        elif not isinstance(member, str | os.PathLike):
            yield from methods(member, f"{prefix}.{name}")


def commands(reference):
    """Yield each command's flags from its reference, which another test keeps true to `--help`."""
    for name, page in re.findall(r"(?ms)^#+ (passdown[^\n]*)\n(.*?)(?=^#+ passdown|\Z)", reference):
        terms = " ".join(re.findall(r"(?m)^  (-\S+(?: \S+)*)", page))
        yield f"command {name}", re.findall(r"(?<!\S)--?\w[\w-]*", terms)


def _keys(value, prefix=""):
    if isinstance(value, list):
        for item in value:
            yield from _keys(item, prefix)
    for key, item in value.items() if isinstance(value, dict) else ():
        yield prefix + key
        if not (key in _OPEN_ENDED and isinstance(item, dict)):
            yield from _keys(item, f"{prefix}{key}.")


def replies(user, known):
    """Yield the JSON keys of each command on the tour, and of an error."""
    for line, data in tour.take(user):
        starts = {" ".join(line.split()[:length]) for length in (1, 2, 3)}
        name = max((start for start in starts if f"command passdown {start}" in known), key=len)
        yield f"json {name}", _keys(data)
    yield "json of an error", _keys(json.loads(user.run("--json show input/gone.md").out))


def _arguments(schema):
    for name, rule in schema["properties"].items():
        yield f"{name}:{rule['type']}"
        yield from (f"{name}={choice}" for choice in rule.get("enum", ()))
        if name not in schema.get("required", ()):
            yield f"{name}="


async def served(user):
    from mcp import Client, StdioServerParameters  # late, to keep forks light

    line = ["-C", str(user.root), "mcp", "--with", "all"]
    server = StdioServerParameters(command="passdown", args=line, env=dict(os.environ))
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        prompts = (await client.list_prompts()).prompts
        templates = (await client.list_resource_templates()).resource_templates
    return [
        *((f"tool {tool.name}", _arguments(tool.input_schema)) for tool in tools),
        ("mcp prompts", [prompt.name for prompt in prompts]),
        ("mcp resources", [template.uri_template for template in templates]),
    ]


def offered(scratch):
    preload()
    user, found = User(scratch), defaultdict(set)
    reference = Path(passdown.__file__).parents[2] / "docs/commands.md"
    flags = dict(commands(reference.read_text("utf-8")))
    for subject, names in [
        *flags.items(),
        *replies(user, flags),
        *exports(),
        *methods(passdown.Memory.open(user.root)),
        *anyio.run(served, user),  # last, since the client starts threads and commands are forked
    ]:
        found[subject].update(names)
    return {subject: " ".join(sorted(names)) for subject, names in sorted(found.items())}


if __name__ == "__main__":
    saved = Path(sys.argv[1])
    saved.write_text(json.dumps(offered(saved.parent)), "utf-8")
