"""Run a write: keep a draft first, then change the remote, and only then the mirror."""

from contextlib import suppress
from typing import Any, NamedTuple

from passdown.formats import limits
from passdown.formats.document import Document
from passdown.formats.names import blob_id
from passdown.formats.problems import ConflictError, InvalidError, PassdownError, RemoteError
from passdown.kinds.corpus import metadata, outline
from passdown.kinds.corpus.edits import ClashError, Edit
from passdown.kinds.corpus.layout import FORMAT_PATHS, PATH
from passdown.kinds.corpus.remotes.remote import Head, UnansweredError
from passdown.kinds.corpus.results import CorpusWritten, LastWrite
from passdown.kinds.corpus.sync import Sync, retried_once
from passdown.store.change import WriteOptions, added_secrets, diff, readable
from passdown.worktree import durable, journal


class _Saved(NamedTuple):
    head: Head  # what it was built on
    before: Document | None
    after: Document
    notices: list[str]
    commit: str | None = None


class Write:
    def __init__(self, sync: Sync, edit: Edit, options: WriteOptions, allow_public: bool) -> None:
        self._sync, self._mirror, self._edit = sync, sync.mirror, edit
        self._dry_run = options.get("dry_run", False)
        self._allow_secret, self._allow_public = options.get("allow_secret"), allow_public
        self._first_seen: Document | None = None
        self._unanswered: list[_Saved] = []  # ref updates that may have taken effect
        edit.base = edit.base or sync.mirror.known("blob")

    def run(self) -> CorpusWritten:
        if not self._allow_secret:
            self._refuse_secrets()
        saved = self._preview() if self._dry_run else self._save()
        edit = journal.Edit(PATH, saved.before.data if saved.before else None, saved.after.data)
        return CorpusWritten(
            id="corpus",
            path=PATH,
            change=saved.commit,
            commit=saved.commit,
            paths=[PATH] if edit.before != edit.after else [],
            notices=[*saved.notices, *self._sync.notices],
            dry_run=self._dry_run,
            diff=diff([edit]) if self._dry_run else "",
            remote=self._sync.remote.address,
            mirror=self._mirror.file,
            sections=list(self._edit.texts),
            onboarding_complete=True in metadata.verdicts(saved.after),
        )

    def _refuse_secrets(self) -> None:
        """Refuse a likely secret that this remote lacks so far, before even a draft holds it."""
        local, same_remote = self._mirror.read(), self._mirror.known("remote") == self._sync.name
        sent = (
            readable(local) if local and same_remote and not self._mirror.is_edited(local) else ""
        )
        given = (Document.from_text(name, text) for name, text in self._edit.given.items())
        if found := [problem for text in given for problem, _ in added_secrets(sent, text)]:
            hint = "Take it out, or name where it is kept. For a false alarm, add --allow-secret."
            raise InvalidError("the text holds a likely secret; nothing was written", hint, found)

    def _preview(self) -> _Saved:
        try:
            return retried_once(self._attempt)
        except ClashError as clash:
            hint = f"Read that change with `{self._sync.command('show')}`, then write again."
            raise ConflictError(clash.message, hint) from None

    def _save(self) -> _Saved:
        sync = self._sync
        draft = self._keep_draft()  # before any request, so that not even a killed process loses it
        try:
            saved = retried_once(self._attempt)
        except PassdownError as failure:
            raise self._unsaved(draft, failure) from None
        try:
            durable.remove(draft)
            if saved.commit or not (last := sync.last_write()) or not last.saved:
                self._record(saved=True, commit=saved.commit)
            sync.update_mirror(saved.after, saved.commit or saved.head.commit, bool(saved.before))
        except (OSError, PassdownError) as cause:
            step = f"Mend that, then `{sync.command('pull')}`."
            sync.notice(f"It is saved, but the mirror is behind: {cause}. {step}")
        return saved

    def _keep_draft(self) -> str:
        text = self._edit.draft()
        return self._mirror.keep_draft(self._edit.draft_id, text) if text else ""

    def _record(self, **outcome: Any) -> None:
        last = LastWrite(time=self._sync.now, summary=self._edit.summary, **outcome)
        self._mirror.note(last_write=vars(last))

    def _unsaved(self, draft: str, failure: PassdownError) -> PassdownError:
        """Make the error for a failed write, and record it in the draft and for `status`."""
        with suppress(OSError):  # else the first draft stands
            first, draft = draft, self._keep_draft()
            if first != draft:
                durable.remove(first)
        step = f"{failure.hint} Then run" if failure.hint else "Run"
        where = f"Your text is in {draft}. " if draft else ""
        flags = {"--allow-secret": self._allow_secret, "--allow-public": self._allow_public}
        again = self._sync.command(*self._edit.resend(draft), *filter(flags.get, flags))
        verdict = "the write is not confirmed" if self._unanswered else "nothing was saved"
        message, hint = f"{failure.message}; {verdict}", f"{where}{step} `{again}`."
        with suppress(OSError):  # the remote's failure matters more
            self._record(saved=False, error=message, hint=hint, draft=draft or None)
        public = next((k for k in (RemoteError, ConflictError) if isinstance(failure, k)), None)
        return (public or type(failure))(message, hint, failure.problems)

    def _attempt(self) -> _Saved:
        sync, edit = self._sync, self._edit
        if landed := self._landed():
            return landed
        current, head = sync.read(create=not self._dry_run), sync.head or Head()
        after, notices = edit.apply(current, self._base(current), sync.now)
        if current and after.data == current.data:
            return _Saved(head, current, after, notices)
        if sync.remote.is_public() and not self._allow_public:
            message = f"{sync.remote.address} is public, so others could read the corpus"
            raise InvalidError(message, "Make it private, or add --allow-public to publish it.")
        sync.warn_if_public()
        after = outline.normalised(after, self._format(head.guide) if head.guide else {})
        after = metadata.stamped(after, sync.now, edit.source)
        limits.check_size(PATH, len(after.data))
        saved = _Saved(head, current, after, notices)
        return saved if self._dry_run else self._publish(saved)

    def _format(self, blob: str) -> dict[str, str]:
        """Return the headings that the repository's format file asks for."""
        guide = Document(FORMAT_PATHS[-1], self._sync.remote.read(blob) or b"")
        if not (headings := outline.headings_in(guide.salvaged())):
            self._sync.notice(f"{guide.path} has no section's heading, so it is not followed.")
        return headings

    def _base(self, current: Document | None) -> Document | None:
        """Find the version that the edit was written against, or else the first that was seen."""
        first = self._first_seen = self._first_seen or current or outline.skeleton()
        wanted = self._edit.base = self._edit.base or blob_id(first.data)
        if current is None:
            return None
        is_mirrored = self._mirror.known("address") == self._sync.remote.address
        local = self._mirror.read() if is_mirrored else None
        for version in filter(None, (current, first, local, outline.skeleton())):
            if blob_id(version.data) == wanted:
                return version.salvaged()
        data = self._sync.remote.read(wanted)
        return Document(PATH, data).salvaged() if data else first

    def _publish(self, saved: _Saved) -> _Saved:
        commit = self._sync.remote.commit(saved.head, saved.after.data, self._edit.summary)
        saved = saved._replace(commit=commit)
        try:
            self._sync.remote.advance(saved.head, commit)
        except RemoteError as failure:
            if isinstance(failure, UnansweredError):
                self._unanswered.append(saved)
            with suppress(RemoteError):
                if landed := self._landed():
                    return landed
            raise
        return saved

    def _landed(self) -> _Saved | None:
        """Read the ref to learn what became of an update whose reply was lost."""
        held = (s for s in self._unanswered if self._sync.remote.holds(s.head, str(s.commit)))
        return next(held, None)
