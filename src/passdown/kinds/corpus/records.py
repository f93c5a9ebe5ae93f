"""The mirror's sections as records for `search` and `show`."""

from collections import Counter

from passdown.formats import names
from passdown.formats.problems import InvalidError
from passdown.formats.text import trim
from passdown.kinds.corpus import outline
from passdown.kinds.corpus.mirror import Mirror
from passdown.store.index.records import Record
from passdown.store.store import Store


def mirror_records(store: Store, kind: str) -> list[Record]:
    mirror, records, seen = Mirror(), list[Record](), Counter[str]()
    try:
        document = mirror.read()
        sections = outline.outline(document) if document else []
    except (InvalidError, OSError) as fault:
        store.notices.append(f"The corpus mirror was not read: {fault}")
        return []
    if document is None:
        return []
    status, date = mirror.describe(document), mirror.known("synced")
    for section in sections:
        text = "".join(document.body_lines[section.content : section.stop])
        if outline.filled_lines(trim(text)):
            title = outline.known(section.title) or section.title
            seen[id := f"{kind}_{names.slug(title)}"] += 1
            id += f"-{seen[id]}" if seen[id] > 1 else ""
            line = document.body_line + section.content
            records.append(Record(id, kind, mirror.file, title, text, line, date, status))
    return records
