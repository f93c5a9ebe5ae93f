"""`edit`: change fields or one section of a record, and no other byte."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from passdown.formats import markdown
from passdown.formats.document import Document
from passdown.formats.problems import ConflictError, InvalidError, NotFoundError, UsageError
from passdown.formats.text import command_line, quote_markers, trim, with_newline
from passdown.store import roles
from passdown.store.change import WriteOptions, Written, change_problems
from passdown.store.index.records import Record
from passdown.store.store import Store


class Request(NamedTuple):
    fields: Mapping[str, Any]
    unset: Sequence[str]
    section: str | None
    text: str | None
    append: bool
    expect: str | None


def edit(store: Store, id: str, request: Request, options: WriteOptions) -> Written:
    fields, unset, section, text, append, expect = request
    if text is None and (section is not None or append or not (fields or unset)):
        raise UsageError("there is nothing to write", "Give --set KEY=VALUE, or --text or --file.")
    with store.change(f"Edit {id}", options) as change:
        record = store.find(id)
        kind, document = store.kind_named(record.kind), change.read(record.path)
        if document is None or not kind.editable:
            raise InvalidError(f"a {kind.name} cannot be edited this way", "Use its own command.")
        if expect is not None and expect != document.revision:
            show = command_line("passdown show", record.id)
            raise ConflictError(
                f"{record.id} is at revision {document.revision}, not {expect}",
                f"Read it again with `{show}`, then repeat the edit.",
            )
        if text is not None and section is not None:
            document = _with_section(document, section, text, append)
        elif text is not None:
            document = _with_body(document, quote_markers(text), append)
        document = document.with_fields(fields, unset)
        if (older := document.fields.get("supersedes")) != record.fields.get("supersedes"):
            _refuse_cycle(store, record, older)
        adjust = roles.EDITED.of(kind)
        change.put(edited := adjust(document, change) if adjust else document)
        slips = (p for p in store.problems(kind, edited) if p.code == "misspelled-field")
        change.notices += [f"Warning: {slip.message}." for slip in slips]
        change.screen()
        # What is only a warning for a hand edit is not something to do on purpose.
        if change.edits and (broken := change_problems(store, kind, record.path, change)):
            message = f"{record.id} cannot be edited so: it would mean that {broken[0].message}"
            raise InvalidError(message, broken[0].hint, broken)
    return change.written(record.id, record.path)


def _refuse_cycle(store: Store, record: Record, older: Any) -> None:
    names = older if isinstance(older, list) else [older]
    for later in (record, *store.index.replacements(record.kind, record.id, record.path)):
        if later.id in names or later.path in names:
            message = f"{record.id} cannot supersede {later.id}: that would run in a circle"
            show = command_line("passdown show", record.id)
            raise InvalidError(message, f"Run `{show}` to see what replaced it.")


def _with_body(document: Document, text: str, append: bool) -> Document:
    if append:
        return document.appended(trim(text))
    given = Document.from_text("the new text", text)
    gap = "\n" if document.body[:1] in "\r\n" and document.has_front_matter else ""
    body = with_newline(f"{gap}{trim(given.body)}\n", document.newline)
    return document.with_fields(given.fields).with_body(body)


def _with_section(document: Document, heading: str, text: str, append: bool) -> Document:
    wanted = " ".join(heading.split())
    spellings = [(f"{'#' * s.level} {s.title}", s) for s in document.sections]
    found = [s for full, s in spellings if wanted in (full, s.title)] or [
        s for full, s in spellings if wanted.casefold() in (full.casefold(), s.title.casefold())
    ]
    if not found:
        listed = "; ".join(full for full, _ in spellings[:40]) or "none"
        hint = f"Its headings are: {listed}. To add one, use --append with no --section."
        raise NotFoundError(f"{document.path} has no section {heading!r}", hint)
    if len(found) > 1:
        lines = ", ".join(str(document.body_line + s.start) for s in found)
        message = f"{document.path} has the heading {heading!r} on lines {lines}"
        raise ConflictError(message, "Rename one of them, or edit the file by hand.")
    # Text that starts with the section's own heading would otherwise repeat it.
    own = markdown.sections(text := trim(text))[:1]
    if own and own[0].start == 0 and own[0].title == found[0].title:
        text = "\n".join(text.split("\n")[own[0].content :])
    write = markdown.append_to_section if append else markdown.replace_section
    return document.with_body(write(document.body, found[0], text, document.newline))
