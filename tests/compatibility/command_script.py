"""What a user does with the command, beyond the tour. Each part yields (step, what was seen)."""

import json
import shutil

from passdown import Memory

FAILURES = """
show input/gone.md
show ../outside.md
frobnicate
search
list --limit many
prime --budget 1
plan open login --outcome "Again."
plan start absent
handoff --state Late --expect brief_gone
edit plan_login --set owner=bo --expect 0000
edit plan_login --set state=sideways
--read-only note "Refused."
learn propose --subject login --table tests --id login --delta 0.5
measure run count --subject files --regex x -- git no-such-command
corpus pull --remote file:///no/such/career-corpus-memory.git --mirror-dir ../mirror
export --out package.json/out
view --out input
"""
BRIEF, PLAN = "docs/operator/BRIEF.md", "docs/operator/plans/login.md"
FACT, NOTE = "docs/operator/facts/by-hand.md", "docs/operator/progress/*.md"
LEDGER, RUN = "fig/operator-memory.json", "docs/operator/learning/runs/*.json"
# A name, a file, and a text in it with its replacement. No text is the whole file; None deletes.
DAMAGE = [
    ("conflict markers", FACT, "", "<<<<<<< a\nOne\n=======\nTwo\n>>>>>>> b\n"),
    ("broken front matter", FACT, "", "---\ntitle: [\n---\nText.\n"),
    ("a key twice", FACT, "", "---\ntype: a\ntype: b\n---\nText.\n"),
    ("a successor of nothing", FACT, "", "---\ntype: a\nsupersedes: [gone]\n---\nText.\n"),
    ("a plan with no header", PLAN, "", "# Login\n"),
    ("a plan in no known state", PLAN, "in_progress", "sideways"),
    ("a linked plan deleted", PLAN, "", None),
    ("a closed plan reopened", "docs/operator/plans/old.md", "closed", "open"),
    ("a brief edited in place", BRIEF, "Half", "Whole"),
    ("a brief too long", BRIEF, "Half", "Half\n" + "- More.\n" * 400),
    ("an archived brief deleted", "docs/operator/briefs/*.md", "", None),
    ("a note altered", NOTE, "The form works.", "The form fails."),
    ("a note deleted", NOTE, "", None),
    ("a measurement rewritten", LEDGER, "87.5", "99"),
    ("the ledger deleted", LEDGER, "", None),
    ("a score moved by hand", "trust.json", "0.73", "0.99"),
    ("the runs deleted", RUN, "", None),
    ("an unknown setting", "passdown.toml", "[learn", "colour = 1\n[learn"),
    ("a misspelled setting", "passdown.toml", "[learn", "read-only = true\n[learn"),
]


def outcome(reply):
    envelope = json.loads(reply.out)
    return {"exit": reply.code, "ok": envelope["ok"], "error": envelope.get("error")}


def failures(user):
    for line in FAILURES.strip().splitlines():
        yield line, outcome(user.run(f"--json {line}"))
    yield "without --json", user.run("show input/gone.md").code


def problem_codes(user):
    user.commit()
    for name, pattern, old, new in DAMAGE:
        files = list(user.root.glob(pattern)) if "*" in pattern else [user.root / pattern]
        for file in files:
            if new is None:
                file.unlink()
            else:
                user.write(file, user.read(file).replace(old, new) if old else new)
        reply = user.run("--json check --since HEAD")
        envelope = json.loads(reply.out)
        found = (envelope.get("data") or envelope["error"])["problems"]
        codes = {f"{problem['severity']}:{problem['code']}" for problem in found}
        yield name, {"exit": reply.code, "problems": sorted(codes)}
        (user.root / FACT).unlink(missing_ok=True)
        user.git("checkout", "--", ".")


def environment(user):
    user.data("note Signed.", PASSDOWN_AUTHOR="ana", PASSDOWN_RUN="night")
    yield "PASSDOWN_AUTHOR, PASSDOWN_RUN", user.data("log --run night")
    yield "undo --run", user.data("undo --run night")
    for value in ("1", "0"):
        reply = user.run(
            "note Maybe. --dry-run" if value == "0" else "note No.", PASSDOWN_READ_ONLY=value
        )
        yield f"PASSDOWN_READ_ONLY={value}", reply.code
    elsewhere = user.scratch / "elsewhere"
    for name, variables in {
        "PASSDOWN_HOME": {"PASSDOWN_HOME": str(elsewhere / "passdown")},
        "the data folder": {
            "PASSDOWN_HOME": "",
            **dict.fromkeys(("XDG_DATA_HOME", "LOCALAPPDATA"), str(elsewhere / "data")),
        },
    }.items():
        path = user.data('remember --global "I like tea."', **variables)["path"]
        homes = elsewhere.glob(f"**/{path.rpartition('/')[2]}")
        yield name, sorted(file.relative_to(elsewhere).as_posix() for file in homes)
    for value in ("0", "1"):
        hits = user.data("search rye", PASSDOWN_CORPUS=value)["results"]
        yield f"PASSDOWN_CORPUS={value}", "corpus_skills" in [hit["id"] for hit in hits]
    # A folder with no model in it gets a notice, and the search goes on by keywords.
    for value in ("0", "1"):
        found = user.data("search pnpm", PASSDOWN_SEMANTIC=value, PASSDOWN_MODEL=str(user.home))
        yield f"PASSDOWN_SEMANTIC={value}", bool(found["notices"])


def settings(user):
    def under(text, line):
        user.write("passdown.toml", text + "\n")
        return user.run(f"--json {line}")

    user.write("wiki/kiln.md", "# Kiln\n\nFire it slowly.\n")
    user.write("ideas/0001-glaze.md", "# Glaze\n")
    user.write("rule.json", '{"required": ["owner"]}')
    record = "measure record heat --subject kiln --value 9 --source"
    propose = "learn propose --subject kiln --table pots --id jug --delta"
    user.write("pots.json", '{"rows": [{"name": "jug", "trust": 50}]}')
    table = (
        'learn.tables.pots = {file = "pots.json", collection = "rows", key = "name", '
        'field = "trust", range = [0, 100], step = [1, 5]}'
    )
    for text, line in [
        ('operator_docs_root = "notes"', "remember One."),
        ('operator_docs_root = "notes"', "remember One. --operator-docs-root flag"),
        ('facts.folder = "known"', "remember One."),
        ('facts.schemas.rule = "rule.json"', "remember One. --type rule"),
        ('reports_folder = "runs"', "report 7 --file wiki/kiln.md"),
        ('rfc_folders = ["ideas"]', "handoff --state One --link ideas/0001-glaze.md"),
        ("", "handoff --state One --link ideas/0001-glaze.md"),
        ('measure.path = "ledger.json"', f"{record} agent_recorded"),
        ('measure.sources = ["probe"]', f"{record} probe"),
        ("", f"{record} probe"),
        (table, f"{propose} 6"),
        (f'learn.folder = "taught"\nlearn.logs = "diary"\n{table}', f"{propose} 5"),
        ("read_only = true", "note One."),
    ]:
        reply = under(text, line + (" --dry-run" if "read_only" not in text else ""))
        paths = json.loads(reply.out).get("data", {}).get("paths")
        yield f"{text.split(' =')[0] or 'none'}: {line}", {"exit": reply.code, "paths": paths}
    hits = under('search.folders = ["wiki"]', "search slowly").data["results"]
    yield "search.folders", [hit["path"] for hit in hits]
    exported = under('repository_id = "pottery"', "export --out ../export").data
    yield "repository_id", exported["manifest"]["repository_id"]
    (user.root / "passdown.toml").unlink()
    for path, text in {
        "striatum.toml": '[striatum]\noperator_docs_root = "second"\n',
        "workflow.json": '{"workflow": {"operator_docs_root": "first"}}',
    }.items():
        user.write(path, text)
        yield path, user.data("remember One. --dry-run")["path"]


def default_limits(user):
    for number in range(55):
        user.write(f"docs/operator/facts/pot-{number}.md", f"---\ntype: pot\n---\nPot {number}.\n")
    user.write("docs/operator/facts/long.md", "---\ntype: essay\n---\n" + "Clay dries.\n" * 3000)
    memory = Memory.open(user.root)
    for number in range(21):
        memory.note(f"Step {number}.")
    yield "search", [len(user.data("search pot")["results"]), len(memory.search("pot"))]
    yield "search with a rarer flag", len(user.data("search pot --keywords")["results"])
    yield "list", [user.data("list")["next_offset"], memory.list().next_offset]
    yield "log", [user.data("log")["next_offset"], memory.log().next_offset]
    shown = [user.data("show long")["next_offset"], memory.show("long").next_offset]
    yield "show", [round(offset, -3) for offset in shown]
    yield "prime", len(user.run("prime --for pot").out.encode()) <= 9000


def hooks(user):
    user.data("init")
    user.data("handoff --state Half --hazard Tokens")
    user.data("setup claude codex gemini cursor git")
    user.commit()
    for client in ("claude", "codex", "gemini", "cursor"):
        event = json.dumps({"session_id": client, "cwd": str(user.root)})
        started = user.run(f"prime --hook {client}", event)
        seen = {"exit": started.code, "reply": json.loads(started.out)}
        yield f"{client} starts", seen | {"holds": "Tokens" in started.out}
        user.write(f"{client}.py", "pass\n")
        stopped = user.run(f"prime --hook {client} --stop", event)
        yield f"{client} stops", {"exit": stopped.code, "reply": json.loads(stopped.out)}
        yield f"{client} stops again", list(user.run(f"prime --hook {client} --stop", event))
    user.write(FACT, DAMAGE[0][3])
    user.git("add", "-A")
    yield "git refuses a broken commit", user.git("commit", "-m", "Broken", check=False)
    shutil.rmtree(user.root / "docs")
    user.write("passdown.toml", "= broken")
    yield "a hook never fails", user.run("prime --hook claude", "{}").code
