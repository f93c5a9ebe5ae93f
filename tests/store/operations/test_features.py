import os
import shutil
import subprocess
import sys
import typing
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters, stdio_client

import passdown
from passdown import Memory, kit

KIND = """
from passdown.kit import Feature, Kind, Place, Record
class Odd(Kind):
    name = "odd"
    def places(self, store):
        return [Place("docs/operator/odd")]
    def records(self, document, store):
        return [Record("odd-one", "odd", document.path, "The first title", document.body)]
FEATURE = Feature(Odd())
"""


def install(site, manifest, api=""):
    (site / "odd").mkdir(parents=True)
    (site / "odd/__init__.py").write_text(manifest)
    (site / "odd/api.py").write_text(api)
    (site / "odd-1.dist-info").mkdir()
    (site / "odd-1.dist-info/METADATA").write_text("Name: odd\nVersion: 1\n")
    (site / "odd-1.dist-info/entry_points.txt").write_text("[passdown.kinds]\nodd = odd\n")


@pytest.fixture
def stocked(repo, memory):
    memory.handoff(hazards=["Mind the gap."])
    memory.remember("Use pnpm.")
    repo.write("docs/operator/odd/one.md", "Some pnpm text.\n")
    return repo


@pytest.mark.slow
@pytest.mark.parametrize(
    "manifest",
    [
        "import no_such_module",
        "",
        KIND.replace('name = "odd"', 'name = "fact"'),
        KIND.replace('[Place("docs/operator/odd")]', "1 / 0"),
        KIND.replace("return [Record(", "yield [Rekord("),
        KIND + "Odd.prime = Odd.labels = Odd.weights = lambda *_: 1 / 0",
        KIND.replace('[Place("docs/operator/odd")]', '["docs/operator/odd"]'),
        KIND + "Odd.prime = Odd.labels = lambda *_: None",
    ],
    ids=["import", "no manifest", "taken name", "places", "records", "other hooks", "type", "none"],
)
def test_a_broken_kind_is_named_and_hides_nothing(stocked, tmp_path, on_path, manifest):
    install(tmp_path / "site", manifest)
    on_path(tmp_path / "site")
    primed = stocked.spawn("prime").out
    assert "Mind the gap." in primed and "The kind odd is broken" in primed
    assert "Use pnpm." in stocked.spawn("search", "pnpm").out
    assert stocked.spawn("note", "Still works.").code == 0


@pytest.mark.slow
def test_broken_operations_leave_the_other_commands(stocked, tmp_path, on_path):
    install(tmp_path / "site", KIND, api="raise RuntimeError('no luck')")
    on_path(tmp_path / "site")
    reply = stocked.spawn("--help-all")
    assert "measure" in reply.out and "odd is broken (RuntimeError: no luck)" in reply.err
    assert reply.err.count("is broken") == stocked.spawn("odd").err.count("is broken") == 1


@pytest.mark.slow
def test_a_bug_in_a_command_names_its_package(stocked, tmp_path, on_path, monkeypatch):
    monkeypatch.delenv("PASSDOWN_DEBUG")
    api = "from passdown.kit import *\nclass A(Api):\n @command()\n def go(self): 1 / 0"
    install(tmp_path / "site", KIND, api=api)
    on_path(tmp_path / "site")
    reply = stocked.spawn("go")
    assert reply.code == 1 and "ZeroDivisionError" in reply.err and "a bug in odd." in reply.err


@pytest.mark.slow
def test_a_bug_in_a_tool_names_its_package(stocked, tmp_path, on_path):
    api = "from passdown.kit import *\nclass A(Api):\n @tool('go', '')\n def go(self): 1 / 0"
    install(tmp_path / "site", KIND, api=api)
    on_path(tmp_path / "site")

    async def call():
        words = ["-m", "passdown", "mcp", "-C", str(stocked.root)]
        server = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))
        async with Client(server) as client:
            return await client.call_tool("go", {})

    assert "a bug in odd." in anyio.run(call).content[0].text


@pytest.mark.slow
@pytest.mark.parametrize("name", ["note", "measure", "view"])
def test_a_taken_command_name_warns(stocked, tmp_path, on_path, name):
    api = f"from passdown.kit import *\nclass A(Api):\n @command()\n def {name}(self): 'Odd help.'"
    install(tmp_path / "site", KIND, api=api)
    on_path(tmp_path / "site")
    reply = stocked.spawn("--help-all")
    assert reply.err == f"The command `{name}` of odd is left out, because that name is taken.\n"
    assert f"  {name} " in reply.out and "Odd help." not in reply.out


@pytest.mark.slow
@pytest.mark.parametrize("name", ["note", "note add", "plan", "plan open"])
def test_a_taken_tool_name_warns_once(stocked, tmp_path, on_path, name):
    api = f"from passdown.kit import *\nclass A(Api):\n @tool({name!r}, '')\n def go(self): 'Odd.'"
    install(tmp_path / "site", KIND, api=api)
    on_path(tmp_path / "site")

    async def listed(errors):
        words = ["-m", "passdown", "mcp", "-C", str(stocked.root)]
        server = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))
        async with Client(stdio_client(server, errors)) as client:
            return {tool.name: tool.description for tool in (await client.list_tools()).tools}

    with (tmp_path / "errors").open("w") as errors:
        assert "Odd." not in anyio.run(listed, errors)[name.split()[0]]
    warning = f"The tool `{name}` of odd is left out, because that name is taken.\n"
    assert (tmp_path / "errors").read_text() == warning
    script = "import passdown; passdown.Memory.open().tools()"
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=stocked.root, capture_output=True, text=True, check=True
    )
    assert done.stderr == warning


def test_an_unknown_section_warns_and_hides_no_command(stocked, tmp_path, on_path):
    api = "from passdown.kit import *\nclass A(Api):\n @command(section='Mine')\n def go(self): ..."
    install(tmp_path / "site", KIND, api=api)
    on_path(tmp_path / "site")
    reply = stocked.spawn("--help")
    assert "`go` of odd names the section 'Mine'" in reply.err
    assert "  go" in reply.out.partition("More kinds of memory")[2].partition("Set up")[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("declared", "cause"),
    [
        ("@command(text=lambda result, loud=False: '')", "`loud` needs a type"),
        ("@tool('odd', 'txt')", "offers `txt`"),
    ],
)
def test_a_faulty_declaration_is_explained(stocked, tmp_path, on_path, declared, cause):
    api = f"from passdown.kit import *\nclass A(Api):\n {declared}\n def go(self, text: str): ..."
    install(tmp_path / "site", KIND, api=api)
    on_path(tmp_path / "site")
    reply = stocked.spawn("--help-all")
    assert "measure" in reply.out and cause in reply.err


def test_a_repository_cannot_bring_a_kind(stocked):
    install(stocked.root, "open('ran', 'w')")
    assert "odd" not in stocked.spawn("prime").out  # `python -m` has the folder on its path
    assert not (stocked.root / "ran").exists()


@pytest.mark.slow
def test_the_index_follows_the_code_of_a_kind(stocked, tmp_path, on_path):
    install(tmp_path / "site", KIND)
    on_path(tmp_path / "site")
    assert "The first title" in stocked.spawn("list").out
    (tmp_path / "site/odd/__init__.py").write_text(KIND.replace("first", "second"))
    assert "The second title" in stocked.spawn("list").out


@pytest.mark.slow
def test_the_main_job_needs_no_optional_feature(repo, tmp_path, on_path):
    copy = tmp_path / "lean/passdown"
    optional = shutil.ignore_patterns("learn", "measure", "corpus", "__pycache__")
    shutil.copytree(Path(passdown.__file__).parent, copy, ignore=optional)
    on_path(copy.parent)
    for line in (
        ["init"],
        ["remember", "Use pnpm."],
        ["handoff", "--hazard", "Mind the gap."],
        ["setup", "claude"],
        ["view", "--out", tmp_path / "site"],
        ["export", "--out", tmp_path / "export"],
        ["check"],
    ):
        assert repo.spawn(*line).code == 0, line
    primed = repo.spawn("prime").out
    assert "Mind the gap." in primed and "Use pnpm." in primed and "Warning" not in primed
    assert "measure" not in repo.spawn("--help-all").out
    assert repo.spawn("measure", "due").code == 2
    assert repo.spawn("mcp").code == 0


def test_every_result_type_is_exported(memory):
    def ours(hint):
        own = [hint] if getattr(hint, "__module__", "").startswith("passdown") else []
        return [*own, *(inner for part in typing.get_args(hint) for inner in ours(part))]

    waiting, seen = [Memory], set()
    while waiting:
        if (each := waiting.pop()) in seen:
            continue
        seen.add(each)
        assert getattr(passdown, each.__name__) is each
        members = [getattr(each, name) for name in dir(each) if name[0] != "_"]
        functions = [getattr(m, "fget", m) for m in members if callable(getattr(m, "fget", m))]
        hints = [typing.get_type_hints(f).get("return") for f in functions]
        hints += [*typing.get_type_hints(each).values(), *getattr(each, "__orig_bases__", ())]
        waiting += [found for hint in hints for found in ours(hint)]
    assert len(seen) > 45


def test_the_kit_is_documented_and_loads_lazily():
    page = (Path(__file__).parents[3] / "docs/adding-a-kind.md").read_text("utf-8")
    assert [name for name in kit.__all__ if f"`{name}" not in page or not getattr(kit, name)] == []
    program = "import sys, passdown.kit; print(*(m for m in sys.modules if 'passdown' in m))"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert sorted(loaded) == ["passdown", "passdown.exports", "passdown.kit"]


@pytest.mark.slow
def test_two_search_paths_do_not_push_each_other_out_of_the_cache(stocked, tmp_path):
    def searches_packages(folder):
        (tmp_path / folder).mkdir(exist_ok=True)
        env = {"PYTHONPATH": str(tmp_path / folder), "PYTHONPROFILEIMPORTTIME": "1"}
        return "importlib.metadata" in stocked.spawn("prime", env=env).err

    searched = [searches_packages(folder) for folder in ("one", "two", "one", "two")]
    assert searched == [True, True, False, False]
