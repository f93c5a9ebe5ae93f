import json
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from passdown.web.static_site import build
from tests.support import need
from tests.web.shop import stock

expect.set_options(timeout=20_000)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
LOOPBACK_ONLY = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"


@pytest.fixture
def shop(repo):
    return stock(repo)


@pytest.fixture
def serve(repo):
    """Start the real command on a free port. Gives its address and its process."""
    started = []

    def start(*arguments):
        command = [sys.executable, "-m", "passdown", "view", "--json", "--port", "0", *arguments]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(process := subprocess.Popen(command, cwd=repo.root, **pipes))
        data = json.loads(process.stdout.readline())["data"]
        return data.get("edit_url", data["url"]), process

    yield start
    for process in started:
        process.kill()
        assert process.communicate()[1] == b""


class Silent(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def host(request):
    """Serve a folder from another origin on loopback. Gives its address."""

    def start(folder):
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Silent, directory=folder))
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        request.addfinalizer(server.server_close)
        request.addfinalizer(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/"

    return start


@pytest.fixture
def address(repo, serve, host, tmp_path):
    """Once the memory is written, call it for the address of the site in one of its forms."""

    def start(form):
        if form == "served":
            return serve()[0]
        out = tmp_path / "www/some prefix/site"
        build(repo.memory, str(out))
        if form == "file":
            return f"{out.as_uri()}/"
        return host(tmp_path / "www") + "some%20prefix/site/"

    return start


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=need("chromium"), args=[*QUIET, LOOPBACK_ONLY]
        )


@pytest.fixture
def page(browser, serve):  # so that it closes before any server stops
    """A tab. Any console message, or a request beyond loopback and files, fails the test."""
    tab, complaints = browser.new_page(), []
    tab.set_default_timeout(20_000)

    def watch(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:")):
            complaints.append(f"asked for {request.url}")

    tab.on("request", watch)
    tab.on("console", lambda message: complaints.append(f"{tab.url}: {message.text}"))
    tab.complaints = complaints
    tab.on("pageerror", lambda error: complaints.append(f"{tab.url}: {error}"))
    yield tab
    tab.close()
    assert complaints == []
