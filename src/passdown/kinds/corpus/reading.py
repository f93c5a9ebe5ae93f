"""Read the corpus from its remote, and report its status."""

import os
from contextlib import ExitStack, suppress

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, NotFoundError, RemoteError
from passdown.kinds.corpus import metadata
from passdown.kinds.corpus.layout import PATH
from passdown.kinds.corpus.mirror import Mirror
from passdown.kinds.corpus.results import CorpusStatus, MirrorState, State
from passdown.kinds.corpus.sync import Found, Sync, Target
from passdown.kinds.corpus.writing import last_write

_MOST_DRAFTS = 20


def status(target: Target) -> CorpusStatus:
    mirror, last = target.mirror, last_write(target.mirror)
    # Deleting a failed write's draft gives that write up.
    failed = last and not last.saved and (not last.draft or os.path.exists(last.draft))
    found, address = None, mirror.known("address")
    try:
        with target.connect() as sync:
            # GitHub's address lacks its owner until GitHub has answered.
            if target.location != mirror.known("remote"):
                address = sync.remote.address
            found = sync.read()
            address, notices = sync.remote.address, sync.notices
    except RemoteError as failure:
        if not failed:
            raise  # every other state would be a guess
        notices = [f"The remote was not read: {failure.message}."]
    state: State = "PERSIST_FAILED"
    if found and not failed:
        state = "CORPUS_READY" if found.document else "REPO_NO_CORPUS" if found.head else "NO_REPO"
    complete, updated = False if found else None, None
    with suppress(InvalidError):
        if found and found.document:
            complete = metadata.is_complete(found.document)
            updated = found.document.readable_fields.get(metadata.UPDATED)
            if metadata.disagrees(found.document):
                settle = target.command("onboard", "--complete")
                notices.append(
                    f"The front matter and Metadata disagree on {metadata.COMPLETE}."
                    f" If it is complete, run `{settle}`."
                )
    drafts = mirror.drafts()
    if len(drafts) > _MOST_DRAFTS:
        notices.append(f"{len(drafts):,} drafts are in {os.path.dirname(drafts[0])}.")
    return CorpusStatus(
        state=state,
        remote=address,
        reachable=found is not None,
        onboarding_complete=complete,
        updated=str(updated) if updated else None,
        last_write=last,
        mirror=mirror.file,
        mirror_state=_compared(mirror, found),
        drafts=drafts[:_MOST_DRAFTS],
        notices=notices,
    )


def _compared(mirror: Mirror, found: Found | None) -> MirrorState:
    if (local := mirror.read()) is None:
        return "absent"
    if found and found.document and found.document.data == local.data:
        return "current"
    return "edited" if mirror.is_edited(local) else "stale" if found else "unknown"


def corpus_in(found: Found, sync: Sync, target: Target) -> Document:
    if found.document:
        return found.document
    address, mirror = sync.remote.address, target.mirror
    message = f"{address} has no {PATH}" if found.head else f"there is no repository {address}"
    source = mirror.file if os.path.isfile(mirror.file) else "RESUME.md"
    start, bring = target.command("onboard"), target.command("onboard", "--from", source)
    raise NotFoundError(message, f"Start one with `{start}`, or import with `{bring}`.")


def fetch(target: Target, *, refresh: bool) -> tuple[Document, list[str]]:
    """Fetch the corpus. With `refresh` the mirror follows, as the base of a later write."""
    with ExitStack() as stack:
        notices = []
        try:
            if refresh:
                stack.enter_context(target.mirror.locked())
        except OSError as cause:
            refresh, notices = False, [f"The mirror was not updated: {cause}."]
        sync = stack.enter_context(target.connect())
        document = corpus_in(sync.read(), sync, target)
        try:
            notices += target.kept_notices(sync.update_mirror(document) if refresh else None)
        except OSError as cause:
            notices.append(f"The mirror was not updated: {cause}.")
        return document, [*sync.notices, *notices]
