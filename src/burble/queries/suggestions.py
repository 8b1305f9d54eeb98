"""Predict the next word, as a phone's keyboard does.

Words are counted by key, so that "The", "the" and "the," are one word with one set of followers.
"""

from bisect import bisect_left
from dataclasses import replace
from functools import cached_property

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Floats, Ints
from burble.engine.index import Index
from burble.engine.transitions import START, Transitions
from burble.text.lexicon import keys_of, without_punctuation
from burble.text.punctuation import is_final

DEFAULT_ORDER = 3
_FEW = 30


class Suggester:
    def __init__(self, snapshot: Snapshot) -> None:
        self._words = words = snapshot.by_word
        corpus = words.corpus
        # Tokens of the user's own, such as "C#" and "C", are words just as they are.
        self._is_literal = corpus.tokenizer.unit == "token"
        self._tokens = (
            {key: [n] for n, key in enumerate(corpus.vocabulary.spellings) if key}
            if self._is_literal
            else words.lexicon.tokens
        )
        keys = corpus.vocabulary.spellings if self._is_literal else words.lexicon.keys
        # Numbered in alphabetical order, the words that begin alike are one range, among any state's followers too.
        self._keys = ["", *sorted(self._tokens)]
        self._numbers = {key: number for number, key in enumerate(self._keys)}
        numbered = np.array([self._numbers[key] for key in keys], np.int32)[corpus.tokens]
        kept = (numbered != BOUNDARY) | (corpus.tokens == BOUNDARY)
        self._index = Index.build(numbered[kept])
        self._weights = None
        if (weights := replace(corpus, weights=snapshot.corpus.weights).place_weights) is not None:
            self._weights = weights[kept][self._index.places]
        self._chains: dict[int, tuple[Ints, Ints, Ints, Floats]] = {}
        self._spellings: dict[int, str] = {}
        self.nbytes = 60 * len(numbered)

    def suggest(self, text: str, count: int, order: int) -> list[tuple[str, float]]:
        typed, order = text[-2_000:], min(order, self._words.corpus.max_order)
        keys = [token for token in self._words.corpus.tokens_of(typed) if not token.isspace()]
        if not self._is_literal:
            keys = [] if keys and is_final(keys[-1].capitalize()) else [key for key in keys_of(keys) if key]
        if keys and keys[-1] not in self._numbers and not typed[-1].isspace():
            low, high = bisect_left(self._keys, keys[-1]), bisect_left(self._keys, keys[-1] + "\U0010ffff")
            if low < high:
                return self._best(keys[:-1][-order:], low, high, count)
        return self._best(keys[-order:], 1, len(self._keys), count)

    def _best(self, context: list[str], low: int, high: int, count: int) -> list[tuple[str, float]]:
        """The likeliest of the words numbered from `low` up to `high`, after the longest context that has any."""
        numbers = np.array([self._numbers.get(key, len(self._keys)) for key in context], np.int32)
        lengths = np.arange(len(context), 0, -1)
        matched, rows = self._index.match(numbers, len(context) - lengths, lengths)
        known = zip(lengths[matched == lengths].tolist(), rows[matched == lengths].tolist(), strict=True)
        for order, row in known if context else [(1, START)]:
            first_rows, first, words, weights = self._followers(order)
            state = first_rows.searchsorted(np.int32(row), "right") - 1
            followers = words[first[state] : first[state + 1]]
            start, stop = first[state] + followers.searchsorted(np.array([low, high], np.int32))
            if start < stop:
                return self._top(words[start:stop], weights[start:stop], count)
        if high - low == len(self._keys) - 1:
            words, total = self._commonest
            return self._described(words[:count], self._frequencies[words[:count]] / total)
        return self._top(np.arange(low, high), self._frequencies[low:high], count)

    def _top(self, words: Ints, weights: Floats, count: int) -> list[tuple[str, float]]:
        left, best = weights.copy(), []
        for _ in range(min(count, len(words)) if count <= _FEW else 0):  # far quicker than partition among many ties
            best.append(left.argmax())
            left[best[-1]] = -1
        best = best or np.argsort(-weights, kind="stable")[:count].tolist()
        return self._described(words[best], weights[best] / weights.sum())

    def _described(self, words: Ints, chances: Floats) -> list[tuple[str, float]]:
        return list(zip(map(self._spelling, words.tolist()), chances.tolist(), strict=True))

    def _spelling(self, word: int) -> str:
        """The commonest. It is kept, because a common word in a large text has hundreds."""
        if word not in self._spellings:
            corpus = self._words.corpus
            spelling = corpus.vocabulary.spellings[max(self._tokens[self._keys[word]], key=corpus.counts.item)]
            self._spellings[word] = spelling if self._is_literal else without_punctuation([spelling])[0]
        return self._spellings[word]

    def _followers(self, order: int) -> tuple[Ints, Ints, Ints, Floats]:
        """Each state's first row and first edge; each edge's word and weight."""
        if order not in self._chains:
            chain = Transitions.of_order(self._index, order, self._weights)
            merged = chain.merged
            assert merged.weights is not None
            self._chains[order] = chain.first, merged.first, chain.tokens(merged.targets), merged.weights
        return self._chains[order]

    @cached_property
    def _frequencies(self) -> Floats:
        return np.bincount(self._index.heads, self._weights, len(self._keys)).astype(np.float64)

    @cached_property
    def _commonest(self) -> tuple[Ints, float]:
        return 1 + np.argsort(-self._frequencies[1:], kind="stable"), float(self._frequencies[1:].sum())
