"""Walk an index as it is. `Transitions` walks faster, but for a huge text takes seconds and gigabytes to derive.

A state is any row of its range, and one bit for each row marks where the ranges begin.
The same draws give the same tokens as they do in `Transitions`.
"""

from typing import Literal

import numpy as np

from burble.engine.arrays import Floats, Ints
from burble.engine.cores import on_all_cores
from burble.engine.index import Index
from burble.engine.transitions import START

_BLOCK = 2**20  # rows


class RowChain:
    def __init__(self, index: Index, order: int) -> None:
        self._index, size = index, len(index.shared)
        marks = np.zeros(size // 32 + 1, "<u4")

        def mark(start: int) -> None:
            bits = np.packbits(index.shared[start : start + _BLOCK] < order, bitorder="little")
            marks.view(np.uint8)[start // 8 : start // 8 + len(bits)] = bits

        on_all_cores(mark, range(0, size, _BLOCK))
        marks[-1] |= 1 << size % 32  # where the last range ends
        self._marks = marks
        self._marked = np.flatnonzero(marks != 0)
        self.nbytes = marks.nbytes + self._marked.nbytes

    def step(self, states: Ints, draws: Floats) -> Ints:
        words, up_to_row = states >> 5, np.left_shift(2, states & 31, dtype=np.int64) - 1
        marks = self._marks.take(words)
        low_words, below = self._nearest(words, marks & up_to_row, "left")
        high_words, above = self._nearest(words, marks & ~up_to_row, "right")
        low, high = 32 * low_words + _top_bit(below), 32 * high_words + _top_bit(above & -above)
        rows: Ints = self._index.next_rows.take(low + (draws * (high - low)).astype(np.int32))
        rows[rows < self._index.look_ups.token_rows[1]] = START
        return rows

    def tokens(self, states: Ints) -> Ints:
        return self._index.heads[states]

    def _nearest(self, words: Ints, marks: Ints, side: Literal["left", "right"]) -> tuple[Ints, Ints]:
        """Each word with its marks; or, for one that has none, the nearest on this side that has."""
        empty, words = np.flatnonzero(marks == 0), words.copy()
        words[empty] = self._marked.take(self._marked.searchsorted(words[empty], side) - (side == "left"))
        marks[empty] = self._marks.take(words[empty])
        return words, marks


def _top_bit(values: Ints) -> Ints:
    exponents: Ints = np.frexp(values)[1]
    return exponents - 1
