"""Outline the brief, plans and notes that start a run. What needs a parser is cached."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from passdown.formats.document import Document
from passdown.formats.problems import PassdownError, errors_in
from passdown.formats.text import count, one_line
from passdown.formats.times import parse_date
from passdown.kinds.handoff import chains, links
from passdown.kinds.handoff.artifact import (
    BRIEF,
    NOTE,
    PLAN,
    TRACK,
    text_field,
    text_list,
)
from passdown.kinds.handoff.layout import OFFERED_ENTRIES, current_path, day_of
from passdown.kinds.handoff.tracks import Chain
from passdown.store.index.records import Record
from passdown.store.kind import Part, PrimeRequest
from passdown.store.store import Store

_MOST_PLANS = 30


def _outline(document: Document, store: Store) -> dict[str, Any]:
    """All that prime shows of a brief. Broken front matter or a bad byte hides no section."""
    from passdown.kinds.handoff import brief_body

    body = brief_body.of(document)
    fields = BRIEF.readable_fields(document.salvaged())
    format = TRACK if TRACK.holds(document.path, store) else BRIEF
    errors = errors_in(format.problems(document, store))  # prime itself names those of the index
    return {
        "id": text_field(fields, "brief_id"),
        "links": text_list(fields, "scope_links"),
        "merges": text_list(fields, "merges"),
        "state": body.items("state"),
        "pointers": body.items("pointers"),
        "others": [f"**{title}**\n{text}" for title, text in body.others if text],
        "errors": [str(problem) for problem in errors if problem not in store.index.problems()],
    }


def outline(path: str, store: Store) -> dict[str, Any] | None:
    document = store.tree.read(path)
    if document is None:
        return None
    stamp = document.data.hex()  # the bytes themselves: a hash would cost more to import
    return store.index.cached(path, stamp, lambda: _outline(document, store))


def readable_outline(path: str, store: Store) -> dict[str, Any] | None:
    try:
        return outline(path, store)
    except PassdownError:
        return None


def links_of(chain: Chain | None, store: Store) -> list[str]:
    path = chain and chain.sources.get("links", chain.path)
    return list(((path and readable_outline(path, store)) or {}).get("links", ()))


def path_here(store: Store) -> str:
    chain = chains.open_here(store)
    return chain.path if chain else current_path(store)


def aliases(store: Store) -> dict[str, tuple[str, str]]:
    return {"brief": (path_here(store), "The current state, next actions and hazards.")}


class Age(NamedTuple):
    days: int
    commits: str = ""  # such as "5 commits old", or nothing outside git

    def __str__(self) -> str:
        days = count(self.days, "day")
        return f"{days} and {self.commits}" if self.commits else f"{days} old"


def brief_age(id: str, path: str, store: Store) -> Age:
    status = os.stat(store.tree.file(path))
    written = parse_date(day_of(id)) or datetime.fromtimestamp(status.st_mtime, UTC).date()
    days = max((store.now().date() - written).days, 0)
    head = store.git.head()
    if not head:
        return Age(days)

    def commits() -> str:
        git = store.git
        if git.ask("status", "--porcelain", "--ignored", "--", f":(literal){path}"):
            since = f"--since={int(status.st_mtime) + 1} +0000"
            number = git.ask("rev-list", "--count", since, head)
            return f"{count(int(number or 0), 'commit')} old, not yet committed"
        last = git.ask("rev-list", "-1", head, "--", f":(literal){path}")
        return f"{count(int(git.ask('rev-list', '--count', f'{last}..{head}') or 0), 'commit')} old"

    stamp = f"{head} {status.st_mtime_ns} {status.st_ctime_ns}"
    name = "brief age" if path == current_path(store) else "track age"
    return Age(days, store.index.cached(name, f"{stamp} {id!a}", commits))


def plan_parts(named: list[str], store: Store) -> Iterator[Part]:
    valid = [link for link in dict.fromkeys(named) if links.is_valid(link, store)]
    items = []
    for link in valid:
        plans = [
            record
            for record in store.index.at(links.target(link, store))
            if record.kind == PLAN.name
        ]
        missing = "" if store.tree.is_file(links.target(link, store)) else " (missing)"
        items.append(_summary_line(plans[0], 400) if plans else f"- {link}{missing}")
    yield Part("links", "Linked plans and RFCs", items, 20, "passdown prime --full")
    linked = {links.target(link, store) for link in valid}
    active = store.index.with_key("plan", "active", _MOST_PLANS, text=False)
    others = [_summary_line(plan, 120) for plan in active if plan.path not in linked]
    beyond = store.index.count_with_key("plan", "active") - len(active)
    title = "Other open plans" if items else "Open plans"
    yield Part("open_plans", title, others, 55, "passdown plan list", beyond=beyond)


def _summary_line(plan: Record, width: int) -> str:
    gist = text_field(plan.fields, "closure_summary") or plan.data["outcome"] or plan.title
    return f"- {plan.id} ({plan.status}): {one_line(gist, width)}"


def note_parts(store: Store, request: PrimeRequest) -> list[Part]:
    notes = store.index.of_kind(NOTE.name, OFFERED_ENTRIES, text=False)
    entries = [
        (f"{note.date[:10]} {time}".strip(), text, note.id)
        for note in notes
        for time, text in reversed(note.data["entries"])
    ]
    entries.sort(key=lambda entry: entry[0], reverse=True)
    items = [
        f"- {when}: {text}" + (f" (all of it: {id})" if text.endswith("…") else "")
        for when, text, id in entries[:OFFERED_ENTRIES]
    ]
    # Each older file holds at least one entry; counting them all would mean reading them.
    older = store.index.count(NOTE.name) - len(notes)
    beyond = len(entries) - len(items) + older + sum(note.data["earlier"] for note in notes)
    more = "passdown list --kind note"
    return [Part("notes", "Newest notes", items, 40, more, beyond=beyond)]


def topic(store: Store) -> str:
    own = chains.open_here(store)
    fresh = (each.item for each in chains.project_work(store, "next") if each.is_fresh)
    return " ".join(i.markdown.lstrip("0123456789") for i in (own.held("next") if own else fresh))


def instruction_files(store: Store) -> list[str]:
    return ["AGENTS.md", *(["CLAUDE.md"] if store.tree.exists("CLAUDE.md") else [])]


def cold_start(store: Store) -> Iterator[str]:
    for name in instruction_files(store):
        # One is often a symlink to the other.
        path = store.tree.resolve(name) if store.tree.is_file(name) else ""
        if path == name or (path.endswith(".md") and not store.git.ignored([path])):
            yield path
    for path in dict.fromkeys([path_here(store), current_path(store)]):
        yield path
        for link in (readable_outline(path, store) or {}).get("links", ()):
            if links.is_readable(link, store):
                yield links.target(link, store)


def standing_text(brief: Record, store: Store) -> str:
    """Give a head's text with a blank for each line of an item that another brief has ended."""
    chain = next((chain for chain in chains.every(store) if brief.path in chain.heads), None)
    if not chain:
        return brief.text
    held = "\n".join(text for _, text in brief.data.get("items", {}).values())
    standing = "\n".join(item.markdown for item in chain.items)
    ended = {*held.splitlines()} - {*standing.splitlines()}
    return "\n".join("" if line.rstrip("\r") in ended else line for line in brief.text.split("\n"))


STANDING = {BRIEF.name: standing_text, TRACK.name: standing_text}
