"""Read the calls in agent clients' transcripts, a line at a time.

The formats are internal and change, so a record that is unknown or torn is skipped.
"""

import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from passdown.formats import shell
from passdown.formats.problems import NotFoundError, UsageError
from passdown.formats.text import count
from passdown.services.lessons.mistakes import Call, Scratch
from passdown.store.store import Store

# The variable that moves a client's folder, that folder, and its transcripts.
_PLACES = (
    ("CLAUDE_CONFIG_DIR", "~/.claude", "projects/**/*.jsonl"),
    ("CODEX_HOME", "~/.codex", "*sessions/**/*.jsonl"),
    ("GEMINI_CLI_HOME", "~", ".gemini/tmp/*/chats/**/*.jsonl"),
    ("COPILOT_HOME", "~/.copilot", "session-state/*/events.jsonl"),
)
_LONGEST = 8 << 20  # bytes in a record
_EDITS = {"edit", "write", "multiedit", "create", "replace", "write_file", "apply_patch"}
_EXIT_CODE = re.compile(shell.EXIT_CODE)
_STILL_RUNNING = re.compile(r"(?m)^Process running with session ID (\d+)")
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError)


def read(store: Store, past: bool | str) -> Scratch:
    """Take in the calls of this project's transcripts, or of those at the path that `past` is."""
    ledger, taken = Scratch(store.tree, in_memory=True), set[int]()
    chosen = _of_project(store, past if isinstance(past, str) else None)
    with ledger.together():
        for transcript in store.progress(chosen, "Reading transcripts"):
            for call in transcript.calls():
                # A resumed run repeats records, and Codex and Gemini write a call twice.
                names = {hash((call.id, call.time)), hash((call.id, call.run))}
                if taken.isdisjoint(names):
                    ledger.add(call)
                taken |= names
    return ledger


def _of_project(store: Store, path: str | None) -> list["Transcript"]:
    """Choose this project's transcripts, and say how many they are.

    A path with none is taken for a copy from elsewhere, unless it mixes this machine's projects.
    """
    if path and not os.path.exists(path):
        raise NotFoundError(f"there is no {path}", "Name a transcript, or a folder of them.")
    roots = [store.tree.root, *store.git.other_worktrees()]
    found = (Transcript(file) for file in _files(path) if file.is_file())
    every = [transcript for transcript in found if transcript.is_known]
    if path and not (every or os.path.isdir(path)):
        hint = "Name a .jsonl file as Claude Code, Codex, Gemini or Copilot CLI wrote it."
        raise UsageError(f"{path} is no transcript: no run or call can be read in it", hint)
    folders = {t.folder: Path(os.path.realpath(t.folder)) for t in every if t.folder}
    chosen = [t for t in every if t.folder and any(map(folders[t.folder].is_relative_to, roots))]
    local = [folder for folder in folders.values() if os.path.exists(folder / ".git")]
    is_mixed = local and not any(all(f.is_relative_to(r) for f in folders.values()) for r in local)
    if path and not (chosen or is_mixed):
        chosen = every
    others = f", and left out {len(every) - len(chosen):,} of other projects" * (every != chosen)
    store.notices.append(f"Read {count(len(chosen), 'transcript')}{others}.")
    return chosen


def _files(path: str | None) -> list[Path]:
    """List the transcripts under a path, or else those of every client."""
    if path:
        return sorted(Path(path).rglob("*.jsonl")) if os.path.isdir(path) else [Path(path)]
    homes = ((Path(os.environ.get(name) or usual), glob) for name, usual, glob in _PLACES)
    return sorted(file for home, glob in homes for file in home.expanduser().glob(glob))


class Transcript:
    """One file. Each client's method takes the records that it knows."""

    def __init__(self, file: Path) -> None:
        self._file, self._run, self._time = file, str(file), 0.0
        self._begun: dict[str, str] = {}  # the commands that have no result yet
        self._polled: dict[str, str] = {}  # the call that each of Codex's polls is about
        self.folder = ""  # where the run began
        for _ in zip(range(100), self._records(), strict=False):
            if self.folder:
                return
        for marker in (parent / ".project_root" for parent in file.parents[1:3]):  # Gemini's
            with suppress(OSError, ValueError):
                self.folder = marker.read_text(encoding="utf-8").strip()

    @property
    def is_known(self) -> bool:
        """Whether it says where a run began, names one, or has a call."""
        is_named = self.folder or self._run != str(self._file)
        return bool(is_named) or any(Transcript(self._file).calls())

    def calls(self) -> Iterator[Call]:
        for record in self._records():
            for client in (self._claude, self._codex, self._gemini, self._copilot):
                with suppress(*_MISSHAPEN):
                    yield from client(record)

    def _records(self) -> Iterator[Any]:
        with suppress(OSError), open(self._file, "rb") as stream:
            for line in iter(partial(stream.readline, _LONGEST), b""):
                with suppress(*_MISSHAPEN):
                    self._take_header(record := json.loads(line.decode("utf-8-sig", "replace")))
                    yield record

    def _take_header(self, record: Any) -> None:
        header, run = record, record.get("sessionId")
        if record.get("type") == "session_meta":
            header = record["payload"]
            run = header.get("session_id") or header.get("id")
        elif record.get("type") == "session.start":
            header, run = record["data"].get("context", {}), record["data"].get("sessionId")
        self._run, self.folder = str(run or self._run), self.folder or str(header.get("cwd") or "")
        with suppress(*_MISSHAPEN):
            self._time = datetime.fromisoformat(record["timestamp"]).timestamp()

    def _begin(self, tool: str, id: str, command: object) -> Iterator[Call]:
        if tool.lower() in _EDITS:
            yield Call(self._run, id, self._time)
        elif command and isinstance(command, str):
            self._begun[id] = command

    def _end(self, id: str, output: str, code: int | None = None) -> Iterator[Call]:
        if code is None and (stated := _EXIT_CODE.findall(f"{output[:300]}\n{output[-300:]}")):
            code = int(stated[-1])
        if code is not None and (command := self._begun.pop(id, "")):
            said = _EXIT_CODE.sub("", output[-30_000:]).strip()
            yield Call(self._run, str(id), self._time, command, self.folder, code, said)

    def _claude(self, record: Any) -> Iterator[Call]:
        if record["type"] == "progress":  # older versions keep a subagent's records here
            record = record["data"]["message"]
        for block in record["message"]["content"]:
            if block["type"] == "tool_use":
                is_shell = block["name"] == "Bash" and not block["input"].get("run_in_background")
                command = is_shell and block["input"]["command"]
                yield from self._begin(block["name"], block["id"], command)
            elif block["type"] == "tool_result" and block["tool_use_id"] in self._begun:
                said = block.get("content") or ""
                said = said if isinstance(said, str) else "\n".join(b.get("text", "") for b in said)
                code = None if block.get("is_error") else 0  # an error that states none is a denial
                yield from self._end(block["tool_use_id"], said, code)

    def _codex(self, record: Any) -> Iterator[Call]:
        payload = record["payload"]
        id, item = payload.get("call_id"), payload.get("item", {})
        if "completed" in payload["type"] and item["type"] in ("CommandExecution", "FileChange"):
            tool = "edit" if item["type"] == "FileChange" else ""
            yield from self._begin(tool, item["id"], item.get("command", [""])[-1])
            yield from self._end(item["id"], item["aggregated_output"], int(item["exit_code"]))
        elif payload["type"] in ("function_call", "custom_tool_call"):
            given = json.loads(payload.get("arguments", "{}"))
            self._polled[id] = self._polled.get(str(given.get("session_id")), id)
            yield from self._begin(payload["name"], id, given.get("cmd"))
        elif payload["type"] == "function_call_output":
            header, _, said = payload["output"].partition("Output:\n")
            id = self._polled.pop(id, id)
            if running := _STILL_RUNNING.search(header):
                self._polled[running[1]] = id
            elif stated := _EXIT_CODE.search(header):
                yield from self._end(id, said, int(stated[1]))

    def _gemini(self, record: Any) -> Iterator[Call]:
        for call in (call for call in record["toolCalls"] if call.get("status") == "success"):
            yield from self._begin(call["name"], call["id"], call["args"].get("command"))
            said = call["result"][0]["functionResponse"]["response"]["output"]
            said = re.sub(
                r"(?m)^(</?untrusted_context>|Output: (\(empty\))?|Process Group.*)", "", said
            )
            yield from self._end(call["id"], said, None if _EXIT_CODE.search(said) else 0)

    def _copilot(self, record: Any) -> Iterator[Call]:
        data = record["data"]
        if record["type"] == "tool.execution_start":
            command = data["toolName"] == "bash" and data["arguments"]["command"]
            yield from self._begin(data["toolName"], data["toolCallId"], command)
        elif record["type"] == "tool.execution_complete":
            code = data.get("shellExecution", {}).get("exitCode")
            yield from self._end(data["toolCallId"], data["result"]["content"], code)
