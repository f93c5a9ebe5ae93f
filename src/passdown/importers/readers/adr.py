"""Read architecture decision records, in MADR's form or Nygard's."""

import re
from collections.abc import Iterator
from itertools import takewhile

from passdown.formats import markdown, secrets
from passdown.formats.document import Document
from passdown.formats.text import at_most, bare_key, count, one_line
from passdown.importers.readers import pages, statuses
from passdown.importers.source import Item, Source, base_name, instant, text_of

_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:| ]+")
_HEADER_SECTIONS = ("metadata", "meta", "header", "status", "documentinformation")
_NUMBER = re.compile(
    r"(?i)(?!\d{4}-\d\d-\d\d)(?:(?P<series>(?:[a-z]+-){0,3}adr-(?:[a-z]+-)?)|adr[_ ]?)?"
    r"(?P<number>\d{1,8})(?:[-_ .]|$)"
)
_TEMPLATE = re.compile(r"(?i)(?:(?:[a-z]+-)*0+[-_])?(?:m?adr[-_])?template(?:-\w+)*")
_PLACES = (
    "adr", "adrs", "doc/adr", "docs/adr", "docs/adrs", "doc/decisions", "docs/decisions",
    "doc/architecture/decisions", "docs/architecture/decisions",
)  # fmt: skip


def _after_label(text: str, key: str) -> str | None:
    label, colon, value = text.partition(":")
    return value.strip("*_ ") if colon and bare_key(label) == key else None


def _column(rows: list[str], index: int, key: str) -> str:
    """Give a column's cells. A row's date goes before its status, as the table may be a history."""
    lines = []
    for cells in map(markdown.cells, takewhile(lambda row: "|" in row, rows)):
        dates = [cell for cell in cells if key == "status" and re.fullmatch(r"[\d-]{10}", cell)]
        lines.append([*dates[:1], "".join(cells[index : index + 1])])
    return lines[0][-1] if len(lines) == 1 else "\n".join(map(" ".join, lines))


def _in_lines(lines: list[str], key: str) -> Iterator[str]:
    """Yield each value in a line such as `* Status: x`, or beside or below a table's cell."""
    lines = [line.strip() for line in lines]
    for number, line in enumerate(lines):
        cells = markdown.cells(line)
        is_header = _RULE.fullmatch("".join(lines[number + 1 : number + 2]))
        for index, cell in enumerate(cells):
            if bare_key(cell) == key and "|" in line:
                beside = "".join(cells[index + 1 : index + 2])
                is_pair = len(cells) == 2 and index == 0 and _may_be_value(beside)
                is_column = is_header and not (is_pair and not _is_label(beside))
                if is_column or index % 2 == 0:
                    yield _column(lines[number + 2 :], index, key) if is_column else beside
            elif (value := _after_label(cell, key)) is not None:
                wrapped = takewhile(_continues, lines[number + 1 :] if len(cells) == 1 else [])
                yield "\n".join([value, *wrapped]).strip()


def _may_be_value(cell: str) -> bool:
    return any([statuses.STATUS_WORD.search(cell), statuses.is_blank(cell), re.search(r"\d", cell)])


def _is_label(cell: str) -> bool:
    return bare_key(cell) in ("supersedes", "supersededby", "approvedby", "acceptedby")


def _continues(line: str) -> bool:
    return bool(re.match(r"\[|[a-z]|ADR\b", line)) and not re.match(r"[\w ]+:", line)


def _value_of(page: Document, name: str) -> str:
    """Find a value in the front matter, a section of that name, or a line or table at the top."""
    key, lines = bare_key(name), page.body_lines
    for label, value in page.fields.items():
        values = value if isinstance(value, list) else [value]
        if bare_key(label) == key and (text := ", ".join(filter(None, map(text_of, values)))):
            return text
    # Further down, a line such as `status: x` is more likely an example.
    top = lines[: next((s.start for s in page.sections[1:] if s.level > 1), None)]
    if page.sections and page.sections[0].level > 1 and page.sections[0].start:
        top = lines[: page.sections[0].start]
    for section in page.sections:
        if bare_key(section.title) == key:
            content = markdown.content_of(lines, section)
            is_table = content.startswith("|")
            return next(_in_lines(content.split("\n"), key), content) if is_table else content
        if titled := _after_label(section.title, key):
            return f"{titled}\n{markdown.content_of(lines, section)}".strip()
        if bare_key(section.title) in _HEADER_SECTIONS:
            top += lines[section.start : section.stop]
    return next(_in_lines(top, key), "")


def _name(item: Item, file_name: str) -> None:
    """Give the item the id in its file's name, and the other spellings of that."""
    if found := _NUMBER.match(file_name):
        number, series = found["number"], found["series"] or "ADR-"
        item.id = f"{'ADR-' if series.lower() == 'adr-' else series}{int(number):04}"
        item.names += [str(int(number)), number, series + number, f"ADR-{int(number):04}"]


def _with_supersession(page: Document, status: str) -> str:
    """Return the status, followed by what the page says under `Supersedes` and `Superseded by`."""
    values = {label: _value_of(page, label) for label in ("Supersedes", "Superseded by")}
    claims = [f"{label}: {text}" for label, text in values.items() if not statuses.is_blank(text)]
    return "\n\n".join([status, *(claim for claim in claims if claim not in status)])


def _is_decision(page: Document) -> bool:
    titles = {section.title.lower() for section in page.sections}
    numbered = _NUMBER.match(base_name(page.path))
    is_marked = "decision" in titles or (numbered and "adr" in numbered[0].lower())
    return "decision outcome" in titles or bool(numbered and is_marked)


@pages.format_of("adr", "decision records", _is_decision, *_PLACES)
def decisions(source: Source) -> Iterator[Item]:
    unstated, unknown = [], []
    for page in pages.pages(source):
        name = base_name(page.path)
        if pages.is_index(page.path) or _TEMPLATE.fullmatch(name):
            source.skip(page.path, 1, "index", "an index or a template is no decision")
            continue
        status = _value_of(page, "status")
        verdict = statuses.read(status)
        is_unknown = not statuses.is_blank(status) and not (verdict.status or verdict.links)
        said = _with_supersession(page, "Draft" if is_unknown else status)
        item = pages.item_of(source, page, "decision", said)
        _name(item, name)
        item.date = instant(_value_of(page, "date")) or item.date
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
