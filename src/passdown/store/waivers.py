"""The files that tell a later command to let something pass, in every clone.

An undo of committed work leaves a retraction, for `check --since`. A dismissal hides a finding of
`tidy`, or a suggestion.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError
from passdown.store.index.records import Place, Record
from passdown.store.kind import Kind, Versions
from passdown.store.store import Store
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.formats.problems import Problem
    from passdown.store.change import Change
    from passdown.worktree.journal import Erased


SUGGESTION = "suggestion"  # the code of every suggestion


def _retractions(store: Store) -> str:
    return store.settings.folder("retractions")


def retraction(change: Change, breaches: Iterable[tuple[str, str, str]]) -> Document:
    """Make a retraction. It names files and rules, and repeats no text that was taken back."""
    from passdown.formats import names, times

    store = change.store
    fields = {
        "retracted_at": times.stamp(store.now()),
        "author": store.author,
        "undoes": change.undoes,
        "deleted": [path for path in change.paths if change.after(path) is None],
        "excuses": [{"path": path, "code": code, "message": said} for path, code, said in breaches],
    }
    body = "# Retraction\n\nAn undo took back committed writes to:\n\n"
    body += "\n".join(f"- `{path}`" for path in change.paths)
    name = f"{store.now():%Y-%m-%d}-{names.random_suffix()}.md"
    return Document.new(join(_retractions(store), name), fields, body)


def _stored(store: Store) -> Iterator[Document]:
    for name in store.tree.names(_retractions(store)):
        document = store.tree.try_read(join(_retractions(store), name))
        if document and isinstance(document.readable_fields.get("undoes"), list):
            yield document


def undone(store: Store) -> set[str]:
    """The ids of the committed writes that were taken back, in any clone."""
    return {str(id) for document in _stored(store) for id in document.fields["undoes"]}


def contents_left(store: Store) -> set[str]:
    """Read the hashes of the briefs that undos rewrote, as they did before 0.2.0."""
    return {each for found in _stored(store) for each in str(found.fields.get("left", "")).split()}


def unexcused(problems: Iterable[Problem], versions: Versions, store: Store) -> Iterator[Problem]:
    """The problems that no new retraction excuses. An excuse covers one, and no later edit."""
    excuses, deleted = Counter[str](), set()
    for path in versions.paths:
        if store.kind_of(path) is RETRACTION and not versions.before(path):
            try:
                fields = new.fields if (new := versions.after(path)) else {}
                deleted.update(fields.get("deleted", []))
                excuses.update(
                    f"{e['path']} {e['code']} {e['message']}" for e in fields.get("excuses", [])
                )
            except (InvalidError, TypeError, KeyError):
                continue
    for problem in problems:
        key = f"{problem.path} {problem.code} {problem.message}"
        excuses[key] -= 1
        if excuses[key] < 0 and problem.path not in deleted:
            yield problem


class RetractionKind(Kind):
    name = "retraction"
    editable = False

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(_retractions(store))]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        fields, path = document.fields, document.path
        id = "retraction_" + path.rpartition("/")[2][:-3]
        found = Record(id, self.name, path, "Retraction", document.body, document.body_line)
        found.date, found.author = (str(fields.get(key, "")) for key in ("retracted_at", "author"))
        found.fields, found.retired = fields, True
        return [found]

    def purge(self, change: Change, id: str, text: str) -> None:
        """Take the erased paths out, since a file's name may hold words of its text."""
        from passdown.worktree.journal import Erased

        erased = Erased(change.erased[:], [id])
        for stored in _stored(change.store):
            document = change.read(stored.path) or stored
            lines = (
                line for line in document.body_lines if line.strip("-*` \r\n") not in erased.paths
            )
            scrubbed = document.with_body("".join(lines))
            for key, entries in document.fields.items():
                if key in ("deleted", "excuses") and isinstance(entries, list):
                    kept = [entry for entry in entries if not _is_erased(entry, erased)]
                    scrubbed = scrubbed.with_fields({key: kept}) if kept != entries else scrubbed
            if scrubbed.fields != document.fields or scrubbed.body.split() != document.body.split():
                change.put(scrubbed)
                change.erased.append(document.path)


def _is_erased(entry: object, erased: Erased) -> bool:
    """Whether a deleted path, or an excuse, names what is erased."""
    texts = map(str, entry.values() if isinstance(entry, dict) else [entry])
    return any(t in erased.paths or erased.is_named("", t.encode(errors="replace")) for t in texts)


RETRACTION = RetractionKind()


def _dismissals(store: Store) -> str:
    return join(store.settings.root, "dismissed")


def dismissed(store: Store) -> set[str]:
    """Gather the keys of the findings and suggestions that were dismissed."""
    return {name.removesuffix(".md") for name in store.tree.names(_dismissals(store))}


def dismiss(change: Change, key: str, code: str) -> None:
    """Add a file that follows from the finding alone, so any two branches add the same one."""
    path = dismissal_path(change.store, key)
    change.put(Document.from_text(path, f"A finding was dismissed: `{code}`.\n"))


def dismissal_path(store: Store, key: str) -> str:
    return join(_dismissals(store), f"{key}.md")


class DismissalKind(Kind):
    name = "dismissal"
    editable = False
    export_name = ""

    def places(self, store: Store) -> Iterable[Place]:
        return [Place(_dismissals(store))]

    def records(self, document: Document, store: Store) -> Iterable[Record]:
        key = document.path.rpartition("/")[2].removesuffix(".md")
        id, title = f"dismissal_{key}", document.body.strip()[:120]
        return [Record(id, self.name, document.path, title, document.body, weight=0.3)]
