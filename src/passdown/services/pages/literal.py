"""Keep markdown from eating the characters of commands, globs, paths and identifiers.

Agents read the raw text and seldom put such things in backticks, so a person must see the same.
"""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_MARKS = ("em", "strong", "s")
# What stands before, inside and after a mark that is surely one of prose.
_BEFORE = re.compile(r"(\A|[\s(“\"'—])\Z")
_INSIDE = re.compile(r"(?s)(?![/\\.*_]).*(?<![/\\*])")
_AFTER = re.compile(r"[.,:;!?)”\"']*(\s|—|\Z)")


def as_written(parser: MarkdownIt) -> None:
    """Leave escapes, entities and link definitions as text, and marks too where in doubt."""
    parser.disable(["escape", "entity", "reference"])
    parser.inline.ruler.before("link", "code_like", _code_like)
    parser.core.ruler.after("inline", "doubtful_marks", _doubtful_marks)


def _code_like(state: StateInline, silent: bool) -> bool:
    """Take as text the bracket of `handlers[0](event)` and of `<std::vector>`."""
    at, text = state.pos, state.src
    if text[at] == "[":
        if not (at and re.match(r"[\w\]]", text[at - 1])):
            return False
    elif text[at] != "<" or re.match("(?i)https?://|mailto:", text[at + 1 : at + 9]):
        return False
    state.pending += "" if silent else text[at]
    state.pos += 1
    return True


def _doubtful_marks(state: StateCore) -> None:
    for block in state.tokens:
        tokens, opened = block.children or [], []
        for position, token in enumerate(tokens):
            if token.tag in _MARKS and token.nesting > 0:
                opened.append(position)
            elif token.tag in _MARKS and not _is_prose(tokens, start := opened.pop(), position):
                for each in (start, position):
                    tokens[each] = Token("text", "", 0, content=tokens[each].markup)


def _is_prose(tokens: list[Token], start: int, end: int) -> bool:
    """Whether these marks are `**` or `~~` around whole words. `*a*` and `__a__` may be code."""

    def text(first: int, last: int) -> str:
        some = tokens[max(first, 0) : last]
        return "".join(" " if t.type.endswith("break") else t.content or t.markup for t in some)

    return bool(
        tokens[start].markup in ("**", "~~")
        and _BEFORE.search(text(start - 2, start)[-1:])
        and _INSIDE.fullmatch(text(start + 1, min(start + 3, end)) + text(end - 1, end))
        and _AFTER.match(text(end + 1, end + 3))
    )
