"""Stored markdown as safe HTML. The parser escapes raw HTML, and a sanitiser checks its work."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup

from passdown.formats import names, secrets
from passdown.formats.text import one_line, with_newline

Finder = Callable[[str], str | None]  # from an id or a path to its page
_OUTSIDE = re.compile(r"(?i)(https?://|mailto:)[^\s\x00-\x1f]+")
_TAGS = """a blockquote br code em h2 h3 h4 h5 h6 hr li ol p pre s span strong table tbody td th
    thead tr ul"""
_CLEANER = nh3.Cleaner(
    tags=set(_TAGS.split()),
    attributes={"a": {"href", "title"}, "span": {"title"}, "ol": {"start"}}
    | {f"h{level}": {"id"} for level in range(2, 7)},
    allowed_classes={"span": {"unlinked"}, "td": {"right", "center"}, "th": {"right", "center"}},
    set_tag_attribute_values={"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}},
    url_schemes={"http", "https", "mailto"},
)
_MARKS = ("em", "strong", "s")
# What stands before, inside and after a mark that is surely one of prose.
_BEFORE = re.compile(r"(\A|[\s(“\"'—])\Z")
_INSIDE = re.compile(r"(?s)(?![/\\.*_]).*(?<![/\\*])")
_AFTER = re.compile(r"[.,:;!?)”\"']*(\s|—|\Z)")


@cache
def _parser() -> MarkdownIt:
    """Make a parser that eats no character of a command, glob, path or identifier.

    Agents read the raw text and seldom put such things in backticks, so a person must see the same.
    """
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.disable(["escape", "entity", "reference"])
    parser.block.ruler.before("table", "one_line_item", _one_line_item)
    parser.inline.ruler.before("link", "code_like", _code_like)
    parser.core.ruler.after("inline", "doubtful_marks", _doubtful_marks)
    return parser


def _one_line_item(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Take as text the sign that opens an item of one line, as in `- * is a glob`."""
    if not state.tokens or state.tokens[-1].type != "list_item_open":
        return False
    following = state.skipEmptyLines(line + 1)
    is_alone = following >= end or state.sCount[following] < state.blkIndent
    return is_alone and paragraph(state, line, end, silent)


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
    """Tell whether these marks are `**` or `~~` around whole words. `*a*` may be code."""

    def text(first: int, last: int) -> str:
        some = tokens[max(first, 0) : last]
        return "".join(" " if t.type.endswith("break") else t.content or t.markup for t in some)

    return bool(
        tokens[start].markup in ("**", "~~")
        and _BEFORE.search(text(start - 2, start)[-1:])
        and _INSIDE.fullmatch(text(start + 1, min(start + 3, end)) + text(end - 1, end))
        and _AFTER.match(text(end + 1, end + 3))
    )


def is_outside(address: object) -> bool:
    """Tell whether this is an address on the web, and of a sort that is safe to link to."""
    return isinstance(address, str) and bool(_OUTSIDE.fullmatch(address))


def without_opening(text: str, title: str, author: str) -> str:
    """Strip the text of a title and a byline that its page shows already."""
    rest = with_newline(text).lstrip("\n")
    for shape, shown in (("# (.*)", title), (r"author: *(\S.*)", author)):
        if (found := re.match(shape, rest)) and one_line(found[1]) == one_line(shown):
            rest = rest[found.end() :].lstrip("\n")
    return rest


def gist(text: str) -> str:
    """Return the opening words up to a heading or table, with no markup."""
    # Masked before anything cuts it short, since half a secret is no longer recognised.
    tokens = _parser().parse(secrets.redact(text[:4000])[:1200])
    words: list[str] = []
    for before, token in pairwise(tokens):
        if words and before.type in ("heading_open", "table_open"):
            break
        if token.children and before.type != "heading_open":
            words += [*(t.content or " " * t.type.endswith("break") for t in token.children), " "]
    return one_line("".join(words))


def render(text: str, path: str, find: Finder, top: int = 2, page: str = "") -> Markup:
    """Render markdown, with headings from level `top`. They get anchors if `page` is given."""
    parser = _parser()
    tokens = parser.parse(text)
    highest = min((int(t.tag[1]) for t in tokens if t.type == "heading_open"), default=top)
    anchors = set()
    for position, token in enumerate(tokens):
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) - highest + top, 6)}"
        if token.type == "heading_open" and page:
            if (anchor := _anchor(tokens[position + 1].content)) not in anchors:
                token.attrSet("id", anchor)
            anchors.add(anchor)
        elif alignment := token.attrGet("style"):  # the content policy allows no inline style
            token.attrs = {"class": str(alignment).partition(":")[2]}
        elif token.children:
            token.children = list(_linked(token.children, path, find, page))
    return Markup(_CLEANER.clean(parser.renderer.render(tokens, parser.options, {})))


def _anchor(heading: str) -> str:
    return f"h-{names.words(heading) or names.short_hash(heading.lower())}"


def _target(address: str, path: str, find: Finder, page: str) -> str | None:
    if is_outside(address):
        return address
    name, _, fragment = map(unquote, address.partition("#"))
    nearby = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
    url = find(nearby) or find(name.lstrip("/")) if name else page or find(path)
    return url and url + (f"#{_anchor(fragment)}" if fragment else "")


def _opening(target: str | None, address: str) -> Token:
    if target:
        return Token("link_open", "a", 1, attrs={"href": target})
    return Token("link_open", "span", 1, attrs={"class": "unlinked", "title": unquote(address)})


def _linked(tokens: list[Token], path: str, find: Finder, page: str) -> Iterator[Token]:
    """Point each link at a page or the web, and turn images into links so that none loads."""
    inside: Token | None = None
    for token in tokens:
        if token.type == "link_open":
            address = str(token.attrGet("href"))
            yield (inside := _opening(_target(address, path, find, page), address))
        elif token.type == "link_close" and inside:
            yield Token("link_close", inside.tag, -1)
            inside = None
        elif token.type == "image":
            address = str(token.attrGet("src"))
            words = Token("text", "", 0, content=f"[image: {token.content or address[:80]}]")
            opening = _opening(address if is_outside(address) and not inside else None, address)
            yield from (opening, words, Token("link_close", opening.tag, -1))
        elif token.type == "code_inline" and not inside and (url := find(token.content)):
            yield from (_opening(url, ""), token, Token("link_close", "a", -1))
        else:
            yield token
