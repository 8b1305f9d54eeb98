"""Checks that the options of reading and of generating share."""

from collections.abc import Iterable
from dataclasses import Field, fields
from math import inf
from numbers import Integral, Real
from typing import Any, ClassVar, Self

from burble.errors import BadOption, near_spellings


class Checked:
    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    @classmethod
    def of(cls, **given: Any) -> Self:
        """Like the constructor, but a misspelt name gets a `BadOption` that offers the right one."""
        known = cls.__annotations__
        for name in given:
            if name not in known:
                hint = near_spellings(name, known) or f" The options here are {', '.join(known)}."
                raise BadOption(f"There is no option {name!r}.{hint}")
        return cls(**given)


def whole_number(name: str, value: object, low: int, high: float) -> int:
    """The value as an int, if it is a whole number from `low` to `high`."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    span = f"of at least {low}" if high == inf else f"from {low} to {high:,}"
    raise BadOption(f"{name} must be a whole number {span}, not {value!r}.")


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def strings_of(name: str, value: object) -> tuple[str, ...]:
    """A lone string is a list of one. Sets are sorted, so that a seed means the same in any process."""
    items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if value is not None and not all(isinstance(item, str) for item in items):
        raise BadOption(f"{name} must be a string or a list of strings, not {value!r}.")
    strings = [item for item in items if isinstance(item, str) and item.strip()]
    return tuple(sorted(strings) if isinstance(value, set | frozenset) else dict.fromkeys(strings))


def check_switches(options: Checked) -> None:
    for field in fields(options):
        value = getattr(options, field.name)
        if (field.type is bool or (field.name == "tidy" and value is not None)) and value not in (True, False):
            raise BadOption(f"{field.name} must be True or False, not {value!r}.")
