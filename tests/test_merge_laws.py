"""For each markdown kind: merges are symmetric, keep a lone change, and lose no addition."""

import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passdown.formats.document import Document
from passdown.store.change import Change
from tests.support import Repo

steps = st.lists(st.integers(0, 3), max_size=4)


def edit(id):
    def write(memory, step, mark):
        tags = memory.show(id).fields.get("tags", [])
        changes = [
            {"set": {mark: "1.10"}},
            {"set": {"tags": [*tags[1:], mark] if tags[:1] == ["old"] else [*tags, mark]}},
            {"section": "Open questions", "text": f"- {mark}", "append": True},
            {"text": f"## {mark}\n\nText.", "append": True},
        ]
        memory.edit(id, **changes[step])

    return write


def index_page(memory, step, mark):
    memory.plan.open(mark, outcome="x")
    memory.index()
    with open(f"{memory.root}/docs/operator/INDEX.md", "a") as page:
        page.write(f"\n{mark}\n")


WRITES = {
    "docs/operator/plans/p.md": edit("plan_p"),
    "docs/operator/facts/f.md": edit("f"),
    "docs/dogfood/1/OPERATOR_REPORT.md": edit("report_1"),
    "docs/operator/progress/2026-05-17-day.md": lambda m, step, mark: m.note(mark, slug="day"),
    "docs/operator/BRIEF.md": lambda m, step, mark: m.handoff(hazards=[mark]),
    "docs/operator/INDEX.md": index_page,
}


def version(folder, path, side, steps):
    repo = Repo(f"{folder}/{side}")
    repo.write(
        "docs/operator/facts/f.md", "---\ntype: a # note\ntags: [old]\n---\n## Open questions\n"
    )
    repo.memory.plan.open("p", outcome="x")
    repo.memory.report("1", "## Open questions\n")
    repo.memory.note("Shared.", slug="day")
    repo.memory.handoff(slug="base")
    for number, step in enumerate(steps):
        repo.wait(minutes=step)
        WRITES[path](repo.memory, step, f"{side}{number}")
    return repo, Document(path, repo.files()[path])


@pytest.mark.parametrize("path", WRITES)
@settings(max_examples=15)
@given(ours=steps, theirs=steps)
def test_the_laws_hold(path, ours, theirs):
    with tempfile.TemporaryDirectory() as folder:
        repo, base = version(folder, path, "base", [])
        left, right = (
            version(folder, path, "ours", ours)[1],
            version(folder, path, "theirs", theirs)[1],
        )
        store = repo.memory._store()

        def merged(first, second):
            change = Change(store, "", {})
            result = store.kind_of(path).resolve(change, base, first, second, None)
            assert not result.conflicts
            assert store.problems(store.kind_of(path), Document(path, result.data)) == []
            return [result.data, *(edit.after for edit in change.edits)]

        assert merged(left, right) == merged(right, left)
        assert merged(left, base) == merged(base, left) == [left.data]
        text = b"".join(merged(left, right)).decode()
        for side, taken in (("ours", ours), ("theirs", theirs)):
            assert all(f"{side}{number}" in text for number in range(len(taken)))
