"""Bring the facts of an earlier import of rules into line with their files.

A reworded rule supersedes its fact. One that is gone retires it, unless it was cut on purpose.
"""

import os
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from passdown.importers.candidates import (
    NEAR,
    NEAR_IN_SECTION,
    Candidate,
    shared,
    supersede,
    words_of,
)
from passdown.importers.item import Item
from passdown.importers.rules.reading import Rule, RuleSource
from passdown.kinds.facts import reading
from passdown.kinds.facts.writing import read_fact
from passdown.services.recall.client_rule_files import OUTSIDE, Page, digest, is_edited, rule_files
from passdown.services.recall.client_rule_files import origin as _origin
from passdown.store.change import Change
from passdown.store.index.records import Record

_REACH = 100  # a rule's new wording is looked for among so many new rules on either side


class Outcome(NamedTuple):
    replaced: list[str]
    dropped: list[str]
    kept: list[str]
    can_cut: list[str]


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
        ended = (r for r in earlier if r.id in reworded or (r.retired and "dropped" in _origin(r)))
        times = Counter(str(_origin(record)["rule"]) for record in ended)
        for name, rule in self._rules.items():
            rule.key = rule.content = f"{name} {times[name]}"

    def finish(self, candidates: Sequence[Candidate], keep_cut: bool) -> Outcome:
        gone: list[Record] = []
        for record in self._live:
            rule = self._rules.get(str(_origin(record)["rule"]))
            before = rule_files(record)
            unseen = [file for file in before if not self._was_looked_at(file)]
            if files := sorted({*unseen, *(rule.origin["files"] if rule else [])}):
                self._set_origin(record, files=files)
                self._widen(record, rule)
            elif before and record.id not in self._awaited:
                gone.append(record)
        successors = _successors(gone, [candidate for candidate in candidates if candidate.new])
        outcome = Outcome([], [], [], list(self._can_cut(candidates)))
        files = [*{file for record in gone for file in rule_files(record)}]
        emptied = set(filter(self._is_emptied, files))
        for record in gone:
            successor = successors.get(record.id)
            if not successor and (
                keep_cut or is_edited(record) or {*rule_files(record)} <= emptied
            ):
                self._set_origin(record, files=[])
                outcome.kept.append(record.id)
            elif not successor:
                self._set_origin(record, files=[], dropped=True)
                self._set(record, {"status": "deprecated"})
                outcome.dropped.append(record.id)
            elif successor.id:  # or else it was refused, and the fact waits for the next import
                self._supersede(record, successor)
                outcome.replaced.append(record.id)
        return outcome

    def _was_looked_at(self, file: str) -> bool:
        """Tell whether this import read the file, or would have if it were still there."""
        source = self._source
        if file in source.was_read:
            return True
        folder = f"{source.stored_name('')}/".lstrip("/")
        if file.startswith(OUTSIDE) != (source.in_repository is None):
            return False
        is_there = os.path.lexists(os.path.join(source.folder, file.removeprefix(folder)))
        return source.is_folder and file.startswith(folder) and not is_there

    def _is_emptied(self, file: str) -> bool:
        if file.startswith(OUTSIDE):
            return file not in self._source.was_read
        return Page(self._store.tree.text(file, follow=True)).is_emptied

    def _set(self, record: Record, fields: dict[str, Any]) -> None:
        if any(record.fields.get(key) != value for key, value in fields.items()):
            self._change.put(read_fact(self._change, record).with_fields(fields))

    def _set_origin(self, record: Record, **fields: Any) -> None:
        # Without it, a fact that was edited here would pass for one that its file has dropped.
        rule = self._rules.get(str(_origin(record)["rule"]))
        words = {"words": digest(rule.body)} if rule else {}
        self._set(record, {"origin": _origin(record) | words | fields})

    def _widen(self, record: Record, rule: Rule | None) -> None:
        """Give a fact with its file's own globs all that some client takes them to cover."""
        if rule and rule.plain_scope and record.fields.get("scope") == rule.plain_scope:
            self._set(record, {"scope": rule.fields["scope"]})

    def _supersede(self, old: Record, successor: Candidate) -> None:
        given = ["scope"]  # by the rule's file
        was_always = "whole" not in _origin(old) and "scope" not in old.fields
        if was_always and isinstance(successor.item, Rule) and not successor.item.is_always:
            given.append("pinned")  # the pin stood for a reach that the rule no longer has
        self._set_origin(old, files=[])
        supersede(self._change, old, successor.path, given)

    def _can_cut(self, candidates: Sequence[Candidate]) -> Iterator[str]:
        """Give the lines of each file whose rules are all facts, whole and with their reach."""
        facts = {
            str(_origin(record)["rule"]): record.fields
            for record in self._live
            if record.recallable and not is_edited(record)
        }
        new = (each.item for each in candidates if each.new and each.id and not each.item.status)
        facts |= {item.origin["rule"]: item.fields for item in new}
        spans: dict[str, list[range]] = defaultdict(list)
        needed = set()
        for name, rule in self._rules.items():
            is_held = name in facts and _reaches(facts[name], rule)
            for file, lines, may_cut in rule.passages:
                spans[file] += [lines] if lines else []
                if not (is_held and may_cut):
                    needed.add(file)
        for file in sorted(spans.keys() - needed):
            joined: list[range] = []
            for span in sorted(spans[file], key=lambda span: span.start):
                follows = joined and joined[-1].stop == span.start
                joined.append(range(joined.pop().start, span.stop) if follows else span)
            yield from [f"{file}:{span.start}-{span.stop - 1}" for span in joined] or [file]


def _reaches(fact: Mapping[str, Any], rule: Rule) -> bool:
    if rule.is_always or fact.get("pinned") is True:
        return fact.get("pinned") is True
    return reading.listed(fact, "scope") in (rule.plain_scope, rule.fields.get("scope"))


def _successors(gone: Sequence[Record], new: Sequence[Candidate]) -> dict[str, Candidate]:
    """Map each fact that has left its files to the new rule that takes its place, if any."""
    by_text = {reading.fingerprint(candidate.item.body): candidate for candidate in new}
    by_file: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in sorted(new, key=lambda candidate: candidate.item.line):
        for file in candidate.item.origin["files"]:
            by_file[file].append(candidate)
    words = {candidate: words_of(candidate.item.body) for candidate in new} if gone else {}
    found: dict[str, Candidate] = {}
    pairs: list[tuple[float, str, Candidate]] = []
    for record in gone:
        own, line = words_of(record.text), _origin(record).get("line")
        if same := by_text.get(reading.fingerprint(record.text)):
            found[record.id] = same  # its heading, its globs or its file's name has changed
        for nearby in (by_file[file] for file in rule_files(record)):
            at = bisect(nearby, line if isinstance(line, int) else 1, key=lambda c: c.item.line)
            for candidate in nearby[max(at - _REACH, 0) : at + _REACH]:
                was_whole, is_whole = "whole" in _origin(record), "whole" in candidate.item.origin
                least = NEAR_IN_SECTION if candidate.item.title == record.title else NEAR
                if is_whole and (was_whole or own <= words[candidate]):
                    found.setdefault(record.id, candidate)
                elif (alike := shared(own, words[candidate])) >= least or was_whole:
                    pairs.append((alike, record.id, candidate))
    used = set(found.values())
    for _, id, candidate in sorted(pairs, key=lambda pair: (-pair[0], pair[1])):
        if id not in found and candidate not in used:
            found[id] = candidate
            used.add(candidate)
    return found
