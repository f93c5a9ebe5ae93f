"""A dataclass, a named tuple and a pattern that cost next to nothing to declare.

They are for the modules that a hook, `prime`, `search` or `remember` loads. Importing `dataclasses`
costs as much as starting Python, and so do the named tuples and patterns of those modules together.
"""

import re
from operator import itemgetter
from typing import TYPE_CHECKING, Any, ClassVar, dataclass_transform

__all__ = ["NamedTuple", "Value", "pattern"]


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
    """`asdict`, `replace` and `fields` of `dataclasses` work on it."""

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


class _NamedTuple(tuple[Any, ...]):
    """As `typing.NamedTuple`, which compiles a constructor for each class."""

    _fields: ClassVar[tuple[str, ...]]
    _field_defaults: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        cls._fields = tuple(cls.__annotations__)
        cls._field_defaults = {name: vars(cls)[name] for name in cls._fields if name in vars(cls)}
        for position, name in enumerate(cls._fields):
            setattr(cls, name, property(itemgetter(position)))

    def __new__(cls, *ordered: Any, **named: Any) -> "_NamedTuple":
        if named or len(ordered) != len(cls._fields):
            rest, values = cls._fields[len(ordered) :], cls._field_defaults | named
            if ordered[len(cls._fields) :] or not named.keys() <= {*rest} <= values.keys():
                raise TypeError(f"{cls.__name__} takes {', '.join(cls._fields)}")
            ordered += tuple(values[name] for name in rest)
        return tuple.__new__(cls, ordered)

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def _replace(self, **changes: Any) -> "_NamedTuple":
        return type(self)(**self._asdict() | changes)


class _Pattern:
    """As `re.compile`, but when it is first used."""

    __class__ = re.Pattern  # type: ignore[assignment]  # so that the functions of `re` take it

    def __init__(self, *arguments: Any) -> None:
        self._arguments = arguments

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = getattr(re.compile(*self._arguments), name)
        return value


if TYPE_CHECKING:
    from re import compile as pattern
    from typing import NamedTuple
else:
    NamedTuple, pattern = _NamedTuple, _Pattern
