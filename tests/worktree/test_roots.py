import shlex
import subprocess

import pytest

from tests.support import BRIEF, Repo, need

SPARE, HIDDEN, USUAL = "agent-memory", ".agent-memory", "docs/operator"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "text", "root"),
    [
        ("docs/conf.py", "", SPARE),
        ("docs/source/conf.py", "", USUAL),
        ("conf.py", "port = 80\n", USUAL),
        ("mkdocs.yaml", "site_name: A\n# docs_dir: other\n", SPARE),
        ("mkdocs.yml", "\ufeffdocs_dir: './docs/' # ours\r\n", SPARE),
        ("mkdocs.yml", "docs_dir: docs/site\n", USUAL),
        ("mkdocs.yml", "exclude_docs: |\n  drafts/\n  /operator/\n", USUAL),
        ("mkdocs.yml", "exclude_docs: |\n  drafts/\nnav:\n  - operator/\n", SPARE),
        ("docusaurus.config.ts", "", SPARE),
        ("website/docusaurus.config.js", "docs: {path: '../docs'}", SPARE),
        ("website/docusaurus.config.js", "", USUAL),
        ("docs/_config.yml", "theme: minima\n", SPARE),
        ("_config.yml", "theme: minima\n", HIDDEN),
        ("docs/.nojekyll", "", SPARE),
        ("index.html", "<p>An app</p>", USUAL),
        ("docs/.vitepress/config.mts", "", SPARE),
        ("book.toml", '[book]\nsrc = "docs"\n', SPARE),
        ("docs/book.toml", "", USUAL),
        ("hugo.toml", 'contentDir = "docs"\n', SPARE),
        ("hugo.toml", "", USUAL),
        ("docs/docs.json", "{}", SPARE),
        ("mint.json", '{"navigation": []}', HIDDEN),
        (".gitignore", "/docs/*\n", SPARE),
        (".git/info/exclude", "docs\n", SPARE),
        (".gitignore", "docs/*\n!docs/operator\n", USUAL),
        (".gitignore", "docs/operator/\n", USUAL),
    ],
)
def test_a_first_write_chooses_a_harmless_root_and_records_it(repo, memory, path, text, root):
    repo.write(path, text)
    assert memory.note("Fired.").path.startswith(f"{root}/progress/")
    assert ("passdown.toml" in repo.files()) == (root != USUAL) and repo.problems() == []
    (repo.root / path).unlink()
    assert memory.note("Glazed.").path.startswith(f"{root}/progress/")


def test_a_read_or_a_dry_run_records_nothing(repo, memory):
    repo.write("docs/conf.py", "")
    memory.prime()
    assert "passdown.toml" in memory.note("Fired.", dry_run=True).paths
    assert list(repo.files()) == ["docs/conf.py"]


def fill(repo):
    memory = repo.memory
    memory.init()
    memory.plan.open("kiln", outcome="Zinc glaze.")
    memory.remember("Zinc melts early.")
    memory.handoff(state="Zinc is in.", links=["kiln"])
    memory.report("7", "Zinc went well.")
    memory.index(roadmap=True, todo=True)


def test_nothing_is_written_into_a_site(repo):
    pages = ["conf.py", "INDEX.md", "handoffs/2026-01-01-a.md", "operator/install.md"]
    for page in pages:
        repo.write(f"docs/{page}", "# Ours\n")
    before = repo.files()
    fill(repo)
    assert {p: data for p, data in repo.files().items() if p.startswith("docs/")} == before
    assert repo.problems() == [] and repo.memory.show("report_7").path.startswith(SPARE)


def move_as_told(repo):
    (problem,) = repo.memory.check().problems
    program, *words = shlex.split(problem.hint.split("`")[1])
    assert (problem.code, program, repo.run(*words).code) == ("harmful-root", "passdown", 0)


@pytest.mark.slow
def test_the_move_keeps_links_and_history(repo, memory, tmp_path):
    repo.write("README.md", "[Brief](docs/operator/BRIEF.md), not docs/operators/.\n")
    repo.write("docs/INDEX.md", "# Docs\n")
    fill(repo)
    note = memory.note("See [us](../../../README.md) and [it](../BRIEF.md).", slug="links")
    repo.open(run="bad").remember("Lead is safe.")
    mistake = memory.note("A mistake.", slug="links")
    repo.write("docs/conf.py", "")
    before, history = repo.commit(), {each.id for each in memory.log().changes}
    move_as_told(repo)

    site = {p: data.lower() for p, data in repo.files().items() if p.startswith("docs/")}
    assert not any(word in data for word in (b"zinc", b"operator") for data in site.values())
    assert repo.read("README.md") == f"[Brief]({SPARE}/BRIEF.md), not docs/operators/.\n"
    assert "(../../README.md) and [it](../BRIEF.md)" in repo.read(note.path.replace(USUAL, SPARE))
    assert f"{SPARE}/plans/kiln.md" in repo.read(f"{SPARE}/BRIEF.md")
    assert USUAL not in repo.read("AGENTS.md") and memory.init().paths == []
    repo.commit()
    assert repo.problems(since=before) == [] and memory.review(before).added == []
    assert history < {each.id for each in memory.log().changes}
    assert "--move" in repo.run("undo").err

    repo.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Repo(tmp_path / "clone")
    assert clone.memory.undo(run="bad").undone and not clone.memory.search("lead")
    memory.undo(mistake.change)
    assert "A mistake." not in repo.read(note.path.replace(USUAL, SPARE))
    clone.replace(note.path.replace(USUAL, SPARE), "A mistake.", "Rewritten.")
    assert not clone.memory.check(since=before).passed


def test_an_ignored_memory_moves_into_git(repo, memory):
    memory.remember("Zinc melts early.")
    repo.write(".gitignore", "docs/\n")
    move_as_told(repo)
    repo.commit()
    assert repo.git("grep", "-l", "Zinc").startswith(SPARE) and repo.problems() == []


def test_reports_alone_move_into_a_sound_root(repo, memory):
    repo.write("passdown.toml", 'operator_docs_root = "our memory"\n')
    memory.report("7", "Zinc went well.")
    repo.write("docs/conf.py", "")
    move_as_told(repo)
    assert memory.show("report_7").path.startswith("our memory/reports/") and repo.problems() == []


def test_a_purge_after_a_move_reaches_the_old_copies(repo, memory):
    fact = memory.remember("Zinc melts early.", commit=True)
    memory.init(move=SPARE, commit=True)
    assert repo.run("forget", fact.id, "--purge", "--reason", "Private.").code == 0
    assert not any("melts" in memory.log(each.id).diff for each in memory.log().changes)


@pytest.mark.parametrize("target", ["docs/other", "docs/operator/in", "taken", "../out", "."])
def test_a_bad_move_changes_nothing(repo, memory, target):
    memory.handoff(state="Here.")
    repo.write("docs/conf.py", "")
    repo.write("taken/BRIEF.md", "Theirs.\n")
    before = repo.files()
    assert repo.run("init", "--move", target).code and repo.files() == before and BRIEF in before


@pytest.mark.slow
@pytest.mark.parametrize("moved", [False, True])
@pytest.mark.parametrize(
    ("path", "text", "command"),
    [
        ("docs/conf.py", 'extensions = ["myst_parser"]\n', "sphinx-build -W docs built"),
        ("mkdocs.yml", "site_name: Kiln\n", "mkdocs build --strict --site-dir built"),
    ],
)
def test_a_real_site_builds_and_holds_no_memory(repo, path, text, command, moved):
    program, *arguments = command.split()
    program = need(program)
    repo.write("docs/index.md", "# Pottery\n")
    if moved:
        repo.memory.init()
        repo.memory.remember("Zinc is old.")
    repo.write(path, text)
    if moved:
        move_as_told(repo)
    fill(repo)
    subprocess.run([program, *arguments], cwd=repo.root, check=True)
    built = b"".join(data for name, data in repo.files().items() if name.startswith("built/"))
    assert b"Pottery" in built and b"Zinc " not in built
