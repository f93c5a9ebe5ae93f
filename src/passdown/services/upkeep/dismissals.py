"""The record that a finding of `tidy`, or a suggestion, was dismissed.

Its name and bytes follow from the finding alone, so any two branches add the same file for it.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING

from passdown.formats.document import Document
from passdown.formats.problems import PassdownError
from passdown.store import roles
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.store.findings import Finding
    from passdown.store.store import Store

SUGGESTION = "suggestion"  # the code of every suggestion


def _folder(store: Store) -> str:
    return join(store.settings.root, "dismissed")


def _key_of(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")


def path_of(store: Store, key: str) -> str:
    return join(_folder(store), f"{key}.md")


def keys(store: Store) -> set[str]:
    return set(map(_key_of, store.tree.names(_folder(store))))


def dismissal(store: Store, key: str, code: str) -> Document:
    return Document.from_text(path_of(store, key), f"A finding was dismissed: `{code}`.\n")


class DismissalKind(Kind):
    name = "dismissal"
    editable = False
    export_name = ""

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(_folder(store))]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        id, title = f"dismissal_{_key_of(document.path)}", document.body.strip()[:120]
        return [Record(id, self.name, document.path, title, document.body, weight=0.3)]


def hidden_by(record: Record, store: Store) -> list[tuple[str, str]]:
    """Quote the finding that a dismissal hides, which its file does not repeat."""
    if f"`{SUGGESTION}`" in record.text:
        return [("hides", "a suggestion")]
    if not (finding := store.once(_findings).get(_key_of(record.path))):
        return [("hides", "nothing now")]
    about = zip(finding.ids, finding.texts, strict=False)
    return [("hides", f"{finding.code}: {finding.message}"), *about]


def _findings(store: Store) -> dict[str, Finding]:
    found: dict[str, Finding] = {}
    for find in filter(None, map(roles.FINDINGS.of, store.kinds)):
        with suppress(PassdownError):
            found |= {finding.key: finding for finding in find(store)}
    return found
