"""`import`: turn a source's items into facts, plans and a brief, in one Change."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from passdown.formats import secrets
from passdown.formats.document import Document
from passdown.formats.problems import ConflictError, InvalidError, Problem, errors_in, invalid
from passdown.formats.text import command_line, count
from passdown.importers import context, documents, receipts
from passdown.importers.detection import detect
from passdown.importers.entries import KINDS, Entry, ImportHistory
from passdown.importers.item import Format, Item
from passdown.importers.linking import Links
from passdown.importers.readers.notes import MARKDOWN
from passdown.importers.rules import reading as rules
from passdown.importers.rules.finding import RuleSource
from passdown.importers.rules.updating import Outcome, Update
from passdown.importers.source import Source, open_source
from passdown.kinds.facts.writing import retire
from passdown.kinds.handoff.artifact import BRIEF
from passdown.kinds.handoff.layout import current_path
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.store import Store

_BRIEF_KEPT = "brief-kept"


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
    parts = detect(given, format)
    found, source = parts[0]
    unread = [name for each, part in parts for name in part.list_unread(each.endings)]
    items = [_items(each, part) for each, part in parts]
    has_rules = any(each is rules.FORMAT for each, _ in parts)
    pointer = "" if format or has_rules else secrets.redact(rules.pointer(given))
    name = source.label("" if source.is_folder else source.name) or "."
    with store.change(f"Import {found.label} from {name}", options) as change:
        entries: list[Entry] = []
        added: list[Added] = []
        outcome = Outcome([], [], [], [])
        for (each, part), own in zip(parts, items, strict=True):
            writer = _Writer(change, part, each)
            update = Update(change, part, own) if isinstance(part, RuleSource) else None
            placed = writer.history.entries(own)
            writer.write(placed, replace_brief)
            outcome = update.finish(placed, keep_cut) if update else outcome
            entries, added = entries + placed, added + writer.added
        replaced = [e.replaces.id for e in entries if e.replaces and e.id] + outcome.replaced
        skipped = sorted({problem for _, part in parts for problem in part.skipped})
        if not (change.paths or outcome.kept) and all(entry.new for entry in entries):
            raise _nothing_taken(source, found, skipped, pointer)
        change.notices += [pointer] if pointer else []
        if source.location != given.location:
            whole = "; --from markdown takes every markdown file instead"
            is_guess = not format and found.endings == MARKDOWN.endings
            change.notices.append(f"Only {source.shown} was read{whole if is_guess else ''}.")
        if unread:
            others = count(len(unread), "file of another type", "files of other types")
            change.notices.append(f"Not read: {others}, such as {secrets.redact(unread[0])}.")
    return Imported(
        **change.outcome(name, store.settings.root),
        format=found.name,
        added=added,
        known=sum(not entry.new and not entry.changed for entry in entries),
        skipped=skipped,
        replaced=[] if change.waiting else replaced,
        dropped=[] if change.waiting else outcome.dropped,
        kept=outcome.kept,
        can_cut=[] if change.waiting else outcome.can_cut,
    )


def _items(format: Format, source: Source) -> list[Item]:
    """Read the source. What is about the user goes into no memory but the personal one."""
    items = list(format.read(source))
    if source.store.context.personal:
        return items
    for file, line in {(item.file, item.line) for item in items if item.personal}:
        source.skip_personal(file, line)
    return [item for item in items if not item.personal]


def _nothing_taken(
    source: Source, format: Format, skipped: list[Problem], pointer: str
) -> ConflictError | InvalidError:
    if kept := [problem for problem in skipped if problem.code == _BRIEF_KEPT]:
        return ConflictError("there is a brief already; nothing was written", kept[0].hint, skipped)
    hints = (problem.hint for problem in skipped if problem.hint)
    hint = pointer or next(hints, "Check the path, or name another format with --from.")
    message = f"{source.shown} has no record that can be imported as {format.name}"
    return InvalidError(f"{message}; nothing was written", hint, skipped)


class _Writer:
    def __init__(self, change: Change, source: Source, format: Format) -> None:
        self._change, self._store, self._source = change, change.store, source
        self._format = format.name
        self._taken: list[tuple[str, str]] = []
        self.history = ImportHistory(source, format.name)
        self.added: list[Added] = []

    def write(self, entries: Sequence[Entry], replace_brief: bool) -> None:
        # Each record is judged alone and first, so that no link leads to one that is left out.
        sound: dict[Entry, Document] = {}
        for entry in self._store.progress(entries, "Importing"):
            if entry.new:
                self.history.place(entry)
            if entry.changed and self._close_plan(entry):
                entry.changed = False
            elif entry.changed:
                self._skip_changed(entry)
            elif entry.new and (document := self._judged(entry)):
                sound[entry] = document
            elif entry.new:
                entry.id = ""
        links = Links(self._source, entries)
        for entry in [entry for entry in sound if entry.item.kind == "brief"]:
            if not self._hand_off(entry, links, replace_brief):
                del sound[entry]
        links.settle_supersession()
        for entry, plain in sound.items():
            self._change.put(self._linked(entry, plain, links))
            if entry.replaces:
                retire(self._change, entry.replaces, entry.path)
            self._add(entry, entry.id, KINDS[entry.item.kind].name, entry.path)
        receipts.write(self._change, self._format, list(dict.fromkeys(self._taken)))

    def _add(self, entry: Entry, id: str, kind: str, path: str) -> None:
        file, line = self._source.label(entry.item.file), entry.item.line
        self.added.append(Added(id=id, kind=kind, path=path, file=file, line=line))
        self._taken.append((entry.key, entry.digest))

    def _close_plan(self, entry: Entry) -> bool:
        """Close the plan of an issue that its tracker has closed since, and say whether it did."""
        ended = entry.item.plan
        plan = (
            self._change.read(entry.path) if entry.id and ended.get("state") == "closed" else None
        )
        if not plan or plan.fields.get("state") not in ("open", "in_progress"):
            return False
        closure = {key: ended[key] for key in ("state", "closure_summary")}
        day = max(str(ended["closed_at"]), str(plan.fields.get("opened_at")))
        closed = plan.with_fields(closure | {"closed_at": day})
        try:
            self._check(entry, closed)
        except InvalidError:
            return False
        self._change.put(closed)
        self._taken.append((entry.key, entry.digest))
        self._change.notices.append(f"{entry.id} is closed, as its issue now is.")
        return True

    def _skip_changed(self, entry: Entry) -> None:
        reason = f"it has changed since it was imported, and {entry.id} stays as it is"
        hint = f"Take the change over with `{command_line('passdown edit', entry.id)}`."
        if not entry.id:
            reason, hint = "it has changed since it was imported, and its copy was removed", ""
        self._source.skip(entry.item.file, entry.item.line, "changed", reason, hint)

    def _check(self, entry: Entry, document: Document) -> None:
        """Raise what the Change would raise for this file, and so for all of them."""
        if not self._change.options.get("allow_secret"):
            for secret in secrets.find(document.text):
                hint = "Take it out and import again. For a false alarm, add --allow-secret."
                raise invalid("", 1, "secret", f"it holds what looks like {secret.what}", hint)
        kind = KINDS.get(entry.item.kind, KINDS["fact"])
        for problem in errors_in(self._store.problems(kind, document)):
            raise InvalidError(problem.message, problem.hint, [problem])

    def _judged(self, entry: Entry) -> Document | None:
        try:
            document = documents.build(self._source, self._format, entry)
            self._check(entry, document)
        except InvalidError as fault:
            self._source.skip_for(entry.item.file, fault, entry.item.line)
            return None
        return document

    def _linked(self, entry: Entry, plain: Document, links: Links) -> Document:
        try:
            document = documents.build(self._source, self._format, entry, links)
            if document.data != plain.data:
                self._check(entry, document)
        except InvalidError as fault:
            why = fault.problems[0].message
            self._change.notices.append(f"The links of {entry.id} stay as they were written: {why}")
            return plain
        return document

    def _hand_off(self, entry: Entry, links: Links, replace: bool) -> bool:
        """Write the entry as the brief, and return whether it must be kept as a fact too."""
        item, path, fact_id = entry.item, current_path(self._store), entry.id
        entry.id = ""
        if not replace and not context.is_blank(self._change.read(path)):
            reason = "it would replace the current brief, which takes --replace-brief"
            hint = "Import again with --replace-brief. The current brief is archived."
            self._source.skip(item.file, item.line, _BRIEF_KEPT, reason, hint)
            return False
        label, slug = self._source.label(item.file), f"import-{entry.key[:6]}"
        has_fields = bool(item.fields or item.tags)  # a brief would pass them on to every later one
        text = links.in_text(entry, path)
        try:
            id, kept = context.hand_off(self._change, text, label, slug, fact_id, has_fields)
        except InvalidError as fault:
            self._source.skip_for(entry.item.file, fault, entry.item.line)
            return False
        self._add(entry, id, BRIEF.name, path)
        if kept:
            entry.id, item.kind = fact_id, "fact"
            self._change.notices.append(f"{label} is kept whole as {fact_id}.")
        return kept
