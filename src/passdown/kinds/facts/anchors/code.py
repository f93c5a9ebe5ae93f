"""The definitions and tokens of source code, through tree-sitter."""

import importlib
import re
from collections.abc import Iterator
from functools import cache, partial

import tree_sitter
from tree_sitter import Node

from passdown.kinds.facts.anchors.languages import Language
from passdown.kinds.facts.anchors.outline import Outline, Part, hash_of

_NAME_FIELDS = ("name", "declarator", "left", "key", "property")
_NAME = re.compile(r"(?:[\w$#~@-]+(?:\.|::))*[\w$#~@-]+[?!=]?")
_OWNER = re.compile(r"^(?:module\.exports|exports|self|this)\.|\.prototype(?=\.)")
_STRINGS = {"string", "template_string", "string_literal", "raw_string_literal", "heredoc_body"}
_QUOTED = re.compile(r"""(\w*)("{3}|'{3}|["'])(.*)\2""", re.DOTALL)
_LOOSE_TEXT = re.compile(r""""(?:\\.|[^"\\])*"|//.*|\w+|[^\s\\]""")
# In these, parentheses around a whole expression only let a formatter break the line.
_NEEDS_NO_PARENTHESES = re.compile(
    r"(return|if|while|assert|expression)_statement|elif_clause|(augmented_)?assignment\w*"
    r"|variable_declarator|arrow_function|keyword_argument|pair|argument(s|_list)"
)

_SETS = re.compile(rb"""["']?[ \t]*(?::=|=(?![=~])|:(?![:\n])|\{(?=\w))""")
_ONLY_NAMES = re.compile(
    r".*(import|include|comment).*|(use|package)_\w+|using_directive|export_clause"
)


@cache
def _grammar(name: str) -> tree_sitter.Language:
    module, _, function = name.partition(":")
    return tree_sitter.Language(getattr(importlib.import_module(module), function or "language")())


def outline(text: str, language: Language) -> Outline:
    data = text.encode(errors="replace")
    root = tree_sitter.Parser(_grammar(language.grammar)).parse(data).root_node
    reader = _Reader(data, language)
    reader.read(root, "", local=False)
    blocks_with = partial(reader.blocks_with, root)
    return Outline(text, reader.parts(), reader.tokens, "code", root.has_error, "", blocks_with)


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _names(node: Node) -> Iterator[str]:
    """The names that a node declares, found by following its fields down to them."""
    fields = ("type",) if node.type in ("impl_item", "generic_type") else _NAME_FIELDS
    for inner in next(filter(None, map(node.children_by_field_name, fields)), []):
        if _NAME.fullmatch(name := _text(inner).strip("\"'")):
            yield _OWNER.sub("", name.replace("::", "."))
        elif not (deeper := list(_names(inner))):
            yield from (_text(c) for c in inner.named_children if c.type.endswith("identifier"))
        else:
            yield from deeper


def _receiver(node: Node) -> str:
    """The type that a Go method belongs to, with a dot."""
    receiver = node.child_by_field_name("receiver")
    found = re.search(r"(\w+)\s*(?:\[.*\])?[\s,]*\)$", _text(receiver)) if receiver else None
    return f"{found[1]}." if found else ""


def _string(text: str) -> str:
    if not (quoted := _QUOTED.fullmatch(text)):
        return text
    return quoted[1].lower() + '"' + re.sub(r"""\\(["'])|(\\.)""", r"\1\2", quoted[3])


def _is_remark(node: Node, type: str) -> bool:
    """Whether a node is a comment, a docstring or a line's continuation."""
    if type == "expression_statement":
        return node.child_count == 1 and node.children[0].type == "string"
    return type.endswith("comment") or type == "line_continuation"


def _without_layout(node: Node, type: str) -> list[Node]:
    """A node's children, less the comments and the punctuation that formatters choose."""
    children = [child for child in node.children if not _is_remark(child, child.type)]
    if len(children) > 2 and children[-2].type == "," and children[-1].type in ")]}>":
        is_single = type.startswith(("tuple", "subscript")) and node.named_child_count <= 2
        if not (is_single and sum(child.type == "," for child in children) == 1):
            del children[-2]
    if type in ("object_type", "interface_body"):
        return [child for child in children if child.type != ","]
    if type == "union_type" and children[0].type == "|":
        return children[1:]
    if type in ("formal_parameters", "import_from_statement") or (
        type == "parenthesized_expression"
        and _NEEDS_NO_PARENTHESES.fullmatch(node.parent.type if node.parent else "")
    ):
        return [child for child in children if child.type not in ("(", ")")]
    return children


class _Reader:
    def __init__(self, data: bytes, language: Language) -> None:
        self.data = data
        self.roles = {
            type: role for role in Language._fields[2:] for type in getattr(language, role).split()
        }
        self.tokens: list[str] = []
        self.spans: dict[int, tuple[int, int]] = {}  # each inner node's range of tokens
        self.found: list[tuple[str, Node, bool]] = []

    def read(self, node: Node, scope: str, local: bool) -> None:
        type, start = node.type, len(self.tokens)
        role = self.roles.get(type)
        if type in _STRINGS:
            self.tokens.append(_string(_text(node)))
        elif type in ("jsx_text", "preproc_arg"):
            pieces = _LOOSE_TEXT.findall(_text(node))
            self.tokens += [p for p in pieces if type == "jsx_text" or not p.startswith("//")]
        elif not node.child_count:
            is_optional = role == "optional" and node.parent and "for" not in node.parent.type
            if not is_optional and (text := _text(node).strip()):
                self.tokens.append(text)
            return
        else:
            if role:
                scope = self._declare(node, role, scope, local)
                local = local or role in ("functions", "closures")
            for child in _without_layout(node, type):
                self.read(child, scope, local)
            if role == "indented":
                self.tokens.append("\n")
        self.spans[node.id] = start, len(self.tokens)

    def _declare(self, node: Node, role: str, scope: str, local: bool) -> str:
        """Note what a node defines, and return the scope of its children."""
        if role not in ("functions", "types", "values", "scopes"):
            return scope
        if role == "values" and local:
            value = node.child_by_field_name("value")
            if node.type == "pair" or not value or self.roles.get(value.type) != "closures":
                return scope
        if node.type.endswith("_specifier") and not node.child_by_field_name("body"):
            return scope  # `struct point p` only uses the type
        names = [scope + _receiver(node) + name for name in _names(node)]
        if role != "scopes":
            prominent = not local and (role != "values" or not scope)
            self.found += [(name, node, prominent) for name in names]
        return names[0] + "." if names else scope

    def _extent(self, node: Node) -> list[Node]:
        """A definition with its modifiers, decorators and here-document."""
        if node.type == "const_spec" and node.parent and "iota" in _text(node.parent):
            return [node.parent]  # its value is its place in the group
        while node.parent and self.roles.get(node.parent.type) == "wrappers":
            node = node.parent
        nodes, before, after = [node], node.prev_named_sibling, node.next_named_sibling
        while before and (self.roles.get(before.type) == "prefixes" or before.is_extra):
            nodes[:0] = [] if before.is_extra else [before]
            before = before.prev_named_sibling
        return nodes + ([after] if after and after.type == "heredoc_body" else [])

    def blocks_with(self, root: Node, name: str) -> list[str]:
        """Hash each construct that gives the name a value, or holds it and is not understood."""
        whole = rb"(?<![\w$])%s(?![\w$])" % re.escape(name.encode(errors="replace"))
        blocks = (self._block_at(root, *found.span()) for found in re.finditer(whole, self.data))
        spans = {self.spans[block.id] for block in blocks if block and block.id in self.spans}
        return [hash_of(self.tokens[start:stop]) for start, stop in spans]

    def _block_at(self, root: Node, start: int, stop: int) -> Node | None:
        around, node = [], root.descendant_for_byte_range(start, stop)
        while node and node != root:
            around.append(node)
            node = node.parent
        if any(_ONLY_NAMES.fullmatch(n.type) or _is_remark(n, n.type) for n in around):
            return None
        is_annotation = any(node.type in ("type", "type_annotation") for node in around)
        if not is_annotation and (sets := _SETS.match(self.data, stop)):
            return next((node for node in around if node.end_byte > sets.end()), None)
        for depth, node in enumerate(around):
            role = self.roles.get(node.type)
            # As in `[a, {b}] = c`. A parameter's pattern is only a use.
            is_bound = depth and "pattern" in around[depth - 1].type and "param" not in node.type
            if (is_bound and "pattern" not in node.type) or (
                role == "types" and not any(_names(node))
            ):
                return node
            if role in ("types", "scopes"):  # the statement in its body
                return None if is_annotation else around[max(depth - 2, 0)]
            if role in ("functions", "closures", "values"):
                return None
        return around[-1] if around else None

    def parts(self) -> dict[str, Part]:
        """Overloads, and a declaration with its definition, are one part in any order."""
        pieces: dict[str, list[Part]] = {}
        read: dict[int, Part] = {}
        for name, node, prominent in self.found:
            nodes = self._extent(node)
            if nodes[0].id not in read:
                spans = [self.spans.get(each.id, (0, 0)) for each in nodes]
                hash = hash_of(token for start, stop in spans for token in self.tokens[start:stop])
                start = nodes[0].start_byte
                indent = self.data[start - min(nodes[0].start_point[1], 80) : start]
                text = indent * indent.isspace() + self.data[start : nodes[-1].end_byte]
                lines = nodes[0].start_point[0] + 1, nodes[-1].end_point[0] + 1
                read[nodes[0].id] = Part(hash, text.decode(errors="replace"), prominent, [lines])
            pieces.setdefault(name, []).append(read[nodes[0].id])
        return {
            name: Part(
                hash_of(sorted(part.hash for part in same)),
                "\n".join(part.text for part in same),
                any(part.prominent for part in same),
                [span for part in same for span in part.spans],
            )
            for name, same in pieces.items()
        }
