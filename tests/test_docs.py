import json
import re
import subprocess
from pathlib import Path

import pytest

from tests import reference

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
HASH = re.compile(r"(?<![0-9a-z])[0-9a-f]{6,}\b")


def test_the_command_reference_is_current():
    assert reference.FILE.read_text("utf-8") == reference.render(), "python -m tests.reference"


@pytest.mark.parametrize(
    "context", list(reference.contexts()), ids=lambda context: context.command_path
)
def test_each_command_has_help_and_an_example(context):
    assert context.command.help
    assert any(context.command_path in example for example in context.command.examples)


def test_the_architecture_page_names_every_module_and_no_other():
    source, page = ROOT / "src/passdown", (ROOT / "docs/architecture.md").read_text("utf-8")
    by_role = set(re.findall(r"`(\w+)\.py`", page.partition("## One write")[0]))
    named = set()
    for folder, entry in re.findall(r"(?m)^- \*\*`(.+?)`\*\*(.*(?:\n  .*)*)", page):
        assert (source / folder).is_dir()
        named |= {(folder, word) for word in re.findall(r"`(\w+)\.py`", entry)}
    modules = [file.relative_to(source) for file in source.glob("*/**/[!_]*.py")]
    present = {(f"{file.parent.as_posix()}/", file.stem) for file in modules}
    assert {(folder, name) for folder, name in present - named if name not in by_role} == set()
    assert named <= present


def outside_fences(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text("utf-8"))


def anchors(page):
    """The anchors that GitHub gives a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", outside_fences(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"`[^`]*`", "", outside_fences(page))
    for link in re.findall(r"\]\((?!https?:)([^)]+)", prose):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def without_variables(text):
    """Ids, dates and times differ from run to run."""
    text = re.sub(r"\d{4}-\d\d-\d\d([ T][\d:]{5,8}Z?)?", "DATE", text)
    return HASH.sub("ID", text).strip()


def replay(page, folder):
    """Type each `$` line of a page in a shell, with this run's ids, and compare what it prints."""
    sessions = "".join(re.findall(r"(?ms)^```console\n(.*?)^```$", page))
    steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions.replace("\\\n", ""))
    assert len(steps) > 1
    ids = {}
    for line, shown in steps:
        typed = HASH.sub(lambda found: ids[found[0]], line)
        done = subprocess.run(["bash", "-c", typed], cwd=folder, capture_output=True, check=True)
        assert without_variables(done.stdout.decode()) == without_variables(shown), line
        ids.update(zip(HASH.findall(shown), HASH.findall(done.stdout.decode()), strict=True))


@pytest.mark.slow
def test_the_tutorial_prints_what_it_shows(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_NAME", "You")
    (tmp_path / "shop").mkdir()
    replay((ROOT / "docs/tutorial.md").read_text("utf-8"), tmp_path / "shop")


@pytest.mark.slow
def test_the_readme_prints_what_it_shows(repo):
    readme = (ROOT / "README.md").read_text("utf-8")
    replay(readme, repo.root)
    prompt, told = re.search(r'(?s)agent to "(.*?)".*?```text\n(.*?)```', readme).groups()
    event = json.dumps({"session_id": "later", "prompt": prompt}).encode()
    reply = repo.spawn("prime", "--hook", "claude", "--at", "prompt", stdin=event).out
    added = json.loads(reply)["hookSpecificOutput"]["additionalContext"]
    assert without_variables(added) == without_variables(told).replace("23 days", "0 days")
    command, why = re.search(r"(?s)reaches for `(.*?)`.*?```text\n(.*?)```", readme).groups()
    event = json.dumps({"tool_name": "Bash", "tool_input": {"command": command}}).encode()
    reply = repo.spawn("prime", "--hook", "claude", "--at", "guard", stdin=event).out
    reason = json.loads(reply)["hookSpecificOutput"]["permissionDecisionReason"]
    assert without_variables(reason).split() == without_variables(why).split()


@pytest.mark.slow
def test_the_library_example_runs(repo):
    (program,) = re.findall(
        r"(?s)```python\n(.*?)```", (ROOT / "docs/library.md").read_text("utf-8")
    )
    done = subprocess.run(["python", "-c", program], cwd=repo.root, check=True, capture_output=True)
    assert b"Sessions expire" in done.stdout and "Add logout." in repo.memory.prime().text
