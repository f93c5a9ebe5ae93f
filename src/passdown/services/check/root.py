"""The rule that memory lies where git keeps it and no site publishes it."""

from collections.abc import Iterator

from passdown.formats.problems import Problem, warning
from passdown.formats.text import command_line
from passdown.store import roles
from passdown.store.store import Store
from passdown.worktree import roots

SHARED_ROOTS = ("", "docs")  # roots that hold more than the memory


def strays(store: Store) -> dict[str, str]:
    return dict(pair for find in roles.strays.each(store) for pair in find(store).items())


def exposed(store: Store) -> Iterator[Problem]:
    """Warn of memory that a site would publish or git would not keep."""
    tree, root = store.tree, store.settings.root
    harm = roots.harm(tree, root) if root and tree.names(root) else ""
    if path := root if harm else min(strays(store), default=""):
        target = roots.spare_root(tree) if harm else root or "."
        hint = "Leave the folder out of the site, and see that git tracks it."
        if target and not (harm and root in SHARED_ROOTS):
            hint = f"Run `{command_line('passdown init --move', target)}`."
        message = f"memory lies here, but {harm or roots.harm(tree, path)}"
        yield warning(path, 1, "harmful-root", message, hint)
