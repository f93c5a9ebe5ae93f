"""Bring the facts of an earlier import of rules into line with their files.

A reworded rule supersedes its fact. One that is gone stays, since cutting it is the point.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from passdown.importers.entries import Entry
from passdown.importers.item import Item
from passdown.importers.rules.finding import OUTSIDE, RuleSource
from passdown.importers.rules.reading import Rule
from passdown.index.records import Record
from passdown.index.words import indexed, split
from passdown.kinds.facts import reading
from passdown.kinds.facts.writing import read_fact, retire
from passdown.services.loaded import rule_files
from passdown.store.change import Change

# The share of its words that a rule has in common with its new wording.
_NEAR, _NEAR_IN_SECTION = 0.6, 0.4
_REACH = 100  # a rule's new wording is looked for among so many new rules on either side


class Outcome(NamedTuple):
    replaced: list[str]
    dropped: list[str]
    can_cut: list[str]


def _origin(record: Record) -> dict[str, Any]:
    return next(iter(reading.tables(record.fields, "origin")), {})


class Update:
    """Make one before the rules are written, which gives them their keys, and `finish` it after."""

    def __init__(self, change: Change, source: RuleSource, items: Sequence[Item]) -> None:
        self._change, self._store, self._source = change, change.store, source
        self._rules = {item.origin["rule"]: item for item in items if isinstance(item, Rule)}
        earlier = [
            record
            for record in self._store.index.each(reading.KIND)
            if "rule" in _origin(record) and "of" not in reading.request_of(record.fields)
        ]
        self._live = [record for record in earlier if not self._store.is_retired(record)]
        # Where a new wording awaits a person or was rejected, the old fact is not gone or changed.
        self._awaited = {
            str(id)
            for record in earlier
            if reading.request_of(record.fields)
            and (not record.retired or _origin(record)["rule"] in self._rules)
            for id in reading.listed(record.fields, "supersedes")
        }
        # A rule that returns to an earlier wording needs a new fact, and so a new key.
        reworded = {id for record in earlier for id in record.keys["supersedes"]}
        times = Counter(str(_origin(r)["rule"]) for r in earlier if r.id in reworded)
        for digest, rule in self._rules.items():
            rule.key = rule.content = f"{digest} {times[digest]}"

    def finish(self, entries: Sequence[Entry]) -> Outcome:
        gone: list[Record] = []
        for record in self._live:
            rule = self._rules.get(str(_origin(record)["rule"]))
            before = rule_files(record)
            unseen = [file for file in before if not self._was_looked_at(file)]
            if files := sorted({*unseen, *(rule.origin["files"] if rule else [])}):
                self._set_files(record, files)
            elif before and record.id not in self._awaited:
                gone.append(record)
        successors = _successors(gone, [entry for entry in entries if entry.new])
        outcome = Outcome([], [], list(self._can_cut(entries)))
        for record in gone:
            if not (successor := successors.get(record.id)):
                self._set_files(record, [])
                outcome.dropped.append(record.id)
            elif successor.id:  # or else it was refused, and the fact waits for the next import
                self._supersede(record, successor)
                outcome.replaced.append(record.id)
        return outcome

    def _was_looked_at(self, file: str) -> bool:
        """Whether this import read the file, or would have if it were still there."""
        source = self._source
        if file in source.was_read:
            return True
        folder = f"{source.stored_name('')}/".lstrip("/")
        if file.startswith(OUTSIDE) != (source.in_repository is None):
            return False
        return source.is_folder and file.startswith(folder) and not source.has(file[len(folder) :])

    def _set_files(self, record: Record, files: list[str]) -> None:
        if files != rule_files(record):
            fact = read_fact(self._change, record)
            self._change.put(fact.with_fields({"origin": _origin(record) | {"files": files}}))

    def _supersede(self, old: Record, successor: Entry) -> None:
        fact = self._change.read(successor.path)
        assert fact
        older = [*reading.listed(fact.fields, "supersedes"), old.id]
        if reading.request_of(old.fields):  # it never took the place of what it supersedes
            older += reading.listed(old.fields, "supersedes")
        kept = {key: old.fields[key] for key in ("pinned", "tags") if key in old.fields}
        self._change.put(fact.with_fields(kept | {"supersedes": older if older[1:] else old.id}))
        retire(self._change, old, successor.path)

    def _can_cut(self, entries: Sequence[Entry]) -> Iterator[str]:
        """Each `FILE` or `FILE:FIRST-LAST` whose rules are all facts that can be recalled."""
        held = {str(_origin(record)["rule"]) for record in self._live if record.recallable}
        held |= {e.item.origin["rule"] for e in entries if e.new and e.id and not e.item.status}
        spans: dict[str, list[range]] = defaultdict(list)
        for digest in held & self._rules.keys():
            for file, lines, _ in filter(lambda p: p.may_cut, self._rules[digest].passages):
                spans[file] += [lines] if lines else []
        for file in sorted(spans):
            joined: list[range] = []
            for span in sorted(spans[file], key=lambda span: span.start):
                follows = joined and joined[-1].stop == span.start
                joined.append(range(joined.pop().start, span.stop) if follows else span)
            yield from [f"{file}:{span.start}-{span.stop - 1}" for span in joined] or [file]


def _words(text: str) -> set[str]:
    return set(split(indexed(text).lower()))


def _shared(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / max(len(one) + len(other), 1)


def _successors(gone: Sequence[Record], new: Sequence[Entry]) -> dict[str, Entry]:
    """For each fact that has left its files, the new rule that takes its place, if any."""
    by_text = {reading.fingerprint(entry.item.body): entry for entry in new}
    by_file: dict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(new, key=lambda entry: entry.item.line):
        for file in entry.item.origin["files"]:
            by_file[file].append(entry)
    words = {entry: _words(entry.item.body) for entry in new} if gone else {}
    found: dict[str, Entry] = {}
    pairs: list[tuple[float, str, Entry]] = []
    for record in gone:
        own, line = _words(record.text), _origin(record).get("line")
        if same := by_text.get(reading.fingerprint(record.text)):
            found[record.id] = same  # its heading, its globs or its file's name has changed
        for nearby in (by_file[file] for file in rule_files(record)):
            at = bisect(nearby, line if isinstance(line, int) else 1, key=lambda e: e.item.line)
            for entry in nearby[max(at - _REACH, 0) : at + _REACH]:
                was_whole, is_whole = "whole" in _origin(record), "whole" in entry.item.origin
                least = _NEAR_IN_SECTION if entry.item.title == record.title else _NEAR
                if is_whole and (was_whole or own <= words[entry]):
                    found.setdefault(record.id, entry)
                elif (alike := _shared(own, words[entry])) >= least or was_whole:
                    pairs.append((alike, record.id, entry))
    used = set(found.values())
    for _, id, entry in sorted(pairs, key=lambda pair: (-pair[0], pair[1])):
        if id not in found and entry not in used:
            found[id] = entry
            used.add(entry)
    return found
