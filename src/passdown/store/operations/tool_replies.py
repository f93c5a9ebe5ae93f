"""Results as the text that a model reads.

There is no structured copy, since some clients then send the model that copy alone.
"""

from typing import Any, NamedTuple

from passdown.formats.invisible import visible
from passdown.formats.problems import PassdownError
from passdown.formats.text import at_most, one_line
from passdown.store.operations import replies
from passdown.store.operations.catalogue import Operation
from passdown.store.operations.declare import Aside, Command

_MOST_PROBLEMS = 10


class Cap(NamedTuple):
    """The longest reply that a client gives its model whole."""

    most: int
    in_bytes: bool = False

    def size(self, text: str) -> int:
        return len(text.encode(errors="replace") if self.in_bytes else text)

    def cut(self, text: str) -> str:
        """Make the text fit for a model: nothing invisible, and no longer than the cap."""
        data = visible(text).encode(errors="replace")  # a file's name may be no Unicode
        if self.size(text := data.decode()) <= self.most:
            return text
        room = self.most - 200
        kept = data[:room].decode(errors="ignore") if self.in_bytes else text[:room]
        return f"{kept}\n[{len(text) - len(kept):,} characters are left out. Ask for less.]"


USUAL_CAP = Cap(20_000)
# By how the client's name starts. Codex cuts out the middle, and VS Code gives a file's path.
_CAPS = {"codex": Cap(11_000, in_bytes=True), "visual studio code": Cap(8_000, in_bytes=True)}


def cap_of(client: str) -> Cap:
    return next((cap for name, cap in _CAPS.items() if client.lower().startswith(name)), USUAL_CAP)


def result(operation: Operation, value: Any) -> str:
    """The reply as the tool declares it, or else as the command does."""
    tool, command = operation.tool, operation.command or Command()
    assert tool
    render = tool.text or command.text
    if render is replies.compact_json:  # a program may parse it, so no line is added
        return str(render(value))
    lines = replies.lines(
        value, tool.says or command.says, render(value) if render else (), for_model=True
    )
    return "\n".join(f"Notice: {line}" if isinstance(line, Aside) else line for line in lines)


def failure(fault: PassdownError) -> str:
    problems = [one_line(line, 400) for line in at_most(fault.problems, _MOST_PROBLEMS)]
    hint = [f"Hint: {one_line(fault.hint, 2000)}"] if fault.hint else []
    return visible("\n".join([f"Error: {one_line(fault.message, 2000)}", *problems, *hint]))
