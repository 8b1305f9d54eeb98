"""Splice a supply of sentences for running prose to choose from, and file them by the words that tell their subject.

"The inspector counted the oil." is filed under "inspec", "counte" and "oil", which count for more the rarer they are in
the source, and not under "the". Labelling a long source whole would make a short text wait, so the sentences come from
a few stretches of it.
"""

from bisect import bisect_left
from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints, Spans, choose, distinct, owners, paired, ranges
from burble.generation import tuning
from burble.generation.drafts import Drafter
from burble.generation.filters import Filter
from burble.generation.partners import ListedPartners, Partners, partners_in
from burble.generation.patchwork import Anchors
from burble.generation.samplers.spliced import drafts_for, free_anchors, lengths_for, spliced, weights_for
from burble.generation.settings import Settings
from burble.generation.splicing import Spliced, Splicer
from burble.options import Options

_STEM = 6  # letters by which words are told apart, so that "inspector" and "inspectors" are one


class Scene(NamedTuple):
    passages: Ints  # all that sentences may be spliced from
    openers: Ints  # those to start from, each as often as it should be chosen


class _Filed:
    """Sentences by a number of theirs."""

    def __init__(self, keys: Ints, sentences: Ints) -> None:
        pairs = distinct(paired(keys, sentences))
        self._keys, self._sentences = (pairs >> 32).tolist(), pairs & 0xFFFFFFFF

    def between(self, low: int, high: int) -> Ints:
        return self._sentences[bisect_left(self._keys, low) : bisect_left(self._keys, high)]


class Supply:
    def __init__(
        self,
        snapshot: Snapshot,
        options: Options,
        choices: list[Settings],
        scene: Scene,
        wanted: list[Anchors],
        used: Container[str],
        rng: np.random.Generator,
    ) -> None:
        """Sentences that are not `used`, from the passages of the `scene` and from the `wanted` anchors."""
        found: dict[str, None] = {}
        parts = []
        for settings in choices:
            texts, drafts = _spliced(snapshot, options, settings, scene, wanted, rng)
            new = {text: place for place, text in enumerate(texts) if text not in used and text not in found}
            found |= dict.fromkeys(new)
            parts.append(drafts.keeping(np.array(list(new.values()), np.int64)))
        packed = [part.tokens.packed() for part in parts]
        self.texts = list(found)
        self.tokens = Spans.end_to_end(
            np.concatenate([each.values for each in packed]), np.concatenate([each.lengths for each in packed])
        )
        self.firsts, self.lasts = np.concatenate([part.passages for part in parts]).T  # that each opens and closes with
        self.ranks = owners(np.array(list(map(len, packed))))  # the place of each one's settings among the choices

        self._phrase_length = tuning.PHRASE * snapshot.tokens_per_word
        self._stems, self._rarities = stems_of(snapshot)
        stems = self._stems[self.tokens.values]
        telling, numbers = self._rarities[stems] > 0, np.arange(len(self))
        self._by_stem = _Filed(stems[telling], owners(self.tokens.lengths)[telling])
        self._by_first, self._by_last = _Filed(self.firsts, numbers), _Filed(self.lasts, numbers)

    def __len__(self) -> int:
        return len(self.texts)

    def add_shared(self, number: int, scores: Floats) -> None:
        """Add to each sentence's score for how much of a subject it shares with this one."""
        for stem in set(self._stems_in(number).tolist()):
            if rarity := self._rarities[stem]:
                scores[self._by_stem.between(stem, stem + 1)] += rarity
        first = int(self.firsts[number])
        scores[self._by_last.between(first - tuning.NEARBY, first + tuning.NEARBY)] += tuning.NEAR

    def opening_after(self, passage: int, count: int) -> tuple[Ints, Ints]:
        """The sentences that open as one of the next passages does, and how many passages each would skip."""
        found = self._by_first.between(passage + 1, passage + 1 + count)
        return found, self.firsts[found] - passage - 1

    def using(self, passage: int) -> Ints:
        return np.append(self._by_first.between(passage, passage + 1), self._by_last.between(passage, passage + 1))

    def phrases(self, number: int) -> set[tuple[int, ...]]:
        stems = self._stems_in(number).tolist()
        return set(zip(*(stems[start:] for start in range(self._phrase_length)), strict=False))

    def _stems_in(self, number: int) -> Ints:
        start = self.tokens.starts[number]
        return self._stems[self.tokens.values[start : start + self.tokens.lengths[number]]]


def scene_for(snapshot: Snapshot, options: Options, tokens: int, around: int, rng: np.random.Generator) -> Scene:
    """Passages enough for a text of so many tokens: a few evenly spaced stretches, one of them around this passage.

    Stretches could miss a small source that has a large share, so where passages have weights, the openers are
    drawn by those.
    """
    corpus, weights = snapshot.corpus, weights_for(snapshot, options)
    size = min(max(tuning.SCENE * snapshot.tokens_per_word, tuning.SCENE_PER_WORD * tokens), tuning.MOST_LISTED)
    if 4 * len(corpus.tokens) <= 5 * size:
        passages: Ints = np.arange(len(corpus))
        return Scene(passages, passages if weights is None else choose(weights, tuning.SUPPLY_DRAFTS[1], rng))
    count = size * len(corpus) // len(corpus.tokens)
    length = max(1, count // tuning.STRETCHES)
    starts = around - length // 4 + np.arange(tuning.STRETCHES) * len(corpus) // tuning.STRETCHES
    passages = distinct(ranges(starts, np.full(len(starts), length)) % len(corpus))
    openers = passages if weights is None else choose(weights, 1 + count // 2, rng)
    return Scene(distinct(np.append(passages, openers)), openers)


def stems_of(snapshot: Snapshot) -> tuple[Ints, Floats]:
    """The number of each token's stem, and how telling each stem is."""

    def find() -> tuple[Ints, Floats]:
        numbers: dict[str, int] = {}
        keys = snapshot.lexicon.keys
        stems = np.array([numbers.setdefault(key.removesuffix("s")[:_STEM], len(numbers)) for key in keys])
        # Unlike `log`, this is the same on every machine.
        bits = np.frexp(len(snapshot.corpus.tokens) / np.maximum(np.bincount(stems, snapshot.corpus.counts), 1))[1]
        return stems, np.clip(bits - tuning.COMMON_BITS, 0, tuning.RAREST_BITS).astype(np.float64)

    return snapshot.cache.get("stems", find)


def _spliced(
    snapshot: Snapshot,
    options: Options,
    settings: Settings,
    scene: Scene,
    wanted: list[Anchors],
    rng: np.random.Generator,
) -> tuple[list[str], Spliced]:
    count = int(np.clip(tuning.DRAFTS_IN_SCENE * len(scene.passages), *tuning.SUPPLY_DRAFTS))
    free = free_anchors(snapshot, options, rng.choice(scene.openers, drafts_for(count, options)), rng)
    more = drafts_for(tuning.WANTED_DRAFTS, options)
    parts = [each.keeping(rng.integers(len(each.passages), size=more)) for each in wanted]
    anchors = Anchors(*map(np.concatenate, zip(free, *parts, strict=True)))
    partners = _partners(snapshot, settings, scene.passages)
    splicer = Splicer(snapshot, settings, partners, *lengths_for(snapshot, options, settings), False)
    drafts = spliced(splicer, options, anchors, rng)
    drafts = drafts.keeping(np.flatnonzero(Drafter(snapshot, options, settings).shape.fits(drafts.tokens)))
    # A quotation may stay open from one sentence to the next, so marks are balanced later.
    texts, places = Filter(snapshot, replace(options, tidy=False), settings).passing(drafts.tokens)
    return texts, drafts.keeping(places)


def _partners(snapshot: Snapshot, settings: Settings, scene: Ints) -> Partners:
    if len(scene) == len(snapshot.corpus):
        return partners_in(snapshot, settings, is_long_job=True)
    return ListedPartners(snapshot, settings, scene)
