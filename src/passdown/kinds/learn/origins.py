"""Tell from an origin's words whether its numbers may reach a table."""

import re
from difflib import get_close_matches

from passdown.kinds.learn.layout import MACRO_BIAS, RECIPE_MACROS, Layout
from passdown.kinds.learn.runs import Entry

_NUTRITION = re.compile(r"(macro|nutri)\w*|calories?|kcal")
_RECIPE = re.compile(r"(recipe|variant|block|placeholder)s?|dish|local|baseline|own|frontmatter")
_AUTHORITY = re.compile(r"usda|fdc|fooddata|cofid|ciqual|nccdb|lab|laboratory|manufacturer")
# A recipe may have these too, so they count only where none is named.
_REFERENCE = re.compile(r"measured|published|(label|reference|database|package)s?|https?")
_DENIAL = re.compile(r"(?i)\b(no(?!\.? ?\d)|not|never|without|unverified|pending|\w+n['’]t)\b")


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text).casefold())


def _plain(origin: str) -> str:
    return "".join(words_of(origin))


def _has(pattern: re.Pattern[str], text: str) -> bool:
    return any(map(pattern.fullmatch, words_of(text)))


def _names_outside_source(origin: str) -> bool:
    both = f"{origin} {origin.casefold()}"  # `FoodData` is one word, and `UsdaTable` two
    named = _has(_AUTHORITY, both) or (_has(_REFERENCE, both) and not _has(_RECIPE, origin))
    return named and not _DENIAL.search(origin.replace("_", " "))


def _names_recipe_macros(text: str) -> bool:
    return _has(_RECIPE, text) and _has(_NUTRITION, text)


def is_listed(layout: Layout, origin: str) -> bool:
    return _plain(origin) in map(_plain, layout.noted_origins)


def is_only_noted(layout: Layout, entry: Entry) -> bool:
    """Whether the entry's origin is a noted one, or its numbers may be a recipe's macros."""
    origin = entry.get("origin", "")
    if is_listed(layout, origin):
        return True
    if not is_listed(layout, RECIPE_MACROS):
        return False
    if _names_recipe_macros(origin):
        return True
    of_macros = entry["table"] == MACRO_BIAS or bool({"macro", "macros"} & set(words_of(origin)))
    in_doubt = of_macros or _names_recipe_macros(entry.get("note", ""))
    return in_doubt and not _names_outside_source(origin)


def near_miss(layout: Layout, origin: str) -> str | None:
    """The noted origin that this one is probably meant to be."""
    for known in layout.noted_origins:
        spelling, typed = "_".join(words_of(known)), "_".join(words_of(origin))
        if spelling in typed or get_close_matches(typed, [spelling], 1, 0.8):
            return known
    return None
