import pytest

from passdown.kinds.corpus.remotes import remote
from tests.kinds.corpus.remotes.fake_github import PATH, TOKEN, FakeGitHub

STORED = "# Career Corpus\n\n## Profile\n\nA baker.\n\n## Skills\n\n- Rye\n- Spelt\n- Wheat\n"


@pytest.fixture(autouse=True)
def github(scratch_home, monkeypatch):
    """Every test gets it, so that none can fall back to the real address."""
    with FakeGitHub() as server:
        monkeypatch.setenv("GITHUB_API_URL", server.url)
        monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
        monkeypatch.setattr(remote, "PAUSE_SECONDS", 0)
        yield server


@pytest.fixture
def corpus(memory):
    return memory.corpus


@pytest.fixture
def mirror(scratch_home):
    return scratch_home / "passdown" / PATH


@pytest.fixture
def stored(github, corpus):
    """The text of a corpus that is in the remote, among other files, and has been pulled."""
    github.push({PATH: STORED, "README.md": "Mine.", "CareerCorpus/photo.png": b"\x89PNG\0"})
    corpus.pull()
    github.calls.clear()
    return STORED
