"""Which track a command works on, and how each track stands.

A track's briefs never change: each handoff adds a file that supersedes the last. That is why git
can merge, squash or rebase them in any order. A brief that nothing supersedes is a head.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from passdown.formats.problems import NotFoundError, UsageError
from passdown.formats.text import one_line
from passdown.kinds.handoff.artifact import TRACK, ancestors
from passdown.kinds.handoff.layout import tracks_folder
from passdown.store.index.records import Record
from passdown.store.store import Store
from passdown.worktree.git import USUAL_DEFAULTS

SETTING, DEFAULT_SETTING = "tracks", "default_branch"
SUGGESTION = "`passdown init --tracks` gives each branch its own brief, so that none conflict."
_LONGEST_NAME = 255


class Chain(NamedTuple):
    """One track. It has several heads where two clones wrote to it; the leading one is first."""

    name: str
    heads: list[Record]

    @property
    def lead(self) -> Record:
        return self.heads[0]

    @property
    def is_open(self) -> bool:
        return self.lead.status != "closed"


def enabled(store: Store) -> bool:
    return store.settings.get(SETTING, False)


def default_branch(store: Store) -> str:
    return store.settings.get(DEFAULT_SETTING, "") or store.git.default_branch()


def default_name(store: Store) -> str:
    """What `--track` takes for the project's brief."""
    return default_branch(store) or "main"


def is_default(store: Store, branch: str) -> bool:
    """Whether the branch hands off to the project's brief. A clone may lack the default one."""
    default = default_branch(store)
    return branch == default if default else branch in USUAL_DEFAULTS


def branch_here(store: Store) -> str:
    return store.git.branch() or store.git.rebased_branch()


def chosen(store: Store) -> str | None:
    """The track named or implied: empty for the project's brief, and None if nothing tells."""
    if name := " ".join(store.context.track.split()):
        if len(name) > _LONGEST_NAME or not name.isprintable():
            hint = f"Give one line of at most {_LONGEST_NAME} characters, such as a branch's name."
            raise UsageError(f"{one_line(name, 40)!r} cannot name a track", hint)
    elif not (enabled(store) and store.git.present):
        return ""
    elif not (name := branch_here(store) or one_line(store.run, _LONGEST_NAME)):
        return None
    return "" if is_default(store, name) else name


def _chains(heads: Iterable[Record]) -> list[Chain]:
    by_name: dict[str, list[Record]] = {}
    # An open head leads even if it is older: whoever closed the track had not seen it.
    for head in sorted(heads, key=lambda r: (r.status != "closed", r.id), reverse=True):
        by_name.setdefault(head.data["track"], []).append(head)
    return [Chain(*pair) for pair in by_name.items()]


def every(store: Store) -> list[Chain]:
    """The open tracks and then the closed, each newest first."""
    return _chains(store.index.heads(TRACK.name))


def find(store: Store, name: str | None) -> Chain | None:
    if not name or not store.tree.exists(tracks_folder(store)):
        return None
    heads = store.index.heads(TRACK.name, ("track", name))
    return next(iter(_chains(heads)), None)


def require(store: Store, name: str) -> Chain:
    if chain := find(store, name):
        return chain
    hint = f"{alike(store, name)}Run `passdown track list`."
    raise NotFoundError(f"there is no track {one_line(name, 80)!r}", hint)


def alike(store: Store, name: str) -> str:
    from passdown.formats.names import did_you_mean

    # Names such as `issue-12` and `issue-13` differ on purpose.
    others = [c.name for c in every(store) if re.sub(r"\d", "", c.name) != re.sub(r"\d", "", name)]
    return did_you_mean(name, others)


def open_here(store: Store) -> Chain | None:
    """The chosen track, if it has a brief and is open."""
    chain = find(store, chosen(store))
    return chain if chain and chain.is_open else None


def hazards(chain: Chain, store: Store) -> dict[str, str]:
    """The track's hazards by their keys: those of every head, less what one has since dropped."""
    held = [head.data["hazards"] for head in chain.heads]
    found = {key: item for each in held for key, item in each.items()}
    if len(held) > 1 and (fork := _fork(chain.heads, store)):
        for key in fork.data["hazards"]:
            if not all(key in each for each in held):
                found.pop(key, None)
    return found


def _fork(heads: list[Record], store: Store) -> Record | None:
    """The latest brief from which all of the heads descend."""
    others = [{record.id for record in ancestors(head.fields, store)} for head in heads[1:]]
    shared = (r for r in ancestors(heads[0].fields, store) if all(r.id in ids for ids in others))
    return next(shared, None)


def landed(chains: list[Chain], store: Store) -> set[str]:
    """The tracks whose latest brief has reached the default branch from another."""
    away = {c.name: c.lead.path for c in chains if c.is_open and c.lead.fields.get("branch")}
    tips = store.git.tips(default_branch(store)) if away else []

    def ask_git() -> list[str]:
        asked = [(name, f"{tip}:{path}") for name, path in away.items() for tip in tips]
        blobs = store.git.blobs([blob for _, blob in asked])
        return [name for (name, _), blob in zip(asked, blobs, strict=True) if blob is not None]

    stamp = " ".join([*tips, *away.values()])
    return set(store.index.cached("landed tracks", stamp, ask_git)) if tips else set()
