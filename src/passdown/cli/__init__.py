"""The command: it parses, calls the library, and renders. It holds no rules."""

import gc
import os
import sys


def _prepare_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # or the next file that is opened would take its place
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
        if mode == "w" and hasattr(stream := getattr(sys, name), "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the locale


def main() -> None:
    try:
        status = _run()
    except KeyboardInterrupt:  # also while the code is still loading
        status = 130
    gc.freeze()
    sys.exit(status)


def _run() -> int:
    # Most commands end within a tenth of a second, and collecting garbage would be a tenth of that.
    gc.set_threshold(200_000)
    _prepare_streams()
    from passdown.cli.running import run

    return run(sys.argv[1:])
