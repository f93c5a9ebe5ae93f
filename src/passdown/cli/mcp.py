"""`mcp`: serve the memory to an agent. Only this command loads the MCP SDK."""

from typing import Any

import click

from passdown.cli import output
from passdown.cli.declare import command
from passdown.cli.session import Session
from passdown.formats.problems import UsageError

_PORT = 7278  # beside that of `view`, so that both can run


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
    "--port", type=click.IntRange(0, 65535), help=f"For --http; 0 picks one.  [default: {_PORT}]"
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
            _PORT if port is None else port,
            lambda url: output.say(f"Serving {url}", aside=True),
        )
    else:
        transports.serve_stdio(served)
