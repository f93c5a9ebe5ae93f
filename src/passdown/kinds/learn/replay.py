"""Compute scores: each is its recorded base plus its live runs, in (time, id) order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from functools import cached_property
from typing import NamedTuple

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, NotFoundError, Problem, error
from passdown.kinds.learn.kind import FACTS, LOG_NAME, RUN, TABLE_KEY, Table, layout_of
from passdown.kinds.learn.runs import Item, Run, RunPart, from_record, item_of
from passdown.kinds.learn.tables import Bounds, Sheet, decimals, step_of
from passdown.store.change import Change
from passdown.store.store import Store

Reader = Callable[[str], Document | None]
FACT_START = Decimal("0.50")
_TRIALS_BEHIND_A_SCORE = 20
# Rounding towards the old value keeps a share within its bounds, and its digits from piling up.
_SHARE = Context(prec=4, rounding=ROUND_DOWN)


def moved(table: Table, old: Decimal, delta: Decimal) -> tuple[Decimal, bool]:
    """Give the new value, and whether it stopped at an edge of the range."""
    change = _SHARE.multiply(abs(old), delta).normalize() if table.relative else delta
    if not change:
        return old, False
    low, high = decimals(table.range)
    new = old + change
    if low <= new <= high:
        return new, False
    return min(max(new, low), high) + (new - new), True  # the sum keeps the decimal places


def delta_from_trials(
    table: Table, old: Decimal, successes: int, failures: int, bounds: Bounds
) -> Decimal:
    """Give the delta that moves a score towards its observed rate of success, within the bounds.

    The old value counts as twenty earlier trials.
    """
    (low, high), trials = decimals(table.range), successes + failures
    pull = (successes * (high - low) - trials * (old - low)) / (trials + _TRIALS_BEHIND_A_SCORE)
    if not pull:
        return Decimal(0)
    unit = bounds[0] or bounds[1] / 5
    size = (abs(pull) / unit).to_integral_value(ROUND_HALF_UP) * unit if unit else unit
    finest = min(unit, bounds[1], key=lambda step: int(step.as_tuple().exponent))
    return min(max(size, unit), bounds[1]).quantize(finest) * (1 if pull > 0 else -1)


class Move(NamedTuple):
    run: Run
    step: RunPart


@dataclass(frozen=True)
class Step:
    """One point in a score's past. `event` is `applied` or `rolled_back`."""

    time: str
    event: str
    run: str
    subject: str
    revision: str
    old: Decimal | None  # None before a row was added
    new: Decimal | None  # None once it was taken back
    evidence_count: int


class Track:
    """One item, and every run that was ever applied to it."""

    def __init__(self, table: Table, id: str, moves: list[Move]) -> None:
        self.table, self.item, self.moves = table, (table.name, id), moves
        self.live = [move for move in moves if move.run.status == "applied"]

    @cached_property
    def base(self) -> Decimal:
        """Give the value before any run. Each run records it, so no undo can lose it."""
        return (self.live or self.moves[-1:])[0].run.base(self.item)

    @cached_property
    def value(self) -> Decimal:
        return self._replay(self.live)

    @property
    def new_row(self) -> RunPart | None:
        """Give the step that added the row, if a run did."""
        adding = (move.step for move in (*self.live, *self.moves[::-1]) if "value" in move.step)
        return next((step for step in adding if step["value"] == self.base), None)

    @property
    def withdrawn(self) -> bool:
        """Tell whether a run added the row, and no live run needs it any more."""
        return not self.live and self.new_row is not None

    def _replay(self, moves: list[Move]) -> Decimal:
        value = moves[0].run.base(self.item) if moves else self.base
        for move in moves:
            value = moved(self.table, value, Decimal(move.step.get("delta", 0)))[0]
        return value

    def history(self) -> Iterator[Step]:
        """Yield the value after each apply and each rollback, oldest first."""
        events = [
            (max(move.run.time(event), move.run.time("applied")), move.run.id, event, move)
            for move in self.moves
            for event in ("applied", "rolled_back")
            if event in move.run.data
        ]
        live: list[Move] = []
        for *_, event, move in sorted(events, key=lambda found: found[:3]):
            if not live:
                value = move.run.base(self.item)
            old = None if "value" in move.step and event == "applied" and not live else value
            if event == "applied":
                live.append(move)
                value = moved(self.table, value, Decimal(move.step.get("delta", 0)))[0]
            else:
                live.remove(move)
                value = self._replay(live) if live else move.run.base(self.item)
            run, new = move.run, value if live or self.new_row is None else None
            revision, evidence = run.data[event]["revision"], move.step["evidence_count"]
            yield Step(run.time(event), event, run.id, run.subject, revision, old, new, evidence)

    def write_to(self, sheet: Sheet) -> bool:
        """Make the row say what its runs give, and tell whether it had to change."""
        id, row = self.item[1], self.new_row
        if id in sheet.cells and self.withdrawn:
            sheet.remove(id)
        elif id in sheet.cells and sheet.value(id) != self.value:
            sheet.set(id, self.value)
        elif row and self.live and not sheet.id_fault(id):
            sheet.add(id, self.value, row.get("fields", {}))
        else:
            return False
        return True


class Scoreboard:
    """The runs, their replay and the tables, as one version of the files has them.

    `read` gives that version, and `changed` the paths in which it may differ from the index.
    """

    def __init__(
        self, store: Store, read: Reader | None = None, changed: Sequence[str] = (), only: str = ""
    ) -> None:
        self.store, self.layout, self.read = store, layout_of(store), read or store.tree.read
        self._sheets: dict[str, Sheet] = {}
        fresh = set(filter(self._is_run, changed))
        self.runs = [run for run in self._indexed(only) if run.path not in fresh]
        self.broken = [p for p in store.index.problems() if self._is_run(p.path)]
        self.broken = [problem for problem in self.broken if problem.path not in fresh]
        for path in sorted(fresh):
            try:
                if (document := self.read(path)) and document.data:
                    self.runs.append(Run.read(document))
            except InvalidError as fault:
                self.broken += fault.problems
        self.replay()

    def _is_run(self, path: str) -> bool:
        return path.rpartition("/")[0] == self.layout.runs and path.endswith(".json")

    def _indexed(self, table: str) -> Iterator[Run]:
        """Give the readable runs on disk: all, or those with a step in one table."""
        index, names = self.store.index, self.store.tree.names(self.layout.runs)
        found = index.with_key(TABLE_KEY, table) if table else index.of_kind(RUN.name)
        if not table and len({r.path for r in found}) != sum(n.endswith(".json") for n in names):
            index.mend()  # a run that a damaged index hid would change a score
            found = index.of_kind(RUN.name)
        return map(from_record, found)

    def replay(self) -> None:
        moves: dict[Item, list[Move]] = {}
        applied = (run for run in self.runs if "applied" in run.data)
        for run in sorted(applied, key=lambda run: (run.time("applied"), run.id)):
            for step in (step for step in run.steps if step["table"] in self.layout.tables):
                moves.setdefault(item_of(step), []).append(Move(run, step))
        tables = self.layout.tables
        self.tracks = {item: Track(tables[item[0]], item[1], moves[item]) for item in moves}

    def tracks_of(self, name: str) -> dict[str, Track]:
        return {id: track for (table, id), track in self.tracks.items() if table == name}

    def sheet(self, name: str) -> Sheet:
        if name not in self.layout.tables:
            hint = f"Declare [learn.tables.{name}] in passdown.toml, or discard the run."
            raise NotFoundError(f"there is no table {name!r} any more", hint)
        if name not in self._sheets:
            table = self.layout.tables[name]
            self._sheets[name] = Sheet(table, self.read(table.file))
        return self._sheets[name]

    def written(self, item: Item) -> Decimal | None:
        """Give an item's value in its table's file, or for a fact the value that its runs give."""
        if item[0] != FACTS:
            return self.sheet(item[0]).value(item[1])
        return self.tracks[item].value if item in self.tracks else FACT_START

    def out_of_step(self, track: Track) -> Problem | None:
        """Report a value in a table's file that is not the one that its runs give."""
        (name, id), written = track.item, self.written(track.item)
        if track.withdrawn or written == track.value:
            return None
        message = f"{name} {id} is {'missing' if written is None else written}"
        message += f", but its runs give {track.value}"
        line = self.sheet(name).line(self.sheet(name).cells.get(id, ()))
        hint = f"Run `passdown resolve` to put {track.value} back."
        return error(track.table.file, line, "out-of-step", message, hint)


class LearningState(Scoreboard):
    """The scoreboard of one write."""

    def __init__(self, change: Change) -> None:
        super().__init__(change.store, change.read, change.paths)
        self.change, self.notify = change, change.notices.append

    def by_subject(self) -> dict[str, list[Run]]:
        """Group the runs by the folder of their logs."""
        groups: dict[str, list[Run]] = {}
        for run in self.runs:
            groups.setdefault(run.folder(self.layout), []).append(run)
        return groups

    def siblings(self, run: Run) -> list[Run]:
        return self.by_subject().get(run.folder(self.layout), [])

    def find(self, id: str) -> Run:
        """Find a run by its id, its path, or a revision that it made."""
        for run in self.runs:
            revisions = (run.data.get(e, {}).get("revision") for e in ("applied", "rolled_back"))
            if id in (run.id, run.path, *revisions):
                return run
        if broken := [p for p in self.broken if p.path.endswith(f"/{id}.json")]:
            raise InvalidError(f"the record of {id} cannot be read", broken[0].hint, broken)
        if id.endswith(LOG_NAME):
            hint = "Edit a hand-written log yourself. For runs' ids, run `passdown learn runs`."
            raise NotFoundError(f"{id} is a log, not a run", hint)
        return self.find(self.store.find(id, RUN.name).id)

    def require_every_run(self) -> None:
        if self.broken:
            message = "values cannot be replayed while a run's record is unreadable"
            raise InvalidError(message, self.broken[0].hint or "Run `passdown check`.", self.broken)

    def bounds(self, name: str) -> Bounds:
        return step_of(self.layout.tables[name]) if name == FACTS else self.sheet(name).bounds

    def save(self, sheet: Sheet) -> None:
        self.put(sheet.document())
        for table in self.layout.tables_in(sheet.table.file):  # tables may share a file
            self._sheets.pop(table.name, None)

    def save_run(self, run: Run) -> None:
        self.put(run.document(self.change.read(run.path)))

    def refuse_if_protected(self, path: str) -> None:
        if (folder := self.layout.protected_by(path)) is not None:
            hint = "Choose another place for it under [learn] in passdown.toml."
            raise NotFoundError(f"{path} lies in the protected path {folder or '.'}", hint)

    def put(self, document: Document) -> None:
        """Add a file to the change, unless its path is protected."""
        self.refuse_if_protected(document.path)
        self.change.put(document)
