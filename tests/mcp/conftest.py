import contextlib
import functools

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp_types import Implementation

from passdown import Memory
from passdown.mcp import server


class Agent:
    """The official client, with its calls made blocking."""

    def __init__(self, portal, client):
        self._portal = portal
        self.client = client

    def __getattr__(self, method):
        function = getattr(self.client, method)
        return lambda *a, **k: self._portal.call(functools.partial(function, *a, **k))

    def call(self, tool, /, **arguments):
        result = self.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.content[0].text

    def refused(self, tool, **arguments):
        result = self.call_tool(tool, arguments)
        assert result.is_error, result.content[0].text
        return result.content[0].text

    @property
    def tools(self):
        return {tool.name: tool for tool in self.list_tools().tools}


@pytest.fixture
def connect():
    """Connects to a server, a process or a URL until the test ends."""
    with start_blocking_portal() as portal, contextlib.ExitStack() as stack:

        def connect(target, name="test-agent", **options):
            client = Client(target, client_info=Implementation(name=name, version="1"), **options)
            return Agent(portal, stack.enter_context(portal.wrap_async_context_manager(client)))

        yield connect


@pytest.fixture
def serve(repo, connect):
    """A server in this process, which is quick."""

    def serve(*families, **options):
        opener = functools.partial(Memory.open, repo.root, clock=lambda: repo.now, **options)
        return connect(server.build(opener, families))

    return serve


@pytest.fixture
def agent(serve):
    return serve()
