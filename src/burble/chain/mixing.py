"""How a distribution moves with time, and how soon it forgets where it began."""

import numpy as np

from burble.chain.errors import NoAnswer
from burble.chain.matrices import Sparse
from burble.engine.arrays import Floats
from burble.limits import check_time

_MAX_WORK = 20_000_000_000  # entries visited in steps taken one by one: about half a minute
_STEP_OVERHEAD = 4_000  # Python's cost of a step, in entries
_DENSE_SPEED = 20  # multiplications of a matrix product in the time of one sparse entry
_MAX_DOUBLINGS = 80


def most_steps(matrix: Sparse) -> int:
    """That may be taken one by one."""
    return _MAX_WORK // (int(matrix.nnz) + _STEP_OVERHEAD)


def after(matrix: Sparse, present: Floats, steps: int) -> Floats:
    """The distribution so many steps later: step by step, or by repeated squaring if that is less work."""
    stepping = steps * (int(matrix.nnz) + _STEP_OVERHEAD)
    squaring = steps.bit_length() * (len(present) ** 3 // _DENSE_SPEED + 4 * _STEP_OVERHEAD)
    if min(stepping, squaring) > _MAX_WORK:
        raise NoAnswer(
            f"A chain of this size can be followed for at most {most_steps(matrix):,} steps. "
            "For the long run, use its stationary distribution."
        )
    if stepping <= squaring:
        forwards = matrix.T
        for _ in range(steps):
            check_time()
            present = forwards @ present
        return present
    power = matrix.toarray()
    for bit in reversed(f"{steps:b}"):
        present = present @ power if bit == "1" else present
        power = _squared(power)
    return present


def mixing_time(table: Floats, stationary: Floats, distance: float) -> int:
    """The distance never grows, so double the steps until it is small enough, and then halve the gap."""

    def is_mixed(power: Floats) -> bool:
        # A tie, as in many a textbook chain, must not be left to rounding.
        return bool(abs(power - stationary).sum(axis=1).max() / 2 <= distance + 1e-15)

    unmixed, steps = np.eye(len(table)), 0
    if is_mixed(unmixed):
        return 0
    powers = [table]
    while not is_mixed(powers[-1]):
        if len(powers) > _MAX_DOUBLINGS:
            raise NoAnswer(f"The chain takes more than {2.0**_MAX_DOUBLINGS:.0e} steps to mix.")
        powers.append(_squared(powers[-1]))
    for bit in reversed(range(len(powers) - 1)):
        if not is_mixed(further := unmixed @ powers[bit]):
            unmixed, steps = further, steps + 2**bit
    return steps + 1


def _squared(power: Floats) -> Floats:
    """Each squaring would double the rounding error in the sums of the rows."""
    check_time()
    square: Floats = power @ power
    square /= square.sum(axis=1, keepdims=True)
    return square
