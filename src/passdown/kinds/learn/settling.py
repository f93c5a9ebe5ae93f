"""Bring the tables and logs in step with the run records."""

from collections.abc import Iterable
from decimal import Decimal

from passdown.kinds.learn import logs
from passdown.kinds.learn.book import Book
from passdown.kinds.learn.layout import FACTS, LOG_NAME
from passdown.kinds.learn.replay import Track, tracks
from passdown.kinds.learn.runs import Run, load_runs
from passdown.kinds.learn.tables import Sheet
from passdown.problems import ConflictError, InvalidError, NotFoundError
from passdown.store.change import Change

_IN_THE_WAY = (ConflictError, InvalidError, NotFoundError)


def put_value(sheet: Sheet, track: Track) -> bool:
    """Make the row say what its runs give. Returns whether it had to change."""
    id, row = track.item[1], track.new_row
    if id in sheet.cells:
        changed = sheet.value(id) != track.value
        if changed:
            sheet.set(id, track.value)
        return changed
    if row is None or sheet.id_fault(id):
        return False
    sheet.add(id, track.value, row.get("fields", {}))
    return True


def settle(change: Change) -> None:
    """One file that cannot be settled is named, and holds up no other."""
    book = Book(change)
    if book.broken:
        change.notices.append(f"Scores were not replayed: {book.broken[0]}")
        return
    # An undo may take away an item's last run, and with it the only record of its base.
    earlier = tracks(load_runs(book.store, change.paths, change.before)[0], book.layout)
    for name in (name for name in book.layout.tables if name != FACTS):
        own = [track for item, track in book.tracks.items() if item[0] == name]
        bases = {
            id: track.base
            for (table, id), track in earlier.items()
            if table == name and (table, id) not in book.tracks
        }
        try:
            if own or bases:
                _settle_table(book, book.sheet(name), own, bases)
        except _IN_THE_WAY as fault:
            change.notices.append(f"Table {name} was not replayed: {fault.message}")
    _settle_logs(book)


def _settle_table(
    book: Book, sheet: Sheet, own: Iterable[Track], bases: dict[str, Decimal]
) -> None:
    for id in bases.keys() & sheet.cells.keys():
        sheet.set(id, bases[id])
    for track in own:
        name, id = track.item
        old = sheet.value(id)
        if track.withdrawn:
            if old == track.base:  # one side took the row back, and the other still had it
                sheet.remove(id)
                book.change.notices.append(f"{name} {id} went with the run that added it.")
        elif put_value(sheet, track):
            was = "missing" if old is None else old
            book.change.notices.append(f"{name} {id} was {was}; its runs give {track.value}.")
    book.save(sheet)


def _settle_logs(book: Book) -> None:
    change, ids = book.change, {run.id for run in book.runs}
    for path in change.paths:
        log = change.read(path) if path.endswith(LOG_NAME) else None
        run = logs.fields_of(log).get("run")
        if log and isinstance(run, str) and run not in ids and logs.is_generated(log):
            book.refuse_if_protected(path)
            change.delete(path)  # an undo brought back the log of a run that is gone
    subjects: dict[str, list[Run]] = {}
    for known in book.runs:
        subjects.setdefault(known.folder(book.layout), []).append(known)
    for folder, runs in subjects.items():
        try:
            logs.write_logs(book, runs, runs)
        except _IN_THE_WAY as fault:
            change.notices.append(f"The logs in {folder} were not settled: {fault.message}")
