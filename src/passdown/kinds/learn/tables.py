"""A score table in its JSON file: find, set, add and remove rows, and keep every other byte."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any

from passdown.formats import json_text
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, NotFoundError, invalid
from passdown.kinds.learn.kind import TIMESTAMP, Table

Location = tuple[str | int, ...]
Bounds = tuple[Decimal, Decimal]

DEFAULT_STEP = (Decimal("0.01"), Decimal("0.05"))
_DECLARED_BOUNDS = ("update_delta_range", "confidence_delta_bounds", "update_delta_bounds")
_MOST_DIGITS = 20


def is_number(value: Any) -> bool:
    """Tell whether it is a number that exact arithmetic can work with."""
    if type(value) not in (int, Decimal):
        return False
    number = Decimal(value)
    return number.is_finite() and abs(number.adjusted()) <= _MOST_DIGITS


def decimals(pair: Sequence[float]) -> Bounds:
    return Decimal(str(pair[0])), Decimal(str(pair[1]))


def step_of(table: Table) -> Bounds:
    return decimals(table.step) if table.step else DEFAULT_STEP


def range_fault(table: Table, id: str, value: Decimal) -> str:
    low, high = decimals(table.range)
    inside = low <= value <= high
    return "" if inside else f"{table.name} {id} is {value}, outside its range of {low} to {high}"


def step_fault(table: Table, id: str, delta: Decimal, bounds: Bounds) -> str:
    if bounds[0] <= abs(delta) <= bounds[1]:
        return ""
    unit = " of its value" if table.relative else ""
    allowed = f"one run may move it by {bounds[0]} to {bounds[1]}"
    return f"{table.name} {id} moves by {delta:+}{unit}, but {allowed}"


def _steps(dotted: str) -> Location:
    return tuple(dotted.split(".")) if dotted else ()


class Sheet:
    """One table as its file has it. A file that does not fit the declaration raises."""

    def __init__(self, table: Table, document: Document | None) -> None:
        if document is None:
            hint = "Create it, or for the kitchen run `passdown init --preset kitchen`."
            raise NotFoundError(f"{table.file}, the file of table {table.name}, is missing", hint)
        self.table, self._document = table, document
        self._root = json_text.load(document.text, document.path)
        self.line = json_text.Lines(document.text)
        self._at = _steps(table.collection)
        self._rows = json_text.at(self._root, *self._at)
        if not isinstance(self._rows, list if table.key else dict):
            shape = "a list" if table.key else "an object"
            where = f"`{table.collection}`" if table.collection else "the file"
            hint = f"Correct the file, or `collection` and `key` in [learn.tables.{table.name}]."
            raise self._fault(self._at, f"{where} must be {shape} for table {table.name}", hint)
        self.cells = self._find_cells()
        at = _steps(table.timestamp or TIMESTAMP)
        self.timestamp = json_text.at(self._root, *at)
        # Where the file keeps its time, if it keeps one.
        self.timestamp_at = at if table.timestamp or self.timestamp is not None else ()

    def _fault(self, location: Location, message: str, hint: str = "") -> InvalidError:
        return invalid(self._document.path, self.line(location), "score-table", message, hint)

    def _find_cells(self) -> dict[str, Location]:
        cells: dict[str, Location] = {}
        for id, location in self._candidates():
            if id in cells:
                lines = f"lines {self.line(cells[id])} and {self.line(location)}"
                raise self._fault(location, f"{id} stands twice, on {lines}", "Keep one row.")
            cells[id] = location
        return cells

    def _candidates(self) -> Iterator[tuple[str, Location]]:
        table = self.table
        for name, row in enumerate(self._rows) if table.key else self._rows.items():
            at = (*self._at, name)
            if table.key:
                keys = [json_text.at(row, key) for key in table.key]
                if not all(type(key) in (str, int) for key in keys):
                    raise self._fault(at, f"each row needs {', '.join(table.key)}")
                yield "/".join(map(str, keys)), (*at, table.field)
            elif table.field != "*":
                yield str(name), (*at, table.field) if table.field else at
            elif isinstance(row, dict):
                numeric = (key for key, value in row.items() if is_number(value))
                yield from ((f"{name}/{key}", (*at, key)) for key in numeric)

    def value(self, id: str) -> Decimal | None:
        """Give the row's score, or None where the row is absent or holds no number."""
        found: Any = json_text.at(self._root, *self.cells[id]) if id in self.cells else None
        return Decimal(found) if is_number(found) else None

    def row(self, id: str) -> Any:
        return json_text.at(self._root, *self._row_at(id))

    def _row_at(self, id: str) -> Location:
        whole_rows = self.table.field not in ("", "*")
        return self.cells[id][:-1] if whole_rows else self.cells[id]

    def set(self, id: str, value: Decimal) -> None:
        *parent, name = self.cells[id]
        json_text.at(self._root, *parent)[name] = value

    def id_fault(self, id: str) -> str:
        """Say why a new row cannot have this id."""
        parts = ["ROW", "FIELD"] if self.table.field == "*" else self.table.key
        given = id.split("/", len(parts) - 1)
        if parts and (len(given) < len(parts) or not all(given)):
            return f"an id in {self.table.name} has the form {'/'.join(parts).upper()}"
        if self.table.field == "*":
            row = self._rows.get(given[0], {})
            if not isinstance(row, dict) or given[1] in row:
                return f"{self.table.name} already has {id}"
        return f"{self.table.name} already has {id}" if id in self.cells else ""

    def add(self, id: str, value: Decimal, fields: dict[str, Any]) -> None:
        table = self.table
        if table.key:
            own = dict(zip(table.key, id.split("/", len(table.key) - 1), strict=True))
            own_fields = own | {table.field: value}
            self._rows.append(own_fields | fields | own_fields)
        elif table.field == "*":
            name, _, key = id.partition("/")
            self._rows.setdefault(name, {})[key] = value
        else:
            self._rows[id] = fields | {table.field: value} if table.field else value
        self.cells = self._find_cells()

    def remove(self, id: str) -> None:
        *parent, name = self._row_at(id)
        del json_text.at(self._root, *parent)[name]
        if self.table.field == "*" and not self._rows[parent[-1]]:
            del self._rows[parent[-1]]
        self.cells = self._find_cells()

    def every_key(self) -> Iterator[tuple[str, str]]:
        """Yield every key in the file as (the id of its row or nothing, a name for it)."""
        ids = {self._row_at(id): id for id in self.cells}

        def walk(value: Any, at: Location, id: str, name: str) -> Iterator[tuple[str, str]]:
            if at in ids:
                id = name = ids[at]
            if name and not (self.table.field == "*" and at and at[:-1] == self._at):
                yield id, name
            if isinstance(value, dict) or at == self._at:
                for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                    yield from walk(item, (*at, key), id, f"{name}.{key}".lstrip("."))

        return walk(self._root, (), "", "")

    @property
    def bounds(self) -> Bounds:
        """Give the file's own bounds, narrowed by those in the settings where both are given."""
        for at in (("metadata", name) for name in _DECLARED_BOUNDS):
            if (own := json_text.at(self._root, *at)) is None:
                continue
            pair = isinstance(own, list) and len(own) == 2 and all(map(is_number, own))
            if not pair or not 0 <= own[0] <= own[1]:
                raise self._fault(at, f"`{at[1]}` must be two sizes, the smaller first")
            low, high = step_of(self.table) if self.table.step else own
            return Decimal(max(low, own[0])), Decimal(min(high, own[1]))
        return step_of(self.table)

    def stamp(self, time: str) -> None:
        holder = self._root
        for step in self.timestamp_at[:-1]:
            holder = holder.setdefault(step, {}) if isinstance(holder, dict) else None
        if self.timestamp_at and isinstance(holder, dict):
            holder[self.timestamp_at[-1]] = time

    def document(self) -> Document:
        return self._document.with_text(json_text.rewrite(self._document.text, self._root))
