"""`setup --check`: every way in which the wiring can fail, each with its mend."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from passdown.clients import setup
from passdown.clients.catalogue import AGENTS, CLIENTS, File, read
from passdown.clients.commit_hook import CommitHook
from passdown.clients.config_edits import Hook, Server
from passdown.clients.protocols import START
from passdown.formats.problems import PassdownError, Problem, error, errors_in, warning
from passdown.memory import Memory
from passdown.services.merge import driver
from passdown.store.operations.declare import context_of
from passdown.store.store import Store

_MEND_GIT = "Run `passdown setup git`."


@dataclass(frozen=True)
class Verified:
    """`clients` are those that were looked at. Each problem's `hint` is its mend."""

    passed: bool
    clients: list[str]
    problems: list[Problem]


def verify(memory: Memory, names: Sequence[str]) -> Verified:
    """Look at the named clients. With no name, look at those that are connected, and at git."""
    store = Store(context_of(memory))
    problems = []
    if not (chosen := setup.named(store, names)):
        if not (chosen := setup.connected(store) or setup.in_use(store)):
            hint = f"Run `passdown setup {'|'.join(CLIENTS)}`."
            problems.append(warning(".", 1, "setup", "no agent client is connected", hint))
        chosen += [setup.GIT] if store.git.present else []
    if not shutil.which("passdown"):
        problems.append(error("PATH", 1, "setup", setup.NOT_ON_PATH, setup.INSTALL))
    clients = [name for name in chosen if name != setup.GIT]
    for name in clients:
        try:
            for file in CLIENTS[name].files(store.tree):
                problems += _file_problems(store, name, file)
            problems += CLIENTS[name].doubts(store.tree)
        except PassdownError as fault:
            problems += _as_problems(fault, name)
    if clients:
        problems += _file_problems(store, clients[0], File(AGENTS, [setup.agents_block(store)]))
    if setup.GIT in chosen:
        problems += _git_problems(store, asked=bool(names))
    return Verified(not errors_in(problems), chosen, list(dict.fromkeys(problems)))


def _as_problems(fault: PassdownError, path: str) -> list[Problem]:
    return fault.problems or [error(path, 1, "setup", fault.message, fault.hint)]


def _file_problems(store: Store, name: str, file: File) -> Iterator[Problem]:
    mend = f"Run `passdown setup {name}`."
    try:
        document = read(store.tree, file.path)
        if file.optional and not document.data:
            yield warning(file.path, 1, "setup", f"{name} has no hooks", mend)
            return
        for piece in file.pieces:
            if not piece.is_in(document):
                if not isinstance(piece, Hook) or piece.moment.name == START:  # others are optional
                    yield error(file.path, 1, "setup", f"{name} lacks {piece.what}", mend)
            elif isinstance(piece, Server):
                entry, words = piece.found(document), piece.words(document)
                yield from _server_problems(file.path, entry, words[0] if words else "")
    except PassdownError as fault:
        yield from _as_problems(fault, file.path)


def _server_problems(path: str, entry: dict[str, object], program: str) -> Iterator[Problem]:
    if entry.get("enabled") is False or entry.get("disabled") is True:
        yield error(path, 1, "setup", "the MCP server is switched off", "Switch it on there.")
    # A relative path or a variable is the client's to resolve.
    if program not in ("", "passdown") and program[0] not in ".$" and not shutil.which(program):
        message = f"the MCP server starts with {program}, which is not installed"
        yield error(path, 1, "setup", message, "Install it, or make the command `passdown`.")


def _git_problems(store: Store, *, asked: bool) -> Iterator[Problem]:
    hook = CommitHook(store)
    if not hook.present:
        absent = error if asked else warning
        yield absent(hook.path, 1, "setup", "commits do not check the memory", _MEND_GIT)
    elif not hook.working:
        yield error(hook.path, 1, "setup", "it is not executable, so git skips it", _MEND_GIT)
    yield from (replace(p, severity="error", hint=_MEND_GIT) for p in driver.faults(store))
