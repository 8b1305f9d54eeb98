"""A limit on time, for servers. Budgets count steps, so a limit never changes a result: it only withholds it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf, isnan
from numbers import Real
from time import monotonic

from burble.errors import BadOption, OutOfTime

_deadline = ContextVar("deadline", default=inf)


class _Expired(BaseException):
    """Passes through the handlers that answer a `NoText` with an easier request."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Stop what burble does in this block and thread with `OutOfTime`, soon after so many seconds."""
    if not isinstance(seconds, Real) or isnan(seconds):
        raise BadOption(f"seconds must be a number, or math.inf for no limit, not {seconds!r:.60}.")
    before = _deadline.set(min(_deadline.get(), monotonic() + seconds))
    try:
        yield
    except _Expired:
        raise OutOfTime(f"That took longer than the limit of {seconds:g} seconds. Ask for less.") from None
    finally:
        _deadline.reset(before)


def check_time() -> None:
    """Called by every loop that can run for long."""
    if monotonic() > _deadline.get():
        raise _Expired
