"""Turns what a release replied into a promise, and checks a later reply against it.

In a promise, `*` is any text, and `<int>` and `<float>` are any number of that type. A reply may
gain keys. A list keeps its items, in any order, and gains more only if it ends in `...` or is
named in `_GROWING`.
"""

import re
from pathlib import Path

_MORE = "..."
_GROWING = {"paths", "problems", "labels", "notices", "warnings", "files"}
_WORDING = {"message", "hint", "snippet", "diff", "reason", "detail"}
# Ranking, and sizes and positions that follow from wording or layout.
_ANY_NUMBER = {"score", "bytes", "size", "line", "pages", "length"}
_MADE_UP = re.compile(
    r"^(?:[A-Z]:)?[/\\].*[/\\].*"  # an absolute path
    r"|(?<=brief_).+|(?<=briefs/).+|(?<=act:).+"
    r"|(?!2099)\d{4}-\d\d-\d\d(?:[T ][\d:.]+(?:Z|\+00:00)?)?"
    r"|(?<![a-z\d])(?:[a-f\d]{6,}|\d{8}T\d+Z?)(?![a-z\d])"
)
_SCRIPTS = [Path(__file__).with_name("tour.py"), *Path(__file__).parent.glob("*_script.py")]
_TYPED = "".join(file.read_text("utf-8") for file in _SCRIPTS)


def promise(value, key=""):
    """Keep a reply's meaning, and leave out wording, times and made-up ids."""
    if isinstance(value, dict):
        return {name: promise(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [promise(item, key) for item in _examples(value, key)]
    if isinstance(value, str):
        if (words := value.strip()) and words in _TYPED and key not in _WORDING:
            return value if value == words else f"*{words}*"
        return "*" if key in _WORDING or re.search(r"\s", value) else _MADE_UP.sub("*", value)
    if key in _ANY_NUMBER and type(value) in (int, float):
        return f"<{type(value).__name__}>"
    return value


def _examples(items, key):
    """The items worth promising: not those that ranking or wording chose, nor many of a kind."""
    if key == "notices" or not items:
        return []
    if key == "results":
        return [items[0], _MORE]
    if key == "omitted":
        return [{"part": "*", "items": "<int>", "command": "*"}, _MORE]
    if len(items) > 8 and isinstance(items[0], dict):
        return [*{item.get("kind"): item for item in items}.values(), _MORE]
    return items


def breaches(promised, seen, where=""):
    """Yield a sentence for each thing that `seen` drops, retypes or changes."""
    if isinstance(promised, dict) and isinstance(seen, dict):
        for key, item in promised.items():
            if key in seen:
                yield from breaches(item, seen[key], f"{where} > {key}")
            else:
                yield f"{where} > {key}: gone"
    elif isinstance(promised, list) and isinstance(seen, list):
        may_grow = _MORE in promised or where.rpartition(" > ")[2] in _GROWING
        if len(seen) > len(promised) and not may_grow:
            yield f"{where}: {len(promised)} items became {len(seen)}"
        yield from _missing_items([i for i in promised if i != _MORE], list(seen), where)
    elif not _fits(promised, seen):
        yield f"{where}: {promised!r} became {seen!r}"


def _missing_items(promised, unmatched, where):
    for item in promised:
        if not unmatched:
            yield f"{where}: {item!r} is gone"
            continue
        attempts = [list(breaches(item, other, where)) for other in unmatched]
        nearest = min(attempts, key=len)
        if not nearest:
            del unmatched[attempts.index(nearest)]
        yield from nearest


def _fits(promised, seen):
    if promised in ("<int>", "<float>"):
        return promised == f"<{type(seen).__name__}>"
    if isinstance(promised, str) and isinstance(seen, str):
        return re.fullmatch(".*".join(map(re.escape, promised.split("*"))), seen, re.S)
    return type(promised) is type(seen) and promised == seen
