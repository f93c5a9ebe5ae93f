"""What a patch did, gathered as it is applied."""

from passdown.kinds.measure.results import Discarded


class Report:
    def __init__(self) -> None:
        self.added: list[str] = []
        self.updated: list[str] = []
        self.closed: list[str] = []
        self.discarded: list[Discarded] = []

    def note(self, id: str, is_new: bool) -> None:
        (self.added if is_new else self.updated).append(id)

    def discard(self, section: str, id: str, reason: str) -> None:
        self.discarded.append(Discarded(section, id, reason))
