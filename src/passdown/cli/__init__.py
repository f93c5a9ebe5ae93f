"""The command: it parses, calls the library, and renders. It holds no rules."""

import gc
import sys

# A frequent hook trusts the index, and a server watches its folders. `-C` names another worktree.
_NOT_SCANNING = {"--at", "mcp", "view", "-C", "--global"}


def main() -> None:
    # Most commands end within a tenth of a second, and collecting garbage would be a tenth of that.
    gc.set_threshold(200_000)
    if _NOT_SCANNING.isdisjoint(sys.argv):
        from passdown.index import scout

        scout.send()
    from passdown.cli.output import use_utf8
    from passdown.cli.running import run

    use_utf8()
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)
