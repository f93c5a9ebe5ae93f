"""The backend of Anthropic's memory tool, which keeps its files in the project's memory."""

from collections.abc import Callable
from typing import Any

from anthropic.lib.tools import ToolError
from anthropic.tools.memory import BetaAbstractMemoryTool, BetaAsyncAbstractMemoryTool
from anthropic.types import beta
from anyio import to_thread

from passdown.formats.invisible import visible
from passdown.formats.problems import PassdownError
from passdown.integrations.memory_files import MemoryFiles
from passdown.memory import Memory
from passdown.store.operations.tools import failure

__all__ = ["AsyncMemoryTool", "MemoryTool"]


def _run(method: Callable[..., str], command: object, **types: Any) -> str:
    """Call the method with these arguments of the command. The SDK does not check them."""
    values = [getattr(command, name, None) for name in types]
    for (name, wanted), value in zip(types.items(), values, strict=True):
        if not isinstance(value, wanted):
            raise ToolError(f"Error: `{name}` is missing, or of the wrong type")
    try:
        return visible(method(*values))
    except PassdownError as fault:
        raise ToolError(failure(fault)) from fault


class MemoryTool(BetaAbstractMemoryTool):
    """The memory tool, for the `tools` of `client.beta.messages.tool_runner`.

    The brief that it shows has the user's personal memory only with `personal`.
    """

    def __init__(
        self,
        memory: Memory,
        *,
        personal: bool = False,
        cache_control: beta.BetaCacheControlEphemeralParam | None = None,
    ) -> None:
        super().__init__(cache_control=cache_control)
        self._files = MemoryFiles(memory, personal)

    def view(self, command: beta.BetaMemoryTool20250818ViewCommand) -> str:
        return _run(self._files.view, command, path=str, view_range=list | None)

    def create(self, command: beta.BetaMemoryTool20250818CreateCommand) -> str:
        return _run(self._files.create, command, path=str, file_text=str)

    def str_replace(self, command: beta.BetaMemoryTool20250818StrReplaceCommand) -> str:
        return _run(self._files.str_replace, command, path=str, old_str=str, new_str=str)

    def insert(self, command: beta.BetaMemoryTool20250818InsertCommand) -> str:
        return _run(self._files.insert, command, path=str, insert_line=int, insert_text=str)

    def delete(self, command: beta.BetaMemoryTool20250818DeleteCommand) -> str:
        return _run(self._files.delete, command, path=str)

    def rename(self, command: beta.BetaMemoryTool20250818RenameCommand) -> str:
        return _run(self._files.rename, command, old_path=str, new_path=str)

    def clear_all_memory(self) -> str:
        """Delete the model's own files, in one write that `undo` reverses."""
        return _run(self._files.clear, None)


class AsyncMemoryTool(BetaAsyncAbstractMemoryTool):
    """The same for `AsyncAnthropic`. Each command runs in a thread, since a write may wait."""

    def __init__(
        self,
        memory: Memory,
        *,
        personal: bool = False,
        cache_control: beta.BetaCacheControlEphemeralParam | None = None,
    ) -> None:
        super().__init__(cache_control=cache_control)
        self._tool = MemoryTool(memory, personal=personal)

    async def clear_all_memory(self) -> str:
        return await to_thread.run_sync(self._tool.clear_all_memory)

    async def _in_thread(self, command: beta.BetaMemoryTool20250818Command) -> Any:
        return await to_thread.run_sync(self._tool.execute, command)

    view = create = str_replace = insert = delete = rename = _in_thread
