"""Builds the Claude Code plugin and the Gemini extension. Run `python -m tests.plugins`."""

import json
import tomllib
from pathlib import Path

from passdown.clients import catalogue, protocols

ROOT = Path(__file__).parents[1]
CLAUDE = "plugins/claude"  # Gemini's files must be at the root, and Claude's have the same names


def hooks(client):
    events = {}
    for moment in protocols.PROTOCOLS[client].moments:
        events.setdefault(moment.event, []).append(protocols.entry(client, moment, plugin=True))
    return {"hooks": events}


def servers(client):
    start = catalogue.START
    return {"mcpServers": {"passdown": start | {"args": [*start["args"], "--plugin", client]}}}


def render():
    """Each file's text, by its path."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    about = {key: project[key] for key in ("name", "version", "description")}
    owner = {"name": "Passdown"}
    offered = {"name": about["name"], "description": about["description"]}
    values = {
        ".claude-plugin/marketplace.json": offered
        | {"owner": owner, "plugins": [offered | {"source": f"./{CLAUDE}"}]},
        f"{CLAUDE}/.claude-plugin/plugin.json": about | {"author": owner},
        f"{CLAUDE}/.mcp.json": servers("claude"),
        f"{CLAUDE}/hooks/hooks.json": hooks("claude"),
        "gemini-extension.json": about | servers("gemini"),
        "hooks/hooks.json": hooks("gemini"),
    }
    skill = f"{catalogue.SKILL_HEAD}\n{catalogue.skill()}\n"
    return {path: json.dumps(value, indent=2) + "\n" for path, value in values.items()} | {
        f"{folder}skills/passdown/SKILL.md": skill for folder in (f"{CLAUDE}/", "")
    }


if __name__ == "__main__":
    for path, text in render().items():
        (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / path).write_text(text, "utf-8", newline="\n")
