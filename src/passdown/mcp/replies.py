"""Results as the text that a model reads.

There is no structured copy, since some clients then send the model that copy alone.
"""

from typing import Any

from passdown.formats.text import at_most, one_line
from passdown.operations import replies
from passdown.operations.catalogue import Operation
from passdown.operations.declare import Aside, Command
from passdown.problems import PassdownError

MOST_CHARACTERS = 20_000  # inside every client's cap
_MOST_PROBLEMS = 10


def bounded(text: str) -> str:
    text = text.encode(errors="replace").decode()  # a file's name may be no Unicode
    if len(text) <= MOST_CHARACTERS:
        return text
    kept = MOST_CHARACTERS - 200
    return f"{text[:kept]}\n[{len(text) - kept:,} characters are left out. Ask for less.]"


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
    return "\n".join([f"Error: {one_line(fault.message, 2000)}", *problems, *hint])
