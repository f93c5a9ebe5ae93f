import os
import shutil
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import need

FACTS = "docs/operator/facts"
TEXTS = {
    "decision": "See DEC-0054 for the reason.",
    "rival": "In Dec we had 0054 tickets.",
    "snake": "Call atomic_write_json to save.",
    "words": "An atomic clock can write a json log.",
    "camel": "The parseHTTPResponse helper is slow.",
    "path": "The entry point is src/main.py today.",
    "contraction": "Please don't rebase.",
    "quote": 'A lone " breaks the importer.',
    "operator": "NOT is an operator.",
    "plus": "We build with C++ here.",
    "letter": "Plan C here.",
    "chinese": "我们周五不部署服务。",
    "japanese": "サーバーを再起動してください",
    "korean": "서버를 재시작하세요",
    "thai": "ห้ามลบฐานข้อมูล",
    "hindi": "सर्वर बंद है",
    "portuguese": "A reunião é amanhã.",
    "russian": "Перезапуск сервера запрещён.",
    "turkish": "Yedekler sunucuda duruyor.",
    "finnish": "Uusi tietokanta on valmis.",
    "code": "Ticket zx00841 is open.",
    "emoji": "The 🐘 is Postgres.",
    "past": "Ana bought a kiln.",
}


def save(repo, name, text, header=""):
    repo.write(f"{FACTS}/{name}.md", f"---\ntype: fact\n{header}---\n{text}\n")


def ids(repo, query, **options):
    return [hit.id for hit in repo.memory.search(query, **options)]


@pytest.fixture
def stocked(repo):
    for number, text in enumerate(TEXTS.values()):
        save(repo, f"f{number}", text)
    return repo


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("DEC-0054", "decision"),
        ("atomic_write_json", "snake"),
        ("atomicWriteJson", "snake"),
        ("http response", "camel"),
        ("parsehttpresponse", "camel"),
        ("src/main.py", "path"),
        ("don't", "contraction"),
        ('"', "quote"),
        ("NOT", "operator"),
        ("C++", "plus"),
        ("部署", "chinese"),
        ("署", "chinese"),
        ("再起動", "japanese"),
        ("서버", "korean"),
        ("서버에서", "korean"),
        ("ฐานข้อมูล", "thai"),
        ("सर्वर", "hindi"),
        ("reuniao", "portuguese"),
        ("СЕРВЕРУ", "russian"),
        ("sunucu", "turkish"),
        ("tietokantaan", "finnish"),
        ("zx00841 banana", "code"),
        ("🐘", "emoji"),
        ("who did buy it?", "past"),
    ],
)
def test_any_text_finds_its_record(stocked, query, expected):
    assert stocked.memory.search(query)[0].snippet == TEXTS[expected]


@pytest.mark.slow
@given(query=st.text(st.characters() | st.sampled_from('"*^:()-+ {}\0')))
def test_no_query_is_an_error(stocked, query):
    assert len(stocked.memory.search(query)) <= 5


def test_a_hit_points_at_its_line(repo):
    save(
        repo,
        "long",
        "Opening.\n\n" + "filler " * 300 + "\n" + "pad " * 90 + "needle " + "pad " * 40,
    )
    (hit,) = repo.memory.search("needle")
    assert (hit.path, hit.line, hit.kind, hit.title) == (f"{FACTS}/long.md", 7, "fact", "Opening.")
    assert "needle" in hit.snippet and len(hit.snippet) <= 240


def test_results_follow_the_disk(repo):
    save(repo, "a", "apple")
    repo.commit()
    file = repo.root / FACTS / "a.md"
    for word, gone in (("mango", "apple"), ("lemon", "mango")):
        assert ids(repo, gone) == ["a"]
        status = file.stat()
        save(repo, "a", word)
        os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
        assert (ids(repo, word), ids(repo, gone)) == (["a"], [])
    repo.git("reset", "--hard")
    assert (ids(repo, "apple"), ids(repo, "lemon")) == (["a"], [])
    repo.git("mv", f"{FACTS}/a.md", f"{FACTS}/b.md")
    assert ids(repo, "apple") == ["b"]
    shutil.rmtree(repo.root / FACTS)
    assert ids(repo, "apple") == []


def test_names_that_differ_only_in_accent_encoding_are_one_record(repo):
    for name in (unicodedata.normalize("NFD", "café"), "café", "my_file", "my-file"):
        save(repo, name, "shared")
    assert sorted(ids(repo, "shared")) == ["café", "my-file", "my_file"]
    (repo.root / FACTS / "café.md").unlink()
    assert repo.memory.show("café").text == "shared\n"


@pytest.mark.parametrize("damage", [b"", b"garbage" * 999, "middle"])
def test_a_damaged_index_is_rebuilt(stocked, damage):
    ids(stocked, "kiln")
    whole = (stocked.root / ".passdown/index.db").read_bytes()
    half = whole[:12288] + b"\xff" * (len(whole) - 12288)
    stocked.write(".passdown/index.db", half if damage == "middle" else damage)
    assert len(ids(stocked, "kiln")) == 1


def test_search_works_where_no_index_can_be_written(stocked):
    stocked.write(".passdown", "not a folder")
    assert len(ids(stocked, "kiln")) == 1


def test_a_retired_fact_answers_with_its_successor(memory):
    old = memory.remember("use npm")
    new = memory.remember("use pnpm", supersedes=old.id)
    assert [(hit.id, hit.snippet) for hit in memory.search("npm")] == [(new.id, "use pnpm")]
    found = [(hit.id, hit.labels) for hit in memory.search("use npm", all=True)]
    assert found == [(new.id, []), (old.id, ["superseded"])]


def test_current_open_and_important_records_rank_first(repo, memory):
    briefs = [memory.handoff(state="zeppelin " * n).id for n in (9, 1)]
    assert ids(repo, "zeppelin") == briefs[1:] and ids(repo, "zeppelin", all=True) == briefs[::-1]
    for slug in "ab":
        memory.plan.open(slug, outcome="submarine")
    memory.plan.close("b", summary="Done.")
    assert ids(repo, "submarine") == ["plan_a", "plan_b"]
    for name, priority in {"x": "high", "y": "normal", "z": "low"}.items():
        save(repo, name, "tractor", f"retrieval_priority: {priority}\n")
    assert ids(repo, "tractor") == ["x", "y", "z"]


def test_a_date_in_the_query_favours_that_time(repo, memory):
    march = memory.remember(
        "The deploy failed.", fields={"generated": {"at": "2026-03-03T10:00:00Z"}}
    )
    may = memory.remember("The deploy worked.")
    assert ids(repo, "deploy in March 2026")[0] == march.id and ids(repo, "deploy")[0] == may.id


def test_filters_and_the_limit(repo, memory):
    memory.note("walrus")
    for n in range(7):
        save(repo, f"w{n}", "walrus", "tags: [Sea]\n" if n < 2 else "")
    assert sorted(ids(repo, "walrus", tag="sea")) == ["w0", "w1"]
    assert len(ids(repo, "walrus", kind="notes")) == 1
    assert memory.search("walrus").more and not memory.search("walrus", limit=8).more
    assert len(repo.run("search", "walrus", "--limit", 6, "--json").data["results"]) == 6


def test_extra_folders_are_searched_but_not_their_ignored_files(repo):
    need("git")
    repo.write("passdown.toml", '[search]\nfolders = ["docs"]\n')
    repo.write("docs/guide/a.md", "---\nbroken: [@\n---\n# Guide\n\nnarwhal\n")
    repo.write("docs/private.md", "narwhal\n")
    save(repo, "f", "narwhal")
    assert len(ids(repo, "narwhal")) == 3
    repo.write(".gitignore", "private.md\n")
    assert sorted(ids(repo, "narwhal")) == ["docs/guide/a.md", "f"] and repo.problems() == []
    assert repo.run("edit", "docs/guide/a.md", "--set", "a=b").code == 6


@pytest.mark.parametrize(("word", "line"), [("thermostat", 454), ("ice", 4)])
def test_a_word_is_found_after_many_lines_that_resemble_it(repo, word, line):
    filler = "The service reads the queue and writes the result.\n" * 450
    repo.write(f"{FACTS}/long.md", f"---\ntype: fact\n---\n{filler}Thermostat and ice.\n")
    assert [(hit.id, hit.line) for hit in repo.memory.search(word)] == [("long", line)]


def test_folders_that_git_will_not_judge_are_named(repo, monkeypatch):
    need("git")
    repo.write("passdown.toml", '[search]\nfolders = ["guides"]\n')
    repo.write("guides/a.md", "Deploy with care.")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    hits = repo.memory.search("deploy")
    assert hits == [] and "`search.folders` was not read" in hits.notices[0]


@pytest.mark.parametrize(
    ("stored", "typed"), [("دیتابیس", "ديتابيس"), ("شبکه", "شبكه"), ("أخطاء", "اخطاء")]
)
def test_arabic_and_persian_letters_match_each_other(memory, stored, typed):
    id = memory.remember(f"A word: {stored}").id
    assert [hit.id for hit in memory.search(typed)] == [id]


@pytest.mark.slow
def test_the_end_of_a_long_task_counts(memory):
    filler = [f"word{a}{b}" for a in "abcdefgh" for b in "abcdefgh"]
    for word in filler:
        memory.remember(f"Nothing about {word}.")
    id = memory.remember("The tax table is loaded lazily.").id
    assert memory.search(f"Tidy up\n\n{' '.join(filler)}\nthen the tax table")[0].id == id
