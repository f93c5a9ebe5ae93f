"""Rule files as items. A rule that several files repeat is one item."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import NamedTuple

from passdown.formats import markdown, marked
from passdown.formats.document import Document, conflict_markers
from passdown.formats.problems import InvalidError
from passdown.formats.text import at_most, one_line, trim, with_newline
from passdown.importers.item import Format, Item
from passdown.importers.rules.dialects import (
    Header,
    RuleSource,
    narrowed,
    read_header,
    written_fields,
)
from passdown.importers.rules.splitting import Piece, split
from passdown.importers.source import Source
from passdown.kinds.facts.reading import fingerprint
from passdown.services.recall.client_rule_files import import_command
from passdown.worktree.tree import join

_MOST_PINNED = 1_000  # characters of one file; more would crowd all else out of `prime`
_TITLE_WIDTH = 120
_REVIEWER = "codereview"
# Code, in which nothing is included, and then `@FILE`, Kiro's `#[[file:FILE]]` and Cursor's link.
_INCLUDE = re.compile(
    r"(?s)```.*?```|`[^`\n]*`|(?:(?<![\w@`/.])@|#\[\[file:|\]\(mdc:)([\w~./\\-]*\w)"
)
_SAYS_NOTHING = re.compile(
    r"(?i)(claude|agents|gemini)(\.local)?(\.md)?|copilot-instructions|\.\w+rules"
)


class Passage(NamedTuple):
    """Where a rule stands. `lines` count from 1, and are None where it is the whole file."""

    file: str
    lines: range | None
    may_cut: bool


@dataclass(kw_only=True)
class Rule(Item):
    """An item from a rule file. `origin["rule"]` hashes what it says and where it applies."""

    passages: list[Passage]
    plain_scope: list[str]  # as its file writes it
    is_always: bool


def _title(headings: list[str]) -> str:
    """Join the headings above a piece, and drop the outermost where they are too many."""
    telling = (heading.partition("<!--")[0].strip("*_: ") for heading in headings)
    names = [name for name in dict.fromkeys(telling) if name and not _SAYS_NOTHING.fullmatch(name)]
    while names[1:] and len(" > ".join(names)) > _TITLE_WIDTH:
        del names[0]
    return one_line(" > ".join(names), _TITLE_WIDTH)


def _rule(page: Document, header: Header, title: str, piece: Piece | None) -> Rule:
    body = piece.text if piece else trim(page.body)
    if piece and len(piece.parts) == 2 and not piece.parts[0]:
        body = markdown.item_text(body)
    # Copies of a whole file differ in their descriptions, as each client has its own fields.
    identity = [body, title if piece else "", *sorted(header.scope), str(header.mode == "manual")]
    return Rule(
        file=page.path,
        line=piece.line + 1 if piece else 1,
        title=title,
        name=body[:200] if piece else title,
        body=body,
        type="rule",
        status="draft" if header.mode == "manual" else "",
        fields={"scope": header.reach} if header.scope else {},
        origin={"rule": fingerprint("\0".join(identity))}
        | ({} if piece else {"whole": True})
        | ({"fields": header.others} if header.others else {}),
        passages=[],
        plain_scope=header.scope,
        is_always=header.mode == "always" and not header.scope,
    )


def _page(source: Source, name: str) -> Document:
    """Return the file with LF line ends, and without the blocks that Passdown wrote."""
    page = Document(name, source.read(name))
    for conflict in conflict_markers(page):
        raise InvalidError(conflict.message, conflict.hint, [conflict])
    return marked.emptied(page.with_text(with_newline(page.text)))


def _includes(text: str) -> list[str]:
    return list(filter(None, _INCLUDE.findall(text)))


def _name_includes(source: RuleSource, name: str, text: str) -> None:
    """Say which of the project's pages the file brings in, as those are not imported with it."""
    here = join(source.in_repository or "", name)
    for target in _includes(text) if source.in_repository is not None else ():
        path = posixpath.normpath(posixpath.join(posixpath.dirname(here), target))
        is_read = path in map(source.label, source.files())
        if path.endswith((".md", ".mdc")) and source.store.tree.is_file(path) and not is_read:
            command = import_command(path)
            source.notice(f"{source.label(name)} brings in {path}. To import that too: {command}")


def _rules_in(source: RuleSource, name: str, page: Document, header: Header) -> Iterator[Rule]:
    dialect = source.dialect(name)
    may_cut = dialect.has_hooks and source.in_repository is not None and not header.doubts
    may_cut = may_cut and (not dialect.is_reviewers or _REVIEWER in header.excluded)
    _name_includes(source, name, page.body)
    for doubt in header.doubts:
        source.notice(f"{source.label(name)}: {doubt}.")
    has_header = written_fields(page) or not page.text.removesuffix(page.body).strip("- \n")
    pieces = split("\n" * (page.body_line - 1) + page.body if has_header else page.text)
    file = source.stored_name(name)
    subject = PurePosixPath(source.label(name)).stem.removesuffix(".instructions")
    if header.mode == "always":
        is_short = sum(len(piece.text) for piece in pieces) <= _MOST_PINNED
        pinned = is_short and not header.scope
        may_cut = may_cut and (is_short or not header.scope)  # a file hook tells only so much
        for piece in pieces:
            headings = piece.headings if page.title else [subject, *piece.headings]
            rule = _rule(page, header, _title(headings), piece)
            rule.fields |= {"pinned": True} if pinned else {}
            lines = range(piece.lines.start + 1, piece.lines.stop + 1)
            rule.passages.append(Passage(file, lines, may_cut and not _includes(piece.text)))
            yield rule
    elif pieces or page.sections:
        rule = _rule(page, header, header.description or page.title or subject, None)
        rule.fields |= {"when": [header.description]} if header.description else {}
        rule.passages.append(Passage(file, None, may_cut and not _includes(page.body)))
        yield rule


def _read_file(source: RuleSource, name: str) -> list[Rule]:
    page, found = _page(source, name), list[Rule]()
    header = read_header(page, source.dialect(name), source.governed(name))
    is_only_ours = re.fullmatch(r"(\s*+<!--\s*+-->)++\s*", page.text)  # from `init` and `setup`
    if header.excluded - {_REVIEWER}:
        source.skip(name, 1, "review", "`excludeAgent` keeps it from coding agents")
    elif not (source.is_folder and is_only_ours):
        found += _rules_in(source, name, page, header)
        if not found:
            source.skip(name, 1, "empty", "it holds no rules of its own")
    source.was_read.add(source.stored_name(name))
    return found


def read(given: Source) -> Iterator[Rule]:
    source, found = narrowed(given), list[Rule]()
    for name in source.files():
        with source.skipping(name):
            found += _read_file(source, name)
    rules: dict[str, Rule] = {}
    for rule in found:
        if (first := rules.setdefault(rule.origin["rule"], rule)) is not rule:
            first.passages += rule.passages
            scopes = (each.fields.get("scope", []) for each in (first, rule))
            widest = max(scopes, key=len)
            first.fields |= rule.fields | ({"scope": widest} if widest else {})
            first.is_always |= rule.is_always
    for rule in rules.values():
        rule.origin["files"] = sorted({passage.file for passage in rule.passages})
    if manual := [source.label(rule.file) for rule in rules.values() if rule.status]:
        source.notice(
            "Rules that apply only on request are drafts, which search finds and no hook tells: "
            f"{', '.join(at_most(manual, 5))}."
        )
    return iter(rules.values())


def _has_rules(source: Source) -> bool:
    return bool(narrowed(source).recognised())


FORMAT = Format("rules", "rule files", ("",), (), _has_rules, read)
