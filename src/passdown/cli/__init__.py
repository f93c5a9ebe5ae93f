"""The command: it parses, calls the library, and renders. It holds no rules."""

import gc
import os
import sys


def _open_closed_streams() -> None:
    """Put the null device in their place, or the next file that is opened would take it."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115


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
    _open_closed_streams()
    from passdown.cli.output import use_utf8
    from passdown.cli.running import run

    use_utf8()
    return run(sys.argv[1:])
