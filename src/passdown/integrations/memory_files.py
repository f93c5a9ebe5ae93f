"""The six commands of Anthropic's memory tool, over one folder of the project's memory."""

import re
from collections.abc import Sequence

from passdown.formats.document import Document
from passdown.formats.text import at_most, one_line, split_lines
from passdown.kinds.frameworks.kind import FILE
from passdown.memory import Memory
from passdown.operations.declare import context_of
from passdown.problems import ConflictError, InvalidError, NotFoundError, UsageError
from passdown.store.change import Change
from passdown.store.store import Store
from passdown.worktree.tree import is_within

ROOT = "/memories"
_PROJECT = "project"  # the folder that shows the brief and the facts, and is not on disk
_BRIEF, _FACTS = f"{_PROJECT}/brief.md", f"{_PROJECT}/facts"
_MOST_LISTED = 200
_MOST_CHARACTERS = 20_000
# Names that some system cannot hold, or that the memory's scan passes over.
_ODD_NAME = re.compile(
    r'(?i)^\.|[. ]$|[<>:"|?*\\]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^node_modules$'
)


def _inner(path: str) -> str:
    """The path below `/memories`."""
    steps = [step for step in path.split("/") if step not in ("", ".")]
    if steps[:1] != [ROOT[1:]] or ".." in steps:
        raise NotFoundError(f"{path} lies outside {ROOT}", f"Start the path with {ROOT}/.")
    for step in steps:
        if _ODD_NAME.search(step) or not step.isprintable() or len(step.encode()) > 150:
            hint = (
                "Use a short name of letters, digits, spaces, dots and dashes, with no dot first."
            )
            raise UsageError(f"{step!r} cannot be a file's name on every system", hint)
    return "/".join(steps[1:])


class MemoryFiles:
    """Each method gives the text for the model, or raises a PassdownError."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._context = memory, context_of(memory)

    def view(self, path: str, lines: Sequence[int] | None) -> str:
        inner, store = _inner(path), Store(self._context)
        if is_within(inner, _PROJECT):
            text = self._project_text(inner, store)
        else:
            file = _real(store, inner)
            document = store.tree.read(file) if store.tree.is_file(file) else None
            text = document.text if document else None
        return self._listing(inner, store) if text is None else _numbered(path, text, lines)

    def _project_text(self, inner: str, store: Store) -> str | None:
        if inner in (_PROJECT, _FACTS):
            return None
        if inner == _BRIEF:
            return self._memory.prime().text
        record = store.find(inner.removeprefix(_FACTS + "/").removesuffix(".md"), "fact")
        labels = ", ".join(store.labels(record))
        return record.with_title.strip() + (f"\n\n[{labels}]" if labels else "")

    def _listing(self, inner: str, store: Store) -> str:
        rows = []
        if inner in ("", _PROJECT):
            rows += [f"{ROOT}/{_BRIEF}\tthe project's hazards, state and next actions (read-only)"]
            rows += [f"{ROOT}/{_FACTS}/\twhat earlier runs learned (read-only)"]
        if inner == _FACTS:
            live = (r for r in store.index.each("fact", text=False) if r.recallable)
            facts = [r for r in live if not store.is_retired(r)]
            rows += [f"{ROOT}/{_FACTS}/{r.id}.md\t{one_line(r.title, 100)}" for r in facts]
        elif inner != _PROJECT:
            depth, base = inner.count("/") + bool(inner) + 2, FILE.folder(store) + "/"
            names = [file.removeprefix(base).split("/") for file in _files(store, inner)]
            if inner and not names:
                raise NotFoundError(f"there is no {ROOT}/{inner}", f"View {ROOT}.")
            cut = ("/".join(steps[:depth]) + "/" * (len(steps) > depth) for steps in names)
            rows += [f"{ROOT}/{name}" for name in dict.fromkeys(cut)]
        heading = f"{ROOT}/{inner}".rstrip("/") + " holds, two levels deep:"
        return "\n".join([heading, *at_most(rows, _MOST_LISTED)])

    def create(self, path: str, text: str) -> str:
        with Store(self._context).change(f"Create {path}", {}) as change:
            file = _writable(change.store, path)
            _refuse_obstacle(change.store, file, path, replacing=True)
            change.put_text(file, text)
        return f"Saved {path}."

    def str_replace(self, path: str, old: str, new: str) -> str:
        with Store(self._context).change(f"Edit {path}", {}) as change:
            document = _read(change, path)
            if (times := document.text.count(old) if old else 0) != 1:
                hint = "Give more of the text around it." if times else f"View {path} again."
                raise InvalidError(f"old_str stands {times} times in {path}, and not once", hint)
            change.put(document.with_text(document.text.replace(old, new)))
        return f"Edited {path}."

    def insert(self, path: str, line: int, text: str) -> str:
        with Store(self._context).change(f"Edit {path}", {}) as change:
            document = _read(change, path)
            lines = split_lines(document.text)
            if not 0 <= line <= len(lines):
                raise UsageError(f"{path} has no line {line}", f"Give 0 to {len(lines)}.")
            ended = [
                part if part.endswith(("\n", "\r")) else part + document.newline
                for part in (*lines[:line], text)
            ]
            change.put(document.with_text("".join([*ended, *lines[line:]])))
        return f"Edited {path}."

    def delete(self, path: str) -> str:
        with Store(self._context).change(f"Delete {path}", {}) as change:
            for file in _existing(change.store, path):
                change.delete(file)
        return f"Deleted {path}."

    def rename(self, old: str, new: str) -> str:
        with Store(self._context).change(f"Rename {old} to {new}", {}) as change:
            store = change.store
            source, target = _writable(store, old), _writable(store, new)
            files = _existing(store, old)
            if is_within(target, source):
                raise UsageError(f"{new} is or lies in {old}", "Name another place.")
            _refuse_obstacle(store, target, new, replacing=False)
            for file in files:
                if document := change.read(file):
                    change.put(document.at(target + file.removeprefix(source)))
                change.delete(file)
        return f"Renamed {old} to {new}."


def _real(store: Store, inner: str) -> str:
    return f"{FILE.folder(store)}/{inner}".rstrip("/")


def _writable(store: Store, path: str) -> str:
    inner = _inner(path)
    if not inner or is_within(inner.casefold(), _PROJECT):
        raise InvalidError(f"{path} is read-only", f"Keep your own files elsewhere in {ROOT}.")
    return _real(store, inner)


def _files(store: Store, inner: str) -> list[str]:
    """The file at this path, or those below it."""
    real = _real(store, inner)
    return (
        [real] if store.tree.is_file(real) else list(filter(store.kind_of, store.tree.walk(real)))
    )


def _existing(store: Store, path: str) -> list[str]:
    _writable(store, path)
    if not (files := _files(store, _inner(path))):
        raise NotFoundError(f"there is no {path}", f"View {ROOT}.")
    return files


def _read(change: Change, path: str) -> Document:
    file = _writable(change.store, path)
    if not (change.store.tree.is_file(file) and (document := change.read(file))):
        raise NotFoundError(f"there is no file {path}", f"View {ROOT}.")
    return document


def _refuse_obstacle(store: Store, file: str, path: str, replacing: bool) -> None:
    """Refuse a path that a file is in the way of. Case is ignored, as on macOS and Windows."""
    wanted = file.casefold()
    for other in _files(store, ""):
        clashes = is_within(other.casefold(), wanted) or is_within(wanted, other.casefold())
        if clashes and not (replacing and other == file):
            shown = ROOT + other.removeprefix(FILE.folder(store))
            raise ConflictError(f"{shown} is in the way of {path}", "Choose another name.")


def _numbered(path: str, text: str, wanted: Sequence[int] | None) -> str:
    lines = [line.rstrip("\r\n") for line in split_lines(text)]
    first, last = wanted if wanted and len(wanted) == 2 else (1, -1)
    last = len(lines) if last == -1 else min(last, len(lines))
    if wanted and not (len(wanted) == 2 and 1 <= first <= last):
        hint = f"Give two line numbers from 1 to {len(lines)}; -1 is the last."
        raise UsageError(f"{path} has no lines {list(wanted)}", hint)
    rows, room = [f"{path}, with line numbers:"], _MOST_CHARACTERS
    for number in range(first, last + 1):
        if room < 0:
            rows.append(f"There is more: view it with view_range [{number}, {last}].")
            break
        line = lines[number - 1]
        cut = f" [{len(line) - _MOST_CHARACTERS:,} more]" * (len(line) > _MOST_CHARACTERS)
        rows.append(f"{number:6}\t{line[:_MOST_CHARACTERS]}{cut}")
        room -= len(rows[-1])
    return "\n".join(rows)
