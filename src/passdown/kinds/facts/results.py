"""What the operations on facts return."""

from dataclasses import dataclass, field

from passdown.store.change import Written


@dataclass(frozen=True, kw_only=True)
class Remembered(Written):
    """`duplicate` says that the fact was there already. `similar` names a likely predecessor."""

    duplicate: bool
    similar: str | None
    supersedes: list[str]
    watching: list[str] = field(default_factory=list)  # each watched file, and what in it


@dataclass(frozen=True, kw_only=True)
class Forgotten(Written):
    purged: bool


@dataclass(frozen=True, kw_only=True)
class Settled(Written):
    """One write to several facts. `id` and `path` are those of the first of `ids`."""

    ids: list[str]
