"""`attach`, `detach` and `sync`: the stores outside the project, and their remotes."""

import os
import random
import re
import shutil
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from passdown.formats import names, secrets
from passdown.formats.merging import Side
from passdown.formats.problems import (
    ConflictError,
    InvalidError,
    NotFoundError,
    PassdownError,
    RemoteError,
    StorageError,
    UsageError,
    error,
)
from passdown.formats.text import command_line, count, one_line
from passdown.services import text
from passdown.services.merge.resolve import resolve
from passdown.store.change import WriteOptions, Written
from passdown.store.context import Context
from passdown.store.index.records import Record, Scope
from passdown.store.store import FETCHED, Store, binds
from passdown.store.writing import locked, start
from passdown.worktree import lock, remotes
from passdown.worktree.git import Git, literal
from passdown.worktree.settings import FILE, STORES_KEY
from passdown.worktree.tree import STATE, Tree

_THEIRS = "refs/remotes/origin/"
_SHARED = "refs/passdown/shared"  # the last commit that both sides were known to have
_ADDRESS, _PROPOSAL = "remote.origin.url", "passdown.proposal"  # in the store's git settings
_MOST_RACES = 12
_TIMEOUT = 120


@dataclass(frozen=True)
class Synced:
    """`pulled` and `pushed` count commits; in a dry run, those that would move.

    `stores` has one result for each store. The whole has their sums, and otherwise the last one's.
    """

    remote: str
    pulled: int
    pushed: int
    commit: str | None
    dry_run: bool
    name: str = ""
    branch: str = ""  # for a pull request, where the default branch refused the push
    arrived: dict[str, str] = field(default_factory=dict)  # new and changed facts' titles, by id
    retired: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    stores: list["Synced"] = field(default_factory=list)


def sync(context: Context, remote: str | None, prefer: Side | None, dry_run: bool) -> Synced:
    """Sync every store, or the one that is addressed. One that fails stops no other."""
    if remote and context.url:
        raise UsageError("--remote is for your personal memory", "A team's is in passdown.toml.")
    if context.url:
        one = Exchange(context, None, prefer).run(dry_run=dry_run)
        return replace(one, stores=[one])
    personal = context.as_personal()
    wanted: list[str | None] = [] if context.name or remote else [*Store(context).settings.stores]
    if remote or Git(personal.root).ask("config", _ADDRESS):
        wanted.append(None)  # the personal store, which no setting names
    if not wanted:
        raise NotFoundError(
            "the personal memory has no remote, and there is no team store to sync",
            "Run `passdown sync --remote URL`, or `passdown attach URL --name NAME`.",
        )
    done, faults = list[Synced](), list[PassdownError]()
    for name in wanted:
        try:
            own = personal if name is None else Store(context).team(name)
            done.append(Exchange(own, remote, prefer).run(dry_run=dry_run))
        except PassdownError as fault:
            faults.append(fault)
    if faults:
        for line in (line for each in done for line in (*text.synced(each), *each.notices)):
            context.say(line)
        faults[0].message = "; ".join(dict.fromkeys(fault.message for fault in faults))
        raise faults[0]
    return replace(
        done[-1],
        pulled=sum(each.pulled for each in done),
        pushed=sum(each.pushed for each in done),
        notices=[notice for each in done for notice in each.notices],
        stores=done,
    )


def attach(store: Store, url: str, name: str, options: WriteOptions) -> Written:
    if store.name:
        raise UsageError("only a project attaches a store", "Leave out --global and --store.")
    team = store.context.as_team(name, url, store.context.start)

    def write(options: WriteOptions) -> Written:
        with store.change(f"Attach {name}", options) as change:
            change.put_settings({f"{STORES_KEY}.{name}": team.url} if _is_new(store, team) else {})
        return change.written(name, FILE)

    trial = write(options | {"dry_run": True})  # what is refused is not fetched first
    if options.get("dry_run"):
        return trial
    store.refuse_if_read_only()
    store.notices += Exchange(team).run(pushes=False).notices
    facts = count(len(live_facts(Store(team))), "live fact")
    store.notices.append(f"It has {facts}. With {FILE} committed, teammates run `passdown sync`.")
    return write(options)


def _is_new(store: Store, team: Context) -> bool:
    """Tell whether the project lacks this very store. Refuse a name or address in use."""
    twin = next((each.name for each in store.teams if each.url == team.url), "")
    if twin != team.name and (taken := twin or team.name) in store.settings.stores:
        message = f"it is attached already, as {twin}" if twin else f"the name {taken} is taken"
        raise ConflictError(message, f"To end that: {command_line('passdown detach', taken)}")
    return not twin


def detach(store: Store, name: str, options: WriteOptions) -> Written:
    if name not in store.settings.stores:
        store.team(name)  # which refuses it
    with store.change(f"Detach {name}", options) as change:
        if store.context.is_agent and name in store.unread_teams:
            raise _needs_person(f"{name} is not read and may have pins or blocks, so detaching it")
        for team in (each for each in store.stores if each.is_team and each.name == name):
            if store.context.is_agent and any(map(binds, live_facts(team).values())):
                raise _needs_person(f"{name} has pins or blocks, so detaching it")
            with store.noting():
                if ahead := unpushed(team.git):
                    kept = f"It has {count(ahead, 'commit')} to push, kept in {team.tree.root}."
                    change.notices.append(f"{kept} To send them, attach it again and sync.")
        change.put_settings({f"{STORES_KEY}.{name}": None})
    return change.written(name, FILE)


def _needs_person(what: str) -> InvalidError:
    return InvalidError(f"{what} needs a person; nothing was written", "Ask a person.")


def live_facts(store: Store) -> dict[str, Record]:
    return {r.id: r for r in store.index.within(Scope(recallable=True)) if not store.is_retired(r)}


def _refuse_if_damaged(git: Git) -> None:
    """Git would otherwise work on any repository that lies above the store."""
    if git.ask("rev-parse", "--git-dir") != ".git":
        hint = "Move it away, and run `passdown sync`. What was not pushed stays in it."
        raise StorageError(f"git cannot read the copy in {git.root}", hint)


def unpushed(git: Git) -> int:
    _refuse_if_damaged(git)
    return _count(git, git.head(), _commit(git, _SHARED))


def _commit(git: Git, ref: str) -> str:
    return git.ask("rev-parse", "-q", "--verify", ref)


def _count(git: Git, tip: str, other: str) -> int:
    return int(git.run("rev-list", "--count", tip, *([f"^{other}"] if other else []))) if tip else 0


def _uncommitted(git: Git) -> list[str]:
    return list(git.uncommitted(STATE))  # which is this machine's, even if a store tracks it


def _commit_all(git: Git, message: str) -> None:
    git.stage(changed := _uncommitted(git))
    if changed or git.operation():
        git.run("commit", "--quiet", "--allow-empty", "-m", message)


class Exchange:
    """One store's fetch, merge and push."""

    def __init__(
        self, context: Context, remote: str | None = None, prefer: Side | None = None
    ) -> None:
        self._context, self._prefer, self._git = context, prefer, Git(context.root)
        self._kept_url = context.url or self._git.ask("config", _ADDRESS)
        url = remote or self._kept_url
        self._url = os.path.abspath(url) if remote and os.path.exists(url) else url
        self._shown, self._branch = secrets.redact(self._url), "main"
        if context.url and os.path.isabs(url) and (flaw := remotes.flaw(url, Git(context.project))):
            raise self._failure(flaw)
        self._is_limited = bool(context.url) and context.is_agent
        if self._is_limited and prefer:
            raise _needs_person(f"choosing a side in the team store {context.name}")

    def run(self, dry_run: bool = False, pushes: bool = True) -> Synced:
        context, tree = self._context, Tree(self._context.root)
        if not dry_run and (context.read_only or context.personal):
            Store(context.as_personal()).refuse_if_read_only()
        context.say(f"Fetching {context.name} from {self._shown}")
        os.makedirs(os.path.dirname(tree.root), exist_ok=True)
        with lock.locked(f"{tree.root}+lock", 5 * _TIMEOUT):  # projects share a team's clone
            is_new = context.url and not tree.exists(FETCHED)
            try:
                start(tree)
                _refuse_if_damaged(self._git)
                if is_new:
                    self._disarm()
                return self._exchange(dry_run, pushes)
            except PassdownError:
                if is_new and not unpushed(self._git):
                    shutil.rmtree(tree.root, ignore_errors=True)
                raise

    def _disarm(self) -> None:
        """Keep a team's files from being taken for hooks, or from calling a filter or a driver."""
        self._git.run("config", "core.hooksPath", os.devnull)
        attributes = Path(self._git.folder, "info", "attributes")
        attributes.parent.mkdir(exist_ok=True)
        attributes.write_text(
            "* -text !filter !merge !diff !ident !working-tree-encoding\n", "utf-8"
        )

    def _exchange(self, dry_run: bool, pushes: bool) -> Synced:
        git, name = self._git, self._context.name
        theirs = self._first_fetch(dry_run)
        pulled = _count(git, theirs, git.head())
        if dry_run:
            pushed = _count(git, git.head(), theirs)
            return Synced(self._shown, pulled, pushed, git.head() or None, True, name)
        store, before = self._open(theirs)
        for attempt in range(1, _MOST_RACES + 1):
            with locked(store):
                self._merge(store, theirs)
            head, branch = git.head(), ""
            pushed = _count(git, head, theirs) if pushes else 0
            if not (refusal := pushed and self._push(f"{head}:refs/heads/{self._branch}")):
                git.attempt("update-ref", _SHARED, head if pushed else theirs)
                break
            time.sleep(random.uniform(0.02, 0.1 * attempt))
            theirs, older = self._fetch(), theirs
            if theirs == older and "rejected" in refusal:  # nobody else pushed, so it is a rule
                branch = self._propose(head)
                break
            if theirs == older or attempt == _MOST_RACES:
                raise self._failure(f"did not take the push: {refusal}")
            pulled += _count(git, theirs, head)
        done = Synced(self._shown, pulled, pushed, head or None, False, name, branch)
        return self._with_news(done, before)

    def _first_fetch(self, dry_run: bool) -> str:
        git = self._git
        if self._context.url:
            listed = self._read("ls-remote", "--symref", "--", self._url, "HEAD")
            if named := re.search(r"ref: refs/heads/(\S+)\tHEAD", listed):
                self._branch = named[1]
        elif not (self._kept_url or dry_run):  # a first address is kept even offline
            git.run("config", "--", _ADDRESS, self._url)
        theirs = self._fetch()
        if self._context.url and not theirs:
            raise self._without_memory()
        if self._url != self._kept_url and not dry_run:  # now that it is seen to work
            git.run("config", "--", _ADDRESS, self._url)
            git.run("update-ref", "-d", _SHARED)
        return theirs

    def _fetch(self) -> str:
        """Fetch the remote's commit, or nothing where it has none yet."""
        # With a pattern, a remote that lacks the branch is no failure.
        refs = f"+refs/heads/{self._branch}*:{_THEIRS}{self._branch}*"
        options = ("--quiet", "--prune", "--no-tags", "--no-recurse-submodules")
        self._read("fetch", *options, "--", self._url, refs)
        return _commit(self._git, _THEIRS + self._branch)

    def _read(self, *arguments: str) -> str:
        done = self._git.attempt(*arguments, timeout=_TIMEOUT)
        if done.returncode:
            raise self._failure(f"cannot be reached: {done.stderr.decode(errors='replace')}")
        return done.stdout.decode(errors="replace")

    def _push(self, refs: str) -> str:
        """Push, and return what git said if that failed."""
        done = self._git.attempt("push", "--quiet", "--", self._url, refs, timeout=_TIMEOUT)
        return (done.stderr.decode(errors="replace") or "no reason") if done.returncode else ""

    def _propose(self, head: str) -> str:
        """Push to this clone's own branch, so that later writes join the same pull request."""
        branch = self._git.ask("config", _PROPOSAL) or f"passdown/{names.random_suffix(8)}"
        self._git.run("config", _PROPOSAL, branch)
        if refusal := self._push(f"+{head}:refs/heads/{branch}"):
            raise self._failure(f"did not take the push, even to a branch: {refusal}")
        return branch

    def _open(self, theirs: str) -> tuple[Store, dict[str, Record]]:
        """Open the store, and list its facts as they were."""
        try:
            store = Store(self._context)
            return store, live_facts(store)
        except PassdownError:  # it is new, or has broken settings; so nobody is writing to it
            self._merge(None, theirs)
            return self._reopen(), {}

    def _reopen(self) -> Store:
        try:
            store = Store(self._context)
            has_memory = store.has_memory()
        except PassdownError as fault:
            fault.message = f"the store {self._context.name} cannot be read: {fault.message}"
            fault.hint = f"Mend that in {self._shown}, and run the command again."
            raise
        if store.is_team and not has_memory:
            raise self._without_memory()
        return store

    def _is_rewritten(self, theirs: str) -> bool:
        """Tell whether the remote has dropped commits. A merge would put back what was erased."""
        is_rewritten = bool(theirs and _count(self._git, _commit(self._git, _SHARED), theirs))
        if is_rewritten and not self._prefer:
            again = f"passdown sync {self._context.option}"
            raise ConflictError(
                f"the history of {self._shown} was rewritten, so the last copy still serves",
                f"To follow it, with the writes that you have not pushed: `{again} --theirs`. "
                f"To put back what it dropped: `{again} --ours`.",
            )
        return is_rewritten

    def _merge(self, store: Store | None, theirs: str) -> None:
        git = self._git
        if git.operation():  # an earlier sync was killed
            self._finish(store)
        if self._is_limited and (edited := _uncommitted(git)):
            raise _needs_person(f"{Path(git.root, edited[0])} was edited by hand, so this sync")
        _commit_all(git, "Keep edits made by hand")
        follows, merged = self._is_rewritten(theirs) and self._prefer == "theirs", theirs
        if follows:  # take the rewriting as one more change to what both sides had
            merged = git.ask("commit-tree", f"{theirs}^{{tree}}", "-p", _SHARED, "-m", "Rewrite")
        if _count(git, merged, git.head()):
            # Where the settings changed, `init --move` may have taken our new files' folder away.
            may_move = git.ask("diff", "--raw", f"HEAD...{merged}", "--", FILE)
            renames = "-Xfind-renames" if may_move else "-Xno-renames"
            options = ("--no-commit", "--ff", "--allow-unrelated-histories", renames)
            done = git.attempt("-c", "merge.directoryRenames=true", "merge", *options, merged)
            if done.returncode and not git.unmerged():
                said = done.stderr.decode(errors="replace")
                raise self._failure(f"has commits that git cannot merge: {said}")
            if git.operation():
                self._finish(store)
        # A pull request that was squashed has our changes, and never our commits.
        is_taken = git.ask("config", _PROPOSAL) and not git.ask("diff", "--raw", theirs, "HEAD")
        if follows or is_taken:
            git.attempt("config", "--unset", _PROPOSAL)
        if theirs and (follows or is_taken or self._has_erased(theirs)):
            git.run("reset", "--quiet", "--soft", theirs)
            _commit_all(git, "Keep the writes that were not pushed")
        if theirs:
            git.run("update-ref", _SHARED, theirs)
            (marker := Path(git.root, FETCHED)).touch()
            os.utime(marker, (now := self._context.clock().timestamp(), now))

    def _has_erased(self, theirs: str) -> bool:
        """Tell whether our commits would show a team a file that was since purged or undone."""
        ours = self._git.ask("log", "--format=%h", "--no-renames", "--diff-filter=D", f"{theirs}..")
        return bool(self._context.url and ours) and _count(self._git, "HEAD", theirs) > 1

    def _finish(self, store: Store | None) -> None:
        """Finish the merge, or take it back on a true conflict so that the store stays usable."""
        git, prefer = self._git, self._prefer
        try:
            store = store or Store(self._context)
            store.read_only = False  # a team's own setting stops writes, and no merge
            left = resolve(store, (), prefer, {}).left
            if left and not prefer:
                problems = [error(path, 1, "conflict", "both sides changed it") for path in left]
                raise ConflictError(f"both sides changed {', '.join(left)}", "", problems)
            if left:
                git.run("checkout", f"--{prefer}", "--", *literal(left))
        except (ConflictError, InvalidError) as conflict:
            git.attempt("merge", "--abort")
            conflict.hint = (
                "Both versions are kept: yours here, and the other on the remote. "
                f"Choose with `passdown sync {self._context.option} --ours`, or with --theirs."
            )
            raise
        _commit_all(git, "Merge memory")

    def _with_news(self, done: Synced, before: dict[str, Record]) -> Synced:
        """Say what changed. This also brings the index up to date, so that no hook has to."""
        now = live_facts(store := self._reopen())
        return replace(
            done,
            arrived={id: fact.title for id, fact in now.items() if fact != before.get(id)},
            retired={id: fact.title for id, fact in before.items() if id not in now},
            notices=[f"In the store {store.name}: {each}" for each in store.index.problems()[:3]],
        )

    def _without_memory(self) -> NotFoundError:
        hint = "Check the address. To start one, run `passdown init --commit` in a clone, and push."
        return NotFoundError(f"{self._shown} has no Passdown memory on {self._branch}", hint)

    def _failure(self, what: str) -> RemoteError:
        where = "in `attach` or passdown.toml" if self._context.url else "with --remote"
        return RemoteError(
            one_line(secrets.redact(f"the remote {self._shown} {what}"), 600),
            f"Nothing is lost. Run the command again later, or correct the address {where}.",
        )
