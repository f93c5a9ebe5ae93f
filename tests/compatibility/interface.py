"""The public interface as lines. `python -m tests.compatibility.interface` adds new ones."""

import inspect
import os
import subprocess
import sys
from pathlib import Path

import anyio
import click
from mcp import Client

import passdown
from passdown.mcp import server
from tests import reference
from tests.compatibility import tour

FILE = Path(__file__).with_name("interface.txt")
# Their keys are the user's data, not ours.
_OPEN_ENDED = ("fields", "files", "vitals", "gsc", "site")


def library(holder, prefix):
    for name in (name for name in dir(holder) if not name.startswith("_")):
        member = getattr(holder, name)
        yield f"library {prefix}.{name}"
        if callable(member):
            for position, given in enumerate(inspect.signature(member).parameters.values()):
                yield f"library {prefix}.{name}({given.name})"
                if given.kind is given.POSITIONAL_OR_KEYWORD:
                    yield f"library {prefix}.{name}({given.name}) at {position}"
                if given.default is not given.empty:
                    yield f"library {prefix}.{name}({given.name}) optional"
        elif type(member).__module__.startswith("passdown"):
            yield from library(member, f"{prefix}.{name}")


def commands():
    for context in reference.contexts():
        yield f"command {context.command_path}"
        options = (given for given in context.command.params if isinstance(given, click.Option))
        for option in (option for option in options if not option.hidden):
            yield from (
                f"command {context.command_path} {flag}"
                for flag in option.opts + option.secondary_opts
            )


def keys(value, prefix):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, prefix + "[]")
    for key, item in value.items() if isinstance(value, dict) else ():
        yield f"{prefix}.{key}"
        yield from (
            () if key in _OPEN_ENDED and isinstance(item, dict) else keys(item, f"{prefix}.{key}")
        )


def replies(repo):
    known = {context.command_path.removeprefix("passdown ") for context in reference.contexts()}
    toured = set()
    for words, data in tour.take(repo):
        name = max(known & {" ".join(words[:length]) for length in (1, 2, 3)}, key=len)
        toured.add(name)
        yield from keys(data, f"json {name} ")
    leaves = {name for name in known if not any(other.startswith(name + " ") for other in known)}
    assert leaves - toured == {"passdown", "mcp", "merge-driver"}, "add the command to the tour"
    yield from keys(repo.run("show", "input/gone.md", "--json").error, "json error ")
    yield from (
        f"route {page.name}"
        for page in (repo.root.parent / "site").glob("[a-z]*.html")
        if page.stem.isalpha()
    )


async def tools(repo):
    async with Client(server.build(repo.open, ["all"])) as client:
        listed = (await client.list_tools()).tools
        found = [f"prompt {prompt.name}" for prompt in (await client.list_prompts()).prompts]
        found += [
            f"resource {t.uri_template}"
            for t in (await client.list_resource_templates()).resource_templates
        ]
    for tool in listed:
        for name, rule in tool.input_schema["properties"].items():
            optional = [] if name in tool.input_schema.get("required", ()) else ["optional"]
            details = ["", rule["type"], *optional, *rule.get("enum", ())]
            found += [f"tool {tool.name}({name}) {detail}".rstrip() for detail in details]
    return found


def current(repo):
    exported = [f"library {name}" for name in passdown.__all__]
    return {
        *exported,
        *library(repo.memory, "Memory"),
        *commands(),
        *replies(repo),
        *anyio.run(tools, repo),
    }


if __name__ == "__main__":  # through pytest, for its scratch HOME
    command = [sys.executable, "-m", "pytest", "-q", str(FILE.with_name("test_interface.py"))]
    sys.exit(subprocess.call(command, env=os.environ | {"PASSDOWN_TEST_PIN": "1"}))
