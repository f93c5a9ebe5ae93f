"""The file formats of briefs, plans, notes and reports, and lookups that modules share."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from passdown.formats.problems import InvalidError
from passdown.formats.text import salvage, with_newline
from passdown.kinds.handoff.layout import original_id, plans_folder
from passdown.store.index.records import Record

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.problems import Problem
    from passdown.formats.schema import Schema
    from passdown.store.store import Store

BYLINE = r"(?m)^author: *(\S(?:.*\S)?)\s*$"


class Format:
    """A file format in Striatum's manner. Its name is that of its kind and its schema."""

    def __init__(self, name: str, id_field: str = "", maker: str = "striatum") -> None:
        self.name, self.id_field, self.version = name, id_field, f"{maker}.{name}.v1"

    @property
    def schema(self) -> Schema:
        from passdown.formats.schema import packaged

        return packaged("passdown.kinds.handoff", self.name)

    def header(self, **fields: Any) -> dict[str, Any]:
        return {"schema_version": self.version, "artifact_kind": self.name, **fields}

    def fields(self, document: Document) -> dict[str, Any]:
        return dict(self.schema.typed(document.fields))

    def readable_fields(self, document: Document | None) -> dict[str, Any]:
        return dict(self.schema.typed(document.readable_fields)) if document else {}

    def holds(self, path: str, store: Store) -> bool:
        """Whether the path is a place for files of this format."""
        return store.kind_of(path) is store.kind_named(self.name)

    def problems(self, document: Document, store: Store) -> list[Problem]:
        return store.problems(store.kind_named(self.name), document)

    def claims(self, document: Document) -> bool:
        # Without parsing, so that a file whose YAML is broken is still claimed and reported.
        try:
            header = document.text[: len(document.text) - len(document.body)]
        except InvalidError:
            header = salvage(document.data[:2000]).partition("\n---")[0]
        key = "(?m)^(?:## )?(?:artifact_kind|schema_version)"  # mdformat may have made it a heading
        named = rf"""{key}: *["']?(?:striatum\.)?{self.name}\b"""
        if self is TRACK:  # the word alone is too common to go by
            return self.version in header
        return self.name in header and bool(re.search(named, header))


BRIEF, PLAN = Format("operator_brief", "brief_id"), Format("work_plan", "plan_id")
NOTE, REPORT = Format("progress_note"), Format("operator_report")
# Not a Striatum brief, of which only one may be current.
TRACK = Format("track", "brief_id", "passdown")
FORMATS = BRIEF, TRACK, PLAN, NOTE, REPORT


def byline(document: Document) -> str:
    found = re.search(BYLINE, with_newline("".join(document.body_lines[:8])))
    return found[1] if found else ""


def opening(title: str, author: str) -> str:
    return f"# {' '.join(title.split())}\n\nauthor: {' '.join(author.split())}"


def with_byline(body: str, title: str, author: str) -> str:
    """A body that someone else wrote, with a title and a byline where it lacks them."""
    from passdown.formats.markdown import sections

    lines = body.split("\n")
    if re.search(BYLINE, "\n".join(lines[:8])):
        return body
    first = sections(body)[:1]
    if first and first[0].level == 1 and first[0].start == 0:
        return "\n\n".join([opening(first[0].title, author), *_rest(lines[first[0].content :])])
    return "\n\n".join([opening(title, author), *_rest(lines)])


def _rest(lines: list[str]) -> list[str]:
    return [text] if (text := "\n".join(lines).strip("\n")) else []


def text_field(fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def text_list(fields: Mapping[str, Any], key: str) -> list[str]:
    value = fields.get(key)
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def comparison_key(brief: Document) -> str:
    """The brief's content, without what archiving, a merge, a checkout or a formatter changes."""
    from passdown.formats.comparison import document_key

    id = text_field(brief.fields, "brief_id")
    if original_id(id) != id:
        brief = brief.with_fields({"brief_id": original_id(id)})
    return document_key(brief, ("merges", "status"))


def find_plan(store: Store, name: str) -> Record:
    """A plan by its id, slug or path."""
    from passdown.formats.names import slug

    if not store.index.get(name):
        for short in (name, slug(name)):
            path = f"{plans_folder(store)}/{short}.md"
            found = store.index.at(path) or store.index.get(f"plan_{short}")
            if len(found) == 1:
                return found[0]
            if broken := [problem for problem in store.index.problems() if problem.path == path]:
                raise InvalidError(f"{path} cannot be read", broken[0].hint, broken)
    return store.find(name, PLAN.name)
