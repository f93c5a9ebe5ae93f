import sys

import pytest

from passdown import InvalidError
from tests.kinds.learn.kitchen import LOG, move


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.json", '{"compliance_pass": true, "keto": {"compliance_pass": true}}'),
        ("r.yaml", "dish: stew\ncompliance_pass: True  # all six\n"),
        ("r.md", "---\ncompliance_pass: true\n---\n# Report\n"),
        ("r.md", "compliance\\_pass: true\n"),
        ("r.md", "# Report\r\n- **compliance_pass:** `true`\r\n"),
        ("r.md", "| Check | Result |\n|---|---|\n| compliance_pass | true |\n"),
        ("r.md", '```json\n{\n  "compliance_pass": true,\n  "n": 1\n}\n```\n'),
    ],
)
def test_a_plain_yes_opens_the_gate(kitchen, name, text):
    kitchen.write(name, text)
    kitchen.learn.apply(kitchen.propose(move()).id, gate=name)
    assert kitchen.value() == "0.73" and f"Gate: {name} says" in kitchen.read(LOG)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.json", '{"compliance_pass": false}'),
        ("r.json", '{"compliance_pass": "true"}'),
        ("r.json", '{"compliance_pass": 1}'),
        ("r.json", '{"compliance_pass": true'),
        ("r.json", '{"compliance_pass": false, "compliance_pass": true}'),
        ("r.json", '{"expected": {"compliance_pass": true}}'),
        ("r.json", '{"compliance_pass": true, "variants": [{"compliance_pass": false}]}'),
        ("r.json", '{"compliance_pass": true, "variants": [{"Compliance_Pass ": false}]}'),
        ("r.json", '{"compliance_pass": true, "compliancePass": false}'),
        ("r.md", "compliance_pass: true\n\nKeto has compliance\\_pass: false\n"),
        ("r.md", "compliance_pass: true\n\ncompliance-pass: false\n"),
        ("r.yaml", "# compliance_pass: true\n"),
        ("r.txt", "# compliance_pass: true\n"),
        ("r.md", "---\n# compliance_pass: true\n---\n"),
        ("r.md", ""),
        ("r.md", "Set compliance_pass: true once it is mended.\n"),
        ("r.md", "compliance_pass: true if keto is mended\n"),
        ("r.md", "- [ ] compliance_pass: true\n"),
        ("r.md", "<!--\ncompliance_pass: true\n-->\n"),
        ("r.md", "non_compliance_pass: true\n"),
        ("r.md", "---\ncompliance_pass: true\n---\nFor keto, `compliance_pass: false`.\n"),
        ("r.md", b"compliance_pass: true\xff"),
        ("missing.md", None),
        ("../outside.md", "compliance_pass: true\n"),
        (None, None),
    ],
)
def test_anything_else_leaves_the_run_queued(kitchen, name, text):
    run = kitchen.propose(move())
    if text is not None:
        kitchen.write(name, text)
    before = kitchen.files()
    with pytest.raises(InvalidError, match="the run stays queued"):
        kitchen.learn.apply(run.id, gate=name)
    assert kitchen.files() == before


def python(program):
    return [sys.executable, "-c", program]


@pytest.mark.slow
def test_a_command_gates_by_its_exit_status(kitchen):
    run = kitchen.propose(move())
    with pytest.raises(InvalidError, match="exited with 1") as failed:
        kitchen.learn.apply_after(run.id, python("exit('2 tests failed')"))
    assert [problem.message for problem in failed.value.problems] == ["2 tests failed"]
    with pytest.raises(InvalidError, match="cannot be started"):
        kitchen.learn.apply_after(run.id, ["./no-such-program"])
    with pytest.raises(InvalidError, match="did not end"):
        kitchen.learn.apply_after(run.id, python("import time; time.sleep(60)"), timeout=0.1)
    with pytest.raises(InvalidError, match="more than the limit of 64 MiB"):
        kitchen.learn.apply_after(run.id, python("while True: print('y' * 9999)"))
    # The command can write memory, so no lock is held while it runs.
    kitchen.learn.apply_after(run.id, python("import passdown; passdown.Memory.open().note('Hi')"))
    assert kitchen.value() == "0.73"


def test_a_command_runs_only_where_it_could_lead_to_a_write(kitchen):
    queued, applied = kitchen.propose(move()), kitchen.applied(move())
    touch = python("open('ran', 'w')")
    assert "0.76" in kitchen.learn.apply_after(queued.id, touch, dry_run=True).diff
    assert kitchen.learn.apply_after(applied.id, touch).change is None
    with pytest.raises(InvalidError, match="read-only"):
        kitchen.open(read_only=True).learn.apply_after(queued.id, touch)
    assert "ran" not in kitchen.files()
