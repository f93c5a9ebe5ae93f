"""What a parser found in one file."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from passdown.formats.names import short_hash

WORD = re.compile(r"[\w$]+")
NUMBER = r"\d{1,3}(?:,\d{3})+\b|\d+(?:[._]\d+)*"
_PIECE = re.compile(rf"""({NUMBER})|([\w$]+|[^\s"'`\\])""")
_MOST_SPANS = 40


def hash_of(pieces: Iterable[str]) -> str:
    return short_hash("\0".join(pieces), 12)


def _spaced(text: str) -> str:
    """Spell a text the same whatever its spacing, its quotes and its way of writing numbers."""
    pieces = (other or re.sub(r"[_,]|\.0+$", "", number) for number, other in _PIECE.findall(text))
    return f" {' '.join(pieces)} "


class Part(NamedTuple):
    """A definition, a key or a section."""

    hash: str
    text: str
    prominent: bool = True  # an everyday word can name it, unlike a field or a heading
    spans: Sequence[tuple[int, int]] = ()  # its first and last lines, where the parser knows them


class Outline:
    """`parts` have dotted names. `tokens` are the file without comments or layout.

    Names are looked for in `prose`, if it is given: the text without a formatter's choices.
    `blocks_with` gives a key for each statement that sets a name, or paragraph that holds it.
    """

    def __init__(
        self,
        text: str,
        parts: Mapping[str, Part] = {},
        tokens: Iterable[str] = (),
        format: str = "text",
        broken: bool = False,
        prose: str = "",
        blocks_with: Callable[[str], list[str]] = lambda name: [],
    ) -> None:
        self.text, self.parts, self.tokens = text, parts, list(tokens)
        self.blocks_with = blocks_with
        self.format, self.broken, self._searched = format, broken, prose or text

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def words(self) -> set[str]:
        """The identifiers and the words in strings. `--dry-run` and `build:ui` also count whole."""
        text = " ".join(self.tokens) or self._searched
        joined = (r"(?:--)?\w+(?:-\w+)*", r"\w+(?:[-.:/]\w+)*")
        return {word for shape in (WORD, *joined) for word in re.findall(shape, text)}

    @cached_property
    def _by_last_step(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in self.parts:
            found.setdefault(name.rpartition(".")[2], []).append(name)
        return found

    def named(self, name: str) -> list[str]:
        """The part with this full name, or else those whose name ends with it."""
        if name in self.parts:
            return [name]
        alike = self._by_last_step.get(name.rpartition(".")[2], [])
        return [full for full in alike if full.endswith("." + name)]

    @cached_property
    def _said(self) -> str:
        if self.format == "code":
            return _spaced(" ".join(self.tokens))
        return _spaced(self._searched)

    def places_of(self, quote: str) -> list[str]:
        """Name each place where a value stands, by the word before it and a count."""
        said, sought = self._said, re.escape(_spaced(quote)[:-1])
        starts = (found.start() for found in re.finditer(f"{sought}(?= )", said) if sought.strip())
        before = Counter(["", *WORD.findall(said[max(at - 80, 0) : at])][-1] for at in starts)
        return [f"{word} {n}" for word, count in before.items() for n in range(count)]

    def lines_with(self, name: str) -> list[str]:
        if name not in self._searched:
            return []
        holds = _whole(name).search
        return [line for line in self._searched.split("\n") if name in line and holds(line)]

    def spans_with(self, name: str) -> Iterator[tuple[int, int]]:
        """Yield the number of each line with this name, and of the last that is indented below."""
        holds, lines = _whole(name).search, self.lines
        for first in islice(
            (n for n, s in enumerate(lines) if name in s and holds(s)), _MOST_SPANS
        ):
            inner = re.compile(rf"\s*$|\s{{{len(lines[first]) - len(lines[first].lstrip()) + 1}}}")
            below = takewhile(inner.match, islice(lines, first + 1, None))
            yield first + 1, first + 1 + sum(1 for _ in below)


def _whole(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
