"""The backend of Anthropic's memory tool, which keeps its files in the project's memory."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from anthropic.lib.tools import ToolError
from anthropic.tools.memory import BetaAbstractMemoryTool, BetaAsyncAbstractMemoryTool
from anthropic.types import beta
from anyio import to_thread

from passdown.formats.document import Document
from passdown.formats.invisible import visible
from passdown.formats.problems import ConflictError, NotFoundError, PassdownError, UsageError
from passdown.formats.text import at_most, one_line, split_lines, with_newline
from passdown.kinds.frameworks.kind import FILE, INERT
from passdown.memory import Memory
from passdown.store.change import Change
from passdown.store.index.records import normal
from passdown.store.operations.tools import failure, model_context
from passdown.store.store import Store
from passdown.worktree.tree import is_within

__all__ = ["AsyncMemoryTool", "MemoryTool"]

ROOT = "/memories"
_PROJECT = "project"  # the folder that shows the brief and the facts, and is not on disk
_BRIEF, _FACTS = f"{_PROJECT}/brief.md", f"{_PROJECT}/facts"
_MOST_LISTED = 200
_MOST_CHARACTERS = 20_000
# Names that some system cannot hold, or that the memory's scan passes over.
_ODD_NAME = re.compile(
    r'(?i)^\.|[. ]$|[<>:"|?*\\]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|^node_modules$'
    f"|{re.escape(INERT)}$"
)
# Only notes keep their names on disk. Even of those, tools look for some, wherever they lie.
_NOTE = re.compile(r"(?i).*\.(md|txt)")
_OBEYED = re.compile(
    r"""(?ix)
      (?-i: (^|/) [A-Z_-]+ \.\w+$ )  # as each coding agent names its rules, and a skill
    | (^|/) (agents?|claude|gemini|qwen|skill|warp|crush|replit|review|.*instructions) \.md$
    | \. [a-z][^./]* \.\w+$  # a second ending: CLAUDE.local.md, a.prompt.md
    | (^|/) (test[^/]*|cmake\w*|conanfile|meson_options|robots|llms[^/]*) \.txt$  # pytest, builds
    | (requirements|constraints) .* \.txt$
    """
)


def _inner(path: str) -> str:
    """The path below `/memories`."""
    steps = [step for step in path.split("/") if step not in ("", ".")]
    if steps[:1] != [ROOT[1:]] or ".." in steps:
        raise NotFoundError(f"{path} lies outside {ROOT}", f"Start the path with {ROOT}/.")
    for step in steps:
        if _ODD_NAME.search(step) or not step.isprintable() or len(step.encode()) > 150:
            hint = "Use a short name of letters, digits, spaces, dashes and inner dots."
            raise UsageError(f"{step!r} cannot be a file's name on every system", hint)
    return "/".join(steps[1:])


def _command(method: Callable[..., str]) -> Callable[..., str]:
    """Make a method take a command whose fields are its parameters. The SDK checks none of them."""
    types = {name: type for name, type in method.__annotations__.items() if name != "return"}

    def run(self: "MemoryTool", command: object = None) -> str:
        fields = {name: getattr(command, name, None) for name in types}
        for name, value in fields.items():
            if not isinstance(value, types[name]):
                raise ToolError(f"Error: `{name}` is missing, or of the wrong type")
        try:
            return visible(method(self, **fields))
        except PassdownError as fault:
            raise ToolError(failure(fault)) from fault

    return run


class MemoryTool(BetaAbstractMemoryTool):
    """The memory tool, for the `tools` of `client.beta.messages.tool_runner`.

    The brief that it shows has the user's personal memory only with `personal`. Other options,
    such as `cache_control`, are those of the SDK's class.
    """

    def __init__(self, memory: Memory, *, personal: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self._context = model_context(memory, personal)

    @_command
    def view(self, path: str, view_range: list | None) -> str:  # type: ignore[type-arg]
        inner, store = _inner(path), Store(self._context)
        if is_within(inner, _PROJECT):
            text = self._project_text(inner, store)
        else:
            document = store.tree.read(file) if (file := _file(store, inner)) else None
            text = document.text if document else None
        return self._listing(inner, store) if text is None else _numbered(path, text, view_range)

    def _project_text(self, inner: str, store: Store) -> str | None:
        if inner in (_PROJECT, _FACTS):
            return None
        if inner == _BRIEF:
            return Memory(self._context).prime().text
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
            depth = inner.count("/") + bool(inner) + 2
            names = [name.split("/") for name in _files(store, inner)]
            if inner and not names:
                raise NotFoundError(f"there is no {ROOT}/{inner}", f"View {ROOT}.")
            cut = ("/".join(steps[:depth]) + "/" * (len(steps) > depth) for steps in names)
            rows += [f"{ROOT}/{name}" for name in dict.fromkeys(cut)]
        heading = f"{ROOT}/{inner}".rstrip("/") + " holds, two levels deep:"
        return "\n".join([heading, *at_most(rows, _MOST_LISTED)])

    @_command
    def create(self, path: str, file_text: str) -> str:
        with Store(self._context).change(f"Create {path}", {}) as change:
            inner = _writable(path)
            if _file(change.store, inner):
                hint = "View it, then change it with str_replace or insert, or delete it first."
                raise ConflictError(f"{path} already exists", hint)
            _refuse_obstacle(change.store, inner)
            change.put_text(_on_disk(change.store, inner), file_text)
        return f"Saved {path}."

    @_command
    def str_replace(self, path: str, old_str: str, new_str: str) -> str:
        with Store(self._context).change(f"Edit {path}", {}) as change:
            document, old, new = _read(change, path), old_str, new_str
            if old not in document.text:  # `view` does not show how lines end
                old, new = (with_newline(text, document.newline) for text in (old, new))
            if (times := document.text.count(old) if old else 0) != 1:
                hint = "Give more of the text around it." if times else f"View {path} again."
                raise UsageError(f"old_str stands {times} times in {path}, and not once", hint)
            _save(change, document.with_text(document.text.replace(old, new)), _inner(path))
        return f"Edited {path}."

    @_command
    def insert(self, path: str, insert_line: int, insert_text: str) -> str:
        with Store(self._context).change(f"Edit {path}", {}) as change:
            document = _read(change, path)
            lines = split_lines(document.text)
            if not 0 <= insert_line <= len(lines):
                raise UsageError(f"{path} has no line {insert_line}", f"Give 0 to {len(lines)}.")
            ended = [
                part if part.endswith(("\n", "\r")) else part + document.newline
                for part in (*lines[:insert_line], insert_text)
            ]
            _save(change, document.with_text("".join(ended + lines[insert_line:])), _inner(path))
        return f"Edited {path}."

    @_command
    def delete(self, path: str) -> str:
        with Store(self._context).change(f"Delete {path}", {}) as change:
            for file in _existing(change.store, path).values():
                change.delete(file)
        return f"Deleted {path}."

    @_command
    def rename(self, old_path: str, new_path: str) -> str:
        with Store(self._context).change(f"Rename {old_path} to {new_path}", {}) as change:
            source, target = _writable(old_path), _writable(new_path)
            files = _existing(change.store, old_path)
            if is_within(target, source):
                raise UsageError(f"{new_path} is or lies in {old_path}", "Name another place.")
            _refuse_obstacle(change.store, target)
            for name, file in files.items():
                if document := change.read(file):
                    _save(change, document, target + name.removeprefix(source))
        return f"Renamed {old_path} to {new_path}."

    @_command
    def clear_all_memory(self) -> str:
        """Delete the model's own files, in one write that `undo` reverses."""
        with Store(self._context).change(f"Clear {ROOT}", {}) as change:
            for file in filter(change.store.kind_of, change.store.tree.walk(_real(change.store))):
                change.delete(file)
        return f"Cleared {ROOT}."


class AsyncMemoryTool(BetaAsyncAbstractMemoryTool):
    """The same for `AsyncAnthropic`. Each command runs in a thread, since a write may wait."""

    def __init__(self, memory: Memory, *, personal: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self._tool = MemoryTool(memory, personal=personal)

    async def clear_all_memory(self) -> str:
        return await to_thread.run_sync(self._tool.clear_all_memory)

    async def _in_thread(self, command: beta.BetaMemoryTool20250818Command) -> Any:
        return await to_thread.run_sync(self._tool.execute, command)

    view = create = str_replace = insert = delete = rename = _in_thread


def _real(store: Store, inner: str = "") -> str:
    return f"{FILE.folder(store)}/{inner}".rstrip("/")


def _on_disk(store: Store, inner: str) -> str:
    """Say where a file is written, which is under a name that no other tool runs or obeys."""
    is_harmless = _NOTE.fullmatch(inner) and not _OBEYED.search(inner)
    return _real(store, inner if is_harmless else inner + INERT)


def _file(store: Store, inner: str) -> str | None:
    """Find the file of this name. A person, or an older version, may have left off the ending."""
    real = _real(store, inner)
    return next(filter(store.tree.is_file, [real + INERT, real]), None) if inner else None


def _save(change: Change, document: Document, inner: str) -> None:
    change.delete(document.path)
    change.put(document.at(_on_disk(change.store, inner)))


def _writable(path: str) -> str:
    inner = _inner(path)
    if not inner or is_within(inner.casefold(), _PROJECT):
        raise UsageError(f"{path} is read-only", f"Keep your own files elsewhere in {ROOT}.")
    return inner


def _files(store: Store, inner: str) -> dict[str, str]:
    """Map the model's name for the file at this path, or for each below it, to its own."""
    if file := _file(store, inner):
        return {inner: file}
    files = filter(store.kind_of, store.tree.walk(_real(store, inner)))
    return {FILE.inner(file, store): file for file in files}


def _existing(store: Store, path: str) -> dict[str, str]:
    if not (files := _files(store, _writable(path))):
        raise NotFoundError(f"there is no {path}", f"View {ROOT}.")
    return files


def _read(change: Change, path: str) -> Document:
    file = _file(change.store, _writable(path))
    if not (file and (document := change.read(file))):
        raise NotFoundError(f"there is no file {path}", f"View {ROOT}.")
    return document


def _refuse_obstacle(store: Store, inner: str) -> None:
    """Refuse a path that a file is in the way of, on macOS and Windows too."""
    wanted = normal(inner).casefold()
    for other in _files(store, ""):
        taken = normal(other).casefold()
        if is_within(taken, wanted) or is_within(wanted, taken):
            message = f"{ROOT}/{other} is in the way of {ROOT}/{inner}"
            raise ConflictError(message, "Choose another name.")


def _numbered(path: str, text: str, wanted: Sequence[int] | None) -> str:
    lines = [line.rstrip("\r\n") for line in split_lines(text)]
    is_pair = [type(number) for number in wanted or ()] == [int, int]
    first, last = (max(wanted[0], 1), wanted[1]) if wanted and is_pair else (1, -1)
    last = len(lines) if last == -1 else min(last, len(lines))
    if wanted and not (is_pair and (first <= last or not lines)):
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
