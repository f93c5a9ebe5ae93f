"""When a rule applies, by its front matter. That is `key: value` lines, and often no YAML."""

import re
from typing import NamedTuple

from passdown.formats.document import Document
from passdown.formats.problems import invalid
from passdown.formats.text import bare_key, one_line, split_lines
from passdown.importers.rules.finding import GLOB_KEYS, Dialect, Mode
from passdown.store.index import globs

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


class Header(NamedTuple):
    mode: Mode
    scope: list[str]
    reach: list[str]  # the scope, and what else its client takes it to cover
    excluded: set[str]  # the Copilot agents that it is kept from
    description: str
    others: dict[str, str]  # the fields that mean nothing here, as they were written
    doubts: list[str]


def written_fields(page: Document) -> dict[str, list[str]]:
    """The lines of each field's value. There are none if the file merely starts with a rule."""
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
    """The globs in a list of any spelling: bare or quoted, with commas, dashes or brackets."""
    text = ",".join(re.sub(r"^(-(\s+|$)|[|>][+-]?$)", "", _uncommented(line)) for line in lines)
    text = text.strip(",").strip(_QUOTES)
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    found = (pattern.strip(_QUOTES + " ") for pattern in globs.split(text))
    spaceless = (re.sub(r",\s+", ",", pattern) for pattern in found)  # within braces
    return [pattern for pattern in dict.fromkeys(spaceless) if pattern not in ("", "null", "~")]


def _below(folder: str, pattern: str) -> str:
    """A pattern of a rule file that governs a folder, as it reads from the root."""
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


def read(page: Document, dialect: Dialect, folder: str) -> Header:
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
    elif not patterns and (foreign := [key for key in written if bare_key(key) in GLOB_KEYS]):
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
