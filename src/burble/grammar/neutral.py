"""Label text in any language, from its punctuation, its commonest words and the endings of the rest.

With no knowledge of a language, the one safe splice is to swap a clause for another that opens alike. A clause here is
what lies between two marks of punctuation. In

    Er sah, dass die | Tür offen war.

the label says: the clause has opened with "dass die", and it ends the sentence with a full stop. Further into a
clause, or with two clauses still to come, nothing shows what is owed. The label there is a guess from the next word and
the distance to the clause's end. It is marked as doubtful, unless the text has hardly any commas to do better by.
"""

from collections import Counter
from zlib import crc32

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Ints, Spans, distinct, owners
from burble.grammar.arcs import DOUBTFUL
from burble.grammar.features import parts_of, spelled

_SAMPLE = 20_000  # tokens, in which the commonest words and the punctuation are counted
_COMMON = 150  # words
_OPENING = 3  # words of a clause, after which it may be swapped
_PUNCTUATED = 0.02  # the least share of tokens with a comma or the like, in a text that marks its clauses
_NEARLY_ALWAYS = 0.6
_RARE, _COMMON_WORD, _OPENER = range(3)
_PAUSES, _STOPS = ",，、،—–", ";:.!?。！？；：؟"
_MIXER = np.uint32(0x9E3779B1)


class NeutralLabeller:
    def __init__(self, snapshot: Snapshot) -> None:
        corpus = snapshot.corpus
        self._vocabulary, self._scale = corpus.vocabulary, snapshot.tokens_per_word
        sample = spelled(
            corpus.vocabulary, corpus.passages[:: 1 + len(corpus.tokens) // _SAMPLE].packed().values[:_SAMPLE]
        )
        words = [parts_of(token)[1].lower() for token in sample]
        counts = Counter(words)
        self._common = {word for word, count in counts.most_common(_COMMON) if count > 2}
        after_pause = Counter(
            word for token, word in zip(sample, words[1:], strict=False) if token[-1] in _PAUSES + _STOPS
        )
        # A word such as "dass" or "but" nearly always opens a clause. "And" may join anything, so it promises less.
        self._openers = {word for word in self._common if after_pause[word] > _NEARLY_ALWAYS * counts[word]}
        self._has_clauses = sum(token[-1] in _PAUSES for token in sample) > _PUNCTUATED * len(sample)
        self._descriptions = np.zeros((len(corpus.vocabulary), 4), np.uint32)  # for each token, once it has been met

    def labels(self, passages: Spans) -> Ints:
        """The label after each token of these passages in turn."""
        packed = passages.packed()
        kinds, ranks, pauses, stops = self._described(packed.values).T
        places, passage = np.arange(len(kinds)), owners(packed.lengths)
        following = np.minimum(places + 1, len(places) - 1)
        stops[packed.starts + packed.lengths - 1] |= 1
        clause_ends, sentence_ends = np.flatnonzero(pauses | stops), np.flatnonzero(stops)
        clause = clause_ends.searchsorted(following)  # the one that the next token is in
        first, last = np.append(0, clause_ends + 1)[clause], clause_ends[clause]
        end = sentence_ends[sentence_ends.searchsorted(following)]
        is_first, read = first == packed.starts[passage], following - first
        guesses = _mixed([kinds[following], is_first, stops[end], np.minimum((last - places) // (4 * self._scale), 3)])
        if not self._has_clauses:
            return guesses
        # After a rare word or a bare "and", only a word of the same form keeps the agreement.
        is_free = (read > 0) & (ranks > _RARE) & ((read > 1) | (ranks == _OPENER))
        parts = [np.where(is_free, 0, kinds[following]), stops[end]]
        parts += [np.where(read > back, kinds.take(places - back), 0) for back in range(_OPENING)]
        # One more clause may come, if it opens with the same common word.
        next_opener, clauses_left = np.minimum(last + 1, end), clause_ends.searchsorted(end) - clause
        parts.append(np.where(clauses_left > 0, kinds[next_opener], 0))
        is_known = (clauses_left == 0) | ((clauses_left == 1) & (ranks[next_opener] > _RARE))
        is_opening = ~is_first & (read <= _OPENING) & ((ranks[first] > _RARE) | (self._scale > 1))
        return np.where(is_known & is_opening, _mixed(parts), guesses | DOUBTFUL)

    def kinds(self, tokens: Ints) -> Ints:
        """These labels are quick to work out whole, and hold all that is known of the next word."""
        return np.zeros_like(tokens)

    def _described(self, tokens: Ints) -> Ints:
        if len(new := distinct(tokens[self._descriptions[tokens, 0] == 0])):
            self._descriptions[new] = list(map(self._description, spelled(self._vocabulary, new)))
        return self._descriptions[tokens]

    def _description(self, token: str) -> tuple[int, int, bool, int]:
        """The word if it is common, or else its case and ending; how common it is; and the pause and stop after it."""
        before, word, after = parts_of(token)
        is_common, marks = word.lower() in self._common, after if word else before
        kind = word.lower() if is_common else f"{word.istitle()} {word[-2:]}"
        stop = next((2 * ord(mark) for mark in marks if mark in "?？؟"), 2 * any(mark in _STOPS for mark in marks))
        rank = _OPENER if word.lower() in self._openers else _COMMON_WORD if is_common else _RARE
        return crc32(kind.encode("utf-8", "surrogatepass")) | 1, rank, any(mark in _PAUSES for mark in marks), stop


def _mixed(parts: list[Ints]) -> Ints:
    labels = np.zeros(len(parts[0]), np.uint32)
    for part in parts:
        labels = (labels + part.astype(np.uint32)) * _MIXER
        labels ^= labels >> 15
    return labels >> 1 | np.uint32(1)
