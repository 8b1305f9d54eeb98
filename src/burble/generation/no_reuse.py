"""Passages that between them take no transition more often than the source does.

The unused transitions are dealt out into passages. Those that pass are kept, and the rest are dealt again.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints, Spans
from burble.engine.dealing import deal
from burble.engine.transitions import Transitions
from burble.generation.drafts import Drafter
from burble.generation.judge import Judge
from burble.generation.refusals import refusal
from burble.generation.search import plan_for
from burble.options import Options

_DEALT_PER_RUNG = 4_000_000  # transitions; a rung gets as many deals as that allows, within these bounds
_FEWEST_DEALS, _MOST_DEALS = 8, 200
_FRUITLESS_DEALS = 40  # in a row


class Ledger:
    def __init__(self, snapshot: Snapshot, options: Options) -> None:
        self._snapshot = snapshot
        # A transition means something only at one order, so the order never steps down on the way.
        self.order = options.order or plan_for(snapshot, options).rungs[0].order
        self._options = replace(options, order=self.order)
        self._rungs = plan_for(snapshot, self._options).rungs
        self._by_sentence = snapshot.has_long_documents and (
            options.max_copy != 1 or bool(options.max_copy_words)
        )

    def is_unspent_by(self, texts: list[str]) -> Callable[[str], bool]:
        """A test that a passage repeats no transition of its own or of these texts."""
        spent = {step for text in texts for step in self._steps(text)}

        def is_unspent(text: str) -> bool:
            steps = self._steps(text)
            return len(set(steps)) == len(steps) and spent.isdisjoint(steps)

        return is_unspent

    def passages(self, besides: list[str], rng: np.random.Generator) -> Iterator[str]:
        """Passages until nothing usable is left. They share no transition with those in `besides`."""
        snapshot, options = self._snapshot, self._options
        chain = Transitions.of_order(snapshot.index, self.order)
        chain = (chain.cut_after(snapshot.final_tokens) if self._by_sentence else chain).merged
        assert chain.weights is not None
        left = np.repeat(np.arange(len(chain.targets)), chain.weights.astype(np.int64))
        spent = {step for text in besides for step in self._steps(text)}
        seen: set[str] = set()
        refusals: Counter[str] = Counter()
        for rung in self._rungs:
            drafter, judge = Drafter(snapshot, options, rung), Judge(snapshot, options, rung)
            refusals, fruitless = judge.refusals, 0
            for _ in range(np.clip(_DEALT_PER_RUNG // len(left), _FEWEST_DEALS, _MOST_DEALS)):
                hands = deal(chain.sources[left], chain.targets[left], rng)
                hands = hands[self._preference(chain, hands.holding(left[hands.values]), rng)]
                walks = hands.holding(chain.tokens(chain.targets[left[hands.values]])).trimmed(0, 1)
                fitting = np.flatnonzero(drafter.fits(walks))
                texts, places = judge.passing(walks[fitting])
                kept = []
                for text, hand in zip(texts, fitting[places].tolist(), strict=True):
                    if (options.unique and text in seen) or (
                        spent and not spent.isdisjoint(self._steps(text))
                    ):
                        continue
                    if options.accept and not options.accept(text):
                        refusals["accept"] += 1
                        continue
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

    def _steps(self, text: str) -> list[tuple[str, ...]]:
        tokens = [""] * self.order + self._snapshot.corpus.tokenizer.tokens([text])[0] + [""]
        return [tuple(tokens[at : at + self.order + 1]) for at in range(len(tokens) - self.order)]
