"""The real Prettier and mdformat, with their defaults, over every kind of file that is written."""

import json
import subprocess
import sys

import pytest

from tests.support import BRIEF, need

GUIDE = "Guide\n=====\n\n* Use __pnpm__ &amp; *not* npm\n+ 2 * 3\n\n|a|b|\n|-|-|\n|1|22|\n"
UNTIDY = (
    f"Findings\n\n{GUIDE.partition('=====')[2]}\n1) one\n2) two\n\n***\n\n"
    "See [it][Ref] in C:\\temp, a_b_ and <b>.\n\n[Ref]: <http://example.com/a>\n\n"
    "~~~js\nf({a:'x',b:1.50})\n~~~"
)
LONG = "move-the-checkout-to-the-new-payment-provider"


def fill(repo, text):
    """Write one of everything, with this text wherever a user gives some."""

    def run(*arguments):
        return repo.run("--json", *arguments).data

    repo.write("guide.md", GUIDE)
    repo.write("package.json", '{"name":"shop",\n"ratio":0.50}')
    repo.write("gate.yaml", "compliance_pass:   true\n")
    repo.write("../report.md", text)
    rule = {"section": "Thai", "text": "Toast *all* the __rice__", "source": "ana"}
    action = {"owner": "ana", "action": "Look again at 寿司", "due": "soon"}
    learned = {"subject": "rice", "overview": text, "pending_actions": [action]}
    learned["elevation_insights"] = [
        "Rinse the rice well.",
        "Rest it for ten minutes off the heat.",
    ]
    rule |= {"feedback": "Yes."} | ({} if text == UNTIDY else {"text": "Toast the rice"})
    repo.write("../run.json", json.dumps(learned | {"rules": [rule], "adjustments": []}))
    run("init", "--preset", "kitchen")
    run("setup", "claude")
    for slug in (LONG, "old"):
        run("plan", "open", slug, "--outcome", text)
    run("plan", "close", "old", "--summary", "Replaced.")
    run("note", text, "--slug", "day", "--plan", LONG)
    run("note", text, "--slug", "day", "--plan", "old")
    run("report", "1", "--file", repo.root.parent / "report.md")
    for slug in ("first", "second"):
        run("handoff", "--slug", slug, "--state", text, "--next", "Go on.", "--link", LONG)
    sources = [word for name in ("guide.md", "package.json") for word in ("--source", name)]
    fact = run("remember", text, *sources, "--source", "gate.yaml", "--tag", "js")["id"]
    run("verify", fact, "--by", "human:ana")
    proposed = run("learn", "propose", "--file", repo.root.parent / "run.json")["id"]
    run("learn", "apply", proposed, "--gate", repo.root / "gate.yaml")
    run("learn", "propose", "--subject", "js", "--helped", fact)
    run("measure", "init", "--site", "example.com")
    run(
        "measure", "record", "ratio", "--subject", "src", "--source", "agent_recorded", "--value", 9
    )
    repo.commit()
    run("note", "Said too soon.", "--slug", "day", "--commit")
    run("undo")
    run("index", "--roadmap", "--todo")
    repo.commit()
    return fact


def reformat(repo, name):
    command = [need(name), "--write"] if name == "prettier" else [sys.executable, "-m", name]
    subprocess.run([*command, "."], cwd=repo.root, check=True, capture_output=True)


@pytest.mark.slow
@pytest.mark.parametrize(
    "formatters", [["prettier"], ["mdformat"], ["prettier", "mdformat"]], ids=" then ".join
)
def test_formatting_is_no_edit_and_a_changed_word_is_one(repo, formatters):
    fact = fill(repo, UNTIDY)
    before = set(repo.problems())
    for name in formatters:
        reformat(repo, name)
    assert "briefs/" in repo.git("diff", "--name-only")
    flattened = {("warning", "flattened")} if "mdformat" in formatters else set()
    assert set(repo.problems(since="HEAD")) == before | flattened
    assert repo.run("check", "--since", "HEAD~1").code == 0
    assert "stale" not in repo.run("show", fact).out
    formatted = repo.files()
    repo.run("index")
    assert repo.files() == formatted
    assert repo.run("learn", "propose", "--subject", "js", "--misled", fact).code == 0
    assert not [path for path in repo.files() if "kept_" in path]
    assert repo.run("handoff", "--state", "On.").code == 0
    assert repo.run("check", "--since", "HEAD").code == 0

    repo.commit()
    for path, data in repo.files().items():
        if path.endswith(".md"):
            repo.write(path, data.replace(b" npm", b" yarn").replace(b"Toast", b"Boil"))
    codes = {code for _, code in repo.problems(since="HEAD")}
    assert codes >= {"note-altered", "archive-changed", "append-only"}
    assert "guide.md changed" in repo.run("show", fact).out


@pytest.mark.slow
def test_what_is_written_is_in_prettiers_form(repo):
    fill(repo, "The cart works.")
    repo.memory.plan.close(LONG, summary='Ana said "done".')
    repo.commit()
    reformat(repo, "prettier")
    repo.git("checkout", "guide.md", "package.json", "gate.yaml")
    assert repo.git("diff") == ""
    for path in (BRIEF, f"docs/operator/plans/{LONG}.md"):
        for line in repo.read(path).split("---\n")[1].splitlines():
            if not line.startswith("#"):
                json.loads(line.partition(": ")[2])


def test_front_matter_that_mdformat_spoiled_names_the_cause(repo):
    repo.memory.plan.open("pay", outcome="Cards work.")
    repo.memory.plan.close("pay", summary='Ana said "done".')
    reformat(repo, "mdformat")
    (problem,) = (p for p in repo.memory.check().problems if p.severity == "error")
    assert (problem.path, problem.code) == ("docs/operator/plans/pay.md", "front-matter")
    assert "mdformat-frontmatter" in problem.hint
