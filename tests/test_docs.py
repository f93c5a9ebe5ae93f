import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from tests import reference

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_the_command_reference_is_current():
    assert reference.FILE.read_text("utf-8") == reference.render(), "python -m tests.reference"


@pytest.mark.parametrize(
    "context", list(reference.contexts()), ids=lambda context: context.command_path
)
def test_each_command_has_help_and_an_example(context):
    assert context.command.help
    assert any(context.command_path in example for example in context.command.examples)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text("utf-8"))
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
        assert (page.parent / target).exists(), target


def without_variables(text):
    """Ids, dates and times differ from run to run."""
    text = re.sub(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?", "DATE", text)
    return re.sub(r"(?<=[-_])([0-9a-f]{6}|[0-9a-f]{4})\b", "ID", text)


def test_the_readme_prints_what_it_shows(repo):
    readme = (ROOT / "README.md").read_text("utf-8")
    sessions = "".join(re.findall(r"(?s)```console\n(.*?)```", readme))
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions.replace("\\\n", ""))
    assert len(steps) > 1
    for line, shown in steps:
        done = subprocess.run(shlex.split(line), cwd=repo.root, capture_output=True, check=True)
        assert without_variables(done.stdout.decode()).strip() == without_variables(shown).strip()
    prompt, told = re.search(r'(?s)agent to "(.*?)".*?```text\n(.*?)```', readme).groups()
    event = json.dumps({"session_id": "later", "prompt": prompt}).encode()
    reply = repo.spawn("prime", "--hook", "claude", "--at", "prompt", stdin=event).out
    added = json.loads(reply)["hookSpecificOutput"]["additionalContext"]
    assert without_variables(added) == without_variables(told).replace("23 days", "0 days").strip()


def test_the_library_example_runs(repo):
    (program,) = re.findall(
        r"(?s)```python\n(.*?)```", (ROOT / "docs/library.md").read_text("utf-8")
    )
    done = subprocess.run(["python", "-c", program], cwd=repo.root, check=True, capture_output=True)
    assert b"Sessions expire" in done.stdout and "Add logout." in repo.memory.prime().text
