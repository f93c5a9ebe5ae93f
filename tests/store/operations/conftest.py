import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "examples/questions"


@pytest.fixture(scope="session")
def example_site(tmp_path_factory):
    """A folder into which pip has installed the example."""
    site = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-index", "--no-build-isolation"]
    subprocess.run([*pip, "--no-deps", "--target", site, EXAMPLE], check=True)
    return site


@pytest.fixture
def on_path(monkeypatch):
    """Lets the processes of this test import from more folders."""
    return lambda *folders: monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, folders)))
