"""What every command shares: the global options, the write options, input files and replies."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from passdown.cli import output
from passdown.formats import limits
from passdown.formats.text import decode
from passdown.memory import Memory
from passdown.problems import NotFoundError, UsageError

if TYPE_CHECKING:
    from passdown.store.change import Written

Function = Callable[..., Any]


class Session:
    """The global options, wherever on the line they stood."""

    def __init__(self) -> None:
        self.json = False
        self.directory = "."
        self.operator_docs_root: str | None = None
        self.read_only = False
        self.personal = False

    def open(self, **overrides: Any) -> Memory:
        options: dict[str, Any] = {
            "operator_docs_root": self.operator_docs_root,
            "read_only": self.read_only,
            "personal": self.personal,
            "progress": output.progress,
        }
        return Memory.open(self.directory, **options | overrides)

    @property
    def memory(self) -> Memory:
        return self.open()

    def path(self, name: str) -> str:
        """A typed file name: from the `-C` folder, as in git, unless only ours has the file."""
        inside = os.path.join(self.directory, name)
        return name if os.path.exists(name) and not os.path.exists(inside) else inside

    def read(self, name: str) -> str:
        """The text of a file, or of standard input for `-`."""
        label = "standard input" if name == "-" else name
        try:
            with sys.stdin.buffer if name == "-" else open(self.path(name), "rb") as stream:
                data = stream.read(limits.size_limit(label) + 1)
        except (FileNotFoundError, IsADirectoryError):
            hint = "Check the name, or use - for standard input."
            raise NotFoundError(f"there is no file {name}", hint) from None
        limits.check_size(label, len(data))
        return decode(data, label)[0]

    def text(self, text: str | None, file: str | None) -> str | None:
        if text is not None and file is not None:
            raise UsageError("both a text and a file were given", "Give one of them.")
        return text if file is None else self.read(file)

    def reply(self, data: Any, text: str | Callable[[], str], notices: Sequence[str] = ()) -> None:
        if self.json:
            output.write_json({"ok": True, "data": data})
            return
        if rendered := text if isinstance(text, str) else text():
            output.say(rendered)
        for notice in notices:
            output.say(notice, style="yellow", aside=True)

    def wrote(self, written: Written, verb: str, what: str = "") -> None:
        """Reply to a write, as in `Saved ID in PATH`."""
        if written.dry_run:
            text = f"{written.diff}Dry run: nothing was written."
        elif written.change is None:
            text = f"Nothing to change: {written.id}" + (
                f" in {written.path}" if written.path else ""
            )
        else:
            text = f"{verb} {what or f'{written.id} in {written.path}'}"
            text += f"\nCommitted {written.commit[:10]}" if written.commit else ""
        self.reply(written, text, written.notices)


def _remember(context: click.Context, option: click.Parameter, value: Any) -> None:
    if value not in (None, False):
        setattr(context.obj, str(option.name), value)


def _global_options() -> list[click.Option]:
    shared: dict[str, Any] = {"callback": _remember, "expose_value": False}
    flag = shared | {"is_flag": True}
    return [
        click.Option(["--json"], help="Reply in JSON.", **flag),
        click.Option(["-C", "directory"], metavar="DIR", help="Start in this folder.", **shared),
        click.Option(
            ["--operator-docs-root"], metavar="PATH", help="The memory's folder.", **shared
        ),
        click.Option(["--global", "personal"], help="Use your personal memory.", **flag),
        click.Option(["--read-only"], help="Refuse every write.", **flag),
    ]


class Command(click.Command):
    """Takes the global options too, and shows them only in the top-level help."""

    def __init__(self, *arguments: Any, examples: Sequence[str] = (), **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.examples = examples
        for option in _global_options():
            option.hidden = self.name != "passdown"
            self.params.append(option)

    def format_epilog(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        if self.examples:
            with formatter.section("Examples"):
                for line in "\n".join(self.examples).split("\n"):
                    formatter.write(f"  {line}\n")


class Group(Command, click.Group):
    command_class = Command

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)


def command(
    *examples: str, name: str | None = None, on: Any = click
) -> Callable[[Function], Command]:
    """Declare a command, alone or `on` a group. Its function gets the Session first."""
    return lambda function: on.command(name, cls=Command, examples=examples)(
        click.pass_obj(function)
    )


def group(name: str, help: str, *examples: str) -> Group:
    return Group(name, help=help, examples=examples)


def writes(function: Function) -> Function:
    """The options of every write, named as the library names them."""
    for flag, help in (
        ("--allow-secret", "Write even what looks like a secret."),
        ("--commit", "Commit the files of this write, and no others."),
        ("--dry-run", "Print the diff and write nothing."),
    ):
        function = click.option(flag, is_flag=True, help=help)(function)
    return function


def paged(limit: int) -> Callable[[Function], Function]:
    size = click.option("--limit", default=limit, show_default=True, help="How much to show.")
    start = click.option("--offset", default=0, help="Where to go on from.")
    return lambda function: size(start(function))


def pairs(typed: Sequence[str], flag: str) -> dict[str, str]:
    for pair in typed:
        if not pair.partition("=")[0].strip() or "=" not in pair:
            raise UsageError(f"{flag} takes KEY=VALUE, not {pair!r}", f"Write {flag} state=open.")
    return {key.strip(): value for key, _, value in (pair.partition("=") for pair in typed)}
