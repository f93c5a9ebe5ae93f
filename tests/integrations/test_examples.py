"""Each example, with its real framework, against a fake model that calls one tool."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples/frameworks"
TEXT = "Invoices go out on the 3rd."
CALLS = {
    "anthropic_memory_tool": (
        "memory",
        {"command": "create", "path": "/memories/billing.md", "file_text": TEXT},
    ),
    "langgraph_store": ("keep", {"key": "billing", "text": TEXT}),
    "langchain_tools": ("remember", {"text": TEXT, "tags": ["billing"]}),
    "pydantic_ai_tools": ("remember", {"text": TEXT, "tags": ["billing"]}),
    "openai_agents_tools": ("remember", {"text": TEXT, "tags": ["billing"], "title": None}),
}


def from_anthropic(call):
    block = {"type": "text", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": "toolu_1", "name": call[0], "input": call[1]}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": "m", "type": "message", "role": "assistant", "model": "fake", "usage": usage}
    return message | {"content": [block], "stop_reason": "tool_use" if call else "end_turn"}


def as_events(message):
    (block,) = message["content"]
    delta = {"type": "input_json_delta", "partial_json": json.dumps(block.get("input"))}
    events = [
        {"type": "message_start", "message": message | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": block | {"input": {}}},
        *[{"type": "content_block_delta", "index": 0, "delta": delta}] * ("input" in block),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": message, "usage": message["usage"]},
        {"type": "message_stop"},
    ]
    return "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)


def from_openai(call):
    text = {"type": "output_text", "text": "Done.", "annotations": []}
    item = {"type": "message", "id": "m", "role": "assistant", "content": [text]}
    if call:
        item = {"type": "function_call", "call_id": "c", "name": call[0]}
        item["arguments"] = json.dumps(call[1])
    return {"id": "r", "object": "response", "status": "completed", "output": [item]}


@pytest.fixture
def model(request):
    """The fake's address, and the requests that it got."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
            call = CALLS[request.param] if len(asked) == 1 else None
            reply = (from_openai if "responses" in self.path else from_anthropic)(call)
            streamed = asked[-1].get("stream")
            self.send_response(200)
            self.send_header(
                "content-type", "text/event-stream" if streamed else "application/json"
            )
            self.end_headers()
            self.wfile.write((as_events(reply) if streamed else json.dumps(reply)).encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield request.param, f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


def test_every_example_is_run():
    assert {file.stem for file in EXAMPLES.glob("*.py")} == set(CALLS)


@pytest.mark.slow
@pytest.mark.parametrize("model", CALLS, indirect=True)
def test_what_the_model_keeps_is_memory(repo, memory, model):
    name, url, asked = model
    env = {"PATH": os.environ["PATH"], "HOME": os.environ["HOME"]}
    env |= {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "fake"}
    env |= {"OPENAI_BASE_URL": url, "OPENAI_API_KEY": "fake", "OPENAI_AGENTS_DISABLE_TRACING": "1"}
    python = os.environ.get("PASSDOWN_TEST_PYTHON", sys.executable)
    subprocess.run([python, EXAMPLES / f"{name}.py"], cwd=repo.root, env=env, check=True)
    assert len(asked) == 2 and "Error" not in json.dumps(
        asked[1].get("messages", asked[1].get("input"))
    )
    assert TEXT in memory.search("invoices")[0].snippet and memory.check().passed
    assert memory.log().changes[0].author == "assistant"
    memory.undo(memory.log().changes[0].id)
    assert memory.search("invoices") == []
