import subprocess

import pytest

from tests.support import Repo


@pytest.mark.parametrize("path", ["docs/operator/scan.pdf", "docs/operator/facts/scan.md"])
def test_a_binary_file_is_an_ordinary_conflict(path, tmp_path):
    repo = Repo(tmp_path)
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    repo.memory.init()
    asked = ["git", "config", "merge.passdown.driver"]
    command = subprocess.check_output(asked, cwd=tmp_path, text=True).replace("%P", path)
    for name in "OAB":
        (tmp_path / name).write_bytes(b"%PDF\0\xff" + name.encode())
        command = command.replace(f"%{name}", name)
    assert subprocess.run(["sh", "-c", command], cwd=tmp_path, capture_output=True).returncode == 1
    assert (tmp_path / "A").read_bytes().endswith(b"A")
