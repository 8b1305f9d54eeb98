"""What the analysis of a chain raises on purpose."""

from collections.abc import Sequence

from burble.errors import BadSource, BurbleError


class BadChain(BadSource, ValueError):
    """What was given does not describe a Markov chain."""


class NoAnswer(BurbleError, ValueError):
    """The chain has no such quantity, has several, or is past the stated size for it."""


class NotConverged(BurbleError, ArithmeticError):
    """The answer exists, but could not be computed to full trust."""


class OutOfRange(NotConverged):
    """A number on the way to the answer is too large for a float."""


def row_name(row: int, states: Sequence[object] = ()) -> str:
    return f"Row {row + 1:,}" + (f" (state {states[row]!r})" if row < len(states) else "")
