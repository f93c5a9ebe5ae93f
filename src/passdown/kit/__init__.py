"""What a kind of memory is written against. docs/adding-a-kind.md says what each name promises."""

from passdown.exports import from_stub

__getattr__, __dir__ = from_stub(__name__)
