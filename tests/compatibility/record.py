"""Records a release from its own code: `python -m tests.compatibility.record COMMIT NUMBER`.

It writes `release-NUMBER.yaml` and, if that is absent, `store-NUMBER/workplace.yaml`.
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

from tests.compatibility import promises, script

HERE = Path(__file__).parent


class _Dumper(yaml.SafeDumper):
    def represent_str(self, text):
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_str)


def check_out(commit, folder):
    """Unpack the commit's source, and return an environment in which it is Passdown."""
    archive = folder / "source.zip"
    subprocess.run(
        ["git", "archive", "-o", archive, commit, "src"], cwd=HERE.parents[1], check=True
    )
    shutil.unpack_archive(archive, folder)
    command = folder / "passdown"
    command.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m passdown "$@"\n')
    command.chmod(0o755)
    path = f"{folder}{os.pathsep}{os.environ['PATH']}"
    return os.environ | {"PYTHONPATH": str(folder / "src"), "PATH": path}


def render(parts):
    """Yield YAML with a line for each step, and under it the step's promise."""
    for part, steps in parts.items():
        yield f"\n{part}:\n"
        for step, seen in steps.items():
            name, promised = (
                yaml.safe_dump([value], default_flow_style=True, sort_keys=False, width=width)[1:-2]
                for value, width in ((step, 1000), (promises.promise(seen), 92))
            )
            gap = " " if len(name + promised) < 96 else "\n    "
            yield f"  {name}:{gap}{promised.replace(chr(10), chr(10) + '  ')}\n"


def _text_or_bytes(encoded):
    data = base64.b64decode(encoded)
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data


def record(commit, number):
    heading = f"# Written by commit {commit}, through tests.compatibility.record. Never edit it.\n"
    store = HERE / f"store-{number}/workplace.yaml"
    with tempfile.TemporaryDirectory() as folder:
        env = check_out(commit, Path(folder))
        text = "".join(render(script.run("script", env)["parts"]))
        (HERE / f"release-{number}.yaml").write_text(heading + text, "utf-8")
        if not store.exists():
            files = {path: _text_or_bytes(v) for path, v in script.run("workplace", env).items()}
            store.parent.mkdir(exist_ok=True)
            store.write_text(
                heading + yaml.dump(files, Dumper=_Dumper, allow_unicode=True), "utf-8"
            )


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    record(*sys.argv[1:])
