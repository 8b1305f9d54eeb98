"""Draw drafts by splicing, from random passages or from those that hold a required phrase.

For `contains="walrus"`, each draft starts as one of the sentences with a walrus in it, and is cut on either side of
him.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints, Spans, choose, ranges
from burble.generation import tuning
from burble.generation.habits import habits_of
from burble.generation.patchwork import Anchors, Cuts
from burble.generation.phrases import Phrase
from burble.generation.samplers import NOTHING, Drawn
from burble.generation.settings import Settings
from burble.generation.splicing import Splicer
from burble.generation.voices import voices_of
from burble.options import Options


class SplicedSampler(NamedTuple):
    splicer: Splicer
    options: Options
    phrase: Phrase | None

    def draw(self, count: int, limit: int, rng: np.random.Generator) -> Drawn:
        snapshot, options = self.splicer.snapshot, self.options
        if options.temperature != 1:
            count *= tuning.TEMPERED_SHARE
        if (anchors := self.anchors(count, rng)) is None:
            return NOTHING
        preference = partial(other_voices, snapshot, anchors.passages) if options.mix else None
        drafts = self.splicer.spliced(anchors, rng, preference).tokens
        if options.temperature != 1:
            drafts = drafts[tempered(snapshot, drafts, options.temperature, rng)]
        return Drawn(drafts, drafts.lengths <= limit)

    def anchors(self, count: int, rng: np.random.Generator) -> Anchors | None:
        snapshot, corpus = self.splicer.snapshot, self.splicer.snapshot.corpus
        weights = corpus.weights
        if self.options.mix and weights is None:  # a small voice has to be sought out
            voices = voices_of(snapshot).of_passages
            weights = 1 / np.bincount(voices)[voices]
        if self.phrase:
            found = anchors_of(snapshot, self.phrase)
            if not len(found.passages):
                return None
            return found.keeping(_chosen(len(found.passages), weights, found.passages, count, rng))
        passages = _chosen(len(corpus), weights, slice(None), count, rng)
        kept = corpus.passages.starts[passages]
        if self.options.mix:  # so that either voice may come first
            kept += corpus.passages.lengths[passages] * rng.integers(2, size=count)
        return Anchors(passages, kept, kept)


def anchors_of(snapshot: Snapshot, phrase: Phrase) -> Anchors:
    """The passages that hold the phrase whole, or an even sample of them, each with the place of its first match."""

    def find() -> Anchors:
        corpus, token_rows = snapshot.corpus, snapshot.index.look_ups.token_rows
        slots = (np.array(sorted(slot.tokens)) for slot in phrase.pattern)
        rarest = min(slots, key=lambda tokens: (token_rows[tokens + 1] - token_rows[tokens]).sum())
        counts = token_rows[rarest + 1] - token_rows[rarest]
        stride = 1 + int(counts.sum()) // tuning.MOST_ANCHORS
        rows = np.repeat(token_rows[rarest], taken := -(-counts // stride)) + stride * ranges(0 * taken, taken)
        numbers = np.unique(corpus.passage_at(snapshot.index.places[rows]))
        read = phrase.automaton.first_match(corpus.passages[numbers])
        numbers, read = numbers[read >= 0], read[read >= 0]
        starts, lengths = corpus.passages.starts[numbers], corpus.passages.lengths[numbers]
        return Anchors(numbers, starts + np.maximum(read - len(phrase.pattern), 0), starts + np.minimum(read, lengths))

    return snapshot.cache.get(("anchors", phrase.pattern), find)


def lengths_for(snapshot: Snapshot, options: Options, settings: Settings) -> tuple[int, int]:
    """The fewest and the most tokens to splice for. Limits in characters can only be aimed at."""
    corpus, scale, habits = snapshot.corpus, snapshot.tokens_per_word, habits_of(snapshot)
    per_word = scale if corpus.tokenizer.unit == "char" else 1  # in an unspaced script, a word is one token
    least, most = (options.min_words or 0) * per_word, (options.max_words or tuning.MAX_TOKENS) * per_word
    if options.min_chars or options.max_chars:
        sample = corpus.passages[:: 1 + len(corpus) // 50]
        size = sum(map(len, corpus.spell(sample))) / sample.lengths.sum()
        least = max(least, int((options.min_chars or 0) / size / 1.1))
        most = min(most, 1 + int(min(options.max_chars or 2**31, 2**31) / size * 1.1))
    most = min(most, max(tuning.LONG_SPLICED * scale, 3 * (settings.copy_count or 0) // 2, least * 4 // 3))
    return least or min(tuning.SHORT_SPLICED * scale, habits.usual_passage * 2 // 3, most * 2 // 3), most


def other_voices(snapshot: Snapshot, anchored: Ints, cuts: Cuts) -> Floats:
    voices = voices_of(snapshot).of_passages
    differs: Floats = (voices[cuts.passages] != voices[anchored[cuts.drafts]]).astype(np.float64)
    return differs


def tempered(snapshot: Snapshot, drafts: Spans, temperature: float, rng: np.random.Generator) -> Ints:
    """Some of the drafts: below 1 mostly those with the commonest words, and above 1 those with the rarest."""
    bits = np.frexp(snapshot.corpus.counts[drafts.values])[1]  # a logarithm that is the same on every machine
    commonness = drafts.holding(bits).sums() / drafts.lengths
    scores = (1 / temperature - temperature) * 2 * commonness + rng.gumbel(size=len(drafts))
    return np.sort(np.argsort(-scores, kind="stable")[: -(-len(drafts) // tuning.TEMPERED_SHARE)])


def _chosen(size: int, weights: Floats | None, passages: Ints | slice, count: int, rng: np.random.Generator) -> Ints:
    return rng.integers(size, size=count) if weights is None else choose(weights[passages], count, rng)
