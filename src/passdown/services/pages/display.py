"""How a page shows stored markdown, dates, figures and labels.

Markdown becomes safe HTML, in which anything that is not surely markup stays as written. Agents
read the raw text and seldom put commands in backticks, so a person must see the same.
"""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from decimal import Decimal
from functools import cache, partial
from itertools import pairwise
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt, rules_block
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.token import Token
from markupsafe import Markup, escape

from passdown.formats import names, secrets
from passdown.formats.invisible import visible
from passdown.formats.json_text import is_number
from passdown.formats.text import count, one_line, with_newline
from passdown.formats.times import parse_instant

Finder = Callable[[str], str | None]  # from an id, a path or a link's address to its page
_OUTSIDE = re.compile(r"(?i)(https?://|mailto:)[^\s\x00-\x1f]+")
_TAGS = "a br code h2 h3 h4 h5 h6 hr li ol p pre s span strong table tbody td th thead tr ul"
_CLEANER = nh3.Cleaner(
    tags=set(_TAGS.split()),
    attributes={"a": {"href"}, "li": {"value"}} | {f"h{level}": {"id"} for level in range(2, 7)},
    allowed_classes={
        "span": {"sign", "indent"},
        "td": {"right", "center"},
        "th": {"right", "center"},
    },
    set_tag_attribute_values={"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}},
    url_schemes={"http", "https", "mailto"},
)
_TONES = {
    "good": "current human-reviewed machine-confirmed applied shipped receipt",
    "warn": "pauses stale due queued draft warning P1 missing orphan",
    "bad": "blocks error P0 unsourced contradiction misled missed",
    "info": "open in_progress pinned personal team pending landed here",
}
_TONE_OF = {word: tone for tone, words in _TONES.items() for word in words.split()}
_TONE_OF |= {"likely wrong": "bad", "likely-wrong": "bad"}
_DEEPEST = 16  # the parser drops what lies a few levels deeper
_HEADING = re.compile(
    r"""(?![^\n]*[ \t]\#+[ \t]*$)  # closing signs would be dropped
    (\#{2,6}\ +[^a-z\s] | \#\ +[^a-z\s].*\n\s*\S | \#{1,6}\ +\S.*\n([ \t]*\n|author:)\s*\S)""",
    re.VERBOSE | re.MULTILINE,
)
_FENCED = re.compile(r"(`{3,}|~{3,}).*\n((?![-+*\d.) \t]*\1).*\n)*+[ \t]*\1")
_ROWS = re.compile(r"([ \t]*\|.*[^\\\n]\|[ \t]*(\n|\Z))++(?=[ \t]*(\n|\Z))")
_INLINE = re.compile(
    r"""(?<!`)(?P<ticks>`+)(?!`)(?P<code>.{1,2000}?)(?<!`)(?P=ticks)(?!`)
    | <(?P<bare>(?i:https?://|mailto:)[^\s<>]+)>
    | (?<![\w\]])\[(?P<words>[^\[\]]+)\]\((?P<address><[^<>\n]+>|([^\s()]|\(\w*\)){1,2000})\)
    | (?<![^\s(“"'—])(?P<mark>\*\*|~~)(?![\s/\\.*_~])(?P<marked>.{1,500}?)(?<![\s/\\*])(?P=mark)
      (?=[.,:;!?)”"']*(\s|—|\Z))""",
    re.VERBOSE | re.DOTALL,
)
# Sentences whose lines were ended by wrapping: all but the last are long, and none leads in.
_OPENING = r"[*(\[“\"]*([A-Z][a-z ]|[A-Z][A-Z\d]+ [a-z\d]|`[^`\n]+`(\]| [a-z]))"
_WRAPPED = re.compile(rf"(?={_OPENING})(.{{45,}}(?<![:\\])\n)+.*[^\s.][.!?:][*)”\"]*")
_COMMAND_LIKE = re.compile(r"\s-+\w|\S/|/\S|[|=$\\]|&&")  # a flag, a path or the shell's signs


def _is_table(text: str, start: int) -> bool:
    """Tell whether each row has its outer borders and as many cells as the others, with no `||`."""
    is_first = not text[max(start - 80, 0) : start].rstrip(" \t").endswith("|\n")
    if not (is_first and (rows := _ROWS.match(text, start))) or "||" in rows[0]:
        return False
    return len({len(re.findall(r"(?<!\\)\|", row)) for row in rows[0].strip().split("\n")}) == 1


# For each sort of block: its rule, and what the text must be from there on.
_BLOCKS: dict[str, tuple[RuleFuncBlockType, Callable[[str, int], object]]] = {
    "table": (rules_block.table, _is_table),
    "fence": (rules_block.fence, _FENCED.match),
    "hr": (rules_block.hr, re.compile(r"(?m)---+[ \t]*$").match),
    "list": (rules_block.list_block, re.compile(r"([-+*]|[1-9]\d*[.)])[ \t]+\S").match),
    "heading": (rules_block.heading, _HEADING.match),
}


def _if_sure(name: str, state: rules_block.StateBlock, line: int, end: int, silent: bool) -> bool:
    rule, is_sure = _BLOCKS[name]
    start = state.bMarks[line] + state.tShift[line]
    if state.src[state.bMarks[line] : start].strip() and state.sCount[line + 1] < state.blkIndent:
        return False  # the sign that opens an item of one line is a word, as in `- * is a glob`
    fits = state.level < _DEEPEST and rule(state, line, end, True) and is_sure(state.src, start)
    return bool(fits) and (silent or rule(state, line, end, False))


@cache
def _parser() -> MarkdownIt:
    """Make a parser of blocks alone. `_inline` draws what is in them."""
    parser = MarkdownIt("zero").enable([*_BLOCKS, "code"]).disable(["inline", "text_join"])
    for name in _BLOCKS:
        parser.block.ruler.at(name, partial(_if_sure, name), {"alt": ["paragraph"]})
    return parser


def _inline(text: str, lead: Finder, find: Finder) -> Iterator[str]:
    """Yield the HTML of some lines. `lead` gives a link's target, and `find` an id's page."""
    done = 0
    for found in _INLINE.finditer(text):
        yield escape(text[done : found.start()])
        done, html, url = found.end(), str(escape(found[0])), None
        if found["code"]:
            html, url = f"<code>{escape(found['code'])}</code>", find(found["code"])
        elif found["mark"]:
            tag = "strong" if found["mark"] == "**" else "s"
            html = f"<{tag}>{''.join(_inline(found['marked'], lead, find))}</{tag}>"
        elif url := lead(found["bare"] or found["address"].strip("<>")):
            html = "".join(_inline(found["bare"] or found["words"], _nowhere, _nowhere))
        yield f'<a href="{escape(url)}">{html}</a>' if url else html
    yield escape(text[done:])


def _nowhere(name: str) -> None:
    return None


def _lead(path: str, find: Finder, page: str, address: str) -> str | None:
    """Give the target of a link in the file at this path: the web, a page, or nothing."""
    if is_outside(address):
        return address
    name, _, fragment = map(unquote, address.partition("#"))
    nearby = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
    url = find(nearby) or find(name.lstrip("/")) if name else page or find(path)
    return url and url + (f"#{_anchor(fragment)}" if fragment else "")


def _anchor(heading: str) -> str:
    return f"h-{names.words(heading) or names.short_hash(heading.lower())}"


def _sign(text: str) -> str:
    return f'<span class="sign">{escape(text)} </span>' if text else ""


def _with_line_ends(html: str, text: str) -> str:
    if _WRAPPED.fullmatch(text) and not _COMMAND_LIKE.search(_INLINE.sub("_", text)):
        return html.replace("\n", " ")
    indented = re.sub(r"(?<=\n)[ \t]+", r'<span class="indent">\g<0></span>', html)
    return indented.replace("\n", "<br>\n")


def render(text: str, path: str, find: Finder, top: int = 2, page: str = "") -> Markup:
    """Render markdown, with headings from level `top`. They get anchors if `page` is given."""
    parser, lead, anchors = _parser(), partial(_lead, path, find, page), set()
    tokens = parser.parse(visible(text))
    highest = min((int(t.tag[1]) for t in tokens if t.type == "heading_open"), default=top)
    for token, following in pairwise([*tokens, Token("end", "", 0)]):
        if token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) - highest + top, 6)}"
            if page and token.nesting > 0 and (anchor := _anchor(following.content)) not in anchors:
                token.attrSet("id", anchor)
                anchors.add(anchor)
        elif token.type in ("th_open", "td_open"):  # the content policy allows no inline style
            token.attrs = {"class": str(token.attrGet("style")).partition(":")[2]}
            following.content = following.content.replace("|", r"\|")  # as it was written
        elif token.type == "list_item_open":  # `*` or `+` may be what the item is about
            value = f' value="{token.info}"' if token.info else ""
            sign = _sign(token.markup.strip("-.)"))
            token.type, token.content = "html_block", f"<li{value}>{sign}"
        elif token.type == "fence":
            code = f"{_sign(token.info.strip())}<code>{escape(token.content)}</code>"
            token.type, token.content = "html_block", f"<pre>{code}</pre>\n"
        elif token.type == "inline":
            html = _with_line_ends("".join(_inline(token.content, lead, find)), token.content)
            token.children = [Token("html_inline", "", 0, content=html)]
    return Markup(_CLEANER.clean(parser.renderer.render(tokens, parser.options, {})))


def is_outside(address: object) -> bool:
    """Tell whether this is an address on the web, and of a sort that is safe to link to."""
    return isinstance(address, str) and bool(_OUTSIDE.fullmatch(address))


def without_opening(text: str, title: str, author: str) -> str:
    """Strip the text of a title and a byline that its page shows already."""
    rest = with_newline(text).lstrip("\n")
    for shape, shown in ((r"# (.*)(?=\n\s*\S)", title), (r"author: *(\S.*)", author)):
        found = re.match(shape, rest)
        is_markup = not rest.startswith("#") or _HEADING.match(rest)
        if found and is_markup and one_line(found[1]) == one_line(shown):
            rest = rest[found.end() :].lstrip("\n")
    return rest


def gist(text: str) -> str:
    """Return the opening words up to a heading or table, on one line and with no markup."""
    # Masked before anything cuts it short, since half a secret is no longer recognised.
    html = render(secrets.redact(text[:4000])[:1200], "", _nowhere)
    parts = re.split(r"<h\d>.*</h\d>|(?=<table)", html)
    lines = next((part for part in parts if part.strip()), "").split("\n")
    words = "\n".join(filter(None, (Markup(line).striptags() for line in lines)))
    return re.sub(r"(?<=[.,:!?])\n", " ", words).replace("\n", " ↵ ")  # two commands are not one


def tone(label: str) -> str:
    return _TONE_OF.get(label.partition(":")[0], "plain")


def words(name: object) -> str:
    return str(name).replace("_", " ")


def day(written: object) -> str:
    when = parse_instant(written)
    return f"{when.day} {when:%b %Y}" if when else str(written or "")


def moment(written: object) -> str:
    when = parse_instant(written)
    return f"{day(written)}, {when:%H:%M}" if when and len(str(written)) > 10 else day(written)


def ago(written: object, now: datetime) -> str:
    when = parse_instant(str(written)[:10])
    days = (now.date() - when.date()).days if when else 0
    near = {0: "today", 1: "yesterday", -1: "tomorrow"}
    span = count(abs(days), "day")
    return near.get(days, f"{span} ago" if days > 0 else f"in {span}") if when else ""


def figure(value: object) -> str:
    """Format a measured value. A gap is said in words, so that nobody takes it for a zero."""
    if value is None:
        return "unavailable"
    return f"{value:,}".replace("-", "−", 1) if is_number(value) else spelled(value)


def signed(value: int | float | Decimal) -> str:
    return f"{'+' * (value > 0)}{figure(value)}"


def spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=float)
