"""Follow a client into another worktree of the repository that the server started in."""

import os
import warnings
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
import mcp_types as types
from mcp import MCPError
from mcp.server import ServerRequestContext

from passdown.formats.problems import StorageError
from passdown.worktree.git import Git
from passdown.worktree.tree import find_root

_KEY = "roots"
_ANSWER_SECONDS = 10
_STATELESS_SINCE = "2026-07-28"  # from then on, a server asks by having the request sent again
ASK_AGAIN = types.InputRequiredResult(input_requests={_KEY: types.ListRootsRequest()})


async def checkout(context: ServerRequestContext[Any], request: Any, home: str) -> str | None:
    """The worktree that the client is in now, or None if the reply must be `ASK_AGAIN`.

    A client gives no notice when it moves, so it is asked each time that it could have.
    """
    able = context.session.client_capabilities
    if not (able and able.roots is not None and _has_other_worktrees(home)):
        return home
    if context.protocol_version < _STATELESS_SINCE:
        answer = await _ask(context)
    elif (answer := (request.input_responses or {}).get(_KEY)) is None:
        return None
    named = [urlsplit(str(root.uri)).path for root in getattr(answer, "roots", ())]
    found = [find_root(folder, ()) for folder in map(url2pathname, named) if os.path.isdir(folder)]
    ours = [root for root in found if Git(home).shares_repository(root)]
    return home if home in ours or not ours else ours[0]


def _has_other_worktrees(root: str) -> bool:
    git = Git(root)
    return git.present and os.path.isdir(os.path.join(git.common_folder, "worktrees"))


async def _ask(context: ServerRequestContext[Any]) -> Any:
    try:
        with anyio.fail_after(_ANSWER_SECONDS), warnings.catch_warnings(action="ignore"):
            return await context.session.list_roots()  # deprecated, but older clients have no other
    except MCPError:
        return None
    except TimeoutError:
        hint = "Call again, or start the server as `passdown mcp -C DIR`."
        raise StorageError("the client did not say which worktree it is in", hint) from None
