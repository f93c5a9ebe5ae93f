import asyncio

import pytest
from anthropic.lib.tools import ToolError

from passdown.integrations.anthropic import AsyncMemoryTool, MemoryTool
from tests.support import FAKE_TOKEN

A = "/memories/team/a.md"
FOLDER = "docs/operator/memory-tool"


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


@pytest.mark.slow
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
        ("create", {"path": A, "file_text": "Anew."}, "already exists"),
        ("create", {"path": "/memories/other", "file_text": ""}, "already exists"),
        ("create", {"path": "/memories/other/a.md", "file_text": ""}, "in the way"),
        ("create", {"path": "/memories/other.inert", "file_text": ""}, "file's name"),
        ("create", {"path": "/memories/a/.gitignore", "file_text": "*"}, "file's name"),
        ("create", {"path": "/memories/build/a.md", "file_text": ""}, "git ignores"),
        ("rename", {"old_path": "/memories/team", "new_path": "/memories/build"}, "git ignores"),
        ("view", {"path": A, "view_range": ["1", None]}, "no lines"),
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
    repo.write(".gitignore", "build/\n")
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


@pytest.mark.slow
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


NOTES = ["plan.md", "test-plan.md", "Todo.txt", "v1.2.md"]
ACTIVE = ["sitecustomize.py", "package.json", "app.test.js", "pom.xml", "Makefile", "run.log"]
ACTIVE += ["AGENTS.md", "a/claude.md", "b/CLAUDE.local.md", "NEWAGENT.md", "go.instructions.md"]
ACTIVE += ["test_notes.txt", "CMakeLists.txt", "dev-requirements.txt", "requirements/dev.txt"]


def test_only_a_plain_note_keeps_its_name_on_disk(repo, memory):
    repo.write(".gitignore", "*.log\n")
    tool = MemoryTool(memory)
    for name in NOTES + ACTIVE:
        tool.call({"command": "create", "path": f"/memories/{name}", "file_text": "Kept."})
        assert "Kept." in tool.call({"command": "view", "path": f"/memories/{name}"})
    repo.commit()
    committed = repo.git("-C", FOLDER, "ls-files").split()
    assert set(committed) == {*NOTES, *(f"{name}.inert" for name in ACTIVE)}
    assert ".inert" not in tool.call({"command": "view", "path": "/memories"})
    assert memory.show("/memories/pom.xml").text == "Kept." and memory.check().passed


def test_no_edit_or_rename_puts_text_under_an_active_name(repo, call):
    for name in ("old/setup.py", "old/GEMINI.md", "old/noxfile.py", "a.md"):
        repo.write(f"{FOLDER}/{name}", "one\n")  # as earlier versions stored them
        assert "one" in call("view", path=f"/memories/{name}")
    call("str_replace", path="/memories/old/setup.py", old_str="one", new_str="two")
    call("insert", path="/memories/old/GEMINI.md", insert_line=0, insert_text="zero")
    call("rename", old_path="/memories/a.md", new_path="/memories/old/SKILL.md")
    assert [path for path in repo.files() if "inert" not in path] == [f"{FOLDER}/old/noxfile.py"]
    call("rename", old_path="/memories/old", new_path="/memories/new")
    assert {path.removeprefix(f"{FOLDER}/new/"): data for path, data in repo.files().items()} == {
        "setup.py.inert": b"two\n",
        "GEMINI.md.inert": b"zero\none\n",
        "SKILL.md.inert": b"one\n",
        "noxfile.py.inert": b"one\n",
    }


def test_a_user_may_keep_the_whole_folder_out_of_git(repo, call):
    repo.write(".gitignore", "memory-tool/\n")
    call("create", path=A, file_text="Local.")
    assert repo.read(f"{FOLDER}/team/a.md") == "Local."


def test_lines_count_from_zero_or_one_whatever_ends_them(repo, call):
    repo.write(f"{FOLDER}/team/a.md", b"one\r\ntwo\r\n")
    assert call("view", path=A, view_range=[0, 1]).splitlines()[1:] == ["     1\tone"]
    call("str_replace", path=A, old_str="one\ntwo", new_str="1\n2")
    assert repo.read(f"{FOLDER}/team/a.md") == "1\r\n2\r\n"


def test_clearing_spares_the_facts_and_can_be_undone(repo, memory, call):
    memory.remember("Use pnpm.")
    facts = repo.files()
    call("create", path="/memories/a/b.json", file_text="{}")
    asyncio.run(AsyncMemoryTool(memory).clear_all_memory())
    assert repo.files() == facts
    memory.undo()
    assert "{}" in call("view", path="/memories/a/b.json")


def test_the_brief_has_personal_memory_only_if_the_program_asks(repo, memory, call):
    repo.open(personal=True).remember("My landlord is called Okafor.")
    view = {"command": "view", "path": "/memories/project/brief.md"}
    assert "Okafor" in asyncio.run(AsyncMemoryTool(memory, personal=True).call(view))
    assert "Okafor" not in call(**view)
