"""What `tidy` finds among briefs, plans and tracks."""

import shlex
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime

from passdown.formats.text import command_line
from passdown.formats.times import parse_date
from passdown.kinds.handoff import brief_body, hazards, tracks
from passdown.kinds.handoff.artifact import BRIEF, PLAN, TRACK, ancestors
from passdown.kinds.handoff.layout import current_path
from passdown.store.findings import LONG, Finding
from passdown.store.index.records import Record
from passdown.store.store import Store


def _age(day: date | None, store: Store) -> int:
    return (store.now().date() - day).days if day else 0


def _hazards_of(brief: Record) -> dict[str, str]:
    is_track = "track" in brief.data
    return brief.data["hazards"] if is_track else hazards.by_key(brief_body.parse(brief.text))


def old_hazards(store: Store) -> Iterator[Finding]:
    """The hazards that the project's brief has carried for long, without a break."""
    for brief in store.index.at(current_path(store)):
        earlier = brief_body.earlier_briefs(brief.fields, store)
        yield from _old(store, brief, _hazards_of(brief), earlier, _project_option(store))


def track_findings(store: Store) -> Iterator[Finding]:
    """The idle tracks, and each track's old hazards. A closed track's are in force too."""
    for chain in tracks.every(store):
        # A handoff to a closed track would reopen it.
        option = [f"--track={chain.name}"] if chain.is_open else _project_option(store)
        earlier = ancestors(chain.lead.fields, store)
        yield from _old(store, chain.lead, tracks.hazards(chain, store), earlier, option)
        if chain.is_open and (age := _age(parse_date(chain.lead.date), store)) > LONG.days:
            id, fix = chain.lead.id, command_line("passdown track close", chain.name)
            message = f"The track {chain.name} has had no handoff for {age} days."
            yield Finding.of("idle", [id], message, fix, [chain.lead.data["state"]], [id])


def _project_option(store: Store) -> list[str]:
    return ["--track", tracks.default_name(store)] if tracks.chosen(store) != "" else []


def _old(
    store: Store, brief: Record, held: dict[str, str], earlier: Iterable[Record], option: list[str]
) -> Iterator[Finding]:
    standing, track = set(held), brief.data.get("track", "")
    since = dict.fromkeys(sorted(standing), brief.date)
    for each in earlier:
        if not (standing := standing & _hazards_of(each).keys()):
            break
        since |= dict.fromkeys(standing if each.date else (), each.date)
    for key, day in sorted(since.items(), key=lambda pair: pair[1]):
        if (age := _age(parse_date(day), store)) > LONG.days:
            text, same = hazards.hazard_key(held[key]), key.removesuffix(".") + track
            fix = shlex.join(["passdown", "handoff", *option, f"--drop-hazard={text}"])
            message = f"Carried{track and ' by the track '}{track} for {age} days, since {day}."
            yield Finding.of("old-hazard", [brief.id], message, fix, [key], [same, day])


def idle_plans(store: Store) -> Iterator[Finding]:
    """The open plans that no commit and no edit has changed for long."""
    plans = [r for r in store.index.with_key("plan", "active") if not store.is_retired(r)]
    plans = [r for r in plans if not r.date or _age(parse_date(r.date[:10]), store) > LONG.days]
    if not (plans and store.git.head()):
        return
    commits, edited = store.git.last_commits(), set(store.git.uncommitted(""))
    for plan in (r for r in plans if r.path in commits and r.path not in edited):
        day = datetime.fromtimestamp(commits[plan.path][1], UTC).date()
        if (age := _age(day, store)) > LONG.days:
            fix = command_line("passdown plan close", plan.id, options="--summary 'Given up.'")
            message = f"This plan has not changed for {age} days."
            yield Finding.of("idle", [plan.id], message, fix, [plan.title], [plan.id, plan.text])


FINDINGS = {BRIEF.name: old_hazards, PLAN.name: idle_plans, TRACK.name: track_findings}
harm = {"old-hazard": 50, "idle": 70}
