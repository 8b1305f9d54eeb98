"""Keep track of drafts that are made of pieces of the source.

Each draft is a row of columns. It starts with its anchor's passage in the middle one. A cut shortens the first piece or
the last, and puts a piece of the partner's passage beyond it:

    []   [my aunt saw]   [the WALRUS on the]   [roof of the shed]   []
"""

from typing import NamedTuple

import numpy as np

from burble.engine.arrays import Bools, Ints, Spans, ranges

_HEAD, _TAIL = 0, 1


class Anchors(NamedTuple):
    """Passages to start from, each with a stretch that must survive the cuts.

    An empty stretch at the start of a passage keeps only its opening, and one at the end only its close.
    """

    passages: Ints
    starts: Ints  # places in the corpus
    ends: Ints

    def keeping(self, kept: Ints | Bools) -> "Anchors":
        return Anchors(*(each[kept] for each in self))


class Cuts(NamedTuple):
    drafts: Ints  # ascending
    places: Ints  # a cut falls after this place...
    partners: Ints  # ...and after this place in another passage
    passages: Ints  # that passage

    def keeping(self, kept: Ints | Bools) -> "Cuts":
        return Cuts(*(each[kept] for each in self))


class Patchwork:
    def __init__(self, passages: Spans, anchors: Anchors, rounds: int, order: int) -> None:
        self._passages, self._anchors, self._middle, self._order = passages, anchors, rounds, order
        count = len(anchors.passages)
        self._starts, self._ends = np.zeros((2, count, 2 * rounds + 1), np.int64)
        self._starts[:, rounds] = passages.starts[anchors.passages]
        self._ends[:, rounds] = self._starts[:, rounds] + passages.lengths[anchors.passages]
        self._outer_columns = np.full((count, 2), rounds)  # of the first piece and the last
        self.outer_passages = np.column_stack([anchors.passages, anchors.passages])
        # For the next cut of each draft: its side, where that piece starts and ends, and the length and the longest
        # copied run of the other pieces.
        self._sides, self._start, self._end, self._other_length, self._other_run = np.zeros((5, count), np.int64)

    def room(self, live: Ints, longest_run: int) -> Spans:
        """Choose the end of each draft that has more to spare, and return the places there that a cut may follow."""
        each, columns = np.arange(len(live)), self._outer_columns[live]
        starts, ends = self._starts[live[:, None], columns], self._ends[live[:, None], columns]
        is_anchor = columns == self._middle
        head_end = np.where(is_anchor[:, _HEAD], self._anchors.starts[live], ends[:, _HEAD])
        tail_start = np.where(is_anchor[:, _TAIL], self._anchors.ends[live], starts[:, _TAIL])
        is_tail = ends[:, _TAIL] - tail_start >= head_end - starts[:, _HEAD]
        sides = is_tail.astype(np.int64)
        start, end, column = starts[each, sides], ends[each, sides], columns[each, sides]

        # A piece follows the same words in its own passage as in the draft, which adds them to its copied run.
        lengths = self._ends[live] - self._starts[live]
        runs = lengths + self._order * ((lengths > 0) & (np.arange(lengths.shape[1]) > columns[:, :1]))
        run_start = end - runs[each, column]
        runs[each, column] = 0
        self._sides[live], self._start[live], self._end[live] = sides, start, end
        self._other_length[live], self._other_run[live] = lengths.sum(axis=1) - (end - start), runs.max(axis=1)

        # With both ends free, a piece that is too long now may still be cut from its other end.
        slack = np.where(is_anchor.all(axis=1), np.minimum(ends[:, _TAIL] - tail_start, head_end - start), 0)
        low = np.maximum(
            start + self._order, np.where(is_tail, tail_start - 1, end + self._order - longest_run - slack - 1)
        )
        high = np.minimum(end - 1, np.where(is_tail, run_start + longest_run + slack, head_end))
        return Spans(self._passages.values, low, np.maximum(high - low, 0))

    def measured(self, cuts: Cuts) -> tuple[Ints, Ints]:
        """The length and the longest copied run that each draft would have after each cut."""
        drafts, is_tail = cuts.drafts, self._sides[cuts.drafts] == _TAIL
        before = cuts.partners + 1 - self._passages.starts[cuts.passages]
        added = np.where(is_tail, self._passages.lengths[cuts.passages] - before, before)
        left = np.where(is_tail, cuts.places + 1 - self._start[drafts], self._end[drafts] - cuts.places - 1)
        others = self._other_length[drafts]
        runs = np.maximum(left + self._order * (~is_tail | (others > 0)), added + self._order * is_tail)
        return others + left + added, np.maximum(runs, self._other_run[drafts])

    def outer_passages_after(self, cuts: Cuts) -> Ints:
        """(2, cuts) the passages that each draft would open and close with."""
        return np.where(
            self._sides[cuts.drafts] == [[_HEAD], [_TAIL]], cuts.passages, self.outer_passages[cuts.drafts].T
        )

    def cut(self, cuts: Cuts, turn: int) -> None:
        for side in (_HEAD, _TAIL):
            drafts, places, partners, passages = cuts.keeping(self._sides[cuts.drafts] == side)
            old, starts = self._outer_columns[drafts, side], self._passages.starts[passages]
            if side == _TAIL:
                new = self._middle + 1 + turn
                self._ends[drafts, old] = places + 1
                self._starts[drafts, new], self._ends[drafts, new] = (
                    partners + 1,
                    starts + self._passages.lengths[passages],
                )
            else:
                new = self._middle - 1 - turn
                self._starts[drafts, old] = places + 1
                self._starts[drafts, new], self._ends[drafts, new] = starts, partners + 1
            self._outer_columns[drafts, side], self.outer_passages[drafts, side] = new, passages

    def tokens(self, drafts: Ints) -> Spans:
        starts = self._starts[drafts]
        lengths = self._ends[drafts] - starts
        return Spans.end_to_end(
            self._passages.values.take(ranges(starts.ravel(), lengths.ravel())), lengths.sum(axis=1)
        )
