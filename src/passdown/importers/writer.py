"""Write each item as a fact, a plan or the next brief, with its links pointed at their targets.

The bytes of a fact or plan follow from the source, so two clones write the same.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote

from passdown.formats import markdown, secrets
from passdown.formats.document import Document
from passdown.formats.problems import InvalidError, errors_in, invalid
from passdown.formats.text import command_line, one_line, trim
from passdown.importers.history import KINDS, Candidate, ImportHistory, inheritable, supersede
from passdown.importers.readers.pages import ENDINGS
from passdown.importers.source import CODE, PARTLY, SUPERSEDED_BY, SUPERSEDES, Item, Source
from passdown.kinds.facts.reading import schema
from passdown.kinds.facts.sources import relative
from passdown.kinds.handoff import brief_body, rotation
from passdown.kinds.handoff.composing import Request
from passdown.kinds.handoff.kind import BRIEF, opening, stem
from passdown.kinds.handoff.writing import new_plan
from passdown.services.recall import client_rule_files
from passdown.store.change import Change
from passdown.store.index.records import normal
from passdown.worktree.tree import join

_TARGET = re.compile(
    CODE + r"|(?P<before>\]\(|^ {0,3}\[[^\]^\n]{1,200}\]: +)"
    r"(?:<(?P<bracketed>[^\n<>#]{1,500})|(?P<target>[^\s()<>#]{1,500}))"
)
BRIEF_KEPT = "brief-kept"
_RESERVED = ("origin", "links", "supersedes")
_MOST_BYTES = 30_000  # a context may have few lines and still be too long to read at each start
_CUTS = (100, 50, 20, 5, 1)  # lines a section, tried in turn
_LINE_WIDTH = 100


def _readings(candidate: Candidate, name: str) -> list[tuple[str | None, ...]]:
    """List the ways to match a name: exactly, loosely in the same folder, and loosely in any."""
    loose = re.sub(r"[\s_-]+", "-", normal(name).casefold().strip().removesuffix(".md"))
    return [(name,), (posixpath.dirname(candidate.item.file), loose), (None, loose)]


class Links:
    def __init__(self, source: Source, candidates: Sequence[Candidate]) -> None:
        self._source, self._candidates = source, candidates
        self._files = {normal(c.item.file): c for c in candidates if c.item.whole_file}
        self._named: dict[tuple[str | None, ...], set[Candidate]] = defaultdict(set)
        for candidate in candidates:
            for name in filter(None, [candidate.item.id, *candidate.item.names]):
                for reading in _readings(candidate, name):
                    self._named[reading].add(candidate)

    def find(self, candidate: Candidate, name: str) -> Candidate | None:
        """Find the record that the candidate means by a name. One that two share means neither."""
        named = (self._named[reading] for reading in _readings(candidate, name))
        unique = (found for each in named if len(each) == 1 for found in each)
        found = self._file(candidate, name) or next(unique, None)
        return found if found and found.id else None

    def _file(self, candidate: Candidate, target: str) -> Candidate | None:
        target = normal(unquote(target))
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(candidate.item.file), target))
        return self._files.get(beside) or self._files.get(target.lstrip("/"))

    def settle_supersession(self) -> None:
        """Keep each claim that leaves one successor and no circle. The others stay plain links."""
        index = self._source.store.index
        newest: dict[Candidate, Candidate] = {}
        # A record that says it still holds in part outweighs its successor's plain claim.
        partly = {
            (candidate, self.find(candidate, target))
            for candidate in self._candidates
            for relation, target in candidate.item.links
            if relation == PARTLY + SUPERSEDED_BY
        }

        def end_of(candidate: Candidate) -> Candidate:
            while candidate in newest:  # halving the path keeps a long chain cheap
                newest[candidate] = newest.get(newest[candidate], newest[candidate])
                candidate = newest[candidate]
            return candidate

        for candidate in self._candidates:
            for relation, target in candidate.item.links if candidate.id else ():
                if relation not in (SUPERSEDES, SUPERSEDED_BY):
                    continue
                if (other := self.find(candidate, target)) is None:
                    self._note_unmatched(candidate, relation, target)
                    continue
                new, old = (candidate, other) if relation == SUPERSEDES else (other, candidate)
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

    def _note_unmatched(self, candidate: Candidate, relation: str, target: str) -> None:
        if candidate.new and candidate.item.whole_file:
            file, claim = self._source.label(candidate.item.file), relation.replace("_", " ")
            self._source.notice(f"{file}: '{claim} {target}' matches no single imported record.")

    def _moved(self, candidate: Candidate, target: str, page: str) -> str | None:
        """Rewrite a relative link of the candidate so that it works from its new page."""
        if (found := self._file(candidate, target)) and found.id:
            return relative(found.path, page)
        if self._source.in_repository is None or ":" in target or target.startswith("/"):
            return None
        folder = posixpath.dirname(join(self._source.in_repository, candidate.item.file))
        path = posixpath.normpath(posixpath.join(folder, unquote(target)))
        return relative(path, page) if self._source.store.tree.is_file(path) else None

    def in_text(self, candidate: Candidate, page: str) -> str:
        def moved(link: re.Match[str]) -> str:
            target = link["bracketed"] or link["target"]
            path = self._moved(candidate, target, page) if target else None
            return link[0].removesuffix(target) + quote(path, errors="replace") if path else link[0]

        from_a_page = candidate.item.whole_file or candidate.item.file.lower().endswith(ENDINGS)
        return _TARGET.sub(moved, candidate.item.body) if from_a_page else candidate.item.body

    def in_fields(self, candidate: Candidate, value: Any, key: str = "") -> Any:
        """Rewrite each `resource` in the fields that is the path of another record or file."""
        if isinstance(value, dict):
            return {name: self.in_fields(candidate, inner, name) for name, inner in value.items()}
        if isinstance(value, list):
            return [self.in_fields(candidate, inner) for inner in value]
        is_path = key == "resource" and isinstance(value, str) and candidate.item.whole_file
        return (self._moved(candidate, value, candidate.path) or value) if is_path else value


@dataclass(frozen=True, kw_only=True)
class Added:
    """A new record, and the `file` and `line` of the source that it came from."""

    id: str
    kind: str
    path: str
    file: str
    line: int


class Writer:
    """Writes one source's items into a change."""

    def __init__(self, change: Change, source: Source, format: str) -> None:
        self._change, self._store, self._source = change, change.store, source
        self._format = format
        self._taken: list[Candidate] = []
        self._history = ImportHistory(source, format)
        self.added: list[Added] = []

    def write(self, items: Sequence[Item], replace_brief: bool) -> list[Candidate]:
        candidates = self._history.candidates(items)
        # Each record is judged alone and first, so that no link leads to one that is left out.
        sound: dict[Candidate, Document] = {}
        unlinked = Links(self._source, [])
        for candidate in self._store.progress(candidates, "Importing"):
            if candidate.new:
                self._history.place(candidate)
            if candidate.changed:
                self._follow_change(candidate)
            elif candidate.new:
                with self._source.skipping(candidate.item.file, candidate.item.line):
                    sound[candidate] = self._built(candidate, unlinked)
                if candidate not in sound:
                    candidate.id = ""
        links = Links(self._source, candidates)
        for candidate in [candidate for candidate in sound if candidate.item.kind == "brief"]:
            if not self._hand_off(candidate, links, replace_brief):
                del sound[candidate]
        links.settle_supersession()
        for candidate, plain in sound.items():
            try:
                self._change.put(self._built(candidate, links, plain.data))
            except InvalidError as fault:
                why = fault.problems[0].message
                self._change.notices.append(f"{candidate.id} keeps its links as written: {why}")
                self._change.put(plain)
            if candidate.replaces:
                supersede(self._change, candidate.replaces, candidate.path)
            self._add(candidate, candidate.id, KINDS[candidate.item.kind].name, candidate.path)
        self._history.add_receipt(self._change, self._taken)
        return candidates

    def _add(self, candidate: Candidate, id: str, kind: str, path: str) -> None:
        file, line = self._source.label(candidate.item.file), candidate.item.line
        self.added.append(Added(id=id, kind=kind, path=path, file=file, line=line))
        self._taken.append(candidate)

    def _follow_change(self, candidate: Candidate) -> None:
        """Close the plan of an issue that its tracker has closed since. List any other change."""
        id, ended = candidate.id, candidate.item.plan
        plan = self._change.read(candidate.path) if id and ended.get("state") == "closed" else None
        if plan and plan.fields.get("state") in ("open", "in_progress"):
            closure = {key: ended[key] for key in ("state", "closure_summary")}
            day = max(str(ended["closed_at"]), str(plan.fields.get("opened_at")))
            with suppress(InvalidError):
                self._check(candidate, closed := plan.with_fields(closure | {"closed_at": day}))
                self._change.put(closed)
                self._taken.append(candidate)
                self._change.notices.append(f"{id} is closed, as its issue now is.")
                candidate.changed = False
                return
        fate = f"{id} stays as it is" if id else "its copy was removed"
        reason = f"it has changed since it was imported, and {fate}"
        hint = f"Take the change over with `{command_line('passdown edit', id)}`." if id else ""
        self._source.skip(candidate.item.file, candidate.item.line, "changed", reason, hint)

    def _check(self, candidate: Candidate, document: Document) -> None:
        """Raise what the Change would raise for this file, and so for all of them."""
        if not self._change.options.get("allow_secret"):
            for secret in secrets.find(document.text):
                hint = "Take it out and import again. For a false alarm, add --allow-secret."
                raise invalid("", 1, "secret", f"it holds what looks like {secret.what}", hint)
        kind = KINDS.get(candidate.item.kind, KINDS["fact"])
        for problem in errors_in(self._store.problems(kind, document)):
            raise InvalidError(problem.message, problem.hint, [problem])

    def _built(self, candidate: Candidate, links: Links, sound: bytes = b"") -> Document:
        """Build and check the candidate's file. `sound` has passed the check already."""
        item = candidate.item
        body = trim(links.in_text(candidate, candidate.path))
        if item.kind == "plan":
            own = new_plan(self._store, stem(candidate.path), "").fields | {"plan_id": candidate.id}
            own |= item.plan | {"supersedes": next((old.id for old in candidate.supersedes), None)}
            if own["state"] == "closed":
                own["closed_at"] = own["closed_at"] or own["opened_at"]
            body = f"{opening(item.title, item.author or self._format)}\n\n{body}"
        else:
            own = _fact_fields(self._format, candidate)
        if item.tags:
            own["tags"] = item.tags
        if item.links:
            own["links"] = [
                link._asdict() | ({"id": found.id} if found else {})
                for link in dict.fromkeys(item.links)
                for found in [links.find(candidate, link.target)]
            ]
        file = self._source.label(item.file)
        origin: dict[str, Any] = {"format": self._format, "file": file, "line": item.line}
        origin |= ({"id": item.id} if item.id else {}) | {"key": candidate.key} | item.origin
        for key, value in links.in_fields(candidate, item.fields).items():
            if key in _RESERVED or own.get(key, value) != value or not _fits(item, key, value):
                origin.setdefault("fields", {})[key] = value
            else:
                own[key] = value
        if item.kind == "fact":
            origin["words"] = client_rule_files.digest(body)
            if "rule" not in origin and (gave := inheritable(own)):
                origin["gave"] = gave
        if candidate.replaces:
            origin |= {"version": candidate.version, "digest": candidate.digest}
        document = Document.new(candidate.path, own | {"origin": origin}, body)
        if document.data != sound:
            self._check(candidate, document)
        return document

    def _hand_off(self, candidate: Candidate, links: Links, replace: bool) -> bool:
        """Write the candidate as the brief, and return whether it must be kept as a fact too."""
        item, path, fact_id = candidate.item, BRIEF.current(self._store), candidate.id
        candidate.id = ""
        if not replace and not _is_blank_brief(self._change.read(path)):
            reason = "it would replace the current brief, which takes --replace-brief"
            hint = "Import again with --replace-brief. The current brief is archived."
            self._source.skip(item.file, item.line, BRIEF_KEPT, reason, hint)
            return False
        label, text = self._source.label(item.file), links.in_text(candidate, path)
        origin = f"Imported from `{label}`"
        whole = f"{origin}, which is kept whole: `{command_line('passdown show', fact_id)}`"
        has_fields = item.fields or item.tags  # a brief would pass them on to every later one
        with self._source.skipping(item.file, item.line):
            attempts = _attempts(text, whole if has_fields else origin, whole)
            pointer = self._rotate(attempts, f"import-{candidate.key[:6]}")
            brief = self._change.read(path)
            assert brief
            self._add(candidate, str(brief.fields["brief_id"]), BRIEF.name, path)
            if pointer == whole:
                candidate.id, item.kind = fact_id, "fact"
                self._change.notices.append(f"{label} is kept whole as {fact_id}.")
        return bool(candidate.id)

    def _rotate(self, attempts: list[tuple[dict[str, str], str]], slug: str) -> str:
        """Hand off with the first sections that fit the budget, and return their pointer."""
        (sections, pointer), *shorter = attempts
        pointers = brief_body.join_items([*filter(None, [sections["pointers"]]), f"- {pointer}"])
        parts = (sections | {"pointers": pointers}).items()
        text = "\n\n".join(brief_body.render_section(*part) for part in parts)
        trial = Change(self._store, "", self._change.options)  # so that a refusal leaves no trace
        try:
            rotation.rotate(trial, Request(text=text, slug=slug))
            trial.judge()
        except InvalidError as fault:
            if shorter and any(problem.code == "over-budget" for problem in fault.problems):
                return self._rotate(shorter, slug)
            raise
        for path, _, data in trial.edits:
            self._change.put(Document(path, data or b""))
        self._change.notices += trial.notices
        return pointer


def _fits(item: Item, key: str, value: Any) -> bool:
    """Tell whether a field of the source can stand beside ours without a clash of meaning."""
    if item.kind == "plan":
        return True
    if key not in schema().definition["properties"]:
        return not any(schema().misspellings({key: value}))
    return not schema().problems(schema().typed({"type": "fact", key: value}), "", lambda _: 1)


def _fact_fields(format: str, candidate: Candidate) -> dict[str, Any]:
    item, older = candidate.item, [old.id for old in candidate.supersedes]
    fields: dict[str, Any] = {
        "type": item.type,
        "title": one_line(item.title),
        "status": "deprecated" if candidate.superseded else item.status,
        "sources": [_source(file, candidate.path) for file in item.files],
        "supersedes": older[0] if len(older) == 1 else older,
    }
    if item.date and "generated" not in item.fields:
        fields["generated"] = {"by": f"process:{format}", "at": item.date}
    return {key: value for key, value in fields.items() if value}


def _source(file: str, fact_path: str) -> dict[str, str]:
    """Return a fact's source for a file, with no hash: what the file held back then is unknown."""
    path = posixpath.normpath(file.replace("\\", "/"))
    if re.match(r"[/~]|\.\.(/|$)|.*[:\0]", path):
        return {"resource": file}
    return {"resource": relative(path, fact_path), "path": path}


def _is_blank_brief(brief: Document | None) -> bool:
    """Tell whether there is no brief, or only an empty one that `init` or `undo` wrote."""
    if brief is None:
        return True
    try:
        fields, body = BRIEF.fields(brief), brief_body.parse(brief.body)
    except InvalidError:
        return False
    said = body.others or any(body.texts.values())
    is_handed_off = fields.get("supersedes") and not fields.get("undoes")
    return not (said or is_handed_off or fields.get("scope_links"))


def _brief_sections(text: str) -> dict[str, str]:
    """Sort the text into the brief's sections. Text under another heading joins the state."""
    body = brief_body.parse(text)
    others = [
        markdown.contain(own if title == "the opening text" else f"### {title}\n\n{own}", 2)
        for title, own in body.others
    ]
    title = brief_body.split_title(text)[0].strip("# ")
    title = "" if re.fullmatch(r"(?i)\W*active ?context\W*", title) else markdown.contain(title, 6)
    state = "\n\n".join(filter(None, [title, body.texts.get("state"), *others]))
    return dict.fromkeys(brief_body.HEADINGS, "") | body.texts | {"state": state}


def _cut(text: str, lines: int) -> str:
    kept = "\n".join(text[: lines * _LINE_WIDTH].split("\n")[:lines])
    return text if kept == text else f"{markdown.contain(kept, 2)}\n\n(Cut short; see Pointers.)"


def _attempts(text: str, pointer: str, if_cut: str) -> list[tuple[dict[str, str], str]]:
    """List ever shorter sections for the brief, each with the pointer that goes with them."""
    sections = _brief_sections(text)
    shorter = [({role: _cut(own, n) for role, own in sections.items()}, if_cut) for n in _CUTS]
    return [(sections, pointer), *shorter] if len(text.encode()) <= _MOST_BYTES else shorter
