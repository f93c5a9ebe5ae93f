import mdformat
import pytest

from passdown.formats.document import Document


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", " \n"])
def test_flattened_fields_are_read_and_an_edit_restores_them(newline):
    fields = {"a": "x: *y* [z]", "links": ["long " * 20 + "end"], "by": {"b": None}, "n": 3}
    text = mdformat.text(Document.new("a.md", fields, "Body.").text)
    flat = Document.from_text("a.md", text.replace("\n", newline))
    assert (flat.fields, flat.body.strip()) == (fields, "Body.")
    mended = flat.with_fields({"n": 4})
    assert mended.text.startswith("---")
    assert (mended.fields, mended.body) == (fields | {"n": 4}, flat.body)
