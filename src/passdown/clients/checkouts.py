"""Which checkout a hook's event is about, and whose hooks answer there."""

import os
from collections.abc import Iterator

from passdown.clients import events
from passdown.clients.protocols import PROTOCOLS, Event
from passdown.worktree import quiet
from passdown.worktree.git import Git
from passdown.worktree.tree import STATE, Tree, find_root


def folder(client: str, event: Event) -> str:
    """Where to open the memory: the run's project, or the worktree of it that the agent entered.

    The agent may have changed into a nested repository, and an editor may have several roots.
    """
    working = _folders(events.text(event, "cwd"))
    project = _folders(os.environ.get(PROTOCOLS[client].project_variable))
    listed = event.get("workspace_roots")
    roots = _folders(*listed) if isinstance(listed, list) else []
    roots.sort(key=lambda root: not os.path.samefile(root, "."))
    above = [root for start in working for root in _enclosing(start)]
    if project and _uses_passdown(client, home := find_root(project[0], ())):
        return next(filter(Git(home).shares_repository, above), project[0])
    named = [*working, *roots]
    used = [start for start in named if _uses_passdown(client, find_root(start, ()))]
    wired = [root for root in above if _speaker(client, root)]
    return [*used, *wired, *named, "."][0]


def is_echo(hook: str, client: str, start: str) -> bool:
    """Whether a client runs another's hook, in a project where it has a better one to listen to."""
    return hook != client and _speaker(client, find_root(start, ())) not in ("", hook)


def is_quiet(start: str, asked: events.Question, event: Event) -> bool:
    """Whether an event is only about files that nothing in the memory is about."""
    if asked != events.Question(files=asked.files) or not Git(root := find_root(start, ())).present:
        return False
    return quiet.says_nothing(Tree(root), asked.files, events.run(event))


def _speaker(client: str, root: str) -> str:
    """Of the clients whose hooks this one runs, the first that is set up here."""
    for name in (client, *PROTOCOLS[client].also_runs):
        if f"--hook {name}" in Tree(root).text(PROTOCOLS[name].file, follow=True):
            return name
    return ""


def _uses_passdown(client: str, root: str) -> bool:
    return os.path.isdir(os.path.join(root, STATE)) or bool(_speaker(client, root))


def _folders(*named: object) -> list[str]:
    return [name for name in named if isinstance(name, str) and os.path.isdir(name)]


def _enclosing(start: str) -> Iterator[str]:
    """The worktrees that hold a folder, from the nearest outwards."""
    while Git(root := find_root(start, ())).present:
        yield root
        if (start := os.path.dirname(root)) == root:
            return
