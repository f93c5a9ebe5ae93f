"""What a fact takes over from those that it supersedes, so that a correction keeps its reach."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from passdown.formats.document import Document
from passdown.formats.problems import UsageError
from passdown.kinds.facts.reading import listed, tags_of
from passdown.store.change import Change

INHERITED = ("pinned", "type", "tags", "scope", "sources", "retrieval_priority")
_UNSAID = {"type": "fact", "pinned": False}  # values that say no more than a missing field


def declined(names: Sequence[str]) -> list[str]:
    """Check the fields that a caller does not want inherited. `pin` names `pinned`."""
    fields = ["pinned" if name == "pin" else name for name in names]
    if wrong := [name for name in fields if name not in INHERITED]:
        hint = f"A successor inherits: {', '.join(INHERITED)}."
        raise UsageError(f"{wrong[0]!r} is not a field that is inherited", hint)
    return fields


def inherit(
    change: Change,
    fact: Document,
    older: Sequence[Mapping[str, Any]],
    given: Collection[str] = (),
    whole_file: bool = False,
) -> Document:
    """Fill in what the fact lacks from the fields of the older ones, less the fields `given`."""
    taken: dict[str, Any] = {}
    for key in (key for key in INHERITED if key not in given and not _says(fact.fields, key)):
        if not (holders := [fields for fields in older if _says(fields, key)]):
            continue
        value = holders[0][key]
        if key in ("tags", "scope") or isinstance(value, list):
            lists = (tags_of(each) if key == "tags" else listed(each, key) for each in holders)
            value = list({repr(item): item for items in lists for item in items}.values())
        if key == "sources":
            value = _stamped_anew(change, fact, listed({key: value}, key), whole_file)
        taken |= {key: value} if value else {}
    return fact.with_fields(taken)


def _says(fields: Mapping[str, Any], key: str) -> bool:
    return fields.get(key) not in (None, "", [], _UNSAID.get(key))


def _stamped_anew(change: Change, fact: Document, old: list[Any], whole_file: bool) -> list[Any]:
    """The sources as they are now, watched for what the new text names. A lost file is left out."""
    from passdown.kinds.facts import sources, stamping

    store, kept, said = change.store, [], list[str]()
    for source in old:
        if sources.is_watched(source):
            found = sources.examine(store, source, unstaged=True)
            if not (found.moved or store.tree.is_file(found.path)):
                change.notices.append(f"{found.path} is gone, so it is no longer watched.")
                continue
            # The older fact may lie in another folder, and `resource` is a link from there.
            source = {**source, "resource": sources.relative(source["path"], fact.path)}
            source |= {"whole_file": True} if whole_file else {}
        kept.append(source)
    renewed = stamping.Stamper(store, fact, said).renewed(kept, stamping.Aim((), ()))
    change.notices += [notice for notice in said if not notice.startswith(stamping.NOW_WATCHING)]
    return renewed
