import json
import sys
from pathlib import Path

import pytest

from passdown.kinds.corpus.mirror import Mirror
from passdown.store.index import index
from passdown.web.static_site import MANIFEST, build
from tests.support import FAKE_TOKEN
from tests.web.reading import drawn


@pytest.fixture
def out(tmp_path):
    return tmp_path / "site"


def contents(out):
    files = (path for path in out.rglob("*") if path.is_file())
    return {path.relative_to(out).as_posix(): path.read_text("utf-8") for path in files}


def test_the_command_writes_the_pages_and_changes_no_memory(repo, out):
    repo.memory.remember("One fact.")
    before = repo.files()
    data = repo.run("view", "--out", out, "--json").data
    assert data["index"] == str(out / "index.html")
    assert data["pages"] == len(list(out.rglob("*.html")))
    assert repo.files() == before
    build(repo.memory, str(out))
    assert {k: v for k, v in contents(out).items() if k != MANIFEST} == drawn(repo.memory, True)
    assert str(repo.root) not in str(contents(out))


def test_nothing_private_is_published(repo, out):
    memory = repo.memory
    memory.remember("Shared knowledge.")
    repo.open(personal=True).remember("A zebra of my own.")
    memory.undo(memory.remember("A zebra, taken back.").change)
    (repo.root / memory.remember("A zebra, deleted by hand.").path).unlink()
    ignored = memory.remember("A zebra that git ignores.")
    steps = [{"table": "facts", "id": ignored.id, "delta": 0.02}]
    run = memory.learn.propose({"subject": "zebra", "adjustments": steps})
    memory.learn.apply(run.id, gate="tests", report="compliance_pass: true")
    memory.measure.record("zebra", subject="count", value=1, source="file")
    repo.write(".gitignore", f"{ignored.path}\n*.json\n")
    fields = f"title: Key {FAKE_TOKEN}\ntype: {FAKE_TOKEN}\nnote: [{FAKE_TOKEN}]"
    repo.write("docs/operator/facts/key.md", f"---\n{fields}\n---\nIt is {FAKE_TOKEN}.\n")
    reply = repo.run("view", "--out", out)
    published = str(contents(out))
    assert "Shared knowledge." in published and "It is [REDACTED]." in published
    assert "zebra" not in published.lower() and FAKE_TOKEN not in published
    assert "Left out 3 files that git ignores" in reply.err
    assert repo.run("view", "--global", "--out", out).code == 2


@pytest.mark.slow
def test_the_corpus_is_served_on_request_and_never_published(repo, out, monkeypatch):
    mirror = Path(Mirror().file)
    mirror.parent.mkdir(parents=True)
    mirror.write_text("# Career Corpus\n\n## Profile\n\nZebra keeper.\n")
    assert "Zebra" not in str(drawn(repo.memory))
    monkeypatch.setenv("PASSDOWN_CORPUS", "1")
    assert "Zebra keeper" in str(drawn(repo.memory))
    build(repo.memory, str(out))
    assert "Zebra" not in str(contents(out))


def test_building_again_removes_its_own_old_pages_and_no_others(repo, out):
    fact = repo.memory.remember("Soon gone.")
    (out / ".git").mkdir(parents=True)
    build(repo.memory, str(out))
    for name in ("CNAME", "records/mine.html"):
        (out / name).write_text("mine")
    repo.memory.forget(fact.id, purge=True)
    build(repo.memory, str(out))
    assert "soon" not in str(contents(out)).lower()
    assert contents(out)["CNAME"] == contents(out)["records/mine.html"] == "mine"


@pytest.mark.parametrize("name", ["index.html", "notes.txt", MANIFEST])
def test_a_folder_that_it_did_not_write_is_refused(repo, out, name):
    out.mkdir()
    (out / name).write_text("mine")
    assert "did not write" in repo.run("view", "--out", out, "--json").error["message"]
    assert repo.run("view", "--out", out / name).code == 4
    assert contents(out) == {name: "mine"}


def test_a_file_or_link_in_the_way_is_refused(repo, out, tmp_path):
    build(repo.memory, str(out))
    page = out / f"records/{repo.memory.remember('New.').id}.html"
    (tmp_path / "other").mkdir()
    page.parent.symlink_to(tmp_path / "other")
    assert "symlink" in repo.run("view", "--out", out).err
    page.parent.unlink()
    page.parent.mkdir()
    page.write_text("mine")
    assert repo.run("view", "--out", out).code == 4
    assert (page.read_text(), contents(tmp_path / "other")) == ("mine", {})


def test_a_manifest_cannot_name_other_files_for_removal(repo, out, tmp_path):
    build(repo.memory, str(out))
    others = [tmp_path / "keep.html", out / "main.py"]
    manifest = json.loads((out / MANIFEST).read_text())
    manifest["files"] += ["../keep.html", str(others[0]), "main.py"]
    (out / MANIFEST).write_text(json.dumps(manifest))
    for file in others:
        file.write_text("mine")
    build(repo.memory, str(out))
    assert [file.read_text() for file in others] == ["mine"] * 2


def test_a_build_that_met_a_full_disk_can_be_run_again(repo, out, monkeypatch):
    def fill(file, data, write=Path.write_bytes):
        write(file, data[:10])
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", fill)
        assert repo.run("view", "--out", out).code == 1
    assert repo.run("view", "--out", out).code == 0
    assert contents(out)["site.css"].startswith(":root {\n  color-scheme")


@pytest.mark.slow
def test_the_site_grows_linearly_and_the_disk_is_scanned_no_more_often(repo, monkeypatch):
    scans, survey = [], index.survey
    monkeypatch.setattr(index, "survey", lambda *given: scans.append(1) or survey(*given))
    sizes, counts = [], []
    for total in (50, 100, 150):
        for n in range(total - 50, total):
            fact = f"---\ntype: fact\ntags: [t{n:03}]\n---\nRule {n:03}.\n"
            repo.write(f"docs/operator/facts/f{n:03}.md", fact)
            brief = f"---\nbrief_id: b{n:03}\nsupersedes: b{n - 1:03}\n---\nState {n:03}.\n"
            repo.write(f"docs/operator/briefs/b{n:03}.md", brief)
        scans.clear()
        site = drawn(repo.memory, public=True)
        sizes.append(sum(map(len, site.values())))
        counts.append(len(scans))
        assert site["facts.html"].count("<option") <= 110
    assert sizes[2] - sizes[1] < 1.05 * (sizes[1] - sizes[0])
    assert len(set(counts)) == 1


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in browser is a shell script")
def test_open_hands_the_site_to_the_users_browser(repo, out, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\necho "opened $1"\n')
    browser.chmod(0o755)
    reply = repo.spawn("view", "--out", out, "--open", env={"BROWSER": str(browser)})
    assert f"opened {out.as_uri()}/index.html" in reply.out


@pytest.mark.parametrize("named", ["link", "link/site"])
def test_a_link_in_the_repository_leads_no_site_outside(repo, out, tmp_path, named):
    out.mkdir()
    (repo.root / "link").symlink_to(out)
    reply = repo.run("view", "--out", named)
    assert reply.code == 4 and "symlink" in reply.err and not list(out.iterdir())
    (tmp_path / "mine").symlink_to(out)
    assert repo.run("view", "--out", tmp_path / "mine").code == 0


def test_a_summary_quotes_only_text_that_stands(repo, out):
    memory = repo.memory
    memory.handoff(state="Fine.", next=["Ship."])
    memory.note("Builds are green.")
    memory.undo(memory.note("Ask the tapir.").change)
    memory.note("Pay the ibex.")
    memory.measure.record("visits", subject="ibex", value=1, source="file")
    for path, data in repo.files().items():
        if b"ibex" in data:
            (repo.root / path).write_bytes(data.replace(b"ibex", b"bill"))
    build(memory, str(out))
    published = str(contents(out))
    assert "Note: Builds are green." in published and "Hand off brief_" in published
    assert "tapir" not in published and "ibex" not in published


def test_an_ignored_file_that_is_never_read_is_not_named(repo):
    repo.memory.remember("Kept.")
    repo.write(".gitignore", "okapi*\n")
    (repo.root / "docs/operator/facts/okapi.md").symlink_to("elsewhere.md")
    assert "okapi" in str(drawn(repo.memory))
    assert "okapi" not in str(drawn(repo.memory, public=True))
