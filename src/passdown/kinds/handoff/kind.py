"""The kinds and their file formats: briefs, tracks, plans, notes, reports and derived pages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError
from passdown.formats.text import salvage, with_newline
from passdown.store import roles
from passdown.store.answers import Part, PrimeRequest
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind
from passdown.store.store import Store
from passdown.worktree.tree import is_within, join

if TYPE_CHECKING:
    from passdown.formats.schema import Schema

BYLINE = r"(?m)^author: *(\S(?:.*\S)?)\s*$"
ROTATE = "Run `passdown handoff`, which replaces the brief and archives it."


class Artifact(Kind):
    """A kind in Striatum's manner: it has a schema of its name, and a header that names it."""

    maker = "striatum"
    id_field = ""
    folder_name: str

    @property
    def version(self) -> str:
        return f"{self.maker}.{self.name}.v1"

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

    def folder(self, store: Store) -> str:
        return store.settings.folder(self.folder_name)

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(self.folder(store), deep=True)]

    def holds(self, path: str, store: Store) -> bool:
        """Whether the path is a place for files of this kind."""
        return store.kind_of(path) is self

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

    def prime(self, store: Store, request: PrimeRequest) -> Iterable[Part]:
        return offer(store, request) if (offer := roles.PRIME.of(self)) else ()


class BriefKind(Artifact):
    name, id_field = "operator_brief", "brief_id"
    folder_name = "briefs"  # of the archives
    hands_off = True
    settings = ("rfc_folders",)
    budget = 300  # lines, unless a brief states its own

    def current(self, store: Store) -> str:
        """Give the path of the project's current brief."""
        return join(store.settings.root, "BRIEF.md")

    def places(self, store: Store) -> Iterable[Place]:
        return Place(store.settings.root, "BRIEF.md"), *super().places(store)

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded" if record.retired else "current"]

    def original_id(self, id: str) -> str:
        """The id without the suffix that a merge adds where two briefs share one."""
        return re.sub(r"(?<!_\d{6})(-[0-9a-f]{6}){1,9}$", "", id)

    def content(self, brief: Document) -> str:
        """What a brief says, without what archiving, a merge, a checkout or a formatter changes."""
        from passdown.formats.comparison import document_key

        id = text_field(brief.fields, "brief_id")
        if self.original_id(id) != id:
            brief = brief.with_fields({"brief_id": self.original_id(id)})
        return document_key(brief, ("merges", "status"))


class TrackKind(Artifact):
    name, id_field, folder_name = "track", "brief_id", "tracks"
    maker = "passdown"  # it is no Striatum brief, of which only one may be current
    hands_off = True
    settings = ("tracks", "default_branch")

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(self.folder(store))]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded" if store.is_superseded(record) else record.status]


class PlanKind(Artifact):
    name, id_field, folder_name = "work_plan", "plan_id", "plans"
    listed_by = "passdown plan list"

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return [record.status, *(["superseded"] if store.is_superseded(record) else [])]

    def find(self, store: Store, name: str) -> Record:
        """Find a plan by its id, slug or path."""
        from passdown.formats.names import slug

        if not store.index.get(name):
            for short in (name, slug(name)):
                path = f"{self.folder(store)}/{short}.md"
                found = store.index.at(path) or store.index.get(f"plan_{short}")
                if len(found) == 1:
                    return found[0]
                if broken := [each for each in store.index.problems() if each.path == path]:
                    raise InvalidError(f"{path} cannot be read", broken[0].hint, broken)
        return store.find(name, self.name)


class NoteKind(Artifact):
    name, folder_name = "progress_note", "progress"
    hands_off = True
    shared = True
    offered = 12  # entries, that prime may show

    def id_at(self, path: str) -> str:
        return "note_" + re.sub(r"^(\d{4}-\d\d-\d\d)-", r"\1_", stem(path))


class ReportKind(Artifact):
    name, folder_name = "operator_report", "reports"
    hands_off = True
    settings = ("reports_folder",)
    file_name = "OPERATOR_REPORT.md"

    def id_at(self, path: str) -> str:
        return "report_" + f"/{path}".split("/")[-2]

    def folders(self, store: Store) -> list[str]:
        """List the folder that the settings name, or else the usual one and its stand-in."""
        usual = ("docs/dogfood", join(store.settings.root, self.folder_name))
        return [*dict.fromkeys(store.settings.path("reports_folder", each) for each in usual)]

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(each, self.file_name, deep=True) for each in self.folders(store)]

    def labels(self, record: Record, store: Store) -> Iterable[str]:
        return ["superseded"] if store.is_superseded(record) else []


class PageKind(Kind):
    name = "page"
    export_name = ""
    derived = True
    block = "derived"  # the name of its marked part

    def index(self, store: Store) -> str:
        """Give the path of the index page."""
        return join(store.settings.root, "INDEX.md")

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(store.settings.root, "INDEX.md")]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        return ()

    def claims(self, document: Document) -> bool:
        try:
            return f"\n<!-- passdown:{self.block}:start -->" in document.text
        except InvalidError:
            return False


ARTIFACTS = BriefKind(), PlanKind(), NoteKind(), ReportKind(), TrackKind()
BRIEF, PLAN, NOTE, REPORT, TRACK = ARTIFACTS
PAGE = PageKind()


def id_of(brief: Document) -> str:
    """The brief's id, even where the rest of its front matter cannot be parsed."""
    try:
        return text_field(BRIEF.fields(brief), "brief_id")
    except InvalidError:
        found = re.search(rb"""(?m)^brief_id: *["']?([\w.-]+)""", brief.data)
        return found[1].decode() if found else ""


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
        title, lines = first[0].title, lines[first[0].content :]
    return "\n\n".join([opening(title, author), "\n".join(lines).strip("\n")]).rstrip("\n")


def text_field(fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def text_list(fields: Mapping[str, Any], key: str) -> list[str]:
    value = fields.get(key)
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def day_of(name: str) -> str:
    found = re.search(r"\d{4}-\d\d-\d\d", name)
    return found[0] if found else ""


def strays(store: Store) -> dict[str, str]:
    from passdown.worktree.roots import harm

    usual, *stand_in = REPORT.folders(store)
    paths = [r.path for r in store.index.of_kind(REPORT.name, text=False) if stand_in]
    paths = [path for path in paths if is_within(path, usual)]
    is_harmed = paths and harm(store.tree, usual)
    return {path: "reports" + path.removeprefix(usual) for path in paths if is_harmed}
