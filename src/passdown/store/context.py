"""Who calls, from where and on which store: all that a Store is opened with."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple, Protocol

from passdown.formats.text import command_line
from passdown.store.answers import PERSONAL
from passdown.store.kind import Kind
from passdown.worktree.settings import personal_root

Clock = Callable[[], datetime]
Progress = Callable[[Sequence[Any], str], Iterable[Any]]


class Terminal(Protocol):
    """A person who can be asked."""

    def say(self, text: str) -> None: ...

    def ask(self, question: str) -> str: ...

    def choose(self, *answers: str) -> str: ...


class Context(NamedTuple):
    """What stays the same from one operation to the next."""

    root: str
    start: str  # typed paths are tried from here first
    kinds: Sequence[Kind]
    clock: Clock
    author: str
    run: str
    operator_root: str | None = None
    read_only: bool = False
    progress: Progress | None = None
    name: str = ""  # labels any store but the project's. Such a store commits every write
    url: str = ""  # of a team's store
    project: str = ""  # the root of the project that names that store
    say: Callable[[str], object] = str  # tells the user at once of work on the network
    shows_teams: bool = True  # whether reads also give the facts of the project's team stores
    shows_personal: bool = True  # whether reads also give the user's own store and corpus
    agent: bool = False  # a model chooses the arguments
    hasty: bool = False  # for a frequent hook: trust the index where folders are unchanged
    rehearses: bool = False  # a hook then starts from no run, and keeps no count
    waits: bool = True  # for the lock and a busy index, which no hook does
    code: Sequence[str] = ()  # the folders of the kinds' code, on which their records depend
    warnings: Sequence[str] = ()  # about kinds that could not be loaded
    precondition: Callable[[Any], None] | None = None  # gets the Store under each write's lock
    track: str = ""  # the line of work that the caller named
    session: str = ""  # the agent client's own id for this run
    client: str = ""  # that client, where it is known
    room: int = 0  # the bytes that it takes whole from a hook, which hazards and pins may fill
    agent_type: str = ""  # that client's name for the sort of subagent that calls
    by_shell: bool = False  # the files at hand were read where the client does not see it
    terminal: Terminal | None = None  # where a person typed the command
    client_variable: str = ""  # one that shows this process to be in an agent client's shell

    @property
    def is_agent(self) -> bool:
        """Whether the writer is known to be an agent, whatever its name. Any other is a person."""
        return self.agent or bool(self.client or self.client_variable)

    @property
    def personal(self) -> bool:
        return self.name == PERSONAL

    @property
    def option(self) -> str:
        """Spell the option with which a command addresses this store from the project."""
        if self.url:
            return f"--store {self.name}"
        return "--global" if self.personal else command_line("-C", self.root) * bool(self.name)

    def at(self, name: str, root: str) -> "Context":
        """Make the same caller's context for another store."""
        own = self._replace(url="", operator_root=None, warnings=())
        return own._replace(name=name, root=root, start=root)

    def as_personal(self) -> "Context":
        return self.at(PERSONAL, personal_root())

    def as_team(self, name: str, typed: str, start: str) -> "Context":
        from passdown.worktree import remotes

        url = remotes.address(typed, start)
        team = self.at(remotes.checked_name(name), remotes.clone_of(url))
        return team._replace(url=url, project=self.root)
