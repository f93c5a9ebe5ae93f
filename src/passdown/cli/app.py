"""The top-level command. It loads only the feature whose command is run."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

import click

from passdown.cli import hooks, hosts, output
from passdown.cli.commands import Command, Group, command_for
from passdown.cli.session import Session
from passdown.formats.names import did_you_mean
from passdown.formats.problems import UsageError
from passdown.memory import Memory
from passdown.store.operations.catalogue import Operation, operations
from passdown.store.operations.declare import MORE, READING, SECTIONS, UPKEEP
from passdown.store.operations.features import Installed, installed

# The commands that start another host, with their sections of the help.
_HOSTS = {"view": READING, "setup": UPKEEP, "mcp": UPKEEP}
# What `--help` lists, besides other packages' commands. A newcomer should meet at most 18.
_EVERYDAY = {
    *("prime", "search", "remember", "note", "handoff", "show", "list", "edit", "forget", "view"),
    *("status", "log", "undo", "check", "init", "setup", "suggest", "usage"),
}
_ALL = "--help-all"
_warn = cache(partial(output.say, aside=True))  # once each, however often its feature is asked


def _commands(feature: Installed | None) -> list[Operation]:
    """List one feature's commands, or the library's own."""
    found = operations(Memory, [feature] if feature else [], _warn)
    return [each for each in found if each.command and each.feature == feature]


def _claims(
    name: str, commands: Callable[[Installed | None], list[Operation]]
) -> Iterator[list[Operation]]:
    """Yield each feature's commands that start with this word. The first feature keeps it."""
    for feature in (None, *sorted(installed()[0], key=lambda feature: feature.name != name)):
        if found := [each for each in commands(feature) if each.words[0] == name]:
            yield found


def _sections(every: bool = True) -> dict[str, str]:
    """Give each command's section of the help, and warn of what cannot be shown as declared."""
    features, warnings = installed()
    for warning in warnings:
        _warn(warning)
    sections: dict[str, str] = {}
    listed = set(_EVERYDAY)
    commands = {feature: _commands(feature) for feature in (None, *features)}
    for name in dict.fromkeys(each.words[0] for own in commands.values() for each in own):
        for rank, (first, *_) in enumerate(_claims(name, commands.__getitem__), name in _HOSTS):
            whose = f"The command `{name}` of {first.feature and first.feature.package}"
            section = (first.command and first.command.section) or first.api.section
            if rank:
                _warn(f"{whose} is left out, because that name is taken.")
                continue
            if section not in SECTIONS:
                _warn(f"{whose} names the section {section!r}. There are: {', '.join(SECTIONS)}.")
            sections[name] = section if section in SECTIONS else MORE
            if first.feature and not first.feature.is_bundled:
                listed.add(name)
    return {name: title for name, title in (sections | _HOSTS).items() if every or name in listed}


def _with_hook_options(prime: Command) -> Command:
    """Add the options with which `prime` answers the hooks of agent clients."""
    help = "Answer the hook of a client that `setup` connects."
    at = "With --hook: give the facts for a prompt, tool or subagent, or guard a call."
    stop = "With --hook: remind a run that is ending to hand off."
    plugin = "With --hook: be silent with no memory, or beside the project's own hooks."
    prime.params += [
        click.Option(["--hook"], metavar="CLIENT", help=help),
        click.Option(["--stop"], is_flag=True, help=stop),
        click.Option(["--at"], metavar="MOMENT", help=at),
        click.Option(["--plugin"], is_flag=True, help=plugin),
    ]
    prime.callback = click.pass_obj(hooks.prime)
    return prime


class _Passdown(Group):
    def list_commands(self, context: click.Context) -> list[str]:
        sections = _sections()
        return sorted(sections, key=lambda name: SECTIONS.index(sections[name]))

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        if name in _HOSTS:
            host: Command = getattr(hosts, name)
            return host
        for found in _claims(name, _commands):
            command = command_for(found)
            return _with_hook_options(command) if name == "prime" else command
        return None

    def resolve_command(
        self, context: click.Context, arguments: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = arguments[0]
        if (command := self.get_command(context, name)) or context.resilient_parsing:
            return name, command, arguments[1:]
        hint = f"{did_you_mean(name, _sections())}Run `passdown {_ALL}`."
        raise UsageError(f"there is no command {name!r}", hint)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        sections = _sections(every := context.meta.get(_ALL, False))
        for title in SECTIONS:
            commands = [(n, self.get_command(context, n)) for n in sections if sections[n] == title]
            if rows := [(n.ljust(12), c.get_short_help_str(70)) for n, c in commands if c]:
                with formatter.section(title):
                    formatter.write_dl(rows)
        if not every:
            formatter.write(f"\nThese are for every day. `passdown {_ALL}` lists all commands.\n")


def _help_all(context: click.Context, _: click.Parameter, asked: bool) -> None:
    if asked:
        context.meta[_ALL] = True
        output.say(context.get_help())
        context.exit()


passdown = _Passdown(
    "passdown",
    help="Durable memory for AI agents, as plain files in git.",
    examples=["passdown prime", 'passdown handoff --state "Login works." --next "Add logout."'],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(package_name="passdown", message="passdown %(version)s")(passdown)
click.option(
    _ALL, is_flag=True, expose_value=False, callback=_help_all, help="List every command and exit."
)(passdown)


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
