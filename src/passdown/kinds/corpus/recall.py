"""The mirror in `prime`, `search` and `show`. Each sync sums it up, so priming parses nothing."""

from collections import Counter
from collections.abc import Iterator

from passdown.formats import names
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, storage_error
from passdown.formats.text import one_line, trim
from passdown.kinds.corpus.mirror import Mirror
from passdown.store.index.records import Record
from passdown.store.kind import Part
from passdown.store.store import Store

_PRIORITY = 90
_WIDTHS = {"Profile": 280, "Skills": 200}


def _filled_sections(document: Document) -> Iterator[tuple[str, str, int]]:
    """Yield the title, text and line of each section that says more than the empty form."""
    from passdown.kinds.corpus import outline

    for section in outline.outline(document):
        text = "".join(document.body_lines[section.content : section.stop])
        if outline.filled_lines(trim(text)):
            title = outline.known(section.title) or section.title
            yield title, text, document.body_line + section.content


def summary(document: Document) -> str:
    from passdown.formats.secrets import redact
    from passdown.kinds.corpus.outline import filled_lines

    lines, others = [], []
    try:
        for name, text, _ in _filled_sections(document):
            if name in _WIDTHS:
                said = "; ".join(line.lstrip("-*+# ") for line in filled_lines(redact(trim(text))))
                lines.append(f"- {name}: {one_line(said, _WIDTHS[name])}")
            elif name != "Metadata":
                others.append(name)
    except InvalidError:
        return "- It cannot be read as text."
    return "\n".join([*lines, *([f"- Also: {one_line(', '.join(others), 120)}"] if others else [])])


def mirror_parts() -> Iterator[Part]:
    mirror = Mirror()
    try:
        document = mirror.read()
    except OSError as cause:
        raise storage_error(cause) from cause
    if document is None:
        return
    if text := summary(document) if mirror.is_edited(document) else mirror.known("summary"):
        items = [*text.split("\n"), "- Read it with `passdown corpus show [SECTION]`."]
        title = f"The user's corpus (personal; {mirror.describe(document)})"
        yield Part("corpus", title, items, _PRIORITY, "passdown corpus show")


def mirror_records(store: Store, kind: str) -> Iterator[Record]:
    mirror, seen = Mirror(), Counter[str]()
    try:
        if document := mirror.read():
            status, date = mirror.describe(document), mirror.known("synced")
            for title, text, line in _filled_sections(document):
                seen[id := f"{kind}_{names.slug(title)}"] += 1
                id += f"-{seen[id]}" if seen[id] > 1 else ""
                yield Record(id, kind, mirror.file, title, text, line, date, status)
    except (InvalidError, OSError) as fault:
        store.notices.append(f"The corpus mirror was not read: {fault}")
