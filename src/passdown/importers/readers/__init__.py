"""The readers. Each yields items, and is decorated with the rest of its `Format`."""

from passdown.importers.readers import adr, pages, rows, rules

# A source is of the first format that recognises it, so the more particular come first.
_PAGES = (pages.cline, pages.claude, adr.decisions, pages.basic_memory, pages.okf)
_ROWS = (rows.mulch, rows.seeds, rows.beads, rows.graph)
FORMATS = {format.name: format for format in (*_PAGES, *_ROWS, pages.plain, rules.rule_files)}
