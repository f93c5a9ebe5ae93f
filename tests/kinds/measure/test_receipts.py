import hashlib
import sys

import pytest

from passdown import InvalidError, NotFoundError, UsageError
from tests.kinds.measure.ledgers import PLAIN, edit
from tests.support import FAKE_TOKEN


def run(memory, program, **options):
    return memory.measure.run("p95", [sys.executable, "-c", program], subject="/s", **options)


def test_a_run_leaves_a_receipt(repo, memory):
    repo.write("app.py", "")
    commit = repo.commit()
    program = r"import sys; sys.stdout.buffer.write(b'warm\np95: 41.50 ms\n')"
    done = run(memory, program, regex=r"p95: (\S+)")
    assert (done.observation.source, done.observation.evidence) == ("command", "receipt")
    assert done.observation.receipt == {
        "command": [sys.executable, "-c", program],
        "regex": r"p95: (\S+)",
        "commit": commit,
        "sha256": hashlib.sha256(b"warm\np95: 41.50 ms\n").hexdigest(),
        "excerpt": "p95: 41.50 ms",
        "value": 41.5,
    }
    repo.write("app.py", "changed")
    assert run(memory, "print(7)").observation.receipt["uncommitted_edits"]


@pytest.mark.parametrize(
    ("program", "options"),
    [
        ("print(' 7 ')", {}),
        ("print('3,7,9')", {"regex": r"^\d+,(\d+),"}),
        ("print('job-7 ms. It took 7.')", {"regex": r"(\d+) ms"}),
        ("print('It took 7, then 8.')", {"regex": r"took (\d+)"}),
        ("""print('{"a/b": [1, {"~": 7}]}')""", {"pointer": "/a~1b/1/~0"}),
        ("import sys; sys.exit(print('took 7', file=sys.stderr))", {"regex": r"took (\d+)"}),
        (r"print('x=\x1b[1m7\x1b[0m')", {"regex": r"(x)=(?P<value>\d+)$"}),
    ],
)
def test_ways_to_find_the_value(memory, program, options):
    assert run(memory, program, **options).observation.value == 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("program", "options", "said"),
    [
        ("print(7); exit(3)", {}, "exited with 3"),
        ("print('7 or 8')", {}, "not one number"),
        ("pass", {}, "not one number"),
        ("print('fast')", {"regex": r"\d+"}, "matches nothing"),
        ("print('7 8')", {"regex": r"\d+"}, "both 7 and 8"),
        ("print('1,234 ms')", {"regex": r"(\d+) ms"}, "takes 234 out of 1,234"),
        ("print('moved -5 px')", {"regex": r"(\d+) px"}, "takes 5 out of -5"),
        ("print('t=87.5%')", {"regex": r"t=(\d+)"}, "takes 87 out of 87.5"),
        ("print('t=1.5e-05')", {"regex": r"t=([0-9.]+)"}, "takes 1.5 out of 1.5e-05"),
        ("print('t=nan')", {"regex": r"t=(.+)"}, "not a measured value"),
        ("""print('{"a": null}')""", {"pointer": "/a"}, "is null"),
        ("""print('{"a": [1]}')""", {"pointer": "/a/-1"}, "has no '-1'"),
        ("""print('{"a": [1]}')""", {"pointer": "/a"}, "not a single value"),
        ("import time; time.sleep(60)", {"timeout": 0.1}, "did not end"),
        (f"print(7) # {FAKE_TOKEN}", {}, "secret"),
    ],
)
def test_a_failure_records_no_number(repo, memory, program, options, said):
    with pytest.raises(InvalidError, match=said):
        run(memory, program, **options)
    assert not repo.files()


def test_a_write_that_would_be_refused_runs_nothing(repo, memory):
    program = "open('ran', 'w'); print(1)"
    for reader, options in [
        (repo.open(read_only=True), {}),
        (memory, {"source": "guess"}),
        (memory, {"regex": "("}),
    ]:
        with pytest.raises((InvalidError, UsageError)):
            run(reader, program, **options)
    with pytest.raises(NotFoundError, match="cannot be started"):
        memory.measure.run("p95", ["./absent"], subject="/s")
    assert not repo.files()


def test_a_stored_command_is_shown_and_never_run(repo, memory):
    run(memory, "open('ran', 'w'); print(1)")
    (repo.root / "ran").unlink()
    memory.measure.window.open("p95", subject="/s", ends="1h")
    for line in ("prime", "check", "measure due", "measure show", "measure history"):
        reply = repo.run(*line.split())
        assert reply.code == 0
    assert "print(1)" in reply.out and "ran" not in repo.files()


def test_a_file_leaves_a_receipt_that_vouches_for_its_value_alone(repo, memory):
    repo.write("cov.json", '{"totals": {"percent": 87.5}}')
    memory.measure.record("coverage", subject="src", source="file", value=80)
    done = memory.measure.record(
        "coverage", subject="src", from_file="cov.json", pointer="/totals/percent"
    )
    assert (
        done.observation.receipt["sha256"] == hashlib.sha256(repo.files()["cov.json"]).hexdigest()
    )
    assert (done.start.evidence, done.latest.evidence) == ("reported", "receipt")
    edit(repo, lambda data: data["baselines"][0].update(value=99), PLAIN)
    assert memory.measure.history().series[0].latest.evidence == "reported"
    assert repo.problems() == [("warning", "wrong-receipt")]


def test_a_path_reads_nothing_private(repo, memory):
    (repo.root.parent / "outside.json").write_text("1")
    repo.write(".gitignore", "local.json\n")
    repo.write("local.json", '{"name": "private", "size": 3}')

    def record(file, pointer):
        return memory.measure.record("m", subject="s", from_file=file, pointer=pointer)

    with pytest.raises(NotFoundError, match="outside"):
        record("../outside.json", "")
    with pytest.raises(InvalidError, match="only a number"):
        record("local.json", "/name")
    assert record("local.json", "/size").observation.value == 3


def test_a_dry_run_says_that_the_command_ran(repo, memory):
    assert "did run" in run(memory, "print(7)", dry_run=True).notices[-1] and not repo.files()
