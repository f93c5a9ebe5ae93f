"""No damage to a source crashes an importer, changes the source, or leaves an invalid memory."""

import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passdown import InvalidError
from tests.importers.sources import SOURCES, jsonl, write
from tests.support import Repo

PIECES = [
    *(
        b"\0",
        b"\xff",
        b"\r",
        b"\n",
        b"\n---\n",
        b"\n```\n",
        b"\n# ",
        b"\n===\n",
        b"<!--",
        b"\\ud800",
    ),
    *(
        b"[[",
        b"]]",
        b"](",
        b"](../../../x)",
        b"%00",
        b'"',
        b"{",
        b"}",
        b": ",
        b"&a ",
        b"*a",
        b"NaN",
    ),
    *(b"[" * 100, b"9" * 5000, b"1e99999999999999999999", "\u2028\x85🐘".encode(), b"\n- ["),
]
SPLICES = st.lists(
    st.tuples(
        st.integers(0, 2000), st.integers(0, 12), st.sampled_from(PIECES) | st.binary(max_size=4)
    ),
    min_size=1,
    max_size=4,
)
WORDS = ["", " ", "../x", "CON", "closed", "entity", "mx-1", "bd-1", "0001-01-01T00:00:00+23:00"]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["text", "type", "depends_on_id", "resource", "path"]), inner
        )
    ),
    max_leaves=5,
)
KEYS = """id _type type title name status tags labels files supersedes superseded_by origin links
    sources generated verified stale_after pinned date created_at closed_at comments dependencies
    observations from metadata permalink aliases state plan_id description author""".split()  # noqa: SIM905


def survives(format, files):
    """Returns the lines that were imported or listed."""
    with tempfile.TemporaryDirectory() as scratch:
        source, repo = write(Path(scratch, "source"), files), Repo(Path(scratch, "repo"))
        repo.root.mkdir()
        before = Repo(source).files()
        try:
            repo.memory.import_(source, dry_run=True)
        except InvalidError as fault:
            assert fault.hint
        try:
            done = repo.memory.import_(source, format=format)
        except InvalidError as fault:
            assert "has no record" in fault.message and repo.files() == {}
            lines = {problem.line for problem in fault.problems}
        else:
            assert repo.problems() == []
            assert repo.memory.import_(source, format=format).change is None
            lines = {record.line for record in [*done.added, *done.skipped]}
        assert Repo(source).files() == before
        return lines


@pytest.mark.slow
@pytest.mark.parametrize("format", SOURCES)
@settings(max_examples=25)
@given(splices=SPLICES)
def test_damaged_bytes(format, splices):
    files = {name: text.encode() for name, text in SOURCES[format].items()}
    for position, length, piece in splices:
        name = sorted(files)[position % len(files)]
        at = position % (len(files[name]) + 1)
        files[name] = files[name][:at] + piece + files[name][at + length :]
    assert survives(format, files)


@pytest.mark.slow
@pytest.mark.parametrize("format", SOURCES)
@settings(max_examples=25)
@given(fields=st.dictionaries(st.sampled_from(KEYS), VALUES, min_size=1, max_size=5))
def test_fields_of_any_shape(format, fields):
    files, rows = dict(SOURCES[format]), []
    for name, text in files.items():
        if name.endswith(".jsonl"):
            rows = [json.loads(line) | fields for line in text.splitlines()]
            files[name] = jsonl(*rows)
        else:
            header = "".join(f"{key}: {json.dumps(value)}\n" for key, value in fields.items())
            files[name] = f"---\n{header}---\n{text.rpartition('---')[2]}"
    lines = survives(format, files)
    assert lines and lines >= set(range(1, len(rows) + 1))


@pytest.mark.slow
def test_long_runs_of_markup_do_not_hang_a_pattern(repo):
    runs = ["[", "[[", "](", "[a](", "`", " ", "*", "#a ", "supersedes "]
    pages = {f"{n}-a.md": f"## Status\n\n- {run * 20_000}x" for n, run in enumerate(runs)}
    write(repo.root / "old", pages)
    for format in ("adr", "basic-memory"):  # as a process, which has a time limit
        assert repo.spawn("import", "old", "--from", format, "--dry-run").code == 0
