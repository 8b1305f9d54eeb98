"""Larger features need libraries that the core does not install."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from burble.errors import MissingExtra


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Wraps the imports of an extra, so that a missing library is reported with the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        quote = '"' if sys.platform == "win32" else "'"  # cmd knows no single quotes
        raise MissingExtra(
            f"This needs {error.name}, from burble's {extra} extra. "
            f"In burble's folder, use uv run --extra {extra}, or run: pip install {quote}.[{extra}]{quote}",
            name=error.name,
        ) from None
