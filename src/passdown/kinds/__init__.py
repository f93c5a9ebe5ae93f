"""The bundled kinds of memory. Each is one folder and one line here; none imports another."""

from passdown.kinds import corpus, documents, facts, handoff, learn, measure
from passdown.store.kind import Kind
from passdown.store.retractions import RETRACTION

BUNDLED: tuple[Kind, ...] = (
    *handoff.KINDS,
    *learn.KINDS,
    *facts.KINDS,
    *measure.KINDS,
    RETRACTION,
    *corpus.KINDS,
    *documents.KINDS,  # last, so that a folder of documents takes no other kind's files
)
