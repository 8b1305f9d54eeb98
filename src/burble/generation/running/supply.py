"""Splice a supply of sentences for running prose to choose from, and file them by the words that tell their subject.

"The inspector counted the oil." is filed under "inspec", "counte" and "oil", which count for more the rarer they are in
the source, and not under "the". Labelling a long source whole would make a short text wait, so the sentences come from
a few stretches of it.
"""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from burble.corpus.snapshot import Snapshot
from burble.engine.arrays import Floats, Ints, owners, paired, ranges
from burble.generation import tuning
from burble.generation.drafts import Drafter
from burble.generation.filters import Filter
from burble.generation.partners import ListedPartners, Partners, partners_in
from burble.generation.patchwork import Anchors
from burble.generation.samplers.spliced import lengths_for
from burble.generation.settings import Settings
from burble.generation.splicing import Splicer
from burble.options import Options

_STEM = 6  # letters by which words are told apart, so that "inspector" and "inspectors" are one


class Supply:
    def __init__(
        self,
        snapshot: Snapshot,
        options: Options,
        settings: Settings,
        scene: Ints,
        wanted: list[Anchors],
        used: Container[str],
        rng: np.random.Generator,
    ) -> None:
        """Sentences that are not `used`, from the passages of the `scene` and from the `wanted` anchors."""
        passages = rng.choice(scene, int(np.clip(tuning.DRAFTS_IN_SCENE * len(scene), *tuning.SUPPLY_DRAFTS)))
        starts = snapshot.corpus.passages.starts[passages]
        parts = [each.keeping(rng.integers(len(each.passages), size=tuning.WANTED_DRAFTS)) for each in wanted]
        anchors = Anchors(*map(np.concatenate, zip(Anchors(passages, starts, starts), *parts, strict=True)))
        lengths = lengths_for(snapshot, options, settings)
        drafts = Splicer(snapshot, settings, _partners(snapshot, settings, scene), *lengths, False).spliced(
            anchors, rng
        )

        # A quotation may stay open from one sentence to the next, so marks are balanced later.
        fitting = np.flatnonzero(Drafter(snapshot, options, settings).shape.fits(drafts.tokens))
        texts, places = Filter(snapshot, replace(options, tidy=False), settings).passing(drafts.tokens[fitting])
        new = {text: place for text, place in zip(texts, fitting[places].tolist(), strict=True) if text not in used}
        kept = np.array(list(new.values()), np.int64)
        self.texts, self.tokens = list(new), drafts.tokens[kept].packed()
        self.firsts, self.lasts = drafts.passages[kept].T  # the passages that each opens and closes with

        self._stems, self._rarities = stems_of(snapshot)
        stems = self._stems[self.tokens.values]
        filed = np.unique(paired(stems, owners(self.tokens.lengths))[self._rarities[stems] > 0])
        self._filed, self._filed_stems = filed.astype(np.int32), filed >> 32

    def __len__(self) -> int:
        return len(self.texts)

    def sharing(self, number: int) -> Floats:
        """For each sentence, how much of a subject it shares with this one."""
        start = self.tokens.starts[number]
        stems = np.unique(self._stems[self.tokens.values[start : start + self.tokens.lengths[number]]])
        low = self._filed_stems.searchsorted(stems)
        counts = self._filed_stems.searchsorted(stems, "right") - low
        shared = np.bincount(self._filed[ranges(low, counts)], np.repeat(self._rarities[stems], counts), len(self))
        is_near = np.abs(self.lasts - self.firsts[number]) < tuning.NEARBY
        total: Floats = shared + tuning.NEAR * is_near
        return total


def scene_for(snapshot: Snapshot, tokens: int, around: int) -> Ints:
    """Passages enough for a text of so many tokens: a few evenly spaced stretches, one of them around this passage."""
    corpus = snapshot.corpus
    size = min(max(tuning.SCENE * snapshot.tokens_per_word, tuning.SCENE_PER_WORD * tokens), tuning.MOST_LISTED)
    if 4 * len(corpus.tokens) <= 5 * size:
        return np.arange(len(corpus))
    length = max(1, size * len(corpus) // len(corpus.tokens) // tuning.STRETCHES)
    starts = around - length // 4 + np.arange(tuning.STRETCHES) * len(corpus) // tuning.STRETCHES
    return np.unique(ranges(starts, np.full(len(starts), length)) % len(corpus))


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


def _partners(snapshot: Snapshot, settings: Settings, scene: Ints) -> Partners:
    if len(scene) == len(snapshot.corpus):
        return partners_in(snapshot, settings, is_long_job=True)
    return ListedPartners(snapshot, settings, scene)
