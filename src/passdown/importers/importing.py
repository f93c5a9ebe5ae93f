"""`import`: read a source, and turn its items into facts, plans and a brief at once."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from passdown.formats import secrets
from passdown.formats.problems import ConflictError, InvalidError, PassdownError, Problem
from passdown.formats.text import at_most, count
from passdown.importers.history import Candidate, Update, has_receipt
from passdown.importers.readers import FORMATS, detect, sources_in
from passdown.importers.readers.pages import ENDINGS
from passdown.importers.readers.rules import RuleSource
from passdown.importers.source import Format, Item, Source, open_source
from passdown.importers.writer import BRIEF_KEPT, Added, Writer
from passdown.store.change import WriteOptions, Written
from passdown.store.store import Store

_JOURNAL = r"(?i)(^|/)(\.jules/.+|(lessons|learnings|gotchas|pitfalls|mistakes)(.learned)?)\.md$"
_MOST_JOURNALS = 10


def mentions(store: Store) -> list[tuple[str, str, str]]:
    """Name each source in the repository that is not imported, its path, and any format to give."""
    try:
        formats = [format for format in FORMATS.values() if not has_receipt(store, format.name)]
        held = sources_in(Source(store, store.tree.root, "."), formats)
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
    name = source.label("" if source.is_folder else source.name) or "."
    with store.change(f"Import {found.label} from {name}", options) as change:
        candidates: list[Candidate] = []
        added: list[Added] = []
        fates: dict[str, list[str]] = defaultdict(list)
        for (each, part), own in zip(parts, items, strict=True):
            writer = Writer(change, part, each.name)
            update = Update(change, part, own) if isinstance(part, RuleSource) else None
            placed = writer.write(own, replace_brief)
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
    if kept := [problem for problem in skipped if problem.code == BRIEF_KEPT]:
        return ConflictError("there is a brief already; nothing was written", kept[0].hint, skipped)
    hints = (problem.hint for problem in skipped if problem.hint)
    hint = next(hints, "Check the path, or name another format with --from.")
    message = f"{source.shown} has no record that can be imported as {format.name}"
    return InvalidError(f"{message}; nothing was written", hint, skipped)
