import hashlib
import json

import pytest

from passdown import ConflictError
from tests.support import FAKE_TOKEN, Repo, with_id


def rows(out):
    lines = (line for file in out.glob("*.jsonl") for line in file.read_bytes().splitlines())
    return {row["external_id"]: row for row in map(json.loads, lines)}


@pytest.fixture
def stocked(repo):
    repo.write("passdown.toml", 'operator_docs_root = "memory"\n')
    repo.write(".gitignore", "private.md\n")
    repo.write("docs/guide.md", f"# Guide\n\nUse {FAKE_TOKEN} here.\n")
    repo.write("docs/private.md", "hidden words")
    repo.write("memory/facts/private.md", "---\ntype: fact\n---\nhidden words")
    repo.write("README.md", "Not under docs.")
    for slug in "ab":
        repo.memory.handoff(text=with_id(slug))
    repo.memory.plan.open("p", outcome="x")
    repo.memory.note("x", slug="n")
    repo.memory.report("7", "x")
    repo.write("memory/facts/f.md", "---\ntype: fact\n---\nx\n")
    repo.commit()
    return repo


def test_every_kind_is_exported_with_its_columns(stocked, tmp_path):
    manifest = stocked.memory.export(tmp_path / "out").manifest
    found = rows(tmp_path / "out")
    assert sorted(found) == [
        "document:docs/guide.md",
        "fact:f",
        "operator_brief:brief_2026-05-17_a",
        "operator_brief:brief_2026-05-17_b",
        "operator_report:report_7",
        "progress_note:note_2026-05-17_n",
        "work_plan:plan_p",
    ]
    brief, data = found["operator_brief:brief_2026-05-17_b"], stocked.files()["memory/BRIEF.md"]
    assert (brief["artifact_kind"], brief["retrieval_priority"]) == ("operator_brief", "high")
    assert (brief["supersedes"], brief["content"]) == ("brief_2026-05-17_a", data.decode())
    assert brief["provenance"] == {
        "path": "memory/BRIEF.md",
        "sha256": hashlib.sha256(data).hexdigest(),
        "commit": manifest["git_head"],
    }
    assert "supersedes" not in found["work_plan:plan_p"]
    assert "Use [REDACTED] here." in found["document:docs/guide.md"]["content"]
    for name, entry in manifest["files"].items():
        data = (tmp_path / "out" / name).read_bytes()
        assert entry == {
            "sha256": hashlib.sha256(data).hexdigest(),
            "rows": data.count(b"\n"),
            "bytes": len(data),
        }


def test_a_clone_gives_the_same_bundle(stocked, tmp_path):
    stocked.git("clone", "-q", ".", str(tmp_path / "clone"))
    first = stocked.memory.export(tmp_path / "a").manifest
    clone = Repo(tmp_path / "clone")
    for _ in range(2):
        clone.wait(days=1)
        assert (
            clone.memory.export(clone.root / "out").manifest["bundle_sha256"]
            == first["bundle_sha256"]
        )


def test_since_gives_what_changed_and_what_went(stocked, tmp_path):
    stocked.memory.plan.start("p")
    stocked.git("rm", "-q", "docs/guide.md")
    manifest = stocked.memory.export(tmp_path / "out", since="HEAD").manifest
    assert list(rows(tmp_path / "out")) == ["work_plan:plan_p"]
    assert (manifest["deleted"], manifest["git_dirty"]) == (["docs/guide.md"], True)


def test_another_tools_manifest_is_not_overwritten(stocked):
    stocked.write("manifest.json", '{"name": "app"}')
    with pytest.raises(ConflictError):
        stocked.memory.export(stocked.root)


def test_a_file_that_no_export_wrote_is_not_replaced(stocked, tmp_path):
    (tmp_path / "documents.jsonl").write_text("mine")
    with pytest.raises(ConflictError, match=r"documents\.jsonl"):
        stocked.memory.export(tmp_path)
    assert (tmp_path / "documents.jsonl").read_text() == "mine"
    assert stocked.run("export", "--out", "").code == 2


@pytest.mark.parametrize("since", [None, "HEAD"])
def test_a_fact_is_retired_by_its_successor_alone(stocked, tmp_path, since):
    stocked.write("memory/facts/g.md", "---\ntype: fact\nsupersedes: f\n---\ny\n")
    stocked.commit()
    stocked.replace("memory/facts/f.md", "x", "z")
    stocked.memory.export(tmp_path / "out", since=since)
    retired = {id: row["retired"] for id, row in rows(tmp_path / "out").items() if "fact:" in id}
    assert retired == ({"fact:f": True} if since else {"fact:f": True, "fact:g": False})


def test_an_export_that_was_killed_can_be_repeated(stocked, tmp_path):
    out = tmp_path / "out"
    assert stocked.interrupted(f"memory.export({str(out)!r})", 14)
    assert list(out.glob("*.jsonl"))
    assert json.loads((out / "manifest.json").read_text())["unfinished"]
    assert stocked.memory.export(out).rows == len(rows(out)) > 0
