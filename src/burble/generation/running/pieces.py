"""Passages as the pieces of running text: each with its size, and the gap that follows it.

In characters, "It rained." has a size of 10; with the space after it 11, and with a blank line 12.
"""

from collections.abc import Iterator
from itertools import chain, cycle, islice
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.errors import NoText
from burble.generation.running.outline import outline_of
from burble.generation.running.size import Size
from burble.limits import check_time
from burble.text.passages import Break
from burble.text.punctuation import ends_sentence
from burble.text.scripts import has_unspaced

_GAPS = {Break.SPACE.value: " ", Break.LINE.value: "\n", Break.STANZA.value: "\n\n"}
_LINES_IN_STANZA, _LONGEST_PARAGRAPH = 4, 24  # passages


class Piece(NamedTuple):
    text: str
    gap: str  # what follows it, unless it is the last
    bare: int  # its size
    full: int  # its size with the gap
    ends_paragraph: bool  # or a stanza


class Joiner:
    """Gives passages the source's own breaks, from the start of some paragraph on, so that those keep their shapes."""

    def __init__(self, snapshot: Snapshot, size: Size, rng: np.random.Generator) -> None:
        self._vocabulary, self._size = snapshot.corpus.vocabulary, size
        outline = outline_of(snapshot)
        breaks = outline.breaks
        start = rng.choice(np.flatnonzero(np.append(True, breaks[:-1] == Break.STANZA)))
        self._breaks = cycle(chain(breaks.data[start:], breaks.data[:start]))
        self.inner = Break.SPACE if outline.is_prose else Break.LINE

    def piece(self, text: str, after: int | None = None) -> Piece:
        after = next(self._breaks) if after is None else after
        # Where both the size and the paragraphs are set, `in_paragraphs` places the blank lines.
        is_held_back = after == Break.STANZA and self._size.paragraphs and self._size.amount
        gap = self.gap(text, self.inner if is_held_back else after)
        bare = self._size.of(text)
        return Piece(text, gap, bare, bare + self._size.of(gap), after == Break.STANZA)

    def gap(self, text: str, after: int) -> str:
        if after != Break.SPACE or not has_unspaced(text.rstrip("”’\"')")[-1:]):
            return _GAPS[after]
        # Where sentences have no stop, as in Thai, a source that has spaces marks their ends with one.
        return " " if not ends_sentence(text) and " " in self._vocabulary.numbers else ""


class Pool:
    """Pieces drawn as they are needed, and kept for another try."""

    def __init__(self, supply: Iterator[Piece], size: Size, has_stanzas: bool) -> None:
        self.supply, self._size, self._has_stanzas = supply, size, has_stanzas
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

    def paragraphs(self, count: int) -> list[Piece]:
        """The first pieces that make so many paragraphs, if there are enough. Lines with no stanzas are given some."""
        pieces: list[Piece] = []
        length = 0
        for piece in self._usable():
            length += 1
            if length >= (_LINES_IN_STANZA if piece.gap == "\n" and not self._has_stanzas else _LONGEST_PARAGRAPH):
                piece = piece._replace(gap=_GAPS[Break.STANZA], ends_paragraph=True)
            pieces.append(piece)
            if piece.ends_paragraph:
                length, count = 0, count - 1
            if not count:
                break
        return pieces

    def _usable(self) -> Iterator[Piece]:
        return (piece for piece in chain(self.pieces.copy(), self._fresh()) if piece.text not in self.barred)

    def _fresh(self) -> Iterator[Piece]:
        try:
            for piece in self.supply:
                check_time()
                self.pieces.append(piece)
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


def in_paragraphs(pieces: list[Piece], count: int, gap_size: int) -> list[Piece] | None:
    """The pieces with blank lines in place of count - 1 gaps of this size: evenly, but at natural ends if near."""
    usable = [at for at, piece in enumerate(pieces[:-1]) if len(piece.gap) == gap_size]
    if len(usable) < count - 1:
        return None
    pieces, step, low = pieces.copy(), (len(usable) + 1) / count, 0
    for number in range(1, count):
        ideal, high = number * step - 1, min(len(usable) - (count - 1 - number), int((number + 0.5) * step) + 1)
        chosen = min(
            range(low, max(high, low + 1)),
            key=lambda at, ideal=ideal: abs(at - ideal) - step / 2 * pieces[usable[at]].ends_paragraph,  # type: ignore[misc]
        )
        pieces[usable[chosen]], low = pieces[usable[chosen]]._replace(gap=_GAPS[Break.STANZA]), chosen + 1
    return pieces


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
