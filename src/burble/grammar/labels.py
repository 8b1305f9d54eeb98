"""The labels of a corpus, worked out for each passage when a draft first touches it.

Labelling a whole novel takes a second or two, and one sentence needs only a few dozen of its passages. A label
depends on the text alone, so what has been labelled so far never changes a result.
"""

import numpy as np

from burble.corpus.corpus import Corpus
from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import BOUNDARY, Bools, Ints, distinct, in_chunks, ranges
from burble.engine.cores import on_all_cores
from burble.grammar.arcs import DOUBTFUL, UNSURE
from burble.grammar.english import EnglishLabeller, network
from burble.grammar.features import spelled
from burble.grammar.neutral import NeutralLabeller
from burble.grammar.quotes import quotations_of

_NOT_YET = 0
_LONGEST = 80  # words. A longer passage gets no labels: it is seldom one sentence, and dear to label
_CHUNK = 3_000  # tokens that are labelled together; more would overflow the processor's cache
_LANGUAGE_SAMPLE = 400  # tokens


class Labels:
    def __init__(self, snapshot: Snapshot) -> None:
        self._corpus = corpus = snapshot.corpus
        self._longest = _LONGEST * snapshot.tokens_per_word
        self._labels = np.zeros(len(corpus.tokens), np.uint32)  # pages that are never touched take no memory
        self._quotations = quotations_of(snapshot)
        is_english = _is_english(corpus)
        self._labeller = EnglishLabeller(corpus.vocabulary) if is_english else NeutralLabeller(snapshot)
        self.are_dear = is_english and corpus.labels is None  # whether the network has to work them out
        self.nbytes = self._labels.nbytes + 17 * len(corpus.vocabulary)

    def at(self, places: Ints, is_lenient: bool = False) -> Ints:
        """The label of the gap after each place, none of which may be a boundary. A guess counts only if lenient."""
        labels = self._labels.take(places)
        if not labels.all():
            self._label(distinct(self._corpus.passage_at(places[labels == _NOT_YET])))
            labels = self._labels.take(places)
        return labels & ~DOUBTFUL if is_lenient else np.where(labels >= DOUBTFUL, UNSURE, labels)

    def may_agree(self, places: Ints, labels: Ints, others: Ints) -> Bools:
        """Which of the other gaps can have the same labels as these. This labels nothing, so it is quick."""
        found = self._labels.take(others)
        may: Bools = found & ~DOUBTFUL == labels
        if len(unknown := np.flatnonzero(found == _NOT_YET)):
            may[unknown] = self._surroundings(places[unknown]) == self._surroundings(others[unknown])
        return may

    def _surroundings(self, places: Ints) -> Ints:
        """The part of a label that is plain to see, as an even number.

        Speech must go on as speech, or its quotation marks would not balance. And "and he left" owes the same as
        "and left", but only the second needs a subject before it, so the next word's part of speech must agree too.
        """
        kinds = self._labeller.kinds(self._corpus.tokens.take(places + 1, mode="wrap"))
        return (kinds.astype(np.uint32) << 2) | (self._quotations.inside(places).astype(np.uint32) << 1)

    def _label(self, numbers: Ints) -> None:
        passages = self._corpus.passages
        numbers = numbers[np.argsort(-passages.lengths[numbers])]
        too_long, fitting = np.split(numbers, [np.count_nonzero(passages.lengths[numbers] > self._longest)])
        self._labels[ranges(passages.starts[too_long], passages.lengths[too_long])] = UNSURE
        chunks = in_chunks(fitting, np.cumsum(passages.lengths[fitting]), _CHUNK)
        on_all_cores(self._label_chunk, [chunk for chunk in chunks if len(chunk)])

    def _label_chunk(self, numbers: Ints) -> None:
        passages = self._corpus.passages[numbers]
        places, saved = ranges(passages.starts, passages.lengths), self._corpus.labels
        labels = np.zeros(len(places), np.uint32) if saved is None else saved[places]
        if not labels.all():
            labels = np.where(labels == _NOT_YET, self._labeller.labels(passages), labels)
        labels[np.cumsum(passages.lengths) - 1] = UNSURE
        self._labels[places] = np.where(labels == UNSURE, UNSURE, labels ^ self._surroundings(places))


def labels_of(snapshot: Snapshot) -> Labels:
    return snapshot.cache.get("labels", lambda: Labels(snapshot))


def _is_english(corpus: Corpus) -> bool:
    sample = corpus.tokens[:: 1 + len(corpus.tokens) // _LANGUAGE_SAMPLE]
    return network().is_english(spelled(corpus.vocabulary, sample[sample != BOUNDARY]))
