"""Run the markdown parser in little memory, and only on the stretches of a text that need it."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

PLAIN_ITEM = r"[-*+] +\w"
MAY_STAY_OPEN = r" {0,3}(?:```|~~~|<)"
_CLOSE, _BATCH = 16, 400  # characters
OPEN_ENDED = ("fence", "html_block")
# Outside a fence or an HTML block, such a line starts a top-level block whatever came before it.
_FRESH_START = rf"^(?:{PLAIN_ITEM}|#{{1,6}} |(?<=\n\n)\S)"
_NEXT_FRESH_LINE = re.compile(rf"(?m){_FRESH_START}.*\n?")
_LAST_FRESH_START = re.compile(rf"(?ms).*(?={_FRESH_START})")


class Block(NamedTuple):
    """A top-level block, or an item of a top-level list. Lines count from 0."""

    type: str
    start: int
    stop: int
    tag: str
    markup: str
    content: str


@cache
def parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")


class _Stream(list["Token"]):
    """Stands in for the parser's list of tokens, which takes 400 times the size of a long list."""

    def __init__(self, take: Callable[["Token"], None]) -> None:
        self._take = take
        self._unfinished: Token | None = None

    def append(self, token: "Token | None") -> None:
        # The parser fills a token in after it has added it.
        if self._unfinished:
            self._take(self._unfinished)
        self._unfinished = token


def parse(text: str, take: Callable[["Token"], None], definitions: dict[str, Any]) -> None:
    """Pass on each block token of a text with LF line ends, and gather its link definitions."""
    stream = _Stream(take)
    parser().block.parse(text, parser(), definitions, stream)
    stream.append(None)


def _top_level(text: str, first_line: int) -> list[Block]:
    kept: list[Token] = []

    def take(token: "Token") -> None:
        if token.map and token.level == (1 if token.type == "list_item_open" else 0):
            kept.append(token)
        elif token.type == "inline" and token.level == 1:
            kept[-1].content = token.content

    parse(text, take, {})
    return [
        Block(t.type, first_line + t.map[0], first_line + t.map[1], t.tag, t.markup, t.content)
        for t in kept
        if t.map
    ]


def around(text: str, pattern: str) -> Iterator[Block]:
    """Yield the blocks that hold a line which starts with the pattern, and some beside them.

    The text has LF line ends. Every top-level fence and HTML block is among them.
    """
    wanted = re.compile(rf"(?m)^(?:{pattern}|{MAY_STAY_OPEN}).*")
    done = line = reach = 0
    while found := wanted.search(text, done):
        fresh = _LAST_FRESH_START.match(text, done, found.end())
        start = fresh.end() if fresh else done
        line += text.count("\n", done, start)
        # Starting the parser costs as much as a few lines, so close matches share one start.
        close = wanted.search(text, found.end(), found.end() + _CLOSE)
        following = _NEXT_FRESH_LINE.search(text, found.end() + (reach or _BATCH * bool(close)))
        if not following:
            yield from _top_level(text[start:], line)
            return
        # One more line is parsed, to see whether a fence or an HTML block swallows it.
        blocks = _top_level(text[start : following.end()], line)
        next_line = line + text.count("\n", start, following.start())
        if any(b.type in OPEN_ENDED and b.start < next_line < b.stop for b in blocks[-1:]):
            done, reach = start, 2 * (following.end() - start)
        else:
            yield from (block for block in blocks if block.start < next_line)
            done, line, reach = following.start(), next_line, 0
