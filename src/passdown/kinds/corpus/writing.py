"""A write from start to end: the draft first, then the remote, and only then the mirror."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from passdown.formats import secrets
from passdown.formats.text import line_at
from passdown.kinds.corpus import metadata
from passdown.kinds.corpus.edits import ClashError, Edit
from passdown.kinds.corpus.layout import PATH
from passdown.kinds.corpus.mirror import Mirror
from passdown.kinds.corpus.results import CorpusWritten, LastWrite
from passdown.kinds.corpus.sync import Saved, Sync, Target
from passdown.problems import ConflictError, PassdownError, RemoteError
from passdown.store.change import WriteOptions, diff
from passdown.worktree import durable, journal


def preview(target: Target, edit: Edit, options: WriteOptions) -> CorpusWritten:
    with target.connect() as sync:
        try:
            saved = sync.write(edit, dry_run=True)
        except ClashError as clash:
            hint = f"Read that change with `{target.command('show')}`, then write again."
            raise ConflictError(clash.message, hint) from None
        return _written(target, sync, edit, saved, options, [])


def write(target: Target, edit: Edit, options: WriteOptions) -> CorpusWritten:
    mirror, sync = target.mirror, None
    # Before any request, so that not even a killed process loses the text.
    draft = mirror.keep_draft(edit.draft_id, edit.draft()) if edit.draft() else ""
    try:
        with target.connect() as sync:
            saved = sync.write(edit, dry_run=False)
    except PassdownError as failure:
        raise _unsaved(target, edit, draft, failure, bool(sync and sync.unanswered)) from None
    try:
        durable.remove(draft)
        last = LastWrite(time=target.now, summary=edit.summary, saved=True, commit=saved.commit)
        if saved.commit or not (previous := last_write(mirror)) or not previous.saved:
            mirror.note(last_write=vars(last))
        kept = sync.update_mirror(saved.after, had_corpus=saved.before is not None)
        notices = target.kept_notices(kept)
    except (OSError, PassdownError) as cause:
        pull = target.command("pull")
        notices = [f"It is saved, but the mirror is behind: {cause}. Mend that, then `{pull}`."]
    return _written(target, sync, edit, saved, options, notices)


def last_write(mirror: Mirror) -> LastWrite | None:
    try:
        return LastWrite(**mirror.last_write())
    except TypeError:
        return None


def _unsaved(
    target: Target, edit: Edit, draft: str, failure: PassdownError, unsure: bool
) -> PassdownError:
    """The error to raise. The draft and `status` are brought up to date with it."""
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
    warnings = () if options.get("allow_secret") else _secret_warnings(saved)
    return CorpusWritten(
        id="corpus",
        path=PATH,
        change=saved.commit,
        commit=saved.commit,
        paths=[PATH] if changed else [],
        notices=[*sync.notices, *saved.notices, *warnings, *more],
        dry_run=dry_run,
        diff=diff([journal.Edit(PATH, before, saved.after.data)]) if dry_run else "",
        remote=sync.remote.address,
        mirror=target.mirror.file,
        sections=list(edit.texts),
        onboarding_complete=metadata.is_complete(saved.after),
    )


def _secret_warnings(saved: Saved) -> Iterator[str]:
    old, new = saved.before.text if saved.before else "", saved.after.text
    added = sorted(s for s in secrets.find(new) if new[s.start : s.end] not in old)
    for secret in added[:5]:
        yield (
            f"{PATH}:{line_at(new, secret.start)}: warning secret: this looks like {secret.what}. "
            "If it is one, revoke it: the repository's history keeps what is sent."
        )
