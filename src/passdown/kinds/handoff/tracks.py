"""Tell which track a command works on: the one that it names, or the branch's."""

import re
from collections.abc import Iterable

from passdown.formats.problems import UsageError
from passdown.formats.text import one_line
from passdown.store.store import Store
from passdown.worktree.git import USUAL_DEFAULTS

SETTING, DEFAULT_SETTING = "tracks", "default_branch"
SUGGESTION = "`passdown init --tracks` gives each branch its own brief, so that none conflict."
_LONGEST_NAME = 255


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


def alike(name: str, others: Iterable[str]) -> str:
    from passdown.formats.names import did_you_mean

    # Names such as `issue-12` and `issue-13` differ on purpose.
    letters = re.sub(r"\d", "", name)
    return did_you_mean(name, [n for n in others if n and re.sub(r"\d", "", n) != letters])
