"""Tools for measurements, learning and the corpus, offered where each is in use or asked for.

None of them runs a command, reads a file that the caller names outside the repository, or takes
a remote.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from passdown.kinds.learn.api import Learned
from passdown.mcp import replies
from passdown.mcp.tool import Argument, Function, Tool, did_you_mean
from passdown.memory import Memory
from passdown.problems import UsageError
from passdown.store.store import Store

FAMILIES = ("measure", "learn", "corpus")
_KINDS = {"measure": ("ledger",), "learn": ("learning_run", "score_table")}
_ROWS = 10


def asked_for(typed: Sequence[str]) -> set[str]:
    names = {name for each in typed for name in each.lower().replace(",", " ").split()}
    for name in names - {*FAMILIES, "all"}:
        hint = f"{did_you_mean(name, FAMILIES)}Give --with {', '.join(FAMILIES)} or all."
        raise UsageError(f"there are no tools for {name!r}", hint)
    return set(FAMILIES) if "all" in names else names


def in_use(memory: Memory) -> set[str]:
    store = memory._store()
    found = {family for family, kinds in _KINDS.items() if _has_files(store, kinds)}
    return found | ({"corpus"} if memory.corpus.in_use() else set())


def _has_files(store: Store, kinds: Collection[str]) -> bool:
    """It spares the index, which a client that is starting up cannot wait to have built."""
    return any(
        place.holds(path)
        for kind, place in store.places
        if kind.name in kinds
        for path in (
            store.tree.walk(place.folder)
            if place.deep
            else [f"{place.folder}/{name}".lstrip("/") for name in store.tree.names(place.folder)]
        )
    )


def _due(memory: Memory, offset: int = 0) -> str:
    return replies.as_json(memory.measure.due(limit=_ROWS, offset=offset))


def _ledger(memory: Memory, name: str | None = None, offset: int = 0) -> str:
    return replies.as_json(memory.measure.show(specialist=name, limit=_ROWS, offset=offset))


def _history(memory: Memory, name: str | None = None, offset: int = 0) -> str:
    return replies.as_json(memory.measure.history(name, last=_ROWS, limit=3, offset=offset))


def _scores(memory: Memory, name: str = "", offset: int = 0) -> str:
    table, _, id = name.partition("/")
    steps = _ROWS if id else 0
    found = memory.learn.scores(table or None, id or None, history=steps, offset=offset)
    return replies.as_json(found)


def _runs(memory: Memory, name: str | None = None, offset: int = 0) -> str:
    return replies.as_json(memory.learn.runs(status=name, limit=_ROWS, offset=offset))


def _pending(memory: Memory, offset: int = 0) -> str:
    return replies.as_json(memory.learn.actions(limit=3 * _ROWS, offset=offset))


def _corpus_text(memory: Memory, name: str | None = None, offset: int = 0) -> str:
    shown = memory.corpus.show(name, offline=True, limit=replies.PAGE, offset=offset)
    more = f"There is more: call with offset {shown.next_offset}." if shown.next_offset else ""
    return replies.lines(shown.text, more, notices=shown.notices)


class _View(NamedTuple):
    family: str
    action: str
    about: str
    function: Function


_VIEWS = (
    _View("measure", "due", "due rechecks", _due),
    _View("measure", "ledger", "the ledger", _ledger),
    _View("measure", "history", "the history of a metric (name)", _history),
    _View("learn", "scores", "scores (name: TABLE or TABLE/ID)", _scores),
    _View("learn", "runs", "learning runs", _runs),
    _View("learn", "pending", "pending actions", _pending),
    _View("corpus", "corpus", "the user's corpus as last pulled (name: a section)", _corpus_text),
)


def _record(
    memory: Memory,
    metric: str,
    subject: str,
    value: str | None = None,
    source: str | None = None,
    label: str | None = None,
    unavailable: bool = False,
) -> str:
    written = memory.measure.record(
        metric, subject=subject, value=value, source=source, label=label, unavailable=unavailable
    )
    progress = {"delta": written.delta, "start": written.start, "windows": written.windows}
    return replies.wrote(written, "Recorded", replies.as_json(progress))


def _window(memory: Memory, metric: str, subject: str, ends: str, label: str | None = None) -> str:
    written = memory.measure.window.open(metric, subject=subject, ends=ends, label=label)
    return replies.wrote(written, "Opened")


def _drop_window(memory: Memory, id: str, summary: str) -> str:
    return replies.wrote(memory.measure.window.drop(id, reason=summary), "Dropped")


def _priority(
    memory: Memory,
    id: str | None = None,
    rank: str | None = None,
    summary: str | None = None,
    status: str | None = None,
) -> str:
    written = memory.measure.priority(id, rank=rank, summary=summary, status=status)
    return replies.wrote(written, "Saved")


def _log_run(memory: Memory, status: str, summary: str, evidence: Sequence[str] = ()) -> str:
    mode = "strategic" if status == "planned" else "automatic"
    written = memory.measure.action(mode=mode, outcome=status, summary=summary, evidence=evidence)
    return replies.wrote(written, "Logged")


def _patch(memory: Memory, patch: str) -> str:
    written = memory.measure.apply(patch)
    report = {key: getattr(written, key) for key in ("added", "updated", "closed", "discarded")}
    return replies.wrote(written, "Applied", replies.as_json(report))


def _learned(written: Learned, verb: str) -> str:
    return replies.wrote(written, verb, replies.as_json(written.adjustments))


def _propose(memory: Memory, run: str) -> str:
    return _learned(memory.learn.propose(run), "Queued")


def _apply(memory: Memory, id: str, gate: str) -> str:
    return _learned(memory.learn.apply(id, gate=gate), "Applied")


def _discard(memory: Memory, id: str, reason: str = "") -> str:
    return replies.wrote(memory.learn.discard(id, reason=reason), "Discarded")


def _rollback(memory: Memory, id: str, reason: str = "") -> str:
    return _learned(memory.learn.rollback(id, reason=reason), "Rolled back")


def _done(memory: Memory, id: str, number: int | None = None) -> str:
    return replies.wrote(memory.learn.done(id, number), "Closed pending actions of")


def _status(memory: Memory) -> str:
    return replies.as_json(memory.corpus.status())


def _pull(memory: Memory) -> str:
    pulled = memory.corpus.pull()
    said = "Updated the mirror." if pulled.changed else "The mirror is up to date."
    return replies.lines(said, notices=pulled.notices)


def _set(memory: Memory, text: str, section: str = "") -> str:
    return replies.wrote(memory.corpus.set([section] if section else [], text), "Saved")


def _onboard(memory: Memory, text: str | None = None, complete: bool = False) -> str:
    return replies.wrote(memory.corpus.onboard(text, complete=complete), "Saved")


_WRITERS = (
    Tool(
        "measure",
        "Write the ledger: record a value you observed, never a guess; open a window until a "
        "recheck, or drop_window; set a priority; log how a run ended; apply a patch.",
        "changes",
        {
            "record": _record,
            "window": _window,
            "drop_window": _drop_window,
            "priority": _priority,
            "log": _log_run,
            "apply": _patch,
        },
        {
            "metric": Argument(),
            "subject": Argument("A URL, file or name"),
            "value": Argument(takes_truth=True),
            "source": Argument("Where the value is from"),
            "label": Argument(),
            "unavailable": Argument(type="boolean"),
            "ends": Argument("A date, or 14d"),
            "id": Argument(),
            "rank": Argument("P0, P1, P2"),
            "summary": Argument(),
            "status": Argument(
                "priority: open, closed. log: shipped, measured, quiet, deferred, planned"
            ),
            "evidence": Argument(type="array"),
            "patch": Argument("Partial ledger as JSON"),
        },
    ),
    Tool(
        "learn",
        "Adjust scores: propose a run, apply it after a gate, discard or rollback it, or mark a "
        "pending action done.",
        "changes",
        {
            "propose": _propose,
            "apply": _apply,
            "discard": _discard,
            "rollback": _rollback,
            "done": _done,
        },
        {
            "run": Argument(
                "JSON or YAML: {subject, adjustments: [{table: facts, id, successes, failures}]}"
            ),
            "id": Argument(),
            "gate": Argument("Path of a report with compliance_pass: true"),
            "reason": Argument(),
            "number": Argument(type="integer"),
        },
    ),
    Tool(
        "corpus",
        "The user's career corpus, in their own repository: get its status, pull it, set (replace) "
        "a section, or onboard from a resume's text.",
        "changes",
        {"status": _status, "pull": _pull, "set": _set, "onboard": _onboard},
        {"section": Argument(), "text": Argument(), "complete": Argument(type="boolean")},
        remote=True,
    ),
)


def tools(families: Collection[str]) -> list[Tool]:
    """The reads share one tool, so that a read-only server keeps them."""
    views = [view for view in _VIEWS if view.family in families]
    if not views:
        return []
    reader = Tool(
        "lookup",
        f"Read {'; '.join(view.about for view in views)}.",
        "reads",
        {view.action: view.function for view in views},
        {"name": Argument(), "offset": Argument(type="integer")},
    )
    return [reader, *(tool for tool in _WRITERS if tool.name in families)]
