import pytest

from passdown import ConflictError, InvalidError, NotFoundError
from tests.kinds.corpus.remotes.fake_github import PATH, TOKEN, after, answer

READ = ["user", "repo", "ref", "commit", "tree"]
WRITE = ["new_blob", "new_tree", "new_commit", "update"]


def test_the_first_pull_creates_a_private_repository_and_points_to_onboarding(github, corpus):
    with pytest.raises(NotFoundError) as missing:
        corpus.pull()
    assert "onboard`" in missing.value.hint and "onboard --from" in missing.value.hint
    assert github.names == ["user", "repo", "create", "repo", "ref", "commit", "tree"]
    assert github.private and list(github.files) == ["README.md"]


@pytest.mark.slow
def test_both_flows_call_for_call_with_their_headers(github, corpus, stored, mirror):
    assert not corpus.pull().changed
    written = corpus.set("sKiLlS", "- Oats")
    assert github.names == [*READ, "blob", *READ, *WRITE]
    for name, headers, _ in github.calls:
        media = "raw" if name.endswith("blob") else "json"
        assert headers["accept"] == "application/vnd.github" + {"raw": ".raw"}.get(media, "+json")
        assert headers["authorization"] == f"Bearer {TOKEN}" and headers["x-github-api-version"]
    assert github.calls[-1].body == {"sha": written.commit, "force": False}
    assert mirror.read_text() == github.text == stored.replace("- Rye\n- Spelt\n- Wheat", "- Oats")


def test_the_mirror_waits_for_the_ref(github, corpus, stored, mirror):
    seen = []
    github.fail("update", after(lambda: seen.append(mirror.read_text())))
    corpus.set("Skills", "- Oats")
    assert seen == [stored]


@pytest.mark.slow
@pytest.mark.parametrize(
    "quirk", [{"branch": "team/trunk"}, {"raw_blobs": False}, {"truncates": True}], ids=str
)
def test_other_shapes_of_repository(github, corpus, stored, mirror, quirk):
    vars(github).update(quirk)
    mirror.unlink()
    corpus.pull()
    assert mirror.read_text() == stored
    corpus.set("Profile", "A miller.")
    assert github.text == stored.replace("baker", "miller") and len(github.files) == 3


def test_a_corpus_that_looks_like_a_json_blob_is_read_as_it_is(github, corpus):
    github.push({PATH: '{"content": "aGk=", "encoding": "base64"}'})
    assert corpus.show().text == github.text


@pytest.mark.slow
def test_an_empty_repository(github, corpus):
    github.exists = True
    assert corpus.status().state == "REPO_NO_CORPUS"
    with pytest.raises(NotFoundError):
        corpus.pull()
    corpus.set("Skills", "- Rye")
    assert corpus.show("Skills").text == "- Rye"


def test_a_repository_that_is_still_being_made(github, corpus):
    github.fail("ref", answer(409, "Git Repository is empty."))
    assert corpus.onboard().commit and "put" not in github.names


def test_a_repository_that_another_client_makes_first(github, corpus):
    github.fail("create", after(lambda: github.push({"README.md": "Theirs."})))
    assert corpus.onboard().commit and github.files["README.md"] == b"Theirs."


@pytest.mark.parametrize("path", ["CareerCorpus", f"{PATH}/inner"])
def test_something_else_at_the_path_is_not_replaced(github, corpus, path):
    github.push({path: "Mine."})
    with pytest.raises(ConflictError, match="not a plain file"):
        corpus.onboard()
    assert github.files == {path: b"Mine."}


def test_the_same_text_makes_no_commit(github, corpus, stored):
    assert corpus.set("Profile", "A baker.\r\n").change is None
    assert corpus.set(text=corpus.show().text).change is None
    assert not set(github.names) & set(WRITE) and not corpus.status().drafts


def test_a_stale_mirror_is_not_the_start(github, corpus, stored, mirror):
    github.push({PATH: stored.replace("baker", "miller")})
    assert corpus.status().mirror_state == "stale"
    corpus.set("Skills", "- Oats")
    assert "miller" in github.text and mirror.read_text() == github.text


@pytest.fixture(params=["since the pull", "during the write"])
def elsewhere(request, github, stored):
    """Makes another device's edit."""

    def edit(old, new):
        push = lambda: github.push({PATH: stored.replace(old, new)})  # noqa: E731
        push() if request.param == "since the pull" else github.fail("update", after(push))

    return edit


def test_changes_to_one_section_merge(github, corpus, elsewhere):
    elsewhere("Rye", "Dark rye")
    written = corpus.set("Skills", "- Rye\n- Spelt\n- Durum")
    assert github.text.endswith("- Dark rye\n- Spelt\n- Durum\n") and "merged" in written.notices[0]


@pytest.mark.slow
def test_a_clash_keeps_both_until_it_is_settled(github, corpus, elsewhere, mirror, stored):
    elsewhere("Rye", "Dark rye")
    with pytest.raises(ConflictError, match="Skills") as clash:
        corpus.set({"Skills": "- Light rye\n- Spelt\n- Wheat", "Profile": "A miller."})
    (draft,) = mirror.parent.glob("drafts/*")
    both = "<<<<<<< ours\n- Light rye\n=======\n- Dark rye\n>>>>>>> theirs\n"
    assert both in draft.read_text() and str(draft) in clash.value.hint
    assert github.text == stored.replace("Rye", "Dark rye") and mirror.read_text() == stored
    with pytest.raises(InvalidError, match="both versions"):
        corpus.set(text=draft.read_text())
    corpus.set(text=draft.read_text().replace(both, "- Any rye\n"))
    assert github.text == stored.replace("Rye", "Any rye").replace("baker", "miller")
    assert not draft.exists() and corpus.status().state == "CORPUS_READY"


def test_what_was_shown_may_be_replaced(github, corpus, stored):
    github.push({PATH: stored.replace("baker", "miller")})
    assert corpus.show("profile").text == "A miller."
    corpus.set("Profile", "A cook.")
    assert github.text == stored.replace("baker", "cook")


@pytest.mark.slow
@pytest.mark.parametrize("use", ["pull", "show", "set"])
def test_a_hand_edited_mirror_is_set_aside(github, corpus, stored, mirror, use):
    edited = stored.replace("baker", "miller")
    mirror.write_text(edited)
    assert corpus.status().mirror_state == "edited"
    result = corpus.set("Projects", "An oven.") if use == "set" else getattr(corpus, use)()
    (kept,) = mirror.parent.glob("kept/*")
    assert kept.read_text().endswith(edited) and str(kept) in result.notices[0]
    assert mirror.read_text() == github.text and "baker" in github.text
    corpus.set("Skills", "- Newer work")
    corpus.set(text=kept.read_text())
    assert "miller" in github.text and "- Newer work" in github.text
    assert "base_blob" not in github.text


def test_a_mirror_outlives_its_remote(github, corpus, stored, mirror):
    github.exists, github.tip = False, None
    with pytest.raises(NotFoundError) as missing:
        corpus.pull()
    assert f"--from {mirror}" in missing.value.hint
    corpus.onboard()
    assert [file.read_text() for file in mirror.parent.glob("kept/*")] == [stored]


def test_status_creates_nothing(github, corpus, scratch_home, repo):
    assert corpus.status().state == "NO_REPO" and not corpus.in_use()
    github.push({"README.md": "Mine."})
    assert corpus.status().state == "REPO_NO_CORPUS"
    github.push({PATH: "## Metadata\n- onboarding_complete: true\n"})
    found = corpus.status()
    assert (found.state, found.onboarding_complete) == ("CORPUS_READY", True)
    assert not (scratch_home / "passdown").exists() and not (repo.root / ".passdown").exists()
    assert set(github.names) == {*READ, "blob"}


def test_a_dry_run_creates_nothing(github, corpus, scratch_home):
    assert "+- Rye" in corpus.set("Skills", "- Rye", dry_run=True).diff and not github.exists
    github.push({PATH: "## Skills\n"})
    assert "+## Skills" in corpus.pull(dry_run=True).diff
    assert "+onboarding_complete: true" in corpus.onboard(complete=True, dry_run=True).diff
    assert github.text == "## Skills\n" and not (scratch_home / "passdown").exists()


def test_read_only(github, repo, stored, mirror):
    corpus = repo.open(read_only=True).corpus
    for write in (corpus.pull, corpus.onboard, lambda: corpus.set("Skills", "x")):
        with pytest.raises(InvalidError, match="read-only"):
            write()
    assert not github.calls
    github.push({PATH: "New."})
    assert corpus.show().text == "New." and mirror.read_text() == stored


@pytest.mark.slow
def test_repeating_a_clashing_write_spares_its_draft(github, corpus, stored, mirror):
    github.push({PATH: stored.replace("baker", "miller")})
    with pytest.raises(ConflictError):
        corpus.set("Profile", "A cook.")
    (draft,) = mirror.parent.glob("drafts/*")
    draft.write_text(draft.read_text().partition("<<<<<<<")[0] + "A cook and miller.\n")
    with pytest.raises(ConflictError):
        corpus.set("Profile", "A cook.")
    corpus.set("Profile", draft.read_text())
    assert github.text == stored.replace("baker", "cook and miller") and not draft.exists()
