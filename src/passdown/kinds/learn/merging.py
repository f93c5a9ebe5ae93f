"""Merge run records, score files, rules and logs, then bring them in step with the runs."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from passdown.formats import json_text, times
from passdown.formats.document import Document
from passdown.formats.merge_values import ABSENT, Merger, Path, lone_change, merge_set
from passdown.formats.merging import (
    Merged,
    Side,
    common_start,
    merge_documents,
    merge_json,
    merge_text,
    whole_file_conflict,
)
from passdown.formats.text import split_lines
from passdown.kinds.learn import logs
from passdown.kinds.learn.kind import FACTS, LOG, LOG_NAME, RULES, RUN, TABLE, Table, layout_of
from passdown.kinds.learn.replay import LearningState, Scoreboard
from passdown.kinds.learn.rules import CITED, Rule, bullets, stamped, timestamp, with_rule
from passdown.kinds.learn.runs import EVENTS, STATUSES, Run, item_of
from passdown.kinds.learn.tables import is_number
from passdown.store.change import Change
from passdown.store.store import Store


def _later(*stamps: str) -> str:
    moments = {stamp: times.parse_time(stamp) for stamp in stamps}
    return max(stamps, key=lambda s: (m.timestamp() if (m := moments[s]) else 0, s))


def merge_run(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    sides = [Run.read(side).data if side and side.data else {} for side in (base, ours, theirs)]
    events = set(merge_set(*map(list, sides)))
    if not all(sides[1:]) or ("rolled_back" in events and "applied" not in events):
        what = "a run that one side took back and the other went on with"
        return whole_file_conflict(ours, theirs, prefer, what)
    return merge_json(base, ours, theirs, prefer, partial(_Events().outcome, sides))


class _Events(Merger):
    """Merges a run's record. Where both sides applied the run, the earlier apply stands."""

    def outcome(self, sides: Sequence[Any], winner: Side) -> tuple[Any, list[str]]:
        record, conflicts = super().outcome(sides, winner)
        # One side may have recorded values for a fact whose step the other side purged.
        kept = set(map(item_of, record["steps"]))
        for event in (record[name] for name in EVENTS if "values" in record.get(name, ())):
            values = event["values"]
            event["values"] = [v for v in values if v["table"] != FACTS or item_of(v) in kept]
        return record, conflicts

    def both_changed(self, at: Path, was: Any, mine: Any, other: Any) -> Any:
        kept = [side for side in (mine, other) if side is not ABSENT]
        if at and at[0] in EVENTS:
            return min(kept, key=lambda event: (event["time"], repr(event)))
        if at[:1] == ("done",):
            return min(kept) if at[1:] else self.members(at, (was, mine, other))
        return super().both_changed(at, was, mine, other)


def merge_table(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    documents, scores = (base, ours, theirs), _Scores(layout_of(store).tables_in(ours.path))
    sides: list[Any] = [json_text.load(s.text, s.path) if s and s.data else {} for s in documents]
    return merge_json(base, ours, theirs, prefer, partial(scores.outcome, sides))


class _Scores(Merger):
    """Merges a score file: rows by key, scores by adding both changes, times to the later."""

    def __init__(self, tables: Sequence[Table]) -> None:
        super().__init__()
        self._tables = tables

    def both_changed(self, at: Path, was: Any, mine: Any, other: Any) -> Any:
        if ABSENT in (mine, other):  # a row that one side took back and the other built on
            return other if mine is ABSENT else mine
        if is_number(mine) and is_number(other) and (mine == other or self._is_score(at)):
            both = is_number(was) and mine != other
            return mine + other - was if both else min(mine, other, key=str)
        if all(isinstance(side, str) and times.is_time(side) for side in (mine, other)):
            return _later(mine, other)
        if isinstance(mine, list) and isinstance(other, list):
            return self._rows(at, was if isinstance(was, list) else [], mine, other)
        return super().both_changed(at, was, mine, other)

    def _is_score(self, at: Path) -> bool:
        return any(
            ".".join(at[: -2 if table.field else -1]) == table.collection
            and table.field in ("", "*", *at[-1:])
            for table in self._tables
        )

    def _rows(self, at: Path, *sides: list[Any]) -> Any:
        """Merge a table's rows by key. Another list is a set, unless both sides edited an item."""
        key = next((table.key for table in self._tables if table.collection == ".".join(at)), ())
        keyed = [{"/".join(str(json_text.at(r, k)) for k in key): r for r in s} for s in sides]
        if key and list(map(len, keyed)) == list(map(len, sides)):
            return list(self.members(at, keyed).values())
        was, mine, other = sides
        if not set(map(repr, was)) <= set(map(repr, mine + other)):
            return self.conflict(at, mine, other)
        return merge_set(*sides)


def merge_rules(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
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
        state.notify(f"Scores were not replayed: {state.broken[0]}")
        return
    former = Scoreboard(state.store, change.before, change.paths)
    for name in (name for name in state.layout.tables if name != FACTS):
        with state.store.noting(f"Table {name} was not replayed: "):
            _settle_table(state, former, name)
    _remove_logs_of_lost_runs(state, former.runs)
    for folder, runs in state.by_subject().items():
        with state.store.noting(f"The logs in {folder} were not settled: "):
            logs.write_logs(state, runs, runs)


def _settle_table(state: LearningState, former: Scoreboard, name: str) -> None:
    earlier, tracks = former.tracks_of(name), state.tracks_of(name)
    if not (earlier or tracks):
        return
    sheet = state.sheet(name)
    # An undo may take away an item's last run, and with it the only record of its base.
    for id in (earlier.keys() - tracks.keys()) & sheet.cells.keys():
        sheet.set(id, earlier[id].base)
    for id, track in tracks.items():
        old = sheet.value(id)
        is_own_row = track.withdrawn and old != track.base  # it was added again by hand
        if not is_own_row and track.write_to(sheet):
            now = "no row" if track.withdrawn else track.value
            state.notify(
                f"{name} {id} was {'missing' if old is None else old}; its runs give {now}."
            )
    state.save(sheet)


def _remove_logs_of_lost_runs(state: LearningState, former: Iterable[Run]) -> None:
    """Delete each generated log that an undo left without its run."""
    change, layout, ids = state.change, state.layout, {run.id for run in state.runs}
    gone = [run for run in former if run.id not in ids]
    own = [path for run in gone for path in (run.latest_log(layout), run.log(layout))]
    for path in [*change.paths, *own]:
        log = change.read(path) if path.endswith(LOG_NAME) else None
        run = log and log.readable_fields.get("run")
        if log and isinstance(run, str) and run not in ids and logs.is_generated(log):
            state.refuse_if_protected(path)
            change.delete(path)


MERGE = {RUN.name: merge_run, TABLE.name: merge_table, RULES.name: merge_rules, LOG.name: merge_log}
MISSING_IS_EMPTY = {LOG.name: True}
SETTLE = {RUN.name: settle}
