"""Where memory would be published or lost, where it goes instead, and how its links follow."""

import os
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from passdown.formats.problems import NotFoundError
from passdown.worktree.git import Git
from passdown.worktree.tree import Tree, after_moves, is_within, join

# No package can have these names. The hidden one is for a site made of the whole repository.
SPARE_ROOTS = ("agent-memory", ".agent-memory")
_BESIDE_DOCS = ("website", "site", "www", "doc", ".config")  # where a site's settings may also lie
_LINK = r"(?P<lead>\]\(<?|^\[[^]\n]+\]: +)(?P<target>[^\s:#<>()/][^\s:#<>()]*)(?=[\s#>)])"


class Site(NamedTuple):
    """A generator's settings file, and the folders that it publishes, as seen from that file."""

    name: str
    file: str  # a regular expression
    usual: str = "."
    key: str = ""  # names a folder in place of the usual one
    more: str = ""  # names further folders
    sign: str = ""  # at the repository's top, a file of so common a name must hold this
    skips_hidden: bool = True


_SITES = (
    Site("Sphinx", r"conf\.py", sign="(?i)sphinx|html_theme|master_doc", skips_hidden=False),
    Site("MkDocs", r"(mkdocs|properdocs)([.-].+)?\.ya?ml|zensical\.toml", "docs", "docs_dir"),
    Site("Docusaurus", r"docusaurus\.config\.\w+", "docs", more="path"),
    Site("Jekyll", r"_config\.(ya?ml|toml)", key="source", more="destination"),
    Site("GitHub Pages", r"\.nojekyll|CNAME|index\.html", sign="(?i)docsify"),
    Site("VitePress", r"\.vitepress"),
    Site("VuePress", r"\.vuepress"),
    Site("mdBook", r"book\.toml", "src", "src", "build-dir"),
    Site("Hugo", r"(hugo|config)\.(toml|ya?ml)", "content", "contentDir", "publishDir|source"),
    Site("Mintlify", r"(docs|mint)\.json", sign="navigation|mintlify"),
    Site("GitBook", r"\.gitbook\.ya?ml", key="root"),
    Site("DocFX", r"docfx\.json"),
    Site("Quarto", r"_quarto\.ya?ml"),
    Site("pkgdown", r"_pkgdown\.ya?ml", "docs", "destination"),
)


def harm(tree: Tree, path: str) -> str:
    """Say what would go wrong for memory in this folder or page, or nothing."""
    return publisher(tree, path) or _loss(tree, path)


def spare_root(tree: Tree) -> str | None:
    return next((r for r in SPARE_ROOTS if not tree.is_file(r) and not harm(tree, r)), None)


def publisher(tree: Tree, path: str) -> str:
    """Say which site would publish the path, or nothing."""
    steps = path.split("/")
    for folder in ("", *("/".join(steps[:n]) for n in range(1, len(steps) + 1)), *_BESIDE_DOCS):
        names: list[str] = []
        with suppress(OSError, NotFoundError):
            names = tree.names(folder)
        for site in _SITES:
            for file in (join(folder, name) for name in names if re.fullmatch(site.file, name)):
                if _publishes(tree, site, file, path):
                    return f"{site.name} would publish it ({file})"
    return ""


def _publishes(tree: Tree, site: Site, file: str, path: str) -> bool:
    text = re.sub(r"(?m)^\s*(#|//).*", "", tree.text(file, follow=True))
    folder, name = posixpath.dirname(file), re.escape(posixpath.basename(path))
    left_out = rf"(?:exclude|draft_docs)(?:.*\n(?=[ \t-]))*.*(?<![\w.-]){name}(?![\w.-])"
    if not (folder or re.search(site.sign, text)) or re.search(left_out, text):
        return False
    for named in [*([*_values(site.key, text)] or [site.usual]), *_values(site.more, text)]:
        with suppress(NotFoundError):
            source = tree.resolve(posixpath.normpath(join(folder, named)))
            is_hidden = site.skips_hidden and "/." in f"/{path[len(source) :]}"
            if is_within(path.lower(), source.lower()) and not is_hidden:
                return True
    return False


def _values(key: str, text: str) -> Iterator[str]:
    """Find a key's values in YAML, TOML or JavaScript, none of which is worth parsing whole."""
    pattern = rf"""(?<![\w-])(?:{key})["']? *[:=] *["']?([\w./][\w./ -]*)"""
    return (found.strip() for found in (re.findall(pattern, text) if key else ()))


def _loss(tree: Tree, path: str) -> str:
    """Say why no commit would hold the path. A pattern that names it is the user's own choice."""
    if not (git := Git(tree.root)).present:
        return ""
    if tree.exists(f"{(top := path.partition('/')[0])}/.git"):
        return f"{top}/ is another repository"
    probe = path if path.endswith(".md") else f"{path}/new.md"
    said = os.fsdecode(git.begin("check-ignore", "--verbose", "--", f"./{probe}")())
    rule = re.match(r"(.*?:\d+):([^!].*)\t", said)
    return f"git ignores it ({rule[1]})" if rule and path not in rule[2] else ""


def relinked(path: str, data: bytes, moves: dict[str, str]) -> bytes:
    """Make a file's links, and the paths that it names, lead where they did before the moves."""
    if not (moves and path.lower().endswith((".md", ".json", ".toml", ".gitattributes"))):
        return data
    # A folder at the top has a plain word for a name, so only a path through it counts.
    olds = "|".join(re.escape(old) + ("" if "/" in old else "(?=/)") for old in moves)
    named = rf"(?<![\w./-])(?P<start>\.?/)?(?P<old>{olds})(?![\w-]|\.\w)"
    moved = partial(after_moves, moves=moves)

    def mended(found: re.Match[str]) -> str:
        if found["old"]:
            return (found["start"] or "") + moved(found["old"])
        target = posixpath.normpath(join(posixpath.dirname(path), found["target"]))
        folder = posixpath.dirname(moved(path))
        if posixpath.normpath(join(folder, found["target"])) == moved(target):
            return found[0]
        return found["lead"] + posixpath.relpath(f"/{moved(target)}", f"/{folder}")

    text = re.sub(f"(?m){_LINK}|{named}", mended, data.decode(errors="surrogateescape"))
    return text.encode(errors="surrogateescape")
