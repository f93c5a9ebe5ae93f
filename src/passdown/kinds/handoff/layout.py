"""Where briefs, plans, notes and reports live, and what their ids are."""

import re

from passdown.store.store import Store
from passdown.worktree.tree import join

DEFAULT_BUDGET = 300
TRACKS_SETTING, DEFAULT_SETTING = "tracks", "default_branch"
ROTATE = "Run `passdown handoff`, which replaces the brief and archives it."
REPORT_FILE = "OPERATOR_REPORT.md"
OFFERED_ENTRIES = 12  # of notes, that prime may show
PAGE = "page"  # the kind of the derived pages
BLOCK = "derived"  # the marked part of a derived page


def current_path(store: Store) -> str:
    return join(store.settings.root, "BRIEF.md")


def archive_folder(store: Store) -> str:
    return store.settings.folder("briefs")


def tracks_folder(store: Store) -> str:
    return store.settings.folder("tracks")


def index_path(store: Store) -> str:
    return join(store.settings.root, "INDEX.md")


def plans_folder(store: Store) -> str:
    return store.settings.folder("plans")


def notes_folder(store: Store) -> str:
    return store.settings.folder("progress")


def reports_folders(store: Store) -> list[str]:
    """List the folder that the settings name, or else the usual one and its stand-in."""
    usual = ("docs/dogfood", join(store.settings.root, "reports"))
    return [*dict.fromkeys(store.settings.path("reports_folder", each) for each in usual)]


def in_docs(store: Store, name: str) -> str:
    """Place a page in `docs/`, or in the root if it would be published or ignored there."""
    from passdown.worktree.roots import harm

    usual = store.settings.follow(f"docs/{name}")
    return join(store.settings.root, name) if harm(store.tree, usual) else usual


def stem(path: str) -> str:
    return path.rpartition("/")[2].rpartition(".")[0]


def day_of(name: str) -> str:
    found = re.search(r"\d{4}-\d\d-\d\d", name)
    return found[0] if found else ""


def original_id(id: str) -> str:
    """The id without the suffix that a merge adds where two briefs share one."""
    return re.sub(r"(?<!_\d{6})(-[0-9a-f]{6}){1,9}$", "", id)


def note_id(path: str) -> str:
    return "note_" + re.sub(r"^(\d{4}-\d\d-\d\d)-", r"\1_", stem(path))


def report_id(path: str) -> str:
    return "report_" + f"/{path}".split("/")[-2]
