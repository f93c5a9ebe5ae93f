"""The server as a real process: over pipes, over HTTP, several at once, and as clients end."""

import json
import os
import re
import select
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import StdioServerParameters

from tests.support import need

SERVER = [sys.executable, "-m", "passdown", "mcp"]
HELLO = {
    "jsonrpc": "2.0",
    "id": 0,
    "method": "initialize",
    "params": {
        "protocolVersion": "2025-11-25",
        "capabilities": {},
        "clientInfo": {"name": "raw", "version": "1"},
    },
}
GENERATIONS = pytest.mark.parametrize(
    ("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")]
)


def piped(repo, *flags):
    arguments = [*SERVER[1:], *flags]
    return StdioServerParameters(
        command=SERVER[0], args=arguments, cwd=repo.root, env={**os.environ}
    )


def started(repo, *flags, **env):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([*SERVER, *flags], cwd=repo.root, env=os.environ | env, **pipes)


def send(process, message):
    process.stdin.write(json.dumps(message, ensure_ascii=False).encode() + b"\n")
    process.stdin.flush()


def ask(process, message):
    send(process, message)
    assert select.select([process.stdout], [], [], 120)[0], "the server hangs"
    return json.loads(process.stdout.readline())


def greet(process):
    assert ask(process, HELLO)["result"]["serverInfo"]["name"] == "passdown"
    send(process, {"jsonrpc": "2.0", "method": "notifications/initialized"})


def call(tool, **arguments):
    params = {"name": tool, "arguments": arguments}
    return {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}


@pytest.mark.slow
@GENERATIONS
def test_writes_carry_the_client_and_one_run(repo, memory, connect, mode, revision):
    memory.remember("From before.")
    agent = connect(piped(repo), name="Some Agent", mode=mode)
    assert agent.client.protocol_version == revision and len(agent.tools) == 8
    agent.call("remember", text="Use pnpm.")
    agent.call("handoff", state="Done.")
    assert "Use pnpm." in agent.call("search", query="pnpm")
    assert "Done." in agent.read_resource("passdown://brief").contents[0].text
    assert "Hint: " in agent.refused("show", id="nothing")
    run = re.search(r"--run (\S+)`", agent.client.instructions)[1]
    assert [entry.author for entry in memory.log(run=run).changes] == ["Some Agent"] * 2
    assert repo.run("undo", "--run", run).code == 0
    assert "Done." not in memory.prime().text and memory.search("pnpm") == []


@pytest.mark.slow
def test_eight_servers_write_to_one_note(repo, memory, connect):
    def work(n):
        for step in range(25):
            agents[n].call("note", text=f"Entry {n}.{step} is here.")

    agents = [connect(piped(repo), name=f"agent-{n}") for n in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    (note,) = (data for path, data in repo.files().items() if "/.runs/" not in path)
    wanted = [f"{n}.{step}" for n in range(8) for step in range(25)]
    assert sorted(re.findall(r"Entry (\S+) is here", note.decode())) == sorted(wanted)
    assert len({entry.run for entry in memory.log(limit=200).changes}) == 8


@pytest.mark.slow
def test_calls_at_once_to_one_server_are_all_kept(repo, agent):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: agent.call("note", text=f"Entry {n}."), range(24)))
    assert b"".join(repo.files().values()).count(b"Entry ") == 24


@pytest.mark.slow
def test_only_the_protocol_is_on_standard_output(repo, memory):
    memory.handoff(state="Start.")
    repo.commit()
    repo.write("★.txt", "A source, which git is asked about.")
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    with started(repo, PYTHONIOENCODING="ascii", GIT_TRACE="1", **locale) as server:
        greet(server)
        for message in (call("remember", text="★🎉 holds", sources=["README"]), call("prime")):
            reply = ask(server, message)["result"]
            assert not reply["isError"], reply
        assert "★🎉 holds" in reply["content"][0]["text"] and "commit" in str(reply)
        server.stdin.write(b"\xff not JSON\n")
        assert ask(server, call("show", id="★🎉"))
        rest = server.communicate(timeout=120)[0]
    assert all(json.loads(line)["jsonrpc"] == "2.0" for line in rest.splitlines())
    assert server.returncode == 0


CLIENT = """
import subprocess, sys
hello, request, *command = sys.argv[1:]
server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
if hello:
    print(hello, file=server.stdin, flush=True)
    assert server.stdout.readline()
    print(request, file=server.stdin, flush=True)
print("ready", flush=True)
sys.stdin.read()
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
def test_no_server_outlives_its_client(repo):
    def end_a_client(n):
        hello = json.dumps(HELLO) if n % 5 else ""  # some go while the server is still starting
        command = [sys.executable, "-c", CLIENT, hello, json.dumps(call("note", text="x")), *SERVER]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen(command, cwd=repo.root, **pipes) as client:
            assert client.stdout.readline() == b"ready\n"
            if n % 4:
                client.send_signal((signal.SIGKILL, signal.SIGTERM, signal.SIGHUP)[n % 3])
            # The server shares this pipe, which therefore ends only when the server does.
            return client.communicate(timeout=120)[1]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(end_a_client, range(20))) == [b""] * 20
    assert repo.memory.check().passed


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
def test_an_interrupt_ends_the_server(repo):
    with started(repo) as server:
        greet(server)
        server.send_signal(signal.SIGINT)
        assert server.wait(120) == -signal.SIGINT


@pytest.mark.slow
def test_the_inspector(repo, memory):
    def inspect(*arguments):
        command = [need("mcp-inspector"), "--cli", "passdown", "mcp", "--method", *arguments]
        done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    assert len(inspect("tools/list")["tools"]) == 8
    inspect("tools/call", "--tool-name", "remember", "--tool-arg", 'text={"k":1}', 'tags=["a"]')
    shown = memory.show(memory.list(kind="fact").records[0].id)
    assert json.loads(shown.text) == {"k": 1} and shown.fields["tags"] == ["a"]


@pytest.fixture
def url(repo):
    with started(repo, "--http", "--port", "0") as server:
        try:
            yield server.stderr.readline().decode().split()[1]
        finally:
            server.terminate()


@pytest.mark.slow
def test_http(repo, memory, url, connect):
    port = int(re.fullmatch(r"http://127\.0\.0\.1:(\d+)/\w{32}/mcp", url)[1])
    for mode in ("auto", "legacy"):
        connect(url, name=mode, mode=mode).call("note", text="Over HTTP.")
    assert [entry.author for entry in memory.log().changes] == ["legacy", "auto"]

    def status(url=url, **headers):
        headers["accept"] = "application/json, text/event-stream"
        return httpx2.post(url, json=HELLO, headers=headers, trust_env=False).status_code

    assert status() == status(origin=f"http://localhost:{port}") == 200
    assert status(host=f"other.invalid:{port}") == 421
    assert status(origin="http://other.invalid") == status(origin="http://localhost:1") == 403
    bare, secret = f"http://127.0.0.1:{port}/mcp", url.split("/")[3]
    assert status(bare) == status(bare, authorization=f"Bearer {secret[1:]}") == 403
    assert status(url.replace(secret, "0" * 32)) == status(bare, authorization="Bearer") == 403
    assert status(bare, authorization=f"Bearer {secret}") == 200
    with started(repo, "--http", "--port", "0") as again:
        announced = again.stderr.readline().decode()
        again.terminate()
    assert announced.strip().endswith(f"/{secret}/mcp")
    taken = repo.run("mcp", "--http", "--port", port)
    assert taken.code == 1 and "--port" in taken.err


@pytest.mark.parametrize("flags", [["--port", "1"], ["--with", "nothing"], ["--host", "x"]])
def test_wrong_flags(repo, flags):
    assert repo.run("mcp", *flags).code == 2
