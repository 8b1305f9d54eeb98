"""Many strings in one array of UTF-8, so that NumPy can join them without making an object for each."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]

WIDTH = 16  # bytes that are read at a time; an array needs as many to spare at its end
SPACE = ord(" ")

_BLOCK = 8192  # strings that are joined at a time, so that the places of their bytes stay in the processor's cache


@dataclass(frozen=True, eq=False)
class Strings:
    data: Bytes  # each string with a space before it
    edges: Ints  # (strings + 1,) int64: where each of those spaces is, and then where the last string ends

    @classmethod
    def of(cls, strings: list[str]) -> "Strings":
        data = padded(" " + " ".join(strings))
        edges = np.flatnonzero(data[: 1 - WIDTH] == SPACE)
        if len(edges) > len(strings) + 1:  # some hold spaces of their own
            edges = np.cumsum([0, *(len(string.encode("utf-8", "surrogatepass")) + 1 for string in strings)])
        return cls(data, edges)

    def __len__(self) -> int:
        return len(self.edges) - 1

    def tolist(self) -> list[str]:
        strings = decoded(self.data[1:-WIDTH]).split(" ")
        return strings if len(strings) == len(self) else self.joined(np.arange(len(self)), np.ones(len(self), int))

    def joined(self, numbers: Ints, lengths: Ints, spaced: Bools | None = None) -> list[str]:
        """Texts of so many strings each, which have spaces between them: all, or only before those marked."""
        ends = np.cumsum(lengths)
        starts = self.edges.take(numbers)
        if spaced is None:
            starts[ends - lengths] += 1
        else:
            starts += ~spaced
        data, offsets = gathered(self.data, starts, self.edges[1:].take(numbers) - starts)
        whole, cuts = decoded(data), pairwise([0, *offsets.take(ends).tolist()])
        if len(whole) == len(data):
            return [whole[start:end] for start, end in cuts]
        encoded = data.tobytes()
        return [encoded[start:end].decode("utf-8", "surrogatepass") for start, end in cuts]

    def is_consistent(self) -> bool:
        """Whether each edge is at a space, with text between. Raises `ValueError` if that is not UTF-8."""
        edges = self.edges
        decoded(self.data)
        is_ordered = edges[0] == 0 and edges[-1] == len(self.data) - WIDTH and (edges[1:] > edges[:-1]).all()
        return bool(is_ordered and (self.data.take(edges) == SPACE).all())

    def count(self, marked: Bools) -> Ints:
        """How many of each string's bytes are marked, with the space before it."""
        return np.add.reduceat(marked[:-WIDTH], self.edges[:-1], dtype=np.int64)


def padded(text: str) -> Bytes:
    return np.frombuffer(text.encode("utf-8", "surrogatepass") + b" " * WIDTH, np.uint8)


def decoded(data: Bytes) -> str:
    return str(data.data, "utf-8", "surrogatepass")


def windows(data: Bytes) -> NDArray[np.void]:
    """A view in which item i is the WIDTH bytes from byte i on."""
    return np.ndarray(len(data) - WIDTH + 1, f"V{WIDTH}", data, strides=(1,))


def gathered(data: Bytes, starts: Ints, lengths: Ints) -> tuple[Bytes, Ints]:
    """These ranges of bytes laid end to end; and where each begins there, and then where the last ends."""
    offsets = np.zeros(len(starts) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    out = np.empty(offsets[-1], np.uint8)
    shifts = starts - offsets[:-1]  # from a byte's place in `out` to its place in `data`
    edges = [*offsets[:-1:_BLOCK].tolist(), len(out)]
    steps = np.arange(max((end - start for start, end in pairwise(edges)), default=0))
    for number, (start, end) in enumerate(pairwise(edges)):
        block = slice(number * _BLOCK, (number + 1) * _BLOCK)
        places = (shifts[block] + start).repeat(lengths[block])
        places += steps[: end - start]
        data.take(places, out=out[start:end], mode="clip")  # the default mode would write through a buffer
    return out, offsets
