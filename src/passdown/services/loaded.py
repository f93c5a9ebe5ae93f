"""Which imported rules an agent's client loads by itself, so that they are not told twice.

The files are read when a fact is about to be told, so a rule that was cut from its file is told
at once. Where it is not certain that a client loads a file, the fact is told.
"""

import re
from functools import cached_property

from passdown.index.records import Record
from passdown.problems import PassdownError
from passdown.store.store import Store

_AGENTS = "AGENTS.md"
_CLAUDE = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_COPILOT = r"\.github/(copilot-instructions|instructions/.+\.instructions)\.md"
# What each client loads besides its main pages, at the start or when the rule applies.
_RULE_FILES = {
    "claude": r"(.+/)?CLAUDE\.md|\.claude/rules/.+\.md",
    "cursor": r"(.+/)?AGENTS\.md|\.cursor/rules/.+\.mdc|\.cursorrules",
    "vscode": _COPILOT,
    "copilot": _COPILOT,
}
CODEX_DOC_BYTES = 32 * 1024  # it reads no more of AGENTS.md


def rule_files(record: Record) -> list[str]:
    """The rule files that held this fact at the last import."""
    origin = record.fields.get("origin")
    files = origin.get("files") if isinstance(origin, dict) else None
    return [str(file) for file in files] if isinstance(files, list) else []


def _comparable(text: str) -> str:
    """The text without its spacing, and without link targets, which an import corrects."""
    return " ".join(re.sub(r"\]\([^()\n]*\)", "]", text).split())


def _stand_in(lines: list[str], text: str) -> bool:
    """Whether the text has all these lines, in this order."""
    at = 0
    for line in lines:
        if (at := text.find(line, at)) < 0:
            return False
        at += len(line)
    return True


class Loaded:
    """The records that the calling agent has from its client: `record in Loaded(store)`."""

    def __init__(self, store: Store) -> None:
        self._tree, self._client = store.tree, store.context.client
        self._texts: dict[str, str] = {}

    def __contains__(self, record: object) -> bool:
        if not (self._client and isinstance(record, Record)) or not (files := rule_files(record)):
            return False
        lines = [_comparable(line) for line in record.text.splitlines()]
        texts = (self._text(file) for file in files if self._loads(file))
        return any(_stand_in(lines, text) for text in texts)

    def _loads(self, file: str) -> bool:
        own = _RULE_FILES.get(self._client)
        return file in self._pages or bool(own and re.fullmatch(own, file))

    @cached_property
    def _pages(self) -> set[str]:
        """The client's main pages and those that they import, by their real paths."""
        present = [name for name in _CLAUDE if self._text(name)]
        if self._client == "claude":
            pages = present or [_AGENTS]
        elif self._client == "gemini":
            listed = f'"{_AGENTS}"' in self._text(".gemini/settings.json")
            pages = ["GEMINI.md", *[_AGENTS] * listed]
        elif self._client == "codex":
            pages = ["AGENTS.override.md" if self._text("AGENTS.override.md") else _AGENTS]
        elif self._client == "opencode":
            pages = [_AGENTS if self._text(_AGENTS) else "CLAUDE.md"]
        else:
            pages = [_AGENTS]
        for page in list(pages) if self._client in ("claude", "gemini") else ():
            imports = re.findall(r"(?<!\S)@(\S+\.mdc?)(?!\w)", self._text(page))
            pages += [page[: page.rfind("/") + 1] + name for name in imports]
        return set(map(self._real, pages))

    def _real(self, path: str) -> str:
        try:
            return self._tree.resolve(path)
        except PassdownError:
            return ""

    def _text(self, path: str) -> str:
        if path not in self._texts:
            text = self._tree.text(path, follow=True)
            if self._client == "codex":
                text = text.encode()[:CODEX_DOC_BYTES].decode(errors="ignore")
            self._texts[path] = _comparable(text)
        return self._texts[path]
