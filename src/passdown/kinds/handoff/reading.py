"""Read what the commands list: the current brief, those behind it, and the tracks."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from passdown.formats import limits
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, NotFoundError, PassdownError, errors_in
from passdown.kinds.handoff import chains, records, replay, tracks
from passdown.kinds.handoff.kind import BRIEF, ROTATE, TRACK, text_field, text_list
from passdown.kinds.handoff.priming import instruction_files
from passdown.kinds.handoff.tracks import Chain
from passdown.store.store import Store
from passdown.worktree.git import Git, literal
from passdown.worktree.tree import Tree, after_moves


@dataclass(frozen=True)
class Brief:
    """The current brief's header. `path` is absolute, as in Striatum's own tool."""

    path: str
    brief_id: str
    supersedes: str | None
    scope_links: list[str]
    context_budget_lines: int
    retrieval_priority: str
    cold_start_paths: list[str]


@dataclass(frozen=True)
class PastBrief:
    """One step in the chain. `path` is None for a brief that was named but never archived."""

    id: str
    path: str | None
    date: str
    status: str
    author: str
    merges: list[str]


@dataclass
class Track:
    """One track. `landed` says that it is open and its latest brief reached the default branch."""

    name: str
    status: str  # open or closed
    state: str  # the first paragraph of its State
    age_days: int
    landed: bool
    current: bool  # a handoff here goes to it
    hazards: int
    id: str
    path: str
    author: str
    branch: str = ""  # the unmerged one that has its latest brief, if this worktree lacks that
    hazard_texts: Sequence[str] = ()  # given with `branch`, since nothing else here shows them


@dataclass
class Hazard:
    origin: str  # project, track, landed track, closed track or worktree
    name: str  # of the track, or of the worktree's branch
    text: str
    age_days: int = 0
    in_prime: bool = True  # or else it comes only when it matters


def read(store: Store) -> Brief:
    path = BRIEF.current(store)
    document = store.tree.read(path)
    if document is None:
        raise NotFoundError(f"there is no brief at {path}", "Run `passdown handoff --state TEXT`.")
    problems = errors_in(store.problems(BRIEF, document))
    for problem in problems:
        if problem.code in ("no-front-matter", "not-current"):
            raise NotFoundError(f"{path}: {problem.message}", ROTATE, problems)
    if problems:
        raise InvalidError(f"{path} is not a valid brief", ROTATE, problems)
    fields = BRIEF.fields(document)
    return Brief(
        path=os.path.normpath(store.tree.file(path)),
        brief_id=fields["brief_id"],
        supersedes=fields.get("supersedes"),
        scope_links=fields["scope_links"],
        context_budget_lines=fields.get("context_budget_lines", BRIEF.budget),
        retrieval_priority=fields["retrieval_priority"],
        cold_start_paths=[*instruction_files(store), path, *fields["scope_links"]],
    )


def history(store: Store) -> list[PastBrief]:
    """The chain of briefs, newest first. It stops at a missing archive, or a repeat."""
    chain: dict[str, PastBrief] = {}
    waiting = [store.find(BRIEF.current(store), BRIEF.name).id]
    while waiting:
        id = waiting.pop(0)
        if id in chain:
            continue
        found = sorted(store.index.get(id), key=lambda record: record.retired)
        if not found:
            chain[id] = PastBrief(id, None, "", "missing", "", [])
            continue
        brief, merges = found[0], text_list(found[0].fields, "merges")
        chain[id] = PastBrief(id, brief.path, brief.date, brief.status, brief.author, merges)
        waiting += filter(None, [*merges, text_field(brief.fields, "supersedes")])
        waiting += [renamed.id for renamed in store.index.with_key("former_id", id)]
    return list(chain.values())


def list_tracks(store: Store, all: bool) -> list[Track]:
    """List the tracks at work, and with `all` those that have landed or are closed."""
    away = _unmerged(store)
    here, branches = tracks.chosen(store), {chain.name: branch for chain, branch in away}
    every = {chain.name: chain for chain in (*chains.every(store), *(chain for chain, _ in away))}
    ordered = sorted(every.values(), key=lambda chain: (chain.is_open, chain.id), reverse=True)
    return [
        Track(
            chain.name,
            "open" if chain.is_open else "closed",
            chain.state,
            chains.days_since(chain.date, store),
            chain.origin == "landed track",
            chain.name == here,
            len(chain.held("hazards")),
            chain.id,
            chain.path,
            chain.author,
            branches.get(chain.name, ""),
            [item.text for item in chain.held("hazards") if chain.name in branches],
        )
        for chain in ordered
        if chain.name and (all or not chain.settled)
    ]


def _unmerged(store: Store) -> list[tuple[Chain, str]]:
    """List each track that has a newer brief on another branch or worktree, with that branch."""
    added = {path: where for path, where in _added(store).items() if not store.tree.exists(path)}
    blobs = store.git.blobs([blob for blob, _ in added.values()])
    found = {p: (data or b"", added[p][1]) for p, data in zip(added, blobs, strict=True)}
    found |= dict(_in_other_worktrees(store))
    briefs = replay.stored(store) if found else {}
    for path, (data, _) in found.items():
        with suppress(PassdownError):
            limits.check_size(path, len(data))
            briefs[path] = records.salvaged(Document(path, data), store)
    every = replay.Replay(briefs.values(), store).chains()
    away = ((chain, [found[path][1] for path in chain.heads if path in found]) for chain in every)
    return [(c, on[0]) for c, on in away if on and (c.path in added or not c.settled)]


def _in_other_worktrees(store: Store) -> Iterator[tuple[str, tuple[bytes, str]]]:
    """Yield each track's file that another worktree has and this one lacks, with its branch."""
    folder = TRACK.folder(store)
    for tree in map(Tree, store.git.other_worktrees()):
        with suppress(PassdownError, OSError):  # a link is that worktree's own trouble
            branch = Git(tree.root).branch() or os.path.basename(tree.root)
            for name in {*tree.names(folder)} - {*store.tree.names(folder)}:
                if TRACK.holds(path := f"{folder}/{name}", store) and (
                    brief := tree.try_read(path)
                ):
                    yield path, (brief.data, branch)


def _added(store: Store) -> dict[str, tuple[str, str]]:
    """Map each track's file that the default branch lacks to its blob and a branch that has it.

    Files are compared, not commits, so a branch that was squashed or rebased counts as merged.
    """
    git, folder = store.git, TRACK.folder(store)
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
