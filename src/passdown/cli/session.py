"""What every command shares: the global options, input files and replies."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from passdown.cli import output
from passdown.formats import limits
from passdown.formats.text import decode
from passdown.memory import Memory
from passdown.problems import NotFoundError, UsageError
from passdown.store.settings import located

if TYPE_CHECKING:
    from passdown.store.change import Written


class Session:
    """The global options, wherever on the line they stood."""

    def __init__(self) -> None:
        self.json = False
        self.directory = "."
        self.operator_docs_root: str | None = None
        self.read_only = False
        self.personal = False

    def open(self, **overrides: Any) -> Memory:
        options: dict[str, Any] = {
            "operator_docs_root": self.operator_docs_root,
            "read_only": self.read_only,
            "personal": self.personal,
            "progress": output.progress,
        }
        return Memory.open(self.directory, **options | overrides)

    @property
    def memory(self) -> Memory:
        return self.open()

    def path(self, name: str) -> str:
        """A typed file name: from the `-C` folder, as in git, unless only ours has the file."""
        if not name.strip():
            raise UsageError("a file or folder has an empty name", "Write . for this folder.")
        inside = os.path.join(self.directory, name)
        return name if os.path.exists(name) and not os.path.exists(inside) else inside

    def read(self, name: str, limit: int | None = None) -> str:
        """The text of a file, or of standard input for `-`. By default its name sets the limit."""
        label, limit = "standard input" if name == "-" else name, limit or limits.size_limit(name)
        try:
            with sys.stdin.buffer if name == "-" else open(self.path(name), "rb") as stream:
                data = stream.read(limit + 1)
        except (FileNotFoundError, IsADirectoryError):
            hint = "Check the name, or use - for standard input."
            raise NotFoundError(f"there is no file {name}", hint) from None
        limits.check_size(label, len(data), limit)
        return decode(data, label)[0]

    def text(self, text: str | None, file: str | None) -> str | None:
        if text is not None and file is not None:
            raise UsageError("both a text and a file were given", "Give one of them.")
        return text if file is None else self.read(file)

    def located(self, path: str, labels: Sequence[str] = ()) -> str:
        return located(path, self.personal or "personal" in labels)

    def reply(self, data: Any, text: str | Callable[[], str], notices: Sequence[str] = ()) -> None:
        if self.json:
            output.write_json({"ok": True, "data": data})
            return
        if rendered := text if isinstance(text, str) else text():
            output.say(rendered)
        for notice in notices:
            output.say(notice, style="yellow", aside=True)

    def wrote(self, written: Written, verb: str, what: str = "") -> None:
        """Reply to a write, as in `Saved ID in PATH`."""
        where = written.id + (f" in {self.located(written.path)}" if written.path else "")
        if written.dry_run:
            text = f"{written.diff}Dry run: nothing was written."
        elif written.change is None:
            text = f"Nothing to change: {where}"
        else:
            text = f"{verb} {what or where}"
            text += f"\nCommitted {written.commit[:10]}" if written.commit else ""
        self.reply(written, text, written.notices)
