"""Read a hook's event: who sent it, what it asks, and about which checkout. Nothing is trusted."""

import json
import os
import re
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from passdown.clients.protocols import DELEGATING, GUARD, PROMPT, PROTOCOLS, SUBAGENT, Event, sign
from passdown.formats import limits, shell
from passdown.formats.text import salvage
from passdown.worktree.git import Git
from passdown.worktree.tree import STATE, Tree, find_root

REMINDER_END = "This reminder comes only once."
BRIEFING_END = "That ends the project's memory. Your task follows."
_EVENT_SECONDS = 2
_MOST_FILES = 50
_EXCERPT = 150  # characters
_MOST_SAVED = 20_000  # bytes, from the end of an output that the client put in a file
_SHELLS = {
    *("bash", "shell", "powershell", "run_shell_command", "run_in_terminal"),
    *("read_bash", "read_powershell", "taskoutput", "get_terminal_output"),  # a slow command's end
}
_EDITORS = {
    *("edit", "multiedit", "write", "notebookedit", "write_file", "create_file", "replace"),
    *("replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file"),
    *("apply_patch", "edit_notebook_file", "delete"),
}
_FILE_TOOLS = {*_EDITORS, "read", "read_file"}
# These stay text, since most calls of a hook need none of them compiled.
_NOT_TYPED = (  # a block that an editor, a client or a hook has put in the prompt
    r"(?s)(?:(?<![^\n>])|(?= <ide_))[ \t]*<(ide_\w+|hook_\w+|system[-_]\w+|\w+[-_]notification|"
    r"(?:environment|session|editor)_?[cC]ontext|(?:local-command|bash)-\w+|command-(?:name|message)"
    r"|attachments|attached_files|current_datetime|turn_aborted|teammate-message)(?: [^<>]*)?>"
    r".*?(?:</\1>|\Z)(?:\s*(?:Read the output file|Full transcript available)[^\n]*)?"
    r"|</?(?:user_query|command-args)>|\[Request interrupted by user[^\]\n]{0,20}\]"
)
_END = 1 << 31  # a line past any file's last
_PATH_KEYS = ("file_path", "filePath", "path", "notebook_path")
_OLD_KEYS = ("old_string", "oldString", "old_str")
_NEW_KEYS = ("new_string", "newString", "new_str")
_WHOLE_KEYS = ("content", "contents", "file_text", "code", "new_source", "newCode")
_PATCH_KEYS = ("command", "input", "patchText")
_PATCHERS = ("apply_patch", "applypatch")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): *([^\r\n]+)"
_SED_LINES = r"(?:^|;) *(\d+)(?:,(\d+|\$))? *(?:[pd] *(?=;|$)|s\W)"

Touched = Iterator[tuple[str, list[range]]]
Edits = Iterator[tuple[str, str, str]]  # a path, and its text before and after


class Question(NamedTuple):
    """What an event gives to look up."""

    prompt: str = ""
    files: tuple[str, ...] = ()
    error: str = ""
    subagent: bool = False
    lines: Mapping[str, Sequence[range]] = {}  # from 1, for those of `files` where they are known
    by_shell: bool = False
    delegated: str = ""  # the task of a Gemini subagent that starts, or else ends
    action: Any = None  # an `Action`. To name that type here would slow every hook
    ran: Any = None  # a `Call`: the command or the edit that has ended
    lesson: str = ""  # the key of one that it has made


def receive() -> bytes:
    """Read standard input, without waiting on a terminal or on a pipe that nobody closes."""
    event = bytearray()
    with suppress(OSError, ValueError, AttributeError):
        source = sys.stdin.fileno()
        while not os.isatty(source) and len(event) < limits.MARKDOWN_BYTES:
            if not _is_readable_soon(source) or not (chunk := os.read(source, 1 << 16)):
                break
            event += chunk
    return bytes(event)


def _is_readable_soon(source: int) -> bool:
    if sys.platform == "win32":  # its `select` takes only sockets
        import _winapi
        import msvcrt

        deadline = time.monotonic() + _EVENT_SECONDS
        with suppress(OSError):  # a file, or a closed pipe: neither makes a read wait
            while not _winapi.PeekNamedPipe(msvcrt.get_osfhandle(source))[0]:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.005)
        return True
    import select

    return bool(select.select([source], [], [], _EVENT_SECONDS)[0])


def parse(data: bytes) -> Event:
    """What the client sent. A hook still answers when that is missing or garbled."""
    try:
        # On Windows, each shell on the way may add a byte order mark.
        event = json.loads(salvage(data).lstrip("\ufeff"))
    except (ValueError, RecursionError):
        return {}
    return event if isinstance(event, dict) else {}


def text(holder: object, *keys: str) -> str:
    """The first of these keys that holds text."""
    values = [holder.get(key) for key in keys] if isinstance(holder, dict) else []
    return next((value for value in values if value and isinstance(value, str)), "")


def run(event: Event) -> str:
    """The run's id. A subagent in Copilot CLI has a session of its own, but the same run."""
    return text(event, "parent_agent_id", "session_id", "conversation_id", "sessionId")


def subagent(event: Event) -> str:
    return text(event, "agent_id", "agentId")


def sender(client: str, event: Event) -> str:
    """The client that runs this hook, which need not be the one that it was written for."""
    if client == "claude" and event.keys() & {"cursor_version", "workspace_roots"}:
        return "cursor"
    # Claude Code sends no time. The variable alone may come from a Copilot that started it.
    if client in ("claude", "vscode", "copilot") and "timestamp" in event:
        return "copilot" if os.environ.get("COPILOT_CLI") else "vscode"
    return client


def question(client: str, moment: str, event: Event) -> Question:
    tool, given = text(event, "tool_name").lower(), event.get("tool_input")
    if moment == PROMPT:
        return Question(prompt=_prompt(event), error=_background_error(text(event, "prompt")))
    if tool == DELEGATING:
        return Question(subagent=moment == SUBAGENT, delegated=text(given, "prompt") or tool)
    if moment == SUBAGENT:
        return Question(subagent=True)
    here, error = os.path.join(text(event, "cwd"), text(given, "workdir", "dir_path")), ""
    if moment == GUARD:
        return Question(action=_action(tool, os.path.abspath(here), given))
    if tool in _FILE_TOOLS:
        touched = _touched_by_tool(here, given)
        ran = _call(event) if tool in _EDITORS else None
    elif tool in _SHELLS:
        command = text(given, "command")
        touched = _touched_by_command(os.path.abspath(here), command)
        said, code = ("", None) if event.get("is_interrupt") else _outcome(client, event)
        error = _if_failed(command, said, code)
        is_background = isinstance(given, dict) and given.get("run_in_background")
        has_ended = command and not (event.get("is_interrupt") or is_background)
        ran = _call(event, command, code, said) if has_ended else None
    else:
        return Question()
    lines: dict[str, list[range]] = {}
    for path, spans in touched:
        lines.setdefault(os.path.normpath(path), []).extend(spans)
        if len(lines) == _MOST_FILES:
            break
    known = {path: spans for path, spans in lines.items() if spans}
    by_shell = bool(lines) and tool in _SHELLS
    return Question("", tuple(lines), error, lines=known, by_shell=by_shell, ran=ran)


def _call(event: Event, command: str = "", code: int | None = None, said: str = "") -> Any:
    from passdown.services.lessons.mistakes import Call

    now = time.time()
    id = text(event, "tool_use_id") or str(event.get("timestamp") or now)
    said = re.sub(shell.EXIT_CODE, "", said) if code else said
    return Call(run(event)[:200], id[:200], now, command, "", code, said) if run(event) else None


def _action(tool: str, here: str, given: object) -> Any:
    """Read what a tool is about to do, if it runs a command or edits."""
    from passdown.store.index.actions import Action, Edit

    began, command = time.time_ns(), text(given, "command") if tool in _SHELLS else ""
    by_shell = _edits_by_command(here, command) if "*** " in command else ()
    found = _edits_by_tool(here, given) if tool in _EDITORS else by_shell
    edits = [Edit(*each) for each in found]
    return Action(command, edits, began, here) if command or edits else None


def _prompt(event: Event) -> str:
    """What the person typed, without what an editor or the client added, or our own words."""
    prompt = text(event, "prompt").rpartition(BRIEFING_END)[2]
    if prompt.lstrip().startswith("<hook_context>"):
        prompt = prompt.rpartition("</hook_context>")[2]
    if prompt.lstrip().startswith(("# Context from my IDE", "# Files mentioned by the user")):
        prompt = prompt.rpartition("## My request for Codex:")[2]
    if "<" in prompt or "[" in prompt:
        prompt = re.sub(_NOT_TYPED, "", prompt)
    return "" if REMINDER_END in prompt else prompt.strip()


def _background_error(prompt: str) -> str:
    """The output of a command that failed in the background, from Claude Code's notice of it."""
    if not prompt.lstrip().startswith("<task-notification>"):
        return ""
    notice = dict(re.findall(r"<([\w-]+)>([^<]*)</", prompt))
    said = _content(notice.get("output-file", ""), _MOST_SAVED)
    return _if_failed("", said, int(notice.get("status") == "failed"))


def _outcome(client: str, event: Event) -> tuple[str, int | None]:
    """Find what a command printed, and its exit code if the client gives one."""
    result = event.get("tool_response") or event.get("tool_result") or event.get("tool_output")
    if isinstance(result, str) and "tool_output" in event:  # Cursor's is JSON inside a string
        result = parse(result.encode(errors="replace")) or result
    result = result.get("task", result) if isinstance(result, dict) else {"output": result}
    refusal = text(event, "error", "error_message")
    keys = ("llmContent", "text_result_for_llm", "output", "stdout", "stderr")
    said = refusal or "\n".join(filter(None, (text(result, key) for key in keys)))
    code = result.get("exitCode") if isinstance(result, dict) else None
    if refusal:
        code = 1
    elif client == "codex":
        code = _codex_exit_code(event)
    elif code is None and client == "claude" and text(result, "stdout", "stderr"):
        code = 0  # or it would have sent another event
    elif code is None:
        stated = re.findall(shell.EXIT_CODE, said) if "code" in said.lower() else []
        code = int(stated[-1]) if stated else 0 if client == "gemini" else None
    saved = text(result, "persistedOutputPath")
    if said.startswith("Output too large"):  # Copilot's
        saved = said.partition("Saved to: ")[2].partition("\n")[0].strip()
    # Gemini's `returnDisplay` is the output without its wrapping.
    said = _content(saved, _MOST_SAVED) or text(result, "returnDisplay") or said
    return said, code


def _if_failed(command: str, said: str, code: int | None) -> str:
    """A long output starts with its reason and its end, since a search takes the first words."""
    if not (why := shell.failure(command, said, code)):
        return ""
    said = re.sub(shell.EXIT_CODE, "", said).strip()
    if len(said) < 4 * _EXCERPT:
        return said
    before, _, after = said.rpartition(why)
    return "\n".join([why, said[-_EXCERPT:], before[-_EXCERPT:], after[:_EXCERPT], said])


def _codex_exit_code(event: Event) -> int | None:
    """Find the exit code in Codex's transcript, since its event has none."""
    call = text(event, "tool_use_id")
    records = _content(text(event, "transcript_path"), 1 << 18) if call else ""
    for line in records.split("\n"):
        if call in line and '"exit_code"' in line:
            with suppress(KeyError, TypeError, ValueError):
                if (item := parse(line.encode())["payload"]["item"])["id"] == call:
                    return int(item["exit_code"])
    return None


# The files that a tool reads or edits, with the lines or the text that it shows


def _content(path: str, most: int = limits.MARKDOWN_BYTES) -> str:
    """Read up to `most` bytes from a file's end. Anything but a regular file is empty."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                file.seek(max(os.path.getsize(path) - most, 0))
                return salvage(file.read(most)).replace("\r\n", "\n")
    return ""


def _touched_by_tool(folder: str, given: Any) -> Touched:
    """List what a tool for files touches, from its arguments."""
    for path, part in _parts(folder, given):
        if path:  # the old text comes first, since once the edit is made it is no longer found
            sides = [text(part, key) for key in (*_OLD_KEYS, *_NEW_KEYS)]
            yield path, _lines_read(part) or _holding(path, sides)
        yield from _patched(folder, text(part, *_PATCH_KEYS))


def _edits_by_tool(folder: str, given: Any) -> Edits:
    """List the edits that a tool is about to make, from its arguments."""
    for path, part in _parts(folder, given):
        if path and any(isinstance(part.get(key), str) for key in _WHOLE_KEYS):
            yield path, _replaced(path, part), text(part, *_WHOLE_KEYS)
        elif path:
            yield path, text(part, *_OLD_KEYS), text(part, *_NEW_KEYS)
        else:
            yield from _patch_edits(folder, text(part, *_PATCH_KEYS))


def _edits_by_command(folder: str, command: str) -> Edits:
    """List the edits of a patch that a command applies, and does not merely print or save."""
    applying = (led_to for led_to, call, _ in _shell_calls(folder, command) if call[0] in _PATCHERS)
    return _patch_edits(at, command) if (at := next(applying, "")) else iter(())


def _parts(folder: str, given: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Split a tool's arguments into single edits. Give each one's path and values."""
    given = given if isinstance(given, dict) else {"input": given}
    several = given.get("replacements") or given.get("edits")
    for each in several if isinstance(several, list) else [given]:
        part = given | each if isinstance(each, dict) else {}
        yield (name := text(part, *_PATH_KEYS)) and os.path.join(folder, name), part


def _replaced(path: str, part: dict[str, Any]) -> str:
    """Read the text that a write replaces: a whole file, or one cell of a notebook."""
    if not isinstance(part.get("new_source"), str):
        return _content(path)
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        for cell in json.loads(_content(path))["cells"]:
            if cell.get("id") == text(part, "cell_id") and part.get("edit_mode") != "insert":
                return "".join(cell["source"])
    return ""


def _touched_by_command(folder: str, command: str) -> Touched:
    """List the files that a shell command names."""
    for led_to, call, following in _shell_calls(folder, command):
        if call[0] not in ("echo", "printf", "ls"):
            paths = (os.path.join(led_to, word) for word in call)
            cutting = following if call[0] in ("cat", "nl") else call
            yield from ((path, _lines_cut(cutting)) for path in paths if os.path.isfile(path))
    if "*** " in command:
        yield from _patched(folder, command)


def _shell_calls(folder: str, command: str) -> Iterator[tuple[str, list[str], list[str]]]:
    """Give each call, with the folder that a `cd` led to and the call that it is piped into."""
    for calls in shell.pipelines(command):
        for call, following in zip(calls, [*calls[1:], [""]], strict=True):
            if call[0] == "cd":  # the event's folder may already be the new one
                paths = [os.path.join(folder, word) for word in call[1:]]
                folder = next(filter(os.path.isdir, paths), folder)
            elif call[0] in ("bash", "sh", "zsh") and call[1:2] in (["-c"], ["-lc"]):
                yield from _shell_calls(folder, "".join(call[2:3]))
            else:
                yield folder, call, following


def _lines_read(given: dict[str, Any]) -> list[range]:
    if isinstance(pair := given.get("view_range"), list):
        given = dict(zip(("start_line", "end_line"), pair, strict=False))
    numbers = {key: value for key, value in given.items() if type(value) is int and value > 0}
    first = numbers.get("offset") or numbers.get("start_line") or numbers.get("startLine") or 1
    last = numbers.get("end_line") or numbers.get("endLine") or _END
    last = first + numbers["limit"] - 1 if "limit" in numbers else last
    return [range(first, last + 1)] if (first, last) != (1, _END) else []


def _lines_cut(call: list[str]) -> list[range]:
    """List the lines that a call of `sed` or `head` picks."""
    if call[0] == "head" and (size := re.search(r" -(?:n ?)?(\d{1,9})\b", " ".join(call))):
        return [range(1, int(size[1]) + 1)]
    spans = [span for word in call if call[0] == "sed" for span in re.findall(_SED_LINES, word)]
    return [range(int(a), (_END if b == "$" else int(b or a)) + 1) for a, b in spans]


def _holding(path: str, texts: list[str]) -> list[range]:
    """List the lines of the first of these texts that stands just once in the file."""
    whole = _content(path) if any(texts) else ""
    for side in (each.replace("\r\n", "\n").removesuffix("\n") for each in texts):
        if side and whole.count(side) == 1:
            first = whole.count("\n", 0, whole.find(side)) + 1
            return [range(first, first + side.count("\n") + 1)]
    return []


def _patch_files(folder: str, patch: str) -> Iterator[tuple[str, str]]:
    _, *parts = re.split(_PATCHED, patch)
    paths = (os.path.join(folder, name.strip()) for name in parts[::2])
    return zip(paths, parts[1::2], strict=True)


def _patch_edits(folder: str, patch: str) -> Edits:
    for path, changes in _patch_files(folder, patch):
        lines = changes.partition("\n*** End Patch")[0].splitlines()
        gone, new = ("\n".join(line[1:] for line in lines if line[:1] == mark) for mark in "-+")
        yield path, gone, new


def _patched(folder: str, patch: str) -> Touched:
    for path, changes in _patch_files(folder, patch):
        yield path, []
        for hunk in changes.split("\n@@")[:20]:
            lines = [line or " " for line in hunk.splitlines()[1:] if not line.startswith("***")]
            marks = "".join(line[0] for line in lines)
            before, after = (len(marks) - len(rest) for rest in (marks.lstrip(), marks.rstrip()))
            sides = ["\n".join(s[1:] for s in lines if s[0] != gone) for gone in "-+"]
            yield path, [r[before : len(r) - after] or r for r in _holding(path, sides)]


# Which checkout the event is about, and whose hooks answer there


def folder(client: str, event: Event) -> str:
    """Where to open the memory: the run's project, or the worktree of it that the agent entered.

    The agent may have changed into a nested repository, and an editor may have several roots.
    """
    working = _folders(text(event, "cwd"))
    project = _folders(os.environ.get(PROTOCOLS[client].project_variable))
    listed = event.get("workspace_roots")
    roots = _folders(*listed) if isinstance(listed, list) else []
    roots.sort(key=lambda root: not os.path.samefile(root, "."))
    above = [root for start in working for root in _enclosing(start)]
    if project and _uses_passdown(client, home := find_root(project[0], ())):
        return next(filter(Git(home).shares_repository, above), project[0])
    named = [*working, *roots]
    used = [start for start in named if _uses_passdown(client, find_root(start, ()))]
    wired = [root for root in above if _speaker(client, root)]
    return [*used, *wired, *named, "."][0]


def is_echo(hook: str, client: str, moment: str, start: str) -> bool:
    """Whether a client runs another's hook, in a project where it has a better one to listen to."""
    return hook != client and _speaker(client, find_root(start, ()), moment) not in ("", hook)


def _speaker(client: str, root: str, moment: str = "") -> str:
    """Of the clients whose hooks this one runs, the first that is set up here."""
    for name in (client, *PROTOCOLS[client].also_runs):
        if sign(name, moment) in Tree(root).text(PROTOCOLS[name].file, follow=True):
            return name
    return ""


def _uses_passdown(client: str, root: str) -> bool:
    return os.path.isdir(os.path.join(root, STATE)) or bool(_speaker(client, root))


def _folders(*named: object) -> list[str]:
    return [name for name in named if isinstance(name, str) and os.path.isdir(name)]


def _enclosing(start: str) -> Iterator[str]:
    """The worktrees that hold a folder, from the nearest outwards."""
    while Git(root := find_root(start, ())).present:
        yield root
        if (start := os.path.dirname(root)) == root:
            return
