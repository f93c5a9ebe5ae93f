"""The protocol's handlers. Each request opens the memory anew, so it sees the disk as it is."""

import contextlib
import logging
import os
from collections.abc import Callable, Sequence
from importlib.metadata import version
from typing import Any, TypeVar
from urllib.parse import quote, unquote

import mcp_types as types
from anyio import to_thread
from mcp import MCPError
from mcp.server import Server, ServerRequestContext

from passdown.formats.names import random_suffix
from passdown.formats.text import one_line
from passdown.kinds.handoff.brief import current_path
from passdown.mcp import core_tools, extra_tools, prompts, replies
from passdown.mcp.tool import Tool, did_you_mean
from passdown.memory import Memory
from passdown.problems import (
    InvalidError,
    NotFoundError,
    PassdownError,
    UsageError,
    storage_error,
)

_BRIEF = "passdown://brief"
_RECORD = "passdown://record/"
_MARKDOWN = "text/markdown"
_RESOURCES_A_PAGE = 100
# Some clients fetch every page when they connect. Older records are read through the template.
_MOST_LISTED = 500

Context = ServerRequestContext[Any]
Page = types.PaginatedRequestParams | None
Value = TypeVar("Value")


def build(open_memory: Callable[..., Memory], families: Sequence[str] = ()) -> Server[Any]:
    """`open_memory` takes the options of `Memory.open`. `families` asks for more tools."""
    handlers = _Handlers(open_memory, extra_tools.asked_for(families))
    return Server(
        "passdown",
        version=version("passdown"),
        instructions=prompts.instructions(handlers.run, handlers.is_read_only()),
        # With no schema to check headers against, the SDK would list the tools before each call.
        get_tool_input_schema=lambda _: None,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_templates,
        on_read_resource=handlers.read_resource,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
    )


class _Handlers:
    def __init__(self, open_memory: Callable[..., Memory], families: set[str]) -> None:
        self._open = open_memory
        self._families = families
        self.run = os.environ.get("PASSDOWN_RUN") or f"mcp-{random_suffix(8)}"

    def is_read_only(self) -> bool:
        """Broken settings do not stop the server: each call says what is wrong with them."""
        memory = self._open()
        with contextlib.suppress(PassdownError):
            return memory._store().read_only
        return memory._context.read_only

    async def _with_memory(self, context: Context, work: Callable[[Memory], Value]) -> Value:
        """In a thread, since a write may wait for the lock. Every failure is a PassdownError."""
        client = context.session.client_params
        name = one_line(client.client_info.name, 60) if client else ""
        author = os.environ.get("PASSDOWN_AUTHOR") or name or "mcp"
        try:
            return await to_thread.run_sync(
                lambda: work(self._open(author=author, run=self.run, progress=None))
            )
        except PassdownError:
            raise
        except OSError as cause:
            raise storage_error(cause) from cause
        except Exception as bug:
            logging.getLogger(__name__).exception("A request failed")
            hint = "This is a bug in Passdown. The server's standard error says where."
            raise PassdownError(f"unexpected {type(bug).__name__}: {bug}", hint) from bug

    async def _or_protocol_error(self, context: Context, work: Callable[[Memory], Value]) -> Value:
        try:
            return await self._with_memory(context, work)
        except PassdownError as fault:
            asked_wrongly = isinstance(fault, NotFoundError | UsageError)
            code = types.INVALID_PARAMS if asked_wrongly else types.INTERNAL_ERROR
            raise MCPError(code, replies.failure(fault)) from None

    def _tools(self, memory: Memory) -> list[Tool]:
        # A family stays once it was offered, since the client keeps its list over a checkout.
        with contextlib.suppress(PassdownError, OSError):
            self._families |= extra_tools.in_use(memory)
        return [*core_tools.TOOLS, *extra_tools.tools(self._families)]

    async def list_tools(self, context: Context, _: Page) -> types.ListToolsResult:
        def offered(memory: Memory) -> list[types.Tool]:
            writable = not self.is_read_only()
            tools = [tool for tool in self._tools(memory) if writable or tool.effect == "reads"]
            return [types.Tool.model_validate(tool.listing) for tool in tools]

        return types.ListToolsResult(tools=await self._or_protocol_error(context, offered))

    def _find(self, memory: Memory, name: str) -> Tool:
        tools = {tool.name: tool for tool in core_tools.TOOLS}
        if name not in tools:
            tools = {tool.name: tool for tool in self._tools(memory)}
        if name in extra_tools.FAMILIES and name not in tools:
            hint = f"Start the server as `passdown mcp --with {name}`."
            raise UsageError(f"the {name} tool is not in use here", hint)
        if name not in tools:
            hint = f"{did_you_mean(name, tools)}List the tools again."
            raise UsageError(f"there is no tool {name!r}", hint)
        if tools[name].remote and self.is_read_only():  # the store refuses every other write
            raise InvalidError("this memory is read-only", "Use the lookup tool.")
        return tools[name]

    async def call_tool(
        self, context: Context, call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        def work(memory: Memory) -> str:
            function, arguments = self._find(memory, call.name).bind(call.arguments or {})
            return function(memory, **arguments)

        try:
            text, failed = await self._with_memory(context, work), False
        except PassdownError as fault:
            text, failed = replies.failure(fault), True
        content = types.TextContent(type="text", text=replies.bounded(text))
        return types.CallToolResult(content=[content], is_error=failed)

    async def list_resources(self, context: Context, page: Page) -> types.ListResourcesResult:
        cursor = (page.cursor if page else None) or "0"
        return await self._or_protocol_error(context, lambda memory: _resources(memory, cursor))

    async def list_templates(self, _: Context, __: Page) -> types.ListResourceTemplatesResult:
        template = types.ResourceTemplate(
            uri_template=_RECORD + "{id}",
            name="record",
            description=f"Any record, by its id. Only the newest {_MOST_LISTED} are listed.",
            mime_type=_MARKDOWN,
        )
        return types.ListResourceTemplatesResult(resource_templates=[template])

    async def read_resource(
        self, context: Context, asked: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        text = await self._or_protocol_error(context, lambda memory: _read(memory, asked.uri))
        contents = types.TextResourceContents(uri=asked.uri, mime_type=_MARKDOWN, text=text)
        return types.ReadResourceResult(contents=[contents])

    async def list_prompts(self, _: Context, __: Page) -> types.ListPromptsResult:
        offered = {} if self.is_read_only() else prompts.PROMPTS  # each of them asks for writes
        listed = [types.Prompt(name=n, description=p.description) for n, p in offered.items()]
        return types.ListPromptsResult(prompts=listed)

    async def get_prompt(
        self, context: Context, asked: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        if (prompt := prompts.PROMPTS.get(asked.name)) is None:
            known = ", ".join(prompts.PROMPTS)
            raise MCPError(types.INVALID_PARAMS, f"There is no such prompt. They are: {known}.")
        text = replies.bounded(await self._or_protocol_error(context, prompt.text))
        message = types.PromptMessage(
            role="user", content=types.TextContent(type="text", text=text)
        )
        return types.GetPromptResult(description=prompt.description, messages=[message])


def _resources(memory: Memory, cursor: str) -> types.ListResourcesResult:
    if not (cursor.isdecimal() and len(cursor) < 9):
        raise UsageError("this cursor is not from this server", "List again without one.")
    page = memory.list(limit=_RESOURCES_A_PAGE, offset=int(cursor))
    listed = [
        (_RECORD + quote(r.id, safe="", errors="replace"), r.id, f"{r.kind}: {r.title}")
        for r in page.records
    ]
    store = memory._store()
    if not int(cursor) and store.tree.exists(current_path(store)):
        listed.insert(0, (_BRIEF, "brief", "The current state, next actions and hazards."))
    resources = [
        types.Resource(uri=uri, name=name, description=one_line(about, 120), mime_type=_MARKDOWN)
        for uri, name, about in listed
    ]
    more = page.next_offset is not None and page.next_offset < _MOST_LISTED
    return types.ListResourcesResult(
        resources=resources, next_cursor=str(page.next_offset) if more else None
    )


def _read(memory: Memory, uri: str) -> str:
    if uri != _BRIEF and not uri.startswith(_RECORD):
        raise NotFoundError(f"there is no resource {uri}", f"Read {_BRIEF} or {_RECORD}ID.")
    id = current_path(memory._store()) if uri == _BRIEF else unquote(uri.removeprefix(_RECORD))
    shown = memory.show(id, limit=replies.PAGE)
    return replies.bounded(replies.record(shown, "call the show tool with offset"))
