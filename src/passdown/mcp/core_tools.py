"""The tools that every project gets. Every run pays for their descriptions, so they are short."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from passdown.formats.document import Document
from passdown.formats.frontmatter import typed_value
from passdown.formats.limits import check_page
from passdown.formats.text import one_line, quote_markers
from passdown.kinds.handoff.brief import current_path
from passdown.mcp import replies
from passdown.mcp.tool import Argument, Tool
from passdown.memory import Memory
from passdown.problems import InvalidError, UsageError
from passdown.services.search import as_text

_MOST_HITS = 30


def _prime(memory: Memory, topic: str = "", files: Sequence[str] = ()) -> str:
    return memory.prime(topic=topic, files=files).text


def _search(
    memory: Memory,
    query: str = "",
    kind: str | None = None,
    tag: str | None = None,
    all: bool = False,
    limit: int = 5,
    offset: int = 0,
) -> str:
    check_page(limit, offset)
    limit = min(limit, _MOST_HITS)
    if not query.strip():
        return _list(memory, kind, tag, limit, offset)
    hits = memory.search(query, offset + limit, kind=kind, tag=tag, all=all)
    found = [as_text(hit) for hit in hits[offset:]]
    more = f"There are more, from offset {offset + limit}." if hits.more else ""
    return replies.lines(*found or ["Nothing found."], more, notices=hits.notices)


def _list(memory: Memory, kind: str | None, tag: str | None, limit: int, offset: int) -> str:
    page = memory.list(kind=kind, where={"tag": tag} if tag else {}, limit=limit, offset=offset)
    rows = [
        f"{r.id} ({', '.join([r.kind, *r.labels])}) {r.date[:10]} {one_line(r.title, 120)}"
        for r in page.records
    ]
    more = (
        f"{page.total:,} in all; more from offset {page.next_offset}." if page.next_offset else ""
    )
    return replies.lines(*rows or ["Nothing found."], more, notices=page.problems[:3])


def _show(memory: Memory, id: str, offset: int = 0) -> str:
    id = current_path(memory._store()) if id == "brief" else id
    return replies.record(memory.show(id, offset=offset, limit=replies.PAGE), "call with offset")


def _refuse_signatures(text: str, keys: Iterable[str] = ()) -> None:
    """Trust is derived from these fields, so with them a model could vouch in a person's name."""
    with suppress(InvalidError):  # front matter that cannot be read sets nothing
        keys = [*keys, *Document.from_text("the text", quote_markers(text)).fields]
    for key in sorted({"generated", "verified"}.intersection(keys)):
        hint = "Leave it out. To vouch for a fact, call revise with the action verify."
        raise UsageError(f"`{key}` says who stands behind a record, and cannot be set", hint)


def _remember(
    memory: Memory,
    text: str,
    title: str | None = None,
    type: str | None = None,
    tags: Sequence[str] = (),
    sources: Sequence[str] = (),
    supersedes: Sequence[str] = (),
    stale_after: str | None = None,
    pin: bool = False,
) -> str:
    _refuse_signatures(text)
    written = memory.remember(
        text,
        title=title,
        type=type,
        tags=tags,
        sources=sources,
        supersedes=supersedes,
        stale_after=stale_after,
        pin=pin,
    )
    retired = f"Retired {', '.join(written.supersedes)}." if written.supersedes else ""
    return replies.wrote(written, "Remembered", retired)


def _edit(
    memory: Memory,
    id: str,
    text: str | None = None,
    section: str | None = None,
    append: bool = False,
    set: Sequence[str] = (),
    expect: str | None = None,
) -> str:
    fields, unset = {}, []
    for key, equals, value in (pair.partition("=") for pair in set):
        if not key.strip() or not equals:
            raise UsageError(f"`set` takes KEY=VALUE, not {key!r}", 'Write ["pinned=true"].')
        if value:
            fields[key.strip()] = typed_value(value)
        else:
            unset.append(key.strip())
    _refuse_signatures(text or "", fields)
    written = memory.edit(
        id, set=fields, unset=unset, section=section, text=text, append=append, expect=expect
    )
    return replies.wrote(written, "Edited")


def _verify(memory: Memory, id: str, stale_after: str | None = None) -> str:
    return replies.wrote(memory.verify(id, stale_after=stale_after), "Verified")


def _retire(memory: Memory, id: str, reason: str) -> str:
    return replies.wrote(memory.forget(id, reason=reason), "Retired")


def _note(memory: Memory, text: str, plan: str | None = None, slug: str | None = None) -> str:
    return replies.wrote(memory.note(text, slug=slug, plan=plan), "Added to")


def _open_plan(memory: Memory, slug: str, outcome: str, supersedes: str | None = None) -> str:
    return replies.wrote(memory.plan.open(slug, outcome=outcome, supersedes=supersedes), "Opened")


def _start_plan(memory: Memory, slug: str) -> str:
    return replies.wrote(memory.plan.start(slug), "Started")


def _close_plan(memory: Memory, slug: str, summary: str) -> str:
    return replies.wrote(memory.plan.close(slug, summary=summary), "Closed")


def _handoff(
    memory: Memory,
    state: str | None = None,
    next: Sequence[str] | None = None,
    blockers: Sequence[str] | None = None,
    hazards: Sequence[str] = (),
    drop_hazards: Sequence[str] = (),
    links: Sequence[str] | None = None,
    expect: str | None = None,
) -> str:
    written = memory.handoff(
        state=state,
        next=next,
        blockers=blockers,
        hazards=hazards,
        drop_hazards=drop_hazards,
        links=links,
        expect=expect,
    )
    return replies.wrote(written, "Handed off")


TOOLS = (
    Tool(
        "prime",
        "Read the project's memory: hazards, blockers, next actions, state and key facts. "
        "Call it first, unless a hook already loaded it.",
        "reads",
        _prime,
        {"topic": Argument("Your task"), "files": Argument("Paths you will work on", "array")},
    ),
    Tool(
        "search",
        "Find facts, decisions, plans and notes by keywords, before you decide or debug. "
        "With no query, lists the newest.",
        "reads",
        _search,
        {
            "query": Argument(),
            "kind": Argument("fact, plan, note, brief"),
            "tag": Argument(),
            "all": Argument("Include retired", "boolean"),
            "limit": Argument(type="integer"),
            "offset": Argument(type="integer"),
        },
    ),
    Tool(
        "show",
        "Read one record, with its revision.",
        "reads",
        _show,
        {"id": Argument("Id, path, or `brief`"), "offset": Argument(type="integer")},
    ),
    Tool(
        "remember",
        "Keep one lasting fact that the code does not show: a decision and why, a convention, "
        "a gotcha. Never a secret.",
        "changes",  # it retires what it supersedes
        _remember,
        {
            "text": Argument(),
            "title": Argument(),
            "type": Argument("Such as decision"),
            "tags": Argument(type="array"),
            "sources": Argument("URLs, or files to watch for changes", "array"),
            "supersedes": Argument("Ids of facts it replaces", "array"),
            "stale_after": Argument("A date, or 90d"),
            "pin": Argument("Show in every prime", "boolean"),
        },
    ),
    Tool(
        "revise",
        "edit a record's text or fields, verify that a fact still holds, or retire a wrong fact "
        "with a reason.",
        "changes",
        {"edit": _edit, "verify": _verify, "retire": _retire},
        {
            "id": Argument(),
            "text": Argument("New body or section"),
            "section": Argument("A heading"),
            "append": Argument(type="boolean"),
            "set": Argument("KEY=VALUE; KEY= unsets", "array"),
            "expect": Argument("Revision from show"),
            "stale_after": Argument(),
            "reason": Argument(),
        },
    ),
    Tool(
        "note",
        "Log a step, finding or dead end in today's progress note.",
        "adds",
        _note,
        {"text": Argument(), "plan": Argument("Plan id"), "slug": Argument("Note name; optional")},
    ),
    Tool(
        "plan",
        "Track work that spans runs: open a plan with its outcome, start it, or close it with "
        "a summary.",
        "changes",
        {"open": _open_plan, "start": _start_plan, "close": _close_plan},
        {
            "slug": Argument(),
            "outcome": Argument(),
            "summary": Argument(),
            "supersedes": Argument(),
        },
    ),
    Tool(
        "handoff",
        "End a run that changed things: write the brief that the next run starts from. "
        "What you omit carries over; [] clears a list.",
        "changes",
        _handoff,
        {
            "state": Argument("What is true now"),
            "next": Argument("Concrete next actions", "array"),
            "blockers": Argument(type="array"),
            "hazards": Argument("Added to the old ones", "array"),
            "drop_hazards": Argument("Words of ones to drop", "array"),
            "links": Argument("Plan ids or paths", "array"),
            "expect": Argument("The brief id you read"),
        },
    ),
)
