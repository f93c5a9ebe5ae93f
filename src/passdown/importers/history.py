"""Compare items with earlier imports: which are new, changed or gone, and what each one's id is.

Each import adds a receipt with a hash of every record that it took, so that one deleted since does
not come back. A receipt is named after its content, so two never conflict in a merge.
"""

import json
import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from passdown.formats import json_text, names
from passdown.importers.readers.rules import Rule, RuleSource
from passdown.importers.source import Item, Source
from passdown.kinds.facts import reading
from passdown.kinds.facts.kind import FACT
from passdown.kinds.facts.stamping import INHERITED, inherit
from passdown.kinds.facts.writing import read_fact, retire
from passdown.kinds.handoff.kind import PLAN
from passdown.services.recall.client_rule_files import digest, is_edited, origin, rule_files
from passdown.store.change import Change
from passdown.store.index.records import Record, normal
from passdown.store.index.words import indexed, split
from passdown.store.store import Store
from passdown.worktree.tree import join

_HASH_LENGTH = 16
_RECEIPT_LINE = re.compile(rb"(?m)^([0-9a-f]{16}) ([0-9a-f]{16})\b")
_RECEIPT_HEADING = (
    "# Records that `passdown import` took: a hash of each one's name, and of its content.\n"
)
_MOST_LINES = 100_000  # keeps a receipt under the size limit
KINDS = {"fact": FACT, "plan": PLAN}
# The share of its words that a text has in common with its new wording.
_NEAR, _NEAR_IN_SECTION = 0.6, 0.4
_REACH = 100  # a new wording is looked for among so many new items on either side


def _receipts_folder(store: Store) -> str:
    return join(reading.folder(store), ".imported")


def has_receipt(store: Store, format: str) -> bool:
    return any(name.startswith(f"{format}-") for name in store.tree.names(_receipts_folder(store)))


@dataclass(eq=False)
class Candidate:
    """An item and its place in the memory. `id` is empty where it has none, or no longer has."""

    item: Item
    key: str
    digest: str
    new: bool = True
    changed: bool = False  # in the source, after it was imported
    id: str = ""
    path: str = ""
    supersedes: list["Candidate"] = field(default_factory=list)
    superseded: bool = False
    replaces: Record | None = None  # the fact that an earlier version of it became

    @property
    def version(self) -> int:
        return _version(self.replaces) + 1 if self.replaces else 1


def _version(record: Record) -> int:
    number = origin(record).get("version")
    return number if isinstance(number, int) else 1


def _words_of(text: str) -> set[str]:
    return set(split(indexed(text).lower()))


def _shared(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / max(len(one) + len(other), 1)


def _hash(*parts: object) -> str:
    text = json.dumps(parts, ensure_ascii=False, sort_keys=True)
    return names.short_hash(normal(text), _HASH_LENGTH)


def inheritable(fields: Mapping[str, Any]) -> dict[str, str]:
    """Hash each field that a successor may inherit, to tell later whether it is the source's."""
    return {key: _hash(fields[key])[:8] for key in INHERITED if key in fields and key != "type"}


def supersede(change: Change, old: Record, path: str, given: Sequence[str] = ()) -> None:
    """Let the new fact at this path replace an old one, and inherit what its source never gave."""
    fact = change.read(path)
    assert fact
    hashes = inheritable(old.fields)
    as_given = [key for key in hashes if json_text.at(origin(old), "gave", key) == hashes[key]]
    older = [*reading.listed(fact.fields, "supersedes"), old.id]
    if reading.request_of(old.fields):  # it never took the place of what it supersedes
        older += reading.listed(old.fields, "supersedes")
    fact = inherit(change, fact, [old.fields], ["type", *as_given, *given])
    # A rule's file gives it no type, so the old one's is the user's choice.
    kept = {"type": old.fields["type"]} if "rule" in origin(old) and "type" in old.fields else {}
    change.put(fact.with_fields(kept | {"supersedes": older if older[1:] else old.id}))
    retire(change, old, path)


class ImportHistory:
    """What the memory holds of earlier imports, and the names that this one has given out."""

    def __init__(self, source: Source, format: str) -> None:
        self._source, self._format, self._store = source, format, source.store
        self._folder, tree = _receipts_folder(self._store), self._store.tree
        files = (tree.read(join(self._folder, name)) for name in tree.names(self._folder))
        lines = (line for file in files if file for line in _RECEIPT_LINE.findall(file.data))
        self._receipts = {(key.decode(), digest.decode()) for key, digest in lines}
        self._keys = {key for key, _ in self._receipts}
        self._key_of = {digest: key for key, digest in sorted(self._receipts)}
        self._homes: dict[str, Record] = {}
        self._taken: set[str] = set()
        for kind in KINDS.values():
            for record in self._store.index.each(kind.name, text=False):
                self._taken.add(record.id)
                key = str(origin(record).get("key"))
                if _version(record) >= _version(self._homes.get(key, record)):
                    self._homes[key] = record

    def candidates(self, items: Sequence[Item]) -> list[Candidate]:
        candidates = list(self._told_apart(items))
        self._follow_rewordings(candidates)
        return candidates

    def _replaceable(self, candidate: Candidate, home: Record) -> Record | None:
        """Give the fact if the changed item may take its place, which undoes nobody's work."""
        if not candidate.item.kind == home.kind == "fact":
            return None
        old = self._store.find(home.id, home.kind)
        if self._store.is_superseded(old) or "deprecated" in old.fields:
            return None
        alike = _shared(_words_of(old.text), _words_of(candidate.item.body))
        if self._source.in_repository is None and alike < _NEAR_IN_SECTION:
            return None  # it may be another source's file of the same name
        is_as_imported = "words" in origin(old) and not is_edited(old)
        is_withdrawn = candidate.item.status in {"draft", "deprecated"} - {old.status}
        return old if is_as_imported or is_withdrawn else None

    def _follow_rewordings(self, candidates: Sequence[Candidate]) -> None:
        """Let a journal's new entry replace one that it resembles and that has left the file."""
        present = {candidate.key for candidate in candidates}
        new = [candidate for candidate in candidates if candidate.new and not candidate.replaces]
        files = {self._source.label(candidate.item.file) for candidate in new}
        gone = []
        for key, home in self._homes.items():
            is_entry = "part" in origin(home) and str(origin(home).get("file")) in files
            if is_entry and key not in present and not self._store.is_retired(home):
                gone.append(self._store.find(home.id, home.kind))
        successors = _successors(self._source, gone, new)
        for old in gone:
            if (successor := successors.get(old.id)) and not successor.replaces:
                successor.replaces = self._replaceable(successor, old)

    def _told_apart(self, items: Sequence[Item]) -> Iterator[Candidate]:
        hashed = [Candidate(i, _hash(self._format, i.key), _hash(i.content)) for i in items]
        claimed = {each.key for each in hashed if (each.key, each.digest) in self._receipts}
        first: dict[tuple[str, str], Item] = {}
        for candidate in hashed:
            item = candidate.item
            if (same := first.setdefault((candidate.key, candidate.digest), item)) is not item:
                reason = f"it repeats line {same.line} of {same.file}"
                self._source.skip(item.file, item.line, "duplicate", reason)
                continue
            if (candidate.key, candidate.digest) in self._receipts:
                # It may have returned to a version that a later one replaced.
                latest = origin(self._homes[candidate.key]) if candidate.key in self._homes else {}
                candidate.new = False
                candidate.changed = latest.get("digest", candidate.digest) != candidate.digest
            elif candidate.digest in self._key_of:  # moved, or reached by another path
                candidate.key, candidate.new = self._key_of[candidate.digest], False
            else:
                if candidate.key in claimed:  # two different records under one name: both are kept
                    candidate.key = _hash(candidate.key, candidate.digest)
                claimed.add(candidate.key)
                candidate.changed = candidate.key in self._keys
                candidate.new = not candidate.changed and candidate.key not in self._homes
            if home := self._homes.get(candidate.key):
                candidate.id, candidate.path = home.id, home.path
                if candidate.changed and (old := self._replaceable(candidate, home)):
                    candidate.replaces, candidate.new, candidate.changed = old, True, False
            yield candidate

    def add_receipt(self, change: Change, taken: Sequence[Candidate]) -> None:
        lines = sorted({f"{candidate.key} {candidate.digest}\n" for candidate in taken})
        for start in range(0, len(lines), _MOST_LINES):
            text = _RECEIPT_HEADING + "".join(lines[start : start + _MOST_LINES])
            name = f"{self._format}-{names.short_hash(text, 12)}.txt"
            change.put_text(join(self._folder, name), text)

    def place(self, candidate: Candidate) -> None:
        """Give a new candidate its id and path. Only a name that is in use makes them longer."""
        item, store = candidate.item, self._store
        if item.kind == "plan":
            stem, folder = names.slug(item.id or item.title), PLAN.folder(store)
            ends = ["", f"-{candidate.key[:8]}", f"-{candidate.key}"]
        else:
            about = item.name or item.title or item.body[:200]
            stem = names.words(about if item.whole_file else f"{item.id} {about}", 44) or "fact"
            stem, folder = f"{self._format}/{stem}", reading.folder(store)
            version = f"-{candidate.version}" if candidate.replaces else ""
            ends = [f"-{candidate.key[:8]}{version}", f"-{candidate.key}{version}"]
        for end in ends:
            id = f"plan_{stem}{end}" if item.kind == "plan" else stem + end
            path = join(folder, f"{stem}{end}.md")
            if id not in self._taken and not store.tree.exists(path):
                self._taken.add(id)
                candidate.id, candidate.path = id, path
                return
        candidate.new = False  # a file with the whole key is this record, however it was edited


class Update:
    """Brings the facts of an earlier import of rules into line with their files.

    A reworded rule supersedes its fact. One that is gone retires it, unless it was cut on purpose.
    Make one before the rules are written, which gives them their keys, and `finish` it after.
    """

    def __init__(self, change: Change, source: RuleSource, items: Sequence[Item]) -> None:
        self._change, self._store, self._source = change, change.store, source
        self._rules = {item.origin["rule"]: item for item in items if isinstance(item, Rule)}
        earlier = [
            record
            for record in self._store.index.with_key("origin", "rule")
            if "rule" in origin(record) and "of" not in reading.request_of(record.fields)
        ]
        self._live = [record for record in earlier if not self._store.is_retired(record)]
        # Where a new wording awaits a person or was rejected, the old fact is not gone or changed.
        self._awaited = {
            str(id)
            for record in earlier
            if reading.request_of(record.fields)
            and (not record.retired or origin(record)["rule"] in self._rules)
            for id in reading.listed(record.fields, "supersedes")
        }
        # A rule that returns to an earlier wording needs a new fact, and so a new key.
        reworded = {id for record in earlier for id in record.keys["supersedes"]}
        ended = (r for r in earlier if r.id in reworded or (r.retired and "dropped" in origin(r)))
        times = Counter(str(origin(record)["rule"]) for record in ended)
        for name, rule in self._rules.items():
            rule.key = rule.content = f"{name} {times[name]}"

    def finish(self, candidates: Sequence[Candidate], keep_cut: bool) -> dict[str, list[str]]:
        """Settle each earlier fact, and return the ids under the result's name for their fate."""
        gone: list[Record] = []
        for record in self._live:
            rule = self._rules.get(str(origin(record)["rule"]))
            before = rule_files(record)
            unseen = [file for file in before if not self._source.looked_at(file)]
            if files := sorted({*unseen, *(rule.origin["files"] if rule else [])}):
                self._set_origin(record, files=files)
                self._widen(record, rule)
            elif before and record.id not in self._awaited:
                gone.append(record)
        successors = _successors(self._source, gone, [each for each in candidates if each.new])
        fates = defaultdict(list, can_cut=list(self._can_cut(candidates)))
        files = [*{file for record in gone for file in rule_files(record)}]
        emptied = set(filter(self._source.is_emptied, files))
        for record in gone:
            successor = successors.get(record.id)
            may_stay = keep_cut or is_edited(record) or {*rule_files(record)} <= emptied
            if not successor and may_stay:
                self._set_origin(record, files=[])
                fates["kept"].append(record.id)
            elif not successor:
                self._set_origin(record, files=[], dropped=True)
                self._set(record, {"status": "deprecated"})
                fates["dropped"].append(record.id)
            elif successor.id:  # or else it was refused, and the fact waits for the next import
                self._supersede(record, successor)
                fates["replaced"].append(record.id)
        return fates

    def _set(self, record: Record, fields: dict[str, Any]) -> None:
        if any(record.fields.get(key) != value for key, value in fields.items()):
            self._change.put(read_fact(self._change, record).with_fields(fields))

    def _set_origin(self, record: Record, **fields: Any) -> None:
        # Without it, a fact that was edited here would pass for one that its file has dropped.
        rule = self._rules.get(str(origin(record)["rule"]))
        words = {"words": digest(rule.body)} if rule else {}
        self._set(record, {"origin": origin(record) | words | fields})

    def _widen(self, record: Record, rule: Rule | None) -> None:
        """Give a fact with its file's own globs all that some client takes them to cover."""
        if rule and rule.plain_scope and record.fields.get("scope") == rule.plain_scope:
            self._set(record, {"scope": rule.fields["scope"]})

    def _supersede(self, old: Record, successor: Candidate) -> None:
        given = ["scope"]  # by the rule's file
        was_always = "whole" not in origin(old) and "scope" not in old.fields
        if was_always and isinstance(successor.item, Rule) and not successor.item.is_always:
            given.append("pinned")  # the pin stood for a reach that the rule no longer has
        self._set_origin(old, files=[])
        supersede(self._change, old, successor.path, given)

    def _can_cut(self, candidates: Sequence[Candidate]) -> Iterator[str]:
        """Give the lines of each file whose rules are all facts, whole and with their reach."""
        facts = {
            str(origin(record)["rule"]): record.fields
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


def _successors(source: Source, gone: list[Record], new: list[Candidate]) -> dict[str, Candidate]:
    """Map each fact that has left its files to the new rule or entry that takes its place."""
    if not gone:
        return {}
    by_text = {reading.fingerprint(candidate.item.body): candidate for candidate in new}
    by_file: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in sorted(new, key=lambda candidate: candidate.item.line):
        for file in candidate.item.origin.get("files", [source.label(candidate.item.file)]):
            by_file[file].append(candidate)
    words = {candidate: _words_of(candidate.item.body) for candidate in new}
    found: dict[str, Candidate] = {}
    pairs: list[tuple[float, str, Candidate]] = []
    for record in gone:
        own, line = _words_of(record.text), origin(record).get("line")
        if same := by_text.get(reading.fingerprint(record.text)):
            found[record.id] = same  # its heading, its globs or its file's name has changed
        files = rule_files(record) or [str(origin(record)["file"])]
        for nearby in (by_file[file] for file in files):
            at = bisect(nearby, line if isinstance(line, int) else 1, key=lambda c: c.item.line)
            for candidate in nearby[max(at - _REACH, 0) : at + _REACH]:
                was_whole, is_whole = "whole" in origin(record), "whole" in candidate.item.origin
                in_section = "rule" in origin(record) and candidate.item.title == record.title
                least = _NEAR_IN_SECTION if in_section else _NEAR
                if is_whole and (was_whole or own <= words[candidate]):
                    found.setdefault(record.id, candidate)
                elif (alike := _shared(own, words[candidate])) >= least or was_whole:
                    pairs.append((alike, record.id, candidate))
    used = set(found.values())
    for _, id, candidate in sorted(pairs, key=lambda pair: (-pair[0], pair[1])):
        if id not in found and candidate not in used:
            found[id] = candidate
            used.add(candidate)
    return found
