"""What the index holds and is asked for: places of files, the records in them, and scopes."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

PRIORITY_WEIGHTS = {"high": 1.15, "normal": 1.0, "medium": 1.0, "low": 0.87}
_DESCRIBING = ("description", "resource", "scope_ref", "closure_summary")


def normal(name: str) -> str:
    """One spelling for names that differ only in how their accents are stored."""
    return name if name.isascii() else unicodedata.normalize("NFC", name)


class Place(NamedTuple):
    """Files in a folder: those with one name, or with `*.ending`. Hidden ones never count."""

    folder: str
    pattern: str = "*.md"
    deep: bool = False
    skip: tuple[str, ...] = ("readme.md",)
    rare: bool = False  # few projects have the folder, so `.gitattributes` names the file alone

    def taken(self, names: Iterable[str]) -> list[str]:
        """Keep the file names that belong to this place."""
        if self.pattern[0] != "*":
            return [name for name in names if name == self.pattern]
        end, skip = self.pattern[1:], self.skip
        return [
            n for n in names if (low := n.lower()).endswith(end) and low not in skip and n[0] != "."
        ]

    def enters(self, name: str) -> bool:
        return self.deep and name[0] != "." and name != "node_modules"

    def holds(self, path: str) -> bool:
        if self.folder and not path.startswith(self.folder + "/"):
            return False
        *folders, name = path[len(self.folder) :].lstrip("/").split("/")
        return bool(self.taken([name])) and all(map(self.enters, folders))


class Record:
    """One thing that can be listed, shown, searched and exported. A file holds one or many.

    It is no dataclass, since loading those would cost each prompt hook 0.85 of a bare start.
    """

    def __init__(
        self,
        id: str,
        kind: str,
        path: str,
        title: str,
        text: str,
        line: int = 1,  # where `text` starts in the file
        date: str = "",  # ISO 8601; lists are newest first
        status: str = "",
        author: str = "",
        retired: bool = False,  # superseded or deprecated: found only on request
        recallable: bool = False,  # it may be told to an agent unasked
        weight: float = 1.0,  # multiplies the search score
        fields: dict[str, Any] | None = None,
        # Values to find it by. The services know `supersedes` and `undoes` (ids), `tag`,
        # `source` (paths), `scope` and `names` (from globs.py) and `hash` (a short name).
        keys: dict[str, list[str]] | None = None,
        # Anything else in JSON that the kind wants back without parsing the file again.
        data: dict[str, Any] | None = None,
    ) -> None:
        self.id, self.kind, self.path, self.title, self.text = id, kind, path, title, text
        self.line, self.date, self.status, self.author = line, date, status, author
        self.retired, self.recallable, self.weight = retired, recallable, weight
        self.fields, self.keys, self.data = fields or {}, keys or {}, data or {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and vars(self) == vars(other)

    def __repr__(self) -> str:
        return f"Record(**{vars(self)})"

    def titled(self, text: str) -> str:
        """The text, after the title unless it starts with that."""
        start = " ".join(text[:400].split()).lstrip("# ")
        return (
            text
            if start.startswith(self.title.removesuffix("…").lstrip("# "))
            else f"{self.title}: {text.lstrip()}"
        )

    @property
    def with_title(self) -> str:
        return self.titled(self.text)

    @property
    def cues(self) -> list[str]:
        """When it applies, in the words of someone who does not know it yet."""
        when = self.fields.get("when")
        return [cue for cue in (when if isinstance(when, list) else [when]) if isinstance(cue, str)]

    @property
    def heading(self) -> str:
        """What search reads besides the text. It counts as standing over every passage."""
        described = [self.fields.get(key) for key in _DESCRIBING]
        extras = [value for value in described if isinstance(value, str)]
        keys = [*self.keys.get("tag", ()), *self.keys.get("source", ())]
        return "\n".join([self.title, self.id, *extras, *self.cues, *keys])


class Scope(NamedTuple):
    kind: str | None = None
    tag: str | None = None
    retired: bool = False  # whether retired records count
    retired_kinds: Sequence[str] = ()  # the kinds whose retired records count anyway
    recallable: bool = False  # whether only such records count
    key: tuple[str, str] | None = None  # a name and a value that a record must have

    def takes(self, record: Record) -> bool:
        tags = [tag.casefold() for tag in record.keys.get("tag", [])]
        return self.kind in (None, record.kind) and (not self.tag or self.tag.casefold() in tags)
