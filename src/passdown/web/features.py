"""Collect the pages that the installed features declare, and make plain ones for the rest."""

from collections.abc import Mapping, Sequence
from functools import cache

from passdown.memory import Memory
from passdown.services.pages.declare import Action, Field, List, Pages, Section, by_tag
from passdown.services.pages.display import words
from passdown.services.pages.item import Item
from passdown.store.operations.features import Installed, installed

_OWN_PAGES = ("problems", "usage", "writes")
_OWN_ACTIONS = (
    Action(
        "dismiss", "Dismiss", "Dismissed",
        lambda api, key, *_: Memory(api).dismiss(key), several=True,
    ),
    Action(
        "decline", "Dismiss", "Dismissed",
        lambda api, key, *_: Memory(api).suggest(dismiss=key), several=True,
    ),
    Action(
        "import", "Import", "Imported:",
        lambda api, _, now, __: Memory(api).import_(now["path"], format=now["format"] or None),
        fields=[Field("path", "File or folder", required=True), Field("format", "", "hidden")],
    ),
)  # fmt: skip


@cache
def declared() -> tuple[Mapping[Installed, type[Pages]], Sequence[tuple[Installed, Exception]]]:
    """Return each feature's pages, and the features whose `pages` module failed to load."""
    found: dict[Installed, type[Pages]] = {}
    broken = []
    for feature in installed()[0]:
        try:
            if module := feature.module("pages"):
                if not issubclass(module.PAGES, Pages):
                    raise TypeError("PAGES is not a subclass of Pages")
                found[feature] = module.PAGES
        except Exception as fault:
            broken.append((feature, fault))
    taken = {*_OWN_PAGES, *(n for p in found.values() for s in p.sections for n in s.tabs)}
    return {each: found.get(each) or _plain(each, taken) for each in installed()[0]}, broken


def actions() -> dict[str, Action]:
    own = (action for each in declared()[0].values() for action in each.actions)
    return {action.name: action for action in (*own, *_OWN_ACTIONS)}


def item_class(kind: str) -> type[Item]:
    return next((each.items[kind] for each in declared()[0].values() if kind in each.items), Item)


def _plain(feature: Installed, taken: set[str]) -> type[Pages]:
    """Make pages with a list and a navigation entry for each kind that declares none."""
    lists, sections = [], []
    for kind in feature.manifest.kinds:
        if kind.is_memory and kind.export_name and not kind.bookkeeping:
            name, title = f"{kind.name}s", words(f"{kind.name}s").capitalize()
            name += ".list" * (name in taken)
            facets = {"state": lambda item: item.labels, "tag": by_tag}
            lists.append(List(name, title, [kind.name], facets, "They will be listed here."))
            sections.append(Section(feature.manifest.order, title, "", {name: ""}))
    return type("PlainPages", (Pages,), {"lists": lists, "sections": sections})
