"""One command's reads and writes of the remote, with one retry. The mirror follows them."""

import os
import shlex
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

from passdown.formats import limits, times
from passdown.formats.document import Document
from passdown.formats.names import blob_id
from passdown.formats.problems import InvalidError, NotFoundError, PassdownError, RemoteError
from passdown.kinds.corpus import outline
from passdown.kinds.corpus.edits import ClashError, Edit
from passdown.kinds.corpus.layout import FORMAT_PATHS, PATH, REPOSITORY
from passdown.kinds.corpus.mirror import Mirror
from passdown.kinds.corpus.remotes.git_url import GitUrl, locate, without_credentials
from passdown.kinds.corpus.remotes.remote import Head, Remote, TransientError, UnansweredError
from passdown.store.change import WriteOptions, Written, added_secrets, diff, readable
from passdown.store.store import Store
from passdown.worktree import durable, journal

GITHUB = "github"
LONGEST_WAIT = 10.0  # seconds; a longer one is the user's to sit out
LONGEST_LAG = 120.0  # seconds; a branch that is still behind after that was reset on purpose
_MOST_DRAFTS = 20

State = Literal["NO_REPO", "REPO_NO_CORPUS", "CORPUS_READY", "PERSIST_FAILED"]
MirrorState = Literal["absent", "current", "stale", "edited", "unknown"]
Result = TypeVar("Result")


@dataclass(frozen=True, kw_only=True)
class CorpusWritten(Written):
    """Reports a write. `path` is in the remote. `change` and `commit` name any new commit."""

    remote: str
    mirror: str
    sections: list[str]
    onboarding_complete: bool


@dataclass(frozen=True, kw_only=True)
class CorpusPulled:
    """Reports a pull. `kept` is where a mirror that the remote lacked was set aside."""

    remote: str
    mirror: str
    commit: str
    changed: bool
    kept: str | None
    notices: list[str]
    dry_run: bool
    diff: str


@dataclass(frozen=True, kw_only=True)
class LastWrite:
    """The last write through this mirror. One that failed has `error` and `hint`."""

    time: str
    summary: str
    saved: bool
    commit: str | None = None
    error: str | None = None
    hint: str | None = None
    draft: str | None = None


@dataclass(frozen=True, kw_only=True)
class CorpusStatus:
    """Reports the corpus's state. What the remote could not tell is None, or `unknown`."""

    state: State
    remote: str
    reachable: bool
    onboarding_complete: bool | None
    updated: str | None  # by the corpus's own account, from any device
    last_write: LastWrite | None
    mirror: str
    mirror_state: MirrorState
    drafts: list[str]
    notices: list[str]


def retried_once(attempt: Callable[[], Result]) -> Result:
    try:
        return attempt()
    except TransientError as failure:
        if failure.wait > LONGEST_WAIT:
            raise RemoteError(failure.message, failure.hint) from None
        time.sleep(failure.wait)
    try:
        return attempt()
    except TransientError as failure:
        raise RemoteError(f"{failure.message} (tried twice)", failure.hint) from None


class Sync(ExitStack):
    """A remote and its mirror, for one command. `flags` lead a later one to the same place."""

    def __init__(self, store: Store, mirror: Mirror, remote: str | None) -> None:
        super().__init__()
        location = (mirror.known("remote") or GITHUB) if remote is None else remote
        self._location = location if location == GITHUB else locate(location, store.context.start)
        self.name = without_credentials(self._location)
        self.mirror, self.now = mirror, times.stamp(store.now())
        self.flags = [] if remote is None else ["--remote", self.name]
        self.flags += ["--mirror-dir", mirror.given] if mirror.given else []
        self.head: Head | None = None  # as last read; None where there is no repository
        self.notices: list[str] = []

    @cached_property
    def remote(self) -> Remote:
        if self._location != GITHUB:
            return self.enter_context(GitUrl(self._location))
        from passdown.kinds.corpus.remotes.github import GitHub

        return self.enter_context(GitHub(REPOSITORY))

    def command(self, *arguments: str) -> str:
        words = ["passdown", "corpus", *arguments, *self.flags]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def notice(self, text: str) -> None:
        if text not in self.notices:  # a retry would repeat it
            self.notices.append(text)

    def warn_if_public(self) -> None:
        if self.remote.public:
            address = self.remote.address
            self.notice(f"{address} is public: others can read the corpus. Make it private.")

    def read(self, *, create: bool = False, download: bool = False) -> Document | None:
        """Read the remote's corpus, in one try. The mirror stands in where it has the same SHA."""
        if not self.remote.exists():
            if not create:
                return None
            self.remote.create()
            self.notice(f"Created the private repository {self.remote.address}.")
            self.mirror.note(head="")  # that of a repository which is gone
        self.warn_if_public()
        self.head = head = self.remote.look()
        self._refuse_if_late(head)
        if not head.blob:
            return None
        if not download and (local := self.mirror.read()) and blob_id(local.data) == head.blob:
            return local.at(PATH)
        if (data := self.remote.read(head.blob)) is None:
            raise TransientError(f"{self.remote.address} lists {PATH}, but does not give it")
        return Document(PATH, data)

    def _refuse_if_late(self, head: Head) -> None:
        """Disbelieve a head that lacks what this mirror has just seen, as GitHub may give one."""
        address, _, commit = self.mirror.known("head").rpartition(" ")
        seen, now = map(times.parse_instant, (self.mirror.known("head_seen"), self.now))
        if address != self.remote.address or not (seen and now):
            return
        left = LONGEST_LAG - abs((now - seen).total_seconds())
        if left > 0 and self.remote.lags(head, commit):
            message = f"{address} does not show the commit {commit[:10]}, which it had a moment ago"
            hint = f"Wait for it to catch up, or for {left:.0f} s if you reset the branch."
            raise TransientError(message, hint)

    def _corpus(self, *, create: bool = False, download: bool = False) -> tuple[Document, str]:
        """Return the remote's corpus and its commit, or say how to start one."""
        document = retried_once(lambda: self.read(create=create, download=download))
        if document and self.head:
            return document, self.head.commit
        address = self.remote.address
        message = f"{address} has no {PATH}" if self.head else f"there is no repository {address}"
        source = self.mirror.file if os.path.isfile(self.mirror.file) else "RESUME.md"
        start, bring = self.command("onboard"), self.command("onboard", "--from", source)
        raise NotFoundError(message, f"Start one with `{start}`, or import with `{bring}`.")

    def update_mirror(self, document: Document, commit: str, had_corpus: bool = True) -> str | None:
        """Mirror a version that the branch holds, and return where the old one was kept."""
        address = self.remote.address
        if (head := f"{address} {commit}") != self.mirror.known("head"):
            self.mirror.note(head=head, head_seen=self.now)
        kept = self.mirror.replace(
            document.data,
            recoverable=had_corpus and self.mirror.known("address") == address,
            remote=self.name,
            address=address,
            synced=self.now,
        )
        if kept:
            send = self.command("set", "--file", kept)
            self.notice(f"The edited mirror is kept in {kept}. If its text is unsent: `{send}`")
        return kept

    def pull(self, dry_run: bool) -> CorpusPulled:
        document, commit = self._corpus(create=not dry_run, download=True)
        old = self.mirror.read()
        edit = journal.Edit(PATH, old.data if old else None, document.data)
        return CorpusPulled(
            remote=self.remote.address,
            mirror=self.mirror.file,
            commit=commit,
            changed=edit.before != edit.after,
            kept=None if dry_run else self.update_mirror(document, commit),
            notices=self.notices,
            dry_run=dry_run,
            diff=diff([edit]) if dry_run else "",
        )

    def fetch(self, *, refresh: bool) -> Document | None:
        """Fetch the corpus, or give None where the mirror must answer for a remote that does not.

        With `refresh` the mirror follows, as the base of a later write.
        """
        try:
            if refresh:
                with self.mirror.locked():
                    document, commit = self._corpus()
                    self.update_mirror(document, commit)
                    return document
            return self._corpus()[0]
        except RemoteError as failure:
            if not self.mirror.read():
                raise
            self.notice(f"The remote was not read: {failure.message}.")
            return None
        except OSError as cause:
            if not refresh:
                raise
            self.notice(f"The mirror was not updated: {cause}.")
            return self.fetch(refresh=False)

    def offline(self) -> Document:
        if (local := self.mirror.read()) is None:
            hint = f"Run `{self.command('pull')}`."
            raise NotFoundError(f"there is no mirror at {self.mirror.file}", hint)
        self.notice(f"This is the {self.mirror.describe(local)}; it may be behind.")
        return local

    def last_write(self) -> LastWrite | None:
        with suppress(TypeError):
            return LastWrite(**self.mirror.state().get("last_write", {}))
        return None

    def status(self) -> CorpusStatus:
        mirror, last = self.mirror, self.last_write()
        # Deleting a failed write's draft gives that write up.
        failed = last and not last.saved and (not last.draft or os.path.exists(last.draft))
        try:
            document, reachable, address = retried_once(self.read), True, self.remote.address
        except RemoteError as failure:
            if not failed:
                raise  # every other state would be a guess
            self.notice(f"The remote was not read: {failure.message}.")
            document, reachable = None, False
            address = mirror.known("address") if mirror.known("remote") == self.name else self.name
        state: State = "CORPUS_READY" if document else "REPO_NO_CORPUS" if self.head else "NO_REPO"
        verdicts, updated = set[bool](), None
        with suppress(InvalidError):
            if document:
                verdicts = outline.verdicts(document)
                updated = document.readable_fields.get(outline.UPDATED)
        if len(verdicts) > 1:
            self.notice(
                f"The front matter and Metadata disagree on {outline.COMPLETE}."
                f" If it is complete, run `{self.command('onboard', '--complete')}`."
            )
        if len(drafts := mirror.drafts()) > _MOST_DRAFTS:
            self.notice(f"{len(drafts):,} drafts are in {os.path.dirname(drafts[0])}.")
        return CorpusStatus(
            state="PERSIST_FAILED" if failed else state,
            remote=address,
            reachable=reachable,
            onboarding_complete=True in verdicts if reachable else None,
            updated=str(updated) if updated else None,
            last_write=last,
            mirror=mirror.file,
            mirror_state=self._compared(document, reachable),
            drafts=drafts[:_MOST_DRAFTS],
            notices=self.notices,
        )

    def _compared(self, document: Document | None, reachable: bool) -> MirrorState:
        if (local := self.mirror.read()) is None:
            return "absent"
        if document and document.data == local.data:
            return "current"
        return "edited" if self.mirror.is_edited(local) else "stale" if reachable else "unknown"


class _Saved(NamedTuple):
    head: Head  # what it was built on
    before: Document | None
    after: Document
    notices: list[str]
    commit: str | None = None


class Write:
    """Runs a write: keep a draft first, then change the remote, and only then the mirror."""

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
            onboarding_complete=True in outline.verdicts(saved.after),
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
            raise ClashError(clash.message, hint) from None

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
        return type(failure)(message, hint, failure.problems)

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
        after = outline.stamped(after, sync.now, edit.source)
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
