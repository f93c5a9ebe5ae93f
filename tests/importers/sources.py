"""A small source in each format, as {file name: text}."""

import json

from passdown.formats.document import Document


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def mulch(id, content, **fields):
    common = {"classification": "tactical", "recorded_at": "2026-02-03T04:05:06.789Z"}
    return {"id": id, "type": "convention", "content": content, **common, **fields}


def issue(id, title, **fields):
    return {
        "id": id,
        "title": title,
        "status": "open",
        "created_at": "2026-01-02T03:04:05Z",
    } | fields


def depends(on, type):
    return [{"depends_on_id": on, "type": type}]


def nygard(title, status):
    return f"# {title}\n\nDate: 2024-03-04\n\n## Status\n\n{status}\n\n## Decision\n\n{title}.\n"


CONTEXT = """# Active Context

## Current Work Focus
Moving invoices to the queue.

### Details
Half of the senders are done.

## Next Steps
1. Move the reminder sender.

## Known hazards
- Never replay the dead letters.
"""

SOURCES = {
    "adr": {
        "0001-use-cron.md": nygard("1. Use cron", "Superceded by [2. Queue](0002-use-a-queue.md)"),
        "0002-use-a-queue.md": nygard("2. Use a queue", "Accepted\n\nSupercedes ADR-1"),
        "0003-drop-xml.md": "---\nstatus: proposed\ndate: 2025-01-02\nconsulted: [Ops]\n---\n"
        "# Drop XML\n\n## Decision Outcome\n\nAs in [the queue](0002-use-a-queue.md#status).\n",
    },
    "basic-memory": {
        "tea.md": "---\ntitle: Tea\ntype: note\npermalink: drinks/tea\ntags: [drink]\n"
        "created: 2025-02-03\n---\n# Tea\n\nMostly green.\n\n## Observations\n"
        "- [method] Steep for two minutes #timing (sencha)\n"
        "- [price] @effective:2026-07-27 Nine euros a tin\n- Keep it dry #storage\n\n"
        '## Relations\n- "brewed in" [[Kettle]]\n- [ ] Buy more\n- [01:30] The pour\n',
        "kettle.md": "---\ntitle: Kettle\npermalink: kettle\n---\nSee [[drinks/tea]].\n",
    },
    "beads": {
        "export.jsonl": jsonl(
            issue(
                "bd-1",
                "Fix: the login",
                status="in_progress",
                issue_type="bug",
                priority=0,
                labels=["auth"],
                description="It loops.\n\n## Steps",
                design="Drop the redirect.",
                comments=[{"author": "ana", "text": "Seen twice.", "created_at": "2026-01-03"}],
                dependencies=depends("bd-2", "blocks"),
                estimate=1.5,
            ),
            issue(
                "bd-2",
                "Old login",
                status="closed",
                closed_at="2026-02-01T10:00:00.123456789-08:00",
                dependencies=depends("bd-1", "supersedes"),
            ),
            issue("bd-3", "Keep sessions in cookies", issue_type="decision"),
            {"_type": "memory", "key": "ports", "value": "Staging listens on 8443."},
        )
    },
    "claude": {
        "MEMORY.md": "# Memory\n\n- [Terse](terse.md) — how to answer\n- [Board](board.md)\n",
        "terse.md": "---\nname: terse-replies\ndescription: How to answer\nmodified: 2026-04-05\n"
        "metadata:\n  type: feedback\n---\nAnswer briefly. See [[bug-board]], not `[[code]]`.\n",
        "board.md": "---\nname: bug-board\ntype: reference\n---\nBugs are on the wall.\n",
    },
    "cline": {"activeContext.md": CONTEXT, "projectbrief.md": "# Billing\n\nIt sends invoices.\n"},
    "markdown": {
        "oncall.md": "---\ntags: ops, night\nstatus: wip\norigin: wiki\n---\n# On call\n\n"
        "See [it](sub/pager%20duty.md).\n\n```\n[it](sub/pager%20duty.md)\n```\n",
        "sub/pager duty.md": "The pager is in the drawer.\n",
    },
    "mulch": {
        "db.jsonl": jsonl(
            mulch("mx-1", "Use SQLite.", files=["src/db.py", "../out"], evidence={"rate": 0.5}),
            mulch("mx-2", "Use Postgres.", supersedes=["mx-1"], tags=["sql"], relates_to=["mx-9"]),
            mulch("mx-3", None, type="failure", description="It locks.", resolution="Use WAL."),
            mulch("mx-4", None, type="runbook", steps="Drain, then restart."),
        )
    },
    "okf": {
        "index.md": "* [Orders](tables/orders.md)\n",
        "tables/orders.md": "---\ntype: Table\nstale_after: 2030-01-01T00:00:00Z\n"
        "generated: {by: tool/1, at: 2026-01-01T00:00:00Z}\nverified: {by: 'human:ana'}\n"
        "sources:\n  - resource: /policy.md\n---\nOrders follow [the policy](/policy.md).\n",
        "policy.md": "---\ntype: Policy\nstatus: deprecated\nowner: finance\n---\nShip first.\n",
    },
    "server-memory": {
        "memory.jsonl": jsonl(
            {"type": "entity", "name": "Ana", "entityType": "person", "observations": ["Is tall"]},
            {"type": "entity", "name": "Acme", "entityType": "company", "observations": []},
            {"type": "relation", "from": "Ana", "to": "Acme", "relationType": "works_at"},
        ).strip()
    },
}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def documents(repo, done):
    """Each added record's file, in the order of the source."""
    return [Document.from_text(added.path, repo.read(added.path)) for added in done.added]


def reasons(done):
    return [(p.path.rpartition("/")[2], p.line, p.code) for p in done.skipped]
