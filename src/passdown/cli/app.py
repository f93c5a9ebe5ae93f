"""The top-level command, and those that start a host. Each loads only what it runs."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import click

from passdown.cli import hooks
from passdown.cli.commands import Command, Group, command_for
from passdown.cli.session import Session, say
from passdown.formats.names import did_you_mean
from passdown.formats.problems import InvalidError, UsageError, errors_in
from passdown.formats.text import columns, count
from passdown.memory import Memory
from passdown.store.operations.catalogue import WRITE_OPTIONS, Operation, operations
from passdown.store.operations.declare import MORE, READING, SECTIONS, UPKEEP, Aside, File
from passdown.store.operations.features import Installed, installed

# The commands that start another host, with their sections of the help.
_HOSTS = {"view": READING, "setup": UPKEEP, "mcp": UPKEEP}
# What `--help` lists, besides other packages' commands. A newcomer should meet at most 18.
_EVERYDAY = {
    *("prime", "search", "remember", "note", "handoff", "show", "list", "edit", "forget", "view"),
    *("status", "log", "undo", "check", "init", "setup", "suggest", "usage"),
}
_MCP_PORT = 7278  # beside that of `view`, so that both can run
_PORTS = click.IntRange(0, 65535)
_ALL = "--help-all"
_warn = cache(partial(say, aside=True))  # once each, however often its feature is asked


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
            return {"setup": setup, "view": view, "mcp": mcp}[name]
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
        say(context.get_help())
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
        say(asked.format_message())
        return UsageError.code
    except click.UsageError as misuse:
        name = misuse.ctx.command_path if misuse.ctx else "passdown"
        raise UsageError(misuse.format_message(), f"Run `{name} --help`.") from None
    except click.Abort:
        raise KeyboardInterrupt from None
    return status if isinstance(status, int) else 0


def _host(*examples: str) -> Callable[[Callable[..., Any]], Command]:
    """Declare a command that starts another host. Its function gets the Session first."""
    return lambda function: click.command(cls=Command, examples=examples)(click.pass_obj(function))


@_host("passdown setup claude git", "passdown setup --check", "passdown setup codex --remove")
@click.argument("names", nargs=-1, metavar="[CLIENT]...")
@click.option("--remove", is_flag=True, help="Take out what set-up added.")
@click.option("--check", is_flag=True, help="Verify the wiring, and name each mend.")
@click.option("--no-stop-hook", is_flag=True, help="Leave out the reminder to hand off.")
@click.option(
    "--no-recall", is_flag=True, help="Leave out the hooks that bring facts during a run."
)
@click.option("--no-guards", is_flag=True, help="Leave out the hook that stops a guarded call.")
@click.option("--dry-run", is_flag=True, help=WRITE_OPTIONS["dry_run"])
@click.option("--commit", is_flag=True, help=WRITE_OPTIONS["commit"])
@click.option("--allow-secret", is_flag=True, help=WRITE_OPTIONS["allow_secret"])
def setup(
    session: Session,
    names: tuple[str, ...],
    remove: bool,
    check: bool,
    no_stop_hook: bool,
    no_recall: bool,
    no_guards: bool,
    **options: Any,
) -> None:
    """Connect an agent client, so that its runs start primed.

    CLIENT is claude, codex, gemini, cursor, vscode, copilot or opencode; with none, those in use.
    `git` adds the commit hook and the merge driver.
    """
    from passdown.clients import setup as wiring
    from passdown.clients.protocols import GUARD, RECALLING, STOP

    left_out = [STOP] * no_stop_hook + [*RECALLING] * no_recall + [GUARD] * no_guards
    if remove + check + bool(left_out) > 1:
        raise UsageError("--remove, --check and the --no- options do not go together", "Give one.")
    if check:
        _check(session, names)
        return
    if remove:
        done = wiring.remove(session.open(), names, **options)
    else:
        done = wiring.add(session.open(), names, left_out, **options)
    table = columns([[file["status"], file["path"]] for file in done.files])
    if done.dry_run:
        text = ""
    elif remove:
        text = table or "Nothing to remove."
    else:
        text = table or f"Already set up: {', '.join(done.clients)}."
        text += "\n\n" + "\n".join(done.trust) if done.trust else ""
    session.reply(done, text)


def _check(session: Session, names: Sequence[str]) -> None:
    from passdown.clients.setup import verify

    found = verify(session.open(), names)
    if errors := errors_in(found.problems):
        mends = dict.fromkeys(problem.hint for problem in [*errors, *found.problems])
        message = f"the wiring has {count(len(errors), 'error')}"
        raise InvalidError(message, "\n      ".join(mends), found.problems)
    lines = [f"{problem}. {problem.hint}" for problem in found.problems]
    session.reply(found, "\n".join([*lines, f"Passed: {', '.join(found.clients) or 'PATH'}."]))


@_host("passdown view --open", "passdown view --edit --port 0", "passdown view --out site")
@click.option("--out", metavar="DIR", help="Write a static site here, and do not serve.")
@click.option(
    "--port",
    type=_PORTS,
    metavar="PORT",
    help="By default 7277, or any if that is taken. 0 picks a free one.",
)
@click.option("--open", "browse", is_flag=True, help="Open it in your browser.")
@click.option("--edit", is_flag=True, help="Let you approve, verify and retire from the pages.")
def view(session: Session, out: str | None, port: int | None, browse: bool, edit: bool) -> None:
    """See the memory in a browser, or write it as a static site."""
    if out is None:
        _serve(session, port, browse, edit)
    elif edit or port is not None:
        flag = "--edit" if edit else "--port"
        raise UsageError(f"{flag} is for serving, and --out writes files", "Give one of them.")
    else:
        _build(session, out, browse)


def _browse(url: str) -> None:
    import threading
    import webbrowser

    # A terminal's browser returns only when it is closed, and needs the server meanwhile.
    threading.Thread(target=webbrowser.open, args=[url]).start()


def _serve(session: Session, port: int | None, browse: bool, edit: bool) -> None:
    from passdown.web.server import Editor, serve

    memory = session.open()
    editor = Editor(memory) if edit else None

    def ready(reading: str, whole: str, single_use: str) -> None:
        data, power = {"url": reading, "root": memory.root}, "read the memory"
        if editor:
            data["edit_url"], power = whole, f"write as {editor.person}"
        advice = f"Whoever has this address can {power}. Press Ctrl-C to stop."
        session.reply(data, f"Serving {memory.root} at {whole}\n{advice}")
        sys.stdout.flush()
        if browse:
            _browse(single_use)  # other users can read a browser's command line

    serve(memory, port, ready, editor)


def _build(session: Session, out: str, browse: bool) -> None:
    from pathlib import Path

    from passdown.web.static_site import build

    built = build(session.open(), File(out, session.directory).path)
    notices = [f"Warning: {problem}" for problem in built.problems[:10]]
    if built.ignored:
        files = count(len(built.ignored), "file")
        notices.append(f"Left out {files} that git ignores, such as {built.ignored[0]}")
    wrote = f"Wrote {count(built.pages, 'page')}. Open {built.index}"
    session.reply(built, [wrote, *map(Aside, notices)])
    if browse:
        _browse(Path(built.index).as_uri())


@_host("passdown mcp", "passdown mcp --read-only --with measure", "passdown mcp --http")
@click.option(
    "--with",
    "families",
    multiple=True,
    metavar="TOOLS",
    help="Offer an optional feature's tools, or `all`, even where not in use.",
)
@click.option("--http", is_flag=True, help="Serve HTTP at a secret address on 127.0.0.1.")
@click.option("--port", type=_PORTS, help=f"For --http; 0 picks one.  [default: {_MCP_PORT}]")
@click.option(
    "--plugin",
    type=click.Choice(["claude", "gemini"]),
    help="Offer nothing with no memory, or beside the project's own server.",
)
def mcp(
    session: Session, families: tuple[str, ...], http: bool, port: int | None, plugin: str | None
) -> None:
    """Serve the memory over the Model Context Protocol.

    With --read-only, the tools that write are left out.
    """
    if port is not None and not http:
        raise UsageError("--port goes with --http", f"Run `passdown mcp --http --port {port}`.")
    from passdown.clients.hooks import server_speaks
    from passdown.mcp import server

    def opened(**options: Any) -> Memory:
        return Memory(session.unnamed_context(**options))

    context = session.unnamed_context()  # a wrong -C is said now, and not at the first call
    if plugin and not server_speaks(plugin, context):
        served = server.silent()
    else:
        served = server.build(opened, families, follow=session.directory == ".")
    if http:
        port = _MCP_PORT if port is None else port
        server.serve_http(served, opened(), port, lambda url: say(f"Serving {url}", aside=True))
    else:
        server.serve_stdio(served)
