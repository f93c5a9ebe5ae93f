import json
import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.kinds.measure.ledgers import FIG, TEXT

PAGE = Path(__file__).parents[2] / "docs/measurements.md"


def without_variables(text):
    text = re.sub(r"\d{4}-\d\d-\d\d( \d\d:\d\d)?", "DATE", text)
    return re.sub(r"(?<=-)[0-9a-f]{4}\b|(?<= at )[0-9a-f]{10}\b", "ID", text).strip()


@pytest.mark.slow
def test_the_manual_prints_what_it_shows(tmp_path, repo):
    walks = re.split(r"\n\n## ", PAGE.read_text("utf-8"))[1:3]
    for n, walk in enumerate(walks):
        project = repo.create(tmp_path / str(n))
        project.write("bench.py", "print('p95: 182.4 ms')")
        project.write("coverage.json", '{"totals": {"percent_covered": 87.5}}')
        project.commit()
        for patch in re.findall(r"(?s)```json\n(.*?)```", walk):
            project.write("audit.json", patch)
        sessions = "".join(re.findall(r"(?s)```console\n(.*?)```", walk)).replace("\\\n", "")
        steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", sessions)
        assert len(steps) > 3
        for line, shown in steps:
            reply = project.run(*shlex.split(line)[1:])
            assert without_variables(reply.out + reply.err) == without_variables(shown)
        assert project.problems(since="HEAD") == []


def test_the_words_after_the_dashes_belong_to_the_command(repo):
    program = [sys.executable, "-c", "import sys; print(len(sys.argv))", "--json", "--dry-run"]
    reply = repo.run("measure", "run", "m", "--subject", "s", "--", *program)
    assert reply.out.startswith("Recorded m:s = 3 in ")


@pytest.mark.slow
def test_standard_input_and_files_elsewhere(repo, tmp_path):
    (tmp_path / "out.json").write_bytes('{"a": 1.5}'.encode("utf-16"))
    record = ("measure", "record", "m", "--subject", "s", "--pointer", "/a", "--json", "--from")
    assert (
        repo.run(*record, tmp_path / "out.json").data["observation"]["receipt"]["file"]
        == "out.json"
    )
    assert repo.spawn(*record, "-", stdin=b'{"a": 4}').data["delta"] == 2.5
    assert repo.run(*record, "absent.json").error["code"] == 8
    patch = json.dumps({"priorities": [{"id": "p", "rank": "P0", "summary": "x"}]}).encode()
    assert repo.spawn("measure", "apply", "-", "--json", stdin=patch).data["added"] == ["p"]


def test_reads_as_text_and_as_json(repo):
    assert "Nothing is recorded" in repo.run("measure", "show").out
    repo.write(FIG, TEXT)
    shown = repo.run("measure", "show").out
    assert "tides.test (GB, en)" in shown and "fig_mcp, reported" in shown and "/tables" in shown
    assert repo.run("measure", "show", "--for", "fig-site-audit", "--json").data["actions"] == []
    assert repo.run("measure", "due", "--json").data.keys() >= {"due", "waiting"}
    assert "serp:tides" in repo.run("measure", "history", "serp:tide", "--json").error["hint"]


def test_a_dry_run_writes_nothing_and_a_commit_commits(repo):
    repo.write(FIG, TEXT)
    repo.commit()
    line = shlex.split(
        "measure record serp_position --subject 'tide tables' --source fig_mcp --value 3"
    )
    assert '+      "value": 3,' in repo.run(*line, "--dry-run").out and repo.read(FIG) == TEXT
    assert "Committed" in repo.run(*line, "--commit").out and not repo.git("status", "--short")


def test_times_are_shown_in_utc(repo):
    repo.write(FIG, TEXT.replace("2026-05-20T00:00:00.000Z", "2026-05-19T20:00:00-04:00"))
    for line in ("measure show", "measure due", "prime"):
        assert "2026-05-20 00:00" in repo.run(*line.split()).out
