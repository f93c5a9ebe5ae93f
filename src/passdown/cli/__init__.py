"""The command: it parses, calls the library, and renders. It holds no rules."""

import sys


def main() -> None:
    from passdown.cli.app import run
    from passdown.cli.output import use_utf8

    use_utf8()
    sys.exit(run(sys.argv[1:]))
