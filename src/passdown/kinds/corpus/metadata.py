"""What the corpus says of itself, in its front matter or its Metadata section."""

import re
from contextlib import suppress

from passdown.formats.document import Document
from passdown.formats.frontmatter import serialize
from passdown.formats.problems import InvalidError
from passdown.kinds.corpus import outline

COMPLETE = "onboarding_complete"
_COMPLETED_AT = "onboarding_completed_utc"
UPDATED = "last_updated_utc"


def _line(key: str) -> re.Pattern[str]:
    return re.compile(rf"(?mi)^((?:[-*+] +)?{key}:)[ \t]*(.*)$")


def _said(document: Document, key: str) -> list[str]:
    """List the values that the front matter and Metadata give for a key."""
    listed = _line(key).search(outline.text_of(document, "Metadata"))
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
    before = listed = outline.text_of(document, "Metadata")
    for key, value in values.items():
        listed = _line(key).sub(rf"\1 {serialize(value)}", listed)
    try:
        document = document.with_fields(values)
    except InvalidError:
        missing = [
            f"- {k}: {serialize(v)}" for k, v in values.items() if not _line(k).search(listed)
        ]
        listed = "\n".join([listed, *missing])
    return document if listed == before else outline.with_section(document, "Metadata", listed)


def stamped(document: Document, now: str, source: str) -> Document:
    """Set the time and source of an update, where the front matter has those fields."""
    values = {UPDATED: now, "source": source}
    with suppress(InvalidError):
        return document.with_fields({k: v for k, v in values.items() if k in document.fields})
    return document
