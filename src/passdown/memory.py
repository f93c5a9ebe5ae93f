"""The library. Each method imports what it needs, so that no command pays for another."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, Unpack

from passdown.kinds import BUNDLED
from passdown.store import settings
from passdown.store.kind import PrimeRequest
from passdown.store.store import Clock, Context, Progress, Store
from passdown.store.tree import find_root

if TYPE_CHECKING:
    from passdown.formats.merging import Side
    from passdown.importers import Imported
    from passdown.kinds.corpus.api import Corpus
    from passdown.kinds.facts.writing import Remembered
    from passdown.kinds.handoff.current import Brief, PastBrief
    from passdown.kinds.handoff.plans import Plans
    from passdown.kinds.handoff.rotation import Handoff
    from passdown.kinds.learn.api import Learn
    from passdown.kinds.measure.api import Measure
    from passdown.services.check import Checked
    from passdown.services.export import Exported
    from passdown.services.history import Log, Undone
    from passdown.services.init import Initialised
    from passdown.services.prime import Primed
    from passdown.services.resolve import Resolved
    from passdown.services.review import Reviewed
    from passdown.services.search import Hits
    from passdown.services.show import Shown
    from passdown.services.sync import Synced
    from passdown.store.change import WriteOptions, Written
    from passdown.store.listing import Listing


def _many(texts: Sequence[str]) -> Sequence[str]:
    """One text where several are expected is one item, not its letters."""
    return [texts] if isinstance(texts, str) else texts


def _many_or_none(texts: Sequence[str] | None) -> Sequence[str] | None:
    return None if texts is None else _many(texts)


class Memory:
    """One repository's memory. It holds nothing open, prints nothing, and is safe to share.

    Every write takes `dry_run`, `commit` and `allow_secret`, and returns once it is durable.
    Failures raise a PassdownError.
    """

    def __init__(self, context: Context) -> None:
        self._context = context

    @classmethod
    def open(
        cls,
        path: str | os.PathLike[str] = ".",
        *,
        clock: Clock | None = None,
        author: str | None = None,
        run: str | None = None,
        operator_docs_root: str | None = None,
        read_only: bool = False,
        personal: bool = False,
        progress: Progress | None = None,
    ) -> Memory:
        """Find the repository from any folder inside it.

        `personal` opens the user's own store instead.
        """
        markers = [settings.FILE, *(marker for kind in BUNDLED for marker in kind.markers)]
        context = Context(
            root=settings.personal_root() if personal else find_root(os.fspath(path), markers),
            start=settings.personal_root() if personal else os.path.realpath(path),
            kinds=BUNDLED,
            clock=clock or (lambda: datetime.now(UTC)),
            author=" ".join((author or os.environ.get("PASSDOWN_AUTHOR", "")).split())
            or "operator",
            run=run or os.environ.get("PASSDOWN_RUN", ""),
            operator_root=operator_docs_root,
            read_only=read_only or settings.switched_on("PASSDOWN_READ_ONLY"),
            progress=progress,
            personal=personal,
        )
        return cls(context)

    @property
    def root(self) -> str:
        """The repository's folder."""
        return self._context.root

    def _store(self) -> Store:
        return Store(self._context)

    def init(
        self, *, force: bool = False, preset: str | None = None, **options: Unpack[WriteOptions]
    ) -> Initialised:
        """Write the operator tree, a first brief, and a block in AGENTS.md."""
        from passdown.importers import mentions
        from passdown.services.init import init

        done = init(self._store(), force, preset, options)
        done.notices.extend(mentions(self._store()))
        return done

    def prime(
        self,
        *,
        budget: int | None = None,
        full: bool = False,
        topic: str = "",
        files: Sequence[str] = (),
    ) -> Primed:
        """What a new run must know, in `budget` bytes (9,000 by default)."""
        from passdown.services.prime import prime

        return prime(self._store(), PrimeRequest(topic, _many(files)), budget, full)

    def handoff(
        self,
        *,
        state: str | None = None,
        next: Sequence[str] | None = None,
        blockers: Sequence[str] | None = None,
        hazards: Sequence[str] = (),
        drop_hazards: Sequence[str] = (),
        pointers: Sequence[str] | None = None,
        links: Sequence[str] | None = None,
        text: str | None = None,
        slug: str | None = None,
        expect: str | None = None,
        budget_lines: int | None = None,
        **options: Unpack[WriteOptions],
    ) -> Handoff:
        """Archive the brief and write the next. What is not given carries over.

        `hazards` are added to the old ones. `text` is a whole brief in markdown.
        """
        from passdown.kinds.handoff.rotation import Request, handoff

        request = Request(
            state=state,
            next=_many_or_none(next),
            blockers=_many_or_none(blockers),
            hazards=_many(hazards),
            drop_hazards=_many(drop_hazards),
            pointers=_many_or_none(pointers),
            links=_many_or_none(links),
            text=text,
            slug=slug,
            expect=expect,
            budget_lines=budget_lines,
        )
        return handoff(self._store(), request, options)

    def brief(self) -> Brief:
        """The current brief's header. Unlike `prime`, it refuses a brief that is not valid."""
        from passdown.kinds.handoff.current import read

        return read(self._store())

    def brief_history(self) -> Sequence[PastBrief]:
        """The chain of briefs, newest first."""
        from passdown.kinds.handoff.current import history

        return history(self._store())

    @property
    def plan(self) -> Plans:
        from passdown.kinds.handoff.plans import Plans

        return Plans(self._store)

    @property
    def measure(self) -> Measure:
        from passdown.kinds.measure.api import Measure

        return Measure(self._store)

    @property
    def learn(self) -> Learn:
        from passdown.kinds.learn.api import Learn

        return Learn(self._store)

    @property
    def corpus(self) -> Corpus:
        from passdown.kinds.corpus.api import Corpus

        return Corpus(self._store)

    def note(
        self,
        text: str,
        *,
        slug: str | None = None,
        plan: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Add a timed entry to today's progress note."""
        from passdown.kinds.handoff.writing import add_note

        return add_note(self._store(), text, slug, plan, options)

    def report(self, run: str, text: str, **options: Unpack[WriteOptions]) -> Written:
        """File the record of one run."""
        from passdown.kinds.handoff.writing import add_report

        return add_report(self._store(), run, text, options)

    def index(
        self,
        *,
        adopt: bool = False,
        roadmap: bool = False,
        todo: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Rebuild the derived pages, between their markers."""
        from passdown.kinds.handoff import pages

        store = self._store()
        with store.change("Rebuild the derived pages", options) as change:
            pages.rebuild(change, roadmap, todo, adopt)
        return change.written("index", pages.index_path(store))

    def remember(
        self,
        text: str,
        *,
        title: str | None = None,
        type: str | None = None,
        tags: Sequence[str] = (),
        sources: Sequence[str] = (),
        supersedes: Sequence[str] | None = None,
        stale_after: str | datetime | None = None,
        pin: bool = False,
        fields: Mapping[str, Any] | None = None,
        **options: Unpack[WriteOptions],
    ) -> Remembered:
        """Keep a fact, and retire those that it supersedes. A known text returns its fact."""
        from passdown.kinds.facts.writing import Draft, remember

        lists = _many(tags), _many(sources), _many(supersedes or ())
        draft = Draft(text, title, type, *lists, stale_after, pin, fields or {})
        return remember(self._store(), draft, options)

    def verify(
        self,
        id: str,
        *,
        by: str | None = None,
        stale_after: str | datetime | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Record that a fact still holds, given its sources as they are now."""
        from passdown.kinds.facts.writing import verify

        return verify(self._store(), id, by, stale_after, options)

    def forget(
        self, id: str, *, reason: str = "", purge: bool = False, **options: Unpack[WriteOptions]
    ) -> Written:
        """Deprecate a fact. `purge` erases it from the files, the index and the journal."""
        from passdown.kinds.facts import writing

        if purge:
            return writing.purge(self._store(), id, options)
        return writing.forget(self._store(), id, reason, options)

    def search(
        self,
        query: str,
        limit: int = 5,
        *,
        kind: str | None = None,
        tag: str | None = None,
        all: bool = False,
        semantic: bool | None = None,
        model: str | None = None,
    ) -> Hits:
        """A list of hits, best first. `semantic` also matches by meaning, with a local model."""
        from passdown.services.search import chosen_model, search

        model = chosen_model(semantic, model)
        return search(self._store(), query, limit=limit, kind=kind, tag=tag, all=all, model=model)

    def import_(
        self,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        replace_brief: bool = False,
        **options: Unpack[WriteOptions],
    ) -> Imported:
        """Take in another tool's memory, in one write. Repeating it adds only what is new."""
        from passdown.importers import import_source

        return import_source(self._store(), os.fspath(path), format, replace_brief, options)

    def export(self, out: str | os.PathLike[str], *, since: str | None = None) -> Exported:
        """Write one JSONL file a kind, and a manifest, for retrieval systems."""
        from passdown.services.export import export

        return export(self._store(), os.fspath(out), since)

    def show(self, id: str, *, offset: int = 0, limit: int = 30_000) -> Shown:
        """One record by its id or path, with up to `limit` characters of its text."""
        from passdown.services.show import show

        return show(self._store(), id, offset, limit)

    def list(
        self,
        *,
        kind: str | None = None,
        where: Mapping[str, str] | None = None,
        limit: int = 50,
        offset: int = 0,
    ) -> Listing:
        """A page of records, newest first."""
        from passdown.store.listing import listing

        return listing(self._store(), kind, where or {}, limit, offset)

    def edit(
        self,
        id: str,
        *,
        set: Mapping[str, Any] | None = None,
        unset: Sequence[str] = (),
        section: str | None = None,
        text: str | None = None,
        append: bool = False,
        expect: str | None = None,
        **options: Unpack[WriteOptions],
    ) -> Written:
        """Set fields, or replace or add to one section or the whole body."""
        from passdown.services.edit import edit

        return edit(
            self._store(),
            id,
            fields=set or {},
            unset=_many(unset),
            section=section,
            text=text,
            append=append,
            expect=expect,
            options=options,
        )

    def check(
        self, paths: Sequence[str] = (), *, since: str | None = None, strict: bool = False
    ) -> Checked:
        """Every problem in the memory. `since` also judges the edits made after a git revision."""
        from passdown.services.check import check

        return check(self._store(), _many(paths), since, strict)

    def log(
        self, change: str | None = None, *, run: str | None = None, limit: int = 20, offset: int = 0
    ) -> Log:
        """This worktree's writes, newest first, or one of them with its diff."""
        from passdown.services.history import log

        return log(self._store(), change, run, limit, offset)

    def undo(
        self, change: str | None = None, *, run: str | None = None, **options: Unpack[WriteOptions]
    ) -> Undone:
        """Reverse one write, by default the last, or a whole run. Later writes stay."""
        from passdown.services.history import undo

        return undo(self._store(), change, run, options)

    def review(self, since: str = "HEAD") -> Reviewed:
        """What was added, changed and retired after a git revision, and which rules were broken."""
        from passdown.services.review import review

        return review(self._store(), since)

    def resolve(
        self,
        paths: Sequence[str] = (),
        *,
        prefer: Side | None = None,
        **options: Unpack[WriteOptions],
    ) -> Resolved:
        """Settle and stage the memory's conflicts. `prefer` decides true ones, within `paths`."""
        from passdown.services.resolve import resolve

        return resolve(self._store(), _many(paths), prefer, options)

    def sync(
        self, *, remote: str | None = None, prefer: Side | None = None, dry_run: bool = False
    ) -> Synced:
        """Fetch, merge and push the personal store, whichever store this Memory is."""
        from passdown.services.sync import sync

        return sync(Store(self._context.as_personal()), remote, prefer, dry_run)

    def _merge_for_git(self, base: str, ours: str, theirs: str, path: str) -> Sequence[str]:
        from passdown.services.driver import merge_files

        return merge_files(self._store(), base, ours, theirs, path).conflicts
