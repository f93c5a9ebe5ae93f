"""Find the files that a tool call reads or edits, and the lines, where the call shows them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from passdown.formats import limits, shell
from passdown.formats.text import salvage

Touched = Iterator[tuple[str, list[range]]]

_END = 1 << 31  # a line past any file's last
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path")
# The old text comes first, since once the edit is made it is no longer found.
_EDIT_KEYS = ("old_string", "oldString", "old_str", "new_string", "newString", "new_str")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *([^\r\n]+)"
_SED_LINES = r"(?:^|;) *(\d+)(?:,(\d+|\$))? *(?:[pd] *(?=;|$)|s\W)"


def content(path: str, most: int = limits.MARKDOWN_BYTES) -> str:
    """Read up to `most` bytes from a file's end. Anything but a regular file is empty."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                file.seek(max(os.path.getsize(path) - most, 0))
                return salvage(file.read(most)).replace("\r\n", "\n")
    return ""


def by_tool(folder: str, given: Any) -> Touched:
    """List what a tool for files touches, from its arguments."""
    given = given if isinstance(given, dict) else {"input": given}
    several = given.get("replacements")
    for each in several if isinstance(several, list) else [given]:
        texts = {k: v for k, v in each.items() if isinstance(v, str)} if type(each) is dict else {}
        for path in [os.path.join(folder, texts[key]) for key in _PATH_KEYS if texts.get(key)][:1]:
            yield path, _read(each) or _holding(path, [texts.get(key, "") for key in _EDIT_KEYS])
        for key in texts.keys() & {"command", "input", "patchText"}:
            yield from _patched(folder, texts[key])


def by_command(folder: str, command: str) -> Touched:
    """List the files that a shell command names, from wherever its `cd` led."""
    for calls in shell.pipelines(command):
        for call, following in zip(calls, [*calls[1:], [""]], strict=True):
            paths = [os.path.join(folder, word) for word in call]
            if call[0] == "cd":  # the event's folder may already be the new one
                folder = next(filter(os.path.isdir, paths[1:]), folder)
            elif call[0] in ("bash", "sh", "zsh") and call[1:2] in (["-c"], ["-lc"]):
                yield from by_command(folder, "".join(call[2:3]))
            elif call[0] not in ("echo", "printf", "ls"):
                cutting = following if call[0] in ("cat", "nl") else call
                yield from ((path, _cut(cutting)) for path in paths if os.path.isfile(path))
    if "*** " in command:
        yield from _patched(folder, command)


def _read(given: dict[str, Any]) -> list[range]:
    if isinstance(pair := given.get("view_range"), list):
        given = dict(zip(("start_line", "end_line"), pair, strict=False))
    numbers = {key: value for key, value in given.items() if type(value) is int and value > 0}
    first = numbers.get("offset") or numbers.get("start_line") or numbers.get("startLine") or 1
    last = numbers.get("end_line") or numbers.get("endLine") or _END
    last = first + numbers["limit"] - 1 if "limit" in numbers else last
    return [range(first, last + 1)] if (first, last) != (1, _END) else []


def _cut(call: list[str]) -> list[range]:
    """List the lines that a call of `sed` or `head` picks."""
    if call[0] == "head" and (size := re.search(r" -(?:n ?)?(\d{1,9})\b", " ".join(call))):
        return [range(1, int(size[1]) + 1)]
    spans = [span for word in call if call[0] == "sed" for span in re.findall(_SED_LINES, word)]
    return [range(int(a), (_END if b == "$" else int(b or a)) + 1) for a, b in spans]


def _holding(path: str, texts: list[str]) -> list[range]:
    """List the lines of the first of these texts that stands just once in the file."""
    whole = content(path) if any(texts) else ""
    for text in (text.replace("\r\n", "\n").removesuffix("\n") for text in texts):
        if text and whole.count(text) == 1:
            first = whole.count("\n", 0, whole.find(text)) + 1
            return [range(first, first + text.count("\n") + 1)]
    return []


def _patched(folder: str, patch: str) -> Touched:
    _, *parts = re.split(_PATCHED, patch)
    for name, changes in zip(parts[::2], parts[1::2], strict=True):
        yield (path := os.path.join(folder, name.strip())), []
        for hunk in changes.split("\n@@")[:20]:
            lines = [line or " " for line in hunk.splitlines()[1:] if not line.startswith("***")]
            marks = "".join(line[0] for line in lines)
            before, after = (len(marks) - len(rest) for rest in (marks.lstrip(), marks.rstrip()))
            sides = ["\n".join(s[1:] for s in lines if s[0] != gone) for gone in "-+"]
            yield path, [r[before : len(r) - after] or r for r in _holding(path, sides)]
