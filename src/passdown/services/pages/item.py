"""One record as the pages show it."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from passdown.formats import names
from passdown.formats.text import command_line, one_line
from passdown.services.pages.display import words
from passdown.services.pages.prose import gist, without_opening
from passdown.store.index.records import Record
from passdown.store.kind import PERSONAL, Standing
from passdown.store.store import Store

LONGEST_TEXT = 200_000
_SUMMARIES = ("closure_summary", "description", "rationale")


def url_of(id: str, store_name: str) -> str:
    return f"records/{store_name and f'{store_name.lower()}.'}{names.slug(id)}.html"


class Item:
    """A record, and the page that shows it. A feature subclasses it for its own kinds."""

    template = "record.html"  # a feature's own extends this one
    has_text = True  # else its text is only there to be searched
    keeps_its_file = True  # else the record at its path changes over time
    always_captioned = False  # else its noun shows only in a list of every kind

    def __init__(self, record: Record, store: Store) -> None:
        self.record, self.store = record, store
        self.store_name = PERSONAL if os.path.isabs(record.path) else store.name
        self.url = url_of(record.id, self.store_name)
        self.cut_at = LONGEST_TEXT if len(record.text) > LONGEST_TEXT else None  # on its page

    @cached_property
    def standing(self) -> Standing:
        return self.store.standing(self.record)

    @cached_property
    def labels(self) -> list[str]:
        return ["retired" if word == "deprecated" else word for word in self.standing.words]

    @cached_property
    def retired(self) -> bool:
        return self.store.is_retired(self.record)

    @property
    def offers(self) -> Sequence[str]:
        """Return the names of the actions that a person may take on it now."""
        return ()

    @property
    def values(self) -> dict[str, object]:
        """Return what the forms of those actions start with, by the name of the field."""
        return {}

    @property
    def basis(self) -> list[object]:
        """List all that a person's decision on it rests on. Only a project's labels do."""
        labels = [] if self.store_name else self.standing.text
        return [self.record.path, self.record.text, self.record.fields, labels]

    @property
    def stamp(self) -> str:
        return names.short_hash(ascii(self.basis), 16)

    @property
    def authors(self) -> list[str]:
        return [self.record.author] if self.record.author else []

    def command(self, typed: str) -> str:
        """Write a command line on this record, from one such as `show` or `edit ID --text TEXT`."""
        start, _, options = typed.partition(" ID")
        options += f" {self.store.context.option}"
        return command_line(f"passdown {start}", self.record.id, options=options.strip())

    @property
    def noun(self) -> str:
        """Return what a person calls this sort of record."""
        return self.record.kind

    def caption(self, mixed: bool) -> object:
        """Give the word that opens its details in a list, which may be `mixed` from every kind."""
        return words(self.noun) if mixed or self.always_captioned else ""

    @property
    def opening(self) -> object:
        """Return the text that its gist comes from, where no field sums it up."""
        return self.body(4000) if self.has_text else ""

    @property
    def verbatim(self) -> str:
        """Return what its page shows in place of its text, where that is not markdown."""
        return ""

    def body(self, most: int) -> str:
        return without_opening(self.record.text[:most], self.record.title, self.record.author)

    @property
    def gist(self) -> str:
        """Return a line that says more than the title, or nothing."""
        record = self.record
        options = [*map(record.fields.get, _SUMMARIES), self.opening]
        line = gist(next((text for text in options if text and isinstance(text, str)), ""))
        if record.title.endswith("…") and line.startswith(start := record.title[:-1].rstrip()):
            line = f"…{line.removeprefix(start)}"
        return "" if line.rstrip(".") == gist(record.title).rstrip(".") else one_line(line, 220)

    def tables(self, key: str) -> list[dict[str, Any]]:
        """List the tables in a field that may hold one or a list of them."""
        value = self.record.fields.get(key)
        return [v for v in (value if isinstance(value, list) else [value]) if isinstance(v, dict)]
