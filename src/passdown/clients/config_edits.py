"""The things that set-up puts into files which are otherwise the user's.

Each has `what`, `is_in`, `added` and `removed`. Adding it twice changes nothing, and removing it
spares the rest.
"""

import contextlib
import copy
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from passdown.clients import protocols
from passdown.clients.protocols import GUARD, Moment
from passdown.formats import json_text
from passdown.formats.document import Document
from passdown.formats.marked import has_block, with_block
from passdown.formats.problems import InvalidError, invalid
from passdown.formats.text import line_at, with_newline

NAME = "passdown"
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
        return tomlkit.parse(_toml_text(document))
    except TOMLKitError as cause:
        line = getattr(cause, "line", 1)
        raise invalid(document.path, line, "settings", f"invalid TOML: {cause}") from None


def _toml_text(document: Document) -> str:
    """Return the text to edit, with LF if the file is all CRLF: tomlkit adds lines with LF."""
    plain = with_newline(document.text)
    return plain if with_newline(plain, document.newline) == document.text else document.text


def _edited(document: Document, edit: Callable[[Any], None]) -> Document:
    if document.path.endswith(".toml"):
        parsed = _toml(document)
        edit(parsed)
        text = parsed.as_string()
        converted = _toml_text(document) != document.text
        return document.with_text(with_newline(text, document.newline) if converted else text)
    old = settings_of(document)
    edit(new := copy.deepcopy(old))
    if new == old:
        return document
    return document.with_text(json_text.rewrite(_json_text(document), new, comments=True))


def _member(document: Document, holder: Any, key: str, empty: Any) -> Any:
    """Return the object or list under a key, made if it is missing."""
    if holder.get(key) is None:
        holder[key] = empty
    if not isinstance(holder[key], type(empty)):
        line = line_at(document.text, max(document.text.find(key), 0))
        wanted = "a list" if empty == [] else "a table of names and values"
        raise invalid(document.path, line, "settings", f"`{key}` must be {wanted}")
    return holder[key]


def _without_empty(document: Document, *keys: str) -> Document:
    """Remove the tables on this path that hold nothing, not even a comment."""
    if not keys or json_text.at(settings_of(document), *keys) not in ({}, []):
        return document
    pruned = _edited(document, lambda values: json_text.at(values, *keys[:-1]).pop(keys[-1]))
    commented = any(pruned.text.count(s) != document.text.count(s) for s in ("//", "/*", "#"))
    return document if commented else _without_empty(pruned, *keys[:-1])


@dataclass(frozen=True)
class Server:
    """The MCP entry. One that the user adapted, say to start through `uvx`, stays as it is."""

    table: str
    entry: Mapping[str, Any]
    what: str = "the MCP server"

    def found(self, document: Document) -> Values:
        entry = json_text.at(settings_of(document), self.table, NAME)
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
        def add(values: Any) -> None:
            _member(document, values, self.table, {})[NAME] = self.found(document) | {**self.entry}

        if self.is_in(document):
            return document
        if document.path.endswith(".toml"):
            # A table at the end parts no comment from its key. An inline table cannot take one.
            gap = document.newline if document.text else ""
            appended = document.with_text(document.text + gap + self._as_toml(document))
            with contextlib.suppress(ValueError):
                tomllib.loads(appended.text)
                return appended
        return _edited(document, add)

    def _as_toml(self, document: Document) -> str:
        return with_newline(tomlkit.dumps({self.table: {NAME: dict(self.entry)}}), document.newline)

    def removed(self, document: Document) -> Document:
        ending = document.newline + self._as_toml(document)
        if document.path.endswith(".toml") and document.text.endswith(ending):
            return document.with_text(document.text.removesuffix(ending))
        if not self.is_in(document):
            return document
        edited = _edited(document, lambda values: values[self.table].pop(NAME))
        edited = _without_empty(edited, self.table)
        return self._cut_out(document, edited) if document.path.endswith(".toml") else edited

    def _cut_out(self, document: Document, edited: Document) -> Document:
        """Cut just the table's lines if possible. Tomlkit would take the comments below it too."""
        keys = r"(?:(?:[ \t]*(?:#.*)?\r?\n)*+[ \t]*[^\s#\[].*\n?)*"
        table = rf"(?m)(?:^\r?\n)?^\[{self.table}\.{NAME}(?:\..*)?\].*\n?{keys}"
        cut = document.with_text(re.sub(table, "", document.text))
        with contextlib.suppress(InvalidError):
            if settings_of(_without_empty(cut, self.table)) == settings_of(edited):
                return cut
        return edited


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
        entries = json_text.at(settings_of(document), "hooks", self.moment.event)
        return isinstance(entries, list) and any(map(self._holds_ours, entries))

    def added(self, document: Document) -> Document:
        def add(values: Values) -> None:
            events = _member(document, values, "hooks", {})
            entries = _member(document, events, self.moment.event, [])
            if not (ours := [*filter(self._holds_ours, entries)]):
                entries.append(protocols.entry(self.client, self.moment))
            for entry in filter(self._is_outdated, ours):
                hooks, renewed = entry.get("hooks", []), {"matcher": self.moment.matcher}
                if others := [hook for hook in hooks if not self._is_ours(hook)]:
                    entry["hooks"] = others  # the user's own keep the matcher that they had
                    entries.append(renewed | {"hooks": [*filter(self._is_ours, hooks)]})
                else:
                    entry |= renewed

        return _edited(document, add)

    def _is_outdated(self, entry: Values) -> bool:
        return bool(self.moment.earlier) and entry.get("matcher") == self.moment.earlier

    def removed(self, document: Document) -> Document:
        def remove(values: Values) -> None:
            entries = values["hooks"][self.moment.event]
            for entry in list(filter(self._holds_ours, entries)):
                entry["hooks"] = [h for h in entry.get("hooks", ()) if not self._is_ours(h)]
                if not entry["hooks"]:
                    entries.remove(entry)

        if not self.is_in(document):
            return document
        return _without_empty(_edited(document, remove), "hooks", self.moment.event)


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


@dataclass(frozen=True)
class Required:
    """A key that the file's format demands. It goes only when nothing else is left."""

    key: str
    value: Any
    what: str = "the format's version"

    def is_in(self, document: Document) -> bool:
        return self.key in settings_of(document)

    def added(self, document: Document) -> Document:
        return _edited(document, lambda values: values.setdefault(self.key, self.value))

    def removed(self, document: Document) -> Document:
        alone = settings_of(document) == {self.key: self.value}
        return _edited(document, dict.clear) if alone else document


@dataclass(frozen=True)
class Listed:
    """An item in a setting that is one name or a list. `usual` is what it means when unset."""

    what: str
    table: str
    key: str
    item: str
    usual: Sequence[str]

    def _items(self, document: Document) -> Any:
        items = json_text.at(settings_of(document), self.table, self.key)
        return [items] if isinstance(items, str) else items

    def is_in(self, document: Document) -> bool:
        return isinstance(items := self._items(document), list) and self.item in items

    def added(self, document: Document) -> Document:
        def add(values: Values) -> None:
            table, items = _member(document, values, self.table, {}), self._items(document)
            if items is None:
                table[self.key] = [self.item, *self.usual]
            else:
                table[self.key] = items
                _member(document, table, self.key, []).append(self.item)

        return document if self.is_in(document) else _edited(document, add)

    def removed(self, document: Document) -> Document:
        """Remove only the list that `added` made. The user's own may have held the item before."""
        if self._items(document) != [self.item, *self.usual]:
            return document
        edited = _edited(document, lambda values: values[self.table].pop(self.key))
        return _without_empty(edited, self.table)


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


Addition = Server | Hook | Plugin | Required | Listed | Block
