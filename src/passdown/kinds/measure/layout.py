"""Where the ledger is, and which sources it accepts."""

from passdown.store.store import Store
from passdown.worktree.tree import join

KIND = "ledger"
NAME = "operator-memory.json"
FIG_PATHS = (f"fig/{NAME}", f".fig/{NAME}")
PATH_KEY = "measure.path"
SOURCES_KEY = "measure.sources"
NEEDS_SITE = "Run `passdown measure init --site HOST`."
LACKS_SITE = f"The Fig ledger needs its site. {NEEDS_SITE}"
PLAIN_SOURCES = ["analytics", "agent_recorded", "command", "file"]
SOURCES = ["fig_mcp", "fig_serp", "fig_ai_visibility", "gsc", *PLAIN_SOURCES]


def configured(store: Store) -> str:
    path = store.settings.path(PATH_KEY, "")
    if path and not path.lower().endswith(".json"):
        raise store.settings.invalid(PATH_KEY, f"must name a JSON file, such as seo/{NAME}")
    return path


def candidates(store: Store) -> list[str]:
    if path := configured(store):
        return [path]
    usual = [*FIG_PATHS, join(store.settings.root, NAME)]
    return list(dict.fromkeys(map(store.settings.follow, usual)))


def ledger_path(store: Store) -> str:
    """Give the first candidate that exists, or else where a ledger without a site would go."""
    paths = candidates(store)
    return next(filter(store.tree.exists, paths), paths[-1])


def allowed_sources(store: Store) -> list[str]:
    return store.settings.get(SOURCES_KEY, SOURCES)
