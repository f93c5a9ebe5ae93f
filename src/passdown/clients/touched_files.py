"""Find the files that a tool call reads or edits, with the lines or the text that it shows."""

import json
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from passdown.formats import limits, shell
from passdown.formats.text import salvage

Touched = Iterator[tuple[str, list[range]]]
Edits = Iterator[tuple[str, str, str]]  # a path, and its text before and after

_END = 1 << 31  # a line past any file's last
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path")
_OLD_KEYS = ("old_string", "oldString", "old_str")
_NEW_KEYS = ("new_string", "newString", "new_str")
_WHOLE_KEYS = ("content", "contents", "file_text", "code", "new_source", "newCode")
_PATCH_KEYS = ("command", "input", "patchText")
_PATCHERS = ("apply_patch", "applypatch")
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
    for path, each, texts in _parts(folder, given):
        if path:  # the old text comes first, since once the edit is made it is no longer found
            sides = [texts.get(key, "") for key in (*_OLD_KEYS, *_NEW_KEYS)]
            yield path, _read(each) or _holding(path, sides)
        yield from _patched(folder, _first(texts, _PATCH_KEYS))


def edits_by_tool(folder: str, given: Any) -> Edits:
    """List the edits that a tool is about to make, from its arguments."""
    for path, _, texts in _parts(folder, given):
        if path and texts.keys() & _WHOLE_KEYS:
            yield path, _replaced(path, texts), _first(texts, _WHOLE_KEYS)
        elif path:
            yield path, _first(texts, _OLD_KEYS), _first(texts, _NEW_KEYS)
        else:
            yield from _patch_edits(folder, _first(texts, _PATCH_KEYS))


def edits_by_command(folder: str, command: str) -> Edits:
    """List the edits of a patch that a command applies, and does not merely print or save."""
    applying = (led_to for led_to, call, _ in _calls(folder, command) if call[0] in _PATCHERS)
    return _patch_edits(at, command) if (at := next(applying, "")) else iter(())


def _parts(folder: str, given: Any) -> Iterator[tuple[str, dict[str, Any], dict[str, str]]]:
    """Split a tool's arguments into single edits. Give each one's path, values and texts."""
    given = given if isinstance(given, dict) else {"input": given}
    several = given.get("replacements") or given.get("edits")
    for part in several if isinstance(several, list) else [given]:
        each = given | part if isinstance(part, dict) else {}
        texts = {key: value for key, value in each.items() if isinstance(value, str)}
        yield (name := _first(texts, _PATH_KEYS)) and os.path.join(folder, name), each, texts


def _first(texts: dict[str, str], keys: Sequence[str]) -> str:
    return next(filter(None, map(texts.get, keys)), "")


def _replaced(path: str, texts: dict[str, str]) -> str:
    """Read the text that a write replaces: a whole file, or one cell of a notebook."""
    if "new_source" not in texts:
        return content(path)
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        for cell in json.loads(content(path))["cells"]:
            if cell.get("id") == texts["cell_id"] and texts.get("edit_mode") != "insert":
                return "".join(cell["source"])
    return ""


def by_command(folder: str, command: str) -> Touched:
    """List the files that a shell command names."""
    for led_to, call, following in _calls(folder, command):
        if call[0] not in ("echo", "printf", "ls"):
            paths = (os.path.join(led_to, word) for word in call)
            cutting = following if call[0] in ("cat", "nl") else call
            yield from ((path, _cut(cutting)) for path in paths if os.path.isfile(path))
    if "*** " in command:
        yield from _patched(folder, command)


def _calls(folder: str, command: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Give each call, with the folder that a `cd` led to and the call that it is piped into."""
    for calls in shell.pipelines(command):
        for call, following in zip(calls, [*calls[1:], [""]], strict=True):
            if call[0] == "cd":  # the event's folder may already be the new one
                paths = [os.path.join(folder, word) for word in call[1:]]
                folder = next(filter(os.path.isdir, paths), folder)
            elif call[0] in ("bash", "sh", "zsh") and call[1:2] in (["-c"], ["-lc"]):
                yield from _calls(folder, "".join(call[2:3]))
            else:
                yield folder, call, following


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


def _patch_files(folder: str, patch: str) -> Iterator[tuple[str, str]]:
    _, *parts = re.split(_PATCHED, patch)
    return zip(
        (os.path.join(folder, name.strip()) for name in parts[::2]), parts[1::2], strict=True
    )


def _patch_edits(folder: str, patch: str) -> Edits:
    for path, changes in _patch_files(folder, patch):
        lines = changes.partition("\n*** End Patch")[0].splitlines()
        gone, new = ("\n".join(line[1:] for line in lines if line[:1] == mark) for mark in "-+")
        yield path, gone, new


def _patched(folder: str, patch: str) -> Touched:
    for path, changes in _patch_files(folder, patch):
        yield path, []
        for hunk in changes.split("\n@@")[:20]:
            lines = [line or " " for line in hunk.splitlines()[1:] if not line.startswith("***")]
            marks = "".join(line[0] for line in lines)
            before, after = (len(marks) - len(rest) for rest in (marks.lstrip(), marks.rstrip()))
            sides = ["\n".join(s[1:] for s in lines if s[0] != gone) for gone in "-+"]
            yield path, [r[before : len(r) - after] or r for r in _holding(path, sides)]
