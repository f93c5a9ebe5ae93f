"""When the Claude Code plugin and the Gemini extension speak. A client loads them everywhere."""

from passdown.clients.protocols import PROTOCOLS, sign
from passdown.formats.problems import PassdownError
from passdown.services.prime.unfinished_runs import in_use
from passdown.store.store import Context, Store
from passdown.worktree import settings
from passdown.worktree.tree import Tree


def hooks_speak(client: str, moment: str, context: Context) -> bool:
    """Whether the project has a memory, and no hooks of its own that answer this client."""
    shared = PROTOCOLS[client].file
    files = (shared, shared.replace(".json", ".local.json"))
    has_own = any(sign(client, moment) in Tree(context.root).text(f, follow=True) for f in files)
    return not has_own and _has_memory(context)


def server_speaks(client: str, context: Context) -> bool:
    """Whether the project has a memory, and no server of its own. Gemini prefers that by itself."""
    tree = Tree(context.root)
    has_own = client == "claude" and '"passdown"' in tree.text(".mcp.json", follow=True)
    return not has_own and _has_memory(context)


def _has_memory(context: Context) -> bool:
    """Whether the project has a memory. The user's personal one does not count."""
    if Tree(context.root).exists(settings.FILE):
        return True
    try:
        store = Store(context._replace(hasty=True))
        return in_use(store) or any(kind.in_use(store) for kind in store.kinds if kind.is_memory)
    except (OSError, PassdownError):
        return False
