"""What needs attention: `status` says what awaits a person, and `tidy` what is worth a look."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from passdown.formats.limits import check_page, page
from passdown.formats.problems import NotFoundError, UsageError
from passdown.formats.text import count, one_line
from passdown.services.merge.sync import unpushed
from passdown.store import roles, waivers
from passdown.store.change import Change, WriteOptions, Written
from passdown.store.findings import Finding, Topic
from passdown.store.kind import Kind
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


@dataclass(frozen=True, kw_only=True)
class Tidied(Written):
    """One page of the findings that remain, and those that this call `fixed` or `dismissed`."""

    findings: list[Finding] = field(default_factory=list)
    total: int
    next_offset: int | None = None
    fixed: list[Finding] = field(default_factory=list)
    dismissed: list[Finding] = field(default_factory=list)


def _found(store: Store) -> Iterator[tuple[Kind, Finding]]:
    for kind in store.kinds:
        if find := roles.FINDINGS.of(kind):
            with store.noting():
                yield from [(kind, finding) for finding in find(store)]


def findings_by_key(store: Store) -> dict[str, Finding]:
    """Map each finding's key to it, even if it was dismissed."""
    return {finding.key: finding for _, finding in _found(store)}


def _every(store: Store) -> list[tuple[Kind, Finding]]:
    """List the findings that were not dismissed, each with the kind that made it."""
    dismissed = waivers.dismissed(store)
    found = [(kind, finding) for kind, finding in _found(store) if finding.key not in dismissed]
    if unread := store.index.problems():
        files = count(len(unread), "file")
        store.notices.append(f"{files} could not be read. Run `passdown check`.")
    harm = {code: rank for ranks in roles.harm.each(store) for code, rank in ranks.items()}
    return sorted(found, key=lambda pair: harm[pair[1].code])


def tidy(store: Store, limit: int, offset: int, apply: bool, options: WriteOptions) -> Tidied:
    check_page(limit, offset)
    fixed: list[Finding] = []
    if apply:
        with store.change("Tidy", options) as change:
            found = _every(store)
            for kind, finding in found:
                if finding.safe and (mend := roles.MEND.of(kind)):
                    mend(change, finding)
        fixed = [] if change.waiting else [finding for _, finding in found if finding.safe]
    else:
        change, found = Change(store, "", {}), _every(store)
    left = [finding for _, finding in found if not (fixed and finding.safe)]
    shown, total, next_offset = page(left, limit, offset)
    outcome = change.outcome("", "")
    return Tidied(**outcome, findings=shown, total=total, next_offset=next_offset, fixed=fixed)


def dismiss(store: Store, keys: Sequence[str], options: WriteOptions) -> Tidied:
    if not keys:
        raise UsageError("no finding was named", "Give a key from `passdown tidy`.")
    found = {finding.key: (kind, finding) for kind, finding in _every(store)}
    known = waivers.dismissed(store) | found.keys()
    for key in (key for key in keys if key not in known):
        hint = "A key changes when its records do. Run `passdown tidy` for the present ones."
        raise NotFoundError(f"no finding has the key {one_line(key, 40)!r}", hint)
    named = []
    for kind, finding in (found.pop(key) for key in keys if key in found):
        if screen := roles.SCREEN_DISMISSAL.of(kind):
            screen(finding, store)
        named.append(finding)
    with store.change(f"Dismiss {' '.join(keys)}", options) as change:
        for finding in named:
            waivers.dismiss(change, finding.key, finding.code)
    outcome = change.outcome(f"dismissal_{keys[0]}", waivers.dismissal_path(store, keys[0]))
    return Tidied(**outcome, total=len(found), dismissed=named)
