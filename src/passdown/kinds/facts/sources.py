"""A fact's sources. One that is a file in the repository is stamped with its content hash."""

import hashlib
import os
import posixpath
import re
from typing import Any

from passdown.index.records import Record
from passdown.problems import NotFoundError, PassdownError
from passdown.store.store import Store

_WORTH_CACHING = 256 * 1024
_LARGEST_PARSED = 1024 * 1024
_VERSIONS_SEARCHED = 10
_FORMATTED = (".md", ".markdown", ".json", ".yaml", ".yml")
_HASHES = ("sha256", "words_sha256")


def _hash(file: str) -> str:
    """Hash a file without regard to line ends, so that a Windows checkout makes no fact stale."""
    digest = hashlib.sha256()
    with open(file, "rb") as stream:
        while chunk := stream.read(1 << 20):
            chunk += stream.read(1) if chunk.endswith(b"\r") else b""
            digest.update(chunk.replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def content_hash(store: Store, path: str) -> str | None:
    if not store.tree.is_file(path):
        return None
    file = os.path.join(store.tree.root, store.tree.resolve(path))
    try:
        status = os.stat(file)
        if status.st_size < _WORTH_CACHING:
            return _hash(file)
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino}"
        return store.index.cached(f"hash {path}", stamp, lambda: _hash(file))
    except OSError:
        return None


def _hash_of_words(path: str, data: bytes) -> str | None:
    from passdown.formats.comparison import document_key
    from passdown.formats.document import Document, digest

    if len(data) > _LARGEST_PARSED:
        return None
    try:
        return digest(document_key(Document(path, data)).encode())
    except PassdownError:
        return None


def _words_hash(store: Store, path: str) -> str | None:
    """A hash that a formatter does not change, for a file whose format is known."""
    if not path.lower().endswith(_FORMATTED):
        return None
    try:
        with open(os.path.join(store.tree.root, store.tree.resolve(path)), "rb") as stream:
            return _hash_of_words(path, stream.read(_LARGEST_PARSED + 1))
    except (OSError, PassdownError):
        return None


def _committed_words_hash(store: Store, path: str, sha256: str) -> str | None:
    """The `words_sha256` of the committed version with this `sha256`, if git has it."""
    commits = store.git.ask("rev-list", f"-{_VERSIONS_SEARCHED}", "HEAD", "--", f":(literal){path}")
    for commit in (commits or "").split():
        (data,) = store.git.blobs([f"{commit}:{path}"])
        if data and hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest() == sha256:
            return _hash_of_words(path, data)
    return None


def _hashes(store: Store, path: str) -> dict[str, str]:
    found = zip(_HASHES, (content_hash(store, path), _words_hash(store, path)), strict=True)
    return {key: value for key, value in found if value}


def staleness(store: Store, source: dict[str, Any]) -> str:
    """How a watched file differs from its stamp, or nothing where it was at most reformatted."""
    path = str(source["path"])
    now = content_hash(store, path)
    if now is None:
        return f"{path} is gone"
    if now == source["sha256"]:
        return ""
    cached, stamped = store.index.cached, str(source["sha256"])
    words = cached(f"words {path}", now, lambda: _words_hash(store, path))
    same = words and words == (
        source.get("words_sha256")
        or cached(f"words {stamped}", now, lambda: _committed_words_hash(store, path, stamped))
    )
    return "" if same else f"{path} changed"


def stale_paths(store: Store, record: Record) -> list[str]:
    """The current paths of those of a fact's sources that make it stale."""
    listed = record.fields.get("sources")
    tables = [s for s in listed if isinstance(s, dict)] if isinstance(listed, list) else []
    watched = [s for s in tables if "sha256" in s and "path" in s]
    return list(dict.fromkeys(str(s["path"]) for s in watched if staleness(store, s)))


def relative(path: str, page: str) -> str:
    """A path from the repository's root, as a link from the page."""
    return posixpath.relpath("/" + path, posixpath.dirname("/" + page))


def describe(store: Store, typed: str, fact_path: str, notices: list[str]) -> dict[str, Any]:
    """The entry for a source as typed: a URL, free text, or a file with or without a line."""
    for name in dict.fromkeys([typed, re.sub(r"(:\d+(-\d+)?|#.*)$", "", typed)]):
        try:
            path = store.typed_path(name)
        except NotFoundError:
            continue
        if (hashes := _hashes(store, path)) and not store.git.ignored([path]):
            # The format reads `resource` from the fact's own folder; `path` is from the root.
            resource = relative(path, fact_path)
            lines = {"title": path + typed[len(name) :]} if name != typed else {}
            return {"resource": resource, **lines, "path": path, **hashes}
        if name == typed and os.path.isdir(os.path.join(store.tree.root, path)) and typed.strip():
            return {"resource": typed, "scope": "/" + path.replace("[", "\\[") if path else "**"}
    if re.fullmatch(r"[\w./-]+/[\w.-]+\.\w+", typed):
        notices.append(f"{typed} is no file that git would track here, so it is not watched.")
    return {"resource": typed}


def restamped(store: Store, source: Any) -> Any:
    """The source with its file's current hashes. A file that is gone is no longer watched."""
    if not isinstance(source, dict) or "sha256" not in source or "path" not in source:
        return source
    unstamped = {key: value for key, value in source.items() if key not in _HASHES}
    return unstamped | _hashes(store, str(source["path"]))
