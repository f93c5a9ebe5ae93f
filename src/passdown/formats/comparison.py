"""The one rule that tells an edit from the work of a formatter such as Prettier or mdformat."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from passdown.formats import json_text, markdown, yaml_values
from passdown.formats.document import Document
from passdown.formats.text import one_line, with_newline

if TYPE_CHECKING:
    from markdown_it.token import Token

# Prettier lays out fenced code in these languages too.
_FORMATTED_CODE = re.compile(
    r"(?:[cm]?[jt]sx?|javascript|typescript|json[c5]?|ya?ml|css|scss|less|graphql|gql|html|vue)\b"
)
_CODE_LAYOUT = re.compile(r"""[\s'"\\,;()]+|(?<!\w)0(?=\.\d)""")
_FRACTION = re.compile(r"\.\d+")
_INLINE_MARKUP = re.compile(r"[\\`*_\[<&]")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: \t]+$")


def comparison_keys(parts: Sequence[str]) -> list[str]:
    """Compute the key of each part of one text. A link may be defined in any of them."""
    definitions: dict[str, Any] = {}
    parsed = [_leaves(part, definitions) for part in parts]
    return [
        "\n".join(line for leaf in leaves for line in _lines(*leaf, definitions) if line)
        for leaves in parsed
    ]


def comparison_key(text: str) -> str:
    """Reduce markdown to its words, line for line, without the markup that formatters choose.

    Bullets, numbering after a list's first item, emphasis, escapes, spacing and blank lines are
    left out. Heading levels, punctuation, link targets and code count.
    """
    return comparison_keys([text])[0]


def block_keys(text: str) -> list[str]:
    """Compute the key of each paragraph, list item, block of code and row of a table."""
    found = []
    for type, content in _leaves(text, {}):
        lines = list(_lines(type, content, {}))
        found += lines if content.startswith("|") else [" ".join(lines)]
    return found


def _leaves(text: str, definitions: dict[str, Any]) -> list[tuple[str, str]]:
    leaves: list[tuple[str, str]] = []

    def take(token: "Token") -> None:
        if token.type == "heading_open":
            leaves.append(("exact", "#" * int(token.tag[1])))
        elif token.type == "ordered_list_open" and "start" in token.attrs:
            leaves.append(("exact", f"{token.attrs['start']}."))
        elif token.type in ("fence", "code_block"):
            leaves.append(("exact", _code(token.info.strip(), token.content)))
        elif token.content:
            leaves.append((token.type, token.content))

    markdown.parse(with_newline(text), take, definitions)
    return leaves


def _code(language: str, code: str) -> str:
    if _FORMATTED_CODE.match(language):
        code = _FRACTION.sub(lambda found: found[0].rstrip("0").rstrip("."), code)
        return _CODE_LAYOUT.sub("", code).lower()
    return comparison_key(code) if language in ("md", "markdown") and "``" not in code else code


def _lines(type: str, content: str, definitions: dict[str, Any]) -> Iterator[str]:
    if type == "exact":
        return map(str.rstrip, content.split("\n"))
    if type == "inline" and _INLINE_MARKUP.search(content):
        tokens: list[Token] = []
        markdown.parser().inline.parse(content, markdown.parser(), definitions, tokens)
        content = "".join(map(_inline_text, tokens)).replace("[X]", "[x]")
    rows = (line for line in content.split("\n") if not _TABLE_RULE.match(line))
    return (one_line(row.replace("|", " ")) for row in rows)


def _inline_text(token: "Token") -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    return token.content + "".join(f"({value})" for value in token.attrs.values())


def document_key(document: Document, ignored_fields: Iterable[str] = ()) -> str:
    """Reduce a markdown, JSON or YAML file to its values and the words of its body."""
    path = document.path.lower()
    if path.endswith(".json"):
        return values_key(json_text.load(document.text, document.path, comments=True))
    if path.endswith((".yaml", ".yml")):
        return values_key(yaml_values.load(document.text, document.path)[0])
    fields = {key: value for key, value in document.fields.items() if key not in ignored_fields}
    return f"{values_key(fields)}\n{comparison_key(document.body)}"


def values_key(value: Any) -> str:
    """Spell a JSON value so that the order of keys and trailing zeros do not count."""

    def number(exact: Decimal) -> list[str]:
        digits, mark, exponent = str(exact).partition("E")
        return [digits.rstrip("0") if "." in digits else digits, mark + exponent]

    return json.dumps(value, default=number, sort_keys=True)
