"""Label text in any language, from its punctuation, its commonest words and the endings of the rest.

A gap's label describes its clause, which here is what lies between two marks of punctuation. In

    Er sah, dass die | Tür offen war.

it says: this is not the first clause, it opens with "dass", it has two words so far and a few to come, it ends the
sentence with a full stop, and the next word is a rare one with a capital.
"""

from collections import Counter
from functools import lru_cache
from zlib import crc32

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Ints, Spans, owners
from burble.grammar.features import parts_of

_SAMPLE = 20_000  # tokens, in which to count the commonest words
_COMMON = 120  # words
_MIXER = np.uint32(0x9E3779B1)


class NeutralLabeller:
    def __init__(self, snapshot: Snapshot) -> None:
        self._corpus = corpus = snapshot.corpus
        self._scale = snapshot.tokens_per_word
        counts = Counter(
            parts_of(token)[1].lower() for token in self._spelled(corpus.tokens[:: 1 + len(corpus.tokens) // _SAMPLE])
        )
        self._common = {word for word, count in counts.most_common(_COMMON) if count > 2}
        self._described = lru_cache(maxsize=100_000)(self._description)

    def labels(self, passages: Spans) -> Ints:
        """The label after each token of these passages in turn."""
        packed = passages.packed()
        tokens, which = np.unique(packed.values, return_inverse=True)
        words, endings, marks = np.array(list(map(self._described, self._spelled(tokens))), np.uint32)[which].T
        places, passage = np.arange(len(which)), owners(packed.lengths)
        lasts = packed.starts + packed.lengths - 1
        closes = marks != 0
        closes[lasts] = True
        clause_ends = np.flatnonzero(closes)
        following = np.minimum(places + 1, len(places) - 1)
        clause = clause_ends.searchsorted(following)  # the one that the next token is in
        first, last = np.append(0, clause_ends + 1)[clause], clause_ends[clause]
        parts = [
            words[following],
            words[first],
            first == packed.starts[passage],
            np.minimum((following - first + self._scale) // (3 * self._scale), 3),
            np.minimum((last - following + self._scale) // (3 * self._scale), 3),
            marks[last],
            marks[lasts][passage],
        ]
        import os

        if "E" in os.environ.get("NV", ""):
            parts.append(endings[following])
        if "L" in os.environ.get("NV", ""):
            parts.append(endings[last])
        labels = np.zeros(len(places), np.uint32)
        for part in parts:
            labels = (labels + part.astype(np.uint32)) * _MIXER
            labels ^= labels >> 15
        return labels | np.uint32(1)

    def kinds(self, tokens: Ints) -> Ints:
        """These labels are quick to work out whole, and hold all that is known of the next word."""
        return np.zeros_like(tokens)

    def _spelled(self, tokens: Ints) -> list[str]:
        return self._corpus.vocabulary.strings.joined(tokens, np.ones(len(tokens), np.int64))

    def _description(self, token: str) -> tuple[int, ...]:
        """The word if it is common, or else its letter case; its last letter; and the punctuation after it."""
        before, word, after = parts_of(token)
        kind = word.lower() if word.lower() in self._common else str(word.istitle())
        mark = (after if word else before).strip("\"'»«")
        return tuple(crc32(text.encode("utf-8", "surrogatepass")) for text in (kind, word[-1:], mark))
