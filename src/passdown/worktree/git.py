"""The user's own `git` program, so that their credentials, hooks and worktrees just work."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from passdown.formats.problems import NotFoundError, StorageError, UsageError

if TYPE_CHECKING:
    from subprocess import CompletedProcess

# Git sets these for its hooks. They would point our calls at another repository or index.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR")
USUAL_DEFAULTS = ("main", "master", "trunk", "develop")


def literal(paths: Iterable[str]) -> list[str]:
    return [f":(literal){path}" for path in paths]


def _outside(folder: str) -> list[str]:
    return [f":(exclude,literal){folder}"] if folder else []


def _environment() -> dict[str, str]:
    environment = {k: v for k, v in os.environ.items() if k not in _INHERITED}
    return environment | {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}


def _joined(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def _split(output: bytes) -> list[str]:
    return list(filter(None, os.fsdecode(output).split("\0")))


def _text_of(file: str) -> str:
    try:
        with open(file, encoding="utf-8", errors="replace") as stream:
            return stream.read(1 << 18).strip()
    except OSError:
        return ""


def is_worktree(folder: str) -> bool:
    """Tell whether the folder's `.git` is a repository or names one. Git passes over any other."""
    dot_git = os.path.join(folder, ".git")
    return os.path.lexists(os.path.join(dot_git, "HEAD")) or (
        os.path.isfile(dot_git) and _text_of(dot_git).startswith("gitdir:")
    )


class ShallowCloneError(NotFoundError):
    """The clone lacks the history that a comparison needs."""


class Git:
    def __init__(self, root: str) -> None:
        self.root = root

    @property
    def present(self) -> bool:
        return is_worktree(self.root)

    def start(self) -> None:
        """Make a repository that can commit whatever the user's own git settings lack."""
        self.run("init", "--quiet", "--initial-branch=main")
        self.run("config", "core.autocrlf", "false")
        for key, value in (("user.name", "Passdown"), ("user.email", "passdown@localhost")):
            if not self.ask("config", key):
                self.run("config", key, value)

    def require(self, purpose: str) -> None:
        if not self.present:
            message = f"{purpose} needs git, and {self.root} is not a git repository"
            raise UsageError(message, "Run `git init` first.")

    def attempt(
        self, *arguments: str, stdin: bytes = b"", timeout: float | None = None
    ) -> "CompletedProcess[bytes]":
        """Run git and return how it went. It never reads our input or asks a question."""
        import subprocess

        command = ["git", "-C", self.root, *arguments]
        try:
            return subprocess.run(
                command, input=stdin, capture_output=True, env=_environment(), timeout=timeout
            )
        except FileNotFoundError:
            return subprocess.CompletedProcess(command, 127, b"", b"git is not installed")
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(command, 124, b"", b"git timed out")

    def begin(self, *arguments: str, strict: bool = False) -> Callable[[], bytes]:
        """Start git beside this process. The function waits for its output.

        A `strict` one fails as `run` does. `prime` and `check` need this to stay within their
        budgets: git works meanwhile, and importing `subprocess` would take longer than git does.
        """

        def plainly() -> bytes:
            return self.run(*arguments) if strict else self.attempt(*arguments).stdout

        if sys.platform == "win32":
            return plainly
        reading, writing = os.pipe()
        output = open(reading, "rb")  # noqa: SIM115
        streams = [(os.POSIX_SPAWN_OPEN, n, os.devnull, os.O_RDWR, 0) for n in (0, 2)]
        try:
            process = os.posix_spawnp(
                "git",
                ["git", "-C", self.root, *arguments],
                _environment(),
                file_actions=[(os.POSIX_SPAWN_DUP2, writing, 1), *streams],
            )
        except FileNotFoundError:
            output.close()
            return plainly
        finally:
            os.close(writing)

        def finish() -> bytes:
            with output:
                said = output.read()
            with suppress(ChildProcessError):  # the caller ignores its children's ends
                if not os.waitpid(process, 0)[1]:
                    return said
            return plainly() if strict else said

        return finish

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        done = self.attempt(*arguments, stdin=stdin)
        if done.returncode:
            said = (done.stderr or done.stdout).decode(errors="replace").strip()
            raise StorageError(f"git {arguments[0]} failed: {said}", "Run `git status`.")
        return done.stdout

    def ask(self, *arguments: str) -> str:
        """Run git, and return its answer, or nothing where it has none."""
        done = self.attempt(*arguments) if self.present else None
        return done.stdout.decode(errors="replace").strip() if done and not done.returncode else ""

    def names(self, *arguments: str) -> list[str]:
        """Run a git command with `-z`, and return the paths that it prints."""
        return _split(self.run(*arguments))

    @property
    def folder(self) -> str:
        """Find this worktree's own git folder. A linked worktree's `.git` file names it."""
        dot_git = os.path.join(self.root, ".git")
        if os.path.isdir(dot_git):
            return dot_git
        return os.path.join(self.root, _text_of(dot_git).removeprefix("gitdir:").strip())

    def shares_repository(self, root: str) -> bool:
        """Tell whether that folder is this worktree, or another one of the same repository."""
        both = [os.path.realpath(git.common_folder) for git in (self, Git(root)) if git.present]
        return len(both) == 2 and both[0] == both[1]

    @property
    def common_folder(self) -> str:
        """Return the git folder that all of the repository's worktrees share."""
        return os.path.join(own := self.folder, _text_of(os.path.join(own, "commondir")))

    def branch(self) -> str:
        """Give the checked-out branch, or nothing. It is read from disk, which spares a process."""
        head = _text_of(os.path.join(self.folder, "HEAD")) if self.present else ""
        if head.endswith("/.invalid"):  # the reftable format
            return self.ask("symbolic-ref", "--short", "-q", "HEAD")
        return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else ""

    def head(self) -> str:
        """Return the checked-out commit, or nothing."""
        commit = self._on_disk(f"refs/heads/{branch}") if (branch := self.branch()) else ""
        detached = "" if branch else _text_of(os.path.join(self.folder, "HEAD"))
        return (
            commit
            or (detached if detached.isalnum() else "")
            or self.ask("rev-parse", "-q", "--verify", "HEAD")
        )

    def _on_disk(self, ref: str) -> str:
        """Return a ref's commit, if it can be read without a process."""
        commit = _text_of(os.path.join(self.common_folder, ref))
        if not commit:
            packed = _text_of(os.path.join(self.common_folder, "packed-refs")) + "\n"
            before, found, _ = packed.partition(f" {ref}\n")
            commit = before.rpartition("\n")[2] if found else ""
        return commit if len(commit) in (40, 64) and commit.isalnum() else ""

    def tips(self, branch: str) -> list[str]:
        """List the commits of a branch here and on `origin`, where it exists."""
        refs = [f"refs/heads/{branch}", f"refs/remotes/origin/{branch}"] if branch else []
        if os.path.isdir(os.path.join(self.common_folder, "reftable")):
            return [tip for ref in refs if (tip := self.ask("rev-parse", "-q", "--verify", ref))]
        return list(filter(None, map(self._on_disk, refs)))

    def tip(self, branch: str) -> str:
        """Return the commit of a branch here, or else on `origin`; or nothing."""
        return next(iter(self.tips(branch)), "")

    def rebased_branch(self) -> str:
        """Return the branch that a rebase under way will return to, or nothing."""
        files = (f"{self.folder}/{name}/head-name" for name in ("rebase-merge", "rebase-apply"))
        return "".join(map(_text_of, files)).partition("refs/heads/")[2] if self.present else ""

    def other_worktrees(self) -> list[str]:
        """List the roots of the repository's other worktrees, read from disk."""
        common = os.path.realpath(self.common_folder)
        linked = os.path.join(common, "worktrees")
        if not (self.present and os.path.isdir(linked)):
            return []
        folders = [os.path.join(linked, name) for name in sorted(os.listdir(linked))]
        dot_gits = [common, *(os.path.join(f, _text_of(f"{f}/gitdir")) for f in folders)]
        roots = (os.path.realpath(os.path.dirname(d)) for d in dot_gits if d.endswith(".git"))
        # A deleted worktree's folder may since have gone to another repository.
        return [root for root in roots if root != self.root and self.shares_repository(root)]

    def default_branch(self) -> str:
        """Find the default branch: the one that `origin` names, or the first usual one here."""
        if not self.present:
            return ""
        named = _text_of(os.path.join(self.common_folder, "refs/remotes/origin/HEAD"))
        usual = [named.partition("refs/remotes/origin/")[2], *USUAL_DEFAULTS]
        return next(filter(self.tip, usual), "")

    def changed_on_branch(self) -> list[str]:
        """List the files that commits have changed since HEAD left the default branch."""
        base = self.tip(self.default_branch())
        if not base or base == self.head():
            return []
        return _split(self.attempt("diff", "-z", "--name-only", f"{base}...HEAD", "--").stdout)

    def uncommitted(self, skipped: str) -> Iterator[str]:
        """Yield the changed and new files outside a folder. Git starts listing them at once."""
        options = ("-z", "--porcelain", "--no-renames", "-uall", "--ignore-submodules", "--")
        begun = [self.begin("status", *options, *_outside(skipped))] if self.present else []
        return (entry[3:] for finish in begun for entry in _split(finish()))

    def fork_point(self, revision: str, exact: bool = True) -> str:
        """Find where HEAD left the revision, so that the revision's own later work does not count.

        A shallow clone may lack that commit. Unless `exact`, the revision itself then stands in.
        """
        self.require("comparing with a revision")
        if revision == "HEAD" and (head := self.head()):  # at each commit, so spare two processes
            return head
        commit = self.ask("rev-parse", "-q", "--verify", "--end-of-options", revision + "^{commit}")
        shallow = os.path.exists(os.path.join(self.common_folder, "shallow"))
        deepen = "Run `git fetch --unshallow`, or clone with the whole history."
        if not commit:
            hint = "Name a branch, tag or commit; `git log --oneline` lists them."
            hint += f" This clone is shallow, and may lack it. {deepen}" if shallow else ""
            raise NotFoundError(f"git knows no revision {revision!r}", hint)
        base = self.ask("merge-base", commit, "HEAD")
        if shallow and exact and not base:
            message = f"this shallow clone lacks the commit where HEAD left {revision}"
            raise ShallowCloneError(message, deepen)
        return base or commit

    def reverts_since(self, commit: str) -> list[tuple[str, str]]:
        """List the ends of each span that `git revert` has taken back or is taking back."""
        tips = ("--ignore-missing", "HEAD", "MERGE_HEAD", f"^{commit}", "--")
        said = self.ask("log", "--reverse", "--format=%b", "--grep=^This reverts commit ", *tips)
        reverted = re.findall(r"(?m)^This reverts commit ([0-9a-f]{7,64})\b", said)
        spans = [(f"{name}^", name) for name in reverted]
        if name := self.ask("rev-parse", "-q", "--verify", "REVERT_HEAD"):
            # Of a range that is reverted as one, git records only the oldest commit.
            whole = not self.attempt("diff", "--cached", "--quiet", f"{name}^", "--").returncode
            spans.append((f"{name}^", "HEAD" if whole else name))
        return spans

    def left_out(self, paths: Iterable[str]) -> list[str]:
        """Pick the paths that git tracks, but that a sparse checkout keeps off the disk."""
        if not os.path.exists(os.path.join(self.folder, "info", "sparse-checkout")):
            return []
        absent = {path for path in paths if not os.path.lexists(os.path.join(self.root, path))}
        folders = literal({os.path.dirname(path) or path for path in absent})
        listed = self.names("ls-files", "-z", "-t", "--", *folders) if absent else []
        return [entry[2:] for entry in listed if entry[0] == "S" and entry[2:] in absent]

    def files(self) -> list[str]:
        """List every file that is tracked, or new and not ignored."""
        return sorted(dict.fromkeys(self.names("ls-files", "-z", "-co", "--exclude-standard")))

    def begin_names(self, *arguments: str) -> Callable[[], list[str]]:
        """Start a git command with `-z`. The function waits for the paths that it prints."""
        finish = self.begin(*arguments, strict=True)
        return lambda: _split(finish())

    def begin_diff(self, *arguments: str) -> Callable[[], list[str]]:
        return self.begin_names("diff", "-z", "--name-only", "--no-renames", *arguments)

    def changed_since(self, commit: str, skipped: str = "") -> list[str]:
        """List the files that differ from the commit, or are new, outside one folder."""
        paths = ("--", *_outside(skipped))
        new = self.names("ls-files", "-z", "-o", "--exclude-standard", *paths)
        return sorted({*self.begin_diff(commit, *paths)(), *new})

    def last_commits(self, *limits: str) -> dict[str, tuple[str, int]]:
        """Map each file in the history to the commit that last changed it and its Unix time."""
        found: dict[str, tuple[str, int]] = {}
        for commit, path, _ in self.log("%H %ct", *limits, "HEAD", "--") if self.head() else ():
            found.setdefault(path, (commit.split()[0], int(commit.split()[1])))
        return found

    def refusal(self) -> str:
        """Say why git will not work here at all, as in another user's folder; or nothing."""
        done = self.attempt("rev-parse", "--git-dir")
        return done.stderr.decode(errors="replace").partition("\n")[0] if done.returncode else ""

    def ignored(self, paths: Sequence[str]) -> set[str]:
        if not self.present or not paths:
            return set()
        asked = _joined(f"./{path}" for path in paths)
        done = self.attempt("check-ignore", "-z", "--stdin", stdin=asked)
        if done.returncode in (0, 1):
            return {path.removeprefix("./") for path in _split(done.stdout)}
        if len(paths) == 1 or self.refusal():
            return set(paths)  # git cannot tell, as inside a submodule, so it stays unread
        half = len(paths) // 2
        return self.ignored(paths[:half]) | self.ignored(paths[half:])

    def ignored_within(self, folder: str) -> list[str]:
        options = ("-z", "--others", "--ignored", "--exclude-standard", "--", *literal([folder]))
        return _split(self.attempt("ls-files", *options).stdout) if self.present else []

    def blobs(self, names: Sequence[str]) -> list[bytes | None]:
        """List the bytes of objects such as `HEAD:path`, or None for each that is missing."""
        lines = b"".join(os.fsencode(name.replace("\n", " ")) + b"\n" for name in names)
        output = io.BytesIO(self.run("cat-file", "--batch", stdin=lines) if names else b"")
        found: list[bytes | None] = []
        for _ in names:
            *_, kind, size = output.readline().split()
            data = output.read(int(size) + 1)[:-1] if size.isdigit() else None
            found.append(data if kind == b"blob" else None)
        return found

    def operation(self) -> bool:
        """Tell whether a merge, rebase, cherry-pick or revert is under way."""
        return self.is_rebasing() or self._holds("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")

    def is_rebasing(self) -> bool:
        return self._holds("rebase-merge", "rebase-apply")

    def _holds(self, *signs: str) -> bool:
        return self.present and any(os.path.exists(os.path.join(self.folder, s)) for s in signs)

    def is_merging(self) -> bool:
        """Tell whether an operation is under way or a conflict stands, as after `stash pop`."""
        return self.operation() or bool(self.unmerged())

    def unmerged(self) -> list[str]:
        entries = self.names("ls-files", "-z", "--unmerged") if self.present else []
        return sorted({entry.partition("\t")[2] for entry in entries})

    def authors_since(self, commit: str) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for author, path, _ in self.log("%an", f"{commit}..HEAD", "--") if self.head() else ():
            found.setdefault(path, []).append(author)
        return found

    def log(self, format: str, *choice: str) -> Iterator[tuple[str, str, tuple[str, str]]]:
        """Yield each change, newest first: its commit in that format, its file, and two blobs.

        A blob is empty where there was no file. A merge has what differs from each parent.
        """
        options = ("-z", "-c", "--raw", "--root", "--no-abbrev", "--no-renames")
        shown = ("--no-show-signature", f"--format=%x01{format}")
        commit, items = "", iter(self.names("log", *options, *shown, *choice))
        for item in items:
            if item.startswith("\x01"):
                commit = item[1:]
            elif item.strip():
                old, new = (name if name.strip("0") else "" for name in item.split()[-3:-1])
                yield commit, next(items), (old, new)

    def stage(self, paths: Sequence[str]) -> None:
        self.run("update-index", "--add", "--remove", "-z", "--stdin", stdin=_joined(paths))

    def commit(self, paths: Sequence[str], message: str) -> str | None:
        """Commit these paths alone. Whatever else is staged stays staged."""
        if ignored := self.ignored(paths):
            raise StorageError(f"git ignores {min(ignored)}")
        self.stage(paths)
        staged = self.names("diff", "-z", "--cached", "--name-only", "--no-renames")
        wanted = sorted(set(staged) & set(paths))
        if not wanted:
            return None
        options = ("--only", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
        self.run("commit", *options, "-m", message, stdin=_joined(literal(wanted)))
        return self.head()
