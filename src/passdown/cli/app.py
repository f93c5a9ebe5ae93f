"""The top-level command. It loads only the module of the command that is run."""

from collections.abc import Sequence
from importlib import import_module

import click

from passdown.cli import output
from passdown.cli.declare import Group
from passdown.cli.session import Session
from passdown.problems import UsageError

# Help's groups in order, and for each command the module that has it under the same name.
COMMANDS = {
    "Every run": {
        "prime": "prime",
        "search": "prime",
        "remember": "facts",
        "note": "handoff",
        "handoff": "handoff",
    },
    "Read and change": {
        "show": "records",
        "list": "records",
        "edit": "records",
        "view": "view",
        "verify": "facts",
        "forget": "facts",
        "plan": "plans",
        "brief": "handoff",
        "report": "handoff",
    },
    "History and merges": {
        "log": "history",
        "undo": "history",
        "review": "review",
        "resolve": "history",
        "merge-driver": "history",
        "sync": "history",
    },
    "Measure, learn and the corpus": {
        "measure": "measure",
        "learn": "learn",
        "corpus": "corpus",
    },
    "Set up and keep up": {
        "init": "upkeep",
        "setup": "setup",
        "mcp": "mcp",
        "check": "upkeep",
        "index": "upkeep",
        "import": "importing",
        "export": "upkeep",
        "operator": "handoff",
    },
}
_MODULES = {name: module for group in COMMANDS.values() for name, module in group.items()}


class _Passdown(Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name not in _MODULES:
            return None
        module = import_module(f"passdown.cli.{_MODULES[name]}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(c for c in commands if c.name == name and not _is_nested(c, vars(module)))

    def resolve_command(
        self, context: click.Context, arguments: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if arguments[0] not in _MODULES and not context.resilient_parsing:
            from passdown.formats.names import nearest

            alike = "".join(
                f"Did you mean `{name}`? " for name in nearest(arguments[0], _MODULES, 1)
            )
            raise UsageError(
                f"there is no command {arguments[0]!r}", f"{alike}Run `passdown --help`."
            )
        return super().resolve_command(context, arguments)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        for title, names in COMMANDS.items():
            commands = [(name, self.get_command(context, name)) for name in names]
            with formatter.section(title):
                formatter.write_dl(
                    [(n.ljust(12), c.get_short_help_str(70)) for n, c in commands if c]
                )


def _is_nested(command: click.Command, names: dict[str, object]) -> bool:
    groups = (value for value in names.values() if isinstance(value, click.Group))
    return any(command in group.commands.values() for group in groups)


passdown = _Passdown(
    "passdown",
    help="Durable memory for AI agents, as plain files in git.",
    examples=["passdown prime", 'passdown handoff --state "Login works." --next "Add logout."'],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(package_name="passdown", message="passdown %(version)s")(passdown)


def dispatch(arguments: Sequence[str], session: Session) -> int:
    try:
        status = passdown.main(list(arguments), "passdown", standalone_mode=False, obj=session)
    except click.exceptions.NoArgsIsHelpError as asked:
        output.say(asked.format_message())
        return UsageError.code
    except click.UsageError as misuse:
        name = misuse.ctx.command_path if misuse.ctx else "passdown"
        raise UsageError(misuse.format_message(), f"Run `{name} --help`.") from None
    except click.Abort:
        raise KeyboardInterrupt from None
    return status if isinstance(status, int) else 0
