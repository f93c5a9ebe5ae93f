import ast
import os
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.store.operations.conftest import EXAMPLE


@pytest.fixture(autouse=True)
def installed(example_site, on_path):
    on_path(example_site)


@pytest.mark.slow
def test_it_is_short_and_uses_only_what_is_public():
    sources = [file.read_text() for file in EXAMPLE.glob("passdown_questions/*.py")]
    assert sum(source.count("\n") for source in sources) < 150
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    assert {m for m in modules if m.split(".")[0] == "passdown"} == {"passdown", "passdown.kit"}


@pytest.mark.slow
def test_questions_reach_every_service(repo, tmp_path):
    assert "Ask and answer questions" in repo.spawn("--help").out
    assert "+Which cache" in repo.spawn("question", "ask", "Which cache?", "--dry-run").out
    assert not repo.files()
    id = repo.spawn("question", "ask", "Which cache do we use?", "--json").data["id"]
    assert f"## Open questions\n- Which cache do we use? [{id}]" in repo.spawn("prime").out
    assert repo.spawn("search", "cache").out.startswith(f"{id} (question, open)")
    assert repo.spawn("question", "ask", "").code == 6
    assert repo.spawn("view", "--out", tmp_path / "site").code == 0
    assert "questions.html" in (tmp_path / "site/index.html").read_text()
    assert "Which cache do we use?" in (tmp_path / "site/questions.html").read_text()
    assert repo.spawn("question", "answer", id, "--answer", "Redis.").out.startswith("Answered")
    assert "Open questions" not in repo.spawn("prime").out
    assert repo.spawn("undo").code == 0
    assert id in repo.spawn("prime").out


@pytest.mark.slow
def test_two_branches_change_one_question(repo):
    repo.spawn("init")
    id = repo.spawn("question", "ask", "Which cache?", "--json").data["id"]
    repo.commit()
    repo.git("checkout", "-qb", "side")
    repo.spawn("question", "answer", id, "--answer", "Redis.", "--commit")
    repo.git("checkout", "-q", "main")
    repo.spawn("edit", id, "--set", "owner=ops", "--commit")
    repo.git("merge", "side")
    fields = repo.spawn("show", id, "--json").data["fields"]
    assert (fields["owner"], fields["answer"]) == ("ops", "Redis.")


@pytest.mark.slow
def test_a_model_can_ask(repo):
    async def ask():
        words = ["-m", "passdown", "mcp", "-C", str(repo.root)]
        server = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))
        async with Client(server) as client:
            assert "question" in [tool.name for tool in (await client.list_tools()).tools]
            return await client.call_tool("question", {"action": "ask", "text": "Why two queues?"})

    assert anyio.run(ask).content[0].text.startswith("Asked why-two-queues-")
    assert "Why two queues?" in repo.spawn("prime").out
