"""Make up passages that take every step of a chain, so that a chain without a text can have an index too."""

import numpy as np

from burble.engine.arrays import Floats, Ints, Spans
from burble.engine.edge_partition import deal
from burble.engine.transitions import START

_MOST_REPEATS = 50  # of the average step, before weights are cheaper than repeating it


def covering_walks(sources: Ints, targets: Ints, counts: Floats) -> Spans:
    """Walks from START to START, as numbers of edges. They take each edge that any such walk can.

    Whole counts that balance, as those of any text do, are taken exactly that often. `sources` must ascend.
    """
    size = int(max(sources.max(), targets.max())) + 1
    inward, outward = _tree(sources, targets, size), _tree(targets, sources, size)
    is_reached, can_end = np.zeros((2, size), np.bool_)
    is_reached[START] = can_end[START] = is_reached[targets[inward]] = can_end[sources[outward]] = True
    is_usable = is_reached[sources] & can_end[targets]

    def surplus(times: Ints | Floats) -> Floats:
        """How much more often each state is entered than left."""
        return (np.bincount(targets, times, size) - np.bincount(sources, times, size)).astype(np.float64)

    times = np.rint(counts) * is_usable
    if (times != counts).any() or times.sum() > _MOST_REPEATS * len(times) or surplus(times).any():
        times = is_usable.astype(np.float64)
        left = surplus(times)
        # Send what a state has too much of on to an end, and fetch what it lacks from a start.
        for edges, here, there, sign in ((outward, sources, targets, 1), (inward, targets, sources, -1)):
            for edge in reversed(edges):
                if (amount := left[here[edge]]) * sign > 0:
                    times[edge] += abs(amount)
                    left[here[edge]] = 0
                    left[there[edge]] += amount
    edges_taken = np.repeat(np.arange(len(times)), times.astype(np.int64))
    walks = deal(sources[edges_taken], targets[edges_taken], np.random.default_rng(0))
    return walks.holding(edges_taken[walks.values])


def _tree(sources: Ints, targets: Ints, size: int) -> list[int]:
    """The edge by which a breadth-first search from START first comes to each other state, in that order."""
    order = sources.argsort(kind="stable")
    first = sources[order].searchsorted(np.arange(size + 1)).tolist()
    edges, ends = order.tolist(), targets[order].tolist()
    queue, seen, tree = [START], {START}, []
    for state in queue:
        for place in range(first[state], first[state + 1]):
            if ends[place] not in seen:
                seen.add(ends[place])
                queue.append(ends[place])
                tree.append(edges[place])
    return tree
