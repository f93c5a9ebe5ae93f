"""A dataclass that loads quickly.

Importing `dataclasses` costs as much as starting Python, so the few types that `prime` and
`search` need derive from Value instead. `asdict`, `replace` and `fields` still work on them.
"""

from typing import Any, ClassVar, dataclass_transform


class _Fields:
    """Builds what `dataclasses` looks for, only once it does look."""

    def __get__(self, _: object, owner: "type[Value]") -> Any:
        import dataclasses

        if "_fields" not in vars(owner):  # it takes a millisecond, and `replace` looks twice
            made = dataclasses.make_dataclass(owner.__name__, owner._names)
            owner._fields = vars(made)["__dataclass_fields__"]
        return owner._fields


@dataclass_transform()
class Value:
    _names: ClassVar[tuple[str, ...]] = ()
    _defaults: ClassVar[dict[str, Any]] = {}
    _fields: ClassVar[Any]
    __dataclass_fields__: ClassVar[Any] = _Fields()

    def __init_subclass__(cls) -> None:
        cls._names = tuple(cls.__annotations__)
        cls._defaults = {name: vars(cls)[name] for name in cls._names if name in vars(cls)}

    def __init__(self, *ordered: Any, **named: Any) -> None:
        # Each value gets its own copy of a default `{}`.
        values: dict[str, Any] = {k: {} if v == {} else v for k, v in self._defaults.items()}
        values |= dict(zip(self._names, ordered, strict=False), **named)
        if len(ordered) > len(self._names) or values.keys() != set(self._names):
            raise TypeError(f"{type(self).__name__} takes {', '.join(self._names)}")
        self.__dict__ = {name: values[name] for name in self._names}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in vars(self).items())})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __lt__(self, other: "Value") -> bool:
        return tuple(vars(self).values()) < tuple(vars(other).values())
