import tomllib

import pytest

from passdown import InvalidError, NotFoundError
from passdown.worktree.settings import Settings
from passdown.worktree.tree import Tree
from tests.support import BRIEF, Repo


@pytest.mark.slow
def test_a_write_lands_in_its_own_worktree(repo, tmp_path):
    repo.write("src/deep/a.py", "")
    repo.commit()
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    library = Repo.create(tmp_path / "library")
    library.commit()
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.root), "vendor")
    paths = set()
    for root, inside in (
        (repo.root, "src/deep"),
        (tmp_path / "linked", "src"),
        (repo.root / "vendor", ""),
    ):
        path = Repo(root).spawn("note", "here", "--json", cwd=inside).data["path"]
        assert [p.relative_to(root).as_posix() for p in root.glob("docs/operator/*/*")] == [path]
        assert ".passdown" not in Repo(root).git("status", "--porcelain")
        paths.add(path)
    assert len(paths) == 3


def test_the_root_comes_from_the_first_source_that_has_one(repo):
    def root(**options):
        return repo.open(**options).handoff(dry_run=True).path.removesuffix("/BRIEF.md")

    repo.write("workflow.json", "not ours, and not even JSON")
    assert root() == "docs/operator"
    repo.write("striatum.toml", '[striatum]\noperator_docs_root = "a"\n')
    assert root() == "a"
    repo.write("passdown.toml", '\ufeffoperator_docs_root = "b/"\r\n')
    assert root() == "b"
    repo.write("workflow.json", '{"workflow": {"operator_docs_root": "c"}}')
    assert root() == "c"
    assert root(operator_docs_root=str(repo.root / "d")) == "d"


@pytest.mark.parametrize(
    "root", ["..", "/tmp", ".git/x", ".GIT", ".striatum/x", ".passdown", "out"]
)
def test_a_root_outside_the_repository_is_refused(repo, tmp_path, root):
    (repo.root / "out").symlink_to(tmp_path)
    with pytest.raises(NotFoundError):
        repo.open(operator_docs_root=root).note("x")


@pytest.mark.parametrize(
    "link", ["docs", "docs/operator/progress", ".passdown", ".passdown/journal"]
)
def test_a_planted_symlink_leads_no_write_outside(repo, tmp_path, link):
    (tmp_path / "outside").mkdir()
    (repo.root / link).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / link).symlink_to(tmp_path / "outside")
    with pytest.raises(NotFoundError):
        repo.memory.note("x")
    assert list((tmp_path / "outside").iterdir()) == []


def test_an_ignored_file_is_never_printed(repo, memory):
    repo.write(".gitignore", ".env\ndocs/rfcs/private.md\n")
    repo.write(".env", "hidden words")
    repo.write("docs/rfcs/private.md", "hidden words")
    memory.handoff(links=["docs/rfcs/private.md"])
    repo.replace(
        BRIEF, '["docs', '[".env", "docs/operator/plans/p.md", "docs/rfcs/../../.env", "docs'
    )
    (repo.root / "docs/operator/plans").mkdir()
    (repo.root / "docs/operator/plans/p.md").symlink_to(repo.root / ".env")
    (repo.root / "AGENTS.md").symlink_to(repo.root / ".env")
    for command in ("prime", "prime --full", "show .env", "show docs/operator/plans/p.md", "check"):
        reply = repo.run(*command.split())
        assert "hidden words" not in reply.out + reply.err


def test_wrong_settings_are_located(repo):
    repo.write("passdown.toml", "# mine\nrfc_folder = []\n")
    assert "Did you mean `rfc_folders`?" in repo.memory.check().problems[0].hint
    for text in ("\nread_only = 'yes'\n", "\nread_only = \n"):
        repo.write("passdown.toml", text)
        with pytest.raises(InvalidError, match=r"passdown\.toml:2:"):
            repo.memory.prime()


def test_a_file_past_the_limit_is_named_and_hides_nothing(repo, memory):
    memory.plan.open("small", outcome="x")
    repo.write("docs/operator/plans/huge.md", b"x" * (8 * 2**20 + 1))
    listed = memory.plan.list()
    assert listed.total == 1 and "8 MiB" in listed.problems[0].message
    assert repo.problems() == [("error", "too-large")]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("read-only = true", ":2: error settings: `read-only` must be spelled `read_only`"),
        ("[Facts]\nfolder = 'x'", ":2: error settings: `Facts` must be spelled `facts`"),
        ("read_only = True", "true or false in lower case"),
    ],
)
def test_a_slip_in_the_settings_stops_a_write(repo, text, said):
    repo.write("passdown.toml", f"# mine\n{text}\n")
    reply = repo.run("remember", "x")
    assert reply.code == 6 and said in reply.err and list(repo.files()) == ["passdown.toml"]


def test_folders_in_the_settings_are_trimmed_and_must_exist(repo):
    repo.write("wiki/a.md", "Tides.")
    repo.write("passdown.toml", 'operator_docs_root = "m "\nsearch.folders = [" wiki", "gone"]\n')
    assert repo.memory.handoff().path == "m/BRIEF.md"
    assert [hit.path for hit in repo.memory.search("tides")] == ["wiki/a.md"]
    (problem,) = repo.memory.check().problems
    assert problem.line == 2 and "gone, which does not exist" in problem.message


def test_init_refuses_a_root_that_later_commands_would_not_find(repo):
    repo.write("workflow.json", '{"workflow": {"operator_docs_root": "theirs"}}')
    reply = repo.run("init", "--operator-docs-root", "mine")
    assert reply.code == 4 and "workflow.json" in reply.err
    assert list(repo.files()) == ["workflow.json"]


def link(repo, name, target):
    (repo.root / name).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / name).symlink_to(repo.root / target)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["docs", "docs/operator", "docs/operator/progress"])
def test_a_linked_folder_inside_the_repository_works_with_git(repo, name):
    (repo.root / "site/pages").mkdir(parents=True)
    link(repo, name, "site/pages")
    repo.memory.init()
    repo.commit()
    note = repo.memory.note("Tides turn.", commit=True)
    assert note.path.startswith("site/pages/") and note.commit
    repo.write("input.txt", "Done.")
    for command in (
        f"report 7 --file {repo.root}/input.txt",
        "index --roadmap --todo",
        "check --strict",
    ):
        assert repo.run(*command.split()).code == 0
    assert [hit.path for hit in repo.memory.search("tides")] == [note.path]
    repo.replace(note.path, "Tides", "Winds")
    assert not repo.memory.check(since="HEAD").passed and (repo.root / name).is_symlink()


@pytest.mark.parametrize(
    ("option", "key"),
    [
        ("--tracks", "tracks"),
        ("--preset=fig", "[measure]"),
        ("--preset=kitchen", '"kitchen"'),
        ("--operator-docs-root=m", "operator_docs_root"),
    ],
)
def test_init_writes_to_linked_settings(repo, option, key):
    repo.write("config/memory.toml", '[learn]\npreset = "none"\n')
    link(repo, "passdown.toml", "config/memory.toml")
    assert repo.run("init", option).code == 0
    assert key in repo.read("config/memory.toml") and (repo.root / "passdown.toml").is_symlink()


def test_linked_settings_are_read(repo):
    repo.write("config/memory.toml", 'operator_docs_root = "m"\n')
    link(repo, "passdown.toml", "config/memory.toml")
    assert repo.memory.handoff().path == "m/BRIEF.md"


@pytest.mark.parametrize("target", ["private", "mixed", ".git/info", ""])
def test_a_linked_folder_shows_nothing_that_git_keeps_back(repo, target):
    repo.write(".gitignore", "/private/\n*.local.md\n")
    for folder in ("private", "mixed", ".git/info"):
        repo.write(f"{folder}/keys.local.md", "---\ntype: fact\n---\nhidden words\n")
    link(repo, "docs/operator/facts", target)
    for command in ("prime --full", "search hidden", "list", "show keys.local"):
        reply = repo.run(*command.split())
        assert "hidden words" not in reply.out + reply.err
    with pytest.raises(NotFoundError, match=r"symlink|no memory"):
        repo.memory.remember("Refused.")


@pytest.mark.parametrize(
    "text",
    [
        'repository_id = "a # b"\n\n[stores]\na = "é"\nrepository_id = ""\n',
        '[stores]\na = "x\\ty"\n',
        '[stores]\na = "x"\na = "y"\n',
        'stores = "x"\n[stores]\n',
        "[stores]\n[stores]\n",
        '[stores]\na = "\x7f"\n',
        '[stores]\né = "x"\n',
    ],
)
def test_plain_settings_read_as_tomllib_reads_them(repo, text):
    repo.write("passdown.toml", text)
    try:
        expected = tomllib.loads(text)["stores"]
    except ValueError:
        with pytest.raises(InvalidError, match="invalid TOML"):
            Settings(Tree(str(repo.root)))
    else:
        assert Settings(Tree(str(repo.root))).stores == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[stores]\na\u00a0= 'x'\n", "no-break space"), ("```\ntracks = true\n```\n", "code fence")],
)
def test_pasted_settings_are_refused_with_the_cause(repo, text, cause):
    repo.write("passdown.toml", text)
    with pytest.raises(InvalidError) as raised:
        Settings(Tree(str(repo.root)))
    assert cause in raised.value.hint
