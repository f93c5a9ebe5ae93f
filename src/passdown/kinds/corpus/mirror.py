"""The local copy, the drafts and set-aside edits beside it, and what is known of its origin."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from passdown.formats.document import Document
from passdown.formats.names import blob_id, short_hash
from passdown.formats.problems import InvalidError
from passdown.kinds.corpus.layout import BASE_FIELD, PATH
from passdown.worktree import durable, lock, settings
from passdown.worktree.tree import read_limited

_LOCK_SECONDS = 120.0  # its holder may be waiting for the network


class Mirror:
    """The local copy of the corpus. Hold `locked` to call a method that writes."""

    def __init__(self, folder: str | None = None) -> None:
        home = settings.home()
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
        folder = os.path.dirname(self._state_file)
        durable.make_folder(folder)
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
        self.note(blob=blob_id(data), **state)
        return aside

    def _with_base(self, edited: Document) -> bytes:
        """Add its base's id to an edited mirror, so sending it later reverts no newer work."""
        try:
            return edited.with_fields({BASE_FIELD: self.known("blob")}).data
        except InvalidError:
            return edited.data

    def keep_draft(self, id: str, text: str) -> str:
        return self._write(os.path.join(self._folder, "drafts", f"{id}.md"), text.encode())

    def drafts(self) -> list[str]:
        folder = os.path.join(self._folder, "drafts")
        names = os.listdir(folder) if os.path.isdir(folder) else []
        return [os.path.join(folder, name) for name in sorted(names) if name.endswith(".md")]
