"""A brief's `scope_links`: at most five, each a plan or an RFC."""

from passdown.kinds.handoff.kind import PLAN
from passdown.store.store import Store
from passdown.worktree.tree import join

MOST = 5
RFC_FOLDERS = ["rfcs", "rfc", "adr", "adrs", "decisions"]
_PROSE = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".txt")


def _named(link: str) -> str:
    return link.partition("#")[0].strip().replace("\\", "/").removeprefix("./")


def target(link: str, store: Store) -> str:
    """The real path of the linked file. Links to folders are followed, as from a linked `docs`."""
    folder, _, name = _named(link).rpartition("/")
    return join(store.settings.follow(folder), name)


def is_valid(link: str, store: Store) -> bool:
    path = _named(link)
    if ".." in path.split("/") or path.startswith("/") or ":" in path:
        return False
    folders = store.settings.get("rfc_folders", RFC_FOLDERS)
    is_rfc = any(f"/{folder.strip('/')}/".lower() in f"/{path}".lower() for folder in folders)
    return (is_rfc and path.lower().endswith(_PROSE)) or PLAN.holds(target(link, store), store)


def is_closed_plan(link: str, store: Store) -> bool:
    return any(record.status == "closed" for record in store.index.at(target(link, store)))


def is_readable(link: str, store: Store) -> bool:
    """Whether the linked file may be printed: valid, present, no symlink, and not ignored."""
    path = target(link, store)
    if not (is_valid(link, store) and store.tree.is_file(path)) or store.tree.resolve(path) != path:
        return False
    return PLAN.holds(path, store) or not store.git.ignored([path])


def doubt(link: str, store: Store) -> tuple[str, str] | None:
    """The code and message of a warning about a valid link."""
    if not store.tree.is_file(target(link, store)):
        return "missing-link", f"the link {link} leads to no file"
    if is_closed_plan(link, store):
        return "closed-link", f"the link {link} leads to a closed plan"
    return None
