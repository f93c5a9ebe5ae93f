"""The rules file: bullets under headings, only ever added to, each with its source and date."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from passdown.formats.comparison import comparison_key
from passdown.formats.document import Document
from passdown.formats.text import line_at, one_line
from passdown.kinds.learn.runs import Run, RunPart

WITHDRAWN = "Withdrawn: "
BULLET = re.compile(r"([ \t]*)[-*+][ \t]+(.*?)\s*$")
CITED = re.compile(r".* \(source: .+; \d{4}-\d\d-\d\d\)")
DATED = re.compile(r"\d{4}-\d\d-\d\d")
_TIMESTAMP = re.compile(r"""(?<![^\r\n])timestamp:[ \t]*["']?([^\r\n"']*?)["']?[ \t]*(?![^\r\n])""")


class Rule(NamedTuple):
    section: str
    under: str  # the bullet that it is nested in, such as `Hard No`
    text: str


def _label(text: str) -> str:
    return text.strip("*_ :").casefold()


def rule_of(run: Run, given: RunPart, withdrawn: bool = False) -> Rule:
    """Give the rule as the file has it, dated by the proposal so that branches write one line."""
    text, source, day = given["text"], given["source"], run.time("proposed")[:10]
    if withdrawn:
        text, source, day = WITHDRAWN + text, f"rollback of {run.id}", run.time()[:10]
    line = f"{text} (source: {source}; {day})"
    return Rule(*map(one_line, (given["section"], given.get("under", ""), line)))


def bullets(document: Document) -> Iterator[tuple[int, Rule]]:
    """Yield each bullet with its place in the body's lines."""
    titles = {section.start: section.title for section in document.sections}
    section = under = ""
    for number, line in enumerate(document.body_lines):
        if number in titles:
            section, under = titles[number], ""
        elif found := BULLET.match(line):
            yield number, Rule(section, under if found[1] else "", found[2])
            under = under if found[1] else found[2].strip("*_ :")


def near_miss(document: Document, title: str) -> str:
    """Give a heading that the title is probably meant to be, but is not."""
    titles = {_label(section.title): section.title for section in document.sections}
    alike = get_close_matches(_label(title), titles, 1, 0.85)
    return titles[alike[0]] if alike and _label(title) not in titles else ""


def identity(given: RunPart) -> tuple[str, str]:
    return _label(one_line(given["section"])), one_line(given["text"])


def stands(document: Document, given: RunPart) -> bool:
    """Tell whether the section has this rule already, and it was not withdrawn."""
    section, text = identity(given)
    found = Counter(
        comparison_key(rule.text.rpartition(" (source: ")[0] or rule.text)
        for _, rule in bullets(document)
        if _label(rule.section) == section
    )
    return found[comparison_key(text)] > found[comparison_key(WITHDRAWN + text)]


def with_rule(document: Document, rule: Rule) -> Document:
    lines, sections = list(document.body_lines), document.sections
    bullet = f"- {rule.text}"
    added = [f"- {rule.under.rstrip(':')}:", f"  {bullet}"] if rule.under else [bullet]
    if section := next((s for s in sections if _label(s.title) == _label(rule.section)), None):
        start = section.content
        stop = next((s.start for s in sections if s.start > section.start), len(lines))
        own = [(n, found) for n, found in bullets(document) if start <= n < stop]
        labels = [n for n, r in own if not r.under and _label(r.text) == _label(rule.under)]
        if rule.under and labels:
            start = end = labels[-1] + 1
            while end < stop and (lines[end][0] in " \t" or not lines[end].strip()):
                end += 1
            nested = (found[1] for line in lines[start:end] if (found := BULLET.match(line)))
            stop, added = end, [f"{next(nested, '  ')}- {rule.text}"]
    else:
        # A new section joins the deepest ones, as a cuisine joins the cuisines.
        last = max(reversed(sections), key=lambda s: s.level, default=None)
        start, stop = (last.content, last.stop) if last else (0, len(lines))
        added = ["", f"{'#' * max(last.level if last else 2, 2)} {rule.section}", "", *added]
    while stop > start and not lines[stop - 1].strip():
        stop -= 1
    if section and stop == section.content:
        added.insert(0, "")
    if stop and not lines[stop - 1].endswith(("\n", "\r")):
        lines[stop - 1] += document.newline
    lines[stop:stop] = [line + document.newline for line in added]
    return document.with_body("".join(lines))


def _stamp(document: Document) -> re.Match[str] | None:
    """Give the `timestamp:` line above the first rule."""
    first = next((s.start for s in document.sections if s.level > 1), len(document.body_lines))
    end = len(document.text) - len("".join(document.body_lines[first:]))
    return _TIMESTAMP.search(document.text, 0, end)


def timestamp(document: Document) -> tuple[str, int] | None:
    found = _stamp(document)
    return (found[1], line_at(document.text, found.start())) if found else None


def stamped(document: Document, time: str) -> Document:
    found, text = _stamp(document), document.text
    if not found:
        return document
    return document.with_text(text[: found.start(1)] + time + text[found.end(1) :])
