"""Find each client's rule files, and read when each rule applies and what it says.

Their front matter is `key: value` lines, and often no YAML. A rule that several files repeat is
one item.
"""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from passdown.formats import markdown, marked
from passdown.formats.document import Document, conflict_markers
from passdown.formats.problems import InvalidError, invalid
from passdown.formats.text import bare_key, one_line, split_lines, trim, with_newline
from passdown.importers.readers.splitting import Piece, split
from passdown.importers.source import Format, Item, Source, readable
from passdown.kinds.facts.reading import fingerprint
from passdown.services.recall.client_rule_files import OUTSIDE, Page, import_command
from passdown.store.index import globs
from passdown.worktree.tree import join

Mode = Literal["always", "files", "described", "manual"]
_FIELD = re.compile(r"([ \t]*)[\"']?([A-Za-z_][\w -]{0,60})[\"']?:(.*)")
_QUOTES = "\"'`“”‘’"
_SWITCHES = ("trigger", "inclusion")
_MODES: dict[str, Mode] = {
    **dict.fromkeys(("always", "alwayson"), "always"),
    **dict.fromkeys(("glob", "filematch"), "files"),
    **dict.fromkeys(("modeldecision", "auto"), "described"),
    "manual": "manual",
}
_EVERYTHING = {"*", "**", "**/*", "**/**"}
# Classes, extended globs, ranges and nested braces: a scope would match other files.
_FOREIGN = re.compile(r"\[\[:|[?*+@!]\(|\{[^{},]*\}|\{[^{}]*\{|^[^{]*\}|\{[^}]*$|\\[\w*]")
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


class Dialect(NamedTuple):
    """One client's rule files."""

    path: str  # a regular expression, from the folder that the file governs
    glob_keys: tuple[str, ...] = ()
    default: Mode = "always"  # where the front matter does not say
    has_hooks: bool = True  # its client can be told facts in place of the file
    is_reviewers: bool = False  # Copilot's pull request review reads it too, and has no hooks
    floats: bool = False  # `web/**` means a folder of that name at any depth


_DIALECTS = (
    Dialect(r"\.cursor/rules/.+\.mdc?", ("globs",), "manual"),
    Dialect(
        r"\.github/instructions/.+\.instructions\.md", ("applyto",), "manual", is_reviewers=True
    ),
    Dialect(r"\.claude/rules/.+\.md", ("paths",), floats=True),
    Dialect(r"\.(windsurf|devin)/rules/.+\.md", ("globs",), has_hooks=False),
    Dialect(r"\.clinerules/(?!workflows/|hooks/|skills/).+\.(md|txt)", ("paths",), has_hooks=False),
    Dialect(r"\.kiro/steering/.+\.md", ("filematchpattern",), has_hooks=False),
    Dialect(r"\.(windsurf|cline)rules", has_hooks=False),
    Dialect(r"\.github/copilot-instructions\.md", is_reviewers=True),
    Dialect(r"\.cursorrules"),
    Dialect(r"(\.claude/)?CLAUDE\.md|(AGENTS|GEMINI)\.md"),
)
_GLOB_KEYS = tuple(dict.fromkeys(key for dialect in _DIALECTS for key in dialect.glob_keys))
_FOLDERS = (".cursor", ".github", ".claude", ".windsurf", ".devin", ".clinerules", ".kiro")
_ENDINGS = (".md", ".mdc")
_ATTACHED = (".mdc", ".instructions.md")


class RuleSource(Source):
    """A source narrowed to its rule files, which mostly lie in hidden folders."""

    @cached_property
    def was_read(self) -> set[str]:
        """Return the stored names of the files whose rules have all been read."""
        return set()

    def _found(self, name: str) -> tuple[Dialect, int] | None:
        """Give the dialect that the file's place shows, and how many of its last names show it."""
        path = os.path.join(self.folder, name).replace(os.sep, "/")
        for dialect in _DIALECTS:
            if found := re.search(rf"(?:^|/)({dialect.path})$", path):
                return dialect, found[1].count("/") + 1
        return None

    def _takes(self, name: str, entry: os.DirEntry[str]) -> bool:
        if entry.name in _FOLDERS or self._found(name):
            return True
        is_folder = entry.is_dir(follow_symlinks=False) and super()._takes(name, entry)
        return is_folder and not os.path.exists(os.path.join(entry.path, ".git"))

    def _walk(self, folder: str, depth: int) -> Iterator[str]:
        names = [name for name in super()._walk(folder, depth) if self._found(name)]
        if names or depth or self.in_repository == "":
            return iter(names)
        # A collection of rules, kept where no client looks.
        return iter(Source(self.store, self.location, self.shown).files(_ENDINGS))

    def recognised(self) -> list[str]:
        """List the files that their place or ending shows to be rule files."""
        return [name for name in self.files() if self._found(name) or name.endswith(_ATTACHED)]

    def place_of(self, name: str) -> tuple[Dialect, str]:
        """Give the file's dialect, and the folder that it governs: none for the whole project."""
        if not (found := self._found(name)):  # then any client's fields are understood
            return Dialect("", _GLOB_KEYS, "manual" if name.endswith(_ATTACHED) else "always"), ""
        steps = join(self.in_repository or "", name).split("/")
        return found[0], readable("/".join(steps[: -found[1]]))

    def stored_name(self, name: str) -> str:
        """Give the file's name in `origin.files`, where one from outside must not pass for ours."""
        return (OUTSIDE if self.in_repository is None else "") + self.label(name)

    def looked_at(self, stored: str) -> bool:
        """Tell whether this import read the file, or would have if it were still there."""
        if stored in self.was_read:
            return True
        folder = f"{self.stored_name('')}/".lstrip("/")
        if stored.startswith(OUTSIDE) != (self.in_repository is None):
            return False
        is_there = os.path.lexists(os.path.join(self.folder, stored.removeprefix(folder)))
        return self.is_folder and stored.startswith(folder) and not is_there

    def is_emptied(self, stored: str) -> bool:
        if stored.startswith(OUTSIDE):
            return stored not in self.was_read
        return Page(self.store.tree.text(stored, follow=True)).is_emptied


def narrowed(source: Source) -> RuleSource:
    if isinstance(source, RuleSource):
        return source
    return RuleSource(source.store, source.location, source.shown)


def _written_fields(page: Document) -> dict[str, list[str]]:
    """Split the front matter into each field's lines. A leading `---` alone gives none."""
    if page.body == page.text and re.match(r"\s*---\s+[\w-]+:", page.text):
        _ = page.fields  # raises, since it is never closed
    fields: dict[str, list[str]] = {}
    value: list[str] = []
    margin = None
    for line in split_lines(page.text.removesuffix(page.body).strip())[1:-1]:
        field = _FIELD.match(line)
        if field and (margin is None or len(field[1]) <= margin):
            margin, value = len(field[1]), fields.setdefault(field[2].strip(), [])
            line = field[3]
        if line.strip() and (field or not line.lstrip().startswith("#")):
            value.append(line.strip())
    return fields


def _uncommented(line: str) -> str:
    return re.split(r"(?:^|\s)#(?:\s|$)", line, maxsplit=1)[0].strip()


def _text(lines: list[str]) -> str:
    text = one_line(re.sub(r"^[|>][+-]?(\s|$)", "", " ".join(lines)))
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
    return text[1:-1].replace('\\"', '"').replace("''", "'") if is_quoted else text


def _patterns(lines: list[str]) -> list[str]:
    """Read the globs of a list in any spelling: bare or quoted, with commas, dashes or brackets."""
    text = ",".join(re.sub(r"^(-(\s+|$)|[|>][+-]?$)", "", _uncommented(line)) for line in lines)
    text = text.strip(",").strip(_QUOTES)
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    found = (pattern.strip(_QUOTES + " ") for pattern in globs.split(text))
    spaceless = (re.sub(r",\s+", ",", pattern) for pattern in found)  # within braces
    return [pattern for pattern in dict.fromkeys(spaceless) if pattern not in ("", "null", "~")]


def _below(folder: str, pattern: str) -> str:
    """Rewrite the pattern of a folder's rule file so that it matches from the root."""
    mark, rest = ("!", pattern[1:]) if pattern.startswith("!") else ("", pattern)
    if not folder or rest.startswith(folder + "/"):
        return pattern
    anywhere = "" if "/" in rest.rstrip("/") else "**/"
    return f"{mark}{_escaped(folder)}/{anywhere}{rest.removeprefix('./').lstrip('/')}"


def _floated(pattern: str) -> list[str]:
    return [pattern, f"**/{pattern}"] if re.fullmatch(r"[^/!]+/\*\*", pattern) else [pattern]


def _escaped(folder: str) -> str:
    return re.sub(r"[*?\[]|^[!#]", r"\\\g<0>", folder)


def _usable(patterns: list[str], path: str) -> list[str]:
    for pattern in patterns:
        try:
            if _FOREIGN.search(pattern):
                raise ValueError("it is not written as in .gitignore")
            list(globs.translate(pattern))
        except ValueError as fault:
            raise invalid(path, 1, "bad-record", f"{pattern!r} is no scope: {fault}") from None
    return patterns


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


def _includes(text: str) -> list[str]:
    return list(filter(None, _INCLUDE.findall(text)))


class _RuleFile:
    """One file, with LF line ends and without the blocks that Passdown wrote."""

    def __init__(self, source: RuleSource, name: str) -> None:
        page = Document(name, source.read(name))
        for conflict in conflict_markers(page):
            raise InvalidError(conflict.message, conflict.hint, [conflict])
        self._page = marked.emptied(page.with_text(with_newline(page.text)))
        self._source, self._name, self._label = source, name, source.label(name)
        self._dialect, folder = source.place_of(name)
        self._written = _written_fields(self._page)
        self._fields = defaultdict(list, {bare_key(k): v for k, v in self._written.items()})
        self._description = _text(self._fields["description"])
        self._excluded = set(map(bare_key, _patterns(self._fields["excludeagent"])))
        self._doubts: list[str] = []
        glob_lines = [line for key in self._dialect.glob_keys for line in self._fields[key]]
        patterns = _patterns(glob_lines)
        self._mode = self._when(patterns)
        # `_reach` is the scope, and what else its client takes it to cover.
        is_folders = folder and self._mode == "always"
        self._scope = self._reach = [f"/{_escaped(folder)}/"] if is_folders else []
        if self._mode == "files":
            self._scope = _usable([_below(folder, pattern) for pattern in patterns], name)
            floated = [_below(folder, p) for each in patterns for p in _floated(each)]
            self._reach = floated if self._dialect.floats else self._scope

    def _word(self, key: str) -> str:
        return bare_key(_uncommented(" ".join(self._fields[key])))

    def _when(self, patterns: list[str]) -> Mode:
        """Tell when the client applies the file."""
        mode: Mode = "files" if patterns else self._dialect.default
        mode = "described" if mode == "manual" and self._description else mode
        for key in filter(self._word, _SWITCHES):
            if self._word(key) not in _MODES:
                why = f"`{key}: {_text(self._fields[key])}` does not say when it applies"
                raise invalid(self._name, 1, "bad-record", why)
            mode = _MODES[self._word(key)]
        is_everything = _EVERYTHING & {*patterns} and all(p[0] != "!" for p in patterns)
        if self._word("alwaysapply") in ("true", "yes") or (mode == "files" and is_everything):
            return "always"
        if mode == "files" and not patterns:
            self._doubts.append("it applies by file but names none, so it is recalled by its words")
            return "described"
        for key, lines in self._written.items():
            if not patterns and bare_key(key) in _GLOB_KEYS and _patterns(lines):
                self._doubts.append(f"its client does not read `{key}`, so that is no scope")
        return mode

    def rules(self) -> list[Rule]:
        source, name = self._source, self._name
        if self._excluded - {_REVIEWER}:
            source.skip(name, 1, "review", "`excludeAgent` keeps it from coding agents")
            return []
        self._name_includes()
        for doubt in self._doubts:
            source.notice(f"{self._label}: {doubt}.")
        is_only_ours = re.fullmatch(r"(\s*+<!--\s*+-->)++\s*", self._page.text)
        if not (found := list(self._split())) and not (source.is_folder and is_only_ours):
            source.skip(name, 1, "empty", "it holds no rules of its own")
        return found

    def _name_includes(self) -> None:
        """Say which of the project's pages the file brings in, as those are not imported too."""
        source, folder = self._source, posixpath.dirname(self._label)
        for target in _includes(self._page.body) if source.in_repository is not None else ():
            path = posixpath.normpath(posixpath.join(folder, target))
            is_read = path in map(source.label, source.files())
            if path.endswith(_ENDINGS) and source.store.tree.is_file(path) and not is_read:
                command = import_command(path)
                source.notice(f"{self._label} brings in {path}. To import that too: {command}")

    def _split(self) -> Iterator[Rule]:
        page, dialect, file = self._page, self._dialect, self._source.stored_name(self._name)
        may_cut = dialect.has_hooks and self._source.in_repository is not None and not self._doubts
        may_cut = may_cut and (not dialect.is_reviewers or _REVIEWER in self._excluded)
        has_header = self._written or not page.text.removesuffix(page.body).strip("- \n")
        pieces = split("\n" * (page.body_line - 1) + page.body if has_header else page.text)
        subject = PurePosixPath(self._label).stem.removesuffix(".instructions")
        if self._mode == "always":
            is_short = sum(len(piece.text) for piece in pieces) <= _MOST_PINNED
            may_cut = may_cut and (is_short or not self._scope)  # a file hook tells only so much
            for piece in pieces:
                headings = piece.headings if page.title else [subject, *piece.headings]
                rule = self._rule(_title(headings), piece)
                rule.fields |= {"pinned": True} if is_short and not self._scope else {}
                lines = range(piece.lines.start + 1, piece.lines.stop + 1)
                rule.passages.append(Passage(file, lines, may_cut and not _includes(piece.text)))
                yield rule
        elif pieces or page.sections:
            rule = self._rule(self._description or page.title or subject, None)
            rule.fields |= {"when": [self._description]} if self._description else {}
            rule.passages.append(Passage(file, None, may_cut and not _includes(page.body)))
            yield rule

    def _rule(self, title: str, piece: Piece | None) -> Rule:
        body = piece.text if piece else trim(self._page.body)
        if piece and len(piece.parts) == 2 and not piece.parts[0]:
            body = markdown.item_text(body)
        # Copies of a whole file differ in their descriptions, as each client has its own fields.
        identity = [body, title if piece else "", *sorted(self._scope), str(self._mode == "manual")]
        glob_keys = self._dialect.glob_keys if self._mode == "files" else ()
        known = ("description", "alwaysapply", *_SWITCHES, *glob_keys)
        unknown = (key for key in self._written if bare_key(key) not in known)
        others = {key: "\n".join(self._written[key]) for key in unknown if self._written[key]}
        return Rule(
            file=self._name,
            line=piece.line + 1 if piece else 1,
            title=title,
            name=body[:200] if piece else title,
            body=body,
            type="rule",
            status="draft" if self._mode == "manual" else "",
            fields={"scope": self._reach} if self._scope else {},
            origin={"rule": fingerprint("\0".join(identity))}
            | ({} if piece else {"whole": True})
            | ({"fields": others} if others else {}),
            passages=[],
            plain_scope=self._scope,
            is_always=self._mode == "always" and not self._scope,
        )


@partial(Format, "rules", "rule files", ("",), (), lambda source: narrowed(source).recognised())
def rule_files(given: Source) -> Iterator[Rule]:
    source, found = narrowed(given), list[Rule]()
    for name in source.files():
        with source.skipping(name):
            found += _RuleFile(source, name).rules()
            source.was_read.add(source.stored_name(name))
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
    return iter(rules.values())
