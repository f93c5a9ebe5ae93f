"""Declare an operation once, as a typed method, and say how it is typed and offered to a model.

The signature gives the arguments, `Annotated` their help, and the docstring the operation's help.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import IO, Any, ClassVar, TypeVar

from passdown.formats import limits
from passdown.formats.problems import NotFoundError, UsageError
from passdown.formats.text import decode
from passdown.store.context import Context
from passdown.store.store import Store

Method = TypeVar("Method", bound=Callable[..., Any])
# Takes the result, and then any of the command's arguments. Those that the method lacks are added.
Text = Callable[..., Any]
# The sections of `passdown --help`, in order.
SECTIONS = EVERY_RUN, READING, DECIDING, HISTORY, MORE, UPKEEP = (
    "Every run",
    "Read and change",
    "Decide and tidy",
    "History and merges",
    "More kinds of memory",
    "Set up and keep up",
)


class Api:
    """A class of operations. With a `prefix`, they are its subcommands, and the docstring its help.

    Make one from a Memory, or from any other Api on the same repository.
    """

    prefix: ClassVar[str] = ""
    section: ClassVar[str] = MORE

    def __init__(self, context: Context | Api) -> None:
        self._context: Context = context._context if isinstance(context, Api) else context

    def _store(self) -> Store:
        """Return the memory as it is on disk now. Take a new one for each operation."""
        return Store(self._context)


def context_of(api: Api) -> Context:
    """Return where and as whom an Api works, for a host that needs a Store of its own."""
    return api._context


class Arg:
    """An argument's help, and its form on the command line where its name does not give that.

    `typed` reads as in a usage line: `--tag`, `--out DIR`, `--on/--off`, `--ours|--theirs`,
    `QUERY...` or `[PATH]...`; empty, the argument cannot be typed. `file` is a second option that
    takes the text from a file. A `path` starts from the folder of `-C`. A model is not sent the
    help of an `obvious` argument, since it pays for the list of tools in every request.
    """

    def __init__(
        self,
        help: str = "",
        typed: str | None = None,
        *,
        file: str = "",
        path: bool = False,
        obvious: bool = False,
    ) -> None:
        self.help, self.typed, self.file, self.path = help, typed, file, path
        self.obvious = obvious


class Aside(str):
    """A line of a reply that is a notice, and so goes to standard error."""


class _Declaration:
    """A decorator that leaves itself on the method, as `command`, `tool` or `prompt`."""

    def __call__(self, method: Method) -> Method:
        setattr(method, type(self).__name__.lower(), self)
        return method


class Command(_Declaration):
    """Holds what `@command` declares about a method."""

    def __init__(
        self,
        *examples: str,
        name: str = "",
        says: str | Callable[[Any], str] = "",
        text: Text | None = None,
        section: str = "",
        via: Callable[..., Api] | None = None,
    ) -> None:
        """Make a method a command, named after it unless `name` says otherwise.

        `says` is the verb for a write, as in `Saved ID in PATH`, or a function that gives it.
        `text` gives the other lines of the reply. With `via`, the command also takes that method's
        arguments, and runs on the Api that it returns.
        """
        self.examples, self.name, self.section, self.via = examples, name, section, via
        self.says, self.text = says, text


class Tool(_Declaration):
    """Holds what `@tool` declares about a method."""

    def __init__(
        self,
        name: str,
        arguments: str,
        about: str = "",
        *,
        says: str = "",
        text: Text | None = None,
        fixed: Mapping[str, Any] | None = None,
        remote: bool = False,
    ) -> None:
        """Offer a method to models over MCP, as `TOOL` or as one action of it, `TOOL ACTION`.

        A model may give only the `arguments` listed; `id=slug` offers `slug` as `id`. The others
        take their defaults, or the values in `fixed`. `about` replaces the docstring, and `says`
        and `text` the command's. `remote` marks a tool that leaves this machine.
        """
        self.name, _, self.action = name.partition(" ")
        pairs = (argument.partition("=") for argument in arguments.split())
        self.arguments = {offered: own or offered for offered, _, own in pairs}
        self.about, self.says, self.text = about, says, text
        self.fixed, self.remote = fixed or {}, remote


class Prompt(_Declaration):
    """Offer a method that returns text as an MCP prompt. Its docstring describes it."""

    def __init__(self, name: str) -> None:
        self.name = name


command, tool, prompt = Command, Tool, Prompt


def many(texts: Sequence[str]) -> Sequence[str]:
    """Take one text, given where several are expected, as one item and not as its letters."""
    return [texts] if isinstance(texts, str) else texts


class File:
    """Names a file, which is not opened until it is read. `-` stands for standard input."""

    def __init__(self, typed: str, folder: str) -> None:
        if not typed.strip():
            raise UsageError("a file or folder has an empty name", "Write . for this folder.")
        self.typed = typed
        self.name = "standard input" if typed == "-" else typed
        self._folder = folder

    @property
    def path(self) -> str:
        """Locate the file: in the folder of `-C`, as in git, unless only our own folder has it."""
        name = os.path.expanduser(self.typed)
        if self._folder == ".":
            return name
        inside = os.path.join(self._folder, name)
        only_here = os.path.exists(name) and not os.path.exists(inside)
        return os.path.abspath(name if only_here else inside)

    def open(self) -> IO[bytes]:
        try:
            return sys.stdin.buffer if self.typed == "-" else open(self.path, "rb")
        except (FileNotFoundError, IsADirectoryError):
            hint = "Check the name, or use - for standard input."
            raise NotFoundError(f"there is no file {self.typed}", hint) from None

    def read(self, limit: int | None = None) -> str:
        """Read the file's text. By default its name sets the limit on its size."""
        limit = limit or limits.size_limit(self.typed)
        with self.open() as stream:
            data = stream.read(limit + 1)
        limits.check_size(self.name, len(data), limit)
        return decode(data, self.name)
