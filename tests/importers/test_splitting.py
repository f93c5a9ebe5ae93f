import pytest

from passdown.importers.readers.splitting import split

ONE, TWO = "Fire the kiln only when it is full.", "Log every firing in the blue book."


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        (f"- {ONE}\n- {TWO}\n", [f"- {ONE}", f"- {TWO}"]),
        (f"{ONE}\n\n{TWO}", [ONE, TWO]),
        (f"Never:\n\n- {ONE}\n- {TWO}\n", [f"Never:\n\n- {ONE}", f"Never:\n\n- {TWO}"]),
        (f"**Kiln**\n- {ONE}\n- {TWO}\n", [f"**Kiln**\n- {ONE}", f"**Kiln**\n- {TWO}"]),
        (f"- {ONE}\n  - {TWO}\n", None),
        (f"To fire:\n\n1. {ONE}\n\n```\nfire\n```\n\n2. {TWO}\n", None),
        (f"{ONE}\n\n```sh\n# no heading\n- no item\n```\n", None),
        (f"{ONE}\n\n| a | b |\n|---|---|\n| 1 | 2 |\n", None),
        (f"{ONE}\n\nOtherwise it cracks the shelves.\n", None),
        (f"- {ONE}\n- **Why**: the gas is very dear.\n", None),
        ("Glazes:\n- celadon\n- tenmoku\n", None),
        (f"- [ ] {ONE}\n- [ ] {TWO}\n", None),
        ("- 窯が満杯のときだけ焼成すること\n", None),
        (f"- [Kiln](#kiln)\n\n<!-- a\n\nnote -->\n\n@docs/more.md\n\n---\n\n{ONE}\n", [ONE]),
        (f"# {ONE}\n# {TWO}\n# Unused\n", [ONE, TWO]),
    ],
)
def test_each_piece_can_be_read_alone(text, pieces):
    assert [piece.text for piece in split(text)] == (pieces or [text.rstrip()])


def test_a_piece_knows_its_headings_and_lines():
    text = f"# Studio\n\n## Kiln\n\n### Gas\n\n{ONE}\n\nBooks\n-----\n\n{TWO}\n"
    assert [(p.headings, p.line, p.lines) for p in split(text)] == [
        (["Studio", "Kiln", "Gas"], 6, range(8)),
        (["Studio", "Books"], 11, range(8, 12)),
    ]
