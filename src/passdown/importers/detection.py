"""Tell a source's format, and find the sources that a project holds."""

from collections.abc import Sequence

from passdown.formats.problems import InvalidError, PassdownError, UsageError
from passdown.formats.text import command_line
from passdown.importers.item import Format
from passdown.importers.readers import FORMATS
from passdown.importers.readers.pages import ENDINGS
from passdown.importers.receipts import has_receipt
from passdown.importers.rules import reading as rules
from passdown.importers.rules.finding import narrowed
from passdown.importers.source import Source
from passdown.store.store import Store

_NAMES = ", ".join(FORMATS)


def _held(folder: Source, formats: Sequence[Format]) -> list[tuple[Format, Source]]:
    """The sources in their usual places below a folder."""
    places = ((format, folder.below(place)) for format in formats for place in format.places)
    return [(format, source) for format, source in places if source and format.recognises(source)]


def _command(source: Source) -> str:
    return command_line("passdown import", source.shown)


def detect(source: Source, name: str | None) -> list[tuple[Format, Source]]:
    """List what to read, and in which format. Rule files among other pages are read as rules."""
    found, inner = _one(source, name)
    if name or found.endings != ENDINGS:
        return [(found, inner)]
    rule_files = narrowed(inner).only_recognised()
    if not (names := rule_files.recognised()):
        return [(found, inner)]
    inner.leave(set(names))
    return [(found, inner)] * bool(inner.files(ENDINGS)) + [(rules.FORMAT, rule_files)]


def _one(source: Source, name: str | None) -> tuple[Format, Source]:
    """The format and the source to read: the one given, or the one that it holds."""
    if name is not None and name not in FORMATS:
        raise UsageError(f"there is no format {name!r}", f"The formats are: {_NAMES}.")
    formats = [FORMATS[name]] if name else list(FORMATS.values())
    held = _held(source, formats)
    if len(held) > 1:
        commands = "; ".join(_command(inner) for _, inner in held)
        raise UsageError(f"{source.shown} holds {len(held)} sources", f"Import each: {commands}")
    if held:
        return held[0]
    for format in formats:
        if name or format.recognises(source):
            return format, format.narrow(source)
    source.list_unread((".md", ".jsonl"))
    for own in (problem for problem in source.skipped if problem.code == "personal"):
        raise InvalidError(f"{own.path}: {own.message}; nothing was written", own.hint, [own])
    raise InvalidError(
        f"{source.shown} holds nothing in a known format",
        f"Name its format with --from, and each record's fault is listed: {_NAMES}.",
        source.skipped[:20],
    )


def mentions(store: Store) -> list[str]:
    """A line for each source in the repository whose format has not been imported."""
    try:
        formats = [format for format in FORMATS.values() if not has_receipt(store, format.name)]
        held = _held(Source(store, store.tree.root, "."), formats)
    except (PassdownError, OSError):  # a suggestion is no reason for `init` to fail
        return []
    return [f"Found {format.label}. To take it in: {_command(source)}" for format, source in held]
