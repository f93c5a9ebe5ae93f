"""One reader for each format. A new format is one module and one line here."""

from passdown.importers.readers import adr, basic_memory, beads, mulch, notes, server_memory
from passdown.importers.rules import reading as rules

# A source is of the first format that recognises it.
FORMATS = {
    format.name: format
    for format in (
        notes.CLINE,
        notes.CLAUDE,
        adr.FORMAT,
        basic_memory.FORMAT,
        notes.OKF,
        mulch.FORMAT,
        beads.SEEDS,
        beads.FORMAT,
        server_memory.FORMAT,
        notes.MARKDOWN,
        rules.FORMAT,
    )
}
