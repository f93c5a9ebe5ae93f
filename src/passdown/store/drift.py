"""What a kind can tell about a change under one of its records."""

from dataclasses import dataclass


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
