"""Which imported rules not to tell: those that the client loads itself, and the outdated.

The files are compared, unparsed, when a fact is about to be told, so an edit counts at once. Where
it is not certain that a client loads a file, the fact is told.
"""

import re
from functools import cached_property
from itertools import accumulate
from typing import Any

from passdown.formats.problems import PassdownError
from passdown.formats.text import command_line, with_newline
from passdown.store.index.records import Record, normal
from passdown.store.store import Store

_AGENTS = "AGENTS.md"
_CLAUDE = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_COPILOT = r"\.github/(copilot-instructions|instructions/.+\.instructions)\.md"
# What each client loads besides its main pages, at the start or when the rule applies.
_RULE_FILES = {
    "claude": r"(.+/)?CLAUDE\.md|\.claude/rules/.+\.md",
    "cursor": r"(.+/)?AGENTS\.md|\.cursor/rules/.+\.mdc|\.cursorrules",
    "vscode": _COPILOT,
    "copilot": rf"{_COPILOT}|\.claude/rules/.+\.md",
}
# The subagents that are given none of those files. Of Copilot's, only one is known to get them.
_WITHOUT_RULES = {"claude": "Explore|Plan", "copilot": "(?!general-purpose$).+"}
CODEX_DOC_BYTES = 32 * 1024  # it reads no more of AGENTS.md
OUTSIDE = "outside:"  # before the name of a rule file that is not the project's

# These stay text, since most hooks need none of them compiled.
_MARKS = r"(?:[ \t>]*+(?:[-*+]|\d{1,9}[.)]|#{1,6})(?![^ \t\n]))"
# Our own blocks, comments, and the targets of links, which an import corrects.
_UNSAID = (
    r"(?ms)<!-- passdown:([\w-]+):start -->.*?<!-- passdown:\1:end -->"
    rf"|^{_MARKS}*+[ \t]*+<!--(?:(?!\n[ \t]*<!--).)*?-->|(?<=\])\([^()\n]*\)|(?<=\]): +\S+"
)
_ITEM = rf"{_MARKS}*+"
_ENDS_A_BLOCK = r"\s*(#|```|~~~|[-=*_ ]*$)"
_FRONT_MATTER = r"(?s)\A\s*---[ \t]*\n(?:[\w-]+:.*?\n)?---"
# A blank line or rule, a short heading, an `@FILE` line, or a line of a table of contents.
_NO_RULE = r"[-*_ ]*|#+( +\S+){0,3}|(@\S+ *)+|([-*+]|\d+\.) \[[^\]]*\]"


def origin(record: Record) -> dict[str, Any]:
    found = record.fields.get("origin")
    return found if isinstance(found, dict) else {}


def rule_files(record: Record) -> list[str]:
    """List the rule files that held this fact at the last import."""
    files = origin(record).get("files")
    return [str(file) for file in files] if isinstance(files, list) else []


def _said(text: str) -> str:
    return re.sub(_UNSAID, "", normal(with_newline(text)))


def _lines(said: str) -> list[str]:
    """List the lines without spacing and list marks. A wrapped sentence is one line."""
    lines: list[str] = []
    is_open = False
    for line in said.split("\n"):
        bare = re.sub(_ITEM, "", line, count=1)
        words = " ".join(bare.split())
        if is_open and bare == line and words[:1].islower():
            lines[-1] += " " + words
        elif words:
            lines.append(words)
        is_open = bool(words) and not re.match(_ENDS_A_BLOCK, line)
    return lines


def digest(text: str) -> str:
    """Hash the words of a text, for `origin.words`."""
    from passdown.formats.names import short_hash

    return short_hash(" ".join(_lines(_said(text))), 8)


def is_edited(record: Record) -> bool:
    """Say whether the fact is known to have been reworded here, after its import."""
    return origin(record).get("words") not in (None, digest(record.text))


class Page:
    """What a rule file says now."""

    def __init__(self, text: str) -> None:
        self._source, lines = text, _lines(_said(text))
        self._text = " ".join(lines)
        self._starts = set(accumulate((len(line) + 1 for line in lines), initial=0))

    @property
    def is_emptied(self) -> bool:
        """Say whether the file is gone or has no rule left, and so has handed them all over."""
        lines = re.sub(_FRONT_MATTER, "", _said(self._source)).split("\n")
        return all(re.fullmatch(_NO_RULE, line.strip()) for line in lines)

    def holds(self, rule: str) -> bool:
        """Say whether each paragraph and item of the rule stands here, in order and unextended."""
        at = 0
        for block in re.split(rf"\n\s*\n|\n(?={_MARKS})", _said(rule)):
            if words := " ".join(_lines(block)):
                while (at := self._text.find(words, at)) >= 0:
                    if {at, at + len(words) + 1} <= self._starts:
                        break
                    at += 1
                else:
                    return False
                at += len(words)
        return True


def import_command(path: str) -> str:
    return command_line("passdown import", path, options="--from rules")


class Outdated:
    """The rules that their files have reworded or dropped: `record in Outdated(store)`."""

    def __init__(self, store: Store) -> None:
        self._tree, self._store = store.tree, store
        self._read: dict[str, Page] = {}
        self.files: set[str] = set()  # those that were found to have changed

    def __contains__(self, record: object) -> bool:
        return isinstance(record, Record) and self._has_left(record, self._files_of(record))

    def _files_of(self, record: Record) -> list[str]:
        """List a rule's files. Those of another store's rule are not this project's."""
        files = rule_files(record)
        return files if files and self._store.index.at(record.path) else []

    def _page(self, file: str) -> Page:
        if file not in self._read:
            text = "" if file.startswith(OUTSIDE) else self._tree.text(file, follow=True)
            self._read[file] = Page(text)
        return self._read[file]

    def _has_left(self, record: Record, files: list[str]) -> bool:
        if not files or any(self._page(f).holds(record.text) for f in files) or is_edited(record):
            return False
        changed = {file for file in files if not self._page(file).is_emptied}
        self.files |= changed
        return bool(changed)

    def warnings(self) -> list[str]:
        return [
            f"{file} has changed since its import, and rules that left it are not told. Run "
            f"`{import_command(file)}`, with --keep-cut if they still hold."
            for file in sorted(self.files)
        ]


class Loaded(Outdated):
    """The outdated rules, and those that the calling agent has from its client."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        context = store.context
        self._client, self._by_shell = context.client, context.by_shell
        if (bare := _WITHOUT_RULES.get(self._client)) and re.fullmatch(bare, context.agent_type):
            self._client = ""

    def __contains__(self, record: object) -> bool:
        if not isinstance(record, Record) or not (files := self._files_of(record)):
            return False
        own = [file for file in files if self._client and self._loads(file)]
        if self._by_shell and record.data.get(
            "scope"
        ):  # only the client's own tools load such a rule
            own = [file for file in own if file in self._pages]
        if self._has_left(record, own) or self._has_left(record, files):
            return True
        return any(self._seen(file).holds(record.text) for file in own)

    def _seen(self, file: str) -> Page:
        """Give the part of a file that the client reads."""
        return self._codex_page if self._client == "codex" else self._page(file)

    @cached_property
    def _codex_page(self) -> Page:
        text = "".join(map(self._text, self._pages))
        return Page(text.encode()[:CODEX_DOC_BYTES].decode(errors="ignore"))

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
            pages = [_AGENTS, *["CLAUDE.md", "GEMINI.md"] * (self._client == "copilot")]
        for page in list(pages) if self._client in ("claude", "gemini", "copilot") else ():
            imports = re.findall(r"(?<!\S)@(\S+\.mdc?)(?!\w)", self._text(page))
            pages += [page[: page.rfind("/") + 1] + name for name in imports]
        return set(map(self._real, pages))

    def _real(self, path: str) -> str:
        try:
            return self._tree.resolve(path)
        except PassdownError:
            return ""

    def _text(self, path: str) -> str:
        return self._tree.text(path, follow=True).strip()
