"""What follows from which steps are possible, however unlikely: classes, periods and reach."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order, connected_components, dijkstra

from burble.chain.matrices import Sparse, sources
from burble.engine.arrays import Bools, Floats, Ints, firsts


class Classes:
    """The communicating classes, numbered by their first states."""

    def __init__(self, matrix: Sparse) -> None:
        self._matrix = matrix
        count, found = connected_components(matrix, connection="strong")
        leaders = np.unique(found, return_index=True)[1]
        self.of_state: Ints = leaders.argsort().argsort()[found]  # (states,)
        self.leaders: Ints = np.sort(leaders)  # (classes,) the first state of each
        self.is_closed: Bools = np.ones(count, np.bool_)  # (classes,) whether no step leaves it
        if count > 1:
            before = self.of_state[sources(matrix)]
            self.is_closed[before[before != self.of_state[matrix.indices]]] = False
        self.is_recurrent: Bools = self.is_closed[self.of_state]  # (states,)
        self.closed: Ints = np.flatnonzero(self.is_closed)

    def __len__(self) -> int:
        return len(self.leaders)

    def totals(self, values: Floats) -> Floats:
        """(states,) the sum of the values over each state's class."""
        order = self.of_state.argsort(kind="stable")
        # This sums in pairs. bincount sums in turn, which loses three digits on 10,000 like values.
        return np.add.reduceat(values[order], np.flatnonzero(firsts(self.of_state[order])))[self.of_state]

    def greatest(self, values: Floats) -> Ints:
        """(classes,) the state of each class with the greatest value."""
        order = np.lexsort((-values, self.of_state))
        return order[firsts(self.of_state[order])]

    @cached_property
    def periods(self) -> Ints:
        """(classes,) the greatest common divisor of the lengths of each class's cycles; 0 if it has none."""
        before, after = self._inner_edges
        periods = np.zeros(len(self), np.int64)
        np.gcd.at(periods, self.of_state[before], self.depths[before] + 1 - self.depths[after])
        return periods

    @cached_property
    def depths(self) -> Ints:
        """(states,) the fewest steps to each state from the first of its class."""
        before, after = self._inner_edges
        inner = csr_array((np.ones(len(before)), (before.astype(np.int32), after)), shape=self._matrix.shape)
        return np.asarray(dijkstra(inner, indices=self.leaders, min_only=True), np.int64)

    @cached_property
    def _inner_edges(self) -> tuple[Ints, Ints]:
        before, after = sources(self._matrix), self._matrix.indices
        inner = self.of_state[before] == self.of_state[after]
        return before[inner], after[inner]


def reached(matrix: Sparse, starts: Bools) -> Bools:
    """The states that some path from one of `starts` comes to, with those themselves."""
    size = len(starts)
    # One search does, from an extra state that leads to every start.
    targets = np.append(matrix.indices, np.flatnonzero(starts)).astype(np.int32)
    first = np.append(matrix.indptr, [len(targets)]).astype(np.int32)
    graph = csr_array((np.ones(len(targets)), targets, first), shape=(size + 1, size + 1))
    found = np.zeros(size + 1, np.bool_)
    found[breadth_first_order(graph, size, return_predecessors=False)] = True
    return found[:-1]
