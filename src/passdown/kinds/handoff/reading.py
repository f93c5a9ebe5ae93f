"""Read the current brief strictly, and walk the chain behind it."""

import os
from dataclasses import dataclass

from passdown.formats.problems import InvalidError, NotFoundError, errors_in
from passdown.kinds.handoff.artifact import BRIEF, text_field, text_list
from passdown.kinds.handoff.briefing import instruction_files
from passdown.kinds.handoff.layout import DEFAULT_BUDGET, ROTATE, current_path
from passdown.store.store import Store


@dataclass(frozen=True)
class Brief:
    """The current brief's header. `path` is absolute, as in Striatum's own tool."""

    path: str
    brief_id: str
    supersedes: str | None
    scope_links: list[str]
    context_budget_lines: int
    retrieval_priority: str
    cold_start_paths: list[str]


@dataclass(frozen=True)
class PastBrief:
    """One step in the chain. `path` is None for a brief that was named but never archived."""

    id: str
    path: str | None
    date: str
    status: str
    author: str
    merges: list[str]


def read(store: Store) -> Brief:
    path = current_path(store)
    document = store.tree.read(path)
    if document is None:
        raise NotFoundError(f"there is no brief at {path}", "Run `passdown handoff --state TEXT`.")
    problems = errors_in(BRIEF.problems(document, store))
    for problem in problems:
        if problem.code in ("no-front-matter", "not-current"):
            raise NotFoundError(f"{path}: {problem.message}", ROTATE, problems)
    if problems:
        raise InvalidError(f"{path} is not a valid brief", ROTATE, problems)
    fields = BRIEF.fields(document)
    return Brief(
        path=os.path.normpath(store.tree.file(path)),
        brief_id=fields["brief_id"],
        supersedes=fields.get("supersedes"),
        scope_links=fields["scope_links"],
        context_budget_lines=fields.get("context_budget_lines", DEFAULT_BUDGET),
        retrieval_priority=fields["retrieval_priority"],
        cold_start_paths=[*instruction_files(store), path, *fields["scope_links"]],
    )


def history(store: Store) -> list[PastBrief]:
    """The chain of briefs, newest first. It stops at a missing archive, or a repeat."""
    chain: dict[str, PastBrief] = {}
    waiting = [store.find(current_path(store), BRIEF.name).id]
    while waiting:
        id = waiting.pop(0)
        if id in chain:
            continue
        found = sorted(store.index.get(id), key=lambda record: record.retired)
        if not found:
            chain[id] = PastBrief(id, None, "", "missing", "", [])
            continue
        brief, merges = found[0], text_list(found[0].fields, "merges")
        chain[id] = PastBrief(id, brief.path, brief.date, brief.status, brief.author, merges)
        waiting += filter(None, [*merges, text_field(brief.fields, "supersedes")])
        waiting += [renamed.id for renamed in store.index.with_key("former_id", id)]
    return list(chain.values())
