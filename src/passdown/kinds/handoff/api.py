"""The operations on briefs, notes, reports and plans. `Memory` inherits those of `Handoffs`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Unpack

import passdown
from passdown.formats.limits import page
from passdown.formats.text import columns, count, one_line
from passdown.services.api import Services, TrackName
from passdown.services.text import listing
from passdown.store.operations.declare import (
    EVERY_RUN,
    READING,
    UPKEEP,
    Api,
    Arg,
    command,
    prompt,
    tool,
)
from passdown.store.store import Store

Texts = Sequence[str]


@dataclass
class BriefHistory:
    history: Sequence[passdown.PastBrief]
    total: int
    next_offset: int | None


def _brief_text(found: passdown.Brief | BriefHistory) -> str:
    if isinstance(found, BriefHistory):
        return columns([[p.id, p.status, p.author, p.path or ""] for p in found.history])
    values = {k: ", ".join(v) if isinstance(v, list) else v for k, v in vars(found).items()}
    return "\n".join(f"{key}: {'null' if v is None else v}" for key, v in values.items())


class Handoffs(Api):
    section = READING

    @command(
        'passdown note "The cache test is flaky under load."',
        "passdown note --file - < log.md",
        says="Added to",
        section=EVERY_RUN,
    )
    @tool("note", "text plan slug", "Log progress.")
    def note(
        self,
        text: Annotated[str, Arg(file="--file")],
        *,
        slug: Annotated[str | None, "The day's file; else the branch's."] = None,
        plan: Annotated[str | None, Arg("The plan it is about.", "--plan ID", obvious=True)] = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Written:
        """Add a timed entry to today's progress note."""
        from passdown.kinds.handoff import writing

        return writing.add_note(self._store(), text, slug, plan, options)

    @command(
        'passdown handoff --state "Login works." --next "Add logout." --hazard "Never log tokens."',
        'passdown handoff --blocker none --drop-hazard "log tokens" --commit',
        says="Handed off",
        text=lambda done: [f"A hazard {said}." for said in done.guarding],
        section=EVERY_RUN,
    )
    @tool(
        "handoff",
        "state next blockers done hazards drop_hazards keep_hazards links expect track",
        "End a run that changed things. Omissions carry over; [] clears.",
    )
    def handoff(
        self,
        *,
        state: Annotated[str | None, "What is true."] = None,
        next: Annotated[Texts | None, "Next actions."] = None,
        blockers: Annotated[Texts | None, Arg("`none` clears them.", "--blocker")] = None,
        hazards: Annotated[Texts, Arg("New ones.", "--hazard")] = (),
        drop_hazards: Annotated[Texts, Arg("By words.", "--drop-hazard")] = (),
        keep_hazards: Annotated[Texts, Arg("For good.", "--keep-hazard")] = (),
        done: Annotated[Texts, "Finished."] = (),
        pointers: Annotated[Texts | None, Arg("Something more to read.", "--pointer")] = None,
        links: Annotated[Texts | None, Arg('Plans or RFCs; "" clears them.', "--link PATH")] = None,
        text: Annotated[str | None, Arg("The new brief in markdown.", "", file="--file")] = None,
        slug: Annotated[str | None, "A name for the brief's id."] = None,
        expect: Annotated[str | None, "The brief's id."] = None,
        budget_lines: Annotated[int | None, "The most lines that a brief may have."] = None,
        track: TrackName = "",
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Handoff:
        """End a run: archive the brief and write the next.

        Sections and links that you leave out carry over. A hazard goes only when it is dropped.
        `--done` and `--drop-hazard` reach any brief, and count on a branch once it has landed.
        """
        from passdown.kinds.handoff import composing, rotation

        request = composing.Request.among(locals())
        return rotation.handoff(Store(self._context._replace(track=track or "")), request, options)

    @prompt("handoff")
    def _steps_to_hand_off(self) -> str:
        """End this run: keep what it learned, and write the next brief."""
        return (
            "Hand this run off to a reader who has not seen the conversation.\n"
            "1. `remember` each lasting decision, convention or trap that it found, and supersede "
            "the facts that it made untrue.\n"
            "2. Close the plans that it finished, with `plan`.\n"
            "3. Call `handoff` with what is true now, one to three concrete next actions, the "
            "blockers, any new hazard, and as `done` the project's actions that it finished. Drop "
            "a hazard only if it no longer applies. Give the brief's id as `expect`.\n\n"
            f"The memory as it stands:\n\n{Services(self).prime().text}"
        )

    def brief(self) -> passdown.Brief:
        """The current brief's header. Unlike `prime`, it refuses a brief that is not valid."""
        from passdown.kinds.handoff import reading

        return reading.read(self._store())

    def brief_history(self) -> Sequence[passdown.PastBrief]:
        """The chain of briefs, newest first."""
        from passdown.kinds.handoff import reading

        return reading.history(self._store())

    @command("passdown brief", "passdown brief --history", text=_brief_text)
    def _brief(
        self,
        *,
        history: Annotated[bool, "List the chain of briefs, newest first."] = False,
        limit: int = 50,
        offset: int = 0,
    ) -> passdown.Brief | BriefHistory:
        """Print the current brief's header and the files to read."""
        return BriefHistory(*page(self.brief_history(), limit, offset)) if history else self.brief()

    @command("passdown report 061 --file report.md", says="Saved")
    def report(
        self,
        run: str,
        text: Annotated[str, Arg("The report.", "", file="--file")],
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Written:
        """File the record of one run."""
        from passdown.kinds.handoff import writing

        return writing.add_report(self._store(), run, text, options)

    @command(
        "passdown index",
        "passdown index --roadmap --todo --adopt",
        says="Rebuilt the",
        section=UPKEEP,
    )
    def index(
        self,
        *,
        adopt: Annotated[bool, "Add a derived block to a page that is kept by hand."] = False,
        roadmap: Annotated[bool, "Also write the open plans to docs/ROADMAP.md."] = False,
        todo: Annotated[bool, "Also write the table of plans to docs/TODO.md."] = False,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Written:
        """Rebuild INDEX.md and the other derived pages."""
        from passdown.kinds.handoff import derived, kind

        store = self._store()
        with store.change("Rebuild the derived pages", options) as change:
            derived.rebuild(change, ["index"] + ["roadmap"] * roadmap + ["todo"] * todo, adopt)
        return change.written("index", kind.PAGE.index(store))

    @property
    def plan(self) -> Plans:
        return Plans(self)

    @property
    def track(self) -> Tracks:
        return Tracks(self)


@dataclass
class TrackList:
    tracks: Sequence[passdown.Track]
    total: int
    next_offset: int | None


@dataclass
class HazardList:
    hazards: Sequence[passdown.Hazard]
    total: int
    next_offset: int | None


def _tracks_text(found: TrackList) -> str:
    from passdown.kinds.handoff import priming

    rows = [
        [
            t.name + " (here)" * t.current,
            f"unmerged, on {t.branch}" if t.branch else "landed" if t.landed else t.status,
            priming.age_text(t.age_days),
            count(t.hazards, "hazard"),
            one_line(t.state, 80),
        ]
        for t in found.tracks
    ]
    held = [f"- [{t.name}] {one_line(text, 300)}" for t in found.tracks for text in t.hazard_texts]
    if held:
        return "\n".join([columns(rows), "\nHazards of unmerged branches:", *held])
    return columns(rows) or "No tracks. `passdown handoff --track NAME` starts one."


def _hazards_text(found: HazardList) -> str:
    lines = [f"- [{f'{h.origin} {h.name}'.strip()}] {h.text}" for h in found.hazards]
    return "\n".join(line.replace("\n", "\n  ") for line in lines) or "No hazards."


def _closed_text(closed: passdown.ClosedTrack) -> Iterator[str]:
    if closed.hazards:
        yield f"Still in force: {count(len(closed.hazards), 'hazard')}."
    if closed.left:
        yield "These join the project's, until `passdown handoff --done TEXT` finishes them:"
        yield from (f"- {item}" for item in closed.left)


class Tracks(Api):
    """List and close the briefs of branches and initiatives."""

    prefix = "track"
    section = READING

    def list(self, *, all: bool = False) -> Sequence[passdown.Track]:
        """List the tracks at work, newest first, and with `all` the landed and closed ones."""
        from passdown.kinds.handoff import reading

        return reading.list_tracks(self._store(), all)

    @command("passdown track list", "passdown track list --all", text=_tracks_text)
    def _list(
        self,
        *,
        all: Annotated[bool, "Include landed and closed tracks."] = False,
        limit: int = 50,
        offset: int = 0,
    ) -> TrackList:
        """List tracks, with those of unmerged branches: their state, age and hazards."""
        return TrackList(*page(self.list(all=all), limit, offset))

    def hazards(self) -> Sequence[passdown.Hazard]:
        """The hazards of the project's brief, of every track and of other worktrees, each once."""
        from passdown.kinds.handoff import chains, reading

        return [
            reading.Hazard(h.origin, h.chain.name, h.text, h.age_days, h.is_fresh)
            for h in chains.hazards_in_force(self._store())
        ]

    @command("passdown track hazards", text=_hazards_text)
    def _hazards(self, *, limit: int = 200, offset: int = 0) -> HazardList:
        """List every hazard in force, and where it comes from."""
        return HazardList(*page(self.hazards(), limit, offset))

    @command("passdown track close feature/login", says="Closed the track with", text=_closed_text)
    def close(self, name: str, **options: Unpack[passdown.WriteOptions]) -> passdown.ClosedTrack:
        """Close a track. Its hazards stay in force."""
        from passdown.kinds.handoff import rotation

        return rotation.close(self._store(), name, options)


class Plans(Api):
    """Open, start, close and list plans."""

    prefix = "plan"
    section = READING

    @command('passdown plan open login --outcome "Users can sign in."', says="Opened")
    @tool("plan open", "slug outcome supersedes", "a plan for work that spans runs")
    def open(
        self,
        slug: str,
        *,
        outcome: Annotated[str, "What is true once it is done."],
        scope_kind: Annotated[str, "rfc, phase, initiative or bugfix."] = "initiative",
        scope_ref: Annotated[str | None, "What it covers, such as an RFC's path."] = None,
        supersedes: Annotated[
            str | None, Arg("A plan that it replaces and closes.", obvious=True)
        ] = None,
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Written:
        """Open a plan."""
        from passdown.kinds.handoff import writing

        fields = {"scope_kind": scope_kind, "supersedes": supersedes}
        fields |= {"scope_ref": scope_ref} if scope_ref else {}
        return writing.open_plan(self._store(), slug, outcome, fields, options)

    @command("passdown plan start login", says="Started")
    @tool("plan start", "slug", "work on it")
    def start(self, slug: str, **options: Unpack[passdown.WriteOptions]) -> passdown.Written:
        """Mark a plan as in progress."""
        from passdown.kinds.handoff import writing

        return writing.start_plan(self._store(), slug, options)

    @command('passdown plan close login --summary "Shipped in 1.4."', says="Closed")
    @tool("plan close", "slug summary", "it, with a summary")
    def close(
        self,
        slug: str,
        *,
        summary: Annotated[str, Arg("How it ended.", obvious=True)],
        **options: Unpack[passdown.WriteOptions],
    ) -> passdown.Written:
        """Close a plan. It stays as a record."""
        from passdown.kinds.handoff import writing

        return writing.close_plan(self._store(), slug, summary, options)

    @command("passdown plan list --state open", text=listing)
    def list(
        self,
        *,
        state: Annotated[str | None, "open, in_progress or closed."] = None,
        limit: int = 50,
        offset: int = 0,
    ) -> passdown.Listing:
        """List plans, newest first."""
        where = {"status": state} if state else {}
        return Services(self).list(kind="work_plan", where=where, limit=limit, offset=offset)


class Operator(Api):
    """`brief`, as the Striatum tool spells it."""

    prefix = "operator"
    section = UPKEEP

    @command("passdown operator current-brief --json", text=_brief_text)
    def current_brief(self) -> passdown.Brief:
        """Print the current brief's header and the files to read."""
        return Handoffs(self).brief()
