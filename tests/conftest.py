import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from passdown.store.operations.agents import VARIABLES
from passdown.worktree.git import Git
from tests.support import Repo, need

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "firefox"} & set(item.fixturenames):
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def scratch_home(homes, monkeypatch):
    """No test sees the user's home, git settings, tokens or Passdown variables."""
    home = Path(tempfile.mkdtemp(dir=homes))  # `mktemp` would list every earlier test's folders
    for name in list(os.environ):
        ours = name.startswith("PASSDOWN_") and not name.startswith("PASSDOWN_TEST_")
        if ours or name.startswith(("GIT_", "GH_", "GITHUB_", "XDG_")):
            monkeypatch.delenv(name)
    for name in VARIABLES:  # an agent may be running the tests
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    monkeypatch.setenv("PASSDOWN_HOME", str(home / "passdown"))
    monkeypatch.setenv("PASSDOWN_DEBUG", "1")
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("PATH", f"{Repo.BIN}{os.pathsep}{os.environ['PATH']}")
    identity = "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
    (home / ".gitconfig").write_text(identity)
    return home


@pytest.fixture(scope="session")
def has_symlinks(tmp_path_factory):
    """Windows grants them to few users, and Wine makes none without saying so."""
    link = tmp_path_factory.mktemp("links") / "link"
    with suppress(OSError):
        link.symlink_to("target")
    return link.is_symlink()


@pytest.fixture(autouse=True)
def skip_for_missing_parts(has_symlinks, monkeypatch, scratch_home, tmp_path):
    """Where there is no git or no symlink, a test skips at the step that needs one.

    The two folders are made first, because pytest links to each.
    """
    if not has_symlinks:
        monkeypatch.setattr(os, "symlink", lambda *_, **__: pytest.skip("symlinks cannot be made"))
    if not shutil.which("git"):
        for method in ("attempt", "require"):
            monkeypatch.setattr(Git, method, lambda *_, **__: need("git"))


@pytest.fixture
def repo(tmp_path):
    """An empty git repository."""
    return Repo.create(tmp_path / "repo")


@pytest.fixture
def memory(repo):
    """The library on `repo`, with its pinned clock."""
    return repo.memory


@pytest.fixture
def samples():
    """Real files from other projects, which are kept beside the checkout and not in it."""
    folder = Path(
        os.environ.get("PASSDOWN_TEST_SAMPLES", Path(__file__).parents[2] / "shared/samples")
    )
    if not folder.is_dir():
        pytest.skip("the folder of real samples is absent")
    return folder
