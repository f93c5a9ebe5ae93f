"""Turn the current brief into an archive, whatever state it is in."""

import re
from contextlib import suppress
from itertools import count

from passdown.formats import names
from passdown.formats.document import Document
from passdown.formats.text import quote_markers
from passdown.kinds.handoff.artifact import text_field
from passdown.kinds.handoff.brief import BRIEF, DEFAULT_BUDGET, archive_folder, day_of, essence
from passdown.problems import InvalidError, errors_in
from passdown.store.change import Change
from passdown.store.tree import is_within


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
    found = (
        change.read(path) for path in sorted(paths) if is_within(path, archive_folder(change.store))
    )
    return [brief for brief in found if brief and brief.path.endswith(".md") and id_of(brief) == id]


def twin_of(change: Change, brief: Document) -> Document | None:
    """The archive that this brief has already, as after a cherry-pick."""
    with suppress(InvalidError):
        return next(
            (a for a in archives_of(change, id_of(brief)) if essence(a) == essence(brief)), None
        )
    return None


def archive(change: Change, brief: Document) -> tuple[str, str]:
    """Keep the brief under `briefs/`, and return its id and its new path."""
    if twin := twin_of(change, brief):
        return id_of(twin), twin.path
    today = change.store.now().date().isoformat()
    id = id_of(brief) or f"brief_{today}_unnamed-{brief.revision[:6]}"
    day = day_of(id) or today
    slug = names.slug(id.removeprefix("brief_").replace(day, "", 1).strip("_-") or "brief")
    stem = f"{archive_folder(change.store)}/{day}-{slug}"
    if not is_readable(brief):
        raw = brief.at(f"{stem}-{brief.revision[:6]}.txt")
        change.put(raw)
        change.notices.append(
            f"The old brief's encoding cannot be told; its bytes are in {raw.path}"
        )
        brief = Document.from_text(
            brief.path, brief.data.decode(errors="replace").replace("\0", "")
        )
    kept = _superseded(brief, id, change)
    for number in count(1):
        path = f"{stem}.md" if number == 1 else f"{stem}-{number}.md"
        there = change.read(path)
        if there is None or there.data == kept.data:
            break
    change.put(kept.at(path))
    return id, path


def _superseded(brief: Document, id: str, change: Change) -> Document:
    """One changed line where that gives a valid archive; else the whole file under a new header."""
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
