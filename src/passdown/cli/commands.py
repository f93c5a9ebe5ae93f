"""Make click commands from declared operations, with the global options and examples."""

import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import IO, Any, get_args

import click

from passdown.cli.session import Session, say
from passdown.formats.problems import UsageError
from passdown.formats.text import pairs
from passdown.store.operations.catalogue import Operation, Parameter, parameters
from passdown.store.operations.declare import File

_MARK = "\0"  # no real argument can hold it
_GUESSES = ("--text", "--message", "--body", "--content", "--note", "--fact", "--summary")
_TYPES: dict[str, type] = {"integer": int, "number": float}


def _is_phrase(argument: str, flags: set[str]) -> bool:
    """Tell whether this is several words, and no guessed option such as `--text=Use pnpm`."""
    from difflib import get_close_matches

    name = argument.partition("=")[0]
    guessed = len(name.split()) == 1 and get_close_matches(name, [*flags, *_GUESSES], 1, 0.85)
    return len(argument.split()) > 1 and not guessed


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
        click.Option(["--store"], metavar="NAME", help="Use this team store.", **shared),
        click.Option(["--read-only"], help="Refuse every write.", **flag),
    ]


def _unmarked(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_unmarked, value))
    return value.removeprefix(_MARK) if isinstance(value, str) else value


class Command(click.Command):
    """Takes the global options too, and shows them only in the top-level help."""

    def __init__(self, *arguments: Any, examples: Sequence[str] = (), **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.examples = examples
        for option in _global_options():
            option.hidden = self.name != "passdown"
            self.params.append(option)

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        """Accept text that starts with a dash, as a list item does, where click would not."""
        if isinstance(self, click.Group):
            return super().parse_args(context, arguments)
        params = self.get_params(context)
        flags = {flag for given in params for flag in given.opts + given.secondary_opts}
        options = (given for given in params if isinstance(given, click.Option))
        valued = {flag: option for option in options if not option.is_flag for flag in option.opts}
        pairs = [*pairwise(["", *arguments])]
        free = (word.partition("=")[0] for before, word in pairs if before not in valued)
        named = [*takewhile(lambda word: word != "--", free)]
        for flag in (f for f in valued if named.count(f) > 1 and not valued[f].multiple):
            raise UsageError(f"{flag} was given {named.count(flag)} times", "It takes one value.")
        words = [(before, word) for before, word in pairs if word.partition("=")[0] not in flags]
        strays = [word for _, word in words if word[:1] == "-" and word != "--"]
        # A lone word is more likely a mistyped option, unless it can only be the query.
        is_query = (
            any(given.metavar == "QUERY..." for given in params)
            and len(strays) == 1
            and strays == [word for before, word in words if before not in valued]
        )
        texts = {a for a in strays if a[:2] not in flags and (is_query or _is_phrase(a, flags))}
        rest = super().parse_args(context, [_MARK + a if a in texts else a for a in arguments])
        context.params = {name: _unmarked(value) for name, value in context.params.items()}
        return rest

    def format_epilog(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        if self.examples:
            with formatter.section("Examples"):
                for line in "\n".join(self.examples).split("\n"):
                    formatter.write(f"  {line}\n")


class Group(Command, click.Group):
    """A command that has others under it."""

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)  # as declared, where click would sort them


class _Terminal:
    say = staticmethod(say)

    def ask(self, question: str) -> str:
        return str(click.prompt(question, prompt_suffix=" "))

    def choose(self, *answers: str) -> str:
        """Ask for one of the answers, typed whole or by its first letter."""
        named = {spelling: answer for answer in answers for spelling in (answer[0], answer)}
        question = ", ".join(f"[{answer[0]}]{answer[1:]}" for answer in answers)
        choices = click.Choice(named, case_sensitive=False)
        return named[click.prompt(question, type=choices, show_choices=False)]


def command_for(operations: Sequence[Operation], depth: int = 0) -> Command:
    """Make the command, or group of commands, for operations that share their first words."""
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
    commands = {word: command_for(some, depth + 1) for word, some in by_word.items()}
    return Group(first.words[depth], commands, help=inspect.getdoc(own), examples=examples[:2])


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
    """Return how a parameter is typed: as declared, or else as its name gives it."""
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
    """Return the argument for the library, or None where the user gave none."""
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
