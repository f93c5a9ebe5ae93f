import asyncio
import json
import re

import mcp
import pytest

from tests.importers.sources import documents
from tests.support import need


def found_by_search(memory, added, query):
    return added.id in [hit.id for hit in memory.search(query, limit=10)]


@pytest.mark.slow
def test_a_projects_mulch_store(repo, memory, samples):
    done = memory.import_(samples / "mulch")
    assert (len(done.added), done.skipped, repo.problems()) == (267, [], [])
    for added, fact in zip(done.added, documents(repo, done), strict=True):
        lines = (samples / "mulch/.mulch" / added.file).read_text("utf-8").split("\n")
        record = json.loads(lines[added.line - 1])
        text = record.get("content") or record.get("description") or record["rationale"]
        assert text.strip() in fact.body
        assert found_by_search(memory, added, text[:200]), added
    before = repo.files()
    assert memory.import_(samples / "mulch").known == 267 and repo.files() == before


@pytest.mark.slow
def test_madrs_own_decisions(repo, memory, samples):
    done = memory.import_(samples / "madr")
    assert (len(done.added), done.skipped, repo.problems()) == (19, [], [])
    for added, fact in zip(done.added, documents(repo, done), strict=True):
        assert found_by_search(memory, added, fact.title), added
    before = repo.files()
    assert memory.import_(samples / "madr").known == 19 and repo.files() == before


@pytest.mark.slow
def test_okf_bundles_keep_their_links(repo, memory, samples):
    for bundle in ("acme_retail", "ga4"):
        done = memory.import_(samples / "okf" / bundle)
        assert len(done.added) == 9 and {problem.code for problem in done.skipped} == {"index"}
        links = [
            (repo.root / fact.path).parent / target
            for fact in documents(repo, done)
            for target in re.findall(r"\]\(([^:)]+\.md)\)", fact.body)
        ]
        assert links and all(link.is_file() for link in links)
    assert repo.problems() == []


@pytest.mark.slow
def test_a_file_from_the_real_memory_server(repo, memory, tmp_path):
    file = tmp_path / "graph.jsonl"
    server = mcp.StdioServerParameters(
        command=need("mcp-server-memory"), env={"MEMORY_FILE_PATH": str(file)}
    )

    async def call(**tools):
        async with mcp.Client(server, mode="legacy") as client:
            for name, arguments in tools.items():
                assert not (await client.call_tool(name, arguments)).is_error

    said = ['Says "olá" 🎉', "Two\n---\nlines\u2028here", "部署 on Fridays"]
    entities = [
        {"name": "Ana Lúcia", "entityType": "person", "observations": said},
        {"name": "../Acme", "entityType": "company", "observations": []},
    ]
    relations = [{"from": "Ana Lúcia", "to": "../Acme", "relationType": "works at"}]
    asyncio.run(
        call(create_entities={"entities": entities}, create_relations={"relations": relations})
    )
    done = memory.import_(file)
    facts = documents(repo, done)
    assert [fact.body.strip() for fact in facts] == [
        "Ana Lúcia (person)",
        *(f"Ana Lúcia: {text}" for text in said),
        "../Acme (company)",
        "Ana Lúcia works at ../Acme",
    ]
    assert [link["id"] for link in facts[5].fields["links"]] == [done.added[n].id for n in (0, 4)]
    assert (done.skipped, repo.problems()) == ([], [])
    assert found_by_search(memory, done.added[3], "部署")

    more = [{"entityName": "../Acme", "contents": ["Makes anvils"]}]
    asyncio.run(call(add_observations={"observations": more}))
    again = memory.import_(file)
    (fact,) = documents(repo, again)
    assert (again.known, fact.fields["links"][0]["id"]) == (6, done.added[4].id)
