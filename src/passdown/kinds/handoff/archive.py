"""Turn a brief into an archive, whatever state it is in, and find archives again."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count

from passdown.formats import names
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, PassdownError, errors_in
from passdown.formats.text import quote_markers
from passdown.kinds.handoff.kind import BRIEF, TRACK, comparison_key, text_field, text_list
from passdown.kinds.handoff.layout import DEFAULT_BUDGET, current_path, day_of, original_id
from passdown.store.change import Change
from passdown.store.store import Store
from passdown.worktree.tree import is_within

_MOST_COMMITS = 500  # how far back git is asked for earlier forms of the brief


def id_of(brief: Document) -> str:
    """The brief's id, even where the rest of its front matter cannot be parsed."""
    try:
        return text_field(BRIEF.fields(brief), "brief_id")
    except InvalidError:
        found = re.search(rb"""(?m)^brief_id: *["']?([\w.-]+)""", brief.data)
        return found[1].decode() if found else ""


def is_readable(brief: Document) -> bool:
    try:
        return brief.text is not None
    except InvalidError:
        return False


def archives_of(change: Change, id: str) -> list[Document]:
    """The archives with this id, those that the change itself adds included."""
    paths = {*(record.path for record in change.store.index.get(id)), *change.paths}
    folders = BRIEF.folder(change.store), TRACK.folder(change.store)
    found = (change.read(p) for p in sorted(paths) if any(is_within(p, f) for f in folders))
    return [brief for brief in found if brief and brief.path.endswith(".md") and id_of(brief) == id]


def renamed_id(brief: Document) -> str:
    """The id for a brief whose own is taken. Every branch that renames it gives it the same."""
    return f"{original_id(id_of(brief))}-{names.short_hash(comparison_key(brief))}"


def with_own_id(change: Change, brief: Document, taken: Sequence[str] = ()) -> Document:
    """The brief, renamed if its id is in `taken` or is that of a different archive."""
    id = id_of(brief)
    with suppress(InvalidError):
        if id and (
            id in taken
            or any(comparison_key(a) != comparison_key(brief) for a in archives_of(change, id))
        ):
            return brief.with_fields({"brief_id": renamed_id(brief)})
    return brief


def twin_of(change: Change, brief: Document) -> Document | None:
    """The archive that this brief has already, as after a cherry-pick."""
    with suppress(InvalidError):
        ids = dict.fromkeys([id_of(brief), renamed_id(brief), original_id(id_of(brief))])
        found = (archived for id in ids for archived in archives_of(change, id))
        return next((a for a in found if comparison_key(a) == comparison_key(brief)), None)
    return None


def descends(change: Change, brief: Document, ancestor: str) -> bool:
    """Tell whether the brief superseded or merged that one, directly or through others."""
    waiting, seen = [brief], {""}
    while waiting and ancestor not in seen - {""}:
        fields = BRIEF.readable_fields(waiting.pop())
        ids = {text_field(fields, "supersedes"), *text_list(fields, "merges")} - seen
        waiting += [earlier for id in ids for earlier in archives_of(change, id)]
        seen |= ids
    return ancestor in seen - {""}


def _committed(store: Store) -> list[Document]:
    """Read the brief's file as each recent commit on any branch left it, newest first."""
    path = current_path(store)
    log = ("log", "--all", "--reflog", "--full-history", "--format=%H", f"-{_MOST_COMMITS}")
    commits = store.git.ask(*log, "--no-show-signature", "--", f":(literal){path}").split()
    blobs = store.git.blobs([f"{commit}:{path}" for commit in commits])
    return [Document(path, data or b"") for data in blobs]


def settle(change: Change) -> None:
    if not change.undoes:
        restore_merged(change)
        _renew_if_archived(change)


def restore_merged(change: Change) -> None:
    """Fetch from git each brief that the current one merges and the archive lacks.

    Git's rerere repeats the resolution of the brief's own file, but not the archive beside it.
    """
    try:
        current = change.read(current_path(change.store))
        merges = text_list(BRIEF.fields(current), "merges") if current else []
    except PassdownError:
        return
    missing = [id for id in merges if not archives_of(change, id)]
    for brief in _committed(change.store) if missing else ():
        with suppress(InvalidError):
            for id in {id_of(brief), renamed_id(brief)}.intersection(missing):
                missing.remove(id)
                _, kept = archive(change, brief.with_fields({"brief_id": id}))
                change.notices.append(f"The merged brief {id} was missing, and is now in {kept}")


def _renew_if_archived(change: Change) -> None:
    """Give the current brief a new id if a merge brought an archive that has its id.

    Where that archive is this very brief, the current one becomes its successor.
    """
    with suppress(PassdownError):
        current = change.read(current_path(change.store))
        while current and id_of(current) and archives_of(change, id_of(current)):
            if twin := twin_of(change, current):
                current = current.with_fields({"supersedes": id_of(twin)})
            if renamed_id(current) == id_of(current):
                return
            current = current.with_fields({"brief_id": renamed_id(current)})
            change.put(current)


def archive(change: Change, brief: Document) -> tuple[str, str]:
    """Keep the brief under `briefs/`, and return its id there and its new path."""
    if twin := twin_of(change, brief):
        return id_of(twin), twin.path
    brief = with_own_id(change, brief)
    today = change.store.now().date().isoformat()
    id = id_of(brief) or f"brief_{today}_unnamed-{brief.revision[:6]}"
    day = day_of(id) or today
    slug = names.slug(id.removeprefix("brief_").replace(day, "", 1).strip("_-") or "brief")
    stem = f"{BRIEF.folder(change.store)}/{day}-{slug}"
    if not is_readable(brief):
        raw = brief.at(f"{stem}-{brief.revision[:6]}.txt")
        change.put(raw)
        change.notices.append(
            f"The old brief's encoding cannot be told; its bytes are in {raw.path}"
        )
        brief = brief.salvaged()
    kept = _superseded(brief, id, change)
    for number in count(1):
        path = f"{stem}.md" if number == 1 else f"{stem}-{number}.md"
        there = change.read(path)
        if there is None or there.data == kept.data:
            break
    change.put(kept.at(path))
    return id, path


def _superseded(brief: Document, id: str, change: Change) -> Document:
    """The brief marked as superseded. An invalid one is quoted whole under a new header."""
    try:
        kept = brief.with_fields({"status": "superseded"}).at("")
        if not errors_in(change.store.problems(BRIEF, kept)):
            return kept
    except InvalidError:
        pass
    fields = BRIEF.header(
        brief_id=id,
        supersedes=None,
        scope_links=[],
        context_budget_lines=DEFAULT_BUDGET,
        retrieval_priority="low",
        status="superseded",
    )
    text = quote_markers(brief.text)
    return Document.new("", fields, f"This brief was invalid. Its whole file follows.\n\n{text}")
