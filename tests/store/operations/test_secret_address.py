import sys

import pytest

from passdown import InvalidError
from passdown.store.operations.declare import context_of
from passdown.store.operations.secret_address import kept_secret
from tests.support import Repo


def secret_of(repo, **options):
    return kept_secret(context_of(repo.open(**options)))


def test_each_memory_keeps_its_own_and_reading_has_another(repo, tmp_path):
    first = secret_of(repo)
    others = [secret_of(repo, personal=True), secret_of(repo, read_only=True)]
    assert len({first, *others, secret_of(Repo.create(tmp_path / "other"))}) == 4
    assert secret_of(repo) == first and repo.files() == {}


@pytest.mark.skipif(sys.platform == "win32", reason="it has no modes")
def test_it_is_private_and_git_ignores_it_even_where_the_home_is_a_repository(repo, monkeypatch):
    monkeypatch.setenv("PASSDOWN_HOME", str(repo.root / "home"))
    secret = secret_of(repo)
    (file,) = (repo.root / path for path, data in repo.files().items() if secret.encode() in data)
    assert [path.stat().st_mode & 0o777 for path in (file, file.parent)] == [0o600, 0o700]
    assert repo.git("status", "--porcelain") == ""


def test_an_edited_file_is_read_or_refused_and_a_deleted_one_is_made_anew(repo, scratch_home):
    secret = secret_of(repo)
    (file,) = scratch_home.glob("passdown/server-secrets/[!.]*")
    file.write_bytes(f"\ufeff{secret}\r\n".encode())
    assert secret_of(repo) == secret
    file.write_text("mcp")
    with pytest.raises(InvalidError, match="at least 32"):
        secret_of(repo)
    file.unlink()
    assert secret_of(repo) != secret
