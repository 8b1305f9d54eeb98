"""Predict the next word, or the rest of this one, as a phone's keyboard does.

After "her fat", the writer is either within a longer word or at the end of "fat". If "father" is nine times as likely
as "fat" after "her", then "father" gets 0.9, and the words that follow "her fat" share 0.1.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints
from burble.engine.index import Index
from burble.engine.transitions import START, Transitions
from burble.queries.words import Words

DEFAULT_ORDER = 3
_FEW = 30
_TAIL = 500  # characters of the text that are looked at


class _Pair(NamedTuple):
    text: str
    probability: float


class Suggestion(_Pair):
    """A pair of text and probability. If it `completes` the last word it replaces that, and otherwise it follows."""

    completes = False

    def __repr__(self) -> str:
        return repr(tuple(self))


class _Completion(Suggestion):
    completes = True


class _Followers(NamedTuple):
    """Those of one context."""

    words: Ints  # ascending; the end of a passage is word 0
    weights: Floats
    total: float
    uses: int  # how often the context occurs


class Suggester:
    def __init__(self, snapshot: Snapshot) -> None:
        self._words, self._max_order = Words.of(snapshot), snapshot.corpus.max_order
        learned, places = self._words.learned()
        weights = replace(snapshot.by_word.corpus, weights=snapshot.corpus.weights).place_weights
        if weights is not None:
            weights = weights[places]
        del places  # before the sort, which needs the memory
        self._index = Index.build(learned)
        self._weights = None if weights is None else weights[self._index.places]
        self._chains: dict[int, tuple[Ints, Ints, Ints, Floats, Floats]] = {}
        self.nbytes = 60 * len(learned)

    def suggest(self, text: str, count: int, order: int) -> list[Suggestion]:
        text = text[-_TAIL:]
        keys, order = self._words.keys_in(text), min(order, self._max_order)
        # A stop that touches a word may be inside a longer one, as in "U.S."
        stop = "." if text.endswith(".") and text[-2:-1].isalnum() else ""
        so_far = self._words.keys_in(text[:-1]) if stop else keys
        begun = self._begun(text.removesuffix(stop), so_far)
        whole, longer = self._beginning_with(begun)
        if stop:
            longer = self._beginning_with(begun + stop)[1]
        elif whole and self._words.spelling(whole[0]).endswith(".") and not text.endswith("."):
            whole, longer = range(0), range(whole.start, longer.stop)  # "Mr" has yet to become "Mr."
        if not begun or not longer:
            return self._next_words(keys, order, count, 1)
        words = np.concatenate([np.arange(each.start, each.stop) for each in (whole, longer)])
        chances = self._chances(so_far[:-1], order, int(words[0]), longer.stop)[words - words[0]]
        chances /= chances.sum()
        found = self._top(_Completion, words[len(whole) :], chances[len(whole) :], count)
        if whole:
            found += self._next_words(keys, order, count, chances[0])
        return sorted(found, key=lambda suggestion: -suggestion.probability)[:count]

    def _beginning_with(self, key: str) -> tuple[range, range]:
        """The word with just this key, if there is one, and the words whose keys go on from it."""
        keys = self._words.keys
        low, longer, high = bisect_left(keys, key), bisect_right(keys, key), bisect_left(keys, key + "\U0010ffff")
        return range(low, longer), range(longer, high)

    def _begun(self, typed: str, keys: list[str]) -> str:
        """The key of the last word, unless a space or a mark shows that it is finished."""
        if not keys or typed[-1].isspace() or self._words.is_stop(keys[-1]):
            return ""
        if typed[-1] in "'’-" and not typed[-2:-1].isspace():  # as in "don'" and "well-"
            return keys[-1] + typed[-1].replace("’", "'")
        # A letter more would lengthen "fat" or "C#", but not "fat," or a character of Chinese.
        goes_on = self._words.keys_in(typed.rsplit(None, 1)[-1] + "a")[-1:] == [keys[-1] + "a"]
        return keys[-1] if goes_on else ""

    def _next_words(self, keys: list[str], order: int, count: int, share: float) -> list[Suggestion]:
        """The likeliest followers of the longest context that has any. All its followers together get `share`."""
        for words, weights, _, _ in self._contexts(keys, order):
            if words[0] == 0:
                words, weights = words[1:], weights[1:]
            if len(words):
                return self._top(Suggestion, words, weights * (share / weights.sum()), count)
        words = self._commonest[:count]
        return self._top(Suggestion, words, self._frequencies[words] * share, count)

    def _chances(self, keys: list[str], order: int, low: int, high: int) -> Floats:
        """That each of the words from `low` up to `high` comes next.

        Each context is mixed with the shorter ones by Witten and Bell's rule: the more different words have followed
        it, the likelier is one that never has.
        """
        chances = self._frequencies[low:high].copy()
        for words, weights, total, uses in reversed(list(self._contexts(keys, order))):
            trust = uses / (uses + len(words))
            start, stop = words.searchsorted(np.array([low, high], np.int32))
            chances *= 1 - trust
            chances[words[start:stop] - low] += weights[start:stop] * (trust / total)
        return chances

    def _contexts(self, keys: list[str], order: int) -> Iterator[_Followers]:
        """The followers of each known context that the words end with, longest first."""
        if not keys or self._words.is_stop(keys[-1]):
            yield self._followers(1, START)
            return
        numbers = self._words.numbered(keys[-order:])
        lengths = np.arange(len(numbers), 0, -1)
        matched, rows = self._index.match(numbers, len(numbers) - lengths, lengths)
        for length, row in zip(lengths[matched == lengths].tolist(), rows[matched == lengths].tolist(), strict=True):
            yield self._followers(length, row)

    def _followers(self, order: int, row: int) -> _Followers:
        if order not in self._chains:
            chain = Transitions.of_order(self._index, order, self._weights)
            merged = chain.merged
            assert merged.weights is not None
            self._chains[order] = (
                chain.first,
                merged.first,
                chain.tokens(merged.targets),
                merged.weights,
                merged.outflow,
            )
        first_rows, first_edges, words, weights, totals = self._chains[order]
        state = first_rows.searchsorted(np.int32(row), "right") - 1
        edges, uses = slice(first_edges[state], first_edges[state + 1]), first_rows[state + 1] - first_rows[state]
        return _Followers(words[edges], weights[edges], totals[state], int(uses))

    def _top(self, kind: type[Suggestion], words: Ints, chances: Floats, count: int) -> list[Suggestion]:
        if count > _FEW:
            best = np.argsort(-chances, kind="stable")[:count].tolist()
        else:  # far quicker than a partition among many ties
            left, best = chances.copy(), []
            for _ in range(min(count, len(words))):
                best.append(left.argmax())
                left[best[-1]] = -1
        return list(map(kind, map(self._words.spelling, words[best].tolist()), chances[best].tolist()))

    @cached_property
    def _frequencies(self) -> Floats:
        """Each word's share of all the words."""
        counts = np.bincount(self._index.heads, self._weights, len(self._words.keys)).astype(np.float64)
        counts /= counts[1:].sum() or 1
        return counts

    @cached_property
    def _commonest(self) -> Ints:
        return 1 + np.argsort(-self._frequencies[1:], kind="stable")
