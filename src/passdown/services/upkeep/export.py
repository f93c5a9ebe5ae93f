"""`export`: JSONL and a manifest for retrieval systems, in the shape of Striatum's export."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from passdown.formats import json_text, secrets, times
from passdown.formats.document import Document, digest
from passdown.formats.invisible import visible
from passdown.formats.problems import (
    ConflictError,
    PassdownError,
    Problem,
    UsageError,
    storage_error,
)
from passdown.formats.text import with_newline
from passdown.store.change import readable
from passdown.store.index.records import Record
from passdown.store.kind import Kind
from passdown.store.store import Store
from passdown.worktree import durable
from passdown.worktree.tree import is_within

SCHEMA = "passdown.export.v1"
MANIFEST = "manifest.json"
_UNFINISHED = json.dumps({"schema_version": SCHEMA, "unfinished": True}).encode()
_WHEN_PRESENT = ("artifact_kind", "retrieval_priority", "supersedes")


@dataclass(frozen=True)
class Exported:
    """`problems` names the files that could not be read, and are not in the export."""

    out: str
    rows: int
    manifest: dict[str, Any]
    problems: list[Problem]


def export(store: Store, out: str, since: str | None) -> Exported:
    if not out.strip():
        raise UsageError("the folder for the export has no name", "Give --out DIR.")
    out, git = os.path.realpath(out), store.git
    names = {_file_name(kind) for kind in store.kinds if kind.export_name}
    _refuse_foreign(out, names)
    root = store.tree.root
    own = os.path.relpath(out, root).replace(os.sep, "/") if out.startswith(root) else ".."
    listed = git.files() if git.present else store.tree.walk()
    base = git.fork_point(since) if since else None
    changed = git.changed_since(base) if base else listed
    head = git.head()
    dirty = {p for p in (git.changed_since(head) if head else listed) if not is_within(p, own)}
    exporter = _Exporter(store, dirty)
    lines: dict[str, list[tuple[str, str]]] = {name: [] for name in names}
    for kind, row in exporter.rows(sorted(listed), set(changed)):
        line = json.dumps(row, ensure_ascii=False, sort_keys=True, default=float) + "\n"
        lines[_file_name(kind)].append((row["external_id"], line))
    files = {
        name: "".join(line for _, line in sorted(rows)).encode() for name, rows in lines.items()
    }
    manifest: dict[str, Any] = {
        "schema_version": SCHEMA,
        "repository_id": exporter.repository_id,
        "git_head": head or None,
        "git_dirty": bool(dirty) and git.present,
        "since": base,
        "deleted": [p for p in changed if not store.tree.exists(p) and exporter.covers(p)]
        if base
        else [],
        "files": {
            name: {"sha256": digest(data), "rows": len(lines[name]), "bytes": len(data)}
            for name, data in sorted(files.items())
        },
    }
    manifest["bundle_sha256"] = digest(json.dumps(manifest, sort_keys=True).encode())
    manifest["generated_at"] = times.stamp(store.now())
    try:
        # First, so that an export which stops half-way is neither trusted nor in a retry's way.
        durable.write(os.path.join(out, MANIFEST), _UNFINISHED)
        for name, data in files.items():
            durable.write(os.path.join(out, name), data)
        durable.write(os.path.join(out, MANIFEST), json.dumps(manifest, indent=2).encode() + b"\n")
    except OSError as cause:
        raise storage_error(cause) from cause
    return Exported(out, sum(map(len, lines.values())), manifest, exporter.problems)


def _is_doc(path: str) -> bool:
    return is_within(path, "docs") and path.lower().endswith(".md")


def _file_name(kind: Kind) -> str:
    return f"{kind.export_name}.jsonl"


def _refuse_foreign(out: str, names: set[str]) -> None:
    """Refuse to replace files in a folder that lacks our manifest."""
    with suppress(OSError), open(os.path.join(out, MANIFEST), "rb") as stream:
        if SCHEMA.encode() in stream.read(200):
            return
    for name in (MANIFEST, *sorted(names)):
        if os.path.lexists(file := os.path.join(out, name)):
            hint = "Choose another --out, or move that file."
            raise ConflictError(f"{file} is not from an export", hint)


def _redacted(value: Any) -> Any:
    return secrets.redact(visible(value)) if isinstance(value, str) else value


class _Exporter:
    def __init__(self, store: Store, dirty: set[str]) -> None:
        self.store = store
        self.problems: list[Problem] = []
        self.commits = {p: c for p, c in store.git.last_commits().items() if p not in dirty}
        first = min(store.git.ask("rev-list", "--max-parents=0", "HEAD").split(), default="")
        derived = first or digest(os.fsencode(os.path.basename(store.tree.root)))
        self.repository_id = store.settings.get("repository_id", f"repo_{derived[:16]}")
        self.other = next(kind for kind in store.kinds if not kind.is_memory)

    def covers(self, path: str) -> bool:
        return bool(self.store.kind_of(path)) or _is_doc(path)

    def rows(self, paths: list[str], wanted: set[str]) -> Iterator[tuple[Kind, dict[str, Any]]]:
        """The rows to export. Every file is read, since any may retire a record in a wanted one."""
        rows, superseded = [], set()
        for kind, document, record in self._records(paths if wanted else []):
            older = record.keys.get("supersedes", ())
            superseded |= {(record.kind, name) for name in older if name != record.id}
            if document.path in wanted:
                names = {(record.kind, record.id), (record.kind, record.path)}
                rows.append((kind, names, self._row(document, record)))
        self.problems = [problem for problem in self.problems if problem.path in wanted]
        for kind, names, row in rows:
            yield kind, row | {"retired": row["retired"] or bool(names & superseded)}

    def _records(self, paths: list[str]) -> Iterator[tuple[Kind, Document, Record]]:
        """Read records from the files, because the index also holds memory that git ignores."""
        for path in self.store.progress(paths, "Exporting"):
            owner = self.store.kind_of(path)
            if not (owner or path.lower().endswith(".md")) or not path.isprintable():
                continue
            try:
                document = self.store.tree.read(path)
                if document is None:
                    continue
                kind = owner if owner and owner.is_memory else self.store.claimant(document)
                if not (kind and kind.export_name):
                    kind = self.other if _is_doc(path) or owner is self.other else None
                if kind:
                    yield from ((kind, document, r) for r in kind.records(document, self.store))
            except PassdownError as fault:
                self.problems += fault.problems if self.covers(path) else []

    def _row(self, document: Document, record: Record) -> dict[str, Any]:
        commit, committed_at = self.commits.get(document.path, (None, None))
        modified = committed_at or os.stat(self.store.tree.file(document.path)).st_mtime
        dated = None if committed_at else times.parse_instant(record.date)
        whole = record.text if not document.path.lower().endswith(".md") else None
        row = {
            "source_kind": "passdown",
            "sub_kind": record.kind,
            "external_id": f"{record.kind}:{record.id}",
            "repository_id": self.repository_id,
            "title": record.title,
            "content": with_newline(whole or readable(document)),
            "retired": record.retired,
            "provenance": {
                "path": document.path,
                "sha256": document.sha256,
                "commit": commit,
            },
            "observed_at": times.stamp(dated or datetime.fromtimestamp(modified, UTC)),
        }
        present = {key: record.fields[key] for key in _WHEN_PRESENT if record.fields.get(key)}
        return dict(json_text.mapped(row | present, _redacted))
