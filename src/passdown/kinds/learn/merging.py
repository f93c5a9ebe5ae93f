"""Merge run records, score files, rules and logs, then bring them in step with the runs."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any

from passdown.formats import json_text, times
from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT, lone_change, merge_members, merge_set, merge_value
from passdown.formats.merging import (
    Merged,
    Side,
    common_start,
    merge_documents,
    merge_json,
    merge_text,
    one_sided,
    whole_file_conflict,
)
from passdown.formats.problems import ConflictError, InvalidError, NotFoundError
from passdown.formats.text import split_lines
from passdown.kinds.learn import logs
from passdown.kinds.learn.kind import LOG, RULES, RUN, TABLE
from passdown.kinds.learn.layout import FACTS, LOG_NAME, Table, layout_of
from passdown.kinds.learn.replay import LearningState, Track, tracks
from passdown.kinds.learn.rules import CITED, Rule, bullets, stamped, timestamp, with_rule
from passdown.kinds.learn.runs import EVENTS, STATUSES, Run, item_of, load_runs
from passdown.kinds.learn.tables import Sheet, is_number
from passdown.store.change import Change
from passdown.store.store import Store

Outcome = tuple[Any, list[str]]  # a merged value, and the name of each conflict in it
Merge = Callable[[Any, Any, Any, Side | None], Outcome]
_REFUSALS = (ConflictError, InvalidError, NotFoundError)


def _later(*stamps: str) -> str:
    moments = {stamp: times.parse_time(stamp) for stamp in stamps}
    return max(stamps, key=lambda s: (m.timestamp() if (m := moments[s]) else 0, s))


def _value_of(side: Document | None) -> Any:
    return json_text.load(side.text, side.path) if side and side.data else {}


def _merge_json(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, merge: Merge
) -> Merged:
    if clean := one_sided(base, ours, theirs):
        return clean
    old, left, right = map(_value_of, (base, ours, theirs))
    return merge_json(base, ours, theirs, prefer, lambda side: merge(old, left, right, side))


def merge_run(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    """Merge a run's record. Where both sides applied the run, the earlier apply stands."""
    if not (ours.data and theirs.data):
        what = "a run that one side removed and the other went on with"
        return one_sided(base, ours, theirs) or whole_file_conflict(ours, theirs, prefer, what)
    return _merge_json(base, ours, theirs, prefer, _merge_events)


def _merge_events(base: Any, ours: Any, theirs: Any, prefer: Side | None) -> Outcome:
    if not all(isinstance(side, dict) for side in (base, ours, theirs)):
        return (theirs if prefer == "theirs" else ours), ["the whole record"]
    conflicts = []

    def field(key: str, was: Any, mine: Any, other: Any) -> Any:
        both = [side for side in (mine, other) if isinstance(side, dict)]
        if key in EVENTS and was not in (mine, other) and both:
            return min(both, key=lambda event: (str(event.get("time")), repr(event)))
        if key == "done" and both:
            marks = [side if isinstance(side, dict) else {} for side in (was, mine, other)]
            first, second = sorted(marks[1:], key=repr)
            return merge_value(marks[0], first, second)[0]
        value, conflicted = merge_value(was, mine, other, prefer)
        if conflicted:
            conflicts.append(f"the field `{key}`")
        return value

    merged = merge_members(base, ours, theirs, field)
    if "rolled_back" in merged and "applied" not in merged:
        return (theirs if prefer == "theirs" else ours), ["an apply that was rolled back since"]
    return _without_purged_values(merged), conflicts


def _without_purged_values(record: Any) -> Any:
    """Drop the values that one side recorded for a fact whose step the other side purged."""
    try:
        kept = set(map(item_of, record["steps"]))
        for event in (record[name] for name in EVENTS if "values" in record.get(name, ())):
            values = event["values"]
            event["values"] = [v for v in values if v["table"] != FACTS or item_of(v) in kept]
    except (KeyError, TypeError):  # a damaged record, which `check` reports
        pass
    return record


def merge_table(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    tables = layout_of(store).tables_in(ours.path)
    return _merge_json(base, ours, theirs, prefer, _Scores(tables).merge)


class _Scores:
    """Merges a score file: rows by key, scores by adding both changes, times to the later."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables

    def merge(
        self, base: Any, ours: Any, theirs: Any, prefer: Side | None, at: tuple[str, ...] = ()
    ) -> Outcome:
        sides = (base, ours, theirs)
        if repr(theirs) in (repr(base), repr(ours)) or repr(ours) == repr(base):
            return merge_value(*sides)[0], []
        if isinstance(ours, dict) and isinstance(theirs, dict):
            conflicts: list[str] = []

            def member(key: str, was: Any, mine: Any, other: Any) -> Any:
                value, found = self.merge(was, mine, other, prefer, (*at, key))
                conflicts.extend(found)
                return value

            old = base if isinstance(base, dict) else {}
            return merge_members(old, ours, theirs, member), conflicts
        if keyed := self._keyed(sides, at):
            rows, conflicts = self.merge(keyed[0], keyed[1], keyed[2], prefer, at)
            return list(rows.values()), conflicts
        if ABSENT in (ours, theirs):  # a row that one side took back and the other built on
            return (theirs if ours is ABSENT else ours), []
        if is_number(ours) and is_number(theirs) and (ours == theirs or self._is_score(at)):
            both = is_number(base) and ours != theirs
            return (ours + theirs - base if both else min(ours, theirs, key=str)), []
        if all(isinstance(side, str) and times.is_time(side) for side in (ours, theirs)):
            return _later(ours, theirs), []
        value, conflicted = merge_value(base, ours, theirs, prefer)
        return value, [f"the value of `{'.'.join(at)}`"] if conflicted else []

    def _is_score(self, at: tuple[str, ...]) -> bool:
        return any(
            ".".join(at[: -2 if table.field else -1]) == table.collection
            and table.field in ("", "*", *at[-1:])
            for table in self._tables
        )

    def _keyed(self, sides: Sequence[Any], at: tuple[str, ...]) -> list[dict[str, Any]] | None:
        """Give three lists of rows as objects, where each row has a key of its own."""
        lists: list[Any] = [[] if sides[0] is ABSENT else sides[0], *sides[1:]]
        if not all(isinstance(s, list) and all(isinstance(r, dict) for r in s) for s in lists):
            return None
        declared = [table.key for table in self._tables if table.collection == ".".join(at)]
        key = declared[0] if declared else _likely_key([row for side in lists for row in side])
        keyed = [{"/".join(str(row.get(k)) for k in key): row for row in side} for side in lists]
        return keyed if list(map(len, keyed)) == list(map(len, lists)) else None


def _likely_key(rows: list[dict[str, Any]]) -> list[str]:
    """Give the text fields that every row has ahead of its first number, or else anywhere."""
    texts = [key for key in rows[0] if all(isinstance(row.get(key), str) for row in rows)]

    def leads(key: str, row: dict[str, Any]) -> bool:
        return not any(map(is_number, list(row.values())[: list(row).index(key)]))

    return sorted([key for key in texts if all(leads(key, row) for row in rows)] or texts)


def merge_rules(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    if clean := one_sided(base, ours, theirs):
        return clean
    sides = (base or Document(ours.path, b""), ours, theirs)
    was, mine, other = ((timestamp(side) or [""])[0] for side in sides)
    time = lone_change(was, mine, other, _later(mine, other))
    old, left, right = (stamped(side, time) for side in sides)
    if not old.data:  # both sides made the file: all that they share is its start
        old = old.with_text("".join(common_start(split_lines(left.text), split_lines(right.text))))
    text, conflicted = merge_text(old.text, left.text, right.text)
    if conflicted:  # cited rules merge as a set, so only the text around them can conflict
        was, mine, other = (_with_cited_rules(side, []).text for side in (old, left, right))
        text, conflicted = merge_text(was, mine, other, prefer)
    merged = min(ours, theirs, key=lambda side: side.data).with_text(text)
    old_rules, our_rules, their_rules = (
        [rule for _, rule in bullets(side) if CITED.fullmatch(rule.text)] for side in sides
    )
    merged = _without_repeated_sections(merged, ours, theirs)
    merged = _with_cited_rules(merged, merge_set(old_rules, our_rules, their_rules))
    return Merged(merged.data, ["a rule that both sides reworded"] if conflicted else ())


def _without_repeated_sections(merged: Document, *sides: Document) -> Document:
    """Drop the second copy of a section that both sides began. Its rules are added later."""
    lines, seen = list(merged.body_lines), set()
    for section in merged.sections:
        once = all(sum(s.title == section.title for s in side.sections) == 1 for side in sides)
        content = (line.strip() for line in lines[section.content : section.stop])
        only_cited = all(not line or line[-1] == ":" or CITED.fullmatch(line) for line in content)
        if section.title in seen and once and only_cited:
            lines[section.start : section.stop] = [""] * (section.stop - section.start)
        seen.add(section.title)
    return merged.with_body("".join(lines))


def _with_cited_rules(merged: Document, wanted: list[Rule]) -> Document:
    """Give the document with exactly these cited rules, each once and under its own heading."""
    lines, missing = list(merged.body_lines), list(wanted)
    for number, rule in bullets(merged):
        if rule in missing:
            missing.remove(rule)
        elif CITED.fullmatch(rule.text):
            lines[number] = ""
    merged = merged.with_body("".join(lines))
    for rule in missing:
        merged = with_rule(merged, rule)
    return merged


def merge_log(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    """Merge a log, preferring hand-written text, since a generated log can be made again."""
    if clean := one_sided(base, ours, theirs):
        return clean
    sides = sorted((side for side in (ours, theirs) if side.data), key=_age)
    by_hand = [side for side in sides if not logs.is_generated(side)]
    if len(by_hand) < 2:
        return Merged((by_hand or sides)[-1].data)
    if base and len({repr(s.readable_fields.get("timestamp")) for s in (base, *by_hand)}) == 1:
        return merge_documents(base, ours, theirs, prefer)  # two edits of one log
    earlier, newer = by_hand
    return Merged(newer.appended(f"---\n\n{earlier.body.strip()}").data)


def _age(log: Document) -> tuple[str, int, bytes]:
    fields = log.readable_fields
    stage = STATUSES.index(fields["status"]) if fields.get("status") in STATUSES else 0
    return str(fields.get("timestamp", "")), stage, log.data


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
        elif track.write_to(sheet):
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


MERGE = {RUN.name: merge_run, TABLE.name: merge_table, RULES.name: merge_rules, LOG.name: merge_log}
MISSING_IS_EMPTY = {LOG.name: True}
SETTLE = {RUN.name: settle}
