"""The bundled kinds of memory. Each is one folder and one line here; none imports another."""

from passdown.kinds import documents, facts, handoff
from passdown.store.kind import Kind

BUNDLED: tuple[Kind, ...] = (
    *handoff.KINDS,
    *facts.KINDS,
    *documents.KINDS,  # last, so that a folder of documents takes no other kind's files
)
