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
Found = list[tuple[Kind, Document, Record]]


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
    changed = set(git.changed_since(base) if base else listed)
    head = git.head()
    dirty = {p for p in (git.changed_since(head) if head else listed) if not is_within(p, own)}
    found, problems = _read(store, sorted(listed) if changed else [])
    repository = _repository_id(store)
    lines: dict[str, list[tuple[str, str]]] = {name: [] for name in names}
    for kind, row in _rows(store, found, changed, dirty):
        row = json_text.mapped(row | {"repository_id": repository}, _redacted)
        line = json.dumps(row, ensure_ascii=False, sort_keys=True, default=float) + "\n"
        lines[_file_name(kind)].append((row["external_id"], line))
    files = {
        name: "".join(line for _, line in sorted(rows)).encode() for name, rows in lines.items()
    }
    gone = [path for path in changed if base and not store.tree.exists(path)]
    manifest: dict[str, Any] = {
        "schema_version": SCHEMA,
        "repository_id": repository,
        "git_head": head or None,
        "git_dirty": bool(dirty) and git.present,
        "since": base,
        "deleted": sorted(p for p in gone if _is_exported(store, p)),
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
    problems = [p for p in problems if p.path in changed and _is_exported(store, p.path)]
    return Exported(out, sum(map(len, lines.values())), manifest, problems)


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


def _is_exported(store: Store, path: str) -> bool:
    return bool(store.kind_of(path)) or _is_doc(path)


def _repository_id(store: Store) -> str:
    first = min(store.git.ask("rev-list", "--max-parents=0", "HEAD").split(), default="")
    derived = first or digest(os.fsencode(os.path.basename(store.tree.root)))
    return store.settings.get("repository_id", f"repo_{derived[:16]}")


def _read(store: Store, paths: list[str]) -> tuple[Found, list[Problem]]:
    """Read records from the files, because the index also holds memory that git ignores."""
    other = next(kind for kind in store.kinds if not kind.is_memory)
    found, problems = Found(), list[Problem]()
    for path in store.progress(paths, "Exporting"):
        owner = store.kind_of(path)
        if not (owner or path.lower().endswith(".md")) or not path.isprintable():
            continue
        try:
            if document := store.tree.read(path):
                kind = store.owner_of(path) or store.claimant(document)
                if not (kind and kind.export_name):
                    kind = other if _is_doc(path) or owner is other else None
                if kind:
                    found += ((kind, document, each) for each in kind.records(document, store))
        except PassdownError as fault:
            problems += fault.problems
    return found, problems


def _rows(
    store: Store, found: Found, wanted: set[str], dirty: set[str]
) -> Iterator[tuple[Kind, dict[str, Any]]]:
    """Make the wanted files' rows. A record in any other file may have retired one."""
    commits = {path: last for path, last in store.git.last_commits().items() if path not in dirty}
    older = ((r, name) for *_, r in found for name in r.keys.get("supersedes", ()))
    superseded = {(newer.kind, name) for newer, name in older if name != newer.id}
    for kind, document, record in (each for each in found if each[1].path in wanted):
        path, names = document.path, {(record.kind, record.id), (record.kind, record.path)}
        commit, committed_at = commits.get(path, (None, None))
        modified = committed_at or os.stat(store.tree.file(path)).st_mtime
        dated = None if committed_at else times.parse_instant(record.date)
        whole = record.text if not path.lower().endswith(".md") else None
        row = {
            "source_kind": "passdown",
            "sub_kind": record.kind,
            "external_id": f"{record.kind}:{record.id}",
            "title": record.title,
            "content": with_newline(whole or readable(document)),
            "retired": record.retired or bool(names & superseded),
            "provenance": {"path": path, "sha256": document.sha256, "commit": commit},
            "observed_at": times.stamp(dated or datetime.fromtimestamp(modified, UTC)),
        }
        yield kind, row | {key: value for key in _WHEN_PRESENT if (value := record.fields.get(key))}
