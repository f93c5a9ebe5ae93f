"""Write logs. Each run has one, `memory_log.md` copies the latest, and edits are kept."""

import re

from passdown.formats import markdown, names
from passdown.formats.comparison import document_key
from passdown.formats.document import Document
from passdown.formats.markers import marker_line
from passdown.formats.problems import ConflictError
from passdown.formats.text import count, with_newline
from passdown.kinds.learn import log_text
from passdown.kinds.learn.layout import LOG_NAME
from passdown.kinds.learn.runs import Entry, Run
from passdown.kinds.learn.state import LearningState

_CHECKSUM = re.compile(r'^checksum: "([0-9a-f]{12})"\n', re.MULTILINE)


def _checksum(text: str) -> str:
    return names.short_hash(with_newline(text).strip(), 12)


def _checksum_of_words(log: Document) -> str:
    return _checksum(document_key(log, ["checksum"]))


def is_generated(document: Document) -> bool:
    """Whether the log is as Passdown wrote it, and so holds nothing that its record lacks."""
    stated = document.readable_fields.get("checksum")
    if not stated:
        return False
    # Logs from the first release have a checksum of their exact text.
    exact = _checksum(_CHECKSUM.sub("", with_newline(document.text), count=1))
    return stated in (exact, _checksum_of_words(document))


def is_current(path: str) -> bool:
    return path.rpartition("/")[2] == LOG_NAME


def logged_actions(document: Document) -> list[Entry]:
    """The rows of a hand-written log's table of pending actions."""
    sections = (s for s in document.sections if s.title.casefold() == "pending actions")
    text = "\n".join(markdown.content_of(document.body_lines, section) for section in sections)
    rows = [markdown.cells(line) for line in text.split("\n") if "|" in line]
    header = [cell.strip("* ").casefold().partition(" ")[0] for cell in rows[0]] if rows else []
    found = (dict(zip(header, row, strict=False)) for row in rows[2:])
    return [action for action in found if action.keys() >= {"owner", "action", "due"}]


def archive_path(folder: str, document: Document) -> str:
    """Where a hand-written log is kept. Its content names it, so that branches agree."""
    return f"{folder}/history/kept_{_checksum(document.text)}.{LOG_NAME}"


def write_logs(state: LearningState, changed: list[Run], of_subject: list[Run]) -> None:
    """Bring some runs' logs, and their subject's `memory_log.md`, in step with the records."""
    for run in changed:
        _write(state, run.log(state.layout), run)
    latest = max(of_subject, key=lambda run: (run.status != "discarded", run.time(), run.id))
    _write(state, latest.latest_log(state.layout), latest)


def _write(state: LearningState, path: str, run: Run) -> None:
    old, fields = state.change.read(path), log_text.front_matter(run)
    if old and marker_line(old.text):
        raise ConflictError(f"a merge left conflict markers in {path}", "Run `passdown resolve`.")
    had = old.readable_fields if old else {}
    if all(had.get(key) == fields[key] for key in ("run", "status", "revision_id")):
        return
    if old and old.data and not is_generated(old):
        kept = archive_path(run.folder(state.layout), old)
        state.put(old.at(kept))
        state.notify(f"Kept the hand-written {path} as {kept}")
        if is_current(path) and "run" not in had and (actions := logged_actions(old)):
            left = count(len(actions), "pending action")
            hint = "Give any that are still open as a run's `pending_actions`."
            state.notify(f"`prime` no longer lists its {left}. {hint}")
    state.put(generated(state, path, run))


def generated(state: LearningState, path: str, run: Run) -> Document:
    """The run's log, in the encoding and line ends of the file that it replaces."""
    old = state.change.read(path)
    log = Document.new(path, log_text.front_matter(run), log_text.body(run, state.layout))
    log = log.with_fields({"checksum": _checksum_of_words(log)})
    return old.with_text(with_newline(log.text, old.newline)) if old else log
