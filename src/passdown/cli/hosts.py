"""The commands that start another host: `setup`, `view` and `mcp`. Each loads it only when run."""

import sys
from collections.abc import Sequence
from typing import Any

import click

from passdown.cli import output
from passdown.cli.commands import command
from passdown.cli.session import Session
from passdown.formats.problems import InvalidError, UsageError, errors_in
from passdown.formats.text import columns, count
from passdown.store.operations.catalogue import WRITE_OPTIONS
from passdown.store.operations.declare import Aside, File

_MCP_PORT = 7278  # beside that of `view`, so that both can run


@command("passdown setup claude git", "passdown setup --check", "passdown setup codex --remove")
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


@command("passdown view --open", "passdown view --edit --port 0", "passdown view --out site")
@click.option("--out", metavar="DIR", help="Write a static site here, and do not serve.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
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
    from passdown.web.editing import Editor
    from passdown.web.server import serve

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


@command("passdown mcp", "passdown mcp --read-only --with measure", "passdown mcp --http")
@click.option(
    "--with",
    "families",
    multiple=True,
    metavar="TOOLS",
    help="Offer an optional feature's tools, or `all`, even where not in use.",
)
@click.option("--http", is_flag=True, help="Serve HTTP at a secret address on 127.0.0.1.")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"For --http; 0 picks one.  [default: {_MCP_PORT}]",
)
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
    from passdown.clients import plugins
    from passdown.mcp import server, transports
    from passdown.memory import Memory

    def opened(**options: Any) -> Memory:
        return Memory(session.unnamed_context(**options))

    context = session.unnamed_context()  # a wrong -C is said now, and not at the first call
    if plugin and not plugins.server_speaks(plugin, context):
        served = server.silent()
    else:
        served = server.build(opened, families, follow=session.directory == ".")
    if http:
        transports.serve_http(
            served,
            context,
            _MCP_PORT if port is None else port,
            lambda url: output.say(f"Serving {url}", aside=True),
        )
    else:
        transports.serve_stdio(served)
