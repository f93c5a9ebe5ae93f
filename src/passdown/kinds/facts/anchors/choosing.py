"""Choose what to watch in a file: what an anchor points at, or what a fact's text names."""

import posixpath
import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from passdown.formats import names
from passdown.formats.text import at_most
from passdown.kinds.facts.anchors import outline as outlines
from passdown.kinds.facts.anchors.outline import Outline
from passdown.kinds.facts.anchors.watches import MENTIONS, PART, WORD, Watch, watch, watch_lines
from passdown.services.search.everyday import STOP_WORDS, is_everyday
from passdown.store.index.words import parts_of

MOST_WATCHED = 40  # a text that names more is about the whole file
_MOST_NAMESAKES = 3
_LINES = re.compile(r"(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?")
_TERM = re.compile(r"(?:--|@)?[\w$]+(?:(?:::|[-.:/#])[\w$]+)*[?!]?")
_FILE = re.compile(r".*/.*\.[A-Za-z]\w{0,4}")
_COMPOUND = re.compile(r"\w\w[-.:/]\w\w")
_LIKE_CODE = re.compile(r"[^\W_]_|_[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|^--|\$|^[a-z]+-[a-z]*\d")


class AnchorError(Exception):
    """An anchor points at nothing, or at several things."""


def anchored(outline: Outline, anchor: str) -> Watch:
    """The watch for `#NAME` or `:FIRST-LAST`."""
    if lines := _LINES.fullmatch(anchor):
        if found := watch_lines(outline, int(lines[1]), int(lines[2] or lines[1])):
            return found
        raise AnchorError(f"has no text at {anchor}; its lines are 1-{len(outline.lines)}")
    name = anchor[1:].strip()
    if outline.format == "markdown":
        link = _link(unquote(name))
        matches = [title for title in outline.parts if link and _link(title) == link]
        matches = [name] if name in matches else matches
        if matches == [name] and f"{name}-1" in outline.parts and name != link:
            raise AnchorError(f"has several headings {name}; choose #{link} or #{link}-1")
    else:
        dotted = re.sub(r"::|#|\[(?=\d+\])", ".", name).replace("]", "").removesuffix("()")
        matches = outline.named(name) or outline.named(dotted)
    if len(matches) == 1:
        return watch(outline, PART, matches[0])
    if matches:
        raise AnchorError(f"has several parts named {name}; choose {_choices(matches)}")
    if name and (outline.format == "text" or outline.broken) and outline.lines_with(name):
        return watch(outline, MENTIONS, name)
    choices = dict.fromkeys([*names.nearest(name, outline.parts), *outline.parts])
    offer = f"; it has {_choices(list(choices))}" if choices else ""
    raise AnchorError(f"has no part named {name!r}{offer}")


def _choices(found: list[str]) -> str:
    return ", ".join(at_most([f"#{name}" for name in found], 8))


def _link(title: str) -> str:
    """A heading as GitHub writes it in a link."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def named_in(text: str, path: str, outline: Outline) -> list[Watch]:
    """Watches for what the text names in the file. None means that the whole file matters."""
    quoted = {term for span in re.findall(r"`([^`\n]+)`", text) for term in _TERM.findall(span)}
    quoted.update(re.findall(r"(?<![\w$])([\w$]+)\((?!s\))", text))
    found: dict[tuple[str, str], None] = {}
    # The file's own name is no part of it, though it is often the first heading.
    own_name = posixpath.basename(path).lower()
    terms = [term for term in _TERM.findall(text) if posixpath.basename(term).lower() != own_name]
    for term in dict.fromkeys(terms):
        if term in outline.parts or not _FILE.fullmatch(term):
            found.update(dict.fromkeys(_meanings(term, term in quoted, outline)))
    found = found or dict.fromkeys(_loose_meanings(terms, path, outline))
    found = found or dict.fromkeys(_variables(terms, outline))
    # In "the test in scripts" and "the retry of Client", the outer name only says where.
    parts = [name for how, name in found if how == PART]
    found = {k: None for k in found if not any(p.startswith(k[1] + ".") for p in parts)}
    return [watch(outline, *each) for each in found] if len(found) <= MOST_WATCHED else []


def _loose_meanings(
    terms: Collection[str], path: str, outline: Outline
) -> Iterator[tuple[str, str]]:
    """What a text names less plainly: `retryDelay` as "retry delay", or build:ui unquoted."""
    if outline.broken:
        return
    spoken = f" {_spoken(' '.join(terms))} "
    for name in outline.parts:
        words = _spoken(name if outline.format == "markdown" else name.rpartition(".")[2])
        if " " in words and f" {words} " in spoken and not path.endswith(name):
            yield PART, name
    for term in terms:
        if _COMPOUND.search(term) and not path.endswith(term):
            if term in outline.words:
                yield WORD, term
            elif not outline.tokens and outline.lines_with(term):
                yield MENTIONS, term


def _variables(terms: Collection[str], outline: Outline) -> list[tuple[str, str]]:
    """For a plain word that is a variable or a field, such as `timeout`: where it is set and used.

    Nothing if the text gives a value that is set elsewhere, which only the whole file covers.
    """
    found: list[tuple[str, str]] = []
    stated = set(outlines.WORD.findall(" ".join(terms)))
    for term in () if outline.broken else dict.fromkeys(terms):
        word = term.lower()
        if term in outline.identifiers and len(word) > 2 and word not in STOP_WORDS:
            users = outline.users_of(term)
            if not is_everyday(word) and len(users) <= _MOST_NAMESAKES:
                inside = tuple(f"{user}." for user in users)
                parts = [f for f in outline.named(term) if not f.startswith(inside)] + users
                if outline.values_outside(term, parts) & stated:
                    return []
                found += [(PART, name) for name in parts] or [(WORD, term)]
    return found


def _spoken(name: str) -> str:
    pieces = (piece for word in re.findall(r"[^\W_]+", name) for piece in parts_of(word) or [word])
    return " ".join(piece.lower().removesuffix("s") for piece in pieces)


def _meanings(term: str, quoted: bool, outline: Outline) -> Iterator[tuple[str, str]]:
    """How a term is watched: as a whole if the file has such a part, and else word by word."""
    parsed = outline.format in ("code", "data")
    words = outlines.WORD.findall(term)
    is_code = quoted or bool(_LIKE_CODE.search(term))
    if words != [term]:
        matches = outline.named(term) or outline.named(re.sub("::|#", ".", term))
        if parsed and 0 < len(matches) <= _MOST_NAMESAKES:
            yield from ((PART, name) for name in matches)
        elif parsed and is_code and term in outline.words:
            yield WORD, term
        elif not parsed and is_code and outline.lines_with(term):
            yield MENTIONS, term
        elif "-" not in term or any(map(_LIKE_CODE.search, words)) or term[-1] in "?!":
            for word in words:
                yield from _meanings(word, False, outline)
        return
    if not is_code and (len(term) < 3 or term.lower() in STOP_WORDS or term.isdigit()):
        return
    matches = outline.named(term) if parsed else []
    matches = [name for name in matches if is_code or outline.parts[name].prominent]
    if matches and (is_code or len(matches) <= _MOST_NAMESAKES):
        yield from ((PART, name) for name in matches)
    elif parsed and not outline.broken:
        if is_code and term in outline.words:
            yield WORD, term
    elif lines := outline.lines_with(term):
        sets = re.compile(rf"\s*(?:\w+ )?{re.escape(term)}\s*[=:(]")
        if is_code or (outline.format != "markdown" and any(map(sets.match, lines))):
            yield MENTIONS, term
