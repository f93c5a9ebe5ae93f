"""The command: it parses, calls the library, and renders. It holds no rules."""

import gc
import os
import sys

# A frequent hook trusts the index, and a server watches its folders. `-C` names another worktree.
_NOT_SCANNING = {"--at", "mcp", "view", "-C", "--global"}
_STANDARD_INPUT = {"-", "--file=-", "/dev/stdin"}  # whatever writes to it may edit files first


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
    if (_NOT_SCANNING | _STANDARD_INPUT).isdisjoint(sys.argv):
        from passdown.store.index import scout

        scout.send()
    from passdown.cli.output import use_utf8
    from passdown.cli.running import run

    use_utf8()
    return run(sys.argv[1:])
