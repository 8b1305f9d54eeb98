"""Solve (I - Q) x = b for a large chain that mixes well, and prove the answer's digits.

A small residual r alone proves nothing. But (I - Q)^-1 has no negative entry, so any y with (I - Q) y >= |r| bounds the
error of x, state by state. A second, rough solution finds such a y.
"""

from typing import Any

import numpy as np
from scipy.sparse import eye_array, issparse
from scipy.sparse.linalg import gcrotmk

from burble.chain.errors import NotConverged
from burble.chain.matrices import Sparse, sources, with_entries
from burble.corpus.forks import ProcessLock
from burble.engine.arrays import Floats
from burble.limits import check_time

MAX_ERROR = 1e-8  # proved of each entry, relative to that entry; the true error is far smaller
_ROUNDING = float(np.finfo(np.float64).eps)
_REFINEMENTS = 12  # each gains about ten digits on the smallest entries
_RESTARTS = 25  # of 20 products each
_lock = ProcessLock()  # the number of threads is set for the whole process, and must be put back in turn


class Iteration:
    def __init__(self, moves: Sparse, exits: Floats) -> None:
        self._leaving = moves.sum(axis=1) + exits
        self._jumps = with_entries(moves, moves.data / self._leaving[sources(moves)])

    def right(self, rewards: Any) -> Floats:
        if rewards.ndim == 1:
            return _fixed_point(self._jumps, rewards / self._leaving)
        return np.column_stack(
            [self.right(column) for column in (rewards.toarray() if issparse(rewards) else rewards).T]
        )

    def left(self, arrivals: Floats) -> Floats:
        visits: Floats = _fixed_point(self._jumps.T.tocsr(), arrivals) / self._leaving
        return visits


def _fixed_point(jumps: Sparse, given: Floats) -> Floats:
    """The x with x = given + jumps @ x, where nothing is negative."""
    if not given.any():
        return np.zeros(len(given))
    guess: Floats = given
    scale = np.full(len(given), given.max())
    system = _scaled(jumps, scale)
    for _ in range(_REFINEMENTS):
        residual = (given + jumps @ guess - guess) / scale
        guess = given + jumps @ abs(guess + scale * _roughly(system, residual, 1e-11, _ROUNDING))
        # In units of the guess, the smallest entries count as much as the largest.
        scale = np.where(guess > 0, guess, guess[guess > 0].min())
        system = _scaled(jumps, scale)
        residual = (given + jumps @ guess - guess) / scale
        is_settled = abs(residual).max() < 1e-13 and not residual[guess == 0].any()
        if is_settled and _is_proved(system, abs(residual) + np.where(guess > 0, 2 * _ROUNDING, 0)):
            return guess
    raise NotConverged


def _is_proved(system: Sparse, slack: Floats) -> bool:
    bound = 2 * _roughly(system, slack, 0, _ROUNDING)
    return bool((system @ bound >= slack).all() and bound.max() <= MAX_ERROR)


def _scaled(jumps: Sparse, scale: Floats) -> Sparse:
    entries = jumps.data * scale[jumps.indices] / np.repeat(scale, np.diff(jumps.indptr))
    return eye_array(len(scale), format="csr") - with_entries(jumps, entries)


def _roughly(system: Sparse, wanted: Floats, relative: float, absolute: float) -> Floats:
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    check_time()
    if not (np.isfinite(system.data).all() and np.isfinite(wanted).all()):
        raise NotConverged
    # NumPy and SciPy each have a pool of threads, and on these short sums the two only wait for each other.
    with _lock, threadpool_limits(1, "blas"):
        found, failed = gcrotmk(system, wanted, rtol=relative, atol=absolute, maxiter=_RESTARTS, m=20, k=5)
    if failed and not np.linalg.norm(system @ found - wanted) < 1e-4 * np.linalg.norm(wanted):
        raise NotConverged
    return np.asarray(found, np.float64)
