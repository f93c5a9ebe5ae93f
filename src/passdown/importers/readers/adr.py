"""Architecture decision records, in MADR's form or Nygard's."""

import re
from collections.abc import Iterator

from passdown.formats.document import Document
from passdown.formats.markdown import content_of
from passdown.formats.text import one_line, with_newline
from passdown.importers.item import SUPERSEDED_BY, SUPERSEDES, Format, Item, Link, instant, text_of
from passdown.importers.readers import pages
from passdown.importers.source import Source

_NUMBER = re.compile(r"(?i)(?!\d{4}-\d\d-\d\d)(?:adr[-_ ]?)?(\d{1,8})(?:[-_ .]|$)")
_CLAIM = re.compile(
    r"(?i)\b(?P<partly>part(?:ial)?ly )?super[sc]ede(?:s|(?P<by>d[ -]by))\b"
    r"(?P<rest>(?:\[[^\[\]\n]{0,200}\]\([^()\n]{0,200}\)"  # a link's own words claim nothing
    r"|(?!\b(?:part(?:ial)?ly )?super[sc]ede).){0,500})"
)
_LIST_GOES_ON = re.compile(r"(?i)(?:^|[,;&/+]|\band)[\W_]*$")
_NAMED = re.compile(
    r"(?i)\[[^\[\]]*\]\((?P<file>[^\s()#]+)[^()]*\)"
    r"|(?:^[\W_]*|\badr[- ]?)(?P<number>\d{1,8})\b(?!-)"
)
_PLACES = (
    "adr", "adrs", "doc/adr", "docs/adr", "docs/adrs", "doc/decisions", "docs/decisions",
    "doc/architecture/decisions", "docs/architecture/decisions",
)  # fmt: skip


def _stated(page: Document, name: str) -> str:
    """A value from the front matter, a section of that name, or a line such as `* Status: x`."""
    if value := text_of(pages.fields_of(page).get(name)):
        return value
    for section in page.sections:
        if section.title.lower().strip("*: ") == name:
            return content_of(page.body_lines, section)
        if titled := re.fullmatch(rf"(?i)\W*{name}\W*:\W*(.+)", section.title):
            return f"{titled[1]}\n{content_of(page.body_lines, section)}".strip()
    # Further down, such a line is more likely an example.
    stop = next((section.start for section in page.sections if section.level > 1), None)
    top = with_newline("".join(page.body_lines[:stop]))
    found = re.search(rf"(?im)^[-*+_| ]{{0,6}}{name}[*_ ]{{0,12}}[:|][*_ ]{{0,4}}(.*)", top)
    return found[1].strip("| ") if found else ""


def _latest(status: str) -> str:
    """The newest status, where it is kept as dated lines such as `2026-03-05: Rejected`."""
    dated = re.findall(r"(?m)^[-*+ ]*(\d{4}-\d\d-\d\d)\W*(.*)", status)
    is_log = dated and re.match(r"[-*+ ]*\d{4}-", status)
    return max(reversed(dated), key=lambda line: line[0])[1] if is_log else status


def _claims(text: str) -> Iterator[Link]:
    for claim in _CLAIM.finditer(text):
        relation = SUPERSEDED_BY if claim["by"] else SUPERSEDES
        rest, end = claim["rest"], 0
        for named in _NAMED.finditer(rest):
            if end and not _LIST_GOES_ON.search(rest[end : named.start()]):
                break  # as in `Supersedes ADR-1, builds on ADR-2`
            target, end = named["file"] or f"ADR-{int(named['number']):04}", named.end()
            yield Link(f"partly_{relation}" if claim["partly"] else relation, target)


def _read(source: Source) -> Iterator[Item]:
    for page in pages.pages(source):
        name = pages.base_name(page.path)
        if pages.is_index(page.path) or re.fullmatch(r"(?i)(0+-|adr-)?template(-\w+)*", name):
            source.skip(page.path, 1, "index", "an index or a template is no decision")
            continue
        item, status = pages.item_of(source, page, "decision"), _stated(page, "status")
        if number := _NUMBER.match(name):
            item.id = f"ADR-{int(number[1]):04}"
            item.names += [str(int(number[1])), number[1], f"ADR-{number[1]}"]
        item.links += _claims(f"{status}\nsupersedes {_stated(page, SUPERSEDES)}")
        replaced = any(link.relation == SUPERSEDED_BY for link in item.links)
        status = _latest(status)
        item.status = "deprecated" if replaced else pages.status_of(status)
        unknown = f"The status {one_line(status, 40)!r} is unknown; such decisions count as live."
        if status and not item.status and unknown not in source.store.notices:
            source.store.notices.append(unknown)
        item.links = pages.as_accepted(item.links, status)
        item.date = instant(_stated(page, "date")) or item.date
        if status:
            item.fields.setdefault("status", one_line(status.partition("\n")[0], 200))
        yield item


def _is_decision(page: Document) -> bool:
    numbered = _NUMBER.match(pages.base_name(page.path))
    titles = {section.title.lower() for section in page.sections}
    return "decision outcome" in titles or bool(numbered and "decision" in titles)


FORMAT = Format(
    "adr",
    "decision records",
    pages.ENDINGS,
    _PLACES,
    lambda source: pages.most_pages(source, _is_decision),
    _read,
)
