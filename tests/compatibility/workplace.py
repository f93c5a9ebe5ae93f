"""Leaves a project as months of use do, and saves its files for the store of a release."""

import base64
import json
import sys
from pathlib import Path

from passdown import Memory
from passdown.integrations.anthropic import MemoryTool
from passdown.integrations.langgraph import Store
from tests.compatibility.user import User

KITCHEN_RUN = """\
subject: soup
adjustments: [{table: flavor_trends, id: umami, delta: 0.02}]
new_rows: [{table: methods, id: braise, value: 0.60}]
rules: [{section: Soup, text: Salt last., source: tasting, feedback: It was too salty.}]
elevation_insights: [Roast the bones.]
"""
OWN_SETTINGS = {
    ".mcp.json": '{"mcpServers": {"other": {"command": "other"}}}\n',
    ".codex/config.toml": '# Mine.\nmodel = "small"\n',
}


def work(user):
    for path, text in OWN_SETTINGS.items():
        user.write(path, text)
    user.data("init --preset kitchen")
    user.data("setup claude codex gemini cursor vscode copilot opencode git")
    user.write("../run.yaml", KITCHEN_RUN)
    user.write("gate.yaml", "compliance_pass: true\n")
    user.data(f"learn apply {user.data('learn propose --file ../run.yaml')['id']} --gate gate.yaml")
    user.commit()
    for side in ("left", "right"):
        user.git("checkout", "-q", "-b", side, "main")
        user.data(f'handoff --slug {side} --state "On the {side}." --hazard "Mind the {side}."')
        user.commit()
    user.git("merge", "--no-commit", "left", check=False)
    user.data("resolve")
    user.commit()
    user.data('remember "Stock takes a day."', PASSDOWN_RUN="night")
    user.data('note "Skimmed the stock." --slug day', PASSDOWN_RUN="night")
    user.data('remember "Bread takes two."')
    for part in (plans_and_measurements, anchors, tracks, retractions, frameworks, approvals):
        part(user)
    remote = user.scratch / "career-corpus-memory.git"
    user.data(f"corpus onboard --remote '{remote}'")
    user.write("../career-corpus-memory.git/hooks/pre-receive", "#!/bin/sh\nexit 1\n")
    (remote / "hooks/pre-receive").chmod(0o755)
    assert user.run('corpus set Skills --text "- Sourdough"').code == 9


def plans_and_measurements(user):
    user.data('plan open menu --outcome "The menu is printed."')
    user.data("measure record covers --subject dinner --source agent_recorded --value 42")
    user.data("measure goal covers --subject dinner --min 50")
    user.data("measure window open covers --subject dinner --ends 2099-01-01 --id win:covers")


def anchors(user):
    user.write("oven.py", "def preheat():\n    return 220\n\n\ndef cool():\n    return 20\n")
    user.write("oven.json", '{"fan": true, "racks": 2}\n')
    user.write("oven.md", "# Oven\n\n## Cleaning\n\nWeekly.\n\n## Repairs\n\nCall Bo.\n")
    user.write("oven.cfg", "door = left\nlamp = on\n")
    user.commit()
    user.data('remember "The oven starts hot." --source oven.py#preheat --tag oven --pin')
    user.data('remember "`cool` gives room temperature." --source oven.py --tag oven')
    user.data('remember "It blows air." --source oven.json#fan --tag oven --scope "oven.*"')
    user.data('remember "Scrub it each week." --source oven.md#Cleaning --tag oven')
    user.data('remember "It opens to the left." --source oven.cfg:1-1 --tag oven')


def tracks(user):
    user.data('handoff --track pastry --state Begun --next "Fold it." --hazard "Keep butter cold."')
    user.data('handoff --track drinks --state Poured --hazard "Chill the glasses."')
    user.data("track close drinks")


def retractions(user):
    ended, erased = (user.data(f'remember "{text}"') for text in ("We shut at six.", "Bo is ill."))
    user.data(f'forget {ended["id"]} --reason "The hours changed."')
    user.data(f'forget {erased["id"]} --purge --reason "It was private."')
    user.data('note "The soup was free." --slug day --commit')
    user.data("undo")


def frameworks(user):
    memory = Memory.open(user.root, author="assistant")
    Store(memory).put(("guests", "mina"), "diet", {"avoids": ["nuts"], "visits": 3})
    MemoryTool(memory).call(
        {"command": "create", "path": "/memories/a.md", "file_text": "Crème.\n"}
    )


def approvals(user):
    user.write("passdown.toml", "facts.approval = true\n")
    agent = Memory.open(user.root, author="assistant", agent=True)
    approved, rejected, _ = (
        agent.remember(text).id for text in ("Rest the dough.", "Skip the salt.", "Buy more rye.")
    )
    user.data(f"approve {approved} --by human:ana")
    user.data(f'reject {rejected} --by human:ana --reason "Never."')
    agent.forget(approved, reason="It seems slow.")


def records(memory):
    """Each record as the library gives it."""
    return {
        record.id: [record.kind, record.status, memory.show(record.id).text]
        for record in memory.list(limit=200).records
    }


def files(user):
    """Each file's bytes, less caches, locks and what is git's own."""
    for file in sorted([*user.root.rglob("*"), *user.home.glob("passdown/**/*")]):
        path = file.relative_to(user.scratch).as_posix()
        ours = "/.git/" not in path or path.endswith(("/config", "/pre-commit", "/attributes"))
        cache = "sqlite" in file.name or ".db" in file.name or "lock" in file.name
        cache |= file.parent.name == ".passdown" and file.name != ".gitignore"
        if file.is_file() and ours and not cache:
            yield path, file.read_bytes().replace(bytes(user.scratch), b"{scratch}")


if __name__ == "__main__":
    saved = Path(sys.argv[1])
    worker = User(saved.parent)
    work(worker)
    encoded = {path: base64.b64encode(data).decode() for path, data in files(worker)}
    listed = records(Memory.open(worker.root))
    saved.write_text(json.dumps({"files": encoded, "records": listed}), "utf-8")
