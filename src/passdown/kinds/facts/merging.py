"""The three-way merge of a fact."""

from passdown.formats.document import Document
from passdown.formats.merging import Merged, Side, merge_documents, whole_file_conflict
from passdown.kinds.facts.reading import KIND, fingerprint, listed
from passdown.store.store import Store


def merge(
    base: Document | None, ours: Document, theirs: Document, prefer: Side | None, store: Store
) -> Merged:
    if base and (what := _conflict(base, ours, theirs)):
        return whole_file_conflict(ours, theirs, prefer, what)
    return merge_documents(base, ours, theirs, prefer)


def _conflict(base: Document, ours: Document, theirs: Document) -> str:
    """Why one side's changes do not apply to the other side's text, or nothing."""
    if not (ours.data and theirs.data) or fingerprint(ours.body) == fingerprint(theirs.body):
        return ""
    # Git takes a purged fact and a similar new one for a rename.
    if ours.fields.get("generated") != theirs.fields.get("generated"):
        return "which fact this is"
    old = listed(base.fields, "verified")
    for verifier, other in ((ours, theirs), (theirs, ours)):
        verified = any(entry not in old for entry in listed(verifier.fields, "verified"))
        if verified and fingerprint(other.body) != fingerprint(base.body):
            return "a text that one side verified and the other reworded"
    return ""


MERGE = {KIND: merge}
