"""What an MCP client and a browser see, once the tour has filled the memory."""

import http.client
import json
import os
import re
import subprocess
from urllib.parse import urlsplit

from tests.compatibility import interface, tour

READING = {"metric": "coverage", "subject": "src"}
# A tool, its arguments, and the stored words that its reply must hold.
CALLS = [
    ("prime", {"topic": "login"}, "Never log tokens."),
    ("search", {"query": "pnpm", "kind": "fact", "limit": 1}, "use-pnpm-"),
    ("search", {"kind": "plan"}, "plan_old"),
    ("show", {"id": "brief"}, "Add logout."),
    ("show", {"id": "gone"}, ""),
    ("show", {"id": "brief", "colour": "red"}, ""),
    ("remember", {"text": "Use uv.", "tags": ["py"], "pin": True}, "use-uv-"),
    ("note", {"text": "Through MCP.", "slug": "day"}, ""),
    ("plan", {"action": "open", "slug": "cart", "outcome": "Users can pay."}, "plan_cart"),
    ("revise", {"action": "edit", "id": "plan_cart", "set": ["owner=mina"]}, "plan_cart"),
    ("show", {"id": "plan_cart"}, "mina"),
    ("handoff", {"state": "Whole", "next": ["Add tax."]}, ""),
    ("prime", {}, "Add tax."),
    ("measure", {"action": "record", **READING, "value": "93.25", "source": "agent_recorded"}, ""),
    ("lookup", {"action": "history", "name": "coverage"}, "93.25"),
    ("learn", {"action": "propose", "run": tour.FILES["input/run.yaml"]}, "run_"),
    ("lookup", {"action": "scores", "name": "tests/login"}, "0.73"),
    ("lookup", {"action": "corpus", "name": "Skills"}, "Rye bread"),
    ("corpus", {"action": "status"}, "CORPUS_READY"),
]
RESOURCES = {
    "passdown://brief": "Add tax.",
    "passdown://record/plan_cart": "Users can pay.",
    "passdown://record/gone": "",
}
PAGES = {
    "": "Never log tokens.",
    "facts.html": "Use pnpm.",
    "plans.html": "login",
    "notes.html": "day",
    "measurements.html": "coverage",
    "ledger.html": "Coverage is low.",
    "scores.html": "login",
    "search.html?q=pnpm&kind=fact": "use-pnpm-",
    **dict.fromkeys(["history.html", "compare.html", "runs.html", "writes.html"], ""),
    **dict.fromkeys(["problems.html", "site.css", "version", "gone.html"], ""),
}


async def mcp(user):
    """Return the steps, and the server's lines of the interface."""
    from mcp import Client, MCPError, StdioServerParameters  # late, to keep forks light

    steps, line = [], ["-C", str(user.root), "mcp", "--with", "all"]
    server = StdioServerParameters(command="passdown", args=line, env=dict(os.environ))
    async with Client(server) as client:
        tools = (await client.list_tools()).tools
        required = {t.name: ",".join(sorted(t.input_schema.get("required", ()))) for t in tools}
        steps.append(("required arguments", required))
        for name, arguments, words in CALLS:
            reply = await client.call_tool(name, arguments)
            step = f"{name} {arguments.get('action', '')}({', '.join(arguments)}) {words}".strip()
            steps.append((step, {"error": reply.is_error, "holds": words in reply.content[0].text}))
        listed = {str(r.uri): r.mime_type for r in (await client.list_resources()).resources}
        for uri, words in RESOURCES.items():
            try:
                read = (await client.read_resource(uri)).contents[0]
            except MCPError as error:
                steps.append((uri, error.code))
            else:
                seen = {"listed": listed.get(uri), "type": read.mime_type}
                steps.append((uri, seen | {"holds": words in read.text}))
        prompts = [prompt.name for prompt in (await client.list_prompts()).prompts]
        for name in prompts:
            message = (await client.get_prompt(name)).messages[0]
            steps.append((f"prompt {name}", {"role": message.role, "text": message.content.text}))
        templates = (await client.list_resource_templates()).resource_templates
    return steps, {
        *interface.tools(tools),
        *(f"prompt {name}" for name in prompts),
        *(f"resource {template.uri_template}" for template in templates),
    }


def web(user):
    command = ["passdown", "--json", "view", "--port", "0"]
    with subprocess.Popen(command, cwd=user.root, stdout=subprocess.PIPE) as server:
        try:
            address = urlsplit(json.loads(server.stdout.readline())["data"]["url"])

            def ask(path, method="GET"):
                connection = http.client.HTTPConnection(address.netloc, timeout=60)
                connection.request(method, f"/{path}")
                with connection.getresponse() as reply:
                    type = reply.headers.get_content_type()
                    return reply.status, type, reply.read().decode()

            yield "host", address.hostname
            for path, words in PAGES.items():
                status, type, text = ask(path)
                yield f"/{path}", {"status": status, "type": type, "holds": words in text}
            links = re.findall(r'href="([^"]*plan_login[^"]*)"', ask("plans.html")[2])
            yield "a record's page", {"path": links[0], "status": ask(links[0])[0]}
            yield "POST /", ask("", "POST")[0]
        finally:
            server.terminate()
