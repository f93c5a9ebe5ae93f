import re
import shlex

import pytest

from tests.kinds.corpus.conftest import github  # noqa: F401
from tests.support import Repo, need


@pytest.fixture
def folder(tmp_path):
    """A folder outside git."""
    return Repo(tmp_path)


def run(folder, line):
    return folder.run("corpus", *shlex.split(line))


@pytest.mark.slow
def test_from_any_folder_as_a_real_process(folder):
    assert "NO_REPO" in run(folder, "status").out
    resume = "# Zoë\r\n## Skills\r\n- Rye\r\n".encode("utf-16")
    reply = folder.spawn("corpus", "onboard", "--from", "-", "--complete", stdin=resume)
    assert reply.out.startswith("Saved Profile, Skills in ") and "is complete" in reply.out
    assert run(folder, "show profile").out == "- Full Name: Zoë\n"
    assert run(folder, "pull").out.startswith("Up to date")
    assert run(folder, "status --json").data["last_write"]["saved"]
    assert not list(folder.root.iterdir())


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "set Skills --text S Projects --text P",
        "set skills projects --file s.md --file p.md",
        "set Skills Projects --file both.md",
        "set --file both.md",
    ],
)
def test_several_sections_in_one_commit(folder, github, line):  # noqa: F811
    for name, text in {"s": "S", "p": "P", "both": "## Skills\nS\n## Projects\nP"}.items():
        folder.write(f"{name}.md", text)
    assert run(folder, f"{line} --json").data["sections"] == ["Skills", "Projects"]
    assert [run(folder, f"show {name}").out for name in ("Skills", "Projects")] == ["S\n", "P\n"]
    assert github.names.count("update") == 1


@pytest.mark.parametrize(
    ("line", "code", "hint"),
    [
        ("set Skils --text x", 8, "Did you mean `Skills`?"),
        ("set Skills", 2, "--text"),
        ("set --text x", 2, "## Skills"),
        ("set Skills skills --text a --text b", 2, "one text"),
        ("set Skills Profile --text a", 8, "## Skills"),
        ("set Skills --text a --file b", 2, "--file"),
        ("onboard --from gone.md", 8, "Check the name"),
        ("show", 8, "onboard"),
        ("show --offline", 8, "pull"),
        ("show --limit 0", 2, ""),
        ("onboard --read-only", 6, "--read-only"),
        ("pull --remote no/such/folder.git", 9, "--remote"),
    ],
)
def test_mistakes_create_nothing(folder, github, line, code, hint):  # noqa: F811
    failure = run(folder, f"{line} --json").error
    assert failure["code"] == code and hint in failure["hint"] and not github.exists


def test_a_long_corpus_is_paged(folder):
    run(folder, "set Skills --text abcdef")
    reply = run(folder, "show Skills --limit 4")
    assert reply.out == "abcd\n" and "--offset 4" in reply.err
    assert run(folder, "show Skills --offset 4").out == "ef\n"


def test_a_mirror_stays_with_its_remote(folder, github):  # noqa: F811
    run(folder, "set Skills --text Rye --remote mine.git")
    assert run(folder, "set Profile --text Me").code == 0 and not github.calls
    assert "Me" in Repo(folder.root / "mine.git").git("show", "HEAD:CareerCorpus/corpus.md")
    assert "is kept in" in run(folder, "onboard --remote github").err and github.exists


def test_the_hint_resends_to_the_same_place(folder):
    place = "--remote 'a disk/mine.git' --mirror-dir 'my mirror'"
    reply = run(folder, f"set Skills --text Rye {place}")
    assert (reply.code, reply.out) == (9, "")
    assert "PERSIST_FAILED" in run(folder, f"status {place}").out
    (folder.root / "a disk").mkdir()
    assert run(folder, re.search(r"`passdown corpus (.*)`", reply.err)[1]).code == 0
    assert "## Skills\n\nRye\n" in folder.read("my mirror/CareerCorpus/corpus.md")


@pytest.mark.slow
def test_git_under_an_ascii_locale(folder):
    need("git")
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    line = ["corpus", "onboard", "--from", "-", "--remote", "mine.git"]
    assert folder.spawn(*line, stdin="# Zoë".encode(), env=env).code == 0
    assert run(folder, "show Profile").out == "- Full Name: Zoë\n"


def test_the_next_step_of_status_leads_to_the_same_remote(folder):
    assert "same --remote." in run(folder, "status --remote corpus.git").out
    assert "same" not in run(folder, "status").out.rpartition("next")[2]


def test_a_section_of_ones_own_is_not_said_to_be_missing(folder):
    folder.write("r.md", "# Al\n## Skills\nRye\n## Hobbies\nKites\n")
    run(folder, "onboard --from r.md")
    assert run(folder, "show hobbies").out == "Kites\n"
    assert "not one of the format's" in run(folder, "set Hobbies --text Chess").err
