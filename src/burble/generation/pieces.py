"""Passages as the pieces of running text: each with its size, and the gap that follows it."""

from collections.abc import Iterator
from itertools import chain, cycle, islice
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.errors import NoText
from burble.generation.size import Size
from burble.limits import check_time
from burble.text.passages import Break
from burble.text.punctuation import ends_sentence
from burble.text.scripts import has_unspaced

_GAPS = {Break.SPACE.value: " ", Break.LINE.value: "\n", Break.STANZA.value: "\n\n"}


class Piece(NamedTuple):
    text: str
    gap: str  # what follows it, unless it is the last
    bare: int  # its size
    full: int  # its size with the gap


class Joiner:
    """Gives passages the source's own breaks, from the start of some stanza on, so that stanzas keep their shapes."""

    def __init__(self, snapshot: Snapshot, size: Size, rng: np.random.Generator) -> None:
        self._vocabulary, self._size = snapshot.corpus.vocabulary, size
        breaks = snapshot.corpus.breaks
        self._breaks: Iterator[int] = cycle([Break.SPACE])
        if not snapshot.has_long_documents:
            start = rng.choice(np.flatnonzero(np.append(True, breaks[:-1] == Break.STANZA)))
            self._breaks = cycle(chain(breaks.data[start:], breaks.data[:start]))

    def piece(self, text: str) -> Piece:
        gap = _GAPS[next(self._breaks)]
        # Where sentences have no stop, as in Thai, a source that has spaces marks their ends with one.
        if gap == " " and has_unspaced(text.rstrip("”’\"')")[-1:]):
            gap *= not ends_sentence(text) and " " in self._vocabulary.numbers
        bare = self._size.of(text)
        return Piece(text, gap, bare, bare + self._size.of(gap))


class Pool:
    """Pieces drawn as they are needed, and kept for another try."""

    def __init__(self, supply: Iterator[str], joiner: Joiner, size: Size) -> None:
        self._supply, self._joiner, self._size = supply, joiner, size
        self._drawn = 0
        self.pieces: list[Piece] = []
        self.barred: set[str] = set()
        self.shortage: NoText | None = None  # why the supply ended, if it has

    def some(self, skip: int = 0, count: int | None = None) -> list[Piece]:
        return list(islice(self._usable(), skip, None if count is None else skip + count))

    def enough_for(self, room: int) -> list[Piece]:
        """The first pieces that fill at least this room, or all that there are."""
        pieces = []
        for piece in self._usable() if room > 0 else ():
            pieces.append(piece)
            if piece.bare >= room:
                break
            room -= piece.full
        return pieces

    def _usable(self) -> Iterator[Piece]:
        return (piece for piece in chain(self.pieces.copy(), self._fresh()) if piece.text not in self.barred)

    def _fresh(self) -> Iterator[Piece]:
        try:
            for text in self._supply:
                check_time()
                self.pieces.append(piece := self._joiner.piece(text))
                self._drawn += piece.full
                self._size.report(self._drawn)
                yield piece
        except NoText as error:
            self.shortage = error


def size_of(pieces: list[Piece]) -> int:
    """With the gap after the last."""
    return sum(piece.full for piece in pieces)


def joined(pieces: list[Piece]) -> str:
    return "".join(piece.text + piece.gap for piece in pieces[:-1]) + pieces[-1].text


def adding_up(pieces: list[Piece], room: int, gap_after_last: bool) -> list[Piece] | None:
    """The earliest pieces whose sizes sum to `room`. Bit n of sums[i] says that pieces[i:] can fill n."""
    mask = (2 << room) - 1
    last_sizes = [piece.full if gap_after_last else piece.bare for piece in pieces]
    sums = [0] * (len(pieces) + 1)
    for at in reversed(range(len(pieces))):
        sums[at] = (sums[at + 1] | sums[at + 1] << pieces[at].full | 1 << last_sizes[at]) & mask
    chosen: list[Piece] = []
    for at, piece in enumerate(pieces):
        if last_sizes[at] == room:
            return [*chosen, piece]
        if piece.full < room and sums[at + 1] >> (room - piece.full) & 1:
            chosen.append(piece)
            room -= piece.full
    return None
