"""What every command adds to click: the global options, examples, and text with a dash first."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import click

_MARK = "\0"  # no real argument can hold it
_GUESSES = ("--text", "--message", "--body", "--content", "--note", "--fact", "--summary")


def _is_phrase(argument: str, flags: set[str]) -> bool:
    """Several words, and not a guess at an option with its value, such as `--text=Use pnpm`."""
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
        """Text may start with a dash, as a list item does. Click would take it for an option."""
        if isinstance(self, click.Group):
            return super().parse_args(context, arguments)
        params = self.get_params(context)
        flags = {flag for given in params for flag in given.opts + given.secondary_opts}
        options = (given for given in params if isinstance(given, click.Option))
        valued = {flag for option in options if not option.is_flag for flag in option.opts}
        pairs = pairwise(["", *arguments])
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


def command(*examples: str) -> Callable[[Callable[..., Any]], Command]:
    """Declare a command that starts another host. Its function gets the Session first."""
    return lambda function: click.command(cls=Command, examples=examples)(click.pass_obj(function))
