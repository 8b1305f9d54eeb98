"""One walk or one search at a time, in plain Python, over the same arrays that batches use.

This is for a caller that must take its random numbers one by one. A round of NumPy calls costs as much
as a hundred of these steps.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

import numpy as np

from burble.engine.arrays import BOUNDARY
from burble.engine.index import Index
from burble.engine.transitions import START, Transitions

Item = TypeVar("Item")


class Walker(Generic[Item]):
    def __init__(self, chain: Transitions, labels: Sequence[Item]) -> None:
        """The chain must be weighted. A walk yields the label of each state that it enters."""
        assert chain.weights is not None
        totals = np.cumsum(chain.weights)
        totals -= np.append(0, totals).take(chain.first).take(chain.sources)
        self._parts = chain.first.data, chain.first[1:].data, totals.data, chain.targets.data, labels

    def walk(self, state: int, random: Callable[[], float]) -> Iterator[Item]:
        """Each step takes one number, and the first edge whose running total is above that share."""
        starts, stops, totals, targets, labels = self._parts
        while True:
            edge, last, draw = starts[state], stops[state] - 1, random()
            if edge < last:
                edge = bisect_right(totals, draw * totals[last], edge, last)
            if (state := targets[edge]) == START:
                return
            yield labels[state]


class Searcher:
    def __init__(self, index: Index) -> None:
        self._parts = *(array.data for array in index.look_ups), index.heads.data

    def match(self, tokens: Sequence[int], at: int, stop: int) -> tuple[int, int]:
        """Where the run from `at` stops being one of the source's, and a row where it ends if that is `stop`.

        A run may open with a boundary. Any later one matches nothing.
        """
        next_rows, keys, token_rows, heads = self._parts
        low, high = token_rows[tokens[at]], token_rows[tokens[at] + 1]
        for place in range(at + 1, stop):
            if (token := tokens[place]) == BOUNDARY:
                return place, low
            if high - low == 1:
                low = next_rows[low]
                high = low + (heads[low] == token)
            else:
                key, end = token << 32, token_rows[token + 1]
                low = bisect_left(keys, key + low, token_rows[token], end)
                high = bisect_left(keys, key + high, low, end)
            if low == high:
                return place, low
        return stop, low

    def has_copy(self, tokens: Sequence[int], window: int) -> bool:
        """Whether any `window` tokens in a row are copied. A boundary stands for a token that the source lacks."""
        start = len(tokens) - window
        while start >= 0:
            end = self.match(tokens, start, start + window)[0] if tokens[start] else start
            if end == start + window:
                return True
            start = end - window  # every window that begins after this holds the run that just failed
        return False
