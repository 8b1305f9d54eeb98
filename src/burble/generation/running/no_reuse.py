"""Passages that between them take no transition more often than the source does.

If "the goat" stands twice in the source, it can stand twice in them all. Sound sentences are taken first, while
they fit. Then the unused transitions are dealt out into passages.
Those that pass are kept, and the rest are dealt again.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Floats, Ints, Spans, paired
from burble.engine.edge_partition import deal
from burble.engine.transitions import Transitions
from burble.errors import NoText
from burble.generation.drafts import Drafter
from burble.generation.filters import Filter
from burble.generation.refusals import refusal
from burble.generation.search import passages, plan_for
from burble.limits import check_time
from burble.options import Options

Step = tuple[int, ...]  # a context and the token after it

_DEALT_PER_SETTINGS = (
    4_000_000  # transitions; each choice of settings gets as many deals as that allows, within these bounds
)
_FEWEST_DEALS, _MOST_DEALS = 8, 200
_FRUITLESS_DEALS, _CLASHES = 40, 200  # in a row


class Ledger:
    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        self._snapshot = snapshot
        plan = plan_for(snapshot, options)
        # A transition means something only at one order, so the order never steps down on the way. What grammar
        # leaves is dealt without it, and at order 1 would be a jumble.
        self._is_sound_first = plan.fallbacks[0].grammar and not snapshot.has_long_documents
        self.order = options.order or plan_for(snapshot, replace(options, grammar=False)).fallbacks[0].order
        if self._is_sound_first and not options.order:
            self.order = min(self.order, snapshot.tokens_per_word + 1)
        self._options = self.at_order(options)
        self._fallbacks = [] if options.grammar else plan_for(snapshot, self._options).fallbacks
        self._by_sentence = snapshot.has_long_documents and (options.max_copy != 1 or bool(options.max_copy_words))

    def at_order(self, options: Options) -> Options:
        return replace(options, order=self.order)

    def clashes(self, text: str, others: list[str]) -> bool:
        """Whether a passage and the others together take a transition more often than the source does."""
        return any(count > 1 and count > self._stock(step) for step, count in self._steps(text, *others).items())

    def passages(self, besides: list[str], rng: np.random.Generator) -> Iterator[str]:
        """Passages until nothing usable is left. They leave the passages in `besides` their transitions."""
        snapshot, options = self._snapshot, self._options
        chain = snapshot.cache.get(("counts", self.order, self._by_sentence), self._counts)
        assert chain.weights is not None
        counts = chain.weights.astype(np.int64)
        spare = {step: self._stock(step) - count for step, count in self._steps(*besides).items()}
        seen: set[str] = set()
        refusals: Counter[str] = Counter()
        for text in self._sound(chain, counts, set(spare), rng) if self._is_sound_first else ():
            seen.add(text)
            yield text
        left = np.repeat(np.arange(len(chain.targets)), counts)
        for settings in self._fallbacks if len(left) else ():
            drafter, sieve = Drafter(snapshot, options, settings), Filter(snapshot, options, settings)
            refusals, fruitless = sieve.refusals, 0
            for _ in range(np.clip(_DEALT_PER_SETTINGS // len(left), _FEWEST_DEALS, _MOST_DEALS)):
                check_time()
                hands = deal(chain.sources[left], chain.targets[left], rng)
                hands = hands[self._preference(chain, hands.holding(left[hands.values]), rng)]
                walks = hands.holding(chain.tokens(chain.targets[left[hands.values]])).trimmed(0, 1)
                fitting = np.flatnonzero(drafter.shape.fits(walks))
                texts, places = sieve.passing(walks[fitting])
                kept = []
                for text, hand in zip(texts, fitting[places].tolist(), strict=True):
                    shared = {step: n for step, n in self._steps(text).items() if step in spare} if spare else {}
                    if (options.unique and text in seen) or any(n > spare[step] for step, n in shared.items()):
                        continue
                    if not options.accepts(text):
                        refusals["accept"] += 1
                        continue
                    spare |= {step: spare[step] - n for step, n in shared.items()}
                    seen.add(text)
                    kept.append(hand)
                    yield text
                left = np.delete(left, hands[np.array(kept, np.int64)].packed().values)
                fruitless = 0 if kept else fruitless + 1
                if not len(left):
                    return
                if fruitless == _FRUITLESS_DEALS:
                    break
        if not seen:
            raise refusal(snapshot, options, refusals, False, 0)

    def _sound(self, chain: Transitions, counts: Ints, taken: set[Step], rng: np.random.Generator) -> Iterator[str]:
        """Passages under grammar, for as long as some fit what is left. Each takes its transitions out of `counts`."""
        snapshot, corpus = self._snapshot, self._snapshot.corpus
        edges, first_rows = paired(chain.sources, chain.targets), snapshot.chain(self.order).first
        options, clashes = replace(self._options, grammar=True), 0
        with suppress(NoText):
            for text in passages(snapshot, options, rng, hasty=True):
                tokens = np.array([BOUNDARY, *corpus.number(corpus.tokens_of(text)), BOUNDARY])
                states = first_rows.searchsorted(
                    snapshot.index.rows_sharing(tokens, np.arange(len(tokens)), self.order)[0]
                )
                used, times = np.unique(edges.searchsorted(paired(states[:-1], states[1:])), return_counts=True)
                if (counts[used] >= times).all() and not (taken and taken & set(self._steps(text))):
                    counts[used] -= times
                    clashes = 0
                    yield text
                elif (clashes := clashes + 1) == _CLASHES:
                    return

    def _counts(self) -> Transitions:
        """Each transition once, weighted by how often the source takes it, whatever the weights of a blend."""
        chain = Transitions.of_order(self._snapshot.index, self.order)
        return (chain.cut_after(self._snapshot.final_tokens) if self._by_sentence else chain).merged

    def _preference(self, chain: Transitions, hands: Spans, rng: np.random.Generator) -> Ints:
        """A random order for the passages. Temperature and a blend decide only which come first."""
        scores: Floats = rng.gumbel(size=len(hands))
        if self._options.temperature != 1:
            likelihoods = np.add.reduceat(np.log(chain.chances[hands.values]), hands.starts)
            scores += (1 / self._options.temperature - 1) * likelihoods / np.sqrt(hands.lengths)
        if self._snapshot.corpus.weights is not None:
            weighted = self._snapshot.chain(self.order, 1, self._by_sentence).merged
            scores += np.log(weighted.chances[hands.first] / chain.chances[hands.first])
        return np.argsort(-scores)

    def _steps(self, *texts: str) -> Counter[Step]:
        corpus = self._snapshot.corpus
        steps: Counter[Step] = Counter()
        for text in texts:
            tokens = [BOUNDARY, *corpus.number(corpus.tokens_of(text)).tolist(), BOUNDARY]
            steps.update(tuple(tokens[max(0, at - self.order) : at + 1]) for at in range(1, len(tokens)))
        return steps

    def _stock(self, step: Step) -> int:
        """How often the source takes a step. One that opens an output in mid-passage is not among its own."""
        tokens = self._snapshot.corpus.tokens
        places = np.flatnonzero(tokens == step[0])
        for offset, token in enumerate(step[1:], 1):
            places = places[tokens.take(places + offset, mode="wrap") == token]
        return max(1, len(places))
