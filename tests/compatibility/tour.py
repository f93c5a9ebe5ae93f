"""Every released command once, to see the keys of its reply."""

import re
import shlex
import sys

from passdown import Memory

FILES = {
    "passdown.toml": '[learn.tables.tests]\nfile = "trust.json"\ncollection = "tests"\n',
    "trust.json": '{"tests": {"login": 0.70}}\n',
    "package.json": "{}\n",
    "input/report.md": "# Run 1\n\nIt went well.\n",
    "input/gate.yaml": "compliance_pass: true\n",
    "input/figures.json": '{"coverage": 87.5}\n',
    "input/patch.json": '{"priorities": '
    '[{"id": "pri:b", "rank": "P2", "status": "open", "summary": "B."}]}',
    "input/run.yaml": "subject: login\nadjustments: [{table: tests, id: login, delta: 0.03}]\n"
    "pending_actions: [{owner: ana, action: Look again, due: next week}]\n",
    "input/adr/0001-use-sql.md": "# Use SQL\n\n## Status\n\nAccepted\n\n"
    "## Decision\n\nWe use SQL.\n",
}
# `NAME = LINE` keeps the id that the line returns, and later lines use it as `{NAME}`.
LINES = """
init
setup claude
setup --check
plan open login --outcome "Users can sign in."
plan start login
plan open old --outcome "The old way."
plan close old --summary "Replaced."
edit plan_login --set owner=ana
note "The form works." --slug day --plan login
report 1 --file input/report.md
handoff --slug cart --state Half --next "Add logout." --hazard "Never log tokens." --link login
npm = remember "Use npm." --type convention --tag js
pnpm = remember "Use pnpm." --supersedes {npm} --source package.json --pin --stale-after 2099-01-01
verify {pnpm} --by human:ana
freeze = remember "The freeze is on."
forget {freeze} --reason "It ended."
note "Said too soon." --slug day --commit
undo
log
measure init --site example.com
measure record coverage --subject src --from input/figures.json --pointer /coverage
measure record coverage --subject src --source agent_recorded --value 90
measure run count --subject files --regex "(\\d+)" -- {python} -c "print(7)"
measure window open coverage --subject src --ends 2099-01-01 --id win:a
measure window open count --subject files --ends 2099-01-01 --id win:b
measure window drop win:b --reason "Not needed."
measure priority pri:a --rank P1 --summary "Coverage is low."
measure apply input/patch.json
measure action --mode automatic --outcome measured --summary "Measured."
measure goal coverage --subject src --min 80
measure check
measure goal coverage --subject src --drop
measure due
measure show
measure history
applied = learn propose --file input/run.yaml
learn apply {applied} --gate input/gate.yaml
learn actions
learn done {applied} 1
reversed = learn propose --subject login --helped {pnpm}
learn apply {reversed} -- git --version
learn rollback {reversed}
dropped = learn propose --subject login --misled {pnpm}
learn discard {dropped}
learn propose --subject queued --helped {pnpm}
learn scores
learn runs
corpus onboard --remote {scratch}/career-corpus-memory.git
corpus set Skills --text "- Rye bread"
corpus pull
corpus show
corpus status
import input/adr
index --roadmap --todo
prime --budget 400
search pnpm
show {pnpm}
list
plan list
brief
brief --history
operator current-brief
check
review
resolve
export --out {scratch}/export
view --out {scratch}/site
remember --global "I prefer tabs."
sync --remote {scratch}/personal.git
note "The last write." --slug day
recall pnpm
status
tidy
restore {freeze}
handoff --track pay --state Begun --next "Add refunds." --hazard "Use the sandbox."
track list
track hazards
track close pay
"""
DECISIONS = {"approve": "--by human:ana", "reject": "--by human:ana --reason No."}


def take(user):
    """Run the tour, and yield each line and its JSON data."""
    names = {"scratch": shlex.quote(user.scratch.as_posix()), "python": shlex.quote(sys.executable)}
    for path, text in FILES.items():
        user.write(path, text)
    for name in ("career-corpus-memory", "personal"):
        user.git("init", "-q", "--bare", f"../{name}.git")
    for name, line in re.findall(r"(?m)^(?:(\w+) = )?(.+)$", LINES):
        reply = user.run("--json " + line.format(**names))
        assert reply.code == 0, (line, reply)
        names[name] = reply.data.get("id")
        yield line, reply.data
    user.write("passdown.toml", FILES["passdown.toml"] + "[facts]\napproval = true\n")
    for decision, flags in DECISIONS.items():
        asked = Memory.open(user.root, agent=True).remember(f"Please {decision} this.")
        yield decision, user.data(f"{decision} {asked.id} {flags}")
