"""What the eigenvalues say about a chain.

Rounding can move those of a lopsided matrix far: taken as it is, a queue of 200 states seems to have a gap of 0.12
and not 0.4. So the matrix is first changed in ways that keep its eigenvalues and steady them, and the gap is then
found twice, with different rounding.
"""

from math import inf, isclose

import numpy as np
from scipy.sparse import csr_array

from burble.chain.elimination import Escape
from burble.chain.errors import NotConverged
from burble.chain.graph import Classes
from burble.chain.matrices import Sparse, sources, with_entries
from burble.engine.arrays import Floats
from burble.limits import check_time

_SLOW = 1e-5  # an eigenvalue this close to 1 has lost a third of its distance's digits
_AGREEMENT = 1e-5
_BALANCINGS = 30


def spectral_gap(matrix: Sparse, classes: Classes, stationary: Floats) -> float:
    """Of a chain with one closed class, which is aperiodic."""
    # Steps between classes have no bearing on the eigenvalues.
    is_inner = classes.of_state[sources(matrix)] == classes.of_state[matrix.indices]
    table = _balanced(_without_twins(with_entries(matrix, np.where(is_inner, matrix.data, 0))).toarray())
    order = np.random.default_rng(0).permutation(len(table))
    (gap, slow), (again, _) = _quick_gap(table), _quick_gap(table.T[np.ix_(order, order)])
    if slow > 1:
        # The largest eigenvalues of the inverse have all their digits.
        inverses = np.linalg.eigvals(_group_inverse(matrix, stationary))
        rates = 1 / inverses[abs(inverses) >= max(0.5 / _SLOW, 1e-8 * abs(inverses).max())]
        least = ((2 * rates.real - abs(rates) ** 2) / (1 + abs(1 - rates))).min(initial=inf)
        gap, again = min(gap, least), min(again, least)
    if not isclose(gap, again, rel_tol=_AGREEMENT, abs_tol=1e-13):
        raise NotConverged(
            "The spectral gap is lost in rounding: this chain's eigenvalues are too sensitive. Use mixing_time()."
        )
    return max(0.0, float(gap))


def kemeny_constant(matrix: Sparse, stationary: Floats) -> float:
    return float(np.trace(_group_inverse(matrix, stationary)))


def _quick_gap(table: Floats) -> tuple[float, int]:
    """The gap of the eigenvalues that are not slow, and the number that are."""
    check_time()
    values = np.linalg.eigvals(table)
    is_slow = abs(1 - values) < _SLOW
    return 1 - abs(values[~is_slow]).max(initial=0), int(is_slow.sum())


def _without_twins(matrix: Sparse) -> Sparse:
    """Merging two states with the same row drops an eigenvalue of 0. Many of those, as in a run of heads, scatter."""
    while True:
        check_time()
        matrix = matrix.sorted_indices()
        numbers: dict[bytes, int] = {}
        rows = map(slice, matrix.indptr[:-1], matrix.indptr[1:])
        keys = (matrix.indices[row].tobytes() + matrix.data[row].tobytes() for row in rows)
        merged = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        if len(numbers) == len(merged):
            return matrix
        merging = csr_array((np.ones(len(merged)), (np.arange(len(merged)), merged)))
        matrix = matrix[np.unique(merged, return_index=True)[1]] @ merging


def _balanced(table: Floats) -> Floats:
    """D⁻¹ P D, for the diagonal D that makes its entries sum to least: a reversible chain's comes out symmetric.

    This is Newton's method on log D. LAPACK balances too, but one state at a time, which misses a steady drift.
    """
    before, after = np.where(np.eye(len(table), dtype=np.bool_), 0, table).nonzero()
    for _ in range(_BALANCINGS):
        check_time()
        entries = table[before, after]
        links = table + table.T
        np.fill_diagonal(links, 0)
        curvature = np.diag(links.sum(axis=1) * (1 + 1e-9) + 1e-200) - links
        excess = np.bincount(before, entries, len(table)) - np.bincount(after, entries, len(table))
        logs = np.linalg.solve(curvature, excess)
        with np.errstate(over="ignore"):
            tries = (entries * np.exp((logs[after] - logs[before]) / 2**halving) for halving in range(10))
            better = next((tried for tried in tries if tried.sum() < entries.sum() * (1 - 1e-9)), None)
        if better is None:
            break
        table[before, after] = better
    return table


def _group_inverse(matrix: Sparse, stationary: Floats) -> Floats:
    """A matrix with the eigenvalue 1 / (1 - λ) for each of the chain's eigenvalues λ but the 1."""
    others = np.arange(len(stationary)) != stationary.argmax()
    visits = Escape(matrix, others).right(np.eye(others.sum()))
    visits -= np.outer(visits.sum(axis=1), stationary[others])
    return visits
