"""The corpus's text: find, replace and order its sections, and read what it says of itself.

No other byte changes.
"""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.frontmatter import serialize
from passdown.formats.markdown import Section
from passdown.formats.names import did_you_mean
from passdown.formats.problems import InvalidError, NotFoundError
from passdown.kinds.corpus.layout import PART_HEADINGS, PATH, RESUME_HEADINGS, SECTIONS

LEVEL = 2
_NAMES = {name.lower().removesuffix("s"): name for name in SECTIONS}
_ALIASES = {alias: name for name, aliases in RESUME_HEADINGS.items() for alias in aliases}
COMPLETE = "onboarding_complete"
_COMPLETED_AT = "onboarding_completed_utc"
UPDATED = "last_updated_utc"


@cache
def skeleton() -> Document:
    with open(os.path.join(os.path.dirname(__file__), "skeleton.md"), encoding="utf-8") as stream:
        return Document.from_text(PATH, stream.read())


def known(title: str) -> str:
    """Return the format's name for a heading that differs only in case, number or emphasis."""
    return _NAMES.get(title.strip(" *_:\xa0").lower().removesuffix("s"), "")


def _words(title: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", title.lower().replace("&", " and ")))


def section_for(title: str) -> str:
    """Return the section in which a résumé's heading belongs, if any."""
    return known(_words(title)) or _ALIASES.get(_words(title), "")


def meant(title: str) -> str:
    """Give the section for which a heading is another name, as `Work History` is for Experience."""
    return "" if _words(title) in PART_HEADINGS else section_for(title)


def section_name(typed: str) -> str:
    if name := meant(typed):
        return name
    hint = f"{did_you_mean(typed.title(), SECTIONS)}The sections are {', '.join(SECTIONS)}."
    raise NotFoundError(f"{typed!r} is not one of the format's sections", hint)


def outline(document: Document) -> list[Section]:
    """List the title and the sections, known or not, each reaching to the next.

    A heading that alone means one of the format's sections is given that section's name.
    """
    headings = document.sections
    tops = _tops(document, headings)
    titled = [heading for heading in headings if heading.level == 1] == list(headings[:1])
    names = {top.start: meant(top.title) for top in tops[titled:]}
    counts = Counter([*names.values(), *(known(top.title) for top in tops[:titled])])
    alone = {start: name for start, name in names.items() if name and counts[name] == 1}
    return _tops(document, [h._replace(title=alone.get(h.start, h.title)) for h in headings])


def _tops(document: Document, headings: Sequence[Section]) -> list[Section]:
    depth = LEVEL
    if not any(heading.level == LEVEL for heading in headings):
        depth = max(LEVEL, min((h.level for h in headings if known(h.title)), default=LEVEL))
    tops, reach = [], depth
    for heading in headings:
        if heading.level <= (depth if known(heading.title) else reach):
            tops.append(heading)
            reach = heading.level if known(heading.title) else depth
    stops = [*(top.start for top in tops[1:]), len(document.body_lines)]
    return [top._replace(stop=stop) for top, stop in zip(tops, stops, strict=False)]


def find(document: Document, title: str) -> list[Section]:
    wanted = known(title) or title.casefold()
    return [s for s in outline(document) if (known(s.title) or s.title.casefold()) == wanted]


def content(document: Document, section: Section) -> str:
    return markdown.content_of(document.body_lines, section)


def text_of(document: Document, title: str) -> str:
    return next((content(document, section) for section in find(document, title)), "")


def repeat_notices(document: Document, title: str) -> Iterator[str]:
    for repeat in find(document, title)[1:]:
        line = document.body_line + repeat.start
        yield f"{title} has a second heading at line {line}. Only the first is read and replaced."
    for other in outline(document):
        if meant(other.title) == title and not known(other.title):
            line = document.body_line + other.start
            yield f"{other.title}, at line {line}, is a section apart from {title}, and stays."


def filled_lines(text: str) -> list[str]:
    """List the lines that say more than the empty form does."""
    form = {"", "-", *skeleton().body.splitlines()}
    blank = re.compile(r"- \w+:|\|[^|]*\| *\|")  # a field, or a table's row, with no value
    lines = (line.strip() for line in text.split("\n"))
    return [line for line in lines if line not in form and not blank.fullmatch(line)]


def with_section(document: Document, title: str, text: str) -> Document:
    """Set a section's text. A missing section goes at the end, for `normalised` to place."""
    if not (found := find(document, title)):
        tops = [section.level for section in outline(document) if known(section.title)]
        level = max([LEVEL, *tops])
        return document.appended(
            f"{'#' * level} {title}\n\n{markdown.nested(text, level)}".rstrip()
        )
    text = markdown.nested(text, found[0].level)
    if text == content(document, found[0]):
        return document
    body = markdown.replace_section(document.body, found[0], text, document.newline)
    return document.with_body(body)


def headings_in(guide: Document) -> dict[str, str]:
    """Return the headings that a format file asks for, in its order, each under its section's name.

    Where it has a template in a code fence, the headings around that are only its own.
    """
    own = {heading.start: heading.title for heading in guide.sections if heading.level <= LEVEL}
    marked = (re.match(r"#{1,2} +(\S.*)", line) for line in guide.body_lines)
    fenced = [match[1] for n, match in enumerate(marked) if match and n not in own]
    titles = fenced if any(map(meant, fenced)) else list(own.values())
    titles = [title.strip().lstrip("0123456789.) ") for title in titles]
    exact = set(map(known, titles))
    headings: dict[str, str] = {}
    for title in titles:
        name = known(title) or ("" if meant(title) in exact else meant(title))
        headings.setdefault(name or title.casefold(), title)
    return headings if headings.keys() & SECTIONS else {}


def normalised(document: Document, headings: Mapping[str, str] | None = None) -> Document:
    """Give known headings the format's spelling and order, unless a section's text would change."""
    for step in (_respelled, _reordered):
        tidied = step(document, headings or {name: name for name in SECTIONS})
        if _contents(tidied) == _contents(document):
            document = tidied
    return document


def _contents(document: Document) -> list[tuple[str, str]]:
    return sorted((known(s.title) or s.title, content(document, s)) for s in outline(document))


def _respelled(document: Document, headings: Mapping[str, str]) -> Document:
    lines = list(document.body_lines)
    for section in reversed(outline(document)):
        if name := known(section.title):
            inner = [h.level for h in document.sections if section.start < h.start < section.stop]
            level = section.level if LEVEL in inner else max(LEVEL, section.level)
            last = lines[section.content - 1]
            end = last[len(last.rstrip("\r\n")) :]
            title = headings.get(name, name)
            lines[section.start : section.content] = [f"{'#' * level} {title}{end}"]
    return document.with_body("".join(lines))


def _reordered(document: Document, headings: Mapping[str, str]) -> Document:
    """Put the sections in the format's order. An unknown one moves with the one before it."""
    sections, lines = outline(document), document.body_lines
    order = {name: rank for rank, name in enumerate(headings)}
    names = {
        s.start: known(s.title) or s.title.casefold()
        for s in sections
        if s.level >= LEVEL or known(s.title)
    }
    starts = {start: order[name] for start, name in names.items() if name in order}
    ranks = list(starts.values())
    if ranks == sorted(ranks) or len(set(ranks)) < len(ranks):
        return document
    first = min(starts)
    if len({section.level for section in sections if section.start >= first}) > 1:
        return document  # the author has grouped them
    stops = [*list(starts)[1:], len(lines)]
    body = "".join(lines[:first])
    for _, start, stop in sorted(zip(ranks, starts, stops, strict=True)):
        body += "".join(lines[start:stop])
        if stop == len(lines) and starts[start] != max(ranks):  # the old end needs a gap now
            body = markdown.append(body, "", document.newline).removesuffix(document.newline)
    return document.with_body(body)


def _line(key: str) -> re.Pattern[str]:
    return re.compile(rf"(?mi)^((?:[-*+] +)?{key}:)[ \t]*(.*)$")


def _said(document: Document, key: str) -> list[str]:
    """List the values that the front matter and Metadata give for a key."""
    listed = _line(key).search(text_of(document, "Metadata"))
    values = (document.readable_fields.get(key), (listed[2] or None) if listed else None)
    return [str(value).strip("\"'` \r") for value in values if value is not None]


def verdicts(document: Document) -> set[bool]:
    """Collect what is said on whether onboarding is complete. One yes is enough."""
    return {word.lower() in ("true", "yes") for word in _said(document, COMPLETE)}


def completed(document: Document, now: str) -> Document:
    """Record that onboarding is complete, in each place that speaks of it."""
    if (said := verdicts(document)) == {True}:
        return document
    earlier = re.search(r"\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?", str(_said(document, _COMPLETED_AT)))
    values = {COMPLETE: True, _COMPLETED_AT: earlier[0] if earlier and True in said else now}
    before = listed = text_of(document, "Metadata")
    for key, value in values.items():
        listed = _line(key).sub(rf"\1 {serialize(value)}", listed)
    try:
        document = document.with_fields(values)
    except InvalidError:
        missing = [
            f"- {k}: {serialize(v)}" for k, v in values.items() if not _line(k).search(listed)
        ]
        listed = "\n".join([listed, *missing])
    return document if listed == before else with_section(document, "Metadata", listed)


def stamped(document: Document, now: str, source: str) -> Document:
    """Set the time and source of an update, where the front matter has those fields."""
    values = {UPDATED: now, "source": source}
    with suppress(InvalidError):
        return document.with_fields({k: v for k, v in values.items() if k in document.fields})
    return document
