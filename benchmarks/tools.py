"""How each tool stores the notes, and the commands that are timed."""

import json
import random
from contextlib import contextmanager
from typing import ClassVar

from notes import RARE, SENTENCE, WORDS, notes, text

NOW = "2026-05-17T09:30:00Z"
HOOK = ("passdown", "prime", "--hook", "claude", "--at")


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(content, "utf-8")


def with_header(fields, body):
    header = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
    return f"---\n{header}---\n\n{body}\n"


def write_lines(file, rows):
    with file.open("w", encoding="utf-8") as stream:
        stream.writelines(json.dumps(row) + "\n" for row in rows)


class Tool:
    """`{new}` in a command is a fresh text each time. A search must print the rare word."""

    commands: ClassVar = {}
    server = None
    calls: ClassVar = {}
    index = None  # the command that first builds an index
    hooks: ClassVar = {}  # each one's command, its event, and whether it must speak
    guarded_hooks: ClassVar = {}  # the same, timed last, once `guard` has run
    team_hooks: ClassVar = {}  # the same, timed while the stores of `teams` are attached
    shares_index = False  # with a new worktree
    after_write = ()  # the commands that keep results, and so are also timed straight after a write

    def fill(self, folder, count, run):
        raise NotImplementedError


class Passdown(Tool):
    commands: ClassVar = {
        "prime": ["passdown", "prime"],
        "search": ["passdown", "search", RARE],
        "search, 5 words": ["passdown", "search", SENTENCE],
        "write": ["passdown", "remember", "{new}"],
        "note": ["passdown", "note", "{new}"],
        "check": ["passdown", "check"],
        "check --since HEAD": ["passdown", "check", "--since", "HEAD"],
    }
    server = ("passdown", "mcp")
    calls: ClassVar = {
        "MCP search": ("search", {"query": RARE}),
        "MCP write": ("remember", {"text": "{new}"}),
    }
    index = ("passdown", "search", RARE)
    shares_index = True
    after_write = ("prime", "check --since HEAD")
    hooks: ClassVar = {
        "prompt hook, with a hit": (
            [*HOOK, "prompt"],
            {"prompt": "Why do sandbox cards fail?"},
            True,
        ),
        "file hook, nothing to say": (
            [*HOOK, "tool"],
            {"tool_name": "Read", "tool_input": {"file_path": "src/cart.py"}},
            False,
        ),
    }
    guarded_hooks: ClassVar = {
        f"guard hook, 100 guards, {name}": (
            [*HOOK, "guard"],
            {"tool_name": tool, "tool_input": given},
            name == "a denial",
        )
        for name, tool, given in [
            ("a command", "Bash", {"command": "git status --short && npm test 2>&1 | tail -5"}),
            ("an edit", "Edit", {"file_path": "src/cart.py", "old_string": "a", "new_string": "b"}),
            ("a denial", "Bash", {"command": "git push --force origin main"}),
        ]
    }

    team_hooks: ClassVar = {
        f"five team stores of 1,000 facts, {job}": hook
        for job, hook in (
            *hooks.items(),
            ("guard hook, a command", guarded_hooks["guard hook, 100 guards, a command"]),
        )
    }

    @contextmanager
    def teams(self, folder, run):
        """Attach five stores of 1,000 facts. Each has a scope and a guard, which do not apply."""
        names = [f"team{n}" for n in range(5)]
        for name in names:
            run("git", "init", "--quiet", store := folder.with_name(name))
            for number, title, body in notes(1000):
                self.save(store / "docs/operator", f"{name}-{number}", title, body)
            reach = ("--scope", f"{name}/**", "--guard", f"git push {name}")
            run("passdown", "-C", store, "remember", f"Ask {name} first.", *reach)
            run("git", "-C", store, "add", "--all")
            run("git", "-C", store, "commit", "--quiet", "-m", "Notes")
            run("passdown", "attach", store, "--name", name)
        yield
        (folder / "passdown.toml").unlink()

    def guard(self, run):
        """Add 100 guards. Some name the very programs that the timed command runs."""
        commands = ["git push --force", "git reset --hard", "npm publish", "npm test --update"]
        commands += [f"scripts/deploy-{n}.sh --live" for n in range(56)]
        guards = [("--guard", command) for command in commands]
        guards += [("--guard-file", f"gen{n}/**") for n in range(20)]
        guards += [("--guard-text", f"legacy{n}.client") for n in range(20)]
        for n, (flag, value) in enumerate(guards):
            run("passdown", "remember", f"{' '.join(WORDS[n * 4 : n * 4 + 4])}.", flag, value)

    def fill(self, folder, count, run):
        state = text(random.Random(3))
        run("passdown", "handoff", "--state", state, "--next", SENTENCE, "--hazard", "Care.")
        run("passdown", "remember", "Sandbox cards fail over 999.", "--scope", "src/pay/**")
        for number, title, body in notes(count):
            self.save(folder / "docs/operator", number, title, body)

    def save(self, root, number, title, body):
        fields = {"type": "note", "title": title, "tags": ["db"], "generated": {"at": NOW}}
        write(root / f"facts/note-{number}.md", with_header(fields, body))


class PassdownMixed(Passdown):
    """Progress notes, plans and archived briefs in equal parts, and as many ledger rows."""

    commands: ClassVar = Passdown.commands | {
        "handoff": ["passdown", "handoff", "--state", "{new}"],
        "measure record": [
            "passdown",
            "measure",
            "record",
            "ms",
            "--subject",
            "{new}",
            "--source",
            "gsc",
            "--value",
            "1",
        ],
    }
    server = None
    team_hooks: ClassVar = {}

    def fill(self, folder, count, run):
        super().fill(folder, count, run)
        rows = [
            {"id": f"ms:{n}", "metric": "ms", "query_or_url": f"/page/{n}", "value": n}
            | {"observed_at": NOW, "source": "gsc"}
            for n in range(count)
        ]
        empty = dict.fromkeys(("observation_windows", "actions", "priorities"), ())
        ledger = {"version": 1, "updated_at": NOW, "vitals": {}, "baselines": rows, **empty}
        write(folder / "docs/operator/operator-memory.json", json.dumps(ledger, indent=2))

    def save(self, root, number, title, body):
        day, closed = NOW[:10], number % 100 > 2
        kind, path, heading, fields = [
            (
                "progress_note",
                f"progress/{day}-n{number}",
                "### 09:30",
                {
                    "note_date": day,
                    "session_slug": f"n{number}",
                    "related_plan": None,
                    "related_brief": None,
                },
            ),
            (
                "work_plan",
                f"plans/p{number}",
                "## Outcome",
                {
                    "plan_id": f"plan_p{number}",
                    "scope_kind": "phase",
                    "scope_ref": "x",
                    "state": "closed" if closed else "open",
                    "opened_at": day,
                    "closed_at": day if closed else None,
                    "closure_summary": "Done." if closed else None,
                    "supersedes": None,
                },
            ),
            (
                "operator_brief",
                f"briefs/{day}-b{number}",
                "## State",
                {
                    "brief_id": f"brief_{day}_b{number}",
                    "supersedes": f"brief_{day}_b{number - 3}" if number > 2 else None,
                    "scope_links": [],
                    "context_budget_lines": 300,
                    "status": "superseded",
                },
            ),
        ][number % 3]
        header = {"schema_version": f"striatum.{kind}.v1", "artifact_kind": kind, **fields}
        page = f"# {title}\nauthor: operator\n\n{heading}\n\n{body}"
        write(root / f"{path}.md", with_header(header | {"retrieval_priority": "normal"}, page))


class Mulch(Tool):
    commands: ClassVar = {
        "prime": ["ml", "prime"],
        "search": ["ml", "search", RARE],
        "search, 5 words": ["ml", "search", SENTENCE],
        "write": ["ml", "record", "db", "--type", "convention", "{new}"],
        "check": ["ml", "validate"],
    }

    def fill(self, folder, count, run):
        run("ml", "init")
        run("ml", "add", "db")
        rows = (
            {"type": "convention", "classification": "foundational", "recorded_at": NOW}
            | {"content": f"{title}\n{body}", "id": f"mx-{number:06x}"}
            for number, title, body in notes(count)
        )
        write_lines(folder / ".mulch/expertise/db.jsonl", rows)


class Backlog(Tool):
    commands: ClassVar = {
        "prime": ["backlog", "task", "list", "--plain"],
        "search": ["backlog", "search", RARE, "--plain"],
        "write": ["backlog", "task", "create", "{new}", "--plain"],
    }
    server = ("backlog", "mcp", "start")
    calls: ClassVar = {
        "MCP search": ("task_search", {"query": RARE}),
        "MCP write": ("task_create", {"title": "{new}"}),
    }

    def fill(self, folder, count, run):
        run(
            "backlog",
            "init",
            "t",
            "--defaults",
            "--integration-mode",
            "none",
            "--include-remote",
            "false",
        )
        for number, title, body in notes(count):
            title += f" {RARE}" if RARE in body else ""  # its search prints only titles
            fields = {"id": f"TASK-{number + 1}", "title": title, "status": "To Do", "labels": []}
            mark = "<!-- SECTION:DESCRIPTION:{} -->".format
            body = f"## Description\n\n{mark('BEGIN')}\n{body}\n{mark('END')}"
            page = with_header(fields | {"created_date": "2026-05-17 09:30"}, body)
            write(folder / f"backlog/tasks/task-{number + 1} - note.md", page)


class ServerMemory(Tool):
    server = ("sh", "-c", 'MEMORY_FILE_PATH="$PWD/memory.jsonl" exec mcp-server-memory')
    calls: ClassVar = {
        "MCP search": ("search_nodes", {"query": RARE}),
        "MCP write": (
            "create_entities",
            {"entities": [{"name": "{new}", "entityType": "note", "observations": []}]},
        ),
    }

    def fill(self, folder, count, run):
        rows = (
            {
                "type": "entity",
                "name": f"{title} {number}",
                "entityType": "note",
                "observations": [body],
            }
            for number, title, body in notes(count)
        )
        write_lines(folder / "memory.jsonl", rows)


class BasicMemory(Tool):
    commands: ClassVar = {
        "prime": ["bm", "tool", "recent-activity"],
        "search": ["bm", "tool", "search-notes", RARE],
        "write": [
            "bm",
            "tool",
            "write-note",
            "--title",
            "{new}",
            "--folder",
            "notes",
            "--content",
            "x",
        ],
    }
    index = ("bm", "reindex", "--search")

    def fill(self, folder, count, run):
        for number, title, body in notes(count):
            write(folder / f"notes/note-{number}.md", with_header({"title": title}, body))


TOOLS = {
    "passdown": Passdown(),
    "passdown-mixed": PassdownMixed(),
    "mulch": Mulch(),
    "backlog": Backlog(),
    "server-memory": ServerMemory(),
    "basic-memory": BasicMemory(),
}
