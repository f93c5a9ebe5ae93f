"""Point the source's links at the records that their targets became."""

import posixpath
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote, unquote

from passdown.importers.entries import KINDS, Entry
from passdown.importers.item import PARTLY, SUPERSEDED_BY, SUPERSEDES
from passdown.importers.readers.pages import CODE, ENDINGS
from passdown.importers.source import Source
from passdown.kinds.facts.sources import relative
from passdown.store.index.records import normal
from passdown.worktree.tree import join

_TARGET = re.compile(
    CODE + r"|(?P<before>\]\(|^ {0,3}\[[^\]^\n]{1,200}\]: +)"
    r"(?:<(?P<bracketed>[^\n<>#]{1,500})|(?P<target>[^\s()<>#]{1,500}))"
)


def _comparison_key(name: str) -> str:
    return re.sub(r"[\s_-]+", "-", normal(name).casefold().strip().removesuffix(".md"))


class Links:
    def __init__(self, source: Source, entries: Sequence[Entry]) -> None:
        self._source, self._entries = source, entries
        self._files = {normal(e.item.file): e for e in entries if e.item.whole_file}
        # By folder and name, with None for any folder. A name that two share leads to neither.
        self._named: dict[tuple[str | None, str], Entry | None] = {}
        self._exact: dict[str, Entry | None] = {}
        for entry in entries:
            item = entry.item
            for name in filter(None, [item.id, *item.names]):
                self._exact[name] = entry if self._exact.get(name, entry) is entry else None
                for folder in (posixpath.dirname(item.file), None):
                    key = folder, _comparison_key(name)
                    self._named[key] = entry if self._named.get(key, entry) is entry else None

    def find(self, entry: Entry, name: str) -> Entry | None:
        """The record in the memory that the entry means by a name."""
        spelling = _comparison_key(name)
        found = (
            self._file(entry, name)
            or self._exact.get(name)
            or self._named.get((posixpath.dirname(entry.item.file), spelling))
            or self._named.get((None, spelling))
        )
        return found if found and found.id else None

    def _file(self, entry: Entry, target: str) -> Entry | None:
        target = normal(unquote(target))
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(entry.item.file), target))
        return self._files.get(beside) or self._files.get(target.lstrip("/"))

    def settle_supersession(self) -> None:
        """Keep each claim that leaves one successor and no circle. The others stay plain links."""
        index = self._source.store.index
        newest: dict[Entry, Entry] = {}
        # A record that says it still holds in part outweighs its successor's plain claim.
        partly = {
            (entry, self.find(entry, target))
            for entry in self._entries
            for relation, target in entry.item.links
            if relation == PARTLY + SUPERSEDED_BY
        }

        def end_of(entry: Entry) -> Entry:
            while entry in newest:  # halving the path keeps a long chain cheap
                newest[entry] = newest.get(newest[entry], newest[entry])
                entry = newest[entry]
            return entry

        for entry in self._entries:
            for relation, target in entry.item.links if entry.id else ():
                if relation not in (SUPERSEDES, SUPERSEDED_BY):
                    continue
                if (other := self.find(entry, target)) is None:
                    self._note_unmatched(entry, relation, target)
                    continue
                new, old = (entry, other) if relation == SUPERSEDES else (other, entry)
                kind = new.item.kind
                if old in newest or end_of(new) is old or kind != old.item.kind:
                    continue
                if relation == SUPERSEDES and (old, new) in partly:
                    continue
                old.superseded = True
                is_full = kind == "plan" and new.supersedes
                has_successor = index.is_superseded(KINDS[kind].name, old.id, old.path)
                if new.new and not is_full and not has_successor:
                    new.supersedes.append(old)
                    newest[old] = new

    def _note_unmatched(self, entry: Entry, relation: str, target: str) -> None:
        if entry.new and entry.item.whole_file:
            file, claim = self._source.label(entry.item.file), relation.replace("_", " ")
            self._source.notice(f"{file}: '{claim} {target}' matches no single imported record.")

    def _moved(self, entry: Entry, target: str, page: str) -> str | None:
        """A relative link of the entry, as it must read from the page that it goes to."""
        if (found := self._file(entry, target)) and found.id:
            return relative(found.path, page)
        if self._source.in_repository is None or ":" in target or target.startswith("/"):
            return None
        folder = posixpath.dirname(join(self._source.in_repository, entry.item.file))
        path = posixpath.normpath(posixpath.join(folder, unquote(target)))
        return relative(path, page) if self._source.store.tree.is_file(path) else None

    def in_text(self, entry: Entry, page: str) -> str:
        def moved(link: re.Match[str]) -> str:
            target = link["bracketed"] or link["target"]
            path = self._moved(entry, target, page) if target else None
            return link[0].removesuffix(target) + quote(path, errors="replace") if path else link[0]

        from_a_page = entry.item.whole_file or entry.item.file.lower().endswith(ENDINGS)
        return _TARGET.sub(moved, entry.item.body) if from_a_page else entry.item.body

    def in_fields(self, entry: Entry, value: Any, key: str = "") -> Any:
        """Rewrite each `resource` in the fields that is the path of another record or file."""
        if isinstance(value, dict):
            return {name: self.in_fields(entry, inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.in_fields(entry, inner) for inner in value]
        is_path = key == "resource" and isinstance(value, str) and entry.item.whole_file
        return (self._moved(entry, value, entry.path) or value) if is_path else value
