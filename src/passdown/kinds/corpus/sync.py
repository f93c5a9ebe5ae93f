"""One command's dealings with the remote: read it with one retry, and let the mirror follow."""

import os
import shlex
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import cached_property
from typing import TypeVar

from passdown.formats import times
from passdown.formats.document import Document
from passdown.formats.names import blob_id
from passdown.formats.problems import InvalidError, NotFoundError, RemoteError
from passdown.kinds.corpus import metadata
from passdown.kinds.corpus.layout import PATH, REPOSITORY
from passdown.kinds.corpus.mirror import Mirror
from passdown.kinds.corpus.remotes.git_url import GitUrl, without_credentials
from passdown.kinds.corpus.remotes.remote import Head, Remote, TransientError
from passdown.kinds.corpus.results import CorpusPulled, CorpusStatus, LastWrite, MirrorState, State
from passdown.store.change import diff
from passdown.worktree import journal

GITHUB = "github"
LONGEST_WAIT = 10.0  # seconds; a longer one is the user's to sit out
LONGEST_LAG = 120.0  # seconds; a branch that is still behind after that was reset on purpose
_MOST_DRAFTS = 20

Result = TypeVar("Result")


def retried_once(attempt: Callable[[], Result]) -> Result:
    try:
        return attempt()
    except TransientError as failure:
        if failure.wait > LONGEST_WAIT:
            raise
        time.sleep(failure.wait)
    try:
        return attempt()
    except TransientError as failure:
        raise RemoteError(f"{failure.message} (tried twice)", failure.hint) from None


class Sync(ExitStack):
    """A remote and its mirror, for one command. `flags` lead a later one to the same place."""

    def __init__(self, location: str, mirror: Mirror, flags: list[str], now: str) -> None:
        super().__init__()
        self._location, self.name = location, without_credentials(location)
        self.mirror, self.flags, self.now = mirror, flags, now
        self.head: Head | None = None  # as last read; None where there is no repository
        self.notices: list[str] = []

    @cached_property
    def remote(self) -> Remote:
        if self._location != GITHUB:
            return self.enter_context(closing(GitUrl(self._location)))
        from passdown.kinds.corpus.remotes.github import GitHub

        return self.enter_context(closing(GitHub(REPOSITORY)))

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
            self.notice(f"The mirror had text of its own, now kept in {kept}. To send it: `{send}`")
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
        try:
            return LastWrite(**self.mirror.state().get("last_write", {}))
        except TypeError:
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
                verdicts = metadata.verdicts(document)
                updated = document.readable_fields.get(metadata.UPDATED)
        if len(verdicts) > 1:
            self.notice(
                f"The front matter and Metadata disagree on {metadata.COMPLETE}."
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
