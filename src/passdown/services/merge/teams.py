"""`attach` and `detach`: which team stores a project reads."""

from dataclasses import dataclass

from passdown.formats.problems import ConflictError, InvalidError, UsageError
from passdown.formats.text import command_line, count
from passdown.services.merge.sync import Exchange, live_facts, unpushed
from passdown.store.change import WriteOptions, Written
from passdown.store.store import Store
from passdown.worktree.settings import FILE, STORES_KEY


@dataclass(frozen=True, kw_only=True)
class Attached(Written):
    """`id` is the store's name, and `facts` counts its live facts."""

    facts: int


def attach(store: Store, url: str, name: str, options: WriteOptions) -> Attached:
    if store.name:
        raise UsageError("only a project attaches a store", "Leave out --global and --store.")
    team = store.context.as_team(name, url, store.context.start)

    def write(options: WriteOptions, facts: int = 0) -> Attached:
        with store.change(f"Attach {name}", options) as change:
            change.put_settings(
                {} if _has(store, name, team.url) else {f"{STORES_KEY}.{name}": team.url}
            )
        return Attached(**change.outcome(name, FILE), facts=facts)

    trial = write(options | {"dry_run": True})  # what is refused is not fetched first
    if options.get("dry_run"):
        return trial
    store.refuse_if_read_only()
    store.notices += Exchange(team, store.git).run(pushes=False).notices
    return write(options, len(live_facts(Store(team))))


def _has(store: Store, name: str, url: str) -> bool:
    """Tell whether the project has this very store. Refuse a name or address in use."""
    twin = next((team.name for team in store.teams if team.url == url), "")
    if twin != name and (taken := twin or name) in store.settings.stores:
        message = f"it is attached already, as {twin}" if twin else f"the name {name} is taken"
        raise ConflictError(message, f"To end that: {command_line('passdown detach', taken)}")
    return bool(twin)


def detach(store: Store, name: str, options: WriteOptions) -> Written:
    if name not in store.settings.stores:
        store.team(name)  # which refuses it
    with store.change(f"Detach {name}", options) as change:
        for team in (each for each in store.stores[1:] if each.name == name):
            binding = (
                f for f in live_facts(team).values() if f.keys["fact"] or f.fields.get("block")
            )
            if store.context.is_agent and any(binding):
                message = f"{name} has pins or blocks, so detaching it needs a person"
                raise InvalidError(message, "Ask a person. Nothing was written.")
            if ahead := unpushed(team.git):
                change.notices.append(
                    f"It has {count(ahead, 'commit')} to push, kept in {team.tree.root}. "
                    "To send them, attach it again and run `passdown sync`."
                )
        change.put_settings({f"{STORES_KEY}.{name}": None})
    return change.written(name, FILE)
