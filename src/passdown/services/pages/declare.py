"""What a feature may add to the view. Its `pages` module names a subclass of Pages `PAGES`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from passdown.formats.problems import PassdownError
from passdown.services.pages.display import words
from passdown.services.pages.snapshot import Item, Snapshot
from passdown.store.change import Written
from passdown.store.operations.declare import Api

Values = Mapping[str, Any]  # of a form, by the name of the field
Facet = Callable[[Item], Iterable[str]]


def by_field(key: str) -> Facet:
    return lambda item: [str(item.record.fields.get(key) or "")]


def by_tag(item: Item) -> list[str]:
    return item.record.keys.get("tag", [])


def by_noun(item: Item) -> list[str]:
    return [item.noun]


class Section(NamedTuple):
    """An entry in the navigation. `tabs` labels its pages by name, and it opens the first."""

    order: int
    title: str
    lede: str
    tabs: Mapping[str, str]
    always: bool = True  # else it is listed only while its lists have records
    adds: str = ""  # the action that makes a new record


class List(NamedTuple):
    """A page of records, with its filters and with what it says when it is empty."""

    name: str
    title: str
    kinds: Sequence[str]
    facets: Mapping[str, Facet]
    empty: str
    command: str = ""
    order: Callable[[Item], tuple[bool, ...]] = lambda _: ()  # within it, newest first

    def pairs(self, item: Item) -> set[tuple[str, str]]:
        """Give each value that the item has for a facet, after that facet's name."""
        return {(name, v) for name, facet in self.facets.items() for v in facet(item) if v}


class Page(NamedTuple):
    """The route `NAME.html`. Its template gets `values`, and `size` of the `rows` at a time."""

    name: str
    template: str
    rows: Sequence[Any] = ()
    size: int = 50
    values: Mapping[str, Any] = {}


class Field(NamedTuple):
    """One input of an action's form: a `line`, a `text`, `lines`, a `switch`, or `hidden`."""

    name: str
    label: str
    shape: str = "line"
    hint: str = ""
    required: bool = False

    def read(self, sent: object) -> Any:
        if self.shape == "switch":
            return sent is True
        text = sent.strip() if isinstance(sent, str) else ""
        lines = [line.strip() for line in text.split("\n") if line.strip()]
        return lines if self.shape == "lines" else text


class Action(NamedTuple):
    """What a person may do with `view --edit`, to the items that name it in `offers`.

    `call` gets the library, an id, and the form's values as sent and as the page had filled them
    in. Without `--edit`, a page shows the `command`.
    """

    name: str
    label: str
    done: str  # such as `Approved`
    call: Callable[[Api, str, Values, Values], Written]
    command: str = ""  # such as `forget ID --reason TEXT`
    fields: Sequence[Field] = ()
    about: str = ""  # what its form says first
    several: bool = False  # whether it is offered for a selection
    unmet: Callable[[Item], str] = lambda _: ""  # why it was of no use to this item after all


class Pages:
    """One feature's part of the site. Its templates get this as `own`, the snapshot as `memory`.

    Each macro of its blocks.html is drawn in the place that it is named for: `pulse`, `main` and
    `side` on Now, `review` on Review, and `banners` and `details`, given the item, on any record.
    """

    sections: Sequence[Section] = ()
    lists: Sequence[List] = ()
    actions: Sequence[Action] = ()
    topics: Sequence[str] = ()  # of `status`, that its blocks show better than Now's queue would
    items: ClassVar[Mapping[str, type[Item]]] = {}  # by kind
    hidden_fields: Sequence[str] = ()  # left out of its records' details
    folders: Sequence[str] = ()  # that its routes are in
    trouble: PassdownError | None = None  # why its pages cannot be read; shown for their rows

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def routes(self) -> Iterable[Page]:
        """Return its pages other than lists and records."""
        return ()

    def data(self) -> Mapping[str, Callable[[], object]]:
        """Return values for the browser, each loaded from `data/NAME.js`."""
        return {}

    def rows(self, item: Item) -> Sequence[Any]:
        """Return the rows that the page of one of its records shows, some at a time."""
        return ()

    def home(self, item: Item) -> tuple[str, str]:
        """Return the name and title of the page that a record's page leads back to."""
        kind = item.record.kind
        lists = ((each.name, each.title) for each in self.lists if kind in each.kinds)
        tabs = ((name, label or s.title) for s in self.sections for name, label in s.tabs.items())
        return next(lists, None) or next(tabs, ("search", words(item.noun).capitalize()))

    def successors(self, item: Item) -> Iterable[Item | None]:
        """Return the live records that took the place of one of its own."""
        if here := item.store.overridden.get(item.record.id):
            return self.snapshot.shown(here, self.snapshot.store)
        return self.snapshot.shown(item.store.successors(item.record), item.store)
