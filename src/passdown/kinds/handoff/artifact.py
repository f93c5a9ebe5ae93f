"""What the four operator kinds share: a schema, a byline, and rules about supersession."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from passdown.formats.text import with_newline
from passdown.index.records import PRIORITY_WEIGHTS, Record
from passdown.problems import InvalidError, Problem, error, warning
from passdown.store.kind import Kind

if TYPE_CHECKING:
    from passdown.formats.document import Document
    from passdown.formats.schema import Schema
    from passdown.store.change import Change
    from passdown.store.store import Store

# Values that real trees hold and later validators accept, with the listed value that each means.
_TOLERATED = {"retrieval_priority": ("medium", "normal"), "state": ("planned", "open")}
BYLINE = r"(?m)^author: *(\S(?:.*\S)?)\s*$"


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


def stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def text_field(fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def text_list(fields: Mapping[str, Any], key: str) -> list[str]:
    value = fields.get(key)
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


class Artifact(Kind):
    id_field = ""
    needs_front_matter = True

    @property
    def schema(self) -> Schema:
        from passdown.formats.schema import packaged

        return packaged("passdown.kinds.handoff", self.name)

    def header(self, **fields: Any) -> dict[str, Any]:
        return {"schema_version": f"striatum.{self.name}.v1", "artifact_kind": self.name, **fields}

    def fields(self, document: Document) -> dict[str, Any]:
        return dict(self.schema.typed(document.fields))

    def claims(self, document: Document) -> bool:
        # Without parsing, so that a file whose YAML is broken is still claimed and reported.
        try:
            header = document.text[: len(document.text) - len(document.body)]
        except InvalidError:
            header = document.data[:2000].decode(errors="replace").partition("\n---")[0]
        key = "(?m)^(?:## )?(?:artifact_kind|schema_version)"  # mdformat may have made it a heading
        named = rf"""{key}: *["']?(?:striatum\.)?{self.name}\b"""
        return self.name in header and bool(re.search(named, header))

    def check(self, document: Document, store: Store) -> Iterable[Problem]:
        if not document.has_front_matter:
            report = error if self.needs_front_matter else warning
            hint = f'Start it with a `---` block that has artifact_kind: "{self.name}".'
            return [report(document.path, 1, "no-front-matter", "it has no front matter", hint)]
        return [*self.check_schema(document), *self.check_rules(document, store)]

    def edited(self, document: Document, change: Change) -> Document:
        return self.schema.retyped(document, change.before(document.path))

    def check_rules(self, document: Document, store: Store) -> Iterable[Problem]:
        return ()

    def check_schema(self, document: Document) -> Iterator[Problem]:
        fields, definition = self.fields(document), self.schema.definition
        for key, rule in definition["properties"].items():
            optional = "default" in rule or "null" in rule.get("type", ())
            if optional and key in definition["required"] and key not in fields:
                from passdown.formats.frontmatter import spell

                fields[key] = rule.get("default")
                hint = f"Add `{key}: {spell(fields[key])}`."
                yield document.warning(key, "missing-field", f"`{key}` is missing", hint)
            elif key in _TOLERATED and fields.get(key) == _TOLERATED[key][0]:
                written, fields[key] = _TOLERATED[key]
                message = f"`{key}` is {written}, which is read as {fields[key]}"
                yield document.warning(key, "unlisted-value", message, f"Write {fields[key]}.")
        yield from self.schema.problems(
            fields, document.path, lambda at: document.line_of(str(at[0])) if at else 1
        )

    def record(self, document: Document, fallback_id: str, **values: Any) -> Record:
        fields = self.fields(document)
        id = text_field(fields, self.id_field) or fallback_id
        record = Record(id, self.name, document.path, document.title or id, document.body, **values)
        record.fields, record.line = fields, document.body_line
        record.author = text_field(fields, "author") or byline(document)
        record.weight *= PRIORITY_WEIGHTS.get(text_field(fields, "retrieval_priority"), 1.0)
        record.keys["tag"] = text_list(fields, "tags")
        record.data["lines"] = {key: document.line_of(key) for key in fields}
        if predecessor := text_field(fields, "supersedes"):
            record.keys["supersedes"] = [predecessor]
        return record

    def check_together(self, records: Sequence[Record], store: Store) -> Iterable[Problem]:
        from passdown.store.rules import check_supersession

        return check_supersession(records, store, self.id_field)
