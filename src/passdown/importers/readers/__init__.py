"""The readers, each decorated with the rest of its `Format`, and which one a source needs."""

from collections.abc import Sequence

from passdown.formats.problems import InvalidError, UsageError
from passdown.formats.text import command_line
from passdown.importers.readers import adr, pages, rows, rules
from passdown.importers.source import Format, Source

# A source is of the first format that recognises it, so the more particular come first.
_PAGES = (pages.cline, pages.claude, adr.decisions, pages.basic_memory, pages.okf)
_ROWS = (rows.mulch, rows.seeds, rows.beads, rows.graph)
FORMATS = {format.name: format for format in (*_PAGES, *_ROWS, pages.plain, rules.rule_files)}
_NAMES = ", ".join(FORMATS)


def sources_in(folder: Source, formats: Sequence[Format]) -> list[tuple[Format, Source]]:
    """List the sources in their usual places below a folder."""
    places = ((format, folder.below(place)) for format in formats for place in format.places)
    return [(format, source) for format, source in places if source and format.recognises(source)]


def detect(source: Source, name: str | None) -> list[tuple[Format, Source]]:
    """List what to read, and in which format. Rule files among other pages are read as rules."""
    found, inner = _one(source, name)
    rule_files = rules.narrowed(inner)
    if found is FORMATS["rules"]:
        return [(found, rule_files)]
    if name or found.endings != pages.ENDINGS or not (names := rule_files.recognised()):
        return [(found, inner)]
    others = inner.only(sorted({*inner.files()} - {*names}))
    own = [(found, others)] if others.files(pages.ENDINGS) else []
    return [*own, (FORMATS["rules"], rule_files.only(names))]


def _one(source: Source, name: str | None) -> tuple[Format, Source]:
    """Choose the format, and the source to read: the one given, or the one that it holds."""
    if name is not None and name not in FORMATS:
        raise UsageError(f"there is no format {name!r}", f"The formats are: {_NAMES}.")
    formats = [FORMATS[name]] if name else list(FORMATS.values())
    held = sources_in(source, formats)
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
