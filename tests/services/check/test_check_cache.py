"""What `check` keeps never shows: its answer, like that of search, is the one from scratch."""

import json
import os
import random
import shutil

import pytest

from passdown import PassdownError
from passdown.store.store import Store
from tests.store.operations.test_features import KIND, install
from tests.support import BRIEF

FACTS, PLAN = "docs/operator/facts", "docs/operator/plans/ship.md"
WORDS = ["cache", "login", "pnpm", "queue"]
SETTINGS = [
    "",
    '[facts.schemas]\nnote = "schema.json"\n',
    '[facts.schemas.note]\nrequired = ["owner"]\n',
    '[search]\nfolders = ["guides"]\n',
    'rfc_folders = ["guides"]\nunknown = 1\n',
    '[facts]\nfolder = "guides"\n',
    '[learn.tables.tests]\nfile = "scores.json"\n',
]


def stock(repo):
    repo.write("rfcs/one.md", "# One\n")
    repo.write("app.py", "cache = 1\n")
    repo.memory.plan.open("ship", outcome="The cache is shipped.")
    repo.memory.handoff(
        state="The login works.", next=[" ".join(WORDS)], links=["rfcs/one.md", PLAN]
    )
    repo.memory.remember("The app has a cache.", sources=["app.py"], whole_file=True)
    repo.memory.remember("The queue is slow.", stale_after="2026-06-01")
    repo.memory.note("Tried pnpm.")
    repo.commit()
    repo.git("branch", "other")


def answer(ask):
    try:
        return ask()
    except PassdownError as fault:
        return fault.message


def answers(repo):
    memory = repo.memory
    asked = [
        memory.check,
        lambda: memory.check(since="HEAD"),
        lambda: memory.check(["docs/operator/plans"]),
        lambda: memory.list(stale=True),
        lambda: memory.search(" ".join(WORDS), 100),
        memory.prime,
        lambda: memory.recall("", ["app.py"]),
    ]
    return [answer(ask) for ask in asked]


def answers_from_scratch(repo):
    state, aside = repo.root / ".passdown", repo.root.with_name("aside")
    state.rename(aside)
    try:
        return answers(repo)
    finally:
        shutil.rmtree(state, ignore_errors=True)
        aside.rename(state)


class Edits:
    """Each method but `pick` is one thing that a person or git may do between two checks."""

    def __init__(self, repo, chance):
        self.repo, self.pick = repo, chance.choice
        self.plan = repo.read(PLAN)

    def _any_file(self):
        return self.pick(sorted(self.repo.files()))

    def _toggle(self, path, content):
        file = self.repo.root / path
        file.unlink() if file.exists() else self.repo.write(path, content)

    def fact(self):
        older = self.pick([*WORDS, "rfcs/one.md", "plan_ship"])
        extra = self.pick([f"supersedes: {older}", f"supersedes: {older}", "Pinned: true", "a: ["])
        text = f"---\ntype: note\n{extra}\n---\n\nAbout the {self.pick(WORDS)}.\n"
        self.repo.write(f"{FACTS}/{self.pick(WORDS)}.md", text)

    def copy_of_plan(self):
        folder = self.pick(["docs/operator/plans", "docs/operator/elsewhere", "guides"])
        state = self.pick(['"open"', '"closed"', '"planned"'])
        name = self.pick(["ship", "copy"])
        self.repo.write(f"{folder}/{name}.md", self.plan.replace('"open"', state))

    def edit_that_keeps_size_and_time(self):
        file = self.repo.root / self._any_file()
        old = file.stat()
        file.write_bytes(file.read_bytes().replace(*self.pick([(b"e", b"o"), (b"---", b"-+-")]), 1))
        os.utime(file, ns=(old.st_atime_ns, old.st_mtime_ns))

    def conflict(self):
        path = self.pick([BRIEF, PLAN, f"{FACTS}/cache.md"])
        self.repo.write(path, "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")

    def delete(self):
        (self.repo.root / self._any_file()).unlink()

    def linked_file(self):
        self._toggle("rfcs/one.md", "# One\n")

    def schema(self):
        self.repo.write("schema.json", json.dumps({"required": [self.pick(["type", "owner"])]}))

    def scores(self):
        self._toggle("scores.json", json.dumps({"login": self.pick([0.5, 7])}))

    def ledger(self):
        folder = self.pick(["fig", "docs/operator"])
        self._toggle(f"{folder}/operator-memory.json", '{"version": 1}')

    def ignore(self):
        self._toggle(".gitignore", "guides/\n")

    def source(self):
        self.repo.write("app.py", f"cache = {self.pick([1, 2])}\n")

    def settings(self):
        self.repo.write("passdown.toml", self.pick(SETTINGS))

    def weeks_pass(self):
        self.repo.wait(days=10)

    def checkout(self):
        self.repo.commit()
        self.repo.git("checkout", "-qf", self.pick(["main", "other"]))

    def restore(self):
        self.repo.git("reset", "-q", "--hard")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(len(SETTINGS)))
def test_kept_answers_equal_those_from_scratch(repo, seed):
    stock(repo)
    repo.write("passdown.toml", SETTINGS[seed])
    chance, done, seen = random.Random(seed), [], set()
    edits = Edits(repo, chance)
    names = [name for name in vars(Edits) if name[0] != "_"]
    for name in chance.sample([*names, "fact", "fact", "schema"], len(names) + 3):
        getattr(edits, name)()
        done.append(name)
        expected = answers_from_scratch(repo)
        assert answers(repo) == expected, done
        seen.add(repr(expected[0]))
    assert len(seen) > 3


@pytest.fixture
def checked(monkeypatch):
    """The paths of the files that are checked, from now on."""
    paths, problems = [], Store.problems

    def spy(store, kind, document):
        paths.append(document.path)
        return problems(store, kind, document)

    monkeypatch.setattr(Store, "problems", spy)
    return paths


def test_only_a_changed_file_is_checked_again(repo, checked):
    stock(repo)
    repo.write("guides/plan.md", repo.read(PLAN))
    repo.write(f"{FACTS}/a.md", "---\ntype: note\nPinned: true\n---\nText.\n")
    first = repo.memory.check()
    checked.clear()
    assert repo.memory.check() == first
    assert checked == [BRIEF]  # the rule for its links looks at other files
    checked.clear()
    repo.write(f"{FACTS}/b.md", "---\ntype: note\nsupersedes: gone\n---\nText.\n")
    assert repo.problems() == [("warning", "dangling-supersedes"), ("warning", "misspelled-field")]
    assert checked == [BRIEF, f"{FACTS}/b.md"]


def test_a_changed_schema_file_judges_unchanged_facts(repo):
    repo.write("passdown.toml", SETTINGS[1])
    repo.write("schema.json", "{}")
    repo.write(f"{FACTS}/a.md", "---\ntype: note\n---\nText.\n")
    assert repo.memory.check().passed
    repo.write("schema.json", '{"required": ["owner"]}')
    assert not repo.memory.check().passed


def test_a_file_outside_memory_may_begin_to_claim_a_kind(repo):
    stock(repo)
    assert repo.problems() == []
    repo.write("rfcs/one.md", repo.read(PLAN).replace('"open"', '"planned"'))
    assert repo.problems() == [("warning", "unlisted-value")]


def test_check_works_where_nothing_can_be_kept(repo):
    repo.write(f"{FACTS}/a.md", "---\ntype: note\nPinned: true\n---\nText.\n")
    repo.write(".passdown", "A file is in the way.")
    assert repo.problems() == repo.problems() == [("warning", "misspelled-field")]


RULE = """
def check(self, document, store):
    from passdown import Problem
    from odd.rules.limit import LIMIT
    return [Problem(document.path, 1, "error", "odd", "Over.")] if {} > LIMIT else []
Odd.check = check
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "reading",
    [
        "len(store.tree.read('count.txt').data)",
        "len(open(store.tree.root + '/count.txt').read())",
        "len(open('count.txt').read())",
        "len(store.git.files())",
        "store.index.count()",
        "len(store.author)",
        "len(store.settings.get('repository_id', ''))",
    ],
)
def test_another_packages_rule_follows_what_it_reads(repo, tmp_path, monkeypatch, reading):
    install(tmp_path / "site", KIND + RULE.format(reading))
    limit = tmp_path / "site/odd/rules/limit.py"
    limit.parent.mkdir()
    limit.write_text("LIMIT = 2")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    monkeypatch.setenv("PASSDOWN_AUTHOR", "a")
    repo.write("docs/operator/odd/one.md", "Text.\n")
    repo.write("count.txt", "1")
    assert repo.spawn("check").code == 0
    repo.write("count.txt", "111")
    if "settings" in reading:
        repo.write("passdown.toml", 'repository_id = "abc"\n')
    monkeypatch.setenv("PASSDOWN_AUTHOR", "abc")
    for name in "ab":
        repo.write(f"{FACTS}/{name}.md", "---\ntype: note\n---\nText.\n")
    assert "Over." in repo.spawn("check").err
    limit.write_text("LIMIT = 200")
    assert repo.spawn("check").code == 0


@pytest.mark.slow
def test_of_the_bundled_kinds_only_the_brief_and_scores_are_checked_each_time(repo, checked):
    repo.memory.init(preset="kitchen")
    stock(repo)
    repo.memory.measure.record("size", subject="app", value=1, source="file")
    [fact, *_] = repo.memory.list(kind="fact").records
    moves = [{"table": "facts", "id": fact.id, "successes": 1}]
    repo.memory.learn.propose({"subject": "login", "adjustments": moves})
    first = repo.memory.check()
    checked.clear()
    assert repo.memory.check() == first
    assert [path for path in checked if "/global_memory/" not in path] == [BRIEF]
