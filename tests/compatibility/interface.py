"""The public interface as lines. `python -m tests.compatibility.interface` adds new ones."""

import inspect
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import passdown

FILE = Path(__file__).with_name("interface.txt")
# Their keys are the user's data, not ours.
_OPEN_ENDED = ("fields", "files", "vitals", "gsc", "site")
_OTHER_MODULES = ("kit", "integrations.anthropic", "integrations.langgraph")
_WRITE_OPTIONS = {"dry_run", "commit", "allow_secret"}


def methods(holder, prefix="Memory"):
    """Yield the dotted name and the value of each public member, through `plan` and the like."""
    for name in (name for name in dir(holder) if not name.startswith("_")):
        member = getattr(holder, name)
        yield f"{prefix}.{name}", member
        if not (callable(member) or isinstance(member, str | os.PathLike)):
            yield from methods(member, f"{prefix}.{name}")


def library(memory):
    yield from (f"library {name}" for name in passdown.__all__ if hasattr(passdown, name))
    modules = {name: import_module(f"passdown.{name}") for name in _OTHER_MODULES}
    others = {f"{at}.{name}": getattr(m, name) for at, m in modules.items() for name in m.__all__}
    yield from (f"library {name}" for name in others)
    made = [pair for pair in others.items() if pair[0].startswith("integrations")]
    for name, member in [*methods(memory), *made]:
        yield f"library {name}"
        parameters = inspect.signature(member).parameters if callable(member) else {}
        for position, given in enumerate(parameters.values()):
            # The options of a write may be gathered under any name, or spelled out.
            if given.kind is given.VAR_KEYWORD or (
                given.name in _WRITE_OPTIONS and parameters.keys() >= _WRITE_OPTIONS
            ):
                yield f"library {name}(options)"
                continue
            yield f"library {name}({given.name})"
            if given.kind is given.POSITIONAL_OR_KEYWORD:
                yield f"library {name}({given.name}) at {position}"
            if given.default is not given.empty:
                yield f"library {name}({given.name}) optional"


def _terms(text):
    """Yield the heading and the first column of each row in a page of help."""
    for heading, rows in re.findall(r"(?m)^(\S.*):\r?\n((?:  .*\n)+)", text):
        yield from ((heading, term) for term in re.findall(r"(?m)^  (\S+(?: \S+)*)", rows))


def help_pages(user, path=""):
    """Yield each command's words, such as ` plan list`, and its `--help`."""
    text = user.run(f"{path} --help").out
    yield path, text
    for heading, term in _terms(text) if "COMMAND [ARGS]" in text else ():
        if not term.startswith("-") and not heading.startswith("Example"):
            yield from help_pages(user, f"{path} {term}")


def commands(pages):
    for path, text in pages.items():
        yield f"command passdown{path}"
        options = " ".join(term for _, term in _terms(text) if term.startswith("-"))
        flags = set(re.findall(r"(?<!\S)--?\w[\w-]*", options)) - {"-h", "--help"}
        yield from (f"command passdown{path} {flag}" for flag in flags)


def defaults_unlike_the_librarys(pages, memory):
    """Yield each flag whose help states another number than its method's default."""
    members = dict(methods(memory))
    for path, text in pages.items():
        method = members.get("Memory" + path.replace(" ", "."))
        parameters = inspect.signature(method).parameters if callable(method) else {}
        for flag, number in re.findall(r"(?m)^  --(\w+) .*\[default: (\d+)", text):
            if flag in parameters and parameters[flag].default not in (None, int(number)):
                yield f"passdown{path} --{flag}"


def keys(value, prefix):
    if isinstance(value, list):
        for item in value:
            yield from keys(item, prefix + "[]")
    for key, item in value.items() if isinstance(value, dict) else ():
        yield f"{prefix}.{key}"
        yield from (
            () if key in _OPEN_ENDED and isinstance(item, dict) else keys(item, f"{prefix}.{key}")
        )


def replies(toured, command_lines):
    known = {line.removeprefix("command passdown ") for line in command_lines if " -" not in line}
    seen = set()
    for line, data in toured:
        name = max(known & {" ".join(line.split()[:length]) for length in (1, 2, 3)}, key=len)
        seen.add(name)
        yield from keys(data, f"json {name} ")
    leaves = {name for name in known if not any(other.startswith(name + " ") for other in known)}
    assert leaves - seen == {"command passdown", "mcp", "merge-driver"}, "add it to the tour"


def tools(listed):
    for tool in listed:
        for name, rule in tool.input_schema["properties"].items():
            optional = [] if name in tool.input_schema.get("required", ()) else ["optional"]
            for detail in ["", rule["type"], *optional, *rule.get("enum", ())]:
                yield f"tool {tool.name}({name}) {detail}".rstrip()


def of_library_and_command(user, helps, toured, error):
    command_lines = list(commands(helps))
    pages = (user.scratch / "site").glob("[a-z]*.html")
    return {
        *library(passdown.Memory.open(user.root)),
        *command_lines,
        *replies(toured, command_lines),
        *keys(error, "json error "),
        *(f"route {page.name}" for page in pages if page.stem.isalpha()),
    }


if __name__ == "__main__":
    command = [sys.executable, "-m", "pytest", "-q", str(FILE.with_name("test_interface.py"))]
    sys.exit(subprocess.call(command, env=os.environ | {"PASSDOWN_TEST_PIN": "1"}))
