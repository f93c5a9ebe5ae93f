"""Run the markdown parser in little memory."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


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


def top_level(text: str) -> list[tuple[int, int, "Token"]]:
    """List each top-level block and each item of a top-level list, after its range of lines."""
    kept: list[Token] = []

    def take(token: "Token") -> None:
        if token.level == (1 if token.type == "list_item_open" else 0):
            kept.append(token)
        elif token.type == "inline" and token.level == 1:
            kept[-1].content = token.content

    parse(text, take, {})
    return [(token.map[0], token.map[1], token) for token in kept if token.map]
