import json
import os
import shutil
import tomllib

import pytest

from passdown.formats import json_text

CLIENTS = ["claude", "codex", "gemini", "cursor", "vscode", "copilot", "opencode"]
SETTINGS = {
    ".mcp.json": '{"mcpServers": {"other": {"command": "other", "env": {"N": 1.50}}}}',
    ".claude/settings.json": (
        '{\r\n\t"hooks": {\r\n\t\t"Stop": [\r\n\t\t\t{"hooks": [{"command": "make"}]}\r\n\t\t]'
        "\r\n\t}\r\n}\r\n"
    ),
    "CLAUDE.md": "# Rules\r\n\r\nBe brief.\r\n",
    "AGENTS.md": "\ufeff# Agents\n\nRun the tests.\n",
    ".codex/config.toml": (
        '# Ours.\r\nmodel = "m"\r\n\r\n[mcp_servers.other]\r\ncommand = "o"  # o\r\n'
    ),
    ".gemini/settings.json": '{\n  // The theme.\n  "ui": {"theme": "x"} // dark\n}\n',
    ".cursor/hooks.json": '{"version": 1, "hooks": {"stop": [{"command": "make"}]}}\n',
    ".vscode/mcp.json": (
        '{\n    /* Ours. */\n    "servers": {\n        "o": {"url": "u"},\n    },\n}\n'
    ),
    "opencode.jsonc": '// Settings\n{\n  "theme": "é"\n}',
}
# What was there cannot be told from the result, so these come back from the journal.
AWKWARD = {
    ".mcp.json": "{}",
    ".claude/settings.json": '{"hooks": {"Stop": []}}',
    ".claude/CLAUDE.md": "```\nno end",
    "AGENTS.md": "",
    ".codex/config.toml": 'mcp_servers = { other = { command = "o" } }',
    ".codex/hooks.json": "",
    ".gemini/settings.json": '{"context": {"fileName": "RULES.md"}, "mcpServers": null}',
    ".cursor/mcp.json": '{"mcpServers": {"passdown": {"command": "gone"}}}',
    ".vscode/mcp.json": "// Nothing yet.",
    "opencode.json": '{"mcp": {}}\n'.encode("utf-16"),
}


def values(repo, path):
    return json_text.load(repo.read(path), path, comments=True)


def problems(repo, *names):
    reply = repo.run("setup", "--check", "--json", *names)
    found = (reply.error if reply.code else reply.data)["problems"]
    return [(p["severity"], p["path"], p["hint"]) for p in found]


@pytest.fixture
def bare_path(tmp_path, monkeypatch):
    """A PATH with git, and neither passdown nor any client."""
    (folder := tmp_path / "bin").mkdir()
    (folder / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(folder))
    return folder


def test_each_client_gets_its_own_shapes(repo):
    reply = repo.run("setup", *CLIENTS)
    assert "approve the passdown server" in reply.out and "/hooks" in reply.out
    start = {"command": "passdown", "args": ["mcp"]}
    in_editor = {"command": "passdown", "args": ["mcp", "-C", "${workspaceFolder}"]}
    assert values(repo, ".mcp.json") == {"mcpServers": {"passdown": {"type": "stdio", **start}}}
    assert "\n@AGENTS.md\n" in repo.read("CLAUDE.md") and "passdown prime" in repo.read("AGENTS.md")
    assert repo.read(".claude/skills/passdown/SKILL.md").startswith("---\nname: passdown\n")
    codex = tomllib.loads(repo.read(".codex/config.toml"))["mcp_servers"]["passdown"]
    assert codex.items() >= (start | {"required": True}).items()
    gemini = values(repo, ".gemini/settings.json")
    assert gemini["context"] == {"fileName": ["AGENTS.md", "GEMINI.md"]}
    assert gemini["hooks"]["SessionStart"][0]["hooks"][0]["timeout"] == 60_000
    assert values(repo, ".cursor/mcp.json") == {"mcpServers": {"passdown": in_editor}}
    cursor = values(repo, ".cursor/hooks.json")
    assert cursor["version"] == 1
    assert cursor["hooks"]["sessionStart"] == [{"command": "passdown prime --hook cursor"}]
    assert cursor["hooks"]["stop"] == [{"command": "passdown prime --hook cursor --stop"}]
    assert {"XDG_DATA_HOME", "PASSDOWN_MODEL"} <= {*codex["env_vars"]}
    assert not any("TOKEN" in name for name in codex["env_vars"]) and "approv" not in str(codex)
    assert values(repo, ".vscode/mcp.json")["servers"]["passdown"] == {"type": "stdio", **in_editor}
    assert values(repo, "opencode.json")["mcp"]["passdown"]["command"] == ["passdown", "mcp"]
    assert not any(
        b'"/' in data or os.fsencode(repo.root) in data for data in repo.files().values()
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "journal"),
    [({}, True), ({}, False), (SETTINGS, True), (SETTINGS, False), (AWKWARD, True)],
    ids=["none", "none-cloned", "usual", "usual-cloned", "awkward"],
)
def test_twice_then_removed_gives_back_every_byte(repo, files, journal):
    for path, content in files.items():
        repo.write(path, content)
    before, folders = repo.files(), set(os.listdir(repo.root))
    assert repo.run("setup", *CLIENTS).code == 0
    once = repo.files()
    assert repo.run("setup", *CLIENTS, "--json").data["files"] == [] and repo.files() == once
    assert problems(repo, *CLIENTS) == []
    if not journal:
        shutil.rmtree(repo.root / ".passdown")
    assert repo.run("setup", "--remove").code == 0
    assert repo.files() == before and set(os.listdir(repo.root)) == folders | {".passdown"}
    assert repo.run("setup", "--remove").out == "Nothing to remove.\n"


def test_what_was_there_stays_while_connected(repo):
    for path, content in SETTINGS.items():
        repo.write(path, content)
    repo.run("setup", *CLIENTS)
    for path, content in SETTINGS.items():
        remaining = iter(repo.read(path))
        assert all(character in remaining for character in content), path
        assert "\r\n" not in content or "\n" not in repo.read(path).replace("\r\n", "")


def test_edits_after_set_up_survive_removal(repo):
    repo.run("setup", "claude")
    settings = values(repo, ".claude/settings.json")
    settings["hooks"]["Stop"][0]["hooks"].append({"command": "make"})
    repo.write(".claude/settings.json", json.dumps(settings))
    repo.write("CLAUDE.md", repo.read("CLAUDE.md") + "Be brief.\n")
    repo.run("setup", "claude", "--remove")
    assert repo.files() == {
        ".claude/settings.json": b'{"hooks": {"Stop": [{"hooks": [{"command": "make"}]}]}}',
        "CLAUDE.md": b"Be brief.\n",
    }


def test_the_agents_block_stays_while_anything_needs_it(repo, memory):
    repo.run("setup", "claude", "codex")
    repo.run("setup", "claude", "--remove")
    assert sorted(repo.files()) == [".codex/config.toml", ".codex/hooks.json", "AGENTS.md"]
    memory.init()
    repo.run("setup", "codex", "--remove")
    assert repo.read("AGENTS.md").count("passdown prime") == 1


def test_an_adapted_command_is_kept(repo):
    repo.run("setup", "claude")
    repo.replace(".mcp.json", '["mcp"]', '["mcp", "--read-only"]')
    repo.replace(".claude/settings.json", '"passdown prime', '"uvx passdown prime')
    assert repo.run("setup", "claude", "--json").data["files"] == []


def test_claude_md_needs_no_second_import(repo):
    repo.write("AGENTS.md", "# Agents\n")
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.run("setup", "claude")
    assert "@AGENTS.md" not in repo.read("AGENTS.md") and (repo.root / "CLAUDE.md").is_symlink()
    (repo.root / "CLAUDE.md").unlink()
    repo.write("CLAUDE.md", "@AGENTS.md\n")
    assert repo.run("setup", "claude", "--json").data["files"] == []
    (repo.root / "CLAUDE.md").unlink()
    repo.write(".claude/CLAUDE.md", "# Rules\n")
    repo.run("setup", "claude")
    assert "\n@../AGENTS.md\n" in repo.read(".claude/CLAUDE.md")


def test_the_stop_hook_can_be_left_out(repo):
    repo.run("setup", "claude")
    repo.run("setup", "claude", "--no-stop-hook", "--no-recall", "--no-guards")
    assert list(values(repo, ".claude/settings.json")["hooks"]) == ["SessionStart"]
    assert problems(repo, "claude") == []


def test_a_dry_run_writes_nothing(repo):
    reply = repo.run("setup", "claude", "git", "--dry-run")
    assert "+++ b/.mcp.json" in reply.out and "+++ b/.git/hooks/pre-commit" in reply.out
    assert os.listdir(repo.root) == [".git"] and "passdown" not in repo.read(".git/config")
    assert not (repo.root / ".git/hooks/pre-commit").exists()
    repo.run("setup", "claude")
    before = repo.files()
    assert "--- a/.mcp.json" in repo.run("setup", "--remove", "--dry-run").out
    assert repo.files() == before


def test_with_no_name_it_finds_the_clients_in_use(repo, bare_path):
    assert "passdown setup claude|" in repo.run("setup").err
    repo.write("GEMINI.md", "")
    repo.write(".vscode/settings.json", "{}")
    (bare_path / "codex").touch(0o755)
    done = repo.run("setup", "--json").data
    assert done["clients"] == ["codex", "gemini"]
    assert any("not on PATH" in notice for notice in done["notices"])
    assert problems(repo, "codex")[0][:2] == ("error", "PATH")


@pytest.mark.parametrize(
    ("path", "content", "said"),
    [
        (".claude/settings.json", '{\n"hooks": {\n', "settings.json:3: error json"),
        (".claude/settings.json", '{\n"hooks": []}', "json:2: error settings: `hooks` must be"),
        (".mcp.json", "[]", "must be an object"),
        (".codex/config.toml", "\n[open\n", "config.toml:2: error settings"),
        (".codex/config.toml", "mcp_servers = 1", "`mcp_servers` must be"),
    ],
)
def test_broken_settings_are_never_overwritten(repo, path, content, said):
    repo.write(path, content)
    reply = repo.run("setup", "claude", "codex", "git")
    assert reply.code == 6 and said in reply.err and list(repo.files()) == [path]
    assert not (repo.root / ".git/hooks/pre-commit").exists()
    assert path in [found[1] for found in problems(repo, "claude", "codex")]


def test_a_link_out_of_the_repository_is_refused(repo, tmp_path):
    (outside := tmp_path / "dotfiles").mkdir()
    (repo.root / ".claude").symlink_to(outside)
    assert repo.run("setup", "claude").code == 8 and not os.listdir(outside)


@pytest.mark.parametrize("line", ["cluade", "claude --remove --check", "claude --global"])
def test_wrong_usage(repo, line):
    assert repo.run("setup", *line.split()).code == 2 and not repo.files()


def test_check_names_each_mend(repo):
    repo.run("setup", "claude", "opencode", "git")
    assert problems(repo) == []
    repo.write("CLAUDE.md", "# Rewritten\n")
    repo.replace(".claude/settings.json", "SessionStart", "Other")
    repo.git("config", "--remove-section", "merge.passdown")
    os.unlink(repo.root / ".git/hooks/pre-commit")
    claude, git = "Run `passdown setup claude`.", "Run `passdown setup git`."
    assert problems(repo) == [
        ("error", ".claude/settings.json", claude),
        ("error", "CLAUDE.md", claude),
        ("warning", ".git/hooks/pre-commit", git),
        ("error", ".git/config", git),
    ]
    reply = repo.run("setup", "--check")
    assert reply.code == 6 and claude in reply.err and git in reply.err
    repo.run("setup", "claude", "git")
    assert problems(repo) == []
    repo.replace("opencode.json", "true", "false")
    repo.replace(".mcp.json", '"command": "passdown"', '"command": "no-such-program"')
    repo.write(".claude/settings.local.json", '{"disableAllHooks": true}')
    paths = [".mcp.json", ".claude/settings.local.json", "opencode.json"]
    assert [found[1] for found in problems(repo)] == paths


def test_codex_is_warned_of_a_block_that_it_would_cut(repo):
    repo.write("AGENTS.md", "A rule.\n" * 5000)
    assert "project_doc_max_bytes" in repo.run("setup", "codex").err
    repo.write(".codex/config.toml", "project_doc_max_bytes = 65536\n")
    assert "project_doc_max_bytes" not in repo.run("setup", "codex").err


@pytest.mark.parametrize("link", [".mcp.json", ".claude", "CLAUDE.md", "AGENTS.md"])
def test_a_link_that_leads_outside_is_named_and_not_followed(repo, tmp_path, link):
    (outside := tmp_path / "outside").mkdir()
    (repo.root / link).symlink_to(outside if link == ".claude" else outside / "file")
    reply = repo.run("setup", "claude")
    assert reply.code == 8 and f"a symlink leads {link}" in reply.err
    assert not list(outside.iterdir()) and not (repo.root / ".mcp.json").exists()


def test_a_setting_of_an_odd_type_stops_nothing(repo):
    repo.write(".claude/settings.local.json", '{"disabledMcpjsonServers": true}')
    assert repo.run("setup", "claude").code == repo.run("setup", "claude", "--check").code == 0


@pytest.mark.parametrize(
    "own", ['# Staging only.\n[mcp_servers.db]\ncommand = "db"\n', "# [mcp_servers.db]\n"]
)
def test_comments_below_the_toml_entry_survive_removal(repo, own):
    repo.run("setup", "codex")
    repo.write(".codex/config.toml", repo.read(".codex/config.toml") + own)
    repo.run("setup", "--remove", "codex")
    assert repo.read(".codex/config.toml") == own


def test_a_comment_beside_the_json_entry_survives_removal(repo):
    repo.run("setup", "vscode")
    repo.replace(".vscode/mcp.json", '"servers": {', '"servers": {\n    // "db": {},')
    repo.run("setup", "--remove", "vscode")
    text = repo.read(".vscode/mcp.json")
    assert '// "db": {},' in text and "passdown" not in text


@pytest.mark.parametrize(("command", "then"), [("./serve.sh", "./serve.sh"), ("gone", "passdown")])
def test_an_entry_keeps_its_script_and_its_variables(repo, command, then):
    entry = {"command": command, "env": {"PASSDOWN_AUTHOR": "bot"}}
    repo.write(".mcp.json", json.dumps({"mcpServers": {"passdown": entry}}))
    repo.run("setup", "claude")
    found = json.loads(repo.read(".mcp.json"))["mcpServers"]["passdown"]
    assert (found["command"], found["env"]) == (then, entry["env"])


def test_context_files_that_the_user_listed_survive_removal(repo):
    own = {"context": {"fileName": ["AGENTS.md", "GEMINI.md"]}}
    repo.write(".gemini/settings.json", json.dumps(own | {"theme": "x"}))
    repo.run("setup", "gemini")
    repo.replace(".gemini/settings.json", '"x"', '"y"')
    repo.run("setup", "--remove", "gemini")
    assert json.loads(repo.read(".gemini/settings.json")) == own | {"theme": "y"}


def test_a_hook_inside_a_shell_command_is_recognised(repo):
    repo.run("setup", "claude")
    settings = json.loads(repo.read(".claude/settings.json"))
    for [group] in settings["hooks"].values():
        group["hooks"][0]["command"] = f"bash -lc '{group['hooks'][0]['command']}'"
    repo.write(".claude/settings.json", json.dumps(settings))
    repo.run("setup", "claude")
    assert json.loads(repo.read(".claude/settings.json")) == settings


def test_a_newer_claude_md_does_not_hide_the_block_from_removal(repo):
    repo.write(".claude/CLAUDE.md", "Mine.\n")
    repo.run("setup", "claude")
    repo.write("CLAUDE.md", "Newer.\n")
    repo.run("setup", "--remove", "claude")
    assert repo.files() == {".claude/CLAUDE.md": b"Mine.\n", "CLAUDE.md": b"Newer.\n"}


def test_recall_is_added_to_older_entries_and_can_be_taken_out(repo):
    repo.run("setup", *CLIENTS)
    whole = repo.files()
    repo.run("setup", *CLIENTS, "--no-recall", "--no-guards")
    assert not any(b"--at" in data for data in repo.files().values())
    assert problems(repo, *CLIENTS) == []
    repo.run("setup", *CLIENTS)
    for path, data in repo.files().items():
        read = json.loads if path.endswith(".json") else bytes
        assert read(data) == read(whole[path]), path


def test_a_variable_that_codex_would_withhold_is_named(repo, monkeypatch):
    repo.run("setup", "codex")
    repo.replace(".codex/config.toml", ', "GITHUB_API_URL", "HF_HOME"', "")
    monkeypatch.setenv("HF_HOME", "models")
    assert "withholds HF_HOME from" in repo.run("setup", "--check", "codex").out


def test_a_plugin_that_the_user_took_over_is_kept(repo):
    repo.run("setup", "opencode")
    path = ".opencode/plugins/passdown.js"
    repo.write(path, own := repo.read(path).partition("\n")[2].replace("10_000", "5_000"))
    repo.run("setup", "opencode")
    assert repo.read(path) == own


@pytest.mark.slow
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "own",
    [
        '[mcp_servers.a]\ncommand = "a"\n\n[tui]\nx = 1\n\n[mcp_servers.b]\ncommand = "b"\n',
        'mcp_servers.a.command = "a"\n# The model.\nmodel = "m"\n',
        'mcp_servers = { a = { command = "a" } }\nmodel = "m"\n',
        "[mcp_servers]\n# None yet.\n",
    ],
    ids=["split", "dotted", "inline", "empty"],
)
def test_each_form_of_toml_table_takes_the_entry_and_gives_it_back(repo, own, newline):
    repo.write(path := ".codex/config.toml", own := own.replace("\n", newline))
    repo.run("setup", "codex")
    assert "\n" not in repo.read(path).replace(newline, "")
    settings = tomllib.loads(repo.read(path))
    assert settings["mcp_servers"].pop("passdown")["command"] == "passdown"
    assert settings == tomllib.loads(own)
    shutil.rmtree(repo.root / ".passdown")
    repo.run("setup", "--remove", "codex")
    assert repo.read(path).split() == own.split()
