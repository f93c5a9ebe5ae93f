"""Make a click command from a declared operation."""

import inspect
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import IO, Any, get_args

import click

from passdown.cli import output
from passdown.cli.declare import Command, Group
from passdown.cli.session import Session
from passdown.formats.problems import UsageError
from passdown.formats.text import pairs
from passdown.store.operations.catalogue import Operation, Parameter, parameters
from passdown.store.operations.files import File

_TYPES: dict[str, type] = {"integer": int, "number": float}


class _Terminal:
    say = staticmethod(output.say)

    def ask(self, question: str) -> str:
        return str(click.prompt(question, prompt_suffix=" "))

    def choose(self, *answers: str) -> str:
        """One of the answers, typed whole or by its first letter."""
        named = {spelling: answer for answer in answers for spelling in (answer[0], answer)}
        question = ", ".join(f"[{answer[0]}]{answer[1:]}" for answer in answers)
        choices = click.Choice(named, case_sensitive=False)
        return named[click.prompt(question, type=choices, show_choices=False)]


def command_for(operations: Sequence[Operation], depth: int = 0) -> Command:
    """The command, or the group of commands, for operations that share their first words."""
    first = operations[0]
    if len(first.words) == depth + 1:
        return _command(first)
    name = " ".join(first.words[: depth + 1])
    own = next((o.api for o in operations if o.api.prefix == name), first.api)
    ordered = sorted(operations, key=lambda operation: len(operation.words))
    by_word: dict[str, list[Operation]] = {}
    for operation in ordered:
        by_word.setdefault(operation.words[depth + 1], []).append(operation)
    declared = (some[0].command for some in by_word.values())
    examples = [example for each in declared if each for example in each.examples[:1]]
    group = _Lazy(first.words[depth], help=inspect.getdoc(own), examples=examples[:2])
    group.makers = {word: partial(command_for, some, depth + 1) for word, some in by_word.items()}
    return group


class _Lazy(Group):
    """Makes only the command that is asked for."""

    makers: dict[str, Callable[[], Command]]

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.makers)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in self.makers:  # click suggests the nearest from those that it has
            self.commands = {word: make() for word, make in self.makers.items()}
        return self.makers[name]() if name in self.makers else None


def _command(operation: Operation) -> Command:
    declared = operation.command
    assert declared
    own = parameters(operation.method)
    placing = parameters(declared.via) if declared.via else {}
    of_text = parameters(declared.text) if declared.text else {}
    taken = own | placing
    every = [*taken.values(), *(p for name, p in of_text.items() if name not in taken)]

    def run(session: Session, /, **typed: Any) -> None:
        # First, since reading a text from standard input closes it.
        terminal = _Terminal() if sys.stdin.isatty() and sys.stdout.isatty() else None
        given = {p.name: v for p in every if (v := _value(p, typed, session)) is not None}
        api = operation.api(session.context()._replace(terminal=terminal))
        if declared.via:
            api = declared.via(api, **{k: v for k, v in given.items() if k in placing})
        result = operation.method(api, **{k: v for k, v in given.items() if k in own})
        shown = {name: value for name, value in given.items() if name in of_text}
        session.answer(result, declared, shown, given.get("offset", 0))

    return Command(
        operation.words[-1],
        callback=click.pass_obj(run),
        params=[made for parameter in every for made in _click_parameters(parameter)],
        help=operation.help,
        short_help=re.split(r"(?<=\.)\s", operation.help)[0],  # whole, where click would cut it
        examples=declared.examples,
    )


def _spelling(parameter: Parameter) -> str:
    """How it is typed: as declared, or else as its name gives it."""
    if parameter.arg.typed is not None:
        return parameter.arg.typed
    if not parameter.by_position:
        return "--" + parameter.name.replace("_", "-")
    optional = parameter.arg.file or not parameter.required
    return f"[{parameter.name.upper()}]" if optional else parameter.name.upper()


def _click_parameters(parameter: Parameter) -> Iterator[click.Parameter]:
    name, shape, typed = parameter.name, parameter.shape, _spelling(parameter)
    flags, _, metavar = typed.partition(" ")
    several = shape in ("list", "pairs", "files")
    help = parameter.help + " Repeatable." * several
    options: dict[str, Any] = {
        "required": parameter.required and not (parameter.arg.file or typed.startswith("[")),
        "type": _TYPES.get(shape, str),
    }
    if typed and not (flags.startswith("--") and flags != "--"):
        words = -1 if "..." in typed else 1
        yield click.Argument([name], metavar=typed, nargs=words, **options)
    elif "|" in flags:
        for flag in flags.split("|"):
            yield click.Option(
                [flag, f"{name}_{flag[2:]}"], is_flag=True, help=f"{help} Keep {flag[2:]}."
            )
    elif shape == "flag":
        yield click.Option([flags, name], is_flag=True, default=None, help=help)
    elif typed:
        if shape == "choice":
            options["type"] = click.Choice(get_args(parameter.types[0]))
        if parameter.default:
            options |= {"default": parameter.default, "show_default": True}
        metavar = metavar or {"pairs": "KEY=VALUE", "file": "FILE", "files": "FILE"}.get(shape, "")
        options |= {"multiple": several, "metavar": metavar or None, "help": help.strip()}
        yield click.Option([*flags.split(","), name], **options)
    if parameter.arg.file:
        what = "Take the text from a file." if typed else parameter.help
        yield click.Option(
            [parameter.arg.file, f"{name}_file"],
            metavar="FILE",
            required=parameter.required and not typed,
            help=f"{what} - is standard input.",
        )


def _value(parameter: Parameter, typed: dict[str, Any], session: Session) -> Any:
    """The argument for the library, or None where the user gave none."""
    name, value = parameter.name, typed.get(parameter.name)
    flags = _spelling(parameter).partition(" ")[0]
    if flags.startswith("--") and "|" in flags:
        chosen = [flag[2:] for flag in flags.split("|") if typed[f"{name}_{flag[2:]}"]]
        if chosen[1:]:
            raise UsageError("both sides were chosen", f"Give {flags.replace('|', ' or ')}.")
        return next(iter(chosen), None)
    if parameter.types == (str,) and isinstance(value, tuple):
        value = " ".join(value) if value else None
    if parameter.arg.file:
        return _text_or_file(parameter, value, typed[f"{name}_file"], session)
    if value in (None, ()):
        return value if parameter.required else None
    if parameter.shape == "pairs":
        from passdown.formats.frontmatter import typed_value

        as_text = get_args(parameter.types[0])[1] is str
        return {k: v if as_text else typed_value(v) for k, v in pairs(value, flags).items()}
    if parameter.shape == "files":
        return [File(each, session.directory) for each in value]
    if parameter.shape == "file" or parameter.arg.path:
        file = File(value, session.directory)
        return file.path if parameter.arg.path else file
    return value


def _text_or_file(
    parameter: Parameter, text: str | None, name: str | None, session: Session
) -> Any:
    if name is None:
        return "" if text is None and parameter.required else text
    if text is not None:
        raise UsageError("both a text and a file were given", "Give one of them.")
    file = File(name, session.directory)
    if IO[bytes] in parameter.types:
        return click.get_current_context().with_resource(file.open())
    return file.read()
