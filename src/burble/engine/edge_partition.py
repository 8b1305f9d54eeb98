"""Deal out the edges of a balanced chain into passages, so that each edge is used exactly once."""

import numpy as np

from burble.engine.arrays import Ints, Spans, firsts, paired
from burble.engine.transitions import START


def deal(sources: Ints, targets: Ints, rng: np.random.Generator) -> Spans:
    """Walks from START to START, as places in `sources`, that together take every edge once.

    Pairing the edges into each state at random with the edges out of it gives walks, and also loops
    that no walk reaches. Those are spliced in where they touch a walk, as in Hierholzer's algorithm.
    `sources` must ascend, and every edge must be reachable.
    """
    count = len(sources)
    shuffled = rng.permutation(count)
    arriving = shuffled[np.sort(paired(targets[shuffled], np.arange(count))).astype(np.int32)]
    successors = np.empty(count, np.int64)
    successors[arriving] = np.arange(count)
    successors[targets == START] = -1
    openings = rng.permutation(np.count_nonzero(sources == START)).tolist()
    following = successors.tolist()
    if len(dealt := _follow(following, openings)) < count:
        _splice(following, dealt, arriving, targets)
        dealt = _follow(following, openings)
    return Spans.end_to_end(dealt, np.diff(np.flatnonzero(targets[dealt] == START), prepend=-1))


def _follow(following: list[int], openings: list[int]) -> Ints:
    dealt = []
    for edge in openings:
        while edge >= 0:
            dealt.append(edge)
            edge = following[edge]
    return np.array(dealt, np.int64)


def _splice(following: list[int], dealt: Ints, arriving: Ints, targets: Ints) -> None:
    """Join every loop to the walks, by swapping the successors of two edges into the same state."""
    loose = np.ones(len(following), np.bool_)
    loose[dealt] = False
    neighbours = np.flatnonzero(~firsts(targets[arriving]) & (loose[arriving] | np.roll(loose[arriving], 1)))
    circuits: dict[int, int] = {}  # for each loose edge, an edge that names its loop; the walks are -1
    for edge in np.flatnonzero(loose).tolist():
        circuit = edge
        while edge not in circuits:
            circuits[edge], edge = circuit, following[edge]
    joined_to: dict[int, int] = {}

    def root(edge: int) -> int:
        circuit = circuits.get(edge, -1)
        while circuit in joined_to:
            joined_to[circuit] = circuit = joined_to.get(joined_to[circuit], joined_to[circuit])
        return circuit

    for one, other in zip(arriving[neighbours - 1].tolist(), arriving[neighbours].tolist(), strict=True):
        if (low := root(one)) != (high := root(other)):
            joined_to[max(low, high)] = min(low, high)
            following[one], following[other] = following[other], following[one]
