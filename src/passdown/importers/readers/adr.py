"""Architecture decision records, in MADR's form or Nygard's."""

import re
from collections.abc import Iterator

from passdown.formats import secrets
from passdown.formats.document import Document
from passdown.formats.text import at_most, count, one_line
from passdown.importers.item import Item, instant
from passdown.importers.readers import pages, statuses
from passdown.importers.readers.labelled import value_of
from passdown.importers.source import Source

_NUMBER = re.compile(
    r"(?i)(?!\d{4}-\d\d-\d\d)(?:(?P<series>(?:[a-z]+-){0,3}adr-(?:[a-z]+-)?)|adr[_ ]?)?"
    r"(?P<number>\d{1,8})(?:[-_ .]|$)"
)
_TEMPLATE = re.compile(r"(?i)(?:(?:[a-z]+-)*0+[-_])?(?:m?adr[-_])?template(?:-\w+)*")
_PLACES = (
    "adr", "adrs", "doc/adr", "docs/adr", "docs/adrs", "doc/decisions", "docs/decisions",
    "doc/architecture/decisions", "docs/architecture/decisions",
)  # fmt: skip


def _name(item: Item, file_name: str) -> None:
    """Give the item the id in its file's name, and the other spellings of that."""
    if found := _NUMBER.match(file_name):
        number, series = found["number"], found["series"] or "ADR-"
        item.id = f"{'ADR-' if series.lower() == 'adr-' else series}{int(number):04}"
        item.names += [str(int(number)), number, series + number, f"ADR-{int(number):04}"]


def _with_supersession(page: Document, status: str) -> str:
    """The status, followed by what the page says under `Supersedes` and `Superseded by`."""
    values = {label: value_of(page, label) for label in ("Supersedes", "Superseded by")}
    claims = [f"{label}: {text}" for label, text in values.items() if not statuses.is_blank(text)]
    return "\n\n".join([status, *(claim for claim in claims if claim not in status)])


def _read(source: Source) -> Iterator[Item]:
    unstated, unknown = [], []
    for page in pages.pages(source):
        name = pages.base_name(page.path)
        if pages.is_index(page.path) or _TEMPLATE.fullmatch(name):
            source.skip(page.path, 1, "index", "an index or a template is no decision")
            continue
        status = value_of(page, "status")
        verdict = statuses.read(status)
        is_unknown = not statuses.is_blank(status) and not (verdict.status or verdict.links)
        said = _with_supersession(page, "Draft" if is_unknown else status)
        item = pages.item_of(source, page, "decision", said)
        _name(item, name)
        item.date = instant(value_of(page, "date")) or item.date
        if status:
            item.fields.setdefault("status", one_line(status.partition("\n")[0], 200))
        if is_unknown:
            unknown.append(f"{one_line(secrets.redact(status), 40)!r} in {source.label(page.path)}")
        elif not item.status:
            unstated.append(source.label(page.path))
        yield item
    if unknown:
        source.notice(
            "A decision whose status is not understood is a draft, which search finds and no hook "
            f"tells: {', '.join(at_most(unknown, 5))}."
        )
    if unstated:
        records = count(len(unstated), "decision", "decisions")
        source.notice(
            f"No status was found in {records}, such as {unstated[0]}; those count as live."
        )


def _is_decision(page: Document) -> bool:
    titles = {section.title.lower() for section in page.sections}
    numbered = _NUMBER.match(pages.base_name(page.path))
    is_marked = "decision" in titles or (numbered and "adr" in numbered[0].lower())
    return "decision outcome" in titles or bool(numbered and is_marked)


FORMAT = pages.format_of("adr", "decision records", _is_decision, _read, *_PLACES)
