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


def _verdicts(document: Document) -> set[bool]:
    """Collect what the front matter and Metadata say on whether onboarding is complete."""
    listed = _line(COMPLETE).search(outline.text_of(document, "Metadata"))
    values = (document.readable_fields.get(COMPLETE), (listed[2] or None) if listed else None)
    said = (str(value).strip("\"'` \r").lower() for value in values if value is not None)
    return {word in ("true", "yes") for word in said}


def is_complete(document: Document) -> bool:
    return True in _verdicts(document)


def disagrees(document: Document) -> bool:
    return len(_verdicts(document)) > 1


def _completed_at(document: Document) -> str:
    """Return the time of completion that the corpus gives already, if any."""
    listed = _line(_COMPLETED_AT).search(outline.text_of(document, "Metadata"))
    said = f"{document.readable_fields.get(_COMPLETED_AT)} {listed[2] if listed else ''}"
    found = re.search(r"\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?", said)
    return found[0] if found else ""


def completed(document: Document, now: str) -> Document:
    """Record that onboarding is complete, in each place that speaks of it."""
    if _verdicts(document) == {True}:
        return document
    earlier = _completed_at(document) if disagrees(document) else ""
    values = {COMPLETE: True, _COMPLETED_AT: earlier or now}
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
