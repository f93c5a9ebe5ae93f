"""Note what a rule reads through the store, to tell later whether its result still stands."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, cast

from passdown.formats.document import Document, digest
from passdown.formats.problems import PassdownError
from passdown.store.store import Store
from passdown.worktree.settings import Settings
from passdown.worktree.tree import Tree

# The calls that only read, and so can be made again to compare their answers.
_REPEATABLE = {
    "tree": {"exists", "file", "follow", "is_file", "names", "read", "resolve", "walk"},
    "index": {"at", "count", "get", "has_key", "ids", "of_kind", "problems", "with_key"}
    | {"is_superseded", "linked", "replacements", "successors", "superseded_twice"},
}

Reads = dict[str, str]  # each call in JSON, with a digest of its answer


def _digest(answer: object) -> str:
    return answer.sha256 if isinstance(answer, Document) else digest(ascii(answer).encode())


def still_hold(reads: Mapping[str, str], store: Store, known: Reads, same_index: bool) -> bool:
    """Whether each call has the same answer now. `known` collects answers, to ask only once."""
    for call, answer in reads.items():
        if call not in known:
            part, method, arguments, options = json.loads(call)
            if part == "index" and same_index:
                continue
            if method not in _REPEATABLE.get(part, ()):
                return False
            try:
                known[call] = _digest(getattr(getattr(store, part), method)(*arguments, **options))
            except PassdownError as fault:
                known[call] = _digest(fault)
        if known[call] != answer:
            return False
    return True


def uses_index(reads: Mapping[str, str]) -> bool:
    return any(call.startswith('["index"') for call in reads)


class _Part:
    """Stands in for the store's tree or index."""

    def __init__(self, attribute: Callable[[str], Any]) -> None:
        self._attribute = attribute

    def __getattr__(self, name: str) -> Any:
        return self._attribute(name)


class Observer:
    """Collects the `reads` of one store. They are `complete` unless it was used in another way."""

    def __init__(self, store: Store, reads: Mapping[str, str]) -> None:
        self._store = store
        self.reads = dict(reads)
        self.complete = True

    def part(self, part: str) -> _Part:
        return _Part(partial(self._attribute, part))

    def unobserved(self, name: str) -> Any:
        self.complete = False
        return getattr(self._store, name)

    def _attribute(self, part: str, name: str) -> Any:
        if name in _REPEATABLE[part]:
            return partial(self._call, part, name)
        return getattr(self.unobserved(part), name)

    def _call(self, part: str, method: str, *arguments: Any, **options: Any) -> Any:
        answer: object = None
        try:
            answer = getattr(getattr(self._store, part), method)(*arguments, **options)
            return answer
        except Exception as fault:
            answer = fault
            self.complete &= isinstance(fault, PassdownError)
            raise
        finally:
            self._note([part, method, arguments, options], _digest(answer))

    def _note(self, call: list[object], answer: str) -> None:
        with suppress(TypeError):  # an argument that JSON cannot hold
            if self.reads.setdefault(json.dumps(call), answer) == answer:
                return
        self.complete = False


class ObservedStore(Store):
    """A store that tells an observer of each use. It shares nothing that earlier reads left."""

    def __init__(self, store: Store, observer: Observer) -> None:
        self._observer = observer
        self.kinds, self.places, self.memo = store.kinds, store.places, {}
        self.tree = cast(Tree, observer.part("tree"))
        self.settings = Settings(self.tree, store.context.operator_root)

    @property
    def index(self) -> Any:
        return self._observer.part("index")

    def __getattr__(self, name: str) -> Any:
        """Whatever else a store has: the clock, git, the caller's name."""
        return self._observer.unobserved(name)
