"""What `tidy` finds among facts, and the repeats that it can merge without loss."""

import json
import re
import shlex
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from passdown.formats.text import command_line
from passdown.kinds.facts import duplicates, scopes
from passdown.kinds.facts.approval import screen_dismissal
from passdown.kinds.facts.duplicates import CONTRADICTION, DUPLICATE, Likeness
from passdown.kinds.facts.reading import KIND, examined, is_approved, is_confirmed, request_of
from passdown.kinds.facts.staleness import confirmed_at, long_stale_since
from passdown.kinds.facts.writing import Draft, is_rival, read_fact, retire, with_details
from passdown.store.change import Change
from passdown.store.findings import Finding
from passdown.store.index import globs
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree.seen import REPEATED, STOPPED, by_guard

_NOT_LOST = ("generated", "supersedes", "tags")  # when a copy is retired
_FEWEST_PAUSES = 3  # before a guard counts as always overridden
_HOLDS = "if it still holds"


def findings(store: Store) -> Iterator[Finding]:
    every = store.index.of_kind(KIND)[::-1]
    live = [store.current(r) for r in every if not (request_of(r.fields) or store.is_retired(r))]
    yield from _pairs(live, store)
    is_matched = _matcher(store)
    for fact in live:
        if (weight := store.weights.get(fact.id, 1)) < 1:
            yield _doubted("misled", fact, "Runs reported it as wrong.", f"{weight:.2f}")
        yield from _overridden(fact, store)
        if lost := _lost_places(fact, store, is_matched):
            found = _doubted("orphan", fact, f"Nothing matches {', '.join(lost[:3])}.")
            if lost == fact.keys["source"]:
                verify = command_line("passdown verify", fact.id, options="--source FILE")
                found.otherwise[_HOLDS] = verify
            else:  # a scope that matches nothing casts no doubt on the text
                found.fix = _edit(fact, "--set", "scope=GLOB")
            yield found
        elif (now := store.standing(fact)).is_likely_wrong:
            message = f"Since it was confirmed, {now.gravest.reason}."
            found = _doubted("likely-wrong", fact, message, now.gravest.reason)
            found.otherwise[_HOLDS] = command_line("passdown verify", fact.id)
            yield found
        elif since := long_stale_since(fact, store):
            why = now.gravest.remark
            message = f"Stale since {since:%Y-%m-%d} or before: {why}."
            fix = command_line("passdown verify", fact.id)
            yield _finding("stale", [fact], message, fix, also=str(confirmed_at(fact)))


def _finding(code: str, facts: Sequence[Record], message: str, fix: str, also: str = "") -> Finding:
    basis = sorted(fact.data["state"] + fact.keys["text"][0] for fact in facts)
    ids, texts = [fact.id for fact in facts], [fact.with_title for fact in facts]
    return Finding.of(code, ids, message, fix, texts, [*basis, also])


def _doubted(code: str, fact: Record, message: str, also: str = "") -> Finding:
    """Offer to correct a fact, before anything else."""
    fix = f"passdown remember 'NEW TEXT' --supersedes {shlex.quote(fact.id)}"
    found = _finding(code, [fact], message, fix, also)
    forget = command_line("passdown forget", fact.id, options="--reason WHY")
    found.otherwise = {"if nothing replaces it": forget}
    return found


def _overridden(fact: Record, store: Store) -> Iterator[Finding]:
    """Propose to drop a guard that no run heeded. The fact and its other guards stay."""
    for guard in scopes.guards(fact.fields)[0] if fact.fields.get("block") is not True else ():
        uses = store.seen.uses(fact.id)
        stopped, repeated = (uses.get(by_guard(how, str(guard)), 0) for how in (STOPPED, REPEATED))
        if repeated >= stopped >= _FEWEST_PAUSES:
            rest = [t for t in scopes.guarded(fact.fields, guard.field) if t != guard.text]
            kept = ["--set", f"{guard.field}={json.dumps(rest, ensure_ascii=False)}"]
            fix = _edit(fact, *(kept if rest else ["--unset", guard.field]))
            message = f"It paused {guard} {stopped} times, and each call was repeated anyway."
            yield _finding("overridden", [fact], message, fix, also=str(guard))


def _pairs(live: list[Record], store: Store) -> Iterator[Finding]:
    copies: dict[tuple[str, str], list[Record]] = {}
    for fact in live:
        copies.setdefault((fact.keys["text"][0], repr(fact.keys.get("scope"))), []).append(fact)
    distinct = []
    for same in copies.values():
        kept = max(same, key=lambda fact: (_standing(fact, store), len(fact.fields)))
        distinct.append(kept)
        for copy in (fact for fact in same if fact is not kept):
            found = _pair(kept, copy, "They have the same text.", DUPLICATE)
            found.safe = _loses_nothing(kept, copy, store)
            yield found
    claims = [duplicates.claim(fact.text) for fact in distinct]
    for first, second in duplicates.likely_pairs(claims):
        older, newer = distinct[first], distinct[second]
        alike = duplicates.compare(claims[first], claims[second])
        if alike and is_rival(older.data.get("scope", ()), newer.data.get("scope", ())):
            yield _judged(older, newer, alike, store)


def _standing(fact: Record, store: Store) -> tuple[bool, ...]:
    """Rank a fact: confirmed by a person, then pinned by one, then pinned by an agent."""
    vouched = is_approved(fact.data["state"], store) or is_confirmed(fact.fields)
    return vouched, fact.keys.get("pin") == ["person"], bool(fact.keys.get("pin"))


def _judged(older: Record, newer: Record, alike: Likeness, store: Store) -> Finding:
    """Propose to keep what a person stands behind, and else the newer, or the fuller duplicate."""
    is_duplicate = alike.code == DUPLICATE
    kept, dropped = sorted(
        (newer, older),
        key=lambda fact: (_standing(fact, store), len(fact.text) * is_duplicate),
        reverse=True,
    )
    share = f"They share {alike.share:.0%} of their words."
    message = share if is_duplicate else f"They differ in {alike.difference}."
    found = _pair(kept, dropped, message, alike.code)
    if duplicates.says_more(duplicates.claim(dropped.text), duplicates.claim(kept.text), alike):
        found.otherwise = {"if the first says all that holds": found.fix}
        found.fix = command_line("passdown show", kept.id, dropped.id)
    return found


def _pair(kept: Record, dropped: Record, message: str, code: str) -> Finding:
    older = [*kept.keys["supersedes"], dropped.id]
    value = json.dumps(older, ensure_ascii=False) if len(older) > 1 else dropped.id
    return _finding(code, [kept, dropped], message, _edit(kept, "--set", f"supersedes={value}"))


def _edit(fact: Record, *options: str) -> str:
    return command_line("passdown edit", fact.id, options=shlex.join(options))


def _loses_nothing(kept: Record, copy: Record, store: Store) -> bool:
    return (
        kept.text.strip() == copy.text.strip()  # spacing may matter, as in code
        and kept.status == copy.status
        and copy.id not in store.weights
        and not _standing(copy, store)[0]
        and all(kept.fields.get(k) == v for k, v in copy.fields.items() if k not in _NOT_LOST)
    )


def merge_copy(change: Change, finding: Finding) -> None:
    """Retire the second fact of a safe finding in favour of the first, which takes its tags."""
    kept, copy = (change.store.find(id, KIND) for id in finding.ids)
    draft = Draft(kept.text, {"tags": copy.keys["tag"]})
    change.put(with_details(change, read_fact(change, kept), draft, [copy.id]))
    retire(change, copy, kept.path)


def _matcher(store: Store) -> Callable[[str, str], bool]:
    """A function that says whether a scope's rule matches any file of the project."""
    files = cache(lambda: sorted(store.git.files() if store.git.present else store.tree.walk("")))

    @cache
    def is_matched(pattern: str, regex: str) -> bool:
        folder = globs.fixed_folder(pattern)
        start, end = (bisect_left(files(), key) for key in (folder, folder + "\U0010ffff"))
        return any(map(re.compile(regex).search, files()[start:end]))

    return is_matched


def _lost_places(fact: Record, store: Store, is_matched: Callable[[str, str], bool]) -> list[str]:
    """The fact's sources if all are gone, or its scope if that matches no file."""
    if store.name:
        return []
    cited = fact.keys["source"]
    is_missing = cited and not any(map(store.tree.exists, cited))
    if is_missing and all(each.is_gone and not each.moved for each in examined(fact, store)):
        return cited
    rules = [rule for rule in fact.data.get("scope", ()) if not rule[0].startswith("!")]
    return [] if any(is_matched(*rule) for rule in rules) else [pattern for pattern, _ in rules]


FINDINGS = {KIND: findings}
MEND = {KIND: merge_copy}
SCREEN_DISMISSAL = {KIND: screen_dismissal}
harm = {"likely-wrong": 5, CONTRADICTION: 10, "misled": 20, "orphan": 30, "stale": 40}
harm |= {"overridden": 45, DUPLICATE: 60}
