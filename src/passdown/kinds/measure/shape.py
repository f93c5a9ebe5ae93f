"""Read a ledger or a patch, and find what is wrong with its shape."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any
from weakref import WeakKeyDictionary

from passdown.formats import json_text, schema
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, Problem, error, invalid, warning
from passdown.kinds.measure.layout import FIG_PATHS
from passdown.kinds.measure.rows import BASELINES, EVERY_NOUN, GOALS, Location, Row
from passdown.kinds.measure.values import is_number

VERSION = 1


def ledger_schema() -> schema.Schema:
    return schema.packaged("passdown.kinds.measure", "ledger")


@cache
def patch_schema() -> schema.Schema:
    """The ledger's schema with nothing required."""

    def relaxed(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: relaxed(item) for key, item in value.items() if key != "required"}

    return schema.Schema(relaxed(ledger_schema().definition), "patch")


class Parsed:
    """A JSON object with its lines. A newer version, or no object, raises InvalidError."""

    def __init__(self, document: Document) -> None:
        self.path = document.path
        self.data: Row = json_text.load(document.text, self.path)
        self.line = json_text.Lines(document.text)
        if not isinstance(self.data, dict):
            raise invalid(self.path, self.line(()), "bad-type", "the file must hold a JSON object")
        self.untouched: set[int] = set()  # positions of the baselines that a write left alone
        version = self.data.get("version", VERSION)
        if is_number(version) and version > VERSION:
            message = f"version {version} is newer than {VERSION}, the one that Passdown knows"
            hint = "Upgrade Passdown. It never rewrites a newer file."
            raise invalid(self.path, self.line(["version"]), "newer-version", message, hint)

    def follow(self, earlier: "Parsed") -> None:
        """Note the baselines that are as in the sound version that this write replaces.

        A write is refused only for errors that it adds, so its checks pass over those rows.
        """
        pairs = zip(earlier.data[BASELINES], self.data[BASELINES], strict=False)
        self.untouched = {position for position, (was, row) in enumerate(pairs) if was == row}

    @property
    def touched(self) -> Row:
        """The ledger without its untouched baselines."""
        if not self.untouched:
            return self.data
        every = enumerate(self.data[BASELINES])
        return self.data | {BASELINES: [row for n, row in every if n not in self.untouched]}

    def error(self, at: Location, code: str, message: str, hint: str = "") -> Problem:
        return error(self.path, self.line(at), code, message, hint)

    def warning(self, at: Location, code: str, message: str, hint: str = "") -> Problem:
        return warning(self.path, self.line(at), code, message, hint)

    def listed(self, section: str) -> list[Any]:
        return rows if isinstance(rows := self.data.get(section), list) else []

    def rows(self, section: str, *, touched: bool = False) -> Iterator[tuple[Location, Row]]:
        skipped = self.untouched if touched and section == BASELINES else ()
        for position, row in enumerate(self.listed(section)):
            if position not in skipped and isinstance(row, dict):
                yield (section, position), row

    def sound_rows(self, section: str, *, touched: bool = False) -> list[tuple[Location, Row]]:
        """The rows whose shape has no fault."""
        return [
            found for found in self.rows(section, touched=touched) if found[0] not in self.damaged
        ]

    @cached_property
    def damaged(self) -> set[Location]:
        return {at[:2] for at, _ in self.faults()}

    def faults(self, rules: schema.Schema | None = None) -> list[tuple[Location, Problem]]:
        """Each breach of the schema and each repeated id, with its location."""
        return self._faults_under(rules) if rules else self._ledger_faults

    @cached_property
    def _ledger_faults(self) -> list[tuple[Location, Problem]]:
        return self._faults_under(ledger_schema())

    def _faults_under(self, rules: schema.Schema) -> list[tuple[Location, Problem]]:
        locations: list[Location] = []

        def line_of(location: Sequence[str | int]) -> int:
            locations.append(tuple(location))
            return self.line(location)

        problems = []
        if rules.problems(self.touched, self.path, lambda _: 0):  # only the whole has true places
            problems = rules.problems(self.data, self.path, line_of)
        return [*zip(locations, problems, strict=True), *self._repeated_ids(), *self._limits()]

    def _limits(self) -> Iterator[tuple[Location, Problem]]:
        for at, row in self.rows(GOALS):
            if ("max" in row) == ("min" in row):
                message, hint = "a goal needs either `max` or `min`", "Give it one of the two."
                yield at, self.error(at, "goal-limit", message, hint)

    def _repeated_ids(self) -> Iterator[tuple[Location, Problem]]:
        for section, noun in EVERY_NOUN.items():
            ids = [str(row.get("id")) for row in self.listed(section) if isinstance(row, dict)]
            if len(set(ids)) == len(ids):
                continue
            first: dict[str, Location] = {}
            for at, row in self.rows(section):
                if isinstance(id := row.get("id"), str) and first.setdefault(id, at) != at:
                    line = self.line((*first[id], "id"))
                    message = f"the id {id} is also that of the {noun} on line {line}"
                    hint = "Join the two rows, or give one another id."
                    yield at, self.error((*at, "id"), "duplicate-id", message, hint)

    def sound(self, rules: schema.Schema | None = None) -> "Parsed":
        refuse([problem for _, problem in self.faults(rules)])
        return self

    @property
    def lacks_site(self) -> bool:
        return self.path in FIG_PATHS and "site" not in self.data


_PARSED: WeakKeyDictionary[Document, Parsed] = WeakKeyDictionary()


def parsed(document: Document) -> Parsed:
    """One parse for all the checks of a write. It is shared, so never change its `data`."""
    if document not in _PARSED:
        _PARSED[document] = Parsed(document)
    return _PARSED[document]


def refuse(problems: Sequence[Problem]) -> None:
    if problems:
        first = min(problems)
        hint = first.hint or f"Correct line {first.line} of {first.path}."
        raise InvalidError(f"{first.path}:{first.line}: {first.message}", hint, sorted(problems))
