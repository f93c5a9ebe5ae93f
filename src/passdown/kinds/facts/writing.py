"""Remember, forget and restore facts."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from passdown.formats import frontmatter, names, times
from passdown.formats.document import Document
from passdown.formats.problems import NotFoundError, UsageError
from passdown.formats.text import command_line, one_line, quote_markers, trim
from passdown.kinds.facts import approval, duplicates, reading, scopes, sources, stamping
from passdown.kinds.facts.reading import (
    AGENTS_PIN,
    GUARDS,
    KIND,
    facts_named,
    fingerprint,
    folder,
    id_of,
    listed,
    request_of,
    schema,
    signature,
    tables,
    tags_of,
    team_names,
)
from passdown.services.search.ranking import rank
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.index import globs
from passdown.store.index.records import Record, Scope
from passdown.store.store import Store
from passdown.worktree.tree import join

_LISTS = ("tags", "when", "sources", "scope", "guard", "guard_file", "guard_text")
VERIFY_AGAIN = "It was verified for the old text. Run `passdown verify` again."


@dataclass(frozen=True, kw_only=True)
class Remembered(Written):
    """`duplicate` says that the fact was there already. `similar` names a likely predecessor."""

    duplicate: bool
    similar: str | None
    supersedes: list[str]
    watching: list[str] = field(default_factory=list)  # each watched file, and what in it
    guarding: list[str] = field(default_factory=list)  # such as "pauses running `make clean`"


@dataclass(frozen=True, kw_only=True)
class Forgotten(Written):
    purged: bool


class Draft(NamedTuple):
    text: str
    said: dict[str, Any]  # each option that stands for a field, as typed, by the field's name
    fields: Mapping[str, Any] = {}
    without: Sequence[str] = ()
    whole_file: bool = False


def refuse_fields(store: Store, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    """Refuse an agent the fields that trust rests on, and anyone a misspelling of a known one."""
    for key in ("generated", "verified") if store.context.is_agent else ():
        if new.get(key) not in (None, old.get(key)):
            hint = (
                "Leave it out. To vouch for a fact, run verify, or revise with the action verify."
            )
            raise UsageError(f"`{key}` says who stands behind a record, and cannot be set", hint)
    for _, message, hint in schema().misspellings({k: v for k, v in new.items() if k not in old}):
        raise UsageError(f"{message}. Nothing was written", hint)


def _with_writers_pin(fact: Document, store: Store) -> Document:
    """Make an agent's pin the person's, when a person writes to the fact and leaves it pinned."""
    return fact if store.context.is_agent else fact.with_fields({}, [AGENTS_PIN])


def instant(store: Store, when: str | datetime) -> str:
    return times.stamp(times.parse_when(when, store.now()) if isinstance(when, str) else when)


def read_fact(change: Change, record: Record) -> Document:
    document = change.read(record.path)
    if document is None:
        raise NotFoundError(f"{record.path} is gone", "Run `passdown list --kind fact`.")
    return document


def _split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The text's own front matter and its body. Rules around prose are not front matter."""
    document = Document.from_text("the fact", text)
    if re.match(r"---\n---\n|\s*---\s*\n(#.*\n)*[\w-]+:(\s|$)", text) and document.body != text:
        return document.fields, trim(document.body)
    return {}, trim(text)


def remember(store: Store, draft: Draft, options: WriteOptions) -> Remembered:
    own, body = _split_front_matter(quote_markers(frontmatter.unwrapped(draft.text)))
    if not body:
        raise UsageError("the fact is empty", 'Say what is true: passdown remember "TEXT"')
    typed, said = {**own, **draft.fields}, draft.said
    said["tags"] = tags_of({"tags": ",".join(said["tags"])})
    said["when"] = [one_line(cue) for cue in said["when"] if cue.strip()]
    refuse_fields(store, {}, typed)
    given = [*typed, *stamping.declined(draft.without)]
    given += [key for key in ("type", *reading.JOINED) if said[key]]
    with store.change(f"Remember: {said['title'] or body}", options) as change:
        replaced, older = _superseded(store, said["supersedes"])
        same = store.index.with_key("text", fingerprint(body))
        known = next((r for r in same if r not in replaced and not store.is_retired(r)), None)
        change.notices += _earlier_requests(store, [known] if known else same)
        if known:
            id, document = known.id, read_fact(change, known)
            change.notices.append("This fact was already known.")
            change.repeated.append(known.path)
            draft = _additions(change, known, draft, own)
        else:
            if replaced and own.pop("verified", None):  # a copy of the old file, reworded
                change.notices.append(VERIFY_AGAIN)
            id = f"{names.words(said['title'] or body[:200], 40) or 'fact'}-{names.random_suffix()}"
            document = Document.new(join(folder(store), f"{id}.md"), {"type": "fact", **own}, body)
        document = with_details(change, document, draft, older)
        if "supersedes" in document.fields:
            before = change.before(document.path)
            older_facts = replaced or approval.newly_superseded(before, document, store)
            fields = [store.current(record).fields for record in older_facts]
            document = stamping.inherit(change, document, fields, given, draft.whole_file)
        if not known and "generated" not in document.fields:
            document = document.with_fields({"generated": signature(store)})
        change.put(_with_writers_pin(document, store) if said["pinned"] else document)
        for record in replaced:
            retire(change, record, document.path)
        similar = None if known or older else _warn_of_similar(change, id, document)
    return Remembered(
        **change.outcome(id, document.path),
        duplicate=bool(known),
        similar=similar,
        supersedes=older,
        watching=[stamping.summary(source) for source in sources.watched(document.fields)],
        guarding=_guarding(document) if document.fields.keys() & GUARDS else [],
    )


def _superseded(store: Store, ids: Sequence[str]) -> tuple[list[Record], list[str]]:
    """Find the project's facts that are to be retired, and the values for `supersedes`.

    A team's fact is only named, as `STORE:ID`, and so are those that the retired ones named.
    """
    own, names = [], []
    for id in dict.fromkeys(ids):
        record, owner = store.locate(id, KIND)
        if owner is not store and owner.is_team:
            names.append(f"{owner.name}:{record.id}")
        else:
            own.append(record if owner is store else store.find(id, KIND))  # which refuses it
            names += [record.id, *team_names(store, record.fields)]
    return own, list(dict.fromkeys(names))


def _guarding(fact: Document) -> list[str]:
    verb = "blocks" if approval.is_set(fact, "block") else "pauses"
    return [f"{verb} {guard}" for guard in scopes.guards(schema().typed(fact.fields))[0]]


def _earlier_requests(store: Store, same: Sequence[Record]) -> list[str]:
    """A notice of what became of an earlier request to add this text."""
    for asked in (record for record in same if request_of(record.fields)):
        if not asked.retired:
            return [f"{asked.id} still waits for a person's approval."]
        decisions = store.index.with_key("decided", asked.id)
        for said in (one_line(d.title, 400) for d in decisions if d.status == "rejected"):
            return [f"This was asked for before, as {asked.id}. {said}"]
    return []


def _additions(change: Change, known: Record, draft: Draft, own: Mapping[str, Any]) -> Draft:
    """Reduce a draft to what it may add to a known fact, which keeps its title and status."""
    fixed = {"status", "deprecated", "supersedes", "verified", "generated", "tags", *known.fields}
    fields = {key: value for key, value in own.items() if key not in fixed} | {**draft.fields}
    title = fields.pop("title", None) or draft.said["title"]
    if title and known.fields.get("title", title) != title:
        command = command_line("passdown edit", known.id, options="--set title=TEXT")
        change.notices.append(f"It keeps the title {known.title!r}. To change that: {command}")
        title = None
    said = draft.said | {"title": title, "tags": [*tags_of(own), *draft.said["tags"]]}
    return draft._replace(said=said, fields=fields)


def with_details(change: Change, fact: Document, draft: Draft, replaced: list[str]) -> Document:
    """Add the draft's tags, sources and the like to those that the fact has."""
    store, said = change.store, draft.said
    changes = {key: said[key] for key in ("type", "title") if said.get(key)} | {**draft.fields}
    fields = fact.fields | changes
    for key in filter(said.get, _LISTS):
        had, values = tags_of(fields) if key == "tags" else listed(fields, key), said[key]
        if key == "sources":
            stamper = stamping.Stamper(store, fact.with_fields(changes), change.notices)
            values = stamper.added(tables(fields, key), values, draft.whole_file)
        elif key == "scope":
            values = scopes.checked(store, values, change.notices)
        elif key == "guard_file" and all(map(globs.split, values)):  # `check` refuses a blank
            values = scopes.checked(store, values, change.notices, "file guard")
        if new := list({repr(each): each for each in values if each not in had}.values()):
            changes[key] = had + new
    if replaced:
        older = list(dict.fromkeys([*listed(fields, "supersedes"), *replaced]))
        changes["supersedes"] = older if len(older) > 1 else older[0]
    if said.get("stale_after"):
        changes["stale_after"] = instant(store, said["stale_after"])
    return fact.with_fields(changes | {key: True for key in ("pinned", "block") if said.get(key)})


def retire(change: Change, record: Record, successor_path: str) -> None:
    # The status alone, so that two branches which both replace a fact make the same edit.
    change.put(read_fact(change, record).with_fields({"status": "deprecated"}))
    successors = change.store.index.successors(KIND, record.id, record.path)
    for other in [r.id for r in successors if r.path not in (successor_path, *change.paths)][:1]:
        way = reading.way_to_forget(other)
        change.notices.append(f"Warning: {other} also replaces {record.id}. Keep one: {way}")


def heirs(store: Store, path: str) -> list[Record]:
    """Find the facts whose `supersedes` names this file, by its id or its path."""
    names = (id_of(path, store), path.removesuffix(".md"))
    return list({r.path: r for n in names for r in store.index.with_key("supersedes", n)}.values())


def forebears(store: Store, fact: Document) -> list[Record]:
    """The facts that this one supersedes. A request supersedes nothing yet."""
    fields = fact.readable_fields
    return [] if request_of(fields) else facts_named(store, listed(fields, "supersedes"))


def unlink(
    change: Change, path: str, newer_facts: Sequence[Record], instead: Sequence[str] = ()
) -> None:
    """Take a fact out of the `supersedes` of these, which may name others `instead`."""
    names = (id_of(path, change.store), path.removesuffix(".md"))
    for newer in newer_facts:
        fact = read_fact(change, newer)
        older = listed(fact.fields, "supersedes")
        kept = [*(name for name in older if str(name).removesuffix(".md") not in names), *instead]
        if kept != older:
            change.put(fact.with_fields({"supersedes": kept}, [] if kept else ["supersedes"]))


def edited(document: Document, change: Change) -> Document:
    """Take over from what an edited fact now supersedes, and unverify it if it was reworded."""
    store, before = change.store, change.before(document.path)
    old = before.fields if before else {}
    refuse_fields(store, old, document.fields)
    had, has = listed(old, "supersedes"), listed(document.fields, "supersedes")
    replaced, names = _superseded(store, [str(id) for id in has if before and id not in had])
    if team_names(store, {"supersedes": names}):
        document = document.with_fields({"supersedes": [id for id in has if id in had] + names})
    if replaced:
        for record in replaced:
            retire(change, record, document.path)
        given = [key for key in old | document.fields if old.get(key) != document.fields.get(key)]
        older = [store.current(record).fields for record in replaced]
        document = stamping.inherit(change, document, older, given)
    new_scopes = set(scopes.patterns(document.fields)) - set(scopes.patterns(old))
    scopes.checked(store, sorted(new_scopes), change.notices)  # warns of those that match no file
    document = _with_writers_pin(document, store)
    reworded = before and fingerprint(before.body) != fingerprint(document.body)
    claim = reading.claim(before) if before and reworded else ""
    if claim and (document.fields.get("verified") or store.index.count_with_key("confirms", claim)):
        document = approval.written_in(store, document, claim).with_fields({}, ["verified"])
        change.notices.append(VERIFY_AGAIN)
    return schema().retyped(document, before)


def is_rival(scope: Sequence[globs.Rule], other: Sequence[globs.Rule]) -> bool:
    """Whether two facts may apply to one file. Those for different folders may well differ."""
    mine, theirs = (
        [f"{globs.fixed_folder(pattern)}/".lstrip("/") for pattern, _ in rules] or [""]
        for rules in (scope, other)
    )
    return any(a.startswith(b) or b.startswith(a) for a in mine for b in theirs)


def _warn_of_similar(change: Change, id: str, fact: Document) -> str | None:
    """Warn of the live facts that a new one repeats or contradicts, and return the closest."""
    store, claim, found = change.store, duplicates.claim(fact.body), []
    for match in rank([store], fact.body, Scope(KIND), 3).matches[:5] if claim.terms else []:
        old = match.record
        alike = duplicates.compare(duplicates.claim(old.text), claim)
        is_live = alike and not (store.is_retired(old) or request_of(old.fields))
        if alike and is_live and is_rival(old.data.get("scope", ()), scopes.rules(fact.fields)):
            found.append((alike, old.id))
    found.sort(key=lambda pair: -pair[0].share)
    for alike, other in found[:3]:
        clash = f", but contradicts it in {alike.difference}" if alike.difference else ""
        replacing = command_line("--set", f"supersedes={other}")
        command = command_line("passdown edit", id, options=replacing)
        change.notices.append(f"This is much like {other}{clash}. If it replaces that: {command}")
    return found[0][1] if found else None


def restore(store: Store, id: str, options: WriteOptions) -> Written:
    with store.change(f"Restore {id}", options) as change:
        record = store.find(id, KIND)
        fact = read_fact(change, record)
        if request_of(record.fields):  # it goes back into the queue
            change.put(fact.with_fields({"status": "draft"}, ["deprecated"]))
        elif record.retired:
            change.put(fact.with_fields({}, ["status", "deprecated"]))
        unlink(change, record.path, heirs(store, record.path))
        for newer in store.successors(record):
            way = reading.way_to_forget(newer.id)
            change.notices.append(
                f"{newer.id} had replaced it and stays live. If it is wrong: {way}"
            )
    return change.written(record.id, record.path)


def forget(store: Store, id: str, reason: str, options: WriteOptions) -> Forgotten:
    if not reason.strip():
        raise UsageError("retiring a fact needs a reason", "Say why with --reason.")
    with store.change(f"Retire {id}: {reason}", options) as change:
        record = store.find(id, KIND)
        fact = read_fact(change, record)
        reasons = [entry.get("reason") for entry in tables(fact.fields, "deprecated")]
        if not (record.retired and reason in reasons):
            why = signature(store) | {"reason": reason}
            change.put(fact.with_fields({"status": "deprecated", "deprecated": why}))
        for older in (r.id for r in facts_named(store, record.keys["supersedes"])):
            way = command_line("passdown restore", older)
            change.notices.append(
                f"It replaced {older}, which stays retired. To bring it back: {way}"
            )
    return Forgotten(**change.outcome(record.id, record.path), purged=False)


EDITED = {KIND: edited}
