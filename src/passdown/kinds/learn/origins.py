"""Tell from an origin's words whether its numbers may reach a table."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from passdown.kinds.learn.layout import MACRO_BIAS, RECIPE_MACROS, Layout
from passdown.kinds.learn.runs import Entry

_NUTRITION = re.compile(r"(macro|nutri)\w*|calories?|kcal")
_RECIPE = re.compile(r"(recipe|variant|block|placeholder)s?|dish|local|baseline|own|frontmatter")
_OUTSIDE = re.compile(
    r"usda|fdc|fooddata|cofid|ciqual|nccdb|lab|laboratory|measured|published|manufacturer"
    r"|(label|reference|database|package)s?|https?"
)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).casefold())


def _plain(origin: str) -> str:
    return "".join(words_of(origin))


def _has(pattern: re.Pattern[str], text: str) -> bool:
    return any(map(pattern.fullmatch, words_of(text)))


def _names_outside_source(origin: str) -> bool:
    return _has(_OUTSIDE, origin) or _has(_OUTSIDE, origin.casefold())


def is_listed(layout: Layout, origin: str) -> bool:
    return _plain(origin) in map(_plain, layout.noted_origins)


def is_only_noted(layout: Layout, entry: Entry) -> bool:
    """Whether the entry's origin is a noted one, or a recipe's macros in other words."""
    origin = entry.get("origin", "")
    if is_listed(layout, origin):
        return True
    if not is_listed(layout, RECIPE_MACROS):
        return False
    of_recipe, outside = _has(_RECIPE, origin), _names_outside_source(origin)
    if of_recipe and _has(_NUTRITION, origin):
        return True
    of_macros = not {"macro", "macros"}.isdisjoint(words_of(origin))
    return not outside and (of_macros or (of_recipe and entry["table"] == MACRO_BIAS))


def near_miss(layout: Layout, origin: str) -> str | None:
    """The noted origin that this one is probably meant to be."""
    for known in layout.noted_origins:
        spelling, typed = "_".join(words_of(known)), "_".join(words_of(origin))
        if spelling in typed or get_close_matches(typed, [spelling], 1, 0.8):
            return known
    return None


def doubts(layout: Layout, steps: list[Entry]) -> Iterator[str]:
    """Warn of each step that may yet come from a recipe's macros."""
    for step in steps if is_listed(layout, RECIPE_MACROS) else ():
        note, origin = step.get("note", ""), step.get("origin", "")
        hinted = _has(_RECIPE, note) and _has(_NUTRITION, note)
        if (hinted or step["table"] == MACRO_BIAS) and not _names_outside_source(origin):
            yield (
                f"Warning: {step['table']} {step['id']} names no outside reference as its origin. "
                f"If it comes from a recipe, discard the run and give the origin `{RECIPE_MACROS}`."
            )
