"""What a person may do to facts with `view --edit`: each form, and the operation that it calls."""

from dataclasses import replace

from passdown.formats.problems import UsageError
from passdown.kinds.facts.api import Facts
from passdown.kinds.facts.reading import KIND, request_of
from passdown.services.api import Services
from passdown.services.pages.declare import Action, Field, Values
from passdown.services.pages.snapshot import Item
from passdown.store.change import Written
from passdown.store.operations.declare import Api, context_of
from passdown.store.store import Store

_WORDING = (
    Field("text", "Text", "text", required=True),
    Field("title", "Title", hint="By default, its first line"),
)
_SOURCES = Field("sources", "Sources", "lines", "A file, FILE#NAME or a URL")
_REACH = (
    Field("type", "Type", hint="Such as convention or gotcha"),
    Field("when", "Cues", "lines", "A goal or a symptom that calls for it"),
    Field("scope", "Scope", "lines", "src/pay/**"),
    Field("tags", "Tags", "lines"),
    Field("guard", "Commands to stop", "lines", "git push --force"),
    Field("guard_file", "Files not to edit", "lines", "gen/**"),
    Field("guard_text", "Text not to add", "lines"),
)
_SWITCHES = (
    Field("pinned", "Pin it: tell every run at its start", "switch"),
    Field("block", "Block such calls, and do not only pause them", "switch"),
)
_NEW = (*_WORDING, *_REACH, _SOURCES, *_SWITCHES, Field("lesson", "", "hidden"))
_NO_FIELDS = "---\n---\n"  # so that a text which starts like front matter stays text
_ONE_A_LINE = "A list takes one item a line."


def _add(api: Api, _: str, now: Values, __: Values) -> Written:
    given = {name: value for name, value in now.items() if value}
    fields = {"lesson": given.pop("lesson")} if "lesson" in given else {}
    text, pin = _NO_FIELDS + given.pop("text", ""), given.pop("pinned", False)
    return Facts(api).remember(text, pin=pin, fields=fields, **given)


def _edit(api: Api, id: str, now: Values, was: Values) -> Written:
    changed = {name: value for name, value in now.items() if value != was[name]}
    if not (changed and now["text"]):
        raise UsageError("there is no change, or no text", "Change a field, or cancel.")
    text = _NO_FIELDS + changed.pop("text") if "text" in changed else None
    kept = {name: value for name, value in changed.items() if value}
    return Services(api).edit(id, text=text, set=kept, unset=[*changed.keys() - kept])


def _change_sources(api: Api, id: str, now: Values, was: Values) -> Written:
    added = [each for each in now["sources"] if each not in was["sources"]]
    dropped = [each for each in was["sources"] if each not in now["sources"]]
    return Facts(api).verify(id, sources=added, unwatch=dropped)


def _approve(api: Api, id: str, *_: Values) -> Written:
    """Approve, and name the fact that changed, since a request to change one is then gone."""
    changed = request_of(Store(context_of(api)).find(id, KIND).fields).get("of", id)
    return replace(Facts(api).approve(id), id=str(changed))


def _staleness(item: Item) -> str:
    return f"stays stale: {item.standing.gravest.reason}" if item.standing.doubt else ""


ACTIONS = (
    Action("add", "Add a fact", "Added", _add, "remember TEXT --source FILE", _NEW, _ONE_A_LINE),
    Action(
        "accept", "Accept", "Accepted", _add, "", _NEW,
        f"Put it in your own words, and say what to do instead. {_ONE_A_LINE}",
    ),
    Action("approve", "Approve", "Approved", _approve, "approve", several=True),
    Action(
        "reject", "Reject", "Rejected", lambda api, id, now, _: Facts(api).reject(id, **now),
        "reject ID --reason TEXT", [Field("reason", "Why is this turned down?", required=True)],
        several=True,
    ),
    Action(
        "verify", "Verify", "Verified", lambda api, id, *_: Facts(api).verify(id), "verify",
        several=True, unmet=_staleness,
    ),
    Action(
        "replace", "Replace", "Replaced",
        lambda api, id, now, _: Facts(api).remember(_NO_FIELDS + now["text"], supersedes=id),
        "remember TEXT --supersedes", _WORDING[:1],  # the old title may say what is false
        "For what is no longer true. The new fact takes over its pin, cues, scope, guards and "
        "sources, as those are now.",
    ),
    Action(
        "edit", "Edit", "Edited", _edit, "edit ID --text TEXT --set KEY=VALUE",
        (*_WORDING, *_REACH, *_SWITCHES), f"Reword it, or set when it is told. {_ONE_A_LINE}",
    ),
    Action(
        "sources", "Change sources", "Changed the sources of", _change_sources,
        "verify ID --source FILE --unwatch FILE", [_SOURCES],
        f"This also verifies it against them. {_ONE_A_LINE}",
    ),
    Action(
        "retire", "Retire", "Retired", lambda api, id, now, _: Facts(api).forget(id, **now),
        "forget ID --reason TEXT",
        [Field("reason", "Why does this no longer hold?", required=True)], several=True,
    ),
    Action(
        "restore", "Restore", "Restored", lambda api, id, *_: Facts(api).restore(id), "restore",
        several=True,
    ),
)  # fmt: skip
