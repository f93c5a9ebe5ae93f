"""What a person may do to facts with `view --edit`: each form, and the operation that it calls."""

from collections.abc import Sequence
from dataclasses import replace

from passdown.formats.problems import UsageError
from passdown.kinds.facts.api import Facts
from passdown.kinds.facts.reading import KIND, request_of
from passdown.services.api import Services
from passdown.services.pages.declare import ALONE, EACH, Action, Field, Form
from passdown.services.pages.item import Item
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
_ONE_A_LINE = "A list takes one item a line."


def _add(api: Api, _: Sequence[str], form: Form) -> Written:
    given = {name: value for name, value in form.now.items() if value}
    fields = {"lesson": given.pop("lesson")} if "lesson" in given else {}
    text, pin = given.pop("text", ""), given.pop("pinned", False)
    return Facts(api).remember(text, pin=pin, fields=fields, **given)


def _replace(api: Api, ids: Sequence[str], form: Form) -> Written:
    return Facts(api).remember(form.now["text"], title=form.now["title"], supersedes=ids)


def _edit(api: Api, ids: Sequence[str], form: Form) -> Written:
    changed = {name: value for name, value in form.now.items() if value != form.was[name]}
    if not (changed and form.now["text"]):
        raise UsageError("there is no change, or no text", "Change a field, or cancel.")
    text = changed.pop("text", None)
    kept = {name: value for name, value in changed.items() if value}
    return Services(api).edit(ids[0], text=text, set=kept, unset=[*changed.keys() - kept])


def _change_sources(api: Api, ids: Sequence[str], form: Form) -> Written:
    now, was = form.now["sources"], form.was["sources"]
    added, dropped = [s for s in now if s not in was], [s for s in was if s not in now]
    return Facts(api).verify(ids, sources=added, unwatch=dropped)


def _approve(api: Api, ids: Sequence[str], _: Form) -> Written:
    """Approve, and name the fact that changed, since a request to change one is then gone."""
    changed = request_of(Store(context_of(api)).find(ids[0], KIND).fields).get("of", ids[0])
    return replace(Facts(api).approve(ids), id=str(changed))


def _staleness(item: Item) -> str:
    return f"stays stale: {item.standing.gravest.reason}" if item.standing.doubt else ""


ACTIONS = (
    Action(
        "add", "Add a fact", "Added", _add, "remember TEXT --source FILE --when CUE --scope GLOB",
        ALONE, _NEW, _ONE_A_LINE,
    ),
    Action(
        "accept", "Accept", "Accepted", _add, takes=ALONE, fields=_NEW,
        about=f"Put it in your own words, and say what to do instead. {_ONE_A_LINE}",
    ),
    Action("approve", "Approve", "Approved", _approve, "approve"),
    Action(
        "reject", "Reject", "Rejected",
        lambda api, ids, form: Facts(api).reject(ids, reason=form.now["reason"]),
        "reject ID --reason TEXT",
        fields=[Field("reason", "Why is this turned down?", required=True)],
    ),
    Action(
        "verify", "Verify", "Verified", lambda api, ids, _: Facts(api).verify(ids), "verify",
        unmet=_staleness,
    ),
    Action(
        "replace", "Replace", "Replaced", _replace, "remember TEXT --supersedes", ALONE, _WORDING,
        "For what is no longer true. The new fact takes over its pin, cues, scope, guards and "
        "sources, as those are now.",
    ),
    Action(
        "edit", "Edit", "Edited", _edit, "edit ID --text TEXT --set KEY=VALUE", ALONE,
        (*_WORDING, *_REACH, *_SWITCHES), f"Reword it, or set when it is told. {_ONE_A_LINE}",
    ),
    Action(
        "sources", "Change sources", "Changed the sources of", _change_sources,
        "verify ID --source FILE --unwatch FILE", ALONE, [_SOURCES],
        f"This also verifies it against them. {_ONE_A_LINE}",
    ),
    Action(
        "retire", "Retire", "Retired",
        lambda api, ids, form: Facts(api).forget(ids[0], reason=form.now["reason"]),
        "forget ID --reason TEXT", EACH,
        [Field("reason", "Why does this no longer hold?", required=True)],
    ),
    Action(
        "restore", "Restore", "Restored", lambda api, ids, _: Facts(api).restore(ids[0]), "restore",
        EACH,
    ),
)  # fmt: skip
