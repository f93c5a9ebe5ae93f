"""What every command shares: the global options and the reply."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from passdown.cli import output

if TYPE_CHECKING:
    from passdown.memory import Memory
    from passdown.store.operations.declare import Command
    from passdown.store.store import Context


class Session:
    """The global options, wherever on the line they stood."""

    json = False
    directory = "."
    operator_docs_root: str | None = None
    read_only = False
    personal = False
    store: str | None = None
    _root = ""  # of the store that was opened, unless it is the project's

    def context(self, **overrides: Any) -> Context:
        """In an agent's shell, this has the agent's run and author."""
        from passdown.store.operations import agents

        context = self.unnamed_context(**overrides)
        return agents.acting_as(context, agents.of_shell(context.root))

    def unnamed_context(self, **overrides: Any) -> Context:
        """For a hook or a server, which may have inherited the variables of another agent."""
        from passdown.store.operations.opening import open_context  # many hooks end before this

        options: dict[str, Any] = {
            "operator_docs_root": self.operator_docs_root,
            "read_only": self.read_only,
            "personal": self.personal,
            "store": self.store,
            "progress": output.progress,
        }
        context = open_context(self.directory, **options | overrides)
        self._root = context.root if context.name else ""
        return context._replace(say=lambda line: output.say(line, aside=True))

    def open(self, **overrides: Any) -> Memory:
        from passdown.memory import Memory

        return Memory(self.context(**overrides))

    def answer(
        self, result: Any, command: Command, shown: Mapping[str, Any] = {}, offset: int = 0
    ) -> None:
        """Reply with an operation's result. `shown` has the arguments of its `text`."""
        text = command.text(result, **shown) if command.text else ()
        self.reply(result, text, command.says, offset)

    def reply(
        self, result: Any, text: str | Iterable[str], says: Any = "", offset: int = 0
    ) -> None:
        from passdown.store.operations import replies
        from passdown.store.operations.declare import Aside

        # The text is made for JSON too, since that is where a check that did not pass fails.
        for line in replies.lines(result, says, text, root=self._root, offset=offset):
            if line and not self.json:
                aside = isinstance(line, Aside)
                output.say(line, style="yellow" if aside else "", aside=aside)
        if self.json:
            data = (
                {"results": result, **getattr(result, "__dict__", {})}
                if isinstance(result, list)
                else result
            )
            output.write_json({"ok": True, "data": data})
