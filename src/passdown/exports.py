"""Export a package's names lazily, so that no program pays for the ones that it does not use.

The package's `__init__.pyi` is the one list of them: editors read it, and so does this module.
"""

import re
import sys
from collections.abc import Callable


def from_stub(package: str) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`."""

    def homes() -> dict[str, str]:
        with open(f"{sys.modules[package].__file__}i", encoding="utf-8") as stub:
            imports = re.findall(r"(?m)^from (\S+) import (\w+) as", stub.read())
        return {name: module for module, name in imports}

    def attribute(name: str) -> object:
        from importlib import import_module

        if name == "__all__":
            return sorted(homes())
        if (module := homes().get(name)) is None:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = vars(sys.modules[package])[name] = getattr(import_module(module), name)
        return value

    return attribute, lambda: sorted(homes())
