import pytest
from hypothesis import given
from hypothesis import strategies as st

from passdown.formats.document import Document
from passdown.kinds.corpus import outline
from passdown.kinds.corpus.edits import SetSections
from passdown.kinds.corpus.layout import FORMAT_PATHS, PATH, SECTIONS

RESUME = """\
# Mina Okoro

mina@example.com

## Summary

Bakes at scale.

## Work Experience

### Baker, Hearth

```
## not a heading
```

## 🛠 Technical Skills:

- Rye

## Volunteering

Soup kitchen.
"""


def titles(text):
    return [section.title for section in outline.outline(Document.from_text(PATH, text))]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## skills:\nold\n", "## Skills\nnew\n"),
        ("SKILLS\n---\nold", "## Skills\nnew"),
        ("# **Skill**\n## Old\nold\n# Education\nE\n", "## Skills\nnew\n\n## Education\nE\n"),
        (
            "# Me\n### Skills\nold\n### Education\nE\n",
            "# Me\n### Skills\nnew\n\n### Education\nE\n",
        ),
        (
            "## Profile\n```\n## Skills\n```\n",
            "## Profile\n```\n## Skills\n```\n\n## Skills\n\nnew\n",
        ),
        ("## Projects\n### Skills\nP\n", "## Skills\n\nnew\n\n## Projects\n### Skills\nP\n\n"),
        (
            "## Education\nE  \n\n## Hobbies\n\tH\n\n## Skills\nold",
            "## Skills\nnew\n\n## Education\nE  \n\n## Hobbies\n\tH\n\n",
        ),
        ("## Skills\nold\n## Profile\n```\nopen", "## Skills\nnew\n\n## Profile\n```\nopen"),
        ("## Skills\nold\n\n## Skills\ntwin\n", "## Skills\nnew\n\n## Skills\ntwin\n"),
        ("---\na: [\n---\n## Skills\nold\n", "---\na: [\n---\n## Skills\nnew\n"),
    ],
)
def test_hand_written_files(github, corpus, before, after):
    github.push({PATH: before})
    corpus.set("Skills", "new")
    assert github.text == after


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_encoding_and_line_ends_stay(github, corpus, mirror, encoding):
    text = "## Profile\r\nZoë\r\n\r\n## Skills\r\n{}\r\n"
    github.push({PATH: text.format("old").encode(encoding)})
    corpus.set("Skills", "a\nb")
    assert mirror.read_bytes() == github.files[PATH] == text.format("a\r\nb").encode(encoding)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("### Job\nA\n\n### Job\nA", "### Job\nA\n\n### Job\nA"),
        ("## experience\n\nA", "A"),
        ("A\n\n## Profile\n### Deep\nB", "A\n\n### Profile\n#### Deep\nB"),
        ("```\nopen", "```\nopen\n```"),
        ("# Career Corpus\n## Profile\nP\n## Experience\nA", "A"),
        ("", ""),
    ],
)
def test_text_stays_in_its_section(github, corpus, text, kept):
    corpus.set("Experience", text)
    assert corpus.show("Experience").text == kept and titles(github.text)[1:] == [*SECTIONS]
    assert corpus.set("Experience", text).commit is None


LINES = ["## Skills", "# Profile", "### x", "```", "<!--", "---", "===", "- a", "", "b", "    c"]


@pytest.mark.slow
@given(st.sampled_from(SECTIONS), st.lists(st.sampled_from(LINES), max_size=8).map("\n".join))
def test_no_text_reaches_another_section_or_changes_in_a_draft(name, text):
    edit, before = SetSections({name: text}), outline.skeleton()
    after = outline.normalised(edit.apply(before, None, "")[0])
    assert titles(after.text) == titles(before.text)
    for other in set(SECTIONS) - {name}:
        assert outline.text_of(after, other) == outline.text_of(before, other)
    assert SetSections.within(edit.draft(), []).texts == edit.texts


@pytest.mark.slow
def test_a_resume_is_sorted_into_sections(github, corpus):
    written = corpus.onboard(RESUME)
    profile = "- Full Name: Mina Okoro\n\nmina@example.com\n\n### Summary\n\nBakes at scale."
    assert corpus.show("Profile").text == profile
    assert corpus.show("Experience").text == "### Baker, Hearth\n\n```\n## not a heading\n```"
    assert (corpus.show("Skills").text, corpus.show("volunteering").text) == (
        "- Rye",
        "Soup kitchen.",
    )
    assert 'source: "manual_import"' in github.text and not written.onboarding_complete
    assert corpus.onboard(RESUME).commit is None


@pytest.mark.parametrize(
    "resume",
    ["Just one line", "---\nname: Mina\n---\n# Skills\nRye\n# Talks\n## First\nBread\n"],
)
def test_no_word_of_a_resume_is_dropped(github, corpus, resume):
    corpus.onboard(resume)
    assert set(resume.replace("#", "").split()) <= set(github.text.split())


def test_onboarding_overwrites_nothing(github, corpus, stored):
    assert corpus.onboard().commit is None
    corpus.onboard("## Skills\n- Oats")
    assert github.text == stored + "\n- Oats\n"


@pytest.mark.slow
def test_completion_is_in_the_file(github, repo, corpus, tmp_path):
    corpus.set("Metadata", "- onboarding_complete: false")
    assert corpus.onboard(complete=True).onboarding_complete
    assert 'onboarding_completed_utc: "2026-05-17T09:30:00Z"' in github.text
    assert corpus.show("Metadata").text == "- onboarding_complete: true"
    repo.wait(days=1)
    assert corpus.onboard(complete=True).commit is None
    assert corpus.at(mirror_dir=tmp_path / "other").status().onboarding_complete


def test_completion_with_broken_front_matter(github, corpus):
    github.push({PATH: "---\na: [\n---\n## Skills\nRye\n"})
    corpus.onboard(complete=True)
    assert corpus.status().onboarding_complete and github.text.startswith("---\na: [\n---\n")


def test_the_original_skeleton(github, corpus, samples):
    original = (samples / "career/corpus.skeleton.md").read_text()
    assert titles(original) == titles(outline.skeleton().text)
    github.push({PATH: original})
    corpus.onboard(RESUME)
    assert corpus.show("Skills").text == "- Rye"
    assert original[original.index("## Projects") :] in github.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("## Employment History\nold\n", "## Experience\nnew\n"),
        ("## 2. 💼 Experience\nold\n", "## Experience\nnew\n"),
        ("# Work\n## Hearth\nold\n# Degrees\nE\n", "## Experience\nnew\n\n## Education\nE\n"),
        ("# Work\n\n## Links\nL\n", "# Work\n\n## Links\nL\n\n## Experience\n\nnew\n"),
    ],
)
def test_a_usual_name_means_its_section(github, corpus, before, after):
    github.push({PATH: before})
    corpus.set("Professional Experience", "new")
    assert github.text == after and corpus.show("work history").text == "new"


def test_a_second_heading_of_the_same_meaning_stays_and_is_named(github, corpus):
    github.push({PATH: "## Projects\nold\n\n## Side Projects\nS\n"})
    assert "Side Projects, at line 4" in corpus.set("Projects", "new").notices[0]
    assert corpus.show("Side Projects").text == "S"


FORMAT = "## Education\n## Talks\n## Work History\n## Skills\n"


@pytest.mark.parametrize("path", FORMAT_PATHS)
@pytest.mark.parametrize("guide", [FORMAT, f"# Format\n## Summary\n```md\n{FORMAT}```\n"])
def test_the_repositorys_format_file_is_followed(github, corpus, path, guide):
    before = "## Skills\nS\n\n## Experience\nX\n\n## Talks\nT\n\n## Education\nE\n"
    github.push({PATH: before, path: guide})
    corpus.set("Experience", "new")
    assert [line for line in github.text.split("\n") if "#" in line] == FORMAT.splitlines()
    assert corpus.show("Experience").text == "new"


def test_a_format_file_without_sections_is_reported(github, corpus, stored):
    github.push({FORMAT_PATHS[0]: "Keep it short."})
    assert "not followed" in corpus.set("Skills", "- Oats").notices[0]


@pytest.mark.parametrize(("header", "listed"), [("true", "no"), ("false", "yes")])
def test_completion_settles_a_disagreement(github, corpus, header, listed):
    fields = f'onboarding_complete: {header}\nonboarding_completed_utc: "2025-01-02T03:04:05Z"'
    github.push({PATH: f"---\n{fields}\n---\n## Metadata\n- onboarding_complete: {listed}\n"})
    assert "disagree" in corpus.status().notices[0]
    corpus.onboard(complete=True)
    assert github.text.count("onboarding_complete: true") == 2 and "2025-01-02" in github.text
    assert corpus.status().notices == []
