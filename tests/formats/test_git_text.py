import subprocess

import pytest

from passdown.formats import git_text
from passdown.store.change import diff
from passdown.worktree.journal import Edit


def test_quoted_markers_and_the_users_settings_do_not_confuse_a_merge(monkeypatch, tmp_path):
    (tmp_path / "config").write_text("[merge]\nconflictStyle = unknown\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    quoted = ["<<<<<<< ours\n", "=======\n"]
    pieces = git_text.merge([*quoted, "a\n"], [*quoted, "b\n"], [*quoted, "c\n"])
    assert pieces == ["".join(quoted), git_text.Clash("a\n", "b\n", "c\n"), ""]


@pytest.mark.parametrize("rows", [10, 3000])
def test_a_diff_of_any_length_applies(rows, tmp_path):
    old = "".join(f"row {n}\nsame\n" for n in range(rows)).encode()
    new = old.replace(b"7\nsame", b"7\nchanged")
    (tmp_path / "a.md").write_bytes(old)
    patch = diff([Edit("a.md", old, new)])
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "a.md").read_bytes() == new
    assert patch.count("\n-") == rows // 10
