import asyncio

import pytest
from anthropic.lib.tools import ToolError

from passdown.integrations.anthropic import AsyncMemoryTool, MemoryTool
from tests.support import FAKE_TOKEN

A = "/memories/team/a.md"


@pytest.fixture(params=["sync", "async"])
def call(request, memory):
    def call(command, **arguments):
        given = {"command": command, **arguments}
        if request.param == "sync":
            return MemoryTool(memory).call(given)
        return asyncio.run(AsyncMemoryTool(memory).call(given))

    return call


def test_the_six_commands(repo, memory, call):
    assert "/memories/team" not in call("view", path="/memories")
    call("create", path=A, file_text="one\ntwo")
    call("create", path="/memories/team/deep/er/b.txt", file_text="---\nnot: [yaml\n---\n")
    call("str_replace", path=A, old_str="two", new_str="2")
    call("insert", path=A, insert_line=0, insert_text="zero")
    call("insert", path=A, insert_line=3, insert_text="three\n")
    assert repo.read("docs/operator/memory-tool/team/a.md") == "zero\none\n2\nthree\n"
    assert call("view", path=A, view_range=[3, -1]).splitlines()[1:] == [
        "     3\t2",
        "     4\tthree",
    ]
    assert call("view", path="/memories/").splitlines()[-2:] == [A, "/memories/team/deep/"]
    call("rename", old_path="/memories/team", new_path="/memories/crew")
    assert memory.search("zero")[0].id == "/memories/crew/a.md" and memory.check().passed
    call("delete", path="/memories/crew")
    assert not repo.files()
    memory.undo()
    assert len(repo.files()) == 2


@pytest.mark.parametrize(
    ("command", "arguments", "said"),
    [
        ("view", {"path": "/memories/../BRIEF.md"}, "outside"),
        ("view", {"path": "/memoriesx/a"}, "outside"),
        ("view", {"path": "/memories/link/secret.txt"}, "symlink|outside"),
        ("view", {"path": A, "view_range": [5, 9]}, "no lines"),
        ("view", {"path": "/memories/none"}, "there is no"),
        ("create", {"path": "/memories/link/new.txt", "file_text": ""}, "symlink|outside"),
        ("create", {"path": "/memories/..\\x", "file_text": ""}, "file's name"),
        ("create", {"path": "/memories/Team/A.md", "file_text": ""}, "in the way"),
        ("create", {"path": f"{A}/inner", "file_text": ""}, "in the way"),
        ("create", {"path": "/memories/key", "file_text": FAKE_TOKEN}, "secret"),
        ("create", {"path": "/memories/project/brief.md", "file_text": ""}, "read-only"),
        ("create", {"path": "/memories/b"}, "file_text"),
        ("str_replace", {"path": A, "old_str": "same", "new_str": ""}, "2 times"),
        ("insert", {"path": A, "insert_line": 9, "insert_text": ""}, "no line 9"),
        ("delete", {"path": "/memories"}, "read-only"),
        ("rename", {"old_path": "/memories/b", "new_path": "/memories/c"}, "there is no"),
        ("rename", {"old_path": "/memories/other", "new_path": A}, "in the way"),
        ("rename", {"old_path": "/memories/team", "new_path": "/memories/team/x"}, "lies in"),
    ],
)
def test_a_refusal_says_why_and_changes_nothing(repo, memory, tmp_path, command, arguments, said):
    tool = MemoryTool(memory)
    for path in (A, "/memories/other"):
        tool.call({"command": "create", "path": path, "file_text": "same same"})
    (tmp_path / "away").mkdir()
    (tmp_path / "away/secret.txt").write_text("Private.")
    (repo.root / "docs/operator/memory-tool/link").symlink_to(tmp_path / "away")
    before = repo.files()
    with pytest.raises(ToolError, match=said):
        tool.call({"command": command, **arguments})
    assert repo.files() == before and len([*(tmp_path / "away").iterdir()]) == 1


def test_the_brief_and_the_facts_can_be_read(memory, call):
    memory.handoff(hazards=["Never log tokens."])
    old = memory.remember("Use npm.").id
    new = memory.remember("Use pnpm.", supersedes=[old]).id
    assert "/memories/project/brief.md" in call("view", path="/memories")
    assert "Never log tokens." in call("view", path="/memories/project/brief.md")
    listed = call("view", path="/memories/project/facts").splitlines()[1:]
    assert listed == [f"/memories/project/facts/{new}.md\tUse pnpm."]
    assert "[superseded]" in call("view", path=f"/memories/project/facts/{old}.md")


def test_two_branches_edit_one_file(repo, memory, call):
    memory.init()
    call("create", path=A, file_text="# Team\n\n- one\n")
    base = repo.commit()
    for branch in ("left", "right"):
        repo.git("checkout", "-qb", branch, base)
        call("insert", path=A, insert_line=3, insert_text=f"- {branch}")
        repo.commit()
    repo.git("merge", "left")
    assert memory.show(A).text == "# Team\n\n- one\n- left\n- right\n"
