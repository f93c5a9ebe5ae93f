"""Take a value from a file or from a command's output, with a receipt for it."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import IO, Any

from passdown.formats import json_text, limits, secrets
from passdown.formats.document import Document, digest
from passdown.formats.problems import InvalidError, NotFoundError, UsageError
from passdown.formats.text import one_line, salvage
from passdown.kinds.measure import kind, observations
from passdown.kinds.measure.observations import IF_MISSING, Value
from passdown.kinds.measure.rows import Row, present
from passdown.store.store import Store
from passdown.worktree import commands

_EXCERPT = 200
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_NUMBER_HEAD = re.compile(r"(?:(?:[0-9][.,]?)+(?:[eE][-+])?|(?<![\w-])[-−])\Z")
_NUMBER_TAIL = re.compile(r"(?:[.,]?[0-9]|[eE][-+]?[0-9])+")


def _unrecorded(reason: str, hint: str = IF_MISSING) -> InvalidError:
    return InvalidError(f"{reason}; nothing was recorded", hint)


def _excerpt(text: str) -> str:
    return one_line(secrets.redact(text), _EXCERPT)


def _code_state(store: Store) -> Row:
    if not (commit := store.git.head()):
        return {}
    all_but_the_ledger = f":(exclude,literal){kind.ledger_path(store)}"
    edited = store.git.ask("status", "--porcelain", "-uno", "--", all_but_the_ledger)
    return {"commit": commit} | ({"uncommitted_edits": True} if edited else {})


def check_selector(pointer: str | None, regex: str | None = None) -> None:
    if pointer is not None and regex is not None:
        raise UsageError("both --pointer and --regex were given", "Give one of them.")
    if pointer and not pointer.startswith("/"):
        raise UsageError(f"{pointer!r} is not a JSON pointer", "Write it as /totals/percent.")
    try:
        re.compile(regex or "")
    except (re.error, OverflowError) as cause:
        hint = r"Write it as 'p95: ([0-9.]+)', with the value in the first group."
        raise UsageError(f"--regex is not a regular expression: {cause}", hint) from None


def _at_pointer(text: str, pointer: str, name: str) -> tuple[Value, str]:
    value: Any = json_text.load(text, name)
    step = ""
    for escaped in pointer.split("/")[1:]:
        step = escaped.replace("~1", "/").replace("~0", "~")
        held = {str(n): item for n, item in enumerate(value)} if isinstance(value, list) else value
        if not isinstance(held, dict) or step not in held:
            keys = one_line(", ".join(held), 200) if isinstance(held, dict) else ""
            hint = f"At that level it has: {keys}." if keys else IF_MISSING
            raise _unrecorded(f"{name} has no {step!r} for {pointer}", hint)
        value = held[step]
    if value is None or isinstance(value, dict | list):
        what = "null" if value is None else "not a single value"
        raise _unrecorded(f"{pointer or 'the top'} in {name} is {what}")
    label = f"{json_text.serialize(step)}: " if pointer else ""
    return observations.parse_value(value), _excerpt(label + json_text.serialize(value))


def from_file(store: Store, file: str | os.PathLike[str] | IO[bytes], pointer: str) -> Row:
    """Give the receipt for the value at a JSON pointer. A path must lie in the repository."""
    check_selector(pointer)
    if isinstance(file, str | os.PathLike):
        name = store.typed_path(os.fspath(file))
        if (document := store.tree.read(name)) is None:
            raise NotFoundError(f"there is no file {os.fspath(file)}", "Check its name.")
        data, private = document.data, bool(store.git.ignored([name]))
    else:
        name, private = str(getattr(file, "name", "<stream>")), False
        inside, name = os.path.abspath(name), os.path.basename(name)
        if os.path.isfile(inside):
            with suppress(NotFoundError):
                name = store.tree.resolve(inside)
        data = file.read(limits.JSON_BYTES + 1)
    value, excerpt = _at_pointer(Document(name, data).text, pointer, name)
    if private and isinstance(value, str):
        raise InvalidError(f"git ignores {name}, so only a number is taken from it", IF_MISSING)
    receipt = {"file": name, "pointer": pointer, **_code_state(store), "sha256": digest(data)}
    return receipt | {"excerpt": excerpt, "value": value}


def _text(output: bytes) -> str:
    return _COLOURS.sub("", salvage(output)).replace("\r\n", "\n")


def _number_around(match: re.Match[str], group: int) -> str:
    """Find the longer number that the value was cut from, at an edge left open by the pattern."""
    (start, end), text = match.span(group), match.string
    head = _NUMBER_HEAD.search(text, max(start - 40, 0), start) if start == match.start() else None
    tail = _NUMBER_TAIL.match(text, end) if end == match.end() else None
    before = head[0] if head and text[start].isdigit() else ""
    after = tail[0] if tail and text[end - 1].isdigit() else ""
    return _excerpt(before + match[group] + after) if before or after else ""


def _matching(text: str, regex: str) -> tuple[Value, str] | None:
    pattern = re.compile(regex, re.MULTILINE)
    group = pattern.groupindex.get("value", min(pattern.groups, 1))
    matches = (match for match in pattern.finditer(text) if match[group])
    if (first := next(matches, None)) is None:
        return None
    if other := next((match for match in matches if match[group] != first[group]), None):
        both = " and ".join(_excerpt(match[group]) for match in (first, other))
        hint = "Narrow it to one line, as in '^TOTAL.* ([0-9]+)%'."
        raise _unrecorded(f"--regex matches both {both}", hint)
    if whole := _number_around(first, group):
        message = f"--regex takes {_excerpt(first[group])} out of {whole}"
        raise _unrecorded(message, "Match the whole number, or the text on both sides of it.")
    start, end = text.rfind("\n", 0, first.start()) + 1, text.find("\n", first.end(group))
    line = text[start : None if end < 0 else end]
    quoted = line if len(line) <= _EXCERPT else first[0]
    return observations.parse_value(first[group]), _excerpt(quoted)


def from_command(
    store: Store,
    command: Sequence[str],
    pointer: str | None,
    regex: str | None,
    timeout: float | None,
) -> Row:
    state, start = _code_state(store), store.context.start
    folder = start if os.path.isdir(start) else os.path.dirname(start)
    status, output, errors = commands.run(command, folder, timeout)
    if status:
        last = _text(errors.strip() or output).strip().rpartition("\n")[2]
        said = f": {_excerpt(last[-4000:])}" if last else ""
        raise _unrecorded(f"{command[0]} exited with {status}{said}")
    if pointer is not None:
        value, excerpt = _at_pointer(_text(output), pointer, "the output")
    elif regex is not None:
        if (found := _matching(_text(output), regex)) is None:
            output, found = errors, _matching(_text(errors), regex)
        if found is None:
            raise _unrecorded("--regex matches nothing in the output")
        value, excerpt = found
    else:
        value = excerpt = _excerpt(_text(output)[:4000])
        with suppress(InvalidError):
            value = observations.parse_value(_text(output))
        if not json_text.is_number(value):
            message = f"the output is not one number: {excerpt!r}"
            raise _unrecorded(message, "Pick the value with --regex or --pointer.")
    how = present(folder=store.tree.resolve(folder), pointer=pointer, regex=regex)
    receipt = {"command": list(command), **how, **state, "sha256": digest(output)}
    return receipt | {"excerpt": excerpt, "value": value}
