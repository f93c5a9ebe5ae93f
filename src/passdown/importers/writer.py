"""`import`: tell a source's format, and turn its items into facts, plans and a brief at once."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from passdown.formats import secrets
from passdown.formats.document import Document
from passdown.formats.problems import (
    ConflictError,
    InvalidError,
    PassdownError,
    Problem,
    UsageError,
    errors_in,
    invalid,
)
from passdown.formats.text import at_most, command_line, count
from passdown.importers import documents
from passdown.importers.documents import Links
from passdown.importers.history import (
    KINDS,
    Candidate,
    ImportHistory,
    Update,
    has_receipt,
    supersede,
)
from passdown.importers.readers import FORMATS
from passdown.importers.readers.pages import ENDINGS
from passdown.importers.readers.rules import RuleSource, narrowed
from passdown.importers.source import Format, Item, Source, open_source
from passdown.kinds.handoff.kind import BRIEF
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.store import Store

_NAMES = ", ".join(FORMATS)
_BRIEF_KEPT = "brief-kept"
_JOURNAL = r"(?i)(^|/)(\.jules/.+|(lessons|learnings|gotchas|pitfalls|mistakes)(.learned)?)\.md$"
_MOST_JOURNALS = 10


def _held(folder: Source, formats: Sequence[Format]) -> list[tuple[Format, Source]]:
    """List the sources in their usual places below a folder."""
    places = ((format, folder.below(place)) for format in formats for place in format.places)
    return [(format, source) for format, source in places if source and format.recognises(source)]


def _detect(source: Source, name: str | None) -> list[tuple[Format, Source]]:
    """List what to read, and in which format. Rule files among other pages are read as rules."""
    found, inner = _one(source, name)
    rule_files = narrowed(inner)
    if found is FORMATS["rules"]:
        return [(found, rule_files)]
    if name or found.endings != ENDINGS or not (names := rule_files.recognised()):
        return [(found, inner)]
    others = inner.only(sorted({*inner.files()} - {*names}))
    pages = [(found, others)] if others.files(ENDINGS) else []
    return [*pages, (FORMATS["rules"], rule_files.only(names))]


def _one(source: Source, name: str | None) -> tuple[Format, Source]:
    """Choose the format, and the source to read: the one given, or the one that it holds."""
    if name is not None and name not in FORMATS:
        raise UsageError(f"there is no format {name!r}", f"The formats are: {_NAMES}.")
    formats = [FORMATS[name]] if name else list(FORMATS.values())
    held = _held(source, formats)
    if len(held) > 1:
        commands = "; ".join(command_line("passdown import", inner.shown) for _, inner in held)
        raise UsageError(f"{source.shown} holds {len(held)} sources", f"Import each: {commands}")
    if held:
        return held[0]
    for format in formats:
        if name or format.recognises(source):
            return format, source
    for file in () if source.is_folder else source.files():
        source.read(file)  # raises for one that is too large or locked, which is then the cause
    source.list_unread((".md", ".jsonl"))
    for own in (problem for problem in source.skipped if problem.code == "personal"):
        raise InvalidError(f"{own.path}: {own.message}; nothing was written", own.hint, [own])
    raise InvalidError(
        f"{source.shown} holds nothing in a known format",
        f"Name its format with --from, and each record's fault is listed: {_NAMES}.",
        source.skipped[:20],
    )


def mentions(store: Store) -> list[tuple[str, str, str]]:
    """Name each source in the repository that is not imported, its path, and any format to give."""
    try:
        formats = [format for format in FORMATS.values() if not has_receipt(store, format.name)]
        held = _held(Source(store, store.tree.root, "."), formats)
    except (PassdownError, OSError):  # a suggestion is no reason for `init` to fail
        return []
    found = [(f"Found {format.label}.", source.shown, "") for format, source in held]
    elsewhere = tuple(f"{source.shown}/" for _, source in held)
    paths = store.git.files() if store.git.present else store.tree.names("")
    names = [p for p in paths if re.search(_JOURNAL, p) and not p.startswith(elsewhere)]
    journals = [name for name in names if not store.is_own(name)][:_MOST_JOURNALS]
    for path, name in {".": "rules", **dict.fromkeys(journals, "markdown")}.items():
        with suppress(PassdownError, OSError):  # there is nothing to take
            location = f"{store.tree.root}/{path}"
            trial = import_source(store, location, name, False, True, {"dry_run": True})
            if files := ", ".join(at_most(sorted({record.file for record in trial.added}), 3)):
                label = "rules" if name == "rules" else "lessons"
                found.append((f"Found {label} in {files}.", path, name))
    return found


@dataclass(frozen=True, kw_only=True)
class Added:
    """A new record, and the `file` and `line` of the source that it came from."""

    id: str
    kind: str
    path: str
    file: str
    line: int


@dataclass(frozen=True, kw_only=True)
class Imported(Written):
    """Each input record is in `added`, counted in `known` from an earlier import, or `skipped`.

    `id` names the source, and `path` is the memory's folder. `replaced` has the ids of the facts
    that changed in the source. Of the rules that left their files, `dropped` has those that are
    now retired, and `kept` the others. `can_cut` has each `FILE` or `FILE:FIRST-LAST` that the
    memory holds whole.
    """

    format: str
    added: list[Added]
    known: int
    skipped: list[Problem]
    replaced: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    can_cut: list[str] = field(default_factory=list)


def import_source(
    store: Store,
    path: str,
    format: str | None,
    replace_brief: bool,
    keep_cut: bool,
    options: WriteOptions,
) -> Imported:
    given = open_source(store, path)
    parts = _detect(given, format)
    found, source = parts[0]
    unread = [name for each, part in parts for name in part.list_unread(each.endings)]
    items = [_items(each, part) for each, part in parts]
    name = source.label("" if source.is_folder else source.name) or "."
    with store.change(f"Import {found.label} from {name}", options) as change:
        candidates: list[Candidate] = []
        added: list[Added] = []
        fates: dict[str, list[str]] = defaultdict(list)
        for (each, part), own in zip(parts, items, strict=True):
            writer = _Writer(change, part, each)
            update = Update(change, part, own) if isinstance(part, RuleSource) else None
            placed = writer.history.candidates(own)
            writer.write(placed, replace_brief)
            fates |= update.finish(placed, keep_cut) if update else {}
            candidates, added = candidates + placed, added + writer.added
        fates["replaced"] += [c.replaces.id for c in candidates if c.replaces and c.id]
        skipped = sorted({problem for _, part in parts for problem in part.skipped})
        if not (change.paths or fates["kept"]) and all(candidate.new for candidate in candidates):
            raise _nothing_taken(source, found, skipped)
        if source.location != given.location:
            whole = "; --from markdown takes every markdown file instead"
            is_guess = not format and found.endings == ENDINGS
            change.notices.append(f"Only {source.shown} was read{whole if is_guess else ''}.")
        if unread:
            others = count(len(unread), "file of another type", "files of other types")
            change.notices.append(f"Not read: {others}, such as {secrets.redact(unread[0])}.")
    done: dict[str, Any] = {"kept": fates["kept"]} if change.waiting else fates
    return Imported(
        **change.outcome(name, store.settings.root) | done,
        format=found.name,
        added=added,
        known=sum(not candidate.new and not candidate.changed for candidate in candidates),
        skipped=skipped,
    )


def _items(format: Format, source: Source) -> list[Item]:
    """Read the source. What is about the user goes into no memory but the personal one."""
    items = list(format.read(source))
    if source.store.context.personal:
        return items
    for file, line in {(item.file, item.line) for item in items if item.personal}:
        source.skip(file, line, "personal")
    return [item for item in items if not item.personal]


def _nothing_taken(source: Source, format: Format, skipped: list[Problem]) -> PassdownError:
    if kept := [problem for problem in skipped if problem.code == _BRIEF_KEPT]:
        return ConflictError("there is a brief already; nothing was written", kept[0].hint, skipped)
    hints = (problem.hint for problem in skipped if problem.hint)
    hint = next(hints, "Check the path, or name another format with --from.")
    message = f"{source.shown} has no record that can be imported as {format.name}"
    return InvalidError(f"{message}; nothing was written", hint, skipped)


class _Writer:
    def __init__(self, change: Change, source: Source, format: Format) -> None:
        self._change, self._store, self._source = change, change.store, source
        self._format = format.name
        self._taken: list[Candidate] = []
        self.history = ImportHistory(source, format.name)
        self.added: list[Added] = []

    def write(self, candidates: Sequence[Candidate], replace_brief: bool) -> None:
        # Each record is judged alone and first, so that no link leads to one that is left out.
        sound: dict[Candidate, Document] = {}
        unlinked = Links(self._source, [])
        for candidate in self._store.progress(candidates, "Importing"):
            if candidate.new:
                self.history.place(candidate)
            if candidate.changed:
                self._follow_change(candidate)
            elif candidate.new:
                with self._source.skipping(candidate.item.file, candidate.item.line):
                    sound[candidate] = self._built(candidate, unlinked)
                if candidate not in sound:
                    candidate.id = ""
        links = Links(self._source, candidates)
        for candidate in [candidate for candidate in sound if candidate.item.kind == "brief"]:
            if not self._hand_off(candidate, links, replace_brief):
                del sound[candidate]
        links.settle_supersession()
        for candidate, plain in sound.items():
            try:
                self._change.put(self._built(candidate, links, plain.data))
            except InvalidError as fault:
                why = fault.problems[0].message
                self._change.notices.append(f"{candidate.id} keeps its links as written: {why}")
                self._change.put(plain)
            if candidate.replaces:
                supersede(self._change, candidate.replaces, candidate.path)
            self._add(candidate, candidate.id, KINDS[candidate.item.kind].name, candidate.path)
        self.history.add_receipt(self._change, self._taken)

    def _add(self, candidate: Candidate, id: str, kind: str, path: str) -> None:
        file, line = self._source.label(candidate.item.file), candidate.item.line
        self.added.append(Added(id=id, kind=kind, path=path, file=file, line=line))
        self._taken.append(candidate)

    def _follow_change(self, candidate: Candidate) -> None:
        """Close the plan of an issue that its tracker has closed since. List any other change."""
        id, ended = candidate.id, candidate.item.plan
        plan = self._change.read(candidate.path) if id and ended.get("state") == "closed" else None
        if plan and plan.fields.get("state") in ("open", "in_progress"):
            closure = {key: ended[key] for key in ("state", "closure_summary")}
            day = max(str(ended["closed_at"]), str(plan.fields.get("opened_at")))
            with suppress(InvalidError):
                self._check(candidate, closed := plan.with_fields(closure | {"closed_at": day}))
                self._change.put(closed)
                self._taken.append(candidate)
                self._change.notices.append(f"{id} is closed, as its issue now is.")
                candidate.changed = False
                return
        fate = f"{id} stays as it is" if id else "its copy was removed"
        reason = f"it has changed since it was imported, and {fate}"
        hint = f"Take the change over with `{command_line('passdown edit', id)}`." if id else ""
        self._source.skip(candidate.item.file, candidate.item.line, "changed", reason, hint)

    def _check(self, candidate: Candidate, document: Document) -> None:
        """Raise what the Change would raise for this file, and so for all of them."""
        if not self._change.options.get("allow_secret"):
            for secret in secrets.find(document.text):
                hint = "Take it out and import again. For a false alarm, add --allow-secret."
                raise invalid("", 1, "secret", f"it holds what looks like {secret.what}", hint)
        kind = KINDS.get(candidate.item.kind, KINDS["fact"])
        for problem in errors_in(self._store.problems(kind, document)):
            raise InvalidError(problem.message, problem.hint, [problem])

    def _built(self, candidate: Candidate, links: Links, sound: bytes = b"") -> Document:
        """Build and check the candidate's file. `sound` has passed the check already."""
        document = documents.build(self._source, self._format, candidate, links)
        if document.data != sound:
            self._check(candidate, document)
        return document

    def _hand_off(self, candidate: Candidate, links: Links, replace: bool) -> bool:
        """Write the candidate as the brief, and return whether it must be kept as a fact too."""
        item, path, fact_id = candidate.item, BRIEF.current(self._store), candidate.id
        candidate.id = ""
        if not replace and not documents.is_blank_brief(self._change.read(path)):
            reason = "it would replace the current brief, which takes --replace-brief"
            hint = "Import again with --replace-brief. The current brief is archived."
            self._source.skip(item.file, item.line, _BRIEF_KEPT, reason, hint)
            return False
        label, slug = self._source.label(item.file), f"import-{candidate.key[:6]}"
        has_fields = bool(item.fields or item.tags)  # a brief would pass them on to every later one
        text = links.in_text(candidate, path)
        with self._source.skipping(item.file, item.line):
            id, kept = documents.hand_off(self._change, text, label, slug, fact_id, has_fields)
            self._add(candidate, id, BRIEF.name, path)
            if kept:
                candidate.id, item.kind = fact_id, "fact"
                self._change.notices.append(f"{label} is kept whole as {fact_id}.")
        return bool(candidate.id)
