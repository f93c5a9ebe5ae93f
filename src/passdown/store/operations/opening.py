"""Find the repository, and gather what every operation on it needs."""

import os
from datetime import UTC, datetime

from passdown.formats.problems import UsageError
from passdown.store.answers import PERSONAL
from passdown.store.context import Clock, Context, Progress
from passdown.store.operations.agents import client_variable
from passdown.store.operations.features import installed
from passdown.store.store import Store
from passdown.store.waivers import RETRACTION
from passdown.worktree import settings
from passdown.worktree.tree import find_root


def open_context(
    path: str | os.PathLike[str] = ".",
    *,
    clock: Clock | None = None,
    author: str | None = None,
    run: str | None = None,
    operator_docs_root: str | None = None,
    read_only: bool = False,
    personal: bool = False,
    store: str | None = None,
    progress: Progress | None = None,
    agent: bool = False,
    hasty: bool = False,
    waits: bool = True,
) -> Context:
    """Takes the arguments of `Memory.open`, and `hasty` and `waits` for a hook."""
    features, warnings = installed()
    kinds = [*(kind for feature in features for kind in feature.manifest.kinds), RETRACTION]
    kinds.sort(key=lambda kind: not kind.is_memory)  # a searched folder takes no kind's files
    markers = [settings.FILE, *(marker for each in features for marker in each.manifest.markers)]
    if personal and store not in (None, PERSONAL):
        raise UsageError("two stores were named", "Give --global or --store, and not both.")
    personal = personal or store == PERSONAL
    context = Context(
        root=settings.personal_root() if personal else find_root(os.fspath(path), markers),
        start=settings.personal_root() if personal else os.path.realpath(path),
        kinds=kinds,
        clock=clock or (lambda: datetime.now(UTC)),
        author=" ".join((author or os.environ.get("PASSDOWN_AUTHOR", "")).split()) or "operator",
        run=run or os.environ.get("PASSDOWN_RUN", ""),
        operator_root=operator_docs_root,
        read_only=read_only or settings.is_read_only_by_variable(),
        progress=progress,
        name=PERSONAL * personal,
        agent=agent,
        client_variable=client_variable(),
        hasty=hasty,
        waits=waits and not hasty,
        code=[feature.folder for feature in features],
        warnings=warnings,
    )
    return context if personal or store is None else Store(context).team(store)
