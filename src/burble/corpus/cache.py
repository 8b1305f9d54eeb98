"""Keep what is costly to derive, within a limit on memory."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

Value = TypeVar("Value")

_MAX_ENTRIES = 256


class Cache:
    """Drops what was used longest ago. A value's size is its `nbytes`, if it has that.

    There is no lock: each dictionary operation is atomic, and the worst that a race costs is work done twice.
    """

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._values: dict[Hashable, Any] = {}

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        try:
            value = self._values.pop(key)
        except KeyError:
            value = make()
            self._make_room(getattr(value, "nbytes", 0))
        self._values[key] = value
        return cast(Value, value)

    @property
    def nbytes(self) -> int:
        return sum(getattr(value, "nbytes", 0) for value in self._values.copy().values())

    def _make_room(self, needed: int) -> None:
        room = self._max_bytes - needed
        for age, (key, value) in enumerate(reversed(self._values.copy().items()), 1):
            size = getattr(value, "nbytes", 0)
            if age >= _MAX_ENTRIES or 0 < size > room:
                self._values.pop(key, None)
            else:
                room -= size
