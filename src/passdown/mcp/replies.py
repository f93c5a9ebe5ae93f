"""Results as the text that a model reads.

There is no structured copy, since some clients then send the model that copy alone.
"""

import dataclasses
import json
from collections.abc import Iterable
from typing import Any

from passdown.formats.text import one_line
from passdown.problems import PassdownError
from passdown.services.show import Shown
from passdown.store.change import Written
from passdown.store.settings import located

MOST_CHARACTERS = 20_000  # inside every client's cap
PAGE = 12_000  # of a record's text
_MOST_FIELDS = 4_000
_MOST_PROBLEMS = 10


def bounded(text: str, most: int = MOST_CHARACTERS, more: str = "Ask for less.") -> str:
    text = text.encode(errors="replace").decode()  # a file's name may be no Unicode
    if len(text) <= most:
        return text
    return f"{text[: most - 200]}\n[{len(text) - most + 200:,} characters are left out. {more}]"


def lines(*parts: str, notices: Iterable[object] = ()) -> str:
    return "\n".join([*filter(None, parts), *(f"Notice: {notice}" for notice in notices)])


def wrote(written: Written, verb: str, detail: str = "") -> str:
    if written.change is None:
        said = f"Nothing to change: {written.id} in {written.path}."
    else:
        said = f"{verb} {written.id} in {written.path} (change {written.change})."
    return lines(said, detail, notices=written.notices)


def failure(fault: PassdownError) -> str:
    problems = [one_line(str(problem), 400) for problem in fault.problems[:_MOST_PROBLEMS]]
    if beyond := len(fault.problems[_MOST_PROBLEMS:]):
        problems.append(f"{beyond:,} more problems are left out.")
    hint = fault.hint and f"Hint: {one_line(fault.hint, 2000)}"
    return lines(f"Error: {one_line(fault.message, 2000)}", *problems, hint)


def record(shown: Shown, more: str) -> str:
    """`more` says how to read on from an offset that follows it."""
    fields = "\n".join(
        f"{key}: {value if isinstance(value, str) else as_json(value)}"
        for key, value in shown.fields.items()
        if value not in (None, []) and key not in ("schema_version", "artifact_kind")
    )
    head = lines(
        f"{shown.id} ({', '.join([shown.kind, *shown.labels])})",
        f"{located(shown.path, 'personal' in shown.labels)}, revision {shown.revision}",
        *(f"Superseded by {id}." for id in shown.successors),
        fields,
    )
    rest = f"\n\nThere is more: {more} {shown.next_offset}." if shown.next_offset else ""
    return f"{bounded(head, _MOST_FIELDS, 'They are in the file.')}\n\n{shown.text}{rest}"


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_plain)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {key: item for key, item in vars(value).items() if item not in (None, [], "")}
    return value.isoformat() if hasattr(value, "isoformat") else float(value)
