"""Keep a call as its hook sees it, and ask the agent that meets a lesson to remember it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from passdown.services.lessons.ledger import Ledger
from passdown.services.lessons.mistakes import Call
from passdown.worktree.tree import STATE, Tree

if TYPE_CHECKING:
    from passdown.store.store import Store


def keep(root: str, call: Call) -> str:
    """Keep a call, and give the key of the lesson that it made, if nobody was asked about that."""
    if not (tree := Tree(root)).exists(STATE):
        return ""  # a run leaves no trace in a project that does not use Passdown
    if not (ledger := Ledger(tree)).is_on():
        ledger.empty()
        return ""
    with ledger.together():
        keys = [key for key in ledger.add(call._replace(folder=root)) if ledger.is_due(key)]
    if not keys:
        return ""
    from passdown.services.lessons.lessons import lessons

    return next((key for key in keys if any(lessons([ledger], key))), "")


def request(store: Store, key: str) -> str:
    from passdown.services.lessons.suggest import from_failures

    if store.read_only or not (ledger := Ledger(store.tree)).claim_asking(key):
        return ""
    return "".join(
        f"Passdown has seen this mistake in {each.runs} runs: {each.text}\n"
        "If it is a lesson for later runs, keep it now. Put the text in your own words, say what "
        f"to do instead, and keep the options:\n{each.fix}\nOtherwise go on. This is asked once."
        for each in from_failures(store, [ledger], key)
    )
