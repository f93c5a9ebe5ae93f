import pytest

from passdown.problems import InvalidError
from tests.importers.sources import documents
from tests.support import need

RULE = "Keep every glaze recipe in grams."
LONG = "".join(f"## Shelf {n}\n\n- Dust shelf {n} before the weekend comes.\n\n" for n in range(40))


def imported(repo, files, path="."):
    for name, text in files.items():
        repo.write(name, text)
    return repo.memory.import_(path, format="rules")


def told(repo, file):
    return [hit.snippet for hit in repo.memory.recall(files=[file])]


@pytest.mark.parametrize(
    ("path", "header"),
    [
        (".cursor/rules/a.mdc", "description: Units: mass\nglobs: **/*.{ts,tsx},db/**"),
        (".cursor/rules/deep/a.mdc", 'globs: ["*.ts", "*.tsx", "db/**"] # all\nalwaysApply: false'),
        (".cursor/rules/a.mdc", 'globs: "*.{ts, tsx}", "db/**"'),
        (".cursor/rules/a.mdc", "globs: [\n  '*.tsx',\n  'db/**',\n]"),
        (".github/instructions/a.instructions.md", "applyTo: '**/*.tsx, db/**'"),
        (".claude/rules/a.md", "paths:\n  - **/*.tsx\n  # schema\n  - 'db/**'"),
        (".windsurf/rules/a.md", "trigger: glob\nglobs: *.tsx, db/**"),
        (".devin/rules/a.md", "trigger: glob\nglobs: *.tsx, ./db/"),
        (".clinerules/a.txt", 'paths:\n- "*.tsx"\n- db/**'),
        (".kiro/steering/a.md", "inclusion: fileMatch\nfileMatchPattern: ['**/*.tsx', 'db/**/*']"),
    ],
)
@pytest.mark.parametrize("alone", [False, True])
def test_globs_become_scopes(repo, path, header, alone):
    text = f"\ufeff---\n{header}\n---\n\n{RULE}\n".replace("\n", "\r\n")
    done = imported(repo, {path: text}, path if alone else ".")
    assert told(repo, "web/a.tsx") == told(repo, "db/x/y.sql") == [RULE]
    assert told(repo, "web/db.py") == [] and RULE not in repo.memory.prime(topic="zebra").text
    assert (done.skipped, repo.read(path), repo.problems()) == ([], text, [])


@pytest.mark.parametrize(
    ("path", "header", "fields"),
    [
        (".cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", {"pinned": True}),
        (".cursor/rules/a.mdc", "description: Glazes\nglobs:\nalwaysApply: false", {}),
        (".cursor/rules/a.mdc", "description:\nglobs:\nalwaysApply: false", {"status": "draft"}),
        (".github/instructions/a.instructions.md", 'applyTo: "**"', {"pinned": True}),
        (".claude/rules/a.md", "globs: *.ts", {"pinned": True}),
        (".windsurf/rules/a.md", "trigger: model_decision\nglobs: *.ts", {}),
        (".kiro/steering/a.md", "inclusion: manual", {"status": "draft"}),
        ("api/.cursor/rules/a.mdc", "globs: *.ts,db/*", {"scope": ["api/**/*.ts", "api/db/*"]}),
        ("api/AGENTS.md", "owner: me", {"scope": ["/api/"]}),
    ],
)
def test_a_rule_applies_when_its_client_would_apply_it(repo, path, header, fields):
    (added,) = imported(repo, {path: f"---\n{header}\n---\n{RULE}\n"}).added
    found = repo.memory.show(added.id).fields
    assert {key: found[key] for key in ("pinned", "status", "scope") if key in found} == fields


def test_a_long_page_is_split_around_our_block(repo, memory):
    repo.write("AGENTS.md", f"# Studio\n\n{LONG}")
    memory.init()
    first = repo.read("AGENTS.md").count("\n") + 2
    done = imported(repo, {"AGENTS.md": f"{repo.read('AGENTS.md')}\n## Glazes\n\n- {RULE}\n"})
    assert len(done.added) == 41
    assert done.can_cut == ["AGENTS.md:1-162", f"AGENTS.md:{first}-{first + 2}"]
    primed = memory.prime(topic="a glaze recipe").text
    assert f"- Studio > Glazes: {RULE}" in primed and "Dust" not in primed


def test_copies_for_several_clients_are_one_fact(repo):
    files = {
        ".cursor/rules/a.mdc": f"---\ndescription: Mass\nglobs: *.ts\n---\n{RULE}",
        ".kiro/steering/a.md": f"---\ninclusion: fileMatch\nfileMatchPattern: '*.ts'\n---\n{RULE}",
    }
    done = imported(repo, files)
    (fact,) = documents(repo, done)
    assert fact.fields["origin"]["files"] == [*files] and done.can_cut == [".cursor/rules/a.mdc"]


def test_only_the_projects_own_rule_files_are_read(repo):
    need("git")
    others = ("README.md", "node_modules/a/AGENTS.md", ".clinerules/workflows/a.md", "b/AGENTS.md")
    files = {name: f"{name} is no rule of ours." for name in (*others, "out/CLAUDE.md")}
    done = imported(repo, files | {".cursorrules": RULE, ".gitignore": "out", "b/.git": ""})
    assert [added.file for added in done.added] == [".cursorrules"]
    assert [problem.code for problem in done.skipped] == ["ignored"]


def test_a_collection_outside_the_repository(repo, outside):
    folder = outside({"glaze.md": f"---\napplyTo: '*.ts'\n---\n{RULE}"})
    assert imported(repo, {}, folder).can_cut == [] and told(repo, "a.ts") == [RULE]


def test_faults_are_listed_and_the_rest_is_taken(repo):
    files = {
        ".claude/rules/open.md": f"---\npaths: a\n{RULE}",
        ".claude/rules/up.md": f"---\npaths: ../a\n---\n{RULE}",
        ".claude/rules/merge.md": "<<<<<<< a\nOne.\n=======\nTwo.\n>>>>>>> b\n",
        "CLAUDE.md": f"- {RULE}\n- Sign in with ghp_{'a1B2' * 9} always.\n",
    }
    done = imported(repo, files)
    codes = sorted(problem.code for problem in done.skipped)
    assert codes == ["bad-record", "conflict", "front-matter", "secret"]
    assert done.can_cut == ["CLAUDE.md:1-1"]


def test_plain_import_takes_a_page_whole_and_points_to_rules(repo, memory):
    repo.write("CLAUDE.md", LONG)
    done = memory.import_("CLAUDE.md")
    assert (done.format, len(done.added)) == ("markdown", 1)
    assert done.notices[-1].endswith("passdown import CLAUDE.md --from rules")
    repo.write(".windsurf/rules/a.md", f"---\ntrigger: glob\nglobs: *.ts\n---\n{RULE}")
    with pytest.raises(InvalidError) as refusal:
        memory.import_(".windsurf/rules")
    assert refusal.value.hint.endswith("passdown import .windsurf/rules --from rules")
    repo.write(".cursor/rules/a.mdc", f"---\nglobs: *.ts\n---\n{RULE}")
    assert memory.import_(".cursor/rules").format == "rules"
