"""Where facts are kept, and how their fields, labels and competing successors are read."""

from __future__ import annotations

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any

from passdown.formats.text import command_line
from passdown.formats.times import parse_instant, stamp
from passdown.store.index.records import Place, Record, normal
from passdown.store.labels import Doubt, Label
from passdown.store.store import Store
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.kinds.facts.sources import Finding, Source

KIND = "fact"
CONFIRMATION = "confirmation"
VOUCHED = "vouched"  # the default of `facts.approval`
AGENTS_PIN = "pinned_by"  # names the agent that pinned a fact. A pin without it is a person's.
GUARDS = ("guard", "guard_file", "guard_text", "block")
JOINED = ("when", "guard", "guard_file", "guard_text")  # none is dropped unasked
REACH = ("pinned", "scope", *GUARDS)  # what a person must see of a new fact, besides its text
_ACTIONS = ("add", "edit", "retire", "restore")


def folder(store: Store) -> str:
    return store.settings.path("facts.folder", join(store.settings.root, "facts"))


def confirmations_place(store: Store) -> Place:
    return Place(join(store.settings.root, "confirmations"))


def id_of(path: str, store: Store) -> str:
    return path[len(folder(store)) :].lstrip("/")[:-3]


def listed(fields: Mapping[str, Any], key: str) -> list[Any]:
    """The values of a field that may hold one value or a list of them."""
    value = fields.get(key)
    return list(value) if isinstance(value, list) else [] if value is None else [value]


def tables(fields: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    return [item for item in listed(fields, key) if isinstance(item, dict)]


def tags_of(fields: Mapping[str, Any]) -> list[str]:
    tags = fields.get("tags")
    names = tags.split(",") if isinstance(tags, str) else listed(fields, "tags")
    return [name for tag in names if (name := str(tag).strip())]


def facts_named(store: Store, names: Iterable[object]) -> list[Record]:
    """Find the facts that values of `supersedes` name, by id or by path."""
    bare = (str(name).removesuffix(".md") for name in names)
    found = (r for name in bare for r in store.index.get(name) or store.index.at(f"{name}.md"))
    return [record for record in found if record.kind == KIND]


def team_names(store: Store, fields: Mapping[str, Any]) -> list[str]:
    """List the values of `supersedes` that name a team's fact, as `STORE:ID`."""
    starts = tuple(f"{team.name}:" for team in store.teams)
    names = (str(name).removesuffix(".md") for name in listed(fields, "supersedes"))
    return [name for name in names if name.startswith(starts)]


def hashed(text: str, length: int) -> str:
    from passdown.formats.names import short_hash

    return short_hash(text, length)


def fingerprint(text: str) -> str:
    """A hash of the text that ignores its spacing."""
    return hashed(normal(" ".join(text.split())), 20)


def signature(store: Store, by: str | None = None) -> dict[str, str]:
    """The `by` and `at` of an action. An actor is `human:ID`, `process:ID` or `NAME/VERSION`."""
    name = by or store.author
    if store.context.is_agent and name.startswith("human:"):
        name = store.context.client or "agent"
    actor = name if re.match(r"(human|process):.|\S+/\S", name) else f"process:{name}"
    return {"by": actor, "at": stamp(store.now())}


def setting(store: Store) -> bool | str:
    """Read `facts.approval`: "vouched", "protected", true or false."""
    if store.personal:
        return VOUCHED
    return store.settings.choice("facts.approval", VOUCHED, "protected", True, False)


def is_strict(store: Store) -> bool:
    """Whether the project has asked that only a writer named `human:NAME` count as a person."""
    return setting(store) in ("protected", True)


def request_of(fields: Mapping[str, Any]) -> dict[str, Any]:
    """What a pending or rejected fact asks for. A user's own field `pending` asks for nothing."""
    request = fields.get("pending")
    if isinstance(request, dict) and request.get("action") in _ACTIONS:
        return request if str(fields.get("status")).lower() in ("draft", "deprecated") else {}
    return {}


def is_human(entry: Mapping[str, Any]) -> bool:
    """Whether an entry of `verified` names a person, and was not written by an agent."""
    return str(entry.get("by")).startswith("human:") and not entry.get("agent")


def is_confirmed(fields: Mapping[str, Any]) -> bool:
    return any(map(is_human, tables(fields, "verified")))


def is_reviewed(record: Record, store: Store) -> bool:
    """Whether a person confirmed or approved the fact, and nobody else has renewed it since."""
    claim = record.data["claim"]
    since = renewals(claim, store)
    return (
        (record.data["signed"] and not since)
        or bool(store.index.count_with_key("reviews", f"{claim}{since} seen"))
        or is_approved(record.data["state"] + since, store)
    )


def renewals(claim: str, store: Store) -> str:
    """Name the set of a fact's renewals. A person's word covers those that they could see."""
    found = sorted(store.index.keys_from("renews", [f"{claim} "]))
    return f"+{zlib.crc32(''.join(found).encode()):08x}" if found else ""


def latest(store: Store, claim: str) -> list[Record]:
    """Find the confirmations that none follows: one, or after a merge one from each side."""
    return store.index.heads(CONFIRMATION, ("confirms", claim))


def with_upkeep(store: Store, fields: Mapping[str, Any], claim: str) -> dict[str, Any]:
    """Give a fact's fields with the stamps and the date that were last confirmed."""
    heads, now = latest(store, claim), dict(fields)
    if heads and "sources" in fields:
        from passdown.kinds.facts.sources import as_confirmed

        found = (as_confirmed(store, source, heads) for source in listed(fields, "sources"))
        now["sources"] = list({repr(source): source for each in found for source in each}.values())
    due = str(fields.get("stale_after"))
    if moved := [head.fields for head in heads if head.fields.get("was_due") == due]:
        dates = [str(each["stale_after"]) for each in moved if each.get("stale_after")]
        now.pop("stale_after", None)
        now |= {"stale_after": min(dates)} if dates else {}
    return now


def upkept(record: Record, store: Store) -> Mapping[str, Any]:
    if "is_current" in record.data or not _has_confirmations(record, store):
        return record.fields
    return with_upkeep(store, record.fields, record.data["claim"])


def examined(record: Record, store: Store) -> list[tuple[Source, Finding]]:
    """Compare each watched source, as it was last confirmed, with its file."""
    from passdown.kinds.facts.sources import examine, watched

    return [(source, examine(store, source)) for source in watched(upkept(record, store))]


def stale_paths(store: Store, record: Record) -> list[str]:
    """List the current paths of those of a fact's sources that make it stale."""
    return list(dict.fromkeys(found.path for _, found in examined(record, store) if found.reason))


def _has_confirmations(record: Record, store: Store) -> bool:
    return bool(store.index.count_with_key("confirms", record.data["claim"]))


def is_approved(state: str, store: Store) -> bool:
    return bool(store.index.count_with_key("approved", state))


def labels(record: Record, store: Store) -> list[str | Label]:
    if store.is_superseded(record):
        return ["superseded"]
    if request := request_of(record.fields):
        what = f"would {request.get('action')} {request['of']}" if "of" in request else ""
        return ["rejected"] if record.retired else [Label("pending", what)]
    if record.retired:
        return ["deprecated"]
    found: list[str | Label] = [Label("pinned", quiet=True)] if record.keys["fact"] else []
    found += ["draft"] if record.status == "draft" else []
    if is_reviewed(record, store):
        found.append("human-reviewed")
    elif tables(record.fields, "verified") or _has_confirmations(record, store):
        found.append("machine-confirmed")
    return [*found, *_doubts(record, store)]


def overdue_since(record: Record, store: Store) -> datetime | None:
    written = record.fields.get("stale_after") and upkept(record, store).get("stale_after")
    due = parse_instant(written) if written else None
    return due if due and due <= store.now() else None


def _doubts(record: Record, store: Store) -> Iterator[Label]:
    reasons = [f"due since {due:%Y-%m-%d}"] if (due := overdue_since(record, store)) else []
    if any(origin.get("files") for origin in tables(record.fields, "origin")):
        from passdown.services.recall.client_rule_files import Outdated

        if record in Outdated(store):
            reasons.append("its rule file has reworded or dropped it")
    is_watched = record.keys["source"] and not store.is_attached
    findings, wrong = examined(record, store) if is_watched else [], ""
    if changes := [found.reason for _, found in findings if found.reason]:
        from passdown.kinds.facts.sources import disproof

        whole = record if record.text else next(iter(store.index.get(record.id)), record)
        wrong = "; ".join(dict.fromkeys(disproof(store, whole.with_title, findings)))
    if wrong:
        yield Label("stale", doubt=Doubt.STALE, quiet=True)
        yield Label("likely wrong", wrong, Doubt.LIKELY_WRONG)
    elif reasons or changes:
        yield Label("stale", "; ".join(dict.fromkeys([*reasons, *changes])), Doubt.STALE)
    elif not all(found.is_known for _, found in findings):
        yield Label("unchecked", "its source may have changed")


def forks(store: Store) -> dict[str, list[str]]:
    """Each fact whose line of successors splits and ends in several live facts, oldest first."""
    found: dict[str, list[str]] = {}
    for id in store.index.superseded_twice(KIND):
        successors = [record.id for record in reversed(store.index.successors(KIND, id, id))]
        if len(successors) > 1 and successors not in found.values():
            found[id] = successors
    return found


def describe_fork(id: str, successors: list[str]) -> tuple[str, str]:
    message = f"{id} has {len(successors)} live successors: {' and '.join(successors)}"
    way = command_line("passdown forget", successors[0], options="--reason TEXT")
    return message, f"Keep one: `{way}`."
