"""`review`: what happened to the memory since a revision, from git alone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, Problem
from passdown.formats.text import command_line, one_line, trim
from passdown.services.check.check import MADE_STALE, SinceRevision, check
from passdown.services.upkeep.attention import findings_by_key
from passdown.store import roles, waivers
from passdown.store.index.records import Record
from passdown.store.run_records import RunRecord, RunRecords
from passdown.store.store import Store
from passdown.worktree.journal import ERASED
from passdown.worktree.tree import after_moves

_LONGEST_QUOTE = 8_000
_GROUPS = ("added", "changed", "retired", "removed", "stale")
Quote = tuple[str, str]


@dataclass(frozen=True)
class Difference:
    """`detail` says what changed in a line. `quotes` has what to read, as `label` and `text`."""

    id: str
    kind: str
    path: str
    title: str
    by: list[str]
    detail: str
    quotes: list[dict[str, str]]
    runs: list[str]


@dataclass(frozen=True)
class Reviewed:
    """`stale` has the facts that edits to other files made so, and `problems` the rules broken."""

    since: str
    added: list[Difference]
    changed: list[Difference]
    retired: list[Difference]
    removed: list[Difference]
    problems: list[Problem]
    stale: list[Difference]


def review(store: Store, since: str) -> Reviewed:
    versions = SinceRevision(store, since)
    old, new = (dict(_records(store, versions, read)) for read in (versions.before, versions.after))
    for fold in roles.fold.each(store):
        fold(old, new, store)
    committers = store.git.authors_since(versions.commit)
    writers = _writers(store, versions.commit)
    groups: dict[str, list[Difference]] = {group: [] for group in _GROUPS}
    purged, base = RunRecords(store).purged(), versions.commit
    files = (line.split(None, 3) for line in purged and store.git.names("ls-tree", "-rz", base))
    erased = {after_moves(path, store.settings.moves) for *_, blob, path in files if blob in purged}

    def add(group: str, record: Record, by: list[str], detail: str, quotes: list[Quote]) -> None:
        if record.path in erased:  # a review is posted, and even an id has the first words
            quotes = [quote for quote in quotes if quote[0].startswith(("adds", "says"))]
            detail = detail and "its old text is purged"
            is_gone = (record.kind, record.id) not in new
            record = Record(ERASED, record.kind, "", "", "") if is_gone else record
        read = [{"label": label, "text": _bounded(text, record)} for label, text in quotes]
        writes = [] if group == "stale" else writers.get(record.id, [])
        by = list(dict.fromkeys(filter(None, [*(write.author for write in writes), *by])))
        runs = list(dict.fromkeys(write.run for write in writes))
        names = record.id, record.kind, record.path, record.title
        groups[group].append(Difference(*names, by, detail, read, runs))

    unreadable = {problem.path for problem in store.index.problems()}
    for key in sorted(old | new):
        was, record = old.get(key), new.get(key) or old[key]
        by = committers.get(record.path, [])
        if key not in new and record.path in unreadable:
            add("changed", record, by, "it cannot be read now", [])
        elif key not in new:
            add("removed", record, by, "", [("said", record.text)])
        elif was is None:
            detail = record.status if record.retired else ""
            quotes = _quotes(None, record, store)
            add("added", record, [record.author, *by], detail, quotes)
        elif detail := _detail(was, record):
            retired = record.retired and not was.retired
            earlier = was.data.get("actors", [])
            actors = [name for name in record.data.get("actors", []) if name not in earlier]
            actors += [newer.author for newer in store.successors(record)[:1] if retired]
            quotes = _quotes(was, record, store)
            add("retired" if retired else "changed", record, [*actors, *by], detail, quotes)
    for record in sorted(versions.made_stale(), key=lambda each: -store.standing(each).doubt):
        by = [name for path in record.keys["source"] for name in committers.get(path, [])]
        why = store.standing(record).gravest.remark
        add("stale", record, by, why, [("says", record.with_title)])
    changed, found = set(versions.paths), check(store, (), since, False).problems
    problems = [p for p in found if p.path in changed and p.code != MADE_STALE]
    return Reviewed(versions.commit, **groups, problems=problems)


def _quotes(old: Record | None, new: Record, store: Store) -> list[Quote]:
    """Say what a reviewer must read of a new or changed record. By default, its changed lines."""
    kind = store.kind_named(new.kind)
    if isinstance(kind, waivers.DismissalKind):
        return _hidden_by(new, store)
    if quote := roles.QUOTES.of(kind):
        return list(quote(old, new, store))
    was, now = (record.text.strip().splitlines() if record else [] for record in (old, new))
    return [
        (label, text)
        for label, lines, others in (("removes", was, set(now)), ("adds", now, set(was)))
        if (text := "\n".join(line for line in lines if line.strip() and line not in others))
    ]


def _hidden_by(dismissal: Record, store: Store) -> list[Quote]:
    """Quote the finding that a dismissal hides, which its file does not repeat."""
    if f"`{waivers.SUGGESTION}`" in dismissal.text:
        return [("hides", "a suggestion")]
    if not (finding := store.once(findings_by_key).get(dismissal.id.removeprefix("dismissal_"))):
        return [("hides", "nothing now")]
    about = zip(finding.ids, finding.texts, strict=False)
    return [("hides", f"{finding.code}: {finding.message}"), *about]


def _writers(store: Store, commit: str) -> dict[str, list[RunRecord]]:
    """For each id, the named runs' writes to it since the commit, oldest first."""
    records, found = RunRecords(store), dict[str, list[RunRecord]]()
    paths = filter(records.holds, store.git.changed_since(commit))
    for record in filter(None, map(records.read, paths)):
        for id in (id for touch in record.files for id in touch.ids):
            found.setdefault(id, []).append(record)
    return found


def _bounded(text: str, record: Record) -> str:
    text = trim(text)
    if len(text) <= _LONGEST_QUOTE:
        return text
    return f"{text[:_LONGEST_QUOTE]}… (all of it: {command_line('passdown show', record.id)})"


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
