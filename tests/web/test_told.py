"""The page "What an agent is told" holds the bytes that the real hook prints."""

import html
import json
import random
import re

import pytest

from passdown import Memory
from passdown.clients import events
from passdown.web.site import Site

WORDS = "refund webhook ledger invoice cursor shard <token> café a&b quota replica lease".split()  # noqa: SIM905
FILES = ["src/pay.py", "src/tax.py", "gen/api.py", "docs/x y.md"]
COMMANDS = ["git push --force", "make clean", "cat src/pay.py", "dropdb shop", "ls"]
KEYS = {"additionalContext", "additional_context", "permissionDecisionReason", "agent_message"}


def fill(repo, draw):
    for path in FILES:
        repo.write(path, "x = 1\n")
    repo.write("CLAUDE.md", "# Rules\n\n- Always sign each refund webhook with the ledger key.\n")
    repo.run("init")
    memory = Memory.open(repo.root)
    memory.import_(repo.root, format="rules")
    memory.handoff(state="Busy.", hazards=["Never run `make clean` or touch src/tax.py."])
    for _ in range(14):
        words = draw.sample(WORDS, 3) * draw.choice([1, 1, 1, 150])
        places = {}, {"scope": ["src/"]}, {"sources": [draw.choice(FILES)]}
        guard = {"guard": [draw.choice(COMMANDS[:2])], "block": draw.random() < 0.5}
        reach = draw.choice([*places, {"guard_file": ["gen/**"]}, guard])
        memory.remember(f"Keep the {' '.join(words)} whole.\n\n  * twice", **reach)
    repo.open(personal=True).remember("I name each shard lease myself.", guard="dropdb")
    repo.write(FILES[0], "x = 2\n")
    return memory


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_the_page_says_what_the_hook_says_and_counts_nothing(repo, monkeypatch, seed):
    memory = fill(repo, draw := random.Random(seed))
    spoke = set()

    def hook(client, moment, **event):
        event |= {"session_id": f"run-{draw.random()}", "cwd": str(repo.root)}
        monkeypatch.setattr(events, "receive", json.dumps(event).encode)
        reply = json.loads(repo.run("prime", "--hook", client, "--at", moment).out or "{}")
        reply = reply.get("hookSpecificOutput", reply)
        return next((reply[key] for key in (*KEYS, "reason") if key in reply), "")

    for _ in range(10):
        client = draw.choice(["claude", "codex", "cursor", "gemini", "copilot"])
        prompt = f"fix the {' '.join(draw.sample(WORDS, 3))}"
        path, command = draw.choice(FILES), draw.choice(COMMANDS)
        asked = {"q": prompt, "path": path, "command": command, "client": client}
        counts = memory.usage(limit=50)
        page = Site(memory, False).route("recall.html", [*asked.items()])()
        assert memory.usage(limit=50) == counts
        file, call = {"file_path": str(repo.root / path)}, {"command": command}
        said = [
            hook(client, "prompt", prompt=prompt),
            hook(client, "tool", tool_name="Read", tool_input=file),
            hook(client, "guard", tool_name="Write", tool_input=file),
            hook(client, "guard", tool_name="Bash", tool_input=call),
            hook(client, "tool", tool_name="Bash", tool_input=call),
        ]
        parts = re.findall(r'(?s)</span></h2>\s*(?:<pre class="card told">(.*?)</pre>)?', page)
        assert [*map(html.unescape, parts[:5])] == said, asked
        spoke |= {moment for moment, text in enumerate(said) if text}
    assert len(spoke) >= 4
