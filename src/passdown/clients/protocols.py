"""Each client's hooks as one table: which event is which moment, and the shape of a reply.

Set-up writes its entries from this table, and the hooks answer by it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

START, STOP, GUARD = "start", "stop", "guard"
PROMPT, TOOL, SUBAGENT = RECALLING = ("prompt", "tool", "subagent")
MID_RUN = (*RECALLING, GUARD)

Event = dict[str, Any]


class Moment(NamedTuple):
    """An event that runs a hook. After a `TOOL`, its files and its failure are both looked up."""

    name: str
    event: str
    matcher: str = ""
    earlier: str = ""  # the matcher that a release wrote, which set-up replaces


class Protocol(NamedTuple):
    file: str  # where the project keeps its hooks
    cap: int  # the bytes of context that arrive whole; the least, where none is known
    context: str  # the reply's key for them
    moments: Sequence[Moment]
    project_variable: str = ""
    also_runs: Sequence[str] = ()  # other clients whose hooks it loads


_NESTED, _FLAT, _CURSOR = "hookSpecificOutput", "additionalContext", "additional_context"
_CLAUDE_FILES, _COPILOT_TOOLS = "Read|Edit|Write|NotebookEdit", "Read|Edit|Write|Bash"
DELEGATING = "invoke_agent"  # Gemini's tool, whose start and end alone show a subagent
_CODEX = "Bash|apply_patch"
_COPILOT_WAITS = "read_bash|read_powershell"
_GEMINI_ACTS = "write_file|replace|run_shell_command"
_GEMINI_TOOLS = f"read_file|{_GEMINI_ACTS}"
_USUAL = (
    Moment(START, "SessionStart"),
    Moment(STOP, "Stop"),
    Moment(PROMPT, "UserPromptSubmit"),
    Moment(SUBAGENT, "SubagentStart"),
)
_EVERY_TOOL = (Moment(TOOL, "PostToolUse"), Moment(GUARD, "PreToolUse"))
# Only a denial reaches the model before a tool runs. So guards come before it, and recall after.
PROTOCOLS = {
    "claude": Protocol(
        ".claude/settings.json",
        10_000,
        _NESTED,
        [
            *_USUAL,
            Moment(
                TOOL, "PostToolUse", f"{_CLAUDE_FILES}|Bash|PowerShell|TaskOutput", _CLAUDE_FILES
            ),
            Moment(TOOL, "PostToolUseFailure", "Bash|PowerShell"),
            Moment(GUARD, "PreToolUse", "Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell"),
        ],
        "CLAUDE_PROJECT_DIR",
    ),
    "codex": Protocol(
        ".codex/hooks.json",
        9_900,
        _NESTED,
        [*_USUAL, Moment(TOOL, "PostToolUse", _CODEX), Moment(GUARD, "PreToolUse", _CODEX)],
    ),
    "gemini": Protocol(
        ".gemini/settings.json",
        50_000,
        _NESTED,
        [
            Moment(START, "SessionStart"),
            Moment(STOP, "AfterAgent"),
            Moment(START, "PreCompress", "manual"),
            Moment(START, "BeforeAgent"),
            Moment(PROMPT, "BeforeAgent"),
            Moment(SUBAGENT, "BeforeTool", DELEGATING),
            Moment(TOOL, "AfterTool", f"{_GEMINI_TOOLS}|{DELEGATING}", _GEMINI_TOOLS),
            Moment(GUARD, "BeforeTool", _GEMINI_ACTS),
        ],
        "GEMINI_PROJECT_DIR",
    ),
    "cursor": Protocol(
        ".cursor/hooks.json",
        9_900,
        _CURSOR,
        [
            Moment(START, "sessionStart"),
            Moment(STOP, "stop"),
            Moment(PROMPT, "beforeSubmitPrompt"),
            Moment(TOOL, "postToolUse", "Read|Write|Shell"),
            Moment(TOOL, "postToolUseFailure", "Shell"),
            Moment(GUARD, "preToolUse", "Write|Delete|Shell"),
        ],
        "CURSOR_PROJECT_DIR",
        ["claude"],
    ),
    "vscode": Protocol(
        ".github/hooks/passdown-vscode.json",
        9_900,
        _NESTED,
        [*_USUAL, *_EVERY_TOOL],  # it ignores matchers
        also_runs=["copilot", "claude"],
    ),
    "copilot": Protocol(
        ".github/hooks/passdown-copilot.json",
        9_900,
        _FLAT,
        [
            *_USUAL,
            Moment(TOOL, "PostToolUse", f"{_COPILOT_TOOLS}|{_COPILOT_WAITS}", _COPILOT_TOOLS),
            Moment(GUARD, "PreToolUse", "Edit|Write|Bash"),
        ],
        "COPILOT_PROJECT_DIR",
        ["vscode", "claude"],
    ),
    # Our plugin makes these events from OpenCode's own.
    "opencode": Protocol(
        ".opencode/plugins/passdown.js",
        9_900,
        _FLAT,
        [*(moment for moment in _USUAL if moment.name != STOP), *_EVERY_TOOL],
    ),
}


def arguments(client: str, moment: str) -> list[str]:
    """What follows `passdown` in a hook's command."""
    flags = {START: [], STOP: ["--stop"]}.get(moment, ["--at", moment])
    return ["prime", "--hook", client, *flags]


def sign(client: str, moment: str) -> str:
    """Give the text that shows a client's settings to answer a moment. Older ones lack guards."""
    return f"--hook {client}" + f" --at {GUARD}" * (moment == GUARD)


def as_meant(words: Sequence[str]) -> Sequence[str]:
    """Drop the `; exit 0` that ends a hook's command, which cmd.exe hands over as arguments.

    No way to ignore a failure is common to sh, cmd.exe and PowerShell 5, and one file serves all.
    """
    is_hook = "prime" in words and "--hook" in words and "--" not in words
    if not (is_hook and [*words[-2:]] == ["exit", "0"] and words[-3].endswith(";")):
        return words
    return [*words[:-3], *filter(None, [words[-3].removesuffix(";")])]


def entry(client: str, moment: Moment, *, plugin: bool = False) -> dict[str, Any]:
    """One item of the list under the moment's event, in the client's settings."""
    command = " ".join(["passdown", *arguments(client, moment.name)]) + " --plugin" * plugin
    # A missing or older `passdown` must not pass for a refusal. Gemini takes any failure for one.
    if plugin or moment.name in MID_RUN or client in ("gemini", "vscode", "copilot"):
        command += "; exit 0"
    matcher = {"matcher": moment.matcher} if moment.matcher else {}
    if client == "cursor":
        return {"command": command} | matcher
    timeout = (10 if moment.name in MID_RUN else 60) * (1000 if client == "gemini" else 1)
    hook = {"type": "command", "command": command, "timeout": timeout}
    return matcher | (hook if client in ("vscode", "copilot") else {"hooks": [hook]})


def context_reply(client: str, event: str, text: str) -> Event:
    """The reply that adds text to what the model reads."""
    key = PROTOCOLS[client].context
    if key == _NESTED:
        return {key: {"hookEventName": event, _FLAT: text}}
    return ({"continue": True} if event == "beforeSubmitPrompt" else {}) | {key: text}


def deny_reply(client: str, reason: str) -> Event:
    """The reply that stops a tool's call. None allows one, as that skips the user's own prompt."""
    if client == "cursor":
        return {"permission": "deny", "agent_message": reason, "user_message": reason}
    if client == "gemini":
        return {"decision": "deny", "reason": reason}
    denial = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {_NESTED: {"hookEventName": "PreToolUse"} | denial}


def stop_reply(client: str, reason: str) -> Event:
    """The reply that gives a run one more turn."""
    if client == "cursor":
        return {"followup_message": reason}
    decision = {"decision": "deny" if client == "gemini" else "block", "reason": reason}
    return {_NESTED: {"hookEventName": "Stop"} | decision} if client == "vscode" else decision
