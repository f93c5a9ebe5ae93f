"""What differs from one client to the next: where it is working, and how much it takes."""

import functools
import re

import pytest
from mcp_types import ListRootsResult, Root

from passdown import Memory
from passdown.mcp import server
from tests.support import Repo


@pytest.fixture
def roaming(repo, connect):
    """Connects a client whose roots are whatever the list holds at the time."""

    def roaming(folders, mode="auto", **options):
        async def listed(_):
            return ListRootsResult(roots=[Root(uri=folder.as_uri()) for folder in folders])

        served = server.build(functools.partial(Memory.open, repo.root), **options)
        return connect(served, list_roots_callback=listed, mode=mode)

    return roaming


@pytest.fixture
def side(repo, memory, tmp_path):
    memory.handoff(state="In the first.")
    repo.commit()
    repo.git("worktree", "add", "-qb", "side", str(tmp_path / "côté b"))
    Memory.open(tmp_path / "côté b").handoff(state="In the second.")
    return tmp_path / "côté b"


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_requests_follow_the_client_into_a_worktree_and_back(repo, side, roaming, mode, tmp_path):
    agent = roaming(folders := [repo.root], mode)
    before = repo.files()
    folders[:] = [Repo.create(tmp_path / "other").root, tmp_path / "gone", side / "docs"]
    agent.call("remember", text="Ovens preheat slowly.")
    assert Memory.open(side).search("ovens") and repo.files() == before
    assert "In the second." in agent.read_resource("passdown://brief").contents[0].text
    assert "In the second." in agent.get_prompt("handoff").messages[0].content.text
    for folders[:] in ([side, repo.root], [tmp_path / "other"], []):
        assert "In the first." in agent.call("prime")


def test_a_server_that_was_given_its_folder_stays(side, roaming):
    assert "In the first." in roaming([side], follow=False).call("prime")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("client", "most"), [("codex-mcp-client", 12_000), ("Visual Studio Code - Insiders", 8_192)]
)
def test_replies_arrive_whole(repo, memory, connect, client, most):
    text = "\n".join(f"第{n}步：先检查库存，再发货。" for n in range(900))
    id = memory.remember(text, title="Steps").id
    memory.handoff(hazards=["Mind the step."], state="\n\n".join(["Detail. " * 60] * 60))
    for n in range(30):
        memory.remember(f"Pallet {n} " + f"货架{n}很重，" * 60, title=f"Pallet {n} " + "重" * 70)
    agent = connect(server.build(functools.partial(Memory.open, repo.root)), name=client)

    def pages(tool, **arguments):
        offset = 0
        while offset is not None:
            reply = agent.call(tool, offset=offset, **arguments)
            assert len(reply.encode()) <= most and "Ask for less" not in reply
            page, _, more = reply.partition("There is more: call with offset ")
            offset = int(more.partition(".")[0]) if more else None
            yield page

    shown = "".join(page.partition("\n\n")[2] for page in pages("show", id=id))
    assert "".join(shown.split()) == "".join(text.split())
    found = "".join(pages("search", query="pallet", limit=10**6))
    assert len(set(re.findall(r"Pallet \d+", found))) == 30
    primed = agent.call("prime")
    assert (
        len(primed.encode()) <= most and "Mind the step." in primed and "Ask for less" not in primed
    )
