"""List what follows each context, and how often. With one token of context, "tea for two tea for me" gives:

tea -> for (2)      for -> two (1), me (1)      two -> tea (1)
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Floats, Ints, first_edges, paired
from burble.limits import check_time

Context = tuple[str, ...]
Followers = dict[str, float]  # whole numbers, unless the model has weights

_BLOCK = 2**15  # rows of the index that are counted at a time


def rows_of_counts(snapshot: Snapshot, order: int) -> Iterator[tuple[Context, Followers]]:
    """Each context of `order` tokens that a token follows within a passage, with its commonest followers first."""
    shared, weights = snapshot.index.shared, snapshot.corpus.place_weights
    start = 0
    while start < len(shared):
        check_time()
        stop = start + _BLOCK
        while stop < len(shared) and shared[stop] >= order:  # a context's rows stay together
            ahead = np.append(shared[stop : stop + _BLOCK] < order, True)
            stop += int(ahead.argmax())
        yield from _counted(snapshot, order, slice(start, stop), weights)
        start = stop


def _counted(
    snapshot: Snapshot, order: int, rows: slice, weights: Floats | None
) -> Iterator[tuple[Context, Followers]]:
    tokens, spellings = snapshot.corpus.tokens, snapshot.corpus.vocabulary.spellings
    places, contexts = snapshot.index.places[rows], np.cumsum(snapshot.index.shared[rows] < order, dtype=np.int32)
    is_whole = np.ones(len(places), np.bool_)
    for back in range(-1, order):  # the follower, and then the context
        is_whole &= tokens.take(places - back, mode="wrap") != BOUNDARY
    places, contexts = places[is_whole], contexts[is_whole]
    steps, first, numbers = np.unique(paired(contexts, tokens[places + 1]), return_index=True, return_inverse=True)
    counts = np.bincount(numbers, None if weights is None else weights[places])
    ranked = np.lexsort((-counts, steps >> 32))
    pairs = list(zip(_spelled(steps[ranked].astype(np.int32), spellings), counts[ranked].tolist(), strict=True))
    edges = first_edges(steps)
    ends = places[first[edges[:-1]]]
    columns = [_spelled(tokens[ends - back], spellings) for back in reversed(range(order))]
    for number, (start, stop) in enumerate(pairwise(edges.tolist())):
        yield tuple([column[number] for column in columns]), dict(pairs[start:stop])


def _spelled(tokens: Ints, spellings: list[str]) -> list[str]:
    return list(map(spellings.__getitem__, tokens.tolist()))
