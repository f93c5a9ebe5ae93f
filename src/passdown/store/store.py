"""One worktree's memory as of one operation: its settings, kinds, index and write path."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar

from passdown.formats.document import Document, conflict_markers
from passdown.formats.problems import (
    ConflictError,
    InvalidError,
    NotFoundError,
    PassdownError,
    UsageError,
)
from passdown.formats.text import command_line
from passdown.store import roles
from passdown.store.answers import Label, Standing
from passdown.store.context import Context, Progress
from passdown.store.index.records import Place, Record, Scope
from passdown.store.kind import Kind
from passdown.worktree.git import Git
from passdown.worktree.seen import Seen
from passdown.worktree.settings import FILE, STORES_KEY, Settings, personal_root
from passdown.worktree.tree import Tree, is_within

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from passdown.formats.problems import Problem
    from passdown.store.change import Change, WriteOptions
    from passdown.store.findings import Drift
    from passdown.store.index.index import Index
    from passdown.store.index.scan import Sources


FETCHED = ".git/passdown-fetched"  # in a team's clone; its time is that of the last fetch
YIELDS = "yields_to"  # the teams' facts that an agent superseded, and that win once they bind
_SHORTEST_HASH = 4

Value = TypeVar("Value")


class Store:
    """One worktree's memory. Each operation makes a new one, so outside edits show at once."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.kinds = context.kinds
        self.author, self.run, self.personal = context.author, context.run, context.personal
        self.name, self.is_team = context.name, bool(context.url)
        self.is_trusted = self.is_team and context.hasty  # only `sync` and our writes change it
        self.is_attached = False  # it is read for a project, and none of its sources is watched
        self.overridden: dict[str, list[Record]] = {}  # by id, what replaces it in that project
        self.tree = Tree(context.root)
        if self.is_team and not self.tree.exists(FETCHED):
            raise NotFoundError(
                f"the team store {self.name} is not fetched", "Run `passdown sync`."
            )
        self.git = Git(context.root)
        self.settings = Settings(self.tree, context.operator_root)
        self.read_only = context.read_only or self.settings.get("read_only", False)
        self.may_write = not self.read_only
        self.progress: Progress = context.progress or (lambda items, _: items)
        self.notices = list(context.warnings)
        self._index: Index | None = None
        self.has_lock = False
        self.seconds_on_sources = 0.0  # in git and the parsers, which a frequent hook limits
        self.just_purged: Collection[str] = ()  # the paths of a purge that recovery finished
        self._computed: dict[object, Any] = {}
        if not context.hasty and self.tree.has_unfinished_write():
            from passdown.store.writing import recover_for_reading

            recover_for_reading(self, context.waits)

    def now(self) -> datetime:
        return self.context.clock().astimezone(UTC)

    def once(self, compute: Callable[[Store], Value], instead: Value | None = None) -> Value:
        """Call `compute` once in this operation. `instead` replaces its answer from now on."""
        if instead is not None or compute not in self._computed:
            self._computed[compute] = compute(self) if instead is None else instead
        value: Value = self._computed[compute]
        return value

    @property
    def index(self) -> Index:
        if self._index is None:
            from passdown.store.index.index import Index

            self._index = Index(self.sources(placed=not self.is_trusted))
        return self._index

    @cached_property
    def seen(self) -> Seen:
        return Seen(self.tree, in_memory=self.context.rehearses)

    def sources(self, placed: bool = True) -> Sources:
        """What the index needs to read this store's files. One that is trusted needs no places."""
        from passdown.store.index.scan import Source, Sources

        def source(kind: Kind, place: Place) -> Source:
            return Source(kind.name, place, kind.is_memory, lambda file: kind.records(file, self))

        return Sources(
            self.tree,
            self.git,
            [source(*pair) for pair in self.places] if placed else [],
            self.context.code,
            self.settings.text,
            self.may_write,
            self.progress,
            self.notices,
            # Not this store: the index would hold it, and so stay open after a call returns.
            partial(_sources_of, self.context),
            self.context.hasty,
            self.context.waits,
            self.context.operator_root is not None,
            [kind.name for kind in self.kinds if kind.recalled],
        )

    def close_index(self) -> None:
        """Close the index, so that its next use looks at the disk again."""
        if self._index:
            self._index.close()
            self._index = None

    @cached_property
    def places(self) -> list[tuple[Kind, Place]]:
        """Every kind's places, in order. Where two hold a file, the earlier one owns it."""
        return [(kind, place) for kind in self.kinds for place in kind.places(self)]

    def has_memory(self) -> bool:
        """Tell whether it has a memory file. A kind with no place here, as the corpus, has none."""
        return any(kind.in_use(self) for kind in dict(self.places) if kind.is_memory)

    def kind_of(self, path: str) -> Kind | None:
        return next((kind for kind, place in self.places if place.holds(path)), None)

    def owner_of(self, path: str) -> Kind | None:
        """The file's kind, if the file is memory and not merely searched."""
        kind = self.kind_of(path)
        return kind if kind and kind.is_memory else None

    def is_own(self, path: str) -> bool:
        """Whether the file is memory or a run's record, and so no part of the project's work."""
        own = self.settings.run_records, self.settings.allowed_secrets
        return bool(self.owner_of(path)) or any(is_within(path, folder) for folder in own)

    def team(self, name: str) -> Context:
        """Address one of the team stores that the settings name, whether or not it is fetched."""
        if name not in (named := self.settings.stores):
            listed = f"It has: {', '.join(named)}. " * bool(named)
            hint = f"{listed}To add one: passdown attach URL --name NAME"
            raise NotFoundError(f"this project has no team store {name!r}", hint)
        key = f"{STORES_KEY}.{name}"
        if not isinstance(url := named[name], str):
            raise self.settings.invalid(key, "must be a git URL or a folder, as text")
        try:
            return self.context.as_team(name, url, self.tree.root)
        except UsageError as fault:
            raise self.settings.invalid(key, f"is refused: {fault.message}", fault.hint) from None

    @cached_property
    def teams(self) -> list[Context]:
        """Address each team store once. The settings of any store but a project's name none."""
        found: dict[str, Context] = {}
        with self.noting():  # the setting may be no table
            for name in () if self.name else self.settings.stores:
                with self.noting():
                    found.setdefault((team := self.team(name)).root, team)
        return list(found.values())

    @property
    def unread_teams(self) -> list[str]:
        """Name the team stores that are not fetched, or broken."""
        read = [each.name for each in self.stores]
        return [t.name for t in self.teams if self.context.shows_teams and t.name not in read]

    @property
    def stores(self) -> list[Store]:
        """This store, and then those that a project reads: the personal one and its teams'."""
        return [self, *self._attached]

    @cached_property
    def _attached(self) -> list[Store]:
        own, began, stores = self.context, time.time_ns(), []
        if own.shows_personal and not self.name and os.path.isdir(root := personal_root()):
            with self.noting("Personal memory was not read: "):
                stores += [self._attach(own.as_personal())] if root != own.root else []
        if own.shows_teams and not self.name and self.tree.exists(FILE):
            for team in self.teams:
                with self.noting(f"Until `passdown sync` succeeds, {team.name} is not read: "):
                    stores.append(self._attach(team._replace(hasty=not own.waits)))
            signs = [
                f"{team.root}/{file}" for team in self.teams for file in (FETCHED, ".git/index")
            ]
            self.index.note_teams([each.index for each in stores if each.is_team], signs, began)
        return stores

    def _attach(self, context: Context) -> Store:
        """Open another store for this project, and pass on what is wrong with it."""
        other = Store(context)
        other.is_attached = True
        check = f"See `passdown check {context.option}`."
        unread = [f"{problem}. {check}" for problem in other.index.problems()[:1]]
        self.notices += [f"In the store {other.name}: {each}" for each in other.notices + unread]
        for key in self.index.keys_from("supersedes", [f"{other.name}:"]) if other.is_team else ():
            id, newer = key.partition(":")[2], self.index.recallable("supersedes", key, -1)
            firm = [record for record in newer if key not in record.keys.get(YIELDS, ())]
            if firm or (newer and not any(map(binds, other.index.get(id)))):
                other.overridden[id] = newer
        return other

    @property
    def age(self) -> int:
        """Count the days since a team's store was fetched."""
        fetched = datetime.fromtimestamp(os.path.getmtime(f"{self.tree.root}/{FETCHED}"), UTC)
        return max((self.now() - fetched).days, 0)

    def narrowed(self, scope: Scope) -> Scope:
        """Limit a scope to what this store shares. A team shares only its live facts."""
        return scope._replace(recallable=True) if self.is_team and self.is_attached else scope

    @contextmanager
    def noting(self, lead: str = "") -> Iterator[None]:
        """Turn an error into a notice, so that what failed hides nothing else."""
        try:
            yield
        except PassdownError as fault:
            self.notices.append(lead + fault.message)

    def claimant(self, document: Document) -> Kind | None:
        """The kind that a file outside every place says that it is."""
        return next((kind for kind in self.kinds if kind.claims(document)), None)

    def kind_named(self, name: str) -> Kind:
        return next(kind for kind in self.kinds if kind.name == name)

    def kind_name(self, typed: str) -> str:
        """A kind's name from any way to say it: `work_plan`, `plan` or `plans`."""
        names = [kind.name for kind in self.kinds]
        wanted = typed.strip().lower().replace("-", "_")
        for name in names:
            if {name, name.rpartition("_")[2]} & {wanted, wanted.removesuffix("s")}:
                return name
        raise UsageError(f"there is no kind {typed!r}", f"The kinds are: {', '.join(names)}.")

    def typed_path(self, path: str) -> str:
        """A path as a user typed it: from their folder if it exists there, else from the root."""
        nearby = os.path.lexists(os.path.join(self.context.start, path.replace("\0", "")))
        return self.tree.resolve(path, self.context.start if nearby else "")

    def _hashed(self, start: str) -> list[Record]:
        hashes = (
            self.index.keys_from("hash", [start.lower()]) if len(start) >= _SHORTEST_HASH else []
        )
        return [record for each in hashes for record in self.index.with_key("hash", each)]

    def locate(self, id: str, kind: str | None = None) -> tuple[Record, Store]:
        """Find a record and its store: this one, or else an attached one. `NAME:ID` says which."""
        try:
            return self.find(id, kind), self
        except NotFoundError:
            if other := self._holder(id):
                return other.find(id, kind), other
            raise

    def _holder(self, id: str) -> Store | None:
        for other in self._attached:
            if other.index.get(bare := id.removeprefix(f"{other.name}:")) or other._hashed(bare):
                return other
        return None

    def find(self, id: str, kind: str | None = None) -> Record:
        """The one record that an id, a short hash or a path names. A near miss is an error."""
        id = id.removeprefix(f"{self.name}:") if self.name else id
        found = self.index.get(id) or self.index.at(self.aliases.get(id, ("", ""))[0])
        found = found or self._hashed(id)
        if not found and ("/" in id or "\\" in id or "." in id):
            path = self.typed_path(id)
            found = self.index.at(path)
            broken = [problem for problem in self.index.problems() if problem.path == path]
            if broken and not found:
                raise InvalidError(f"{path} cannot be read", broken[0].hint, broken)
        if kind and found and all(record.kind != kind for record in found):
            message = f"{id} is of the kind {found[0].kind}, not {kind}"
            raise NotFoundError(message, f"Run `{command_line('passdown list --kind', kind)}`.")
        found = [record for record in found if kind in (None, record.kind)]
        if len(found) > 1:
            found = [record for record in found if not record.retired] or found
        if len(found) == 1:
            return found[0]
        if found:
            names = [r.path if r.id == id else r.id for r in found[:5]]
            message = f"{id} names {len(found)} records"
            raise ConflictError(message, f"Name one of them: {', '.join(names)}")
        from passdown.formats.names import did_you_mean

        alike = did_you_mean(id, self.index.ids(kind), 3, quote="").strip()
        lister = next((each for each in self.kinds if each.name == kind), Kind).listed_by
        hint = alike or f"Run `{lister}`."
        if not alike and (unread := self.index.problems()):
            hint = f"It may be in {unread[0].path}, which cannot be read. {unread[0].hint}".strip()
        if other := self._holder(id):
            whose = f"the team store {other.name}" if other.is_team else "your personal memory"
            hint = f"It is in {whose}: add {other.context.option}."
        elif self.unread_teams:
            hint += f" It may be in {self.unread_teams[0]}, which is not read: run `passdown sync`."
        raise NotFoundError(f"there is no {kind or 'record'} {id!r}", hint, self.index.problems())

    @cached_property
    def aliases(self) -> dict[str, tuple[str, str]]:
        return {name: to for ask in roles.aliases.each(self) for name, to in ask(self).items()}

    def current(self, record: Record) -> Record:
        """Bring up to date what the clock changes in a record."""
        update = roles.CURRENT.of(self.kind_named(record.kind))
        return update(record, self) if update else record

    def drift(self, record: Record) -> list[Drift]:
        """Say what changed in the files that a stale record rests on."""
        explain = roles.DRIFT.of(self.kind_named(record.kind))
        return explain(record, self) if explain and not self.is_attached else []

    def made_stale(self, paths: Collection[str], since: str) -> list[Record]:
        """Find the records that these files' changes since a commit, if any, made stale."""
        finders = roles.made_stale.each(self) if paths else ()
        return [record for find in finders for record in find(paths, since, self)]

    def standing(self, record: Record) -> Standing:
        kind = next((each for each in self.kinds if each.name == record.kind), None)
        own = kind.labels(record, self) if kind else [record.status]  # a hazard is of no kind
        return Standing((*[Label(self.name)] * bool(self.name), *map(Label.of, own)))

    def labels(self, record: Record) -> list[str]:
        """Spell out the record's standing for a result. To decide anything, use `standing`."""
        return self.standing(record).text

    @cached_property
    def weights(self) -> dict[str, float]:
        asks = () if self.is_team and self.is_attached else roles.weights.each(self)
        return {id: by for ask in asks for id, by in ask(self).items()}

    def is_superseded(self, record: Record) -> bool:
        """Whether another record says so, which is enough even where this one was not updated."""
        return record.id in self.overridden or self.index.is_superseded(
            record.kind, record.id, record.path
        )

    def is_retired(self, record: Record) -> bool:
        return record.retired or self.is_superseded(record)

    def successors(self, record: Record) -> list[Record]:
        """The live ends of every chain of supersession that starts at the record, newest first."""
        return self.index.successors(record.kind, record.id, record.path)

    def problems(self, kind: Kind, document: Document) -> list[Problem]:
        """All that is wrong with one file by itself, as values."""
        try:
            conflicts = conflict_markers(document)
            return conflicts or [*kind.check(document, self), *document.front.warnings()]
        except InvalidError as fault:
            return fault.problems

    def refuse_if_read_only(self) -> None:
        self.settings.refuse_unsafe_keys(key for kind in self.kinds for key in kind.settings)
        if self.read_only:
            hint = "Leave out --read-only, PASSDOWN_READ_ONLY and `read_only` in passdown.toml."
            raise InvalidError("this memory is read-only; nothing was written", hint)

    def change(self, summary: str, options: WriteOptions) -> AbstractContextManager[Change]:
        """The one write path. Read and build inside the block; leaving it makes that durable."""
        from passdown.store.writing import changing

        return changing(self, summary, options)


def binds(fact: Record) -> bool:
    """Tell whether a team's fact is pinned or blocks, so that only a person may set it aside."""
    return any(fact.fields.get(key) is True for key in ("pinned", "block"))


def _sources_of(context: Context) -> Sources:
    """A new store's sources. It opens in haste, so as not to wait for its caller's lock."""
    return Store(context._replace(hasty=True)).sources()._replace(hasty=context.hasty)
