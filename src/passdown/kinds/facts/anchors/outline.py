"""What a parser found in one file, and how a watched piece is stored and found there again."""

import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, islice, takewhile
from typing import NamedTuple

from passdown.formats.names import short_hash

IDENTIFIER = re.compile(r"[\w$]+")
NUMBER = r"\d{1,3}(?:,\d{3})+\b|\d+(?:[._]\d+)*"
_PIECE = re.compile(rf"""({NUMBER})|([\w$]+|[^\s"'`\\])""")
_MOST_SPANS = 40
PART, WORD, MENTIONS, LINES = "part", "word", "mentions", "lines"
BLOCK, VALUE = "block", "value"
CHANGED = "changed"  # in place of a hash: it may be there, but not as it was watched
_MOST_LINES = 40  # or other places of one name, which are hashed one by one
_MOST_PLACES, _COUNTED = 5, "000000"  # the places of a commoner value are only counted
_LINE_HASH = re.compile(r"[0-9a-f]{6}")
_PRIME, _BASE = (1 << 61) - 1, 1_000_000_007
_STORED = re.compile(
    r"((?:[0-9a-f]{6})+(?= (?!lines))|[0-9a-f]+/[1-9]\d{0,8}(?= lines \d{1,9}-\d{1,9}$))"
    r" (part|word|mentions|lines|block|value) (.*)"
)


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
        return {word for shape in (IDENTIFIER, *joined) for word in re.findall(shape, text)}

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
        before = Counter(["", *IDENTIFIER.findall(said[max(at - 80, 0) : at])][-1] for at in starts)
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


class Watch(NamedTuple):
    """One thing to watch: a named `part`, a `word` that must stay, or a run of `lines`.

    Or else the places of something: each `block` that sets or describes a name, or wherever a
    `value` stands. Only earlier releases stamped the lines that hold a name, as `mentions`.
    """

    hash: str
    how: str
    name: str

    def __str__(self) -> str:
        return " ".join(self)

    @classmethod
    def read(cls, stored: object) -> "Watch | None":
        found = _STORED.fullmatch(str(stored))
        return cls(*found.groups()) if found else None

    @property
    def span(self) -> tuple[int, int]:
        first, _, last = self.name.partition("-")
        return int(first), int(last)

    def hash_in(self, outline: Outline) -> str:
        """Its hash in this version of a file, or nothing if it is not there."""
        if self.how == PART:
            return outline.parts[self.name].hash if self.name in outline.parts else ""
        if self.how == WORD:
            return hash_of([self.name]) if self.name in outline.words else ""
        if self.how == LINES:
            return self.hash if self.span_in(outline) else CHANGED
        find = {BLOCK: outline.blocks_with, VALUE: outline.places_of}.get(self.how)
        places = (find or outline.lines_with)(self.name)
        if self.how == VALUE and (self.hash.startswith(_COUNTED) or not self.hash):
            counted = f"{_COUNTED}{len(places):06x}"
            if places and (self.hash or len(places) > _MOST_PLACES):  # it may only become more
                return min(counted, self.hash or counted)
        lines = sorted({hash_of([_unspaced(place)])[:6] for place in places})
        if self.hash and set(_LINE_HASH.findall(self.hash)).issubset(lines):
            return self.hash  # the watched lines stand, and others may come and go
        return "".join(lines) if len(lines) <= _MOST_LINES else hash_of(lines)

    def state_in(self, outline: Outline) -> str:
        """Give its hash, or else CHANGED, or nothing if the file has it in no form at all."""
        if hash := self.hash_in(outline):
            return hash
        if self.how == PART and outline.format != "text" and not outline.broken:
            return CHANGED if outline.named(self.name) else ""
        name = self.name.rpartition(".")[2] if self.how == PART else self.name
        is_unread = outline.broken and not outline.text
        return CHANGED if is_unread or name in outline.words or outline.places_of(name) else ""

    def text_in(self, outline: Outline) -> str:
        if self.how == PART:
            return outline.parts[self.name].text if self.name in outline.parts else ""
        if self.how == LINES:
            first, last = self.span_in(outline) or self.span
            return "\n".join(outline.lines[first - 1 : last])
        if self.how == BLOCK:
            spans = outline.spans_with(self.name)
            return "\n".join(line for a, b in spans for line in outline.lines[a - 1 : b])
        return "\n".join(outline.lines_with(self.name))

    def span_in(self, outline: Outline) -> tuple[int, int] | None:
        """Where the watched lines stand now, unchanged: the nearest place, if there are several."""
        hash, _, count = self.hash.partition("/")
        places = [span for span, own in _runs(outline.lines, int(count)) if own == hash]
        return min(places, key=lambda span: abs(span[0] - self.span[0]), default=None)


def watch(outline: Outline, how: str, name: str) -> Watch:
    return Watch(Watch("", how, name).hash_in(outline), how, name)


def _unspaced(line: str) -> str:
    return "".join(line.split())


def watch_lines(outline: Outline, first: int, last: int) -> Watch | None:
    """A watch of these lines, counted from 1, unless they are blank or not there."""
    lines = outline.lines[first - 1 : last] if 0 < first <= last <= len(outline.lines) else []
    if not (count := sum(1 for line in lines if line.strip())):
        return None
    return Watch(f"{next(_runs(lines, count))[1]}/{count}", LINES, f"{first}-{last}")


def _runs(lines: list[str], count: int) -> Iterator[tuple[tuple[int, int], str]]:
    """Each run of `count` lines that are not blank, with a rolling hash that ignores spacing."""
    filled = [(n, _unspaced(line)) for n, line in enumerate(lines, 1) if line.strip()]
    checksums = (zlib.crc32(text.encode(errors="replace")) for _, text in filled)
    sums = list(accumulate(checksums, lambda sum, one: (sum * _BASE + one) % _PRIME, initial=0))
    shift = pow(_BASE, count, _PRIME)
    for n in range(len(filled) - count + 1):
        hash = (sums[n + count] - sums[n] * shift) % _PRIME
        yield (filled[n][0], filled[n + count - 1][0]), f"{hash:x}"
