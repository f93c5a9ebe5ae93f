import pytest

from tests.importers.sources import documents, reasons
from tests.support import need

RULE = "Keep every glaze recipe in grams."
LONG = "".join(f"## Shelf {n}\n\n- Dust shelf {n} before the weekend comes.\n\n" for n in range(40))


def imported(repo, files, path="."):
    for name, text in files.items():
        repo.write(name, text)
    return repo.memory.import_(path, format="rules")


def told(repo, file):
    return [hit.snippet for hit in repo.memory.recall(files=[file])]


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_long_page_is_split_around_our_block(repo, memory):
    repo.write("AGENTS.md", f"# Studio\n\n{LONG}")
    memory.init()
    first = repo.read("AGENTS.md").count("\n") + 2
    done = imported(repo, {"AGENTS.md": f"{repo.read('AGENTS.md')}\n## Glazes\n\n- {RULE}\n"})
    assert len(done.added) == 41
    assert done.can_cut == []  # they apply always, and are recalled only by their words
    primed = memory.prime(topic="a glaze recipe").text
    assert f"- Studio > Glazes: {RULE}" in primed and "Dust" not in primed
    repo.write("AGENTS.md", repo.read("AGENTS.md").replace(LONG, "- Dust each shelf weekly.\n\n"))
    memory.edit(done.added[-1].id, set={"pinned": True})
    first -= LONG.count("\n") - 2
    assert imported(repo, {}).can_cut == ["AGENTS.md:1-4", f"AGENTS.md:{first}-{first + 2}"]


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
    assert (len(done.added), done.can_cut) == (1, [])


@pytest.mark.slow
@pytest.mark.parametrize("path", [".", "api", "api/GEMINI.md"])
@pytest.mark.parametrize(
    "beside", [{}, {"api/notes.md": "- One thing here.\n- And another one.\n"}]
)
def test_a_rule_file_is_split_with_no_flag(repo, memory, path, beside):
    for name, text in {"api/GEMINI.md": LONG, **beside}.items():
        repo.write(name, text)
    files = [added.file for added in memory.import_(path).added]
    assert files == [*beside] * (not path.endswith(".md")) + ["api/GEMINI.md"] * 40
    assert memory.import_(path).change is None


def test_a_clients_folder_is_read_as_rules_unless_markdown_is_asked_for(repo, memory):
    repo.write(".windsurf/rules/a.md", f"---\ntrigger: glob\nglobs: *.ts\n---\n{RULE}")
    assert memory.import_(".windsurf/rules").format == "rules" and told(repo, "a.ts") == [RULE]
    repo.write("CLAUDE.md", LONG)
    assert len(memory.import_("CLAUDE.md", format="markdown").added) == 1


@pytest.mark.parametrize(
    ("glob", "file"),
    [("lib/*", "lib/a/b/c.rb"), ("{lib,app}/*", "app/a/b.rb"), ("web/**", "pkg/web/x.py")],
)
def test_a_scope_reaches_as_far_as_claudes_paths(repo, glob, file):
    imported(repo, {".cursor/rules/a.mdc": f"---\nglobs: {glob}\n---\n{RULE}"})
    imported(repo, {".claude/rules/a.md": f"---\npaths: {glob}\n---\n{RULE}"})
    assert told(repo, file) == [RULE] and told(repo, "other/x.py") == []


@pytest.mark.parametrize(
    ("path", "header", "code"),
    [
        (".claude/rules/a.md", "paths: v[[:digit:]]/**", "bad-record"),
        (".claude/rules/a.md", "paths: src/*.@(ts|js)", "bad-record"),
        (".cursor/rules/a.mdc", "globs: {a,{b,c}}/**", "bad-record"),
        (".kiro/steering/a.md", "inclusion: never", "bad-record"),
        (".github/instructions/a.instructions.md", "excludeAgent: [cloud-agent]", "review"),
        ("a/.github/instructions/a.instructions.md", "excludeAgent:\n- coding-agent", "review"),
    ],
)
def test_a_rule_whose_reach_cannot_be_kept_is_left_out(repo, path, header, code):
    done = imported(repo, {path: f"---\n{header}\n---\n{RULE}", ".cursorrules": "Be kind."})
    assert [found for *_, found in reasons(done)] == [code]
    assert (len(done.added), done.can_cut) == (1, [".cursorrules:1-1"])


@pytest.mark.parametrize(
    ("path", "text", "can_cut"),
    [
        ("GEMINI.md", f"- {RULE}\n- Follow @./docs/clay.md as well.\n", []),
        ("GEMINI.md", f"- {RULE}\n\n@docs/clay.md\n", ["GEMINI.md:1-2"]),
        ("GEMINI.md", "Mail a@b.test about `@types/clay`.\n", ["GEMINI.md:1-1"]),
        (".cursor/rules/a.mdc", "---\nglobs: *.ts\n---\nAs in [it](mdc:docs/clay.md).", []),
        (".claude/rules/a.md", "---\npaths: a/**\n---\nWeigh it.\n\n@../../docs/clay.md\n", []),
        (".github/copilot-instructions.md", RULE, []),
        ("api/AGENTS.md", LONG, []),
    ],
)
def test_only_what_the_memory_holds_with_its_reach_is_offered(repo, path, text, can_cut):
    done = imported(repo, {path: text, "docs/clay.md": "Wedge it."})
    assert done.added and done.can_cut == can_cut
    is_named = any("import docs/clay.md --from rules" in notice for notice in done.notices)
    assert is_named == ("clay.md" in text and "mdc:" not in text)
