"""Where a chain spends its time in the end."""

import numpy as np
from scipy.sparse import kron

from burble.chain.elimination import MAX_DENSE, Escape
from burble.chain.errors import OutOfRange
from burble.chain.graph import Classes
from burble.chain.iteration import MAX_ERROR
from burble.chain.matrices import Sparse, of_edges, sources, with_entries
from burble.engine.arrays import Floats

_FEW = 200  # states that are eliminated sooner than they settle
_MAX_SPREADING = 30  # steps in which to come to every state
_SLOWEST_RATE = 0.7  # at which the changes must then shrink
_SETTLED = 1e-15  # a relative change that is only rounding
_POLISHING_STEPS = 20
_MAX_LIFTED = 2_000_000  # steps of a chain with a clock
_SAME = 1e-9  # relative difference below which two computed probabilities are equal


def visit_rates(matrix: Sparse, classes: Classes) -> Floats:
    """(states,) in proportion to the stationary distribution within each closed class, and 0 outside them."""
    inflow = np.ones(matrix.shape[0]) @ matrix
    if len(classes.closed) == 1 and len(inflow) > _FEW and (settled := _settled(matrix, classes, inflow)) is not None:
        return settled
    try:
        return _between_returns(matrix, classes, inflow)
    except OutOfRange:
        # The hub is some 1e300 times rarer than another state. A walk that is stopped in time shows which.
        everywhere = np.ones(len(classes.of_state))
        return _between_returns(matrix, classes, Escape(matrix, everywhere > 0, leak=1e-100).left(everywhere))


def _settled(matrix: Sparse, classes: Classes, busyness: Floats) -> Floats | None:
    """The stationary distribution by plain steps from one state, where the chain mixes fast enough to prove it.

    Each state got all that it holds from the hub within these steps. So, run backwards, the chain finds the hub within
    steps / present[hub] steps on average, and each of those can add at most the last change to a relative error.
    A part that is seldom entered keeps filling, and so never passes for settled.
    """
    forwards, present = matrix.T, np.zeros(matrix.shape[0])
    hub, lasting = np.where(classes.is_recurrent, busyness, 0).argmax(), np.flatnonzero(classes.is_recurrent)
    present[hub] = 1
    allowed, change, steps = 4.0, np.inf, 0
    while steps < _MAX_SPREADING or present[lasting].all():
        before, present, steps = present, forwards @ present, steps + 1
        if before[lasting].all():
            last, change, allowed = change, abs(present[lasting] / before[lasting] - 1).max(), allowed * _SLOWEST_RATE
            if change <= _SETTLED or last <= change <= 30 * _SETTLED:  # long sums round more
                return present if 2 * steps * max(change, _SETTLED) <= MAX_ERROR * present[hub] else None
            if change > allowed and steps > _MAX_SPREADING // 3:
                break
    return None


def _between_returns(matrix: Sparse, classes: Classes, busyness: Floats) -> Floats:
    """The visits to each state between two visits to the busiest of its class."""
    visits = np.zeros(len(busyness))
    visits[classes.greatest(busyness)[classes.closed]] = 1
    others = classes.is_recurrent & (visits == 0)
    visits[others] = Escape(matrix, others).left((visits @ matrix)[others])
    # Iteration leaves its error around the hub. A step can only average relative errors, and so thins that out.
    for _ in range(_POLISHING_STEPS if len(visits) > MAX_DENSE else 0):
        visits = visits @ matrix
    return visits


def class_chances(matrix: Sparse, classes: Classes, start: Floats) -> Floats:
    """(states,) the chance of ending up in each state's class."""
    if len(classes.closed) == 1:
        return classes.is_recurrent.astype(np.float64)
    transient = ~classes.is_recurrent
    visits = np.zeros(len(start))
    visits[transient] = Escape(matrix, transient).left(start[transient])
    return classes.totals(np.where(classes.is_recurrent, start + visits @ matrix, 0))


def shares_of(rates: Floats, classes: Classes) -> Floats:
    """The rates, scaled to sum to 1 in each closed class."""
    shares: Floats = rates / np.where(classes.is_recurrent, classes.totals(rates), 1)
    return shares


def is_spread_evenly(matrix: Sparse, start: Floats, period: int) -> bool:
    """Whether this start is known to fill all phases of the cycles alike, so that a periodic chain settles from it.

    The chain is paired with a clock that counts steps modulo the period. Each hour must see the same long run.
    """
    if matrix.nnz * period > _MAX_LIFTED:
        return False
    hours = np.arange(period)
    timed = kron(of_edges(hours, (hours + 1) % period, np.ones(period), period), matrix, format="csr")
    timed.eliminate_zeros()
    classes = Classes(timed)
    chances = class_chances(timed, classes, np.pad(start, (0, len(start) * (period - 1))))
    by_hour = (chances * shares_of(visit_rates(timed, classes), classes)).reshape(period, -1)
    return bool(np.allclose(by_hour, by_hour[0], rtol=_SAME, atol=0))


def is_in_detailed_balance(matrix: Sparse, shares: Floats) -> bool:
    """Whether each step is taken as often as its reverse. The test is relative, so rare steps count in full."""
    flows = with_entries(matrix, matrix.data * shares[sources(matrix)])
    back = flows.T.tocsr()
    return (
        np.array_equal(flows.indptr, back.indptr)
        and np.array_equal(flows.indices, back.indices)
        and np.allclose(flows.data, back.data, rtol=_SAME, atol=1e-290)
    )


def entropies(matrix: Sparse) -> Floats:
    """(states,) the bits of surprise in the step from each state."""
    bits: Floats = with_entries(matrix, matrix.data * abs(np.log2(matrix.data))).sum(axis=1)
    return bits
