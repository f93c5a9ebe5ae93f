import json
import subprocess
import sys

import pytest
from playwright.sync_api import sync_playwright

from tests.support import need
from tests.web.shop import stock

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
        return json.loads(process.stdout.readline())["data"]["url"], process

    yield start
    for process in started:
        process.kill()
        assert process.communicate()[1] == b""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=need("chromium"), args=[*QUIET, LOOPBACK_ONLY]
        )


@pytest.fixture
def page(browser):
    """A tab. Any console message, or a request beyond loopback and files, fails the test."""
    tab, complaints = browser.new_page(), []
    tab.set_default_timeout(20_000)

    def watch(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:")):
            complaints.append(f"asked for {request.url}")

    tab.on("request", watch)
    tab.on("console", lambda message: complaints.append(f"{tab.url}: {message.text}"))
    tab.on("pageerror", lambda error: complaints.append(f"{tab.url}: {error}"))
    yield tab
    tab.close()
    assert complaints == []
