"""Choose what to watch in a file: what an anchor points at, or what a fact's text names."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import unquote

from passdown.formats import names
from passdown.formats.text import at_most
from passdown.kinds.facts.anchors.outline import (
    BLOCK,
    IDENTIFIER,
    NUMBER,
    PART,
    VALUE,
    WORD,
    Outline,
    Watch,
    watch,
    watch_lines,
)
from passdown.kinds.facts.duplicates import SPELLED
from passdown.services.search.languages import STOP_WORDS, is_everyday

MOST_WATCHED = 40  # a text that names more is about the whole file
_MOST_NAMESAKES = 3
_LINES = re.compile(r"(?::|#L)(\d{1,9})(?:-L?(\d{1,9}))?")
_TERM = re.compile(r"(?:--|@)?[\w$]+(?:(?:::|[-.:/#])[\w$]+)*[?!]?")
_FILE = re.compile(r".*/.*\.[A-Za-z]\w{0,4}")
_LIKE_CODE = re.compile(r"[^\W_]_|_[^\W_]|[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|^--|\$|^[a-z]+-[a-z]*\d")

_QUOTED = re.compile(r"""`([^`\n]+)`|"([^"\n]+)"|“([^”\n]+)”|(?<!\w)'([^'\n]+)'(?!\w)""")
# Neither a piece of a name, such as `utf-8`, nor the number of an item in a list.
_NUMBER = re.compile(rf"(?<![\w.#§])(?<!\w-)(?!(?<![^\s(])\d\))v?({NUMBER})[A-Za-z]{{0,3}}\b")
_EACH_TIME = re.compile(r"(?i)\b(each|every|new|any|all|always|when(ever)?|changes|entries)\b")
_ASKS_TO_ADD = re.compile(
    r"(?i)(^|[.,:;] |\b(must|should|always|also|we|be) )"
    r"(add|append|list|record|register|document|log|note|mention|update|put|write)(e?d|ged)?\b"
    r"|\b(gets?|needs?|requires?) an? (\S+ )?(line|entry|note)|\b(go(es)?|belongs?) (in|under)"
)
_PROSE = (".md", ".markdown", ".rst", ".txt", ".adoc")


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
        raise AnchorError(f"cannot be read well enough to tell where {name} ends")
    if name and outline.format == "code" and outline.blocks_with(name):
        return watch(outline, BLOCK, name)
    choices = dict.fromkeys([*names.nearest(name, outline.parts), *outline.parts])
    offer = f"; it has {_choices(list(choices))}" if choices else ""
    raise AnchorError(f"has no part named {name!r}{offer}")


def _choices(found: list[str]) -> str:
    return ", ".join(at_most([f"#{name}" for name in found], 8))


def _link(title: str) -> str:
    """A heading as GitHub writes it in a link."""
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


def is_rule_about(text: str, path: str) -> bool:
    """Tell whether a text asks for additions to the file, as "log each fix in NEWS" does."""
    opening = " ".join(re.split(r"(?<=[.!?])\s|\n+", text.strip())[:2])
    name = posixpath.basename(path).lower()
    is_spoken_of = name.endswith(_PROSE) or name.lstrip(".").split(".")[0][:5] in opening.lower()
    return bool(is_spoken_of and _EACH_TIME.search(opening) and _ASKS_TO_ADD.search(opening))


def quoted_in(text: str, outline: Outline) -> list[Watch]:
    """Make watches for the names, quoted texts and numbers that the text and the file share."""
    terms = _TERM.findall(text)
    spans = [" ".join("".join(groups).split()) for groups in _QUOTED.findall(text)]
    names = [term for term in terms if _LIKE_CODE.search(term)]
    names += [span for span in spans if span.isidentifier()]
    values = [*_NUMBER.findall(text), *(span for span in spans if span not in names)]
    values += [SPELLED[term] for term in terms if term in SPELLED]
    strings = set(re.findall(r"""["']([^\s"']+)["']""", outline.text))
    strings.update(part.text.strip('"') for part in outline.parts.values())
    unquoted = (t for t in terms if t in strings and (t in names or not _is_plain(t)))
    values += [term for term in unquoted if len(outline.places_of(term)) <= _MOST_NAMESAKES]
    found = dict.fromkeys(names, WORD) | dict.fromkeys(values, VALUE)
    watches = (watch(outline, how, name) for name, how in found.items() if re.search(r"\w", name))
    return [each for each in watches if each.hash]


def _is_plain(word: str) -> bool:
    return len(word) < 3 or word.lower() in STOP_WORDS or is_everyday(word.lower())


def named_in(text: str, path: str, outline: Outline) -> list[Watch]:
    """Make watches for what the text names in the file. With none, the whole file matters."""
    if outline.format == "text":
        return []
    quoted = {term for span in re.findall(r"`([^`\n]+)`", text) for term in _TERM.findall(span)}
    quoted.update(re.findall(r"(?<![\w$])([\w$]+)\((?!s\))", text))
    found: dict[tuple[str, str], None] = {}
    # The file's own name is no part of it, though it is often the first heading.
    own_name = posixpath.basename(path).lower()
    terms = [term for term in _TERM.findall(text) if posixpath.basename(term).lower() != own_name]
    for term in dict.fromkeys(terms):
        if term in outline.parts or not _FILE.fullmatch(term):
            found.update(dict.fromkeys(_meanings(term, term in quoted, path, outline)))
    if len(found) > MOST_WATCHED or (outline.broken and any(how != PART for how, _ in found)):
        return []
    # In "the test in scripts" and "the retry of Client", the outer name only says where.
    parts = [name for how, name in found if how == PART]
    return [watch(outline, *k) for k in found if not any(p.startswith(k[1] + ".") for p in parts)]


def _meanings(term: str, quoted: bool, path: str, outline: Outline) -> Iterator[tuple[str, str]]:
    """Say how a term is watched: as a whole if the file has it, and else word by word."""
    words = IDENTIFIER.findall(term)
    is_code, is_word = quoted or bool(_LIKE_CODE.search(term)), words == [term]
    if not is_code and (len(term) < 3 or term.lower() in STOP_WORDS or term.isdigit()):
        return
    matches = outline.named(term) or outline.named(re.sub("::|#", ".", term))
    matches = [name for name in matches if is_code or not is_word or outline.parts[name].prominent]
    if matches and ((is_code and is_word) or len(matches) <= _MOST_NAMESAKES):
        yield from ((PART, name) for name in matches)
    elif is_code and outline.format == "markdown" and outline.blocks_with(term):
        yield BLOCK, term
        yield from ((PART, title) for title in outline.parts if term in _TERM.findall(title))
    elif is_code and outline.format != "markdown" and term in outline.words:
        yield BLOCK if 0 < len(outline.blocks_with(term)) <= _MOST_NAMESAKES else WORD, term
    elif not is_word and (
        "-" not in term or any(map(_LIKE_CODE.search, words)) or term[-1] in "?!"
    ):
        for word in words:
            if not _is_foreign(word, term, path, outline):
                yield from _meanings(word, False, path, outline)


def _is_foreign(word: str, term: str, path: str, outline: Outline) -> bool:
    """Tell whether the term makes the word a member of something that the file does not define."""
    found = re.search(rf"([\w$]+)(?:\.|::|#){re.escape(word)}(?![\w$])", term)
    if not found or outline.format == "markdown" or (owner := found[1]) in ("self", "this"):
        return False
    # `client.get` may be `HttpClient.get`, or `get` in client.py.
    known = " ".join([path, *outline.named(word)])
    known = re.sub("(?<=[a-z])(?=[A-Z])", "_", known) + f" {known}"
    is_own = re.search(rf"(?i)(?<![a-z]){re.escape(owner)}s?(?![a-z])", known)
    return not is_own and not (owner.islower() and outline.named(owner))
