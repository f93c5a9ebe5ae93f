"""The score tables and the runs, as one Change sees them."""

from decimal import Decimal

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, NotFoundError
from passdown.kinds.learn.layout import FACTS, LOG_NAME, layout_of
from passdown.kinds.learn.replay import FACT_START, tracks
from passdown.kinds.learn.runs import KIND, Item, Run, load_runs
from passdown.kinds.learn.tables import Bounds, Sheet, step_of
from passdown.store.change import Change


class LearningState:
    def __init__(self, change: Change) -> None:
        self.change, self.store, self.layout = change, change.store, layout_of(change.store)
        self.runs, self.broken = load_runs(self.store, change.paths, change.read)
        self._sheets: dict[str, Sheet] = {}
        self.replay()

    def notify(self, notice: str) -> None:
        self.change.notices.append(notice)

    def replay(self) -> None:
        self.tracks = tracks(self.runs, self.layout)

    def find(self, id: str) -> Run:
        """A run by its id, its path, or a revision that it made."""
        for run in self.runs:
            revisions = (run.data.get(e, {}).get("revision") for e in ("applied", "rolled_back"))
            if id in (run.id, run.path, *revisions):
                return run
        if broken := [p for p in self.broken if p.path.endswith(f"/{id}.json")]:
            raise InvalidError(f"the record of {id} cannot be read", broken[0].hint, broken)
        if id.endswith(LOG_NAME):
            hint = "Edit a hand-written log yourself. For runs' ids, run `passdown learn runs`."
            raise NotFoundError(f"{id} is a log, not a run", hint)
        return self.find(self.store.find(id, KIND).id)

    def require_every_run(self) -> None:
        if self.broken:
            message = "values cannot be replayed while a run's record is unreadable"
            raise InvalidError(message, self.broken[0].hint or "Run `passdown check`.", self.broken)

    def sheet(self, name: str) -> Sheet:
        if name not in self.layout.tables:
            hint = f"Declare [learn.tables.{name}] in passdown.toml, or discard the run."
            raise NotFoundError(f"there is no table {name!r} any more", hint)
        if name not in self._sheets:
            table = self.layout.tables[name]
            document = self.change.read(table.file)
            if document is None:
                hint = "Create it, or for the kitchen run `passdown init --preset kitchen`."
                raise NotFoundError(f"{table.file}, the file of table {name}, is missing", hint)
            self._sheets[name] = Sheet(table, document)
        return self._sheets[name]

    def bounds(self, name: str) -> Bounds:
        return step_of(self.layout.tables[name]) if name == FACTS else self.sheet(name).bounds

    def written(self, item: Item) -> Decimal | None:
        """An item's value in its table's file, or for a fact the value that its runs give."""
        if item[0] != FACTS:
            return self.sheet(item[0]).value(item[1])
        return self.tracks[item].value if item in self.tracks else FACT_START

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
