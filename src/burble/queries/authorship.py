"""Tell who most likely wrote a text, by naive Bayes over its words, its pairs of words and its tokens' shapes.

If "whale" is 1 word in 200 of Melville's and 1 in 20,000 of Austen's, it makes Melville 100 times as likely.

Every writer starts with the same odds. Each one's counts are smoothed towards those of all the writers together, so a
word that is missing from a short source counts for little. Adding 1 to every count would favour the longest source.
"""

import re
from typing import NamedTuple

import numpy as np

from burble.corpus.corpus import Corpus
from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Floats, Ints, firsts, paired, ranges
from burble.errors import BadOption
from burble.queries.words import Words
from burble.text.documents import author_key

_SMOOTHING = 0.5  # made-up uses that each writer gets, for each different word, pair or shape
# A text's words are far from independent, so counting each in full would make the answer too sure.
_WORD_WEIGHT, _PAIR_WEIGHT, _SHAPE_WEIGHT = 0.45, 0.225, 0.45
_PLAIN_MARKS = str.maketrans(dict.fromkeys('"“”‘’', "'") | {"—": "--"})  # these vary by printer, not by writer


class Attribution(NamedTuple):
    """A writer, with the probability that the text is theirs."""

    name: str  # an author, or else a source
    probability: float


class Attributor:
    def __init__(self, snapshot: Snapshot) -> None:
        self._names, by_origin = _writers(snapshot.corpus)
        if len(self._names) < 2:
            held = f"only {self._names[0]!r}" if self._names else "none"
            raise BadOption(f"whose needs two or more authors or sources, and the model has {held}. Add another.")
        self._words = Words.of(snapshot)
        words = self._words.learned()[0]
        by_passage = by_origin[snapshot.corpus.origin_numbers]
        writers = by_passage[np.cumsum(words == BOUNDARY) - 1]
        kept = np.flatnonzero((words != BOUNDARY) & (writers >= 0))
        self._singles = _Evidence(words[kept], writers[kept], len(self._names))
        self._pairs = _Evidence(paired(words[kept - 1], words[kept]), writers[kept], len(self._names))
        self._corpus = corpus = snapshot.by_word.corpus
        shapes = list(map(_shape, corpus.vocabulary.spellings))
        self._shape_numbers = {shape: number for number, shape in enumerate(dict.fromkeys(shapes))}
        writers = by_passage.repeat(corpus.passages.lengths + 1)
        kept = np.flatnonzero((corpus.tokens != BOUNDARY) & (writers >= 0))
        self._shapes = _Evidence(self._numbered(shapes)[corpus.tokens[kept]], writers[kept], len(self._names))
        self.nbytes = self._singles.nbytes + self._pairs.nbytes

    def whose(self, text: str) -> list[Attribution]:
        if not (keys := self._words.keys_in(text)):
            raise BadOption("There are no words in the text to go by. Give at least one.")
        words = self._words.numbered(["", *keys])
        logarithms = _WORD_WEIGHT * self._singles.weigh(words[1:])
        logarithms += _PAIR_WEIGHT * self._pairs.weigh(paired(words[:-1], words[1:]))
        shapes = list(map(_shape, self._corpus.tokens_of(text)))
        logarithms += _SHAPE_WEIGHT * self._shapes.weigh(self._numbered(shapes))
        odds = np.exp(logarithms - logarithms.max())
        chances = (odds / odds.sum()).tolist()
        return [Attribution(self._names[at], chances[at]) for at in np.argsort(-logarithms, kind="stable").tolist()]

    def _numbered(self, shapes: list[str]) -> Ints:
        return np.array([self._shape_numbers.get(shape, -1) for shape in shapes], np.int32)


def _shape(token: str) -> str:
    """Its capitals and marks, which show a writer's habits: `Darcy's,` has the shape `A'a,`."""
    return re.sub(r"[^\W_]+", lambda run: "A" if run[0][0].isupper() else "a", token.translate(_PLAIN_MARKS))


class _Evidence:
    """What each use of a feature, such as a word, says for each writer.

    Say that the feature has the share p of all writers' uses, and that each writer gets m made-up uses. One who used
    it n times in N gives it the chance (n + m p) / (N + m), which is p (1 + n / (m p)) / (1 + N / m). The factor p is
    the same for all. The next is the gain, which is 1 unless the writer has used the feature. The last is the cost.
    """

    def __init__(self, features: Ints, writers: Ints, count: int) -> None:
        self._features, numbers, totals = np.unique(features, return_inverse=True, return_counts=True)
        used, uses = np.unique(paired(numbers, writers), return_counts=True)
        made_up = _SMOOTHING * max(len(self._features), 1)
        self._first = np.flatnonzero(np.append(firsts(used >> 32), True))  # of each feature's writers
        self._writers = used.astype(np.int32)
        self._gains = np.log1p(uses / (made_up * totals[used >> 32] / len(features)))
        self._costs = np.log1p(np.bincount(writers, minlength=count) / made_up)
        self.nbytes = 28 * len(used)

    def weigh(self, features: Ints) -> Floats:
        """(writers,) the log likelihood, but for a constant. What nobody has used says nothing."""
        low = self._features.searchsorted(features)
        known = low[low < self._features.searchsorted(features, "right")]
        numbers, times = np.unique(known, return_counts=True)
        sizes = self._first[numbers + 1] - self._first[numbers]
        entries = ranges(self._first[numbers], sizes)
        gains = np.bincount(self._writers[entries], self._gains[entries] * times.repeat(sizes), len(self._costs))
        logarithms: Floats = gains - len(known) * self._costs
        return logarithms


def _writers(corpus: Corpus) -> tuple[list[str], Ints]:
    """Their names, and the writer of each origin: -1 for one with neither author nor source."""
    names: list[str] = []
    numbers = {"": -1}
    by_origin = []
    for source, author in corpus.origins:
        key = author_key(author or "") or source
        if key not in numbers:
            numbers[key] = len(names)
            names.append(author or source)
        by_origin.append(numbers[key])
    return names, np.array(by_origin, np.int32)
