"""`setup`: connect clients to the memory, take that back, and check the wiring."""

import contextlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Unpack

from passdown.clients.catalogue import CLIENTS, Client, ClientFile, read
from passdown.clients.commit_hook import CommitHook
from passdown.clients.config_edits import AGENTS, Block
from passdown.clients.protocols import GUARD, PROTOCOLS, sign
from passdown.formats.document import Document
from passdown.formats.marked import block_of, has_block
from passdown.formats.names import did_you_mean
from passdown.formats.problems import PassdownError, Problem, UsageError, error, errors_in, warning
from passdown.memory import Memory
from passdown.services.merge import driver
from passdown.services.recall import guards
from passdown.services.upkeep.init import status_of
from passdown.store import roles
from passdown.store.change import Change, WriteOptions, Written, diff
from passdown.store.operations.declare import context_of
from passdown.store.store import Store
from passdown.worktree import journal

_GIT = "git"
_NAMES = (*CLIENTS, _GIT)
_NOT_ON_PATH = "passdown is not on PATH, so no client can start it"
_INSTALL = "In a clone of Passdown, run `uv tool install .` or `pipx install .`."
# `init` writes the same block without this line, and the block is then no longer ours to remove.
_OURS = "<!-- Added by `passdown setup`. -->"
_MEND_GIT = "Run `passdown setup git`."


@dataclass(frozen=True, kw_only=True)
class Connected(Written):
    """Reports set-up: each file's `path` and `status`, and what the user must still `trust`."""

    clients: list[str]
    files: list[dict[str, str]]
    trust: list[str]


def _named(store: Store, names: Sequence[str]) -> list[str]:
    if store.name:
        raise UsageError("set-up is for a project", "Leave out --global and --store.")
    chosen = list(dict.fromkeys(name.strip().lower() for name in names))
    for name in chosen:
        if name not in _NAMES:
            hint = f"{did_you_mean(name, _NAMES)}The names are: {', '.join(_NAMES)}."
            raise UsageError(f"there is no client {name!r}", hint)
    return chosen


def _in_use(store: Store) -> list[str]:
    return [name for name, client in CLIENTS.items() if client.is_in_use(store.tree)]


def _connected(store: Store) -> list[str]:
    return [name for name, client in CLIENTS.items() if client.is_connected(store.tree)]


def _agents_block(store: Store) -> Block:
    parts = [*(text(store) for text in roles.instructions.each(store)), _OURS]
    return Block("the memory block", "agents", "\n\n".join(filter(None, parts)))


def add(
    memory: Memory,
    names: Sequence[str],
    left_out: Sequence[str] = (),
    **options: Unpack[WriteOptions],
) -> Connected:
    """Connect the named clients, or with no name those in use. `left_out` names moments."""
    store = Store(context_of(memory))
    chosen = _named(store, names) or _in_use(store)
    if not chosen:
        hint = f"Name one: `passdown setup {'|'.join(CLIENTS)}`."
        raise UsageError("found no agent client in this project or on PATH", hint)
    clients = [CLIENTS[name] for name in chosen if name != _GIT]
    hook = CommitHook(store) if _GIT in chosen else None
    outside = [hook.adding()] if hook else []
    with store.change(f"Connect {', '.join(chosen)}", options) as change:
        change.operation = journal.SETUP
        for client in clients:
            for file in client.files(store.tree):
                change.put(file.added(read(change, file.path), left_out, change.notices))
        if clients and not _agents_block(store).is_in(agents := read(change, AGENTS)):
            change.put(_agents_block(store).added(agents))
        if hook:
            driver.install(change)
    if hook and not change.dry_run:
        change.notices += hook.add(outside[0])
    if hook and hook.shared:
        change.notices.append(f"core.hooksPath puts the hook outside this project: {hook.path}")
    change.notices += _warnings(store, clients)
    return _outcome(change, chosen, outside, [client.trust for client in clients])


def _warnings(store: Store, clients: Sequence[Client]) -> Iterator[str]:
    for client in clients:
        with contextlib.suppress(PassdownError):
            yield from (f"{p.path}: {p.message}. {p.hint}" for p in client.doubts(store.tree))
    if not shutil.which("passdown"):
        yield f"{_NOT_ON_PATH}. {_INSTALL}"
    for name, (path, _) in store.aliases.items():
        if not store.tree.exists(path):
            yield f"There is no {name} yet. Run `passdown init`, or let the first run hand off."
    yield from (line for advise in roles.advice.each(store) for line in advise(store))
    if store.context.operator_root:
        yield "Clients do not get --operator-docs-root. Give it to `passdown init`, which keeps it."


def remove(memory: Memory, names: Sequence[str], **options: Unpack[WriteOptions]) -> Connected:
    """Disconnect the named clients, or with no name all of them and the commit hook."""
    store = Store(context_of(memory))
    chosen, before = _named(store, names), _connected(store)
    if not chosen:
        chosen = before + ([_GIT] if store.git.present and CommitHook(store).present else [])
    hook = CommitHook(store) if _GIT in chosen else None
    outside = [hook.removing()] if hook else []
    with store.change(f"Disconnect {', '.join(chosen)}", options) as change:
        change.judged = False
        for name in chosen:
            for file in CLIENTS[name].files(store.tree) if name != _GIT else ():
                _remove_file(change, file)
        block = _agents_block(store)
        if set(before) <= set(chosen) and _OURS in block_of(read(change, AGENTS), block.name):
            _remove_file(change, ClientFile(AGENTS, [block]))
        # `init` installs the driver too, so it goes only where set-up is known to have added it.
        undriven = hook and _rewind(change, driver.ATTRIBUTES, lambda d: has_block(d, "merge"))
    if not change.dry_run:
        if hook:
            change.notices += hook.remove(outside[0])
        if undriven:
            store.git.attempt("config", "--local", "--remove-section", "merge.passdown")
        store.tree.remove_empty_folders(edit.path for edit in change.edits)
    return _outcome(change, chosen, outside, [])


def _remove_file(change: Change, file: ClientFile) -> None:
    document = read(change, file.path)
    if not file.holds_ours(document) or _rewind(change, document.path, file.holds_ours):
        return
    earlier = [Document(e.path, e.before or b"") for e in _set_ups(change, document.path)]
    if rest := file.removed(document, earlier[-1] if earlier else None):
        change.put(rest)
    else:
        change.delete(document.path)


def _set_ups(change: Change, path: str) -> Iterator[journal.Edit]:
    """Yield what set-up did to a file, newest first, as far back as the journal can be read."""
    with contextlib.suppress(OSError, journal.DamagedEntryError):
        for entry, file in journal.Journal(change.store.tree).history():
            if path in entry.paths and entry.operation == journal.SETUP:
                yield next(edit for edit in journal.load(file)[1] if edit.path == path)


def _rewind(change: Change, path: str, holds_ours: Callable[[Document], bool]) -> bool:
    """Put back the bytes from before set-up, if the journal has them and nobody edited since."""
    current = change.read(path)
    for edit in _set_ups(change, path):
        if current is None or edit.after != current.data:
            return False
        if edit.before is None:
            change.delete(path)
            return True
        if not holds_ours(current := Document(path, edit.before)):
            change.put(current)
            return True
    return False


def _outcome(
    change: Change, names: list[str], outside: list[journal.Edit], trust: list[str]
) -> Connected:
    edits = [*change.edits, *(edit for edit in outside if edit.before != edit.after)]
    files = [{"path": edit.path, "status": status_of(edit, change.dry_run)} for edit in edits]
    outcome = change.outcome(",".join(names), edits[0].path if edits else "")
    outcome["diff"] += diff(outside) if change.dry_run else ""
    return Connected(**outcome, clients=names, files=files, trust=trust)


@dataclass(frozen=True)
class Verified:
    """Reports a check of the wiring of `clients`. Each problem's `hint` is its mend."""

    passed: bool
    clients: list[str]
    problems: list[Problem]


def verify(memory: Memory, names: Sequence[str]) -> Verified:
    """Look at the named clients. With no name, look at those that are connected, and at git."""
    store = Store(context_of(memory))
    problems = []
    if not (chosen := _named(store, names)):
        if not (chosen := _connected(store) or _in_use(store)):
            hint = f"Run `passdown setup {'|'.join(CLIENTS)}`."
            problems.append(warning(".", 1, "setup", "no agent client is connected", hint))
        chosen += [_GIT] if store.git.present else []
    if not shutil.which("passdown"):
        problems.append(error("PATH", 1, "setup", _NOT_ON_PATH, _INSTALL))
    clients = [name for name in chosen if name != _GIT]
    for name in clients:
        with _reported(problems, name):
            for file in CLIENTS[name].files(store.tree):
                with _reported(problems, file.path):
                    problems += file.problems(store.tree, name)
            problems += CLIENTS[name].doubts(store.tree)
            hooks = read(store.tree, PROTOCOLS[name].file)
            if sign(name, GUARD) not in hooks.text and any(guards.of_facts(store)):
                message, mend = f"{name} has no hook for guards", f"Run `passdown setup {name}`."
                problems.append(warning(hooks.path, 1, "setup", message, mend))
    if clients:
        with _reported(problems, AGENTS):
            problems += ClientFile(AGENTS, [_agents_block(store)]).problems(store.tree, clients[0])
    if _GIT in chosen:
        problems += _git_problems(store, asked=bool(names))
    return Verified(not errors_in(problems), chosen, list(dict.fromkeys(problems)))


@contextlib.contextmanager
def _reported(problems: list[Problem], path: str) -> Iterator[None]:
    """Add the block's failure to the problems, so that the other files are still looked at."""
    try:
        yield
    except PassdownError as fault:
        problems += fault.problems or [error(path, 1, "setup", fault.message, fault.hint)]


def _git_problems(store: Store, *, asked: bool) -> Iterator[Problem]:
    hook = CommitHook(store)
    if not hook.present:
        absent = error if asked else warning
        yield absent(hook.path, 1, "setup", "commits do not check the memory", _MEND_GIT)
    elif not hook.runs:
        yield error(hook.path, 1, "setup", "it is not executable, so git skips it", _MEND_GIT)
    yield from (replace(p, severity="error", hint=_MEND_GIT) for p in driver.faults(store))
