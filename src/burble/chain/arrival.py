"""Whether and when a chain first comes to some of its states."""

import numpy as np

from burble.chain.elimination import Escape
from burble.chain.graph import Classes, reached
from burble.chain.matrices import Sparse, of_edges, sources, with_entries
from burble.engine.arrays import Bools, Floats
from burble.limits import check_time


def hitting_probabilities(matrix: Sparse, targets: Bools) -> Floats:
    may, must = _may_and_must_arrive(matrix, targets)
    chances = must.astype(np.float64)
    unsure = may & ~must
    chances[unsure] = np.minimum(Escape(matrix, unsure).right((matrix @ chances)[unsure]), 1)
    return chances


def hitting_times(matrix: Sparse, targets: Bools) -> Floats:
    on_the_way = _may_and_must_arrive(matrix, targets)[1] & ~targets
    times = np.where(targets, 0, np.inf)
    times[on_the_way] = Escape(matrix, on_the_way).right(np.ones(on_the_way.sum()))
    return times


def absorption_variances(matrix: Sparse, transient: Bools, times: Floats) -> Floats:
    """Each step adds the square of the surprise that it brings. The textbook's E[T²] - E[T]² would cancel."""
    surprises = 1 + times[matrix.indices] - times[sources(matrix)]
    added = with_entries(matrix, matrix.data * surprises**2).sum(axis=1)
    variances = np.zeros(len(times))
    variances[transient] = Escape(matrix, transient).right(added[transient])
    return variances


def absorption_probabilities(matrix: Sparse, classes: Classes) -> Floats:
    """(states, closed classes)"""
    if len(classes.closed) == 1:
        return np.ones((len(classes.of_state), 1))
    chances: Floats = (classes.of_state[:, None] == classes.closed).astype(np.float64)
    transient = ~classes.is_recurrent
    chances[transient] = np.minimum(Escape(matrix, transient).right((matrix @ chances)[transient]), 1)
    return chances


def first_passage(matrix: Sparse, start: Floats, targets: Bools, steps: int) -> Floats:
    """(steps + 1,) the chance that the first arrival is at each step."""
    forwards, present, chances = matrix.T, start.copy(), np.empty(steps + 1)
    for step in range(steps + 1):
        check_time()
        chances[step] = present[targets].sum()
        present[targets] = 0
        present = forwards @ present
    return chances


def _may_and_must_arrive(matrix: Sparse, targets: Bools) -> tuple[Bools, Bools]:
    """From the graph alone, so that no rounding decides between a long time and never."""
    before = sources(matrix)
    backwards = of_edges(matrix.indices, before, (~targets[before]).astype(np.float64), len(targets))
    may = reached(backwards, targets)
    return may, ~reached(backwards, ~may)
