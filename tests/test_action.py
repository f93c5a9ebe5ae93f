"""The GitHub Action's own scripts, run as a runner would run them."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from tests.support import Reply, need

ROOT = Path(__file__).parents[1]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
_, INSTALL, CHECK = ACTION["runs"]["steps"]
pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform == "win32", reason="needs bash")]


def run_step(step, repo, given=None, **variables):
    values = {f"inputs.{name}": about["default"] for name, about in ACTION["inputs"].items()}
    values |= given or {}
    temp = repo.root.parent
    env = {"RUNNER_TEMP": str(temp), "GITHUB_STEP_SUMMARY": str(temp / "summary.md")}
    for name, expression in step["env"].items():
        choices = (values.get(each.strip()) for each in expression.strip("${ }").split("||"))
        env[name] = next(filter(None, choices), "")
    done = subprocess.run(
        [need("bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        cwd=repo.root,
        env=os.environ | env | {"GITHUB_BASE_REF": ""} | variables,
        capture_output=True,
        encoding="utf-8",
    )
    return Reply(done.returncode, done.stdout, done.stderr)


def commands(reply):
    """The lines that the runner would obey."""
    heard = re.sub(r"(?s)::stop-commands::(\w{32})\n.*::\1::\n", "", reply.out) + reply.err
    return [line for line in heard.splitlines() if line.lstrip().startswith("::")]


@pytest.fixture
def base(repo, memory):
    memory.note("Fired the kiln.", slug="day")
    repo.git("update-ref", "refs/remotes/origin/main", commit := repo.commit())
    memory.remember("Glaze @everyone <b>twice</b>.", commit=True)
    return commit


@pytest.mark.parametrize("event", ["pull request", "push", "new branch"])
def test_a_sound_change_passes_and_is_summarised(repo, base, event):
    given = {"github.event.before": base if event == "push" else "0" * 40}
    given["github.event.repository.default_branch"] = "main" if event == "new branch" else "other"
    reply = run_step(CHECK, repo, given, GITHUB_BASE_REF="main" * (event == "pull request"))
    assert (reply.code, commands(reply)) == (0, [])
    summary = repo.read("../summary.md")
    assert "Glaze" in summary and "@everyone" not in summary and "<b>" not in summary


def test_a_breach_fails_with_an_annotation_and_still_has_a_summary(repo, base):
    path = "docs/operator/progress/2026-05-17-day.md"
    repo.replace(path, "Fired", "Sold")
    reply = run_step(CHECK, repo, GITHUB_BASE_REF="main")
    assert reply.code and commands(reply)[0].startswith(f"::error file={path},line=")
    assert "Rules broken" in repo.read("../summary.md")


@pytest.mark.parametrize("strict", ["true", "false"])
def test_stored_text_is_no_workflow_command(repo, base, strict):
    repo.write("passdown.toml", '"x\\n::notice::hello" = 1\n')
    reply = run_step(CHECK, repo, {"inputs.strict": strict}, GITHUB_BASE_REF="main")
    assert bool(reply.code) == (strict == "true")
    assert [line.split()[0] for line in commands(reply)] == ["::warning"]


@pytest.mark.parametrize("name", ACTION["inputs"])
def test_an_input_stays_text(repo, base, name):
    assert not any("${{" in step["run"] for step in (INSTALL, CHECK))
    given = {f"inputs.{name}": '"; touch made; $(touch made)\n::notice::hello'}
    reply = run_step(CHECK, repo, given, GITHUB_BASE_REF="main")
    assert reply.code and "made" not in repo.files() and "::notice::hello" not in commands(reply)


def test_the_install_step_gives_pip_the_actions_own_folder(repo):
    """With no index to reach, a wheel that has no dependencies stands in for the project."""
    wheel = repo.root.parent / "sample-1-py3-none-any.whl"
    with zipfile.ZipFile(wheel, "w") as files:
        about = "sample-1.dist-info"
        files.writestr(f"{about}/METADATA", "Metadata-Version: 2.1\nName: sample\nVersion: 1\n")
        files.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        files.writestr(f"{about}/RECORD", "")
    given = {"steps.python.outputs.python-path": sys.executable}
    reply = run_step(INSTALL, repo, given, GITHUB_ACTION_PATH=str(wheel), PIP_NO_INDEX="1")
    assert reply.code == 0 and any(repo.root.parent.glob(f"passdown/lib/*/site-packages/{about}"))
