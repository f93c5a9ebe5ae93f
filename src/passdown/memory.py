"""Memory, the public library: every feature's operations as typed methods of one object."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Unpack

import passdown
from passdown.formats.problems import PassdownError, UsageError
from passdown.formats.text import at_most, columns, count
from passdown.kinds.facts.api import Facts
from passdown.kinds.handoff.api import Handoffs
from passdown.services.api import Services
from passdown.store.context import Clock, Progress
from passdown.store.operations.declare import DECIDING, UPKEEP, Arg, command, many
from passdown.store.operations.opening import open_context

_FORMATS = (
    "adr, basic-memory, beads, claude, cline, markdown, mulch, okf, rules, seeds or server-memory"
)
_MOST_LISTED = 50
_CAN_CUT = "After `passdown setup`, you could cut these, each file's lines all at once:"


def _initialised(done: passdown.Initialised) -> Iterator[str]:
    table = columns([[file["status"], file["path"]] for file in done.files])
    yield table or "Already set up; nothing to change."
    if done.change:
        yield "\nStart each run with `passdown prime`, and end it with `passdown handoff`."
        yield "To find the mistakes that past runs repeated: passdown suggest --transcripts"


def _suggested(done: passdown.Suggested) -> Iterator[str]:
    for each in done.suggestions:
        cost = (
            f"{count(each.failures, 'failure')} in {each.runs} runs" if each.runs else each.source
        )
        yield "\n  ".join([f"{each.key} ({cost})", *each.text.split("\n"), f"fix: {each.fix}\n"])
    if done.suggestions:
        yield "Read each before you run its fix. If it is no lesson: passdown suggest --dismiss KEY"
    elif not done.dismissed:
        yield "Nothing to suggest."
    elif done.change:
        yield f"Dismissed {', '.join(done.dismissed)}. To take that back: passdown undo"


def _imported(done: passdown.Imported) -> Iterator[str]:
    yield from at_most(
        [f"{p}. {p.hint}".strip() if p.hint else p for p in done.skipped],
        _MOST_LISTED,
        "--json lists them all",
    )
    for heading, names in (
        ("Changed in the source, and so superseded:", done.replaced),
        ("Dropped from the source, and so retired. `passdown restore` keeps one:", done.dropped),
        ("Cut from the source, and told from the memory:", done.kept),
        (_CAN_CUT, done.can_cut if done.added else []),
    ):
        if names:
            yield "\n  ".join([heading, *at_most(names, _MOST_LISTED, "--json lists them all")])
    kinds = Counter(record.kind.rpartition("_")[2] for record in done.added)
    added = ", ".join(count(number, kind) for kind, number in kinds.items())
    verb = "Would import" if done.dry_run else "Imported"
    otherwise = "Only updates in" if done.paths else "Nothing new in"
    summary = [f"{verb} {added} from" if added else otherwise, f"{done.id} ({done.format})."]
    summary += [f"{done.known:,} imported before."] if done.known else []
    summary += [f"{len(done.skipped):,} left out, as listed above."] if done.skipped else []
    yield " ".join(summary)
    if done.change:
        yield f"To take it back: passdown undo {done.change}"


class Memory(Handoffs, Facts, Services):
    """One repository's memory. It holds nothing open, prints nothing, and is safe to share.

    Every write takes `dry_run`, `commit` and `allow_secret`, and returns once it is durable.
    Failures raise a PassdownError.
    """

    section = UPKEEP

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
        store: str | None = None,
        progress: Progress | None = None,
        agent: bool = False,
    ) -> Memory:
        """Find the repository from any folder inside it.

        `personal` opens the user's own store instead, and `store` one of the project's team stores.
        Set `agent` where a model chooses the arguments: it then cannot vouch for a fact in a
        person's name.
        """
        return cls(open_context(**{k: v for k, v in locals().items() if k != "cls"}))

    @property
    def root(self) -> str:
        """The repository's folder."""
        return self._context.root

    @property
    def measure(self) -> passdown.Measure:
        return passdown.Measure(self)

    @property
    def learn(self) -> passdown.Learn:
        return passdown.Learn(self)

    @property
    def corpus(self) -> passdown.Corpus:
        return passdown.Corpus(self)

    def tools(self, *, personal: bool = False) -> Sequence[Callable[..., str]]:
        """The MCP server's tools as typed functions, for an agent framework.

        Each returns the text for the model, a refusal included. They reach the user's personal
        memory and corpus only with `personal`.
        """
        from passdown.store.operations.tools import functions

        return [*functions(self, personal)]

    @command(
        "passdown init --commit",
        "passdown init --move agent-memory",
        "passdown init --dry-run --operator-docs-root docs/memory",
        text=_initialised,
    )
    def init(
        self,
        *,
        force: Annotated[bool, "Use a folder that holds other files, and log that."] = False,
        preset: Annotated[str | None, "Also set up `fig` or `kitchen`."] = None,
        tracks: Annotated[bool, "Turn tracks on even with `tracks = false` or Striatum."] = False,
        move: Annotated[str | None, Arg("Only move the memory to DIR.", "--move DIR")] = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Initialised:
        """Write the folders, a first brief and a block in AGENTS.md, and turn on tracks."""
        from passdown.kinds.handoff.scaffold import turn_on_tracks
        from passdown.services.upkeep.init import init, moved

        if move is not None:
            return moved(self._store(), move, options)
        done = init(self._store(), force, preset, options, lambda c: turn_on_tracks(c, tracks))
        try:
            found = self.suggest(limit=_MOST_LISTED).suggestions
        except (PassdownError, OSError):  # a suggestion is no reason for `init` to fail
            return done
        done.notices.extend(f"{s.text} To take it in: {s.fix}" for s in found if s.source == "file")
        if others := sum(each.source != "file" for each in found):
            done.notices.append(f"Found {count(others, 'lesson')} to keep: passdown suggest")
        return done

    def suggest(
        self,
        *,
        transcripts: bool | str | os.PathLike[str] = False,
        limit: int = 10,
        offset: int = 0,
        dismiss: str | Sequence[str] | None = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Suggested:
        """List what is worth remembering, the costliest first, or `dismiss` keys in every clone.

        `transcripts` also reads past runs: the clients' files for this project, or a path's.
        """
        from passdown.importers.importing import mentions
        from passdown.services.lessons import suggest

        store = self._store()
        if dismiss is not None:
            return suggest.dismiss(store, many(dismiss), options)
        past = transcripts if isinstance(transcripts, bool) else os.fspath(transcripts)
        return suggest.suggest(store, past, mentions(store), limit, offset)

    @command(
        "passdown suggest",
        "passdown suggest --transcripts",
        "passdown suggest --dismiss s5d41402ab",
        text=_suggested,
        section=DECIDING,
    )
    def _suggest(
        self,
        named: Annotated[Sequence[str], Arg(typed="[PATH|KEY]...")] = (),
        *,
        transcripts: Annotated[
            bool, "Also read this project's past runs, or those in PATH."
        ] = False,
        dismiss: Annotated[bool, "Hide the suggestions with these keys, in every clone."] = False,
        limit: int = 10,
        offset: int = 0,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Suggested:
        """Find mistakes that recur, and what else is worth remembering."""
        if dismiss:
            return self.suggest(dismiss=named, **options)
        if len(named) > transcripts:
            hint = "Run `passdown suggest --transcripts PATH` or `passdown suggest --dismiss KEY`."
            raise UsageError("one path goes with --transcripts, and keys with --dismiss", hint)
        past = os.path.join(self._context.start, named[0]) if named else transcripts
        return self.suggest(transcripts=past, limit=limit, offset=offset)

    @command(
        "passdown import memory-bank",
        "passdown import docs/decisions --dry-run",
        "passdown import . --from rules",
        text=_imported,
    )
    def import_(
        self,
        path: Annotated[str | os.PathLike[str], Arg(path=True)],
        *,
        format: Annotated[str | None, Arg(f"Do not guess: {_FORMATS}.", "--from FORMAT")] = None,
        replace_brief: Annotated[bool, "Let an active context replace the brief."] = False,
        keep_cut: Annotated[bool, "Go on telling the rules that have left their files."] = False,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Imported:
        """Take in another tool's memory, rule files, or a folder of markdown.

        It is one write, and repeating it takes only what is new or changed.
        """
        from passdown.importers.importing import import_source

        return import_source(
            self._store(), os.fspath(path), format, replace_brief, keep_cut, options
        )
