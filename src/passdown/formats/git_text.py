"""Git's line merge and diff as functions of text: no repository, setting or user's file counts."""

import os
from collections.abc import Sequence
from typing import NamedTuple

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
