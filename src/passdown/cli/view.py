"""`view`: the memory as web pages."""

import sys

import click

from passdown.cli.declare import command
from passdown.cli.session import Session
from passdown.formats.problems import UsageError
from passdown.formats.text import count
from passdown.store.operations.declare import Aside
from passdown.store.operations.files import File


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
    from passdown.web.server import Addresses, serve

    memory = session.open()
    editor = Editor(memory) if edit else None

    def ready(addresses: Addresses) -> None:
        data, power = {"url": addresses.reading, "root": memory.root}, "read the memory"
        if editor:
            data["edit_url"], power = addresses.whole, f"write as {editor.person}"
        advice = f"Whoever has this address can {power}. Press Ctrl-C to stop."
        session.reply(data, f"Serving {memory.root} at {addresses.whole}\n{advice}")
        sys.stdout.flush()
        if browse:
            _browse(addresses.single_use)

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
