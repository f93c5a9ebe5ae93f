"""The things that set-up puts into files which are otherwise the user's.

Each has `what`, `is_in`, `added` and `removed`. Adding it twice changes nothing, and removing it
spares the rest.
"""

import contextlib
import re
import shutil
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from passdown.clients import protocols
from passdown.clients.protocols import GUARD, Moment
from passdown.formats import json_text
from passdown.formats.document import Document
from passdown.formats.marked import has_block, with_block
from passdown.formats.problems import invalid
from passdown.formats.text import line_at, with_newline

NAME = "passdown"
AGENTS = "AGENTS.md"
_WRITTEN = "// Written by `passdown setup`. Take out this line to keep your own edits."

Values = dict[str, Any]


def settings_of(document: Document) -> Values:
    """Return the values in a TOML file, or in a JSON file that may have comments."""
    if document.path.endswith(".toml"):
        return dict(_toml(document).unwrap())
    values = json_text.load(_json_text(document), document.path, comments=True)
    if not isinstance(values, dict):
        raise invalid(document.path, 1, "settings", "the settings must be an object, in { }")
    return values


def _json_text(document: Document) -> str:
    """Return the file's JSON, with an empty object added where it has nothing but comments."""
    text = document.text
    if re.fullmatch(r"(?:\s|//[^\r\n]*+|(?>/\*.*?\*/))*+", text, re.DOTALL):
        gap = document.newline if text and not text.endswith(("\n", "\r")) else ""
        return f"{text}{gap}{{}}{document.newline}"
    return text


def _toml(document: Document) -> Any:
    try:
        return tomlkit.parse(document.text)
    except TOMLKitError as cause:
        line = getattr(cause, "line", 1)
        raise invalid(document.path, line, "settings", f"invalid TOML: {cause}") from None


def _at(document: Document, *keys: str) -> Any:
    return json_text.at(settings_of(document), *keys)


def _require(document: Document, key: str, value: Any, wanted: type) -> None:
    if not isinstance(value, wanted):
        line = line_at(document.text, max(document.text.find(key), 0))
        what = "a list" if wanted is list else "a table of names and values"
        raise invalid(document.path, line, "settings", f"`{key}` must be {what}")


def _with(document: Document, keys: Sequence[str], value: Any) -> Document:
    """Set the JSON value under these keys, and make the tables above it. None takes it out."""
    table = values = settings_of(document)
    for key in keys[:-1]:
        if table.get(key) is None:
            table[key] = {}
        _require(document, key, table := table[key], dict)
    if value is None:
        del table[keys[-1]]
    else:
        table[keys[-1]] = value
    return document.with_text(json_text.rewrite(_json_text(document), values, comments=True))


def _pruned(document: Document, *keys: str) -> Document:
    """Remove the tables and lists on this path that hold nothing, not even a comment."""
    if not keys or _at(document, *keys) not in ({}, []):
        return document
    shorter = _with(document, keys, None)
    commented = any(shorter.text.count(s) != document.text.count(s) for s in ("//", "/*", "#"))
    return document if commented else _pruned(shorter, *keys[:-1])


def _with_toml_entry(document: Document, table: str, entry: Values | None) -> Document:
    """Set or remove our table, by the first of two edits that changes no other setting.

    Whole lines spare the comments nearby. Only tomlkit can edit a table that is written inline.
    """
    parsed, newline = _toml(document), document.newline
    _require(document, table, parsed.setdefault(table, {}), dict)
    if entry:
        parsed[table][NAME] = entry
        ours = "\n" * bool(document.text) + tomlkit.dumps({table: {NAME: entry}})
        by_lines = document.text + with_newline(ours, newline)
    else:
        del parsed[table][NAME]
        keys = r"(?:(?:[ \t]*(?:#.*)?\r?\n)*+[ \t]*[^\s#\[].*\n?)*"
        lines = rf"(?m)(?:^\r?\n)?^\[{table}\.{NAME}(?:\..*)?\].*\n?{keys}"
        by_lines = re.sub(lines, "", document.text)
    by_tomlkit = parsed.as_string()
    if with_newline(document.text, newline) == document.text:  # tomlkit's own lines end in LF
        by_tomlkit = with_newline(by_tomlkit, newline)
    for text in (by_lines, by_tomlkit):
        with contextlib.suppress(tomllib.TOMLDecodeError):
            if {table: {}} | tomllib.loads(text) == {table: {}} | parsed.unwrap():
                return document.with_text(text)
    message = f"`{table}.{NAME}` cannot be edited without changing other settings"
    raise invalid(document.path, 1, "settings", message, f"Write it as a table, [{table}.{NAME}].")


@dataclass(frozen=True)
class Server:
    """The MCP entry. One that the user adapted, say to start through `uvx`, stays as it is."""

    table: str
    entry: Mapping[str, Any]
    what: str = "the MCP server"

    def found(self, document: Document) -> Values:
        entry = _at(document, self.table, NAME)
        return entry if isinstance(entry, dict) else {}

    def words(self, document: Document) -> list[str]:
        entry = self.found(document)
        given = [entry.get("command") or [], entry.get("args") or []]
        return [str(word) for g in given for word in (g if isinstance(g, list) else [g])]

    def is_in(self, document: Document) -> bool:
        over_http = self.found(document).keys() & {"url", "httpUrl"}
        words = self.words(document)
        a_script = words and "/" in words[0] and not words[0].endswith(f"/{NAME}")
        return bool(over_http or a_script or re.search(r"\bmcp\b", " ".join(words)))

    def added(self, document: Document) -> Document:
        if self.is_in(document):
            return document
        return self._with_entry(document, self.found(document) | {**self.entry})

    def removed(self, document: Document) -> Document:
        return self._with_entry(document, None) if self.is_in(document) else document

    def faults(self, document: Document) -> Iterator[tuple[str, str]]:
        """Yield each reason why the server would not start, with its mend."""
        entry, program = self.found(document), next(iter(self.words(document)), "")
        if entry.get("enabled") is False or entry.get("disabled") is True:
            yield "the MCP server is switched off", "Switch it on there."
        # A relative path or a variable is the client's to resolve.
        if program not in ("", NAME) and program[0] not in ".$" and not shutil.which(program):
            message = f"the MCP server starts with {program}, which is not installed"
            yield message, "Install it, or make the command `passdown`."

    def _with_entry(self, document: Document, entry: Values | None) -> Document:
        if document.path.endswith(".toml"):
            return _with_toml_entry(document, self.table, entry)
        return _pruned(_with(document, (self.table, NAME), entry), self.table)


@dataclass(frozen=True)
class Hook:
    """One command under one event. Some clients list commands, and others groups of them."""

    client: str
    moment: Moment

    @property
    def what(self) -> str:
        return f"the {self.moment.name} hook under {self.moment.event}"

    def _is_ours(self, hook: Any) -> bool:
        words = re.split(r"""[\s;='"()&|]+""", str(json_text.at(hook, "command")))
        named = any(NAME in word for word in words) and {"--hook", self.client} <= {*words}
        flags = {*protocols.arguments(self.client, self.moment.name)}
        return named and all((w in words) == (w in flags) for w in ("--stop", "--at", GUARD))

    def _holds_ours(self, entry: Any) -> bool:
        group = json_text.at(entry, "hooks")
        return any(map(self._is_ours, group if isinstance(group, list) else [entry]))

    def is_in(self, document: Document) -> bool:
        entries = _at(document, "hooks", self.moment.event)
        return isinstance(entries, list) and any(map(self._holds_ours, entries))

    def added(self, document: Document) -> Document:
        keys = ("hooks", self.moment.event)
        entries = [] if _at(document, *keys) is None else _at(document, *keys)
        _require(document, self.moment.event, entries, list)
        if not (ours := [*filter(self._holds_ours, entries)]):
            entries.append(protocols.entry(self.client, self.moment))
        for entry in ours:
            if self.moment.earlier and entry.get("matcher") == self.moment.earlier:
                hooks, renewed = entry.get("hooks", []), {"matcher": self.moment.matcher}
                if others := [hook for hook in hooks if not self._is_ours(hook)]:
                    entry["hooks"] = others  # the user's own keep the matcher that they had
                    entries.append(renewed | {"hooks": [*filter(self._is_ours, hooks)]})
                else:
                    entry |= renewed
        return _with(document, keys, entries)

    def removed(self, document: Document) -> Document:
        if not self.is_in(document):
            return document
        keys, kept = ("hooks", self.moment.event), []
        for entry in _at(document, *keys):
            if not self._holds_ours(entry):
                kept.append(entry)
            elif others := [hook for hook in entry.get("hooks", ()) if not self._is_ours(hook)]:
                kept.append(entry | {"hooks": others})
        return _pruned(_with(document, keys, kept), *keys)


@dataclass(frozen=True)
class Plugin:
    """A whole file of ours. Without its first line, it is the user's and stays as it is."""

    code: str
    what: str = "the plugin"

    def is_in(self, document: Document) -> bool:
        return "--hook" in document.text

    def added(self, document: Document) -> Document:
        if document.text.strip() and not document.text.startswith(_WRITTEN):
            return document
        return document.with_text(with_newline(f"{_WRITTEN}\n{self.code}", document.newline))

    def removed(self, document: Document) -> Document:
        return document.with_text("") if self.is_in(document) else document


class Version:
    """The key that a hooks file's format demands. It goes only when nothing else is left."""

    what = "the format's version"

    def is_in(self, document: Document) -> bool:
        return "version" in settings_of(document)

    def added(self, document: Document) -> Document:
        return document if self.is_in(document) else _with(document, ["version"], 1)

    def removed(self, document: Document) -> Document:
        alone = settings_of(document) == {"version": 1}
        return _with(document, ["version"], None) if alone else document


class ContextFile:
    """AGENTS.md among the files that Gemini reads. Its setting is one name or a list."""

    what = f"{AGENTS} as a context file"
    _KEYS = ("context", "fileName")
    _WITH_DEFAULT = (AGENTS, "GEMINI.md")

    def _names(self, document: Document) -> Any:
        names = _at(document, *self._KEYS)
        return [names] if isinstance(names, str) else names

    def is_in(self, document: Document) -> bool:
        return isinstance(names := self._names(document), list) and AGENTS in names

    def added(self, document: Document) -> Document:
        if (names := self._names(document)) is None:
            return _with(document, self._KEYS, list(self._WITH_DEFAULT))
        _require(document, "fileName", names, list)
        return document if AGENTS in names else _with(document, self._KEYS, [*names, AGENTS])

    def removed(self, document: Document) -> Document:
        """Remove only the list that `added` made. The user's own may have held the name before."""
        if self._names(document) != list(self._WITH_DEFAULT):
            return document
        return _pruned(_with(document, self._KEYS, None), "context")


@dataclass(frozen=True)
class Block:
    """Marked lines in a markdown file. `head` starts a file that is new."""

    what: str
    name: str
    content: str
    head: str = ""

    def is_in(self, document: Document) -> bool:
        return has_block(document, self.name)

    def added(self, document: Document) -> Document:
        start = document if document.text else document.with_text(self.head and self.head + "\n")
        return with_block(start, self.name, self.content)

    def removed(self, document: Document) -> Document:
        if not self.is_in(document):
            return document
        block = with_block(Document(document.path, b""), self.name, "").text.rstrip("\n")
        emptied = with_block(document, self.name, "").text
        newline = document.newline
        before, _, after = emptied.partition(with_newline(block, newline))
        before = before.removesuffix(newline) if before.endswith(newline * 2) else before
        text = before + after.removeprefix(newline)
        return document.with_text("" if with_newline(text) == self.head else text)


Addition = Server | Hook | Plugin | Version | ContextFile | Block
