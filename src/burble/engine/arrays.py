"""Many sequences of different lengths in one array, so that NumPy can treat them all at once."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from burble.text.strings import Bools, Ints
from burble.text.vocabulary import BOUNDARY

__all__ = [
    "BOUNDARY",
    "Bools",
    "Floats",
    "Ints",
    "Spans",
    "choose",
    "distinct",
    "find",
    "first_edges",
    "firsts",
    "in_chunks",
    "owners",
    "paired",
    "ranges",
]

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Spans:
    """Sequence i is values[starts[i] : starts[i] + lengths[i]]. Gaps are allowed, so selecting copies no values."""

    values: Ints
    starts: Ints
    lengths: Ints

    @classmethod
    def end_to_end(cls, values: Ints, lengths: Ints) -> "Spans":
        return cls(values, np.cumsum(lengths) - lengths, lengths)

    @classmethod
    def between(cls, values: Ints, boundaries: Ints) -> "Spans":
        """What follows each of these places, up to the next."""
        return cls(values, boundaries + 1, np.diff(boundaries, append=len(values)) - 1)

    @classmethod
    def of_rows(cls, matrix: Ints) -> "Spans":
        return cls.end_to_end(matrix.ravel(), np.full(len(matrix), matrix.shape[1]))

    @classmethod
    def joined(cls, *parts: "Spans") -> "Spans":
        """Sequence i is sequence i of each part in turn."""
        shifts = np.cumsum([0, *(len(part.values) for part in parts)])
        starts = np.column_stack([part.starts + shift for part, shift in zip(parts, shifts, strict=False)])
        lengths = np.column_stack([part.lengths for part in parts])
        values = np.concatenate([part.values for part in parts])
        return cls.end_to_end(values.take(ranges(starts.ravel(), lengths.ravel())), lengths.sum(axis=1))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Ints | Bools | slice) -> "Spans":
        return Spans(self.values, self.starts[chosen], self.lengths[chosen])

    def holding(self, values: Ints) -> "Spans":
        """The same spans over other values."""
        return Spans(values, self.starts, self.lengths)

    def packed(self) -> "Spans":
        """The same sequences, in order, with no gaps."""
        return Spans.end_to_end(self.values.take(ranges(self.starts, self.lengths)), self.lengths)

    def reversed(self) -> "Spans":
        return Spans(self.values[::-1], len(self.values) - self.starts - self.lengths, self.lengths)

    def trimmed(self, front: Ints | Bools | int, back: Ints | Bools | int = 0) -> "Spans":
        return Spans(self.values, self.starts + front, self.lengths - front - back)

    def lists(self) -> list[list[int]]:
        spans = zip(self.starts.tolist(), self.lengths.tolist(), strict=True)
        return [self.values[start : start + length].tolist() for start, length in spans]

    def sums(self) -> Ints:
        totals = np.zeros(len(self.values) + 1, np.int64)
        np.cumsum(self.values, out=totals[1:])
        return totals.take(self.starts + self.lengths) - totals.take(self.starts)

    @property
    def first(self) -> Ints:
        return self.values[self.starts]

    @property
    def last(self) -> Ints:
        return self.values[self.starts + self.lengths - 1]


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """The ranges laid end to end: starts (5, 1) and lengths (2, 3) give 5 6 1 2 3."""
    places: Ints = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
    places += np.arange(len(places))
    return places


def owners(lengths: Ints) -> Ints:
    """For each element of sequences laid end to end, the number of its sequence."""
    return np.repeat(np.arange(len(lengths)), lengths)


def paired(high: Ints, low: Ints) -> Ints:
    """Two numbers in one, which sorts by the first. Converting it to int32 leaves the second."""
    return (high.astype(np.int64) << 32) | low


def firsts(values: Ints) -> Bools:
    """Which values differ from the one before."""
    differs = np.ones(len(values), np.bool_)
    np.not_equal(values[1:], values[:-1], out=differs[1:])
    return differs


def distinct(values: Ints) -> Ints:
    """Ascending. `np.unique` is slower at this, and first imports NumPy's masked arrays."""
    values = np.sort(values)
    return values[firsts(values)]


def in_chunks(values: Ints, totals: Ints, size: int) -> list[Ints]:
    """The values in runs, with a new one wherever their running totals pass a multiple of `size`."""
    return np.split(values, np.flatnonzero(np.diff(totals // size)) + 1)


def first_edges(pairs: Ints) -> Ints:
    """In ascending `paired` numbers, where the edges of each source begin, and then where the last ones end."""
    return np.flatnonzero(np.append(firsts(pairs >> 32), True))


def find(ascending: NDArray[Any], wanted: NDArray[Any]) -> Ints:
    """How many of the ascending values lie at or below each wanted one."""
    if len(wanted) < 256:
        places: Ints = ascending.searchsorted(wanted, "right")
        return places
    # Sorted queries miss the processor's cache so much less that they repay the sort four times over.
    order = wanted.argsort()
    places = np.empty_like(order)
    places[order] = ascending.searchsorted(wanted[order], "right")
    return places


def choose(weights: Floats, count: int, rng: np.random.Generator) -> Ints:
    """`count` independent places in `weights`, each in proportion to its weight."""
    totals = np.cumsum(weights)
    return find(totals[:-1], rng.random(count) * totals[-1])
