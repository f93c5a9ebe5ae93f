"""Run one command line. No traceback reaches a user."""

import os
import sys
from collections.abc import Sequence

from passdown.cli import hooks, output, quick
from passdown.cli.session import Session
from passdown.formats.problems import PassdownError, storage_error


def _dispatch(arguments: Sequence[str], session: Session) -> int:
    if "--hook" in arguments:
        from passdown.clients.protocols import as_meant

        arguments = as_meant(arguments)
    if parsed := quick.parse(arguments):
        name, options, shared = parsed
        vars(session).update(shared)
        if name == "prime":
            hooks.prime(session, **options)
        else:
            from passdown.services.api import Services

            api = Services(session.context()) if hasattr(Services, name) else session.open()
            method = getattr(api, name)
            session.answer(method(**options), method.command)
        return 0
    from passdown.cli.app import dispatch

    return dispatch(arguments, session)


def run(arguments: Sequence[str]) -> int:
    """Returns the exit code."""
    session = Session()
    try:
        status = _dispatch(arguments, session)
        sys.stdout.flush()
        return status
    except PassdownError as raised:
        failure = raised
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as cause:
        failure = storage_error(cause)
    except Exception as bug:
        if os.environ.get("PASSDOWN_DEBUG"):
            raise
        from passdown.store.operations.features import unexpected

        failure = unexpected(bug, "Set PASSDOWN_DEBUG=1 to see where, and report it.")
    options = arguments[: arguments.index("--")] if "--" in arguments else arguments
    return output.fail(failure, session.json or "--json" in options)
