"""Where briefs, plans, notes and reports live, and what their ids are."""

import re

from passdown.store.store import Store
from passdown.worktree.tree import join

DEFAULT_BUDGET = 300
TRACKS_SETTING, DEFAULT_SETTING = "tracks", "default_branch"
ROTATE = "Run `passdown handoff`, which replaces the brief and archives it."
REPORT_FILE = "OPERATOR_REPORT.md"
OFFERED_ENTRIES = 12  # of notes, that prime may show
BLOCK = "derived"  # the marked part of a derived page


def current_path(store: Store) -> str:
    return join(store.settings.root, "BRIEF.md")


def index_path(store: Store) -> str:
    return join(store.settings.root, "INDEX.md")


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
