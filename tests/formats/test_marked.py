import pytest

from passdown import InvalidError
from passdown.formats.document import Document
from passdown.formats.marked import block_of, has_block, with_block

START, END = "<!-- passdown:x:start -->", "<!-- passdown:x:end -->"
BLOCK = f"{START}\nold\n{END}\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"Do not edit below `{START}`.\n\nMy rule.\n\n", ""),
        ("", f"\nMy rule.\n\nIt ends at {END}\n"),
        ("", f"\nMy rule.\n\n{BLOCK}"),
        (f"{START}\nMy rule.\n\n", ""),
        (f"{END}\nMy rule.\n\n", ""),
    ],
)
def test_only_the_block_is_replaced(before, after, newline):
    page = Document("A.md", (before + BLOCK + after).replace("\n", newline).encode())
    assert block_of(page, "x") == "old"
    expected = before + BLOCK.replace("old", "\nnew\n") + after
    assert with_block(page, "x", "new").text == expected.replace("\n", newline)


def test_a_mention_is_no_block():
    assert not has_block(Document("A.md", f"See {START} and {END}.\n".encode()), "x")


def test_a_block_without_an_end_is_located():
    with pytest.raises(InvalidError, match=r"A\.md:2: .* has no end"):
        with_block(Document("A.md", f"Mine.\n{START}\nMine too.\n".encode()), "x", "new")
