"""A short cut is taken only where a program has not replaced anything that it would pass over."""

from typing import Any, TypeVar

Class = TypeVar("Class", bound=type)

_DEFAULTS: dict[str, Any] = {}


def hooked(cls: Class) -> Class:
    """Remember a class's attributes as they are now, since programs also patch the class itself."""
    _DEFAULTS.update({name: getattr(attribute, "__func__", attribute) for name, attribute in vars(cls).items()})
    return cls


def is_default(instance: object, name: str) -> bool:
    attribute = getattr(instance, name)
    return getattr(attribute, "__func__", attribute) is _DEFAULTS[name]
