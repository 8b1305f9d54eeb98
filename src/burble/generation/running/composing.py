"""Running text: passages laid end to end, to an exact number of words or characters.

`start` steers the first passage, `end` the last, and each of `contains` one in between. Unsteered
passages fill the room that is left, and the last few of them are chosen to add up.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from math import inf
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.errors import NoText
from burble.generation import tuning
from burble.generation.phrases import Steering, holds
from burble.generation.running.flow import Flow, can_flow
from burble.generation.running.no_reuse import Ledger
from burble.generation.running.outline import greeting, outline_of
from burble.generation.running.pieces import Joiner, Piece, Pool, adding_up, in_paragraphs, joined, size_of
from burble.generation.running.size import Size
from burble.generation.search import one_off, passages
from burble.options import Options
from burble.text.passages import Break
from burble.text.punctuation import is_balanced

_FEWEST, _FEW, _MORE, _MANY = 12, 32, 80, 512  # passages to choose the last ones from, until a choice adds up
_RESERVE = 24  # passages' worth of room that is left for that choice
_TRIES = 24  # of other steered passages, and of lengths made to measure
_LONGEST_MADE_TO_MEASURE = 400
_MAX_COMBINATIONS = 2_000_000  # tokens times sets of phrases; past this, one passage with them all takes too long


class Steered(NamedTuple):
    opening: list[Piece]  # one or none
    middle: list[Piece]
    closing: list[Piece]  # one or none

    @property
    def pieces(self) -> list[Piece]:
        return self.opening + self.middle + self.closing


class Composer:
    def __init__(self, snapshot: Snapshot, options: Options, size: Size, rng: np.random.Generator) -> None:
        self._snapshot, self._size, self._rng = snapshot, size, rng
        plain = replace(options, start=None, end=None, contains=(), start_anywhere=False, about=None)
        roomy = plain
        if size.paragraphs and size.amount and size.paragraphs > 1:  # each paragraph needs a passage of its own
            plain = size.at_most(plain, max(1, size.amount // size.paragraphs))
        self._is_cramped = plain != roomy
        self._ledger = Ledger(snapshot, plain) if options.no_reuse else None
        if self._ledger:
            options, plain = self._ledger.at_order(options), self._ledger.at_order(plain)
        self._options, self._plain = options, plain
        # The ends come first, because their passages may happen to hold what the middle ones would be drawn for.
        self._roles = []
        if options.start or options.start_anywhere:
            self._roles.append(replace(plain, start=options.start, start_anywhere=options.start_anywhere))
        if options.end:
            self._roles.append(replace(plain, end=options.end))
        self._roles += [replace(plain, contains=text) for text in options.contains]
        if options.about:
            self._roles.append(replace(plain, about=options.about))
        self._joiner = Joiner(snapshot, size, rng)
        self._flows = not self._ledger and can_flow(snapshot, plain)
        if self._ledger:
            self._pool = self._pool_of(map(self._joiner.piece, self._ledger.passages([], rng)))
        else:
            self._pool = self._pool_of(chain(self._flowing(), self._singly()) if self._flows else self._singly())
        # Blank lines take the place of narrower gaps, which in characters needs room to be kept for them.
        self._gap_size = len(self._pool.some(count=1)[0].gap) if size.paragraphs and self._pool.some(count=1) else 0
        self._reserved = ((size.paragraphs or 1) - 1) * size.of("\n" * (2 - self._gap_size))

    def compose(self) -> str:
        """For an exact size: passages of the pool that add up, or else one passage that meets all of the request, or
        else some that are drawn to measure. As a last resort, the text stops in mid-passage.
        """
        size = self._size
        if not self._pool.some(count=1) and self._is_cramped:
            raise self._too_short()
        if not self._roles and not self._pool.some(count=1):
            raise self._too_little(0)
        if size.amount is None:
            steered = self._steered(self._streams())
            fillers = self._pool.paragraphs(size.paragraphs) if size.paragraphs else self._pool.some()
            if size.paragraphs and sum(piece.ends_paragraph for piece in fillers[:-1]) < size.paragraphs - 1:
                raise self._too_little(size_of(fillers))
            if steered.closing and fillers and size.paragraphs:
                fillers[-1] = fillers[-1]._replace(gap=steered.closing[0].gap)
            return self._laid_out(steered, fillers)
        if (amount := size.amount - self._reserved) <= 0:
            raise self._too_short()
        # Each steered passage is first held to its share of the room, then only to the whole.
        longest = dict.fromkeys([max(1, amount // max(1, len(self._roles))), amount])
        attempts: list[Callable[[int], str | None]] = [partial(self._from_pool, each) for each in longest]
        for attempt in [*attempts, self._from_one_passage, self._to_measure]:
            with suppress(NoText):  # what is asked for may only be too long, which the last resort allows
                if text := attempt(amount):
                    return text
        return self._cut_short(amount)

    def _flowing(self) -> Iterator[Piece]:
        snapshot, size, options = self._snapshot, self._size, self._options
        steering = Steering.of(snapshot, options)
        lead = steering.start or next(iter(steering.required), None)
        tokens = size.tokens(snapshot.tokens_per_word)
        if (
            not lead
            and not options.start_anywhere
            and tokens >= tuning.GREETED
            and (words := greeting(snapshot, self._rng))
        ):
            opening = replace(self._plain, start=words)
            with suppress(NoText):  # a speech opens as a speech does, if it can
                yield self._joiner.piece(one_off(snapshot, opening, self._rng), Break.SPACE)
                lead = Steering.of(snapshot, opening).start
        longest = size.amount // size.paragraphs if size.amount and size.paragraphs else inf
        for sentences, after in Flow(snapshot, replace(self._plain, about=options.about), lead, self._rng).runs(tokens):
            text = "".join(each + self._joiner.gap(each, Break.SPACE) for each in sentences[:-1]) + sentences[-1]
            if (piece := self._joiner.piece(text, after)).bare <= longest or len(sentences) == 1:
                yield piece

    def _singly(self) -> Iterator[Piece]:
        """Passages that are drawn alone. With `about`, one on the subject opens each paragraph, and every few more."""
        snapshot, about, seen = self._snapshot, self._options.about, set[str]()
        on_subject = passages(snapshot, replace(self._plain, about=about), self._rng, True, seen) if about else iter(())
        since = 0
        for piece in map(self._joiner.piece, passages(snapshot, self._plain, self._rng, seen=seen)):
            yield piece
            since += 1
            if about and (piece.ends_paragraph or since >= tuning.BACK_ON_SUBJECT):
                since = 0
                with suppress(NoText, StopIteration):
                    yield self._joiner.piece(next(on_subject), self._joiner.inner)

    def _pool_of(self, pieces: Iterator[Piece]) -> Pool:
        return Pool(pieces, self._size, bool((outline_of(self._snapshot).breaks == Break.STANZA).any()))

    def _from_pool(self, longest: int, amount: int) -> str | None:
        streams = self._streams(longest)
        for choices in [_FEWEST, _FEW, _MORE] + [_MANY] * (_TRIES if streams else 1):
            if text := self._filled(self._steered(streams), amount, choices):
                return text
        return None

    def _from_one_passage(self, amount: int) -> str | None:
        exact = self._size.exactly(self._options, amount)
        is_hard = len(self._roles) > 2 and len(self._snapshot.corpus.tokens) << len(self._roles) > _MAX_COMBINATIONS
        if exact is None or is_hard or amount > _LONGEST_MADE_TO_MEASURE or (self._size.paragraphs or 1) > 1:
            return None
        return self._free(self._drawn(exact), [])

    def _to_measure(self, amount: int) -> str | None:
        """Lengths too rare to have turned up in the pool are asked for outright."""
        if self._ledger:
            return None
        steered, pieces = self._steered(self._streams(amount)), self._pool.pieces
        lengths = set(range(1, min(amount - size_of(steered.pieces), _LONGEST_MADE_TO_MEASURE) + 1))
        for length in sorted(lengths - {piece.bare for piece in pieces})[:_TRIES]:
            with suppress(NoText):
                if exact := self._size.exactly(self._plain, length):
                    pieces.insert(max(len(pieces) - _MANY // 2, 0), self._joiner.piece(next(self._drawn(exact))))
                    if text := self._filled(steered, amount, _MANY):
                        return text
        return None

    def _cut_short(self, amount: int) -> str:
        """The last resort, when no whole passages add up: stop in the middle of one."""
        size, steered = self._size, self._steered(self._streams())
        room = amount - size_of(steered.pieces)
        if self._options.end or ((self._options.contains or self._options.about) and room <= 0):
            blamed = "end" if self._options.end else "contains" if self._options.contains else "about"
            message = f"no passages add up to exactly {amount:,} {size.noun} with this `{blamed}`"
            raise NoText(f"The search ran out of budget: {message}. Try another length.", option=blamed)
        if room <= 0:
            if (size.paragraphs or 1) > 1:
                raise self._too_short()
            return size.cut(steered.opening[0].text + steered.opening[0].gap, amount)
        fillers = self._pool.enough_for(room)
        left = room - size_of(fillers[:-1])
        if not fillers or fillers[-1].bare < left:
            raise self._too_little(amount - room + size_of(fillers))
        if left <= 0:
            return size.cut(self._laid_out(steered, fillers), amount + self._reserved)

        def neatness(piece: Piece) -> tuple[bool, bool, bool]:
            cut = size.cut(piece.text, left)
            return not cut[-1].isspace(), piece.text.startswith(cut + " "), is_balanced(cut)

        spares = self._pool.some(len(fillers) - 1, _FEW)
        last = max((piece for piece in spares if piece.bare >= left), key=neatness)
        return self._laid_out(steered, [*fillers[:-1], last._replace(text=size.cut(last.text, left))])

    def _filled(self, steered: Steered, amount: int, choices: int) -> str | None:
        """The text with passages of the pool in the room that the steered ones leave, if some fill it exactly."""
        room = amount - size_of(steered.pieces)
        last_gap = sum(piece.full - piece.bare for piece in steered.pieces[-1:])
        if steered.pieces and room + last_gap == 0:
            return self._laid_out(steered, [])
        if steered.closing:
            room += last_gap
        if room <= 0:
            return None
        sample = self._pool.some(count=_FEWEST)
        bulk = self._pool.enough_for(room - _RESERVE * size_of(sample) // max(len(sample), 1))[:-1]
        last_few = adding_up(self._pool.some(len(bulk), choices), room - size_of(bulk), bool(steered.closing))
        return self._laid_out(steered, bulk + last_few) if last_few else None

    def _streams(self, longest: int | None = None) -> list[Iterator[str]]:
        return [self._drawn(self._size.at_most(role, longest), hasty=longest is not None) for role in self._roles]

    def _drawn(self, options: Options, hasty: bool = True) -> Iterator[str]:
        return passages(self._snapshot, replace(options, unique=False), self._rng, hasty)

    def _steered(self, streams: list[Iterator[str]]) -> Steered:
        """A passage from each stream that is needed. The pool then keeps clear of them, as the options ask."""
        steered = Steered([], [], [])
        texts: list[str] = []
        for role, stream in zip(self._roles, streams, strict=True):
            if not ((role.contains or role.about) and holds(self._snapshot, role, texts)):
                texts.append(self._free(stream, texts))
                place = steered.middle if role.contains else steered.closing if role.end else steered.opening
                if role.about and steered.opening:
                    place = steered.middle
                is_inline = self._flows or self._size.paragraphs
                place.append(self._joiner.piece(texts[-1], self._joiner.inner if is_inline else None))
        if self._ledger and texts:
            self._pool = self._pool_of(map(self._joiner.piece, self._ledger.passages(texts, self._rng)))
        self._pool.barred = set(texts) if self._options.unique or self._flows else set()
        return steered

    def _free(self, stream: Iterator[str], texts: list[str]) -> str:
        """The first passage that `unique` and `no_reuse` allow beside these."""
        for text in islice(stream, 200):
            if not (self._options.unique and text in texts) and not (
                self._ledger and self._ledger.clashes(text, texts)
            ):
                return text
        option = "no_reuse" if self._ledger else "unique"
        message = "the passages for `start`, `contains` and `end` overlap"
        raise NoText(f"The search ran out of budget: {message}. Try leaving out {option}=True.", option=option)

    def _laid_out(self, steered: Steered, fillers: list[Piece]) -> str:
        body = fillers.copy()
        for piece in steered.middle if fillers else ():  # never after the last filler, whose gap was not counted
            body.insert(self._rng.integers(len(body)), piece)
        pieces = steered.opening + (body or steered.middle) + steered.closing
        if self._size.paragraphs and self._size.amount:
            if not (parted := in_paragraphs(pieces, self._size.paragraphs, self._gap_size)):
                raise self._too_short()
            return joined(parted)
        return joined(pieces)

    def _too_short(self) -> NoText:
        size = self._size
        message = f"{size.amount:,} {size.noun} gave too few sentences for {size.paragraphs:,} paragraphs"
        return NoText(f"The search ran out of budget: {message}. Try fewer `paragraphs`.", option="paragraphs")

    def _too_little(self, found: int) -> NoText:
        if self._pool.shortage:
            return self._pool.shortage
        corpus = self._snapshot.corpus
        most = corpus.vocabulary.words_added(np.roll(corpus.tokens, 1), corpus.tokens).sum()
        proved = bool(self._size.unit == "words" and (self._size.amount or 0) > most)
        return NoText(
            f"{'Impossible' if proved else 'The search ran out of budget'}: with no_reuse=True the source is used up "
            f"after {found:,} {self._size.noun}. Ask for fewer, or give no length to get all that there is.",
            proved,
            "no_reuse",
        )
