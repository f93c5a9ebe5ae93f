"""Read the optional `passdown.toml`, and find the operator root."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from passdown.formats.document import Document
from passdown.formats.problems import (
    InvalidError,
    NotFoundError,
    UsageError,
    error,
    errors_in,
    invalid,
    warning,
)
from passdown.formats.text import bare_key, line_at, with_newline
from passdown.worktree.git import Git
from passdown.worktree.tree import Tree, after_moves, is_within, join

if TYPE_CHECKING:
    from passdown.formats.problems import Problem

FILE = "passdown.toml"
SETTINGS_FILES = _, _WORKFLOW, _STRIATUM = FILE, "workflow.json", "striatum.toml"
_DOCS = "docs"
DEFAULT_ROOT = f"{_DOCS}/operator"
ROOT_KEY = "operator_docs_root"
MOVES_KEY = "moved"
STORES_KEY = "stores"
CORE_KEYS = (
    *(ROOT_KEY, MOVES_KEY, STORES_KEY),
    *("read_only", "repository_id", "keep_commands", "recall.budget"),
)
# Ignoring a misspelling of one of these would allow a write that the user meant to prevent.
_SAFETY_KEYS = ("read_only", "keep_commands", "facts.approval", "learn.protected", ROOT_KEY)
_SIGNS_OF_MEMORY = {"BRIEF.md", ".runs", "facts", "learning", "plans", "progress", "tracks"}
_PLAIN_LINE = r'\[([\w-]+)\]|([\w-]+) = "([^"\\]*)"'
_SLIPS = {"\u00a0": "Retype the no-break space on that line.", "```": "Remove the code fence."}
_TYPE_NAMES = {str: "text", bool: "true or false", int: "a whole number", dict: "a table"}

Value = TypeVar("Value")


def home() -> str:
    """Find the per-user folder, for personal memory, teams' stores and mirrors."""
    if chosen := os.environ.get("PASSDOWN_HOME"):
        return os.path.realpath(os.path.expanduser(chosen))
    # As platformdirs has it. Every prime asks, and importing that would add a third to its time.
    variable, default = {
        "win32": ("LOCALAPPDATA", "~/AppData/Local"),
        "darwin": ("XDG_DATA_HOME", "~/Library/Application Support"),
    }.get(sys.platform, ("XDG_DATA_HOME", "~/.local/share"))
    folder = os.environ.get(variable) or os.path.expanduser(default)
    return os.path.realpath(os.path.join(folder, "passdown"))


def personal_root() -> str:
    return os.path.join(home(), "memory")


def is_read_only_by_variable() -> bool:
    """Read PASSDOWN_READ_ONLY, and refuse another spelling of it, which would allow writes."""
    meant = "PASSDOWN_READ_ONLY"
    for name in os.environ:
        if name[:8].upper() == meant[:8] and name != meant and bare_key(name) == bare_key(meant):
            raise UsageError(f"the variable {name} has no effect", f"Spell it {meant}.")
    return switched_on(meant)


def switched_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() not in ("", "0", "false", "no", "off")


def _load_toml(tree: Tree, path: str) -> tuple[dict[str, Any], str]:
    document = tree.read(tree.follow(path)) if tree.exists(path) else None
    if document is None:
        return {}, ""
    text = with_newline(document.text)
    if (values := _plain_toml(text)) is not None:
        return values, text
    import tomllib

    try:
        return tomllib.loads(text), text
    except (ValueError, RecursionError) as cause:
        line = re.search(r"at line (\d+)", str(cause))
        number = int(line[1]) if line else line_at(text, len(text.rstrip()))
        hint = "Write text in double quotes, and true or false in lower case."
        hint = hint if "Invalid value" in str(cause) else ""
        written = text.split("\n")[number - 1]
        hint = next((said for sign, said in _SLIPS.items() if sign in written), hint)
        raise invalid(path, number, "settings", f"invalid TOML: {cause}", hint) from None


def _plain_toml(text: str) -> dict[str, Any] | None:
    """Read tables of plain texts, as `attach` writes them. `tomllib` would cost a hook 7 ms."""
    values = table = dict[str, Any]()
    for line in filter(None, text.split("\n")):
        found = line.isprintable() and re.fullmatch(_PLAIN_LINE, line, re.ASCII)
        if found and found[1] and found[1] not in values:
            values[found[1]] = table = {}
        elif found and found[2] and found[2] not in table:
            table[found[2]] = found[3]
        else:
            return None
    return values


class Settings:
    """Keys are dotted, as in `facts.folder`. A wrong value raises InvalidError with its line."""

    def __init__(self, tree: Tree, root: str | None = None) -> None:
        self._tree = tree
        self._followed: dict[str, str] = {}
        self._values, self.text = _load_toml(tree, FILE)
        configured = self._configured_root()
        named = configured if root is None else root
        self.spare_root = self._spare_root() if named is None else None  # no file records it yet
        chosen = self.spare_root or (DEFAULT_ROOT if named is None else named)
        self.root = tree.resolve(chosen.strip())
        if is_within(self.root.lower(), ".striatum"):
            hint = "Choose another folder with --operator-docs-root."
            raise NotFoundError(f"the operator root {chosen} lies in .striatum/", hint)

    def _spare_root(self) -> str | None:
        """Choose another root where the default one holds no memory yet, and would do harm."""
        names: list[str] = []
        with suppress(OSError):
            names = self._tree.names(self._tree.resolve(DEFAULT_ROOT))
        has_pages = any(name.endswith((".md", ".mdx", ".rst", ".html")) for name in names)
        if _SIGNS_OF_MEMORY.intersection(names) or (names and not has_pages):
            return None
        from passdown.worktree import roots

        harm = roots.harm(self._tree, self._tree.resolve(DEFAULT_ROOT))
        if not harm or Git(self._tree.root).left_out([f"{DEFAULT_ROOT}/BRIEF.md"]):
            return None
        return roots.spare_root(self._tree)

    @cached_property
    def moves(self) -> dict[str, str]:
        """The places that the memory has left, each with the one that it went to."""
        moves: dict[str, str] = self.get(MOVES_KEY, {})
        if not all(old and isinstance(new, str) for old, new in moves.items()):
            raise self.invalid(MOVES_KEY, "must give each old path its new one, as text")
        if after_moves(self.root, moves) != self.root:  # it was taken back by hand
            return {}
        return {old: self.confine(MOVES_KEY, new) for old, new in moves.items()}

    @property
    def stores(self) -> dict[str, object]:
        """The team stores by name, each with its address as it is written."""
        return self.get(STORES_KEY, {})

    def former(self, path: str) -> str:
        """Return where a path was before the memory moved."""
        return after_moves(path, {new: old for old, new in reversed(self.moves.items())})

    def carried(self, path: str, data: bytes | None) -> bytes | None:
        """Return an old version of a file as the moves since then would have left it."""
        if data is None or after_moves(path, self.moves) == path:
            return data
        from passdown.worktree.roots import relinked

        return relinked(path, data, self.moves)

    @property
    def run_records(self) -> str:
        """The folder for the records of named runs. It is hidden, so that no scan enters it."""
        return join(self.root, ".runs")

    @property
    def allowed_secrets(self) -> str:
        return join(self.root, ".allowed-secrets")

    @property
    def is_striatum(self) -> bool:
        """Whether the project shows a sign of Striatum. Other tools have a `workflow.json` too."""
        signs = map(self._tree.exists, (_STRIATUM, ".striatum"))
        return any(signs) or self.workflow_root() is not None

    def workflow_root(self) -> str | None:
        return self._foreign_root(_WORKFLOW, "workflow")

    def _configured_root(self) -> str | None:
        if (root := self.workflow_root()) is not None:
            return root
        return self.get(ROOT_KEY, "") or self._foreign_root(_STRIATUM, "striatum")

    def _foreign_root(self, path: str, table: str) -> str | None:
        """Read the root that another tool's file names. Only a file with the key is parsed."""
        try:
            document = self._tree.read(path) if self._tree.exists(path) else None
            if document is None or ROOT_KEY not in document.text:
                return None
        except (InvalidError, NotFoundError):
            return None
        from passdown.formats import json_text

        text = document.text
        values = json_text.load(text, path) if "json" in path else _load_toml(self._tree, path)[0]
        for holder in (values.get(table), values) if isinstance(values, dict) else ():
            if isinstance(holder, dict) and holder.get(ROOT_KEY) is not None:
                if not isinstance(holder[ROOT_KEY], str):
                    line = line_at(text, text.index(ROOT_KEY))
                    raise invalid(path, line, "settings", f"`{ROOT_KEY}` must be text")
                return str(holder[ROOT_KEY])
        return None

    def _value(self, key: str, default: Any) -> Any:
        value: Any = self._values
        for step in key.split("."):
            if not isinstance(value, dict):
                raise self.invalid(key.partition(".")[0], "must be a table")
            if step not in value:
                # Ignoring `read-only`, or `Operator_Docs_Root`, would write where none was wanted.
                if slips := [name for name in value if bare_key(name) == bare_key(step)]:
                    raise self.invalid(slips[0], f"must be spelled `{step}`")
                return default
            value = value[step]
        return value

    def choice(self, key: str, *choices: bool | str) -> bool | str:
        """Read the value, which must be one of the choices. The first is the default."""
        value = self._value(key, choices[0])
        if not isinstance(value, bool | str) or value not in choices:
            spelled = (f'"{c}"' if isinstance(c, str) else str(c).lower() for c in choices)
            raise self.invalid(key, f"must be {' or '.join(spelled)}")
        return value

    def get(self, key: str, default: Value) -> Value:
        """Read the value, which must have the default's type. A list must hold text."""
        value: Value = self._value(key, default)
        wrong_items = isinstance(value, list) and not all(isinstance(item, str) for item in value)
        if type(value) is not type(default) or wrong_items:
            raise self.invalid(key, f"must be {_TYPE_NAMES.get(type(default), 'a list of text')}")
        return value

    def path(self, key: str, default: str) -> str:
        """Read a path, which must be inside the repository."""
        value = self.get(key, "")
        return self.confine(key, value) if value else self.follow(default)

    def folder(self, name: str) -> str:
        """Return the real path of a folder in the operator root."""
        return self.follow(join(self.root, name))

    def follow(self, path: str) -> str:
        """Follow links as `Tree.follow` does, but trust one that already leads to the root."""
        if path not in self._followed:
            parent, _, name = path.rpartition("/")
            beside_root = parent == _DOCS and "." not in name  # a file's target is always checked
            real = join(self._docs, name) if beside_root else path
            self._followed[path] = self._tree.follow(real)
        return self._followed[path]

    @cached_property
    def _docs(self) -> str:
        """Where `docs` leads, if the operator root lies there."""
        with suppress(NotFoundError):
            if (real := self._tree.resolve(_DOCS)) == self.root.rpartition("/")[0]:
                return real
        return _DOCS

    def confine(self, key: str, path: str) -> str:
        try:
            return self._tree.resolve(path.strip())
        except NotFoundError as refusal:
            message = f"{FILE}:{self.line_of(key)}: `{key}`: {refusal.message}"
            raise NotFoundError(message, refusal.hint) from None

    def line_of(self, key: str) -> int:
        offset = 0
        for step in key.split("."):
            found = re.compile(rf"^[^#\n]*?\b{re.escape(step)}\b", re.M).search(self.text, offset)
            offset = found.start() if found else offset
        return line_at(self.text, offset)

    def invalid(self, key: str, complaint: str, hint: str = "") -> InvalidError:
        return invalid(FILE, self.line_of(key), "settings", f"`{key}` {complaint}", hint)

    def unknown_keys(self, known: Iterable[str]) -> Iterator[Problem]:
        """Warn of each key that is no setting. One that is nearly a safety setting is an error."""
        names = set(known)
        for key, value in _strays(self._values, "", names):
            from passdown.formats.names import did_you_mean

            message = f"`{key}` is not a setting, and has no effect"
            if meant := _safety_key_like([key, *(value if isinstance(value, dict) else ())]):
                table, _, name = meant.rpartition(".")
                place = f"under `[{table}]`" if table else "above the first table"
                hint = f"Write `{name}` {place}, or remove the key."
                yield error(FILE, self.line_of(key), "settings", message, hint)
            else:
                hint = did_you_mean(key, sorted(names)).strip()
                yield warning(FILE, self.line_of(key), "settings", message, hint)

    def refuse_unsafe_keys(self, known: Iterable[str]) -> None:
        """Raise InvalidError if a safety setting is misspelt, or stands in the wrong table."""
        for slip in errors_in(self.unknown_keys([*CORE_KEYS, *known])):
            raise invalid(slip.path, slip.line, slip.code, slip.message, slip.hint)


def _safety_key_like(keys: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    typed = [bare_key(key.rpartition(".")[2]) for key in keys]
    for key in _SAFETY_KEYS:
        name = bare_key(key.rpartition(".")[2])
        if any(name in each for each in typed) or get_close_matches(name, typed, cutoff=0.75):
            return key
    return None


def with_values(document: Document | None, values: Mapping[str, Any]) -> Document:
    """Set these keys in the settings file, or with None remove them. Comments and layout stay."""
    import tomlkit

    document = document or Document(FILE, b"")
    parsed = tomlkit.parse(document.text)
    for key, value in values.items():
        *table, name = key.split(".", 1)
        holder: Any = parsed.setdefault(table[0], {}) if table else parsed
        if value is None:
            del holder[name]
        else:
            holder[name] = value
    return document.with_text(tomlkit.dumps(parsed))


def _strays(values: dict[str, Any], prefix: str, known: set[str]) -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        key = prefix + name
        if isinstance(value, dict) and any(other.startswith(key + ".") for other in known):
            yield from _strays(value, key + ".", known)
        elif key not in known:
            yield key, value
