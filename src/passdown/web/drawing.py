"""What every page is drawn with: the templates, the assets and the content security policy."""

import shlex
from functools import cache
from importlib import resources

import jinja2

from passdown.formats import secrets, times
from passdown.formats.text import count
from passdown.services.pages import display, prose
from passdown.services.pages.declare import Section
from passdown.web.features import actions, declared
from passdown.web.history import written
from passdown.web.lists import MOST_SHOWN

ASSETS = ("site.css", "site.js", "icon.svg")
EDIT_SCRIPT = "edit.js"
_REVIEW = Section(0, "Review", "What waits for a person, with enough to decide on.", {"review": ""})
_USAGE = Section(25, "Usage", "What reached the runs in this clone, in counts.", {"usage": ""})
_SEARCH = Section(0, "Search", "", {"search": "Search", "recall": "What an agent is told"})
_FINDING = {False: _SEARCH, True: _SEARCH._replace(tabs={"search": ""})}


def policy(sources: str = "'self'") -> str:
    """Return the content security policy: the site's own files, and nothing inline."""
    allowed = ("script-src", "style-src", "img-src", "connect-src", "base-uri", "form-action")
    return "; ".join(["default-src 'none'", *(f"{name} {sources}" for name in allowed)])


def _redacted(value: object) -> object:
    return secrets.redact(value) if type(value) is str else value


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
        finalize=_redacted if public else None,
    )
    spellers = ("ago", "day", "figure", "moment", "signed", "spelled", "tone", "words")
    found.filters |= {name: getattr(display, name) for name in spellers}
    found.filters |= {"counted": count, "plain": prose.gist, "quoted": shlex.quote}
    found.tests |= {"outside": prose.is_outside, "time": times.is_time}
    # A browser may give each local file an origin of its own, which `'self'` would not match.
    found.globals["policy"] = policy("'self' file:" if public else "'self'")
    every = features.values()
    own = [_REVIEW] if public else [_REVIEW, _USAGE]
    sections = sorted([*own, *(s for each in every for s in each.sections)], key=lambda s: s.order)
    found.globals |= {
        "sections": sections,
        "most_shown": MOST_SHOWN,
        "written": written,
        "actions": actions(),
        "editing": editing,
        "section_of": {name: each for each in (_FINDING[public], *sections) for name in each.tabs},
        "hidden_fields": [field for each in every for field in each.hidden_fields],
    }
    return found


def asset(name: str) -> str:
    return (resources.files("passdown.web") / "assets" / name).read_text("utf-8")
