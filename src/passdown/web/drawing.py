"""What the site is drawn with: its templates and assets, and the pages that features declare."""

import shlex
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources

import jinja2

from passdown.formats import secrets, times
from passdown.formats.text import count
from passdown.memory import Memory
from passdown.services.pages import display
from passdown.services.pages.declare import Action, Field, List, Pages, Section, by_tag
from passdown.services.pages.snapshot import Item
from passdown.store.operations.features import Installed, installed
from passdown.web.lists import MOST_SHOWN
from passdown.web.own_pages import written

ASSETS = ("site.css", "site.js", "icon.svg")
EDIT_SCRIPT = "edit.js"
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
_REVIEW = Section(0, "Review", "What waits for a person, with enough to decide on.", {"review": ""})
_USAGE = Section(25, "Usage", "What reached the runs in this clone, in counts.", {"usage": ""})
_SEARCH = Section(0, "Search", "", {"search": "Search", "recall": "What an agent is told"})
_FINDING = {False: _SEARCH, True: _SEARCH._replace(tabs={"search": ""})}


def policy(sources: str = "'self'") -> str:
    """Return the content security policy: the site's own files, and nothing inline."""
    allowed = ("script-src", "style-src", "img-src", "connect-src", "base-uri", "form-action")
    return "; ".join(["default-src 'none'", *(f"{name} {sources}" for name in allowed)])


@cache
def environment(public: bool, editing: bool = False) -> jinja2.Environment:
    features = declared()[0]
    folders = {each.name: jinja2.FileSystemLoader(f"{each.folder}/templates") for each in features}
    loaders = [jinja2.PackageLoader("passdown.web"), jinja2.PrefixLoader(folders)]
    found = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: secrets.redact(value) if public and type(value) is str else value,
    )
    spellers = ("ago", "day", "figure", "moment", "signed", "spelled", "tone", "words")
    found.filters |= {name: getattr(display, name) for name in spellers}
    found.filters |= {"counted": count, "plain": display.gist, "quoted": shlex.quote}
    found.tests |= {"outside": display.is_outside, "time": times.is_time}
    # A browser may give each local file an origin of its own, which `'self'` would not match.
    found.globals["policy"] = policy("'self' file:" if public else "'self'")
    own = [_REVIEW] if public else [_REVIEW, _USAGE]
    sections = [*own, *(section for each in features.values() for section in each.sections)]
    sections.sort(key=lambda section: section.order)
    found.globals |= {
        "sections": sections,
        "most_shown": MOST_SHOWN,
        "written": written,
        "actions": actions(),
        "editing": editing,
        "section_of": {name: each for each in (_FINDING[public], *sections) for name in each.tabs},
    }
    return found


def asset(name: str) -> str:
    return (resources.files("passdown.web") / "assets" / name).read_text("utf-8")


@cache
def declared() -> tuple[Mapping[Installed, type[Pages]], Sequence[tuple[Installed, Exception]]]:
    """Return each feature's pages in the navigation's order, and those that failed to load."""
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
    every = {each: found.get(each) or _plain(each, taken) for each in installed()[0]}
    return dict(sorted(every.items(), key=lambda pair: [s.order for s in pair[1].sections])), broken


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
            name, title = f"{kind.name}s", display.words(f"{kind.name}s").capitalize()
            name += ".list" * (name in taken)
            facets = {"state": lambda item: item.labels, "tag": by_tag}
            lists.append(List(name, title, [kind.name], facets, "They will be listed here."))
            sections.append(Section(feature.manifest.order, title, "", {name: ""}))
    return type("PlainPages", (Pages,), {"lists": lists, "sections": sections})
