"""Read the tracks of unmerged branches, local and fetched, with three git processes in all."""

import os
import re
from contextlib import suppress

from passdown.formats import limits
from passdown.formats.document import Document
from passdown.formats.problems import PassdownError
from passdown.kinds.handoff import records, replay, tracks
from passdown.kinds.handoff.artifact import TRACK
from passdown.kinds.handoff.layout import tracks_folder
from passdown.kinds.handoff.tracks import Chain
from passdown.store.store import Store
from passdown.worktree.git import literal
from passdown.worktree.tree import after_moves


def chains(store: Store) -> list[tuple[Chain, str]]:
    """List each track that has a newer brief on another branch, with that branch's name."""
    added = _added(store)
    briefs = replay.stored(store) if added else {}
    added = {path: where for path, where in added.items() if path not in briefs}
    for path, data in zip(added, store.git.blobs([b for b, _ in added.values()]), strict=True):
        with suppress(PassdownError):
            limits.check_size(path, len(data or b""))
            briefs[path] = records.salvaged(Document(path, data or b""), store)
    every = replay.Replay(briefs.values(), store).chains() if added else []
    away = ((chain, [added[path][1] for path in chain.heads if path in added]) for chain in every)
    return [(chain, branches[0]) for chain, branches in away if branches]


def _added(store: Store) -> dict[str, tuple[str, str]]:
    """Map each track's file that the default branch lacks to its blob and a branch that has it.

    Files are compared, not commits, so a branch that was squashed or rebased counts as merged.
    """
    git, folder = store.git, tracks_folder(store)
    if not (head := git.head()):
        return {}
    base, *other_defaults = git.tips(tracks.default_branch(store)) or [head]
    format = "--format=%(objectname) %(refname:lstrip=2)"
    refs = git.ask("for-each-ref", format, "--no-merged=HEAD", "refs/heads", "refs/remotes")
    names = dict(line.split(" ", 1) for line in reversed(refs.split("\n")) if line)  # local wins
    if not names:
        return {}
    # What has landed on `origin` comes last, so that it overrules the branches.
    tips = [*(tip for tip in reversed(names) if tip not in other_defaults), *other_defaults]
    options = ("--stdin", "-r", "-z", "--no-renames", "--diff-filter=A", "--")
    within = literal({folder, store.settings.former(folder)})
    pairs = "".join(f"{tip} {base}\n" for tip in tips).encode()
    said = os.fsdecode(git.run("diff-tree", *options, *within, stdin=pairs))
    found, tip = dict[str, tuple[str, str]](), ""
    for commit, blob, path in re.findall(r"(\w+)\0|:\d+ \d+ \w+ (\w+) A\0([^\0]+)\0", said):
        tip, path = commit or tip, after_moves(path, store.settings.moves)
        if tip in other_defaults:
            found.pop(path, None)
        elif TRACK.holds(path, store):
            found.setdefault(path, (blob, names[tip]))
    return found
