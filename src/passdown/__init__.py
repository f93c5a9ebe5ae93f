"""Durable memory for AI agents, as plain files in git.

The names in `__all__` are the public library, along with the values that Memory's methods
return. Every submodule is private.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.memory import Memory
    from passdown.problems import (
        ConflictError,
        InvalidError,
        NotFoundError,
        PassdownError,
        Problem,
        RemoteError,
        StorageError,
        UsageError,
    )

__all__ = [
    "ConflictError",
    "InvalidError",
    "Memory",
    "NotFoundError",
    "PassdownError",
    "Problem",
    "RemoteError",
    "StorageError",
    "UsageError",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'passdown' has no attribute {name!r}")
        from passdown import memory, problems

        return getattr(memory if name == "Memory" else problems, name)
