"""The operations. Each is a method of the library, a command and an action of one MCP tool."""

from secrets import token_hex
from typing import Annotated, Unpack

from passdown import NotFoundError, WriteOptions, Written
from passdown.kit import Api, Arg, Document, command, slug, tool
from passdown_questions import folder


class Questions(Api):
    """Ask and answer questions that outlast a run."""

    prefix = "question"

    @command('passdown question ask "Which cache do we use?"', says="Asked")
    @tool("question ask", "text")
    def ask(
        self, text: Annotated[str, Arg(file="--file")], **options: Unpack[WriteOptions]
    ) -> Written:
        """Keep a question that somebody must answer."""
        store = self._store()
        id = f"{slug(text[:40].rstrip('?'))}-{token_hex(3)}"  # no two branches make the same id
        path = f"{folder(store)}/{id}.md"
        with store.change(f"Ask: {text}", options) as change:
            change.put(Document.new(path, {"asked": store.now().date().isoformat()}, text))
        return change.written(id, path)

    @command('passdown question answer which-cache-3fa2c1 --answer "Redis."', says="Answered")
    @tool("question answer", "id answer")
    def answer(
        self, id: str, *, answer: Annotated[str, "A sentence."], **options: Unpack[WriteOptions]
    ) -> Written:
        """Close a question with its answer."""
        store = self._store()
        with store.change(f"Answer {id}", options) as change:
            record = store.find(id, "question")
            if (question := change.read(record.path)) is None:
                raise NotFoundError(f"{record.path} is gone", "Run `passdown list`.")
            change.put(question.with_fields({"answer": answer}))
        return change.written(record.id, record.path)
