"""The languages whose definitions can be watched. Each names node types of its grammar."""

import os
from typing import NamedTuple

NOTEBOOK = ".ipynb"
MARKDOWN = (".md", ".markdown")
FORMATTED = (*MARKDOWN, ".json", ".yaml", ".yml")


class Language(NamedTuple):
    """All but the grammar are lists, separated by spaces."""

    grammar: str  # MODULE or MODULE:FUNCTION
    suffixes: str
    functions: str  # definitions whose variables are their own affair
    types: str  # other definitions, which may have members
    values: str  # constants, variables and fields
    scopes: str = ""  # only lend their name to what they hold
    closures: str = ""  # functions without a name
    wrappers: str = ""  # belong to the definition inside them
    prefixes: str = ""  # belong to the definition after them
    indented: str = ""  # blocks that only layout ends
    optional: str = ""  # tokens that a formatter adds or removes


_JAVASCRIPT = Language(
    "tree_sitter_javascript",
    ".js .jsx .mjs .cjs",
    functions="function_declaration generator_function_declaration method_definition",
    types="class_declaration",
    values="variable_declarator field_definition pair assignment_expression",
    closures="arrow_function function_expression generator_function",
    wrappers="lexical_declaration variable_declaration",
    prefixes="decorator",
    optional=";",
)
_TYPESCRIPT = _JAVASCRIPT._replace(
    grammar="tree_sitter_typescript:language_typescript",
    suffixes=".ts .mts .cts",
    functions=_JAVASCRIPT.functions
    + " function_signature method_signature abstract_method_signature",
    types="class_declaration abstract_class_declaration interface_declaration enum_declaration"
    " type_alias_declaration",
    values=_JAVASCRIPT.values + " public_field_definition property_signature enum_assignment",
    scopes="internal_module",
)
_C = Language(
    "tree_sitter_c",
    ".c",
    functions="function_definition preproc_function_def",
    types="struct_specifier union_specifier enum_specifier type_definition",
    values="declaration field_declaration enumerator preproc_def",
)

LANGUAGES = (
    Language(
        "tree_sitter_python",
        ".py .pyi",
        functions="function_definition",
        types="class_definition type_alias_statement",
        values="assignment",
        wrappers="decorated_definition",
        indented="block",
        optional=";",
    ),
    _JAVASCRIPT,
    _TYPESCRIPT,
    _TYPESCRIPT._replace(grammar="tree_sitter_typescript:language_tsx", suffixes=".tsx"),
    Language(
        "tree_sitter_go",
        ".go",
        functions="function_declaration method_declaration method_elem",
        types="type_spec type_alias",
        values="const_spec var_spec field_declaration",
        closures="func_literal",
        optional=";",
    ),
    Language(
        "tree_sitter_rust",
        ".rs",
        functions="function_item function_signature_item macro_definition",
        types="struct_item enum_item union_item trait_item type_item",
        values="const_item static_item field_declaration enum_variant",
        scopes="impl_item mod_item",
        prefixes="attribute_item",
    ),
    Language(
        "tree_sitter_java",
        ".java",
        functions="method_declaration constructor_declaration",
        types="class_declaration interface_declaration enum_declaration record_declaration"
        " annotation_type_declaration",
        values="variable_declarator enum_constant",
        closures="lambda_expression static_initializer",
        wrappers="field_declaration constant_declaration",
    ),
    _C,
    _C._replace(
        grammar="tree_sitter_cpp",
        suffixes=".h .cc .cpp .cxx .hh .hpp .hxx",
        types=_C.types + " class_specifier alias_declaration concept_definition",
        scopes="namespace_definition",
        closures="lambda_expression",
        wrappers="template_declaration",
    ),
    Language(
        "tree_sitter_c_sharp",
        ".cs",
        functions="method_declaration constructor_declaration local_function_statement"
        " property_declaration delegate_declaration",
        types="class_declaration interface_declaration struct_declaration enum_declaration"
        " record_declaration",
        values="variable_declarator enum_member_declaration",
        closures="lambda_expression",
        wrappers="variable_declaration field_declaration event_field_declaration",
    ),
    Language(
        "tree_sitter_ruby",
        ".rb .rake",
        functions="method singleton_method",
        types="class module",
        values="assignment",
        closures="block do_block",
        optional=";",
    ),
)
_BY_SUFFIX = {suffix: each for each in LANGUAGES for suffix in each.suffixes.split()}
SUFFIXES = tuple(_BY_SUFFIX)


def largest(path: str) -> int:
    """Give the size of the largest file that is parsed. Most of a notebook is outputs."""
    return (32 if path.lower().endswith(NOTEBOOK) else 1) * 1024 * 1024


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(os.path.splitext(path)[1].lower())
