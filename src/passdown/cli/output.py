"""Replies as text or JSON. Results go to standard output, and all else to standard error."""

import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from passdown.formats.invisible import MARK, visible
from passdown.formats.problems import PassdownError

_STYLES = {"bold": "1", "dim": "2", "red": "31", "yellow": "33"}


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
