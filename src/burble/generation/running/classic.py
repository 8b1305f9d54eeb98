"""The classic generator, for split="document": one long walk, across the ends of sentences and lines.

The walk grows by stretches. Many walkers try each, and the first that keeps to the rules is taken.
"""

import re
from collections import Counter

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Bools, Ints, Spans, choose
from burble.engine.transitions import START
from burble.engine.walk import advance, long_walk
from burble.generation import tuning
from burble.generation.drafts import Drafter
from burble.generation.filters import Filter
from burble.generation.phrases import Steering
from burble.generation.refusals import refusal
from burble.generation.running.size import Size
from burble.generation.settings import Settings, automatic_orders
from burble.limits import check_time
from burble.options import Options
from burble.text.layout import find_wrapping

_WALKERS, _WALKERS_FOR_ENDING = 96, 1024
_LONGEST_STRETCH = 512
_ENDING_WORDS = 20  # kept back, to be filled by a stretch that stops at the end of a sentence
_DEAD_ENDS = 30  # in a row, before a setting is given up
_NEATNESS_TRIES, _ACCEPT_TRIES = 5, 200


def is_classic(snapshot: Snapshot, options: Options) -> bool:
    """Whether running text is one walk. Options that speak of passages need it made of passages."""
    of_passages = any(
        (options.end, options.contains, options.unique, options.no_reuse, options.tidy, options.has_length)
    ) or any((options.grammar, options.about, options.mix))
    return snapshot.corpus.tokenizer.split == "document" and not of_passages


def classic_text(snapshot: Snapshot, options: Options, size: Size, rng: np.random.Generator) -> str:
    refusals: Counter[str] = Counter()
    fallbacks = _fallbacks(snapshot, options, size)
    for settings in fallbacks:
        walk = _Walk(snapshot, options, settings, size, rng)
        if settings == fallbacks[-1] or walk.yields_enough():
            for turn in range(_ACCEPT_TRIES):
                if (text := walk.text()) is None:
                    break
                if text[-1].isspace() and turn < _NEATNESS_TRIES:
                    continue
                if options.accepts(text):
                    return text
                refusals["accept"] += 1
        refusals.update(walk.filter.refusals)
    raise refusal(snapshot, options, refusals, False, 0)


def _fallbacks(snapshot: Snapshot, options: Options, size: Size) -> list[Settings]:
    """Here the copy limit is a count. A share is one of the whole text, and the floor is less than a document."""
    scale = snapshot.tokens_per_word
    tokens = size.tokens(scale)
    orders = automatic_orders(snapshot, options)
    limit = options.max_copy_words
    if options.max_copy == 1:
        return [Settings(order, 1, limit, True) for order in orders]
    if options.max_copy:
        limit = min(limit or tokens, max(1, int(options.max_copy * tokens)))
    floor = min(limit or tuning.MAX_TOKENS, max(1, int(snapshot.corpus.passages.lengths.max()) - 1))
    fallbacks = []
    for order in orders:
        new_throughout = min(floor, max(order + 1, tokens - 1))
        counts = [new_throughout if options.max_copy_words else min(tuning.COPY_WORDS * scale, new_throughout)]
        # A text of a word or two cannot help being a piece of the source.
        if order == orders[-1]:
            counts += [new_throughout, floor if tokens <= order + 2 else new_throughout]
        fallbacks += [Settings(order, 1, count, True) for count in counts]
    return list(dict.fromkeys(fallbacks))


class _Walk:
    def __init__(
        self, snapshot: Snapshot, options: Options, settings: Settings, size: Size, rng: np.random.Generator
    ) -> None:
        self._snapshot, self._options, self._settings, self._size, self._rng = snapshot, options, settings, size, rng
        self._vocabulary = vocabulary = snapshot.corpus.vocabulary
        self._chain = snapshot.chain(settings.order, options.temperature)
        self._banned = Steering.of(snapshot, options).banned
        gaps = (gap for gap in ("\n\n", "\n", " ") if gap in vocabulary.numbers)
        ends_unspaced = vocabulary.unspaced[snapshot.corpus.passages.last].all()
        self._gap = next(gaps, "" if ends_unspaced else " ")  # between documents
        # How many tokens a rule can look back on.
        self._memory = max(settings.copy_count or 0, *map(len, options.avoid), 1)
        self.filter = Filter(snapshot, options, settings)

    def yields_enough(self) -> bool:
        """Whether a fair share of short walks keep to the rules, and differ."""
        states = choose(self._chain.outflow, 256, self._rng)
        tokens = self._chain.tokens(advance(self._chain, states, 2 * (self._settings.copy_count or 12), self._rng).T)
        clean = tokens[self._are_clean(Spans.of_rows(tokens))]
        return len(np.unique(clean, axis=0)) >= 24

    def text(self) -> str | None:
        """None if the walk cannot get out of its dead ends."""
        amount = self._size.amount or 0
        self._pieces: list[Ints] = []
        self._tail: Ints = np.zeros(0, np.int32)
        self._written = 0
        if not self._open():
            return None
        ending = _ENDING_WORDS * (1 if self._size.unit == "words" else 6)
        if not self._extend(amount - ending):
            return None
        if not self._end_on_a_sentence(amount) and not self._extend(amount + 1):
            return None
        tokens = np.concatenate(self._pieces)
        lengths = np.diff(np.flatnonzero(tokens == BOUNDARY), prepend=-1, append=len(tokens)) - 1
        documents = self._vocabulary.spell(tokens[tokens != BOUNDARY], lengths[lengths > 0])
        text = "".join(document + self._gap for document in documents if document)
        return self._size.cut(self._unwrapped(text), amount)

    def _unwrapped(self, text: str) -> str:
        """The line breaks of a hard-wrapped source mean nothing, and would land in the middle of the new lines."""
        corpus = self._snapshot.corpus

        def is_wrapped() -> bool:
            longest = corpus.passages[np.array([corpus.passages.lengths.argmax()])]
            return bool(
                find_wrapping(corpus.spell(longest.trimmed(0, np.maximum(longest.lengths - 20_000, 0)))[0].split("\n"))
            )

        return re.sub(r"(?<!\n)\n(?!\n)", " ", text) if self._snapshot.cache.get("is wrapped", is_wrapped) else text

    def _open(self) -> bool:
        options = self._options
        if not options.start and not options.start_anywhere:
            self._state = self._sentence_end()
            return True
        for mid_start in (False, True)[options.start_anywhere :]:
            openings = Drafter(self._snapshot, options, self._settings._replace(mid_start=mid_start)).openings()
            if len(openings.nodes):
                states = openings.nodes[choose(openings.weights, _WALKERS, self._rng)].packed()
                states = states.trimmed(states.first == START)
                states = states[self._are_clean(states.holding(self._chain.tokens(states.values)))]
                if len(states):
                    self._take(states[:1].packed().values)
                    return True
        return False

    def _extend(self, goal: int) -> bool:
        """Walk on until the text has reached this size."""
        count, stretch, dead_ends = self._settings.copy_count, 32, 0
        # Walkers go further than is kept, so that the walk seldom stops where every way on is a copy.
        lookahead = min(count or 4, 40)
        while self._written < goal:
            check_time()
            if count is None and self._banned is None:
                hub = int(self._chain.outflow.argmax())
                self._take(long_walk(self._chain, self._state, hub, max(goal - self._written, 64), self._rng), goal)
                continue
            trails = advance(self._chain, np.full(_WALKERS, self._state), stretch + lookahead, self._rng).T
            clean = np.flatnonzero(self._are_clean(self._after_tail(trails)))
            if len(clean):
                self._take(trails[clean[0], :stretch], goal)
                stretch = min(stretch * 2 if len(clean) > _WALKERS // 4 else stretch, _LONGEST_STRETCH)
                dead_ends = 0
            elif stretch > 2:
                stretch //= 2
            elif (dead_ends := dead_ends + 1) > _DEAD_ENDS:
                return False
            elif dead_ends % 3 == 0:
                self._take(np.array([START]))
                self._state, stretch = self._sentence_end(), 8
        return True

    def _end_on_a_sentence(self, amount: int) -> bool:
        left = amount - self._written
        per_unit = 7 if self._size.unit == "words" and self._vocabulary.unit == "char" else 2
        for _ in range(4 if left > 0 and self._snapshot.final_tokens.any() else 0):
            trails = advance(self._chain, np.full(_WALKERS_FOR_ENDING, self._state), left * per_unit, self._rng).T
            tokens = self._chain.tokens(trails)
            exact = (self._costs(tokens).cumsum(axis=1) == left) & self._snapshot.final_tokens[tokens]
            trails, lengths = trails[exact.any(axis=1)], exact.argmax(axis=1)[exact.any(axis=1)] + 1
            clean = self._are_clean(self._after_tail(trails).trimmed(0, trails.shape[1] - lengths))
            if clean.any():
                self._take(trails[clean.argmax(), : lengths[clean.argmax()]])
                return True
        return False

    def _sentence_end(self) -> int:
        """A state from which the next token begins a sentence."""
        chain = self._chain
        states = np.append(START, chain.states_writing(np.flatnonzero(self._snapshot.final_tokens)))
        return int(states[choose(self._snapshot.chain(self._settings.order).outflow[states], 1, self._rng)[0]])

    def _take(self, states: Ints, goal: int | None = None) -> None:
        """Add these states to the walk, or as many as it takes to reach the goal."""
        tokens = self._chain.tokens(states)
        sizes = self._written + self._costs(tokens[None])[0].cumsum()
        count = len(states) if goal is None else min(int(sizes.searchsorted(goal)) + 1, len(states))
        self._pieces.append(tokens[:count])
        self._tail = np.append(self._tail, tokens[:count])[-self._memory :]
        self._state, self._written = int(states[count - 1]), int(sizes[count - 1])
        self._size.report(self._written)

    def _costs(self, tokens: Ints) -> Ints:
        """(walkers, steps) what each token adds to the size of the text."""
        last = self._tail[-1] if len(self._tail) else BOUNDARY
        before = np.column_stack([np.full(len(tokens), last), tokens[:, :-1]])
        if self._size.unit == "words":
            return self._vocabulary.words_added(before, tokens)
        gaps = np.where((tokens == BOUNDARY) & (before != BOUNDARY), len(self._gap), 0)
        costs: Ints = self._vocabulary.chars_added(before, tokens) + gaps
        return costs

    def _after_tail(self, trails: Ints) -> Spans:
        return Spans.of_rows(np.hstack([np.tile(self._tail, (len(trails), 1)), self._chain.tokens(trails)]))

    def _are_clean(self, walks: Spans) -> Bools:
        clean = np.ones(len(walks), np.bool_)
        if self._banned:
            clean = self._banned.first_match(walks) < 0
        if count := self._settings.copy_count:
            clean[clean] = self.filter.are_original(walks[clean], np.full(clean.sum(), count))
        return clean
