"""Builds docs/commands.md from the commands' own help. Run `python -m tests.reference`."""

from pathlib import Path

import click

from passdown.cli import app

FILE = Path(__file__).parents[1] / "docs/commands.md"
OPENING = """\
# Commands

This page is `passdown --help-all` and each command's own help. `python -m tests.reference`
rebuilds it.
[Output and exit codes](output.md) apply to all of them.
"""


def contexts(command=app.passdown, parent=None):
    context = click.Context(
        command, parent, command.name, terminal_width=100, **command.context_settings
    )
    context.meta["--help-all"] = True
    yield context
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from contexts(command.get_command(context, name), context)


def render():
    pages = (f"## {c.command_path}\n\n```text\n{c.get_help()}\n```\n" for c in contexts())
    return "\n".join([OPENING, *pages])


if __name__ == "__main__":
    FILE.write_text(render(), "utf-8")
