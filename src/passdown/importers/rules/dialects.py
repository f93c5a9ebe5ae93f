"""Find each client's rule files, and read from their front matter when a rule applies.

That front matter is `key: value` lines, and often no YAML.
"""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from passdown.formats.document import Document
from passdown.formats.problems import invalid
from passdown.formats.text import bare_key, one_line, split_lines
from passdown.importers.source import Source, readable
from passdown.services.recall.client_rule_files import OUTSIDE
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


def _match(path: str) -> tuple[Dialect, int] | None:
    """Give the dialect of the file at this path, and how many of the path's last names show it."""
    for dialect in _DIALECTS:
        if found := re.search(rf"(?:^|/)({dialect.path})$", path):
            return dialect, found[1].count("/") + 1
    return None


class RuleSource(Source):
    """A source narrowed to its rule files, which mostly lie in hidden folders."""

    @cached_property
    def was_read(self) -> set[str]:
        """Return the stored names of the files whose rules have all been read."""
        return set()

    def has(self, name: str) -> bool:
        return os.path.lexists(os.path.join(self.folder, name))

    def _found(self, name: str) -> tuple[Dialect, int] | None:
        return _match(os.path.join(self.folder, name).replace(os.sep, "/"))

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

    def dialect(self, name: str) -> Dialect:
        """Return the file's dialect. Out of its usual place, any client's fields are understood."""
        if found := self._found(name):
            return found[0]
        return Dialect("", _GLOB_KEYS, "manual" if name.endswith(_ATTACHED) else "always")

    def governed(self, name: str) -> str:
        """Return the folder that the file's rules are about. It is empty for the whole project."""
        found = self._found(name)
        steps = join(self.in_repository or "", name).split("/")
        return readable("/".join(steps[: -found[1]])) if found else ""

    def stored_name(self, name: str) -> str:
        """Give the file's name in `origin.files`, where one from outside must not pass for ours."""
        return (OUTSIDE if self.in_repository is None else "") + self.label(name)


def narrowed(source: Source) -> RuleSource:
    if isinstance(source, RuleSource):
        return source
    return RuleSource(source.store, source.location, source.shown)


class Header(NamedTuple):
    mode: Mode
    scope: list[str]
    reach: list[str]  # the scope, and what else its client takes it to cover
    excluded: set[str]  # the Copilot agents that it is kept from
    description: str
    others: dict[str, str]  # the fields that mean nothing here, as they were written
    doubts: list[str]


def written_fields(page: Document) -> dict[str, list[str]]:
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


def read_header(page: Document, dialect: Dialect, folder: str) -> Header:
    written = written_fields(page)
    fields = {bare_key(key): lines for key, lines in written.items()}

    def word(key: str) -> str:
        return bare_key(_uncommented(" ".join(fields.get(key, []))))

    patterns = _patterns([line for key in dialect.glob_keys for line in fields.get(key, [])])
    description, doubts = _text(fields.get("description", [])), []
    mode: Mode = "files" if patterns else dialect.default
    mode = "described" if mode == "manual" and description else mode
    for key in filter(word, _SWITCHES):
        if word(key) not in _MODES:
            why = f"`{key}: {_text(fields[key])}` does not say when it applies"
            raise invalid(page.path, 1, "bad-record", why)
        mode = _MODES[word(key)]
    if word("alwaysapply") in ("true", "yes"):
        mode = "always"
    elif mode == "files" and not patterns:
        mode = "described"
        doubts.append("it applies by file but names none, so it is recalled by its words")
    elif mode == "files" and _EVERYTHING & {*patterns} and all(p[0] != "!" for p in patterns):
        mode = "always"
    elif not patterns and (foreign := [key for key in written if bare_key(key) in _GLOB_KEYS]):
        ignored = [key for key in foreign if _patterns(written[key])]
        doubts += [f"its client does not read `{key}`, so that is no scope" for key in ignored]
    if mode == "files":
        scope = _usable([_below(folder, pattern) for pattern in patterns], page.path)
        reach = [_below(folder, p) for each in patterns for p in _floated(each)]
    else:
        scope = reach = [f"/{_escaped(folder)}/"] if folder and mode == "always" else []
    known = ("description", "alwaysapply", *_SWITCHES, *(dialect.glob_keys * (mode == "files")))
    others = {k: "\n".join(v) for k, v in written.items() if v and bare_key(k) not in known}
    excluded = set(map(bare_key, _patterns(fields.get("excludeagent", []))))
    reach = reach if dialect.floats else scope
    return Header(mode, scope, reach, excluded, description, others, doubts)
