"""`review`: what happened to the memory since a revision, from git alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from passdown.formats.document import Document
from passdown.formats.text import one_line
from passdown.index.records import Record
from passdown.problems import InvalidError, Problem
from passdown.services.check import check
from passdown.services.revisions import SinceRevision
from passdown.store.store import Store


@dataclass(frozen=True)
class Difference:
    id: str
    kind: str
    path: str
    title: str
    by: list[str]
    detail: str


@dataclass(frozen=True)
class Reviewed:
    """`problems` has the rules broken in the files that changed."""

    since: str
    added: list[Difference]
    changed: list[Difference]
    retired: list[Difference]
    removed: list[Difference]
    problems: list[Problem]


def review(store: Store, since: str) -> Reviewed:
    versions = SinceRevision(store, since)
    old, new = (dict(_records(store, versions, read)) for read in (versions.before, versions.after))
    committers = store.git.authors_since(versions.commit)
    groups: dict[str, list[Difference]] = {
        g: [] for g in ("added", "changed", "retired", "removed")
    }
    known, unreadable = old | new, {problem.path for problem in store.index.problems()}
    for key in sorted(known):
        was, record = old.get(key), new.get(key) or old[key]
        if key not in new and record.path in unreadable:
            group, detail = "changed", "it cannot be read now"
        elif key not in new:
            group, detail = "removed", ""
        elif was is None:
            replaced = known.get((record.kind, next(iter(record.keys.get("supersedes", ())), "")))
            news = store.kind_named(record.kind).news(record, replaced) if replaced else ()
            status = [record.status] if record.retired else []
            group, detail = "added", "; ".join([*status, *news][:6])
        else:
            group = "retired" if record.retired and not was.retired else "changed"
            detail = _detail(was, record)
            if not detail:
                continue
        own = [record.author] if record.author and was is None else []
        by = list(dict.fromkeys([*own, *committers.get(record.path, [])]))
        groups[group].append(
            Difference(record.id, record.kind, record.path, record.title, by, detail)
        )
    changed = set(versions.paths)
    problems = [p for p in check(store, (), since, False).problems if p.path in changed]
    return Reviewed(versions.commit, **groups, problems=problems)


def _records(
    store: Store, versions: SinceRevision, read: Callable[[str], Document | None]
) -> Iterator[tuple[tuple[str, str], Record]]:
    for path in versions.paths:
        kind, document = store.owner_of(path), read(path)
        try:
            records = list(kind.records(document, store)) if kind and document else []
        except InvalidError:  # it is among the problems
            continue
        yield from (((record.kind, record.id), record) for record in records)


def _detail(old: Record, new: Record) -> str:
    was, now = old.text.split(), new.text.split()
    keys = [key for key in old.fields | new.fields if old.fields.get(key) != new.fields.get(key)]
    details = [f"{old.status} to {new.status}"] if old.status != new.status else []
    details += [", ".join(keys[:6])] if keys and not details else []
    if was != now:
        details.append("text added" if now[: len(was)] == was else _rewording(old, new))
    return "; ".join(details) or ("retired" if new.retired != old.retired else "")


def _rewording(old: Record, new: Record) -> str:
    kept = set(new.text.splitlines())
    gone = next((line for line in old.text.splitlines() if line.strip() and line not in kept), "")
    return f"text changed from “{one_line(gone, 60)}”" if gone else "text changed"
