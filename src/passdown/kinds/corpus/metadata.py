"""What the corpus says of itself, in its front matter or its Metadata section."""

import re
from contextlib import suppress
from typing import Any

from passdown.formats.document import Document
from passdown.formats.frontmatter import spell
from passdown.kinds.corpus import outline
from passdown.problems import InvalidError

COMPLETE = "onboarding_complete"
UPDATED = "last_updated_utc"


def fields_of(document: Document) -> dict[str, Any]:
    """The front matter, or no fields where it cannot be read: the corpus has no schema."""
    try:
        return document.fields
    except InvalidError:
        return {}


def _line(key: str) -> re.Pattern[str]:
    return re.compile(rf"(?mi)^((?:[-*+] +)?{key}:)[ \t]*(.*)$")


def is_complete(document: Document) -> bool:
    listed = _line(COMPLETE).search(outline.text_of(document, "Metadata"))
    values = (fields_of(document).get(COMPLETE), listed[2] if listed else None)
    return any(str(value).strip("\"'` ").lower() in ("true", "yes") for value in values)


def completed(document: Document, now: str) -> Document:
    if is_complete(document):
        return document
    values = {COMPLETE: True, "onboarding_completed_utc": now}
    before = listed = outline.text_of(document, "Metadata")
    for key, value in values.items():
        listed = _line(key).sub(rf"\1 {spell(value)}", listed)
    try:
        document = document.with_fields(values)
    except InvalidError:
        missing = [f"- {k}: {spell(v)}" for k, v in values.items() if not _line(k).search(listed)]
        listed = "\n".join([listed, *missing])
    return document if listed == before else outline.with_section(document, "Metadata", listed)


def stamped(document: Document, now: str, source: str) -> Document:
    """Set the time and source of an update, where the front matter has those fields."""
    values = {UPDATED: now, "source": source}
    with suppress(InvalidError):
        return document.with_fields({k: v for k, v in values.items() if k in document.fields})
    return document
