"""Leaves a project as months of use do, and saves its files for the store of a release."""

import base64
import json
import sys
from pathlib import Path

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
    user.data("setup claude codex gemini cursor vscode opencode git")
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
    remote = user.scratch / "career-corpus-memory.git"
    user.data(f"corpus onboard --remote '{remote}'")
    user.write("../career-corpus-memory.git/hooks/pre-receive", "#!/bin/sh\nexit 1\n")
    (remote / "hooks/pre-receive").chmod(0o755)
    assert user.run('corpus set Skills --text "- Sourdough"').code == 9


def files(user):
    """Each file's bytes, less caches, locks and what is git's own."""
    for file in sorted([*user.root.rglob("*"), *user.home.glob("passdown/**/*")]):
        path = file.relative_to(user.scratch).as_posix()
        ours = "/.git/" not in path or path.endswith(("/config", "/pre-commit", "/attributes"))
        cache = "sqlite" in file.name or ".db" in file.name or "lock" in file.name
        if file.is_file() and ours and not cache:
            yield path, file.read_bytes().replace(bytes(user.scratch), b"{scratch}")


if __name__ == "__main__":
    saved = Path(sys.argv[1])
    worker = User(saved.parent)
    work(worker)
    encoded = {path: base64.b64encode(data).decode() for path, data in files(worker)}
    saved.write_text(json.dumps(encoded), "utf-8")
