"""Merges are symmetric, lose no addition, agree with git, and move nothing to another heading."""

import random
import subprocess
import tempfile
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passdown.formats.document import Document
from passdown.formats.merging import merge_documents
from passdown.services.merge.resolve import merged_in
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


@pytest.mark.slow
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
            result = merged_in(store.kind_of(path), change, base, first, second, None)
            assert not result.conflicts
            assert store.problems(store.kind_of(path), Document(path, result.data)) == []
            return [result.data, *(edit.after for edit in change.edits)]

        assert merged(left, right) == merged(right, left)
        assert merged(left, base) == merged(base, left) == [left.data]
        text = b"".join(merged(left, right)).decode()
        for side, taken in (("ours", ours), ("theirs", theirs)):
            assert all(f"{side}{number}" in text for number in range(len(taken)))


def random_section(dice, mark):
    """[level, title, content]. The mark tells each line of content from every other."""
    title = dice.choice(["Status", "Notes", f"About {mark}", f"On {mark}"])
    content = dice.choice(
        [
            f"\nText {mark}\nwrapped {mark}.  \n",
            f"\n- [ ] {mark} one\n- [ ] {mark} two\n",
            f"- tight {mark}\n\n",
            f"\n```sh\n# comment {mark}\n```\n",
            "\nNot started.\n",
        ]
    )
    return [dice.choice([2, 2, 3]), title, content]


def edited_sections(dice, sections, side):
    sections = [list(section) for section in sections]
    for step in range(dice.randint(1, 3)):
        mark = f"{side}{step}"
        at = dice.choice([dice.randrange(len(sections)), len(sections) - 1])
        match dice.choice(
            ["item", "paragraph", "add", "add", "delete", "move", "rename", "repeat"]
        ):
            case "item":
                sections[at][2] += f"- item {mark}\n"
            case "paragraph":
                sections[at][2] += f"\nParagraph {mark}.\n"
            case "add":
                sections.insert(at + 1, random_section(dice, mark))
            case "delete":
                del sections[at]
            case "move":
                sections.insert(dice.randrange(len(sections)), sections.pop(at))
            case "rename":
                sections[at][1] = f"Renamed {mark}"
            case "repeat":
                sections.insert(at, [*sections[at][:2], f"\nAgain {mark}.\n"])
    return sections


def page(sections):
    body = "".join(f"\n{'#' * level} {title}\n{content}" for level, title, content in sections)
    return f"---\ntags: [a]  # topics\n---\n\n# Page\n{body}"


def headings_above(text):
    """For each line, the headings that it stands under."""
    found, path = {}, {}
    for line in text.splitlines():
        if line.startswith("##"):
            level = line.index(" ")
            path = {n: title for n, title in path.items() if n < level} | {level: line}
        found.setdefault(line, []).append(list(path.values()))
    return found


@pytest.mark.slow
def test_edited_pages_merge_as_in_git_or_under_their_authors_headings(tmp_path):
    outcomes = Counter()
    for seed in range(300):
        dice = random.Random(seed)
        sections = [random_section(dice, f"base{n}") for n in range(dice.randint(4, 6))]
        texts = {"base": page(sections)}
        texts |= {side: page(edited_sections(dice, sections, side)) for side in ("ours", "theirs")}
        for side, text in texts.items():
            (tmp_path / side).write_bytes(text.encode())
        command = ["git", "merge-file", "--stdout", "ours", "base", "theirs"]
        git = subprocess.run(command, cwd=tmp_path, capture_output=True)
        base, ours, theirs = (Document.from_text("a.md", text) for text in texts.values())
        merged = merge_documents(base, ours, theirs)
        if git.returncode == 0:
            outcomes["as git"] += 1
            assert merged.data == git.stdout and not merged.conflicts, seed
            continue
        outcomes["conflict" if merged.conflicts else "further"] += 1
        places = headings_above(merged.data.decode())
        for side in ("ours", "theirs"):
            added = {k: v for k, v in headings_above(texts[side]).items() if side in k}
            assert added.keys() <= places.keys(), seed
            assert merged.conflicts or all(places[line] == added[line] for line in added), seed
        assert merged.conflicts or merge_documents(base, theirs, ours) == merged, seed
    assert min(outcomes[name] for name in ("as git", "further", "conflict")) >= 10, outcomes


def merged_by_kind(repo, path, *texts):
    store = repo.memory._store()
    sides = (Document.from_text(path, text) for text in texts)
    return store.kind_of(path).merge(*sides, None, store)


def test_two_records_that_git_took_for_one_are_never_mixed(repo):
    plan = repo.memory.plan.open("east", outcome="Move the east region.").path
    base = repo.read(plan)
    merged = merged_by_kind(repo, plan, base, base.replace("east", "west"), base + "\nDone.\n")
    assert merged.conflicts == ["which plan this is"]

    fact = "docs/operator/facts/port.md"
    base = "---\ngenerated: {at: 2026-01-01}\ntype: a\ntitle: Port\n---\n\nIt is 80.\n"
    another = base.replace("01-01", "02-02").replace("80", "81")
    pinned = base.replace("Port\n", "Port\npinned: true\n")
    assert merged_by_kind(repo, fact, base, another, pinned).conflicts == ["which fact this is"]
    reworded, verified = (
        base.replace("80", "81"),
        pinned.replace("pinned: true", "verified: {by: a}"),
    )
    assert merged_by_kind(repo, fact, base, reworded, verified).conflicts
    assert merged_by_kind(repo, fact, base, reworded, pinned) == (
        pinned.replace("80", "81").encode(),
        (),
    )


def test_a_merged_note_keeps_the_spacing_of_its_old_entries(repo):
    path = repo.memory.note("First.", slug="day").path
    base = repo.read(path) + "\n\n\n### 23:00\nA hard break  \n### 23:01\n\nLast.\n"
    late, early = "\n### 23:30\n\nLate.\n", "\n### 23:10\n\nEarly.\n"
    merged = merged_by_kind(repo, path, base, base + late, base + early)
    assert merged.data.decode() == base + early + late
