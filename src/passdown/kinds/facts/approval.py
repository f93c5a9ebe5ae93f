"""Which changes to facts need a person, and the record that says one decided.

A decision is a file of its own, and a pending fact is settled by the same edit whoever decides. So
two branches never conflict over them, even where both decide about one fact.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, error, warning
from passdown.formats.text import command_line
from passdown.kinds.facts.reading import (
    AGENTS_PIN,
    confirmations_place,
    facts_named,
    fingerprint,
    hashed,
    id_of,
    is_approved,
    is_confirmed,
    is_human,
    is_strict,
    listed,
    renewals,
    request_of,
    setting,
    tables,
    with_upkeep,
)
from passdown.store.index.records import Place, Record, normal
from passdown.store.kind import Versions
from passdown.store.store import Store
from passdown.worktree.tree import join

if TYPE_CHECKING:
    from passdown.formats.problems import Problem

KIND = "approval"
# An agent may confirm a fact and stamp its sources again, and that changes nothing that it says.
_UPKEEP = ("verified", "sources", "stale_after", "generated", "deprecated")
# That no formatter adds or takes away. Each choice starts with a plain character, which is quick.
_SIGNS = re.compile(r"<|=|!|%|\$|-(?=\d)|\+(?=\d)|\.(?=\d)| >(?<=[^\n>] >)|>(?<=[^\n>]>)")
_SPACES_BETWEEN_WORDS = bytes(c if chr(c).isalnum() else 32 for c in range(256))


def place(store: Store) -> Place:
    return Place(join(store.settings.root, "approvals"))


def is_pending(document: Document | None) -> bool:
    return document is not None and bool(request_of(document.fields))


def _meaning(document: Document) -> dict[str, Any]:
    return {key: value for key, value in document.fields.items() if key not in _UPKEEP}


def _words(text: str) -> list[str]:
    if text.isascii():  # five times as quick, and the first index does this for every fact
        return text.encode().translate(_SPACES_BETWEEN_WORDS).decode().split()
    return re.findall(r"[^\W_]+", text)


def state(path: str, document: Document | None) -> str:
    """A hash of what the fact says, or of its absence. A formatter does not change it."""
    said = [_meaning(document), _words(document.body)] if document else None
    name = path.rpartition("/")[2]
    return hashed(json.dumps([name, said], sort_keys=True, default=str), 16)


def name_hash(path: str) -> str:
    return hashed(normal(path.rpartition("/")[2].removesuffix(".md")), 12)


def claim(fact: Document) -> str:
    """Name a fact and its words by hashes, so that a confirmation gives away no purged text."""
    signs = "".join(_SIGNS.findall(fact.body))
    return f"{name_hash(fact.path)}-{hashed(normal(' '.join([*_words(fact.body), signs])), 12)}"


def reviewed_state(fact: Document, store: Store) -> str:
    """Give the state that an approval must name for the fact to be `human-reviewed` now."""
    return state(fact.path, fact) + renewals(claim(fact), store)


def written_in(store: Store, fact: Document, claim: str) -> Document:
    """Put the confirmed stamps and date in the fact's file, for a write that edits it anyway."""
    now = with_upkeep(store, fact.fields, claim)
    changes = {key: value for key, value in now.items() if value != fact.fields[key]}
    return fact.with_fields(changes, fact.fields.keys() - now.keys())


def request_key(request: Document) -> str:
    """Hash a pending fact, so that asking for the same thing twice adds nothing."""
    upkeep = [request.fields.get(key) for key in ("sources", "stale_after")]
    return state("", request) + fingerprint(f"{upkeep} {request.body}")


def says_otherwise(before: Document | None, after: Document | None) -> bool:
    """Whether the text or a field changed, or a person's confirmation was taken away."""
    from passdown.formats.comparison import comparison_key

    if before is None or after is None:
        return before is not after
    return (
        _meaning(before) != _meaning(after)
        or is_confirmed(before.fields) > is_confirmed(after.fields)
        or (before.body != after.body and comparison_key(before.body) != comparison_key(after.body))
    )


def has_persons_word(document: Document | None, store: Store) -> bool:
    """Whether a person pinned, verified or approved this fact or made it block, live or retired."""
    if document is None or is_pending(document):
        return False
    decisions = store.index.with_key("decided", id_of(document.path, store))
    return (
        has_persons_pin(document)
        or is_set(document, "block")
        or any(map(is_by_a_person, tables(document.fields, "verified")))
        or bool(store.index.count_with_key("vouches", claim(document)))
        or any(decision.status == "approved" for decision in decisions)
    )


def is_set(document: Document, key: str) -> bool:
    """Whether a field is true, in any spelling that the index takes, such as `yes`."""
    from passdown.kinds.facts.checks import schema

    return schema().typed({key: document.fields.get(key)})[key] is True


def has_persons_pin(document: Document) -> bool:
    return is_set(document, "pinned") and AGENTS_PIN not in document.fields


def is_by_a_person(entry: Mapping[str, Any]) -> bool:
    """Whether no agent wrote this entry. Those of 0.1.0 have no mark, and go by the name."""
    from passdown.store.operations.agents import SIGNS

    clients = {f"process:{signs.author}" for signs in SIGNS.values()} | {"process:mcp"}
    by = str(entry.get("by"))
    return by.startswith(("human:", "process:")) and by not in clients and not entry.get("agent")


def confirmations_in(versions: Versions, store: Store) -> list[Document]:
    """List the confirmations that a change adds or removes."""
    paths = filter(confirmations_place(store).holds, versions.paths)
    return [d for path in paths if (d := versions.after(path) or versions.before(path))]


def is_verification(path: str, versions: Versions, store: Store) -> bool:
    """Whether a change to a fact is no more than the upkeep that goes with a confirmation."""
    before, after = versions.before(path), versions.after(path)
    if before is None or says_otherwise(before, after):
        return False
    claims = (each.readable_fields.get("claim") for each in confirmations_in(versions, store))
    return claim(before) in claims


def is_protected(document: Document | None, store: Store) -> bool:
    """Whether a live fact is pinned or blocks, or a person has confirmed or approved it."""
    if document is None or is_pending(document) or document.fields.get("status") == "deprecated":
        return False
    return (
        is_set(document, "pinned")
        or is_set(document, "block")
        or is_confirmed(document.fields)
        or bool(store.index.count_with_key("reviews", claim(document)))
        or is_approved(state(document.path, document), store)
    )


def newly_superseded(before: Document | None, after: Document | None, store: Store) -> list[Record]:
    """Find the facts that a change adds to `supersedes`, by id or by path."""
    old, new = (listed(d.fields, "supersedes") if d else [] for d in (before, after))
    return facts_named(store, (name for name in new if name not in old))


def needs_person(path: str, versions: Versions, store: Store) -> bool:
    """Whether a strict setting lets only a person make this change to a fact's file."""
    mode, before, after = setting(store), versions.before(path), versions.after(path)
    if not is_strict(store) or not says_otherwise(before, after):
        return False
    if is_pending(before):  # only taking it out of the queue is a decision
        return after is not None and not is_pending(after)
    if before is None and is_pending(after):
        return False
    if mode is True:
        return True
    replaced = (record.path for record in newly_superseded(before, after, store))
    return any(is_protected(d, store) for d in (before, after, *map(versions.before, replaced)))


def _decided_states(versions: Versions, store: Store) -> list[str]:
    decisions = map(versions.after, filter(place(store).holds, versions.paths))
    return [each for d in decisions if d for each in listed(d.fields, "states")]


def breaches(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    """A change that needed a person, and that no decision beside it covers."""
    if not needs_person(path, versions, store):
        return
    after, id = versions.after(path), id_of(path, store)
    if state(path, after) in _decided_states(versions, store):
        return
    if after is None:
        message = f"{id} was deleted, and no person approved that"
        yield warning(
            path, 1, "unapproved", message, "Put it back with git, if that was not meant."
        )
    else:
        yield _unapproved(path, id)


def lost_confirmation(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    """Find a person's confirmation that was taken from a fact, where that needs a decision."""
    before, after = versions.before(path), versions.after(path)
    if not (before and is_strict(store) and is_human(before.fields)):
        return
    if after is None or after.fields != before.fields:
        states = _decided_states(versions, store)
        for fact in store.index.with_key("claim", str(before.fields.get("claim"))):
            if versions.after(fact.path) and fact.data["state"] not in states:
                yield _unapproved(path, fact.id)


def _unapproved(path: str, id: str) -> Problem:
    way = command_line("passdown approve", id, options="--by human:NAME")
    hint = f"If it is right, a person runs `{way}`."
    return error(path, 1, "unapproved", f"{id} was written without a person's approval", hint)


def decision(
    store: Store, verdict: str, facts: Mapping[str, Document | None], fields: Mapping[str, str]
) -> Document:
    """The record of a decision that left these facts' files as given."""
    from passdown.formats.names import random_suffix

    path = join(place(store).folder, f"{store.now():%Y-%m-%d}-{random_suffix()}.md")
    states = [state(each, document) for each, document in facts.items()]
    reviewed = (reviewed_state(document, store) for document in facts.values() if document)
    states = list(dict.fromkeys([*states, *reviewed]))
    ids = "\n".join(f"- `{id_of(each, store)}`" for each, document in facts.items() if document)
    return Document.new(path, {"verdict": verdict, **fields, "states": states}, ids)


def way_for_a_person(store: Store) -> str:
    """Say what a person who was taken for an agent can do."""
    if store.context.agent:
        return "Ask a person."
    if variable := store.context.client_variable:
        return f"Ask a person. {variable} is set, so this is an agent's shell and not theirs."
    return "Ask a person. If you are one, run it again with PASSDOWN_AUTHOR=human:NAME."


def refuse(what: str, ids: Sequence[str], store: Store) -> InvalidError:
    message = f"{what} {', '.join(ids)} needs a person; nothing was written"
    return InvalidError(message, way_for_a_person(store))
