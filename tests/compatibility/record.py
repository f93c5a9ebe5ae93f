"""Records a release from its own code: `python -m tests.compatibility.record COMMIT NUMBER`.

It writes `interface.yaml` and, if that is absent, `store-NUMBER`.
"""

import base64
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml

from tests.compatibility.user import saved_by

HERE = Path(__file__).parent


class _Dumper(yaml.SafeDumper):
    def represent_str(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def check_out(commit, folder):
    """Unpack the commit's source, and return an environment in which it is Passdown."""
    archive = folder / "source.zip"
    subprocess.run(
        ["git", "archive", "-o", archive, commit, "src", "docs"], cwd=HERE.parents[1], check=True
    )
    shutil.unpack_archive(archive, folder)
    command = folder / "passdown"
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m passdown "$@"\n')
    command.chmod(0o755)
    path = f"{folder}{os.pathsep}{os.environ['PATH']}"
    return {"PYTHONPATH": str(folder / "src"), "PATH": path}


def _text_or_bytes(encoded):
    data = base64.b64decode(encoded)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def record(commit, number):
    heading = f"# Written by commit {commit}, through tests.compatibility.record.\n"

    def save(file, values):
        text = yaml.dump(values, Dumper=_Dumper, allow_unicode=True, width=96)
        file.write_text(heading + text, "utf-8")

    with tempfile.TemporaryDirectory() as folder:
        env = check_out(commit, Path(folder))
        save(HERE / "interface.yaml", saved_by("interface", env))
        if not (store := HERE / f"store-{number}").exists():
            left = saved_by("workplace", env)
            store.mkdir()
            save(store / "records.yaml", left["records"])
            save(store / "workplace.yaml", {p: _text_or_bytes(v) for p, v in left["files"].items()})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    record(*sys.argv[1:])
