"""Running text: passages laid end to end, to an exact number of words or characters."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, cycle, islice
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.errors import NoText
from burble.generation.no_reuse import Ledger
from burble.generation.search import passages
from burble.generation.size import Size
from burble.options import Options
from burble.text.passages import Break
from burble.text.punctuation import ends_sentence, is_balanced
from burble.text.scripts import has_unspaced

_WINDOWS = (32, 512)  # how many passages to choose the last few from: at first, and if no choice adds up
_RESERVE = 24  # passages' worth of room that is left for that choice
_TRIES = 24  # of other passages for start, contains and end, and of lengths made to measure
_LONGEST_MADE_TO_MEASURE = 400


class Piece(NamedTuple):
    text: str
    gap: str  # what follows it, unless it is the last
    bare: int  # its size
    full: int  # its size with the gap


def running_text(snapshot: Snapshot, options: Options, size: Size, rng: np.random.Generator) -> str:
    return _Composer(snapshot, options, size, rng).compose()


class _Composer:
    """`start` steers the first passage, `end` the last, and each of `contains` one in between."""

    def __init__(self, snapshot: Snapshot, options: Options, size: Size, rng: np.random.Generator) -> None:
        self._snapshot, self._size, self._rng = snapshot, size, rng
        self._plain = replace(options, start=None, end=None, contains=(), start_anywhere=False)
        self._ledger = Ledger(snapshot, self._plain) if options.no_reuse else None
        if self._ledger:
            options, self._plain = (
                replace(each, order=self._ledger.order) for each in (options, self._plain)
            )
        self._options = options
        self._opens = bool(options.start or options.start_anywhere)
        self._roles = [
            replace(self._plain, start=options.start, start_anywhere=options.start_anywhere)
        ] * self._opens
        self._roles += [replace(self._plain, contains=text) for text in options.contains]
        self._roles += [replace(self._plain, end=options.end)] * bool(options.end)
        self._breaks = _source_breaks(snapshot, rng)
        self._pool: list[Piece] = []
        self._supply = passages(snapshot, self._plain, rng)
        self._shortage: NoText | None = None

    def compose(self) -> str:
        if self._size.amount is None:
            steered = self._steered([self._drawn(role) for role in self._roles])
            return self._laid_out(steered, self._fillers(steered, 0, None))
        attempts = (self._from_pool, self._from_one_passage, self._made_to_measure)
        for attempt in attempts:
            try:
                if text := attempt(self._size.amount):
                    return text
            except NoText:
                continue  # what is asked for may only be too long, which the last resort allows
        return self._cut_short(self._size.amount)

    def _from_pool(self, amount: int) -> str | None:
        streams = [self._drawn(self._size.at_most(role)) for role in self._roles]
        for window in _WINDOWS:
            for _ in range(_TRIES if streams and window == _WINDOWS[-1] else 1):
                steered = self._steered(streams)
                if (
                    fillers := self._fit(steered, amount - sum(piece.full for piece in steered), window)
                ) is not None:
                    return self._laid_out(steered, fillers)
        return None

    def _from_one_passage(self, amount: int) -> str | None:
        exact = self._size.exactly(self._options, amount) if amount <= _LONGEST_MADE_TO_MEASURE else None
        return self._steered([self._drawn(exact)])[0].text if exact else None

    def _made_to_measure(self, amount: int) -> str | None:
        """Lengths too rare to have turned up in the pool are asked for outright."""
        if self._ledger:
            return None
        steered = self._steered([self._drawn(self._size.at_most(role)) for role in self._roles])
        room = amount - sum(piece.full for piece in steered)
        seen = {piece.bare for piece in self._pool}
        unseen = (
            length for length in range(1, min(room, _LONGEST_MADE_TO_MEASURE) + 1) if length not in seen
        )
        for length in islice(unseen, _TRIES):
            try:
                exact = self._size.exactly(self._plain, length)
                extra = self._piece(next(self._drawn(exact))) if exact else None
            except NoText:
                continue
            if extra and (not self._options.unique or all(extra.text != piece.text for piece in self._pool)):
                self._pool.insert(max(len(self._pool) - _WINDOWS[-1] // 2, 0), extra)
                if (fillers := self._fit(steered, room, _WINDOWS[-1])) is not None:
                    return self._laid_out(steered, fillers)
        return None

    def _cut_short(self, amount: int) -> str:
        """The last resort, when no whole passages add up: stop in the middle of one."""
        options, size = self._options, self._size
        steered = self._steered([self._drawn(role) for role in self._roles])
        room = amount - sum(piece.full for piece in steered)
        if options.end or (options.contains and room <= 0) or size.of(options.start or "") > amount:
            blamed = "end" if options.end else "contains" if options.contains else "start"
            raise NoText(
                f"The search ran out of budget: no passages add up to exactly {amount:,} {size.noun} "
                f"with this `{blamed}`. Try another length.",
                option=blamed,
            )
        fillers = self._fillers(steered, 0, None, enough=room)
        if sum(piece.full for piece in fillers[:-1]) + sum(piece.bare for piece in fillers[-1:]) < room:
            raise self._too_little(amount - room + sum(piece.full for piece in fillers))
        texts = [self._laid_out(steered, fillers)]
        if fillers:  # any other spare passage can take the last one's place, if it breaks off more neatly
            head = texts[0].removesuffix(fillers[-1].text)
            spares = self._fillers(steered, len(fillers), _WINDOWS[0])
            left = amount - size.of(head)
            cuts = [
                (size.cut(piece.text, left), piece.text)
                for piece in [fillers[-1], *spares]
                if piece.bare >= left > 0
            ]
            texts[:0] = [
                head + cut for cut, whole in cuts if is_balanced(cut) and whole.startswith(cut + " ")
            ][:1]
        return size.cut(texts[0], amount)

    def _fit(self, steered: list[Piece], room: int, window: int) -> list[Piece] | None:
        """Passages of the pool, in order, that fill the room exactly."""
        closed = bool(self._options.end)
        if steered and room == steered[-1].bare - steered[-1].full:
            return []
        if closed:
            room += steered[-1].full - steered[-1].bare
        if room <= 0:
            return None
        sample = self._fillers(steered, 0, _WINDOWS[0])
        reserve = _RESERVE * sum(piece.full for piece in sample) // max(len(sample), 1)
        bulk = self._fillers(steered, 0, None, enough=room - reserve)[:-1]
        room -= sum(piece.full for piece in bulk)
        last_few = _adding_up(self._fillers(steered, len(bulk), window), room, closed)
        return None if last_few is None else bulk + last_few

    def _fillers(
        self, steered: list[Piece], skip: int, count: int | None, enough: int | None = None
    ) -> list[Piece]:
        """Unsteered passages after the first `skip`: `count` of them, or until their size is `enough`, or all."""
        taken = {piece.text for piece in steered} if self._options.unique else set()
        usable = (piece for piece in self._pooled() if piece.text not in taken)
        fillers: list[Piece] = []
        total = 0
        if enough is None or enough > 0:
            for piece in islice(usable, skip, None if count is None else skip + count):
                fillers.append(piece)
                if enough is not None and total + piece.bare >= enough:
                    break
                total += piece.full
        if not self._pool and self._shortage and not steered:
            raise self._shortage
        return fillers

    def _pooled(self) -> Iterator[Piece]:
        yield from self._pool.copy()
        try:
            for text in self._supply:
                self._pool.append(self._piece(text))
                yield self._pool[-1]
        except NoText as error:
            self._shortage = error

    def _steered(self, streams: list[Iterator[str]]) -> list[Piece]:
        """One passage from each stream. Under no_reuse, the other passages are then dealt around these."""
        texts: list[str] = []
        for stream in streams:
            is_free = self._no_clash(texts)
            text = next((text for text in islice(stream, 200) if is_free(text)), None)
            if text is None:
                option = "no_reuse" if self._ledger else "unique"
                raise NoText(
                    f"The search ran out of budget: the passages for start, contains and end overlap. "
                    f"Try leaving out {option}=True.",
                    option=option,
                )
            texts.append(text)
        if self._ledger and (texts or not self._pool):
            self._pool, self._supply = [], self._ledger.passages(texts, self._rng)
        return [self._piece(text) for text in texts]

    def _no_clash(self, texts: list[str]) -> Callable[[str], bool]:
        if self._ledger:
            return self._ledger.is_unspent_by(texts)
        return lambda text: not self._options.unique or text not in texts

    def _drawn(self, options: Options) -> Iterator[str]:
        return passages(self._snapshot, replace(options, unique=False), self._rng)

    def _piece(self, text: str) -> Piece:
        after = next(self._breaks)
        gap = " \n"[after] if after != Break.STANZA else "\n\n"
        if after == Break.SPACE and has_unspaced(text[-3:]):
            gap = " " * (not ends_sentence(text) and " " in self._snapshot.corpus.vocabulary.numbers)
        bare = self._size.of(text)
        return Piece(text, gap, bare, bare + self._size.of(gap))

    def _laid_out(self, steered: list[Piece], fillers: list[Piece]) -> str:
        closed = bool(self._options.end) and len(steered) == len(self._roles)
        body = fillers.copy()
        middle = steered[self._opens : len(steered) - closed]
        if fillers:  # never after the last filler, whose gap was not counted
            for piece in middle:
                body.insert(self._rng.integers(len(body)), piece)
        pieces = [*steered[: self._opens], *(body or middle), *steered[len(steered) - closed :]]
        return "".join(piece.text + piece.gap for piece in pieces[:-1]) + pieces[-1].text

    def _too_little(self, found: int) -> NoText:
        if not self._ledger and self._shortage:
            return self._shortage
        corpus = self._snapshot.corpus
        proved = self._size.unit == "words" and (self._size.amount or 0) > len(corpus.tokens) - len(corpus)
        return NoText(
            f"{'Impossible' if proved else 'The search ran out of budget'}: with no_reuse=True the source is used up "
            f"after {found:,} {self._size.noun}. Ask for fewer, or give no length to get all that there is.",
            proved,
            "no_reuse",
        )


def _adding_up(pieces: list[Piece], room: int, gap_after_last: bool) -> list[Piece] | None:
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


def _source_breaks(snapshot: Snapshot, rng: np.random.Generator) -> Iterator[int]:
    """The source's own breaks, from the start of some stanza on, so that stanzas keep their shapes."""
    breaks = snapshot.corpus.breaks
    if snapshot.has_long_documents or not len(breaks):
        return cycle([Break.SPACE])
    start = rng.choice(np.flatnonzero(np.append(True, breaks[:-1] == Break.STANZA)))
    return cycle(chain(breaks.data[start:], breaks.data[:start]))
