"""Write a fact's sources with their hashes, and carry over what a correction inherits.

Many facts cite no file, so the parsers load only where they are used.
"""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from passdown.formats.document import Document
from passdown.formats.problems import NotFoundError, UsageError
from passdown.kinds.facts import moves, sources
from passdown.kinds.facts.anchors.outline import BLOCK, LINES, MENTIONS, PART, VALUE, WORD, Watch
from passdown.kinds.facts.reading import GUARDS, JOINED, listed, tags_of
from passdown.kinds.facts.sources import Source
from passdown.store.change import Change
from passdown.store.index.records import Record
from passdown.store.store import Store

NOW_WATCHING = "Now watching"
_STAMPS = ("sha256", "words_sha256", "watch", "quotes", "rule", "whole_file")
_ANCHOR = re.compile(r"#|:\d+(-\d+)?$")
_LIKE_A_FILE = re.compile(r"([\w.-]*/[\w./-]*\.\w+|[\w.-]*\.[A-Za-z]\w*)(#.*|:[\d-]+)?")
_PHRASES = {PART: "", BLOCK: "", LINES: "", WORD: "the use of ", MENTIONS: "the lines with "}
INHERITED = ("pinned", "type", "tags", "when", "scope", "sources", "retrieval_priority", *GUARDS)
_LISTS = ("tags", "scope", *JOINED)
_UNSAID = {"type": "fact", "pinned": False, "block": False}  # these say no more than no field
Aim = tuple[Sequence[str], Sequence[str]]  # what `verify` is to start watching, and to stop


def _anchor(source: Source) -> str:
    """What followed the file's name when it was typed. The title keeps it."""
    title, path = str(source.get("title") or ""), str(source["path"])
    return title[len(path) :] if title.startswith(path) and _ANCHOR.match(title, len(path)) else ""


def as_typed(source: Source) -> str:
    """Spell a source as `--source` and `--unwatch` take it."""
    is_file = sources.is_watched(source)
    return source["path"] + _anchor(source) if is_file else str(source.get("resource", ""))


def _identity(source: Source) -> tuple[object, str]:
    """What two entries share if they are the same source."""
    return source.get("resource"), _anchor(source) if "path" in source else ""


def summary(source: Source) -> str:
    """What a stamped source watches, in words."""
    pieces = sources.watches(source)
    groups = ((phrase, [p for p in pieces if p.how == how]) for how, phrase in _PHRASES.items())
    said = "; ".join(phrase + sources.spelled(own, 8) for phrase, own in groups if own)
    if said and (values := [p for p in sources.watches(source, "quotes") if p.how == VALUE]):
        said += f"; the value {sources.spelled(values, 8)}"
    rest = "that it is there" if source.get("rule") else "the whole file"
    return f"{source['path']}: {said or rest}"


def _moved(stored: Mapping[str, Any], new: Mapping[str, Any], is_split: bool) -> dict[str, Any]:
    """Give a source its new path and its old hashes, so that every branch makes the same edit."""
    moved = {**stored, **{key: new[key] for key in ("resource", "path") if key in new}}
    if str(stored.get("title")).startswith(stored["path"]):
        moved["title"] = new["path"] + stored["title"].removeprefix(stored["path"])
    if is_split:
        names = {piece.name for piece in sources.watches(new)}
        moved["watch"] = [str(piece) for piece in sources.watches(stored) if piece.name in names]
    return moved


class Stamper:
    """Stamps the sources of one fact."""

    def __init__(self, store: Store, fact: Document, notices: list[str]) -> None:
        self.store, self.page, self.notices = store, fact.path, notices
        self.text = f"{fact.fields.get('title') or ''}\n{fact.body}"
        self.lost: list[str] = []  # the sources that are gone, and so keep their old stamps

    def describe(self, typed: str, whole_file: bool = False) -> dict[str, Any]:
        """The entry for a source as typed: a URL, free text, a folder, a file or a part of one."""
        store = self.store
        for cut in [len(typed), *(found.start() for found in _ANCHOR.finditer(typed))][:5]:
            name, anchor = typed[:cut], typed[cut:]
            try:
                path = store.typed_path(name)
            except NotFoundError:
                continue
            if sources.content_hash(store, path) and not store.git.ignored([path]):
                return self._stamp({"whole_file": whole_file}, path, anchor)
            if not anchor and os.path.isdir(os.path.join(store.tree.root, path)) and typed.strip():
                scope = "/" + path.replace("[", "\\[") if path else "**"
                return {"resource": typed, "scope": scope}
        if _LIKE_A_FILE.fullmatch(typed):
            self.notices.append(
                f"{typed} is no file that git would track here, so it is not watched."
            )
        return {"resource": typed}

    def added(self, old: Sequence[Source], typed: Sequence[str], whole_file: bool) -> list[Any]:
        """Give the entries for those of the typed sources that are not among the old ones."""
        known = [_identity(source) for source in old]
        described = (self.describe(each, whole_file) for each in dict.fromkeys(typed))
        return [source for source in described if _identity(source) not in known]

    def _stamp(
        self, old: Source, path: str, anchor: str, pieces: Sequence[Watch] = ()
    ) -> dict[str, Any]:
        from passdown.kinds.facts.anchors import choosing
        from passdown.kinds.facts.anchors.parsing import outline_of, whole_hash

        # The format reads `resource` from the fact's own folder; `path` is from the root.
        stamped = {key: value for key, value in old.items() if key not in _STAMPS}
        if old.get("path") != path:
            stamped["resource"] = sources.relative(path, self.page)
        stamped |= {"title": path + anchor} if anchor else {}
        stamped |= {"path": path, "sha256": sources.content_hash(self.store, path)}
        data = moves.read(self.store, path)
        outline = outline_of(path, data)
        quotes = choosing.quoted_in(self.text, outline)
        if old.get("whole_file"):
            stamped["whole_file"], pieces = True, ()
        elif not anchor:
            pieces = pieces or choosing.named_in(self.text, path, outline)
            if choosing.is_rule_about(self.text, path):  # what it names need only stay
                stamped["rule"] = True
                quotes, pieces = [*quotes, *(p for p in pieces if p.how == PART)], ()
        elif not pieces:
            try:
                pieces = [choosing.anchored(outline, anchor)]
            except choosing.AnchorError as fault:
                self.notices.append(f"{path} {fault}. The whole file is watched.")
        names = {piece.name for piece in pieces}
        stamps = {
            "watch": [*map(str, pieces)],
            "quotes": [str(each) for each in quotes if each.how == VALUE or each.name not in names],
            "words_sha256": "" if pieces else whole_hash(path, data),
        }
        return stamped | {key: value for key, value in stamps.items() if value}

    def renewed(self, old: Sequence[Any], aim: Aim = ((), ())) -> list[Any]:
        """The sources, stamped again. An added one replaces those of its file, and any gone."""
        added, dropped = aim
        new = [self.describe(typed) for typed in added]
        for typed, entry in zip(added, new, strict=True):
            if not sources.is_watched(entry) and "://" not in typed:
                raise UsageError(
                    f"{typed} is no file to watch", "Name a file that git would track."
                )
        replaced = {entry.get("path") for entry in new} - {None}
        entries = []
        for source in self._without(old, dropped):
            if not sources.is_watched(source):
                entries.append(source)
                continue
            found = sources.examine(self.store, source)
            is_there = self.store.tree.is_file(found.path)
            is_private = is_there and sources.is_private(self.store, found.path)
            is_lost = is_private or not (found.moved or is_there)
            if replaced and (is_lost or found.path in replaced):
                self.notices.append(f"No longer watching {summary(source)}.")
            elif is_private:  # a new stamp would commit its hashes, and could quote its names
                entries.append(source)
                self.notices.append(f"Git ignores {found.path} now, so it keeps its old stamp.")
            elif is_lost:
                entries.append(source)
                self.lost.append(source["path"])
            else:
                entries += self._followed(found)
        # A merge keeps each side's stamp of one file, and they are now the same.
        entries = list({repr(entry): entry for entry in [*entries, *new]}.values())
        before = {summary(source) for source in old if sources.is_watched(source)}
        after = [summary(source) for source in entries if sources.is_watched(source)]
        self.notices += [f"{NOW_WATCHING} {said}." for said in after if said not in before]
        self.notices[:] = dict.fromkeys(self.notices)
        return entries

    def confirmed(self, old: Sequence[Any], heads: Sequence[Record]) -> tuple[list[Any], list[Any]]:
        """Give the sources with their present paths, and the new stamps for a confirmation."""
        kept, stamps = [], []
        for stored in old:
            if not sources.is_watched(stored):
                kept.append(stored)
                continue
            new = self.renewed(sources.as_confirmed(self.store, stored, heads))
            stays = [each["path"] for each in new] == [stored["path"]]
            kept += [stored] if stays else [_moved(stored, each, len(new) > 1) for each in new]
            stamp = {"of": sources.stamp_name(stored), "sources": new}
            stamps += [stamp] if new != [stored] and stamp not in stamps else []
        return kept, stamps

    def _without(self, old: Sequence[Any], dropped: Sequence[str]) -> Sequence[Any]:
        def names(source: Source) -> set[str]:
            paths = sources.examine(self.store, source).names if sources.is_watched(source) else ()
            return {as_typed(source), *paths, *(path + _anchor(source) for path in paths)}

        known = {n: names(source) for n, source in enumerate(old) if isinstance(source, dict)}
        unwanted = set()
        for typed in dropped:
            spellings = {typed, self.store.typed_path(typed)}
            if not (matches := [n for n in known if spellings & known[n]]):
                choices = ", ".join(as_typed(old[n]) for n in known) or "no file"
                raise UsageError(f"the fact does not watch {typed}", f"It watches {choices}.")
            unwanted.update(matches)
        return [source for n, source in enumerate(old) if n not in unwanted]

    def _followed(self, found: sources.Finding) -> Iterator[dict[str, Any]]:
        """A source stamped again, as one entry for each file that holds a piece of it now."""
        from passdown.kinds.facts import staleness

        source, pieces, anchor = found.source, sources.watches(found.source), _anchor(found.source)
        if lost := [piece for piece in found.differing if found.is_gone or piece in found.lost]:
            self.notices.append(f"{found.path} no longer has {sources.spelled(lost, 8)}.")
        if anchor and pieces and pieces[0].how == LINES:
            anchor = ":{}-{}".format(*staleness.span_now(found, pieces[0]))
            anchor = _anchor(source) if anchor == f":{pieces[0].name}" else anchor
        stays = not pieces or any(piece not in found.moved for piece in pieces)
        if stays and self.store.tree.is_file(found.path):
            yield self._stamp(source, found.path, anchor)
        for home in sorted(set(found.moved.values())):
            moved = [piece for piece in pieces if found.moved.get(piece) == home]
            yield self._stamp(source, home, anchor, moved)


def declined(names: Sequence[str]) -> list[str]:
    """Check the fields that a caller does not want inherited. `pin` names `pinned`."""
    fields = ["pinned" if name == "pin" else name.replace("-", "_") for name in names]
    if wrong := [name for name in fields if name not in INHERITED]:
        hint = f"A successor inherits: {', '.join(INHERITED)}."
        raise UsageError(f"{wrong[0]!r} is not a field that is inherited", hint)
    return fields


def inherit(
    change: Change,
    fact: Document,
    older: Sequence[Mapping[str, Any]],
    given: Collection[str] = (),
    whole_file: bool = False,
) -> Document:
    """Fill in what the fact lacks from the fields of the older ones, less the fields `given`."""
    taken: dict[str, Any] = {}
    for key in (key for key in INHERITED if key not in given):
        holders = [fields for fields in older if _says(fields, key)]
        if not holders or (_says(fact.fields, key) and key not in JOINED):
            continue
        value = holders[0][key]
        if key in _LISTS or isinstance(value, list):
            holders.insert(0, fact.fields if key in JOINED else {})
            lists = (tags_of(each) if key == "tags" else listed(each, key) for each in holders)
            value = list({repr(item): item for items in lists for item in items}.values())
        if key == "sources":
            value = _stamped_anew(change, fact, listed({key: value}, key), whole_file)
        taken |= {key: value} if value else {}
    if not any(_says({**fact.fields, **taken}, key) for key in GUARDS if key != "block"):
        taken.pop("block", None)
    return fact.with_fields(taken)


def _says(fields: Mapping[str, Any], key: str) -> bool:
    return fields.get(key) not in (None, "", [], _UNSAID.get(key))


def _stamped_anew(change: Change, fact: Document, old: list[Any], whole_file: bool) -> list[Any]:
    """The sources as they are now, watched for what the new text names. A lost file is left out."""
    stamper, kept = Stamper(change.store, fact, []), []
    for source in old:
        if sources.is_watched(source):
            # The older fact may lie in another folder, and `resource` is a link from there.
            source = {**source, "resource": sources.relative(source["path"], fact.path)}
            source |= {"whole_file": True} if whole_file else {}
        kept.append(source)
    renewed = stamper.renewed(kept)
    change.notices += [f"{path} is gone, so it is no longer watched." for path in stamper.lost]
    change.notices += [notice for notice in stamper.notices if not notice.startswith(NOW_WATCHING)]
    return [s for s in renewed if not (sources.is_watched(s) and s["path"] in stamper.lost)]
