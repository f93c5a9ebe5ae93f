"""A Change: the files that one write reads and replaces, and the rules that it must pass."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypedDict

from passdown.formats import limits, secrets
from passdown.formats.document import Document, digest
from passdown.formats.problems import InvalidError, Problem, error, errors_in
from passdown.formats.text import line_at, salvage, split_lines, with_newline
from passdown.store import roles
from passdown.worktree import settings
from passdown.worktree.journal import Edit, Erased
from passdown.worktree.settings import Settings
from passdown.worktree.tree import is_within, join

if TYPE_CHECKING:
    from passdown.store.kind import Kind, Versions
    from passdown.store.store import Store

_SHORT_FILE_LINES = 100
_BLOCK = 4096  # characters
_NAME_REACH = 200  # a secret's name may stand on the line before it
_ALLOWED = "What looks like a secret was stored on purpose.\n"


class WriteOptions(TypedDict, total=False):
    """What every write accepts."""

    dry_run: bool
    commit: bool
    allow_secret: bool


@dataclass(frozen=True, kw_only=True)
class Written:
    """What a write did. `change` is None after a dry run, and when nothing had to change."""

    id: str
    path: str
    change: str | None
    paths: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    dry_run: bool = False
    diff: str = ""  # of a dry run
    commit: str | None = None
    waiting: list[str] = field(default_factory=list)  # what a person must approve first


class Change:
    """The files of one write, from `Store.change`. Reads through it see its own writes."""

    def __init__(self, store: Store, summary: str, options: WriteOptions) -> None:
        self.store = store
        self.summary = summary
        self.options, self.dry_run = options, options.get("dry_run", False)
        self.operation = ""  # for the journal
        self.notices: list[str] = []
        self.waiting: list[str] = []
        self.undoes: list[str] = []
        self.repeated: list[str] = []  # paths that held the text already, which an undo must spare
        self.erased: list[str] = []  # paths whose every copy must go from .passdown/ too
        self.purged = Erased((), ())  # and the ids, texts and versions in git that go with them
        self.judged = True  # off where the point is to put back or settle what others wrote
        self.recorded = True  # whether a named run's write leaves a record
        self.id: str | None = None
        self.commit: str | None = None
        self._screened = False
        self._before: dict[str, Document | None] = {}
        self._after: dict[str, Document | None] = {}

    def before(self, path: str) -> Document | None:
        if path not in self._before:
            self._before[path] = self.store.tree.read(path)
        return self._before[path]

    def after(self, path: str) -> Document | None:
        return self._after[path] if path in self._after else self.before(path)

    read = after

    def put(self, document: Document) -> None:
        limits.check_size(document.path, len(document.data))
        self.before(document.path)
        self._after[document.path] = document

    def put_text(self, path: str, text: str) -> None:
        """Write a whole text, in the encoding of the file that it replaces."""
        old = self.read(path)
        self.put(old.with_text(text) if old else Document.from_text(path, text))

    def put_settings(self, values: Mapping[str, Any]) -> None:
        self.put(settings.with_values(self.read(self.store.tree.follow(settings.FILE)), values))

    def delete(self, path: str) -> None:
        self.before(path)
        self._after[path] = None

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Drop what the block put and deleted, if it raises."""
        kept = dict(self._after)
        try:
            yield
        except BaseException:
            self._after = kept
            raise

    @property
    def edits(self) -> list[Edit]:
        pairs = ((path, self._before[path], after) for path, after in self._after.items())
        edits = (
            Edit(p, old.data if old else None, new.data if new else None) for p, old, new in pairs
        )
        return [edit for edit in edits if edit.before != edit.after]

    @property
    def paths(self) -> list[str]:
        """The files that it changes, less the runs' records and the allowances for secrets."""
        own = self.store.settings.run_records, self.store.settings.allowed_secrets
        return [e.path for e in self.edits if not any(is_within(e.path, each) for each in own)]

    def outcome(self, id: str, path: str) -> dict[str, Any]:
        """The fields of a Written, for a result that adds its own."""
        return {
            "id": id,
            "path": path,
            "change": self.id,
            "paths": self.paths,
            "notices": [*self.store.notices, *self.notices],
            "dry_run": self.dry_run,
            "diff": diff(self.edits, self.store) if self.dry_run else "",
            "commit": self.commit,
            "waiting": self.waiting,
        }

    def written(self, id: str, path: str) -> Written:
        return Written(**self.outcome(id, path))

    def settle(self, kinds: Iterable[Kind]) -> None:
        """Bring what these kinds derive back in step, after a merge or an undo."""
        for mend in filter(None, map(roles.SETTLE.of, kinds)):
            mend(self)

    def screen(self) -> None:
        """Let the kinds alter or annotate the finished write, once."""
        if not self._screened:
            self._screened = True
            owners = {path: self.store.owner_of(path) for path in self.paths}
            for kind in filter(None, dict.fromkeys(owners.values())):
                kind.screen(self, [path for path, owner in owners.items() if owner is kind])

    def judge(self) -> None:
        """Refuse a secret or a new error. An error that was there already blocks nothing."""
        if not self.judged:
            return
        self.screen()
        self._judge_secrets()
        if broken := list(self._errors()):
            hint = next((p.hint for p in broken if p.hint), "Correct it and run the command again.")
            raise InvalidError(f"{broken[0].message}; nothing was written", hint, broken)

    def _errors(self) -> Iterator[Problem]:
        for path in self.paths:
            if kind := self.store.owner_of(path):
                if after := self.after(path):
                    yield from new_errors(self.store, kind, self.before(path), after)
                yield from errors_in(change_problems(self.store, kind, path, self))

    def _judge_secrets(self) -> None:
        old = "\n".join(readable(self.before(path)) for path in self.paths)
        found = [s for path in self.paths for s in added_secrets(old, self.after(path))]
        if self.options.get("allow_secret"):
            for _, value in found:
                self.put_text(allowance(self.store.settings, value), _ALLOWED)
        elif found:
            hint = "Take it out, or name where it is kept. For a false alarm, add --allow-secret."
            message = "the text holds a likely secret; nothing was written"
            raise InvalidError(message, hint, [problem for problem, _ in found])


def new_errors(store: Store, kind: Kind, before: Document | None, after: Document) -> list[Problem]:
    problems = errors_in(store.problems(kind, after))
    old = {(p.code, p.message) for p in store.problems(kind, before)} if before and problems else ()
    # Whatever is added beside conflict markers would be lost when they are resolved.
    return [p for p in problems if p.code == "conflict" or (p.code, p.message) not in old]


def change_problems(store: Store, kind: Kind, path: str, versions: Versions) -> list[Problem]:
    try:
        return list(kind.check_change(path, versions, store))
    except InvalidError:  # a version cannot be parsed; `Store.problems` reports the present one
        return []


def added_secrets(old: str, document: Document | None) -> Iterator[tuple[Problem, str]]:
    """Find each likely secret that the document has and the old text lacks, with its value."""
    new = readable(document)
    if not document or not any(secrets.find("".join(_changed_blocks(old, new)))):
        return  # as nearly always, and far quicker for a long file
    for start, end, what in secrets.find(new):
        if (value := new[start:end]) not in old:
            message = f"this looks like {what}"
            yield error(document.path, line_at(new, start), "secret", message), value


def allowance(settings: Settings, secret: str) -> str:
    """Name the file that tells `check`, in any clone, that this secret was stored on purpose."""
    return join(settings.allowed_secrets, digest(secret.encode())[:8])


def _changed_blocks(old: str, new: str) -> Iterator[str]:
    """The new text in blocks of whole lines, less those that the old one has near there."""
    start = near = 0
    while start < len(new):
        end = new.find("\n", start + _BLOCK) + 1 or len(new)
        block, start = new[start:end], end
        if (found := old.find(block, near, near + len(block) + 4 * _BLOCK)) < 0:
            yield new[max(0, end - len(block) - _NAME_REACH) : end]
        else:
            near = found + len(block)


def readable(document: Document | None) -> str:
    """The text with LF line ends, even of a file that cannot be decoded."""
    return with_newline(salvage(document.data)) if document else ""


def diff(edits: Sequence[Edit], store: Store | None = None) -> str:
    """The edits as a unified diff. Of a store's files, it quotes no ignored one but its memory."""
    pieces, private = [], set[str]()
    if store:
        private = store.git.ignored([p for p, old, _ in edits if old and not store.owner_of(p)])
    for path, *versions in edits:
        old, new = (readable(Document(path, data or b"")) for data in versions)
        source = "/dev/null" if versions[0] is None else f"a/{path}"
        target = "/dev/null" if versions[1] is None else f"b/{path}"
        if path in private:
            pieces.append(f"--- {source}\n+++ {target}\nGit ignores it, so it is not shown.\n")
        elif old != new:
            pieces.append(f"--- {source}\n+++ {target}\n{_hunks(old, new)}")
    return "".join(pieces)


def _hunks(old: str, new: str) -> str:
    """The hunks of a diff. Git makes those of a long file, where difflib is quadratic or worse."""
    from difflib import unified_diff

    from passdown.formats import git_text

    before, after = split_lines(old), split_lines(new)
    if min(len(before), len(after)) > _SHORT_FILE_LINES and (hunks := git_text.diff(old, new)):
        return hunks
    return "".join(line.removesuffix("\n") + "\n" for line in [*unified_diff(before, after)][2:])
