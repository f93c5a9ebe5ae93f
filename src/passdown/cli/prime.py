"""`prime`, alone in its module because every run starts with it."""

import contextlib
import json
import os
import sys
from typing import Any

import click

from passdown.cli.session import Session, command
from passdown.problems import UsageError

_EVENT_SECONDS = 2


@command(
    "passdown prime",
    'passdown prime --for "the login flow" --budget 4000',
    "passdown prime --hook claude",
)
@click.option("--budget", type=int, metavar="BYTES", help="The most to print.  [default: 9000]")
@click.option("--full", is_flag=True, help="Print AGENTS.md, the brief and its links whole.")
@click.option("--for", "topic", default="", help="Choose facts for this task.")
@click.option("--files", multiple=True, metavar="PATH", help="Choose facts about this file.")
@click.option(
    "--hook", metavar="CLIENT", help="Answer the hook of claude, codex, gemini or cursor."
)
@click.option("--stop", is_flag=True, help="With --hook: remind a run that is ending to hand off.")
def prime(session: Session, hook: str | None, stop: bool, **request: Any) -> None:
    """Start a run: hazards, blockers, next actions and state."""
    if hook is not None:
        _answer_hook(session, hook.lower(), stop, request)
    elif stop:
        raise UsageError("--stop goes with --hook", "Run `passdown prime --hook claude --stop`.")
    else:
        primed = session.memory.prime(**request)
        session.reply(primed, primed.text)


def _answer_hook(session: Session, client: str, stop: bool, request: dict[str, Any]) -> None:
    from passdown.clients import hooks

    event = hooks.parse(_event())
    if session.directory == "." and os.path.isdir(folder := hooks.folder(event)):
        session.directory = folder
    if stop:
        reply = hooks.stop(client, event, session.open)
    else:
        reply = hooks.start(client, event, session.open, **request)
    if reply:
        # In ASCII, because a shell between us and the client may not speak UTF-8.
        sys.stdout.write(json.dumps(reply) + "\n")


def _event() -> bytes:
    """Standard input, without waiting on a terminal or on a pipe that nobody closes."""
    import select

    chunks = []
    with contextlib.suppress(OSError, ValueError, AttributeError):
        source = sys.stdin.fileno()
        while not os.isatty(source):
            if sys.platform != "win32" and not select.select([source], [], [], _EVENT_SECONDS)[0]:
                break
            if not (chunk := os.read(source, 1 << 16)):
                break
            chunks.append(chunk)
    return b"".join(chunks)
