"""Run a write, a status report or a read from start to end.

A write keeps a draft first, then changes the remote, and only then the mirror.
"""

import os
from contextlib import ExitStack, suppress
from typing import Any

from passdown.formats import secrets
from passdown.formats.document import Document
from passdown.formats.problems import (
    ConflictError,
    InvalidError,
    NotFoundError,
    PassdownError,
    RemoteError,
    error,
)
from passdown.formats.text import line_at
from passdown.kinds.corpus import metadata
from passdown.kinds.corpus.edits import ClashError, Edit
from passdown.kinds.corpus.layout import PATH
from passdown.kinds.corpus.mirror import Mirror
from passdown.kinds.corpus.remotes.git_url import without_credentials
from passdown.kinds.corpus.results import CorpusStatus, CorpusWritten, LastWrite, MirrorState, State
from passdown.kinds.corpus.sync import Found, Saved, Sync, Target
from passdown.store.change import WriteOptions, diff, readable
from passdown.worktree import durable, journal

_MOST_DRAFTS = 20


def refuse_secrets(target: Target, edit: Edit) -> None:
    """Refuse a likely secret that this remote does not have yet, before even a draft holds it."""
    mirror, local = target.mirror, target.mirror.read()
    same_remote = mirror.known("remote") == without_credentials(target.location)
    sent = readable(local) if local and same_remote and not mirror.is_edited(local) else ""
    found = [
        error(name, line_at(text, secret.start), "secret", f"this looks like {secret.what}")
        for name, text in edit.given.items()
        for secret in secrets.find(text)
        if text[secret.start : secret.end] not in sent
    ]
    if found:
        hint = "Take it out, or name where it is kept. For a false alarm, add --allow-secret."
        raise InvalidError("the text holds a likely secret; nothing was written", hint, found)


def preview(target: Target, edit: Edit, options: WriteOptions, allow_public: bool) -> CorpusWritten:
    with target.connect() as sync:
        try:
            saved = sync.write(edit, dry_run=True, allow_public=allow_public)
        except ClashError as clash:
            hint = f"Read that change with `{target.command('show')}`, then write again."
            raise ConflictError(clash.message, hint) from None
        return _written(target, sync, edit, saved, options, [])


def write(target: Target, edit: Edit, options: WriteOptions, allow_public: bool) -> CorpusWritten:
    mirror, sync = target.mirror, None
    # Before any request, so that not even a killed process loses the text.
    draft = mirror.keep_draft(edit.draft_id, edit.draft()) if edit.draft() else ""
    try:
        with target.connect() as sync:
            saved = sync.write(edit, dry_run=False, allow_public=allow_public)
    except PassdownError as failure:
        flags = {"--allow-secret": options.get("allow_secret"), "--allow-public": allow_public}
        again = target._replace(flags=[*target.flags, *filter(flags.get, flags)])
        raise _unsaved(again, edit, draft, failure, bool(sync and sync.unanswered)) from None
    try:
        durable.remove(draft)
        last = LastWrite(time=target.now, summary=edit.summary, saved=True, commit=saved.commit)
        if saved.commit or not (previous := _last_write(mirror)) or not previous.saved:
            mirror.note(last_write=vars(last))
        kept = sync.update_mirror(saved.after, had_corpus=saved.before is not None)
        notices = target.kept_notices(kept)
    except (OSError, PassdownError) as cause:
        pull = target.command("pull")
        notices = [f"It is saved, but the mirror is behind: {cause}. Mend that, then `{pull}`."]
    return _written(target, sync, edit, saved, options, notices)


def _last_write(mirror: Mirror) -> LastWrite | None:
    try:
        return LastWrite(**mirror.last_write())
    except TypeError:
        return None


def _unsaved(
    target: Target, edit: Edit, draft: str, failure: PassdownError, unsure: bool
) -> PassdownError:
    """Make the error for a failed write, and record it in the draft and for `status`."""
    with suppress(OSError):  # else the first draft stands
        if draft:
            first, draft = draft, target.mirror.keep_draft(edit.draft_id, edit.draft())
            if first != draft:
                durable.remove(first)
    step = f"{failure.hint} Then run" if failure.hint else "Run"
    if isinstance(failure, ClashError):
        step = "It has both versions: keep the lines that you want, remove the markers, then run"
    where = f"Your text is in {draft}. " if draft else ""
    hint = f"{where}{step} `{target.command(*edit.resend(draft))}`."
    verdict = "the write is not confirmed" if unsure else "nothing was saved"
    message = f"{failure.message}; {verdict}"
    record: dict[str, Any] = {"error": message, "hint": hint, "draft": draft or None}
    last = LastWrite(time=target.now, summary=edit.summary, saved=False, **record)
    with suppress(OSError):  # the remote's failure matters more
        target.mirror.note(last_write=vars(last))
    public = next((k for k in (RemoteError, ConflictError) if isinstance(failure, k)), None)
    return (public or type(failure))(message, hint, failure.problems)


def _written(
    target: Target, sync: Sync, edit: Edit, saved: Saved, options: WriteOptions, more: list[str]
) -> CorpusWritten:
    before = saved.before.data if saved.before else None
    changed, dry_run = before != saved.after.data, options.get("dry_run", False)
    return CorpusWritten(
        id="corpus",
        path=PATH,
        change=saved.commit,
        commit=saved.commit,
        paths=[PATH] if changed else [],
        notices=[*sync.notices, *saved.notices, *more],
        dry_run=dry_run,
        diff=diff([journal.Edit(PATH, before, saved.after.data)]) if dry_run else "",
        remote=sync.remote.address,
        mirror=target.mirror.file,
        sections=list(edit.texts),
        onboarding_complete=metadata.is_complete(saved.after),
    )


def status(target: Target) -> CorpusStatus:
    mirror, last = target.mirror, _last_write(target.mirror)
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
