"""Bring the tables and logs in step with the run records."""

from collections.abc import Iterable
from decimal import Decimal

from passdown.formats.problems import ConflictError, InvalidError, NotFoundError
from passdown.kinds.learn import logs
from passdown.kinds.learn.layout import FACTS, LOG_NAME
from passdown.kinds.learn.replay import LearningState, Track, tracks
from passdown.kinds.learn.runs import Run, load_runs
from passdown.kinds.learn.tables import Sheet
from passdown.store.change import Change

_REFUSALS = (ConflictError, InvalidError, NotFoundError)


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
    """Replay the runs into the tables and logs. A file that fails is named and skipped."""
    state = LearningState(change)
    if state.broken:
        change.notices.append(f"Scores were not replayed: {state.broken[0]}")
        return
    # An undo may take away an item's last run, and with it the only record of its base.
    former = load_runs(state.store, change.paths, change.before)[0]
    earlier = tracks(former, state.layout)
    for name in (name for name in state.layout.tables if name != FACTS):
        own = [track for item, track in state.tracks.items() if item[0] == name]
        bases = {
            id: track.base
            for (table, id), track in earlier.items()
            if table == name and (table, id) not in state.tracks
        }
        try:
            if own or bases:
                _settle_table(state, state.sheet(name), own, bases)
        except _REFUSALS as fault:
            change.notices.append(f"Table {name} was not replayed: {fault.message}")
    _settle_logs(state, former)


def _settle_table(
    state: LearningState, sheet: Sheet, own: Iterable[Track], bases: dict[str, Decimal]
) -> None:
    for id in bases.keys() & sheet.cells.keys():
        sheet.set(id, bases[id])
    for track in own:
        name, id = track.item
        old = sheet.value(id)
        if track.withdrawn:
            if old == track.base:  # one side took the row back, and the other still had it
                sheet.remove(id)
                state.notify(f"{name} {id} went with the run that added it.")
        elif put_value(sheet, track):
            was = "missing" if old is None else old
            state.notify(f"{name} {id} was {was}; its runs give {track.value}.")
    state.save(sheet)


def _settle_logs(state: LearningState, former: Iterable[Run]) -> None:
    change, ids = state.change, {run.id for run in state.runs}
    gone = [run for run in former if run.id not in ids]
    latest = [run.latest_log(state.layout) for run in gone]
    for path in [*change.paths, *latest, *(run.log(state.layout) for run in gone)]:
        log = change.read(path) if path.endswith(LOG_NAME) else None
        run = log and log.readable_fields.get("run")
        if log and isinstance(run, str) and run not in ids and logs.is_generated(log):
            state.refuse_if_protected(path)
            change.delete(path)  # an undo left the log of a run that is gone
    subjects: dict[str, list[Run]] = {}
    for known in state.runs:
        subjects.setdefault(known.folder(state.layout), []).append(known)
    for folder, runs in subjects.items():
        try:
            logs.write_logs(state, runs, runs)
        except _REFUSALS as fault:
            change.notices.append(f"The logs in {folder} were not settled: {fault.message}")
