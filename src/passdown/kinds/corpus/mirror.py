"""The local copy, with its drafts and what is known of its origin, and how it shows in a memory.

Each sync sums it up for `prime`, which so parses nothing.
"""

import json
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from passdown.formats.document import Document
from passdown.formats.names import blob_id, short_hash, slug
from passdown.formats.problems import InvalidError, storage_error
from passdown.formats.secrets import redact
from passdown.formats.text import one_line, with_newline
from passdown.kinds.corpus import outline
from passdown.kinds.corpus.layout import BASE_FIELD, PATH
from passdown.store.answers import Part
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree import durable, lock, settings
from passdown.worktree.tree import read_limited

_LOCK_SECONDS = 120.0  # its holder may be waiting for the network
_PRIORITY = 90
_WIDTHS = {"Profile": 280, "Skills": 200}


class Mirror:
    """The local copy of the corpus. Hold `locked` to call a method that writes."""

    def __init__(self, folder: str | None = None) -> None:
        home, self.given = settings.home(), folder
        self.file = os.path.join(folder or home, *PATH.split("/"))
        self._folder = os.path.dirname(self.file)
        # The state names a remote, so it stays in the user's folder, where nobody else plants one.
        own = "default" if folder in (None, home) else short_hash(self.file, 12)
        self._state_file = os.path.join(home, "corpus", f"{own}.json")

    def read(self) -> Document | None:
        try:
            return Document(self.file, read_limited(self.file, self.file))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def state(self) -> dict[str, Any]:
        try:
            with open(self._state_file, "rb") as stream:
                state = json.load(stream)
        except (OSError, ValueError):
            return {}  # then the mirror counts as edited, which is the safe mistake
        return state if isinstance(state, dict) else {}

    def known(self, key: str) -> str:
        """Give what the last sync noted, such as `remote`, `address`, `blob` or `synced`."""
        value = self.state().get(key)
        return value if isinstance(value, str) else ""

    def note(self, **values: Any) -> None:
        state = self.state()
        if state | values != state:
            durable.write(self._state_file, json.dumps(state | values, indent=2).encode() + b"\n")

    def is_edited(self, document: Document) -> bool:
        return blob_id(document.data) != self.known("blob")

    def describe(self, document: Document) -> str:
        if self.is_edited(document):
            return "mirror with unsent edits"
        return f"mirror as of {self.known('synced')}"

    @contextmanager
    def locked(self) -> Iterator[None]:
        durable.make_folder(os.path.dirname(self._state_file))
        with lock.locked(self._state_file.removesuffix("json") + "lock", _LOCK_SECONDS):
            yield

    def _write(self, file: str, data: bytes) -> str:
        if not os.path.isdir(self._folder):
            durable.make_folder(self._folder)
            os.chmod(self._folder, 0o700)
        if not os.path.lexists(ignore := os.path.join(self._folder, ".gitignore")):
            durable.write(ignore, b"*\n")  # in case the folder lies in a project
        durable.write(file, data)
        return file

    def replace(self, data: bytes, *, recoverable: bool, **state: str) -> str | None:
        """Write the mirror, and return where the old one was kept if the remote lacks it."""
        old, aside = self.read(), None
        if old is None or old.data != data:
            if old and (self.is_edited(old) or not recoverable):
                file = os.path.join(self._folder, "kept", f"corpus-{old.revision}.md")
                aside = self._write(file, self._with_base(old) if recoverable else old.data)
            self._write(self.file, data)
        self.note(blob=blob_id(data), summary=_summary(Document(PATH, data)), **state)
        return aside

    def _with_base(self, edited: Document) -> bytes:
        """Add its base's id to an edited mirror, so sending it later reverts no newer work."""
        with suppress(InvalidError):
            return edited.with_fields({BASE_FIELD: self.known("blob")}).data
        return edited.data

    def keep_draft(self, id: str, text: str) -> str:
        return self._write(os.path.join(self._folder, "drafts", f"{id}.md"), text.encode())

    def drafts(self) -> list[str]:
        folder = os.path.join(self._folder, "drafts")
        names = os.listdir(folder) if os.path.isdir(folder) else []
        return [os.path.join(folder, name) for name in sorted(names) if name.endswith(".md")]


def _filled_sections(document: Document) -> Iterator[tuple[str, str, int]]:
    """Yield the title, text and line of each section that says more than the empty form."""
    for section in outline.outline(document):
        text = with_newline("".join(document.body_lines[section.content : section.stop]))
        if outline.filled_lines(text):
            title = outline.known(section.title) or section.title
            yield title, text, document.body_line + section.content


def _summary(document: Document) -> str:
    lines, others = [], []
    try:
        for name, text, _ in _filled_sections(document):
            if name in _WIDTHS:
                said = "; ".join(s.lstrip("-*+# ") for s in outline.filled_lines(redact(text)))
                lines.append(f"- {name}: {one_line(said, _WIDTHS[name])}")
            elif name != "Metadata":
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
    if text := _summary(document) if mirror.is_edited(document) else mirror.known("summary"):
        items = [*text.split("\n"), "- Read it with `passdown corpus show [SECTION]`."]
        title = f"The user's corpus (personal; {mirror.describe(document)})"
        yield Part("corpus", title, items, _PRIORITY, "passdown corpus show")


def mirror_records(store: Store, kind: str) -> Iterator[Record]:
    mirror, seen = Mirror(), Counter[str]()
    try:
        if document := mirror.read():
            status, date = mirror.describe(document), mirror.known("synced")
            for title, text, line in _filled_sections(document):
                seen[id := f"{kind}_{slug(title)}"] += 1
                id += f"-{seen[id]}" if seen[id] > 1 else ""
                yield Record(id, kind, mirror.file, title, text, line, date, status)
    except (InvalidError, OSError) as fault:
        store.notices.append(f"The corpus mirror was not read: {fault}")
