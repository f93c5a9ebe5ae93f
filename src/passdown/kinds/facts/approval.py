"""Which changes to facts need a person, and the record that says one decided.

A decision is a file of its own, and a pending fact is settled by the same edit whoever decides. So
two branches never conflict over them, even where both decide about one fact.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from passdown.formats.document import Document
from passdown.index.records import Place, Record
from passdown.kinds.facts.reading import id_of, is_approved, is_confirmed, listed, setting
from passdown.problems import InvalidError, Problem, error, warning
from passdown.store.kind import Versions
from passdown.store.store import Store
from passdown.worktree.tree import join

KIND = "approval"
# An agent may confirm a fact and stamp its sources again, and that changes nothing that it says.
_UPKEEP = ("verified", "sources", "stale_after", "generated", "deprecated")
_SPACES_BETWEEN_WORDS = bytes(c if chr(c).isalnum() else 32 for c in range(256))


def place(store: Store) -> Place:
    return Place(join(store.settings.root, "approvals"))


def is_pending(document: Document | None) -> bool:
    return document is not None and isinstance(document.fields.get("pending"), dict)


def _meaning(document: Document) -> dict[str, Any]:
    return {key: value for key, value in document.fields.items() if key not in _UPKEEP}


def _words(text: str) -> list[str]:
    if text.isascii():  # five times as quick, and the first index does this for every fact
        return text.encode().translate(_SPACES_BETWEEN_WORDS).decode().split()
    return re.findall(r"[^\W_]+", text)


def state(path: str, document: Document | None) -> str:
    """A hash of what the fact says, or of its absence. A formatter does not change it."""
    from passdown.formats.names import short_hash

    said = [_meaning(document), _words(document.body)] if document else None
    name = path.rpartition("/")[2]
    return short_hash(json.dumps([name, said], sort_keys=True, default=str), 16)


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


def is_protected(document: Document | None, store: Store) -> bool:
    """Whether a live fact is pinned, or a person has confirmed or approved it."""
    if document is None or is_pending(document) or document.fields.get("status") == "deprecated":
        return False
    return (
        document.fields.get("pinned") is True
        or is_confirmed(document.fields)
        or is_approved(state(document.path, document), store)
    )


def newly_superseded(before: Document | None, after: Document | None) -> list[str]:
    old, new = (listed(d.fields, "supersedes") if d else [] for d in (before, after))
    return [str(id).removesuffix(".md") for id in new if id not in old]


def needs_person(path: str, versions: Versions, store: Store) -> bool:
    """Whether the setting lets only a person make this change to a fact's file."""
    mode, before, after = setting(store), versions.before(path), versions.after(path)
    if not mode or not says_otherwise(before, after):
        return False
    if is_pending(before):  # only taking it out of the queue is a decision
        return after is not None and not is_pending(after)
    if before is None and is_pending(after):
        return False
    if mode is True:
        return True
    replaced = (r.path for id in newly_superseded(before, after) for r in store.index.get(id))
    return any(is_protected(d, store) for d in (before, after, *map(versions.before, replaced)))


def breaches(path: str, versions: Versions, store: Store) -> Iterator[Problem]:
    """A change that needed a person, and that no decision beside it covers."""
    if not needs_person(path, versions, store):
        return
    after, id = versions.after(path), id_of(path, store)
    decisions = (versions.after(each) for each in filter(place(store).holds, versions.paths))
    if any(state(path, after) in listed(d.fields, "states") for d in decisions if d):
        return
    if after is None:
        message = f"{id} was deleted, and no person approved that"
        yield warning(
            path, 1, "unapproved", message, "Put it back with git, if that was not meant."
        )
    else:
        hint = f"If it is right, a person runs `passdown approve {id} --by human:NAME`."
        yield error(path, 1, "unapproved", f"{id} was written without a person's approval", hint)


def decision(
    store: Store, verdict: str, facts: Mapping[str, Document | None], fields: Mapping[str, str]
) -> Document:
    """The record of a decision that left these facts' files as given."""
    from passdown.formats.names import random_suffix

    path = join(place(store).folder, f"{store.now():%Y-%m-%d}-{random_suffix()}.md")
    states = [state(each, document) for each, document in facts.items()]
    ids = "\n".join(f"- `{id_of(each, store)}`" for each, document in facts.items() if document)
    return Document.new(path, {"verdict": verdict, **fields, "states": states}, ids)


def records(document: Document, store: Store) -> Iterable[Record]:
    fields, name = document.fields, document.path.rpartition("/")[2].removesuffix(".md")
    verdict, by = str(fields.get("verdict", "")), str(fields.get("by", ""))
    title = f"{verdict.capitalize()} by {by}" + (f": {r}" if (r := fields.get("reason")) else "")
    record = Record(f"approval_{name}", KIND, document.path, title, document.body)
    record.line, record.fields, record.date = document.body_line, fields, str(fields.get("at", ""))
    record.status, record.author, record.weight = verdict, by, 0.3
    states = [str(each) for each in listed(fields, "states")]
    record.keys[verdict if verdict == "approved" else "rejected"] = states
    record.keys["decided"] = re.findall(r"(?m)^\W+`(.+)`$", document.body)
    return [record]


def refuse(what: str, ids: Sequence[str]) -> InvalidError:
    hint = "Ask a person. If you are one, run it again with PASSDOWN_AUTHOR=human:NAME."
    return InvalidError(f"{what} {', '.join(ids)} needs a person; nothing was written", hint)
