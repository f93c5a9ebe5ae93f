"""A scratch project, a scratch HOME and a fake model for the real clients."""

import itertools
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.support import Repo

SOURCE = Path(__file__).parents[1] / "src"
_CALLS = itertools.count()


def pytest_sessionstart():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("These tests need a network with only loopback. Run scripts/test-clients.", 2)


class Project(Repo):
    def __init__(self, root, home):
        super().__init__(root)
        self.home = Repo(home)
        self.env = {"HOME": str(home), "PATH": f"{home}/bin:{os.environ['PATH']}"}

    def client(self, *command, **env):
        done = subprocess.run(
            command,
            cwd=self.root,
            env=self.env | env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=240,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr


@pytest.fixture
def project(tmp_path, monkeypatch):
    project = Project(Repo.create(tmp_path / "project").root, tmp_path / "home")
    # Some clients filter a server's environment, so the command itself names this checkout.
    launcher = f'#!/bin/sh\nPYTHONPATH="{SOURCE}" exec "{sys.executable}" -m passdown "$@"\n'
    project.home.write("bin/passdown", launcher)
    (project.home.root / "bin/passdown").chmod(0o755)
    project.home.write(".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
    for name, value in project.env.items():
        monkeypatch.setenv(name, value)
    return project


def _anthropic(tool):
    text = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    block, delta = (
        text
        if not tool
        else (
            {"type": "tool_use", "id": f"toolu_{next(_CALLS)}", "name": tool[0], "input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(tool[1])},
        )
    )
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{next(_CALLS)}",
        "role": "assistant",
        "model": "fake",
        "content": [],
        "usage": usage,
    }
    ending = {"stop_reason": "tool_use" if tool else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"type": "message"}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": ending, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(tool):
    content = [{"type": "output_text", "text": "Done."}]
    item = {"type": "message", "id": "msg_1", "role": "assistant", "content": content}
    if tool:
        call = {
            "call_id": f"call_{next(_CALLS)}",
            "name": tool[0],
            "arguments": json.dumps(tool[1]),
        }
        item = {"type": "function_call", **call} | ({"namespace": tool[2]} if tool[2:] else {})
    return [
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "resp_1"}},
    ]


def _gemini(tool):
    part = {"functionCall": {"name": tool[0], "args": tool[1]}} if tool else {"text": "Done."}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


class Model(ThreadingHTTPServer):
    """It answers "Done.", after calling each of `tools`, and keeps the `requests` of each turn."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.tools = [], []
        self.meanwhile = lambda: None  # stands for the work that an agent does in a turn


class _Handler(BaseHTTPRequestHandler):
    STREAMS = (("/messages", _anthropic), ("/responses", _openai), ("GenerateContent", _gemini))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        path = self.path.partition("?")[0]
        stream = next((make for ending, make in self.STREAMS if path.endswith(ending)), None)
        if stream is None:
            return self.send_error(404)
        model, tool = self.server, None
        if request.get("tools"):  # the others ask for a title or the like
            model.requests.append(json.dumps(request, ensure_ascii=False))
            model.meanwhile()
            tool = model.tools.pop(0) if model.tools else None
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in stream(tool):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())
        return None

    def log_message(self, *_):
        pass


@pytest.fixture
def model():
    with Model() as model:
        threading.Thread(target=model.serve_forever, daemon=True).start()
        yield model
        model.shutdown()
