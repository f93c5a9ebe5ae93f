"""`setup`: connect clients to the memory, and take that back."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Unpack

from passdown.clients.catalogue import AGENTS, CLIENTS, File, plugin, read, real_path
from passdown.clients.commit_hook import CommitHook
from passdown.clients.config_edits import Block, Hook, Listed, Piece, Plugin, Server, settings_of
from passdown.clients.protocols import RECALLING, STOP
from passdown.formats.document import Document
from passdown.formats.marked import block_of, has_block
from passdown.formats.names import did_you_mean
from passdown.formats.problems import PassdownError, UsageError
from passdown.memory import Memory
from passdown.services.merge import driver
from passdown.services.upkeep.init import status_of
from passdown.store.change import Change, WriteOptions, Written, diff
from passdown.store.operations.declare import context_of
from passdown.store.store import Store
from passdown.worktree import journal

GIT = "git"
NAMES = (*CLIENTS, GIT)
NOT_ON_PATH = "passdown is not on PATH, so no client can start it"
INSTALL = "In a clone of Passdown, run `uv tool install .` or `pipx install .`."
_SUMMARY = "Connect "
# `init` writes the same block without this line, and the block is then no longer ours to remove.
_OURS = "<!-- Added by `passdown setup`. -->"


@dataclass(frozen=True, kw_only=True)
class Connected(Written):
    """`files` gives each file's `path` and `status`. `trust` is what the user must still accept."""

    clients: list[str]
    files: list[dict[str, str]]
    trust: list[str]


def named(store: Store, names: Sequence[str]) -> list[str]:
    if store.context.personal:
        raise UsageError("set-up is for a project", "Leave out --global.")
    chosen = list(dict.fromkeys(name.strip().lower() for name in names))
    for name in chosen:
        if name not in NAMES:
            hint = f"{did_you_mean(name, NAMES)}The names are: {', '.join(NAMES)}."
            raise UsageError(f"there is no client {name!r}", hint)
    return chosen


def in_use(store: Store) -> list[str]:
    return [
        name
        for name, client in CLIENTS.items()
        if any(map(store.tree.exists, client.signs)) or any(map(shutil.which, client.programs))
    ]


def connected(store: Store) -> list[str]:
    return [name for name in CLIENTS if _is_connected(store, name)]


def _is_connected(store: Store, name: str) -> bool:
    with contextlib.suppress(PassdownError):
        for path, pieces, _ in CLIENTS[name].files(store.tree):
            with contextlib.suppress(PassdownError):
                if _holds_ours(read(store.tree, path), pieces):
                    return True
    return False


def _holds_ours(document: Document, pieces: Sequence[Piece]) -> bool:
    """Whether set-up wrote to the file. A version or a listed name may be the user's own."""
    return any(p.is_in(document) for p in pieces if isinstance(p, Server | Hook | Plugin | Block))


def agents_block(store: Store) -> Block:
    parts = [*(kind.instructions(store) for kind in store.kinds), _OURS]
    return Block("the memory block", "agents", "\n\n".join(filter(None, parts)))


def add(
    memory: Memory,
    names: Sequence[str],
    *,
    stop_hook: bool = True,
    recall: bool = True,
    **options: Unpack[WriteOptions],
) -> Connected:
    """Connect the named clients, or with no name those in use."""
    store = Store(context_of(memory))
    chosen = named(store, names) or in_use(store)
    if not chosen:
        hint = f"Name one: `passdown setup {'|'.join(CLIENTS)}`."
        raise UsageError("found no agent client in this project or on PATH", hint)
    clients = [CLIENTS[name] for name in chosen if name != GIT]
    hook = CommitHook(store) if GIT in chosen else None
    outside = [hook.adding()] if hook else []
    with store.change(_SUMMARY + ", ".join(chosen), options) as change:
        for client in clients:
            for file in client.files(store.tree):
                _add_file(change, file, stop_hook, recall)
        if clients and not agents_block(store).is_in(agents := _current(change, AGENTS)):
            change.put(agents_block(store).added(agents))
        if hook:
            driver.install(change)
    if hook and not change.dry_run:
        change.notices += hook.add(outside[0])
    if hook and hook.shared:
        change.notices.append(f"core.hooksPath puts the hook outside this project: {hook.path}")
    for client in clients:
        with contextlib.suppress(PassdownError):
            change.notices += [
                f"{p.path}: {p.message}. {p.hint}" for p in client.doubts(store.tree)
            ]
    change.notices += _warnings(store)
    return _outcome(change, chosen, outside, [client.trust for client in clients])


def _warnings(store: Store) -> Iterator[str]:
    if not shutil.which("passdown"):
        yield f"{NOT_ON_PATH}. {INSTALL}"
    for name, (path, _) in store.aliases.items():
        if not store.tree.exists(path):
            yield f"There is no {name} yet. Run `passdown init`, or let the first run hand off."
    yield from (line for kind in store.kinds for line in kind.advice(store))
    if store.context.operator_root:
        yield "Clients do not get --operator-docs-root. Give it to `passdown init`, which keeps it."


def _current(change: Change, path: str) -> Document:
    real = real_path(change.store.tree, path)
    return change.read(real) or Document(real, b"")


def _add_file(change: Change, file: File, stop_hook: bool, recall: bool) -> None:
    left_out = [*([] if stop_hook else [STOP]), *([] if recall else RECALLING)]
    document = _current(change, file.path)
    for piece in file.pieces:
        if isinstance(piece, Server) and piece.found(document) and not piece.is_in(document):
            change.notices.append(f"Replaced a passdown entry in {file.path} that ran no server.")
        if isinstance(piece, Plugin):
            piece = plugin(recall=recall)
        unwanted = isinstance(piece, Hook) and piece.moment.name in left_out
        document = piece.removed(document) if unwanted else piece.added(document)
    change.put(document)


def remove(memory: Memory, names: Sequence[str], **options: Unpack[WriteOptions]) -> Connected:
    """Disconnect the named clients, or with no name all of them and the commit hook."""
    store = Store(context_of(memory))
    chosen, before = named(store, names), connected(store)
    if not chosen:
        chosen = before + ([GIT] if store.git.present and CommitHook(store).present else [])
    hook = CommitHook(store) if GIT in chosen else None
    outside = [hook.removing()] if hook else []
    with store.change(f"Disconnect {', '.join(chosen)}", options) as change:
        change.judged = False
        for name in chosen:
            for file in CLIENTS[name].files(store.tree) if name != GIT else ():
                _remove_file(change, file)
        block = agents_block(store)
        if set(before) <= set(chosen) and _OURS in block_of(_current(change, AGENTS), block.name):
            _remove_file(change, File(AGENTS, [block]))
        # `init` installs the driver too, so it goes only where set-up is known to have added it.
        undriven = hook and _rewind(change, driver.ATTRIBUTES, lambda d: has_block(d, "merge"))
    if not change.dry_run:
        if hook:
            hook.remove(outside[0])
        if undriven:
            store.git.attempt("config", "--local", "--remove-section", "merge.passdown")
        for edit in change.edits:
            _remove_empty_folders(store, edit.path)
    return _outcome(change, chosen, outside, [])


def _remove_file(change: Change, file: File) -> None:
    document = _current(change, file.path)
    if not _holds_ours(document, file.pieces):
        return
    if _rewind(change, document.path, lambda earlier: _holds_ours(earlier, file.pieces)):
        return
    earlier = [Document(e.path, e.before or b"") for e in _set_ups(change, document.path)]
    for piece in reversed(file.pieces):
        the_users = isinstance(piece, Listed) and earlier and piece.is_in(earlier[-1])
        if not the_users:
            document = piece.removed(document)
    if "".join(document.text.split()) in ("", "{}"):
        change.delete(document.path)
    else:
        if not document.path.endswith((".md", ".js")):
            settings_of(document)  # raises rather than leave settings that cannot be read
        change.put(document)


def _set_ups(change: Change, path: str) -> Iterator[journal.Edit]:
    """What set-up did to a file, newest first, as far back as the journal can be read."""
    with contextlib.suppress(OSError, journal.DamagedEntryError):
        for entry, file in journal.Journal(change.store.tree).history():
            if path in entry.paths and entry.summary.startswith(_SUMMARY):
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


def _remove_empty_folders(store: Store, path: str) -> None:
    with contextlib.suppress(OSError):
        while path := os.path.dirname(path):
            os.rmdir(store.tree.file(path))


def _outcome(
    change: Change, names: list[str], outside: list[journal.Edit], trust: list[str]
) -> Connected:
    edits = [*change.edits, *(edit for edit in outside if edit.before != edit.after)]
    files = [{"path": edit.path, "status": status_of(edit, change.dry_run)} for edit in edits]
    outcome = change.outcome(",".join(names), edits[0].path if edits else "")
    outcome["diff"] += diff(outside) if change.dry_run else ""
    return Connected(**outcome, clients=names, files=files, trust=trust)
