"""One command's dealings with the remote: the read flow, the write flow and the one retry."""

import os
import shlex
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple, TypeVar

from passdown.formats import limits, times
from passdown.formats.document import Document
from passdown.formats.names import blob_id
from passdown.formats.problems import InvalidError, RemoteError
from passdown.kinds.corpus import metadata, outline, priming
from passdown.kinds.corpus.edits import ClashError, Edit
from passdown.kinds.corpus.layout import FORMAT_PATHS, PATH, REPOSITORY
from passdown.kinds.corpus.mirror import Mirror
from passdown.kinds.corpus.remotes.git_url import GitUrl
from passdown.kinds.corpus.remotes.remote import Head, Remote, TransientError, UnansweredError

GITHUB = "github"
LONGEST_WAIT = 10.0  # seconds; a longer one is the user's to sit out
LONGEST_LAG = 120.0  # seconds; a branch that is still behind after that was reset on purpose

Result = TypeVar("Result")


class Found(NamedTuple):
    """The remote as it stands. `head` is None where there is no repository."""

    head: Head | None
    document: Document | None = None


class Saved(NamedTuple):
    head: Head  # what it was built on
    before: Document | None
    after: Document
    notices: list[str]
    commit: str | None = None


class Target(NamedTuple):
    """Where one command works. `flags` lead a later command to the same place."""

    location: str
    mirror: Mirror
    flags: Sequence[str]
    now: str

    def command(self, *arguments: str) -> str:
        words = ["passdown", "corpus", *arguments, *self.flags]
        return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def kept_notices(self, kept: str | None) -> list[str]:
        if not kept:
            return []
        send = self.command("set", "--file", kept)
        return [f"The mirror had text of its own, now kept in {kept}. To send it: `{send}`"]

    @contextmanager
    def connect(self) -> Iterator["Sync"]:
        remote: Remote
        if self.location == GITHUB:
            from passdown.kinds.corpus.remotes.github import GitHub

            remote = GitHub(REPOSITORY)
        else:
            remote = GitUrl(self.location)
        with closing(remote):
            yield Sync(remote, GITHUB if self.location == GITHUB else "", self.mirror, self.now)


def _retried_once(attempt: Callable[[], Result]) -> Result:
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


class Sync:
    def __init__(self, remote: Remote, name: str, mirror: Mirror, now: str) -> None:
        self.remote = remote
        self.created = False
        self._name = name or remote.address
        self._mirror = mirror
        self._now = now
        self._first_seen: Document | None = None
        self._tip = ""  # the newest commit that the branch is known to have
        self.unanswered: list[Saved] = []  # ref updates that may have taken effect

    @property
    def notices(self) -> list[str]:
        address = self.remote.address
        created = [f"Created the private repository {address}."] if self.created else []
        exposed = [f"{address} is public: others can read the corpus. Make it private."]
        return created + (exposed if self.remote.public else [])

    def read(self, *, create: bool = False, download: bool = False) -> Found:
        return _retried_once(lambda: self._read(create, download))

    def _read(self, create: bool, download: bool) -> Found:
        if not self.remote.exists():
            if not create:
                return Found(None)
            self.remote.create()
            self.created = True
            self._mirror.note(head="")  # that of a repository which is gone
        head = self.remote.look(PATH, FORMAT_PATHS)
        self._refuse_if_late(head)
        self._tip = head.commit
        if not head.blob:
            return Found(head)
        local = None if download else self._mirror.read()
        data = local.data if local and blob_id(local.data) == head.blob else None
        if data is None and (data := self.remote.read(head.blob)) is None:
            raise TransientError(f"{self.remote.address} lists {PATH}, but does not give it")
        return Found(head, Document(PATH, data))

    def _refuse_if_late(self, head: Head) -> None:
        """Disbelieve a head that lacks what this mirror has just seen, as GitHub may give one."""
        address, _, commit = self._mirror.known("head").rpartition(" ")
        seen, now = map(times.parse_instant, (self._mirror.known("head_seen"), self._now))
        if address != self.remote.address or not (seen and now):
            return
        left = LONGEST_LAG - abs((now - seen).total_seconds())
        if left > 0 and self.remote.lags(head, commit):
            message = f"{address} does not show the commit {commit[:10]}, which it had a moment ago"
            hint = f"Wait for it to catch up, or for {left:.0f} s if you reset the branch."
            raise TransientError(message, hint)

    def write(self, edit: Edit, *, dry_run: bool, allow_public: bool) -> Saved:
        saved = _retried_once(lambda: self._write(edit, dry_run, allow_public))
        self._tip = saved.commit or self._tip
        return saved

    def _write(self, edit: Edit, dry_run: bool, allow_public: bool) -> Saved:
        if landed := self._landed():
            return landed
        head, current = self._read(create=not dry_run, download=False)
        head = head or Head()
        try:
            after, notices = edit.apply(current, self._base(edit, head, current))
        except ClashError:
            edit.base = head.blob  # its draft has taken in the other side's change
            raise
        if current and after.data == current.data:
            return Saved(head, current, after, notices)
        if self.remote.is_public() and not allow_public:
            message = f"{self.remote.address} is public, so others could read the corpus"
            raise InvalidError(message, "Make it private, or add --allow-public to publish it.")
        after = outline.normalised(after, self._format(head, notices))
        after = metadata.stamped(after, self._now, edit.source)
        limits.check_size(PATH, len(after.data))
        saved = Saved(head, current, after, notices)
        return saved if dry_run else self._publish(saved, edit.summary)

    def _format(self, head: Head, notices: list[str]) -> dict[str, str]:
        """Return the headings that the repository's format file asks for, if it has one."""
        if not head.guide:
            return {}
        with suppress(InvalidError):
            guide = Document(FORMAT_PATHS[-1], self.remote.read(head.guide) or b"")
            if headings := outline.headings_in(guide):
                return headings
        notices.append(f"No section's heading was found in {FORMAT_PATHS[-1]}; it is not followed.")
        return {}

    def _base(self, edit: Edit, head: Head, current: Document | None) -> Document | None:
        """Give the version that an edit was written against, or None if the remote still has it."""
        self._first_seen = self._first_seen or current or outline.skeleton()
        edit.base = edit.base or blob_id(self._first_seen.data)
        if current is None or edit.base == head.blob:
            return None
        if edit.base == blob_id(self._first_seen.data):
            return self._first_seen
        if edit.base == blob_id(outline.skeleton().data):
            return outline.skeleton()
        data = self.remote.read(edit.base)
        try:
            return Document(PATH, data) if data and Document(PATH, data).text else self._first_seen
        except InvalidError:
            return self._first_seen

    def _publish(self, saved: Saved, message: str) -> Saved:
        commit = self.remote.commit(saved.head, PATH, saved.after.data, message)
        saved = saved._replace(commit=commit)
        try:
            self.remote.advance(saved.head, commit)
        except RemoteError as failure:
            if isinstance(failure, UnansweredError):
                self.unanswered.append(saved)
            try:
                landed = self._landed()
            except RemoteError:
                raise failure from None
            if landed is None:
                raise
            return landed
        return saved

    def _landed(self) -> Saved | None:
        """Read the ref to learn what became of an update whose reply was lost."""
        held = (s for s in self.unanswered if self.remote.holds(s.head, str(s.commit)))
        return next(held, None)

    def update_mirror(self, document: Document, *, had_corpus: bool = True) -> str | None:
        """Mirror a version that the branch holds, and return where the old one was kept."""
        address = self.remote.address
        if (head := f"{address} {self._tip}") != self._mirror.known("head"):
            self._mirror.note(head=head, head_seen=self._now)
        return self._mirror.replace(
            document.data,
            recoverable=had_corpus and self._mirror.known("address") == address,
            remote=self._name,
            address=address,
            synced=self._now,
            summary=priming.summary(document),
        )
