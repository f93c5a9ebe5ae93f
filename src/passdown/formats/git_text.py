"""Git's line merge, diff and conflict markers, as functions of text.

No repository, setting or user's file counts.
"""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from passdown.formats.text import CONFLICT_START, line_at, split_lines

_MARKER = re.compile(r"^(?:(?:<{7,}|\|{7,}|>{7,})(?: .*)?|={7}[ \t]*)\r?(?:\n|\Z)", re.MULTILINE)
_MOST_CONFLICTS = 127  # `git merge-file` exits with their number, and higher when it fails


class Clash(NamedTuple):
    """Lines that both sides changed, or changed next to each other."""

    base: str
    ours: str
    theirs: str


def _run(arguments: Sequence[str], **files: str) -> tuple[int, str] | None:
    """Run git on these texts. Return its status and output, or None if it is not installed."""
    import subprocess  # `check` loads this module, and seldom runs it
    import tempfile

    environment = {k: v for k, v in os.environ.items() if not k.startswith(("GIT_", "XDG_"))}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            with open(os.path.join(folder, name), "wb") as file:
                file.write(text.encode())
        environment |= {
            "HOME": folder,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CEILING_DIRECTORIES": os.path.dirname(folder),
        }
        command = ["git", *arguments, *files]
        try:
            done = subprocess.run(
                command, cwd=folder, env=environment, input=b"", capture_output=True
            )
        except FileNotFoundError:
            return None
    return done.returncode, done.stdout.decode()


def merge(base: list[str], ours: list[str], theirs: list[str]) -> list[str | Clash]:
    """Merge lines into the pieces between clashes. Without git, all of it is one clash.

    With an empty base, the clashes are the places where the two sides differ.
    """
    # Git sees a number for each line, so no line end or quoted marker can confuse its output.
    numbers: dict[str, int] = {}
    old, left, right = (
        "".join(f"{numbers.setdefault(line, len(numbers))}\n" for line in side)
        for side in (base, ours, theirs)
    )
    style = ["--diff3"] if base else []
    done = _run(["merge-file", "--stdout", *style], ours=left, base=old, theirs=right)
    if done is None or not 0 <= done[0] <= _MOST_CONFLICTS:
        return [Clash("".join(base), "".join(ours), "".join(theirs))]
    lines = list(numbers)
    pieces: list[str | Clash] = []
    parts: dict[str, list[str]] = {">": []}  # by the first character of the marker above them
    part = parts[">"]
    for row in done[1].splitlines():
        if row.isdigit():
            part.append(lines[int(row)])
            continue
        if row[0] == ">":
            before, was, mine, other = ("".join(parts.get(mark, ())) for mark in ">|<=")
            pieces += [before, mine if mine == other else Clash(was, mine, other)]
            parts = {}
        part = parts[row[0]] = []
    return [*pieces, "".join(part)]


def diff(old: str, new: str) -> str | None:
    """Return the hunks of a unified diff, without the file names above them. None without git."""
    done = _run(["diff", "--no-index", "--text", "--no-color"], old=old, new=new)
    if done is None or done[0] not in (0, 1):
        return None
    _, first, rest = done[1].partition("\n@@")
    return first[1:] + rest


def markers(ours: str, theirs: str, newline: str = "\n") -> str:
    ours, theirs = (s + newline if s and s[-1] not in "\r\n" else s for s in (ours, theirs))
    return f"{CONFLICT_START} ours{newline}{ours}======={newline}{theirs}>>>>>>> theirs{newline}"


def marker_line(text: str) -> int:
    """Return the line of the first conflict that git or a merge left in the text, or 0."""
    if CONFLICT_START not in text:
        return 0
    found = _MARKER.finditer(text)
    opening = next((marker for marker in found if marker[0][0] == "<"), None)
    closed = any(marker[0][0] == ">" for marker in found)
    return line_at(text, opening.start()) if opening and closed else 0


def sides_of(text: str) -> tuple[str | None, str, str]:
    """Split a conflicted text into base, ours and theirs. Only the diff3 style has the base."""
    sides: list[list[str]] = [[], [], []]
    inside, has_base = None, False
    for line in split_lines(text):
        marker = line[0] if _MARKER.match(line) else ""
        if marker == "<" or (marker and inside is not None):
            inside = {"|": 0, "<": 1, "=": 2, ">": None}[marker]
            has_base = has_base or marker == "|"
        else:
            for side in sides if inside is None else [sides[inside]]:
                side.append(line)
    base, ours, theirs = map("".join, sides)
    return base if has_base else None, ours, theirs


def without_markers(text: str) -> str:
    """Remove the markers, which leaves both sides of every conflict in a row."""
    return _MARKER.sub("", text) if marker_line(text) else text
