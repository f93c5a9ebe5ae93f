"""The rules for learning's files: each by itself, against the runs, and across a change."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from passdown.formats import times
from passdown.formats.comparison import comparison_key
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, NotFoundError, Problem, error, warning
from passdown.formats.text import one_line
from passdown.kinds.learn import logs, rules
from passdown.kinds.learn.kind import FACTS, LOG, RULES, RUN, TABLE, Table, layout_of
from passdown.kinds.learn.replay import Scoreboard, Track
from passdown.kinds.learn.runs import Item, Run, item_of, moves_nothing
from passdown.kinds.learn.tables import Sheet, range_fault, step_fault, step_of
from passdown.store.index.records import Record
from passdown.store.kind import Versions
from passdown.store.store import Store
from passdown.worktree.settings import FILE

_BY_A_RUN = "Put the old value back, and change it with `passdown learn propose`."


def _timestamp(path: str, line: int, stamp: object) -> Iterator[Problem]:
    if not times.parse_time(stamp):
        said = "missing" if stamp is None else f"{one_line(str(stamp), 40)}, not a time with a zone"
        hint = "The next run that changes this file writes a real one."
        yield warning(path, line, "timestamp", f"the timestamp is {said}", hint)


def check_table(document: Document, store: Store) -> Iterator[Problem]:
    for table in layout_of(store).tables_in(document.path):
        sheet = Sheet(table, document)
        low, high = sheet.bounds
        if low > high:
            message = f"the file's bounds and the `step` of {table.name} leave no room to move"
            yield error(document.path, sheet.line(["metadata"]), "score-table", message)
        if sheet.timestamp_at:
            yield from _timestamp(document.path, sheet.line(sheet.timestamp_at), sheet.timestamp)
        for id, at in sheet.cells.items():
            if (value := sheet.value(id)) is None:
                message = f"{table.name} {id} has no number for its score"
                yield error(document.path, sheet.line(at), "score-table", message)
            elif message := range_fault(table, id, value):
                yield error(document.path, sheet.line(at), "out-of-range", message)


def check_tables_against_runs(records: Sequence[Record], store: Store) -> Iterator[Problem]:
    known = Table._fields[1:]
    for name, given in store.settings.get("learn.tables", dict[str, Any]()).items():
        for key in (f"learn.tables.{name}.{key}" for key in given if key not in known):
            message = f"`{key}` is not a setting, and has no effect"
            hint = f"A table takes: {', '.join(known)}."
            yield warning(FILE, store.settings.line_of(key), "settings", message, hint)
    board = Scoreboard(store)  # of all runs, since only their count shows that the index hides one
    for table in (table for table in layout_of(store).tables.values() if table.file):
        own = board.tracks_of(table.name).values()
        if not store.tree.exists(table.file):
            message = f"the file of table {table.name} is missing"
            yield (error if own else warning)(table.file, 1, "no-table", message)
        with suppress(InvalidError, NotFoundError):  # reported for the file by itself
            yield from filter(None, map(board.out_of_step, own))


def check_table_change(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    before, after = versions.before(path), versions.after(path)
    if before is None:
        return
    if after is None:
        yield error(path, 1, "key-deleted", "a file of scores was deleted", "Restore it.")
        return
    tables, changed = layout_of(store).tables_in(path), list(versions.paths)
    for table in tables:
        old, new = Sheet(table, before), Sheet(table, after)
        then = Scoreboard(store, versions.before, changed, table.name).tracks_of(table.name)
        now = Scoreboard(store, versions.after, changed, table.name).tracks_of(table.name)
        kept, gone = set(new.every_key()), list[str]()
        for id, name in old.every_key():
            # Outside its own rows, a table cannot tell what another in the same file withdrew.
            excused = now[id].withdrawn if id in now else not id and len(tables) > 1
            if (id, name) not in kept and not excused and not name.startswith(tuple(gone)):
                gone.append(f"{name}.")
                hint = "Put it back: keys are added, never deleted."
                line = new.line(new.cells.get(id, ()))
                yield error(path, line, "key-deleted", f"the key {name} was deleted", hint)
        if new.bounds[0] < old.bounds[0] or new.bounds[1] > old.bounds[1]:
            message = f"the bounds of {table.name} were widened"
            yield warning(path, new.line(["metadata"]), "bounds-widened", message)
        for id in new.cells:
            yield from _value_change(old, new, id, then.get(id), now.get(id))


def _value_change(
    old: Sheet, new: Sheet, id: str, then: Track | None, now: Track | None
) -> Iterator[Problem]:
    table, was, value = new.table, old.value(id), new.value(id)
    if value is None or value == was:
        return
    line = new.line(new.cells[id])
    if was is None:
        if now is None and id not in old.cells:
            yield warning(table.file, line, "no-run", f"{table.name} {id} was added with no run")
        return
    if now and not now.withdrawn:
        if value != now.value:
            was = now.value
        elif (then and not then.withdrawn) or now.new_row:
            return
        else:
            value = now.base  # a run does not excuse an edit that came before it
    elif then and value == then.base:
        return  # its runs were undone, which is judged at their records
    if value == was:
        return
    message = f"{table.name} {id} went from {was} to {value} with no run"
    yield error(table.file, line, "no-run", message, _BY_A_RUN)
    delta = (value - was) / abs(was) if table.relative and was else value - was
    if message := step_fault(table, id, Decimal(f"{delta:.6g}"), old.bounds):
        yield error(table.file, line, "out-of-bounds", message, _BY_A_RUN)


def check_run(document: Document, store: Store) -> Iterable[Problem]:
    Run.read(document)  # which raises for any fault
    return ()


def check_run_change(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    old, new = (doc and Run.read(doc) for doc in (versions.before(path), versions.after(path)))
    if old and "applied" in old.data:
        hint = f"Restore it. To reverse it, use {old.command('rollback')}."
        if not new:
            yield error(path, 1, "run-deleted", "the record of an applied run was deleted", hint)
            return
        dropped = old.values("applied").keys() - new.values("applied").keys()
        purged = {item for item in dropped if _is_purged(item, versions, store)}
        revived = (old.status, new.status) == ("rolled_back", "applied")
        if revived or _effect(old, purged) != _effect(new, purged):
            yield error(path, 1, "run-changed", "the record of an applied run was changed", hint)
    elif new and "applied" in new.data:
        for step in (s for s in new.steps if "delta" in s and not moves_nothing(s)):
            table = layout_of(store).tables.get(step["table"])
            document = versions.after(table.file) if table and table.file else None
            if table and (document or table.name == FACTS):
                bounds = Sheet(table, document).bounds if document else step_of(table)
                if message := step_fault(table, step["id"], Decimal(step["delta"]), bounds):
                    yield error(path, 1, "out-of-bounds", message)


def _is_purged(item: Item, versions: Versions, store: Store) -> bool:
    return item[0] == FACTS and not any(versions.after(r.path) for r in store.index.get(item[1]))


def _effect(run: Run, ignored: set[Item]) -> object:
    steps = {item_of(step): (step.get("delta"), step.get("value")) for step in run.steps}
    bases = {item: value["base"] for item, value in run.values("applied").items()}
    return [{item: part[item] for item in part.keys() - ignored} for part in (steps, bases)]


def check_rules(document: Document, store: Store) -> Iterator[Problem]:
    if found := rules.timestamp(document):
        yield from _timestamp(document.path, found[1], found[0])


def check_rules_change(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    before, after = versions.before(path), versions.after(path)
    if before is None:
        return
    hint = "Put it back. Rules are only ever added, with `passdown learn propose`."
    if after is None:
        yield error(path, 1, "append-only", "the rules file was deleted", hint)
        return
    old, new = (Counter(_rule_lines(document)) for document in (before, after))
    for line in old - new:
        message = f"this line was changed or removed: {one_line(line, 100)}"
        yield error(path, 1, "append-only", message, hint)
    for number, rule in rules.bullets(after):
        if rule.text.endswith(":") or rules.DATED.search(rule.text):
            continue
        if comparison_key(rule.text) not in old:
            message = f"a new rule needs its source and date: {one_line(rule.text, 80)}"
            cite = "End it with (source: WHO; 2026-05-17)."
            yield error(path, after.body_line + number, "uncited-rule", message, cite)


def _rule_lines(document: Document) -> Iterator[str]:
    lines = comparison_key(document.body).split("\n")
    return (line for line in lines if line and not line.startswith(("timestamp:", "version:")))


def check_log(document: Document, store: Store) -> Iterator[Problem]:
    """Check a current, hand-written log. Earlier logs are history, and need no correction."""
    if not logs.is_current(document.path) or logs.is_generated(document):
        return
    fields = document.fields
    for key in ("version", "timestamp", "source_files"):
        if key not in fields:
            yield document.warning(key, "missing-field", f"the log has no `{key}`")
    if "timestamp" in fields:
        yield from _timestamp(document.path, document.line_of("timestamp"), fields["timestamp"])
    titles = [section.title for section in document.sections if section.title in logs.SECTIONS]
    if missing := [title for title in logs.SECTIONS if title not in titles]:
        message = f"the log lacks these sections: {', '.join(missing)}"
        yield warning(document.path, document.body_line, "log-sections", message)
    elif list(dict.fromkeys(titles)) != list(logs.SECTIONS):
        message = f"the sections belong in this order: {', '.join(logs.SECTIONS)}"
        yield warning(document.path, document.body_line, "log-sections", message)


def check_log_change(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    before = versions.before(path)
    if before and versions.after(path) is None and not logs.is_generated(before):
        folder = path.rpartition("/")[0].removesuffix("/history")
        if versions.after(logs.archive_path(folder, before)) is None:
            yield error(path, 1, "log-deleted", "a hand-written log was deleted", "Restore it.")


CHECK = {RUN.name: check_run, TABLE.name: check_table, RULES.name: check_rules, LOG.name: check_log}
CHECK_TOGETHER = {TABLE.name: check_tables_against_runs}
CHECK_CHANGE = {
    RUN.name: check_run_change,
    TABLE.name: check_table_change,
    RULES.name: check_rules_change,
    LOG.name: check_log_change,
}
