"""Open questions, one file each. Every command loads this module, so it imports little."""

from collections.abc import Iterator

from passdown import Problem
from passdown.kit import Document, Feature, Kind, Part, Place, PrimeRequest, Record, Store


def folder(store: Store) -> str:
    return f"{store.settings.root}/questions".lstrip("/")


class QuestionKind(Kind):
    name = "question"

    def places(self, store: Store) -> list[Place]:
        return [Place(folder(store))]

    def records(self, document: Document, store: Store) -> list[Record]:
        id = document.path.rpartition("/")[2].removesuffix(".md")
        text = document.body.strip()
        record = Record(id, self.name, document.path, text.partition("\n")[0], document.body)
        record.line, record.fields = document.body_line, document.fields
        record.date = str(document.fields.get("asked", ""))
        record.status = "answered" if document.fields.get("answer") else "open"
        record.keys["question"] = [record.status]  # lets `prime` find the open ones at once
        return [record]

    def check(self, document: Document, store: Store) -> Iterator[Problem]:
        if not document.body.strip():
            yield document.error("asked", "no-question", "it asks nothing", "Write the question.")

    def labels(self, record: Record, store: Store) -> list[str]:
        return [record.status]

    def prime(self, store: Store, request: PrimeRequest) -> list[Part]:
        newest = store.index.with_key("question", "open", 10)
        beyond = store.index.count_with_key("question", "open") - len(newest)
        items = [f"- {record.title} [{record.id}]" for record in newest]
        more = "passdown list --kind question"
        return [Part("questions", "Open questions", items, 50, more, beyond=beyond)]


FEATURE = Feature(QuestionKind())
