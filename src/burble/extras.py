"""Larger features need libraries that the core does not install."""

from collections.abc import Iterator
from contextlib import contextmanager

from burble.errors import MissingExtra


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Wraps the imports of an extra, so that a missing library is reported with the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"This needs {error.name}, from burble's {extra} extra. In burble's folder, run: pip install '.[{extra}]'"
        ) from None
