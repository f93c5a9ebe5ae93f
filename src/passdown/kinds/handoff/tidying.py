"""What `tidy` finds among briefs, plans and tracks."""

import shlex
from collections.abc import Iterator
from datetime import UTC, datetime

from passdown.formats.text import command_line
from passdown.kinds.handoff import brief_body, chains
from passdown.kinds.handoff.kind import BRIEF, PLAN
from passdown.store.findings import LONG, Finding
from passdown.store.store import Store


def of_chains(store: Store) -> Iterator[Finding]:
    """Find the hazards that a brief has carried for long, and idle tracks that have not landed."""
    for chain in chains.every(store):
        track = chain.name
        for item in sorted(chain.held("hazards"), key=lambda item: item.given):
            if (age := chains.days_since(day := item.given[:10], store)) > LONG.days:
                text = brief_body.hazard_key(item.markdown)
                fix = shlex.join(["passdown", "handoff", f"--drop-hazard={text}"])
                message = f"Carried{track and ' by the track '}{track} for {age} days, since {day}."
                same = [text.removesuffix(".") + track, day]
                found = Finding.of("old-hazard", [chain.id], message, "", [text], same)
                found.fix = f"passdown tidy --dismiss {found.key}"  # age is no reason to drop it
                found.otherwise = {"if it no longer applies": fix}
                yield found
        if chain.origin == "track" and (age := chains.days_since(chain.date, store)) > LONG.days:
            fix = command_line("passdown track close", chain.name)
            message = f"The track {chain.name} has had no handoff for {age} days."
            yield Finding.of("idle", [chain.id], message, fix, [chain.state], [chain.id])


def idle_plans(store: Store) -> Iterator[Finding]:
    """The open plans that no commit and no edit has changed for long."""
    plans = [r for r in store.index.with_key("plan", "active") if not store.is_retired(r)]
    plans = [r for r in plans if not r.date or chains.days_since(r.date, store) > LONG.days]
    if not (plans and store.git.head()):
        return
    commits, edited = store.git.last_commits(), set(store.git.uncommitted(""))
    for plan in (r for r in plans if r.path in commits and r.path not in edited):
        day = datetime.fromtimestamp(commits[plan.path][1], UTC).date()
        if (age := chains.days_since(str(day), store)) > LONG.days:
            fix = command_line("passdown plan close", plan.id, options="--summary 'Given up.'")
            message = f"This plan has not changed for {age} days."
            yield Finding.of("idle", [plan.id], message, fix, [plan.title], [plan.id, plan.text])


FINDINGS = {BRIEF.name: of_chains, PLAN.name: idle_plans}
harm = {"old-hazard": 50, "idle": 70}
