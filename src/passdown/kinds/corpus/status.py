"""`corpus status`, which only reads."""

import os
from contextlib import suppress
from typing import Literal

from passdown.kinds.corpus import metadata
from passdown.kinds.corpus.mirror import Mirror
from passdown.kinds.corpus.results import CorpusStatus, State
from passdown.kinds.corpus.sync import Found, connect
from passdown.kinds.corpus.writing import Target, last_write
from passdown.problems import InvalidError, RemoteError

_MOST_DRAFTS = 20


def status(target: Target) -> CorpusStatus:
    mirror, last = target.mirror, last_write(target.mirror)
    # Deleting a failed write's draft gives that write up.
    failed = last and not last.saved and (not last.draft or os.path.exists(last.draft))
    found, address = None, mirror.known("address")
    try:
        with connect(target.location, mirror, target.now) as sync:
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
            updated = metadata.fields_of(found.document).get(metadata.UPDATED)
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


def _compared(
    mirror: Mirror, found: Found | None
) -> Literal["absent", "current", "stale", "edited", "unknown"]:
    if (local := mirror.read()) is None:
        return "absent"
    if found and found.document and found.document.data == local.data:
        return "current"
    return "edited" if mirror.is_edited(local) else "stale" if found else "unknown"
