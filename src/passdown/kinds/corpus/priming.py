"""The corpus's few lines in `prime`. Each sync works them out, so priming parses nothing."""

from collections.abc import Iterator

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, storage_error
from passdown.formats.text import one_line
from passdown.kinds.corpus.mirror import Mirror
from passdown.store.kind import Part

_PRIORITY = 90
_WIDTHS = {"Profile": 280, "Skills": 200}


def summary(document: Document) -> str:
    from passdown.formats.secrets import redact
    from passdown.kinds.corpus import outline

    lines, others = [], []
    try:
        for section in outline.outline(document):
            name = outline.known(section.title) or section.title
            said = outline.filled_lines(redact(outline.content(document, section)))
            if said and name in _WIDTHS:
                text = "; ".join(line.lstrip("-*+# ") for line in said)
                lines.append(f"- {name}: {one_line(text, _WIDTHS[name])}")
            elif said and name != "Metadata":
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
