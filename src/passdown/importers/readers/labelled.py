"""Find a labelled value, such as a page's status, in each place where people write one."""

import re
from collections.abc import Iterator
from itertools import takewhile

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.text import bare_key
from passdown.importers.item import text_of
from passdown.importers.readers.statuses import has_status_word, is_blank

_RULE = re.compile(r"(?=.*\|)(?=.*-)[-:| ]+")
_HEADER_SECTIONS = ("metadata", "meta", "header", "status", "documentinformation")


def _after_label(text: str, key: str) -> str | None:
    label, colon, value = text.partition(":")
    return value.strip("*_ ") if colon and bare_key(label) == key else None


def _column(rows: list[str], index: int, key: str) -> str:
    """A column's cells. A row's date goes before its status, as the table may be a history."""
    lines = []
    for cells in map(markdown.cells, takewhile(lambda row: "|" in row, rows)):
        dates = [cell for cell in cells if key == "status" and re.fullmatch(r"[\d-]{10}", cell)]
        lines.append([*dates[:1], "".join(cells[index : index + 1])])
    return lines[0][-1] if len(lines) == 1 else "\n".join(map(" ".join, lines))


def _in_lines(lines: list[str], key: str) -> Iterator[str]:
    """Each value in a line such as `* Status: x`, or beside or below a table's cell."""
    lines = [line.strip() for line in lines]
    for number, line in enumerate(lines):
        cells = markdown.cells(line)
        is_header = _RULE.fullmatch("".join(lines[number + 1 : number + 2]))
        for index, cell in enumerate(cells):
            if bare_key(cell) == key and "|" in line:
                beside = "".join(cells[index + 1 : index + 2])
                is_value = has_status_word(beside) or is_blank(beside) or re.search(r"\d", beside)
                is_pair = len(cells) == 2 and index == 0 and is_value
                is_column = is_header and not (is_pair and not _is_label(beside))
                if is_column or index % 2 == 0:
                    yield _column(lines[number + 2 :], index, key) if is_column else beside
            elif (value := _after_label(cell, key)) is not None:
                wrapped = takewhile(_continues, lines[number + 1 :] if len(cells) == 1 else [])
                yield "\n".join([value, *wrapped]).strip()


def _is_label(cell: str) -> bool:
    return bare_key(cell) in ("supersedes", "supersededby", "approvedby", "acceptedby")


def _continues(line: str) -> bool:
    return bool(re.match(r"\[|[a-z]|ADR\b", line)) and not re.match(r"[\w ]+:", line)


def value_of(page: Document, name: str) -> str:
    """The value from the front matter, a section of that name, or a line or table at the top."""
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
