"""The global options and the reply. Results go to standard output, and all else to the other."""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from passdown.formats.invisible import MARK, visible
from passdown.formats.problems import PassdownError

if TYPE_CHECKING:
    from passdown.memory import Memory
    from passdown.store.context import Context
    from passdown.store.operations.declare import Command

_STYLES = {"red": "31", "yellow": "33"}


class Session:
    """The global options, wherever on the line they stood."""

    json = False
    directory = "."
    operator_docs_root: str | None = None
    read_only = False
    personal = False
    store: str | None = None
    _root = ""  # of the store that was opened, unless it is the project's

    def context(self) -> Context:
        """In an agent's shell, this has the agent's run and author."""
        from passdown.store.operations import agents

        context = self.unnamed_context()
        return agents.acting_as(context, agents.of_shell(context.root))

    def unnamed_context(self, **overrides: Any) -> Context:
        """For a hook or a server, which may have inherited the variables of another agent."""
        from passdown.store.operations.opening import open_context  # many hooks end before this

        options: dict[str, Any] = {
            "operator_docs_root": self.operator_docs_root,
            "read_only": self.read_only,
            "personal": self.personal,
            "store": self.store,
            "progress": progress,
        }
        context = open_context(self.directory, **options | overrides)
        self._root = context.root if context.name else ""
        return context._replace(say=lambda line: say(line, aside=True))

    def open(self) -> Memory:
        from passdown.memory import Memory

        return Memory(self.context())

    def answer(
        self, result: Any, command: Command, shown: Mapping[str, Any] = {}, offset: int = 0
    ) -> None:
        """Reply with an operation's result. `shown` has the arguments of its `text`."""
        text = command.text(result, **shown) if command.text else ()
        self.reply(result, text, command.says, offset)

    def reply(
        self, result: Any, text: str | Iterable[str], says: Any = "", offset: int = 0
    ) -> None:
        from passdown.store.operations import replies
        from passdown.store.operations.declare import Aside

        # The text is made for JSON too, since that is where a check that did not pass fails.
        for line in replies.lines(result, says, text, root=self._root, offset=offset):
            if line and not self.json:
                aside = isinstance(line, Aside)
                say(line, style="yellow" if aside else "", aside=aside)
        if self.json:
            data = (
                {"results": result, **getattr(result, "__dict__", {})}
                if isinstance(result, list)
                else result
            )
            write_json({"ok": True, "data": data})


def write_json(value: Any) -> None:
    from passdown.store.operations.replies import plain

    sys.stdout.write(visible(json.dumps(value, ensure_ascii=False, default=plain)) + "\n")


def write_hook_reply(reply: dict[str, Any]) -> None:
    """Write it in ASCII, because a shell between us and the client may not speak UTF-8."""

    def shown(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: shown(each) for key, each in value.items()}
        return visible(value) if isinstance(value, str) else value

    sys.stdout.write(json.dumps(shown(reply)) + "\n")


def say(text: str, *, style: str = "", aside: bool = False) -> None:
    stream = sys.stderr if aside else sys.stdout
    # On a terminal, what follows a lone carriage return would cover the line.
    text = visible(text).replace("\r\n", "\n").replace("\r", MARK).removesuffix("\n")
    if stream.isatty() and not os.environ.get("NO_COLOR"):
        text = re.sub(r"(?m)^#{1,3} .*", "\x1b[1m\\g<0>\x1b[22m", text)
        text = f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if style else text
    if aside:
        sys.stdout.flush()
    stream.write(text + "\n")


def fail(failure: PassdownError, as_json: bool) -> int:
    if as_json:
        error = {"code": failure.code, "message": failure.message, "hint": failure.hint}
        write_json({"ok": False, "error": error | {"problems": failure.problems}})
        return failure.code
    for problem in failure.problems:
        say(str(problem), aside=True)
    if not any(failure.message == f"{p.path}:{p.line}: {p.message}" for p in failure.problems):
        say(f"error: {failure.message}", style="red", aside=True)
    if failure.hint:
        say(f"hint: {failure.hint}", aside=True)
    return failure.code


def progress(items: Sequence[Any], label: str) -> Iterator[Any]:
    """Show a progress bar for long work, on a terminal only."""
    if len(items) < 200 or not sys.stderr.isatty():
        return iter(items)
    from rich.console import Console
    from rich.progress import track

    return iter(track(items, label, console=Console(stderr=True), transient=True))
