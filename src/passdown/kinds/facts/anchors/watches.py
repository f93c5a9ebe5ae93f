"""One watched piece of a file, as a fact stores it, and how it is found again."""

import re
import zlib
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from passdown.kinds.facts.anchors.outline import Outline, hash_of

PART, WORD, MENTIONS, LINES = "part", "word", "mentions", "lines"
BLOCK, VALUE = "block", "value"
_MOST_LINES = 40  # or other places of one name, which are hashed one by one
_MOST_PLACES, _COUNTED = 5, "000000"  # the places of a commoner value are only counted
_LINE_HASH = re.compile(r"[0-9a-f]{6}")
_PRIME, _BASE = (1 << 61) - 1, 1_000_000_007
_STORED = re.compile(
    r"((?:[0-9a-f]{6})+(?= (?!lines))|[0-9a-f]+/[1-9]\d{0,8}(?= lines \d{1,9}-\d{1,9}$))"
    r" (part|word|mentions|lines|block|value) (.*)"
)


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
            return self.hash if self.span_in(outline) else "changed"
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

    def is_in(self, outline: Outline) -> bool:
        """Tell whether a file still has the name or the value, however changed, or may have it."""
        if self.how == LINES or (outline.broken and not outline.text):
            return True
        name = self.name.rpartition(".")[2] if self.how == PART else self.name
        if self.how == PART and outline.format != "text" and not outline.broken:
            return self.name in outline.parts or bool(outline.named(name))
        return name in outline.words or bool(outline.places_of(name))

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
