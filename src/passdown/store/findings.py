"""What a kind asks a person or an agent to look at: a topic, a finding, or a source's drift."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from passdown.formats.text import one_line

LONG = timedelta(days=30)  # for a fact to be stale, a hazard to be carried or a plan to rest
_TEXT_WIDTH = 2_000


@dataclass
class Topic:
    """One part of `status`: a title, some lines, their records' ids, and the command to go on."""

    name: str
    title: str
    total: int
    items: list[str]
    ids: list[str]
    command: str
    waits: bool = True  # for a person

    @classmethod
    def of(
        cls, name: str, title: str, items: list[str], command: str, ids: Sequence[str] = ()
    ) -> Topic:
        return cls(name, title, len(items), items, list(ids), command)


@dataclass
class Finding:
    """`texts` says what each of `ids` holds, and `fix` is a command. `apply` makes a `safe` fix."""

    key: str
    code: str
    ids: list[str]
    message: str
    fix: str
    texts: list[str]
    safe: bool = False
    otherwise: dict[str, str] = field(default_factory=dict)  # other commands, by when they fit

    @classmethod
    def of(
        cls,
        code: str,
        ids: list[str],
        message: str,
        fix: str,
        texts: Sequence[str],
        basis: Sequence[str],
    ) -> Finding:
        """Make a finding whose key, and so its dismissal, lasts until its `basis` changes."""
        from passdown.formats.names import short_hash  # `prime` loads this module, and no hash

        key = short_hash("\n".join([code, *basis]), 10)
        return cls(key, code, ids, message, fix, [one_line(text, _TEXT_WIDTH) for text in texts])


@dataclass(frozen=True)
class Drift:
    """How a watched file has changed since a record was last confirmed.

    `diff` covers the watched part alone, `commits` are those that changed it, newest first,
    and `note` says what the two leave out.
    """

    path: str
    reason: str
    diff: str
    commits: list[str]
    note: str
