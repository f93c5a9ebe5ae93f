"""What each client needs, as declarations. Nothing here holds an absolute path or a token."""

import contextlib
import os
import re
import shutil
from collections.abc import Callable, Iterator, Sequence
from importlib.resources import files
from typing import NamedTuple

from passdown.clients import protocols
from passdown.clients.config_edits import (
    AGENTS,
    Addition,
    Block,
    ContextFile,
    Hook,
    Plugin,
    Server,
    Values,
    Version,
    settings_of,
)
from passdown.clients.protocols import PROTOCOLS, arguments
from passdown.formats import json_text
from passdown.formats.document import Document
from passdown.formats.problems import NotFoundError, PassdownError, Problem, error, warning
from passdown.services.recall.client_rule_files import CODEX_DOC_BYTES
from passdown.store.change import Change
from passdown.worktree.tree import Tree

START = {"command": "passdown", "args": ["mcp"]}
# Editors do not start servers in the project's folder.
_IN_WORKSPACE = {"command": "passdown", "args": ["mcp", "-C", "${workspaceFolder}"]}
# All that choose a folder, a host or a feature. Tokens are the user's to add.
_OWN = ("HOME", "AUTHOR", "RUN", "READ_ONLY", "SEMANTIC", "MODEL", "CORPUS")
_VARIABLES = [f"PASSDOWN_{name}" for name in _OWN]
_VARIABLES += ["XDG_DATA_HOME", "XDG_CACHE_HOME", "GITHUB_API_URL", "HF_HOME"]
SKILL_HEAD = """\
---
name: passdown
description: Read and write this project's memory with Passdown. Use it to look up an earlier \
decision, to keep a fact that later runs will need, to replace one that has changed, and to hand \
off before ending a run that changed the repository.
---
"""
_STDIO = {"type": "stdio", **START}
# Codex gives an optional server a second to start, and hands it only the variables named.
_FOR_CODEX = START | {"required": True, "startup_timeout_sec": 30, "env_vars": _VARIABLES}


class ClientFile(NamedTuple):
    """One file of a client, and what set-up adds to it."""

    path: str
    additions: Sequence[Addition]
    optional: bool = False  # the client works without it

    def holds_ours(self, document: Document) -> bool:
        """Tell whether set-up wrote to it. A version or a listed name may be the user's own."""
        telling = (a for a in self.additions if not isinstance(a, Version | ContextFile))
        return any(addition.is_in(document) for addition in telling)

    def added(self, document: Document, left_out: Sequence[str], notices: list[str]) -> Document:
        for addition in self.additions:
            has_entry = isinstance(addition, Server) and addition.found(document)
            if has_entry and not addition.is_in(document):
                notices.append(f"Replaced a passdown entry in {self.path} that ran no server.")
            if isinstance(addition, Plugin):
                addition = plugin(left_out)
            unwanted = isinstance(addition, Hook) and addition.moment.name in left_out
            document = addition.removed(document) if unwanted else addition.added(document)
        return document

    def removed(self, document: Document, original: Document | None) -> Document | None:
        """Give what is left, if anything. `original` is the file before set-up, where known."""
        for addition in reversed(self.additions):
            the_users = isinstance(addition, ContextFile) and original and addition.is_in(original)
            if not the_users:
                document = addition.removed(document)
        if "".join(document.text.split()) in ("", "{}"):
            return None
        if not document.path.endswith((".md", ".js")):
            settings_of(document)  # raises rather than leave settings that cannot be read
        return document

    def problems(self, tree: Tree, name: str) -> Iterator[Problem]:
        document, mend = read(tree, self.path), f"Run `passdown setup {name}`."
        if self.optional and not document.data:
            yield warning(self.path, 1, "setup", f"{name} has no hooks", mend)
            return
        for addition in self.additions:
            if not addition.is_in(document):  # of the hooks, only the start's is needed
                if not isinstance(addition, Hook) or addition.moment.name == protocols.START:
                    yield error(self.path, 1, "setup", f"{name} lacks {addition.what}", mend)
            elif isinstance(addition, Server):
                for message, hint in addition.faults(document):
                    yield error(self.path, 1, "setup", message, hint)


class Client(NamedTuple):
    """An agent client. `signs` are paths that show it in use. Its user must still give `trust`."""

    programs: Sequence[str]
    signs: Sequence[str]
    files: Callable[[Tree], Sequence[ClientFile]]
    trust: str
    doubts: Callable[[Tree], Iterator[Problem]] = lambda _: iter(())

    def is_in_use(self, tree: Tree) -> bool:
        return any(map(tree.exists, self.signs)) or any(map(shutil.which, self.programs))

    def is_connected(self, tree: Tree) -> bool:
        with contextlib.suppress(PassdownError):
            for file in self.files(tree):
                with contextlib.suppress(PassdownError):
                    if file.holds_ours(read(tree, file.path)):
                        return True
        return False


def real_path(tree: Tree, path: str) -> str:
    """Resolve a path. Settings are often symlinks, which must stay in the repository."""
    try:
        return tree.resolve(path)
    except NotFoundError:
        message = f"a symlink leads {path} away from the repository's files"
        raise NotFoundError(message, "Replace the link with a real file or folder.") from None


def read(source: Tree | Change, path: str) -> Document:
    """Read the file that a path leads to. A missing one is empty."""
    real = real_path(source if isinstance(source, Tree) else source.store.tree, path)
    return source.read(real) or Document(real, b"")


def _first(tree: Tree, *paths: str, ours: bytes = b"") -> str:
    """Pick the first file that exists. One that set-up marked with `ours` comes before all."""
    present = [path for path in paths if tree.exists(path)]
    marked = [path for path in present if present[1:] and ours and ours in read(tree, path).data]
    return [*marked, *present, *paths][0]


def _server(path: str, table: str, entry: Values) -> ClientFile:
    return ClientFile(path, [Server(table, entry)])


def _hooks(client: str, *others: Addition) -> ClientFile:
    hooks = (Hook(client, moment) for moment in PROTOCOLS[client].moments)
    return ClientFile(PROTOCOLS[client].file, [*others, *hooks])


def plugin(left_out: Sequence[str] = ()) -> Plugin:
    """Return OpenCode's plugin, with its part of the table of hooks."""
    rows = "".join(
        f'  {moment.event}: "{" ".join(arguments("opencode", moment.name))}",\n'
        for moment in PROTOCOLS["opencode"].moments
        if moment.name not in left_out
    )
    code = files(__package__).joinpath("plugin.js").read_text("utf-8")
    return Plugin(code.replace("HOOKS = {}", f"HOOKS = {{\n{rows}}}"))


def skill() -> str:
    return files(__package__).joinpath("skill.md").read_text("utf-8").strip()


def _claude(tree: Tree) -> list[ClientFile]:
    found = [_server(".mcp.json", "mcpServers", _STDIO), _hooks("claude")]
    skill_block = Block("the skill", "skill", skill(), SKILL_HEAD)
    found.append(ClientFile(".claude/skills/passdown/SKILL.md", [skill_block]))
    # Any CLAUDE.md, even one user's CLAUDE.local.md, stops it from reading AGENTS.md by itself.
    path = _first(tree, "CLAUDE.md", ".claude/CLAUDE.md", ours=b"passdown:import:start")
    page = read(tree, path)
    pointer = Block("the import of AGENTS.md", "import", f"@{'../' * page.path.count('/')}{AGENTS}")
    imported = re.search(r"(?m)^@(\.\.?/)?AGENTS\.md\s*$", pointer.removed(page).text)
    if page.path != real_path(tree, AGENTS) and (not imported or pointer.is_in(page)):
        found.append(ClientFile(path, [pointer]))
    return found


def _claude_doubts(tree: Tree) -> Iterator[Problem]:
    for path in (".claude/settings.json", ".claude/settings.local.json"):
        values = settings_of(read(tree, path))
        if values.get("disableAllHooks"):
            yield warning(path, 1, "setup", "all hooks are off", "Take out `disableAllHooks`.")
        declined = values.get("disabledMcpjsonServers")
        if isinstance(declined, list) and "passdown" in declined:
            hint = "Take it out of `disabledMcpjsonServers`."
            yield warning(path, 1, "setup", "the passdown server was declined", hint)


def _codex_doubts(tree: Tree) -> Iterator[Problem]:
    values = settings_of(read(tree, ".codex/config.toml"))
    entry = json_text.at(values, "mcp_servers", "passdown")
    if isinstance(entry, dict) and "command" in entry:
        named = re.findall(r"\w+", f"{entry.get('env_vars')} {entry.get('env')}")
        if withheld := [name for name in _VARIABLES if name in os.environ and name not in named]:
            message = f"Codex withholds {', '.join(withheld)} from the passdown server"
            yield warning(".codex/config.toml", 1, "setup", message, "Add each to its `env_vars`.")
    limit = values.get("project_doc_max_bytes")
    limit = limit if isinstance(limit, int) else CODEX_DOC_BYTES
    page = read(tree, _first(tree, "AGENTS.override.md", AGENTS))
    end = page.data.find(b"passdown:agents:end")
    if end > limit:
        message = f"Codex reads only the first {limit:,} bytes, and the memory block lies past them"
        hint = "Move the block up, or raise `project_doc_max_bytes` in .codex/config.toml."
        yield warning(page.path, 1, "setup", message, hint)
    elif end < 0 and page.data and page.path == "AGENTS.override.md":
        hint = "Copy the memory block from AGENTS.md into it."
        yield warning(page.path, 1, "setup", "Codex reads this instead of AGENTS.md", hint)


def _opencode(tree: Tree) -> list[ClientFile]:
    entry = {"type": "local", "command": ["passdown", "mcp"], "enabled": True}
    path = _first(tree, "opencode.json", "opencode.jsonc", ours=b'"passdown"')
    return [
        _server(path, "mcp", entry),
        ClientFile(PROTOCOLS["opencode"].file, [plugin()], optional=True),
    ]


CLIENTS = {
    "claude": Client(
        ["claude"],
        [".claude", "CLAUDE.md", "CLAUDE.local.md"],
        _claude,
        "Claude Code: start it in the repository's root, trust the folder, and approve the "
        "passdown server.",
        _claude_doubts,
    ),
    "codex": Client(
        ["codex"],
        [".codex", "AGENTS.override.md"],
        lambda _: [_server(".codex/config.toml", "mcp_servers", _FOR_CODEX), _hooks("codex")],
        "Codex: trust the project, then trust the hooks under /hooks. Until then it skips them.",
        _codex_doubts,
    ),
    "gemini": Client(
        ["gemini"],
        [".gemini", "GEMINI.md"],
        lambda _: [_hooks("gemini", Server("mcpServers", START), ContextFile())],
        "Gemini CLI: trust the folder. Headless runs also need "
        "--allowed-mcp-server-names passdown.",
    ),
    "cursor": Client(
        ["cursor", "cursor-agent"],
        [".cursor", ".cursorrules"],
        lambda _: [
            _server(".cursor/mcp.json", "mcpServers", _IN_WORKSPACE),
            _hooks("cursor", Version()),
        ],
        "Cursor: trust the workspace, and turn the passdown server on in its MCP settings.",
    ),
    "vscode": Client(
        [],  # having the editor says nothing of its agent
        [".vscode/mcp.json", ".github/copilot-instructions.md"],
        lambda _: [
            _server(".vscode/mcp.json", "servers", {"type": "stdio", **_IN_WORKSPACE}),
            _hooks("vscode", Version())._replace(optional=True),
        ],
        "VS Code: trust the passdown server when it first starts.",
    ),
    "copilot": Client(
        ["copilot"],
        [".github/mcp.json"],
        lambda _: [_server(".github/mcp.json", "mcpServers", _STDIO), _hooks("copilot", Version())],
        "Copilot CLI: trust the folder.",
    ),
    "opencode": Client(
        ["opencode"],
        ["opencode.json", "opencode.jsonc", ".opencode"],
        _opencode,
        "OpenCode: there is no trust prompt to accept.",
    ),
}
