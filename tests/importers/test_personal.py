"""What is about the user stays out of the project's files."""

import pytest

from passdown import InvalidError
from tests.importers.sources import jsonl, reasons

PRIVATE = "Has migraines on Mondays."
SHARED = {"ship.md": "---\nname: ship\ntype: project\n---\nShip on Fridays.\n"}


def entity(name, type, *said):
    return {"type": "entity", "name": name, "entityType": type, "observations": said}


@pytest.mark.parametrize(
    "files",
    [
        {"me.md": f"---\nname: me\nmetadata:\n  type: User\n---\n{PRIVATE}"},
        {"me.md": "---\nname: me\ntype: user\n---\nX.", "MEMORY.md": f"- [Me](me.md): {PRIVATE}"},
        {"user_role.md": PRIVATE, "MEMORY.md": "- [Ship](ship.md)\n"},
        {"MEMORY.md": f"- [{PRIVATE}](user_health.md)\n"},
        {"MEMORY.md": f"# Memory\n\n## About the user\n\n- {PRIVATE}\n"},
        {"CLAUDE.local.md": PRIVATE},
    ],
)
def test_a_personal_note_is_left_out_and_named(repo, memory, outside, files):
    done = memory.import_(outside(files | SHARED))
    assert [added.file for added in done.added] == ["source/ship.md"]
    assert "personal" in [code for *_, code in reasons(done)]
    assert "migraines" not in repr(repo.files())


def test_the_memory_servers_user_is_left_out(repo, memory, outside):
    relation = {"type": "relation", "from": "default_user", "to": "Acme", "relationType": "quits"}
    rows = jsonl(entity("default_user", "person", PRIVATE), entity("Acme", "company"), relation)
    done = memory.import_(outside({"memory.jsonl": rows}))
    assert len(done.added) == 1 and [line for _, line, _ in reasons(done)] == [1, 3]


@pytest.mark.parametrize("name", [".claude/CLAUDE.md", ".codex/AGENTS.md", ".claude/rules/a.md"])
def test_the_users_own_rules_go_only_to_personal_memory(repo, memory, outside, monkeypatch, name):
    home = outside({name: PRIVATE}, "someone")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(home))
    with pytest.raises(InvalidError) as refusal:
        memory.import_(home / name)
    assert "passdown import --global" in refusal.value.hint and repo.files() == {}
    assert repo.open(personal=True).import_(home / name).added
