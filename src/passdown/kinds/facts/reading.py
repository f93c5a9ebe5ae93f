"""Where facts are kept, the hashes that name them, and how their fields and labels are read."""

from __future__ import annotations

import json
import re
import zlib
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from passdown.formats.document import Document
from passdown.formats.text import command_line
from passdown.formats.times import parse_instant, stamp
from passdown.store.index.records import Place, Record, normal
from passdown.store.store import Store
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.formats.schema import Schema
    from passdown.kinds.facts.sources import Finding

KIND = "fact"
APPROVAL, CONFIRMATION = "approval", "confirmation"
VOUCHED = "vouched"  # the default of `facts.approval`
AGENTS_PIN = "pinned_by"  # names the agent that pinned a fact. A pin without it is a person's.
GUARDS = ("guard", "guard_file", "guard_text", "block")
JOINED = ("when", "guard", "guard_file", "guard_text")  # none is dropped unasked
REACH = ("pinned", "scope", *GUARDS)  # what a person must see of a new fact, besides its text
_ACTIONS = ("add", "edit", "retire", "restore")
# An agent may confirm a fact and stamp its sources again, and that changes nothing that it says.
_UPKEEP = ("verified", "sources", "stale_after", "generated", "deprecated")
# That no formatter adds or takes away. Each choice starts with a rare character, which is quick.
_SIGNS = re.compile(r"<|=|!|%|\$|-(?=\d)|\+(?=\d)|\.(?=\d)|>(?<=[^\n>]>)(?<=[^\n>]( )>)?")
_SPACES_BETWEEN_WORDS = bytes(c if chr(c).isalnum() else 32 for c in range(256))
_sorted_json = json.JSONEncoder(sort_keys=True, default=str).encode


def folder(store: Store) -> str:
    return store.settings.path("facts.folder", join(store.settings.root, "facts"))


def approvals_place(store: Store) -> Place:
    return Place(join(store.settings.root, "approvals"))


def confirmations_place(store: Store) -> Place:
    return Place(join(store.settings.root, "confirmations"))


def id_of(path: str, store: Store) -> str:
    return path[len(folder(store)) :].lstrip("/")[:-3]


def schema() -> Schema:
    from passdown.formats.schema import packaged

    return packaged(__package__, "fact")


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


def meaning(document: Document) -> dict[str, Any]:
    return {key: value for key, value in document.fields.items() if key not in _UPKEEP}


@lru_cache(maxsize=1)  # the index asks for a fact's state, and then for its claim
def _words(text: str) -> str:
    """Give the text's runs of letters and digits, with a space between them."""
    if text.isascii():  # five times as quick, and the first index does this for every fact
        return b" ".join(text.encode().translate(_SPACES_BETWEEN_WORDS).split()).decode()
    return " ".join(re.findall(r"[^\W_]+", text))


def state(path: str, document: Document | None) -> str:
    """A hash of what the fact says, or of its absence. A formatter does not change it.

    Approvals store it, so it must stay that of the JSON `[name, [fields, [word, ...]]]`.
    """
    name = path.rpartition("/")[2]
    if document is None:
        return hashed(_sorted_json([name, None]), 16)
    words = _words(document.body)
    items = words and json.dumps(words).replace(" ", '", "')  # far quicker than a list's JSON
    return hashed(f"[{json.dumps(name)}, [{_sorted_json(meaning(document))}, [{items}]]]", 16)


def name_hash(path: str) -> str:
    return hashed(normal(path.rpartition("/")[2].removesuffix(".md")), 12)


def claim(fact: Document) -> str:
    """Name a fact and its words by hashes, so that a confirmation gives away no purged text."""
    words = _words(fact.body)
    signs = "".join((sign[1] or "") + sign[0] for sign in _SIGNS.finditer(fact.body))
    return f"{name_hash(fact.path)}-{hashed(normal(f'{words} {signs}' if words else signs), 12)}"


def request_key(request: Document) -> str:
    """Hash a pending fact, so that asking for the same thing twice adds nothing."""
    upkeep = [request.fields.get(key) for key in ("sources", "stale_after")]
    return state("", request) + fingerprint(f"{upkeep} {request.body}")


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


def is_pending(document: Document | None) -> bool:
    return document is not None and bool(request_of(document.fields))


def is_by_a_person(entry: Mapping[str, Any]) -> bool:
    """Whether no agent wrote this entry. Those of 0.1.0 have no mark, and go by the name."""
    from passdown.store.operations.agents import SIGNS

    clients = {f"process:{signs.author}" for signs in SIGNS.values()} | {"process:mcp"}
    by = str(entry.get("by"))
    return by.startswith(("human:", "process:")) and by not in clients and not entry.get("agent")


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
    if "is_current" in record.data or not has_confirmations(record, store):
        return record.fields
    return with_upkeep(store, record.fields, record.data["claim"])


def examined(record: Record, store: Store) -> list[Finding]:
    """Compare each watched source, as it was last confirmed, with its file."""
    from passdown.kinds.facts.sources import examine, watched

    return [examine(store, source) for source in watched(upkept(record, store))]


def stale_paths(store: Store, record: Record) -> list[str]:
    """List the current paths of those of a fact's sources that make it stale."""
    return list(dict.fromkeys(found.path for found in examined(record, store) if found.reason))


def has_confirmations(record: Record, store: Store) -> bool:
    return bool(store.index.count_with_key("confirms", record.data["claim"]))


def is_approved(state: str, store: Store) -> bool:
    return bool(store.index.count_with_key("approved", state))


def overdue_since(record: Record, store: Store) -> datetime | None:
    written = record.fields.get("stale_after") and upkept(record, store).get("stale_after")
    due = parse_instant(written) if written else None
    return due if due and due <= store.now() else None


def forks(store: Store) -> list[tuple[str, str, str]]:
    """Find each line of successors that ends in several: give the newest, a message and a hint."""
    found: dict[tuple[str, ...], tuple[str, str, str]] = {}
    for id in store.index.superseded_twice(KIND):
        ends = tuple(record.id for record in reversed(store.index.successors(KIND, id, id)))
        if len(ends) > 1:
            message = f"{id} has {len(ends)} live successors: {' and '.join(ends)}"
            found.setdefault(ends, (ends[-1], message, f"Keep one: `{way_to_forget(ends[0])}`."))
    return list(found.values())


def way_to_forget(id: str) -> str:
    return command_line("passdown forget", id, options="--reason TEXT")
