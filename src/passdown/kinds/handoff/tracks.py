"""Say what a chain of briefs is, and tell which one a command works on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from passdown.formats.problems import UsageError
from passdown.formats.text import one_line
from passdown.kinds.handoff.kind import TRACK
from passdown.store.store import Store
from passdown.worktree.git import USUAL_DEFAULTS

SUGGESTION = "`passdown init --tracks` gives each branch its own brief, so that none conflict."
TRACKS_SETTING, DEFAULT_SETTING = TRACK.settings
PROJECT, WORKTREE = "project", "worktree"
FRESH_DAYS = 14  # for which `prime` shows a hazard after its track has landed or was closed
_LONGEST_NAME = 255


class Item(NamedTuple):
    """A hazard, blocker or next action that stands."""

    mark: str  # a hash, which is the same for the same words in any chain
    role: str
    markdown: str  # with its bullet
    text: str  # without it
    given: str  # when it was first said, such as `2026-05-17_093000`
    depth: int  # how many handoffs its chain had had by then
    kept: bool  # a track made it the project's own
    holders: list[str]  # the ids of the heads that have it


class Chain(NamedTuple):
    """One line of briefs. The id, path, date and author are those of its leading head."""

    origin: str  # project, track, landed track, closed track or worktree
    name: str = ""  # of the track, or of the worktree's branch
    id: str = ""
    path: str = ""
    date: str = ""
    author: str = ""
    state: str = ""  # its first paragraph
    settled: str = ""  # when it landed or was closed
    heads: Mapping[str, str] = {}  # ids by path, the leading one first
    sources: Mapping[str, str] = {}  # by role, another head whose section counts
    since: Mapping[str, str] = {}  # by role, how long a section has been unchanged
    items: Sequence[Item] = ()

    @property
    def is_open(self) -> bool:
        return self.origin != "closed track"

    def held(self, role: str) -> list[Item]:
        return [item for item in self.items if item.role == role]


def enabled(store: Store) -> bool:
    return store.settings.get(TRACKS_SETTING, False)


def default_branch(store: Store) -> str:
    return store.settings.get(DEFAULT_SETTING, "") or store.git.default_branch()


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
