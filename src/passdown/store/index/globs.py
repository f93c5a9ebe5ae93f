"""Say where a record applies. Git's patterns are translated once, so that a hook need not."""

import re
from collections.abc import Iterable, Iterator

_WILD = re.compile(r"[*?\[\\]")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MOST_STARS = 8  # more could make a match take very long
_MOST_CHOICES = 64
_MOST_NAMES, _MOST_SEARCHED = 50, 20_000  # characters
# These stay text, since a hook seldom needs them compiled.
# In a translated pattern: a star, and what must follow it before the next one in that name.
_BETWEEN_STARS = r"\[\^/\]\*((?:\\.|\[\^?\]?[^\]]*\]|[^/(\\\[])*?)(?=\[\^/\]\*)"
_FILE_LIKE = r"\w/|\.[A-Za-z]|^[A-Z]\w*file$"

Rule = tuple[str, str]  # a pattern and its regular expression


def split(text: str) -> list[str]:
    """Split a text into patterns at its commas, other than those within braces."""
    return [found for part in re.findall(r"(?:\{[^{}]*\}|[^,])+", text) if (found := part.strip())]


def _choices(pattern: str) -> list[str]:
    """Expand `*.{ts,tsx}`. Git does not, but rule files and people write it."""
    found = [pattern]
    while len(found) <= _MOST_CHOICES and (brace := _BRACES.search(found[0])):
        first = found.pop(0)
        found += [first[: brace.start()] + c + first[brace.end() :] for c in brace[1].split(",")]
    return found


def translate(pattern: str) -> Iterator[Rule]:
    """Yield the pattern's rules. Raises ValueError for one that cannot be used."""
    import pathspec

    choices = _choices(re.sub(r"^(!?)\./", r"\1/", pattern))
    stars = max(len(re.findall(r"\*+", choice)) for choice in choices)
    if len(choices) > _MOST_CHOICES or stars > _MOST_STARS:
        raise ValueError("it has too many wildcards")
    for choice in choices:
        # Git's `api/*` takes whole subfolders, where pathspec's stops at direct children.
        deep = choice + "*" if choice.endswith("/*") else choice
        try:
            regex = getattr(pathspec.lookup_pattern("gitignore")(deep), "regex", None)
        except (ValueError, re.error):
            regex = None
        if regex is None or ".." in choice.split("/"):
            raise ValueError("git would not take it as a pattern")
        # A star takes the shortest run that serves and never tries another, as in `fnmatch`.
        yield choice, re.sub(_BETWEEN_STARS, r"(?>[^/]*?\1)", regex.pattern)


def names_in(text: str) -> list[str]:
    """List the words of a text that may be a file's path, or its end. Backticks allow spaces."""
    text = text[:_MOST_SEARCHED].replace("\\", "/")
    # Most texts and words name none. Leaving them out first takes a quarter off the first index.
    if not ("/" in text or "file" in text or re.search(r"\.\S", text)):
        return []
    likely = " ".join([w for w in text.split() if "/" in w or "file" in w or "." in w[:-1]])
    words = re.findall(r"[\w@+./-]+", likely) + re.findall(r"`(.{1,200}?)`", text)
    names = (word.rstrip(".").lstrip("@").removeprefix("./") for word in words)
    return list(filter(re.compile(_FILE_LIKE).search, dict.fromkeys(names)))[:_MOST_NAMES]


def endings(path: str) -> list[str]:
    """List the names that a text may have for a path: `a/b.py` and `b.py`."""
    steps = path.split("/")
    return ["/".join(steps[n:]) for n in range(len(steps))]


def fixed_folder(pattern: str) -> str:
    """Return the path that everything matched by the pattern lies in or is. Empty for any."""
    if "/" not in pattern.rstrip("/"):
        return ""
    steps = pattern.strip("/").split("/")
    return "/".join(steps[: next((n for n, s in enumerate(steps) if _WILD.search(s)), None)])


def keys(rules: Iterable[Rule]) -> list[str]:
    """Values for `Record.keys["scope"]`. Each starts with its folder, which a lookup goes by."""
    return [f"{fixed_folder(p)}\n{p}\n{regex}" for p, regex in rules if not p.startswith("!")]


def applies(rules: Iterable[Rule], path: str) -> bool:
    """Tell whether the last rule that matches the path includes it."""
    matching = [pattern for pattern, regex in rules if re.search(regex, path)]
    return bool(matching) and not matching[-1].startswith("!")


def closeness(pattern: str, path: str) -> tuple[int, int]:
    """Rank a matching pattern by its folder's depth, then by its other letters."""
    if pattern.lstrip("/") == path:
        return path.count("/") + 2, 0
    folder = fixed_folder(pattern)
    letters = sum(map(str.isalnum, pattern.lstrip("/")[len(folder) :]))
    return folder.count("/") + 1 if folder else 0, letters
