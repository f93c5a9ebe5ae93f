"""The public result of `prime`."""

from dataclasses import dataclass


@dataclass
class Primed:
    """`text` is what an agent reads. `omitted` names each part that was cut, and how to get it."""

    text: str
    bytes: int
    budget: int | None
    warnings: list[str]
    omitted: list[dict[str, str | int]]
    empty: bool  # the project has no memory at all
    facts: list[str]  # the ids of those that it tells
