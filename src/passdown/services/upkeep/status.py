"""`status`: where things stand, and what awaits a person, each with its command."""

from collections.abc import Iterator
from dataclasses import dataclass

from passdown.formats.text import count, one_line
from passdown.services.merge.sync import unpushed
from passdown.store import roles
from passdown.store.findings import Topic
from passdown.store.store import Store

_MOST_ITEMS = 3


@dataclass
class Status:
    """`standing` needs nobody; each of `waiting` does. A topic has only its first few items."""

    branch: str
    standing: list[Topic]
    waiting: list[Topic]
    notices: list[str]


def status(store: Store) -> Status:
    topics = [topic for topic in _topics(store) if topic.total]
    for topic in topics:
        topic.items, topic.ids = topic.items[:_MOST_ITEMS], topic.ids[:_MOST_ITEMS]
        topic.command = f"{topic.command} {store.context.option}".strip()
    standing, waiting = ([t for t in topics if t.waits == waits] for waits in (False, True))
    return Status(store.git.branch(), standing, waiting, list(dict.fromkeys(store.notices)))


def _topics(store: Store) -> Iterator[Topic]:
    problems = store.index.problems()
    conflicts = [problem.path for problem in problems if problem.code == "conflict"]
    unread = [str(problem) for problem in problems if problem.code != "conflict"]
    yield Topic.of("conflicts", "Files in conflict", conflicts, "passdown resolve")
    yield Topic.of("unreadable", "Files that cannot be read", unread, "passdown check")
    for topics in roles.topics.each(store):
        with store.noting():
            yield from list(topics(store))
    title = "Team stores that are not fetched, or broken"
    yield Topic.of("unfetched", title, store.unread_teams, "passdown sync")
    for team in (each for each in store.stores if each.is_team):
        with store.noting():
            yield from _of_team(team)
    if store.git.head() and (changed := list(filter(store.owner_of, store.git.uncommitted("")))):
        title = f"Not committed: {count(len(changed), 'memory file')}"
        yield Topic("uncommitted", title, len(changed), [], [], "passdown review", waits=False)


def _of_team(team: Store) -> Iterator[Topic]:
    ago = f"{count(team.age, 'day')} ago" if team.age else "within a day"
    ahead = f", with {count(n, 'commit')} to push" if (n := unpushed(team.git)) else ""
    title = f"Team store {team.name}: fetched {ago}{ahead}"
    yield Topic("store", title, 1, [], [], "passdown sync", waits=False)
    pending = team.index.with_key("request", "pending") if team.is_attached else []
    items = [f"{one_line(fact.title, 60)} [{fact.id}]" for fact in pending]
    title, command = f"Facts that wait in {team.name}", f"passdown approve {team.context.option}"
    yield Topic.of("store-pending", title, items, command, [fact.id for fact in pending])
